//! A submission's tests, as the data that `tests.js` draws.

use std::collections::HashMap;

use orak_model::Verdict;
use orak_model::results::CaseResult;
use orak_model::scoring::format_score;
use orak_model::text::{counted, printable, shortened};
use serde_json::{Value, json};

use super::budget::PageBudget;
use super::data_attribute;
use crate::scoreboard::SubmissionRow;

/// A longer list starts folded.
const LONGEST_OPEN_LIST: usize = 12;
const LONGEST_MESSAGE: usize = 400;

/// How much a list says about each test. A list that is too large for the page says less.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Everything,
    /// Of a test that passed, only its time and its score.
    FailuresOnly,
    /// Of any test, only its verdict, its time and its score.
    NoMessages,
}

pub(super) struct TestList<'a> {
    row: &'a SubmissionRow<'a>,
    /// `None` for a test that was not run.
    results: Vec<Option<&'a CaseResult>>,
    /// The ids of the failures that have a dialogue on the page, by test.
    links: HashMap<&'a str, String>,
    most_bytes: usize,
}

impl<'a> TestList<'a> {
    /// `None` if the submission had no tests.
    pub(super) fn of(row: &'a SubmissionRow<'a>, budget: &PageBudget) -> Option<Self> {
        let results = row.results.clone().unwrap_or_else(|| row.outcome.cases.iter().map(Some).collect());
        if results.is_empty() {
            return None;
        }
        let shown =
            budget.further_failures(row.outcome).map(|(_, case)| case).chain(row.outcome.first_failure());
        let links = shown.map(|case| (&*case.name, budget.anchor(row, Some(case)))).collect();
        Some(Self { row, results, links, most_bytes: budget.bytes_per_test_list })
    }

    pub(super) fn is_short(&self) -> bool {
        self.results.len() <= LONGEST_OPEN_LIST
    }

    /// The fullest data that fits, and a note on what it lacks.
    pub(super) fn fitted(&self) -> (String, &'static str) {
        for (detail, note) in [
            (Detail::Everything, ""),
            (Detail::FailuresOnly, "; what the judge said of the passing ones is cut from this report"),
        ] {
            let data = data_attribute(&self.data(detail));
            if data.len() <= self.most_bytes {
                return (data, note);
            }
        }
        (data_attribute(&self.data(Detail::NoMessages)), "; the judge's messages are cut from this report")
    }

    /// "12 tests: 3 passed, 1 failed, 8 not run".
    pub(super) fn tally(&self) -> String {
        let outcome = self.row.outcome;
        let passed = outcome.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        let total = outcome.planned_cases.max(self.results.len());
        let counts = [
            (passed, "passed"),
            (outcome.cases.len() - passed, "failed"),
            (total.saturating_sub(outcome.cases.len()), "not run"),
        ];
        let parts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        format!("{}: {}", counted(total, "test"), parts.join(", "))
    }

    fn data(&self, detail: Detail) -> Value {
        let last_run = self.results.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let results: Vec<Value> = self.results[..last_run]
            .iter()
            .map(|case| case.map_or(Value::Null, |case| self.result(case, detail)))
            .collect();
        let mut data = json!({ "count": self.results.len(), "results": results });
        if self.row.results.is_none() {
            data["names"] = self.row.outcome.cases.iter().map(|case| printable(&*case.name)).collect();
        }
        data
    }

    fn result(&self, case: &CaseResult, detail: Detail) -> Value {
        let passed = case.verdict == Verdict::Ac;
        let ms = tenths(case.cpu_ms.into());
        let score = case.score.map(format_score).unwrap_or_default();
        if detail == Detail::NoMessages || (passed && detail == Detail::FailuresOnly) {
            return if passed && score.is_empty() { ms } else { json!([case.verdict, ms, score]) };
        }
        let mib = tenths(f64::from(case.memory_kib) / 1024.0);
        let judge_ms = case.judge_cpu_ms.map(|ms| tenths(ms.into()));
        let link = self.links.get(&*case.name).map_or("", String::as_str);
        json!([case.verdict, ms, score, mib, case.exchanges, judge_ms, message(case), link])
    }
}

/// Rounded to a tenth, and with no `.0`.
fn tenths(number: f64) -> Value {
    let rounded = (number * 10.0).round() / 10.0;
    if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
}

/// orak's reason for the verdict, and what the judge said if the reason does not quote it.
fn message(case: &CaseResult) -> String {
    let said = case.judge_message.as_deref().unwrap_or("");
    let is_quoted = said.lines().all(|line| case.message.contains(line.trim()));
    let text = if is_quoted { case.message.to_string() } else { format!("{}\n{said}", case.message) };
    printable(shortened(text.trim(), LONGEST_MESSAGE))
}
