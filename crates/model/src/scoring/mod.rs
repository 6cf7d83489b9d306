//! The score of a submission, as one function of a tree of groups and the results of its cases.
//!
//! A [`Scheme`] is the tree, and [`Scheme::score`] walks it. The walk asks its [`Marks`] for results as it needs
//! them, so a run plays only the cases that count, and `merge` comes to the same score from stored results.
//! [`Worth`] turns what a judge said about one case into that case's score.

mod rules;
#[cfg(test)]
mod tests;
mod walk;
mod worth;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::rules::{Aggregate, GroupScoring, GroupVerdict, OnReject};
pub use self::walk::{Grade, Marks, Standing};
pub use self::worth::Worth;
use crate::Verdict;

/// How the results of a problem's cases add up to a score.
#[derive(Clone, Debug)]
pub struct Scheme {
    pub objective: Objective,
    pub root: ScoredGroup,
}

/// What a contestant is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// The highest score.
    Max,
    /// The lowest score.
    Min,
    /// The highest score if the judge turns out to give any. Until it does, the first failure ends the run.
    Unstated,
    /// The same, for the lowest score.
    UnstatedMin,
}

impl Objective {
    pub fn is_unstated(self) -> bool {
        matches!(self, Self::Unstated | Self::UnstatedMin)
    }

    pub(crate) fn is_lowest(self) -> bool {
        matches!(self, Self::Min | Self::UnstatedMin)
    }
}

/// A node of the tree.
#[derive(Clone, Debug)]
pub struct ScoredGroup {
    pub name: String,
    pub scoring: GroupScoring,
    pub parts: Vec<ScoredPart>,
}

/// What a group holds, in the order of play.
#[derive(Clone, Debug)]
pub enum ScoredPart {
    /// Consecutive cases, by name. A case may be in several groups.
    Cases(Vec<Arc<str>>),
    Group(ScoredGroup),
}

/// The result of a case or a group, as far as scoring goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// The judge gave only a fraction of what the case is worth.
    pub partial: bool,
}

/// A submission's result on one group of tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    /// The group's path, such as `secret/group1`.
    pub name: String,
    /// By the format's rules, so a group may be accepted although one of its cases failed.
    pub verdict: Verdict,
    /// What the group earned.
    pub score: f64,
    /// `None` where it is unbounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// It was not played, because of an earlier failure. `verdict` is that failure's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    /// Its first case that was rejected or, if none was, the first that earned only a part of its worth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_case: Option<Arc<str>>,
}

impl Mark {
    pub fn new(verdict: Verdict, score: f64) -> Self {
        Self { verdict, score: Some(score), partial: false }
    }

    pub fn fails(self) -> bool {
        self.verdict != Verdict::Ac
    }
}

impl ScoredGroup {
    /// The names of all cases in it and below it, in the order of play.
    pub fn cases(&self) -> Vec<&Arc<str>> {
        let mut names = Vec::new();
        for part in &self.parts {
            match part {
                ScoredPart::Cases(cases) => names.extend(cases),
                ScoredPart::Group(group) => names.extend(group.cases()),
            }
        }
        names
    }

    /// The groups directly below it.
    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| match part {
            ScoredPart::Cases(_) => None,
            ScoredPart::Group(group) => Some(group),
        })
    }

    /// The outermost groups that a custom grader scores.
    pub fn custom_graded(&self) -> Vec<&Self> {
        if matches!(self.scoring.aggregate, Aggregate::Custom(_)) {
            return vec![self];
        }
        self.subgroups().flat_map(Self::custom_graded).collect()
    }
}

/// A score as people write it: at most six decimals, and none that are zero.
pub fn format_score(score: f64) -> String {
    if score != 0.0 && !(1e-4..1e18).contains(&score.abs()) {
        return format!("{score:.3e}");
    }
    // Adding zero turns -0 into 0.
    format!("{:.6}", score + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}
