//! Jooyoung. A right program always beats her, so her job is to find the game that a wrong one
//! loses. `README.md` says which mistake each strategy catches.

mod composed;
mod pool;
mod scripted;
mod strategy;
mod suite;

use orak_games::eggs::{Move, Referee};

pub use scripted::{Choices, Echo, Script};
pub use strategy::{Strategy, UnknownStrategy};
pub use suite::{EVERY_GAME_UP_TO, Game, default_suite, every_game, fresh_game, roster, selection};

pub trait Opponent {
    /// Picks a legal move. It is only called on Jooyoung's turn, with the same game each time.
    fn pick(&mut self, game: &Referee) -> Move;
}
