//! A program's processes: finding them, adding up what they use, and ending them.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::time::Duration;

use orak_model::{MOST_TASKS, Stop};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::usage::{children, file_memory, memory, own_cpu, reaped_cpu, threads};
use crate::gauge::Gauge;
use crate::{Ending, Spec, Status};

pub(super) const TRACE_OPTIONS: i32 = libc::PTRACE_O_EXITKILL
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACEEXEC;

/// What a forked program would have used on top, had it started afresh.
#[derive(Clone, Copy, Default)]
pub(super) struct StartCost {
    /// It is not charged, as the program's own clock knows nothing of it.
    pub(super) cpu: Duration,
    /// The server's resident code. A child maps only the part that it runs again, and is charged for all.
    pub(super) file_memory: u64,
}

pub(super) struct Tree<'a> {
    spec: &'a Spec,
    traced: bool,
    /// Our children that are no part of the program.
    fork_servers: Vec<i32>,
    start_cost: StartCost,
    /// What a resident used in its earlier runs.
    earlier_cpu: Duration,
    /// Whether the first process may end its run by stopping itself, and whether it has.
    pub(super) may_pause: bool,
    is_paused: bool,
    /// The part of the start's file memory that the first process lacked when we last looked.
    unmapped_memory: u64,
    /// The first process, until it is reaped and its id may be reused.
    root: Option<i32>,
    status: Option<Status>,
    cap: Option<Stop>,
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
    gauge: Gauge,
    /// The seccomp filter has reported a request for a gibibyte or more of memory.
    pub(super) made_huge_request: bool,
}

impl<'a> Tree<'a> {
    pub(super) fn new(spec: &'a Spec, traced: bool, fork_servers: Vec<i32>) -> Self {
        Self {
            spec,
            traced,
            fork_servers,
            start_cost: StartCost::default(),
            earlier_cpu: Duration::ZERO,
            may_pause: false,
            is_paused: false,
            unmapped_memory: 0,
            root: None,
            status: None,
            cap: None,
            ending_all: false,
            tasks: HashSet::new(),
            halted: HashSet::new(),
            live_cpu: HashMap::new(),
            gone_cpu: HashMap::new(),
            reaped_cpu_before: reaped_cpu(),
            gauge: Gauge::default(),
            made_huge_request: false,
        }
    }

    pub(super) fn adopt(&mut self, root: i32) {
        self.root = Some(root);
    }

    /// Takes over a fork server's child, which is running with its tracing options set.
    pub(super) fn adopt_forked(&mut self, root: i32, start_cost: StartCost) {
        self.adopt(root);
        self.tasks.insert(root);
        self.start_cost = start_cost;
        // The wait for the child may have used up the signal of its first event.
        self.handle_events();
    }

    /// Takes over a resident that has been woken.
    pub(super) fn adopt_resident(&mut self, root: i32, earlier_cpu: Duration) {
        self.earlier_cpu = earlier_cpu;
        self.adopt_forked(root, StartCost::default());
    }

    /// If the program has paused within its limits, counts that as an exit and gives up its process.
    pub(super) fn release_paused(&mut self, exit_code: i32) -> Option<i32> {
        let root = self.root.take_if(|_| self.is_paused && self.cap.is_none())?;
        self.status = Some(Status::Exited(exit_code));
        self.ending_all = true;
        Some(root)
    }

    /// The run is over once the first process has exited or paused, or a cap is passed.
    pub(super) fn has_ended(&self) -> bool {
        self.status.is_some() || self.is_paused || self.cap.is_some()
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
        self.note_unmapped_memory();
        let known_peak = self.gauge.peak_memory.saturating_sub(self.unmapped_memory);
        self.gauge.note_memory(memory(&processes, known_peak) + self.unmapped_memory);
        // Traced tasks are counted as they start.
        let polled =
            if self.traced { 0 } else { processes.iter().map(|&process| threads(process).len()).sum() };
        self.cap = self.cap.or(self.gauge.passed_cap(self.spec, cpu, polled));
        processes
    }

    fn note_unmapped_memory(&mut self) {
        if let Some(root) = self.root
            && self.start_cost.file_memory > 0
        {
            // A process that is past its last stop has no memory left to compare.
            match file_memory(root) {
                0 => {}
                mapped => self.unmapped_memory = self.start_cost.file_memory.saturating_sub(mapped),
            }
        }
    }

