//! A running program and its clocks. The sandbox holds it to CPU time, memory and tasks; the
//! limits that depend on whose turn it is are kept here.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use orak_sandbox::{Cap, Launcher, Process, Sample, Status, TICK};

use super::Invocation;
use super::host::host_limit_behind;
use super::out_of_memory::was_refused_memory;
use crate::files::shown;
use crate::interrupt;
use crate::model::{Limits, ProcessEnd, Role, Stop};
use crate::text::printable;

/// A longer gap between looks means that we were stopped or starved ourselves.
const LONGEST_CHARGE: Duration = Duration::from_millis(100);
/// Equal looks before a program counts as stuck. A runtime's own threads get more time.
const STUCK_LOOKS: u32 = 3;
const STUCK_LOOKS_WITH_THREADS: u32 = 15;

#[derive(Debug, thiserror::Error)]
#[error("cannot run {0}")]
pub(crate) struct CannotRun(String);

pub(crate) struct Watched<'a> {
    pub(super) process: Process<'a>,
    invocation: &'a Invocation,
    role: Role,
    limits: Limits,
    started: Instant,
    looked: Instant,
    served: Instant,
    /// The latest look.
    pub(crate) sample: Sample,
    /// Looks in a row, with no word to it in between, that found it waiting on a pipe of ours.
    waiting_looks: u32,
    equal_looks: u32,
    idle: Duration,
    stop: Option<Stop>,
    pub(super) unflushed: Option<String>,
}

impl<'a> Watched<'a> {
    pub(super) fn start(
        launcher: &'a mut Launcher,
        invocation: &'a Invocation,
        role: Role,
        limits: Limits,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<Self> {
        if role == Role::Contestant {
            launcher.scratch().clear().context("cannot empty the scratch folder")?;
        }
        invocation.furnish(launcher.scratch().ours()).context("cannot write to the scratch folder")?;
        let started = Instant::now();
        let process =
            launcher.start(invocation.spec(role, limits, launcher.scratch().path()), stdin, stdout)?;
        let (sample, idle) = Default::default();
        Ok(Self {
            process,
            invocation,
            role,
            limits,
            started,
            looked: started,
            served: started,
            sample,
            waiting_looks: 0,
            equal_looks: 0,
            idle,
            stop: None,
            unflushed: None,
        })
    }

    pub(crate) fn is_running(&self) -> bool {
        self.stop.is_none() && self.process.ending().is_none()
    }

    /// Readable once it has ended, until we know that.
    pub(crate) fn end_signal(&self) -> Option<BorrowedFd<'_>> {
        self.is_running().then(|| self.process.as_fd())
    }

    /// Blocks until it ends or a tick comes.
    pub(crate) fn wait(&mut self) -> Result<()> {
        self.process.wait().with_context(|| self.cannot_run())
    }

    fn cannot_run(&self) -> CannotRun {
        CannotRun(shown(&self.invocation.executable))
    }

    /// Notes that we gave it input or took output that it may have been waiting to hand over.
    pub(crate) fn served(&mut self, now: Instant) {
        (self.waiting_looks, self.equal_looks, self.served) = (0, 0, now);
    }

    pub(crate) fn is_due(&self, now: Instant) -> bool {
        // A little early, so that jitter cannot make us skip every other tick.
        let is_past = |then, ticks: u32| now.duration_since(then) >= TICK * ticks - TICK / 4;
        // While the dialogue flows it cannot be stuck, so fewer looks will do.
        is_past(self.looked, if is_past(self.served, 1) { 1 } else { 4 })
    }

