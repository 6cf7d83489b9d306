//! Counts through every sequence of draws, with each draw held to its simplest values.
//!
//! A game is played from some first values, and all its later draws are the simplest. Each of those later
//! draws is then a fork, whose other values start other games. So every sequence is played exactly once,
//! and games that are waiting can be played in parallel.

use std::collections::HashSet;
use std::sync::Arc;

use super::plan::{SIMPLEST_TIMES, values_of};
use super::{Draw, DrawKind, DrawPlan, Int, Site, as_count};

/// A game with more values than this that are not the simplest is taken for an endless loop.
const DEEPEST_FORK: usize = 200;

/// The games that start with some values.
pub struct DrawWalk {
    /// How many values each draw is held to.
    most_values: usize,
    /// The next to be played is last.
    waiting: Vec<Branch>,
    /// Whether some draw had more values than it was held to.
    pub left_values_out: bool,
}

/// A game that is still to be played.
pub struct Branch {
    /// An earlier game, which this one follows as far as `fork`.
    parent: Arc<[Draw]>,
    fork: usize,
    value: Int,
    /// How many forks led to it.
    depth: usize,
}

/// Why a walk cannot cover its games.
#[derive(Debug, PartialEq, Eq)]
pub enum Surprise {
    /// The same first values led to other draws than before.
    Varies,
    /// This site went on drawing, as a loop does that waits for a new value.
    Endless(Site),
}

impl Branch {
    /// The plan of this game.
    pub fn plan(&self) -> DrawPlan {
        let mut values = values_of(&self.parent[..self.fork]);
        values.push(self.value.clone());
        DrawPlan::replaying(values)
    }
}

impl DrawWalk {
    /// All games whose first draws are `start`, which must not be empty.
    pub fn new(start: &[Draw], most_values: usize) -> Self {
        let fork = start.len() - 1;
        let root = Branch { parent: start.into(), fork, value: start[fork].value.clone(), depth: 0 };
        Self { most_values, waiting: vec![root], left_values_out: false }
    }

    /// The values that the last of `draws` takes, in order.
    pub fn values(draws: &[Draw], most_values: usize) -> Vec<Int> {
        let Some((draw, before)) = draws.split_last() else { return Vec::new() };
        match draw.kind {
            DrawKind::Integer => draw.values().take(most_values).collect(),
            DrawKind::Real { .. } => spread(draw, most_values),
            DrawKind::Distinct { earlier } => {
                let taken: HashSet<&Int> =
                    before.iter().rev().take(earlier).map(|draw| &draw.value).collect();
                draw.values().filter(|value| !taken.contains(value)).take(most_values).collect()
            }
        }
    }

    /// Up to `count` games, each of which must then be given to [`Self::learn`].
    pub fn take(&mut self, count: usize) -> Vec<Branch> {
        (0..count).map_while(|_| self.waiting.pop()).collect()
    }

    /// Notes the forks in a game that has been played.
    pub fn learn(&mut self, branch: &Branch, draws: Vec<Draw>) -> Result<(), Surprise> {
        let forked = Draw { value: branch.value.clone(), ..branch.parent[branch.fork].clone() };
        if !draws.starts_with(&branch.parent[..branch.fork]) || draws.get(branch.fork) != Some(&forked) {
            return Err(Surprise::Varies);
        }
        // Such a loop either sticks on the simplest value, or gives a game with one more turn each time.
        if draws.len() > branch.fork + SIMPLEST_TIMES || branch.depth > DEEPEST_FORK {
            return Err(Surprise::Endless(
                draws[draws.len().min(branch.fork + SIMPLEST_TIMES) - 1].site.clone(),
            ));
        }
        let parent: Arc<[Draw]> = draws.into();
        for fork in branch.fork + 1..parent.len() {
            let mut values = Self::values(&parent[..=fork], self.most_values);
            self.left_values_out |= free_values(&parent[fork]) > values.len() as f64;
            // After a clash in a sample, the judge may have taken a value that is not the simplest.
            values.retain(|value| *value != parent[fork].value);
            let branches = values.into_iter().rev().map(|value| Branch {
                parent: parent.clone(),
                fork,
                value,
                depth: branch.depth + 1,
            });
            self.waiting.extend(branches);
        }
        Ok(())
    }
}

/// Knuth's estimate of the number of games that share the first `fixed` draws of this one. It is exact if all
/// games have the same ranges, and otherwise right on average over random games.
pub fn estimate_games(draws: &[Draw], fixed: usize, most_values: usize) -> f64 {
    draws.iter().skip(fixed).map(|draw| free_values(draw).min(most_values as f64)).product()
}

fn free_values(draw: &Draw) -> f64 {
    let taken = if let DrawKind::Distinct { earlier } = draw.kind { earlier } else { 0 };
    as_count(&(draw.width() - taken)).map_or(f64::INFINITY, |count| count.max(1) as f64)
}

/// The reals nearest zero are all alike, so these are the simplest, the ends, the middle, the quarters and so
/// on. Two of them already take both sides of any `random() < p`.
fn spread(draw: &Draw, count: usize) -> Vec<Int> {
    let ends = [draw.simplest(), draw.farthest(), draw.low.clone(), draw.high.clone()];
    let between = (1..20).flat_map(|level| {
        (1..1u64 << level).step_by(2).map(move |part| &draw.low + ((draw.width() * part) >> level))
    });
    let mut seen = HashSet::new();
    ends.into_iter().chain(between).filter(|value| seen.insert(value.clone())).take(count).collect()
}
