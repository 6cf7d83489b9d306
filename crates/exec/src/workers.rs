//! Where programs run. A worker is one job of `--jobs`: a core, and the launchers pinned to it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use orak_model::results::SandboxStatus;
use orak_model::sync::locked;
use orak_sandbox::{Abilities, Backend, Launcher, Opening, Protections};

use super::pipes::FifoPaths;
use crate::interrupt;

/// How often a worker looks whether other work has crowded its core. A look costs about 0.1 ms.
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// A move costs new sandboxes and fork servers, so on a machine that is busy all over it must be rare.
const STAY_AFTER_MOVE: Duration = Duration::from_secs(2);

/// A launcher runs one program at a time, in a sandbox that it shares with no other.
pub struct Worker {
    core: usize,
    /// When to look for a freer core.
    next_look: Instant,
    backend: Arc<dyn Backend>,
    /// Started ahead of need.
    spare: Option<Opening>,
    /// The contestant's, the validator's, and then any others.
    launchers: Vec<Launcher>,
}

impl Worker {
    /// The first `count` launchers, which are set up when they are first needed.
    pub(super) fn launchers(&mut self, count: usize) -> Result<&mut [Launcher]> {
        while self.launchers.len() < count {
            let launcher = self.new_launcher()?;
            self.launchers.push(launcher);
        }
        Ok(&mut self.launchers[..count])
    }

    fn new_launcher(&mut self) -> Result<Launcher> {
        let opening = self.spare.take().map_or_else(|| self.backend.open(self.core), Ok);
        opening.and_then(|wait| wait()).context("cannot set up the sandbox")
    }

    /// For contestants and compilers.
    pub fn contestant(&mut self) -> Result<&mut Launcher> {
        Ok(&mut self.launchers(1)?[0])
    }

    /// Gives the contestant a new sandbox, with new process ids, a new scratch folder and no fork
    /// server, so that it finds nothing of its last run.
    pub fn renew_contestant(&mut self) -> Result<()> {
        *self.contestant()? = self.new_launcher()?;
        super::fresh_start::stir_host_counters();
        Ok(())
    }

    /// Makes sandboxes like that of [`Self::renew_contestant`], while this worker's own are in use.
    pub(super) fn launcher_maker(&self) -> impl Fn() -> Result<Launcher> + use<> {
        let backend = self.backend.clone();
        let core = self.core;
        move || {
            super::fresh_start::stir_host_counters();
            backend.open(core).and_then(|wait| wait()).context("cannot set up the sandbox")
        }
    }

    /// For interactors, validators and checkers.
    pub fn validator(&mut self) -> Result<&mut Launcher> {
        Ok(&mut self.launchers(2)?[1])
    }

    /// The validator's launcher, and one for each of `count` contestant processes.
    pub(super) fn dialogue_launchers(&mut self, count: usize) -> Result<(&mut Launcher, Vec<&mut Launcher>)> {
        let mut contestants: Vec<&mut Launcher> = self.launchers(count + 1)?.iter_mut().collect();
        Ok((contestants.remove(1), contestants))
    }

    /// The named pipes of a channel, as the interactor knows them.
    pub fn judge_fifos(&mut self, channel: usize) -> Result<FifoPaths> {
        Ok(FifoPaths::of_channel(self.validator()?.scratch().path(), channel))
    }

    /// The named pipes of a contestant process, as it knows them.
    pub fn contestant_fifos(&mut self, process: usize) -> Result<FifoPaths> {
        let (_, contestants) = self.dialogue_launchers(process + 1)?;
        Ok(FifoPaths::of_channel(contestants[process].scratch().path(), 0))
    }

    /// The protections that the host has given this worker's programs.
    pub fn sandbox_status(&mut self) -> Result<SandboxStatus> {
        let Abilities { backend, protections, .. } = self.contestant()?.abilities();
        let &Protections { enabled, landlock, seccomp, namespaces, tracing, .. } = protections;
        Ok(SandboxStatus {
            backend: (*backend).into(),
            enabled,
            confined: protections.confines(),
            landlock,
            seccomp,
            namespaces,
            tracing,
        })
    }

    /// Its sandboxes are pinned to the old core, so they go.
    fn move_to(&mut self, core: usize) {
        self.core = core;
        self.spare = None;
        self.launchers.clear();
    }

    /// After a failure of ours, so that it cannot spread to the next submission.
    pub fn reset(&mut self) {
        self.launchers.clear();
    }
}

pub struct WorkerPool {
    idle: Mutex<Vec<Worker>>,
    /// The cores beyond `--jobs`.
    unused_cores: Mutex<Vec<usize>>,
}

/// A sandbox takes a millisecond or two to go, so all of them go at once.
impl Drop for WorkerPool {
    fn drop(&mut self) {
        for worker in locked(&self.idle).iter_mut() {
            worker.launchers.iter_mut().for_each(Launcher::dismiss);
        }
    }
}

/// What a job tells `spread`.
#[derive(PartialEq)]
pub enum Next {
    Go,
    /// Start no later job. Earlier ones still finish.
    Stop,
}

