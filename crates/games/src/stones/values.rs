//! Numbers that break programs, by kind. Generators draw on these lists, so they are frozen too.

use super::StoneGame;
use super::oracle::{RUN_STARTS, first_wins_pile};
use crate::Random;

const TOP: u64 = 10u64.pow(18);

/// The sorted, distinct numbers from 1 to `most` among these.
pub(super) fn within(most: u64, numbers: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut numbers: Vec<u64> = numbers.into_iter().filter(|n| (1..=most).contains(n)).collect();
    // Most of a list is in order already, which the stable sort makes use of.
    numbers.sort();
    numbers.dedup();
    numbers
}

fn powers(base: u64) -> impl Iterator<Item = u64> + Clone {
    std::iter::successors(Some(1), move |&power: &u64| power.checked_mul(base).filter(|&next| next <= TOP))
}

fn around(n: u64, reach: u64) -> impl Iterator<Item = u64> {
    n.saturating_sub(reach)..=n.saturating_add(reach)
}

/// Short multiples of the powers of 2 and of 10, other powers, and multiples of the usual moduli.
fn round_numbers() -> impl Iterator<Item = u64> {
    let multiples = |unit: u64, most: u64| (1..=most).map(move |factor| unit.saturating_mul(factor));
    let decimal = powers(10).flat_map(move |power| multiples(power, 99));
    let binary = powers(2).flat_map(move |power| multiples(power, 15));
    let moduli = [998_244_353, 1_000_000_007, 1_000_000_009, (1 << 31) - 1];
    let squares = powers(2).chain(powers(10)).map(|root| (root - 1).saturating_mul(root - 1));
    (decimal.chain(binary).chain(squares))
        .chain([3, 5, 7].into_iter().flat_map(powers))
        .chain(moduli.into_iter().flat_map(move |modulus| multiples(modulus, 4)))
}

/// In decimal and in binary: one digit throughout, and stretches of zeros among the highest digit.
fn digit_patterns() -> Vec<u64> {
    let mut patterns = Vec::new();
    for power in powers(10) {
        patterns.extend((1..=9).map(|digit| (power - 1) / 9 * digit));
        patterns.extend(powers(10).flat_map(|lower| [power + lower, power.saturating_sub(lower)]));
    }
    for (base, widths) in [(10u64, &[1, 2, 3, 4, 6, 8, 9][..]), (2, &[1, 2, 3, 4, 8, 16, 32])] {
        for &width in widths {
            // Blocks of the highest digit and blocks of zeros in turn, from either kind.
            for first in 0..2 {
                let mut pattern = 0;
                for (unit, index) in powers(base).zip(0..) {
                    pattern += unit * (base - 1) * ((index / width + first) % 2);
                    patterns.push(pattern);
                }
            }
        }
    }
    patterns
}

/// Round numbers and digit patterns up to `most`, each with its neighbours.
pub(super) fn notable(most: u64) -> Vec<u64> {
    within(most, round_numbers().chain(digit_patterns()).flat_map(|n| around(n, 2)))
}

/// The surroundings of each run's start at every scale, and what it becomes when it is cut to 32
/// bits or gains a higher bit. Rounding, or a cache with a short key, mixes those up.
pub(super) fn near_run_starts() -> Vec<u64> {
    let mut numbers = Vec::new();
    for &start in RUN_STARTS.iter() {
        numbers.extend(around(start, 8));
        let distances = powers(4).take_while(|&distance| distance < start);
        numbers.extend(distances.flat_map(|distance| [start - distance, start + distance]));
        numbers
            .extend([1 << 16, 1 << 32, 1_000_000_007].into_iter().flat_map(|key| [start % key, start + key]));
    }
    within(TOP, numbers)
}

/// A number up to `most`, in which every length in bits is as likely.
pub(super) fn of_any_magnitude(most: u64, random: &mut Random) -> u64 {
    let most = most >> random.index(most.ilog2() as usize + 1);
    random.between(most.div_ceil(2), most)
}

