//! The scoreboard as data, which the page, the CSV and the Markdown each lay out in their own way.

mod columns;
mod people;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use orak_model::Verdict;
use orak_model::results::{CaseResult, Outcome, Report};
use orak_model::scoring::format_score;

use self::columns::{TestColumn, test_columns};
pub(crate) use self::people::{ClassBoard, PersonRow};

/// One problem's submissions, by test or by group.
pub(crate) struct ProblemBoard<'a> {
    pub(crate) problem: &'a str,
    /// Its tests, in the order in which they are run.
    pub(crate) tests: Vec<Arc<str>>,
    pub(crate) columns: Vec<GridColumn>,
    pub(crate) rows: Vec<SubmissionRow<'a>>,
}

/// What one column of a problem's grid stands for.
pub(crate) enum GridColumn {
    /// A scored group, by its name.
    Subtask(String),
    Tests(TestColumn),
}

/// One submission on a [`ProblemBoard`].
pub(crate) struct SubmissionRow<'a> {
    /// Its place in the report's results.
    pub(crate) index: usize,
    pub(crate) outcome: &'a Outcome,
    /// Its result in each test that it was to run. `None` if it has tests of its own, as a stored
    /// transcript does.
    pub(crate) results: Option<Vec<Option<&'a CaseResult>>>,
}

/// What a submission got in one column.
pub(crate) enum GridCell<'a> {
    /// The column has no test for this submission.
    Blank,
    NotRun,
    /// The tests that were run passed, but some were not run.
    PartlyRun,
    Passed,
    /// The column's first failure.
    Failed(&'a CaseResult),
    Scored(ScoredCell<'a>),
}

/// What a submission earned in a group, or in a column of scored tests.
pub(crate) struct ScoredCell<'a> {
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
    pub(crate) max_score: Option<f64>,
    pub(crate) is_partial: bool,
    /// The case to look at first.
    pub(crate) telling_case: Option<&'a CaseResult>,
}

impl GridColumn {
    pub(crate) fn label(&self) -> &str {
        match self {
            Self::Subtask(name) => name,
            Self::Tests(column) => &column.label,
        }
    }
}

impl GridCell<'_> {
    /// The cell in words.
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Blank => String::new(),
            Self::NotRun => "not run".into(),
            Self::PartlyRun => "partly run".into(),
            Self::Passed => Verdict::Ac.to_string(),
            Self::Failed(case) => case.verdict.to_string(),
            Self::Scored(cell) => cell.text(),
        }
    }
}

impl ScoredCell<'_> {
    /// A group that is worth nothing scores 0 whether it passed or not, so only its verdict tells.
    pub(crate) fn is_worthless(&self) -> bool {
        self.max_score == Some(0.0)
    }

    /// "12/40", or "WA 12/40" if it was rejected.
    fn text(&self) -> String {
        if self.is_worthless() {
            return self.verdict.to_string();
        }
        let out_of = self.max_score.map(|most| format!("/{}", format_score(most))).unwrap_or_default();
        let score = format_score(self.score) + &out_of;
        if self.verdict == Verdict::Ac { score } else { format!("{} {score}", self.verdict) }
    }
}

impl<'a> SubmissionRow<'a> {
    pub(crate) fn cell(&self, column: &GridColumn) -> GridCell<'a> {
        match column {
            GridColumn::Subtask(name) => self.subtask_cell(name),
            GridColumn::Tests(column) => self.tests_cell(column),
        }
    }

    fn subtask_cell(&self, name: &str) -> GridCell<'a> {
        let Some(group) = self.outcome.groups.iter().find(|group| group.name == name) else {
            return GridCell::NotRun;
        };
        if group.skipped {
            return GridCell::NotRun;
        }
        let is_partial = group.max_score.is_some_and(|most| format_score(most) != format_score(group.score));
        let is_in_group =
            |case: &&CaseResult| case.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        let cases = &self.outcome.cases;
        let telling_case = match &group.failed_case {
            Some(failed) => cases.iter().find(|case| case.name == *failed),
            // The reports of release 0.1.0 do not say.
            None => cases.iter().filter(is_in_group).find(|case| case.verdict != Verdict::Ac),
        };
        GridCell::Scored(ScoredCell {
            verdict: group.verdict,
            score: group.score,
            max_score: group.max_score,
            is_partial,
            telling_case,
        })
    }

    fn tests_cell(&self, column: &TestColumn) -> GridCell<'a> {
        let Some(results) = &self.results else { return GridCell::Blank };
        let planned: Vec<_> = column.tests.iter().filter_map(|&test| results.get(test)).collect();
        let run: Vec<&CaseResult> = planned.iter().filter_map(|case| **case).collect();
        if let Some(failed) = run.iter().find(|case| case.verdict != Verdict::Ac) {
            return GridCell::Failed(failed);
        }
        match run[..] {
            _ if planned.is_empty() => GridCell::Blank,
            [] => GridCell::NotRun,
            _ if run.len() < planned.len() => GridCell::PartlyRun,
            _ if run.iter().all(|case| case.score.is_some()) => {
                let partial = run.iter().find(|case| case.partial);
                GridCell::Scored(ScoredCell {
                    verdict: Verdict::Ac,
                    score: run.iter().filter_map(|case| case.score).sum(),
                    max_score: None,
                    is_partial: partial.is_some(),
                    telling_case: partial.or(run.first()).copied(),
                })
            }
            _ => GridCell::Passed,
        }
    }
}

