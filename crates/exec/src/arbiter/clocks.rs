//! The arbiter's clocks: whose time a wait is, and what follows when a side's time is up.

use std::time::Duration;

use orak_model::Stop;

use super::channel::ChannelState;
use super::{Arbiter, InputProgress, Inquiry, JudgeExit, Party, Traffic};
use crate::meter::Activity;

/// How long a judge that was waiting for input may take to end, once that input is closed.
pub(super) const TRIAL_TIME: Duration = Duration::from_millis(250);

impl Arbiter {
    pub(super) fn note_traffic(&mut self, traffic: &[Traffic]) {
        let judge_time = self.judge_time();
        let judge = &mut self.judge;
        for (channel, &now) in self.channels.iter_mut().zip(traffic) {
            let before = std::mem::replace(&mut channel.traffic, now);
            if now.to_judge.read > before.to_judge.read {
                judge.read_at = Some(judge_time);
                judge.quiet_since = None;
                judge.has_begun = true;
            }
            if now.to_contestant.written > before.to_contestant.written {
                judge.wrote_at = Some(judge_time);
                judge.quiet_since = None;
                judge.has_begun = true;
            }
            if now.to_contestant.read > before.to_contestant.read {
                channel.printed_at_last_read = now.to_judge.written;
            }
            if now != before {
                judge.meter.note_traffic();
                channel.meter.note_traffic();
            }
        }
    }

    pub(super) fn note_looks(&mut self, now: Duration, looks: &[(Party, Activity)]) {
        for &(party, activity) in looks {
            match party {
                Party::Judge => {
                    self.judge.meter.observe(now, activity);
                    self.judge.has_begun |= activity.is_blocked_reading();
                }
                Party::Contestant(index) => {
                    self.channels[index].meter.observe(now, activity);
                    if self.judge.exit == Some(JudgeExit::Rejected) {
                        self.channels[index].cpu_at_rejection.get_or_insert(activity.cpu);
                    }
                }
            }
        }
        // While bytes are in our hands, both sides may be waiting for us. Such a look shows nothing.
        if self.channels.iter().any(|own| own.traffic.waits_for_us()) {
            self.judge.meter.note_traffic();
            self.channels.iter_mut().for_each(|channel| channel.meter.note_traffic());
            return;
        }
        self.charge_sleepers(looks);
        // On a busy machine looks are far apart, and the time up to this one may lie before its last line.
        let judge_time = self.judge_time();
        self.judge.quiet_since.get_or_insert(judge_time);
    }

    fn charge_sleepers(&mut self, looks: &[(Party, Activity)]) {
        for &(party, _) in looks {
            match party {
                Party::Judge if !self.is_judge_kept_waiting() => self.judge.meter.charge_sleep(),
                Party::Contestant(index) if !self.is_contestant_kept_waiting(index) => {
                    self.channels[index].meter.charge_sleep();
                }
                Party::Judge | Party::Contestant(_) => {}
            }
        }
    }

    /// Whether a contestant could still give the judge something that it has not got yet.
    fn can_judge_wait(&self) -> bool {
        let is_empty =
            |own: &ChannelState| own.judge_input == InputProgress::Open && own.traffic.to_judge.is_drained();
        self.channels.iter().any(is_empty)
    }

    /// Whether the judge's sleep is a wait for a contestant. If the judge has timers, that is known
    /// only while some contestant is doing something else than waiting for the judge.
    fn is_judge_kept_waiting(&self) -> bool {
        let judge = &self.judge.meter;
        let mut running = self.channels.iter().filter(|own| own.is_running());
        if judge.is_blocked_writing() {
            return running.any(|channel| channel.traffic.to_contestant.is_full);
        }
        let is_occupied =
            |channel: &ChannelState| !channel.awaits_judge() && !channel.meter.is_blocked_writing();
        self.can_judge_wait()
            && (judge.needs_input() || (judge.may_watch_input() && running.any(is_occupied)))
    }

    /// Whether a contestant's sleep is a wait for the judge, in whatever way either of them waits.
    fn is_contestant_kept_waiting(&self, index: usize) -> bool {
        let channel = &self.channels[index];
        let judge = &self.judge.meter;
        if self.judge.exit.is_some() {
            return false;
        }
        if channel.meter.is_blocked_writing() {
            return !judge.is_blocked_writing() || channel.traffic.to_judge.is_full;
        }
        // With several processes, the judge may be waiting for another one.
        let others_wait = self.channels.iter().all(|other| !other.is_running() || other.awaits_judge());
        let is_its_turn = judge.needs_input() && self.can_judge_wait() && others_wait;
        channel.awaits_judge() && !is_its_turn
    }

    fn judge_time(&self) -> Duration {
        self.judge.meter.own_time()
    }

    /// Stops the contestants that are at fault whatever the judge does.
    pub(super) fn watch_contestants(&mut self) {
        let judge_time = self.judge_time();
        for index in 0..self.channels.len() {
            let channel = &mut self.channels[index];
            if !channel.is_running() {
                continue;
            }
            channel.swamped_at = channel.is_flooding().then(|| channel.swamped_at.unwrap_or(judge_time));
            let Traffic { to_judge, to_contestant } = channel.traffic;
            let is_jammed = to_judge.is_full && to_contestant.is_full;
            if to_judge.written > self.limits.output_bytes() {
                self.stop_contestant(index, Stop::Output);
            } else if is_jammed && to_judge.read == 0 {
                // A judge that prints without end and has never read is no better than such a contestant.
                self.stop_judge(Stop::Flood);
            } else if is_jammed || channel.is_swamping(judge_time) {
                self.stop_contestant(index, Stop::Flood);
                self.stop_judge(Stop::Judged);
            } else if let Some(limit) = channel.meter.passed_limit(self.limits) {
                self.stop_contestant(index, limit);
            } else if channel.meter.is_stuck() && !channel.meter.watches_input() {
                self.stop_contestant(index, Stop::Idle);
            }
        }
    }

    pub(super) fn watch_judges_clock(&mut self) {
        if self.judge.is_being_stopped || self.inquiry.is_some() {
            return;
        }
        if self.is_judge_hung() {
            self.stop_judge(Stop::Idle);
        } else if self.judge.meter.passed_limit(self.judge_limits) == Some(Stop::Scratch) {
            self.stop_judge(Stop::Scratch);
        } else if self.judge_time() > self.judge_limits.time() {
            self.blame_for_judges_time();
        }
    }

    /// The judge's own time is up. That is a contestant's fault if it was still asking, or if it is
    /// what the judge was waiting for.
    pub(super) fn blame_for_judges_time(&mut self) {
        let recently = self.judge_time().saturating_sub(self.judge_limits.time() / 2);
        let is_recent = |time: Option<Duration>| time.is_some_and(|time| time >= recently);
        let has_backlog = self.channels.iter().any(|own| own.traffic.to_judge.unread() > 0);
        let was_kept_busy = is_recent(self.judge.read_at) && (is_recent(self.judge.wrote_at) || has_backlog);
        let mut running = self.channels.iter().filter(|channel| channel.is_running()).peekable();
        if was_kept_busy {
            self.judge.is_excused = true;
            self.stop_contestants(Stop::Deadline);
            self.stop_judge(Stop::Time);
        } else if running.peek().is_some() && running.all(ChannelState::awaits_judge) {
            self.open_inquiry(Inquiry::Standstill);
        } else {
            self.stop_judge(Stop::Time);
        }
    }
}
