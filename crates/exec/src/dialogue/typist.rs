//! A judge who is a person at our own stdin, and the driver's part that passes on their lines.

use std::io::{ErrorKind, Read};
use std::time::Duration;

use anyhow::{Context, Result};
use orak_model::transcript::Side;
use orak_sandbox::{PipeReader, wait_for_any};

use super::{DialogueDriver, JudgeSide};
use crate::arbiter::{Event, JudgeExit};
use crate::meter::Activity;
use crate::pipes::BLOCK;
use crate::recorder::Recorder;

/// A program that is not seen to read, as one that polls, is given the next line after this silence.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);

pub(crate) struct Typist {
    keyboard: PipeReader,
    /// Lines that were pasted or piped wait here for their turns, so that the record has them in order.
    typed_ahead: Vec<u8>,
    is_keyboard_closed: bool,
    /// When the speech was made that the latest prompt followed.
    prompted_after: Option<Duration>,
}

impl Typist {
    pub(crate) fn new() -> Result<Self> {
        let keyboard = PipeReader::of_stdin().context("cannot read stdin")?;
        Ok(Self { keyboard, typed_ahead: Vec::new(), is_keyboard_closed: false, prompted_after: None })
    }

    /// `None` if no whole line has been typed yet. An empty one is the end of the input.
    fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            let length = match self.typed_ahead.iter().position(|&byte| byte == b'\n') {
                Some(newline) => newline + 1,
                None if self.is_keyboard_closed || self.typed_ahead.len() >= BLOCK => self.typed_ahead.len(),
                None if self.read_keyboard()? => continue,
                None => return Ok(None),
            };
            return Ok(Some(self.typed_ahead.drain(..length).collect()));
        }
    }

    /// Never waits. Says whether there was anything to read.
    fn read_keyboard(&mut self) -> Result<bool> {
        if !wait_for_any(&[Some(self.keyboard.waitable())], &[], Some(Duration::ZERO))?[0] {
            return Ok(false);
        }
        let mut block = vec![0; BLOCK];
        let size = match self.keyboard.read(&mut block) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                return Ok(false);
            }
            size => size.context("cannot read stdin")?,
        };
        self.typed_ahead.extend(&block[..size]);
        self.is_keyboard_closed = size == 0;
        if self.is_keyboard_closed && !self.typed_ahead.is_empty() {
            self.typed_ahead.push(b'\n');
        }
        Ok(true)
    }

    fn prompt_once(&mut self, spoken_at: Duration, recorder: &Recorder<'_>) {
        if self.prompted_after.replace(spoken_at) != Some(spoken_at) {
            recorder.awaits_judge();
        }
    }
}

impl DialogueDriver<'_> {
    /// Gives the contestant the next typed line, if this look found it waiting for one.
    pub(super) fn pass_on_typed_line(&mut self, contestant: Activity) -> Result<()> {
        let JudgeSide::Typed(typist) = &mut self.judge else { return Ok(()) };
        let channel = &mut self.channels[0];
        let traffic = channel.traffic();
        let now = self.started.elapsed();
        let is_reading = traffic.to_contestant.is_drained() && contestant.is_blocked_reading();
        let is_waiting = is_reading || now - self.spoken_at > LONGEST_SILENCE;
        if !is_waiting || traffic.to_judge.is_in_transit {
            return Ok(());
        }
        match typist.next_line()? {
            None => typist.prompt_once(self.spoken_at, &channel.recorder),
            Some(line) if line.is_empty() => self.tell(Event::JudgeEnded(JudgeExit::Accepted)),
            Some(line) => {
                self.spoken_at = now;
                channel.recorder.note(Side::Judge, now, &line);
                channel.contestant_pipes.inlet.send(&line);
            }
        }
        Ok(())
    }
}
