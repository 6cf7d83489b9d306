//! `orak run --problems`: each person's sources against the problems that their paths name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use orak_exec::interrupt::Interrupted;
use orak_model::results::{Class, CommandKind, Named, ProblemNames, Report};
use orak_model::text::snippet;

use super::Session;
use super::discover::{Finder, FoundSource, RollCall};
use super::plan::planned_if_fitting;
use super::submission::Submission;
use super::time_limit::with_time_limit;
use super::work::{WorkItem, work};
use crate::problem::{Facilities, Problem};

/// One of the problems that a class was set.
pub struct SetProblem {
    /// The name of its file or folder. Sources are matched with it, and reports use it.
    pub name: String,
    pub place: PathBuf,
    /// Called only if someone has a source for it.
    pub open: Box<OpenProblem>,
}

type OpenProblem = dyn Fn(&Facilities) -> Result<Arc<dyn Problem>> + Send;

/// `folder` holds the problems, and `paths` the class's sources.
pub fn run_week(
    session: &Session,
    folder: &Path,
    problems: &[SetProblem],
    paths: &[PathBuf],
) -> Result<Report> {
    let facilities = &session.facilities;
    let mut report = Report::new(CommandKind::Run, facilities.options.seed);
    problems.iter().for_each(|problem| facilities.builder.private.add(&problem.place));
    let places = problems.iter().map(|problem| &*problem.place).chain([folder]);
    let found = Finder::new(facilities, &mut report).beside_problems(places).in_paths(paths)?;

    let names = ProblemNames::new(problems.iter().map(|problem| &*problem.name));
    let roll_call = RollCall::new(&found, &names, &report);
    let sorted = sort_by_problem(&found.sources, &roll_call.folder, problems, &names, &mut report);
    report.skipped.extend(roll_call.absent());
    report.class = Some(Class {
        folder: roll_call.folder,
        problems: problems.iter().map(|problem| problem.name.clone()).collect(),
    });
    ensure!(
        !found.sources.is_empty() || !report.skipped.is_empty(),
        "there is nothing to judge: the class has no source"
    );

    let mut items = Vec::new();
    for (problem, sources) in problems.iter().zip(sorted).filter(|(_, sources)| !sources.is_empty()) {
        match submissions_to(facilities, problem, &sources, &mut report) {
            Ok(submissions) => items.extend(submissions.into_iter().map(WorkItem::from)),
            Err(error) if error.is::<Interrupted>() => return Err(error),
            // The other problems can still be judged.
            Err(error) => {
                facilities.errors.add(format!("{}: {error:#}", problem.name));
                let reason = format!("its problem, {}, cannot be judged", problem.name);
                sources.iter().for_each(|source| source.skip(&reason, &mut report));
            }
        }
    }
    work(session, report, &items)
}

/// For each problem, its sources. The others are skipped.
fn sort_by_problem(
    sources: &[FoundSource],
    class_folder: &str,
    problems: &[SetProblem],
    names: &ProblemNames,
    report: &mut Report,
) -> Vec<Vec<FoundSource>> {
    let listed = snippet(problems.iter().map(|problem| &*problem.name).collect::<Vec<_>>().join(", "), 100);
    let mut sorted = vec![Vec::new(); problems.len()];
    for source in sources {
        let mut named = names.problem_of(source.name.strip_prefix(class_folder).unwrap_or(&source.name));
        if named == Named::None {
            // The class's folder may itself name the problem, as in `--problems week3 class/a`. None above it does.
            let own_folder = class_folder.split_terminator('/').next_back().unwrap_or("");
            if names.is_nobodys(own_folder) {
                named = names.problem_of(&format!("{own_folder}/x"));
            }
        }
        match named {
            Named::One(problem) => sorted[problem].push(source.clone()),
            Named::None => source.skip(format!("its path names none of the problems: {listed}"), report),
            Named::Either(one, other) => {
                let reason =
                    format!("its path names both {} and {}", problems[one].name, problems[other].name);
                source.skip(reason, report);
            }
        }
    }
    sorted
}

fn submissions_to(
    facilities: &Facilities,
    set: &SetProblem,
    sources: &[FoundSource],
    report: &mut Report,
) -> Result<Vec<Submission>> {
    let problem = (set.open)(facilities)?;
    let plan = match planned_if_fitting(facilities, &problem)? {
        Ok(plan) => plan,
        // A selection that fits only some of the problems picks those.
        Err(reason) => {
            sources.iter().for_each(|source| source.skip(&reason, report));
            return Ok(Vec::new());
        }
    };
    let timed = with_time_limit(facilities, problem)?;
    let submission = |source: &FoundSource| {
        let mut submission = Submission::of_source(&timed, source.clone(), &plan);
        submission.problem_name = set.name.clone();
        submission.problem_place = Some(set.place.clone());
        submission
    };
    Ok(sources.iter().map(submission).collect())
}
