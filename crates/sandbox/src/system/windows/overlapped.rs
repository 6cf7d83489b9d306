//! Our end of a pipe, with one read or write at a time that goes on in the background.
//!
//! An anonymous pipe cannot be waited for, so each is a named one. The program's end is an ordinary file.

use std::cell::{Cell, UnsafeCell};
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, GENERIC_READ, GENERIC_WRITE, HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES,
    PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::{CreateEventW, SetEvent};

use super::{checked, owned, wide};

const CAPACITY: u32 = 1 << 16;

static PIPES_MADE: AtomicU64 = AtomicU64::new(0);

pub(super) struct PipeEnd {
    pipe: OwnedHandle,
    /// Set unless a request is under way.
    event: OwnedHandle,
    /// The system writes here until the request has ended, so it must not move.
    request: Box<UnsafeCell<OVERLAPPED>>,
    is_pending: Cell<bool>,
}

// SAFETY: the only pointer in `request` is the event's handle, which any thread may use.
unsafe impl Send for PipeEnd {}

impl PipeEnd {
    /// One that we read. Also returns the program's end.
    pub(super) fn inbound() -> io::Result<(Self, File)> {
        Self::new(PIPE_ACCESS_INBOUND, CAPACITY, GENERIC_WRITE | FILE_READ_ATTRIBUTES)
    }

    /// One that we write. It has no buffer, so a write ends when the program has read it. Nothing else
    /// tells a writer that: the pipe's own count includes the size of a read that is waiting.
    pub(super) fn outbound() -> io::Result<(Self, File)> {
        Self::new(PIPE_ACCESS_OUTBOUND, 0, GENERIC_READ | FILE_WRITE_ATTRIBUTES)
    }

    fn new(direction: u32, capacity: u32, programs_access: u32) -> io::Result<(Self, File)> {
        let name = format!(r"\\.\pipe\orak-{}-{}", std::process::id(), PIPES_MADE.fetch_add(1, Relaxed));
        let opening = direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends in a zero, the other pointers may be null, and both handles are new.
        let (pipe, event) = unsafe {
            let pipe = owned(CreateNamedPipeW(
                wide(&name).as_ptr(),
                opening,
                mode,
                1,
                capacity,
                capacity,
                0,
                ptr::null(),
            ))?;
            (pipe, owned(CreateEventW(ptr::null(), true.into(), true.into(), ptr::null()))?)
        };
        let programs = File::options().access_mode(programs_access).open(name)?;
        Ok((Self { pipe, event, request: Box::default(), is_pending: Cell::new(false) }, programs))
    }

    pub(super) fn handle(&self) -> HANDLE {
        self.pipe.as_raw_handle()
    }

    pub(super) fn event(&self) -> BorrowedHandle<'_> {
        self.event.as_handle()
    }

    /// Starts a request, with a call such as `ReadFile`.
    ///
    /// # Safety
    ///
    /// [`Self::outcome`] must have shown that none is under way. The call's buffer must last until that is
    /// so again, or until this is dropped.
    pub(super) unsafe fn begin(&self, call: impl FnOnce(HANDLE, *mut OVERLAPPED) -> i32) -> io::Result<()> {
        let event = self.event.as_raw_handle();
        // SAFETY: with no request under way, the system does not use this.
        unsafe { *self.request.get() = OVERLAPPED { hEvent: event, ..OVERLAPPED::default() } };
        match checked(call(self.handle(), self.request.get())) {
            Err(error) if error.raw_os_error() != Some(ERROR_IO_PENDING as i32) => {
                // SAFETY: the event is ours, and open.
                unsafe { SetEvent(event) };
                Err(error)
            }
            _ => {
                self.is_pending.set(true);
                Ok(())
            }
        }
    }

    /// How many bytes the request has moved, which is told once, and is 0 after that. `None` while it is under way.
    pub(super) fn outcome(&self, waits: bool) -> Option<io::Result<usize>> {
        if !self.is_pending.get() {
            return Some(Ok(0));
        }
        let mut size = 0;
        // SAFETY: `request` is the one that was begun on this pipe, and `size` is a live local.
        match checked(unsafe {
            GetOverlappedResult(self.handle(), self.request.get(), &mut size, waits.into())
        }) {
            Err(error) if error.raw_os_error() == Some(ERROR_IO_INCOMPLETE as i32) => None,
            ended => {
                self.is_pending.set(false);
                Some(ended.map(|()| size as usize))
            }
        }
    }

    /// Ends the request, if one is under way.
    pub(super) fn cancel(&self) {
        if self.outcome(false).is_none() {
            // SAFETY: `request` is the one that was begun on this pipe.
            unsafe { CancelIoEx(self.handle(), self.request.get()) };
            self.outcome(true);
        }
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        self.cancel();
    }
}
