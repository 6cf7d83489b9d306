//! A submission that must fit in the time limit should do so by the format's margin.

use anyhow::Result;
use orak_exec::Worker;
use orak_formats::TimeLimit;

use super::{JudgedExample, seconds};

pub(super) fn check(judged: &JudgedExample<'_>, _: &mut Worker) -> Result<Vec<String>> {
    let JudgedExample { run, example, outcome, margins } = judged;
    // A limit that is derived from the submissions has this margin already.
    let is_stated = matches!(run.submission.problem.terms().time, TimeLimit::Stated { .. })
        || run.facilities.options.time_limit.is_some();
    let timed = outcome.cases.iter().filter(|case| example.timed_by.iter().any(|rule| rule.covers(case)));
    if is_stated
        && let Some(margins) = margins
        && let Some(slowest) = timed.max_by(|one, other| one.cpu_ms.total_cmp(&other.cpu_ms))
        && f64::from(slowest.cpu_ms) * margins.fast > run.limits.time_ms as f64
    {
        return Ok(vec![format!(
            "misses the time margin: it takes {} on {}, and the time limit of {} should be {} times that",
            seconds(slowest.cpu_ms.into()),
            slowest.name,
            seconds(run.limits.time_ms as f64),
            margins.fast
        )]);
    }
    Ok(Vec::new())
}
