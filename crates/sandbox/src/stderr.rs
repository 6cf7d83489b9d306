//! Drains a program's stderr, however much there is, and keeps both ends of it.

use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use crate::{PipeReader, Waitable};

const HEAD: usize = 3072;
const TAIL: usize = 3072;
const BLOCK: usize = 1 << 16;
/// Waking for every small write would charge the program two context switches for each.
const PAUSE: Duration = Duration::from_millis(1);

/// Our end of a program's stderr. It never blocks.
#[derive(Default)]
pub struct StderrReader {
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    has_gap: bool,
    paused_at: Option<Instant>,
}

impl StderrReader {
    /// Also returns the program's end.
    pub fn new() -> io::Result<(Self, File)> {
        let (pipe, writer) = PipeReader::nonblocking()?;
        Ok((Self { pipe: Some(pipe), ..Self::default() }, writer))
    }

    /// What to wait for next: the pipe, or else the end of a pause after a small write.
    pub fn interest(&mut self) -> (Option<Waitable<'_>>, Option<Duration>) {
        self.paused_at.take_if(|since| since.elapsed() >= PAUSE);
        match self.paused_at {
            Some(_) => (None, Some(PAUSE)),
            None => (self.pipe.as_ref().map(PipeReader::waitable), None),
        }
    }

    /// Whether the last [`Self::interest`] left the pipe out.
    pub fn is_pausing(&self) -> bool {
        self.paused_at.is_some()
    }

    /// While this is on, a write to the pipe interrupts this thread as a [`crate::Ticker`]'s tick does.
    /// It is only for a ticker that [interrupts](crate::Ticker::interrupts).
    pub fn signal_this_thread(&self, is_on: bool) -> io::Result<()> {
        match &self.pipe {
            #[cfg(target_os = "linux")]
            Some(pipe) => pipe.signal_on_input(is_on),
            _ if is_on && cfg!(not(target_os = "linux")) => Err(io::ErrorKind::Unsupported.into()),
            _ => Ok(()),
        }
    }

    /// Reads once, and shows `visit` what came, if anything did. Returns whether there may be more.
    pub fn drain_some(&mut self, visit: impl FnOnce(&[u8])) -> bool {
        let Some(pipe) = &mut self.pipe else { return false };
        // Sized by what is there: most reads find nothing, and a whole block is slow to clear.
        let mut block = vec![0; (pipe.unread_bytes() as usize).clamp(1, BLOCK)];
        let Ok(size) = pipe.read(&mut block) else { return false };
        if size == 0 {
            self.pipe = None;
            return false;
        }
        visit(&block[..size]);
        self.paused_at = (size < BLOCK / 16).then(Instant::now);
        self.kept.extend_from_slice(&block[..size]);
        if self.kept.len() > HEAD + TAIL {
            self.kept.drain(HEAD..self.kept.len() - TAIL);
            self.has_gap = true;
        }
        true
    }

    /// Drops what is in the pipe now.
    pub fn discard_pending(&mut self) {
        if let Some(pipe) = &mut self.pipe {
            let pending = pipe.unread_bytes();
            let _ = io::copy(&mut pipe.take(pending), &mut io::sink());
        }
    }

    /// For a program that has ended: drains the rest, and returns the start and the end of it all.
    pub fn finish(mut self, mut visit: impl FnMut(&[u8])) -> Vec<u8> {
        while self.drain_some(&mut visit) {}
        if self.has_gap {
            self.kept.splice(HEAD..HEAD, *b"\n[...]\n");
        }
        self.kept
    }
}
