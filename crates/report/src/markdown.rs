//! The scoreboard as Markdown tables.

use std::io::{self, Write};

use orak_model::results::Report;
use orak_model::text::snippet;

use crate::changes::changes;
use crate::scoreboard::{ClassBoard, ProblemBoard, SubmissionRow};
use crate::wording;

/// Writes a table of people by problem for a class, and for each problem one of submissions by test.
pub fn write_markdown(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# orak\n\n{}", wording::summary(report))?;
    if let Some(class) = ClassBoard::of(report) {
        writeln!(out, "\n## People\n")?;
        write_table(class.table(as_code), out)?;
    }
    for board in ProblemBoard::all_of(report) {
        writeln!(out, "\n## {}\n", as_code(board.problem))?;
        write_table(problem_table(&board), out)?;
    }
    let notes = wording::notes_and_findings(report);
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "- {}", as_code(note)))?;
    if report.baseline.is_some() {
        writeln!(out, "\n## Since the baseline\n")?;
    }
    changes(report).iter().try_for_each(|change| writeln!(out, "- {}", as_code(&change.text)))
}

/// Text that Markdown and HTML both leave alone. Inside `<code>`, GitHub links no mention or issue either.
pub(crate) fn as_code(text: &str) -> String {
    let letters: Vec<char> = snippet(text, 200).chars().collect();
    let is_plain = |index: usize| match letters[index] {
        '_' => {
            index > 0
                && letters[index - 1].is_alphanumeric()
                && letters.get(index + 1).is_some_and(|next| next.is_alphanumeric())
        }
        '.' => !letters[..index].iter().rev().take(3).all(|letter| letter.eq_ignore_ascii_case(&'w')),
        letter => !letter.is_ascii_punctuation() || "/-,=".contains(letter),
    };
    let spelt = (0..letters.len()).map(|index| {
        if is_plain(index) { letters[index].to_string() } else { format!("&#{};", letters[index] as u32) }
    });
    format!("<code>{}</code>", spelt.collect::<String>())
}

/// The first row holds the headings.
fn write_table(mut rows: Vec<Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    rows.insert(1, vec!["---".into(); rows[0].len()]);
    rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))
}

fn problem_table(board: &ProblemBoard<'_>) -> Vec<Vec<String>> {
    let mut headings = vec!["Submission".to_owned(), "Verdict".into()];
    if board.is_scored() {
        headings.push("Score".into());
    }
    if board.has_expectations() {
        headings.extend(["Expected".into(), "As expected".into()]);
    }
    headings.extend(["Time", "Memory", "Reason"].map(String::from));
    headings.extend(board.columns.iter().map(|column| as_code(column.label())));
    let mut rows = vec![headings];
    rows.extend(board.rows.iter().map(|row| submission_cells(board, row)));
    rows
}

fn submission_cells(board: &ProblemBoard<'_>, row: &SubmissionRow<'_>) -> Vec<String> {
    let outcome = row.outcome;
    let mut cells = vec![as_code(&outcome.submission), outcome.verdict.to_string()];
    if board.is_scored() {
        cells.push(outcome.score_text().unwrap_or_default());
    }
    if board.has_expectations() {
        cells.push(outcome.expected.as_deref().map(as_code).unwrap_or_default());
        cells.push(wording::as_expected(outcome).into());
    }
    cells.extend([wording::time(outcome), wording::memory(outcome), as_code(&wording::reason(outcome))]);
    cells.extend(board.columns.iter().map(|column| row.cell(column).text()));
    cells
}
