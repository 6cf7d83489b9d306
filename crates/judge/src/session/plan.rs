//! Which of a problem's cases are wanted.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orak_model::globs::case_matcher;

use crate::problem::{Facilities, Misfit, Plan, Problem};

/// The problem's cases for the user's selection, narrowed by `--case`.
pub(super) fn planned(facilities: &Facilities, problem: &Arc<dyn Problem>) -> Result<Plan> {
    let patterns = &facilities.options.selection.case_globs;
    let cases = match problem.clone().plan(&facilities.options.selection, facilities.options.seed)? {
        Plan::Cases(cases) if !patterns.is_empty() => cases,
        other => return Ok(other),
    };
    let compile = |pattern: &String| case_matcher(pattern).with_context(|| format!("--case {pattern}"));
    let matchers = patterns.iter().map(compile).collect::<Result<Vec<_>>>()?;
    let is_wanted = |name: &str| {
        patterns.iter().any(|pattern| pattern == name)
            || matchers.iter().any(|matcher| matcher.is_match(name))
    };
    let mut cases = Arc::unwrap_or_clone(cases);
    cases.retain(|case| is_wanted(case.name()));
    let reason = format!("no case of {} matches --case {}", problem.name(), patterns.join(", "));
    ensure!(!cases.is_empty(), Misfit(reason));
    Ok(Plan::Cases(cases.into()))
}

/// Like [`planned`], for one of several problems. The inner `Err` says why the selection does not fit this one.
pub(super) fn planned_if_fitting(
    facilities: &Facilities,
    problem: &Arc<dyn Problem>,
) -> Result<Result<Plan, String>> {
    match planned(facilities, problem) {
        Ok(plan) => Ok(Ok(plan)),
        Err(error) => error.downcast().map(|Misfit(reason)| Err(reason)),
    }
}
