//! One game between a contestant and a short judge, and what the judge's ending means.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use orak_exec::{Relay, Relayed};
use orak_files::shown;
use orak_formats::Convention;
use orak_formats::convention::{Ending, JudgeRole, LeftFiles};
use orak_model::scoring::Worth;
use orak_model::text::{excerpt, printable, shortened, snippet};
use orak_model::transcript::{Header, Pass, Side};
use orak_model::{Award, InputProgress, Limits, Opinion, ProcessEnd, Ruling, Verdict};
use orak_search::{DrawLog, DrawPlan};

use super::games::{Arena, FreshGame, GameDetail, log_of};
use super::recording::recorded_plan;
use super::script::{ChannelLibrary, DrawChannel, DrawingScript};
use crate::problem::{Attempt, JudgeProfile, JudgingSide, Notices, Played, usual_start_ms};

/// A script's own time, unless the contestant's wall limit is longer.
const USUAL_TIME: Duration = Duration::from_secs(10);
const MEMORY_MIB: u64 = 2048;
/// After these fresh games, the judge is run again on the same draws and the same replies.
const AUDITED_GAMES: [usize; 6] = [1, 11, 20, 50, 150, 500];
const LONGEST_MESSAGE: usize = 2000;

/// The limits of a judge or a generator.
pub(super) fn script_limits(attempt: &Attempt<'_>) -> Limits {
    let time = attempt.judge_time_limit.unwrap_or(USUAL_TIME.max(attempt.limits.wall()));
    Limits { time_ms: time.as_millis() as u64, memory_mib: MEMORY_MIB, output_mib: 256 }
}

/// Why a script that rejected nothing did not end well, if it did not.
pub(super) fn fault_of(end: &ProcessEnd, log: &DrawLog, limits: Limits) -> Option<String> {
    match (end.judges_limit_fault(limits), &log.crash) {
        (Some(fault), _) => Some(fault),
        (_, Some(crash)) => Some(tidy(crash)),
        _ if end.exit_code == Some(0) => None,
        _ => Some(end.crash().unwrap_or("it was stopped".into())),
    }
}

/// A script's text, fit for a message.
pub(super) fn tidy(text: &str) -> String {
    printable(shortened(text.trim(), LONGEST_MESSAGE))
}

/// All that one side said in a game.
pub(super) fn said_by(side: Side, passes: &[Pass]) -> Vec<u8> {
    passes.iter().flat_map(|pass| pass.dialogue.all_of(side)).collect()
}

pub(super) struct ScriptReferee {
    pub(super) script: DrawingScript,
    warnings: Notices,
    /// Whether it has been seen to be random in a way that we do not control.
    varies: AtomicBool,
}

impl ScriptReferee {
    pub(super) fn new(mut script: DrawingScript, warnings: Notices) -> Self {
        script.invocation.may_stay = script.support == ChannelLibrary::PythonRunner;
        let referee = Self { script, warnings, varies: AtomicBool::new(false) };
        if let Some(name) = referee.script.other_randomness {
            referee.note_randomness(&format!("it uses `{name}`"));
        }
        referee
    }

    pub(super) fn varies(&self) -> bool {
        self.varies.load(Relaxed)
    }

    fn note_randomness(&self, evidence: &str) {
        let remedy = if self.script.support == ChannelLibrary::PythonRunner {
            "the `random` module"
        } else {
            "orak.h"
        };
        if !self.varies.swap(true, Relaxed) {
            self.warnings.add(format!(
                "the judge {} is random in a way that orak does not control: {evidence}. Its games may not \
                 repeat, shrink or be explored; make every draw with {remedy}",
                shown(&self.script.path)
            ));
        }
    }

    /// One dialogue, and the judge's own word on it. [`Self::run`] looks at the contestant's spacing too.
    pub(super) fn run_once(
        &self,
        plan: &DrawPlan,
        recorded: Option<&[Pass]>,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, DrawLog)> {
        let channel = DrawChannel::open(attempt.worker.validator()?, plan)?;
        let limits = script_limits(attempt);
        let log = OnceCell::new();
        let relay = Relay {
            interactor: &self.script.invocation,
            interactor_limits: limits,
            opinion: &|end, overheard| match log.get_or_init(|| channel.log(&self.script)) {
                Ok(log) => self.opinion(end, log, &overheard.heard, limits),
                Err(error) => Opinion::Fault(format!("{error:#}")),
            },
            limits: attempt.limits,
            listener: attempt.listener,
        };
        let contestant = &attempt.program.invocation;
        let is_asked_for = |start| channel.asks_for_restart(start);
        let Relayed { pass: passes, interactor: end, opinion, contestant_failure, .. } =
            relay.run_in_turn(attempt.worker, contestant, recorded, &is_asked_for, None)?;
        let pass = passes.last().context("the contestant was never started")?;
        let log = log.into_inner().unwrap_or_else(|| channel.log(&self.script)).unwrap_or_default();
        if let Some(source) = &log.outside {
            self.note_randomness(&format!("it uses {}", snippet(source, 100)));
        }
        let mut ruling = contestant_failure.unwrap_or_else(|| self.ruling(&opinion, &end, &log));
        let is_silent = || pass.dialogue.speeches().all(|speech| speech.side == Side::Judge);
        if ruling.verdict == Verdict::Ile && pass.end.was_reading && is_silent() {
            ruling =
                ruling.and("if your program reads to the end of its input, the judge must close its stdout");
        }
        if ruling.fails() && passes.len() > 1 {
            ruling = ruling.and(format!("this was run {} of your program", passes.len()));
        }
        let reason = log.rejection.as_ref().map_or("", |rejection| &rejection.message);
        let judge_message = end.stderr + &printable(reason);
        let played = Played { judge_message, ..Played::new(ruling, Header::default(), passes) };
        Ok((played, log))
    }

