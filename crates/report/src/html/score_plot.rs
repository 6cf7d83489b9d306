//! A submission's scores by test against a baseline.

use std::collections::HashMap;

use orak_model::results::{CaseScoreChange, Report, ScoreChange};
use orak_model::scoring::format_score;
use orak_model::text::snippet;

use super::plot::{LONGEST_NAME, Plot, PlotPoint, across, up};
use crate::changes::Trend;

/// These two keep the plots under 4 MiB.
const MOST_PLOTS: usize = 6;
const MOST_POINTS: usize = 2000;

pub(super) struct ScorePlot<'a> {
    pub(super) change: &'a ScoreChange,
    pub(super) plot: Plot,
    pub(super) left_out: usize,
}

impl<'a> ScorePlot<'a> {
    /// A plot for each of the first submissions whose scores changed test by test.
    pub(super) fn all_of(report: &'a Report) -> Vec<Self> {
        let changes = report.baseline_details.scores.iter().filter(|change| !change.cases.is_empty());
        changes.filter_map(|change| Self::new(report, change)).take(MOST_PLOTS).collect()
    }

    fn new(report: &Report, change: &'a ScoreChange) -> Option<Self> {
        let outcome = (report.results.iter())
            .find(|outcome| outcome.problem == change.problem && outcome.submission == change.submission)?;
        let mut scores: Vec<(&str, f64)> =
            outcome.cases.iter().filter_map(|case| Some((&*case.name, case.score?))).collect();
        let left_out = scores.len().saturating_sub(MOST_POINTS);
        scores.truncate(MOST_POINTS);
        let changed: HashMap<&str, &CaseScoreChange> =
            change.cases.iter().map(|case| (&*case.name, case)).collect();

        let all = scores.iter().map(|(_, score)| *score).chain(change.cases.iter().map(|case| case.before));
        let lowest = all.clone().reduce(f64::min)?;
        let highest = all.reduce(f64::max)?;
        let height = |score: f64| up((score - lowest) / (highest - lowest));
        let mut points = Vec::new();
        for (place, &(name, score)) in scores.iter().enumerate() {
            let case = changed.get(name);
            let before = case.map(|case| format!("{} -> ", format_score(case.before))).unwrap_or_default();
            points.push(PlotPoint {
                x: across((place as f64 + 0.5) / scores.len() as f64),
                y: height(score),
                earlier_y: case.map(|case| height(case.before)),
                trend: case.map_or(Trend::Same, |case| Trend::of_score(case.is_worse)),
                label: format!("{}: {before}{}", snippet(name, LONGEST_NAME), format_score(score)),
            });
        }
        let plot = Plot {
            description: "Scores by test against the baseline".into(),
            points,
            levels: [lowest, highest].map(|score| (height(score), format_score(score))),
            ends: [scores.first()?, scores.last()?].map(|(name, _)| snippet(name, LONGEST_NAME)),
        };
        Some(Self { change, plot, left_out })
    }
}
