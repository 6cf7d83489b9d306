//! `orak replay`: a transcript refereed again. [`super::repeat`] plays it against live contestants.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orak_build::Program;
use orak_exec::Worker;
use orak_files::{
    Root, is_named_like_a_transcript, normalised, open_transcript, shown, stated_problem, walk,
};
use orak_model::results::{
    Assignment, CaseResult, CommandKind, Counterexample, Evidence, Expectation, Explanation, Findings,
    Outcome, Report, Skipped,
};
use orak_model::text::snippet;
use orak_model::transcript::Transcript;

use super::Session;
use super::evidence::deciding_evidence;
use super::repeat::live_replays;
use super::time_limit::TimedProblem;
use super::work::{WorkItem, work};
use crate::problem::{Attempt, Contestants, Facilities, Played, Problem};

/// A transcript to referee again, with no contestant process.
pub(super) struct SavedTranscript {
    pub(super) path: PathBuf,
    /// The root of its suite, which no link may lead out of.
    pub(super) root: Root,
    pub(super) known: KnownProblems,
    /// For a typed dialogue, which records no verdict.
    pub(super) fallback: Option<Expectation>,
}

impl SavedTranscript {
    pub(super) fn open(&self) -> Result<Transcript> {
        self.root.check(&self.path).with_context(|| shown(&self.path))?;
        open_transcript(&self.path)
    }
}

/// The problems that a transcript may be about, beside the built-in ones. It can pick among them,
/// but never name a validator of its own.
#[derive(Clone)]
pub(super) enum KnownProblems {
    /// The user says that it is about this one.
    Named(Arc<dyn Problem>),
    /// A suite's packages, which go by their names.
    Listed(Arc<[Arc<dyn Problem>]>),
}

/// The named files, and the transcripts in the named folders, each once.
pub fn find_transcripts(facilities: &Facilities, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(|path| normalised(path)) {
        if path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?.is_dir() {
            for file in walk(&path)?.into_iter().filter(|file| is_named_like_a_transcript(file)) {
                ensure!(
                    !file.is_symlink() || !facilities.root.at(&path).is_left_by(&file),
                    "{} is a link that leads out of the folder; to replay it, name it alone",
                    shown(&file)
                );
                files.push(file);
            }
        } else {
            files.push(path);
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    ensure!(!files.is_empty(), "there is no transcript to replay");
    Ok(files)
}

pub fn replay(
    session: &Session,
    mut files: Vec<PathBuf>,
    problem: Option<Arc<dyn Problem>>,
    against: Option<&Contestants>,
) -> Result<Report> {
    let mut report = Report::new(CommandKind::Replay, session.options().seed);
    if let Some(problem) = &problem {
        leave_out_other_problems(problem.name(), &mut files, &mut report);
    }
    let known = problem.map_or(KnownProblems::Listed([].into()), KnownProblems::Named);
    let items = match against {
        Some(contestants) => live_replays(session, &files, &known, contestants, &mut report)?,
        None => {
            let saved =
                |path| SavedTranscript { path, root: Root::default(), known: known.clone(), fallback: None };
            files.into_iter().map(saved).map(Box::new).map(WorkItem::Recorded).collect()
        }
    };
    work(session, report, &items)
}

pub(super) fn problem_of(
    session: &Session,
    transcript: &Transcript,
    path: &Path,
    known: &KnownProblems,
) -> Result<Arc<dyn Problem>> {
    let header = &transcript.header;
    if header.external {
        let problem = match known {
            KnownProblems::Named(problem) => Some(problem),
            KnownProblems::Listed(problems) => problems.iter().find(|own| own.name() == header.problem),
        };
        return problem.filter(|problem| problem.kind().is_external()).cloned().with_context(|| {
            format!(
                "its problem, `{}`, has its own validator: name the package with --problem, or give --interactor or --judge",
                snippet(&header.problem, 100)
            )
        });
    }
    let KnownProblems::Named(problem) = known else {
        return session.catalog.of_transcript(transcript, path).context("line 1")?.context(
            "cannot tell which problem this dialogue is of: name it with --problem, --interactor or --judge, \
             or play it as it is written with --against SUBMISSION",
        );
    };
    ensure!(
        header.problem.is_empty() || header.problem == problem.name(),
        "it is a transcript of {}, not {}",
        snippet(&header.problem, 100),
        problem.name()
    );
    Ok(problem.clone())
}

pub(super) fn review_transcript(
    session: &Session,
    saved: &SavedTranscript,
    worker: &mut Worker,
) -> Result<Outcome> {
    let mut transcript = saved.open()?;
    let name = shown(&saved.path);
    let problem = problem_of(session, &transcript, &saved.path, &saved.known).context(name.clone())?;
    let recorded = transcript.recorded.take().map(|(verdict, _)| verdict);
    let recorded_limits = transcript.header.limits;
    let no_program = Program::default();
    let limits = recorded_limits.unwrap_or(TimedProblem::unmeasured(problem.clone()).limits);
    let mut attempt = Attempt::new(worker, &no_program, limits);
    attempt.judge_time_limit = session.options().interactor_time_limit;
    let played = problem.clone().review(transcript, &saved.path, &mut attempt).context(name.clone())?;

    let evidence = deciding_evidence(&problem, &played, &saved.path, &mut attempt);
    let expectation = recorded.map(Expectation::of).or(saved.fallback.clone());
    let assignment = Assignment {
        limits: recorded_limits,
        planned_cases: 1,
        scores_worst_game: problem.kind().scores_worst_game(),
        ..Assignment::new(problem.name(), &name, expectation)
    };
    let mut outcome = Outcome::new(assignment, findings_of_review(&name, &played, evidence));
    if let Some(mismatch) = &mut outcome.mismatch
        && let Some(recorded) = recorded
    {
        let got = outcome.verdict;
        *mismatch = format!("the verdict differs from the recorded one: expected {recorded}, got {got}");
    }
    // Its one case belongs to the first shard.
    if session.options().shard.is_some_and(|shard| !shard.holds(0)) {
        outcome.cases.clear();
    }
    Ok(outcome)
}

/// Skips the transcripts of other problems, which a folder of failures may hold. If none has this problem's name,
/// all are kept, as it may have been renamed.
fn leave_out_other_problems(name: &str, files: &mut Vec<PathBuf>, report: &mut Report) {
    let stated: Vec<Option<String>> = files.iter().map(|file| stated_problem(file)).collect();
    if !stated.iter().flatten().any(|problem| problem == name) {
        return;
    }
    for (file, stated) in std::mem::take(files).into_iter().zip(stated) {
        match stated.filter(|problem| problem != name) {
            Some(other) => report.skipped.push(Skipped {
                submission: shown(&file),
                reason: format!("it is a transcript of {}, not {name}", snippet(other, 100)),
                is_error: false,
            }),
            None => files.push(file),
        }
    }
}

/// A transcript stands in the report as a submission with one case.
fn findings_of_review(file: &str, played: &Played, evidence: Option<Box<Evidence>>) -> Findings {
    let recorded_case = &played.transcript.header.case;
    let name = snippet(if recorded_case.is_empty() { file } else { recorded_case }, 1000);
    let case = CaseResult { transcript: Some(file.into()), ..played.result(name.into(), 0) };
    let mut told = Explanation { evidence, ..played.explanation() };
    if played.ruling.fails() {
        told.counterexample =
            Some(Counterexample { transcript: Some(file.into()), ..played.counterexample() });
    }
    Findings { cases: vec![case], explanation: Some(told), ..Findings::default() }
}
