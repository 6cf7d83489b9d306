//! Which system calls a program can make. The warden runs under the same filter, so that a
//! start pays nothing for it. What only the warden needs, Landlock keeps inside the sandbox.

use std::collections::BTreeMap;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

type Result<T> = std::result::Result<T, seccompiler::Error>;
/// For each call, alternatives that each need all their tests to hold. No alternative: always.
type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_lseek,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_splice, SYS_tee, SYS_copy_file_range,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_flock, SYS_fsync, SYS_fdatasync,
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync, SYS_membarrier,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_prctl, SYS_setpgid, SYS_setsid,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_restart_syscall,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setresuid, SYS_setresgid, SYS_capget,
    SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt, SYS_setsockopt,
    SYS_kcmp, SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_sendfile, SYS_fadvise64, SYS_fork,
    SYS_vfork, SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time,
];
/// `renameat`, `sendfile`, `getrlimit` and `setrlimit`, which `libc` does not name on every target.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[38, 71, 163, 164];

/// Each way to open a file, with the argument that holds its flags.
const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];
const CHMODS: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];
/// Unlisted calls are refused anyway. These get the error that says what happened.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_truncate, SYS_fchown, SYS_fchownat, SYS_setpriority, SYS_sched_setaffinity,
    SYS_sched_setscheduler,
];

const FORBIDDEN_CLONE_FLAGS: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_UNTRACED;
const F_SETOWN_EX: u64 = 15;

fn test(argument: u8, operator: SeccompCmpOp, value: u64) -> Result<SeccompCondition> {
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value)?)
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Result<SeccompCondition> {
    test(argument, SeccompCmpOp::MaskedEq(mask as u32 as u64), value as u64)
}

fn is_null(argument: u8) -> Result<SeccompCondition> {
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)?)
}

fn all_of(tests: impl IntoIterator<Item = Result<SeccompCondition>>) -> Result<Vec<SeccompRule>> {
    Ok(vec![SeccompRule::new(tests.into_iter().collect::<Result<_>>()?)?])
}

fn any_of(tests: impl IntoIterator<Item = Result<SeccompCondition>>) -> Result<Vec<SeccompRule>> {
    tests.into_iter().map(|test| Ok(SeccompRule::new(vec![test?])?)).collect()
}

fn always(calls: &[c_long]) -> impl Iterator<Item = (c_long, Vec<SeccompRule>)> {
    calls.iter().map(|&call| (call, Vec::new()))
}

fn compile(rules: Rules, matched: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
    Ok(SeccompFilter::new(rules, otherwise, matched, std::env::consts::ARCH.try_into()?)?.try_into()?)
}

fn refuse(rules: Rules, errno: c_int) -> Result<BpfProgram> {
    compile(rules, SeccompAction::Errno(errno as u32), SeccompAction::Allow)
}

/// Allows the calls that need no test, and falls through for all others. Given to `seccompiler`,
/// they would take ten times the instructions, which the kernel is slow to load.
fn allow_by_ranges() -> BpfProgram {
    const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };
    let mut calls = [ALLOWED, ALLOWED_HERE].concat();
    calls.sort_unstable();
    let ranges: Vec<&[c_long]> = calls.chunk_by(|call, next| call + 1 == *next).collect();
    let step = |code: u32, k: u32, jt: usize, jf: usize| seccompiler::sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: jf as u8,
        k,
    };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    assert!(ranges.len() < 120, "a jump must fit in a byte");
    let mut steps = vec![load(4), step(BPF_JMP | BPF_JEQ, ARCHITECTURE, 0, 2 * ranges.len() + 2), load(0)];
    for (range, later) in ranges.iter().zip((0..ranges.len()).rev()) {
        steps.push(step(BPF_JMP | BPF_JGE, range[0] as u32, 0, 2 * later + 2));
        steps.push(step(
            BPF_JMP | BPF_JGT,
            range[range.len() - 1] as u32,
            usize::from(later == 0),
            2 * later,
        ));
    }
    steps.push(step(BPF_RET, SECCOMP_RET_ALLOW, 0, 0));
    steps
}

