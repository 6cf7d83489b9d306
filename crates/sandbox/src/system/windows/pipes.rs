//! Pipes, and waiting for them with a deadline.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
use std::path::Path;
use std::time::Duration;
use std::{ptr, thread};

use windows_sys::Win32::Foundation::{WAIT_FAILED, WAIT_OBJECT_0, WAIT_TIMEOUT};
use windows_sys::Win32::Storage::FileSystem::{ReadFile, WriteFile};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{INFINITE, WaitForMultipleObjects, WaitForSingleObject};

use super::checked;
use super::overlapped::PipeEnd;
use crate::windows::line_ends::drop_returns;

/// We learn only of whole writes that they were read. This much is what a C library reads at once.
const LONGEST_WRITE: usize = 4096;

/// Something that can become ready to be read or written.
#[derive(Clone, Copy)]
pub struct Waitable<'a>(BorrowedHandle<'a>);

impl<'a> Waitable<'a> {
    pub(crate) fn of(object: &'a impl AsHandle) -> Self {
        Self(object.as_handle())
    }

    pub(crate) fn is_ready(self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.0.as_raw_handle(), 0) == WAIT_OBJECT_0 }
    }
}

/// Waits for any of these to be ready, or for the timeout. Says which of `readers` are ready.
pub fn wait_for_any(
    readers: &[Option<Waitable<'_>>],
    writers: &[Option<Waitable<'_>>],
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let handles: Vec<_> = readers.iter().chain(writers).flatten().map(|own| own.0.as_raw_handle()).collect();
    let millis = timeout.and_then(|time| time.as_micros().div_ceil(1000).try_into().ok()).unwrap_or(INFINITE);
    if handles.is_empty() {
        thread::sleep(timeout.unwrap_or_default());
        return Ok(vec![false; readers.len()]);
    }
    // SAFETY: the list holds this many open handles.
    match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), false.into(), millis) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        WAIT_TIMEOUT => Ok(vec![false; readers.len()]),
        _ => Ok(readers.iter().map(|reader| reader.is_some_and(Waitable::is_ready)).collect()),
    }
}

/// Our end of a pipe that a program writes to. A read fails with `WouldBlock` if there is nothing, and
/// gives LF for CRLF.
pub struct PipeReader(PipeEnd);

impl PipeReader {
    /// Also returns the program's end.
    pub fn new() -> io::Result<(Self, File)> {
        PipeEnd::inbound().map(|(ours, programs)| (Self(ours), programs))
    }

    pub(crate) fn nonblocking() -> io::Result<(Self, File)> {
        Self::new()
    }

    /// Our stdin. A console cannot be waited for by the line, so a thread copies it into a pipe.
    pub fn of_stdin() -> io::Result<Self> {
        let (reader, mut writer) = Self::new()?;
        thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
        Ok(reader)
    }

    /// Ready when there are bytes, or the pipe has closed.
    pub fn waitable(&self) -> Waitable<'_> {
        if self.0.outcome(false).is_some() {
            // A read of no bytes ends when there are some. If it fails, the next real one tells why.
            // SAFETY: no request is under way, and this one has no bytes to write to.
            let _ = unsafe {
                self.0.begin(|pipe, request| ReadFile(pipe, ptr::dangling_mut(), 0, ptr::null_mut(), request))
            };
        }
        Waitable(self.0.event())
    }

    /// How many bytes wait in it.
    pub fn unread_bytes(&self) -> u64 {
        self.peek().map_or(0, |(count, _)| count.into())
    }

    /// How many bytes wait, and the first of them.
    fn peek(&self) -> io::Result<(u32, u8)> {
        let mut count = 0;
        let mut first = 0u8;
        let mut copied = 0;
        // SAFETY: the pipe is open, and the call writes one byte and two numbers to live locals.
        checked(unsafe {
            PeekNamedPipe(
                self.0.handle(),
                (&raw mut first).cast(),
                1,
                &mut copied,
                &mut count,
                ptr::null_mut(),
            )
        })?;
        Ok((count, first))
    }
}

impl Read for PipeReader {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        let wanted = match self.peek() {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(0),
            peeked => block.len().min(peeked?.0 as usize) as u32,
        };
        if wanted == 0 {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.0.cancel();
        // SAFETY: no request is under way, and we wait for this one while `block` is borrowed.
        let read = unsafe {
            self.0.begin(|pipe, request| ReadFile(pipe, block.as_mut_ptr(), wanted, ptr::null_mut(), request))
        };
        let size = match read.and_then(|()| self.0.outcome(true).unwrap_or(Ok(0))) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(0),
            size => size?,
        };
        match drop_returns(&mut block[..size], || self.peek().is_ok_and(|(_, next)| next == b'\n')) {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            kept => Ok(kept),
        }
    }
}

/// Our end of a pipe that a program reads. A write never blocks.
pub struct PipeWriter {
    /// `None` once it is closed. It comes first, so that a write ends before its bytes are dropped.
    end: Option<PipeEnd>,
    /// Those of the latest write.
    bytes: Vec<u8>,
    /// The program has closed its end without taking them.
    is_broken: Cell<bool>,
}

impl PipeWriter {
    /// Also returns the program's end.
    pub fn new() -> io::Result<(Self, File)> {
        let (ours, programs) = PipeEnd::outbound()?;
        Ok((Self { end: Some(ours), bytes: Vec::new(), is_broken: Cell::new(false) }, programs))
    }

    fn is_writing(&self) -> bool {
        let Some(end) = &self.end else { return false };
        let outcome = end.outcome(false);
        self.is_broken.set(self.is_broken.get() || matches!(outcome, Some(Err(_))));
        outcome.is_none()
    }

    /// Returns how much the pipe took.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_writing() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        if self.is_broken.get() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let end = self.end.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        self.bytes = bytes[..bytes.len().min(LONGEST_WRITE)].into();
        let start = self.bytes.as_ptr();
        let size = self.bytes.len();
        // SAFETY: no request is under way, and `bytes` stays as it is until this one has ended.
        unsafe { end.begin(|pipe, request| WriteFile(pipe, start, size as u32, ptr::null_mut(), request)) }?;
        Ok(size)
    }

    /// Ready when there is room. `None` once it is closed.
    pub fn waitable(&self) -> Option<Waitable<'_>> {
        self.end.as_ref().map(|end| Waitable(end.event()))
    }

    /// How many bytes the program has yet to take. Once it is closed, that counts as none.
    pub fn unread_bytes(&self) -> u64 {
        let is_unread = self.is_open() && (self.is_writing() || self.is_broken.get());
        if is_unread { self.bytes.len() as u64 } else { 0 }
    }

    /// Ends the program's input, once it has read what is there. If this is still [`Self::is_open`], call
    /// again when it is ready.
    pub fn close(&mut self) {
        if !self.is_writing() {
            self.end = None;
        }
    }

    /// Whether it has not been closed.
    pub fn is_open(&self) -> bool {
        self.end.is_some()
    }

    /// For a named pipe, which a program opens itself. Here there are none.
    pub fn release_late_opener(&self) {}
}

/// It needs [`crate::Abilities::has_named_pipes`], which Windows lacks: its pipes lie in no folder.
pub fn named_pipes(_input: &Path, _output: &Path) -> io::Result<(PipeWriter, PipeReader)> {
    Err(io::ErrorKind::Unsupported.into())
}
