//! Who is holding up a dialogue, and who is to blame for its end. It is a state machine with no I/O
//! and no clock: the driver tells it events and the time, and carries out its actions.
//!
//! Which of two processes exits first is a race, so the blame never depends on that. Instead each
//! side sees the end of the other's output only when it is certain what that means:
//!
//! - The judge sees it once it has read everything and waits for more. A rejection before that is
//!   about what the contestant printed. If the contestant has failed, the judge never sees it.
//! - The contestant sees it once the judge has accepted, or has closed its output and lives on.

mod channel;
mod clocks;
mod events;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use orak_model::{InputProgress, Limits, Stop};

use self::channel::ChannelState;
pub(super) use self::events::{Action, ContestantExit, Decider, Event, JudgeExit, Party, Stream, Traffic};
use super::meter::Meter;

/// How long a judge that may be at work, or may only be polling, gets to come back to its input.
const POLLING_PATIENCE: Duration = Duration::from_millis(500);
/// How long a judge gets to move on by itself, before an end of output is passed on to it or from it.
const BUSY_PATIENCE: Duration = Duration::from_millis(50);
/// A rejected contestant may run on for this long, so that the report can tell of a crash that follows.
const LAST_WORDS_CPU: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub(super) struct Arbiter {
    limits: Limits,
    judge_limits: Limits,
    judge: JudgeState,
    channels: Vec<ChannelState>,
    inquiry: Option<Inquiry>,
    actions: VecDeque<Action>,
}

#[derive(Clone, Debug, Default)]
struct JudgeState {
    meter: Meter,
    exit: Option<JudgeExit>,
    is_being_stopped: bool,
    /// Whether it has read, waited to, or written.
    has_begun: bool,
    /// Its own time when it last read something, and when it last wrote something.
    read_at: Option<Duration>,
    wrote_at: Option<Duration>,
    /// Its own time at the first look since then. `None` until that look.
    quiet_since: Option<Duration>,
    /// It ran out of time only because a contestant kept it busy.
    is_excused: bool,
}

/// Finding out why each side waits for the other. The contestants are stopped first, because
/// output that they did not flush settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Inquiry {
    /// Nothing can wake the judge either.
    Deadlock,
    /// The judge has timers, and has used up its time.
    Standstill,
    /// Its input was then closed. If it ends before its own time reaches this, it was waiting for input.
    JudgeOnTrial(Duration),
}

impl Arbiter {
    pub(super) fn new(contestants: usize, limits: Limits, judge_limits: Limits) -> Self {
        Self {
            limits,
            judge_limits,
            judge: JudgeState::default(),
            channels: vec![ChannelState::default(); contestants],
            inquiry: None,
            actions: VecDeque::new(),
        }
    }

    /// `now` is the time since the start. `traffic` has each channel as it is after the event.
    pub(super) fn handle(&mut self, now: Duration, traffic: &[Traffic], event: Event) {
        self.note_traffic(traffic);
        match event {
            Event::Looked(looks) => self.note_looks(now, &looks),
            Event::Flowed => {}
            Event::ContestantClosedOutput(index) => self.channels[index].has_closed_output = true,
            Event::JudgeClosedOutput(index) => self.channels[index].judge_closed_output_at = Some(now),
            Event::ContestantEnded(index, exit) => {
                self.channels[index].note_exit(exit, self.judge.meter.own_time())
            }
            Event::JudgeEnded(exit) => self.judge.exit = Some(exit),
        }
        self.watch_contestants();
        match self.judge.exit {
            Some(exit) => self.wind_down(exit),
            None if self.judge.is_being_stopped => {}
            None => self.watch_judge(now),
        }
    }

    pub(super) fn next_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// Whether the end of the case only waits for a look, so that one is worth taking before the next tick.
    pub(super) fn wants_early_look(&self) -> bool {
        let is_ending = |channel: &ChannelState| match self.judge.exit {
            Some(_) => channel.is_running() && !channel.is_input_closed,
            None => {
                let judge_is_silent = channel.judge_closed_output_at.is_some() && !channel.is_input_closed;
                judge_is_silent || (channel.is_mute() && channel.judge_input == InputProgress::Open)
            }
        };
        self.channels.iter().any(is_ending)
    }

    pub(super) fn judge_progress(&self) -> InputProgress {
        let furthest = self.channels.iter().map(|channel| channel.judge_input).max();
        match furthest {
            Some(InputProgress::Open) | None if !self.judge.has_begun => InputProgress::Untouched,
            _ => furthest.unwrap_or(InputProgress::Open),
        }
    }

