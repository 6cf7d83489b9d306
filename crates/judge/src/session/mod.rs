//! One command from start to finish: finding the submissions, judging them side by side, and
//! gathering the report. It knows problems only as `dyn Problem`.

mod audit;
mod by_hand;
mod check;
mod config;
mod debug;
mod discover;
mod doctor;
mod evidence;
mod explain;
mod explore;
mod failed_line;
mod groups;
mod hints;
mod plan;
mod play;
mod repeat;
mod replay;
mod run;
mod saved_failures;
mod scheduler;
mod submission;
mod time_limit;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use orak_build::{Builder, NoRecipe};
use orak_exec::interrupt::{self, Interrupted};
use orak_exec::{Worker, WorkerPool};
use orak_files::{Root, check_writable, fingerprint, sha256_of_file, shown};
use orak_model::results::{Outcome, Report, ShardBasis, Skipped};
use orak_model::text::printable;

pub use self::debug::Debugger;
use self::replay::SavedTranscript;
use self::submission::Submission;
use crate::problem::{Catalog, Contestant, Contestants, Facilities, Options, Plan, Trust};

pub struct Session {
    pub facilities: Facilities,
    catalog: &'static dyn Catalog,
}

/// One line of the scoreboard, still to be worked out.
enum WorkItem {
    Live(Box<Submission>),
    Recorded(SavedTranscript),
}

impl From<Submission> for WorkItem {
    fn from(submission: Submission) -> Self {
        Self::Live(Box::new(submission))
    }
}

impl WorkItem {
    fn submission(&self) -> Option<&Submission> {
        match self {
            Self::Live(submission) => Some(submission),
            Self::Recorded(_) => None,
        }
    }

    /// The entry for an item that got no verdict.
    fn skipped(&self, error: &anyhow::Error) -> Skipped {
        let (submission, is_example) = match self {
            Self::Live(submission) => (submission.name.clone(), submission.example.is_some()),
            Self::Recorded(saved) => (shown(&saved.path), false),
        };
        // A package may hold solutions in any language, and that is no fault of the user's.
        let is_excused = error.is::<Interrupted>() || (is_example && error.is::<NoRecipe>());
        Skipped { submission, reason: printable(format!("{error:#}")), is_error: !is_excused }
    }
}

impl Session {
    pub fn new(options: Options, strangers: &[PathBuf], catalog: &'static dyn Catalog) -> Result<Self> {
        // With the usual limit, all but the widest runs work anyway.
        let _ = orak_sandbox::raise_file_limit();
        let workers = WorkerPool::new(options.jobs, orak_sandbox::backend(!options.no_sandbox))?;
        if options.warm_up {
            workers.warm_up();
        }
        let readable =
            |path: &PathBuf| path.canonicalize().with_context(|| format!("--allow-read {}", shown(path)));
        let allow_read: Vec<PathBuf> = options.allow_read.iter().map(readable).collect::<Result<_>>()?;
        let mut root = Root::default();
        allow_read.iter().for_each(|path| root.trust(path.clone()));
        for path in &options.trust_link {
            root.trust(path.canonicalize().with_context(|| format!("--trust-link {}", shown(path)))?);
        }
        let configuration = config::load(&options, &root, strangers)?;
        if let Some(name) = &options.language {
            configuration.languages.named(name)?;
        }
        let mut builder = Builder::new(configuration.languages, allow_read);
        builder.problems_python = options.statements.problems_python;
        options.trust_link.iter().chain(&options.record).for_each(|path| builder.private.add(path));
        if let Some(folder) = &options.record {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot write {}", shown(folder)))?;
            check_writable(&folder.join("transcript.jsonl"))?;
        }
        let facilities = Facilities::new(options, root, builder, workers);
        if let Some(warning) = configuration.warning {
            facilities.warnings.add(warning);
        }
        Ok(Self { facilities, catalog })
    }

    fn options(&self) -> &Options {
        &self.facilities.options
    }

    /// Works through the items and completes `report`.
    fn work(&self, mut report: Report, items: &[WorkItem]) -> Result<Report> {
        let Facilities { workers, progress, .. } = &self.facilities;
        let submissions: Vec<&Submission> = items.iter().filter_map(WorkItem::submission).collect();
        for submission in &submissions {
            if let Contestant::File(path) = &submission.contestant {
                self.facilities.builder.private.add(path);
            }
        }
        if !submissions.is_empty() {
            let are_all_ours = submissions.iter().all(|submission| submission.is_reference());
            let trust = if are_all_ours { Trust::Ours } else { Trust::Strangers };
            workers.at_one(|worker| self.facilities.enter_sandbox(worker, trust))?;
        }
        let basis = self.options().shard.map(|_| self.basis_of_shard(items)).transpose()?;
        progress.plan(submissions.iter().map(|submission| submission.plan.share(self.options().shard)).sum());
        let results: Vec<OnceLock<Result<Outcome>>> = items.iter().map(|_| OnceLock::new()).collect();
        workers.each(items.len(), |index, worker| {
            results[index].get_or_init(|| self.work_on(&items[index], worker));
        })?;
        for (item, result) in items.iter().zip(results.into_iter().filter_map(OnceLock::into_inner)) {
            match result {
                Ok(outcome) => report.results.push(outcome),
                Err(error) => report.skipped.push(item.skipped(&error)),
            }
        }
        self.describe_run(&mut report, items);
        report.basis = basis;
        Ok(report)
    }

