//! A built contestant plays its cases, on as many stations as are free.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;

use super::entry::{Entry, Plan};
use super::{Judge, add_once};
use crate::case::{Case, Played, Seat};
use crate::files::{fingerprint, path_word, shown};
use crate::interrupt::{Interrupted, unless_interrupted};
use crate::limits::Limits;
use crate::program::Program;
use crate::results::{CaseResult, Commands, Counterexample, Outcome, failure_rank};
use crate::station::{Next, Station, locked};
use crate::text::{shell_word, snippet};
use crate::transcript::Store;
use crate::verdict::Verdict;

pub(super) struct Sitting<'a> {
    pub(super) judge: &'a Judge,
    pub(super) entry: &'a Entry,
    pub(super) program: &'a Program,
    limits: Limits,
    store: Store,
}

/// The earliest case that failed, whose transcript is not saved yet.
pub(super) struct Failure {
    pub(super) index: usize,
    pub(super) case: Arc<dyn Case>,
    pub(super) played: Played,
}

impl CaseResult {
    pub(super) fn of(played: &Played, name: Arc<str>, index: usize) -> Self {
        let ends = || played.transcript.passes.iter().map(|pass| &pass.end);
        Self {
            name,
            index: index as u32,
            verdict: played.ruling.verdict,
            message: played.ruling.message.as_str().into(),
            cpu_ms: ends().map(|end| end.cpu_ms).fold(0.0, f64::max) as f32,
            wall_ms: ends().map(|end| end.wall_ms).sum::<f64>() as f32,
            memory_kib: ends().map(|end| end.memory_kib).max().unwrap_or(0) as u32,
            transcript: None,
            feedback: None,
        }
    }
}

impl Outcome {
    /// Makes this game the one that the outcome tells of.
    pub(super) fn tell_of(&mut self, played: &Played) {
        (self.verdict, self.message) = (played.ruling.verdict, played.ruling.message.clone());
        self.game = played.table.as_ref().map(|table| table.game());
        if self.game.is_none() {
            self.last_lines = played.transcript.last_lines(8);
        }
    }
}

impl<'a> Sitting<'a> {
    pub(super) fn new(judge: &'a Judge, entry: &'a Entry, program: &'a Program, limits: Limits) -> Self {
        // Runs that could record different games under one case name keep them apart.
        let options = &judge.options;
        let identity = fingerprint([
            entry.identity(),
            &format!("{:?}", (options.seed, limits, &options.selection.moves, &options.selection.input)),
        ]);
        let store =
            Store::new(options.record.as_deref(), entry.problem.name(), &entry.file_name(), &identity);
        Self { judge, entry, program, limits, store }
    }

    fn seat<'s>(&'s self, station: &'s mut Station) -> Seat<'s> {
        let options = &self.judge.options;
        let listener = options.listener.as_deref().filter(|_| self.entry.measuring_limit.is_none());
        Seat {
            station,
            program: self.program,
            limits: self.limits,
            records: options.record.is_some(),
            passed_the_rest: false,
            listener,
        }
    }

    pub(super) fn play_case(&self, case: &dyn Case, station: &mut Station) -> Result<Played> {
        let mut seat = self.seat(station);
        if let Some(listener) = seat.listener {
            listener.starts(&self.entry.name, case.name());
        }
        let mut played = case.play(&mut seat)?;
        self.add_hints(&mut played);
        Ok(played)
    }

    /// Saves the transcript if it is wanted. Failing to never changes a verdict.
    pub(super) fn save(&self, played: &mut Played, name: &str) -> Option<PathBuf> {
        let is_asked_for = self.judge.options.record.is_some();
        if self.entry.measuring_limit.is_some() || !(is_asked_for || played.ruling.fails()) {
            return None;
        }
        let transcript = &mut played.transcript;
        transcript.header.problem = self.entry.problem.name().into();
        transcript.header.submission = snippet(&self.entry.name, 1000);
        transcript.header.limits = Some(self.limits);
        transcript.recorded = Some((played.ruling.verdict, played.ruling.message.clone()));
        let list = if is_asked_for { &self.judge.errors } else { &self.judge.warnings };
        self.store
            .save(name, transcript)
            .inspect_err(|error| {
                add_once(list, format!("a transcript was not saved: {}", error.root_cause()))
            })
            .ok()
    }

