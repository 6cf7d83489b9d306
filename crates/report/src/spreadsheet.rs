//! The scoreboard as CSV, made to be opened in Excel.

use std::io::{self, Write};

use orak_model::results::{Report, Skipped};
use orak_model::scoring::format_score;
use orak_model::text::snippet;

use crate::scoreboard::{ClassBoard, GridCell, GridColumn, PersonRow, ProblemBoard, SubmissionRow};
use crate::wording;

/// Without it, Excel reads the file in the system's own encoding and garbles Hangul.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const LONGEST_CELL: usize = 1000;
/// What starts a formula. East Asian versions of Excel take the full-width forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const SUBMISSION_HEADINGS: [&str; 10] = [
    "Submission",
    "Problem",
    "Verdict",
    "Score",
    "Max score",
    "Expected",
    "As expected",
    "Time (ms)",
    "Memory (MiB)",
    "Reason",
];
/// These columns are left out if nothing stands in them.
const OPTIONAL_HEADINGS: [&str; 5] = ["Score", "Max score", "Expected", "As expected", "Other submissions"];

/// Writes the scoreboard as one table: a row for each person of a class, or else for each submission.
pub fn write_csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let rows = match ClassBoard::of(report) {
        Some(class) => class_table(&class),
        None => submission_table(report),
    };
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let is_filled =
        |column: usize| rows[1..].iter().any(|row| row.get(column).is_some_and(|cell| !cell.is_empty()));
    let columns: Vec<usize> = (0..rows[0].len())
        .filter(|&column| !OPTIONAL_HEADINGS.contains(&&*rows[0][column]) || is_filled(column))
        .collect();
    for row in &rows {
        writer.write_record(columns.iter().map(|&column| row.get(column).map_or("", String::as_str)))?;
    }
    writer.flush()
}

/// Text on one line, with an apostrophe before anything that could start a formula.
fn text_cell(text: &str) -> String {
    let mut cell = String::new();
    // Where the list separator is a semicolon, Excel starts a new cell after each one, quoted or not.
    for piece in snippet(text, LONGEST_CELL).split_inclusive(';') {
        if piece
            .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"')
            .starts_with(FORMULA_SIGNS)
        {
            cell.push('\'');
        }
        cell.push_str(piece);
    }
    cell
}

fn score_cell(score: Option<f64>) -> String {
    score.map(format_score).unwrap_or_default()
}

/// Whether the problem's author named the column. Ranges of tests and drawn games say nothing in a table.
fn is_named(column: &GridColumn) -> bool {
    match column {
        GridColumn::Subtask(_) => true,
        GridColumn::Tests(tests) => !tests.is_range && !tests.label.starts_with("game/"),
    }
}

/// A score stays a bare number, so that a spreadsheet can add it up.
fn grid_cell(cell: &GridCell<'_>) -> String {
    match cell {
        GridCell::Scored(scored) if !scored.is_worthless() => format_score(scored.score),
        other => other.text(),
    }
}

fn submission_table(report: &Report) -> Vec<Vec<String>> {
    let boards = ProblemBoard::all_of(report);
    // Several problems have no tests in common to make columns of.
    let columns = if let [board] = &boards[..] { &board.columns[..] } else { &[] };
    let columns: Vec<&GridColumn> = columns.iter().filter(|column| is_named(column)).collect();
    let mut headings = SUBMISSION_HEADINGS.map(String::from).to_vec();
    headings.extend(columns.iter().map(|column| text_cell(column.label())));
    let mut rows = vec![headings];
    for row in boards.iter().flat_map(|board| &board.rows) {
        let mut cells = submission_cells(row);
        cells.extend(columns.iter().map(|column| grid_cell(&row.cell(column))));
        rows.push(cells);
    }
    rows.extend(report.skipped.iter().map(skipped_cells));
    rows
}

fn submission_cells(SubmissionRow { outcome, .. }: &SubmissionRow<'_>) -> Vec<String> {
    let measurement = |text: String| if outcome.memory_kib == 0 { String::new() } else { text };
    vec![
        text_cell(&outcome.submission),
        text_cell(&outcome.problem),
        outcome.verdict.to_string(),
        score_cell(outcome.score),
        score_cell(outcome.max_score),
        text_cell(outcome.expected.as_deref().unwrap_or("")),
        wording::as_expected(outcome).into(),
        measurement(format!("{:.0}", outcome.cpu_ms)),
        measurement(format!("{:.1}", f64::from(outcome.memory_kib) / 1024.0)),
        text_cell(&wording::reason(outcome)),
    ]
}

fn skipped_cells(skipped: &Skipped) -> Vec<String> {
    let cell = |heading| match heading {
        "Submission" => text_cell(&skipped.submission),
        "Verdict" => "not judged".into(),
        "Reason" => text_cell(&skipped.reason),
        _ => String::new(),
    };
    SUBMISSION_HEADINGS.map(cell).into()
}

fn class_table(class: &ClassBoard<'_>) -> Vec<Vec<String>> {
    let mut headings = vec!["Person".to_owned(), "Solved".into()];
    if class.is_scored() {
        headings.push("Score".into());
    }
    headings.extend(class.problems.iter().map(|problem| text_cell(problem)));
    for problem in &class.problems {
        headings.extend(["submission", "reason"].map(|what| text_cell(&format!("{problem} {what}"))));
    }
    headings.push("Other submissions".into());
    let mut rows = vec![headings];
    rows.extend(class.people.iter().map(|person| person_cells(class, person)));
    rows
}

fn person_cells(class: &ClassBoard<'_>, person: &PersonRow<'_>) -> Vec<String> {
    let mut cells = vec![text_cell(&person.name), person.solved().to_string()];
    if class.is_scored() {
        cells.push(score_cell(person.score()));
    }
    let mut details = Vec::new();
    let mut others = Vec::new();
    for attempts in &person.attempts {
        let Some(((_, best), rest)) = attempts.split_first() else {
            cells.push(String::new());
            details.extend([String::new(), String::new()]);
            continue;
        };
        cells.push(best.score.map_or(best.verdict.to_string(), format_score));
        details.extend([text_cell(&best.submission), text_cell(&wording::reason(best))]);
        others.extend(rest.iter().map(|(_, other)| format!("{} ({})", other.submission, other.verdict)));
    }
    others.extend(person.not_judged.iter().map(|skipped| format!("{} (not judged)", skipped.submission)));
    [cells, details, vec![text_cell(&others.join(", "))]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_starts_a_formula() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("\r-2", r"\x0D-2"),
            ("a\n=1", r"a\n=1"),
            ("a;\"+1", "a;'\"+1"),
            ("＝1", "'＝1"),
            ("김-1.c", "김-1.c"),
        ] {
            assert_eq!(text_cell(text), cell);
        }
    }
}
