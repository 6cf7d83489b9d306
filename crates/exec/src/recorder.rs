//! Takes down a live dialogue, and passes it on to whoever is watching.

use std::time::Duration;

use orak_model::transcript::{Dialogue, Listener, Side};

const MOST_STDERR_BYTES: usize = 16 << 20;

pub(super) struct Recorder<'a> {
    pub(super) dialogue: Dialogue,
    /// All of it or, of a flood, the later part. A tester's verdict may stand anywhere in it.
    pub(super) judge_stderr: Vec<u8>,
    listener: Option<&'a Listener>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(listener: Option<&'a Listener>) -> Self {
        Self { dialogue: Dialogue::default(), judge_stderr: Vec::new(), listener }
    }

    /// `at` is the time since the start.
    pub(super) fn note(&mut self, side: Side, at: Duration, bytes: &[u8]) {
        self.dialogue.record(side, at, bytes);
        if let Some(listener) = self.listener {
            listener.said(side, bytes);
        }
    }

    pub(super) fn awaits_judge(&self) {
        if let Some(listener) = self.listener {
            listener.awaits_judge();
        }
    }

    /// The text joins the record when its writer has ended. Until then, only its place is kept free.
    pub(super) fn note_stderr(&mut self, side: Side, bytes: &[u8]) {
        self.dialogue.end_entry();
        if side == Side::Judge {
            if self.judge_stderr.len() > MOST_STDERR_BYTES {
                self.judge_stderr.drain(..MOST_STDERR_BYTES / 2);
            }
            self.judge_stderr.extend_from_slice(bytes);
        }
        if let Some(listener) = self.listener {
            listener.said_on_stderr(side, bytes);
        }
    }
}
