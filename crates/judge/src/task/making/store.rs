//! The cache's side of making tests: an entry for each job, which runs only if that is missing.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use orak_build::{Cache, CacheEntry};
use orak_exec::Worker;
use orak_model::MIB;
use orak_model::sync::locked;

use super::job::{MakingJob, STEM};
use super::maker::{CannotMake, Slots};

/// What one command may add to the disk for one problem.
const MOST_GIB: u64 = 16;

#[derive(Default)]
pub(super) struct MadeFiles {
    /// By key, the jobs that need not be looked up again.
    settled: Slots<String, Result<CacheEntry, CannotMake>>,
    written_bytes: AtomicU64,
}

impl MadeFiles {
    /// The entry with the job's files. A job that failed is not run again.
    pub(super) fn find_or_run(
        &self,
        job: &MakingJob<'_>,
        cache: &Cache,
        worker: &mut Worker,
    ) -> Result<CacheEntry> {
        let key = job.key()?;
        let slot = self.settled.of(key.clone());
        let mut settled = locked(&slot);
        if let Some(known) = &*settled {
            return Ok(known.clone()?);
        }
        let made = cache.find_or_make(&key, |draft| self.run(job, draft, worker));
        match &made {
            // A lookup reads the whole entry, which is too much to do for each of its tests.
            Ok(entry) if job.serves_many_tests() => *settled = Some(Ok(entry.clone())),
            Ok(_) => {}
            Err(error) => *settled = error.downcast_ref().cloned().map(Err),
        }
        made
    }

    fn run(&self, job: &MakingJob<'_>, draft: &Path, worker: &mut Worker) -> Result<()> {
        if self.written_bytes.load(Relaxed) > MOST_GIB * 1024 * MIB {
            return Err(CannotMake(format!("the tests take more than the limit of {MOST_GIB} GiB")).into());
        }
        self.written_bytes.fetch_add(job.run(&draft.join(STEM), worker)?, Relaxed);
        Ok(())
    }
}
