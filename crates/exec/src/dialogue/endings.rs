//! The driver's part that ends the parties, and tells the arbiter how each ended.

use anyhow::Result;
use orak_model::transcript::Side;
use orak_model::{InputProgress, Limits, Opinion, ProcessEnd, Stop};

use super::parties::StderrRecord;
use super::{DialogueDriver, JudgeSide, Overheard};
use crate::arbiter::{ContestantExit, Event, JudgeExit};
use crate::in_process::GameState;
use crate::pipes::PipePair;

impl DialogueDriver<'_> {
    /// Deals with each party that has ended by itself.
    pub(super) fn notice_endings(&mut self) -> Result<()> {
        for index in 0..self.channels.len() {
            if self.speaker(index, Side::Contestant).is_some_and(|speaker| speaker.program.has_ended()) {
                self.end_contestant(index, None)?;
            }
        }
        if self.judge.speaker().is_some_and(|speaker| speaker.program.has_ended()) {
            self.end_judge(None)?;
        }
        if let JudgeSide::InProcess { judge, reported, .. } = &mut self.judge
            && std::mem::replace(reported, judge.state()) != *reported
        {
            let exit = if *reported == GameState::Won { JudgeExit::Accepted } else { JudgeExit::Rejected };
            self.tell(Event::JudgeEnded(exit));
        }
        Ok(())
    }

    /// Ends a party, unless it is idle and must first be searched, and passes on all that it wrote.
    fn silence(&mut self, index: usize, side: Side, stop: Option<Stop>) -> Result<()> {
        if !matches!(stop, Some(Stop::Idle | Stop::Wall))
            && let Some(speaker) = self.speaker(index, side)
        {
            speaker.program.kill()?;
            self.pass_on_stderr(index, side);
            self.drain(index, side)?;
        }
        Ok(())
    }

    pub(super) fn end_contestant(&mut self, index: usize, stop: Option<Stop>) -> Result<()> {
        self.silence(index, Side::Contestant, stop)?;
        let channel = &mut self.channels[index];
        let Some(speaker) = channel.contestant.take() else { return Ok(()) };
        let traffic = channel.traffic();
        let record =
            StderrRecord { side: Side::Contestant, recorder: &mut channel.recorder, started: self.started };
        let mut end = speaker.finish(stop, &mut [&mut channel.contestant_pipes], record)?;
        channel.contestant_pipes.inlet.drop_the_rest();
        if end.stopped.is_none() && traffic.to_judge.written > self.limits.output_bytes() {
            end.stopped = Some(Stop::Output);
        }
        let is_waiting_for_time = matches!(end.stopped, Some(Stop::Time | Stop::Deadline | Stop::Wall));
        end.never_read =
            is_waiting_for_time && traffic.to_contestant.written > 0 && traffic.to_contestant.read == 0;
        let is_clean = end.is_clean(self.limits);
        channel.contestant_end = Some(end);
        if is_clean && let JudgeSide::InProcess { judge, reply, .. } = &mut self.judge {
            judge.hear_clean_exit(reply)?;
            self.send_reply();
        }
        if !self.judge.is_program() {
            self.tell(Event::JudgeEnded(JudgeExit::Accepted));
        }
        self.report_contestant_end(index);
        Ok(())
    }

    /// Tells the arbiter how a contestant ended, if it has.
    pub(super) fn report_contestant_end(&mut self, index: usize) {
        if let Some(end) = &self.channels[index].contestant_end {
            self.tell(Event::ContestantEnded(index, contestant_exit(end, self.limits)));
        }
    }

    pub(super) fn end_judge(&mut self, stop: Option<Stop>) -> Result<()> {
        for index in 0..self.channels.len() {
            self.silence(index, Side::Judge, stop)?;
        }
        // The arbiter must know all that it read and wrote, to say how far it had got.
        self.tell(Event::Flowed);
        let progress = self.arbiter.judge_progress();
        let placeholder = JudgeSide::Ended(ProcessEnd::default(), Opinion::Rejects);
        let (speaker, opinion_of) = match std::mem::replace(&mut self.judge, placeholder) {
            JudgeSide::Running(speaker, opinion_of) => (speaker, opinion_of),
            other => {
                self.judge = other;
                return Ok(());
            }
        };
        let (mut pipes, mut recorders): (Vec<&mut PipePair>, Vec<_>) =
            self.channels.iter_mut().map(|channel| (&mut channel.judge_pipes, &mut channel.recorder)).unzip();
        let record = StderrRecord { side: Side::Judge, recorder: recorders.remove(0), started: self.started };
        let end = speaker.finish(stop, &mut pipes, record)?;
        pipes.iter_mut().for_each(|pair| pair.inlet.drop_the_rest());
        let opinion = match opinion_of(&end, &self.overheard(progress)) {
            Opinion::Rejects if progress == InputProgress::Untouched => {
                Opinion::Fault("it gave up before it had tried to read or write".into())
            }
            opinion => opinion,
        };
        let exit = judge_exit(&end, &opinion);
        self.judge = JudgeSide::Ended(end, opinion);
        self.tell(Event::JudgeEnded(exit));
        Ok(())
    }

    fn overheard(&self, progress: InputProgress) -> Overheard<'_> {
        let mut heard = Vec::new();
        for channel in self.earlier.iter().chain(&self.channels) {
            heard.extend(channel.recorder.dialogue.all_of(Side::Contestant));
            heard.extend(&channel.recorded_output);
            heard.push(b'\n');
        }
        Overheard { progress, heard, stderr: &self.channels[0].recorder.judge_stderr }
    }
}

fn contestant_exit(end: &ProcessEnd, limits: Limits) -> ContestantExit {
    if end.stopped == Some(Stop::Idle) && end.was_reading {
        ContestantExit::Waiting { had_unflushed: end.unflushed.is_some() }
    } else if end.failure(limits).is_some() {
        ContestantExit::Failed
    } else if end.stopped.is_some() {
        ContestantExit::Dismissed
    } else {
        ContestantExit::Clean
    }
}

fn judge_exit(end: &ProcessEnd, opinion: &Opinion) -> JudgeExit {
    match (end.stopped, opinion) {
        (Some(Stop::Judged), _) => JudgeExit::Dismissed,
        (Some(Stop::Time), _) => JudgeExit::OutOfTime,
        (Some(Stop::Idle), _) => JudgeExit::Idle { had_unflushed: end.unflushed.is_some() },
        (_, Opinion::Accepts) => JudgeExit::Accepted,
        (_, Opinion::Rejects) => JudgeExit::Rejected,
        (_, Opinion::Fault(_)) => JudgeExit::Failed,
    }
}
