//! What the kernel says about a process: its threads, its children, its CPU time and its memory.

use std::time::Duration;
use std::{fs, mem};

/// The CPU time of a process's own threads. `None` for a thread's id.
pub(crate) fn own_cpu(process: i32) -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // The kernel's encoding of a process's scheduler clock, as in `clock_getcpuclockid`.
    let clock = (!process << 3) | 2;
    // SAFETY: the pointer is to a live local.
    (unsafe { libc::clock_gettime(clock, &mut time) } == 0)
        .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

pub(super) fn reaped_cpu() -> Duration {
    // SAFETY: a zeroed `rusage` is valid, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .iter()
        .sum()
}

pub(crate) fn threads(process: i32) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub(crate) fn children(process: i32) -> Vec<i32> {
    let list = |thread| fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).ok();
    let lists: String = threads(process).into_iter().filter_map(list).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// The memory of all these processes together. A result of at most `known_peak` may be too high.
pub(crate) fn memory(processes: &[i32], known_peak: u64) -> u64 {
    /// About what a wrapper holds, such as a shell or a compiler's driver.
    const NEGLIGIBLE: u64 = 8 << 20;
    let resident = |process: &i32| {
        let pages = |file: String| {
            fs::read_to_string(file).ok()?.split(' ').nth(1)?.parse().ok().filter(|&pages: &u64| pages > 0)
        };
        // Once the first thread has exited, only the others show the process's memory.
        let by_thread = || {
            threads(*process)
                .into_iter()
                .find_map(|thread| pages(format!("/proc/{process}/task/{thread}/statm")))
        };
        pages(format!("/proc/{process}/statm")).or_else(by_thread).unwrap_or(0)
            * rustix::param::page_size() as u64
    };
    let sizes: Vec<u64> = processes.iter().map(resident).collect();
    let total = sizes.iter().sum();
    if processes.len() == 1 || total <= known_peak {
        return total;
    }
    let largest = sizes.into_iter().max().unwrap_or(0);
    if total - largest < NEGLIGIBLE {
        return largest;
    }
    // Pages that a fork or a vfork left shared must count once, which can take a quarter of the core to work out.
    let proportional = |process: &i32| {
        let Ok(rollup) = fs::read_to_string(format!("/proc/{process}/smaps_rollup")) else {
            return resident(process);
        };
        let kib = rollup
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse::<u64>().ok());
        kib.unwrap_or(0) * 1024
    };
    let has_own_memory = |&(index, &process): &(usize, &i32)| {
        // SAFETY: comparing address spaces, kind 1, takes no pointer.
        processes[..index]
            .iter()
            .all(|&other| unsafe { libc::syscall(libc::SYS_kcmp, process, other, 1, 0usize, 0usize) } != 0)
    };
    // Sorted out first: if a vforked child execs in between, its new memory is what we read.
    let distinct: Vec<_> = processes.iter().enumerate().filter(has_own_memory).collect();
    distinct.into_iter().map(|(_, process)| proportional(process)).sum()
}

/// The resident memory of a process that comes from files, such as its code.
pub(super) fn file_memory(process: i32) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages: u64 = statm.split(' ').nth(2).and_then(|pages| pages.parse().ok()).unwrap_or(0);
    pages * rustix::param::page_size() as u64
}
