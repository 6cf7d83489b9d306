//! Jooyoung, the judge's player in the egg game. A right program always beats her, so her job is
//! to find the game that a wrong one loses. `README.md` says which mistake each strategy catches.
//!
//! Start at [`seeded_suite`], a list of [`Game`]s. Each is a ring size and a named [`Strategy`],
//! and [`Game::opponent`] gives the [`Opponent`] that picks her moves. [`Script`], [`Echo`] and
//! [`Choices`] are opponents that follow a given list. [`shrink`] looks for a smaller game that
//! a contestant loses.

#![warn(missing_docs)]

mod aimed;
mod composed;
mod landmarks;
mod pool;
mod scripted;
mod seeded;
mod shrink;
mod sketch;
mod strategy;
mod suite;
mod words;

use orak_games::eggs::{Move, Referee};

pub use scripted::{Choices, Echo, Script};
pub use seeded::{seeded_suite, stress_game};
pub use shrink::{Rematch, ShrinkSettings, shrink};
pub use strategy::{Strategy, UnknownStrategy};
pub use suite::{EVERY_GAME_UP_TO, Game, composed_strategies, every_game, repeated, roster, selection};

/// Jooyoung's side of one game.
pub trait Opponent {
    /// Picks a legal move. It is only called on Jooyoung's turn, with the same game each time.
    fn pick(&mut self, game: &Referee) -> Move;
}
