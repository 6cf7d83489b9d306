//! Starting a program the way `posix_spawn` does, with the sandbox's steps before the exec.

use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, mem, ptr};

use rustix::process::{Pid, Resource, WaitOptions, waitpid};

use seccompiler::BpfProgram;

use super::setup::Confinement;
use super::{checked, landlock, seccomp};
use crate::Spec;
use crate::system::limits::{lower, set_soft, stack_for};

const BUSY_ATTEMPTS: u32 = 300;

/// Runs `steps` in a child that shares our memory while we wait for it to exec or exit.
///
/// # Safety
///
/// `steps` must not allocate, unwind or touch a lock, and must fit in 32 KiB of stack. The calling
/// process must have one thread and no signal handler that could run in the child.
unsafe fn vfork(mut steps: &mut dyn FnMut() -> c_int) -> io::Result<i32> {
    extern "C" fn enter(steps: *mut c_void) -> c_int {
        // SAFETY: `vfork` passes a pointer to its own `steps`, and is suspended until we are done with it.
        unsafe { (*steps.cast::<&mut dyn FnMut() -> c_int>())() }
    }
    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child gets the aligned top of a stack that outlives its use of our memory. The
    // caller promises that nothing else runs meanwhile.
    checked(unsafe { libc::clone(enter, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut steps).cast()) })
}

fn trace_me() -> io::Result<()> {
    // SAFETY: this request reads no memory.
    checked(unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize) }).map(drop)
}

/// False where the host forbids tracing, or something like `strace -f` traces our children already.
pub(super) fn can_trace() -> bool {
    // SAFETY: the child makes one system call. A warden has one thread and blocks every signal.
    let Ok(child) = (unsafe { vfork(&mut || trace_me().is_err().into()) }) else { return false };
    let ended = waitpid(Pid::from_raw(child), WaitOptions::empty());
    matches!(ended, Ok(Some((_, status))) if status.exit_status() == Some(0))
}

fn c_strings(texts: &[OsString]) -> io::Result<Vec<CString>> {
    texts.iter().map(|text| Ok(CString::new(text.as_bytes())?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// The filters that this program needs beyond the warden's own. They are not yet bound to its id.
pub(super) fn filters(spec: &Spec, confinement: &Confinement) -> io::Result<Vec<BpfProgram>> {
    let mut filters = Vec::new();
    if spec.is_build && confinement.protections.seccomp {
        filters.extend(seccomp::for_builds(confinement.chmod).map_err(io::Error::other)?);
    }
    if confinement.must_filter_signals() {
        filters.push(seccomp::confine_signals().map_err(io::Error::other)?);
    }
    Ok(filters)
}

/// Starts the program with `descriptors` as its 0, 1, 2 and so on, and returns its id.
pub(super) fn spawn(
    spec: &Spec,
    descriptors: &[BorrowedFd<'_>],
    filters: &[BpfProgram],
    confinement: &Confinement,
) -> io::Result<i32> {
    let executable = CString::new(spec.executable.as_bytes())?;
    let directory = CString::new(spec.directory.as_bytes())?;
    let arguments = c_strings(&spec.arguments)?;
    let environment = c_strings(&spec.environment)?;
    let argv = pointers(&arguments);
    let envp = pointers(&environment);
    let ruleset =
        confinement.landlock.as_ref().map(|landlock| landlock.ruleset(&spec.readable)).transpose()?;
    // One that has a target's number would be overwritten before its turn, so it is copied higher up.
    let lowest_free = descriptors.len() as c_int;
    let mut sources = Vec::new();
    let mut copies = Vec::new();
    for descriptor in descriptors {
        if descriptor.as_raw_fd() < lowest_free {
            let copy = rustix::io::fcntl_dupfd_cloexec(descriptor, lowest_free)?;
            sources.push(copy.as_raw_fd());
            copies.push(copy);
        } else {
            sources.push(descriptor.as_raw_fd());
        }
    }

    let mut bound_filters = filters.to_vec();
    let mut become_program = || -> io::Result<()> {
        rustix::process::setpgid(None, None)?;
        rustix::process::chdir(directory.as_c_str())?;
        set_soft(Resource::Stack, stack_for(spec))?;
        lower(Resource::Fsize, spec.file_size_limit)?;
        if confinement.protections.tracing {
            trace_me()?;
        } else {
            rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        }
        if let Some(ruleset) = &ruleset {
            landlock::restrict_self(ruleset.as_fd())?;
        }
        for (template, filter) in filters.iter().zip(&mut bound_filters) {
            filter.clone_from_slice(template);
            seccomp::bind_own_id(filter, std::process::id());
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        // Last, because the ruleset may have a target's number.
        for (&source, target) in sources.iter().zip(0..) {
            // SAFETY: this replaces descriptors in the child's own copy of the table only.
            checked(unsafe { libc::dup2(source, target) })?;
        }
        // SAFETY: a zeroed `sigset_t` is the empty set, and both lists are null-terminated
        // pointers to C strings that outlive the call.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
            checked(libc::execve(executable.as_ptr(), argv.as_ptr(), envp.as_ptr())).map(drop)
        }
    };
    let mut attempts = 0;
    loop {
        let mut failure = None;
        // SAFETY: `become_program` only makes system calls, on data that was prepared above. A
        // warden has one thread and has reset every signal handler.
        let child = unsafe {
            vfork(&mut || {
                failure = become_program().err();
                127
            })
        }?;
        let Some(error) = failure else { return Ok(child) };
        waitpid(Pid::from_raw(child), WaitOptions::empty())?;
        // A program that the judge has just written stays open for writing in any child that
        // another of its threads was starting at that moment, until that child execs.
        attempts += 1;
        if error.kind() != io::ErrorKind::ExecutableFileBusy || attempts == BUSY_ATTEMPTS {
            return Err(error);
        }
        std::thread::sleep(crate::TICK);
    }
}
