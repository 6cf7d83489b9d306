//! A submission that the format counts as accepted should pass every case with its full score.

use anyhow::Result;
use orak_exec::Worker;
use orak_model::Verdict;

use super::JudgedExample;

pub(super) fn check(
    JudgedExample { outcome, .. }: &JudgedExample<'_>,
    _: &mut Worker,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if outcome.expected == Some(Verdict::Ac.to_string())
        && let Some(score) = outcome.score_text()
    {
        if outcome.is_partial() {
            warnings.push(format!("is among the accepted submissions, but its score is only {score}"));
        } else if let Some(case) = outcome.first_failure() {
            warnings.push(format!("is accepted, but fails {}, which does not count", case.name));
        }
    }
    Ok(warnings)
}
