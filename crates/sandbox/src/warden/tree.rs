//! A program's processes: finding them, adding up what they use, and ending them.

use std::collections::{HashMap, HashSet};
use std::time::Duration;
use std::{fs, mem};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::messages::{Cap, Ending, MOST_TASKS, Spec, Status};

/// A program that is out of time but still filling memory runs on, while it grows at least once
/// in this much CPU time. Otherwise a race would decide between MLE and TLE.
const GROWTH_PATIENCE: Duration = Duration::from_millis(100);
/// At most this much longer, and as much again for each 512 MiB that it holds.
const GROWTH_GRACE: Duration = Duration::from_secs(3);
const GROWTH_STEP: u64 = 4 << 20;

const TRACE_OPTIONS: i32 = libc::PTRACE_O_EXITKILL
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXEC;

pub(super) struct Tree<'a> {
    spec: &'a Spec,
    traced: bool,
    /// The first process, until it is reaped and its id may be reused.
    root: Option<i32>,
    status: Option<Status>,
    cap: Option<Cap>,
    ending_all: bool,
    /// The traced threads and processes that are alive.
    tasks: HashSet<i32>,
    /// Those that a signal has stopped for good.
    halted: HashSet<i32>,
    /// Each live process's own CPU time when we last looked.
    live_cpu: HashMap<i32, Duration>,
    /// The same for processes that are gone. A traced one is reported again if we inherit it.
    gone_cpu: HashMap<i32, Duration>,
    reaped_cpu_before: Duration,
    peak_memory: u64,
    /// The memory and the CPU time at the last step of growth.
    growth: (u64, Duration),
}

impl<'a> Tree<'a> {
    pub(super) fn new(spec: &'a Spec, traced: bool) -> Self {
        Self {
            spec,
            traced,
            root: None,
            status: None,
            cap: None,
            ending_all: false,
            tasks: HashSet::new(),
            halted: HashSet::new(),
            live_cpu: HashMap::new(),
            gone_cpu: HashMap::new(),
            reaped_cpu_before: reaped_cpu(),
            peak_memory: 0,
            growth: (0, Duration::ZERO),
        }
    }

    pub(super) fn adopt(&mut self, root: i32) {
        self.root = Some(root);
    }

    /// The program is over once its first process has exited or a cap is passed.
    pub(super) fn has_ended(&self) -> bool {
        self.status.is_some() || self.cap.is_some()
    }

    pub(super) fn is_halted(&self, task: i32) -> bool {
        self.halted.contains(&task)
    }

    pub(super) fn processes(&self) -> Vec<i32> {
        if self.traced {
            return self.tasks.iter().copied().filter(|&task| own_cpu(task).is_some()).collect();
        }
        // As a subreaper we inherit every orphan, so all of them are below us.
        let mut found = children(std::process::id() as i32);
        found.extend(self.root.filter(|root| !found.contains(root)));
        let mut next = 0;
        while let Some(&process) = found.get(next) {
            found.extend(children(process));
            next += 1;
        }
        found
    }

    /// Measures the program and notes any cap that it has passed. Returns its processes.
    pub(super) fn check_limits(&mut self) -> Vec<i32> {
        let processes = self.processes();
        self.live_cpu.extend(processes.iter().filter_map(|&process| Some((process, own_cpu(process)?))));
        let cpu = self.cpu();
        self.peak_memory = self.peak_memory.max(memory(&processes, self.peak_memory));
        if self.peak_memory >= self.growth.0 + GROWTH_STEP {
            self.growth = (self.peak_memory, cpu);
        }
        // A garbage collector that is running out of room works for seconds without growing.
        let may_overflow =
            cpu < self.growth.1 + GROWTH_PATIENCE || self.peak_memory > self.spec.memory_limit / 2;
        let grace = GROWTH_GRACE * (1 + (self.peak_memory >> 29) as u32);
        let growing = may_overflow && cpu < self.spec.cpu_limit + grace;
        if self.peak_memory > self.spec.memory_limit {
            self.cap.get_or_insert(Cap::Memory);
        } else if !self.traced
            && processes.iter().map(|&process| threads(process).len()).sum::<usize>() > MOST_TASKS
        {
            self.cap.get_or_insert(Cap::Tasks);
        } else if cpu > self.spec.cpu_limit && !growing {
            self.cap.get_or_insert(Cap::Cpu);
        }
        processes
    }

    pub(super) fn cpu(&self) -> Duration {
        // Each total can miss something: ours an untraced child that lived between two looks,
        // the kernel's a child whose parent ignored SIGCHLD.
        let seen: Duration = self.live_cpu.values().chain(self.gone_cpu.values()).sum();
        seen.max(reaped_cpu().saturating_sub(self.reaped_cpu_before))
    }

    pub(super) fn interrupt(&self) {
        signal_each(self.processes(), Signal::INT);
    }

    pub(super) fn handle_events(&mut self) {
        while !self.has_ended() && self.handle_event(libc::WNOHANG) == Some(true) {}
    }

    /// Kills until no child is left. A traced task cannot fork meanwhile without stopping for us.
    pub(super) fn end_all(&mut self) {
        self.ending_all = true;
        self.kill_group();
        while let Some(handled) = self.handle_event(libc::WNOHANG) {
            if !handled {
                signal_each(self.processes(), Signal::KILL);
                self.handle_event(0);
            }
        }
    }

