//! The scoreboards on the page, and the controls that filter them.

use std::io::{self, Write};

use orak_judge::{Outcome, Report, Verdict, format_score, printable, snippet};

use super::{badge, data_attribute, escaped};
use crate::scoreboard::{ClassBoard, GridCell, GridColumn, PersonRow, ProblemBoard, SubmissionRow};
use crate::wording;

/// The submission's section has the whole of it.
const LONGEST_REASON: usize = 200;

/// The words by which the filter's menu picks a submission.
fn kinds(report: &Report, outcome: &Outcome) -> String {
    format!("{} {}", outcome.verdict, if report.passes(outcome) { "passing" } else { "failing" })
}

pub(super) fn write_filter(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.results.len() < 2 {
        return Ok(());
    }
    let [passing, failing] = wording::passing_and_failing(report);
    write!(
        out,
        r#"<div class="filter"><input id="search" type="search" placeholder="Filter by name or reason" aria-label="Filter">"#
    )?;
    write!(out, r#"<select id="kind" aria-label="Show"><option value="">all"#)?;
    write!(out, r#"<option value="passing">{passing}<option value="failing">{failing}"#)?;
    let mut verdicts: Vec<String> =
        report.results.iter().map(|outcome| outcome.verdict.to_string()).collect();
    verdicts.sort();
    verdicts.dedup();
    verdicts.iter().try_for_each(|verdict| write!(out, "<option>{verdict}"))?;
    writeln!(out, r#"</select><span id="shown" aria-live="polite"></span></div>"#)
}

/// The class that colours a result.
fn colour(verdict: Verdict, score: f64, is_partial: bool) -> String {
    if is_partial && (score > 0.0 || verdict == Verdict::Ac) { "partial".into() } else { verdict.to_string() }
}

pub(super) fn write_class(report: &Report, class: &ClassBoard<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(
        out,
        r#"<h2>People</h2><div class="board" id="people"><table class="cards"><thead><tr><th>Person<th class="number">Solved"#
    )?;
    if class.is_scored() {
        write!(out, r#"<th class="number">Score"#)?;
    }
    class
        .problems
        .iter()
        .try_for_each(|problem| write!(out, r#"<th class="number">{}"#, escaped(problem)))?;
    if class.people.iter().any(|person| !person.not_judged.is_empty()) {
        write!(out, "<th>Not judged")?;
    }
    writeln!(out, "<tbody>")?;
    for (number, person) in class.people.iter().enumerate() {
        let kinds: Vec<String> =
            person.attempts.iter().flatten().map(|(_, outcome)| kinds(report, outcome)).collect();
        write!(out, r#"<tr id="person-{number}" data-kinds="{}">"#, kinds.join(" "))?;
        write_person(class, person, out)?;
    }
    writeln!(out, "</table></div>")
}

fn write_person(class: &ClassBoard<'_>, person: &PersonRow<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"<td class="name">{}"#, escaped(person.name))?;
    write!(out, r#"<td class="number" data-label="Solved" data-sort="{0}">{0}"#, person.solved())?;
    if class.is_scored() {
        let score = person.score().unwrap_or(0.0);
        write!(out, r#"<td class="number" data-label="Score" data-sort="{score}">{}"#, format_score(score))?;
    }
    for (problem, attempts) in class.problems.iter().zip(&person.attempts) {
        let Some((_, best)) = attempts.first() else {
            write!(out, r#"<td class="cell wide">"#)?;
            continue;
        };
        let merit = best.score.unwrap_or(f64::from(u8::from(best.verdict == Verdict::Ac)));
        let colour = colour(best.verdict, merit, best.is_partial());
        write!(
            out,
            r#"<td class="cell wide {colour}" data-label="{}" data-sort="{merit}">"#,
            escaped(problem)
        )?;
        for (index, outcome) in attempts {
            let (file, result) = (escaped(&outcome.submission), wording::result(outcome));
            write!(
                out,
                r##"<a href="#result-{index}" class="verdict {}" title="{file}">{result}</a>"##,
                outcome.verdict
            )?;
        }
    }
    if !person.not_judged.is_empty() {
        let files: Vec<&str> = person.not_judged.iter().map(|skipped| &*skipped.submission).collect();
        write!(out, r#"<td class="reason" data-label="Not judged:">{}"#, escaped(&files.join("\n")))?;
    }
    writeln!(out)
}

pub(super) fn write_problem(
    report: &Report,
    board: &ProblemBoard<'_>,
    number: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let names = data_attribute(&board.tests.iter().map(|name| printable(&**name)).collect::<Vec<_>>())?;
    write!(
        out,
        r#"<h2>{}</h2><div class="board" id="board-{number}" data-names={names}>"#,
        escaped(board.problem)
    )?;
    write!(out, r#"<table class="cards"><thead><tr><th>Submission<th>Verdict"#)?;
    let is_scored = board.is_scored();
    if is_scored {
        write!(out, r#"<th class="number">Score"#)?;
    }
    let has_expectations = board.has_expectations();
    if has_expectations {
        write!(out, "<th>Expected")?;
    }
    write!(out, r#"<th class="number">Time<th class="number">Memory<th>Reason"#)?;
    for column in &board.columns {
        write!(out, r#"<th class="test number">{}"#, escaped(column.label()))?;
    }
    writeln!(out, "<tbody>")?;
    for row in &board.rows {
        let SubmissionRow { index, outcome, .. } = row;
        write!(out, r#"<tr id="row-{index}" data-kinds="{}">"#, kinds(report, outcome))?;
        let name = escaped(&outcome.submission).replace('/', "/<wbr>");
        write!(out, r##"<td class="name"><a href="#result-{index}">{name}</a>"##)?;
        write!(out, "<td>{}", badge(outcome.verdict))?;
        if is_scored {
            write_score(outcome, out)?;
        }
        if has_expectations {
            write_expectation(outcome, out)?;
        }
        write!(out, r#"<td class="number" data-sort="{:.1}">{}"#, outcome.cpu_ms, wording::time(outcome))?;
        write!(out, r#"<td class="number" data-sort="{}">{}"#, outcome.memory_kib, wording::memory(outcome))?;
        writeln!(
            out,
            r#"<td class="reason">{}"#,
            escaped(&snippet(wording::reason(outcome), LONGEST_REASON))
        )?;
        board.columns.iter().try_for_each(|column| write_cell(row, column, out))?;
    }
    writeln!(out, "</table></div>")?;
    if !board.columns.is_empty() {
        writeln!(out, r#"<p class="keys">✓ passed, ◐ passed those that were run, · not run</p>"#)?;
    }
    Ok(())
}

fn write_score(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let (Some(score), Some(text)) = (outcome.score, outcome.score_text()) else { return write!(out, "<td>") };
    let colour = colour(outcome.verdict, score, outcome.is_partial());
    write!(out, r#"<td class="number verdict {colour}" data-sort="{score}">{text}"#)
}

fn write_expectation(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let Some(expected) = &outcome.expected else { return write!(out, "<td>") };
    let (class, words) = if outcome.mismatch.is_some() {
        ("unexpected", "✗ not as expected")
    } else if outcome.is_undecided() {
        ("partial", "? undecided")
    } else {
        ("as-expected", "✓ as expected")
    };
    write!(out, r#"<td class="expectation {class}">{words}: {}"#, escaped(expected))
}

/// A class has tens of thousands of these, so they are written as briefly as HTML allows.
fn write_cell(row: &SubmissionRow<'_>, column: &GridColumn, out: &mut dyn Write) -> io::Result<()> {
    let (cell, index) = (row.cell(column), row.index);
    match cell {
        GridCell::Blank => write!(out, "<td>"),
        GridCell::NotRun => write!(out, "<td class=cell>·"),
        GridCell::PartlyRun => write!(out, "<td class=cell data-sort=-1>◐"),
        GridCell::Passed => write!(out, r#"<td class="cell AC" data-sort=0>✓"#),
        GridCell::Failed(case) => write!(
            out,
            r##"<td class="cell {0}" data-sort=-2 data-label="{1}"><a href="#result-{index}" title="{1}">{0}</a>"##,
            case.verdict,
            escaped(&snippet(&*case.name, 40))
        ),
        GridCell::Scored { verdict, score, is_partial } => write!(
            out,
            r##"<td class="cell {}" data-sort={score} data-label="{}"><a href="#result-{index}" title={verdict}>{}</a>"##,
            colour(verdict, score, is_partial),
            escaped(&snippet(column.label(), 40)),
            if score == 0.0 { verdict.to_string() } else { cell.text() }
        ),
    }
}
