//! The judge's side of a warden.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::channel::Channel;
use super::chmod::ChmodService;
use super::messages::{Request, WardenMessage};
use super::warden::{self, WardenMode};
use crate::{Abilities, Ending, Launcher, Protections, Sample, Sandbox, Scratch, Spec, Streams, Waitable};

/// A warden's process. Dropping it ends the warden.
pub(super) struct Warden {
    mode: WardenMode,
    channel: Channel,
    process: Child,
    folder: TempDir,
}

impl Warden {
    pub(super) fn start(folder: TempDir, mode: WardenMode, core: usize) -> io::Result<Self> {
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
        Ok(Self { mode, channel, process, folder })
    }

    /// Waits until the warden has set itself up.
    pub(super) fn ready(mut self) -> io::Result<Launcher> {
        match self.channel.receive_surely()? {
            (WardenMessage::Ready(protections), mut fds) if !fds.is_empty() => {
                let scratch = Scratch::new(self.folder.path().into(), fds.remove(0));
                let chmods = fds.pop().map(|calls| ChmodService::start(calls, &scratch)).transpose()?;
                let protections = Protections { enabled: self.mode != WardenMode::Free, ..protections };
                let abilities = Abilities { protections, finds_unflushed_text: true, has_named_pipes: true };
                Ok(Launcher::new(ReadyWarden {
                    scratch,
                    warden: self,
                    abilities,
                    is_running: false,
                    ending: None,
                    _chmods: chmods,
                }))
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

struct ReadyWarden {
    scratch: Scratch,
    warden: Warden,
    abilities: Abilities,
    /// Whether the warden has yet to tell of the latest program's end, or of its failure to start.
    is_running: bool,
    ending: Option<Ending>,
    _chmods: Option<ChmodService>,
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
        let mode = if self.warden.mode == WardenMode::Free { WardenMode::Free } else { WardenMode::Script };
        Warden::start(Scratch::make_folder_like(stem)?, mode, rustix::thread::sched_getcpu())?.ready()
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
