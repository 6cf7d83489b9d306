//! Passes that forget the best game's moves, and try other opponents on smaller rings.

use super::{Candidate, GameShrinker, Rematch};
use crate::landmarks::EDGES;
use crate::seeded::{EXTREME_STYLES, PICKED_ENDINGS, PLAIN_STYLES};
use crate::sketch::Intent;
use crate::strategy::StrategyKind;
use crate::suite::{EVERY_GAME_UP_TO, Game, every_game, roster};

/// The choices that name one of [`every_game`].
fn choices(game: &Game) -> &[usize] {
    if let StrategyKind::Choices(choices) = &game.strategy.0 { choices } else { &[] }
}

impl GameShrinker<'_> {
    /// Every game up to n = 8, shortest first.
    pub(super) fn tiny_rings(&mut self) {
        let found_at = self.n();
        let moves = self.best.jooyoung_moves().len();
        let least = if self.settings.won_smaller_tiny_rings { found_at } else { 3 };
        for n in least..=found_at.min(EVERY_GAME_UP_TO) {
            let mut games = every_game(n);
            games.retain(|game| n < found_at || choices(game).len() < moves);
            games.sort_by_key(|game| choices(game).len());
            if self.any_improves(games.into_iter().map(Candidate::Named)) {
                return;
            }
        }
    }

    /// Every game at n = 9 and 10, once, if the best game is small enough to make that likely.
    pub(super) fn every_game_at_ten(&mut self) {
        if !(11..=40).contains(&self.n()) || std::mem::replace(&mut self.tried_ten, true) {
            return;
        }
        // Once a game ends within some choices, every list that starts with them plays it again.
        let mut ended_at: Option<Vec<usize>> = None;
        for game in every_game(9).into_iter().chain(every_game(10)) {
            let list = choices(&game).to_vec();
            if ended_at.as_ref().is_some_and(|ended| list.starts_with(ended)) {
                continue;
            }
            let candidate = Candidate::Named(game);
            match self.rematch(&candidate) {
                Rematch::FailedAlike(lost) => return self.adopt(lost, candidate),
                Rematch::Differed(moves) if !list.is_empty() && moves <= list.len() => ended_at = Some(list),
                Rematch::Differed(_) => {}
                Rematch::Abandoned => return,
            }
        }
    }

    /// Another opponent may reach the fault on a smaller ring than the one that found it.
    pub(super) fn other_opponents(&mut self) {
        let mut round = 1;
        while round <= 3 && self.can_play() {
            // A step of a tenth is worth its games. Later rounds take a smaller step, or other choices.
            let n = (self.n() - (self.n() / (10 * round)).max(1)) & !1;
            if n <= EVERY_GAME_UP_TO {
                return;
            }
            let games = self.likely_games(n).into_iter().map(|game| Candidate::Named(Game { round, ..game }));
            if self.any_improves(games) {
                self.bisect_all_sizes();
            } else {
                round += 1;
            }
        }
    }

    /// Games on a ring of `n` that end as the best one does: in an unsafe move, a shout, or neither.
    fn likely_games(&self, n: usize) -> Vec<Game> {
        let styles = || ["wake"].into_iter().chain(EXTREME_STYLES).chain(PLAIN_STYLES);
        let edge = EDGES.into_iter().rfind(|&edge| edge < n).unwrap_or(n - 2);
        let mut names: Vec<String> = Vec::new();
        match self.sketch.last() {
            Some(Intent::Shout) => {
                for moment in ["brink", "first", "middle", "sometime"] {
                    names.extend(styles().map(|style| format!("{style}:shout:{moment}")));
                }
            }
            Some(Intent::Unsafe(..)) => {
                for ending in
                    PICKED_ENDINGS.into_iter().chain(["travelled"]).filter(|&ending| ending != "edge")
                {
                    names.extend(styles().map(|style| format!("{style}:{ending}:last")));
                }
                for egg in [n / 4, n / 3, n * 2 / 5, n / 2] {
                    names.extend(
                        ["comb:own", "comb:stale", "island:window"].map(|aim| format!("{aim}:egg-{egg}")),
                    );
                }
                for place in [edge, n - 2] {
                    names.extend(
                        ["left", "right", "lonely"].map(|side| format!("patient:{side}-{place}:first")),
                    );
                }
                let with_endings = roster().into_iter().map(|strategy| strategy.to_string());
                names.extend(with_endings.filter(|name| name.contains(':') && !name.contains("shout")));
            }
            _ => {
                names
                    .extend(styles().chain(["spare-edges", "tail", "patient:decoy:first"]).map(String::from));
                names.extend(
                    [n, n - 1, 2, 3, edge - 1, edge, edge + 1].map(|basket| format!("spare-{basket}")),
                );
                // Carrying a content ends only when she lets it come to rest.
                names.extend(["carry-up", "carry-down", "island"].map(|style| format!("{style}:decoy:last")));
            }
        }
        names.iter().map(|name| Game::named(n, name)).collect()
    }
}