    /// `None` until every party has ended.
    pub(super) fn decider(&self) -> Option<Decider> {
        let judge_exit = self.judge.exit?;
        if self.channels.iter().any(|channel| channel.exit.is_none()) {
            return None;
        }
        let failure_counts = |channel: &ChannelState| match judge_exit {
            JudgeExit::Accepted | JudgeExit::Dismissed => true,
            JudgeExit::Rejected => channel.judge_input != InputProgress::Open,
            JudgeExit::Failed => false,
            JudgeExit::OutOfTime => self.judge.is_excused || channel.had_unflushed(),
            JudgeExit::Idle { had_unflushed } => self.inquiry == Some(Inquiry::Deadlock) && !had_unflushed,
        };
        let at_fault =
            self.channels.iter().enumerate().filter(|(_, own)| own.has_failed() && failure_counts(own));
        // Of several processes, one that merely waited is the least likely cause.
        let first = at_fault.min_by_key(|(_, channel)| channel.merely_waited());
        Some(first.map_or(Decider::Judge, |(index, _)| Decider::Contestant(index)))
    }

    fn stop_judge(&mut self, reason: Stop) {
        if !std::mem::replace(&mut self.judge.is_being_stopped, true) {
            self.actions.push_back(Action::Stop(Party::Judge, reason));
        }
    }

    fn stop_contestant(&mut self, index: usize, reason: Stop) {
        if self.channels[index].is_running() {
            self.channels[index].is_being_stopped = true;
            self.actions.push_back(Action::Stop(Party::Contestant(index), reason));
        }
    }

    fn stop_contestants(&mut self, reason: Stop) {
        (0..self.channels.len()).for_each(|index| self.stop_contestant(index, reason));
    }

    fn close_contestant_input(&mut self, index: usize) {
        if !std::mem::replace(&mut self.channels[index].is_input_closed, true) {
            self.actions.push_back(Action::CloseContestantInput(index));
            self.channels[index].meter.note_traffic();
        }
    }

    fn close_judge_input(&mut self, index: usize) {
        if self.channels[index].judge_input == InputProgress::Open {
            let is_reading = self.judge.meter.may_watch_input();
            self.channels[index].judge_input =
                if is_reading { InputProgress::EndReached } else { InputProgress::Closed };
            self.actions.push_back(Action::CloseJudgeInput(index));
            // This may wake it, however long it has been stuck.
            self.judge.meter.note_traffic();
        }
    }

    /// The judge's own time since it last read or wrote.
    fn judge_quiet_time(&self) -> Duration {
        self.judge
            .quiet_since
            .map_or(Duration::ZERO, |since| self.judge.meter.own_time().saturating_sub(since))
    }

    /// Decides what can be decided while the judge is running.
    fn watch_judge(&mut self, now: Duration) {
        if let Some(inquiry) = self.inquiry {
            return self.inquire(inquiry);
        }
        for index in 0..self.channels.len() {
            self.pass_on_judges_end(index, now);
            self.pass_on_contestants_end(index);
        }
        if self.channels.iter().any(ChannelState::has_failed) {
            self.dismiss_judge_if_done();
        } else {
            self.look_for_deadlock();
        }
        self.watch_judges_clock();
    }

    /// An exit closes the output too, so the judge must first be seen to live on.
    fn pass_on_judges_end(&mut self, index: usize, now: Duration) {
        let Some(closed_at) = self.channels[index].judge_closed_output_at else { return };
        let is_reading = self.judge.meter.is_asleep() && self.judge.meter.watches_input();
        if is_reading || now - closed_at >= BUSY_PATIENCE {
            self.close_contestant_input(index);
        }
    }

    /// Shows the judge that a contestant has no more to say, once the judge has read all and wants more.
    fn pass_on_contestants_end(&mut self, index: usize) {
        let channel = &self.channels[index];
        let judge = &self.judge.meter;
        let has_ended_well = channel.exit == Some(ContestantExit::Clean);
        // A process that is exiting also closes its output, and may yet turn out to have failed.
        let lives_on = channel.is_running()
            && channel.has_closed_output
            && (channel.meter.is_asleep() || judge.is_stuck());
        if !(has_ended_well || lives_on) || !channel.traffic.to_judge.is_drained() {
            return;
        }
        let patience = if !self.judge.has_begun {
            // It could still fail in a way that is clearly its own fault.
            self.judge_limits.time() / 2
        } else if judge.has_threads() && judge.watches_input() {
            // Only its reader is done. Some testers fail a solution that exits before they have caught up.
            POLLING_PATIENCE
        } else if judge.may_watch_input() || judge.is_stuck() {
            BUSY_PATIENCE
        } else {
            // Unless it is seen to read, an error of its own cannot be told from one that the end caused.
            POLLING_PATIENCE
        };
        let is_waiting = judge.watches_input() && (judge.is_at_rest() || !judge.has_threads());
        if is_waiting || self.judge_quiet_time() >= patience {
            self.close_judge_input(index);
        }
    }

