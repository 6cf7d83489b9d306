//! Problems whose cases come from a script's random draws: a short judge (`--judge`), and a generator of
//! tests for a task (`--generator`).
//!
//! A `script::DrawingScript` is such a program, built with our Python runner or C++ header. `games` searches
//! and `rerun` shrinks for either kind, and `exploration` plays every game of a judge.

mod cpp_names;
mod earlier_failures;
mod exploration;
mod export;
mod games;
mod generator;
mod judge;
mod recording;
mod referee;
mod rerun;
mod script;
mod spacing;
mod variety;

pub(crate) use self::export::{PickedTests, Player, TestPicker};
pub use self::generator::GeneratedTask;
pub use self::judge::{ScriptedJudge, judge_in};
pub use self::script::CPP_HEADER;
