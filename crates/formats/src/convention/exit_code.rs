//! The conventions of Kattis, of Code Jam and of short judges.

use orak_model::text::snippet;
use orak_model::{Award, Opinion};

use super::words::{Quotes, clean_exit};
use super::{Basis, Convention, Ending, Finding, LeftFiles};

/// How Google's judges start the message of a failure of their own.
const JUDGE_ERROR: &str = "JUDGE_ERROR";

pub(super) fn kattis(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    let mut finding = match ending.process.exit_code {
        Some(42) => Finding::new(Opinion::Accepts, Basis::Statement, ending.stderr),
        Some(43) => Finding::rejection(ending.stderr),
        _ => match ending.uncaught_error(quotes, false) {
            Some(crash) => Finding { basis: Basis::Crash, ..crash },
            None => ending.unknown(Convention::Kattis),
        },
    };
    if finding.basis == Basis::Statement {
        finding.award = kattis_award(ending.files);
    }
    if !ending.files.messages.trim().is_empty() {
        finding.said.clone_from(&ending.files.messages);
    }
    finding
}

fn kattis_award(files: &LeftFiles) -> Option<Award> {
    let read = |name: &str, text: &str, unit: fn(f64) -> Award| match Award::number(text) {
        Some(number) => unit(number),
        None => Award::Invalid(format!("its {name} holds `{}`, not a number", snippet(text.trim(), 40))),
    };
    match (&files.score, &files.score_multiplier) {
        (Some(_), Some(_)) => Some(Award::Invalid("it wrote both score.txt and score_multiplier.txt".into())),
        (Some(points), None) => Some(read("score.txt", points, Award::Points)),
        (None, Some(fraction)) => Some(read("score_multiplier.txt", fraction, Award::Fraction)),
        (None, None) => None,
    }
}

pub(super) fn code_jam(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    if let Some(crash) = ending.uncaught_error(quotes, true) {
        return crash;
    }
    let owns_up = ending.stderr.lines().any(|line| line.starts_with(JUDGE_ERROR));
    match ending.process.exit_code {
        Some(code) if owns_up && (code == 0 || !quotes.has(JUDGE_ERROR)) => {
            Finding::own_failure(ending.stderr)
        }
        Some(0) => clean_exit(Convention::CodeJam, ending, quotes),
        Some(126 | 127) => Finding::fault("it could not start a command", Basis::Nothing, ending.stderr),
        Some(_) => Finding::rejection(&ending.printed()),
        None => ending.unknown(Convention::CodeJam),
    }
}

/// The file has a `status` and a `status_message`, and outranks the exit code.
pub(super) fn result_file(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    if let Some(crash) = ending.uncaught_error(quotes, true) {
        return Finding { basis: Basis::Crash, ..crash };
    }
    if ending.process.exit_code.is_none() {
        return ending.unknown(Convention::ResultFile);
    }
    let result = ending.files.result.as_deref().unwrap_or_default();
    let said = field(result, "status_message").unwrap_or(ending.stderr.into());
    match field(result, "status").as_deref() {
        None => Finding::fault("it wrote no status to its result file", Basis::Nothing, &said),
        Some("VALID") => Finding::new(Opinion::Accepts, Basis::Statement, &said),
        Some("INVALID") if !said.starts_with(JUDGE_ERROR) => Finding::rejection(&said),
        Some(_) => Finding { basis: Basis::Statement, ..Finding::own_failure(&said) },
    }
}

fn field(result: &str, name: &str) -> Option<String> {
    let value = result.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(value).replace("\\'", "'").replace("\\\"", "\""))
}

pub(super) fn script(ending: &Ending<'_>, quotes: &Quotes<'_>, rejects_with_1: bool) -> Finding {
    let Ending { process, files, stderr, .. } = *ending;
    let rejects = files.has_rejection || (rejects_with_1 && process.exit_code == Some(1));
    if rejects && process.stopped.is_none() {
        Finding::rejection(stderr)
    } else if let Some(crash) = &files.crash {
        Finding::fault(crash, Basis::Crash, stderr)
    } else if process.exit_code == Some(0) && !rejects {
        clean_exit(Convention::Script { rejects_with_1 }, ending, quotes)
    } else {
        ending.crash_fault()
    }
}
