//! The aimed styles. Each ranks the baskets once, and she takes the first that is safe.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use orak_games::Random;
use orak_games::eggs::{Move, Position, Referee};

use super::AimedStyle;
use crate::Opponent;
use crate::landmarks::{ring_distance, roundness};

/// Baskets are ranked by a phase of the game first, and then by their turn within it.
type Priority = (usize, usize);

/// How far she looks for the contestant's next basket, and for one that it skipped.
const LOOK_AHEAD: usize = 16;
const LOOK_BACK: usize = 1024;
/// The number of baskets that `tail` fills first.
const TAIL: usize = 12;

pub(super) struct RankedPlayer {
    style: AimedStyle,
    /// The basket that she leaves for as long as she can.
    spared: Option<usize>,
    random: Random,
    /// By basket. It is empty until her first move.
    priorities: Vec<Priority>,
    /// Every safe basket, and some that have been filled since.
    queue: BinaryHeap<Reverse<(Priority, usize)>>,
    eggs_seen: usize,
}

impl RankedPlayer {
    pub(super) fn new(style: AimedStyle, number: usize, random: Random) -> Self {
        let spared = (style == AimedStyle::Spare).then_some(number);
        Self { style, spared, random, priorities: Vec::new(), queue: BinaryHeap::new(), eggs_seen: 0 }
    }

    fn start(&mut self, position: &Position) {
        let n = position.n();
        // Most contestants work from one end, so she builds at the other.
        let builds_high = position.baskets().last().is_some_and(|&his| his <= n / 2 + 1);
        let layout = Layout {
            n,
            builds_high,
            centre: (n / 8 + self.random.index(n / 4 + 1) + 2) | 1,
            carries_inwards: self.random.index(2) == 0,
        };
        self.priorities =
            (0..=n).map(|basket| layout.priority(self.style, basket.max(2), &mut self.random)).collect();
        self.queue = (3..n).step_by(2).map(|basket| Reverse((self.priorities[basket], basket))).collect();
    }

    /// Queues the even baskets that the latest eggs have made safe.
    fn catch_up(&mut self, position: &Position) {
        for &odd in position.baskets()[self.eggs_seen..].iter().filter(|&&basket| basket % 2 == 1) {
            for basket in position.beside(odd).map(|place| position.basket_at(place)) {
                if position.stays_safe(basket) {
                    self.queue.push(Reverse((self.priorities[basket], basket)));
                }
            }
        }
        self.eggs_seen = position.baskets().len();
    }

    /// Takes the first safe basket that is not spared off the queue.
    fn first_in_rank(&mut self, position: &Position) -> Option<usize> {
        let mut passed_over = None;
        while let Some(entry @ Reverse((_, basket))) = self.queue.pop() {
            if Some(basket) == self.spared {
                passed_over = Some(entry);
            } else if position.is_empty(basket) {
                self.queue.extend(passed_over);
                return Some(basket);
            }
        }
        self.spared
    }
}

impl Opponent for RankedPlayer {
    fn pick(&mut self, game: &Referee) -> Move {
        let position = game.position();
        if self.priorities.is_empty() {
            self.start(position);
        }
        self.catch_up(position);
        if self.style == AimedStyle::SpareEdges
            && !self.spared.is_some_and(|basket| position.is_empty(basket))
        {
            self.spared = skipped_basket(game);
        }
        let stolen = if self.style == AimedStyle::Chase { expected_basket(game) } else { None };
        let basket = stolen.or_else(|| self.first_in_rank(position));
        Move::Basket(basket.expect("a safe position with an egg left has a safe move"))
    }
}

/// The contestant's last two baskets, if they have the same parity.
fn last_stride(game: &Referee) -> Option<(usize, usize)> {
    match *game.hyeonje_moves() {
        [.., Move::Basket(from), Move::Basket(to)] if from % 2 == to % 2 => Some((from, to)),
        _ => None,
    }
}

/// A safe basket that the contestant has just stepped over, perhaps because it cannot see it.
fn skipped_basket(game: &Referee) -> Option<usize> {
    let (from, to) = last_stride(game).filter(|(from, to)| from.abs_diff(*to) <= LOOK_BACK)?;
    (from.min(to)..from.max(to)).step_by(2).find(|&basket| game.position().stays_safe(basket))
}

/// The next safe basket in the direction that the contestant is going.
fn expected_basket(game: &Referee) -> Option<usize> {
    let (from, to) = last_stride(game)?;
    let ahead = |step: usize| if from < to { to + step } else { to.saturating_sub(step) };
    (2..=LOOK_AHEAD).step_by(2).map(ahead).find(|&basket| game.position().stays_safe(basket))
}

/// Where on the ring a style builds its pattern.
struct Layout {
    n: usize,
    builds_high: bool,
    /// The middle of the island, as an odd basket counted from her end.
    centre: usize,
    /// Whether the island's content leaves towards the contestant's end.
    carries_inwards: bool,
}

impl Layout {
    fn priority(&self, style: AimedStyle, basket: usize, random: &mut Random) -> Priority {
        let n = self.n;
        let is_even = basket.is_multiple_of(2);
        let from_her_end = if self.builds_high { n + 2 - basket } else { basket };
        let evens_last = usize::from(is_even);
        let at_random = random.index(1 << 20);
        match style {
            AimedStyle::Comb if is_even => (2, at_random),
            AimedStyle::Comb => (usize::from(from_her_end % 4 == 3), from_her_end),
            AimedStyle::Halving => (evens_last, (basket - 1).reverse_bits()),
            AimedStyle::Zigzag => (evens_last, ring_distance(basket, 1, n)),
            AimedStyle::Outward => (evens_last, n - ring_distance(basket, 1, n)),
            AimedStyle::Island => (0, self.turn_in_island(from_her_end)),
            // The sweep from the contestant's end picks up the content beside the middle basket.
            AimedStyle::Wake if basket == (n / 2) | 1 => (0, 0),
            AimedStyle::Wake => (2 - evens_last, n - from_her_end),
            AimedStyle::Tail => (usize::from(basket != 2 && basket + TAIL <= n), at_random),
            AimedStyle::Chase | AimedStyle::Spare => (0, at_random),
            AimedStyle::SpareEdges if ring_distance(basket, 1, n) <= 2 => (usize::MAX, at_random),
            // Counted from 0 or from 1, an edge lies on either side of a round number.
            AimedStyle::SpareEdges => {
                let roundest = (basket - 1..=basket + 1).map(roundness).max().unwrap_or(0);
                (roundest.saturating_sub(4), at_random)
            }
        }
    }

    /// Filling odd baskets in order carries one content along, and its own basket stays empty.
    /// She wants that on one side of the centre only, so on the other she takes them in swapped pairs.
    fn turn_in_island(&self, from_her_end: usize) -> usize {
        let distance = from_her_end.abs_diff(self.centre);
        let is_carrying_side = (from_her_end > self.centre) == self.carries_inwards;
        match distance % 4 {
            2 if !is_carrying_side => distance + 3,
            _ => distance,
        }
    }
}
