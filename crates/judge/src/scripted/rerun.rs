//! Shrinks a game of draws that was lost or scored low, by playing the shrinker's candidates against the contestant.

use anyhow::Result;
use orak_exec::interrupt::{self, unless_interrupted};
use orak_model::{Ruling, Verdict};
use orak_search::{Draw, DrawLog, DrawPlan, Oracle, ShrinkBudget, Trial};

use super::games::{DrawnCase, GameDetail, log_of};
use super::recording::with_draws;
use crate::problem::{Attempt, Case, Played, Shrunk, StepCheck};

const SHRINKING_GAMES: usize = 3000;
/// For a language that starts slowly, and for a game that only scored low.
const FEW_SHRINKING_GAMES: usize = 400;
const SHRINKING_DRAWS: usize = 20_000_000;
/// Only slow games reach this, and only then can two runs shrink differently.
const SHRINKING_MS: f64 = 40_000.0;

/// The shrinker sees only the draws that orak chooses. Every candidate has the luck of the failed game.
pub(super) fn shrink(
    case: &DrawnCase,
    failed: &Played,
    check: &mut StepCheck,
    attempt: &mut Attempt<'_>,
) -> Result<Option<Shrunk>> {
    let log = log_of(failed)?;
    let chosen = log.chosen_draws()?;
    if chosen.is_empty() {
        return Ok(None);
    }
    let starts_slowly = attempt.program.language.as_ref().is_some_and(|language| language.starts_slowly());
    let budget = ShrinkBudget {
        games: if starts_slowly || !failed.ruling.fails() { FEW_SHRINKING_GAMES } else { SHRINKING_GAMES },
        draws: SHRINKING_DRAWS,
    };
    let signature = Signature::of(failed, log);
    let timed_out = signature.verdict == Verdict::Tle;
    let limits = attempt.limits;
    // A game at the very edge of the time limit would fail only sometimes.
    if timed_out {
        attempt.limits.time_ms += limits.time_ms / 2;
    }
    let mut rerun = Rerun { case, attempt, check, signature, spent_ms: 0.0, last: None, best: None };
    let finished = unless_interrupted(orak_search::shrink(chosen, &mut rerun, budget));
    let best = rerun.best;
    attempt.limits = limits;
    let is_interrupted = finished?.is_none();
    let Some((smallest, played, detail)) = best else { return Ok(None) };
    // An interruption keeps what has been found.
    if is_interrupted || !timed_out {
        let played = with_draws(played, detail, &case.header(), attempt.records);
        return Ok(Some(Shrunk { case: Box::new(smallest), played }));
    }
    let played = smallest.play(attempt)?;
    Ok((played.ruling.verdict == Verdict::Tle).then(|| Shrunk { case: Box::new(smallest), played }))
}

/// What two games share if they fail in the same way.
#[derive(PartialEq)]
struct Signature {
    verdict: Verdict,
    kind: &'static str,
    /// The check of the judge's that failed.
    check: Option<String>,
    /// How the contestant crashed.
    crash: Option<String>,
    /// That of a game that was won.
    score: Option<f64>,
}

impl Signature {
    fn of(played: &Played, log: &DrawLog) -> Self {
        let Ruling { verdict, kind, .. } = played.ruling;
        let mut signature = Self { verdict, kind, check: None, crash: None, score: None };
        match verdict {
            Verdict::Wa => signature.check = log.rejection.as_ref().map(|rejection| rejection.kind.clone()),
            Verdict::Ac => signature.score = played.mark.and_then(|mark| mark.score),
            Verdict::Re => signature.crash = played.transcript.last_pass().end.crash(),
            _ => {}
        }
        signature
    }
}

struct Rerun<'a, 'b> {
    case: &'a DrawnCase,
    attempt: &'a mut Attempt<'b>,
    check: &'a mut StepCheck,
    signature: Signature,
    spent_ms: f64,
    last: Option<(Played, GameDetail)>,
    best: Option<(DrawnCase, Played, GameDetail)>,
}

impl Oracle for Rerun<'_, '_> {
    fn play(&mut self, plan: &DrawPlan) -> Result<Option<Trial>> {
        interrupt::check()?;
        if self.spent_ms > SHRINKING_MS || self.check.is_spent() {
            return Ok(None);
        }
        let (played, detail) = self.case.play_variant(plan.clone(), self.attempt)?;
        self.spent_ms += played.cost_ms();
        let trial = match detail.log.chosen_draws() {
            Ok(draws) => Trial { draws, fails: Signature::of(&played, &detail.log) == self.signature },
            Err(_) => Trial { draws: Vec::new(), fails: false },
        };
        self.last = Some((played, detail));
        Ok(Some(trial))
    }

    fn keep(&mut self, draws: &[Draw]) -> Result<bool> {
        let smaller = self.case.variant(DrawPlan::choosing(draws));
        if !self.check.confirms(&smaller, self.attempt)? {
            return Ok(false);
        }
        self.best = self.last.take().map(|(played, detail)| (smaller, played, detail));
        Ok(true)
    }
}
