//! Passes that make values simpler, one at a time or a block at a time.

use std::collections::{BTreeMap, HashSet, VecDeque};

use dashu_int::ops::BitTest;

use super::{Advance, DrawShrinker, Halt, changed};
use crate::plan::values_of;
use crate::{Draw, DrawKind, DrawPlan, Int, Site, by_simplicity};

/// A block is halved until this many attempts in a row have failed.
const MOST_MISSES: usize = 60;
/// The costlier passes look at this many draws.
const MOST_DRAWS: usize = 12;

/// The positions of each site's draws, in the order in which the sites first draw.
pub(super) fn by_site(draws: &[Draw]) -> Vec<Vec<usize>> {
    let mut sites = BTreeMap::<&Site, Vec<usize>>::new();
    for (position, draw) in draws.iter().enumerate() {
        sites.entry(&draw.site).or_default().push(position);
    }
    let mut sites: Vec<Vec<usize>> = sites.into_values().collect();
    sites.sort();
    sites
}

impl DrawShrinker<'_> {
    /// The first few positions whose value could be simpler.
    pub(super) fn movable(&self, count: usize) -> Vec<usize> {
        (0..self.best.len()).filter(|&position| !self.best[position].is_simplest()).take(count).collect()
    }

    /// Lowers the draws that others may depend on, taking those others along in each way that could matter.
    pub(super) fn lower_sizes(&mut self) -> Result<(), Halt> {
        let sites = by_site(&self.best);
        let lone = sites.iter().filter(|site| site.len() == 1 || site[0] == 0).map(|site| site[0]);
        for position in lone.take(MOST_DRAWS).collect::<Vec<_>>() {
            self.lower(position)?;
            // The same distance from the end, the same fraction of the way, and the same order.
            self.lower_with_dependents(position, |draw, old, new| &draw.value - (old - new))?;
            self.lower_with_dependents(position, |draw, old, new| (&draw.value * new + old / 2) / old)?;
            self.pack_dependents(position)?;
        }
        Ok(())
    }

    fn dependents(&self, position: usize) -> Vec<usize> {
        let Some(size) = self.best.get(position).filter(|size| size.value > size.simplest()) else {
            return Vec::new();
        };
        (position + 1..self.best.len()).filter(|&later| self.best[later].depends_on(&size.value)).collect()
    }

    fn lower_with_dependents(
        &mut self,
        position: usize,
        follow: impl Fn(&Draw, &Int, &Int) -> Int,
    ) -> Advance {
        let base = self.best.clone();
        let dependents = self.dependents(position);
        if dependents.is_empty() || base[position].value <= Int::ZERO {
            return Ok(false);
        }
        let size = &base[position];
        self.stretch(&size.distance(), |step| {
            let lowered = size.lowered(step);
            let moved = dependents.iter().map(|&at| (at, follow(&base[at], &size.value, &lowered)));
            changed(&base, moved.chain([(position, lowered.clone())]))
        })
    }

    /// Drops the vertices that no edge uses: renumbers the dependents from the bottom, and lowers their range.
    fn pack_dependents(&mut self, position: usize) -> Advance {
        let dependents = self.dependents(position);
        let mut used: Vec<Int> = dependents.iter().map(|&at| self.best[at].value.clone()).collect();
        used.sort();
        used.dedup();
        let Some(low) = dependents.iter().map(|&at| self.best[at].low.clone()).min() else {
            return Ok(false);
        };
        // Vertex 1 is often special, so it keeps its number even if it is not used.
        for start in [low.clone(), low + 1] {
            let number = |at: usize| &start + used.partition_point(|value| *value < self.best[at].value);
            let base = changed(&self.best, dependents.iter().map(|&at| (at, number(at))));
            let size = &base[position];
            let room = size.distance().min(&size.value - used.len());
            if self.stretch(&room, |step| changed(&base, [(position, size.lowered(step))]))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives whole stretches of each site their simplest values, from all of them down to pairs.
    pub(super) fn simplify_blocks(&mut self) -> Result<(), Halt> {
        for index in 0.. {
            let Some(site) = by_site(&self.best).into_iter().nth(index) else { break };
            let length = self.best.len();
            let mut misses = 0;
            let mut blocks = VecDeque::from([&site[..]]);
            while let Some(block) = blocks.pop_front() {
                if self.best.len() != length || misses == MOST_MISSES {
                    break;
                }
                if block.len() < 2 || block.iter().all(|&at| self.best[at].is_simplest()) {
                    continue;
                }
                let changes: Vec<_> = block.iter().map(|&at| (at, self.best[at].simplest())).collect();
                if self.try_values(changes)? {
                    misses = 0;
                } else {
                    misses += 1;
                    blocks.extend(block.chunks(block.len().div_ceil(2)));
                }
            }
        }
        Ok(())
    }

    /// Lowers each draw by itself, until many in a row will not move.
    pub(super) fn lower_each(&mut self) -> Result<(), Halt> {
        let mut position = 0;
        let mut misses = 0;
        while position < self.best.len() && misses < MOST_MISSES {
            if !self.best[position].is_simplest() {
                let moved = self.lower(position)? || self.change_branch(position)?;
                misses = if moved { 0 } else { misses + 1 };
            }
            position += 1;
        }
        Ok(())
    }

    fn lower(&mut self, position: usize) -> Advance {
        let Some(draw) = self.best.get(position).cloned() else { return Ok(false) };
        let base = self.best.clone();
        let moved =
            self.stretch(&draw.distance(), |step| changed(&base, [(position, draw.lowered(step))]))?;
        let mirrored = self.best.get(position).map(|draw| -&draw.value).filter(|value| *value > Int::ZERO);
        Ok(self.try_values(mirrored.filter(|value| draw.allows(value)).map(|value| (position, value)))?
            || moved)
    }

    /// Where a draw picks what is drawn next, as a query's type does, the values after it should stay in
    /// their places rather than with their sites.
    fn change_branch(&mut self, position: usize) -> Advance {
        let pairs = self.best.windows(2).filter(|pair| pair[0].site == self.best[position].site);
        let followers: HashSet<&Site> = pairs.map(|pair| &pair[1].site).collect();
        if followers.len() < 2 && self.best[position].width() > Int::from(8) {
            return Ok(false);
        }
        let mut values = values_of(&self.best);
        values[position] = self.best[position].simplest();
        self.try_plan(&DrawPlan::replaying(values))
    }

    /// For failures that bisection steps over: those that need a residue, some bits or some digits.
    pub(super) fn lower_to_landmarks(&mut self) -> Result<(), Halt> {
        for position in self.movable(MOST_DRAWS / 2) {
            let Some(draw) = self.best.get(position).filter(|draw| !draw.is_real()).cloned() else {
                continue;
            };
            let equal: Vec<usize> =
                (position..self.best.len()).filter(|&at| self.best[at].value == draw.value).collect();
            for value in landmarks(&draw) {
                let together = equal.iter().map(|&at| (at, value.clone()));
                if self.try_values([(position, value.clone())])? || self.try_values(together)? {
                    break;
                }
            }
        }
        for position in self.movable(2) {
            self.keep_residue(position)?;
            self.lower_along_squares(position)?;
        }
        Ok(())
    }

    /// Rounding errors in a square root show only just below a square.
    fn lower_along_squares(&mut self, position: usize) -> Advance {
        let base = self.best.clone();
        let Some(draw) = base.get(position).filter(|draw| !draw.is_real() && draw.value > Int::ZERO) else {
            return Ok(false);
        };
        let root = draw.value.nth_root(2);
        self.stretch(&root, |step| {
            let smaller: Int = &root + Int::ONE - step;
            changed(&base, [(position, smaller.pow(2) - Int::ONE)])
        })
    }

    /// Lowers a draw by multiples of the first small modulus that works.
    fn keep_residue(&mut self, position: usize) -> Advance {
        let base = self.best.clone();
        let Some(draw) = base.get(position).filter(|draw| draw.kind == DrawKind::Integer) else {
            return Ok(false);
        };
        for modulus in (3..=32).map(Int::from).take_while(|modulus| *modulus <= draw.distance()) {
            let candidate = |times: &Int| changed(&base, [(position, draw.lowered(&(times * &modulus)))]);
            if self.try_draws(&candidate(&Int::ONE))? {
                return self.stretch(&(draw.distance() / &modulus), candidate);
            }
        }
        Ok(false)
    }
}

/// Simpler values that have something in common with the draw's own, the simplest first.
fn landmarks(draw: &Draw) -> Vec<Int> {
    const MOST: usize = 130;
    let sign = draw.value.signum();
    let size = draw.value.signum() * &draw.value;
    let bits = size.bit_len().min(128);
    let mut related: Vec<Int> = Vec::new();
    for modulus in [2, 3, 5, 7, 10, 100, 1000, 256, 1 << 16, 1_000_000_007, 1i64 << 32].map(Int::from) {
        related.extend([&size % &modulus, &size % &modulus + &modulus, &size / &modulus, &size - &modulus]);
    }
    let digits = size.to_string();
    let without_digit = |at| format!("0{}{}", &digits[..at], &digits[at + 1..]).parse::<Int>().ok();
    related.extend((0..digits.len().min(20)).filter_map(without_digit));
    related.extend((0..bits).rev().filter(|&bit| size.bit(bit)).take(6).map(|bit| &size - (Int::ONE << bit)));
    // One that is next to a power or a square suggests the same of a smaller one.
    for offset in [0, 1, -1] {
        let near = &size - offset;
        for base in [2, 10] {
            let powers: Vec<Int> = (1..=bits).map(|exponent| Int::from(base).pow(exponent)).collect();
            if let Some(exponent) = powers.iter().position(|power| *power == near) {
                related.extend(powers[..exponent].iter().map(|power| power + offset));
            }
        }
    }
    let mut values: Vec<Int> =
        related.into_iter().map(|value| value * &sign).chain(draw.values().take(12)).collect();
    values.retain(|value| draw.allows(value) && by_simplicity(value, &draw.value).is_lt());
    values.sort_by(by_simplicity);
    values.dedup();
    values.truncate(MOST);
    values
}
