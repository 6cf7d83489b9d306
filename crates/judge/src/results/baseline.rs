//! What changed since an earlier report.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Outcome, Report};

/// "Much slower" is both of these, in the slowest case that the two runs share.
const SLOWER_BY_FACTOR: f32 = 2.0;
const SLOWER_BY_MS: f32 = 50.0;

/// What changed since an earlier report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Comparison {
    /// Passed then, and fail now.
    pub broke: Vec<Change>,
    /// Fail, and are not in the earlier report.
    pub new_failures: Vec<Change>,
    /// Failed then, and pass now.
    pub fixed: Vec<Change>,
    /// Still pass, but take much longer.
    pub slower: Vec<Change>,
    /// Fail in both.
    pub still_failing: Vec<Change>,
    /// In the earlier report only.
    pub gone: Vec<Change>,
}

/// One submission, then and now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// The name of its problem.
    pub problem: String,
    /// Its own name.
    pub submission: String,
    /// Its verdict or its time then.
    pub before: Option<String>,
    /// Its verdict or its time now.
    pub after: Option<String>,
}

fn change(outcome: &Outcome, before: Option<String>, after: Option<String>) -> Change {
    Change { problem: outcome.problem.clone(), submission: outcome.submission.clone(), before, after }
}

fn key(outcome: &Outcome) -> (&str, &str) {
    (&outcome.problem, &outcome.submission)
}

/// The slowest shared case, before and after.
fn slowest(before: &Outcome, after: &Outcome) -> (f32, f32) {
    let times: HashMap<&str, f32> = before.cases.iter().map(|case| (&*case.name, case.cpu_ms)).collect();
    let shared = after.cases.iter().filter_map(|case| Some((*times.get(&*case.name)?, case.cpu_ms)));
    shared.fold((0.0, 0.0), |most, pair| (most.0.max(pair.0), most.1.max(pair.1)))
}

impl Report {
    /// Fills in [`Self::baseline`]. From then on, only what is newly wrong makes the run fail.
    pub fn compare_with(&mut self, earlier: &Report) {
        let mut before: HashMap<_, _> =
            earlier.results.iter().map(|outcome| (key(outcome), outcome)).collect();
        let mut comparison = Comparison::default();
        let verdict = |outcome: &Outcome| Some(outcome.verdict.to_string());
        for now in &self.results {
            let then = before.remove(&key(now));
            let list = match (then.map(|then| earlier.passes(then)), self.passes(now)) {
                (Some(true), false) => &mut comparison.broke,
                (None, false) => &mut comparison.new_failures,
                (Some(false), false) => &mut comparison.still_failing,
                // Passing a part of the cases does not show that the failing one was fixed.
                (Some(false), true)
                    if now.complete
                        || then
                            .and_then(Outcome::first_failure)
                            .is_some_and(|failed| now.cases.iter().any(|case| case.name == failed.name)) =>
                {
                    &mut comparison.fixed
                }
                _ => {
                    let (was, is) = then.map_or((0.0, 0.0), |then| slowest(then, now));
                    if is >= was * SLOWER_BY_FACTOR && is >= was + SLOWER_BY_MS {
                        comparison.slower.push(change(
                            now,
                            Some(format!("{was:.0} ms")),
                            Some(format!("{is:.0} ms")),
                        ));
                    }
                    continue;
                }
            };
            list.push(change(now, then.and_then(verdict), verdict(now)));
        }
        let gone = earlier.results.iter().filter(|then| before.contains_key(&key(then)));
        comparison.gone = gone.map(|then| change(then, verdict(then), None)).collect();
        if !earlier.complete {
            self.warnings.push("the baseline is not a complete run".into());
        }
        self.baseline = Some(comparison);
    }
}
