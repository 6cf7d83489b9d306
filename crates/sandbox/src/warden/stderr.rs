//! Drains a program's stderr, however much there is, and keeps both ends of it.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

const HEAD: usize = 3072;
const TAIL: usize = 3072;
const BLOCK: usize = 1 << 16;
/// Waking for every small write would charge the program two context switches for each.
const PAUSE: Duration = Duration::from_millis(1);

pub(super) struct Stderr {
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    has_gap: bool,
    pausing: bool,
}

impl Stderr {
    pub(super) fn new() -> io::Result<(Self, OwnedFd)> {
        let (pipe, writer) = io::pipe()?;
        crate::host::set_nonblocking(&pipe)?;
        Ok((Self { pipe: Some(pipe), kept: Vec::new(), has_gap: false, pausing: false }, writer.into()))
    }

    /// What to wait for next: the pipe, or else the end of a pause.
    pub(super) fn interest(&mut self) -> (Option<BorrowedFd<'_>>, Option<Duration>) {
        match std::mem::take(&mut self.pausing) {
            true => (None, Some(PAUSE)),
            false => (self.pipe.as_ref().map(AsFd::as_fd), None),
        }
    }

    /// Returns whether there may be more.
    pub(super) fn drain_some(&mut self) -> bool {
        let Some(pipe) = &mut self.pipe else { return false };
        let mut block = [0; BLOCK];
        let Ok(size) = pipe.read(&mut block) else { return false };
        if size == 0 {
            self.pipe = None;
            return false;
        }
        self.pausing = size < BLOCK / 16;
        self.kept.extend_from_slice(&block[..size]);
        if self.kept.len() > HEAD + TAIL {
            self.kept.drain(HEAD..self.kept.len() - TAIL);
            self.has_gap = true;
        }
        true
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        while self.drain_some() {}
        if self.has_gap {
            self.kept.splice(HEAD..HEAD, *b"\n[...]\n");
        }
        self.kept
    }
}
