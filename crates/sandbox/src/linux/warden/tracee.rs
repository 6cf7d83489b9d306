//! Stepping one traced process from stop to stop, while no program is running.

use std::fs::File;
use std::io::{self, Read};
use std::mem;
use std::os::fd::BorrowedFd;
use std::time::Instant;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::linux::warden::checked;
use crate::{Waitable, wait_for_io};

/// Why a traced process has stopped.
#[derive(Clone, Copy)]
pub(super) enum TraceStop {
    Signal(i32),
    Fork,
}

/// A process that we trace, by its id.
pub(super) struct Tracee(pub(super) i32);

impl Tracee {
    /// Waits for its next stop. Any other news of it is an error.
    pub(super) fn expect(&self, stop: TraceStop, child_events: &File, deadline: Instant) -> io::Result<()> {
        let expected = match stop {
            TraceStop::Signal(signal) => signal,
            TraceStop::Fork => libc::SIGTRAP | libc::PTRACE_EVENT_FORK << 8,
        };
        let mut status = 0;
        // SAFETY: the pointer is to a live local.
        while checked(unsafe { libc::waitpid(self.0, &mut status, libc::__WALL | libc::WNOHANG) })? == 0 {
            wait_for_news(child_events, None, deadline)?;
        }
        if libc::WIFSTOPPED(status) && status >> 8 == expected {
            return Ok(());
        }
        Err(io::Error::other("the interpreter did something unexpected"))
    }

    /// Whether it has stopped or ended since it was last waited for. This does not use up the news.
    pub(super) fn has_news(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOWAIT | libc::WNOHANG | libc::__WALL;
        // SAFETY: a zeroed `siginfo_t` is valid and live for the call, after which its `si_pid` is set.
        unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            libc::waitid(libc::P_PID, self.0 as libc::id_t, &mut info, flags) != 0 || info.si_pid() != 0
        }
    }

    /// Kills and collects it, unless it has ended already and its id may be another's.
    pub(super) fn end_if_stopped(&self) {
        if !self.has_news() {
            self.end();
        }
    }

    /// Kills and collects it. It must not have been collected before.
    pub(super) fn end(&self) {
        let Some(process) = Pid::from_raw(self.0) else { return };
        let _ = kill_process(process, Signal::KILL);
        // It may stop once more, as it exits.
        while matches!(waitpid(Some(process), WaitOptions::empty()), Ok(Some((_, status))) if status.stopped())
        {
            let _ = self.resume();
        }
    }

    pub(super) fn set_options(&self, options: i32) -> io::Result<()> {
        // SAFETY: this request takes a plain number.
        checked(unsafe { libc::ptrace(libc::PTRACE_SETOPTIONS, self.0, 0usize, options as usize) }).map(drop)
    }

    /// Lets it go on. The signal that stopped it is not delivered.
    pub(super) fn resume(&self) -> io::Result<()> {
        // SAFETY: this request takes a plain number.
        checked(unsafe { libc::ptrace(libc::PTRACE_CONT, self.0, 0usize, 0usize) }).map(drop)
    }

    /// At a [`TraceStop::Fork`], the new process.
    pub(super) fn forked_child(&self) -> io::Result<Self> {
        let mut child: libc::c_ulong = 0;
        // SAFETY: this request writes one `c_ulong`, to a live local.
        checked(unsafe { libc::ptrace(libc::PTRACE_GETEVENTMSG, self.0, 0usize, &mut child) })?;
        Ok(Self(child as i32))
    }
}

/// Waits until some child may have news or `socket` is readable.
pub(super) fn wait_for_news(
    mut child_events: &File,
    socket: Option<BorrowedFd<'_>>,
    deadline: Instant,
) -> io::Result<()> {
    let left = deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
    let [has_events, _] =
        wait_for_io([Some(Waitable::of(child_events)), socket.as_ref().map(Waitable::of)], &[], Some(left))?;
    if has_events {
        let _signals = child_events.read(&mut [0; 128])?;
    }
    Ok(())
}
