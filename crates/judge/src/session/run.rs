//! `orak run`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::entry::{Contestant, Entry, Plan};
use super::{Contestants, Judge, Task};
use crate::files::shown;
use crate::package::{Example, examples};
use crate::problem::{Builtin, Problem, ProblemSource};
use crate::results::Report;
use crate::text::counted;

impl Judge {
    /// With no problem, each source's is read from its path, and the reference solvers take all three.
    pub fn run(&self, problem: Option<&ProblemSource>, contestants: &Contestants) -> Result<Report> {
        let mut report = Report::new("run", self.options.seed);
        if let Contestants::Paths(paths) = contestants {
            // Before a package is built and timed.
            paths.iter().try_for_each(|path| {
                path.metadata().map(drop).with_context(|| format!("cannot read {}", shown(path)))
            })?;
        }
        let tasks = match problem {
            Some(source) => {
                let problem = self.open(source, true)?;
                self.tasks(&problem, contestants, &self.required_plan(&problem)?, &mut report)?
            }
            None => self.tasks_by_path(contestants, &mut report)?,
        };
        if tasks.is_empty() && report.skipped.is_empty() {
            let hint = if problem.is_none() {
                "; with no PROBLEM, a source's path must name 28697, 31541 or 9660"
            } else {
                ""
            };
            bail!(
                "there is nothing to judge: no source was found among {}{hint}",
                counted(report.passed_over, "file")
            );
        }
        self.work(report, &tasks)
    }

    pub(super) fn tasks(
        &self,
        problem: &Problem,
        contestants: &Contestants,
        plan: &Plan,
        report: &mut Report,
    ) -> Result<Vec<Task>> {
        let task = |contestant| Task::Live(Entry::new(problem.clone(), contestant, plan.clone()));
        let own_examples = || {
            problem
                .package_root()
                .zip(problem.config())
                .map(|(root, config)| examples(root, config))
                .transpose()
        };
        match (contestants, problem) {
            (Contestants::Command(words), _) => Ok(vec![task(Contestant::Command(words.clone()))]),
            (Contestants::Reference, Problem::Builtin(_)) => Ok(vec![task(Contestant::Reference)]),
            (Contestants::Reference, Problem::External(_)) => {
                let mut accepted =
                    own_examples()?.context("name a submission to play against the interactor")?;
                accepted.retain(|example| {
                    example.expectation.as_ref().is_some_and(|expectation| expectation.expected == "AC")
                });
                ensure!(
                    !accepted.is_empty(),
                    "{} has no accepted submission; name a submission to judge",
                    problem.name()
                );
                Ok(accepted
                    .iter()
                    .map(|example| Task::Live(Entry::example(problem, example, plan)))
                    .collect())
            }
            (Contestants::Paths(paths), _) => {
                // A package's own submission may be a folder, or need its constants or a language.
                let examples = own_examples().ok().flatten().unwrap_or_default();
                let mut tasks: Vec<Task> = Vec::new();
                let mut last_example = None;
                for found in self.discover(paths, report)? {
                    let place = found.path.canonicalize()?;
                    match examples.iter().position(|example| {
                        example.path.canonicalize().is_ok_and(|own| place.starts_with(own))
                    }) {
                        Some(index) if last_example.replace(index) == Some(index) => {}
                        Some(index) if examples[index].path.is_dir() => {
                            tasks.push(Task::Live(Entry::example(problem, &examples[index], plan)))
                        }
                        Some(index) => {
                            let example = Example { path: found.path, ..examples[index].clone() };
                            tasks.push(Task::Live(Entry::example(problem, &example, plan)));
                        }
                        None => tasks.push(task(Contestant::File(found.path))),
                    }
                }
                Ok(tasks)
            }
        }
    }

    fn tasks_by_path(&self, contestants: &Contestants, report: &mut Report) -> Result<Vec<Task>> {
        let mut wanted: BTreeMap<Builtin, Vec<Contestant>> = BTreeMap::new();
        match contestants {
            Contestants::Command(_) => {
                bail!("`-- COMMAND` needs a PROBLEM, as in `orak run 28697 -- ./solver`")
            }
            Contestants::Reference => {
                wanted.extend(Builtin::ALL.map(|problem| (problem, vec![Contestant::Reference])))
            }
            Contestants::Paths(paths) => {
                for found in self.discover(paths, report)? {
                    match Builtin::named_in(&found.path) {
                        Some(problem) => {
                            wanted.entry(problem).or_default().push(Contestant::File(found.path))
                        }
                        None if found.is_named && paths.len() == 1 => {
                            bail!(
                                "cannot tell the problem from the path {0}: name it, as in `orak run 28697 {0}`",
                                shown(&found.path)
                            )
                        }
                        None => report.passed_over += 1,
                    }
                }
            }
        }
        let mut tasks = Vec::new();
        for (&builtin, contestants) in &wanted {
            let problem = Problem::Builtin(builtin);
            // A selection that fits only some of the problems picks those.
            if let Some(plan) = self.plan(&problem)? {
                tasks.extend(contestants.iter().map(|contestant| {
                    Task::Live(Entry::new(problem.clone(), contestant.clone(), plan.clone()))
                }));
            }
        }
        if let Some(&builtin) = wanted.keys().next().filter(|_| tasks.is_empty()) {
            self.required_plan(&Problem::Builtin(builtin))?;
        }
        Ok(tasks)
    }
}
