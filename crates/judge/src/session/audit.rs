//! What `check` finds out about a package besides its submissions' verdicts: bad tests, submissions too near
//! the time limit, and accepted ones that fall short.

use std::path::Path;

use anyhow::Result;
use orak_exec::Worker;
use orak_exec::interrupt::unless_interrupted;
use orak_formats::TimeLimit;
use orak_model::results::{Assignment, Findings, Outcome, Report, Rule};
use orak_model::text::{counted, printable};
use orak_model::{Limits, Verdict};

use super::Session;
use super::play::SubmissionRun;
use super::time_limit::TimedProblem;
use crate::problem::{Attempt, Audit, CaseList, FileFlaw, Plan};

/// So many bad files get a line each. One mistake in a validator can condemn thousands.
const MOST_FLAWS: usize = 20;

impl Session {
    /// Adds a JE for each of the problem's files that is at fault.
    pub(super) fn audit(&self, timed: &TimedProblem, plan: &Plan, report: &mut Report) -> Result<()> {
        let Plan::Cases(cases) = plan else { return Ok(()) };
        let audit = Audit {
            facilities: &self.facilities,
            cases: cases.iter().map(|case| &**case.name()).collect(),
            limits: timed.limits,
            judge_time_limit: self.options().interactor_time_limit,
        };
        let flaws = unless_interrupted(timed.problem.clone().audit(&audit))?.unwrap_or_default();
        let name = timed.problem.name();
        if flaws.len() > MOST_FLAWS {
            let more = counted(flaws.len() - MOST_FLAWS, "more file");
            self.facilities
                .warnings
                .add(format!("{name} has {more} at fault, besides the {MOST_FLAWS} listed"));
        }
        for FileFlaw { path, message } in flaws.into_iter().take(MOST_FLAWS) {
            let file = Assignment::new(name, &timed.problem.terms().root.shown(from_here(&path)), None);
            report.results.push(Outcome::new(file, Findings::unplayed(Verdict::Je, printable(message))));
        }
        Ok(())
    }
}

/// Tests are known by their full paths, and a report should not depend on where the checkout is.
fn from_here(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

impl SubmissionRun<'_> {
    /// Warns about one of the problem's own submissions that is as expected, but only just.
    pub(super) fn warn_of_near_misses(&self, outcome: &Outcome, worker: &mut Worker) -> Result<()> {
        let submission = self.submission;
        let (Some(example), Some(limits), Plan::Cases(cases)) =
            (&submission.example, outcome.limits, &submission.plan)
        else {
            return Ok(());
        };
        if submission.expectation.is_none() || outcome.mismatch.is_some() || !outcome.complete {
            return Ok(());
        }
        let warn = |text: String| self.session.facilities.warnings.add(format!("{} {text}", submission.name));
        shortfall(outcome).into_iter().for_each(warn);

        let terms = submission.problem.terms();
        // Run-time checks slow a program down.
        let Some(margins) = terms.margins.filter(|_| !self.session.options().sanitize) else {
            return Ok(());
        };
        let limit = seconds(limits.time_ms as f64);
        // A derived limit keeps this margin by its making.
        if matches!(terms.time, TimeLimit::Stated { .. }) || self.session.options().time_limit.is_some() {
            let timed =
                outcome.cases.iter().filter(|case| example.timed_by.iter().any(|rule| rule.covers(case)));
            if let Some(slowest) = timed.max_by(|one, other| one.cpu_ms.total_cmp(&other.cpu_ms))
                && f64::from(slowest.cpu_ms) * margins.fast > limits.time_ms as f64
            {
                let (time, name, times) = (seconds(slowest.cpu_ms.into()), &slowest.name, margins.fast);
                warn(format!(
                    "misses the time margin: it takes {time} on {name}, and the time limit of {limit} should be \
                     {times} times that"
                ));
            }
        }
        let longer = Limits { time_ms: (limits.time_ms as f64 * margins.slow) as u64, ..limits };
        for rule in &example.too_slow_by {
            if unless_interrupted(self.finishes_within(longer, rule, cases, outcome, worker))? == Some(true) {
                let (longer, times) = (seconds(longer.time_ms as f64), margins.slow);
                warn(format!(
                    "misses the time margin: it must time out, but finishes within {longer}, which is {times} times \
                     the time limit"
                ));
            }
        }
        Ok(())
    }

    /// Plays again, under longer limits, the rule's cases that timed out, and then any that were not reached.
    fn finishes_within(
        &self,
        limits: Limits,
        rule: &Rule,
        cases: &CaseList,
        outcome: &Outcome,
        worker: &mut Worker,
    ) -> Result<bool> {
        let covered = || outcome.cases.iter().filter(|case| rule.covers(case));
        let timed_out: Vec<usize> =
            covered().filter(|case| case.verdict == Verdict::Tle).map(|case| case.index as usize).collect();
        if timed_out.is_empty() || covered().any(|case| case.verdict == Verdict::Ile) {
            return Ok(false);
        }
        let is_unreached = |index: &usize| {
            outcome.cases.binary_search_by_key(index, |case| case.index as usize).is_err()
                && rule.cases.as_ref().is_none_or(|pattern| pattern.matches(cases[*index].name()))
        };
        for index in timed_out.into_iter().chain((0..cases.len()).filter(is_unreached)) {
            let mut attempt = Attempt { limits, listener: None, records: false, ..self.attempt(worker) };
            if matches!(cases[index].play(&mut attempt)?.ruling.verdict, Verdict::Tle | Verdict::Ile) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// How a submission that the format counts as accepted is less than that.
fn shortfall(outcome: &Outcome) -> Option<String> {
    if outcome.expected != Some(Verdict::Ac.to_string()) {
        return None;
    }
    let score = outcome.score_text()?;
    if outcome.is_partial() {
        return Some(format!("is among the accepted submissions, but its score is only {score}"));
    }
    outcome.first_failure().map(|case| format!("is accepted, but fails {}, which does not count", case.name))
}

fn seconds(ms: f64) -> String {
    format!("{} s", (ms / 10.0).round() / 100.0)
}
