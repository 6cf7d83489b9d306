//! What changed since a baseline, in words.

use std::collections::HashSet;

use orak_model::results::{Change, RelativeScore, Report, ScoreChange};
use orak_model::scoring::format_score;
use orak_model::text::counted;

/// The JSON report lists them all.
const MOST_CASES_LISTED: usize = 20;

/// Which way a change goes.
#[derive(Clone, Copy)]
pub(crate) enum Trend {
    Worse,
    Better,
    Same,
}

impl Trend {
    pub(crate) fn of_score(is_worse: bool) -> Self {
        if is_worse { Self::Worse } else { Self::Better }
    }

    /// Its name, in a sentence and in the page's markup.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Better => "better",
            Self::Same => "same",
        }
    }

    fn line(self, text: String) -> ChangeLine {
        ChangeLine { trend: self, text }
    }
}

pub(crate) struct ChangeLine {
    pub(crate) trend: Trend,
    pub(crate) text: String,
}

/// A line for each change since the baseline, and none if there is no baseline.
pub(crate) fn changes(report: &Report) -> Vec<ChangeLine> {
    let Some(comparison) = &report.baseline else { return Vec::new() };
    let details = &report.baseline_details;
    if details.is_first_run {
        let known = counted(comparison.still_failing.len(), "failure");
        return vec![
            Trend::Same.line(format!("there is no baseline yet, so this run's {known} will count as known")),
        ];
    }
    let key = |change: &Change| (change.problem.clone(), change.submission.clone());
    let differently: HashSet<_> = details.failing_differently.iter().map(key).collect();
    let mut as_before = comparison.still_failing.clone();
    as_before.retain(|change| !differently.contains(&key(change)));
    let lists = [
        ("broke", Trend::Worse, &comparison.broke),
        ("new and failing", Trend::Worse, &comparison.new_failures),
        ("fails in a new way", Trend::Worse, &details.failing_differently),
        ("fixed", Trend::Better, &comparison.fixed),
        ("slower", Trend::Worse, &comparison.slower),
        ("still failing", Trend::Same, &as_before),
        ("gone", Trend::Same, &comparison.gone),
    ];
    let mut lines = Vec::new();
    for (label, trend, list) in lists {
        for Change { problem, submission, before, after } in list {
            let states: Vec<&str> = [before, after].into_iter().flatten().map(String::as_str).collect();
            lines.push(trend.line(format!("{label}: {submission} on {problem} ({})", states.join(" -> "))));
        }
    }
    lines.extend(details.scores.iter().flat_map(score_lines));
    if lines.is_empty() {
        lines.push(Trend::Same.line("nothing changed".into()));
    }
    lines.extend(details.relative.iter().flat_map(relative_lines));
    lines
}

/// A line for the mean, and under it the cases that are not at their best, the weakest first.
fn relative_lines(RelativeScore { problem, submission, mean, cases }: &RelativeScore) -> Vec<ChangeLine> {
    let line = |relative: f64, before: String, after: String| {
        let trend = if relative == 1.0 { Trend::Same } else { Trend::of_score(relative < 1.0) };
        trend.line(format!("{before}: {:.1}%{after}", 100.0 * relative))
    };
    let over = format!(" of the best, as the mean of {}", counted(cases.len(), "case"));
    let mut lines = vec![line(*mean, format!("{submission} on {problem}"), over)];
    let mut others: Vec<_> = cases.iter().filter(|case| case.relative != 1.0).collect();
    others.sort_by(|one, other| one.relative.total_cmp(&other.relative));
    for case in others.iter().take(MOST_CASES_LISTED) {
        lines.push(line(
            case.relative,
            format!("  {}", case.name),
            format!(" (best {})", format_score(case.best)),
        ));
    }
    if others.len() > MOST_CASES_LISTED {
        lines.push(Trend::Same.line(format!("  and {} more", others.len() - MOST_CASES_LISTED)));
    }
    lines
}

/// A line for the total, and under it the cases that changed most.
fn score_lines(change: &ScoreChange) -> Vec<ChangeLine> {
    let ScoreChange { problem, submission, before, after, cases, .. } = change;
    let [before, after] = [before, after].map(|score| format_score(*score));
    let trend = if before == after { Trend::Same } else { Trend::of_score(change.is_worse) };
    let mut heading = format!("{} score: {submission} on {problem} ({before} -> {after})", trend.key());
    if !cases.is_empty() {
        let worse = cases.iter().filter(|case| case.is_worse).count();
        heading += &format!(", better in {} and worse in {worse}", counted(cases.len() - worse, "case"));
    }
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by(|one, other| (other.after - other.before).abs().total_cmp(&(one.after - one.before).abs()));
    let mut lines = vec![trend.line(heading)];
    for case in cases.iter().take(MOST_CASES_LISTED) {
        let text = format!("  {}: {} -> {}", case.name, format_score(case.before), format_score(case.after));
        lines.push(Trend::of_score(case.is_worse).line(text));
    }
    if cases.len() > MOST_CASES_LISTED {
        lines.push(Trend::Same.line(format!("  and {} more", cases.len() - MOST_CASES_LISTED)));
    }
    lines
}
