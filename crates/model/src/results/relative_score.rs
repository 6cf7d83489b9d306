//! A heuristic solution's scores as shares of the best that a baseline holds.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Outcome, Report};
use crate::Verdict;

/// One submission's scores, each against the best of any submission in the baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RelativeScore {
    /// The name of the problem.
    pub problem: String,
    /// The submission, as this run names it.
    pub submission: String,
    /// The mean of its cases' relative scores.
    pub mean: f64,
    /// Each case for which the baseline has a score.
    pub cases: Vec<RelativeCase>,
}

/// One case of a [`RelativeScore`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RelativeCase {
    /// The name of the case.
    pub name: Arc<str>,
    /// Its best score in the baseline.
    pub best: f64,
    /// 1 is as good as that, and more is better, whichever way the scores go. A failed case has 0.
    pub relative: f64,
}

/// A ratio means something only between scores above 0.
fn positive_score(case: &CaseResult) -> Option<f64> {
    case.score.filter(|&score| score > 0.0 && case.verdict == Verdict::Ac)
}

impl RelativeScore {
    /// `None` unless its scores are unbounded, and the baseline has one for some case of it.
    pub(super) fn of(now: &Outcome, baseline: &Report) -> Option<Self> {
        if now.max_score.is_some() || !now.groups.is_empty() {
            return None;
        }
        let better = if now.lower_is_better { f64::min } else { f64::max };
        let mut bests: HashMap<&str, f64> = HashMap::new();
        for case in
            baseline.results.iter().filter(|then| then.problem == now.problem).flat_map(|then| &then.cases)
        {
            if let Some(score) = positive_score(case) {
                bests.entry(&case.name).and_modify(|best| *best = better(*best, score)).or_insert(score);
            }
        }
        let compare = |case: &CaseResult| {
            let best = *bests.get(&*case.name)?;
            let relative = match positive_score(case) {
                Some(score) if now.lower_is_better => best / score,
                Some(score) => score / best,
                None if case.verdict == Verdict::Ac && now.lower_is_better => return None,
                None => 0.0,
            };
            Some(RelativeCase { name: case.name.clone(), best, relative })
        };
        let cases: Vec<RelativeCase> = now.cases.iter().filter_map(compare).collect();
        let mean = cases.iter().map(|case| case.relative).sum::<f64>() / cases.len() as f64;
        mean.is_finite().then(|| Self {
            problem: now.problem.clone(),
            submission: now.submission.clone(),
            mean,
            cases,
        })
    }
}
