//! The kinds of result that the closing sentence counts, and that the page's filter picks.

use std::collections::BTreeMap;

use orak_model::Verdict;
use orak_model::results::{CommandKind, Outcome, Report};

/// Each result is of exactly one kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tally {
    Passing,
    Partial,
    Failing,
    Undecided,
    JudgeError,
}

impl Tally {
    pub(crate) fn of(report: &Report, outcome: &Outcome) -> Self {
        if outcome.verdict == Verdict::Je {
            Self::JudgeError
        } else if outcome.is_undecided() {
            Self::Undecided
        } else if report.passes(outcome) {
            Self::Passing
        } else if outcome.is_partial() && outcome.score != Some(0.0) && report.command != CommandKind::Check {
            Self::Partial
        } else {
            Self::Failing
        }
    }

    /// The kinds that occur in a report, and how often.
    pub(crate) fn counts(report: &Report) -> BTreeMap<Self, usize> {
        let mut counts = BTreeMap::new();
        for outcome in &report.results {
            *counts.entry(Self::of(report, outcome)).or_default() += 1;
        }
        counts
    }

    /// What the report's command calls it.
    pub(crate) fn label(self, report: &Report) -> &'static str {
        let is_check = report.command == CommandKind::Check;
        match self {
            Self::Passing if is_check => "as expected",
            Self::Passing => "accepted",
            Self::Partial => "with a partial score",
            Self::Failing if is_check => "not as expected",
            Self::Failing => "rejected",
            Self::Undecided => "undecided",
            Self::JudgeError => "judge error",
        }
    }

    /// Its name in the page's markup.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Passing => "passing",
            Self::Partial => "partial",
            Self::Failing => "failing",
            Self::Undecided => "undecided",
            Self::JudgeError => "judge-error",
        }
    }
}