/// `count` rising numbers: both sides of as many run starts as fit, and the rest of any magnitude.
pub(super) fn spread(count: usize, random: &mut Random) -> Vec<u64> {
    let edges = RUN_STARTS.iter().rev().flat_map(|&start| [start - 1, start]).take(count / 2);
    let mut numbers = within(TOP, edges);
    while numbers.len() < count {
        let missing = count - numbers.len();
        numbers.extend((0..missing).map(|_| of_any_magnitude(TOP, random)));
        numbers = within(TOP, numbers);
    }
    numbers
}

/// At most `count` rising numbers with whole runs between them. The last is `largest`, since some
/// programs build their table only as far as the largest query.
pub(super) fn sparse(count: usize, largest: u64, random: &mut Random) -> Vec<u64> {
    let starts = &RUN_STARTS[..RUN_STARTS.partition_point(|&start| start <= largest)];
    let mut draw = || match random.index(3) {
        0 => of_any_magnitude(largest, random),
        side => starts[random.index(starts.len())] + 1 - side as u64,
    };
    within(largest, (1..count).map(|_| draw()).chain([largest]))
}

/// `count` rising numbers of 18 digits that all lose. Losing has the longer answer, so they make
/// the longest output, and an input that is one byte short of the longest.
pub(super) fn long_and_losing(count: u64, random: &mut Random) -> Vec<u64> {
    let runs: Vec<&[u64]> = RUN_STARTS[1..].chunks_exact(2).filter(|run| run[0] >= TOP / 10).collect();
    let per_run = count.div_ceil(runs.len() as u64);
    let draw = |index: u64| {
        let run = runs[(index / per_run) as usize];
        let width = (run[1] - run[0]) / per_run;
        run[0] + index % per_run * width + random.between(0, width - 1)
    };
    (0..count).map(draw).collect()
}

/// The first pile from `n` on that loses and is no multiple of the period. Nearly any slip in
/// working out its remainder, a negative remainder included, changes the answer.
fn next_telling_pile(n: u64) -> u64 {
    (n..).find(|&n| !first_wins_pile(n) && n % 7 != 0).unwrap_or(n)
}

/// A losing pile with this many digits.
pub(super) fn losing_pile(digits: u32, random: &mut Random) -> u64 {
    let n = random.between(10u64.pow(digits - 1), 10u64.pow(digits) - 8);
    (n..).find(|&n| !first_wins_pile(n)).unwrap_or(n)
}

/// Each pile costs a process of its own, so this is a short list with a few of every kind.
pub(super) fn notable_piles() -> Vec<u64> {
    let ten_to = |power| 10u64.pow(power);
    let mut piles = Vec::new();
    // Round numbers and their neighbours, where tables end and numbers gain a digit.
    piles.extend([2, 4, 5, 7, 8, 9, 10, 11].map(ten_to));
    piles.extend([3, 6, 9].map(|power| ten_to(power) - 1));
    piles.extend([3, 5, 6, 9].map(|power| ten_to(power) + 1));
    piles.extend([128, 256, (1 << 16) - 1, 1 << 16, 1 << 20, (1 << 24) + 1, 1 << 30]);
    piles.extend([(1 << 33) - 1, 1 << 34, 1 << 35, (1 << 39) - 1, 1 << 39]);
    // Round multiples of the period, which programs take off in bulk.
    piles.extend((1..=11).map(|power| 7 * ten_to(power)));
    piles.extend([7 << 16, 7 << 32, 7 << 37, 7u64.pow(14)]);
    piles.extend([7_000_002, 699_999_999_999, 700_000_000_002, (7 << 32) + 2]);
    // Digits that drive a sum of digits, of blocks or of bits to its extreme, or leave a block empty.
    piles.extend([777_777_777_777, 999_999_000_000, 999_000_000_999, 0xE7_FFFF_FFFF]);
    let patterns = [999_000_999, 999_000_999_000, 90_909_090_909, 909_090_909_090, 100_000_000_000];
    piles.extend(patterns.map(next_telling_pile));
    piles.extend([0xAA_AAAA_AAAA, 0x7F_8000_0000].map(next_telling_pile));
    within(StoneGame::Pile.largest_n(), piles)
}
