//! Our ends of a program's stdin and stdout.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::Result;
use orak_sandbox::{Launcher, set_nonblocking};

use super::Invocation;
use super::watch::Watched;
use crate::model::{Limits, Role};

pub(crate) const BLOCK: usize = 1 << 16;

pub(crate) fn start_piped<'a>(
    launcher: &'a mut Launcher,
    invocation: &'a Invocation,
    role: Role,
    limits: Limits,
) -> Result<(Watched<'a>, Inlet, Outlet)> {
    let ((stdin, inlet), (outlet, stdout)) = (io::pipe()?, io::pipe()?);
    set_nonblocking(&inlet)?;
    let watched = Watched::start(launcher, invocation, role, limits, stdin.as_fd(), stdout.as_fd())?;
    Ok((watched, Inlet { pipe: Some(inlet), ..Inlet::default() }, Outlet { pipe: Some(outlet), total: 0 }))
}

/// A program's stdin. It never blocks us, and what a program no longer reads is dropped.
#[derive(Default)]
pub(crate) struct Inlet {
    pipe: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    closing: bool,
}

impl Inlet {
    pub(crate) fn send(&mut self, bytes: &[u8]) {
        if self.pipe.is_some() {
            self.backlog.extend(bytes);
            self.flush();
        }
    }

    pub(crate) fn flush(&mut self) {
        while let Some(pipe) = self.pipe.as_mut().filter(|_| !self.backlog.is_empty()) {
            match pipe.write(self.backlog.as_slices().0) {
                Ok(size) => drop(self.backlog.drain(..size)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    return;
                }
                Err(_) => *self = Self::default(),
            }
        }
        if self.closing {
            self.pipe = None;
        }
    }

    /// Ends its input, once the backlog is through.
    pub(crate) fn close(&mut self) {
        self.closing = true;
        self.flush();
    }

    /// Once it is closed, a wait on it is not stuck. A child that another of our threads is
    /// starting holds the pipe open until it execs, so the end of input can come late.
    pub(crate) fn is_open(&self) -> bool {
        self.pipe.is_some()
    }

    pub(crate) fn backlog(&self) -> usize {
        self.backlog.len()
    }

    /// The pipe, if we are waiting for room in it.
    pub(crate) fn blocked(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().filter(|_| !self.backlog.is_empty()).map(AsFd::as_fd)
    }
}

/// A program's stdout.
#[derive(Default)]
pub(crate) struct Outlet {
    pipe: Option<PipeReader>,
    total: u64,
}

impl Outlet {
    /// Blocks until there is output, the pipe closes or a tick comes. Only the first gives bytes.
    pub(crate) fn read<'b>(&mut self, block: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let Some(pipe) = &mut self.pipe else { return Ok(&[]) };
        let size = match pipe.read(block) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(&[]),
            size => size?,
        };
        if size == 0 {
            self.pipe = None;
        }
        self.total += size as u64;
        Ok(&block[..size])
    }

    /// The pipe, until it has closed.
    pub(crate) fn open(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }
}
