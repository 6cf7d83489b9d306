//! Inputs for `--stress`, which vary in their count, their order and their kind of number.
//! Like every generator they are frozen.

use std::sync::LazyLock;

use super::StoneGame;
use super::values::{near_run_starts, notable, of_any_magnitude, within};
use crate::Random;

/// Most rounds are small, so that there are many of them. One in this many may have any T.
const ROUNDS_PER_LARGE: usize = 40;

static NOTABLE: LazyLock<Vec<u64>> = LazyLock::new(|| notable(StoneGame::Row.largest_n()));
static NEAR_RUN_STARTS: LazyLock<Vec<u64>> = LazyLock::new(near_run_starts);

/// One of these rising numbers that is at most `most`. The first must be 1.
fn one_up_to(most: u64, numbers: &[u64], random: &mut Random) -> u64 {
    numbers[random.index(numbers.partition_point(|&n| n <= most))]
}

pub(super) fn row_queries(random: &mut Random) -> Vec<u64> {
    let top = StoneGame::Row.largest_n();
    let most_queries = if random.index(ROUNDS_PER_LARGE) == 0 { super::input::MOST_QUERIES } else { 4096 };
    let count = of_any_magnitude(most_queries, random);
    let most = if random.index(2) == 0 { top } else { of_any_magnitude(top, random).max(count) };
    let mut queries = if random.index(6) == 0 {
        let middle = one_up_to(most, &NEAR_RUN_STARTS, random);
        within(top, (middle.saturating_sub(count / 2)..).take(count as usize).chain([middle]))
    } else {
        let draw = |_| match random.index(4) {
            0 => one_up_to(most, &NEAR_RUN_STARTS, random),
            1 => one_up_to(most, &NOTABLE, random),
            2 => of_any_magnitude(most, random),
            _ => random.between(1, most),
        };
        within(top, (0..count).map(draw))
    };
    match random.index(4) {
        0 => {}
        1 => queries.reverse(),
        _ => random.shuffle(&mut queries),
    }
    queries
}

pub(super) fn pile(random: &mut Random) -> u64 {
    let top = StoneGame::Pile.largest_n();
    match random.index(4) {
        0 => one_up_to(top, &NOTABLE, random),
        1 => 7 * one_up_to(top / 7 - 1, &NOTABLE, random) + random.between(0, 2),
        2 => of_any_magnitude(top, random),
        _ => random.between(1, top),
    }
}
