//! Plays the games that the shrinker of `orak_opponents` asks for, and keeps the smallest that
//! fails in the same way.

use anyhow::Result;
use orak_judge::problem::{Attempt, Played, StepCheck};
use orak_model::transcript::Header;
use orak_model::{Stop, Verdict};
use orak_opponents::{Game, Opponent, Rematch, Script, ShrinkSettings};

use super::cases::EggCase;
use super::{Table, live};

/// In short games.
const BUDGET: usize = 3000;
/// For languages that take tens of milliseconds to start.
const SMALL_BUDGET: usize = 600;
/// A contestant may have a second fault that runs out the clock. The search stops at this many.
const MOST_OTHER_TIMEOUTS: usize = 10;

fn size(played: &Played) -> (usize, usize) {
    Table::of(played).map_or((0, 0), |table| (table.n(), table.referee().jooyoung_moves().len()))
}

fn failed_slowly(played: &Played) -> bool {
    matches!(played.ruling.verdict, Verdict::Tle | Verdict::Mle)
        || played.transcript.last_pass().end.stopped == Some(Stop::Wall)
}

pub(super) fn shrink(
    failed: &Played,
    game: Option<&Game>,
    seed: u64,
    check: &mut StepCheck,
    attempt: &mut Attempt<'_>,
) -> Result<Option<Played>> {
    let Some(lost) = Table::of(failed) else { return Ok(None) };
    let starts_slowly = attempt.program.language.as_ref().is_some_and(|language| language.starts_slowly());
    let mut settings = ShrinkSettings::new(if starts_slowly { SMALL_BUDGET } else { BUDGET }, seed);
    settings.origin = game.cloned();
    settings.won_smaller_tiny_rings = attempt.passed_the_rest;
    settings.fails_slowly = failed_slowly(failed);

    let limits = attempt.limits;
    let timed_out = failed.ruling.verdict == Verdict::Tle;
    if timed_out {
        // Shrinking to the very edge of the limit would give a game that fails only sometimes.
        attempt.limits.time_ms += limits.time_ms / 2;
    }
    let mut rematches = Rematches { failed, seed, check, smallest: Ok(None), other_timeouts: 0 };
    orak_opponents::shrink(lost.referee(), &settings, |n, name, jooyoung| {
        rematches.play(attempt, n, name, jooyoung)
    });
    attempt.limits = limits;
    let Some(smallest) = rematches.smallest? else { return Ok(None) };
    match Table::of(&smallest) {
        // It was found under a longer limit, so it must be played under the real one.
        Some(table) if timed_out => {
            let mut script = Script::new(table.referee().jooyoung_moves().into());
            let again = live::play(attempt, table.n(), &mut script, smallest.transcript.header.clone())?;
            Ok(again.ruling.is_like(&failed.ruling).then_some(again))
        }
        _ => Ok(Some(smallest)),
    }
}

/// What has come of the shrinker's games so far.
struct Rematches<'a> {
    failed: &'a Played,
    seed: u64,
    check: &'a mut StepCheck,
    /// The smallest game that improves on `failed`, or the error that stopped the search.
    smallest: Result<Option<Played>>,
    other_timeouts: usize,
}

impl Rematches<'_> {
    fn play(
        &mut self,
        attempt: &mut Attempt<'_>,
        n: usize,
        name: &str,
        jooyoung: &mut dyn Opponent,
    ) -> Rematch {
        let header = Header {
            case: format!("n{n}/shrunk"),
            seed: self.seed,
            opponent: Some(name.into()),
            ..Header::default()
        };
        match live::play(attempt, n, jooyoung, header).and_then(|played| self.consider(played, attempt)) {
            Ok(rematch) => rematch,
            Err(error) => {
                self.smallest = Err(error);
                Rematch::Abandoned
            }
        }
    }

    fn consider(&mut self, played: Played, attempt: &mut Attempt<'_>) -> Result<Rematch> {
        let (Ok(smallest), Some(table)) = (&mut self.smallest, Table::of(&played)) else {
            return Ok(Rematch::Abandoned);
        };
        let differed = Rematch::Differed(table.referee().jooyoung_moves().len());
        if !played.ruling.is_like(&self.failed.ruling) {
            self.other_timeouts += usize::from(failed_slowly(&played));
            return Ok(if self.other_timeouts == MOST_OTHER_TIMEOUTS {
                Rematch::Abandoned
            } else {
                differed
            });
        }
        if !self.check.confirms(&EggCase::echo("shrunk", table.referee().clone(), self.seed), attempt)? {
            return Ok(if self.check.is_spent() { Rematch::Abandoned } else { differed });
        }
        let game = Box::new(table.referee().clone());
        if size(&played) < size(smallest.as_ref().unwrap_or(self.failed)) {
            *smallest = Some(played);
        }
        Ok(Rematch::FailedAlike(game))
    }
}
