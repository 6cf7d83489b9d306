//! Problem 28697, Orak Go! Baskets, places and eggs all count from 1.

mod decision;
mod fault;
mod position;
mod referee;
mod search;
mod stage3;

pub use decision::{DecisionError, SEARCH_LIMIT, Winner, decide};
pub use fault::{Blunder, Fault};
pub use position::{Flaw, IllegalMove, Position, SIZES, SizeError};
pub use referee::{Move, Referee, Turn};
pub use stage3::{Triple, first_triple};
