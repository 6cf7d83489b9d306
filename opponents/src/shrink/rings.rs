//! Passes that carry the best game over to a smaller ring.

use super::{Candidate, GameShrinker};
use crate::landmarks::EDGES;
use crate::sketch::Intent;
use crate::strategy::{Strategy, StrategyKind};
use crate::suite::{EVERY_GAME_UP_TO, Game};

/// How the places of a ring map to those of a smaller one.
#[derive(Clone, Copy)]
enum Scaling {
    /// Each keeps its number.
    FromBottom,
    /// Each keeps its distance from place n.
    FromTop,
    /// Each keeps its distance from the nearer end.
    FromBothEnds,
    /// Each keeps its share of the way round.
    InProportion,
}

impl Scaling {
    const ALL: [Self; 4] = [Self::FromBottom, Self::FromTop, Self::FromBothEnds, Self::InProportion];

    /// Where `place` goes when a ring of `from` becomes one of `to`. It keeps its parity.
    fn map(self, place: usize, from: usize, to: usize) -> Option<usize> {
        let mapped = match self {
            Self::FromBottom => place,
            Self::FromBothEnds if place <= from / 2 => place,
            Self::FromTop | Self::FromBothEnds => (place + to).checked_sub(from)?,
            Self::InProportion => place / 2 * to / from * 2 + place % 2,
        };
        (2..=to).contains(&mapped).then_some(mapped)
    }
}

