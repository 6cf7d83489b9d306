//! Simplifies the draws of a failing game, by named passes under a budget.
//!
//! One game is simpler than another if its first draw is, because that is usually its size; then if it has
//! fewer draws; then by the first draw that differs. A candidate only says what to try: what counts is what
//! the judge then really draws.

mod deletion;
mod lists;
mod restart;
mod together;
mod values;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::Result;
use dashu_int::ops::{Abs, BitTest};

use super::{Draw, DrawPlan, Int, by_simplicity};

/// A game with more draws than this takes a noticeable part of the budget.
const LONG_GAME: usize = 20_000;

/// What came of playing a plan.
pub struct Trial {
    pub draws: Vec<Draw>,
    /// Whether it failed in the same way as the original.
    pub fails: bool,
}

/// Plays games for the shrinker.
pub trait Oracle {
    /// Called for each candidate. `None` says that there is no more time, and stops the shrinking.
    fn play(&mut self, plan: &DrawPlan) -> Result<Option<Trial>>;

    /// Called when the last game, which had these draws, is the simplest failure so far. Returns whether the
    /// failure holds up, and so whether the game becomes the best.
    fn keep(&mut self, draws: &[Draw]) -> Result<bool>;
}

/// How much shrinking may cost. It is counted rather than timed, so that a run can be repeated.
#[derive(Clone, Copy, Debug)]
pub struct ShrinkBudget {
    pub games: usize,
    /// Over all games.
    pub draws: usize,
}

/// Why the passes stop early.
enum Halt {
    Spent,
    Error(anyhow::Error),
}

/// Whether a step found a simpler game.
type Advance = Result<bool, Halt>;

struct DrawShrinker<'a> {
    oracle: &'a mut dyn Oracle,
    best: Vec<Draw>,
    left: ShrinkBudget,
    /// The hashes of the plans that have been played.
    tried: HashSet<u64>,
    improvements: usize,
    restarts: restart::Restarts,
}

/// The simplest draws found that fail as `failing` does.
pub fn shrink(failing: Vec<Draw>, oracle: &mut dyn Oracle, budget: ShrinkBudget) -> Result<Vec<Draw>> {
    let mut shrinker = DrawShrinker {
        oracle,
        best: failing,
        left: budget,
        tried: HashSet::new(),
        improvements: 0,
        restarts: Default::default(),
    };
    match shrinker.run() {
        Err(Halt::Error(error)) => Err(error),
        Ok(()) | Err(Halt::Spent) => Ok(shrinker.best),
    }
}

