//! Warnings about a package's own submission that is as expected, but only just. Each check has a file, and a
//! place in [`CHECKS`].

mod fast_margin;
mod shortfall;
mod slow_margin;

use anyhow::Result;
use orak_exec::Worker;
use orak_formats::{Example, TimeMargins};
use orak_model::results::Outcome;

use super::play::SubmissionRun;

/// Gives its warnings, each of which follows the submission's name.
type Check = fn(&JudgedExample<'_>, &mut Worker) -> Result<Vec<String>>;

const CHECKS: [Check; 3] = [shortfall::check, fast_margin::check, slow_margin::check];

struct JudgedExample<'a> {
    run: &'a SubmissionRun<'a>,
    example: &'a Example,
    outcome: &'a Outcome,
    /// `None` under `--sanitize` too, which slows a program down.
    margins: Option<TimeMargins>,
}

pub(super) fn check_example(run: &SubmissionRun<'_>, outcome: &Outcome, worker: &mut Worker) -> Result<()> {
    let submission = run.submission;
    let Some(example) = &submission.example else { return Ok(()) };
    if submission.expectation.is_none() || outcome.mismatch.is_some() || !outcome.complete {
        return Ok(());
    }
    let margins = if run.facilities.options.sanitize { None } else { submission.problem.terms().margins };
    let judged = JudgedExample { run, example, outcome, margins };
    for check in CHECKS {
        for warning in check(&judged, worker)? {
            run.facilities.warnings.add(format!("{} {warning}", submission.name));
        }
    }
    Ok(())
}

fn seconds(ms: f64) -> String {
    format!("{} s", (ms / 10.0).round() / 100.0)
}
