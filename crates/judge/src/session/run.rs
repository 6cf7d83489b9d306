//! `orak run`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_files::{Root, path_word, real_place, shown};
use orak_formats::{Example, Terms, unknown_layout};
use orak_model::Verdict;
use orak_model::results::{CommandKind, Expected, ProblemNames, Report};
use orak_model::text::counted;

use super::Session;
use super::discover::{Finder, FoundSource, RollCall};
use super::plan::{planned, planned_if_fitting};
use super::submission::Submission;
use super::time_limit::{TimedProblem, with_time_limit};
use super::work::{WorkItem, work};
use crate::problem::{Contestant, Contestants, Facilities, Plan, Problem};

/// With no problem, each source's is read from its path, and the reference solvers play every built-in one.
pub fn run(
    session: &Session,
    problem: Option<Arc<dyn Problem>>,
    contestants: &Contestants,
) -> Result<Report> {
    let mut report = Report::new(CommandKind::Run, session.options().seed);
    let mut hint = String::new();
    let submissions = match problem {
        Some(problem) => {
            let plan = planned(&session.facilities, &problem)?;
            let timed = with_time_limit(&session.facilities, problem)?;
            gather_submissions(&session.facilities, &timed, contestants, &plan, &mut report)?
        }
        None => {
            hint = format!("; with no PROBLEM, a source's path must name {}", session.builtin_names());
            submissions_by_path(session, contestants, &mut report)?
        }
    };
    ensure!(
        !submissions.is_empty() || report.skipped.iter().any(|skipped| skipped.is_error),
        "there is nothing to judge: no source that orak can judge is among {}{hint}{}",
        counted(report.passed_over + report.skipped.len(), "file"),
        list_unjudged(&session.facilities, &report)
    );
    work(session, report, &submissions.into_iter().map(WorkItem::from).collect::<Vec<_>>())
}

/// What a report would have said about the sources that were left out, a line for each.
fn list_unjudged(facilities: &Facilities, report: &Report) -> String {
    let skipped = report.skipped.iter().map(|own| format!("{}: {}", own.submission, own.reason));
    skipped.chain(facilities.warnings.take()).map(|line| format!("\n{line}")).collect()
}

/// The submissions to one problem.
pub(super) fn gather_submissions(
    facilities: &Facilities,
    timed: &TimedProblem,
    contestants: &Contestants,
    plan: &Plan,
    report: &mut Report,
) -> Result<Vec<Submission>> {
    match contestants {
        Contestants::Command(words) => {
            Ok(vec![Submission::new(timed, Contestant::Command(words.clone()), plan)])
        }
        Contestants::Reference => default_submissions(timed, plan),
        Contestants::Paths(paths) => {
            let sources =
                find_everyone(facilities, paths, &ProblemNames::new([timed.problem.name()]), report)?;
            Ok(submissions_of(sources, timed, plan, report))
        }
    }
}

/// The sources in `paths`. If those are a class's, each person who has none is listed as skipped.
fn find_everyone(
    facilities: &Facilities,
    paths: &[PathBuf],
    problems: &ProblemNames,
    report: &mut Report,
) -> Result<Vec<FoundSource>> {
    let found = Finder::new(facilities, report).in_paths(paths)?;
    let roll_call = RollCall::new(&found, problems, report);
    if roll_call.seems_to_be_a_class() {
        report.skipped.extend(roll_call.absent());
    }
    Ok(found.sources)
}

pub(super) fn submissions_of(
    sources: Vec<FoundSource>,
    timed: &TimedProblem,
    plan: &Plan,
    report: &mut Report,
) -> Vec<Submission> {
    // One of the problem's own submissions may be a folder, or need its constants or a language.
    let examples = timed.examples().ok().flatten().unwrap_or_default();
    let examples: HashMap<PathBuf, &Example> =
        examples.iter().filter_map(|example| Some((real_place(&example.path).ok()?, example))).collect();
    let mut submissions = Vec::new();
    let mut taken = HashSet::new();
    let example_at = |path: &Path| real_place(path).ok()?.ancestors().find_map(|place| examples.get(place));
    for found in whole_solutions(sources, timed.problem.terms()) {
        match example_at(&found.path) {
            None => submissions.push(Submission::of_source(timed, found, plan)),
            Some(example) if !example.path.is_dir() => {
                let as_named = Example { path: found.path, ..(*example).clone() };
                submissions.push(Submission::of_example(timed, &as_named, plan));
            }
            Some(example) if taken.insert(&example.path) => {
                submissions.push(Submission::of_example(timed, example, plan));
            }
            Some(_) => {}
        }
    }
    // The other files of a submission's folder were judged with it.
    report.skipped.retain(|skipped| {
        example_at(skipped.submission.as_ref()).is_none_or(|example| !taken.contains(&example.path))
    });
    submissions
}

