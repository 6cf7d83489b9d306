//! Our ends of the two pipes by which a program takes part in a dialogue.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_sandbox::{Abilities, PipeReader, PipeWriter, Waitable, named_pipes};

pub const BLOCK: usize = 1 << 16;
/// We take no more from one side while this much waits for the other.
const LARGEST_BACKLOG: usize = 8 << 20;

/// The named pipes of one channel, for a program that talks through those.
pub struct FifoPaths {
    /// The one that the program reads.
    pub input: PathBuf,
    pub output: PathBuf,
}

impl FifoPaths {
    /// Each path ends in `index`.
    pub fn of_channel(scratch: &Path, index: impl std::fmt::Display) -> Self {
        let [input, output] = ["in", "out"].map(|end| scratch.join(format!(".channel-{end}-{index}")));
        Self { input, output }
    }
}

/// The default is a pair with no program behind it.
#[derive(Default)]
pub(super) struct PipePair {
    pub(super) inlet: Inlet,
    pub(super) outlet: Outlet,
}

impl PipePair {
    /// Also returns the program's ends, its stdin and its stdout.
    pub(super) fn anonymous() -> io::Result<(Self, [File; 2])> {
        let (inlet, stdin) = PipeWriter::new()?;
        let (outlet, stdout) = PipeReader::new()?;
        Ok((Self::of(inlet, outlet), [stdin, stdout]))
    }

    /// For a program in a sandbox with these abilities.
    pub(super) fn named(paths: &FifoPaths, abilities: &Abilities) -> Result<Self> {
        ensure!(
            abilities.has_named_pipes,
            "this problem needs named pipes, which the {} back end lacks",
            abilities.backend
        );
        let (inlet, outlet) = named_pipes(&paths.input, &paths.output)?;
        Ok(Self::of(inlet, outlet))
    }

    fn of(inlet: PipeWriter, outlet: PipeReader) -> Self {
        Self { inlet: Inlet { pipe: Some(inlet), ..Inlet::default() }, outlet: Outlet { pipe: Some(outlet) } }
    }
}

/// A program's input. It never blocks us, and what a program no longer reads is dropped.
#[derive(Default)]
pub(super) struct Inlet {
    pipe: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    /// All that we were given for it, and the part of that which has gone into the pipe.
    offered: u64,
    piped: u64,
    is_closing: bool,
    is_dropping: bool,
}

impl Inlet {
    pub(super) fn send(&mut self, mut bytes: &[u8]) {
        self.offered += bytes.len() as u64;
        if self.backlog.is_empty() {
            bytes = &bytes[self.write(bytes)..];
        }
        if self.pipe.as_ref().is_some_and(PipeWriter::is_open) && !self.is_dropping {
            self.backlog.extend(bytes);
        }
    }

    /// Returns how much the pipe took.
    fn write(&mut self, bytes: &[u8]) -> usize {
        if bytes.is_empty() || self.is_dropping {
            return 0;
        }
        let Some(pipe) = self.pipe.as_mut() else { return 0 };
        let size = pipe.write(bytes).unwrap_or_else(|error| {
            self.is_dropping = !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted);
            0
        });
        self.piped += size as u64;
        size
    }

    /// Moves as much of the backlog into the pipe as there is room for.
    pub(super) fn flush(&mut self) {
        let mut backlog = std::mem::take(&mut self.backlog);
        while let size @ 1.. = self.write(backlog.as_slices().0) {
            backlog.drain(..size);
        }
        if !self.is_dropping {
            self.backlog = backlog;
        }
        if self.is_closing && self.backlog.is_empty() {
            self.pipe.iter_mut().for_each(PipeWriter::close);
        }
    }

    /// Ends its input, once the backlog is through.
    pub(super) fn close(&mut self) {
        self.is_closing = true;
        self.flush();
    }

    /// For a program that has ended.
    pub(super) fn drop_the_rest(&mut self) {
        self.is_dropping = true;
        self.backlog = VecDeque::new();
    }

    /// A program that opens a named pipe after we have closed it would wait for a writer for ever.
    pub(super) fn release_late_opener(&self) {
        self.pipe.iter().for_each(PipeWriter::release_late_opener);
    }

    pub(super) fn offered(&self) -> u64 {
        self.offered
    }

    /// How much the program has taken out of the pipe. Once we have closed it, that is taken to be all.
    pub(super) fn read_by_program(&self) -> u64 {
        match &self.pipe {
            Some(pipe) if self.piped > 0 => self.piped.saturating_sub(pipe.unread_bytes()),
            _ => self.piped,
        }
    }

    pub(super) fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.backlog.len() >= LARGEST_BACKLOG
    }

    /// The pipe, if we are waiting for room in it, or to close it.
    pub(super) fn blocked(&self) -> Option<Waitable<'_>> {
        if self.has_backlog() || self.is_closing { self.pipe.as_ref()?.waitable() } else { None }
    }
}

/// A program's output.
#[derive(Default)]
pub(super) struct Outlet {
    pipe: Option<PipeReader>,
}

impl Outlet {
    /// Blocks until there is output, the pipe closes or a signal comes. Only the first gives bytes.
    pub(super) fn read<'b>(&mut self, block: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let Some(pipe) = &mut self.pipe else { return Ok(&[]) };
        let size = match pipe.read(block) {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {
                return Ok(&[]);
            }
            size => size?,
        };
        if size == 0 {
            self.pipe = None;
        }
        Ok(&block[..size])
    }

    /// The pipe, until it has closed.
    pub(super) fn pipe(&self) -> Option<Waitable<'_>> {
        self.pipe.as_ref().map(PipeReader::waitable)
    }

    /// The pipe, unless the other side has no room for more.
    pub(super) fn pipe_if_room_in(&self, destination: &Inlet) -> Option<Waitable<'_>> {
        if destination.is_full() { None } else { self.pipe() }
    }

    pub(super) fn has_bytes(&self) -> bool {
        self.pipe.as_ref().is_some_and(|pipe| pipe.unread_bytes() > 0)
    }
}
