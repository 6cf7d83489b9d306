//! A submission's tests, as the data that `tests.js` draws.

use std::collections::HashMap;
use std::io::{self, Write};

use orak_judge::{CaseResult, Verdict, counted, format_score, printable, shortened};
use serde_json::{Value, json};

use super::budget::PageBudget;
use super::data_attribute;
use super::section::case_id;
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

pub(super) fn write_test_list(
    row: &SubmissionRow<'_>,
    board: usize,
    budget: &PageBudget,
    out: &mut dyn Write,
) -> io::Result<()> {
    let outcome = row.outcome;
    let results = row.results.clone().unwrap_or_else(|| outcome.cases.iter().map(Some).collect());
    if results.is_empty() {
        return Ok(());
    }
    let links =
        budget.further_failures(outcome).map(|(place, case)| (&*case.name, case_id(row.index, place)));
    let list = TestList { row, results, links: links.collect() };
    let (mut data, mut cut) = (String::new(), "");
    for (detail, note) in [
        (Detail::Everything, ""),
        (Detail::FailuresOnly, "; what the judge said of the passing ones is cut from this report"),
        (Detail::NoMessages, "; the judge's messages are cut from this report"),
    ] {
        (data, cut) = (data_attribute(&list.data(detail))?, note);
        if data.len() <= budget.bytes_per_test_list {
            break;
        }
    }
    let open = if list.results.len() <= LONGEST_OPEN_LIST { " open" } else { "" };
    write!(out, r#"<details{open} class="tests" data-board="board-{board}" data-tests={data}>"#)?;
    writeln!(out, "<summary>{}{cut}</summary></details>", list.tally())
}

struct TestList<'a> {
    row: &'a SubmissionRow<'a>,
    /// `None` for a test that was not run.
    results: Vec<Option<&'a CaseResult>>,
    /// The ids of the failures that have a dialogue on the page, by test.
    links: HashMap<&'a str, String>,
}

impl TestList<'_> {
    /// "12 tests: 3 passed, 1 failed, 8 not run".
    fn tally(&self) -> String {
        let outcome = self.row.outcome;
        let passed = outcome.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        let total = outcome.planned_cases().max(self.results.len());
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
        let (passed, ms) = (case.verdict == Verdict::Ac, tenths(case.cpu_ms.into()));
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