/// Leaves out a sample grader's own sources, and all but the first file of a solution that has several.
fn whole_solutions(mut sources: Vec<FoundSource>, terms: &Terms) -> Vec<FoundSource> {
    let Some(grader) = &terms.sample_grader else { return sources };
    let mut parts = HashSet::new();
    sources.retain(|found| {
        let is_whole = !grader.is_own(&found.path) && !parts.contains(&found.path);
        if is_whole {
            // The error is reported when the source is read.
            parts.extend(grader.other_parts(&found.path).unwrap_or_default());
        }
        is_whole
    });
    sources
}

/// The submissions to the built-in problems, where the user named no problem.
fn submissions_by_path(
    session: &Session,
    contestants: &Contestants,
    report: &mut Report,
) -> Result<Vec<Submission>> {
    let mut by_problem = match contestants {
        Contestants::Paths(paths) => Some(sort_by_problem(session, paths, report)?),
        Contestants::Reference => None,
        Contestants::Command(_) => {
            bail!("`-- COMMAND` needs a PROBLEM, as in `orak run {} -- ./solver`", some_builtin(session))
        }
    };
    let mut submissions = Vec::new();
    let mut first_misfit = None;
    for problem in session.catalog.builtins() {
        let sources = by_problem.as_mut().map(|all| all.remove(problem.name()).unwrap_or_default());
        if sources.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        // A selection that fits only some of the problems picks those.
        match planned_if_fitting(&session.facilities, &problem)? {
            Ok(plan) => {
                let timed = with_time_limit(&session.facilities, problem)?;
                match sources {
                    Some(sources) => submissions
                        .extend(sources.into_iter().map(|own| Submission::of_source(&timed, own, &plan))),
                    None => submissions.push(Submission::new(&timed, Contestant::Reference, &plan)),
                }
            }
            Err(reason) => {
                sources.iter().flatten().for_each(|source| source.skip(&reason, report));
                first_misfit = first_misfit.or(Some(reason));
            }
        }
    }
    match first_misfit {
        Some(reason) if submissions.is_empty() => bail!(reason),
        _ => Ok(submissions),
    }
}

/// The sources, by the name of the built-in problem that the path of each names.
fn sort_by_problem(
    session: &Session,
    paths: &[PathBuf],
    report: &mut Report,
) -> Result<HashMap<String, Vec<FoundSource>>> {
    let mut by_problem: HashMap<String, Vec<_>> = HashMap::new();
    let mut of_others = Vec::new();
    let builtins = session.catalog.builtins();
    let names = ProblemNames::new(builtins.iter().map(|problem| problem.name()));
    for found in find_everyone(&session.facilities, paths, &names, report)? {
        if let Some(problem) = session.catalog.named_in(&found.path) {
            by_problem.entry(problem.name().into()).or_default().push(found);
        } else if found.is_named {
            let reason = format!(
                "cannot tell the problem from the path {0}: name it, as in `orak run {1} {0}`, or put judge.py or tests/ beside it",
                shown(&found.path),
                some_builtin(session)
            );
            ensure!(paths.len() > 1, reason);
            found.skip(reason, report);
        } else {
            of_others.push(found.name);
        }
    }
    if by_problem.is_empty()
        && let Some(folder) = paths.first().filter(|first| first.is_dir())
    {
        bail!(
            "{}\n  if it holds submissions, name their problem first: orak run PROBLEM {}",
            unknown_layout(&Root::default().at(folder)),
            path_word(folder)
        );
    }
    // A folder of someone's solutions to all of a judge's problems has thousands, so they share a line.
    if !of_others.is_empty() {
        report.passed_over += of_others.len();
        session.facilities.warnings.add(format!(
            "not judged, as no path names Baekjoon's {}: {}",
            session.builtin_names(),
            of_others.join(", ")
        ));
    }
    Ok(by_problem)
}

/// An id for the example in a message.
fn some_builtin(session: &Session) -> String {
    session.catalog.builtins().first().map_or("PROBLEM", |problem| problem.name()).into()
}

/// Who plays when the user names nobody: our solver, or else the problem's accepted submissions.
fn default_submissions(timed: &TimedProblem, plan: &Plan) -> Result<Vec<Submission>> {
    let problem = &timed.problem;
    if problem.reference_solver()?.is_some() {
        return Ok(vec![Submission::new(timed, Contestant::Reference, plan)]);
    }
    let is_accepted = |example: &&Example| {
        example.expectation.as_ref().is_some_and(|own| own.expected == Expected::Verdict(Verdict::Ac))
    };
    let examples = timed.examples()?.context("name a submission to play against the interactor")?;
    let accepted: Vec<Submission> = examples
        .iter()
        .filter(is_accepted)
        .map(|example| Submission::of_example(timed, example, plan))
        .collect();
    ensure!(
        !accepted.is_empty(),
        "{} has no accepted submission; name a submission to judge",
        problem.name()
    );
    Ok(accepted)
}
