//! The adjuster's exhaustive search. It uses the literal rules and nothing about parity,
//! so that it can check the rule in `position`.
//!
//! Eggs go down in order, so step `i` only asks which neighbours already hold a smaller egg.
//! The search therefore takes the steps in order and picks each egg's basket as its step comes.

use std::collections::HashSet;

use super::stage3::sides;

/// A full ring that starts with eggs 1, 2, ... in `baskets` and survives stage 3, if any does.
/// At most 32 eggs may be left.
pub(super) fn surviving_ring(n: usize, baskets: &[usize]) -> Option<Vec<usize>> {
    let mut ring = SteppedRing::new(n);
    for &basket in baskets {
        ring.step(ring.index_of[basket - 1])?;
    }
    let open: Vec<usize> = (0..n).filter(|&index| !ring.is_done(index)).collect();
    let bit = |index| open.binary_search(&index).map_or(0, |slot| 1 << slot);
    let mut search = SurvivalSearch {
        neighbours: (open.iter().map(|&index| sides(index, n)))
            .map(|(before, after)| [bit(before), bit(after)])
            .collect(),
        lost: HashSet::new(),
        order: Vec::new(),
    };
    if !search.survives(((1u64 << open.len()) - 1) as u32) {
        return None;
    }
    for &slot in search.order.iter().rev() {
        ring.step(open[slot])?;
    }
    Some(ring.egg_from)
}

/// A ring part of the way through stage 3. A content is known by the index of its first basket.
struct SteppedRing {
    content_at: Vec<usize>,
    index_of: Vec<usize>,
    egg_from: Vec<usize>,
    steps: usize,
}

impl SteppedRing {
    fn new(n: usize) -> Self {
        Self { content_at: (0..n).collect(), index_of: (0..n).collect(), egg_from: vec![0; n], steps: 0 }
    }

    fn is_done(&self, index: usize) -> bool {
        self.egg_from[self.content_at[index]] != 0
    }

    /// Makes the content at `index` the next egg and takes its step. `None`: the seeker wins.
    fn step(&mut self, index: usize) -> Option<()> {
        let (before, after) = sides(index, self.egg_from.len());
        if self.is_done(before) != self.is_done(after) {
            return None;
        }
        self.steps += 1;
        self.egg_from[self.content_at[index]] = self.steps;
        self.index_of.swap(self.content_at[before], self.content_at[after]);
        self.content_at.swap(before, after);
        Some(())
    }
}

/// A step that passes swaps two done eggs or two waiting ones. The set of waiting places
/// is thus the whole state, and it fits in one word.
struct SurvivalSearch {
    /// For each open place, the bits of its two neighbours; 0 for one that was done at the start.
    neighbours: Vec<[u32; 2]>,
    lost: HashSet<u32>,
    /// The surviving order of places, last step first.
    order: Vec<usize>,
}

impl SurvivalSearch {
    fn survives(&mut self, waiting: u32) -> bool {
        if waiting == 0 {
            return true;
        }
        if self.lost.contains(&waiting) {
            return false;
        }
        let mut alone = 0u32;
        let mut inner = 0u32;
        let mut at_edge = 0u32;
        for slot in slots(waiting) {
            match self.neighbours[slot].map(|bit| waiting & bit != 0) {
                [false, false] => alone |= 1 << slot,
                [true, true] => inner |= 1 << slot,
                _ => at_edge |= 1 << slot,
            }
        }
        // Two places that each wait only for the other can never take their steps.
        if slots(at_edge).any(|slot| self.neighbours[slot].iter().any(|bit| at_edge & bit != 0)) {
            return false;
        }
        // A place between done eggs affects no other, so taking it now loses nothing.
        let choices = if alone != 0 { 1 << alone.trailing_zeros() } else { inner };
        for slot in slots(choices) {
            if self.survives(waiting & !(1 << slot)) {
                self.order.push(slot);
                return true;
            }
        }
        self.lost.insert(waiting);
        false
    }
}

fn slots(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        slot
    })
}
