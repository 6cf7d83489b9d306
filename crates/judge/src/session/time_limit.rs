//! Settles a problem's time limit, by timing its own submissions if it states none.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Session;
use super::submission::{Purpose, Submission};
use crate::files::{fingerprint, shown, stamp, walk, write_whole};
use crate::interrupt;
use crate::model::{Limits, Verdict};
use crate::problem::{Example, Planned, Problem, Selection, TimeDerivation, TimeLimit};
use crate::sync::locked;

/// The limit under which a problem's own submissions are timed.
pub(super) const MEASURING_LIMIT: Duration = Duration::from_secs(30);

/// A problem, and its limits before the user's flags and a language's allowance.
#[derive(Clone)]
pub(super) struct TimedProblem {
    pub(super) problem: Arc<dyn Problem>,
    pub(super) limits: Limits,
}

impl TimedProblem {
    /// Runs nothing: a limit that is not stated is the generous one for measuring.
    pub(super) fn unmeasured(problem: Arc<dyn Problem>) -> Self {
        let time_ms = match problem.terms().time {
            TimeLimit::Stated { ms } => ms,
            TimeLimit::Derived(_) => MEASURING_LIMIT.as_millis() as u64,
        };
        Self { limits: problem.terms().limits_with_time(time_ms), problem }
    }
}

impl Session {
    /// Makes a problem ready for live contestants.
    pub(super) fn with_time_limit(&self, problem: Arc<dyn Problem>) -> Result<TimedProblem> {
        let mut timed = TimedProblem::unmeasured(problem.clone());
        if let TimeLimit::Derived(derivation) = &problem.terms().time
            && self.options.time_limit.is_none()
            && problem.defect().is_none()
        {
            let measured = TimedProblem::unmeasured(problem.with_own_tests().unwrap_or(problem.clone()));
            timed.limits.time_ms = self.derive_time_limit(&measured, derivation)?;
        }
        Ok(timed)
    }

    /// The result is kept until the problem's files change, so that one submission meets the same
    /// limit in every run.
    fn derive_time_limit(&self, timed: &TimedProblem, derivation: &TimeDerivation) -> Result<u64> {
        let key = fingerprint(walk(&derivation.root.canonicalize()?)?.iter().map(|file| stamp(file)));
        let note = self.facilities.builder.cache()?.entry(&key).with_extension("ms");
        if let Some(time_ms) = std::fs::read_to_string(&note).ok().and_then(|text| text.parse().ok()) {
            return Ok(time_ms);
        }
        let slowest_ms = self.slowest_example_ms(timed)?.with_context(|| {
            format!(
                "{} states no time limit and has no accepted submission that runs here to derive one from; \
                 pass --time-limit",
                shown(&derivation.root)
            )
        })?;
        let time_ms = derivation.time_ms(slowest_ms.into());
        // Without the note, the next run measures again.
        let _ = write_whole(&note, |out| write!(out, "{time_ms}"));
        Ok(time_ms)
    }

    /// The slowest of all runs that must fit in the limit. `None` if there was no such run.
    fn slowest_example_ms(&self, timed: &TimedProblem) -> Result<Option<f32>> {
        let examples = timed.problem.examples()?.unwrap_or_default();
        let examples: Vec<&Example> =
            examples.iter().filter(|example| !example.timed_by.is_empty()).collect();
        let plan = match timed.problem.clone().plan(&Selection::default(), self.options.seed)? {
            Planned::Fits(plan) => plan,
            Planned::Misfit(reason) => bail!(reason),
        };
        self.facilities.progress.plan(examples.len() * plan.share(None));
        let times = Mutex::new(Vec::new());
        self.facilities.workers.each(examples.len(), |index, worker| {
            let mut submission = Submission::of_example(timed, examples[index], &plan);
            submission.purpose = Purpose::Timing;
            // One that cannot be judged or that times out sets no limit. `check` reports it.
            let Ok(outcome) = self.judge(&submission, worker) else { return };
            for case in outcome.cases {
                let timed_out = matches!(case.verdict, Verdict::Tle | Verdict::Ile);
                if !timed_out && examples[index].timed_by.iter().any(|rule| rule.covers(&case)) {
                    locked(&times).push(case.cpu_ms);
                }
            }
        })?;
        interrupt::check()?;
        Ok(locked(&times).iter().copied().reduce(f32::max))
    }
}
