//! Makes a test's files when the test is first needed, at the worker that needs it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use orak_build::{BuildError, Builder, CacheEntry, Program};
use orak_exec::Worker;
use orak_formats::{Making, Origin, OwnProgram, Test};
use orak_model::sync::locked;
use orak_model::text::snippet;

use super::job::MakingJob;
use super::store::MadeFiles;
use crate::problem::{Facilities, Notices};
use crate::task::TaskRunner;
use crate::task::making::build_own;
use crate::task::test_files::warning_of_large_answer;

/// The problem is at fault, so a submission that needs this test cannot be judged.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(in crate::task) struct CannotMake(pub(super) String);

/// A test with all its files. They stay in the cache for as long as this lives.
#[derive(Clone)]
pub(in crate::task) struct MadeTest {
    pub(in crate::task) test: Arc<Test>,
    entries: Vec<CacheEntry>,
}

/// An entry in use costs a descriptor, so only this many tests hold theirs for the whole command. The
/// others are looked up in the cache at each use.
const MOST_HELD_TESTS: usize = 150;

pub(in crate::task) struct TestMaker {
    pub(in crate::task) builder: Arc<Builder>,
    warnings: Notices,
    programs: Slots<OwnProgram, Result<Arc<Program>, CannotMake>>,
    files: MadeFiles,
    /// By name.
    tests: Slots<Arc<str>, MadeTest>,
    /// The tests that some worker has begun to make.
    begun: Mutex<HashSet<Arc<str>>>,
    finished: AtomicUsize,
    /// Whether the user asked for all tests, so that one may be made before it is needed.
    may_work_ahead: bool,
}

/// A lock for each piece of work, so that a worker waits for one that is already at it.
pub(super) struct Slots<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<K, V> Default for Slots<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Slots<K, V> {
    pub(super) fn of(&self, key: K) -> Arc<Mutex<Option<V>>> {
        locked(&self.0).entry(key).or_default().clone()
    }
}

impl TestMaker {
    pub(in crate::task) fn new(facilities: &Facilities) -> Self {
        Self {
            builder: facilities.builder.clone(),
            warnings: facilities.warnings.clone(),
            programs: Slots::default(),
            files: MadeFiles::default(),
            tests: Slots::default(),
            begun: Mutex::default(),
            finished: AtomicUsize::new(0),
            may_work_ahead: facilities.options.selection.is_everything()
                && facilities.options.shard.is_none(),
        }
    }

    /// The test as it was last made or, if it has not been, as it is.
    pub(in crate::task) fn as_last_made(&self, test: &Arc<Test>) -> Arc<Test> {
        locked(&self.tests.of(test.name.clone())).as_ref().map_or(test, |made| &made.test).clone()
    }
}

impl TaskRunner {
    /// Gives a test the files that it lacks.
    pub(in crate::task) fn made(self: &Arc<Self>, test: &Arc<Test>, worker: &mut Worker) -> Result<MadeTest> {
        if !test.making.is_needed() {
            return Ok(MadeTest { test: test.clone(), entries: Vec::new() });
        }
        locked(&self.maker.begun).insert(test.name.clone());
        let slot = self.maker.tests.of(test.name.clone());
        // All submissions need the tests in the same order. While another worker makes this one, make a later one.
        while slot.try_lock().is_err()
            && let Some(later) = self.claim_test_after(test)
        {
            // The error is for whoever needs that test.
            if self.made(later, worker).is_err() {
                break;
            }
        }
        let mut known = locked(&slot);
        if let Some(held) = known.as_ref().filter(|made| !made.entries.is_empty()) {
            return Ok(held.clone());
        }
        let made = self.make(test, worker).map_err(|error| match error.downcast_ref::<CannotMake>() {
            Some(_) => error.context(format!("the test `{}` cannot be made", snippet(&*test.name, 100))),
            None => error,
        })?;
        if let Some(warning) =
            warning_of_large_answer(&self.task, &test.name, made.test.answer_size().unwrap_or(0))
        {
            self.maker.warnings.add(warning);
        }
        let is_held = self.maker.finished.fetch_add(1, Relaxed) < MOST_HELD_TESTS;
        let entries = if is_held { made.entries.clone() } else { Vec::new() };
        *known = Some(MadeTest { test: made.test.clone(), entries });
        Ok(made)
    }

    /// The next test that no worker has begun to make.
    fn claim_test_after(&self, test: &Test) -> Option<&Arc<Test>> {
        if !self.maker.may_work_ahead {
            return None;
        }
        let mut later = self.task.tests.all_tests().into_iter().skip_while(|other| other.name != test.name);
        let mut begun = locked(&self.maker.begun);
        later.find(|other| other.making.is_needed() && begun.insert(other.name.clone()))
    }

    fn make(self: &Arc<Self>, described: &Test, worker: &mut Worker) -> Result<MadeTest> {
        let Making { input, answer, dialogue } = &described.making;
        let mut test = described.clone();
        let mut entries = Vec::new();
        test.input = self.first_file(input, &test, &mut entries, worker)?.or(test.input);
        test.answer = self.first_file(answer, &test, &mut entries, worker)?.or(test.answer);
        test.sample_dialogue =
            self.first_file(dialogue, &test, &mut entries, worker)?.or(test.sample_dialogue);
        Ok(MadeTest { test: test.into(), entries })
    }

    /// The file of the first origin that yields one, whose entry joins `entries`. `None` if there is no origin.
    fn first_file(
        self: &Arc<Self>,
        origins: &[Origin],
        test: &Test,
        entries: &mut Vec<CacheEntry>,
        worker: &mut Worker,
    ) -> Result<Option<PathBuf>> {
        for origin in origins {
            let program = origin.program().map(|program| self.built(program, worker)).transpose()?;
            let job = MakingJob { origin, test, program: program.as_deref(), runner: self };
            let entry = self.maker.files.find_or_run(&job, self.maker.builder.cache()?, worker)?;
            if let Some(file) = job.result(entry.path()) {
                entries.push(entry);
                return Ok(Some(file));
            }
        }
        match origins.last() {
            None => Ok(None),
            Some(Origin::Written(call, name)) => Err(CannotMake(format!(
                "{} wrote no file `{}`",
                self.task.terms.root.shown(&call.program.path),
                snippet(name, 100)
            ))
            .into()),
            Some(_) => Err(CannotMake("nothing gives its file".into()).into()),
        }
    }

    fn built(&self, program: &OwnProgram, worker: &mut Worker) -> Result<Arc<Program>> {
        let slot = self.maker.programs.of(program.clone());
        let mut known = locked(&slot);
        if let Some(built) = &*known {
            return Ok(built.clone()?);
        }
        let path = self.task.terms.root.shown(&program.path);
        let built = match build_own(program, &self.task.terms, &self.maker.builder, worker) {
            Ok(built) => Ok(Arc::new(built)),
            Err(BuildError::Source(complaint)) => {
                Err(CannotMake(format!("{path} does not build: {complaint}")))
            }
            Err(other) => {
                return Err(other.into_anyhow().context(format!("the tests cannot be made with {path}")));
            }
        };
        Ok(known.insert(built).clone()?)
    }
}
