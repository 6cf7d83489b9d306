//! GitHub Actions: annotations on the failing files, and the step's summary.

use std::io::{self, Write};
use std::path::Path;

use orak_model::results::Report;
use orak_model::text::printable;

use crate::changes::changes;
use crate::markdown::as_code;
use crate::{attacks, wording};

/// GitHub drops a summary that is larger than 1 MiB.
const MOST_ROWS: usize = 300;

/// Escapes the message of a workflow command.
fn escape_message(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A").replace("##[", r"##\[")
}

/// Escapes the value of a `name=value` pair in a workflow command.
fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Writes a workflow command for each submission that failed or was not judged, which GitHub shows
/// on its file. `workspace` is the repository's root, as GitHub wants paths from there.
pub fn write_annotations(report: &Report, workspace: Option<&Path>, out: &mut dyn Write) -> io::Result<()> {
    let mut annotate = |level: &str, submission: &str, title: &str, message: &str| {
        let absolute = std::path::absolute(submission).unwrap_or_default();
        let file =
            workspace.and_then(|root| absolute.strip_prefix(root).ok()?.to_str()).unwrap_or(submission);
        writeln!(
            out,
            "::{level} file={},title={}::{}",
            escape_property(file),
            escape_property(title),
            escape_message(message)
        )
    };
    for outcome in report.results.iter().filter(|outcome| !report.passes(outcome)) {
        let failed_in_baseline = report
            .baseline
            .iter()
            .flat_map(|since| &since.still_failing)
            .any(|old| (&old.problem, &old.submission) == (&outcome.problem, &outcome.submission));
        let title = format!("{} on {}", outcome.verdict, outcome.problem);
        annotate(
            if failed_in_baseline { "warning" } else { "error" },
            &outcome.submission,
            &title,
            &wording::paragraphs(outcome).join("\n\n"),
        )?;
    }
    for (attack, found) in report.weaknesses() {
        let title = format!("{} in {}", attacks::severity(found), attack.problem);
        let level = if found.is_fault { "error" } else { "warning" };
        annotate(level, &attack.file, &title, &attacks::paragraphs(found).join("\n\n"))?;
    }
    for skipped in &report.skipped {
        annotate(
            if skipped.is_error { "error" } else { "warning" },
            &skipped.submission,
            "not judged",
            &skipped.reason,
        )?;
    }
    Ok(())
}

/// Writes the Markdown that GitHub shows on a job's page: the failures first, then the rest.
pub fn write_step_summary(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n### orak\n\n{}\n", wording::summary(report))?;
    writeln!(
        out,
        "| | Verdict | Problem | Submission | Time | Memory | Reason |\n|---|---|---|---|--:|--:|---|"
    )?;
    let mut outcomes: Vec<_> = report.results.iter().collect();
    outcomes.sort_by_key(|outcome| report.passes(outcome));
    for outcome in outcomes.iter().take(MOST_ROWS) {
        let mark = match (report.passes(outcome), outcome.is_undecided()) {
            (false, _) => "**FAIL**",
            (true, true) => "?",
            (true, false) => "ok",
        };
        let [problem, submission, reason] =
            [&outcome.problem, &outcome.submission, &wording::reason(outcome)].map(|text| as_code(text));
        writeln!(
            out,
            "| {mark} | {} | {problem} | {submission} | {} | {} | {reason} |",
            wording::result(outcome),
            wording::time(outcome),
            wording::memory(outcome)
        )?;
    }
    writeln!(out)?;
    let more = outcomes.len().checked_sub(MOST_ROWS + 1).map(|more| format!("and {} more", more + 1));
    let changes = changes(report).into_iter().map(|change| change.text);
    let notes = more.into_iter().chain(changes).chain(wording::notes_and_findings(report));
    notes.take(MOST_ROWS).try_for_each(|note| writeln!(out, "- {}", as_code(&note)))
}
