//! What is done with a lost game: it is played again to see whether it is always lost, and then made smaller.
//!
//! A random contestant may lose any game by bad luck. So one loss says little about a smaller game, and a
//! shrinker asks a [`StepCheck`] before it keeps one.

use anyhow::Result;
use orak_exec::interrupt;
use orak_model::results::Losses;

use super::{Attempt, Case, Played};

const REPLAYS: u32 = 20;
/// A game that has been lost every time so far is played again only for this long.
const STEADY_MS: f64 = 500.0;
/// For a game that has also been won.
const UNSTEADY_MS: f64 = 10_000.0;
/// For checking all the steps of one shrinking.
const CHECKING_GAMES: u32 = 2000;
const CHECKING_MS: f64 = 20_000.0;

/// A case whose failure can be made smaller.
pub trait Shrinkable: Case {
    /// A smaller game that failed in the same way, if it finds one.
    fn shrink(
        &self,
        failed: &Played,
        check: &mut StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Shrunk>>;

    /// If orak steered the draws of the failed game: how games with plain random draws go.
    fn play_uniform_games(&self, _failed: &Played, _attempt: &mut Attempt<'_>) -> Result<Option<Losses>> {
        Ok(None)
    }
}

/// A smaller game that was lost, and the case that plays it again.
pub struct Shrunk {
    pub case: Box<dyn Case>,
    pub played: Played,
}

/// Decides whether a smaller game, which has just been lost once, may take the place of the larger.
#[derive(Default)]
pub struct StepCheck {
    /// How often the original game was lost. `None` if one loss is evidence enough.
    standard: Option<Losses>,
    spent_games: u32,
    spent_ms: f64,
}

impl StepCheck {
    fn holding_to(standard: Losses) -> Self {
        Self { standard: Some(standard), ..Self::default() }
    }

    /// Whether it can confirm no more steps.
    pub fn is_spent(&self) -> bool {
        self.spent_games >= CHECKING_GAMES || self.spent_ms >= CHECKING_MS
    }

    /// Whether `smaller` is lost at least half as often as the original.
    pub fn confirms(&mut self, smaller: &dyn Case, attempt: &mut Attempt<'_>) -> Result<bool> {
        let Some(standard) = self.standard else { return Ok(true) };
        let needed = standard.lost.div_ceil(2);
        let mut losses = Losses::default();
        while losses.lost < needed {
            let can_reach_it = losses.lost + (standard.games - losses.games) >= needed;
            if !can_reach_it || self.is_spent() {
                return Ok(false);
            }
            interrupt::check()?;
            let played = smaller.play(attempt)?;
            losses.count(played.is_lost());
            self.spent_games += 1;
            self.spent_ms += played.cost_ms();
        }
        Ok(true)
    }
}

/// What there is to say about a lost game.
#[derive(Default)]
pub(crate) struct LossAnalysis {
    pub(crate) shrunk: Option<Played>,
    /// How the smallest game went when it was played again, unless it was lost every time.
    pub(crate) replays: Option<Losses>,
    pub(crate) uniform: Option<Losses>,
}

impl LossAnalysis {
    /// What has been found stays, also after an interruption.
    pub(crate) fn gather(
        &mut self,
        case: &dyn Shrinkable,
        failed: &Played,
        shrinks: bool,
        attempt: &mut Attempt<'_>,
    ) -> Result<()> {
        if shrinks || failed.cost_ms() < STEADY_MS {
            let original = play_again(case, attempt)?;
            self.note_replays(original);
            if shrinks && original.lost > 0 {
                self.shrink(case, failed, original, attempt)?;
            }
        }
        self.uniform = case.play_uniform_games(failed, attempt)?;
        Ok(())
    }

    fn note_replays(&mut self, replays: Losses) {
        self.replays = if replays.are_all() { None } else { Some(replays) };
    }

    fn shrink(
        &mut self,
        case: &dyn Shrinkable,
        failed: &Played,
        original: Losses,
        attempt: &mut Attempt<'_>,
    ) -> Result<()> {
        // Checking each step is slow, so a contestant that has lost every time is trusted at first. If it
        // then wins the smaller game, it is random after all.
        if original.are_all() {
            match self.shrink_once(case, failed, StepCheck::default(), attempt)? {
                Some(replays) if !replays.are_all() => self.shrunk = None,
                _ => return Ok(()),
            }
        }
        match self.shrink_once(case, failed, StepCheck::holding_to(original), attempt)? {
            Some(replays) if replays.lost > 0 => self.note_replays(replays),
            _ => self.shrunk = None,
        }
        Ok(())
    }

    /// Keeps the smaller game, if there is one, and returns how it went when it was played again.
    fn shrink_once(
        &mut self,
        case: &dyn Shrinkable,
        failed: &Played,
        mut check: StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Losses>> {
        let Some(smaller) = case.shrink(failed, &mut check, attempt)? else { return Ok(None) };
        self.shrunk = Some(smaller.played);
        play_again(&*smaller.case, attempt).map(Some)
    }
}

/// Plays a lost game at least once more.
fn play_again(case: &dyn Case, attempt: &mut Attempt<'_>) -> Result<Losses> {
    let mut losses = Losses::default();
    let mut spent_ms = 0.0;
    while losses.games < REPLAYS && spent_ms < if losses.are_all() { STEADY_MS } else { UNSTEADY_MS } {
        interrupt::check()?;
        let played = case.play(attempt)?;
        losses.count(played.is_lost());
        spent_ms += played.cost_ms();
    }
    Ok(losses)
}
