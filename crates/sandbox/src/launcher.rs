//! The judge's side of a warden.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::channel::Channel;
use crate::chmod::ChmodService;
use crate::messages::{Ending, Protections, Request, Sample, Spec, WardenMessage};
use crate::options::StartOptions;
use crate::scratch::Scratch;
use crate::warden::{self, WardenMode};

/// A warden that is setting itself up. Dropping it ends the warden.
pub struct Warden {
    channel: Channel,
    process: Child,
    folder: TempDir,
}

impl Warden {
    /// Does not wait, so that the judge can get on with its own start meanwhile. With `confine`, it
    /// sets up every protection that the host allows. The running binary must call
    /// [`crate::serve_if_warden`] first thing in `main`.
    pub fn start(confine: bool, core: usize) -> io::Result<Self> {
        let mode = if confine { WardenMode::Confined } else { WardenMode::Free };
        Self::start_in(Scratch::make_folder()?, mode, core)
    }

    /// A warden for a build script, on the caller's core. Its programs can also make symbolic links
    /// and run the files that they make. Its scratch folder is `stem` with a random ending, a path
    /// that is free again once the warden is dropped: the build can be kept there.
    pub fn start_for_script(confine: bool, stem: &Path) -> io::Result<Self> {
        let mode = if confine { WardenMode::Script } else { WardenMode::Free };
        Self::start_in(Scratch::make_folder_like(stem)?, mode, rustix::thread::sched_getcpu())
    }

    fn start_in(folder: TempDir, mode: WardenMode, core: usize) -> io::Result<Self> {
        let (channel, far_end) = Channel::pair()?;
        let settings = warden::SETTINGS.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let process = Command::new("/proc/self/exe")
            .arg0(warden::NAME)
            .args([mode.word(), &core.to_string()])
            .arg(folder.path())
            .env_clear()
            .envs(settings)
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of Ctrl-C and of signals to our group, so that it can clean up after them.
            .process_group(0)
            .spawn()?;
        Ok(Self { channel, process, folder })
    }

    /// Waits until the warden has set itself up.
    pub fn ready(mut self) -> io::Result<Launcher> {
        match self.channel.receive_surely()? {
            (WardenMessage::Ready(protections), mut fds) if !fds.is_empty() => {
                let scratch = Scratch::new(self.folder.path().into(), fds.remove(0));
                let chmods = fds.pop().map(|calls| ChmodService::start(calls, &scratch)).transpose()?;
                Ok(Launcher { scratch, warden: self, protections, _chmods: AssertUnwindSafe(chmods) })
            }
            (reply, _) => Err(failure(reply)),
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}

/// Runs programs one at a time, on its warden's core.
pub struct Launcher {
    scratch: Scratch,
    warden: Warden,
    protections: Protections,
    /// It is only ever dropped, so a panic cannot leave it half changed.
    _chmods: AssertUnwindSafe<Option<ChmodService>>,
}

impl Launcher {
    /// What the host allowed the warden to set up.
    pub fn protections(&self) -> &Protections {
        &self.protections
    }

    /// The folder that its programs may write to.
    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Does not wait for the start: if that fails, the pipes close and the next call on the process says why.
    pub fn start(
        &mut self,
        spec: Spec,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> io::Result<Process<'_>> {
        self.start_with(spec, StartOptions::default(), stdin, stdout)
    }

    /// Like [`Self::start`], with further settings.
    pub fn start_with(
        &mut self,
        spec: Spec,
        options: StartOptions<'_>,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> io::Result<Process<'_>> {
        let StartOptions { mut descriptors, stderr, settings } = options;
        descriptors.splice(..0, stderr);
        let request = Request::Start { spec, settings, passed: descriptors.len() };
        self.warden.channel.send(&request, &[&[stdin, stdout], &descriptors[..]].concat())?;
        Ok(Process { launcher: self, over: false, ending: None, made_huge_request: false })
    }

    /// Tells its warden to end, without waiting. No program can be started afterwards. Dropping a
    /// launcher waits for its warden, so several end sooner if all are dismissed first.
    pub fn dismiss(&mut self) {
        // Unlike the warden, we can undo the modes that a program left.
        let _ = self.scratch.clear();
        self.warden.channel.close();
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.dismiss();
    }
}

fn failure(reply: WardenMessage) -> io::Error {
    match reply {
        WardenMessage::Failed { message, errno } => io::Error::new(
            errno.map_or(io::ErrorKind::Other, |errno| io::Error::from_raw_os_error(errno).kind()),
            message,
        ),
        _ => io::Error::other("the sandbox's helper process answered out of turn"),
    }
}

/// A started program. Dropping it ends the program and all its children.
pub struct Process<'a> {
    launcher: &'a mut Launcher,
    over: bool,
    ending: Option<Ending>,
    made_huge_request: bool,
}

impl Process<'_> {
    /// Its ending, once a call here has learnt of it.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Once it has ended: whether it asked for a gibibyte or more of memory in one call, which the
    /// kernel may have refused. `None` if that cannot be seen, as without tracing.
    pub fn made_huge_request(&self) -> Option<bool> {
        let Protections { tracing, seccomp, .. } = self.launcher.protections;
        (tracing && seccomp).then_some(self.made_huge_request)
    }

    /// The folder that it may write to.
    pub fn scratch(&self) -> &Scratch {
        &self.launcher.scratch
    }

    /// Blocks until it has ended or a [`crate::Ticker`] ticks.
    pub fn wait(&mut self) -> io::Result<()> {
        if self.over {
            return Ok(());
        }
        match self.launcher.warden.channel.receive() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
            received => self.note(received?.0).map(drop),
        }
    }

