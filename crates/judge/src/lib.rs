//! Plays submissions against a problem, and gives the verdicts.
//!
//! The entry point is [`session::Session`], which carries out one command and yields its report. It knows a
//! problem only as a [`problem::Problem`]. [`task`] makes one of a package's files, [`scripted`] of a short
//! judge or a generator, and [`sample`] of a typed dialogue. [`export`] writes a package.

pub mod export;
pub mod problem;
pub mod sample;
pub mod scripted;
pub mod session;
pub mod task;
