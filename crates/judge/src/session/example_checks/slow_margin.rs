//! A submission that must time out should do so even under a limit that is longer by the format's margin.

use anyhow::Result;
use orak_exec::Worker;
use orak_exec::interrupt::unless_interrupted;
use orak_model::results::Rule;
use orak_model::{Limits, Verdict};

use super::{JudgedExample, seconds};
use crate::problem::{Attempt, Plan};

pub(super) fn check(judged: &JudgedExample<'_>, worker: &mut Worker) -> Result<Vec<String>> {
    let Some(margins) = judged.margins else { return Ok(Vec::new()) };
    let longer =
        Limits { time_ms: (judged.run.limits.time_ms as f64 * margins.slow) as u64, ..judged.run.limits };
    let mut warnings = Vec::new();
    for rule in &judged.example.too_slow_by {
        if unless_interrupted(finishes_within(judged, longer, rule, worker))? == Some(true) {
            warnings.push(format!(
                "misses the time margin: it must time out, but finishes within {}, which is {} times the time limit",
                seconds(longer.time_ms as f64),
                margins.slow
            ));
        }
    }
    Ok(warnings)
}

/// Plays again, under longer limits, the rule's cases that timed out, and then any that were not reached.
fn finishes_within(
    judged: &JudgedExample<'_>,
    limits: Limits,
    rule: &Rule,
    worker: &mut Worker,
) -> Result<bool> {
    let JudgedExample { run, outcome, .. } = judged;
    let Plan::Cases(cases) = &run.submission.plan else { return Ok(false) };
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
        let mut attempt = Attempt { limits, ..run.quiet_attempt(worker) };
        if matches!(cases[index].play(&mut attempt)?.ruling.verdict, Verdict::Tle | Verdict::Ile) {
            return Ok(false);
        }
    }
    Ok(true)
}
