//! A built contestant plays its plan.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result};
use orak_build::Program;
use orak_exec::Worker;
use orak_exec::interrupt::{Interrupted, unless_interrupted};
use orak_files::{Store, fingerprint};
use orak_model::results::{Assignment, CaseResult, Findings, Shard};
use orak_model::scoring::OnReject;
use orak_model::text::{counted, shortened, snippet};
use orak_model::transcript::Pass;
use orak_model::{Guess, Limits, Verdict};

use super::evidence::EvidenceTaken;
use super::groups::GroupPlayer;
use super::judging::Judging;
use super::scheduler::{CasePlayer, Finished, Scheduler};
use super::submission::{Purpose, Submission};
use super::worst_game::WorstGame;
use crate::problem::{Attempt, Case, ContestantSearch, Facilities, Plan, Played, ProblemKind};

/// A stress run has no count of its own, and a case's index is stored in 32 bits.
const MOST_FRESH_CASES: usize = u32::MAX as usize;

/// A report keeps this many bytes of a judge's message.
const LONGEST_JUDGE_MESSAGE: usize = 1024;

/// One submission, built and with its limits settled.
pub(super) struct SubmissionRun<'a> {
    pub(super) facilities: &'a Facilities,
    pub(super) submission: &'a Submission,
    pub(super) program: Program,
    pub(super) limits: Limits,
    store: Store,
    evidence: EvidenceTaken,
    search: ContestantSearch,
    worst_game: WorstGame,
    started: Instant,
    cases_played: AtomicUsize,
}

/// A case, with all that came of it.
pub(super) struct PlayedCase {
    pub(super) case: Arc<dyn Case>,
    pub(super) played: Played,
}

impl Played {
    pub(super) fn result(&self, name: Arc<str>, index: usize) -> CaseResult {
        let ends = || self.transcript.passes.iter().map(|pass| &pass.end);
        let judge_ends = self.transcript.passes.iter().filter_map(|pass| pass.judge_end.as_ref());
        let said = self.judge_message.trim();
        CaseResult {
            name,
            index: index as u32,
            verdict: self.ruling.verdict,
            message: self.ruling.message().into(),
            score: self.mark.and_then(|mark| mark.score),
            partial: self.mark.is_some_and(|mark| mark.partial),
            cpu_ms: self.transcript.cpu_ms() as f32,
            wall_ms: self.transcript.wall_ms() as f32,
            memory_kib: ends().map(|end| end.memory_kib).max().unwrap_or(0) as u32,
            judge_cpu_ms: judge_ends.map(|end| end.cpu_ms as f32).reduce(|sum, ms| sum + ms),
            n: if self.transcript.header.draws.is_some() { self.n } else { None },
            exchanges: self.exchanges().map(|lines| lines as u32),
            judge_message: (!said.is_empty()).then(|| shortened(said, LONGEST_JUDGE_MESSAGE).into()),
            near_limit: self.near_limit.clone().map(Box::new),
            transcript: None,
            feedback: None,
            evidence: None,
        }
    }
}

impl<'a> SubmissionRun<'a> {
    pub(super) fn new(judging: &Judging<'a>, mut program: Program) -> Self {
        let Judging { facilities, submission } = *judging;
        program.invocation.ignores_crash_reports = facilities.options.statements.ignores_crash_reports;
        let limits = judging.limits(&program);
        // Another seed, limit or input may give another game under the same case name, so it gets another folder.
        let options = &facilities.options;
        let moves = options.selection.own.as_ref().and_then(|own| own.moves());
        let identity = fingerprint([
            submission.identity(),
            &format!("{:?}", (options.seed, limits, moves, &options.selection.input)),
        ]);
        let store = Store::new(
            options.record.as_deref(),
            submission.problem.name(),
            &submission.file_name(),
            &identity,
        );
        Self {
            facilities,
            submission,
            program,
            limits,
            store,
            evidence: EvidenceTaken::default(),
            search: ContestantSearch::new(submission.source().map(Into::into)),
            worst_game: WorstGame::default(),
            started: Instant::now(),
            cases_played: AtomicUsize::new(0),
        }
    }

    pub(super) fn is_timing(&self) -> bool {
        self.submission.purpose == Purpose::Timing
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        if self.is_timing() { None } else { self.facilities.options.shard }
    }

