//! Keeps the page within its stated size, however many submissions failed and however long they talked.

use std::ptr;

use orak_model::results::{CaseResult, Outcome, Report};

use super::evidence::Failure;
use crate::scoreboard::SubmissionRow;

/// For all messages, dialogues, games, inputs and stderr together.
const EVIDENCE_BYTES: usize = 12 << 20;
/// For all lists of tests in their full form.
const TEST_LIST_BYTES: usize = 8 << 20;
/// How many failing tests show a dialogue, besides the one that each submission's message is about.
const FURTHER_FAILURES: usize = 1000;
/// A failure is never cut below this, so that the line that failed keeps its neighbours.
const LEAST_EVIDENCE_BYTES: usize = 2048;

/// What each submission may add to the page.
pub(super) struct PageBudget {
    pub(super) bytes_per_failure: usize,
    pub(super) bytes_per_test_list: usize,
    further_failures_each: usize,
}

impl PageBudget {
    pub(super) fn for_report(report: &Report) -> Self {
        let further_counts = report.results.iter().map(|outcome| cases_with_evidence(outcome).count());
        let mut budget = Self {
            bytes_per_failure: 0,
            bytes_per_test_list: TEST_LIST_BYTES / report.results.len().max(1),
            further_failures_each: fair_share(further_counts.collect(), FURTHER_FAILURES),
        };
        let mut sizes: Vec<usize> =
            report.weaknesses().map(|(_, found)| Failure::of_weakness(found).size()).collect();
        for outcome in &report.results {
            sizes.push(Failure::of_outcome(outcome).size());
            sizes.extend(budget.further_failures(outcome).map(|(_, case)| Failure::of_case(case).size()));
        }
        budget.bytes_per_failure = fair_share(sizes, EVIDENCE_BYTES).max(LEAST_EVIDENCE_BYTES);
        budget
    }

    /// The failing cases that get a dialogue of their own, each with its place among the cases.
    pub(super) fn further_failures<'a>(
        &self,
        outcome: &'a Outcome,
    ) -> impl Iterator<Item = (usize, &'a CaseResult)> {
        cases_with_evidence(outcome).take(self.further_failures_each)
    }

    /// The id of the place that says most about a case: its own dialogue, or else its row in the list
    /// of tests. With no case, it is the submission's section.
    pub(super) fn anchor(&self, row: &SubmissionRow<'_>, case: Option<&CaseResult>) -> String {
        let section = format!("result-{}", row.index);
        let Some(case) = case else { return section };
        let is_it = |other: &CaseResult| ptr::eq(other, case);
        if let Some((place, _)) = self.further_failures(row.outcome).find(|(_, other)| is_it(other)) {
            return format!("{section}-case-{place}");
        }
        if row.outcome.first_failure().is_some_and(is_it) {
            return section;
        }
        match row.results.iter().flatten().position(|other| other.is_some_and(is_it)) {
            Some(place) => format!("{section}-test-{place}"),
            None => section,
        }
    }
}

fn cases_with_evidence(outcome: &Outcome) -> impl Iterator<Item = (usize, &CaseResult)> {
    outcome.cases.iter().enumerate().filter(|(_, case)| case.evidence.is_some())
}

/// The highest cap under which `wishes` add up to no more than `total`. Modest wishes are met in full.
pub(super) fn fair_share(mut wishes: Vec<usize>, mut total: usize) -> usize {
    wishes.sort_unstable();
    for (met, &wish) in wishes.iter().enumerate() {
        let share = total / (wishes.len() - met);
        if wish > share {
            return share;
        }
        total -= wish;
    }
    usize::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_small_failures_leave_goes_to_large_ones() {
        assert_eq!(fair_share(vec![500, 10, 20, 900], 230), 100);
        assert_eq!(fair_share(vec![10, 20], 30), usize::MAX);
    }
}
