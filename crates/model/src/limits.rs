//! The limits of one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;
pub const LARGEST_SOURCE_MIB: u64 = 1;

/// What one run of a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time_ms: u64,
    /// Resident memory, over all its processes.
    pub memory_mib: u64,
    /// What it may print to stdout.
    pub output_mib: u64,
}

impl Limits {
    pub fn time(self) -> Duration {
        Duration::from_millis(self.time_ms)
    }

    /// For CPU time and idle time together. Waits for a core or for the judge do not count.
    pub fn wall(self) -> Duration {
        self.time() * 2 + Duration::from_secs(2)
    }

    pub fn memory_bytes(self) -> u64 {
        self.memory_mib.saturating_mul(MIB)
    }

    pub fn output_bytes(self) -> u64 {
        self.output_mib.saturating_mul(MIB)
    }

    pub(crate) fn is_close(self, cpu_ms: f64) -> bool {
        cpu_ms > 0.8 * self.time_ms as f64 && cpu_ms <= self.time_ms as f64
    }
}

/// Whole milliseconds, at least 1, in a number of seconds that a user gave.
pub fn millis(seconds: f64) -> u64 {
    ((seconds * 1000.0).round() as u64).max(1)
}
