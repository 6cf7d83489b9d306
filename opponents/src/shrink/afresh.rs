//! A pass that searches smaller rings afresh, for a fault that needs a long build-up.
//!
//! Such a fault comes up by chance on a large ring, and its moves do not carry over to a small one. So this pass
//! keeps the tactics that build up the most of each quantity, and varies them, from the smallest ring upwards.

use super::measures::{Watched, readings_at_end};
use super::moves::MOST_LOCAL_MOVES;
use super::tactics::Tactics;
use super::{Candidate, GameShrinker, Rematch};
use crate::sketch::Intent;

const SMALLEST_RING: usize = 16;
/// A game on a larger ring costs too much for a search.
pub(super) const LARGEST_RING: usize = 1000;

/// For each measure, and then for the likeness to the lost game: the highest value, and what reached it.
type Records = Vec<(usize, Tactics)>;

impl GameShrinker<'_> {
    pub(super) fn search_afresh(&mut self) {
        if self.sketch.len() <= MOST_LOCAL_MOVES {
            return;
        }
        let mut records = Records::new();
        let mut sizes = self.sizes_to_search();
        while let Some(n) = sizes.pop() {
            let floor = self.moves_left - self.moves_left.saturating_sub(self.reserved) / (sizes.len() + 2);
            if self.search_ring(n, &mut records, floor) {
                self.spending(15, Self::bisect_all_sizes);
                sizes = self.sizes_to_search();
                sizes.truncate(1);
            }
        }
    }

    /// The largest first.
    fn sizes_to_search(&self) -> Vec<usize> {
        let largest = (self.n() * 9 / 10).min(LARGEST_RING);
        let sizes = std::iter::successors(Some(largest), |n| Some(n * 2 / 3));
        sizes.take_while(|&n| n >= SMALLEST_RING).map(|n| n & !1).collect()
    }

    /// Whether it finds a lost game before the budget is down to `floor`.
    fn search_ring(&mut self, n: usize, records: &mut Records, floor: usize) -> bool {
        let wanted = readings_at_end(&self.best);
        let ending = self.sketch.last().copied();
        // The records of another ring are a start, but their values no longer hold.
        let mut waiting: Vec<Tactics> = records.drain(..).map(|(_, tactics)| tactics).collect();
        while self.moves_left > floor && self.can_play() {
            let tactics = waiting.pop().unwrap_or_else(|| self.next_tactics(records, ending));
            let mut opponent = tactics.opponent(n, self.settings.seed);
            let mut watched = Watched::new(&mut opponent, matches!(ending, Some(Intent::Unsafe(..))), wanted);
            let result = (self.play)(n, "moves", &mut watched);
            self.pay_for(&result);
            if let Rematch::FailedAlike(game) = result {
                self.adopt(game, Candidate::Sketched(n, Vec::new()));
                records.push((0, tactics));
                return true;
            }
            challenge(records, &watched.peaks, &tactics);
        }
        false
    }

    fn next_tactics(&mut self, records: &Records, ending: Option<Intent>) -> Tactics {
        let likest = records.last();
        let parent = match self.random.index(4) {
            _ if records.is_empty() => None,
            0 => None,
            1 => records.get(self.random.index(records.len())),
            _ => likest,
        };
        match parent {
            Some((_, tactics)) => tactics.varied(ending, &mut self.random),
            None => Tactics::any(ending, &mut self.random),
        }
    }
}

/// A tie takes the record too, so that the search can cross a plateau.
fn challenge(records: &mut Records, peaks: &[usize], tactics: &Tactics) {
    for (place, &value) in peaks.iter().enumerate() {
        match records.get_mut(place) {
            Some(record) if value >= record.0 => *record = (value, tactics.clone()),
            Some(_) => {}
            None => records.push((value, tactics.clone())),
        }
    }
}
