//! `orak replay`: a transcript refereed again, or played again against a live contestant.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::entry::Plan;
use super::{Contestants, Judge, Task};
use crate::case::{Case, Cases, Played, Seat};
use crate::eggs::EggCase;
use crate::files::{normalised, shown, walk};
use crate::package::External;
use crate::problem::{Builtin, Problem, ProblemSource};
use crate::program::Program;
use crate::results::{CaseResult, Counterexample, Expectation, Outcome, Report};
use crate::station::Station;
use crate::stones::StoneCase;
use crate::text::snippet;
use crate::transcript::Transcript;
use crate::verdict::{Ruling, Verdict};

/// A transcript to referee again, with no contestant process.
pub(super) struct Rerun {
    pub(super) path: PathBuf,
    /// The problems that the user named. A transcript can pick among them, but never name its own validator.
    pub(super) problems: Arc<[Problem]>,
    /// For a typed dialogue, which records no verdict.
    pub(super) fallback: Option<Expectation>,
    pub(super) in_suite: bool,
}

fn problem_of(transcript: &Transcript, path: &Path, named: &[Problem], in_suite: bool) -> Result<Problem> {
    let header = &transcript.header;
    let is_it = |problem: &&Problem| {
        matches!(problem, Problem::External(_)) && (!in_suite || problem.name() == header.problem)
    };
    match named {
        _ if header.external => named.iter().find(is_it).cloned().with_context(|| {
            format!(
                "its problem, `{}`, has its own validator: name the package with --problem, or \
                 give --interactor",
                snippet(&header.problem, 100)
            )
        }),
        [problem] if !in_suite => {
            ensure!(
                header.problem.is_empty() || header.problem == problem.name(),
                "it is a transcript of {}, not {}",
                snippet(&header.problem, 100),
                problem.name()
            );
            Ok(problem.clone())
        }
        _ => Builtin::of_transcript(transcript, path).context("line 1").map(Problem::Builtin),
    }
}

impl Judge {
    pub fn replay(
        &self,
        paths: &[PathBuf],
        problem: Option<&ProblemSource>,
        against: Option<&Contestants>,
    ) -> Result<Report> {
        let mut files = Vec::new();
        for path in paths.iter().map(|path| normalised(path)) {
            match path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?.is_dir() {
                true => {
                    files.extend(walk(&path)?.into_iter().filter(|file| Transcript::is_named_like_one(file)))
                }
                false => files.push(path),
            }
        }
        let mut seen = std::collections::HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        ensure!(!files.is_empty(), "there is no transcript to replay");
        let problems: Arc<[Problem]> =
            problem.map(|source| self.open(source, against.is_some())).into_iter().collect::<Result<_>>()?;
        let mut report = Report::new("replay", self.options.seed);
        let Some(contestants) = against else {
            let rerun = |path| {
                Task::Recorded(Rerun { path, problems: problems.clone(), fallback: None, in_suite: false })
            };
            return self.work(report, &files.into_iter().map(rerun).collect::<Vec<_>>());
        };

        let mut by_problem: BTreeMap<String, (Problem, Cases)> = BTreeMap::new();
        for path in &files {
            let mut transcript = Transcript::open(path)?;
            let problem = problem_of(&transcript, path, &problems, false).with_context(|| shown(path))?;
            let case = live_case(&problem, &mut transcript, path).with_context(|| shown(path))?;
            by_problem.entry(problem.name().into()).or_insert((problem, Vec::new())).1.push(case);
        }
        let mut tasks = Vec::new();
        for (problem, cases) in by_problem.into_values() {
            tasks.extend(self.tasks(&problem, contestants, &Plan::Cases(cases.into()), &mut report)?);
        }
        for task in &mut tasks {
            if let Task::Live(entry) = task {
                entry.is_replay = true;
            }
        }
        self.work(report, &tasks)
    }

    pub(super) fn review(&self, rerun: &Rerun, station: &mut Station) -> Result<Outcome> {
        let (mut transcript, name) = (Transcript::open(&rerun.path)?, shown(&rerun.path));
        let problem =
            problem_of(&transcript, &rerun.path, &rerun.problems, rerun.in_suite).context(name.clone())?;
        let (recorded, limits) = (transcript.recorded.take(), transcript.header.limits);
        let played = match &problem {
            Problem::Builtin(problem) => problem.review(&mut transcript),
            Problem::External(problem) => review_external(problem, &transcript, &rerun.path, station),
        };
        let played = played.context(name.clone())?;

        let mut outcome = Outcome::new(problem.name(), &name, Verdict::Ac, String::new());
        outcome.tell_of(&played);
        outcome.expect(recorded.map(|(verdict, _)| Expectation::of(verdict)).or(rerun.fallback.clone()));
        (outcome.limits, outcome.planned_cases) = (limits, 1);
        let case = Some(&played.transcript.header.case).filter(|case| !case.is_empty()).unwrap_or(&name);
        outcome.cases.push(CaseResult {
            transcript: Some(name.as_str().into()),
            ..CaseResult::of(&played, snippet(case, 1000).into(), 0)
        });
        outcome.counterexample = played.ruling.fails().then(|| Counterexample {
            n: played.n,
            transcript: Some(name.clone()),
            shrunk: false,
        });
        outcome.sum_up(false);
        if let (Some(mismatch), Some(recorded)) =
            (&mut outcome.mismatch, outcome.expected.as_ref().filter(|_| limits.is_some()))
        {
            *mismatch = format!(
                "the verdict differs from the recorded one: expected {recorded}, got {}",
                outcome.verdict
            );
        }
        // Its one case belongs to the first shard.
        outcome.cases.retain(|_| self.options.shard.is_none_or(|shard| shard.holds(0)));
        Ok(outcome)
    }
}

fn review_external(
    problem: &Arc<External>,
    transcript: &Transcript,
    path: &Path,
    station: &mut Station,
) -> Result<Played> {
    if let Some(broken) = &problem.broken {
        let ruling = Ruling::new(Verdict::Je, broken);
        return Ok(Played::new(ruling, transcript.header.clone(), transcript.passes.clone()));
    }
    let limits = transcript.header.limits.unwrap_or(problem.limits);
    let mut seat = Seat {
        station,
        program: &Program::default(),
        limits,
        records: false,
        passed_the_rest: false,
        listener: None,
    };
    problem.case_named(&transcript.header.case, path)?.review(&mut seat, transcript)
}

fn live_case(problem: &Problem, transcript: &mut Transcript, path: &Path) -> Result<Arc<dyn Case>> {
    let builtin = match problem {
        Problem::External(problem) => {
            return Ok(Arc::new(problem.case_named(&transcript.header.case, path)?));
        }
        Problem::Builtin(builtin) => builtin,
    };
    if let Some(game) = builtin.stone_game() {
        return Ok(Arc::new(StoneCase::recorded(game, &shown(path), transcript)?));
    }
    let Some(table) = builtin.review(transcript)?.table else { bail!("it holds no game") };
    Ok(Arc::new(EggCase::echo(&shown(path), table.referee().clone(), transcript.header.seed)))
}