/// Installs the filter. A call that is not listed seems not to exist, which is what makes C
/// libraries fall back from `clone3` and `openat2`, whose arguments a filter cannot see.
pub(super) fn install(traced: bool, chmod: Chmod) -> Result<()> {
    let mut parts = Vec::new();
    if traced {
        parts.push(first_part(huge_requests()?, SeccompAction::Trace(0))?);
    }
    if chmod == Chmod::Intercepted {
        parts.push(first_part(always(CHMODS).collect(), SeccompAction::Allow)?);
        // If the judge died, a program could otherwise intercept its own calls and let them run.
        let listens = SECCOMP_FILTER_FLAG_NEW_LISTENER as c_int;
        let listening = [(SYS_seccomp, all_of([masked(1, listens, listens)])?)].into();
        parts.push(first_part(listening, SeccompAction::Errno(EPERM as u32))?);
    }
    parts.push(allow_by_ranges());
    parts.push(first_part(pretended()?, SeccompAction::Errno(0))?);
    parts.push(first_part(
        always(FORBIDDEN).chain(always(CHMODS)).collect(),
        SeccompAction::Errno(EPERM as u32),
    )?);
    parts.push(compile(allowed_with_tests()?, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?);
    seccompiler::apply_filter(&parts.concat())
}

/// A part of a filter that leaves the calls that it does not match to the next part.
fn first_part(rules: Rules, matched: SeccompAction) -> Result<BpfProgram> {
    // `Log` stands in for "no match", and each return of it becomes a jump past the end.
    let mut steps = compile(rules, matched, SeccompAction::Log)?;
    for (later, step) in (0..).zip(steps.iter_mut().rev()) {
        if u32::from(step.code) == BPF_RET && step.k == SECCOMP_RET_LOG {
            step.code = (BPF_JMP | BPF_JA) as u16;
            step.k = later;
        }
    }
    Ok(steps)
}

/// Requests for so much memory at once that the kernel may refuse them. They go ahead, but the
/// warden hears of them, so that a real out-of-memory error can be told from words about one.
fn huge_requests() -> Result<Rules> {
    let at_least = |argument, bytes| -> Result<SeccompCondition> {
        Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Qword, SeccompCmpOp::Ge, bytes)?)
    };
    let is_counted = || masked(3, MAP_NORESERVE, 0);
    // Runtimes reserve many gigabytes as they start, but not for writing.
    let mut maps = all_of([at_least(1, 1 << 30), masked(2, PROT_WRITE, PROT_WRITE), is_counted()])?;
    maps.extend(all_of([at_least(1, 1 << 40), is_counted()])?);
    // .NET commits by `mprotect`, as glibc does for a thread's stack, which is as large as the memory limit.
    let commits = all_of([at_least(1, 1 << 32), masked(2, PROT_WRITE, PROT_WRITE)])?;
    Ok([(SYS_mmap, maps), (SYS_mprotect, commits), (SYS_mremap, all_of([at_least(2, 1 << 30)])?)].into())
}

/// Changes to a program's own scheduling, which succeed with no effect. Mono and .NET die if they
/// fail, and a program that made them could leave its core or starve its interactor.
fn pretended() -> Result<Rules> {
    let is = |argument, value| test(argument, SeccompCmpOp::Eq, value);
    Ok([
        (SYS_sched_setscheduler, all_of([is(1, SCHED_OTHER as u64)])?),
        (SYS_sched_setaffinity, all_of([is(0, 0)])?),
        (SYS_setpriority, all_of([is(1, 0)])?),
    ]
    .into())
}

