//! Small services of the host that the standard library lacks.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

#[cfg(target_os = "linux")]
use crate::linux::SYSTEM_FOLDERS;
#[cfg(target_os = "macos")]
use crate::posix::seatbelt::SYSTEM_FOLDERS;

/// The path of a [`crate::null_file`].
pub const NULL_PATH: &str = "/dev/null";

/// The bytes that a program prints for `\n`. Once it has ended, its output has one for each.
pub const LINE_END_BYTES: u64 = 1;

/// The scratch folder, as the shell that a confined program starts would name it.
pub const SCRATCH_IN_SHELL: &str = "$HOME";

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ":";

/// The system's POSIX shell, if it has one.
pub const POSIX_SHELL: Option<&str> = Some("/bin/sh");

/// Whether the user types commands in a POSIX shell.
pub fn user_has_posix_shell() -> bool {
    true
}

/// The most stack that a program can be given, in bytes, if the host limits it.
pub fn hard_stack_limit() -> Option<u64> {
    // On macOS the limit is always there, and a program gets its stack as it is linked.
    if cfg!(target_os = "linux") { getrlimit(Resource::Stack).maximum } else { None }
}

/// Lets us open as many files as the host allows, which a run with many jobs needs.
pub fn raise_file_limit() -> io::Result<()> {
    let maximum = getrlimit(Resource::Nofile).maximum;
    // macOS says that it has no limit, and refuses more than its `OPEN_MAX`.
    let current = maximum.or(Some(10_240));
    Ok(setrlimit(Resource::Nofile, Rlimit { current, maximum })?)
}

/// Whether every confined program can read this resolved path anyway.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

static STDOUT_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

// SAFETY: the loader calls this before `main`. It makes one system call and stores to an atomic.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
#[used]
static NOTE_CLOSED_STDOUT: extern "C" fn() = {
    extern "C" fn note() {
        // SAFETY: asking for a descriptor's flags touches no memory.
        STDOUT_WAS_CLOSED.store(unsafe { libc::fcntl(1, libc::F_GETFD) } < 0, Ordering::Relaxed);
    }
    note
};

/// Whether we were started with no stdout. Rust's runtime hides that by opening `/dev/null` in its place.
pub fn stdout_was_closed() -> bool {
    STDOUT_WAS_CLOSED.load(Ordering::Relaxed)
}

/// Our stdout as a file whose closing the other side sees, with `/dev/null` left in its place.
pub fn take_stdout() -> io::Result<File> {
    let taken = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(crate::null_file()?)?;
    Ok(taken.into())
}
