//! Holds a running program to the limits of its [`Spec`], in the same way for every back end.

use std::time::Duration;

use orak_model::{MOST_TASKS, Stop};

use crate::Spec;

/// A program that is out of time but still filling memory runs on, while it grows at least once
/// in this much CPU time. Otherwise a race would decide between MLE and TLE.
const GROWTH_PATIENCE: Duration = Duration::from_millis(100);
/// More for each MiB of its peak. A vector that has doubled frees half of that, and must refill it to grow.
const PATIENCE_PER_MIB: Duration = Duration::from_millis(4);
/// At most this much longer, and as much again for each 512 MiB that it holds.
const GROWTH_GRACE: Duration = Duration::from_secs(3);
const GROWTH_STEP: u64 = 4 << 20;

#[derive(Default)]
pub(crate) struct Gauge {
    pub(crate) peak_memory: u64,
    /// The memory and the CPU time at the last step of growth.
    growth: (u64, Duration),
}

impl Gauge {
    pub(crate) fn note_memory(&mut self, bytes: u64) {
        self.peak_memory = self.peak_memory.max(bytes);
    }

    /// The limit that a program with this CPU time and this many threads is to be ended for.
    pub(crate) fn passed_cap(&mut self, spec: &Spec, cpu: Duration, tasks: usize) -> Option<Stop> {
        if self.peak_memory >= self.growth.0 + GROWTH_STEP {
            self.growth = (self.peak_memory, cpu);
        }
        let patience = GROWTH_PATIENCE + PATIENCE_PER_MIB * (self.peak_memory >> 20) as u32;
        // A garbage collector that is running out of room works for seconds without growing.
        let may_overflow = cpu < self.growth.1 + patience || self.peak_memory > spec.memory_limit / 2;
        let grace = GROWTH_GRACE * (1 + (self.peak_memory >> 29) as u32);
        let growing = may_overflow && cpu < spec.cpu_limit + grace;
        if self.peak_memory > spec.memory_limit {
            Some(Stop::Memory)
        } else if tasks > MOST_TASKS {
            Some(Stop::Tasks)
        } else if cpu > spec.cpu_limit && !growing {
            Some(Stop::Time)
        } else {
            None
        }
    }
}
