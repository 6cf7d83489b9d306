//! What a warden does to itself once, for all its programs to inherit.

use std::fs::File;
use std::os::fd::{FromRawFd, OwnedFd};
use std::path::Path;
use std::{io, mem, ptr};

use rustix::process::{Resource, getpid, set_child_subreaper};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::landlock::Landlock;
use super::seccomp::Chmod;
use super::{WardenMode, checked, namespaces, seccomp, spawn};
use crate::Protections;
use crate::system::limits::{lift_soft_limits, lower};

pub(super) const LANDLOCK_ABI: &str = "ORAK_LANDLOCK_ABI";
pub(super) const NAMESPACES: &str = "ORAK_NAMESPACES";
pub(super) const TRACING: &str = "ORAK_TRACING";

const MOST_OPEN_FILES: u64 = 1024;

pub(super) struct Confinement {
    pub(super) protections: Protections,
    pub(super) landlock: Option<Landlock>,
    pub(super) chmod: Chmod,
    /// Where intercepted calls arrive, until it is passed to the judge.
    pub(super) chmod_calls: Option<OwnedFd>,
}

impl Confinement {
    pub(super) fn enter(mode: WardenMode, scratch: &Path) -> io::Result<Self> {
        let confine = mode != WardenMode::Free;
        let allowed = |setting| confine && std::env::var_os(setting).is_none_or(|value| value != "off");
        let mut protections = Protections {
            namespaces: allowed(NAMESPACES) && namespaces::enter(scratch),
            ..Default::default()
        };
        set_child_subreaper(Some(getpid()))?;
        // With huge pages, touching one byte of a large array can count as 2 MiB.
        let _ = rustix::thread::disable_transparent_huge_pages(true);
        // A limit of 1 also turns off dumps that are piped to a crash reporter.
        lower(Resource::Core, 1)?;
        lift_soft_limits();
        if !confine {
            return Ok(Self { protections, landlock: None, chmod: Chmod::Refused, chmod_calls: None });
        }
        let newest = std::env::var(LANDLOCK_ABI).ok().and_then(|abi| abi.parse().ok());
        let landlock = Landlock::new(newest.unwrap_or(u32::MAX), scratch, mode)?;
        lower(Resource::Nofile, MOST_OPEN_FILES)?;
        // Together these leave root, too, without capabilities after an exec.
        rustix::thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        protections.landlock = landlock.as_ref().map_or(0, Landlock::abi);
        protections.tracing = allowed(TRACING) && spawn::can_trace();
        let chmod_calls = if mode == WardenMode::Script { seccomp::intercept_chmod() } else { None };
        let chmod = if chmod_calls.is_some() { Chmod::Intercepted } else { Chmod::Refused };
        protections.seccomp = seccomp::install(protections.tracing, chmod).is_ok();
        Ok(Self { protections, landlock, chmod, chmod_calls })
    }

    /// Before version 6, Landlock lets signals out. A PID namespace stops them, or else seccomp must.
    pub(super) fn must_filter_signals(&self) -> bool {
        self.protections.seccomp && self.protections.landlock < 6 && !self.protections.namespaces
    }
}

/// Forking is sound only while no other thread can hold a lock.
pub(super) fn require_one_thread() -> io::Result<()> {
    if std::fs::read_dir("/proc/self/task")?.count() > 1 {
        return Err(io::Error::other("`serve_if_warden` must be called before any thread is started"));
    }
    Ok(())
}

/// Undoes inherited signal settings and blocks all signals: only the judge's going ends a warden.
/// The returned file becomes readable when a child has news.
pub(super) fn take_signals() -> io::Result<File> {
    // SAFETY: a zeroed `sigset_t` is valid, the pointers are to a live local, the default action
    // is sound for every signal, and `signalfd` returns a new descriptor that nothing else owns.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        Ok(File::from_raw_fd(checked(libc::signalfd(-1, &signals, libc::SFD_CLOEXEC))?))
    }
}

/// For a judge that was killed and cannot do it. Any failure leaves only a folder behind.
pub(super) fn remove_scratch(scratch: &Path) {
    // Inside the namespaces it is a mount point, and the process outside removes it.
    if !getpid().is_init() {
        let _ = std::fs::remove_dir_all(scratch);
    }
}
