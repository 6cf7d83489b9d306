//! Takes down a live dialogue, and passes it on to whoever is watching.

use std::time::Instant;

use crate::transcript::{Dialogue, Listener, Side};

pub(super) struct Recorder<'a> {
    pub(super) dialogue: Dialogue,
    started: Instant,
    listener: Option<&'a Listener>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(listener: Option<&'a Listener>) -> Self {
        Self { dialogue: Dialogue::default(), started: Instant::now(), listener }
    }

    pub(super) fn note(&mut self, side: Side, now: Instant, bytes: &[u8]) {
        self.dialogue.record(side, now.duration_since(self.started), bytes);
        if let Some(listener) = self.listener.filter(|_| !bytes.is_empty()) {
            listener.said(side, bytes);
        }
    }
}
