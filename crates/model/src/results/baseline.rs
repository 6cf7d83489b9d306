//! What changed since an earlier report.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::pairing::pair;
use super::{CaseResult, Outcome, RelativeScore, Report, ScoreChange};
use crate::Verdict;
use crate::text::snippet;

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

/// What changed since an earlier report, beyond what a [`Comparison`] lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BaselineDetails {
    /// There was no earlier report, so this run's failures count as known.
    pub is_first_run: bool,
    /// Those still failing whose verdict, first failing case or reason has changed.
    pub failing_differently: Vec<Change>,
    /// The submissions whose scores have changed.
    pub scores: Vec<ScoreChange>,
    /// The submissions with unbounded scores, against the best scores there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relative: Vec<RelativeScore>,
}

impl BaselineDetails {
    pub(super) fn is_empty(&self) -> bool {
        !self.is_first_run
            && self.failing_differently.is_empty()
            && self.scores.is_empty()
            && self.relative.is_empty()
    }
}

fn change(outcome: &Outcome, before: Option<String>, after: Option<String>) -> Change {
    Change { problem: outcome.problem.clone(), submission: outcome.submission.clone(), before, after }
}

/// The slowest shared case, before and after.
fn slowest(before: &Outcome, after: &Outcome) -> (f32, f32) {
    let times: HashMap<&str, f32> = before.cases.iter().map(|case| (&*case.name, case.cpu_ms)).collect();
    let shared = after.cases.iter().filter_map(|case| Some((*times.get(&*case.name)?, case.cpu_ms)));
    shared.fold((0.0, 0.0), |most, pair| (most.0.max(pair.0), most.1.max(pair.1)))
}

/// Only what both reports have is compared, as an older one may have less.
fn has_new_reason(then: &Outcome, now: &Outcome) -> bool {
    let differ =
        |part: fn(&Outcome) -> Option<String>| part(then).zip(part(now)).is_some_and(|(was, is)| was != is);
    differ(|outcome| outcome.cause.clone()) || differ(judges_words)
}

/// A problem's own judge gives its reason only in words. Its numbers are left out, as a random one changes them.
fn judges_words(outcome: &Outcome) -> Option<String> {
    let rejected = outcome.first_failure().filter(|case| case.verdict == Verdict::Wa)?;
    let said = rejected.judge_message.as_deref()?;
    Some(said.split(|letter: char| !letter.is_alphabetic()).collect())
}

/// The first failing case of `one`, if `other` ran that case too.
fn failure_both_ran<'a>(one: &'a Outcome, other: &Outcome) -> Option<&'a CaseResult> {
    one.first_failure().filter(|failed| other.cases.iter().any(|case| case.name == failed.name))
}

/// How a submission that failed in both runs now fails differently, if it does.
fn new_way_of_failing(then: &Outcome, now: &Outcome) -> Option<Change> {
    let describe = |how: &dyn Fn(&Outcome) -> String| Some(change(now, Some(how(then)), Some(how(now))));
    if then.verdict != now.verdict {
        return describe(&|outcome| outcome.verdict.to_string());
    }
    let failed_test =
        |outcome: &Outcome| outcome.first_failure().map_or(String::new(), |case| case.name.to_string());
    // A run of other tests may fail elsewhere for the same reason.
    let ran_alike = failure_both_ran(then, now).or(failure_both_ran(now, then)).is_some();
    if ran_alike && failed_test(then) != failed_test(now) {
        return describe(&|outcome| format!("{} in {}", outcome.verdict, failed_test(outcome)));
    }
    if ran_alike && has_new_reason(then, now) {
        return describe(&|outcome| format!("{}: {}", outcome.verdict, snippet(outcome.headline(), 100)));
    }
    None
}

fn slowdown(then: &Outcome, now: &Outcome) -> Option<Change> {
    let (was, is) = slowest(then, now);
    let is_much_slower = is >= was * SLOWER_BY_FACTOR && is >= was + SLOWER_BY_MS;
    is_much_slower.then(|| change(now, Some(format!("{was:.0} ms")), Some(format!("{is:.0} ms"))))
}

impl Report {
    /// Fills in `baseline` with what changed since `earlier`.
    pub fn compare_with(&mut self, earlier: &Report) {
        let mut comparison = Comparison::default();
        let mut details = BaselineDetails::default();
        let verdict = |outcome: &Outcome| Some(outcome.verdict.to_string());
        let pairs = pair(self, earlier);
        for (now, then) in self.results.iter().zip(&pairs) {
            let Some(then) = then.map(|place| &earlier.results[place]) else {
                if !self.passes(now) {
                    comparison.new_failures.push(change(now, None, verdict(now)));
                }
                continue;
            };
            details.scores.extend(ScoreChange::between(then, now, self.passes(now)));
            let verdicts = change(now, verdict(then), verdict(now));
            match (earlier.passes(then), self.passes(now)) {
                (true, false) => comparison.broke.push(verdicts),
                (false, false) => {
                    comparison.still_failing.push(verdicts);
                    details.failing_differently.extend(new_way_of_failing(then, now));
                }
                // Passing a part of the cases does not show that the failing one was fixed.
                (false, true) if now.complete || failure_both_ran(then, now).is_some() => {
                    comparison.fixed.push(verdicts)
                }
                (_, true) => comparison.slower.extend(slowdown(then, now)),
            }
        }
        details.relative = self.results.iter().filter_map(|now| RelativeScore::of(now, earlier)).collect();
        let paired: HashSet<usize> = pairs.into_iter().flatten().collect();
        let gone = earlier.results.iter().enumerate().filter(|(place, _)| !paired.contains(place));
        comparison.gone = gone.map(|(_, then)| change(then, verdict(then), None)).collect();
        if !earlier.complete {
            self.warnings.push("the baseline is not a complete run".into());
        }
        self.baseline = Some(comparison);
        self.baseline_details = details;
    }

    /// For a first run, which has no baseline to compare with: its failures count as known.
    pub fn start_baseline(&mut self) {
        let failing = self.results.iter().filter(|outcome| !self.passes(outcome));
        let still_failing =
            failing.map(|outcome| change(outcome, None, Some(outcome.verdict.to_string()))).collect();
        self.baseline = Some(Comparison { still_failing, ..Comparison::default() });
        self.baseline_details = BaselineDetails { is_first_run: true, ..BaselineDetails::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejected((message, cause, said): (&str, Option<&str>, Option<&str>)) -> Outcome {
        let outcome = serde_json::json!({
            "problem": "p", "submission": "a.c", "verdict": "WA", "message": message, "cause": cause,
            "cases": [{
                "name": "1", "verdict": "WA", "message": message, "judge_message": said,
                "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1,
            }],
        });
        serde_json::from_value(outcome).unwrap()
    }

    #[test]
    fn a_reason_is_new_by_its_cause_or_the_judges_words_and_never_by_our_wording() {
        for (then, now, is_new) in [
            (("you lost", Some("lost"), None), ("it is lost", Some("lost"), None), false),
            (("", Some("lost"), None), ("", Some("no move"), None), true),
            (("", None, None), ("", Some("lost"), None), false),
            (("", None, Some("12 is not -7")), ("", None, Some("3 is not 450")), false),
            (("", None, Some("12 is not 7")), ("", None, Some("too many queries")), true),
        ] {
            assert_eq!(new_way_of_failing(&rejected(then), &rejected(now)).is_some(), is_new, "{now:?}");
        }
    }
}
