//! Small services of the host that the standard library lacks.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{MemfdFlags, OFlags, SealFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that we may use, starting after the current one. That one is busy with our own start,
/// and runs side by side spread out.
pub fn cores() -> io::Result<Vec<usize>> {
    let allowed = sched_getaffinity(None)?;
    let mut cores: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    let current = sched_getcpu();
    let shift = cores.iter().position(|&core| core == current).map_or(0, |index| index + 1);
    cores.rotate_left(shift);
    Ok(cores)
}

/// Pins this thread, and whatever it starts from now on.
pub fn pin_to(core: usize) -> io::Result<()> {
    let mut only = CpuSet::new();
    only.set(core);
    Ok(sched_setaffinity(None, &only)?)
}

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
    crate::warden::SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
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

/// Our stdout as a file whose closing the other side sees, with `/dev/null` left in its place.
pub fn take_stdout() -> io::Result<File> {
    let taken = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(File::options().write(true).open("/dev/null")?)?;
    Ok(taken.into())
}

/// Makes reads and writes on this end of a pipe fail with `WouldBlock` instead of waiting.
pub fn set_nonblocking(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(pipe, OFlags::NONBLOCK)?)
}

/// Waits for any of these to be ready, for a signal, or for the timeout. Says which of `readers` are ready.
pub fn wait_for_io<const N: usize>(
    readers: [Option<BorrowedFd<'_>>; N],
    writers: &[Option<BorrowedFd<'_>>],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let ready = wait_for_any(&readers, writers, timeout)?;
    Ok(std::array::from_fn(|index| ready[index]))
}

/// Like [`wait_for_io`], for any number of readers.
pub fn wait_for_any(
    readers: &[Option<BorrowedFd<'_>>],
    writers: &[Option<BorrowedFd<'_>>],
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let reading = readers.iter().flatten().map(|&fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
    let writing = writers.iter().flatten().map(|&fd| PollFd::from_borrowed_fd(fd, PollFlags::OUT));
    let mut fds: Vec<PollFd<'_>> = reading.chain(writing).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match rustix::event::poll(&mut fds, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(readers.iter().map(|reader| reader.is_some() && ready.next() == Some(true)).collect())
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
