//! What a program is waiting for, read from `/proc`. Whatever is in doubt may wake by itself.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::tree::Tree;
use super::usage::threads;
use crate::{Sample, Waits};

/// Threads of the JVM that wake on timers but never run the program's code, by the start of their names.
#[rustfmt::skip]
const HOUSEKEEPING: &[&str] = &[
    "VM Periodic Tas", "C1 CompilerThre", "C2 CompilerThre", "Sweeper thread", "Service Thread",
    "Monitor Deflati", "Common-Cleaner", "Notification Th", "GC Thread#", "G1 ",
];

/// This one wakes rarely while the program runs, but every 10 ms while the JVM shuts down.
const JVM_COORDINATOR: &str = "VM Thread";

/// .NET starts its finalizer thread, which wakes on a timer, just after this one. In the sandbox the
/// finalizer cannot give itself a name.
const BEFORE_DOTNET_FINALIZER: &str = ".NET SynchManag";

/// The inodes of the program's stdin and stdout, which it may hold under any descriptor.
pub(super) struct StreamInodes {
    input: u64,
    output: u64,
}

impl StreamInodes {
    pub(super) fn of(stdin: &OwnedFd, stdout: &OwnedFd) -> io::Result<Self> {
        Ok(Self { input: rustix::fs::fstat(stdin)?.st_ino, output: rustix::fs::fstat(stdout)?.st_ino })
    }
}

#[derive(Clone, Copy, Default)]
struct Wait {
    on_input: bool,
    on_output: bool,
    /// Nothing but input or another thread of the program can end it within the horizon.
    endless: bool,
}

pub(super) fn sample(
    tree: &Tree<'_>,
    processes: &[i32],
    streams: &StreamInodes,
    horizon: Duration,
    confined: bool,
) -> Sample {
    let mut sample = Sample { cpu: tree.cpu(), ..Sample::default() };
    let mut waits = Waits::default();
    let mut switches = 0u64;
    let mut settled = true;
    for &process in processes {
        let mut is_ruby = false;
        let mut finalizer_is_next = false;
        for thread in threads(process) {
            let folder = format!("/proc/{process}/task/{thread}");
            let status = fs::read(format!("{folder}/status")).unwrap_or_default();
            let status = String::from_utf8_lossy(&status);
            let field =
                |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("").trim();
            sample.threads += 1;
            sample.is_python |= ["python", "pypy"].iter().any(|start| field("Name:").starts_with(start));
            let is_finalizer =
                std::mem::replace(&mut finalizer_is_next, field("Name:") == BEFORE_DOTNET_FINALIZER);
            let wait = match field("State:").chars().next() {
                Some('Z' | 'X') => continue,
                Some('S') if is_finalizer => continue,
                Some('S') if HOUSEKEEPING.iter().any(|start| field("Name:").starts_with(start)) => continue,
                Some('S') if field("Name:") == JVM_COORDINATOR => Wait { endless: true, ..Wait::default() },
                Some('S') => current_wait(&folder, streams, horizon).unwrap_or_default(),
                // Waiting for a disk or for a vforked child, or stopped by a signal.
                Some('D' | 'T') => Wait::default(),
                Some('t') if tree.is_halted(thread) => Wait::default(),
                _ => {
                    waits.runnable = true;
                    Wait::default()
                }
            };
            waits.reads_input |= wait.on_input;
            waits.writes_output |= wait.on_output;
            // Ruby always has a timer and a handler for alarms, for its own use. A program cannot set them.
            is_ruby |= field("Name:").starts_with("ruby");
            settled &= wait.endless && (is_ruby || !expects_alarm(field("SigCgt:")));
            for counter in ["voluntary_ctxt_switches:", "nonvoluntary_ctxt_switches:"] {
                switches = switches.wrapping_add(field(counter).parse().unwrap_or(0));
            }
            switches = switches.wrapping_add((thread as u64) << 32);
        }
        waits.reads_input = waits.reads_input || (!settled && polls_stdin(process, streams));
        settled = settled && (is_ruby || !has_timer(process)) && !has_other_sources(process, confined);
    }
    // Unconfined, anything on the machine might wake a program that waits for something else.
    waits.settled = (settled && switches != 0 && (confined || waits.reads_input)).then_some(switches);
    Sample { waits: Some(waits), ..sample }
}

/// A program that has made its stdin non-blocking may read it at any moment, without ever waiting in a read.
fn polls_stdin(process: i32, streams: &StreamInodes) -> bool {
    let info = fs::read_to_string(format!("/proc/{process}/fdinfo/0")).unwrap_or_default();
    let flags =
        info.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
    flags.is_some_and(|flags| flags & libc::O_NONBLOCK != 0)
        && fs::metadata(format!("/proc/{process}/fd/0")).is_ok_and(|file| file.ino() == streams.input)
}

