//! The rules of orak's three problems. Nothing here does I/O or reads a clock.

pub mod eggs;
mod random;
pub mod stones;

pub use random::Random;
