//! Jooyoung's moves as intentions, which keep their meaning when the game around them changes.
//!
//! What an even basket's number means depends on every swap so far. A sketch names the place of
//! its content instead, so steps can be dropped, moved, or carried over to another ring.

use orak_games::eggs::{Move, Position, Referee};

use crate::Opponent;
use crate::composed::Composed;
use crate::scripted::patient;

/// Whether the places to the left and to the right hold eggs.
pub(crate) type Sides = [bool; 2];

/// One thing that she means to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    /// A safe move on the content at this place, which is odd or even.
    Safe(usize),
    /// An unsafe move on the content at this even place, once it has just these neighbours.
    Unsafe(usize, Sides),
    Shout,
}

impl Intent {
    pub(crate) fn place(self) -> Option<usize> {
        match self {
            Self::Safe(place) | Self::Unsafe(place, _) => Some(place),
            Self::Shout => None,
        }
    }

    /// The same intent at the place that `map` gives, or `None` if it gives none.
    pub(crate) fn moved(self, map: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        Some(match self {
            Self::Safe(place) => Self::Safe(map(place)?),
            Self::Unsafe(place, sides) => Self::Unsafe(map(place)?, sides),
            Self::Shout => Self::Shout,
        })
    }
}

/// What she meant by each of her moves, for as long as the position was safe.
pub(crate) fn sketch_of(game: &Referee) -> Vec<Intent> {
    let mut intents = Vec::new();
    let Ok(mut position) = Position::new(game.position().n()) else { return intents };
    for (&basket, egg) in game.position().baskets().iter().zip(1..) {
        let is_hers = egg > 1 && (egg % 2 == 0) == game.hyeonje_started();
        let place = position.place_of(basket);
        if is_hers && position.stays_safe(basket) {
            intents.push(Intent::Safe(place));
        } else if is_hers {
            intents.push(Intent::Unsafe(place, sides_of(&position, place)));
        }
        if position.place(basket).is_err() || position.flaw().is_some() {
            return intents;
        }
    }
    if game.jooyoung_moves().last() == Some(&Move::Shout) {
        intents.push(Intent::Shout);
    }
    intents
}

fn sides_of(position: &Position, place: usize) -> Sides {
    position.beside(place).map(|side| !position.is_empty(position.basket_at(side)))
}

/// Follows a sketch. She skips a step that no longer fits, but prepares the last one if she must.
/// After that she plays safely at random.
pub(crate) struct SketchPlayer {
    /// The steps still to come, the next one last.
    to_do: Vec<Intent>,
    afterwards: Composed,
    /// She shouts once she has made this many moves.
    most_moves: usize,
}

impl SketchPlayer {
    pub(crate) fn new(mut intents: Vec<Intent>) -> Self {
        intents.reverse();
        Self { to_do: intents, afterwards: patient(), most_moves: usize::MAX }
    }

    /// Ends the game after so many moves, where a longer one would be of no use.
    pub(crate) fn giving_up_after(self, most_moves: usize) -> Self {
        Self { most_moves, ..self }
    }

    /// The basket that carries out or prepares the next step, if that step still fits.
    fn basket_for(&self, place: usize, wanted: Sides, position: &Position) -> Option<usize> {
        if !(1..=position.n()).contains(&place) {
            return None;
        }
        let basket = position.basket_at(place);
        let sides = sides_of(position, place);
        if !position.is_empty(basket) {
            return None;
        }
        if place % 2 == 1 || sides == wanted {
            return Some(basket);
        }
        let is_spoilt = (0..2).any(|side| sides[side] && !wanted[side]);
        if is_spoilt || self.to_do.len() > 1 {
            return None;
        }
        Some(position.beside(place)[usize::from(sides[0] || !wanted[0])])
    }
}

impl Opponent for SketchPlayer {
    fn pick(&mut self, game: &Referee) -> Move {
        let position = game.position();
        if position.flaw().is_some() || game.hyeonje_started() {
            return self.afterwards.pick(game);
        }
        if game.jooyoung_moves().len() >= self.most_moves {
            return Move::Shout;
        }
        while let Some(&intent) = self.to_do.last() {
            let (place, basket) = match intent {
                Intent::Shout => return Move::Shout,
                Intent::Safe(place) => (place, self.basket_for(place, [true, true], position)),
                Intent::Unsafe(place, sides) => {
                    let planned = self.basket_for(place, sides, position);
                    (place, planned.or_else(|| nearest_unsafe(position, place, sides)))
                }
            };
            let only_prepares = basket.is_some_and(|basket| position.place_of(basket) != place);
            if !only_prepares {
                self.to_do.pop();
            }
            if let Some(basket) = basket {
                return Move::Basket(basket);
            }
        }
        self.afterwards.pick(game)
    }
}

/// The unsafe basket that is most like the planned one: the same neighbours, and then the nearest.
fn nearest_unsafe(position: &Position, place: usize, sides: Sides) -> Option<usize> {
    let unlikeness = |&basket: &usize| {
        let other = position.place_of(basket);
        (sides_of(position, other) != sides, other.abs_diff(place))
    };
    position.empty_baskets().filter(|&basket| !position.stays_safe(basket)).min_by_key(unlikeness)
}