    pub(super) fn play(&self, outcome: &mut Outcome, station: &mut Station) -> Result<()> {
        let (judge, started) = (self.judge, Instant::now());
        let shard = judge.options.shard.filter(|_| self.entry.measuring_limit.is_none());
        let count = match &self.entry.plan {
            Plan::Cases(cases) => cases.len(),
            Plan::Stress(..) => u32::MAX as usize,
            Plan::Explore { max_n } => return self.explore(*max_n, outcome, station),
        };
        let keeps_feedback = outcome.rules.iter().any(|rule| rule.message.is_some());
        let (results, earliest) = (Mutex::new(Vec::new()), Mutex::new(None::<Failure>));
        let finished = judge.stations.spread(station, count, &|index, station| {
            let case = match &self.entry.plan {
                _ if shard.is_some_and(|shard| !shard.holds(index)) => return Ok(Next::Go),
                Plan::Cases(cases) => cases[index].clone(),
                Plan::Stress(fresh, time) if index == 0 || started.elapsed() < *time => fresh(index + 1),
                _ => return Ok(Next::Stop),
            };
            let mut played = self.play_case(&*case, station)?;
            let mut result = CaseResult::of(&played, case.name().clone(), index);
            result.transcript = self.save(&mut played, case.name()).map(|path| path.to_string_lossy().into());
            result.feedback = keeps_feedback.then(|| played.feedback.as_str().into());
            locked(&results).push(result);
            judge.done.fetch_add(1, Relaxed);
            let fails = played.ruling.fails();
            let rank = |failure: &Failure| {
                failure_rank(outcome.keep_going, failure.played.ruling.verdict, failure.index)
            };
            let failure =
                (fails || (self.entry.is_replay && count == 1)).then_some(Failure { index, case, played });
            let mut earliest = locked(&earliest);
            *earliest = earliest.take().into_iter().chain(failure).min_by_key(rank);
            Ok(if fails && !outcome.keep_going { Next::Stop } else { Next::Go })
        });
        let (mut cases, earliest) = (std::mem::take(&mut *locked(&results)), locked(&earliest).take());
        if unless_interrupted(finished)?.is_none() && cases.is_empty() {
            return Err(Interrupted.into());
        }
        judge.done.fetch_add(self.entry.plan.share(shard).saturating_sub(cases.len()), Relaxed);
        cases.sort_by_key(|case| case.index);
        if let Some(failure) = earliest.as_ref().filter(|_| !outcome.keep_going) {
            // Other jobs may have run past it, and the report must not depend on how many there were.
            let later = cases.split_off(cases.partition_point(|case| case.index as usize <= failure.index));
            for path in later.into_iter().filter_map(|case| case.transcript) {
                let _ = std::fs::remove_file(&*path);
            }
        }
        outcome.cases = cases;
        if matches!(self.entry.plan, Plan::Stress(..)) {
            outcome.planned_cases = outcome.cases.len();
        }
        match earliest {
            Some(failure) if failure.played.ruling.fails() => self.explain(failure, outcome, station)?,
            Some(replayed) => outcome.tell_of(&replayed.played),
            None => {}
        }
        outcome.sum_up(!judge.options.selection.is_everything());
        Ok(())
    }

    /// Shrinks the failure, and tells the user what happened and how to see it again.
    pub(super) fn explain(
        &self,
        failure: Failure,
        outcome: &mut Outcome,
        station: &mut Station,
    ) -> Result<()> {
        let (options, Failure { index, case, played }) = (&self.judge.options, failure);
        let mut shrunk = None;
        if !options.no_shrink && self.entry.measuring_limit.is_none() && played.ruling.verdict != Verdict::Je
        {
            let passed_the_rest = options.selection.is_everything() && options.shard.is_none();
            shrunk = unless_interrupted(
                case.shrink(&played, &mut Seat { passed_the_rest, listener: None, ..self.seat(station) }),
            )?
            .flatten();
        }
        let transcript = match &mut shrunk {
            Some(smaller) => {
                self.add_hints(smaller);
                self.save(smaller, &format!("{}/shrunk", case.name()))
            }
            None => outcome
                .cases
                .iter()
                .find(|result| result.index as usize == index)
                .and_then(|result| Some(PathBuf::from(&**result.transcript.as_ref()?))),
        };
        let smallest = shrunk.as_ref().unwrap_or(&played);
        outcome.tell_of(smallest);
        if let Some(advice) = case.advice(outcome.verdict) {
            outcome.message = format!("{}\n{advice}", outcome.message);
        }
        outcome.counterexample = Some(Counterexample {
            n: smallest.n,
            transcript: transcript.as_deref().map(shown),
            shrunk: shrunk.is_some(),
        });
        outcome.commands = Some(self.commands(transcript.as_deref().map(path_word), case.name()));
        Ok(())
    }

    fn commands(&self, transcript: Option<String>, case: &str) -> Commands {
        let (options, problem) = (&self.judge.options, &self.entry.problem);
        let line = |parts: &[Vec<String>]| format!("orak {}", parts.concat().join(" "));
        let Some(file) = transcript else {
            let mut cases = options.selection.words();
            cases.push(format!("--seed {}", options.seed));
            match (&self.entry.plan, case.split_once('/')) {
                (Plan::Explore { .. }, Some((size, opponent))) => cases.push(format!(
                    "--n {} --opponent {}",
                    &size[1..],
                    opponent.split('/').next().unwrap_or(opponent)
                )),
                (Plan::Cases(_), _) if !self.entry.is_replay => {
                    cases.push(format!("--case {}", shell_word(glob::Pattern::escape(case))))
                }
                _ => {}
            }
            let repeat = line(&[
                vec!["run".into()],
                problem.words(false),
                cases,
                options.running_words(),
                self.entry.words(None),
            ]);
            return Commands { show: None, replay: None, repeat };
        };
        let replay = [vec![format!("replay {file}")], problem.words(true)].concat();
        let validator_words = if replay.len() > 1 { options.running_words() } else { Vec::new() };
        Commands {
            show: Some(format!("orak show {file}")),
            repeat: line(&[replay.clone(), options.running_words(), self.entry.words(Some("--against"))]),
            replay: Some(line(&[replay, validator_words])),
        }
    }
}
