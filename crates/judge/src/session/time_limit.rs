//! Settles a problem's time limit, by timing its own submissions if it states none.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Session;
use super::submission::{Purpose, Submission};
use crate::files::{fingerprint, shown, stamp, walk};
use crate::interrupt;
use crate::model::{Limits, Verdict};
use crate::problem::{Example, Planned, Problem, Selection, TimeDerivation, TimeLimit};
use crate::program::NoRecipe;
use crate::sync::locked;

/// The limit under which a problem's own submissions are timed.
pub(super) const MEASURING_LIMIT: Duration = Duration::from_secs(30);

/// The file in a cache entry that holds a derived limit, in milliseconds.
const NOTE: &str = "time-limit";

/// What came of timing a problem's own submissions.
#[derive(Clone, Copy, Default)]
struct ExampleTiming {
    /// The slowest of all runs that must fit in the limit, if there was any.
    slowest_ms: Option<f32>,
    /// One could not be judged, and may be next time, once its toolchain is installed.
    is_provisional: bool,
}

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
            && self.options().time_limit.is_none()
            && problem.defect().is_none()
        {
            let measured = TimedProblem::unmeasured(problem.with_own_tests().unwrap_or(problem.clone()));
            timed.limits.time_ms = self.derive_time_limit(&measured, derivation)?;
        }
        Ok(timed)
    }

    /// The result is kept until the problem's files or the recipes change, so that one submission meets the
    /// same limit in every run.
    fn derive_time_limit(&self, timed: &TimedProblem, derivation: &TimeDerivation) -> Result<u64> {
        let (cache, key) = (self.facilities.builder.cache()?, self.time_limit_key(derivation)?);
        let kept = cache.find(&key).and_then(|entry| fs::read_to_string(entry.path().join(NOTE)).ok());
        if let Some(time_ms) = kept.and_then(|text| text.parse().ok()) {
            return Ok(time_ms);
        }
        let timing = self.time_examples(timed)?;
        let slowest_ms = timing.slowest_ms.with_context(|| {
            format!(
                "{} states no time limit and has no accepted submission that runs here to derive one from; \
                 pass --time-limit",
                shown(&derivation.root)
            )
        })?;
        let time_ms = derivation.time_ms(slowest_ms.into());
        if !timing.is_provisional {
            // Without the note, the next run measures again.
            let _ = cache.draft(&key).and_then(|draft| {
                fs::write(draft.path().join(NOTE), time_ms.to_string())?;
                cache.store(&key, draft, &[])
            });
        }
        Ok(time_ms)
    }

    /// All that a derived limit depends on, apart from the machine.
    fn time_limit_key(&self, derivation: &TimeDerivation) -> Result<String> {
        let recipes: Vec<_> = self.facilities.builder.languages.all().collect();
        let settings =
            (recipes, std::env::var_os("PATH"), &self.options().allow_read, self.options().no_sandbox);
        let files = walk(&derivation.root.canonicalize()?)?;
        Ok(fingerprint(files.iter().map(|file| stamp(file)).chain([format!("time limit {settings:?}")])))
    }

    fn time_examples(&self, timed: &TimedProblem) -> Result<ExampleTiming> {
        let examples = timed.problem.examples()?.unwrap_or_default();
        let examples: Vec<&Example> =
            examples.iter().filter(|example| !example.timed_by.is_empty()).collect();
        let plan = match timed.problem.clone().plan(&Selection::default(), self.options().seed)? {
            Planned::Fits(plan) => plan,
            Planned::Misfit(reason) => bail!(reason),
        };
        self.facilities.progress.plan(examples.len() * plan.share(None));
        let timing = Mutex::new(ExampleTiming::default());
        self.facilities.workers.each(examples.len(), |index, worker| {
            let mut submission = Submission::of_example(timed, examples[index], &plan);
            submission.purpose = Purpose::Timing;
            // One that cannot be judged or that times out sets no limit. `check` reports it.
            let judged = self.judge(&submission, worker);
            let mut timing = locked(&timing);
            timing.is_provisional |= match &judged {
                Ok(outcome) => outcome.verdict == Verdict::Je,
                Err(error) => !error.is::<NoRecipe>(),
            };
            for case in judged.map(|outcome| outcome.cases).unwrap_or_default() {
                let timed_out = matches!(case.verdict, Verdict::Tle | Verdict::Ile);
                if !timed_out && examples[index].timed_by.iter().any(|rule| rule.covers(&case)) {
                    timing.slowest_ms = Some(case.cpu_ms.max(timing.slowest_ms.unwrap_or(0.0)));
                }
            }
        })?;
        interrupt::check()?;
        Ok(*locked(&timing))
    }
}
