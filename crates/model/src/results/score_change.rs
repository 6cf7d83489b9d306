//! How a submission's score compares with the one in a baseline.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Outcome};
use crate::scoring::format_score;

/// A submission whose score, or the score of one of whose cases, is not what it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreChange {
    /// The name of the problem.
    pub problem: String,
    /// The submission, as this run names it.
    pub submission: String,
    /// The earlier score. If the runs had different cases, it is the sum over those that both had.
    pub before: f64,
    /// The score now, counted in the same way.
    pub after: f64,
    /// Whether the change is against the problem's objective.
    pub is_worse: bool,
    /// Whether it fell further below a known maximum, which fails the run as a new failure does.
    pub is_regression: bool,
    /// For an unbounded score, each case that both runs have and whose score has changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseScoreChange>,
}

/// One case of a [`ScoreChange`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseScoreChange {
    /// The name of the case.
    pub name: Arc<str>,
    /// Its earlier score.
    pub before: f64,
    /// Its score now.
    pub after: f64,
    /// Whether the change is against the problem's objective.
    pub is_worse: bool,
}

/// Sums of fractions may differ in digits that no report shows.
fn differ(one: f64, other: f64) -> bool {
    format_score(one) != format_score(other)
}

fn is_worse(now: &Outcome, before: f64, after: f64) -> bool {
    differ(before, after) && (after > before) == now.lower_is_better
}

/// Each case that both runs scored.
fn shared_cases(then: &Outcome, now: &Outcome) -> Vec<CaseScoreChange> {
    let earlier: HashMap<&str, &CaseResult> = then.cases.iter().map(|case| (&*case.name, case)).collect();
    let compare = |case: &CaseResult| {
        let old = earlier.get(&*case.name)?;
        // The 0 of a failure is no low score.
        if now.lower_is_better && (old.mark().fails() || case.mark().fails()) {
            return None;
        }
        let before = old.score?;
        let after = case.score?;
        Some(CaseScoreChange {
            name: case.name.clone(),
            before,
            after,
            is_worse: is_worse(now, before, after),
        })
    };
    now.cases.iter().filter_map(compare).collect()
}

impl ScoreChange {
    /// `None` if nothing changed, or the two scores cannot be compared. `passes` is about `now`.
    pub(super) fn between(then: &Outcome, now: &Outcome, passes: bool) -> Option<Self> {
        // Below a maximum, a case's score may be a mere count of queries, which says nothing alone.
        let mut cases = if now.max_score.is_none() { shared_cases(then, now) } else { Vec::new() };
        let are_whole = then.complete && now.complete;
        let (before, after) = match then.score.zip(now.score) {
            Some(totals) if are_whole && (cases.is_empty() || then.planned_cases == now.planned_cases) => {
                totals
            }
            _ => (cases.iter().map(|case| case.before).sum(), cases.iter().map(|case| case.after).sum()),
        };
        cases.retain(|case| differ(case.before, case.after));
        if !differ(before, after) && cases.is_empty() {
            return None;
        }
        let is_worse = is_worse(now, before, after);
        Some(Self {
            problem: now.problem.clone(),
            submission: now.submission.clone(),
            before,
            after,
            is_worse,
            is_regression: is_worse && now.max_score.is_some() && !passes,
            cases,
        })
    }
}
