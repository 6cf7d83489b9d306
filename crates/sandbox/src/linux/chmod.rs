//! `chmod` for build scripts, which must be able to run what they have linked.
//!
//! Landlock cannot confine `chmod` to a folder, so the call itself never runs. It waits while we
//! make every file in the scratch folder executable, and then reports success. Its arguments are
//! never read, so nothing that a script names can be changed outside that folder.

use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::{io, mem};

use super::hostile_folder::make_executable;
use crate::{Scratch, Waitable, wait_for_io};

/// A thread of the judge that answers the calls of one warden's programs. Dropping it ends the thread.
pub(crate) struct ChmodService {
    /// The thread ends when this pipe closes.
    running: Option<(io::PipeWriter, JoinHandle<()>)>,
}

impl ChmodService {
    /// `calls` is the listener of the warden's seccomp filter.
    pub(crate) fn start(calls: OwnedFd, scratch: &Scratch) -> io::Result<Self> {
        let (closed, open) = io::pipe()?;
        let folder = File::open(scratch.ours())?;
        let thread = thread::Builder::new().spawn(move || {
            let path = format!("/proc/self/fd/{}", folder.as_raw_fd());
            while let Ok([has_call, false]) =
                wait_for_io([Some(Waitable::of(&calls)), Some(Waitable::of(&closed))], &[], None)
            {
                if has_call && !is_hung_up(&calls) {
                    answer(&calls, path.as_ref());
                } else if has_call {
                    return;
                }
            }
        })?;
        Ok(Self { running: Some((open, thread)) })
    }
}

impl Drop for ChmodService {
    fn drop(&mut self) {
        if let Some((open, thread)) = self.running.take() {
            drop(open);
            let _ = thread.join();
        }
    }
}

/// Whether the warden and its programs are all gone. Asking for a call could then block for ever.
fn is_hung_up(calls: &OwnedFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut state = [PollFd::new(calls, PollFlags::IN)];
    poll(&mut state, Some(&Timespec::default())).is_ok() && state[0].revents().contains(PollFlags::HUP)
}

/// A failure means that the caller has been killed, and needs no answer.
fn answer(calls: &OwnedFd, scratch: &Path) {
    // SAFETY: both structs are valid when zeroed, live for their calls, and of the types that these requests expect.
    unsafe {
        let mut call: libc::seccomp_notif = mem::zeroed();
        if libc::ioctl(calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) == 0 {
            make_executable(scratch);
            let mut success = libc::seccomp_notif_resp { id: call.id, ..mem::zeroed() };
            libc::ioctl(calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut success);
        }
    }
}
