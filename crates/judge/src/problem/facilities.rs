//! What all parts of one command share: builds, workers, progress and notices.

use std::fs::File;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};
use orak_build::{Builder, CacheEntry, Program, users_config};
use orak_exec::{Worker, WorkerPool};
use orak_files::{Root, shown};
use orak_model::results::SandboxStatus;
use orak_model::sync::locked;
use orak_model::text::printable;
use orak_sandbox::Lack;

use super::Options;

pub struct Facilities {
    pub builder: Arc<Builder>,
    pub options: Options,
    /// A root with no folder, which follows links to the places that the user trusts. All others are made from it.
    pub root: Root,
    pub workers: WorkerPool,
    pub progress: CaseCounter,
    /// What the user is told while the command runs. No report holds them.
    pub announcements: Notices,
    pub warnings: Notices,
    /// What we were asked to do and could not, apart from judging.
    pub errors: Notices,
    sandbox: OnceLock<SandboxStatus>,
    kept_in_cache: Mutex<Vec<Arc<File>>>,
}

impl Facilities {
    pub(crate) fn new(options: Options, root: Root, builder: Builder, workers: WorkerPool) -> Self {
        Self {
            builder: builder.into(),
            options,
            root,
            workers,
            progress: CaseCounter::default(),
            announcements: Notices::default(),
            warnings: Notices::default(),
            errors: Notices::default(),
            sandbox: OnceLock::new(),
            kept_in_cache: Mutex::default(),
        }
    }

    /// Keeps these from being evicted until the command ends.
    pub fn keep_in_cache(&self, entries: impl IntoIterator<Item = CacheEntry>) {
        locked(&self.kept_in_cache).extend(entries.into_iter().map(CacheEntry::into_lock));
    }

    /// The same for a program's build.
    pub(crate) fn keep_build(&self, program: &Program) {
        locked(&self.kept_in_cache).extend(program.invocation.folder_lock.clone());
    }

    /// Refuses a host that cannot confine. It must be called before a stranger's program is built or run.
    pub(crate) fn enter_sandbox(&self, worker: &mut Worker) -> Result<()> {
        let Some(Lack { missing, advice }) = self.lack_of_confinement(worker)? else { return Ok(()) };
        bail!(
            "this host cannot confine a program: it has no {missing}. If you trust the program, pass --sandbox off, \
             or put `sandbox = \"off\"` at the top of {}{}",
            users_config().map_or("your own orak.toml".into(), |file| shown(&file)),
            advice.map_or(String::new(), |advice| format!(". {advice}"))
        )
    }

    /// Why programs are not confined, though that was asked for. It notes the protections for the report.
    pub(crate) fn lack_of_confinement(&self, worker: &mut Worker) -> Result<Option<Lack>> {
        let status = worker.sandbox_status()?;
        let sandbox = self.sandbox.get_or_init(|| status);
        let lack = worker.contestant()?.abilities().lack;
        Ok((sandbox.enabled && !sandbox.confined).then_some(lack))
    }

    /// `None` if nothing has been run.
    pub fn sandbox(&self) -> Option<&SandboxStatus> {
        self.sandbox.get()
    }
}

/// The figures behind the progress bar.
#[derive(Default)]
pub struct CaseCounter {
    done: AtomicUsize,
    planned: AtomicUsize,
    shrinking: AtomicUsize,
}

/// Counts a game as being shrunk for as long as it lives.
pub(crate) struct Shrinking<'a>(&'a AtomicUsize);

impl Drop for Shrinking<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl CaseCounter {
    pub fn plan(&self, cases: usize) {
        self.planned.fetch_add(cases, Relaxed);
    }

    pub(crate) fn advance(&self, cases: usize) {
        self.done.fetch_add(cases, Relaxed);
    }

    pub(crate) fn start_shrinking(&self) -> Shrinking<'_> {
        self.shrinking.fetch_add(1, Relaxed);
        Shrinking(&self.shrinking)
    }

    /// How many games are being shrunk.
    pub fn shrinking(&self) -> usize {
        self.shrinking.load(Relaxed)
    }

    /// Cases done, and cases planned if that can be known.
    pub fn read(&self) -> (usize, Option<usize>) {
        let planned = self.planned.load(Relaxed);
        (self.done.load(Relaxed), (planned > 0).then_some(planned))
    }
}

/// Lines for the report, each kept once. Clones share them.
#[derive(Clone, Default)]
pub struct Notices(Arc<Mutex<Vec<String>>>);

impl Notices {
    pub fn add(&self, line: impl AsRef<str>) {
        let mut lines = locked(&self.0);
        let line = printable(line.as_ref());
        if !lines.contains(&line) {
            lines.push(line);
        }
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.0))
    }
}
