//! What the arbiter knows about one contestant process and its channel to the judge.

use std::time::Duration;

use super::{ContestantExit, InputProgress, Traffic};
use crate::meter::Meter;

/// What a pipe holds. Under any other judge, a program that leaves more unread blocks the other side.
pub(super) const PIPE_CAPACITY: u64 = 1 << 16;
/// A contestant floods only if it has printed this much since it last read anything.
const FLOOD_BYTES: u64 = 4 << 20;
/// How much of its own time a judge gets to find a reason of its own to reject a flood.
const FLOOD_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(super) struct ChannelState {
    pub(super) meter: Meter,
    pub(super) traffic: Traffic,
    pub(super) exit: Option<ContestantExit>,
    pub(super) is_being_stopped: bool,
    pub(super) has_closed_output: bool,
    pub(super) is_input_closed: bool,
    pub(super) judge_closed_output_at: Option<Duration>,
    pub(super) judge_input: InputProgress,
    /// How much it had printed when it last read something.
    pub(super) printed_at_last_read: u64,
    /// The judge's own time when the contestant began to flood it, or else ended.
    pub(super) swamped_at: Option<Duration>,
    /// Its CPU time at the first look after the judge had rejected it.
    pub(super) cpu_at_rejection: Option<Duration>,
}

impl ChannelState {
    pub(super) fn note_exit(&mut self, exit: ContestantExit, judge_time: Duration) {
        self.exit = Some(exit);
        self.swamped_at.get_or_insert(judge_time);
    }

    pub(super) fn is_running(&self) -> bool {
        self.exit.is_none() && !self.is_being_stopped
    }

    /// Whether it can say no more.
    pub(super) fn is_mute(&self) -> bool {
        self.exit.is_some() || self.has_closed_output
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.exit, Some(ContestantExit::Failed | ContestantExit::Waiting { .. }))
    }

    pub(super) fn had_unflushed(&self) -> bool {
        self.exit == Some(ContestantExit::Waiting { had_unflushed: true })
    }

    pub(super) fn merely_waited(&self) -> bool {
        self.exit == Some(ContestantExit::Waiting { had_unflushed: false })
    }

    /// Whether it has read all that the judge has said, and may be waiting for more.
    pub(super) fn awaits_judge(&self) -> bool {
        let has_nothing_to_read = self.traffic.to_contestant.is_drained() && !self.is_input_closed;
        has_nothing_to_read && self.meter.may_watch_input()
    }

    /// Whether only the judge could ever wake it.
    pub(super) fn is_deadlocked(&self) -> bool {
        let is_reading = self.meter.is_stuck() && self.meter.watches_input() && !self.is_input_closed;
        // One that has closed its output may be waiting for the judge to notice.
        let is_unnoticed = self.has_closed_output && self.judge_input == InputProgress::Open;
        let is_held_up = self.traffic.to_judge.is_full && self.meter.is_blocked_writing();
        (is_reading && !is_unnoticed) || is_held_up
    }

    /// Whether it prints faster than the judge reads, and has long left the judge's replies unread.
    pub(super) fn is_flooding(&self) -> bool {
        let Traffic { to_judge, to_contestant } = self.traffic;
        to_judge.unread() >= FLOOD_BYTES
            && to_judge.written - self.printed_at_last_read >= FLOOD_BYTES
            && to_contestant.unread() >= PIPE_CAPACITY
    }

    /// Whether the judge has had its time with a flood, and is still far from the end of it.
    pub(super) fn is_swamping(&self, judge_time: Duration) -> bool {
        let Traffic { to_judge, .. } = self.traffic;
        let has_had_time = self.swamped_at.is_some_and(|since| judge_time >= since + FLOOD_PATIENCE);
        has_had_time && to_judge.read > 0 && to_judge.unread() >= PIPE_CAPACITY
    }

    /// Whether a contestant that has been rejected may still be on its way to a crash.
    pub(super) fn has_last_words(&self, most_cpu: Duration) -> bool {
        match self.cpu_at_rejection {
            None => true,
            Some(cpu) => !self.meter.is_asleep() && self.meter.cpu() < cpu + most_cpu,
        }
    }
}