    /// A contestant has failed. That decides, unless the judge rejects what was printed before.
    fn dismiss_judge_if_done(&mut self) {
        let judge = &self.judge.meter;
        let failed = || self.channels.iter().filter(|channel| channel.has_failed());
        if self.channels.iter().any(|channel| channel.is_running() && !channel.meter.is_stuck()) {
            return;
        }
        let has_read_all = failed().all(|channel| channel.traffic.to_judge.is_drained());
        let is_done = if judge.sleeps_unseen() && has_read_all {
            // It may have hung. Only the end of its input can show whether it was reading.
            false
        } else if has_read_all {
            judge.surely_needs_input()
                || (judge.may_watch_input() && self.judge_quiet_time() >= POLLING_PATIENCE)
        } else {
            let is_elsewhere = judge.is_stuck() && !self.is_judge_hung();
            is_elsewhere || failed().any(|channel| channel.is_swamping(judge.own_time()))
        };
        let patience = if judge.sleeps_unseen() { POLLING_PATIENCE } else { self.judge_limits.time() / 2 };
        if is_done {
            self.stop_judge(Stop::Judged);
        } else if has_read_all && self.judge_quiet_time() >= patience {
            // It may be polling in a way that we cannot see. If it is not, it will run out of time.
            (0..self.channels.len()).for_each(|index| self.close_judge_input(index));
        }
    }

    fn look_for_deadlock(&mut self) {
        if !self.judge.meter.is_stuck() || !self.judge.meter.needs_input() || self.is_judge_hung() {
            return;
        }
        let is_stalled = |channel: &ChannelState| match channel.exit {
            None => channel.is_deadlocked(),
            Some(_) => true,
        };
        // A recorded contestant that was dismissed stands for one that is still waiting.
        let is_waiting =
            |channel: &ChannelState| matches!(channel.exit, None | Some(ContestantExit::Dismissed));
        if self.channels.iter().all(is_stalled) && self.channels.iter().any(is_waiting) {
            self.open_inquiry(Inquiry::Deadlock);
        }
    }

    /// Whether nothing can wake the judge, not even a contestant.
    fn is_judge_hung(&self) -> bool {
        let ignores_input = self.channels.iter().all(|channel| channel.traffic.to_judge.unread() > 0);
        self.judge.meter.is_stuck() && (!self.judge.meter.watches_input() || ignores_input)
    }

    fn open_inquiry(&mut self, inquiry: Inquiry) {
        self.inquiry = Some(inquiry);
        self.stop_contestants(Stop::Idle);
        self.inquire(inquiry);
    }

    fn inquire(&mut self, inquiry: Inquiry) {
        if self.channels.iter().any(|channel| channel.exit.is_none()) {
            return;
        }
        let judge = &self.judge.meter;
        let is_explained = self.channels.iter().any(ChannelState::had_unflushed);
        match inquiry {
            _ if is_explained => self.stop_judge(Stop::Judged),
            Inquiry::Deadlock => self.stop_judge(Stop::Idle),
            Inquiry::Standstill if judge.may_watch_input() => {
                self.inquiry = Some(Inquiry::JudgeOnTrial(judge.own_time() + clocks::TRIAL_TIME));
                (0..self.channels.len()).for_each(|index| self.close_judge_input(index));
            }
            Inquiry::JudgeOnTrial(until) if judge.own_time() < until => {}
            Inquiry::Standstill | Inquiry::JudgeOnTrial(_) => self.stop_judge(Stop::Time),
        }
    }

    /// The judge has ended, and the contestants are still to.
    fn wind_down(&mut self, judge_exit: JudgeExit) {
        if judge_exit == JudgeExit::OutOfTime && !self.judge.is_being_stopped {
            // The sandbox has stopped it for its CPU time.
            self.judge.is_being_stopped = true;
            self.blame_for_judges_time();
        }
        for index in 0..self.channels.len() {
            let saw_the_end = self.channels[index].judge_input != InputProgress::Open;
            match judge_exit {
                JudgeExit::Accepted => self.close_contestant_input(index),
                JudgeExit::Rejected if saw_the_end => self.close_contestant_input(index),
                JudgeExit::Rejected if self.channels[index].has_last_words(LAST_WORDS_CPU) => {}
                _ => self.stop_contestant(index, Stop::Judged),
            }
        }
    }
}
