//! Passes that keep the ring and change her moves.

use super::{Candidate, GameShrinker, Rematch};
use crate::landmarks::{EDGES, ring_distance};
use crate::sketch::Intent;
use crate::suite::Game;

/// The quickest ways to end a game.
const QUICK_ENDINGS: [&str; 6] = ["shout", "unsafe", "left", "right", "lonely", "disguised"];
/// A game of more moves than this is about its history, not about one place.
pub(super) const MOST_LOCAL_MOVES: usize = 24;

impl GameShrinker<'_> {
    pub(super) fn fewer_moves(&mut self) {
        if self.sketch.len() > 1 {
            let n = self.n();
            let quick = QUICK_ENDINGS.map(|ending| Game::named(n, format!("patient:{ending}:first")));
            // The lead stays, since it may still fail on a ring where a quick ending does not.
            let lead = self.lead.clone();
            self.any_improves(quick.map(Candidate::Named));
            self.lead = lead;
        }
        self.failing_move_earlier();
        self.delete_stretches();
    }

    /// Plays her last move with only the few moves that came just before it, or that lie nearest.
    fn failing_move_earlier(&mut self) {
        let n = self.n();
        let sketch = self.sketch.clone();
        let Some((&last, before)) = sketch.split_last() else { return };
        let ending_with_it = |mut intents: Vec<Intent>| {
            intents.push(last);
            Candidate::Sketched(n, intents)
        };
        let mut candidates = vec![ending_with_it(Vec::new())];
        // The fault may lie in the basket's number, and not in the place of its content.
        if let (Intent::Unsafe(..), Some(flaw)) = (last, self.best.position().flaw()) {
            let basket = self.best.position().baskets()[flaw.egg() - 1];
            candidates.push(Candidate::Sketched(n, vec![Intent::Unsafe(basket, [false, false])]));
        }
        for count in (0..).map(|power| 1 << power).take_while(|&count| count < before.len()) {
            let is_near = |intent: &Intent| match (intent.place(), last.place()) {
                (Some(place), Some(focus)) => ring_distance(place, focus, n) <= 2 * count + 1,
                _ => false,
            };
            candidates.push(ending_with_it(before.iter().copied().filter(is_near).collect()));
            candidates.push(ending_with_it(before[before.len() - count..].to_vec()));
            candidates.push(ending_with_it(before[..count].to_vec()));
            // The contestant's moves may have done the carrying.
            candidates.push(ending_with_it(road_to(last, count + 1)));
        }
        if !before.is_empty() {
            self.any_improves(candidates);
        }
    }

    /// Deletes ever shorter stretches of the moves before her last.
    fn delete_stretches(&mut self) {
        let mut length = self.sketch.len() / 2;
        while length > 0 {
            let mut start = 0;
            while start + 1 < self.sketch.len() && self.can_play() {
                let mut rest = self.sketch.clone();
                rest.drain(start..(start + length).min(rest.len() - 1));
                if !self.improves(Candidate::Sketched(self.n(), rest)) {
                    start += length;
                }
            }
            length = (length / 2).min(self.sketch.len() / 2);
        }
    }

    /// Plays a short game lower down on the same ring, so that the top of the ring can then go.
    /// A fault at the edge of a block shows again one or more whole blocks lower.
    pub(super) fn move_down_the_ring(&mut self) {
        let sketch = self.sketch.clone();
        let Some(focus) = sketch.last().and_then(|intent| intent.place()) else { return };
        if sketch.len() > MOST_LOCAL_MOVES {
            return;
        }
        let mut targets: Vec<usize> = (4 + focus % 2..=40).step_by(2).collect();
        let divisors =
            (4..focus).filter(|block| [focus - 2, focus, focus + 2].iter().any(|edge| edge % block == 0));
        for block in EDGES.into_iter().chain(divisors) {
            targets.extend([0, block, 2 * block].map(|start| start + focus % block));
        }
        targets.retain(|&target| (4..focus).contains(&target) && target % 2 == focus % 2);
        targets.sort_unstable();
        targets.dedup();
        for target in targets {
            let lower = |place: usize| (place + target).checked_sub(focus).filter(|&place| place > 1);
            let moved = sketch.iter().filter_map(|intent| intent.moved(lower)).collect();
            let candidate = Candidate::Sketched(self.n(), moved);
            match self.rematch(&candidate) {
                Rematch::FailedAlike(game) if game.jooyoung_moves().len() <= sketch.len() + 2 => {
                    return self.adopt(game, candidate);
                }
                Rematch::Abandoned => return,
                _ => {}
            }
        }
    }

    /// A fault that comes with a count of eggs shows at a round count, on a ring with just that many.
    pub(super) fn end_at_an_earlier_egg(&mut self) {
        let endings: &[&str] = match self.sketch.last() {
            Some(Intent::Unsafe(..)) => &["recent", "own", "stale"],
            Some(Intent::Shout) => &["shout"],
            _ => return,
        };
        let n = self.n();
        let last_egg = 2 * self.sketch.len() + 1;
        let round_eggs = EDGES.into_iter().flat_map(|edge| [edge - 1, edge + 1, edge + 3]);
        let eggs = round_eggs.filter(|&egg| egg < last_egg).chain([last_egg]);
        let mut games = Vec::new();
        for egg in eggs {
            // Taking even baskets early keeps an unsafe move open until the ring is nearly full.
            games.push(Game::named(egg + 5 + egg / 32 * 2, format!("evens-early:{}:egg-{egg}", endings[0])));
            let with_room = |ending| Game::named(2 * egg + 6, format!("evens-late:{ending}:egg-{egg}"));
            games.extend(endings.iter().map(with_room));
        }
        games.retain(|game| game.n < n);
        games.sort_by_key(|game| game.n);
        self.any_improves(games.into_iter().map(Candidate::Named));
    }
}

/// The safe moves that carry a content this many steps, to where an unsafe move finds it.
fn road_to(unsafe_move: Intent, steps: usize) -> Vec<Intent> {
    let distances = (0..steps).rev().map(|step| 2 * step + 1);
    match unsafe_move {
        Intent::Unsafe(place, [true, false]) => {
            distances.filter_map(|back| place.checked_sub(back)).map(Intent::Safe).collect()
        }
        Intent::Unsafe(place, [false, true]) => distances.map(|on| Intent::Safe(place + on)).collect(),
        _ => Vec::new(),
    }
}
