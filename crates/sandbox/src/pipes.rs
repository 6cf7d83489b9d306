//! What a relay needs of pipes, beyond the standard library.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::path::Path;

use rustix::fs::{CWD, FileType, Mode, OFlags};

/// How many bytes wait in a pipe. Either end will do.
pub fn unread_bytes(pipe: impl AsFd) -> u64 {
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
