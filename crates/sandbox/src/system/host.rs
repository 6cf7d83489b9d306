//! Small services of the host that the standard library lacks.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The path of a [`null_file`].
pub const NULL_PATH: &str = "/dev/null";

/// The most stack that a program can be given, in bytes, if the host limits it.
pub fn hard_stack_limit() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

/// Lets us open as many files as the host allows, which a run with many jobs needs.
pub fn raise_file_limit() -> io::Result<()> {
    let maximum = getrlimit(Resource::Nofile).maximum;
    Ok(setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?)
}

/// Whether every confined program can read this resolved path anyway.
pub fn is_system_path(path: &Path) -> bool {
    crate::linux::SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// The name and the value in `NAME=VALUE`.
pub fn split_variable(variable: &OsStr) -> (&OsStr, &OsStr) {
    let mut parts = variable.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// The version of the host's C library, if that is glibc and this binary needs it. A static binary does not.
pub fn glibc_version() -> Option<String> {
    // `cfg` cannot tell, because only the last crate is compiled with the flag for static linking.
    // SAFETY: the function takes no pointer, and only reads what the kernel passed to this process.
    let loader_address = unsafe { libc::getauxval(libc::AT_BASE) };
    if loader_address == 0 {
        return None;
    }
    #[cfg(target_env = "gnu")]
    // SAFETY: the function returns a pointer to a static C string.
    return Some(unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy().into());
    #[cfg(not(target_env = "gnu"))]
    None
}

static STDOUT_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

// SAFETY: the loader calls this before `main`. It makes one system call and stores to an atomic.
#[unsafe(link_section = ".init_array")]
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

/// Our stdin with no buffer, so that waiting for it tells the truth.
pub fn unbuffered_stdin() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Our stdout as a file whose closing the other side sees, with `/dev/null` left in its place.
pub fn take_stdout() -> io::Result<File> {
    let taken = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(null_file()?)?;
    Ok(taken.into())
}

/// A file that is empty to read, and swallows what is written.
pub fn null_file() -> io::Result<File> {
    File::options().read(true).write(true).open(NULL_PATH)
}

/// A file with no name, in memory.
pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("orak", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// An input that nobody can change. Unlike a pipe, it can be sized, mapped and reopened.
pub struct SealedFile(File);

impl SealedFile {
    /// Holds what `fill` writes.
    pub fn new(fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<Self> {
        let file = memory_file()?;
        let mut writer = BufWriter::with_capacity(1 << 16, &file);
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        rustix::fs::fcntl_add_seals(
            &file,
            SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE,
        )?;
        Ok(Self(file))
    }

    /// A reader with an offset of its own.
    pub fn open(&self) -> io::Result<File> {
        File::open(format!("/proc/self/fd/{}", self.0.as_raw_fd()))
    }
}

/// A name such as `SIGSEGV`, or "signal 40" for a rare one.
pub fn signal_name(signal: i32) -> String {
    macro_rules! names {
        ($($name:ident)*) => {
            match signal {
                $(libc::$name => stringify!($name).to_owned(),)*
                other => format!("signal {other}"),
            }
        };
    }
    names!(SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM
        SIGTERM SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGIO SIGSYS)
}
