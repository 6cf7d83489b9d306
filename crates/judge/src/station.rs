//! Where cases run. A station is one job: a core, and the launchers pinned to it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result};
use orak_sandbox::{Launcher, Warden};

use crate::interrupt;

/// A panic elsewhere is reported when its thread is joined, so poison adds nothing.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Station {
    core: usize,
    confine: bool,
    /// Started ahead of need.
    spare: Option<Warden>,
    contestant: Option<Launcher>,
    validator: Option<Launcher>,
}

impl Station {
    fn launcher(&mut self, existing: Option<Launcher>) -> Result<Launcher> {
        let start = || self.spare.take().map_or_else(|| Warden::start(self.confine, self.core), Ok)?.ready();
        existing.map_or_else(start, Ok).context("cannot set up the sandbox")
    }

    /// For contestants and compilers.
    pub(crate) fn contestant(&mut self) -> Result<&mut Launcher> {
        let existing = self.contestant.take();
        let launcher = self.launcher(existing)?;
        Ok(self.contestant.insert(launcher))
    }

    /// The contestant's launcher and a validator's, which share a core and nothing else.
    pub(crate) fn both(&mut self) -> Result<(&mut Launcher, &mut Launcher)> {
        let existing = (self.contestant.take(), self.validator.take());
        let (contestant, validator) = (self.launcher(existing.0)?, self.launcher(existing.1)?);
        Ok((self.contestant.insert(contestant), self.validator.insert(validator)))
    }

    /// After a failure of ours, so that it cannot spread to the next submission.
    pub(crate) fn reset(&mut self) {
        (self.contestant, self.validator) = (None, None);
    }
}

pub(crate) struct Stations {
    idle: Mutex<Vec<Station>>,
}

/// What a job tells `spread`.
#[derive(PartialEq)]
pub(crate) enum Next {
    Go,
    /// Start no later job. Earlier ones still finish.
    Stop,
}

impl Stations {
    pub(crate) fn new(jobs: Option<usize>, confine: bool) -> Result<Self> {
        let cores = orak_sandbox::cores().context("cannot list the cores")?;
        let jobs = jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, Into::into));
        let station = |&core| Station { core, confine, spare: None, contestant: None, validator: None };
        let mut idle: Vec<Station> = cores.iter().cycle().take(jobs).map(station).collect();
        idle.reverse();
        Ok(Self { idle: Mutex::new(idle) })
    }

    /// Lets the first station's sandbox set itself up while we read recipes and plan cases.
    pub(crate) fn warm_up(&self) {
        if let Some(first) = locked(&self.idle).last_mut() {
            // If it fails, so does the next attempt, which reports it.
            first.spare = Warden::start(first.confine, first.core).ok();
        }
    }

    /// Does `work` at one station. No other work may be under way.
    pub(crate) fn at_one<T: Send>(&self, work: impl FnOnce(&mut Station) -> Result<T> + Send) -> Result<T> {
        let station = locked(&self.idle).pop().context("no job is free")?;
        thread::scope(|scope| joined(scope.spawn(|| self.occupy(station, work))))
    }

    /// Does jobs `0..count` in order, each at one station. No other work may be under way.
    /// A station with no job left becomes free for [`Self::spread`].
    pub(crate) fn each(&self, count: usize, job: impl Fn(usize, &mut Station) + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let drain = |station: &mut Station| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            indices.take_while(|&index| index < count).for_each(|index| job(index, station));
            Ok(())
        };
        let stations: Vec<Station> = (0..count).map_while(|_| locked(&self.idle).pop()).collect();
        thread::scope(|scope| {
            let threads: Vec<_> =
                stations.into_iter().map(|station| scope.spawn(|| self.occupy(station, drain))).collect();
            threads.into_iter().try_for_each(joined)
        })
    }

    /// Gives a thread of its own to a station, and frees the station afterwards.
    fn occupy<T>(&self, mut station: Station, work: impl FnOnce(&mut Station) -> Result<T>) -> Result<T> {
        let result = orak_sandbox::pin_to(station.core)
            .context("cannot pin to a core")
            .and_then(|()| work(&mut station));
        locked(&self.idle).push(station);
        result
    }

    /// Starts jobs `0..count` in order, at `own` and at every station that is or becomes free.
    pub(crate) fn spread(
        &self,
        own: &mut Station,
        count: usize,
        job: &(dyn Fn(usize, &mut Station) -> Result<Next> + Sync),
    ) -> Result<()> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let step = |station: &mut Station| -> Result<bool> {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return Ok(false);
            }
            let outcome = interrupt::check().map_err(Into::into).and_then(|()| job(index, station));
            if !matches!(outcome, Ok(Next::Go)) {
                end.fetch_min(index, Relaxed);
            }
            outcome.map(|_| true)
        };
        let drain = |station: &mut Station| {
            while step(station)? {}
            Ok(())
        };
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own_result = loop {
                while helpers.len() + 1 < end.load(Relaxed).saturating_sub(next.load(Relaxed)) {
                    let Some(station) = locked(&self.idle).pop() else { break };
                    helpers.push(scope.spawn(|| self.occupy(station, drain)));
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

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
