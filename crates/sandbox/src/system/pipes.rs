//! Pipes, and waiting for them with a deadline.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{CWD, FileType, Mode, OFlags};

/// Something that can become ready to be read or written.
#[derive(Clone, Copy)]
pub struct Waitable<'a>(BorrowedFd<'a>);

impl<'a> Waitable<'a> {
    /// That of a file, such as a pipe's end.
    pub fn of(file: &'a impl AsFd) -> Self {
        Self(file.as_fd())
    }
}

/// A new pipe's reading end and writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// Makes reads and writes on this end of a pipe fail with `WouldBlock` instead of waiting.
pub fn set_nonblocking(pipe: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(pipe, OFlags::NONBLOCK)?)
}

/// Waits for any of these to be ready, for a signal, or for the timeout. Says which of `readers` are ready.
pub fn wait_for_io<const N: usize>(
    readers: [Option<Waitable<'_>>; N],
    writers: &[Option<Waitable<'_>>],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let ready = wait_for_any(&readers, writers, timeout)?;
    Ok(std::array::from_fn(|index| ready[index]))
}

/// Like [`wait_for_io`], for any number of readers.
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

/// How many bytes wait in a pipe. Either end will do.
pub fn unread_bytes(pipe: &File) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}

/// A named pipe that we hold open for reading, so that a writer need not wait and nothing in it is
/// lost. None of its files blocks.
pub struct NamedPipe(File);

impl NamedPipe {
    /// Nothing may be at `path` yet.
    pub fn make(path: &Path) -> io::Result<Self> {
        rustix::fs::mknodat(CWD, path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
        open(path, OFlags::RDONLY | OFlags::NOFOLLOW).map(Self)
    }

    /// Opens it for writing, whatever has become of its name.
    pub fn writer(&self) -> io::Result<File> {
        open(format!("/proc/self/fd/{}", self.0.as_raw_fd()).as_ref(), OFlags::WRONLY)
    }

    /// A read of it finds the end while there is no writer, so wait until it is ready first.
    pub fn into_reader(self) -> File {
        self.0
    }
}

fn open(path: &Path, flags: OFlags) -> io::Result<File> {
    Ok(rustix::fs::open(path, flags | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?.into())
}
