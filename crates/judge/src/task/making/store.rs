//! Runs the jobs whose files are not in the cache yet, on all cores.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::CannotMake;
use super::job::MakingJob;
use crate::exec::{Next, Worker};
use crate::files::fingerprint;
use crate::interrupt;
use crate::model::MIB;
use crate::problem::Facilities;
use crate::program::CacheEntry;
use crate::sync::locked;

/// An entry in use costs a descriptor, so jobs share this many at most. Their keys say which, and so an
/// edit to one test leaves nearly all entries as they are.
const MOST_ENTRIES: u8 = 64;
/// What one command may add to the disk for one problem.
const MOST_GIB: u64 = 16;

/// The jobs of one cache entry, by their keys.
type Batch<'a> = BTreeMap<&'a str, &'a MakingJob<'a>>;

pub(super) struct MadeFiles<'a> {
    facilities: &'a Facilities,
    /// They stay in the cache for as long as these are held.
    pub(super) entries: Vec<CacheEntry>,
    written_bytes: AtomicU64,
}

impl<'a> MadeFiles<'a> {
    pub(super) fn new(facilities: &'a Facilities) -> Self {
        Self { facilities, entries: Vec::new(), written_bytes: AtomicU64::new(0) }
    }

    /// The file of each job. `None` where a generator did not write the one that was wanted.
    pub(super) fn make(&mut self, jobs: &[MakingJob<'_>]) -> Result<Vec<Option<PathBuf>>> {
        let keys = on_all_cores(self.facilities, jobs, |job, _| job.key())?;
        let (mut batches, mut places) = (Vec::<Batch<'_>>::new(), BTreeMap::new());
        let mut batch_of_job = Vec::new();
        for (job, key) in jobs.iter().zip(&keys) {
            let number = u8::from_str_radix(&key[..2], 16)? % MOST_ENTRIES;
            let place = *places.entry(number).or_insert(batches.len());
            if place == batches.len() {
                batches.push(Batch::new());
            }
            batches[place].entry(key).or_insert(job);
            batch_of_job.push(place);
        }
        self.facilities.progress.plan(batches.iter().map(Batch::len).sum());
        let entries =
            on_all_cores(self.facilities, &batches, |batch, worker| self.find_or_run(batch, worker))?;
        let mut files = Vec::new();
        for ((job, key), place) in jobs.iter().zip(&keys).zip(batch_of_job) {
            files.push(job.result(&entries[place].path().join(key)));
        }
        self.entries.extend(entries);
        Ok(files)
    }

    fn find_or_run(&self, batch: &Batch<'_>, worker: &mut Worker) -> Result<CacheEntry> {
        let (cache, key) = (self.facilities.builder.cache()?, fingerprint(batch.keys()));
        if let Some(entry) = cache.find(&key) {
            self.facilities.progress.advance(batch.len());
            return Ok(entry);
        }
        let draft = cache.draft(&key)?;
        for (name, job) in batch {
            interrupt::check()?;
            let bytes = job.run(&draft.path().join(name), worker)?;
            if self.written_bytes.fetch_add(bytes, Relaxed) + bytes > MOST_GIB * 1024 * MIB {
                return Err(
                    CannotMake(format!("the tests take more than the limit of {MOST_GIB} GiB")).into()
                );
            }
            self.facilities.progress.advance(1);
        }
        cache.store(&key, draft, &[])
    }
}

/// The result for each item, or the error of the first item that failed, whatever the number of cores.
pub(super) fn on_all_cores<T: Sync, R: Send>(
    facilities: &Facilities,
    items: &[T],
    work: impl Fn(&T, &mut Worker) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results = Mutex::new(BTreeMap::new());
    let step = |index: usize, worker: &mut Worker| {
        let result = work(&items[index], worker);
        let next = if result.is_ok() { Next::Go } else { Next::Stop };
        locked(&results).insert(index, result);
        Ok(next)
    };
    facilities.workers.at_one(|worker| facilities.workers.spread(worker, items.len(), &step))?;
    let mut results = locked(&results);
    (0..items.len()).map(|index| results.remove(&index).context("a job was left out")?).collect()
}
