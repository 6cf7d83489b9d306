//! A built contestant plays its cases, on as many workers as are free.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;

use super::Session;
use super::evidence::EvidenceTaken;
use super::submission::{Purpose, Submission};
use crate::exec::{Next, Worker};
use crate::files::{fingerprint, write_whole};
use crate::interrupt::{Interrupted, unless_interrupted};
use crate::model::Limits;
use crate::problem::{Attempt, Case, Plan, Played};
use crate::program::Program;
use crate::results::{CaseResult, Outcome, Scope, Shard, failure_rank};
use crate::sync::locked;
use crate::text::{shortened, snippet};
use crate::transcript::Store;

/// A stress run has no count of its own, and a case's index is stored in 32 bits.
const MOST_FRESH_CASES: usize = u32::MAX as usize;

/// A report keeps this many bytes of a judge's message.
const LONGEST_JUDGE_MESSAGE: usize = 1024;

/// One submission, built and with its limits settled.
pub(super) struct SubmissionRun<'a> {
    pub(super) session: &'a Session,
    pub(super) submission: &'a Submission,
    pub(super) program: &'a Program,
    limits: Limits,
    store: Store,
    evidence: EvidenceTaken,
}

/// The case that a submission's report tells of.
pub(super) struct DecidingCase {
    pub(super) index: usize,
    pub(super) case: Arc<dyn Case>,
    pub(super) played: Played,
}

/// What the workers have found so far, in no order.
#[derive(Default)]
struct Tally {
    results: Vec<CaseResult>,
    deciding: Option<DecidingCase>,
}

impl Tally {
    /// Keeps `candidate` if it outranks the case that decides so far.
    fn consider(&mut self, candidate: DecidingCase, keep_going: bool) {
        let rank = |case: &DecidingCase| failure_rank(keep_going, case.played.ruling.verdict, case.index);
        if self.deciding.as_ref().is_none_or(|deciding| rank(&candidate) < rank(deciding)) {
            self.deciding = Some(candidate);
        }
    }

    /// Other workers may have run past the failure, and the report must not depend on how many there were.
    fn drop_cases_after_failure(&mut self) {
        let Some(failure) = &self.deciding else { return };
        for later in self.results.extract_if(.., |result| result.index as usize > failure.index) {
            if let Some(path) = later.transcript {
                let _ = std::fs::remove_file(&*path);
            }
        }
    }
}

/// Copies a case's files next to its transcript, whose path it returns.
fn save_beside(transcript: PathBuf, files: impl Iterator<Item = PathBuf>) -> Result<PathBuf> {
    for file in files {
        let copy = transcript.with_extension(file.extension().unwrap_or_default());
        write_whole(&copy, |out| io::copy(&mut File::open(&file)?, out).map(drop))?;
    }
    Ok(transcript)
}

impl CaseResult {
    pub(super) fn of(played: &Played, name: Arc<str>, index: usize) -> Self {
        let ends = || played.transcript.passes.iter().map(|pass| &pass.end);
        let judge_ends = played.transcript.passes.iter().filter_map(|pass| pass.judge_end.as_ref());
        let said = played.judge_message.trim();
        Self {
            name,
            index: index as u32,
            verdict: played.ruling.verdict,
            message: played.ruling.message.as_str().into(),
            score: played.mark.and_then(|mark| mark.score),
            partial: played.mark.is_some_and(|mark| mark.partial),
            cpu_ms: played.transcript.cpu_ms() as f32,
            wall_ms: played.transcript.wall_ms() as f32,
            memory_kib: ends().map(|end| end.memory_kib).max().unwrap_or(0) as u32,
            judge_cpu_ms: judge_ends.map(|end| end.cpu_ms as f32).reduce(|sum, ms| sum + ms),
            exchanges: played.exchanges().map(|lines| lines as u32),
            judge_message: (!said.is_empty()).then(|| shortened(said, LONGEST_JUDGE_MESSAGE).into()),
            transcript: None,
            feedback: None,
            evidence: None,
        }
    }
}

impl<'a> SubmissionRun<'a> {
    pub(super) fn new(
        session: &'a Session,
        submission: &'a Submission,
        program: &'a Program,
        limits: Limits,
    ) -> Self {
        // Runs that could record different games under one case name keep them apart.
        let options = session.options();
        let identity = fingerprint([
            submission.identity(),
            &format!("{:?}", (options.seed, limits, &options.selection.moves, &options.selection.input)),
        ]);
        let store = Store::new(
            options.record.as_deref(),
            submission.problem.name(),
            &submission.file_name(),
            &identity,
        );
        Self { session, submission, program, limits, store, evidence: EvidenceTaken::default() }
    }

    pub(super) fn is_timing(&self) -> bool {
        self.submission.purpose == Purpose::Timing
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        if self.is_timing() { None } else { self.session.options().shard }
    }

    pub(super) fn attempt<'s>(&'s self, worker: &'s mut Worker) -> Attempt<'s> {
        let options = self.session.options();
        Attempt {
            worker,
            program: self.program,
            limits: self.limits,
            judge_time_limit: options.interactor_time_limit.filter(|_| !self.is_timing()),
            records: options.record.is_some() && !self.is_timing(),
            passed_the_rest: false,
            listener: if self.is_timing() { None } else { options.listener.as_deref() },
        }
    }

