//! One submission on the page, for `section.html`.

use orak_model::Verdict;

use super::budget::PageBudget;
use super::size_plot::{MOST_PLOTTED_SUBMISSIONS, SizePlot};
use crate::scoreboard::SubmissionRow;
use crate::wording;

/// A submission's section, and the places on the page that it links back to.
pub(super) struct Section<'a> {
    pub(super) row: &'a SubmissionRow<'a>,
    pub(super) board_number: usize,
    /// The row and the name of its author on a class's scoreboard.
    pub(super) person: Option<(usize, &'a str)>,
    /// How many earlier sections have games with a size.
    pub(super) plotted_before: usize,
}

impl Section<'_> {
    pub(super) fn facts(&self) -> String {
        let outcome = self.row.outcome;
        let mut facts = vec![outcome.problem.clone()];
        facts.extend(wording::failed_case(outcome));
        facts.extend(outcome.score_text().map(|score| format!("score {score}")));
        facts.extend(outcome.language.clone());
        facts.join(", ")
    }

    pub(super) fn size_plots(&self) -> Vec<SizePlot> {
        if self.plotted_before < MOST_PLOTTED_SUBMISSIONS {
            SizePlot::all_of(self.row.outcome)
        } else {
            Vec::new()
        }
    }

    pub(super) fn is_shrunk(&self) -> bool {
        self.row.outcome.counterexample.as_ref().is_some_and(|example| example.shrunk)
    }

    /// How many failing tests have no dialogue on the page.
    pub(super) fn cut_failures(&self, budget: &PageBudget) -> usize {
        let outcome = self.row.outcome;
        let shown = usize::from(!self.is_shrunk()) + budget.further_failures(outcome).count();
        let failed = outcome.cases.iter().filter(|case| case.verdict != Verdict::Ac).count();
        if failed > shown.max(1) { failed - shown } else { 0 }
    }
}