/// `/proc` does not show a pending alarm, but it shows a handler for one. Go handles every signal.
fn expects_alarm(caught: &str) -> bool {
    let caught = u64::from_str_radix(caught, 16).unwrap_or(0);
    caught & (1 << (libc::SIGALRM - 1)) != 0 && caught.count_ones() < 48
}

fn has_timer(process: i32) -> bool {
    fs::read(format!("/proc/{process}/timers")).is_ok_and(|timers| !timers.is_empty())
}

/// Whether one of its descriptors, such as a timer's or a terminal, could wake this process.
fn has_other_sources(process: i32, confined: bool) -> bool {
    let Ok(fds) = fs::read_dir(format!("/proc/{process}/fd")) else { return true };
    fds.flatten().any(|fd| {
        let target = fs::read_link(fd.path()).unwrap_or_default();
        let target = target.to_string_lossy();
        // A confined program's named pipes are ours, and stand in for its stdin and stdout.
        let is_quiet_file = || {
            let kind = fs::metadata(fd.path()).map(|file| file.file_type());
            kind.is_ok_and(|kind| (confined || !kind.is_fifo()) && !kind.is_char_device())
        };
        let quiet = ["pipe:", "anon_inode:[event", "/dev/null", "/dev/urandom"]
            .iter()
            .any(|start| target.starts_with(start))
            || (confined && target.starts_with("socket:"))
            || (target.starts_with('/') && is_quiet_file());
        !quiet
    })
}

fn current_wait(thread: &str, streams: &StreamInodes, horizon: Duration) -> Option<Wait> {
    let text = fs::read_to_string(format!("{thread}/syscall")).ok()?;
    let mut words = text.split_whitespace();
    let call: libc::c_long = words.next()?.parse().ok()?;
    let arguments: Vec<u64> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let &[first, second, third, fourth, fifth, ..] = &arguments[..] else { return None };

    let descriptor = format!("{thread}/fd/{}", first as i32);
    let is_named = || fs::read_link(&descriptor).is_ok_and(|target| target.is_absolute());
    let first_is = |inode| {
        fs::metadata(&descriptor)
            .is_ok_and(|file| file.ino() == inode || (file.file_type().is_fifo() && is_named()))
    };
    // Whether the `timespec` at an address is absent or far off, counted from a clock's now or from 0.
    let far_off = |address: u64, from: Option<ClockId>| {
        let read_seconds = || {
            let mut seconds = [0; 8];
            File::open(format!("{thread}/mem")).ok()?.read_exact_at(&mut seconds, address).ok()?;
            i64::from_ne_bytes(seconds).checked_sub(from.map_or(0, |clock| clock_gettime(clock).tv_sec + 1))
        };
        address == 0 || read_seconds().is_some_and(|seconds| seconds > horizon.as_secs() as i64)
    };
    let far_off_millis =
        |timeout: u64| (timeout as i32) < 0 || u128::from(timeout as u32) > horizon.as_millis();
    let sleeping = |endless| Wait { endless, ..Wait::default() };
    let polling = |watched: u64, endless| Wait { on_input: watched != 0, on_output: false, endless };
    Some(match call {
        libc::SYS_read | libc::SYS_readv => {
            Wait { on_input: first_is(streams.input), on_output: false, endless: true }
        }
        libc::SYS_write | libc::SYS_writev => Wait { on_output: first_is(streams.output), ..Wait::default() },
        libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => sleeping(true),
        libc::SYS_futex => {
            let clock = if second as i32 & libc::FUTEX_CLOCK_REALTIME == 0 {
                ClockId::Monotonic
            } else {
                ClockId::Realtime
            };
            match second as i32 & libc::FUTEX_CMD_MASK {
                libc::FUTEX_WAIT => sleeping(far_off(fourth, None)),
                libc::FUTEX_WAIT_BITSET => sleeping(far_off(fourth, Some(clock))),
                _ => return None,
            }
        }
        libc::SYS_nanosleep => sleeping(far_off(first, None)),
        libc::SYS_clock_nanosleep => sleeping(match (second as i32, first as i32) {
            (0, _) => far_off(third, None),
            (_, libc::CLOCK_MONOTONIC) => far_off(third, Some(ClockId::Monotonic)),
            _ => false,
        }),
        libc::SYS_epoll_pwait => polling(1, far_off_millis(fourth)),
        libc::SYS_ppoll => polling(second, far_off(third, None)),
        libc::SYS_pselect6 => polling(first, far_off(fifth, None)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => polling(1, far_off_millis(fourth)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => polling(second, far_off_millis(third)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => polling(first, far_off(fifth, None)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_pause => sleeping(true),
        _ => return None,
    })
}
