//! Settles a problem's time limit, by timing its own submissions if it states none.

mod kept;

use std::fs;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use orak_build::NoRecipe;
use orak_exec::interrupt;
use orak_files::{fingerprint, real_path, stamp, walk};
use orak_formats::{Example, TimeDerivation, TimeLimit};
use orak_model::results::CaseResult;
use orak_model::text::counted;
use orak_model::{Limits, Verdict};

use self::kept::{KeptLimit, seems_held_up};
use super::judging::Judging;
use super::submission::{Purpose, Submission};
use crate::problem::{Facilities, Package, Problem, Selection};

/// The limit under which a problem's own submissions are timed.
pub(super) const MEASURING_LIMIT: Duration = Duration::from_secs(30);

/// The file in a cache entry that holds a [`KeptLimit`].
const NOTE: &str = "time-limit";

/// What came of timing a problem's own submissions.
#[derive(Default)]
struct ExampleTiming {
    /// The slowest of all runs that must fit in the limit, if there was any.
    slowest: Option<CaseResult>,
    /// Why one could not be played, such as a test that cannot be made.
    fault: Option<String>,
    /// Whether one could not be judged but may be next time, as when its toolchain is missing.
    is_provisional: bool,
}

/// A problem, and its limits before the user's flags and a language's allowance.
#[derive(Clone)]
pub(super) struct TimedProblem {
    pub(super) problem: Arc<dyn Problem>,
    package: Option<Arc<dyn Package>>,
    pub(super) limits: Limits,
    /// What kept the limit from being derived. Each submission then gets JE.
    pub(super) fault: Option<String>,
}

impl TimedProblem {
    /// Runs nothing: a limit that is not stated is the generous one for measuring.
    pub(super) fn unmeasured(problem: Arc<dyn Problem>) -> Self {
        let time_ms = match problem.terms().time {
            TimeLimit::Stated { ms } => ms,
            TimeLimit::Derived(_) => MEASURING_LIMIT.as_millis() as u64,
        };
        Self {
            limits: problem.terms().limits_with_time(time_ms),
            package: problem.clone().package(),
            problem,
            fault: None,
        }
    }

    /// The submissions that come with it. `None` if it has no place for any.
    pub(super) fn examples(&self) -> Result<Option<&[Example]>> {
        self.package.as_ref().map_or(Ok(None), |package| package.examples())
    }
}

/// Makes a problem ready for live contestants.
pub(super) fn with_time_limit(facilities: &Facilities, problem: Arc<dyn Problem>) -> Result<TimedProblem> {
    let mut timed = TimedProblem::unmeasured(problem.clone());
    if let TimeLimit::Derived(derivation) = &problem.terms().time
        && facilities.options.time_limit.is_none()
        && problem.defect().is_none()
        && let Some(package) = &timed.package
    {
        let measured = TimedProblem::unmeasured(package.clone());
        match derive_time_limit(facilities, &measured, derivation)? {
            Ok(time_ms) => {
                timed.limits.time_ms = time_ms;
                facilities.announcements.add(format!(
                    "the time limit of {} is {} s, derived from its submissions; --time-limit sets another",
                    problem.name(),
                    time_ms as f64 / 1000.0
                ));
            }
            Err(fault) => timed.fault = Some(fault),
        }
    }
    Ok(timed)
}

/// The limit, or else the problem's fault. It is kept for a while, so that a submission meets the same
/// limit from run to run.
fn derive_time_limit(
    facilities: &Facilities,
    timed: &TimedProblem,
    derivation: &TimeDerivation,
) -> Result<Result<u64, String>> {
    let cache = facilities.builder.cache()?;
    let key = time_limit_key(facilities, derivation)?;
    let note = cache.find(&key).and_then(|entry| fs::read(entry.path().join(NOTE)).ok());
    let earlier: Option<KeptLimit> = note.and_then(|note| serde_json::from_slice(&note).ok());
    if let Some(kept) = earlier
        && kept.holds_at(SystemTime::now())
    {
        return Ok(Ok(kept.time_ms));
    }
    let timing = time_examples(facilities, timed)?;
    let Some(slowest) = timing.slowest else {
        return timing.fault.map(Err).with_context(|| {
            format!(
                "{} states no time limit and has no accepted submission that runs here to derive one from; \
                 pass --time-limit",
                timed.problem.terms().root.shown(&derivation.root)
            )
        });
    };
    let time_ms = derivation.time_ms(slowest.cpu_ms.into());
    if !timing.is_provisional {
        // A limit of one step is the lowest there is, so a busy machine cannot have inflated it.
        let was_busy = time_ms > derivation.step_ms && seems_held_up(&slowest);
        let kept = KeptLimit::new(time_ms, was_busy, earlier, SystemTime::now());
        // Without the note, the next run measures again.
        let _ = cache.draft(&key).and_then(|draft| {
            fs::write(draft.path().join(NOTE), serde_json::to_vec(&kept)?)?;
            cache.store(&key, draft, &[])
        });
    }
    Ok(Ok(time_ms))
}

/// All that a derived limit depends on, apart from the machine.
fn time_limit_key(facilities: &Facilities, derivation: &TimeDerivation) -> Result<String> {
    let recipes: Vec<_> = facilities.builder.languages.all().collect();
    let settings =
        (recipes, std::env::var_os("PATH"), &facilities.options.allow_read, facilities.options.no_sandbox);
    let files = walk(&real_path(&derivation.root)?)?;
    Ok(fingerprint(files.iter().map(|file| stamp(file)).chain([format!("time limit {settings:?}")])))
}

fn time_examples(facilities: &Facilities, timed: &TimedProblem) -> Result<ExampleTiming> {
    let examples = timed.examples()?.unwrap_or_default();
    let examples: Vec<&Example> = examples.iter().filter(|example| !example.timed_by.is_empty()).collect();
    let plan = timed.problem.clone().plan(&Selection::default(), facilities.options.seed)?;
    if !examples.is_empty() {
        facilities.announcements.add(format!(
            "{} states no time limit, so orak first times {} on all {}; --time-limit skips this",
            timed.problem.name(),
            counted(examples.len(), "submission"),
            counted(plan.share(None), "test")
        ));
    }
    facilities.progress.plan(examples.len() * plan.share(None));
    let outcomes = facilities.workers.map(&examples, |example, worker| {
        let mut submission = Submission::of_example(timed, example, &plan);
        submission.purpose = Purpose::Timing;
        Judging { facilities, submission: &submission }.judge(worker)
    })?;
    interrupt::check()?;
    let mut timing = ExampleTiming::default();
    // One that cannot be judged or that times out sets no limit. `check` reports it.
    for (example, judged) in examples.iter().zip(outcomes) {
        timing.is_provisional |= match &judged {
            Ok(outcome) => outcome.verdict == Verdict::Je,
            Err(error) => !error.is::<NoRecipe>(),
        };
        if let Ok(outcome) = &judged
            && outcome.never_started()
        {
            timing.fault = Some(outcome.message.clone());
        }
        for case in judged.map(|outcome| outcome.cases).unwrap_or_default() {
            let timed_out = matches!(case.verdict, Verdict::Tle | Verdict::Ile);
            let is_slowest = timing.slowest.as_ref().is_none_or(|slowest| case.cpu_ms > slowest.cpu_ms);
            if is_slowest && !timed_out && example.timed_by.iter().any(|rule| rule.covers(&case)) {
                timing.slowest = Some(case);
            }
        }
    }
    Ok(timing)
}