    /// Gives a game its score, and notes how near it came to a limit.
    pub(super) fn mark(&self, played: &mut Played, plan: &DrawPlan, log: &DrawLog) {
        played.near_limit.clone_from(&log.near);
        // A score under arranged luck says nothing about the contestant.
        let is_unfair = plan.steers_chance() && log.has_chance;
        if is_unfair || (log.score.is_none() && !self.script.mentions_score) {
            return;
        }
        let share = log.score.unwrap_or(1.0);
        if share.is_nan() {
            let path = shown(&self.script.path);
            played.ruling =
                Ruling::new(Verdict::Je, format!("the judge {path} failed: a score must be from 0 to 1"));
            return;
        }
        played.mark = Worth::Unstated.mark(played.ruling.verdict, Some(&Award::Fraction(share))).ok();
    }

    fn opinion(&self, end: &ProcessEnd, log: &DrawLog, heard: &[u8], limits: Limits) -> Opinion {
        let convention =
            Convention::Script { rejects_with_1: self.script.support == ChannelLibrary::CppHeader };
        let files = LeftFiles {
            has_rejection: log.rejection.is_some(),
            crash: log.crash.as_deref().map(tidy),
            ..LeftFiles::default()
        };
        let ending = Ending {
            role: JudgeRole::Interactor,
            process: end,
            limits,
            progress: InputProgress::Open,
            stdout: "",
            stderr: &end.stderr,
            files: &files,
            heard,
            accept_if: None,
            ignores_crash_reports: false,
        };
        convention.read(&ending).opinion
    }

    fn ruling(&self, opinion: &Opinion, end: &ProcessEnd, log: &DrawLog) -> Ruling {
        match opinion {
            Opinion::Accepts => Ruling::accepted(),
            Opinion::Rejects => {
                let said = tidy(log.rejection.as_ref().map_or(&end.stderr, |rejection| &rejection.message));
                Ruling::wrong("", if said.is_empty() { "the judge rejected it".into() } else { said })
            }
            Opinion::Fault(fault) => {
                let headline = format!("the judge {} failed: {fault}", shown(&self.script.path));
                let said =
                    log.rejection.as_ref().map(|rejection| tidy(&rejection.message)).unwrap_or_default();
                Ruling::new(Verdict::Je, headline).and(said).and(excerpt(&end.stderr, 4, 16))
            }
        }
    }

    /// Gives the judge the same draws and the same replies again, and notes it if it then behaves otherwise.
    pub(super) fn check_repeats(
        &self,
        plan: &DrawPlan,
        played: &Played,
        attempt: &mut Attempt<'_>,
    ) -> Result<()> {
        let passes = &played.transcript.passes;
        if self.varies()
            || passes.iter().any(|pass| pass.dialogue.truncated)
            || !matches!(played.ruling.verdict, Verdict::Ac | Verdict::Wa)
        {
            return Ok(());
        }
        let (again, log) = self.run(plan, Some(passes), &mut attempt.unheard())?;
        let [before, after] = [played, &again].map(|game| said_by(Side::Judge, &game.transcript.passes));
        let says_the_same = before.starts_with(&after) || after.starts_with(&before);
        let decides_the_same =
            again.ruling.verdict == played.ruling.verdict && log.rejection == log_of(played)?.rejection;
        if !(says_the_same && decides_the_same) {
            self.note_randomness("given the same draws and the same replies twice, it behaved differently");
        }
        Ok(())
    }
}

impl JudgingSide for ScriptReferee {
    fn profile(&self) -> JudgeProfile {
        JudgeProfile {
            file: shown(&self.script.path),
            role: "judge",
            start_ms: usual_start_ms(&self.script.invocation),
            // orak itself rejects the words that it leaves unread, unless it asks for them.
            ignores_the_rest: true,
            is_informal: true,
            ..JudgeProfile::default()
        }
    }

    fn hear(&self, header: &Header, recorded: Option<&[Pass]>, attempt: &mut Attempt<'_>) -> Result<Played> {
        Ok(self.run(&recorded_plan(header)?, recorded, attempt)?.0)
    }
}

impl Arena for ScriptReferee {
    fn play(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<(Played, GameDetail)> {
        let (played, log) = self.run(plan, None, attempt)?;
        Ok((played, GameDetail::new(log, None)))
    }

    fn audit(
        &self,
        FreshGame { number, .. }: FreshGame,
        plan: &DrawPlan,
        played: &Played,
        attempt: &mut Attempt<'_>,
    ) -> Result<()> {
        if played.ruling.fails() || AUDITED_GAMES.contains(&number) {
            self.check_repeats(plan, played, attempt)?;
        }
        if number == 1 && !played.ruling.fails() && log_of(played)?.draw_count == 0 && !self.varies() {
            let path = shown(&self.script.path);
            self.warnings.add(format!(
                "the judge {path} made no draw that orak controls, so orak cannot vary its games"
            ));
        }
        Ok(())
    }
}
