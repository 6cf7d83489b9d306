//! Lists that are worst cases: for sorts and searches, for trees, and for hashes and hash tables.

use fastrand::Rng;

use super::Variation;
use crate::search::pick;
use crate::{Int, as_count};

/// Bucket counts of libstdc++'s `unordered_map`, old and new; then steps that defeat Java's and a plain mask.
const BUCKET_COUNTS: [u32; 10] =
    [107_897, 126_271, 85_229, 172_933, 42_043, 20_753, 10_273, 5087, 65_537, 1 << 16];

#[derive(Clone, Copy)]
enum Shape {
    /// The sorted values, each at the place that this gives for its rank and the length.
    Order(fn(usize) -> Vec<usize>),
    NearlySorted,
    /// Rises to any place and then falls, or the reverse. A pivot from near that place is among the extremes.
    Peak,
    /// Each even value opens a bracket, and the next value closes it.
    Balanced,
    Periodic,
    Palindrome,
    /// Two neighbouring values, as this picks them for each place.
    Word(fn(usize) -> bool),
    Progression,
    OneBucket,
    PythonDictKiller,
    /// For draws whose range grows, as a tree's parents: from the place and the length, how far up the range.
    Parents(fn(usize, usize) -> usize),
}

const ORDERS: [Shape; 12] = [
    Shape::Order(|length| (0..length).collect()),
    Shape::Order(|length| (0..length).rev().collect()),
    Shape::Order(organ_pipe),
    Shape::Order(|length| organ_pipe(length).into_iter().map(|rank| length - 1 - rank).collect()),
    Shape::Order(zigzag),
    Shape::Order(|length| (length / 2..length).chain(0..length / 2).collect()),
    Shape::Order(|length| merge_killer((0..length).collect())),
    Shape::Order(middle_pivot_killer),
    Shape::Order(median_of_three_killer),
    Shape::NearlySorted,
    Shape::Peak,
    Shape::Peak,
];

const PATTERNS: [Shape; 9] = [
    Shape::Periodic,
    Shape::Palindrome,
    // Thue and Morse's word has halves that every polynomial hash modulo 2^64 takes for equal.
    Shape::Word(|place| place.count_ones() % 2 == 1),
    Shape::Word(fibonacci_word),
    Shape::Progression,
    Shape::OneBucket,
    Shape::OneBucket,
    Shape::OneBucket,
    Shape::PythonDictKiller,
];

/// A binary tree, a caterpillar, a broom, and two long arms.
const TREES: [Shape; 4] = [
    Shape::Parents(|place, _| place / 2),
    Shape::Parents(|place, _| place - place % 2),
    Shape::Parents(|place, length| place.min(length / 2)),
    Shape::Parents(|place, _| place.saturating_sub(1)),
];

impl Variation<'_> {
    /// Gives the list one of the shapes that suit it, which `turn` picks.
    pub(super) fn reshape(&mut self, list: &[usize], turn: usize) {
        let first = self.draws[list[0]].clone();
        let shapes = if first.high < self.draws[list[list.len() - 1]].high {
            [&TREES[..], &ORDERS[..2], &PATTERNS[..1]].concat()
        } else if first.is_distinct() && !first.has_more_values_than(2 * list.len()) {
            ORDERS.to_vec()
        } else if first.has_more_values_than(1000) {
            [&ORDERS[..], &PATTERNS].concat()
        } else if [2, 4, 6, 8].map(Int::from).contains(&first.width()) {
            [&ORDERS[..3], &PATTERNS[..4], &[Shape::Balanced; 4]].concat()
        } else {
            [&ORDERS[..3], &PATTERNS[..5]].concat()
        };
        let mut values = self.values(list);
        // The longest game often has every draw at its highest, and equal values have no order.
        if !first.is_distinct()
            && values.windows(2).filter(|pair| pair[0] == pair[1]).count() > list.len() / 2
        {
            values = list.iter().map(|&position| self.uniform(position)).collect();
        }
        let length = list.len();
        let start = first.simplest();
        let values: Vec<Int> = match shapes[turn % shapes.len()] {
            Shape::Order(ranks) => {
                values.sort();
                ranks(length).into_iter().map(|rank| values[rank].clone()).collect()
            }
            Shape::NearlySorted => {
                values.sort();
                values.swap(self.random.usize(..length), self.random.usize(..length));
                values
            }
            Shape::Peak => {
                values.sort();
                if self.random.bool() {
                    values.reverse();
                }
                peak(length, self.random.usize(..length))
                    .into_iter()
                    .map(|rank| values[rank].clone())
                    .collect()
            }
            Shape::Balanced => {
                let kinds = as_count(&first.width()).unwrap_or(2) / 2;
                balanced(length, kinds, self.random).into_iter().map(|letter| &first.low + letter).collect()
            }
            Shape::Periodic => {
                let period = pick(&[2, 3, 5, length.isqrt(), length.div_ceil(2)], self.random);
                let mut values: Vec<Int> = values.into_iter().take(period).cycle().take(length).collect();
                if self.random.bool() {
                    values[length - 1] = self.uniform(list[length - 1]);
                }
                values
            }
            Shape::Palindrome => {
                (0..length).map(|place| values[place.min(length - 1 - place)].clone()).collect()
            }
            Shape::Word(is_second) => {
                (0..length).map(|place| &first.low + u8::from(is_second(place))).collect()
            }
            Shape::Progression => {
                let step = (first.width() / length).max(Int::ONE);
                (0..length).map(|place| &first.low + &step * place % first.width()).collect()
            }
            Shape::OneBucket => {
                // A table has a given bucket count only while it holds about that many keys.
                let room = &first.high - &start;
                let filled = |&count: &u32| (&room / count).min(length.into()).min(count.into());
                let mut counts = BUCKET_COUNTS.to_vec();
                counts.retain(|&count| count as usize <= 2 * length.max(5087) && filled(&count) > Int::ONE);
                let step = self.random.choice(counts).unwrap_or(16);
                let keys = (&room / step).max(Int::ONE);
                (0..length).map(|place| &start + Int::from(place) % &keys * step).collect()
            }
            Shape::PythonDictKiller => python_dict_killer(length).into_iter().map(Int::from).collect(),
            Shape::Parents(parent) => (0..length).map(|place| &first.low + parent(place, length)).collect(),
        };
        self.set_all(list, values);
    }
}

