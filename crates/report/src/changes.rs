//! What changed since a baseline, in words.

use std::collections::HashSet;

use orak_judge::{Change, Report, ScoreChange, counted, format_score};

/// The JSON report lists them all.
const MOST_CASES_LISTED: usize = 20;

/// A line for each change since the baseline, and none if there is no baseline.
pub(crate) fn changes(report: &Report) -> Vec<String> {
    let (Some(comparison), details) = (&report.baseline, &report.baseline_details) else { return Vec::new() };
    if details.is_first_run {
        let known = counted(comparison.still_failing.len(), "failure");
        return vec![format!("there is no baseline yet, so this run's {known} will count as known")];
    }
    let key = |change: &Change| (change.problem.clone(), change.submission.clone());
    let differently: HashSet<_> = details.failing_differently.iter().map(key).collect();
    let mut as_before = comparison.still_failing.clone();
    as_before.retain(|change| !differently.contains(&key(change)));
    let lists = [
        ("broke", &comparison.broke),
        ("new and failing", &comparison.new_failures),
        ("fails in a new way", &details.failing_differently),
        ("fixed", &comparison.fixed),
        ("slower", &comparison.slower),
        ("still failing", &as_before),
        ("gone", &comparison.gone),
    ];
    let mut lines = Vec::new();
    for (label, list) in lists {
        for Change { problem, submission, before, after } in list {
            let states: Vec<&str> = [before, after].into_iter().flatten().map(String::as_str).collect();
            lines.push(format!("{label}: {submission} on {problem} ({})", states.join(" -> ")));
        }
    }
    lines.extend(details.scores.iter().flat_map(score_lines));
    if lines.is_empty() { vec!["nothing changed".into()] } else { lines }
}

/// A line for the total, and under it the cases that changed most.
fn score_lines(change: &ScoreChange) -> Vec<String> {
    let ScoreChange { problem, submission, before, after, cases, .. } = change;
    let [before, after] = [before, after].map(|score| format_score(*score));
    let label = match change.is_worse {
        true => "worse score",
        false if before == after => "same score",
        false => "better score",
    };
    let mut heading = format!("{label}: {submission} on {problem} ({before} -> {after})");
    if !cases.is_empty() {
        let worse = cases.iter().filter(|case| case.is_worse).count();
        heading += &format!(", better in {} and worse in {worse}", counted(cases.len() - worse, "case"));
    }
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by(|one, other| (other.after - other.before).abs().total_cmp(&(one.after - one.before).abs()));
    let mut lines = vec![heading];
    for case in cases.iter().take(MOST_CASES_LISTED) {
        lines.push(format!("  {}: {} -> {}", case.name, format_score(case.before), format_score(case.after)));
    }
    if cases.len() > MOST_CASES_LISTED {
        lines.push(format!("  and {} more", cases.len() - MOST_CASES_LISTED));
    }
    lines
}
