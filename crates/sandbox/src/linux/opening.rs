//! Starts a warden, and makes a sandbox of it.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::chmod::ChmodService;
use super::warden;
use crate::remote::channel::Channel;
use crate::remote::client::{Warden, WardenKind};
use crate::remote::messages::WardenMode;
use crate::{Abilities, Lack, Launcher, Opening, Protections, Scratch};

struct LinuxWarden {
    mode: WardenMode,
    _chmods: Option<ChmodService>,
}

impl WardenKind for LinuxWarden {
    fn open_for_script(&self, stem: &Path) -> io::Result<Launcher> {
        open(Scratch::make_folder_like(stem)?, self.mode.for_script(), rustix::thread::sched_getcpu())?()
    }
}

pub(super) fn open(folder: TempDir, mode: WardenMode, core: usize) -> io::Result<Opening> {
    let settings = warden::SETTINGS.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut command = Command::new("/proc/self/exe");
    command.arg0(warden::NAME).args([mode.word(), &core.to_string()]).env_clear().envs(settings);
    let warden = Warden::start(&mut command, Channel::pair()?, folder)?;
    Ok(Box::new(move || ready(warden, mode)))
}

fn ready(mut warden: Warden, mode: WardenMode) -> io::Result<Launcher> {
    let (protections, fds) = warden.greeting()?;
    let mut fds = fds.into_iter();
    let handle = fds.next().ok_or_else(|| io::Error::other("too many open files"))?;
    let scratch = Scratch::new(warden.folder().into(), handle);
    let chmods = fds.next().map(|calls| ChmodService::start(calls, &scratch)).transpose()?;
    let missing = if protections.landlock == 0 {
        "Landlock, which needs Linux 5.13 and must be enabled"
    } else {
        "seccomp"
    };
    let abilities = Abilities {
        backend: "linux",
        lack: Lack { missing, advice: None },
        protections: Protections { enabled: mode != WardenMode::Free, ..protections },
        finds_unflushed_text: true,
        has_named_pipes: true,
    };
    Ok(warden.into_launcher(scratch, abilities, LinuxWarden { mode, _chmods: chmods }))
}