    pub(super) fn cpu(&self) -> Duration {
        // Each total can miss something: ours an untraced child that lived between two looks,
        // the kernel's a child whose parent ignored SIGCHLD.
        let seen: Duration = self.live_cpu.values().chain(self.gone_cpu.values()).sum();
        let used = seen.max(reaped_cpu().saturating_sub(self.reaped_cpu_before));
        used.saturating_sub(self.earlier_cpu)
    }

    pub(super) fn interrupt(&mut self) {
        // The signal might otherwise reach its next run.
        self.may_pause = false;
        signal_each(self.processes(), Signal::INT);
    }

    pub(super) fn handle_events(&mut self) {
        while !self.has_ended() && self.handle_event(libc::WNOHANG) == Some(true) {}
    }

    /// Kills until no child is left but the fork servers. A traced task cannot fork meanwhile without stopping for us.
    pub(super) fn end_all(&mut self) {
        self.ending_all = true;
        self.kill_group();
        while let Some(handled) = self.handle_event(libc::WNOHANG) {
            if handled {
                continue;
            }
            let eldest = self.eldest_processes();
            if eldest.is_empty() && !self.fork_servers.is_empty() {
                break;
            }
            signal_each(self.processes().into_iter().chain(eldest), Signal::KILL);
            self.handle_event(0);
        }
    }

    /// The children of the fork servers, and our other children. Every process of the program is
    /// one of these or below one.
    fn eldest_processes(&self) -> Vec<i32> {
        // In this order, because the children of a server that dies meanwhile become ours.
        let mut found: Vec<i32> = self.fork_servers.iter().flat_map(|&server| children(server)).collect();
        found.extend(children(std::process::id() as i32));
        found.retain(|process| !self.fork_servers.contains(process));
        found
    }

    /// Collects a fork server that something has killed, without charging the program for it.
    fn bury_fork_server(&mut self, server: i32) {
        let before = reaped_cpu();
        let _ = waitpid(Pid::from_raw(server), WaitOptions::empty());
        self.reaped_cpu_before += reaped_cpu().saturating_sub(before);
        self.fork_servers.retain(|&other| other != server);
    }

    fn kill_group(&self) {
        if let Some(root) = self.root.and_then(Pid::from_raw) {
            let _ = kill_process_group(root, Signal::KILL);
            let _ = kill_process(root, Signal::KILL);
        }
    }

    pub(super) fn ending(&self, stderr: Vec<u8>, sees_huge_requests: bool) -> Ending {
        let status = self.status.unwrap_or(Status::KILLED);
        let cap = self.cap.or((status == Status::Signalled(libc::SIGXFSZ)).then_some(Stop::Scratch));
        let made_huge_request = sees_huge_requests.then_some(self.made_huge_request);
        Ending {
            status,
            cap,
            cpu: self.cpu(),
            skipped_start: self.start_cost.cpu,
            peak_memory: self.gauge.peak_memory,
            stderr,
            made_huge_request,
        }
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
        if exited && self.fork_servers.contains(&task) {
            self.bury_fork_server(task);
            return Some(true);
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
            let unmapped = if self.root == Some(task) { self.unmapped_memory } else { 0 };
            self.gauge.note_memory(usage.ru_maxrss as u64 * 1024 + unmapped);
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
        self.made_huge_request |= event == libc::PTRACE_EVENT_SECCOMP;
        if self.tasks.len() > MOST_TASKS && !self.ending_all {
            self.cap.get_or_insert(Stop::Tasks);
        }
        // Only forked programs stop as they exit. No signal gets a task out of that stop.
        let is_exiting = event == libc::PTRACE_EVENT_EXIT;
        if (self.ending_all || self.cap.is_some()) && !is_exiting {
            return signal_each([task], Signal::KILL);
        }
        let is_alone = self.root == Some(task) && self.tasks.len() == 1;
        if self.may_pause && is_alone && !is_new && (signal, event) == (libc::SIGSTOP, 0) {
            self.is_paused = true;
            self.check_limits();
            return;
        }
        if self.root == Some(task) && is_exiting {
            self.note_unmapped_memory();
        } else if self.root == Some(task) && event == libc::PTRACE_EVENT_EXEC {
            self.start_cost.file_memory = 0;
            self.unmapped_memory = 0;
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