impl WorkerPool {
    pub fn new(jobs: Option<usize>, backend: Arc<dyn Backend>) -> Result<Self> {
        orak_sandbox::check_backend_setting()?;
        let cores = backend.cores().context("cannot list the cores")?;
        let jobs = jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, Into::into));
        let worker = |&core| Worker {
            core,
            next_look: Instant::now(),
            backend: backend.clone(),
            spare: None,
            launchers: Vec::new(),
        };
        let mut idle: Vec<Worker> = cores.iter().cycle().take(jobs).map(worker).collect();
        idle.reverse();
        let unused_cores = cores.into_iter().skip(jobs).collect();
        Ok(Self { idle: Mutex::new(idle), unused_cores: Mutex::new(unused_cores) })
    }

    /// Lets the first worker's sandbox set itself up while we read recipes and plan cases.
    pub fn warm_up(&self) {
        if let Some(first) = locked(&self.idle).last_mut() {
            // If it fails, so does the next attempt, which reports it.
            first.spare = first.backend.open(first.core).ok();
        }
    }

    /// Does `work` at one worker. No other work may be under way.
    pub fn at_one<T: Send>(&self, work: impl FnOnce(&mut Worker) -> Result<T> + Send) -> Result<T> {
        let worker = locked(&self.idle).pop().context("no job is free")?;
        thread::scope(|scope| joined(spawn(scope, || self.occupy(worker, work))?))
    }

    /// Does a job for each item, in order, each at one worker. No other work may be under way.
    /// A worker with no job left becomes free for [`Self::spread`].
    pub fn map<Item: Sync, T: Send>(
        &self,
        items: &[Item],
        job: impl Fn(&Item, &mut Worker) -> T + Sync,
    ) -> Result<Vec<T>> {
        let results = Mutex::new(BTreeMap::new());
        let next = AtomicUsize::new(0);
        let drain = |worker: &mut Worker| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in indices.take_while(|&index| index < items.len()) {
                self.leave_crowded_core(worker);
                let result = job(&items[index], worker);
                locked(&results).insert(index, result);
            }
            Ok(())
        };
        let workers: Vec<Worker> = items.iter().map_while(|_| locked(&self.idle).pop()).collect();
        thread::scope(|scope| {
            let started = workers.into_iter().map(|worker| spawn(scope, || self.occupy(worker, drain)));
            let (threads, refused): (Vec<_>, Vec<_>) = started.partition(Result::is_ok);
            // One thread is enough to do all the jobs.
            let threads = if threads.is_empty() { refused } else { threads };
            threads.into_iter().try_for_each(|thread| joined(thread?))
        })?;
        Ok(std::mem::take(&mut *locked(&results)).into_values().collect())
    }

    /// Gives a thread of its own to a worker, and frees the worker afterwards.
    fn occupy<T>(&self, mut worker: Worker, work: impl FnOnce(&mut Worker) -> Result<T>) -> Result<T> {
        let result = worker
            .backend
            .pin_to(worker.core)
            .context("cannot pin to a core")
            .and_then(|()| work(&mut worker));
        locked(&self.idle).push(worker);
        result
    }

    /// Between two jobs, trades the worker's core for a free one if other work has crowded it. Programs stay
    /// pinned, since a dialogue is several times slower when its sides are on different cores.
    fn leave_crowded_core(&self, worker: &mut Worker) {
        if Instant::now() < worker.next_look {
            return;
        }
        worker.next_look = Instant::now() + LOOK_EVERY;
        let mut idle = locked(&self.idle);
        let mut unused = locked(&self.unused_cores);
        let others: Vec<usize> = idle.iter().map(|other| other.core).chain(unused.iter().copied()).collect();
        if others.is_empty() {
            return;
        }
        // If the host refuses, the run is only slower.
        let Ok(Some(core)) = worker.backend.freer_core(worker.core, &others) else { return };
        if worker.backend.pin_to(core).is_err() {
            return;
        }
        if let Some(place) = unused.iter_mut().find(|other| **other == core) {
            *place = worker.core;
        } else if let Some(other) = idle.iter_mut().find(|other| other.core == core) {
            other.move_to(worker.core);
        }
        worker.move_to(core);
        worker.next_look = Instant::now() + STAY_AFTER_MOVE;
    }

    /// Starts jobs `0..count` in order, at `own` and at every worker that is or becomes free.
    pub fn spread(
        &self,
        own: &mut Worker,
        count: usize,
        job: &(dyn Fn(usize, &mut Worker) -> Result<Next> + Sync),
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(count);
        let step = |worker: &mut Worker| -> Result<bool> {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return Ok(false);
            }
            self.leave_crowded_core(worker);
            let outcome = interrupt::check().map_err(Into::into).and_then(|()| job(index, worker));
            if !matches!(outcome, Ok(Next::Go)) {
                end.fetch_min(index, Relaxed);
            }
            outcome.map(|_| true)
        };
        let drain = |worker: &mut Worker| {
            while step(worker)? {}
            Ok(())
        };
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own_result = loop {
                while helpers.len() + 1 < end.load(Relaxed).saturating_sub(next.load(Relaxed)) {
                    let Some(worker) = locked(&self.idle).pop() else { break };
                    // If the host refuses a thread, the run goes on with one worker fewer.
                    helpers.extend(spawn(scope, || self.occupy(worker, drain)));
                }
                match step(own) {
                    Ok(true) => {}
                    done => break done.map(drop),
                }
            };
            helpers.into_iter().map(joined).fold(own_result, Result::and)
        })
    }
}

/// Unlike `Scope::spawn`, this does not panic if the host allows no more threads.
fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, T>> {
    thread::Builder::new()
        .spawn_scoped(scope, work)
        .context("cannot start a thread; see ulimit -u and ulimit -v")
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