    pub(super) fn attempt<'s>(&'s self, worker: &'s mut Worker) -> Attempt<'s> {
        let options = &self.facilities.options;
        let mut attempt = Attempt::new(worker, &self.program, self.limits);
        attempt.search = Some(&self.search);
        if !self.is_timing() {
            attempt.judge_time_limit = options.interactor_time_limit;
            attempt.records = options.record.is_some();
            attempt.listener = options.listener.as_deref();
        }
        attempt
    }

    /// For cases beyond its plan, which are neither shown nor recorded.
    pub(super) fn quiet_attempt<'s>(&'s self, worker: &'s mut Worker) -> Attempt<'s> {
        Attempt { listener: None, records: false, ..self.attempt(worker) }
    }

    pub(super) fn play_case(&self, case: &dyn Case, worker: &mut Worker) -> Result<Played> {
        let mut attempt = self.attempt(worker);
        if let Some(listener) = attempt.listener {
            listener.starts(&self.submission.name, case.name());
        }
        let mut played = attempt.play(case)?;
        self.note_reported_memory_error(&played);
        self.add_hints(&mut played);
        self.facilities.progress.advance(1);
        self.cases_played.fetch_add(1, Relaxed);
        Ok(played)
    }

    /// MLE is a guess if no measurement shows it.
    fn note_reported_memory_error(&self, played: &Played) {
        let is_reported =
            |pass: &Pass| pass.end.was_refused_memory() && !pass.end.was_over_memory_limit(self.limits);
        if played.ruling.verdict == Verdict::Mle && played.transcript.passes.iter().any(is_reported) {
            self.facilities.builder.guesses.add(Guess {
                about: self.submission.name.clone(),
                guess: "it ran out of memory".into(),
                evidence: "it died with its runtime's report of that".into(),
                flag: "--no-crash-reports".into(),
            });
        }
    }

    /// Saves the transcript if it is wanted. Failing to never changes a verdict.
    pub(super) fn save(&self, played: &mut Played, file_stem: &str) -> Option<PathBuf> {
        let is_asked_for = self.facilities.options.record.is_some();
        if self.is_timing() || !(is_asked_for || played.ruling.fails()) {
            return None;
        }
        self.write_transcript(played, file_stem)
    }

    pub(super) fn write_transcript(&self, played: &mut Played, file_stem: &str) -> Option<PathBuf> {
        let is_asked_for = self.facilities.options.record.is_some();
        let transcript = &mut played.transcript;
        transcript.header.problem = self.submission.problem.name().into();
        transcript.header.submission = snippet(&self.submission.name, 1000);
        transcript.header.source_sha256 = self.submission.source_digest().map(Into::into);
        transcript.header.limits = Some(self.limits);
        transcript.recorded = Some((played.ruling.verdict, played.ruling.message()));
        let facilities = self.facilities;
        let notices = if is_asked_for { &facilities.errors } else { &facilities.warnings };
        let files = played.detail.as_ref().map(|detail| detail.files()).unwrap_or_default();
        let saved = if self.submission.purpose == Purpose::Replaying {
            self.store.save_replayed(transcript, &files)
        } else {
            self.store.save(file_stem, transcript, &files)
        };
        // A heuristic contest's visualiser reads the output.
        let is_scored = played.mark.is_some_and(|mark| mark.score.is_some());
        if let Ok(path) = &saved
            && is_asked_for
            && is_scored
            && self.submission.problem.kind() == ProblemKind::Flags
            && let Err(error) = Store::save_output(path, transcript)
        {
            notices.add(format!("an output was not saved: {}", error.root_cause()));
        }
        saved
            .inspect_err(|error| notices.add(format!("a transcript was not saved: {}", error.root_cause())))
            .ok()
    }

    /// Saves a case that counts, as far as that is wanted, and notes that in its result.
    pub(super) fn save_case(&self, PlayedCase { case, played }: &mut PlayedCase, result: &mut CaseResult) {
        result.transcript = self.save(played, &case.file_stem()).map(|path| path.to_string_lossy().into());
        // The text shows only the deciding case.
        if played.ruling.fails() && !self.is_timing() && !self.facilities.options.forget_passed_cases {
            result.evidence = self.evidence.take(&*self.submission.problem, played, result.index as usize);
        }
    }

