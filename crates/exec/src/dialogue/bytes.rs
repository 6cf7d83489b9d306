//! The driver's part that moves bytes: from each side to the other, and into the record.

use std::time::Duration;

use anyhow::Result;
use orak_model::transcript::Side;
use orak_sandbox::wait_for_any;

use super::parties::StderrRecord;
use super::{ContestantLink, DialogueDriver, JudgeSide, Participant};
use crate::arbiter::Event;
use crate::in_process::GameState;

/// The places of a speaker's descriptors among those that we wait on.
const STDERR: usize = 0;
const END_SIGNAL: usize = 1;
const PER_SPEAKER: usize = 2;

impl<'a> DialogueDriver<'a> {
    /// Waits for anything to happen, for a tick or for `timeout`, and passes on what there is.
    pub(super) fn wait_and_pass_on(&mut self, mut timeout: Option<Duration>) -> Result<()> {
        let mut readers = Vec::new();
        let mut writers = Vec::new();
        let mut outlets = Vec::new();
        let mut speakers = Vec::new();
        for ContestantLink { contestant, contestant_pipes, judge_pipes, .. } in &mut self.channels {
            speakers.push(contestant.as_mut());
            outlets.push(contestant_pipes.outlet.pipe_if_room_in(&judge_pipes.inlet));
            outlets.push(judge_pipes.outlet.pipe_if_room_in(&contestant_pipes.inlet));
            writers.extend([contestant_pipes.inlet.blocked(), judge_pipes.inlet.blocked()]);
        }
        for speaker in speakers.into_iter().chain([self.judge.speaker()]) {
            let Some(Participant { program, stderr, .. }) = speaker else {
                readers.extend([None; PER_SPEAKER]);
                continue;
            };
            let (stderr, pause) = stderr.interest();
            timeout = [timeout, pause].into_iter().flatten().min();
            readers.extend([stderr, Some(program.end_signal())]);
        }
        let first_outlet = readers.len();
        readers.extend(outlets);
        let ready = wait_for_any(&readers, &writers, timeout)?;

        let (speakers, outlets) = ready.split_at(first_outlet);
        for (index, ready) in speakers.chunks(PER_SPEAKER).enumerate() {
            self.serve_speaker(index, ready)?;
        }
        for (index, ready) in outlets.chunks(2).enumerate() {
            self.channels[index].contestant_pipes.inlet.flush();
            self.channels[index].judge_pipes.inlet.flush();
            for (side, &is_ready) in [Side::Contestant, Side::Judge].into_iter().zip(ready) {
                if is_ready {
                    self.pass_on(index, side)?;
                }
            }
        }
        Ok(())
    }

    /// `index` counts the contestants, and then the judge.
    fn serve_speaker(&mut self, index: usize, ready: &[bool]) -> Result<()> {
        let (channel, side) =
            if index < self.channels.len() { (index, Side::Contestant) } else { (0, Side::Judge) };
        if ready[STDERR] {
            self.pass_on_stderr(channel, side);
        }
        match self.speaker(channel, side) {
            Some(speaker) if ready[END_SIGNAL] => speaker.program.wait(),
            _ => Ok(()),
        }
    }

