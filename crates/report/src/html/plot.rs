//! Points on two axes, in the coordinates that `plot.html` draws.

use std::ops::Range;

use askama::Template;

use crate::changes::Trend;

const LEFT_TO_RIGHT: Range<f64> = 100.0..795.0;
const BOTTOM_TO_TOP: Range<f64> = 210.0..10.0;
pub(super) const LONGEST_NAME: usize = 40;

#[derive(Template)]
#[template(path = "plot.html")]
pub(super) struct Plot {
    /// For a screen reader.
    pub(super) description: String,
    pub(super) points: Vec<PlotPoint>,
    /// The height and the label of each horizontal line.
    pub(super) levels: [(f64, String); 2],
    /// The labels of the left end and the right.
    pub(super) ends: [String; 2],
}

pub(super) struct PlotPoint {
    pub(super) x: f64,
    pub(super) y: f64,
    /// Where the baseline's value lies, if it differs.
    pub(super) earlier_y: Option<f64>,
    pub(super) trend: Trend,
    pub(super) label: String,
}

impl Plot {
    fn radius(&self) -> f64 {
        if self.points.len() > 100 { 1.5 } else { 3.5 }
    }
}

/// The coordinate at this fraction of the width.
pub(super) fn across(fraction: f64) -> f64 {
    along(LEFT_TO_RIGHT, fraction)
}

/// The coordinate at this fraction of the height.
pub(super) fn up(fraction: f64) -> f64 {
    along(BOTTOM_TO_TOP, fraction)
}

/// To a tenth.
fn along(axis: Range<f64>, fraction: f64) -> f64 {
    ((axis.start + fraction * (axis.end - axis.start)) * 10.0).round() / 10.0
}
