//! `orak run`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::submission::{Contestant, Submission};
use super::time_limit::TimedProblem;
use super::{Contestants, Session, WorkItem};
use crate::files::shown;
use crate::model::Verdict;
use crate::problem::{Example, Plan, Planned, Problem};
use crate::results::{CommandKind, Expected, Report};
use crate::text::counted;

impl Session {
    pub(crate) fn run(&self, problem: Option<Arc<dyn Problem>>, contestants: &Contestants) -> Result<Report> {
        let mut report = Report::new(CommandKind::Run, self.options.seed);
        let mut hint = String::new();
        let submissions = match problem {
            Some(problem) => {
                let plan = self.required_plan(&problem)?;
                self.submissions(&self.with_time_limit(problem)?, contestants, &plan, &mut report)?
            }
            None => {
                hint = format!("; with no PROBLEM, a source's path must name {}", self.builtin_names());
                self.submissions_by_path(contestants, &mut report)?
            }
        };
        ensure!(
            !submissions.is_empty() || !report.skipped.is_empty(),
            "there is nothing to judge: no source was found among {}{hint}",
            counted(report.passed_over, "file")
        );
        self.work(report, &submissions.into_iter().map(WorkItem::from).collect::<Vec<_>>())
    }

    /// The submissions to one problem.
    pub(super) fn submissions(
        &self,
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
            Contestants::Paths(paths) => self.submissions_in(paths, timed, plan, report),
        }
    }

    fn submissions_in(
        &self,
        paths: &[PathBuf],
        timed: &TimedProblem,
        plan: &Plan,
        report: &mut Report,
    ) -> Result<Vec<Submission>> {
        // One of the problem's own submissions may be a folder, or need its constants or a language.
        let examples = timed.problem.examples().ok().flatten().unwrap_or_default();
        let examples: HashMap<PathBuf, &Example> = examples
            .iter()
            .filter_map(|example| Some((example.path.canonicalize().ok()?, example)))
            .collect();
        let (mut submissions, mut taken) = (Vec::new(), HashSet::new());
        for found in self.discover(paths, report)? {
            match found.path.canonicalize()?.ancestors().find_map(|place| examples.get(place)) {
                None => submissions.push(Submission::new(timed, Contestant::File(found.path), plan)),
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
        Ok(submissions)
    }

    /// The submissions to the built-in problems, where the user named no problem.
    fn submissions_by_path(&self, contestants: &Contestants, report: &mut Report) -> Result<Vec<Submission>> {
        let mut by_problem = self.sort_by_problem(contestants, report)?;
        let (mut submissions, mut first_misfit) = (Vec::new(), None);
        for problem in self.catalog.builtins() {
            let Some(contestants) = by_problem.remove(problem.name()) else { continue };
            // A selection that fits only some of the problems picks those.
            match self.plan(&problem)? {
                Planned::Fits(plan) => {
                    let timed = self.with_time_limit(problem)?;
                    submissions
                        .extend(contestants.into_iter().map(|own| Submission::new(&timed, own, &plan)));
                }
                Planned::Misfit(reason) => first_misfit = first_misfit.or(Some(reason)),
            }
        }
        match first_misfit {
            Some(reason) if submissions.is_empty() => bail!(reason),
            _ => Ok(submissions),
        }
    }

    /// The contestants, by the name of the built-in problem that each is for.
    fn sort_by_problem(
        &self,
        contestants: &Contestants,
        report: &mut Report,
    ) -> Result<HashMap<String, Vec<Contestant>>> {
        let builtins = self.catalog.builtins();
        let example = builtins.first().map_or("PROBLEM", |problem| problem.name());
        let paths = match contestants {
            Contestants::Paths(paths) => paths,
            Contestants::Command(_) => {
                bail!("`-- COMMAND` needs a PROBLEM, as in `orak run {example} -- ./solver`")
            }
            Contestants::Reference => {
                return Ok(builtins
                    .iter()
                    .map(|own| (own.name().into(), vec![Contestant::Reference]))
                    .collect());
            }
        };
        let mut by_problem: HashMap<String, Vec<Contestant>> = HashMap::new();
        for found in self.discover(paths, report)? {
            match self.catalog.named_in(&found.path) {
                Some(problem) => {
                    by_problem.entry(problem.name().into()).or_default().push(Contestant::File(found.path));
                }
                None if found.is_named && paths.len() == 1 => bail!(
                    "cannot tell the problem from the path {0}: name it, as in `orak run {example} {0}`",
                    shown(&found.path)
                ),
                None => report.passed_over += 1,
            }
        }
        Ok(by_problem)
    }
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
    let examples = problem.examples()?.context("name a submission to play against the interactor")?;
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
