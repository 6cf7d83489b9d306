//! Which back end runs the programs.

use std::io;
use std::sync::{Arc, LazyLock};

use crate::Backend;

/// `linux`, `macos` or `windows`, for data that differs between them.
pub const SYSTEM: &str = std::env::consts::OS;

const SETTING: &str = "ORAK_BACKEND";
const NAMES: &[&str] = match SYSTEM.as_bytes() {
    b"linux" => &["linux", "posix"],
    b"windows" => &["windows"],
    _ => &["posix"],
};

static CHOSEN: LazyLock<String> = LazyLock::new(|| {
    let stated = std::env::var_os(SETTING).filter(|name| !name.is_empty());
    stated.map_or(NAMES[0].into(), |name| name.to_string_lossy().into())
});

/// Whether to do without what only Linux has. That goes for pipes, timers and folders too, so that
/// `ORAK_BACKEND=posix` runs the code that macOS does.
pub(crate) fn is_portable() -> bool {
    SYSTEM != "linux" || *CHOSEN == "posix"
}

/// Fails if `ORAK_BACKEND` names no back end of this system.
pub fn check_backend_setting() -> io::Result<()> {
    if NAMES.contains(&&**CHOSEN) {
        return Ok(());
    }
    let names = NAMES.join(" or ");
    Err(io::Error::other(format!(
        "{SETTING} is `{}`; on this system it can be {names}",
        CHOSEN.escape_debug()
    )))
}

/// This system's back end, or the one that `ORAK_BACKEND` names. With `confine`, it sets up every
/// protection that the host allows.
pub fn backend(confine: bool) -> Arc<dyn Backend> {
    #[cfg(target_os = "linux")]
    if !is_portable() {
        return Arc::new(crate::linux::Linux { confine });
    }
    #[cfg(unix)]
    return Arc::new(crate::posix::Posix::new(confine));
    #[cfg(windows)]
    return Arc::new(crate::windows::Windows { confine });
}

/// If a back end started this process as its helper, does that job and exits. Otherwise returns at once.
///
/// Call it first thing in `main`, before any thread is started or any file is opened: a warden
/// forks, and closes the descriptors that it inherited.
pub fn serve_if_warden() {
    #[cfg(target_os = "linux")]
    crate::linux::serve_if_warden();
    #[cfg(unix)]
    crate::posix::serve_if_helper();
}
