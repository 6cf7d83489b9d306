//! One program's own clock, and what it is waiting for, worked out from looks at it. No I/O.

use std::time::Duration;

use orak_model::{Limits, Stop};
use orak_sandbox::Waits;

/// The usual time between two looks.
pub(super) const TICK: Duration = Duration::from_millis(10);
/// A longer gap between looks means that we were stopped or starved ourselves.
const LONGEST_CHARGE: Duration = Duration::from_millis(100);
/// Looks that must find it unchanged before it counts as stuck. A runtime's own threads get more time.
const STUCK_LOOKS: u32 = 3;
const STUCK_LOOKS_WITH_THREADS: u32 = 15;
/// A program that has woken and gone back to sleep before this many looks in a row is polling.
const POLLING_LOOKS: u32 = 3;

/// What one look at a program saw, over all its threads and children.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Activity {
    pub(super) cpu: Duration,
    pub(super) threads: usize,
    /// `None` where the back end cannot see them.
    pub(super) waits: Option<Waits>,
    /// Where it cannot: whether the program is awake, if it can see that much.
    pub(super) is_awake: Option<bool>,
    pub(super) has_overfull_scratch: bool,
}

impl Activity {
    /// A single thread that is blocked in a read of its input.
    pub(super) const BLOCKED_READING: Self = Self {
        cpu: Duration::ZERO,
        threads: 1,
        waits: Some(Waits { runnable: false, reads_input: true, writes_output: false, settled: Some(1) }),
        is_awake: None,
        has_overfull_scratch: false,
    };

    /// Awake, and using no CPU time. Its clock stands still, and it is never stuck.
    pub(super) fn thinking() -> Self {
        Self { is_awake: Some(true), ..Self::default() }
    }

    pub(super) fn is_blocked_reading(&self) -> bool {
        self.waits.is_some_and(|waits| waits.reads_input && !waits.runnable)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meter {
    latest: Activity,
    /// Those of the latest look or, where it could not see them, the little that its CPU time tells.
    waits: Waits,
    /// Whether no bytes have passed since the latest look, so that it still holds.
    is_fresh: bool,
    looked_at: Duration,
    /// The time from the look before to the latest one.
    gap: Duration,
    idle: Duration,
    equal_looks: u32,
    /// When the run of equal looks began.
    equal_since: Duration,
    wake_ups: u32,
}

impl Meter {
    pub(super) fn observe(&mut self, now: Duration, activity: Activity) {
        let has_run = activity.cpu > self.latest.cpu;
        let waits = activity
            .waits
            .unwrap_or(Waits { runnable: activity.is_awake.unwrap_or(has_run), ..Waits::default() });
        if self.is_fresh && waits.settled.is_some() && waits.settled == self.waits.settled {
            self.equal_looks += 1;
        } else {
            self.equal_looks = u32::from(waits.settled.is_some());
            self.equal_since = now;
        }
        if !self.is_fresh || waits.settled.is_some() {
            self.wake_ups = 0;
        } else if !waits.runnable && has_run && !self.waits.runnable {
            self.wake_ups += 1;
        }
        self.gap = now.saturating_sub(self.looked_at).min(LONGEST_CHARGE);
        self.latest = activity;
        self.waits = waits;
        self.looked_at = now;
        self.is_fresh = true;
    }

    /// Called when it has read or written something, which makes the latest look stale.
    pub(super) fn note_traffic(&mut self) {
        self.is_fresh = false;
        self.equal_looks = 0;
        self.wake_ups = 0;
    }

    /// Puts the time since the look before on its clock, if it was asleep at the latest look.
    pub(super) fn charge_sleep(&mut self) {
        if !self.waits.runnable {
            self.idle += self.gap;
        }
    }

    /// CPU time and sleep, without waits for a core or for the other side.
    pub(super) fn own_time(&self) -> Duration {
        self.latest.cpu + self.idle
    }

    pub(super) fn cpu(&self) -> Duration {
        self.latest.cpu
    }

    pub(super) fn has_threads(&self) -> bool {
        self.latest.threads > 1
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.is_fresh && !self.waits.runnable
    }

    pub(super) fn is_blocked_writing(&self) -> bool {
        self.is_asleep() && self.waits.writes_output
    }

    /// Whether it was seen watching its input. It may have timers or other threads too.
    pub(super) fn watches_input(&self) -> bool {
        self.is_fresh && self.waits.reads_input
    }

    /// Like `watches_input`, but also if it keeps waking up, as it would in order to poll, or if it
    /// sleeps and we cannot see why.
    pub(super) fn may_watch_input(&self) -> bool {
        self.watches_input() || self.wake_ups >= POLLING_LOOKS || self.sleeps_unseen()
    }

    /// Whether it is asleep, and the back end cannot see why.
    pub(super) fn sleeps_unseen(&self) -> bool {
        self.latest.waits.is_none() && self.is_asleep()
    }

    /// Whether it has no timer that could wake it in time, and is reading.
    pub(super) fn needs_input(&self) -> bool {
        self.watches_input() && self.waits.settled.is_some()
    }

    /// Like `needs_input`, beyond doubt. Threads are not all seen at one instant, so they take more looks.
    pub(super) fn surely_needs_input(&self) -> bool {
        self.needs_input() && (self.latest.threads == 1 || self.is_stuck())
    }

    /// Whether no thread of it still has work to do on what it has read.
    pub(super) fn is_at_rest(&self) -> bool {
        // One thread may hand a line to another between our looks at the two. A second look shows that.
        let may_have_missed = self.has_threads() && self.equal_looks == 1;
        self.is_asleep() && !may_have_missed
    }

    /// Whether nothing but input can ever wake it.
    pub(super) fn is_stuck(&self) -> bool {
        let looks = if self.latest.threads == 1 { STUCK_LOOKS } else { STUCK_LOOKS_WITH_THREADS };
        // Looks can come early, so their number alone is not enough.
        self.equal_looks >= looks && self.looked_at - self.equal_since >= TICK * (looks - 1) - TICK / 2
    }

    /// The limit that it has passed, of those that the sandbox does not keep itself.
    pub(super) fn passed_limit(&self, limits: Limits) -> Option<Stop> {
        if self.latest.has_overfull_scratch {
            Some(Stop::Scratch)
        } else if self.own_time() > limits.wall() && self.latest.cpu <= limits.time() {
            Some(Stop::Wall)
        } else {
            None
        }
    }
}
