//! The random choices of a game. No processes and no I/O.
//!
//! A [`DrawPlan`] tells a judge what to draw, and its [`DrawLog`] tells us what it drew. The judge follows the
//! plan by itself, so a draw costs no round trip. A [`Campaign`] makes plans for fresh games, [`shrink`]
//! simplifies the draws of a failing one, and [`DrawWalk`] counts through them all.
//!
//! A draw that states a range is *chosen*: the plan steers it. One that states a probability is *chance*: it
//! follows from the game's luck, a seed that search and shrinking never touch.

mod answers;
mod campaign;
mod log;
mod named;
mod plan;
mod records;
mod search;
mod shrink;
#[cfg(test)]
mod tests;
mod vary;
mod walk;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::ops::UnsignedAbs;

pub use self::campaign::Campaign;
pub use self::log::DrawLog;
pub use self::named::{Holding, NamedDraws, Variable};
pub use self::plan::DrawPlan;
pub use self::records::Observation;
pub use self::search::Survey;
pub use self::shrink::{Oracle, ShrinkBudget, Trial, shrink};
pub use self::vary::constants_in;
pub use self::walk::{DrawWalk, Surprise, estimate_games};

/// Python's integers have no bound.
pub type Int = dashu_int::IBig;

/// The name of a place in the judge's code that draws.
pub type Site = Arc<str>;

/// One value that a judge drew.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    pub site: Site,
    pub value: Int,
    pub low: Int,
    pub high: Int,
    pub kind: DrawKind,
    pub is_chance: bool,
}

/// What a draw's integer stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawKind {
    Integer,
    /// A real number, in units of this power of two. Neighbouring values are alike.
    Real {
        exponent: i32,
    },
    /// Part of a shuffle or a sample: it differs from this many draws just before it.
    Distinct {
        earlier: usize,
    },
}

/// Nearer zero is simpler, and then positive.
fn by_simplicity(left: &Int, right: &Int) -> Ordering {
    left.unsigned_abs().cmp(&right.unsigned_abs()).then_with(|| right.cmp(left))
}

/// The number that the judge got.
impl fmt::Display for Draw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            DrawKind::Real { exponent } => {
                write!(out, "{:?}", self.value.to_f64().value() * 2f64.powi(exponent))
            }
            DrawKind::Integer | DrawKind::Distinct { .. } => self.value.fmt(out),
        }
    }
}

impl Draw {
    pub fn is_real(&self) -> bool {
        matches!(self.kind, DrawKind::Real { .. })
    }

    fn is_distinct(&self) -> bool {
        matches!(self.kind, DrawKind::Distinct { .. })
    }

    pub fn has_more_values_than(&self, count: usize) -> bool {
        self.width() > Int::from(count)
    }

    fn clamp(&self, value: Int) -> Int {
        value.clamp(self.low.clone(), self.high.clone())
    }

    fn allows(&self, value: &Int) -> bool {
        &self.low <= value && value <= &self.high
    }

    fn simplest(&self) -> Int {
        self.clamp(Int::ZERO)
    }

    fn is_simplest(&self) -> bool {
        self.value == self.simplest()
    }

    /// The end of its range that is farthest from zero.
    fn farthest(&self) -> Int {
        if by_simplicity(&self.low, &self.high).is_gt() { self.low.clone() } else { self.high.clone() }
    }

    /// How many values it has.
    fn width(&self) -> Int {
        &self.high - &self.low + 1
    }

    /// All its values, the simplest first.
    fn values(&self) -> impl Iterator<Item = Int> + '_ {
        let origin = self.simplest();
        let pairs = (1u64..).map(move |step| [&origin + step, &origin - step]);
        let others = pairs.take_while(|pair| pair.iter().any(|value| self.allows(value))).flatten();
        std::iter::once(self.simplest()).chain(others.filter(|value| self.allows(value)))
    }
}

/// `value` as a count, if it is one.
fn as_count(value: &Int) -> Option<usize> {
    usize::try_from(value).ok()
}
