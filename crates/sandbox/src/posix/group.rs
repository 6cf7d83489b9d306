//! A program's process group: starting it, adding up what it uses, and ending it.

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use orak_model::Stop;
use rustix::process::{
    Pid, Resource, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::host;
use crate::gauge::Gauge;
use crate::system::limits::{lower, set_soft, stack_for};
use crate::{Ending, Sample, Spec, Status, split_variable};

/// For this long after its start, a program that the system holds back does not count as asleep.
const LONGEST_HOLD: Duration = Duration::from_secs(60);
/// A killed process that is still there after this long is stuck in the kernel, and runs no more.
const LONGEST_DEATH: Duration = Duration::from_secs(5);

/// Dropping it ends all its processes.
pub(super) struct Group<'a> {
    spec: &'a Spec,
    /// The first process, whose id is the group's. It is reaped last, so that the id cannot be reused.
    leader: Pid,
    started: Instant,
    status: Option<Status>,
    cap: Option<Stop>,
    gauge: Gauge,
    /// Each process's own CPU time when we last saw it.
    seen_cpu: HashMap<i32, Duration>,
    reaped_cpu: Duration,
}

impl<'a> Group<'a> {
    pub(super) fn start(mut command: Command, spec: &'a Spec, streams: [OwnedFd; 3]) -> io::Result<Self> {
        let [stdin, stdout, stderr] = streams;
        command.stdin(stdin).stdout(stdout).stderr(stderr).current_dir(&spec.directory).process_group(0);
        command.env_clear().envs(spec.environment.iter().map(|variable| split_variable(variable)));
        let stack = stack_for(spec);
        let file_size = spec.file_size_limit;
        // Only for a program whose warden has been killed.
        let last_second = spec.cpu_limit.as_secs().saturating_mul(2).saturating_add(600);
        let set_limits = move || {
            // macOS refuses some sizes, and there the linker sets the stack.
            let _ = set_soft(Resource::Stack, stack);
            set_soft(Resource::Cpu, last_second)?;
            Ok(lower(Resource::Fsize, file_size)?)
        };
        // SAFETY: `set_limits` only makes system calls, and a warden has one thread.
        let leader = Pid::from_child(&unsafe { command.pre_exec(set_limits) }.spawn()?);
        Ok(Self {
            spec,
            leader,
            started: Instant::now(),
            status: None,
            cap: None,
            gauge: Gauge::default(),
            seen_cpu: HashMap::new(),
            reaped_cpu: Duration::ZERO,
        })
    }

    /// The run is over once the first process has exited, or a cap is passed.
    pub(super) fn has_ended(&self) -> bool {
        self.cap.is_some() || self.has_leader_exited()
    }

    fn has_leader_exited(&self) -> bool {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // macOS also reports a process that has only stopped.
        waitid(WaitId::Pid(self.leader), peek).is_ok_and(|news| news.is_some_and(|news| !news.stopped()))
    }

    /// Measures the program, and notes any cap that it has passed.
    pub(super) fn sample(&mut self) -> Sample {
        let usage = host::usage(&host::processes(self.leader), self.gauge.peak_memory);
        self.seen_cpu.extend(usage.cpu);
        self.gauge.note_memory(usage.memory);
        let cpu = self.cpu();
        self.cap = self.cap.or(self.gauge.passed_cap(self.spec, cpu, usage.threads));
        let is_awake = usage.is_runnable || (usage.is_held && self.started.elapsed() < LONGEST_HOLD);
        Sample { cpu, threads: usage.threads, is_awake: Some(is_awake), ..Sample::default() }
    }

    /// Each total can miss something: ours a child that lived between two looks, the kernel's an orphan.
    fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.seen_cpu.values().sum())
    }

    /// Kills until no process is left.
    pub(super) fn end(&mut self) {
        let began = Instant::now();
        while self.status.is_none() {
            let can_still_fork = !self.has_leader_exited();
            // Listed first, since a process that has left the group is found only through its parent.
            let mut alive = host::processes(self.leader);
            let _ = kill_process_group(self.leader, Signal::KILL);
            alive.retain(|&process| process != self.leader.as_raw_nonzero().get());
            for process in alive.iter().copied().filter_map(Pid::from_raw) {
                let _ = kill_process(process, Signal::KILL);
            }
            let _ = kill_process(self.leader, Signal::KILL);
            if (alive.is_empty() && !can_still_fork) || began.elapsed() > LONGEST_DEATH {
                self.status =
                    Some(self.reap(self.leader.as_raw_nonzero().get(), 0).unwrap_or(Status::KILLED));
            } else if alive.iter().filter_map(|&process| self.reap(process, libc::WNOHANG)).count() == 0 {
                thread::sleep(Duration::from_micros(200));
            }
        }
    }

    /// `None` unless this is a child of ours that has ended.
    fn reap(&mut self, process: i32, flags: i32) -> Option<Status> {
        let mut status = 0;
        // SAFETY: a zeroed `rusage` is valid, and both pointers are to live locals. Our handlers let the
        // call go on after a signal.
        let usage = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            (libc::wait4(process, &mut status, flags, &mut usage) == process).then_some(usage)
        }?;
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.gauge.note_memory(usage.ru_maxrss as u64 * host::MAXRSS_UNIT);
        let status = ExitStatus::from_raw(status);
        status.code().map(Status::Exited).or(status.signal().map(in_linux_numbering).map(Status::Signalled))
    }

    pub(super) fn ending(&self, stderr: Vec<u8>) -> Ending {
        let status = self.status.unwrap_or(Status::KILLED);
        let has_filled_a_file = status == Status::Signalled(in_linux_numbering(libc::SIGXFSZ));
        Ending {
            cap: self.cap.or(has_filled_a_file.then_some(Stop::Scratch)),
            cpu: self.cpu(),
            peak_memory: self.gauge.peak_memory,
            stderr,
            ..Ending::of(status)
        }
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

/// Of the signals that end a process, these are the ones whose numbers differ between systems.
fn in_linux_numbering(signal: i32) -> i32 {
    match signal {
        libc::SIGBUS => 7,
        libc::SIGUSR1 => 10,
        libc::SIGUSR2 => 12,
        libc::SIGSYS => 31,
        same => same,
    }
}

/// The program itself, with no confinement.
pub(super) fn plain_command(spec: &Spec) -> Command {
    let mut command = Command::new(&spec.executable);
    if let [name, arguments @ ..] = &spec.arguments[..] {
        command.arg0(name).args(arguments);
    }
    command
}
