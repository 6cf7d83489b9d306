//! Finds out whether a sandbox confines, by running our own binary in it as any program is run.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::{Launcher, Scratch, Spec, Status, Streams, contents_of, memory_file, null_file};

pub(super) const WORD: &str = "orak-confinement-probe";

const CANARY: &str = "canary";
/// Beside the canary, and named as readable. A sandbox that refuses everything proves nothing.
const ALLOWED: &str = "allowed";
const ALL_REFUSED: &[u8] = b"refused";
const PATIENCE: Duration = Duration::from_secs(30);

/// Whether a program there runs, and is refused a file and a socket that we have set up for it.
pub(super) fn is_refused(launcher: &mut Launcher) -> io::Result<bool> {
    let folder = Scratch::make_folder()?;
    for name in [CANARY, ALLOWED] {
        fs::write(folder.path().join(name), name)?;
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let own = std::env::current_exe()?;
    let port = listener.local_addr()?.port();
    let spec = Spec {
        executable: own.clone().into(),
        arguments: vec!["orak".into(), WORD.into(), folder.path().into(), port.to_string().into()],
        directory: launcher.scratch().path().into(),
        readable: vec![own.into(), folder.path().join(ALLOWED).into()],
        cpu_limit: PATIENCE,
        memory_limit: 256 << 20,
        file_size_limit: 1 << 20,
        ..Spec::default()
    };
    let nothing = null_file()?;
    let stdout = memory_file()?;
    let started = Instant::now();
    let mut probe = launcher.start(spec, Streams { stdin: &nothing, stdout: &stdout, stderr: None })?;
    while probe.ending().is_none() && started.elapsed() < PATIENCE {
        probe.wait()?;
    }
    Ok(probe.stop()?.status == Status::Exited(0) && contents_of(&stdout)? == ALL_REFUSED)
}

/// The probe's own side.
pub(super) fn attempt(folder: &Path, port: &OsStr) -> io::Result<()> {
    let port: u16 = port.to_string_lossy().parse().map_err(io::Error::other)?;
    fs::write(ALLOWED, fs::read(folder.join(ALLOWED))?)?;
    let is_denied =
        |result: io::Result<()>| result.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
    if is_denied(fs::read(folder.join(CANARY)).map(drop))
        && is_denied(fs::write(folder.join(ALLOWED), ""))
        && is_denied(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map(drop))
    {
        io::stdout().write_all(ALL_REFUSED)?;
    }
    io::stdout().flush()
}