impl DrawShrinker<'_> {
    /// Goes back to the first pass whenever one makes the game much shorter, since small games are cheap.
    fn run(&mut self) -> Result<(), Halt> {
        type ShrinkPass<'a> = fn(&mut DrawShrinker<'a>) -> Result<(), Halt>;
        let passes: [ShrinkPass<'_>; 12] = [
            Self::trim_lists,
            Self::lower_sizes,
            Self::delete_items,
            Self::delete_pairs,
            Self::simplify_blocks,
            Self::concentrate_lists,
            Self::restart_smaller,
            Self::lower_together,
            Self::lower_each,
            Self::delete_anywhere,
            Self::trade_pairs,
            Self::lower_to_landmarks,
        ];
        self.isolate_case()?;
        // The budget allows few long games, so they go to the passes that do the most with each.
        for pass in [Self::trim_lists, Self::simplify_blocks, Self::lower_each] {
            if self.best.len() > LONG_GAME {
                pass(self)?;
            }
        }
        loop {
            let improvements = self.improvements;
            for pass in passes {
                let length = self.best.len();
                pass(self)?;
                if self.best.len() < length * 3 / 4 {
                    break;
                }
            }
            if self.improvements == improvements {
                return Ok(());
            }
        }
    }

    /// Plays `plan`. Returns its draws if they are not the new best.
    fn play(&mut self, plan: &DrawPlan) -> Result<Option<Vec<Draw>>, Halt> {
        if self.left.games == 0 || self.left.draws == 0 {
            return Err(Halt::Spent);
        }
        let Trial { draws, fails } = self.oracle.play(plan).map_err(Halt::Error)?.ok_or(Halt::Spent)?;
        self.left.games -= 1;
        self.left.draws = self.left.draws.saturating_sub(draws.len());
        // A loop that waits for a new value can make a game with a simpler start very long.
        let is_bloated = draws.len() > 2 * self.best.len() + 100;
        if !fails || is_bloated || compare(&draws, &self.best).is_ge() {
            return Ok(Some(draws));
        }
        if !self.oracle.keep(&draws).map_err(Halt::Error)? {
            return Ok(Some(draws));
        }
        self.best = draws;
        self.improvements += 1;
        Ok(None)
    }

    fn try_plan(&mut self, plan: &DrawPlan) -> Advance {
        let is_new = self.tried.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(plan));
        Ok(is_new && self.play(plan)?.is_none())
    }

    fn try_draws(&mut self, candidate: &[Draw]) -> Advance {
        Ok(candidate != self.best && self.try_plan(&DrawPlan::by_site(candidate))?)
    }

    /// Tries the best game with other values at some positions.
    fn try_values(&mut self, changes: impl IntoIterator<Item = (usize, Int)>) -> Advance {
        self.try_draws(&changed(&self.best, changes))
    }

    /// Finds the largest step, up to `most`, for which `candidate` still fails. It bisects, so it suits a
    /// failure that needs something to be large enough.
    fn stretch(&mut self, most: &Int, candidate: impl Fn(&Int) -> Vec<Draw>) -> Advance {
        if *most <= Int::ZERO {
            return Ok(false);
        }
        if self.try_draws(&candidate(most))? {
            return Ok(true);
        }
        // These bound `most - step`. A small rest is the likeliest, and bisecting starts only once some step works.
        let mut passes = Int::ZERO;
        let mut fails = most.clone();
        for rest in [Int::ONE, most - 1, most - 2, most / 2] {
            if passes < rest && rest < fails && self.try_draws(&candidate(&(most - &rest)))? {
                fails = rest;
                break;
            }
        }
        if fails == *most {
            return Ok(false);
        }
        while &fails - &passes > Int::ONE {
            let few = passes.bit_len();
            let many = fails.bit_len();
            let rest = if many > few + 2 {
                Int::ONE << ((few + many) / 2 - 1).min(2 * few + 1)
            } else {
                (&passes + &fails) / 2
            };
            if self.try_draws(&candidate(&(most - &rest)))? {
                fails = rest;
            } else {
                passes = rest;
            }
        }
        Ok(true)
    }
}

fn compare(left: &[Draw], right: &[Draw]) -> Ordering {
    let mut by_draw = left.iter().zip(right).map(|(left, right)| by_simplicity(&left.value, &right.value));
    let by_first = by_draw.next().unwrap_or(Ordering::Equal);
    let by_length = left.len().cmp(&right.len());
    by_first.then(by_length).then_with(|| by_draw.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
}

fn changed(draws: &[Draw], changes: impl IntoIterator<Item = (usize, Int)>) -> Vec<Draw> {
    let mut draws = draws.to_vec();
    for (position, value) in changes {
        draws[position].value = value;
    }
    draws
}

impl Draw {
    /// How far it is from its simplest value.
    fn distance(&self) -> Int {
        (&self.value - self.simplest()).abs()
    }

    /// Its value, moved towards the simplest but not past it.
    fn lowered(&self, step: &Int) -> Int {
        let simplest = self.simplest();
        if self.value > simplest {
            (&self.value - step).max(simplest)
        } else {
            (&self.value + step).min(simplest)
        }
    }

    /// Whether its range seems to be made from `size`, as an index into that many things would be.
    fn depends_on(&self, size: &Int) -> bool {
        (size - 2..=size + 1).contains(&self.high)
    }
}
