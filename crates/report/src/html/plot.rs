//! A submission's scores by test against a baseline, in the coordinates that `baseline.html` draws.

use std::collections::HashMap;
use std::ops::Range;

use orak_model::results::{CaseScoreChange, Report, ScoreChange};
use orak_model::scoring::format_score;
use orak_model::text::snippet;

use crate::changes::Trend;

/// These two keep the plots under 4 MiB.
const MOST_PLOTS: usize = 6;
const MOST_POINTS: usize = 2000;
const LONGEST_NAME: usize = 40;
const LEFT_TO_RIGHT: Range<f64> = 100.0..795.0;
const BOTTOM_TO_TOP: Range<f64> = 210.0..10.0;

pub(super) struct ScorePlot<'a> {
    pub(super) change: &'a ScoreChange,
    pub(super) points: Vec<PlotPoint>,
    /// The height and the score of each horizontal line.
    pub(super) levels: [(f64, String); 2],
    pub(super) radius: f64,
    pub(super) first_test: String,
    pub(super) last_test: String,
    pub(super) left_out: usize,
}

pub(super) struct PlotPoint {
    pub(super) x: f64,
    pub(super) y: f64,
    /// Where the baseline's score lies, if it differs.
    pub(super) earlier_y: Option<f64>,
    pub(super) trend: Trend,
    pub(super) label: String,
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
        let height = |score: f64| along(BOTTOM_TO_TOP, (score - lowest) / (highest - lowest));
        let mut points = Vec::new();
        for (place, &(name, score)) in scores.iter().enumerate() {
            let case = changed.get(name);
            let before = case.map(|case| format!("{} -> ", format_score(case.before))).unwrap_or_default();
            points.push(PlotPoint {
                x: along(LEFT_TO_RIGHT, (place as f64 + 0.5) / scores.len() as f64),
                y: height(score),
                earlier_y: case.map(|case| height(case.before)),
                trend: case.map_or(Trend::Same, |case| Trend::of_score(case.is_worse)),
                label: format!("{}: {before}{}", snippet(name, LONGEST_NAME), format_score(score)),
            });
        }
        Some(Self {
            change,
            levels: [lowest, highest].map(|score| (height(score), format_score(score))),
            radius: if points.len() > 100 { 1.5 } else { 3.5 },
            first_test: snippet(scores.first()?.0, LONGEST_NAME),
            last_test: snippet(scores.last()?.0, LONGEST_NAME),
            points,
            left_out,
        })
    }
}

/// The coordinate at this fraction of an axis, to a tenth.
fn along(axis: Range<f64>, fraction: f64) -> f64 {
    ((axis.start + fraction * (axis.end - axis.start)) * 10.0).round() / 10.0
}