impl GameShrinker<'_> {
    /// The lead on a ring of `n`, with the numbers in its name scaled in each way.
    fn leads_at(&self, n: usize) -> Vec<Game> {
        let Some(lead) = &self.lead else { return vec![Game::new(n, Strategy::PATIENT)] };
        let mut games = Vec::new();
        for scaling in Scaling::ALL {
            let mut game = Game { n, ..lead.clone() };
            if let StrategyKind::Words(aim) = &mut game.strategy.0 {
                *aim = aim.renumbered(|number| scaling.map(number, lead.n, n).unwrap_or(number));
            }
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }

    /// The best game's moves on a ring of `n`, in each scaling that keeps its last move.
    fn sketches_at(&self, n: usize) -> Vec<Vec<Intent>> {
        let mut sketches = Vec::new();
        for scaling in Scaling::ALL {
            let scale = |intent: &Intent| intent.moved(|place| scaling.map(place, self.n(), n));
            let sketch: Vec<Intent> = self.sketch.iter().filter_map(scale).collect();
            if self.sketch.last().and_then(scale).is_some() && !sketches.contains(&sketch) {
                sketches.push(sketch);
            }
        }
        sketches
    }

    /// Whether the best game, carried over to a ring of `n` in any way, is still lost.
    fn fails_at(&mut self, n: usize) -> bool {
        let mut leads = self.leads_at(n);
        if n % 2 == 1 {
            leads.truncate(1);
        }
        let sketches = self.sketches_at(n).into_iter().map(|sketch| Candidate::Sketched(n, sketch));
        self.any_improves(leads.into_iter().map(Candidate::Named).chain(sketches))
    }

    /// Halves the range of sizes that are a whole number of strides below the best, until it is
    /// at most `precision(n)` wide. Only a fault that needs a least size is sure to be found so.
    fn bisect(&mut self, stride: usize, precision: fn(usize) -> usize, fails: fn(&mut Self, usize) -> bool) {
        let mut passes = EVERY_GAME_UP_TO;
        while self.can_play() && self.n() > passes + stride.max(precision(self.n())) {
            let strides = ((self.n() - passes) / stride / 2).max(1);
            let middle = self.n() - strides * stride;
            if !fails(self, middle) {
                passes = middle;
            }
        }
    }

    /// For a failure that takes long: one game for each halving, to within a twelfth.
    pub(super) fn bisect_roughly(&mut self) {
        self.bisect(
            2,
            |n| n / 12,
            |search, n| {
                let lead = search.leads_at(n).pop();
                search.any_improves(lead.map(Candidate::Named))
            },
        );
    }

    pub(super) fn bisect_all_sizes(&mut self) {
        self.bisect(2, |n| n / 200, Self::fails_at);
    }

    /// Bisects over all sizes, and then over those with the same remainder by some block size.
    pub(super) fn bisect_sizes(&mut self) {
        self.bisect_all_sizes();
        let n = self.n();
        let divisors = (3..=n / 2).filter(|&divisor| n.is_multiple_of(divisor)).take(12);
        let mut strides: Vec<usize> =
            divisors.map(|divisor| divisor << (divisor % 2)).chain((4..64).step_by(2)).chain(EDGES).collect();
        strides.sort_unstable();
        strides.dedup();
        for stride in strides {
            if self.n() > EVERY_GAME_UP_TO + stride && self.fails_at(self.n() - stride) {
                self.bisect(stride, |n| n / 200, Self::fails_at);
            }
        }
    }

    /// Tries likely sizes from the smallest up, for a fault that comes and goes as n grows.
    pub(super) fn scan_sizes(&mut self) {
        let n = self.n();
        let highest_place = self.sketch.iter().filter_map(|intent| intent.place()).max().unwrap_or(0);
        let mut sizes: Vec<usize> = (9..=40).chain(highest_place..highest_place + 8).collect();
        sizes.extend(EDGES.into_iter().flat_map(|edge| edge - 2..=edge + 4));
        sizes.extend(EDGES.into_iter().flat_map(|edge| [n % edge, n % edge + edge]));
        sizes.extend((2..n).filter(|&divisor| n.is_multiple_of(divisor)));
        if n.isqrt().pow(2) == n {
            sizes.extend((4..n.isqrt()).map(|root| root * root));
        }
        sizes.retain(|&size| (9..n).contains(&size) && size % 2 == n % 2);
        sizes.sort_unstable();
        sizes.dedup();
        // After the likely sizes, all the others, for as long as the budget lasts.
        let others = (10 - n % 2..n).step_by(2).filter(|size| sizes.binary_search(size).is_err());
        for size in sizes.iter().copied().chain(others) {
            if size < self.n() && self.can_play() {
                self.fails_at(size);
            }
        }
    }

    /// Her moves on the ring that is left when `length` places from `start` on are cut out.
    fn sketch_without(&self, start: usize, length: usize) -> Vec<Intent> {
        let close_up = |place: usize| match place.checked_sub(start) {
            None => Some(place),
            Some(offset) if offset < length => None,
            Some(_) => Some(place - length),
        };
        let Some((last, before)) = self.sketch.split_last() else { return Vec::new() };
        let mut sketch: Vec<Intent> = before.iter().filter_map(|intent| intent.moved(close_up)).collect();
        sketch.extend(
            last.moved(|place| {
                close_up(place).or(Some((start + (start + place) % 2).min(self.n() - length)))
            }),
        );
        sketch
    }

    /// Cuts ever shorter stretches out of the ring, with her moves in them.
    pub(super) fn cut_the_ring(&mut self) {
        let mut length = self.n() / 4 * 2;
        while length >= 2 && length >= self.n() / 64 && !self.sketch.is_empty() {
            let mut start = 2;
            while start + length <= self.n() && self.n() - length > EVERY_GAME_UP_TO && self.can_play() {
                if !self.improves(Candidate::Sketched(self.n() - length, self.sketch_without(start, length)))
                {
                    start += length;
                }
            }
            length = length / 4 * 2;
        }
    }

    /// Makes a small cut together with a random change to her moves, where no cut works alone.
    pub(super) fn cut_and_mutate(&mut self) {
        let mut tries_left = 20 * self.sketch.len();
        while tries_left > 0
            && self.n() > EVERY_GAME_UP_TO + 2
            && self.n().is_multiple_of(2)
            && self.can_play()
        {
            let length = 2 + 2 * self.random.index(self.n() / 32 + 1);
            let n = self.n() - length;
            let start = 2 + self.random.index(self.n() - length);
            let mut sketch = self.sketch_without(start, length);
            for _ in 0..=self.random.index(2) {
                self.mutate(&mut sketch, n);
            }
            tries_left -= 1;
            if self.improves(Candidate::Sketched(n, sketch)) {
                tries_left = 20 * self.sketch.len();
            }
        }
    }

    /// Drops, reorders or replaces one of the moves before the last.
    fn mutate(&mut self, sketch: &mut Vec<Intent>, n: usize) {
        if sketch.len() < 2 {
            return;
        }
        let removed = sketch.remove(self.random.index(sketch.len() - 1));
        let added = match self.random.index(3) {
            0 => return,
            1 => removed,
            _ => Intent::Safe(2 + self.random.index(n - 1)),
        };
        sketch.insert(self.random.index(sketch.len()), added);
    }
}
