//! Opponents that follow a list, and play on sensibly where it stops fitting.

use orak_games::Random;
use orak_games::eggs::{Move, Position, Referee};

use crate::Opponent;
use crate::composed::Composed;
use crate::strategy::Style;

/// Plays any safe basket at random.
pub(crate) fn patient() -> Composed {
    Composed::new(Style::Patient, None, Random::new(0, "off script"))
}

/// Plays one branch of the tree of all games, given as a list of choices.
///
/// Choice 0 is a shout and choice `k` the `k`th empty basket. Past the end of the list she shouts.
/// Once the contestant has thrown the win away, she drops the list and plays to win.
pub struct Choices {
    choices: Vec<usize>,
    off_script: Composed,
}

impl Choices {
    /// The opponent that makes these choices in order.
    pub fn new(choices: Vec<usize>) -> Self {
        Self { choices, off_script: patient() }
    }

    /// How many choices she has at her move `depth`, from 0, in a game opened with `late`.
    pub fn count(n: usize, depth: usize) -> usize {
        n.saturating_sub(2 * depth + 2) + 1
    }
}

impl Opponent for Choices {
    fn pick(&mut self, game: &Referee) -> Move {
        let position = game.position();
        if position.flaw().is_some() || game.hyeonje_started() {
            return self.off_script.pick(game);
        }
        let choice = self.choices.get(game.jooyoung_moves().len()).copied().unwrap_or(0);
        choice
            .checked_sub(1)
            .and_then(|skipped| position.empty_baskets().nth(skipped))
            .map_or(Move::Shout, Move::Basket)
    }
}

/// Plays the given moves, good or bad. If a move's basket is full, and after the last move, she
/// plays safely at random.
pub struct Script {
    moves: Vec<Move>,
    off_script: Box<dyn Opponent>,
}

impl Script {
    /// The opponent that makes these moves in order.
    pub fn new(moves: Vec<Move>) -> Self {
        Self::then(moves, Box::new(patient()))
    }

    /// Like [`new`](Self::new), but `off_script` moves wherever the list does not.
    pub fn then(moves: Vec<Move>, off_script: Box<dyn Opponent>) -> Self {
        Self { moves, off_script }
    }
}

impl Opponent for Script {
    fn pick(&mut self, game: &Referee) -> Move {
        match self.moves.get(game.jooyoung_moves().len()) {
            Some(&Move::Shout) => Move::Shout,
            Some(&Move::Basket(basket)) if game.position().is_empty(basket) => Move::Basket(basket),
            _ => self.off_script.pick(game),
        }
    }
}

/// Repeats her side of a recorded game. If the contestant leaves the record, she keeps each
/// move's intent: safe, unsafe, or a shout in a safe position.
pub struct Echo<'a> {
    record: &'a Referee,
    on_record: bool,
    off_script: Composed,
}

impl<'a> Echo<'a> {
    /// The opponent that repeats her moves in `record`.
    pub fn new(record: &'a Referee) -> Self {
        Self { record, on_record: true, off_script: patient() }
    }

    fn same_intent(&self, recorded: Move, position: &Position) -> Option<Move> {
        let egg = position.baskets().len() + 1;
        let unsafe_since = self.record.position().flaw().map_or(usize::MAX, |flaw| flaw.egg());
        match recorded {
            _ if unsafe_since < egg => None,
            Move::Shout => Some(Move::Shout),
            Move::Basket(basket) if unsafe_since > egg => position.stays_safe(basket).then_some(recorded),
            Move::Basket(basket) => (std::iter::once(basket).chain(position.empty_baskets()))
                .find(|&basket| position.is_empty(basket) && !position.stays_safe(basket))
                .map(Move::Basket),
        }
    }
}

impl Opponent for Echo<'_> {
    fn pick(&mut self, game: &Referee) -> Move {
        let round = game.jooyoung_moves().len();
        let same_opening = game.hyeonje_started() == self.record.hyeonje_started();
        self.on_record &=
            same_opening && game.hyeonje_moves().get(round) == self.record.hyeonje_moves().get(round);
        let winning = game.position().flaw().is_some() || game.hyeonje_started();
        let play = match self.record.jooyoung_moves().get(round) {
            Some(&recorded) if self.on_record => Some(recorded),
            Some(&recorded) if same_opening && !winning => self.same_intent(recorded, game.position()),
            _ => None,
        };
        play.unwrap_or_else(|| self.off_script.pick(game))
    }
}