    pub(super) fn speaker(&mut self, channel: usize, side: Side) -> Option<&mut Participant<'a>> {
        match side {
            Side::Judge => self.judge.speaker(),
            Side::Contestant => self.channels[channel].contestant.as_mut(),
        }
    }

    pub(super) fn pass_on_stderr(&mut self, index: usize, side: Side) {
        let channel = &mut self.channels[index];
        let speaker = match side {
            Side::Judge => self.judge.speaker(),
            Side::Contestant => channel.contestant.as_mut(),
        };
        let mut record = StderrRecord { side, recorder: &mut channel.recorder, started: self.started };
        if speaker.is_some_and(|speaker| speaker.pass_on_stderr(&mut record)) {
            self.rhythm.interrupt();
        }
    }

    /// Follows a steady dialogue with one `read` and one `write` a turn, until anything else needs us.
    pub(super) fn follow_rhythm(&mut self) -> Result<()> {
        self.signal_on_stderr(true)?;
        self.is_following = true;
        while self.can_follow_rhythm() && !self.ticker.take_signal() {
            if !self.pass_on(0, self.rhythm.next_speaker())? {
                break;
            }
        }
        self.is_following = false;
        self.signal_on_stderr(false)
    }

    pub(super) fn can_follow_rhythm(&self) -> bool {
        let [channel] = &self.channels[..] else { return false };
        let contestant = &channel.contestant_pipes;
        let judge = &channel.judge_pipes;
        let can_judge_go_on = match &self.judge {
            JudgeSide::InProcess { judge, .. } => judge.state() == GameState::Open,
            JudgeSide::Running(..) => judge.outlet.pipe().is_some() && !judge.inlet.has_backlog(),
            JudgeSide::Typed(_) | JudgeSide::Ended(..) => false,
        };
        self.rhythm.is_steady()
            && self.has_blocking_pipes
            && self.ticker.interrupts()
            && can_judge_go_on
            && contestant.outlet.pipe().is_some()
            && !contestant.inlet.has_backlog()
            && judge.inlet.offered() <= self.limits.output_bytes()
    }

    /// While we block on one pipe, a write to either side's stderr must wake us too.
    fn signal_on_stderr(&mut self, is_wanted: bool) -> Result<()> {
        for side in [Side::Contestant, Side::Judge] {
            if let Some(speaker) = self.speaker(0, side) {
                speaker.stderr.signal_this_thread(is_wanted)?;
            }
        }
        Ok(())
    }

    /// Reads once from one side, and gives the bytes to the other. Says whether there were any.
    pub(super) fn pass_on(&mut self, index: usize, side: Side) -> Result<bool> {
        let mut block = std::mem::take(&mut self.block);
        let bytes = self.channels[index].outlet(side).read(&mut block)?;
        let has_bytes = !bytes.is_empty();
        if has_bytes {
            // What it wrote to stderr before it spoke belongs before these bytes.
            let is_signalled = self.is_following && self.ticker.has_signal();
            let is_unwatched = |speaker: &mut Participant<'_>| is_signalled || speaker.stderr.is_pausing();
            if self.speaker(index, side).is_some_and(is_unwatched) {
                self.pass_on_stderr(index, side);
            }
            self.deliver(index, side, bytes)?;
        } else if self.channels[index].outlet(side).pipe().is_none() {
            self.tell(match side {
                Side::Judge => Event::JudgeClosedOutput(index),
                Side::Contestant => Event::ContestantClosedOutput(index),
            });
        }
        self.block = block;
        Ok(has_bytes)
    }

    fn deliver(&mut self, index: usize, side: Side, bytes: &[u8]) -> Result<()> {
        let channel = &mut self.channels[index];
        self.spoken_at = self.started.elapsed();
        self.rhythm.note(side);
        match side {
            Side::Judge => channel.contestant_pipes.inlet.send(bytes),
            Side::Contestant => channel.judge_pipes.inlet.send(bytes),
        }
        channel.recorder.note(side, self.spoken_at, bytes);
        match &mut self.judge {
            JudgeSide::InProcess { judge, reply, .. } if judge.state() != GameState::Decided => {
                judge.hear(bytes, reply)?;
                self.send_reply();
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the contestant what a judge in this process has just said.
    pub(super) fn send_reply(&mut self) {
        let JudgeSide::InProcess { reply, .. } = &mut self.judge else { return };
        // Whether or not it has replied, the contestant is the only one to wait for.
        self.rhythm.note(Side::Judge);
        if !reply.is_empty() {
            self.channels[0].contestant_pipes.inlet.send(reply);
            self.channels[0].recorder.note(Side::Judge, self.spoken_at, reply);
            reply.clear();
        }
    }
}
