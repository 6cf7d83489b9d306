//! A dialogue whose judge is a person at our own stdin. A person may take any time, so nobody is
//! ever found stuck, and the arbiter has no part in it.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use orak_model::transcript::{Listener, Pass, Side};
use orak_model::{Limits, Role, Stop};
use orak_sandbox::{Launcher, PipeReader, StderrReader, Streams, wait_for_io};

use super::Invocation;
use super::meter::Activity;
use super::pipes::{BLOCK, PipePair};
use super::recorder::Recorder;
use super::running::{EndingNotes, Launch, RunningProgram};
use crate::interrupt;

const LOOK_EVERY: Duration = Duration::from_millis(2);
const LOOK_WHILE_TYPING: Duration = Duration::from_millis(50);
/// A program that is not seen to read, as one that polls, is given the next line after this silence.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum TypingTurn {
    /// The program is working on what it was sent.
    Contestant,
    Person,
    /// The person has ended the input.
    Over,
}

struct TypedDialogue<'a> {
    program: RunningProgram<'a>,
    pipes: PipePair,
    stderr: StderrReader,
    keyboard: PipeReader,
    /// Lines that were pasted or piped wait here for their turns, so that the record has them in order.
    typed_ahead: VecDeque<u8>,
    is_keyboard_closed: bool,
    recorder: Recorder<'a>,
    listener: Option<&'a Listener>,
    turn: TypingTurn,
    started: Instant,
    spoken_at: Instant,
    printed_bytes: u64,
    block: Vec<u8>,
}

/// Sends the program a line of stdin whenever it waits for one. Ctrl-C ends it, and is no error.
pub fn play_with_typed_judge(
    launcher: &mut Launcher,
    invocation: &Invocation,
    limits: Limits,
    listener: Option<&Listener>,
) -> Result<Pass> {
    let (pipes, [stdin, stdout]) = PipePair::anonymous()?;
    let (stderr, stderr_end) = StderrReader::new()?;
    let streams = Streams { stdin: &stdin, stdout: &stdout, stderr: Some(&stderr_end) };
    let program = Launch::prepare(launcher, invocation, Role::Contestant, limits)?.start(streams)?;
    drop((stdin, stdout, stderr_end));
    let mut dialogue = TypedDialogue {
        program,
        pipes,
        stderr,
        keyboard: PipeReader::of_stdin().context("cannot read stdin")?,
        typed_ahead: VecDeque::new(),
        is_keyboard_closed: false,
        recorder: Recorder::new(listener),
        listener,
        turn: TypingTurn::Contestant,
        started: Instant::now(),
        spoken_at: Instant::now(),
        printed_bytes: 0,
        block: vec![0; BLOCK],
    };
    let stop = dialogue.hold(limits)?;
    dialogue.finish(stop)
}

impl TypedDialogue<'_> {
    /// Returns why the program is to be stopped, or `None` once it has ended.
    fn hold(&mut self, limits: Limits) -> Result<Option<Stop>> {
        while interrupt::check().is_ok() {
            self.wait_and_read()?;
            let Some(activity) = self.program.look()? else { return Ok(None) };
            if self.printed_bytes > limits.output_bytes() {
                return Ok(Some(Stop::Output));
            }
            match self.turn {
                TypingTurn::Contestant if self.awaits_input(&activity) => {
                    self.turn = TypingTurn::Person;
                    self.send_next_line();
                    if let (TypingTurn::Person, Some(listener)) = (self.turn, self.listener) {
                        listener.awaits_judge();
                    }
                }
                TypingTurn::Person => self.send_next_line(),
                TypingTurn::Over if self.spoken_at.elapsed() > limits.wall() => return Ok(Some(Stop::Wall)),
                TypingTurn::Contestant | TypingTurn::Over => {}
            }
        }
        Ok(Some(Stop::Judged))
    }

    fn awaits_input(&self, activity: &Activity) -> bool {
        let inlet = &self.pipes.inlet;
        let has_read_all = inlet.read_by_program() == inlet.offered();
        let is_reading = has_read_all && activity.is_blocked_reading();
        !self.pipes.outlet.has_bytes() && (is_reading || self.spoken_at.elapsed() > LONGEST_SILENCE)
    }

    fn wait_and_read(&mut self) -> Result<()> {
        let is_typing = self.turn == TypingTurn::Person;
        let readers = [
            self.pipes.outlet.pipe(),
            is_typing.then(|| self.keyboard.waitable()),
            self.stderr.interest().0,
            Some(self.program.end_signal()),
        ];
        let timeout = if is_typing { LOOK_WHILE_TYPING } else { LOOK_EVERY };
        let [has_printed, has_typed, ..] =
            wait_for_io(readers, &[self.pipes.inlet.blocked()], Some(timeout))?;
        self.pipes.inlet.flush();
        self.stderr.drain_some(|bytes| self.recorder.note_stderr(Side::Contestant, bytes));
        if has_printed {
            self.read_output()?;
        }
        if has_typed {
            let size = match self.keyboard.read(&mut self.block) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                size => size.context("cannot read stdin")?,
            };
            self.typed_ahead.extend(&self.block[..size]);
            self.is_keyboard_closed = size == 0;
            if self.is_keyboard_closed && !self.typed_ahead.is_empty() {
                self.typed_ahead.push_back(b'\n');
            }
        }
        Ok(())
    }

    fn read_output(&mut self) -> Result<()> {
        let bytes = self.pipes.outlet.read(&mut self.block)?;
        if bytes.is_empty() {
            return Ok(());
        }
        self.recorder.note(Side::Contestant, self.started.elapsed(), bytes);
        self.printed_bytes += bytes.len() as u64;
        if self.turn != TypingTurn::Over {
            (self.turn, self.spoken_at) = (TypingTurn::Contestant, Instant::now());
        }
        Ok(())
    }

    /// Does nothing if no whole line has been typed yet.
    fn send_next_line(&mut self) {
        let waiting = self.typed_ahead.len();
        let length = match self.typed_ahead.iter().position(|&byte| byte == b'\n') {
            Some(newline) => newline + 1,
            None if self.is_keyboard_closed || waiting >= BLOCK => waiting,
            None => return,
        };
        self.spoken_at = Instant::now();
        if length == 0 {
            self.pipes.inlet.close();
            self.turn = TypingTurn::Over;
            return;
        }
        let line: Vec<u8> = self.typed_ahead.drain(..length).collect();
        self.recorder.note(Side::Judge, self.started.elapsed(), &line);
        self.pipes.inlet.send(&line);
        self.turn = TypingTurn::Contestant;
    }

    fn finish(mut self, stop: Option<Stop>) -> Result<Pass> {
        self.program.kill()?;
        while self.pipes.outlet.has_bytes() {
            self.read_output()?;
        }
        let stderr = self.stderr.finish(|bytes| self.recorder.note_stderr(Side::Contestant, bytes));
        let end = self.program.finish(EndingNotes { stop, unflushed: None, stderr: Some(stderr) })?;
        Ok(Pass::new(self.recorder.dialogue, end))
    }
}
