//! One page that needs nothing else: the scoreboards, then a section for each submission.
//!
//! What people search for is plain markup. Dialogues, games and lists of tests are data in
//! attributes, which the scripts in `assets` draw when they come into sight.

mod budget;
mod evidence;
mod grid;
mod section;
mod test_list;

use std::io::{self, Write};

use orak_judge::{Report, Verdict, printable};

use self::budget::PageBudget;
use crate::scoreboard::{ClassBoard, ProblemBoard};
use crate::wording;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>orak report</title>"#;
const STYLE: &str = include_str!("../../assets/page.css");
const SCRIPT: &str = concat!(
    include_str!("../../assets/scoreboard.js"),
    include_str!("../../assets/tests.js"),
    include_str!("../../assets/dialogue.js"),
    include_str!("../../assets/ring.js"),
    include_str!("../../assets/viewer.js"),
    include_str!("../../assets/page.js"),
);
/// More notes than this are folded, so that the scoreboard stays in sight.
const MOST_OPEN_NOTES: usize = 8;

/// Writes the report as one page that loads nothing else.
pub fn write_html(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEAD}\n<style>\n{STYLE}</style>\n<main>")?;
    writeln!(out, "<h1>orak {}</h1>", escaped(&report.command))?;
    writeln!(out, "<p>{} Seed {}.</p>", escaped(&wording::summary(report)), report.seed)?;
    writeln!(
        out,
        r#"<noscript><p class="notice">Whole dialogues and the lists of tests need JavaScript.</p></noscript>"#
    )?;
    write_notes(report, out)?;

    let (class, boards) = (ClassBoard::of(report), ProblemBoard::all_of(report));
    grid::write_filter(report, out)?;
    let mut person_of = vec![None; report.results.len()];
    if let Some(class) = &class {
        grid::write_class(report, class, out)?;
        for (number, person) in class.people.iter().enumerate() {
            for &(index, _) in person.attempts.iter().flatten() {
                person_of[index] = Some((number, person.name));
            }
        }
    }
    for (number, board) in boards.iter().enumerate() {
        grid::write_problem(report, board, number, out)?;
    }

    let budget = PageBudget::for_report(report);
    for (board_number, board) in boards.iter().enumerate() {
        for row in &board.rows {
            section::Section { row, board_number, person: person_of[row.index], budget: &budget }
                .write(out)?;
        }
    }
    writeln!(out, "</main>\n<script>\n{SCRIPT}</script>\n</html>")
}

fn write_notes(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let notes = wording::notes(report);
    let (open, folded) = notes.split_at(notes.len().min(MOST_OPEN_NOTES));
    let paragraphs = |notes: &[String]| -> String {
        notes.iter().map(|note| format!("<p class=\"notice\">{}</p>\n", escaped(note))).collect()
    };
    write!(out, "{}", paragraphs(open))?;
    if !folded.is_empty() {
        writeln!(
            out,
            "<details><summary>and {} more</summary>{}</details>",
            folded.len(),
            paragraphs(folded)
        )?;
    }
    Ok(())
}

/// Text that is safe between tags and in a quoted attribute.
fn escaped(text: &str) -> String {
    text_with_entities(&printable(text)).replace('"', "&quot;")
}

fn text_with_entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;")
}

/// JSON as an attribute's value. It stands in single quotes, as JSON is full of double ones.
/// Its strings must be printable already, since orak's escapes are not JSON's.
fn data_attribute(value: &impl serde::Serialize) -> io::Result<String> {
    Ok(format!("'{}'", text_with_entities(&serde_json::to_string(value)?)))
}

fn badge(verdict: Verdict) -> String {
    format!(r#"<abbr class="verdict {verdict}" title="{}">{verdict}</abbr>"#, verdict.english())
}
