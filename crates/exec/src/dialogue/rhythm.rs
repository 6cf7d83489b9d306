//! Tells when the next speaker is so certain that we can block in a `read` of its pipe. That saves a
//! `poll`, which is a third of our system calls. A wrong guess stalls the dialogue until the next tick.

use orak_model::transcript::Side;

/// Turns that must alternate before we first rely on it.
const FIRST_STREAK: u64 = 16;
/// Each wrong guess makes us this many times slower to rely on it again.
const CAUTION: u64 = 8;

pub(super) struct Rhythm {
    last: Side,
    streak: u64,
    needed: u64,
}

impl Rhythm {
    pub(super) fn new() -> Self {
        Self { last: Side::Contestant, streak: 0, needed: FIRST_STREAK }
    }

    pub(super) fn note(&mut self, speaker: Side) {
        if speaker != std::mem::replace(&mut self.last, speaker) {
            self.streak += 1;
            return;
        }
        if self.is_steady() {
            self.needed = self.needed.saturating_mul(CAUTION);
        }
        self.streak = 0;
    }

    /// For anything else that needs us to watch more than one pipe for a while.
    pub(super) fn interrupt(&mut self) {
        self.streak = 0;
    }

    pub(super) fn is_steady(&self) -> bool {
        self.streak >= self.needed
    }

    pub(super) fn next_speaker(&self) -> Side {
        match self.last {
            Side::Judge => Side::Contestant,
            Side::Contestant => Side::Judge,
        }
    }
}
