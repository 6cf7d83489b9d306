//! Sets of baskets that are kept up to date move by move, so that no pick scans the ring.

use std::collections::BinaryHeap;

use orak_games::Random;
use orak_games::eggs::Position;

type BasketTest = fn(&Position, usize) -> bool;
type BasketRank = fn(&Position, usize) -> usize;

/// The empty baskets that pass a test. Those that stop passing are dropped when they come up.
pub(crate) struct Pool {
    test: BasketTest,
    members: Members,
}

enum Members {
    Unordered { baskets: Vec<usize>, listed: Vec<bool> },
    Ranked { best_first: BinaryHeap<(usize, usize)>, rank: BasketRank },
}

impl Pool {
    /// A pool that picks the highest `rank`, or at random without one.
    pub(crate) fn new(test: BasketTest, rank: Option<BasketRank>) -> Self {
        let members = match rank {
            Some(rank) => Members::Ranked { best_first: BinaryHeap::new(), rank },
            None => Members::Unordered { baskets: Vec::new(), listed: Vec::new() },
        };
        Self { test, members }
    }

    /// Must be called for each basket that may have started to pass, or changed its rank.
    pub(crate) fn offer(&mut self, position: &Position, basket: usize) {
        if !position.is_empty(basket) || !(self.test)(position, basket) {
            return;
        }
        match &mut self.members {
            Members::Ranked { best_first, rank } => best_first.push((rank(position, basket), basket)),
            Members::Unordered { baskets, listed } => {
                listed.resize(position.n() + 1, false);
                if !std::mem::replace(&mut listed[basket], true) {
                    baskets.push(basket);
                }
            }
        }
    }

    pub(crate) fn pick(&mut self, position: &Position, random: &mut Random) -> Option<usize> {
        let passes = |basket| position.is_empty(basket) && (self.test)(position, basket);
        match &mut self.members {
            Members::Ranked { best_first, .. } => {
                while !passes(best_first.peek()?.1) {
                    best_first.pop();
                }
                best_first.peek().map(|&(_, basket)| basket)
            }
            Members::Unordered { baskets, listed } => {
                while !baskets.is_empty() {
                    let index = random.index(baskets.len());
                    if passes(baskets[index]) {
                        return Some(baskets[index]);
                    }
                    listed[baskets.swap_remove(index)] = false;
                }
                None
            }
        }
    }
}