    /// Plays the submission's plan. One that is interrupted before it has failed gets no verdict.
    pub(super) fn play_plan(&self, assignment: &Assignment, worker: &mut Worker) -> Result<Findings> {
        let count = match &self.submission.plan {
            Plan::Cases(cases) => cases.len(),
            Plan::Stress(..) => MOST_FRESH_CASES,
            Plan::Explore(exploration) => return self.explore(&**exploration, worker),
        };
        let mut scheduler = Scheduler::new(self, &self.facilities.workers);
        let mut standing = None;
        let ended = match self.scored_cases() {
            Some((scoring, cases)) => {
                let mut player = GroupPlayer::new(self, scoring, cases, &mut scheduler, worker);
                standing =
                    player.score(assignment.keep_going).map(|standing| (scoring.scheme().clone(), standing));
                player.error.map_or(Ok(()), Err)
            }
            None => {
                let on_reject = if assignment.keep_going { OnReject::Continue } else { OnReject::Stop };
                let shard = self.shard().unwrap_or(Shard::WHOLE);
                let judged = shard.share_of(count - self.cases_that_only_show_output());
                let mut ended = scheduler.play(judged, |turn| shard.case_at(turn), on_reject, worker);
                let rest = shard.share_of(count) - judged;
                if rest > 0 && ended.is_ok() && (assignment.keep_going || !scheduler.has_failure()) {
                    ended =
                        scheduler.play(rest, |turn| shard.case_at(judged + turn), OnReject::Continue, worker);
                }
                ended
            }
        };
        let (cases, deciding) = scheduler.finish();
        let share = self.submission.plan.share(self.shard());
        self.facilities.progress.advance(share.saturating_sub(self.cases_played.load(Relaxed)));
        if unless_interrupted(ended)?.is_none() && cases.iter().all(|case| case.verdict == Verdict::Ac) {
            return Err(Interrupted).context(format!("no verdict after {}", counted(cases.len(), "case")));
        }
        let explanation = match deciding {
            Some((result, failure)) if result.verdict != Verdict::Ac => {
                Some(self.explain(failure, &result, worker)?)
            }
            Some((_, replayed)) => Some(self.describe(&replayed.played, worker)),
            None => self.worst_game.explain(self, worker)?,
        };
        Ok(Findings { cases, explanation, standing, exploration: None })
    }

    fn cases_that_only_show_output(&self) -> usize {
        let Plan::Cases(cases) = &self.submission.plan else { return 0 };
        cases.iter().rev().take_while(|case| case.only_shows_output()).count()
    }

    fn case_at(&self, index: usize) -> Option<Arc<dyn Case>> {
        match &self.submission.plan {
            Plan::Cases(cases) => cases.get(index).cloned(),
            Plan::Stress(fresh, time) if index == 0 || self.started.elapsed() < *time => {
                Some(fresh(index + 1))
            }
            Plan::Stress(..) | Plan::Explore(_) => None,
        }
    }

    fn may_be_worst_game(&self, result: &CaseResult) -> bool {
        result.partial && !self.is_timing() && self.submission.problem.kind().scores_worst_game()
    }

    /// A single replayed game is shown even if it passes.
    fn may_show(&self, result: &CaseResult) -> bool {
        result.verdict != Verdict::Ac
            || (self.submission.purpose == Purpose::Replaying && self.submission.plan.share(None) == 1)
    }
}

impl CasePlayer for SubmissionRun<'_> {
    type Details = PlayedCase;

    fn play(&self, index: usize, worker: &mut Worker) -> Result<Option<Finished<PlayedCase>>> {
        let Some(case) = self.case_at(index) else { return Ok(None) };
        let played = self.play_case(&*case, worker)?;
        let mut result = played.result(case.name().clone(), index);
        let mut rules = self.submission.expectation.iter().flat_map(|expectation| &expectation.rules);
        if rules.any(|rule| rule.message.is_some()) {
            result.feedback = Some(played.feedback.as_str().into());
        }
        let award = played.ruling.award.clone();
        let is_needed = self.may_show(&result)
            || self.may_be_worst_game(&result)
            || self.facilities.options.record.is_some();
        Ok(Some(Finished { result, award, details: is_needed.then_some(PlayedCase { case, played }) }))
    }

    fn keep(&self, case: &mut Finished<PlayedCase>) {
        if let Some(details) = &mut case.details {
            self.save_case(details, &mut case.result);
        }
        if !self.may_show(&case.result)
            && let Some(game) = case.details.take()
            && self.may_be_worst_game(&case.result)
        {
            self.worst_game.offer(&case.result, game);
        }
    }
}
