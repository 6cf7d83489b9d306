//! Passes for values that cannot move alone: equal ones, those a fixed distance apart, and sums.

use std::collections::BTreeMap;

use super::values::by_site;
use super::{Advance, DrawShrinker, Halt, changed};
use crate::{Draw, Int, by_simplicity};

/// Pairs are made of this many draws.
const MOST_PAIRED: usize = 8;
/// At most this many sets of equal values are moved.
const MOST_SETS: usize = 20;

impl DrawShrinker<'_> {
    /// Lowers sets of draws by the same amount, or by the same factor.
    pub(super) fn lower_together(&mut self) -> Result<(), Halt> {
        for index in 0..MOST_SETS {
            let Some(set) = sets(&self.best).into_iter().nth(index) else { break };
            let length = self.best.len();
            self.pack(&set)?;
            if self.best.len() == length {
                self.shift(&set)?;
            }
            if self.best.len() == length {
                self.scale(&set)?;
            }
        }
        Ok(())
    }

    /// Replaces the values by their ranks, which keeps every comparison between them.
    fn pack(&mut self, set: &[usize]) -> Advance {
        let mut values: Vec<&Int> = set.iter().map(|&at| &self.best[at].value).collect();
        values.sort();
        values.dedup();
        let Some(start) = set.iter().map(|&at| self.best[at].simplest()).max() else { return Ok(false) };
        let rank = |at: usize| values.partition_point(|value| **value < self.best[at].value);
        self.try_draws(&changed(&self.best, set.iter().map(|&at| (at, &start + rank(at)))))
    }

    fn shift(&mut self, set: &[usize]) -> Advance {
        let base = self.best.clone();
        let moving: Vec<usize> = set.iter().copied().filter(|&at| !base[at].is_simplest()).collect();
        if moving.len() < 2 {
            return Ok(false);
        }
        let most = moving.iter().map(|&at| base[at].distance()).min().unwrap_or_default();
        self.stretch(&most, |step| changed(&base, moving.iter().map(|&at| (at, base[at].lowered(step)))))
    }

    /// Keeps ratios, and where it divides exactly, also sums.
    fn scale(&mut self, set: &[usize]) -> Advance {
        let length = self.best.len();
        let mut moved = false;
        for divisor in [1 << 16, 10, 2, 3] {
            while self.best.len() == length {
                let divided: Vec<_> = set.iter().map(|&at| (at, &self.best[at].value / divisor)).collect();
                if !self.try_values(divided)? {
                    break;
                }
                moved = true;
            }
        }
        Ok(moved)
    }

    /// Makes an earlier draw simpler at the expense of a later one, or along with it.
    pub(super) fn trade_pairs(&mut self) -> Result<(), Halt> {
        self.sort_sites()?;
        for first in self.movable(MOST_PAIRED) {
            for second in first + 1..=first + MOST_PAIRED {
                let trades: [fn(&mut Self, usize, usize) -> Advance; 4] =
                    [Self::swap, Self::keep_sum, Self::keep_difference, Self::raise_second];
                for trade in trades {
                    if second < self.best.len() && !self.best[first].is_simplest() {
                        trade(self, first, second)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn sort_sites(&mut self) -> Result<(), Halt> {
        let length = self.best.len();
        for site in by_site(&self.best) {
            if self.best.len() != length {
                break;
            }
            let mut values: Vec<Int> = site.iter().map(|&at| self.best[at].value.clone()).collect();
            values.sort_by(by_simplicity);
            self.try_values(site.into_iter().zip(values))?;
        }
        Ok(())
    }

    fn swap(&mut self, first: usize, second: usize) -> Advance {
        let early = self.best[first].value.clone();
        let late = self.best[second].value.clone();
        Ok(by_simplicity(&late, &early).is_lt() && self.try_values([(first, late), (second, early)])?)
    }

    fn keep_sum(&mut self, first: usize, second: usize) -> Advance {
        let base = self.best.clone();
        let early = &base[first];
        let late = &base[second];
        let total = &early.value + &late.value;
        let room =
            if early.value > early.simplest() { &late.high - &late.value } else { &late.value - &late.low };
        self.stretch(&early.distance().min(room), |step| {
            changed(&base, [(first, early.lowered(step)), (second, &total - early.lowered(step))])
        })
    }

    fn keep_difference(&mut self, first: usize, second: usize) -> Advance {
        self.shift(&[first, second])
    }

    /// For products: the first can be least when the second is greatest.
    fn raise_second(&mut self, first: usize, second: usize) -> Advance {
        let base = changed(&self.best, [(second, self.best[second].farthest())]);
        let early = &base[first];
        self.stretch(&early.distance(), |step| changed(&base, [(first, early.lowered(step))]))
    }
}

/// Draws that may have to move together: those of one range or site, equal ones, and close ones.
fn sets(draws: &[Draw]) -> Vec<Vec<usize>> {
    let mut by_range = BTreeMap::<(&Int, &Int), Vec<usize>>::new();
    let mut by_value = BTreeMap::<&Int, Vec<usize>>::new();
    for (position, draw) in draws.iter().enumerate() {
        by_range.entry((&draw.low, &draw.high)).or_default().push(position);
        if !draw.is_simplest() {
            by_value.entry(&draw.value).or_default().push(position);
        }
    }
    let mut sets: Vec<Vec<usize>> =
        by_range.into_values().take(MOST_SETS / 4).chain(by_site(draws)).collect();
    sets.retain(|set| set.len() > 1);
    // For each value, those that equal it, and then all that are at least as large.
    let mut at_least = Vec::new();
    for equal in by_value.into_values().rev().take(MOST_SETS) {
        at_least.extend_from_slice(&equal);
        at_least.sort_unstable();
        for set in [equal, at_least.clone()] {
            if set.len() > 1 && !sets.contains(&set) {
                sets.push(set);
            }
        }
    }
    sets
}
