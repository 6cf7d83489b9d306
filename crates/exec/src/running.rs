//! A program in the sandbox, from its start to the account of how it ended.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use orak_files::shown;
use orak_model::text::printable;
use orak_model::{Limits, ProcessEnd, Role, Stop};
use orak_sandbox::{Launcher, Process, Sample, Status, Streams, Waitable};

use super::Invocation;
use super::host::host_limit_behind;
use super::meter::Activity;
use super::out_of_memory::was_refused_memory;

#[derive(Debug, thiserror::Error)]
#[error("cannot run {0}")]
pub struct CannotRun(String);

/// A program that is about to start, with its scratch folder made ready.
pub(super) struct Launch<'a> {
    pub(super) launcher: &'a mut Launcher,
    invocation: &'a Invocation,
    role: Role,
    limits: Limits,
}

impl<'a> Launch<'a> {
    pub(super) fn prepare(
        launcher: &'a mut Launcher,
        invocation: &'a Invocation,
        role: Role,
        limits: Limits,
    ) -> Result<Self> {
        if role == Role::Contestant {
            launcher.scratch().clear().context("cannot empty the scratch folder")?;
        }
        invocation.furnish(launcher.scratch().ours()).context("cannot write to the scratch folder")?;
        Ok(Self { launcher, invocation, role, limits })
    }

    pub(super) fn start(self, streams: Streams<'_>) -> Result<RunningProgram<'a>> {
        let Self { launcher, invocation, role, limits } = self;
        let started = Instant::now();
        let spec = invocation.spec(role, limits, launcher.scratch().path());
        let process = launcher.start(spec, streams)?;
        Ok(RunningProgram { process, invocation, role, limits, started, sample: Sample::default() })
    }
}

/// The sandbox holds it to its CPU time, its memory and its tasks. The caller keeps the other limits.
pub(super) struct RunningProgram<'a> {
    pub(super) process: Process<'a>,
    invocation: &'a Invocation,
    role: Role,
    limits: Limits,
    started: Instant,
    /// The latest look.
    pub(super) sample: Sample,
}

/// What the caller knows about a program's ending, and the sandbox does not.
#[derive(Default)]
pub(super) struct EndingNotes {
    /// Why the caller gave up on it, if it did.
    pub(super) stop: Option<Stop>,
    pub(super) unflushed: Option<String>,
    /// Its stderr, if the caller has been reading that.
    pub(super) stderr: Option<Vec<u8>>,
}

impl RunningProgram<'_> {
    /// Whether it has ended, as far as we have heard.
    pub(super) fn has_ended(&self) -> bool {
        self.process.ending().is_some()
    }

    /// Becomes readable when it ends.
    pub(super) fn end_signal(&self) -> Waitable<'_> {
        self.process.end_signal()
    }

    /// Blocks until it ends or a tick comes.
    pub(super) fn wait(&mut self) -> Result<()> {
        self.process.wait().with_context(|| self.cannot_run())
    }

    fn cannot_run(&self) -> CannotRun {
        CannotRun(shown(&self.invocation.executable))
    }

    /// `None` if it has ended.
    pub(super) fn look(&mut self) -> Result<Option<Activity>> {
        let horizon = self.limits.wall() + self.started.elapsed();
        let Some(sample) = self.process.sample(horizon).with_context(|| self.cannot_run())? else {
            return Ok(None);
        };
        self.sample = sample;
        Ok(Some(Activity {
            cpu: sample.cpu,
            threads: sample.threads,
            waits: sample.waits,
            is_awake: sample.is_awake,
            has_overfull_scratch: self.has_overfull_scratch(),
        }))
    }

    /// Whether the latest look found it reading its input, or could not tell.
    pub(super) fn may_be_reading(&self) -> bool {
        self.sample.waits.is_none_or(|waits| waits.reads_input)
    }

    fn has_overfull_scratch(&self) -> bool {
        self.process.scratch().holds_more_than(self.role.scratch_limit())
    }

    /// Ends it and all its children, unless they have ended. Nothing is written to its pipes after this.
    pub(super) fn kill(&mut self) -> Result<()> {
        self.process.stop().map(drop).with_context(|| self.cannot_run())
    }

    /// What it wrote to stderr, as it can be shown.
    pub(super) fn stderr_text(&self, bytes: &[u8]) -> String {
        printable(self.invocation.as_its_author_knows_it(&printable(bytes), self.process.scratch().path()))
    }

    /// Ends it, and says how it ended.
    pub(super) fn finish(mut self, notes: EndingNotes) -> Result<ProcessEnd> {
        let ending = self.process.stop().with_context(|| self.cannot_run())?;
        let (exit_code, signal) = match ending.status {
            Status::Exited(code) => (Some(code), None),
            Status::Signalled(signal) => (None, Some(signal)),
        };
        // One that we had no more need of may have ended by itself just before.
        let stop = notes.stop.filter(|&stop| stop != Stop::Judged || ending.status == Status::KILLED);
        let overfilled = self.has_overfull_scratch().then_some(Stop::Scratch);
        let mut end = ProcessEnd {
            exit_code,
            signal,
            stopped: stop.or(ending.cap).or(overfilled),
            cpu_ms: in_millis(ending.cpu),
            skipped_start_ms: in_millis(ending.skipped_start),
            wall_ms: in_millis(self.started.elapsed()),
            memory_kib: ending.peak_memory / 1024,
            stderr: self.stderr_text(&notes.stderr.unwrap_or(ending.stderr)),
            ..ProcessEnd::default()
        };
        if matches!(stop, Some(Stop::Idle | Stop::Wall)) {
            // What it did after we gave up on it is evidence for the message, and counts for nothing.
            end.cpu_ms = in_millis(self.sample.cpu);
            end.memory_kib = end.memory_kib.min(self.limits.memory_bytes() / 1024);
            end.was_reading = self.may_be_reading();
            end.unflushed = notes.unflushed;
        }
        self.explain_death(&mut end, ending.made_huge_request)?;
        Ok(end)
    }

    /// Notes whether it ran out of memory. `Err` if the host's own limits may have ended a contestant.
    fn explain_death(&self, end: &mut ProcessEnd, made_huge_request: Option<bool>) -> Result<()> {
        let heap = self.invocation.heap;
        let scratch = self.process.scratch().ours();
        if self.role == Role::Contestant
            && let Some(limit) = host_limit_behind(end, self.limits, heap)
        {
            anyhow::bail!("the program failed, and {limit} may be the cause\n{}", end.quoted_stderr());
        }
        if end.died() {
            let is_heeded = !self.invocation.ignores_crash_reports;
            end.refused_memory =
                Some(is_heeded && was_refused_memory(end, heap, self.limits, made_huge_request, scratch));
        }
        Ok(())
    }
}

fn in_millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
