//! The pass that leaves a dead end: it searches afresh among games of a smaller size.
//!
//! Many faults need a coincidence, such as a secret that lies just where a search goes wrong. No small change
//! of one such game is another.

use fastrand::Rng;

use super::{Advance, DrawShrinker, Halt};
use crate::plan::values_of;
use crate::search::{below, with_habits};
use crate::{Draw, DrawPlan, DrawWalk, Int, as_count, by_simplicity, estimate_games};

/// The size is the first draw that could be simpler, if it is among this many.
const LATEST_SIZE: usize = 3;
/// The most games for trying the smallest sizes in every way.
const WALKED_GAMES: usize = 250;
/// The most games for trying other sizes at random.
const RANDOM_GAMES: usize = 400;
const GAMES_FOR_EACH_SIZE: usize = 100;

/// What earlier restarts have ruled out.
#[derive(Default)]
pub(super) struct Restarts {
    /// The draws before the size, to which the rest of this applies.
    before: Vec<Draw>,
    /// How many of the smallest sizes have no failing game.
    cleared: usize,
    /// The games that showing it took.
    walked: usize,
    /// The first draws of a game below which a search found nothing.
    dead_end: Option<Vec<Draw>>,
}

impl DrawShrinker<'_> {
    pub(super) fn restart_smaller(&mut self) -> Result<(), Halt> {
        let Some(&size) = self.movable(1).first().filter(|&&size| size < LATEST_SIZE) else { return Ok(()) };
        if self.best[size].is_real() || self.restarts.dead_end.as_deref() == Some(&self.best[..=size]) {
            return Ok(());
        }
        let start = self.best[..=size].to_vec();
        if !self.walk_smallest(&start)? && !self.sample_sizes(&start)? {
            self.restarts.dead_end = Some(start);
        }
        Ok(())
    }

    /// Plays every game of the smallest sizes. `start` is the best game as far as its size.
    fn walk_smallest(&mut self, start: &[Draw]) -> Advance {
        const MOST_VALUES: usize = 1000;
        let size = &start[start.len() - 1];
        if self.restarts.before != start[..start.len() - 1] {
            self.restarts = Restarts { before: start[..start.len() - 1].to_vec(), ..Restarts::default() };
        }
        for value in size.values().take_while(|value| *value != size.value).skip(self.restarts.cleared) {
            let mut walk = DrawWalk::new(
                &[&self.restarts.before[..], &[Draw { value, ..size.clone() }]].concat(),
                MOST_VALUES,
            );
            while let Some(branch) = walk.take(1).pop() {
                if self.restarts.walked >= WALKED_GAMES.min(self.left.games / 3) {
                    return Ok(false);
                }
                self.restarts.walked += 1;
                let Some(draws) = self.play(&branch.plan())? else { return Ok(true) };
                let is_too_many = estimate_games(&draws, start.len(), MOST_VALUES) > WALKED_GAMES as f64;
                if is_too_many || walk.learn(&branch, draws).is_err() {
                    self.restarts.walked = WALKED_GAMES;
                    return Ok(false);
                }
            }
            self.restarts.cleared += 1;
        }
        Ok(false)
    }

    /// Tries random games of the sizes that have not been cleared.
    fn sample_sizes(&mut self, start: &[Draw]) -> Advance {
        let size = &start[start.len() - 1];
        let before = values_of(&start[..start.len() - 1]);
        let Some(least) = size
            .values()
            .nth(self.restarts.cleared)
            .filter(|least| by_simplicity(least, &size.value).is_lt())
        else {
            return Ok(false);
        };
        let span = (size.distance() - Draw { value: least, ..size.clone() }.distance()).max(Int::ONE);
        let mut random = Rng::with_seed(self.improvements as u64);
        // Long games are slow, and a dead end is rarely what keeps them long.
        let games = RANDOM_GAMES.min(self.left.games / 3).min(200_000 / self.best.len());
        let games = as_count(&(&span * GAMES_FOR_EACH_SIZE)).map_or(games, |enough| games.min(enough));
        for round in 0..games {
            let step = match round % 4 {
                0 => Int::from(random.usize(..3)).min(&span - 1) + 1,
                1 => &span - below(&span.clone().min(Int::from(round / 4 + 1)), &mut random),
                _ => below(&span, &mut random) + 1,
            };
            let first = [&before[..], &[size.lowered(&step)]].concat();
            let mut plan = with_habits(first, 4 * self.best.len() + 50, &mut random);
            // Keeping what some sites drew keeps their part of the coincidence.
            if random.usize(..3) == 0 {
                plan.at = DrawPlan::by_site(&self.best[start.len()..]).at;
                plan.at.retain(|_, _| random.usize(..2) == 0);
            }
            if self.try_plan(&plan)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
