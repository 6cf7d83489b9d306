//! How far a game has built up each of the quantities on which a fault may depend.

use orak_games::eggs::{Flaw, Move, Position, Referee};

use crate::Opponent;

/// Each is of the position, and of the basket that she is about to fill.
const MEASURES: [fn(&Position, usize) -> usize; 7] =
    [Position::swaps_of, full_stretch, age_of_neighbour, longest_journey, backlog, runs, eggs];

pub(super) type Readings = [usize; MEASURES.len()];

/// How far it is to the nearest other empty basket.
fn full_stretch(position: &Position, basket: usize) -> usize {
    let distances = position.empty_baskets().map(|other| other.abs_diff(basket)).filter(|&gap| gap > 0);
    distances.map(|gap| gap.min(position.n() - gap)).min().unwrap_or(0)
}

fn age_of_neighbour(position: &Position, basket: usize) -> usize {
    let newest = position.neighbours_of(basket).into_iter().flatten().max();
    newest.map_or(0, |egg| position.baskets().len() - egg)
}

fn longest_journey(position: &Position, _: usize) -> usize {
    position.empty_baskets().map(|basket| position.swaps_of(basket)).max().unwrap_or(0)
}

/// The even baskets that are safe and still empty.
fn backlog(position: &Position, _: usize) -> usize {
    position.empty_baskets().filter(|&basket| basket % 2 == 0 && position.stays_safe(basket)).count()
}

fn runs(position: &Position, _: usize) -> usize {
    position.empty_baskets().filter(|&odd| odd % 2 == 1 && odd > 2 && !position.is_empty(odd - 2)).count()
}

fn eggs(position: &Position, _: usize) -> usize {
    position.baskets().len()
}

/// The readings at her last move that filled a basket of a safe position.
pub(super) fn readings_at_end(game: &Referee) -> Readings {
    let mut readings = Readings::default();
    let Ok(mut position) = Position::new(game.position().n()) else { return readings };
    let baskets = game.position().baskets();
    let eggs = game.position().flaw().map_or(baskets.len(), Flaw::egg);
    // After `late`, hers are the odd eggs.
    if let Some((&last, earlier)) = baskets[..eggs.saturating_sub(1 - eggs % 2)].split_last()
        && earlier.iter().all(|&basket| position.place(basket).is_ok())
    {
        readings = MEASURES.map(|measure| measure(&position, last));
    }
    readings
}

/// It sums roots, so that some of each quantity counts for more than much of one.
fn likeness(readings: &Readings, wanted: &Readings) -> usize {
    let share = |(&own, &wanted): (&usize, &usize)| (1_000_000 * own.min(wanted) / wanted.max(1)).isqrt();
    readings.iter().zip(wanted).map(share).sum()
}

/// Lets an opponent play, and takes readings.
pub(super) struct Watched<'a> {
    opponent: &'a mut dyn Opponent,
    /// Whether only an unsafe move counts, as the fault is in the reply to one. Otherwise any safe move does.
    awaits_unsafe: bool,
    wanted: Readings,
    /// The highest of each measure, and then of the likeness to the `wanted` readings.
    pub(super) peaks: [usize; MEASURES.len() + 1],
}

impl<'a> Watched<'a> {
    pub(super) fn new(opponent: &'a mut dyn Opponent, awaits_unsafe: bool, wanted: Readings) -> Self {
        Self { opponent, awaits_unsafe, wanted, peaks: Default::default() }
    }
}

impl Opponent for Watched<'_> {
    fn pick(&mut self, game: &Referee) -> Move {
        let play = self.opponent.pick(game);
        let position = game.position();
        if let Move::Basket(basket) = play
            && position.is_empty(basket)
            && position.stays_safe(basket) != self.awaits_unsafe
        {
            let readings = MEASURES.map(|measure| measure(position, basket));
            let values = readings.into_iter().chain([likeness(&readings, &self.wanted)]);
            for (peak, value) in self.peaks.iter_mut().zip(values) {
                *peak = value.max(*peak);
            }
        }
        play
    }
}
