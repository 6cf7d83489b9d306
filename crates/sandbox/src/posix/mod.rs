//! The portable back end, which macOS uses: process groups, resource limits, `wait4` and `poll`.
//!
//! Each sandbox is a warden, as on Linux. It measures its program by polling, and cannot see what that
//! waits for. What POSIX leaves open, such as a live process's memory, is in one file for each system.

mod group;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod host;
mod probe;
#[cfg(target_os = "macos")]
pub(crate) mod seatbelt;
mod warden;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use tempfile::TempDir;

use crate::remote::channel::Channel;
use crate::remote::client::{Warden, WardenKind};
use crate::remote::messages::WardenMode;
use crate::{Abilities, Backend, Launcher, Opening, Protections, Scratch};

/// What the system tells of a program's live processes.
#[derive(Default)]
struct Usage {
    /// Each process's own CPU time.
    cpu: Vec<(i32, Duration)>,
    /// In bytes, for all together.
    memory: u64,
    threads: usize,
    /// Some thread is running, or waiting for a core.
    is_runnable: bool,
    /// The system is checking a new program, and holds it before its first instruction.
    is_held: bool,
}

pub(crate) struct Posix {
    confine: bool,
    /// Whether the probe was refused.
    can_confine: OnceLock<bool>,
}

impl Posix {
    pub(crate) fn new(confine: bool) -> Self {
        Self { confine, can_confine: OnceLock::new() }
    }
}

impl Backend for Posix {
    fn cores(&self) -> io::Result<Vec<usize>> {
        Ok((0..std::thread::available_parallelism()?.get()).collect())
    }

    fn open(&self, _core: usize) -> io::Result<Opening> {
        let probe = || {
            let on_trial = PosixWarden { enabled: true, mode: WardenMode::Confined };
            probe::is_refused(&mut on_trial.open(Scratch::make_folder()?)?()?)
        };
        let is_confined = self.confine && *self.can_confine.get_or_init(|| probe().unwrap_or(false));
        let mode = if is_confined { WardenMode::Confined } else { WardenMode::Free };
        PosixWarden { enabled: self.confine, mode }.open(Scratch::make_folder()?)
    }
}

#[derive(Clone, Copy)]
struct PosixWarden {
    /// Confinement was asked for.
    enabled: bool,
    mode: WardenMode,
}

impl PosixWarden {
    fn open(self, folder: TempDir) -> io::Result<Opening> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg0(warden::NAME).arg(self.mode.word()).env_clear();
        let mut warden = Warden::start(&mut command, Channel::stream_pair()?, folder)?;
        Ok(Box::new(move || {
            warden.greeting()?;
            let seatbelt = self.mode != WardenMode::Free;
            let protections = Protections { enabled: self.enabled, seatbelt, ..Protections::default() };
            let abilities =
                Abilities { backend: "posix", lack: host::LACK, protections, ..Abilities::default() };
            let scratch = Scratch::at(warden.folder());
            Ok(warden.into_launcher(scratch, abilities, self))
        }))
    }
}

impl WardenKind for PosixWarden {
    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher> {
        Self { mode: self.mode.for_script(), ..*self }.open(Scratch::make_folder_like(stem)?)?()
    }
}

/// If this process was started as a warden or as the probe, does that job and exits.
pub(crate) fn serve_if_helper() {
    let arguments: Vec<_> = std::env::args_os().collect();
    let served = match &arguments[..] {
        [name, mode, scratch] if name == warden::NAME => warden::serve(mode, scratch.as_ref()),
        // Confinement may start it under any name.
        [_, word, folder, port] if word == probe::WORD => probe::attempt(folder.as_ref(), port),
        _ => return,
    };
    std::process::exit(served.is_err().into());
}
