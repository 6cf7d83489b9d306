//! Which of a problem's cases are wanted.

use std::sync::Arc;

use anyhow::{Context, Result};
use orak_model::globs::case_matcher;

use crate::problem::{Facilities, Plan, Planned, Problem};

/// The problem's cases for the user's selection, narrowed by `--case`.
pub(super) fn planned(facilities: &Facilities, problem: &Arc<dyn Problem>) -> Result<Planned> {
    let patterns = &facilities.options.selection.case_globs;
    let cases = match problem.clone().plan(&facilities.options.selection, facilities.options.seed)? {
        Planned::Fits(Plan::Cases(cases)) if !patterns.is_empty() => cases,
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
    if cases.is_empty() {
        let reason = format!("no case of {} matches --case {}", problem.name(), patterns.join(", "));
        return Ok(Planned::Misfit(reason));
    }
    Ok(Planned::Fits(Plan::Cases(cases.into())))
}
