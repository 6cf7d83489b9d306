//! Timeouts for blocking calls at no cost per call. A `poll` before each `read` would slow a
//! long game by about a seventh.

use std::time::Duration;
use std::{io, mem, ptr};

/// The time between two ticks of a [`Ticker`].
pub const TICK: Duration = Duration::from_millis(10);

/// While it lives, any blocking call of this thread fails with `Interrupted` within a [`TICK`].
pub struct Ticker(libc::timer_t);

extern "C" fn do_nothing(_: libc::c_int) {}

impl Ticker {
    /// Starts ticking for the calling thread.
    pub fn start() -> io::Result<Self> {
        let period = libc::timespec { tv_sec: 0, tv_nsec: TICK.subsec_nanos().into() };
        // SAFETY: all-zero values are valid for these C structs, each pointer is to a live local,
        // and a handler that does nothing is async-signal-safe. Nothing else of ours uses SIGURG.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = do_nothing as *const () as usize;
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
}

impl Drop for Ticker {
    fn drop(&mut self) {
        // SAFETY: `start` created this timer, and it is deleted only here.
        unsafe { libc::timer_delete(self.0) };
    }
}
