//! Timeouts for blocking calls at no cost per call. A `poll` before each `read` would slow a
//! long game by about a seventh.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, mem, ptr};

use crate::TICK;

/// While it lives, any blocking call of this thread fails with `Interrupted` within a [`TICK`].
pub(crate) struct Timer(libc::timer_t);

thread_local! {
    static WAS_SIGNALLED: AtomicBool = const { AtomicBool::new(false) };
}

extern "C" fn note_signal(_: libc::c_int) {
    WAS_SIGNALLED.with(|flag| flag.store(true, Relaxed));
}

impl Timer {
    /// Starts ticking for the calling thread.
    pub(crate) fn start() -> io::Result<Self> {
        let period = libc::timespec { tv_sec: 0, tv_nsec: TICK.subsec_nanos().into() };
        // SAFETY: all-zero values are valid for these C structs, each pointer is to a live local,
        // and the handler only stores to an atomic that needs no set-up. Nothing else of ours uses SIGURG.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = note_signal as *const () as usize;
            libc::sigaction(libc::SIGURG, &action, ptr::null_mut());
            libc::sigaddset(&mut action.sa_mask, libc::SIGURG);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &action.sa_mask, ptr::null_mut());

            let mut event: libc::sigevent = mem::zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_signo = libc::SIGURG;
            event.sigev_notify_thread_id = libc::gettid();
            let mut timer = mem::zeroed();
            if libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer) != 0 {
                return Err(io::Error::last_os_error());
            }
            let ticker = Self(timer);
            match libc::timer_settime(
                timer,
                0,
                &libc::itimerspec { it_interval: period, it_value: period },
                ptr::null_mut(),
            ) {
                0 => Ok(ticker),
                _ => Err(io::Error::last_os_error()),
            }
        }
    }

    /// Whether a signal has come since the last [`Self::take_signal`], even if it interrupted no call.
    pub(crate) fn has_signal(&self) -> bool {
        WAS_SIGNALLED.with(|flag| flag.load(Relaxed))
    }

    /// Like [`Self::has_signal`], and forgets it.
    pub(crate) fn take_signal(&self) -> bool {
        self.has_signal() && WAS_SIGNALLED.with(|flag| flag.swap(false, Relaxed))
    }
}

/// Has the kernel send this thread a ticker's signal whenever a pipe that does not block gets input.
pub(crate) fn signal_on_input(pipe: &File, is_on: bool) -> io::Result<()> {
    // From <fcntl.h>; the libc crate lacks them.
    const F_SETSIG: libc::c_int = 10;
    const F_SETOWN_EX: libc::c_int = 15;
    const F_OWNER_TID: libc::c_int = 0;
    let fd = pipe.as_raw_fd();
    let flags = libc::O_NONBLOCK | if is_on { libc::O_ASYNC } else { 0 };
    // SAFETY: the descriptor is open. `struct f_owner_ex` is two ints, which the kernel only reads.
    let has_failed = unsafe {
        let owner = [F_OWNER_TID, libc::gettid()];
        let aim_at_us = || {
            libc::fcntl(fd, F_SETOWN_EX, owner.as_ptr()) == 0 && libc::fcntl(fd, F_SETSIG, libc::SIGURG) == 0
        };
        (is_on && !aim_at_us()) || libc::fcntl(fd, libc::F_SETFL, flags) != 0
    };
    if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: `start` created this timer, and it is deleted only here.
        unsafe { libc::timer_delete(self.0) };
    }
}
