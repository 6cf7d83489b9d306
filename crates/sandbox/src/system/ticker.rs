//! What wakes a thread that waits for programs, so that it can look at them.

use std::io;
use std::time::{Duration, Instant};

/// The time between two ticks of a [`Ticker`].
pub const TICK: Duration = Duration::from_millis(10);

/// Ticks for the thread that started it. On Linux's back end, a tick makes any blocking call fail with
/// `Interrupted`. On the others, each wait must be given [`Self::longest_wait`].
pub struct Ticker {
    #[cfg(target_os = "linux")]
    timer: Option<crate::linux::timer::Timer>,
}

impl Ticker {
    /// Starts ticking.
    pub fn start() -> io::Result<Self> {
        Ok(Self {
            #[cfg(target_os = "linux")]
            timer: (!crate::choice::is_portable()).then(crate::linux::timer::Timer::start).transpose()?,
        })
    }

    /// Whether a tick ends a blocking call.
    pub fn interrupts(&self) -> bool {
        !crate::choice::is_portable()
    }

    /// The time until the next tick, counted from `started`, unless that tick will end a wait by itself.
    pub fn longest_wait(&self, started: Instant) -> Option<Duration> {
        let into_tick = || Duration::from_nanos((started.elapsed().as_nanos() % TICK.as_nanos()) as u64);
        (!self.interrupts()).then(|| TICK - into_tick())
    }

    /// Whether a signal has come since the last [`Self::take_signal`], even if it interrupted no call.
    pub fn has_signal(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Some(timer) = &self.timer {
            return timer.has_signal();
        }
        false
    }

    /// Like [`Self::has_signal`], and forgets it.
    pub fn take_signal(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Some(timer) = &self.timer {
            return timer.take_signal();
        }
        false
    }
}
