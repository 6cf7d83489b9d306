//! How the scoreboards on the page colour and sort their cells.

use orak_model::Verdict;
use orak_model::results::Outcome;
use orak_model::text::printable;

use super::data_attribute;
use crate::scoreboard::{ProblemBoard, ScoredCell};

/// The CSS class of a result.
fn colour(verdict: Verdict, score: f64, is_partial: bool) -> String {
    if is_partial && (score > 0.0 || verdict == Verdict::Ac) { "partial".into() } else { verdict.to_string() }
}

pub(super) fn outcome_colour(outcome: &Outcome) -> String {
    colour(outcome.verdict, merit(outcome), outcome.is_partial())
}

pub(super) fn cell_colour(cell: &ScoredCell<'_>) -> String {
    colour(cell.verdict, cell.score, cell.is_partial)
}

/// What a result sorts by: its score, or else 1 for AC.
pub(super) fn merit(outcome: &Outcome) -> f64 {
    outcome.score.unwrap_or(f64::from(outcome.verdict == Verdict::Ac))
}

/// The names that all lists of tests on a board share.
pub(super) fn test_names(board: &ProblemBoard<'_>) -> String {
    data_attribute(&board.tests.iter().map(|name| printable(&**name)).collect())
}
