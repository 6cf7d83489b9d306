//! A dialogue with a judge that has no process: code of our own, or a person.

use anyhow::Result;
use orak_model::transcript::{Listener, Pass};
use orak_model::{Limits, Role, Wiring};
use orak_sandbox::Launcher;

use super::Invocation;
use super::dialogue::{ContestantLink, DialogueDriver, JudgeSide, Typist};
use super::running::Launch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameState {
    Open,
    /// The judge has no more to say. The contestant must still exit cleanly, and print nothing more.
    Won,
    /// Nothing that the contestant does now can change the verdict.
    Decided,
}

/// A judge that answers at once. Each method appends what the judge says to `reply`.
pub trait InProcessJudge {
    /// Called first.
    fn open(&mut self, reply: &mut Vec<u8>);
    /// Called with the contestant's output as it comes, cut anywhere, until the game is decided.
    fn hear(&mut self, bytes: &[u8], reply: &mut Vec<u8>) -> Result<()>;
    /// Called last, if the contestant exited with 0 and within its limits.
    fn hear_clean_exit(&mut self, reply: &mut Vec<u8>) -> Result<()>;
    fn state(&self) -> GameState;
}

/// The judge makes its own ruling afterwards, from what it heard and from how the contestant ended.
pub fn play_in_process(
    launcher: &mut Launcher,
    invocation: &Invocation,
    limits: Limits,
    judge: &mut dyn InProcessJudge,
    listener: Option<&Listener>,
) -> Result<Pass> {
    play(launcher, invocation, limits, JudgeSide::in_process(judge), listener)
}

/// Sends the program a line of stdin whenever it waits for one. Ctrl-C ends it, and is no error.
pub fn play_with_typed_judge(
    launcher: &mut Launcher,
    invocation: &Invocation,
    limits: Limits,
    listener: Option<&Listener>,
) -> Result<Pass> {
    play(launcher, invocation, limits, JudgeSide::Typed(Typist::new()?), listener)
}

fn play<'a>(
    launcher: &'a mut Launcher,
    invocation: &'a Invocation,
    limits: Limits,
    judge: JudgeSide<'a>,
    listener: Option<&'a Listener>,
) -> Result<Pass> {
    let launch = Launch::prepare(launcher, invocation, Role::Contestant, limits)?;
    let channel = ContestantLink::live(launch, Wiring::Stdio, listener)?;
    let mut ended = DialogueDriver::new(judge, vec![channel], limits, limits)?.run()?;
    Ok(ended.passes.remove(0))
}
