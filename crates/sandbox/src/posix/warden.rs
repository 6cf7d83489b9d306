//! The helper process that starts programs and watches over them.

use std::ffi::{OsStr, c_int};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use rustix::process::Resource;

use super::group::Group;
use super::host;
use crate::remote::channel::Channel;
use crate::remote::messages::{Request, WardenMessage, WardenMode};
use crate::system::limits::{lift_soft_limits, lower};
use crate::{Ending, PipeReader, Protections, Spec, StderrReader, Waitable, wait_for_io};

pub(super) const NAME: &str = "orak-posix-warden";

/// If the judge stops asking for samples, as under Ctrl-Z, the limits are still checked this often.
const OWN_CHECK: Duration = Duration::from_millis(50);

/// The writing end of the pipe that tells of signals.
static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);

struct Server<'a> {
    channel: Channel,
    signals: PipeReader,
    mode: WardenMode,
    scratch: &'a Path,
}

/// Serves the judge until that has gone.
pub(super) fn serve(mode: &OsStr, scratch: &Path) -> io::Result<()> {
    let mode = WardenMode::named(mode).ok_or(io::ErrorKind::InvalidInput)?;
    let served = Server { channel: Channel::inherit()?, signals: take_signals()?, mode, scratch }.serve();
    // For a judge that was killed and cannot do it.
    let _ = std::fs::remove_dir_all(scratch);
    served
}

impl Server<'_> {
    fn serve(&mut self) -> io::Result<()> {
        lower(Resource::Core, 0)?;
        lift_soft_limits();
        host::prepare_warden()?;
        self.channel.send(&WardenMessage::Ready(Protections::default()), &[])?;
        loop {
            // Any other request was meant for a program that has ended since.
            if let (Request::Start { spec, brings_stderr }, fds) = self.channel.receive_surely()? {
                let ended = self.run(&spec, fds, brings_stderr);
                let message = ended.map_or_else(|error| WardenMessage::failed(&error), WardenMessage::Ended);
                self.channel.send(&message, &[])?;
            }
        }
    }

    /// Runs one program. However this returns, the program has ended.
    fn run(&mut self, spec: &Spec, mut fds: Vec<OwnedFd>, brings_stderr: bool) -> io::Result<Ending> {
        let mut stderr = StderrReader::default();
        if !brings_stderr {
            let writer: File;
            (stderr, writer) = StderrReader::new()?;
            fds.push(writer.into());
        }
        let streams = fds.try_into().map_err(|_| io::Error::other("too many open files"))?;
        let mut group = Group::start(host::command(spec, self.mode, self.scratch)?, spec, streams)?;
        self.watch(&mut group, &mut stderr)?;
        group.end();
        Ok(group.ending(stderr.finish(|_| {})))
    }

    /// Serves the judge's requests, until the program ends or is to be stopped.
    fn watch(&mut self, group: &mut Group<'_>, stderr: &mut StderrReader) -> io::Result<()> {
        let mut checked = Instant::now();
        while !group.has_ended() {
            let (stderr_pipe, pause) = stderr.interest();
            let readers = [Some(self.signals.waitable()), stderr_pipe, Some(Waitable::of(&self.channel))];
            let [has_signal, has_stderr, has_request] =
                wait_for_io(readers, &[], Some(pause.unwrap_or(OWN_CHECK)))?;
            if has_signal {
                let _signals = self.signals.read(&mut [0; 128])?;
            }
            if has_stderr {
                stderr.drain_some(|_| {});
            }
            if has_request && !matches!(self.channel.receive_surely()?.0, Request::Sample { .. }) {
                break;
            }
            if has_request || checked.elapsed() >= OWN_CHECK {
                checked = Instant::now();
                let sample = group.sample();
                // A process that has just exited would look asleep. Its ending answers the request.
                if has_request && !group.has_ended() {
                    self.channel.send(&WardenMessage::Sample(sample), &[])?;
                }
            }
        }
        Ok(())
    }
}

/// Undoes inherited signal settings, and keeps the usual signals from ending a warden. The returned pipe
/// becomes ready when one comes, as when a child exits.
fn take_signals() -> io::Result<PipeReader> {
    extern "C" fn note(_: c_int) {
        // SAFETY: `write` may be called in a handler, and reads one byte of a constant.
        unsafe { libc::write(SIGNAL_PIPE.load(Relaxed), c"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = PipeReader::new()?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    SIGNAL_PIPE.store(writer.into_raw_fd(), Relaxed);
    // SAFETY: a zeroed `sigset_t` is the empty set, the default action is sound for every signal, and the
    // handler makes one safe call. An exec resets a handler, so no program inherits it.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        for signal in [libc::SIGCHLD, libc::SIGHUP, libc::SIGINT, libc::SIGTERM, libc::SIGPIPE] {
            libc::signal(signal, note as *const () as libc::sighandler_t);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
    }
    Ok(reader)
}