fn organ_pipe(length: usize) -> Vec<usize> {
    (0..length).step_by(2).chain((1..length).step_by(2).rev()).collect()
}

/// Rank 0 is at `top`, and the ranks grow towards both ends, which they reach together.
fn peak(length: usize, top: usize) -> Vec<usize> {
    let mut places: Vec<usize> = (0..length).collect();
    places.sort_by_key(|&place| place.abs_diff(top) * if place < top { length - top } else { top + 1 });
    let mut ranks = vec![0; length];
    for (rank, place) in places.into_iter().enumerate() {
        ranks[place] = rank;
    }
    ranks
}

/// An odd length leaves one bracket open.
fn balanced(length: usize, kinds: usize, random: &mut Rng) -> Vec<usize> {
    let eagerness_to_open = pick(&[0.3, 0.5, 0.5, 0.7, 1.0], random);
    let mut open = Vec::new();
    let mut word = Vec::new();
    for left in (1..=length).rev() {
        if open.is_empty() || (open.len() + 1 < left && random.f64() < eagerness_to_open) {
            open.push(2 * random.usize(..kinds));
            word.extend(open.last());
        } else {
            word.extend(open.pop().map(|opener| opener + 1));
        }
    }
    word
}

fn zigzag(length: usize) -> Vec<usize> {
    (0..length).map(|place| if place % 2 == 0 { place / 2 } else { length - 1 - place / 2 }).collect()
}

/// Every merge alternates to its end.
fn merge_killer(ranks: Vec<usize>) -> Vec<usize> {
    if ranks.len() < 2 {
        return ranks;
    }
    let half = |start: usize| merge_killer(ranks.iter().skip(start).step_by(2).copied().collect());
    [half(1), half(0)].concat()
}

/// The middle item is the largest at every level.
fn middle_pivot_killer(length: usize) -> Vec<usize> {
    let mut ranks: Vec<usize> = (0..length).collect();
    for last in 2..length {
        ranks.swap(last, last / 2);
    }
    ranks
}

/// Musser's sequence, which needs a multiple of four. The rest stays in order.
fn median_of_three_killer(length: usize) -> Vec<usize> {
    let half = length / 4 * 2;
    let front = (0..half).map(|place| if place % 2 == 0 { place } else { half + place - 1 });
    front.chain((0..half).map(|place| 2 * place + 1)).chain(2 * half..length).collect()
}

fn fibonacci_word(place: usize) -> bool {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let floor = |place: usize| (place as f64 * GOLDEN_RATIO) as usize;
    floor(place + 2) - floor(place + 1) == 1
}

/// Fills the slots that CPython probes for one key, and then repeats that key.
fn python_dict_killer(length: usize) -> Vec<usize> {
    let slots = length.next_power_of_two();
    let mut keys = vec![slots + 1];
    let mut slot = 6;
    while keys.len() < length / 3 {
        keys.push(slot);
        slot = (slot * 5 + 1) % slots;
    }
    keys.resize(length, 1);
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_is_a_permutation() {
        for shape in ORDERS {
            let Shape::Order(ranks) = shape else { continue };
            for length in 1..40 {
                let mut ranks = ranks(length);
                ranks.sort_unstable();
                assert_eq!(ranks, (0..length).collect::<Vec<_>>());
            }
        }
    }
}
