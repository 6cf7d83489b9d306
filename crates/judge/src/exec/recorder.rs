//! Takes down a live dialogue, and passes it on to whoever is watching.

use std::time::Duration;

use crate::transcript::{Dialogue, Listener, Side};

pub(super) struct Recorder<'a> {
    pub(super) dialogue: Dialogue,
    listener: Option<&'a Listener>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(listener: Option<&'a Listener>) -> Self {
        Self { dialogue: Dialogue::default(), listener }
    }

    /// `at` is the time since the start.
    pub(super) fn note(&mut self, side: Side, at: Duration, bytes: &[u8]) {
        self.dialogue.record(side, at, bytes);
        if let Some(listener) = self.listener {
            listener.said(side, bytes);
        }
    }

    /// The text joins the record when its writer has ended. Until then, only its place is kept free.
    pub(super) fn note_stderr(&mut self, side: Side, bytes: &[u8]) {
        self.dialogue.end_entry();
        if let Some(listener) = self.listener {
            listener.said_on_stderr(side, bytes);
        }
    }
}
