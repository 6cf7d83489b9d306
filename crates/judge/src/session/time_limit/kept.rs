//! A derived time limit, as the cache keeps it.

use std::time::{Duration, SystemTime};

use orak_model::results::CaseResult;
use serde::{Deserialize, Serialize};

const HOUR: Duration = Duration::from_secs(3600);

/// Load can slow a program in ways that leave no sign, so no measurement is kept for ever.
const CALM_LIFE: Duration = HOUR.saturating_mul(7 * 24);
const BUSY_LIFE: Duration = HOUR;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct KeptLimit {
    pub(super) time_ms: u64,
    expires: SystemTime,
}

impl KeptLimit {
    /// A limit that was measured on a busy machine may be too high. It is used again only once the next
    /// measurement agrees, and then not for long.
    pub(super) fn new(time_ms: u64, was_busy: bool, earlier: Option<Self>, now: SystemTime) -> Self {
        let life = if !was_busy {
            CALM_LIFE
        } else if earlier.is_some_and(|earlier| earlier.time_ms == time_ms) {
            BUSY_LIFE
        } else {
            Duration::ZERO
        };
        Self { time_ms, expires: now + life }
    }

    pub(super) fn holds_at(self, now: SystemTime) -> bool {
        now < self.expires
    }
}

/// Whether a case took much longer than its programs ran, as it does when they wait for a core.
pub(super) fn seems_held_up(case: &CaseResult) -> bool {
    case.wall_ms > 1.3 * (case.cpu_ms + case.judge_cpu_ms.unwrap_or(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_lasts_as_long_as_its_measurement_can_be_trusted() {
        let start = SystemTime::UNIX_EPOCH;
        let doubtful = KeptLimit::new(3000, true, None, start);
        for (limit, holds) in [
            (doubtful, [false, false, false]),
            (KeptLimit::new(2000, true, Some(doubtful), start), [false, false, false]),
            (KeptLimit::new(3000, true, Some(doubtful), start), [true, false, false]),
            (KeptLimit::new(2000, false, Some(doubtful), start), [true, true, false]),
        ] {
            assert_eq!([0, 2, 1000].map(|hours| limit.holds_at(start + hours * HOUR)), holds, "{limit:?}");
        }
    }
}