fn allowed_with_tests() -> Result<Rules> {
    use SeccompCmpOp::{Eq, Ne};
    let mut allowed = Rules::new();
    allowed.insert(SYS_clone, all_of([masked(0, FORBIDDEN_CLONE_FLAGS, 0)])?);
    allowed.insert(SYS_prlimit64, all_of([test(0, Eq, 0)])?);
    // These two would aim SIGIO at another process.
    allowed.insert(SYS_fcntl, all_of([test(1, Ne, F_SETOWN as u64), test(1, Ne, F_SETOWN_EX)])?);
    // Only what `touch` does to a file that it has opened.
    allowed.insert(SYS_utimensat, all_of([is_null(1), is_null(2)])?);
    // One end of a datagram pair could still send to any named socket.
    allowed.insert(SYS_socketpair, any_of([SOCK_STREAM, SOCK_SEQPACKET].map(|kind| masked(1, 0xF, kind)))?);
    let queries = [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    allowed.insert(SYS_ioctl, any_of(queries.map(|request| test(1, Eq, u64::from(request as u32))))?);
    let tracing = [PTRACE_TRACEME, PTRACE_CONT, PTRACE_SETOPTIONS, PTRACE_GETEVENTMSG, PTRACE_GETSIGINFO];
    allowed.insert(SYS_ptrace, any_of(tracing.map(|request| test(0, Eq, request as u64)))?);
    // Before version 3, Landlock misses truncation by an open that does not ask to write.
    for &(call, flags) in OPENS {
        let harmless = [masked(flags, O_TRUNC, 0), masked(flags, 3, O_WRONLY), masked(flags, 3, O_RDWR)];
        allowed.insert(call, any_of(harmless)?);
    }
    Ok(allowed)
}

/// What becomes of a call that changes a file's mode, which Landlock does not confine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chmod {
    Refused,
    /// The filter of [`intercept_chmod`] hands it to the judge.
    Intercepted,
}

/// Makes every later `chmod` wait for an answer through the returned descriptor, and never reach
/// the kernel's own code. `None` on a host that already intercepts our calls in this way.
pub(super) fn intercept_chmod() -> Option<OwnedFd> {
    let mut steps = compile(always(CHMODS).collect(), SeccompAction::Log, SeccompAction::Allow).ok()?;
    // `seccompiler` has no name for this action, so `Log` stood in for it.
    for step in steps.iter_mut().filter(|step| u32::from(step.code) == BPF_RET && step.k == SECCOMP_RET_LOG) {
        step.k = SECCOMP_RET_USER_NOTIF;
    }
    let filter = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr().cast() };
    // SAFETY: `filter` describes a live array of the kernel's layout, and the new descriptor has no other owner.
    unsafe {
        let fd = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
        (fd >= 0).then(|| OwnedFd::from_raw_fd(fd as c_int))
    }
}

/// Refusals that linkers can live with: the file system seems unable to reserve space, and a
/// refused `chmod` reports success. The newest filter's error number wins.
pub(super) fn for_builds(chmod: Chmod) -> Result<Vec<BpfProgram>> {
    let mut filters = vec![refuse(always(&[SYS_fallocate]).collect(), EOPNOTSUPP)?];
    if chmod == Chmod::Refused {
        filters.push(refuse(always(CHMODS).collect(), 0)?);
    }
    Ok(filters)
}

/// Stands for the program's process id, which is not known until it runs.
const OWN_ID: u32 = 0x7ABC_DEF0;

/// Lets signals go only to the program's first process or its group. See [`bind_own_id`].
pub(super) fn confine_signals() -> Result<BpfProgram> {
    let to_another =
        || all_of([OWN_ID, OWN_ID.wrapping_neg()].map(|own| test(0, SeccompCmpOp::Ne, own.into())));
    refuse([(SYS_kill, to_another()?), (SYS_tkill, to_another()?), (SYS_tgkill, to_another()?)].into(), EPERM)
}

pub(super) fn bind_own_id(filter: &mut BpfProgram, id: u32) {
    for instruction in filter {
        if instruction.k == OWN_ID {
            instruction.k = id;
        } else if instruction.k == OWN_ID.wrapping_neg() {
            instruction.k = id.wrapping_neg();
        }
    }
}
