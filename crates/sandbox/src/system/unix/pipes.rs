//! Pipes, and waiting for them with a deadline.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};

use crate::choice::is_portable;

/// Something that can become ready to be read or written.
#[derive(Clone, Copy)]
pub struct Waitable<'a>(BorrowedFd<'a>);

impl<'a> Waitable<'a> {
    pub(crate) fn of(file: &'a impl AsFd) -> Self {
        Self(file.as_fd())
    }
}

/// Waits for any of these to be ready, for a signal, or for the timeout. Says which of `readers` are ready.
pub fn wait_for_any(
    readers: &[Option<Waitable<'_>>],
    writers: &[Option<Waitable<'_>>],
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let reading = readers.iter().flatten().map(|file| PollFd::from_borrowed_fd(file.0, PollFlags::IN));
    let writing = writers.iter().flatten().map(|file| PollFd::from_borrowed_fd(file.0, PollFlags::OUT));
    let mut fds: Vec<PollFd<'_>> = reading.chain(writing).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match rustix::event::poll(&mut fds, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(readers.iter().map(|reader| reader.is_some() && ready.next() == Some(true)).collect())
}

fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

fn set_nonblocking(pipe: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(pipe, OFlags::NONBLOCK)?)
}

fn unread_bytes(pipe: &File) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}

/// Our end of a pipe that a program writes to. A read may block, or else fail with `WouldBlock`, unless
/// the pipe is ready.
pub struct PipeReader(File);

impl PipeReader {
    /// Also returns the program's end.
    pub fn new() -> io::Result<(Self, File)> {
        pipe().map(|(reader, writer)| (Self(reader), writer))
    }

    /// Like [`Self::new`], and no read blocks.
    pub(crate) fn nonblocking() -> io::Result<(Self, File)> {
        let (reader, writer) = Self::new()?;
        set_nonblocking(&reader.0)?;
        Ok((reader, writer))
    }

    /// Our stdin with no buffer, so that waiting for it tells the truth.
    pub fn of_stdin() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    /// Ready when there are bytes, or the pipe has closed.
    pub fn waitable(&self) -> Waitable<'_> {
        Waitable::of(&self.0)
    }

    /// How many bytes wait in it.
    pub fn unread_bytes(&self) -> u64 {
        unread_bytes(&self.0)
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn signal_on_input(&self, is_on: bool) -> io::Result<()> {
        crate::linux::timer::signal_on_input(&self.0, is_on)
    }
}

impl Read for PipeReader {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        self.0.read(block)
    }
}

/// Our end of a pipe that a program reads. A write never blocks.
pub struct PipeWriter {
    /// `None` once it is closed.
    pipe: Option<File>,
    /// The program's end, where only that can tell how much is unread.
    gauge: Option<File>,
    /// The reading end of a named pipe. We hold it so that nothing is lost before the program opens its own.
    named: Option<File>,
}

impl PipeWriter {
    /// Also returns the program's end.
    pub fn new() -> io::Result<(Self, File)> {
        let (reader, writer) = pipe()?;
        set_nonblocking(&writer)?;
        let gauge = is_portable().then(|| reader.try_clone()).transpose()?;
        Ok((Self { pipe: Some(writer), gauge, named: None }, reader))
    }

    /// Returns how much the pipe took.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pipe.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    /// Ready when there is room. `None` once it is closed.
    pub fn waitable(&self) -> Option<Waitable<'_>> {
        self.pipe.as_ref().map(Waitable::of)
    }

    /// How many bytes the program has yet to take. Once it is closed, that counts as none.
    pub fn unread_bytes(&self) -> u64 {
        self.gauge.as_ref().or(self.pipe.as_ref()).map_or(0, unread_bytes)
    }

    /// Ends the program's input. Some systems cannot until it has read what is there: if this is still
    /// [`Self::is_open`], call again once it is ready.
    pub fn close(&mut self) {
        self.pipe = None;
        self.gauge = None;
    }

    /// Whether it has not been closed.
    pub fn is_open(&self) -> bool {
        self.pipe.is_some()
    }

    /// A program that opens a named pipe after we have closed it would wait for a writer for ever.
    pub fn release_late_opener(&self) {
        if let (Some(named), None) = (&self.named, &self.pipe) {
            drop(writer_of(named));
        }
    }
}

/// Makes two named pipes, which a program reads and writes, and may open in either order. A read of ours
/// finds the end while there is no writer, so wait until it is ready first.
///
/// It needs [`crate::Abilities::has_named_pipes`], and nothing may be at the paths yet.
pub fn named_pipes(input: &Path, output: &Path) -> io::Result<(PipeWriter, PipeReader)> {
    let input = make_named(input)?;
    let output = make_named(output)?;
    Ok((PipeWriter { pipe: Some(writer_of(&input)?), gauge: None, named: Some(input) }, PipeReader(output)))
}

#[cfg(target_os = "linux")]
fn make_named(path: &Path) -> io::Result<File> {
    use rustix::fs::{CWD, FileType};
    rustix::fs::mknodat(CWD, path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
    open(path, OFlags::RDONLY | OFlags::NOFOLLOW)
}

#[cfg(not(target_os = "linux"))]
fn make_named(_: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Opens a named pipe for writing, whatever has become of its name.
fn writer_of(named: &File) -> io::Result<File> {
    open(format!("/proc/self/fd/{}", named.as_raw_fd()).as_ref(), OFlags::WRONLY)
}

fn open(path: &Path, flags: OFlags) -> io::Result<File> {
    Ok(rustix::fs::open(path, flags | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?.into())
}