impl<'a> ProblemBoard<'a> {
    /// A board for each problem, in the report's order.
    pub(crate) fn all_of(report: &'a Report) -> Vec<Self> {
        let mut problems: Vec<(&str, Vec<usize>)> = Vec::new();
        for (index, outcome) in report.results.iter().enumerate() {
            match problems.iter_mut().find(|(problem, _)| *problem == outcome.problem) {
                Some((_, indexes)) => indexes.push(index),
                None => problems.push((&outcome.problem, vec![index])),
            }
        }
        problems.into_iter().map(|(problem, indexes)| Self::new(report, problem, &indexes)).collect()
    }

    fn new(report: &'a Report, problem: &'a str, indexes: &[usize]) -> Self {
        let outcomes: Vec<&Outcome> = indexes.iter().map(|&index| &report.results[index]).collect();
        let tests = match report.tests_of(problem) {
            Some(tests) => tests.to_vec(),
            None => longest_run(&outcomes),
        };
        let places: HashMap<&str, usize> = tests.iter().enumerate().map(|(at, name)| (&**name, at)).collect();
        let row = |(&index, &outcome)| SubmissionRow { index, outcome, results: align(outcome, &places) };
        let rows = indexes.iter().zip(&outcomes).map(row).collect();
        let mut seen = HashSet::new();
        let mut subtasks: Vec<_> = outcomes.iter().flat_map(|outcome| outcome.subtasks()).collect();
        subtasks.retain(|group| seen.insert(&group.name));
        // A part of a run lists only the groups that it has decided, and may have failed in another.
        let has_all_groups =
            outcomes.iter().all(|outcome| outcome.score.is_some() || outcome.cases.is_empty());
        let columns = if subtasks.len() > 1 && has_all_groups {
            subtasks.iter().map(|group| GridColumn::Subtask(group.name.clone())).collect()
        } else {
            test_columns(&tests).into_iter().map(GridColumn::Tests).collect()
        };
        Self { problem, tests, columns, rows }
    }

    pub(crate) fn is_scored(&self) -> bool {
        self.rows.iter().any(|row| row.outcome.score.is_some())
    }

    pub(crate) fn has_expectations(&self) -> bool {
        self.rows.iter().any(|row| row.outcome.expected.is_some())
    }
}

/// Stands in for the list of tests where a report has none: under `--stress`, or from an older orak.
fn longest_run(outcomes: &[&Outcome]) -> Vec<Arc<str>> {
    let suites = outcomes.iter().filter(|outcome| outcome.planned_cases > 1);
    let Some(longest) = suites.max_by_key(|outcome| outcome.cases.len()) else { return Vec::new() };
    longest.cases.iter().map(|case| case.name.clone()).collect()
}

/// Puts each case at its test's place. `None` if the submission did not follow the list.
fn align<'a>(outcome: &'a Outcome, places: &HashMap<&str, usize>) -> Option<Vec<Option<&'a CaseResult>>> {
    if outcome.planned_cases <= 1 && places.len() != 1 {
        return None;
    }
    let mut results = vec![None; outcome.planned_cases.min(places.len())];
    for case in &outcome.cases {
        *results.get_mut(*places.get(&*case.name)?)? = Some(case);
    }
    Some(results)
}