    fn kill_group(&self) {
        if let Some(root) = self.root.and_then(Pid::from_raw) {
            let _ = kill_process_group(root, Signal::KILL);
            let _ = kill_process(root, Signal::KILL);
        }
    }

    pub(super) fn ending(&self, stderr: Vec<u8>) -> Ending {
        let status = self.status.unwrap_or(Status::Signalled(libc::SIGKILL));
        let cap = self.cap.or((status == Status::Signalled(libc::SIGXFSZ)).then_some(Cap::FileSize));
        Ending { status, cap, cpu: self.cpu(), peak_memory: self.peak_memory, stderr }
    }

    /// Handles one stop or exit. `None`: no child is left; `Some(false)`: none has news.
    fn handle_event(&mut self, flags: i32) -> Option<bool> {
        // SAFETY: a zeroed `siginfo_t` is valid and live for the call, after which its `si_pid`
        // is set. WNOWAIT leaves a dead process in place, so that its clock can still be read.
        let (task, exited) = unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            if libc::waitid(libc::P_ALL, 0, &mut info, libc::WEXITED | libc::WNOWAIT | libc::__WALL | flags)
                != 0
            {
                return None;
            }
            (info.si_pid(), info.si_code != libc::CLD_TRAPPED)
        };
        if task == 0 {
            return Some(false);
        }
        if exited {
            self.live_cpu.remove(&task);
            self.gone_cpu.extend(own_cpu(task).map(|cpu| (task, cpu)));
            if self.root == Some(task) && !self.traced {
                self.kill_group();
            }
        }
        let mut status = 0;
        // SAFETY: a zeroed `rusage` is valid, and both pointers are to live locals.
        let (reported, usage) = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            (libc::wait4(task, &mut status, libc::__WALL | libc::WNOHANG, &mut usage), usage)
        };
        if reported == task && libc::WIFSTOPPED(status) {
            self.resume(task, libc::WSTOPSIG(status), status >> 16);
        } else if reported == task {
            self.tasks.remove(&task);
            self.peak_memory = self.peak_memory.max(usage.ru_maxrss as u64 * 1024);
            if self.root.take_if(|root| *root == task).is_some() {
                self.status = Some(match libc::WIFEXITED(status) {
                    true => Status::Exited(libc::WEXITSTATUS(status)),
                    false => Status::Signalled(libc::WTERMSIG(status)),
                });
            }
        }
        Some(true)
    }

    fn resume(&mut self, task: i32, signal: i32, event: i32) {
        let is_new = self.tasks.insert(task);
        if self.tasks.len() > MOST_TASKS && !self.ending_all {
            self.cap.get_or_insert(Cap::Tasks);
        }
        if self.ending_all || self.cap.is_some() {
            return signal_each([task], Signal::KILL);
        }
        // SAFETY: `task` is in a stop of ours. The two requests that write do so to live locals
        // of the types that they expect; the others take plain numbers.
        unsafe {
            let mut passed_on = 0;
            if is_new && self.root == Some(task) {
                libc::ptrace(libc::PTRACE_SETOPTIONS, task, 0usize, TRACE_OPTIONS as usize);
            } else if event == libc::PTRACE_EVENT_EXEC {
                // A thread that execs takes over its process's id, and its own is never reported.
                let mut former: libc::c_ulong = 0;
                libc::ptrace(libc::PTRACE_GETEVENTMSG, task, 0usize, &mut former);
                self.tasks.retain(|&other| other == task || other != former as i32);
            } else if event == 0 && !(is_new && signal == libc::SIGSTOP) {
                let mut info: libc::siginfo_t = mem::zeroed();
                if libc::ptrace(libc::PTRACE_GETSIGINFO, task, 0usize, &mut info) != 0 {
                    self.halted.insert(task);
                    return;
                }
                passed_on = signal;
            }
            libc::ptrace(libc::PTRACE_CONT, task, 0usize, passed_on as usize);
        }
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        if !self.ending_all {
            self.end_all();
        }
    }
}

fn signal_each(processes: impl IntoIterator<Item = i32>, signal: Signal) {
    for process in processes.into_iter().filter_map(Pid::from_raw) {
        // It fails only for a process that is gone.
        let _ = kill_process(process, signal);
    }
}

/// The CPU time of a process's own threads. `None` for a thread's id.
fn own_cpu(process: i32) -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // The kernel's encoding of a process's scheduler clock, as in `clock_getcpuclockid`.
    let clock = (!process << 3) | 2;
    // SAFETY: the pointer is to a live local.
    (unsafe { libc::clock_gettime(clock, &mut time) } == 0)
        .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn reaped_cpu() -> Duration {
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

pub(super) fn threads(process: i32) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn children(process: i32) -> Vec<i32> {
    let list = |thread| fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).ok();
    let lists: String = threads(process).into_iter().filter_map(list).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// The memory of all these processes together. A result of at most `known_peak` may be too high.
fn memory(processes: &[i32], known_peak: u64) -> u64 {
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
    let total = processes.iter().map(resident).sum();
    if processes.len() == 1 || total <= known_peak {
        return total;
    }
    // Pages that a fork or a vfork left shared must count once, which is slower to work out.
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