    fn work_on(&self, item: &WorkItem, worker: &mut Worker) -> Result<Outcome> {
        interrupt::check()?;
        let mut outcome = match item {
            WorkItem::Live(submission) => self.judge(submission, worker)?,
            WorkItem::Recorded(saved) => self.review(saved, worker)?,
        };
        outcome.limit_evidence();
        if self.options().shard.is_none() {
            outcome.drop_repeated_evidence();
        }
        if self.options().forget_passed_cases {
            outcome.forget_passed_cases();
        }
        outcome.cases.shrink_to_fit();
        Ok(outcome)
    }

    /// Fills in what the report says about the run as a whole.
    fn describe_run(&self, report: &mut Report, items: &[WorkItem]) {
        if !self.options().forget_passed_cases {
            list_tests(report, items);
        }
        report.shard = self.options().shard;
        report.interrupted = interrupt::check().is_err();
        report.narrowed |= self.options().selection.is_narrowed();
        let is_unfinished = report.results.iter().any(|own| !own.exploration.is_empty() && !own.complete);
        report.complete = !report.interrupted && !report.narrowed && report.shard.is_none() && !is_unfinished;
        report.complete &= !report.results.iter().any(Outcome::never_started);
        report.plan = self.fingerprint_of_run(&report.command, items);
        report.sandbox = self.facilities.sandbox().cloned();
        report.warnings = self.facilities.warnings.take();
        report.warnings.sort();
        report.guesses = self.facilities.guesses.take();
        report.errors = self.facilities.errors.take();
    }

    /// What shards must agree on in order to be merged.
    fn fingerprint_of_run(&self, command: &str, items: &[WorkItem]) -> String {
        let options = self.options();
        let settings = (
            env!("CARGO_PKG_VERSION"),
            command,
            options.seed,
            options.keep_going,
            &options.selection,
            options.time_limit,
            options.memory_limit_mib,
            options.interactor_time_limit,
            &options.language,
            options.no_shrink,
            (options.no_sandbox, &options.statements, options.sanitize),
        );
        let items = items.iter().map(|item| match item {
            WorkItem::Live(submission) => format!(
                "{} {} {} {:?}",
                submission.problem.name(),
                submission.identity(),
                submission.plan.share(None),
                submission.expectation
            ),
            WorkItem::Recorded(saved) => shown(&saved.path),
        });
        fingerprint(items.chain([format!("{settings:?}")]))[..16].into()
    }

    /// The contents that shards must agree on, where [`Self::fingerprint_of_run`] has only names.
    fn basis_of_shard(&self, items: &[WorkItem]) -> Result<ShardBasis> {
        let (mut tests, mut seen) = (Vec::new(), HashSet::new());
        for item in items {
            match item {
                WorkItem::Live(submission) if seen.insert(Arc::as_ptr(&submission.problem).cast::<()>()) => {
                    tests.push(submission.problem.fingerprint()?);
                }
                WorkItem::Live(_) => {}
                // One that cannot be read is reported when it is refereed.
                WorkItem::Recorded(saved) => tests.extend(saved.root.fingerprint_of_contents(&saved.path)),
            }
        }
        for input in self.options().selection.input.iter().filter(|input| input.is_file()) {
            tests.push(sha256_of_file(input)?);
        }
        let recipes = self.facilities.builder.languages.all().map(|recipe| format!("{recipe:?}"));
        Ok(ShardBasis { tests: fingerprint(tests)[..16].into(), recipes: fingerprint(recipes)[..16].into() })
    }

    /// "28697, 31541 or 9660", for messages.
    fn builtin_names(&self) -> String {
        let mut names: Vec<String> =
            self.catalog.builtins().iter().map(|problem| problem.name().into()).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }
}

/// Notes each problem's longest plan. The others are the same without the suite's saved failures.
fn list_tests(report: &mut Report, items: &[WorkItem]) {
    for submission in items.iter().filter_map(WorkItem::submission) {
        let Plan::Cases(cases) = &submission.plan else { continue };
        let names = report.tests.entry(submission.problem.name().into()).or_default();
        if cases.len() > names.len() {
            *names = cases.iter().map(|case| case.name().clone()).collect();
        }
    }
}
