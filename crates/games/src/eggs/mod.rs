//! Problem 28697, Orak Go! The contestant plays Hyeonje, and the judge plays Jooyoung.
//!
//! They take turns to put eggs into a ring of baskets, until one shouts or the ring is full. That
//! makes one of them the *seeker*, and the other the *adjuster*, who places any eggs that are left.
//! *Stage 3* then checks each egg in turn and swaps its neighbours. The seeker wins if some egg lies
//! between a smaller and a larger one. A position is *safe* if the adjuster can still avoid that.
//!
//! [`Referee`] follows a whole game, and [`decide`] settles one [`Position`]. Baskets, places and
//! eggs all count from 1.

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
pub use stage3::first_triple;
