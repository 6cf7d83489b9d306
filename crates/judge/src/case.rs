//! One case of any problem, and what comes of playing it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::eggs::Table;
use crate::limits::Limits;
use crate::program::Program;
use crate::station::Station;
use crate::transcript::Listener;
use crate::transcript::{Dialogue, Header, Pass, Side, Transcript};
use crate::verdict::{Ruling, Verdict};

pub(crate) trait Case: Send + Sync {
    fn name(&self) -> &Arc<str>;

    /// A contestant's fault is in the ruling. Only ours is an `Err`.
    fn play(&self, seat: &mut Seat<'_>) -> Result<Played>;

    /// A smaller case that has been played and failed in the same way.
    fn shrink(&self, _failed: &Played, _seat: &mut Seat<'_>) -> Result<Option<Played>> {
        Ok(None)
    }

    /// What to tell someone whose first failure is this case.
    fn advice(&self, _verdict: Verdict) -> Option<&'static str> {
        None
    }
}

pub(crate) type Cases = Vec<Arc<dyn Case>>;

/// A contestant, ready to play at a station.
pub(crate) struct Seat<'a> {
    pub(crate) station: &'a mut Station,
    pub(crate) program: &'a Program,
    pub(crate) limits: Limits,
    /// Whether a transcript is wanted even if the case passes.
    pub(crate) records: bool,
    /// Whether it has passed every earlier case of the default suite.
    pub(crate) passed_the_rest: bool,
    pub(crate) listener: Option<&'a Listener>,
}

pub(crate) struct Played {
    pub(crate) ruling: Ruling,
    pub(crate) transcript: Transcript,
    /// The size of the ring, or the query that was answered wrongly.
    pub(crate) n: Option<u64>,
    pub(crate) table: Option<Table>,
    /// A validator's `judgemessage.txt`.
    pub(crate) feedback: String,
}

impl Played {
    pub(crate) fn new(ruling: Ruling, header: Header, passes: Vec<Pass>) -> Self {
        Self {
            ruling,
            transcript: Transcript { header, passes, recorded: None },
            n: None,
            table: None,
            feedback: String::new(),
        }
    }
}

/// Takes down a live dialogue, and passes it on to whoever is watching.
pub(crate) struct Recorder<'a> {
    pub(crate) dialogue: Dialogue,
    started: Instant,
    listener: Option<&'a Listener>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(listener: Option<&'a Listener>) -> Self {
        Self { dialogue: Dialogue::default(), started: Instant::now(), listener }
    }

    pub(crate) fn note(&mut self, side: Side, now: Instant, bytes: &[u8]) {
        self.dialogue.record(side, now.duration_since(self.started), bytes);
        if let Some(listener) = self.listener.filter(|_| !bytes.is_empty()) {
            listener.said(side, bytes);
        }
    }
}