    /// `None` once it has ended. Waits that are longer than `horizon` count as endless.
    pub fn sample(&mut self, horizon: Duration) -> io::Result<Option<Sample>> {
        match self.ask(&Request::Sample { horizon })? {
            Some(WardenMessage::Sample(sample)) => Ok(Some(sample)),
            other => other.map_or(Ok(None), |reply| Err(failure(reply))),
        }
    }

    /// The short lines of text that lie at the start of a block of its memory, as unflushed output does.
    pub fn buffered_lines(&mut self) -> io::Result<Vec<Vec<u8>>> {
        match self.ask(&Request::BufferedLines)? {
            Some(WardenMessage::BufferedLines(lines)) => Ok(lines),
            other => other.map_or(Ok(Vec::new()), |reply| Err(failure(reply))),
        }
    }

    /// Sends it SIGINT.
    pub fn interrupt(&mut self) -> io::Result<()> {
        self.launcher.warden.channel.send(&Request::Interrupt, &[])
    }

    /// Ends it, unless it has ended by itself.
    pub fn stop(&mut self) -> io::Result<Ending> {
        self.ask(&Request::Stop)?;
        self.ending.clone().ok_or_else(|| io::Error::other("the program did not start"))
    }

    fn ask(&mut self, request: &Request) -> io::Result<Option<WardenMessage>> {
        if self.over {
            return Ok(None);
        }
        self.launcher.warden.channel.send(request, &[])?;
        let (reply, _) = self.launcher.warden.channel.receive_surely()?;
        self.note(reply)
    }

    fn note(&mut self, reply: WardenMessage) -> io::Result<Option<WardenMessage>> {
        self.over = matches!(reply, WardenMessage::Ended { .. } | WardenMessage::Failed { .. });
        match reply {
            WardenMessage::Ended { ending, made_huge_request } => {
                (self.ending, self.made_huge_request) = (Some(ending), made_huge_request);
            }
            WardenMessage::Failed { .. } => return Err(failure(reply)),
            answer => return Ok(Some(answer)),
        }
        Ok(None)
    }
}

/// Becomes readable when the program ends.
impl AsFd for Process<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.launcher.warden.channel.as_fd()
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // If the warden is gone, the next start reports it.
        let _ = self.ask(&Request::Stop);
    }
}
