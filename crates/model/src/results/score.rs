//! An outcome's score, and the scoring of results that are already there.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::outcome::{CaseResult, Outcome};
use crate::Verdict;
use crate::scoring::{Grade, GroupResult, Mark, Marks, OnReject, Scheme, Standing, format_score};

/// Graders print six decimals, so a full score may fall short of the maximum by this fraction of it.
const PARTIAL_BY: f64 = 1e-7;
/// That rounding does not grow with the maximum.
const MOST_ROUNDING: f64 = 1e-5;

impl CaseResult {
    pub fn mark(&self) -> Mark {
        Mark { verdict: self.verdict, score: self.score, partial: self.partial }
    }
}

impl Outcome {
    /// Whether its score is below a known maximum.
    pub fn is_partial(&self) -> bool {
        self.score
            .zip(self.max_score)
            .is_some_and(|(score, most)| score < most - MOST_ROUNDING.min(PARTIAL_BY * most.abs()))
    }

    /// The score as `16/100`, or as `16` where it is unbounded.
    pub fn score_text(&self) -> Option<String> {
        let score = format_score(self.score?);
        Some(self.max_score.map_or(score.clone(), |most| format!("{score}/{}", format_score(most))))
    }

    /// The groups to show side by side: those at the top, each replaced by its subgroups if it has any.
    pub fn subtasks(&self) -> impl Iterator<Item = &GroupResult> {
        let parents: HashSet<&str> =
            self.groups.iter().filter_map(|group| Some(group.name.split_once('/')?.0)).collect();
        self.groups
            .iter()
            .filter(move |group| group.name.matches('/').count() < 2 && !parents.contains(&*group.name))
    }

    /// The verdict by the format's rules for groups, and the score, once they are known.
    pub(crate) fn graded(&self) -> Option<(Verdict, f64)> {
        self.graded_verdict.zip(self.score)
    }
}

/// The score of one submission over all its shards. `None` if its problem has no scores.
pub(super) fn score_shards(parts: &[Outcome]) -> Option<(Arc<Scheme>, Standing)> {
    let scheme = Scheme::from(*parts.iter().find_map(|part| part.scheme.clone())?);
    let standing = scheme.score(&mut StoredMarks::new(parts))?;
    Some((scheme.into(), standing))
}

/// The results that shards have stored. A shard has all of a custom-graded group, or none of it.
struct StoredMarks<'a> {
    cases: HashMap<&'a str, Mark>,
    groups: HashMap<&'a str, Mark>,
}

impl<'a> StoredMarks<'a> {
    fn new(parts: &'a [Outcome]) -> Self {
        let cases = parts.iter().flat_map(|part| &part.cases).map(|case| (&*case.name, case.mark()));
        let groups = parts.iter().flat_map(|part| &part.groups);
        let mut groups: HashMap<_, _> =
            groups.map(|group| (&*group.name, Mark::new(group.verdict, group.score))).collect();
        // The root has no name, and is not listed among the groups.
        groups.extend(
            parts.iter().find_map(Outcome::graded).map(|(verdict, score)| ("", Mark::new(verdict, score))),
        );
        Self { cases: cases.collect(), groups }
    }
}

impl Marks for StoredMarks<'_> {
    fn cases(&mut self, names: &[Arc<str>], _: OnReject) -> Vec<Option<Mark>> {
        names.iter().map(|name| self.cases.get(&**name).copied()).collect()
    }

    fn grade(&mut self, group: &str, _: &[String], _: &[Mark]) -> Grade {
        self.groups.get(group).map_or(Grade::Unknown, |&mark| Grade::Given(mark))
    }
}
