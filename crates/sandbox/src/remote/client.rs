//! The judge's side of a warden.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::channel::Channel;
use super::messages::{Request, WardenMessage};
use crate::choice::is_portable;
use crate::{
    Abilities, Ending, Launcher, Protections, Sample, Sandbox, Scratch, Spec, Streams, TICK, Waitable,
    wait_for_io,
};

/// The part of a warden's sandbox that is its back end's own. It lasts until the warden has ended.
pub(crate) trait WardenKind: Send + 'static {
    /// As [`Sandbox::open_for_script`].
    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher>;
}

/// A warden's process. Dropping it ends the warden.
pub(crate) struct Warden {
    channel: Channel,
    process: Child,
    folder: TempDir,
}

impl Warden {
    /// `command` gets `folder` as its last argument, and the far end of the channel as its stdin.
    pub(crate) fn start(
        command: &mut Command,
        (channel, far_end): (Channel, OwnedFd),
        folder: TempDir,
    ) -> io::Result<Self> {
        let process = command
            .arg(folder.path())
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of Ctrl-C and of signals to our group, so that it can clean up after them.
            .process_group(0)
            .spawn()?;
        Ok(Self { channel, process, folder })
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Waits until the warden has set itself up, and returns what it then sends.
    pub(crate) fn greeting(&mut self) -> io::Result<(Protections, Vec<OwnedFd>)> {
        match self.channel.receive_surely()? {
            (WardenMessage::Ready(protections), fds) => Ok((protections, fds)),
            (reply, _) => Err(failure(reply)),
        }
    }

    pub(crate) fn into_launcher(
        self,
        scratch: Scratch,
        abilities: Abilities,
        kind: impl WardenKind,
    ) -> Launcher {
        let kind = Box::new(kind);
        Launcher::new(ReadyWarden { scratch, warden: self, abilities, is_running: false, ending: None, kind })
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}

struct ReadyWarden {
    scratch: Scratch,
    warden: Warden,
    abilities: Abilities,
    /// Whether the warden has yet to tell of the latest program's end, or of its failure to start.
    is_running: bool,
    ending: Option<Ending>,
    kind: Box<dyn WardenKind>,
}

impl Sandbox for ReadyWarden {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    fn start(&mut self, spec: Spec, streams: Streams<'_>) -> io::Result<()> {
        let mut descriptors = vec![streams.stdin.as_fd(), streams.stdout.as_fd()];
        descriptors.extend(streams.stderr.map(AsFd::as_fd));
        let request = Request::Start { spec, brings_stderr: streams.stderr.is_some() };
        self.warden.channel.send(&request, &descriptors)?;
        self.is_running = true;
        self.ending = None;
        Ok(())
    }

    fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    fn end_signal(&self) -> Waitable<'_> {
        Waitable::of(&self.warden.channel)
    }

    fn wait(&mut self) -> io::Result<()> {
        if !self.is_running {
            return Ok(());
        }
        // No signal would end the read.
        if is_portable() && wait_for_io([Some(self.end_signal())], &[], Some(TICK))? == [false] {
            return Ok(());
        }
        match self.warden.channel.receive() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
            received => self.note(received?.0).map(drop),
        }
    }

    fn sample(&mut self, horizon: Duration) -> io::Result<Option<Sample>> {
        match self.ask(&Request::Sample { horizon })? {
            Some(WardenMessage::Sample(sample)) => Ok(Some(sample)),
            other => other.map_or(Ok(None), |reply| Err(failure(reply))),
        }
    }

    fn stop(&mut self) -> io::Result<()> {
        self.ask(&Request::Stop).map(drop)
    }

    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher> {
        self.kind.open_for_script(stem)
    }

    fn buffered_lines(&mut self) -> io::Result<Vec<Vec<u8>>> {
        match self.ask(&Request::BufferedLines)? {
            Some(WardenMessage::BufferedLines(lines)) => Ok(lines),
            other => other.map_or(Ok(Vec::new()), |reply| Err(failure(reply))),
        }
    }

    fn interrupt(&mut self) -> io::Result<()> {
        self.warden.channel.send(&Request::Interrupt, &[])
    }

    fn dismiss(&mut self) {
        // Unlike the warden, we can undo the modes that a program left.
        let _ = self.scratch.clear();
        self.warden.channel.close();
    }
}

impl ReadyWarden {
    /// `None` if the program has ended, before or instead of the answer.
    fn ask(&mut self, request: &Request) -> io::Result<Option<WardenMessage>> {
        if !self.is_running {
            return Ok(None);
        }
        self.warden.channel.send(request, &[])?;
        let (reply, _) = self.warden.channel.receive_surely()?;
        self.note(reply)
    }

    fn note(&mut self, reply: WardenMessage) -> io::Result<Option<WardenMessage>> {
        self.is_running = !matches!(reply, WardenMessage::Ended(_) | WardenMessage::Failed { .. });
        match reply {
            WardenMessage::Ended(ending) => self.ending = Some(ending),
            WardenMessage::Failed { .. } => return Err(failure(reply)),
            answer => return Ok(Some(answer)),
        }
        Ok(None)
    }
}

impl Drop for ReadyWarden {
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
