//! A dialogue with a judge that is code of our own. A move costs one `read` and one `write`.

use std::time::Instant;

use anyhow::Result;
use orak_sandbox::{Launcher, Ticker};

use super::Invocation;
use super::pipes::start_piped;
use super::recorder::Recorder;
use crate::model::{Limits, Role, Stop};
use crate::transcript::{Listener, Pass, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameState {
    Open,
    /// The judge has no more to say. The contestant must still exit cleanly, and print nothing more.
    Won,
    /// Nothing that the contestant does now can change the verdict.
    Decided,
}

/// A judge that answers at once. Each method appends what the judge says to `reply`.
pub(crate) trait InProcessJudge {
    /// Called first.
    fn open(&mut self, reply: &mut Vec<u8>);
    /// Called with the contestant's output as it comes, cut anywhere.
    fn hear(&mut self, bytes: &[u8], reply: &mut Vec<u8>) -> Result<()>;
    /// Called last, if the contestant exited with 0 and within its limits.
    fn hear_clean_exit(&mut self, reply: &mut Vec<u8>) -> Result<()>;
    fn state(&self) -> GameState;
}

pub(crate) fn play_in_process(
    launcher: &mut Launcher,
    invocation: &Invocation,
    limits: Limits,
    judge: &mut impl InProcessJudge,
    listener: Option<&Listener>,
) -> Result<Pass> {
    let _ticker = Ticker::start()?;
    let mut recorder = Recorder::new(listener);
    let (mut contestant, mut inlet, mut outlet) =
        start_piped(launcher, invocation, Role::Contestant, limits)?;
    let (mut block, mut sent) = ([0; 4096], Vec::new());
    judge.open(&mut sent);
    let mut now = Instant::now();
    loop {
        if !sent.is_empty() {
            inlet.send(&sent);
            recorder.note(Side::Judge, now, &sent);
            contestant.served(now);
            sent.clear();
        }
        if judge.state() == GameState::Won || outlet.open().is_none() {
            inlet.close();
        }
        if judge.state() == GameState::Decided {
            contestant.stop(Stop::Judged);
            break;
        }
        if outlet.total() > limits.output_bytes() {
            contestant.stop(Stop::Output);
            break;
        }
        if contestant.is_due(now) {
            inlet.flush();
            contestant.look(true)?;
        }
        if contestant.is_stuck() && (inlet.is_open() || !contestant.sample.reads_input) {
            contestant.stop(Stop::Idle);
        }
        if matches!(contestant.stopped_for(), Some(Stop::Idle | Stop::Wall)) {
            contestant.look_for_unflushed(&mut inlet, &mut outlet)?;
            break;
        }
        // Once it has ended, whatever it wrote before is still to be refereed.
        match (contestant.is_running(), outlet.open()) {
            (false, None) => break,
            (false, Some(_)) => contestant.end()?,
            (true, None) => contestant.wait()?,
            (true, Some(_)) => {}
        }
        let heard = outlet.read(&mut block)?;
        now = Instant::now();
        recorder.note(Side::Contestant, now, heard);
        judge.hear(heard, &mut sent)?;
    }
    let end = contestant.finish()?;
    if end.is_clean(limits) {
        judge.hear_clean_exit(&mut sent)?;
        recorder.note(Side::Judge, now, &sent);
    }
    Ok(Pass::new(recorder.dialogue, end))
}
