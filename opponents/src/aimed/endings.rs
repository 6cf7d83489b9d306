//! The aimed endings. Each is planned once, when its moment comes.

use orak_games::Random;
use orak_games::eggs::Position;

use super::AimedEnding;
use crate::landmarks::roundness;
use crate::sketch::Intent::{self, Safe, Unsafe};
use crate::sketch::Sides;

const ONLY_LEFT: Sides = [true, false];
const ONLY_RIGHT: Sides = [false, true];

/// The steps that make this ending. `number` is the one in its name.
pub(super) fn plan(
    ending: AimedEnding,
    number: usize,
    position: &Position,
    random: &mut Random,
) -> Vec<Intent> {
    // Only an even place can be unsafe.
    let place = number.next_multiple_of(2).min(position.n());
    match ending {
        AimedEnding::LeftAt => vec![Unsafe(place, ONLY_LEFT)],
        AimedEnding::RightAt => vec![Unsafe(place, ONLY_RIGHT)],
        AimedEnding::LonelyAt => vec![Unsafe(place, [false, false])],
        AimedEnding::UpTo => {
            vec![Safe(place.saturating_sub(5)), Safe(place.saturating_sub(3)), Unsafe(place, ONLY_LEFT)]
        }
        AimedEnding::DownTo => vec![Safe(place + 5), Safe(place + 3), Unsafe(place, ONLY_RIGHT)],
        AimedEnding::Run => run(number | 1, position.n(), random),
        AimedEnding::Edge => {
            // The roundest of all would be the same place in every game.
            let enough = 5 + random.index(7);
            let by_place = random.index(4) != 0;
            let number = |basket| if by_place { position.place_of(basket) } else { basket };
            best_unsafe(position, random, |basket| {
                (newest_neighbour(position, basket).is_some(), roundness(number(basket)).min(enough))
            })
        }
        AimedEnding::Window => {
            let odds = windows(position, |basket| basket % 2 == 1);
            let all = windows(position, |_| true);
            best_unsafe(position, random, |basket| (odds[basket] + all[basket], position.swaps_of(basket)))
        }
        AimedEnding::Recent => best_unsafe(position, random, |basket| newest_neighbour(position, basket)),
        AimedEnding::Own => best_unsafe(position, random, |basket| {
            newest_neighbour(position, basket).map(|egg| (egg % 2 == 1, egg))
        }),
        AimedEnding::Stale => best_unsafe(position, random, |basket| {
            newest_neighbour(position, basket).map(|egg| (egg > 1, std::cmp::Reverse(egg)))
        }),
    }
}

/// Fences in `length` places in the middle of the ring, and plays the first or the last of them.
fn run(length: usize, n: usize, random: &mut Random) -> Vec<Intent> {
    let below = (n.saturating_sub(length) / 2) | 1;
    let above = (below + length + 1).min(n - 1);
    if random.index(2) == 0 {
        vec![Safe(above), Unsafe(below + 1, ONLY_LEFT)]
    } else {
        vec![Safe(below), Unsafe(above - 1, ONLY_RIGHT)]
    }
}

fn newest_neighbour(position: &Position, basket: usize) -> Option<usize> {
    position.neighbours_of(basket).into_iter().flatten().max()
}

/// The unsafe move with the highest score, with ties broken at random.
fn best_unsafe<S: Ord>(position: &Position, random: &mut Random, score: impl Fn(usize) -> S) -> Vec<Intent> {
    let unsafe_baskets = position.empty_baskets().filter(|&basket| !position.stays_safe(basket));
    let Some(basket) = unsafe_baskets.max_by_key(|&basket| (score(basket), random.index(1 << 20))) else {
        return Vec::new();
    };
    vec![Unsafe(position.place_of(basket), position.neighbours_of(basket).map(|egg| egg.is_some()))]
}

/// For each basket, how far it is to the nearest other empty basket that `counts`.
fn windows(position: &Position, counts: fn(usize) -> bool) -> Vec<usize> {
    let n = position.n();
    let mut widths = vec![n; n + 1];
    let upwards: Vec<usize> = (1..=n).collect();
    let downwards = (1..=n).rev().collect();
    for lap in [upwards, downwards] {
        let mut since_empty = n;
        // The second lap sees across the seam.
        for &basket in lap.iter().chain(&lap) {
            since_empty += 1;
            widths[basket] = widths[basket].min(since_empty);
            if position.is_empty(basket) && counts(basket) {
                since_empty = 0;
            }
        }
    }
    widths
}
