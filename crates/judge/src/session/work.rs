//! Judges a command's submissions and transcripts side by side, and gathers the report.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use orak_build::NoRecipe;
use orak_exec::Worker;
use orak_exec::interrupt::{self, Interrupted, unless_interrupted};
use orak_files::{fingerprint, sha256_of_file, shown};
use orak_model::results::{Outcome, Report, ShardBasis, Skipped};
use orak_model::text::printable;

use super::Session;
use super::judging::Judging;
use super::replay::{SavedTranscript, review_transcript};
use super::submission::Submission;
use crate::problem::{Contestant, Facilities, Plan};

/// One line of the scoreboard, still to be worked out.
pub(super) enum WorkItem {
    Live(Box<Submission>),
    Recorded(Box<SavedTranscript>),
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

/// Works through the items and completes `report`.
pub(super) fn work(session: &Session, report: Report, items: &[WorkItem]) -> Result<Report> {
    work_and_then(session, report, items, |_, _| Ok(()))
}

/// The same, with more to do once the submissions have their results.
pub(super) fn work_and_then(
    session: &Session,
    mut report: Report,
    items: &[WorkItem],
    afterwards: impl FnOnce(&[&Submission], &mut Report) -> Result<()>,
) -> Result<Report> {
    let Facilities { builder, workers, progress, .. } = &session.facilities;
    let submissions: Vec<&Submission> = items.iter().filter_map(WorkItem::submission).collect();
    for path in submissions.iter().filter_map(|submission| submission.source()) {
        builder.private.add(path);
    }
    if submissions.iter().any(|submission| !matches!(submission.contestant, Contestant::Reference)) {
        workers.at_one(|worker| session.facilities.enter_sandbox(worker))?;
    } else if !submissions.is_empty()
        && let Some(lack) = workers.at_one(|worker| session.facilities.lack_of_confinement(worker))?
    {
        session.facilities.warnings.add(format!(
            "this host has no {}, so only the reference solvers run, and they are not confined",
            lack.missing
        ));
    }
    let basis = session.options().shard.map(|_| basis_of_shard(&session.facilities, items)).transpose()?;
    progress.plan(submissions.iter().map(|submission| submission.plan.share(session.options().shard)).sum());
    let results = workers.map(items, |item, worker| work_on(session, item, worker))?;
    for (item, result) in items.iter().zip(results) {
        match result {
            Ok(outcome) => report.results.push(outcome),
            Err(error) => report.skipped.push(item.skipped(&error)),
        }
    }
    unless_interrupted(afterwards(&submissions, &mut report))?;
    describe_run(&session.facilities, &mut report, items);
    report.basis = basis;
    Ok(report)
}

fn work_on(session: &Session, item: &WorkItem, worker: &mut Worker) -> Result<Outcome> {
    interrupt::check()?;
    let mut outcome = match item {
        WorkItem::Live(submission) => {
            Judging { facilities: &session.facilities, submission }.judge(worker)?
        }
        WorkItem::Recorded(saved) => review_transcript(session, saved, worker)?,
    };
    outcome.limit_evidence();
    if session.options().shard.is_none() {
        outcome.drop_repeated_evidence();
    }
    // What is said about the strength of a package's tests rests on every case.
    let is_checked_example =
        item.submission().is_some_and(|own| own.example.is_some() && own.expectation.is_some());
    if session.options().forget_passed_cases && !is_checked_example {
        outcome.forget_passed_cases();
    }
    outcome.cases.shrink_to_fit();
    Ok(outcome)
}

/// Fills in what the report says about the run as a whole.
fn describe_run(facilities: &Facilities, report: &mut Report, items: &[WorkItem]) {
    if !facilities.options.forget_passed_cases {
        list_tests(report, items);
    }
    report.shard = facilities.options.shard;
    report.interrupted = interrupt::check().is_err();
    report.narrowed |= facilities.options.selection.is_narrowed();
    let is_unfinished = report.results.iter().any(|own| !own.exploration.is_empty() && !own.complete);
    report.complete = !report.interrupted && !report.narrowed && report.shard.is_none() && !is_unfinished;
    report.complete &= !report.results.iter().any(Outcome::never_started);
    report.plan = fingerprint_of_run(facilities, &report.command.to_string(), items);
    report.sandbox = facilities.sandbox().cloned();
    report.warnings = facilities.warnings.take();
    report.warnings.sort();
    report.guesses = facilities.builder.guesses.take();
    report.errors = facilities.errors.take();
}

/// What shards must agree on in order to be merged.
fn fingerprint_of_run(facilities: &Facilities, command: &str, items: &[WorkItem]) -> String {
    let options = &facilities.options;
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
            submission.problem_name,
            submission.identity(),
            submission.plan.share(None),
            submission.expectation
        ),
        WorkItem::Recorded(saved) => shown(&saved.path),
    });
    fingerprint(items.chain([format!("{settings:?}")]))[..16].into()
}

/// The contents that shards must agree on, where [`fingerprint_of_run`] has only names.
fn basis_of_shard(facilities: &Facilities, items: &[WorkItem]) -> Result<ShardBasis> {
    let mut tests = Vec::new();
    let mut seen = HashSet::new();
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
    for input in facilities.options.selection.input.iter().filter(|input| input.is_file()) {
        tests.push(sha256_of_file(input)?);
    }
    let recipes = facilities.builder.languages.all().map(|recipe| format!("{recipe:?}"));
    Ok(ShardBasis { tests: fingerprint(tests)[..16].into(), recipes: fingerprint(recipes)[..16].into() })
}

/// Lists each problem's tests from its longest plan. Its plans differ only in whether they have the saved failures.
fn list_tests(report: &mut Report, items: &[WorkItem]) {
    for submission in items.iter().filter_map(WorkItem::submission) {
        let Plan::Cases(cases) = &submission.plan else { continue };
        let names = report.tests.entry(submission.problem_name.clone()).or_default();
        if cases.len() > names.len() {
            *names = cases.iter().map(|case| case.name().clone()).collect();
        }
    }
}