    pub(super) fn play_case(&self, case: &dyn Case, worker: &mut Worker) -> Result<Played> {
        let mut attempt = self.attempt(worker);
        if let Some(listener) = attempt.listener {
            listener.starts(&self.submission.name, case.name());
        }
        let mut played = case.play(&mut attempt)?;
        self.add_hints(&mut played);
        self.session.facilities.progress.advance(1);
        Ok(played)
    }

    /// Saves the transcript if it is wanted. Failing to never changes a verdict.
    pub(super) fn save(&self, played: &mut Played, file_stem: &str) -> Option<PathBuf> {
        let is_asked_for = self.session.options().record.is_some();
        if self.is_timing() || !(is_asked_for || played.ruling.fails()) {
            return None;
        }
        let transcript = &mut played.transcript;
        transcript.header.problem = self.submission.problem.name().into();
        transcript.header.submission = snippet(&self.submission.name, 1000);
        transcript.header.limits = Some(self.limits);
        transcript.recorded = Some((played.ruling.verdict, played.ruling.message.clone()));
        let facilities = &self.session.facilities;
        let notices = if is_asked_for { &facilities.errors } else { &facilities.warnings };
        let saved = if self.submission.purpose == Purpose::Replaying {
            self.store.save_replayed(transcript)
        } else {
            self.store.save(file_stem, transcript)
        };
        saved
            .and_then(|path| save_beside(path, played.detail.iter().flat_map(|detail| detail.files())))
            .inspect_err(|error| notices.add(format!("a transcript was not saved: {}", error.root_cause())))
            .ok()
    }

    /// The report's line for a played case, whose transcript is saved if it is wanted.
    pub(super) fn save_result(&self, case: &dyn Case, played: &mut Played, index: usize) -> CaseResult {
        let transcript = self.save(played, &case.file_stem()).map(|path| path.to_string_lossy().into());
        let mut result = CaseResult { transcript, ..CaseResult::of(played, case.name().clone(), index) };
        // The text shows only the deciding case.
        if played.ruling.fails() && !self.is_timing() && !self.session.options().forget_passed_cases {
            result.evidence = self.evidence.take(&*self.submission.problem, played, index);
        }
        result
    }

    /// Plays the submission's plan, and fills in `outcome`.
    pub(super) fn play(&self, outcome: &mut Outcome, worker: &mut Worker) -> Result<()> {
        if let Some((scheme, cases)) = self.scored_cases() {
            self.play_groups(scheme, cases, outcome, worker)?;
            outcome.sum_up(self.scope());
            outcome.scheme.take_if(|_| self.shard().is_none());
            return Ok(());
        }
        let started = Instant::now();
        let tally = match &self.submission.plan {
            Plan::Cases(cases) => {
                self.play_all(cases.len(), &|index| Some(cases[index].clone()), outcome, worker)?
            }
            Plan::Stress(fresh, time) => {
                let in_time = |index| (index == 0 || started.elapsed() < *time).then(|| fresh(index + 1));
                let tally = self.play_all(MOST_FRESH_CASES, &in_time, outcome, worker)?;
                outcome.planned_cases = tally.results.len();
                tally
            }
            Plan::Explore(exploration) => return self.explore(&**exploration, outcome, worker),
        };
        outcome.cases = tally.results;
        match tally.deciding {
            Some(failure) if failure.played.ruling.fails() => self.explain(failure, outcome, worker)?,
            Some(replayed) => self.describe(&replayed.played, outcome, worker),
            None => {}
        }
        outcome.sum_up(self.scope());
        Ok(())
    }

    fn scope(&self) -> Scope {
        if self.session.options().selection.is_everything() { Scope::WholeSuite } else { Scope::Narrowed }
    }

    /// Plays cases `0..count` until `case_at` has no more or, unless the outcome keeps going, one fails.
    /// The results come in order.
    fn play_all(
        &self,
        count: usize,
        case_at: &(dyn Fn(usize) -> Option<Arc<dyn Case>> + Sync),
        outcome: &Outcome,
        worker: &mut Worker,
    ) -> Result<Tally> {
        let keeps_feedback = outcome.rules.iter().any(|rule| rule.message.is_some());
        // A single replayed game is shown even if it passes.
        let is_lone_replay = self.submission.purpose == Purpose::Replaying && count == 1;
        let tally = Mutex::new(Tally::default());
        let finished = self.session.facilities.workers.spread(worker, count, &|index, worker| {
            if self.shard().is_some_and(|shard| !shard.holds(index)) {
                return Ok(Next::Go);
            }
            let Some(case) = case_at(index) else { return Ok(Next::Stop) };
            let mut played = self.play_case(&*case, worker)?;
            let mut result = self.save_result(&*case, &mut played, index);
            if keeps_feedback {
                result.feedback = Some(played.feedback.as_str().into());
            }
            let (fails, mut tally) = (played.ruling.fails(), locked(&tally));
            tally.results.push(result);
            if fails || is_lone_replay {
                tally.consider(DecidingCase { index, case, played }, outcome.keep_going);
            }
            Ok(if fails && !outcome.keep_going { Next::Stop } else { Next::Go })
        });
        let mut tally = std::mem::take(&mut *locked(&tally));
        if unless_interrupted(finished)?.is_none() && tally.results.is_empty() {
            return Err(Interrupted.into());
        }
        let not_played = self.submission.plan.share(self.shard()).saturating_sub(tally.results.len());
        self.session.facilities.progress.advance(not_played);
        if !outcome.keep_going {
            tally.drop_cases_after_failure();
        }
        tally.results.sort_by_key(|result| result.index);
        Ok(tally)
    }
}