    /// Samples it if a tick has passed. A wait on our pipes is its own fault only on `its_turn`.
    pub(crate) fn look(&mut self, its_turn: bool) -> Result<()> {
        interrupt::check()?;
        let now = Instant::now();
        if !self.is_running() || !self.is_due(now) {
            return Ok(());
        }
        let horizon = self.limits.wall() + now.duration_since(self.started);
        let Some(sample) = self.process.sample(horizon).with_context(|| self.cannot_run())? else {
            return Ok(());
        };
        let on_pipe = !sample.runnable && (sample.reads_input || sample.writes_output);
        self.waiting_looks = if on_pipe { self.waiting_looks + 1 } else { 0 };
        self.equal_looks = match sample.settled {
            Some(_) if sample.settled == self.sample.settled => self.equal_looks + 1,
            Some(_) => 1,
            None => 0,
        };
        // A single look on a pipe proves nothing: it may have answered just now, after a long wait for the core.
        if !sample.runnable && (!on_pipe || (its_turn && self.waiting_looks > 1)) {
            self.idle += now.duration_since(self.looked).min(LONGEST_CHARGE);
        }
        (self.sample, self.looked) = (sample, now);
        if self.process.scratch().holds_more_than(self.role.scratch_limit()) {
            self.stop(Stop::Scratch);
        } else if self.own_time() > self.limits.wall() && sample.cpu <= self.limits.time() {
            self.stop(Stop::Wall);
        }
        Ok(())
    }

    /// CPU time and idle time, without waits for a core or for the other side.
    pub(crate) fn own_time(&self) -> Duration {
        self.sample.cpu + self.idle
    }

    pub(crate) fn waiting_looks(&self) -> u32 {
        self.waiting_looks
    }

    /// Whether nothing but input can ever wake it.
    pub(crate) fn is_stuck(&self) -> bool {
        self.is_running()
            && self.equal_looks
                >= if self.sample.threads == 1 { STUCK_LOOKS } else { STUCK_LOOKS_WITH_THREADS }
    }

    /// Gives up on it. The first reason stands.
    pub(crate) fn stop(&mut self, reason: Stop) {
        self.stop.get_or_insert(reason);
    }

    pub(crate) fn stopped_for(&self) -> Option<Stop> {
        self.stop
    }

    /// Ends it if it is still there. Its pipes then close, after what it has written.
    pub(crate) fn end(&mut self) -> Result<()> {
        self.process.stop().map(drop).with_context(|| self.cannot_run())
    }

    /// Ends it, and says how it ended.
    pub(crate) fn finish(&mut self) -> Result<ProcessEnd> {
        let ending = self.process.stop().with_context(|| self.cannot_run())?;
        let in_millis = |time: Duration| time.as_micros() as f64 / 1000.0;
        let (exit_code, signal) = match ending.status {
            Status::Exited(code) => (Some(code), None),
            Status::Signalled(signal) => (None, Some(signal)),
        };
        let capped = ending.cap.map(|cap| match cap {
            Cap::Cpu => Stop::Time,
            Cap::Memory => Stop::Memory,
            Cap::Tasks => Stop::Tasks,
            Cap::FileSize => Stop::Scratch,
        });
        let scratch = self.process.scratch();
        let overfilled = scratch.holds_more_than(self.role.scratch_limit()).then_some(Stop::Scratch);
        let mut end = ProcessEnd {
            exit_code,
            signal,
            stopped: self.stop.or(capped).or(overfilled),
            cpu_ms: in_millis(ending.cpu),
            wall_ms: in_millis(self.started.elapsed()),
            memory_kib: ending.peak_memory / 1024,
            stderr: printable(
                self.invocation.as_its_author_knows_it(&printable(ending.stderr), scratch.path()),
            ),
            ..ProcessEnd::default()
        };
        if matches!(self.stop, Some(Stop::Idle | Stop::Wall)) {
            // What it did after we gave up on it is evidence for the message, and counts for nothing.
            end.cpu_ms = in_millis(self.sample.cpu);
            end.memory_kib = end.memory_kib.min(self.limits.memory_bytes() / 1024);
            end.was_reading = self.sample.reads_input;
            end.unflushed = self.unflushed.take();
        }
        self.explain_death(&mut end)?;
        Ok(end)
    }

    /// Notes whether it ran out of memory. `Err` if the host's own limits may have ended a contestant.
    fn explain_death(&self, end: &mut ProcessEnd) -> Result<()> {
        let (heap, scratch) = (self.invocation.heap, self.process.scratch().ours());
        if self.role == Role::Contestant
            && let Some(limit) = host_limit_behind(end, self.limits, heap)
        {
            anyhow::bail!("the program failed, and {limit} may be the cause\n{}", end.quoted_stderr());
        }
        end.note_refused_memory(was_refused_memory(end, heap, self.process.made_huge_request(), scratch));
        Ok(())
    }
}
