//! The rules of orak's three built-in problems. Nothing here opens a file or reads a clock.
//!
//! - For the egg game, start at [`eggs::Referee`]. It is told both players' moves, keeps the
//!   [`eggs::Position`], and says who won.
//! - For the stone games, start at [`stones::StoneGame`]. It gives the right answers, the input
//!   format, and the test inputs as [`stones::Generator`]s.
//! - [`Random`] is the seeded stream behind every generated test.

#![warn(missing_docs)]

pub mod eggs;
mod random;
pub mod stones;

pub use random::Random;
