//! Testers and scorers, which are written to be read by people. Many exit with 0 whatever happened.

use orak_model::{Award, Opinion};

use super::crash::UncaughtError;
use super::words::{Complaint, Quotes, complaint_in, is_praise};
use super::{Basis, Convention, Ending, Finding};

const SCORE: &str = "Score = ";
/// How ICPC's tools start the lines that are a copy of the dialogue.
const COPY_MARKS: [&str; 3] = ["Read:", "Write:", "Exit code"];

pub(super) fn read(ending: &Ending<'_>, quotes: &Quotes<'_>, gives_score: bool) -> Finding {
    // AtCoder's testers copy the contestant's output to their stdout, so there stderr comes first.
    let score_line = last_score_line(ending.stderr).or(last_score_line(ending.stdout));
    let score = score_line.filter(|line| !quotes.has_line(line)).and_then(score_in);
    let is_scored_on_stderr = score.is_some() && last_score_line(ending.stderr).is_some();
    let printed = if is_scored_on_stderr { ending.stderr.into() } else { ending.printed() };
    let last_words = last_words(&printed, quotes);
    let mut finding = match failure(ending, quotes, &printed) {
        Some(failure) => failure,
        None if score.is_none() && score_line.is_some() && gives_score => {
            Finding::fault("its score cannot be told from the contestant's output", Basis::Nothing, &printed)
        }
        None if score.is_none() && gives_score => Finding::rejection(last_words),
        // A tester rejects by printing a reason, in any words, and then a score of 0.
        None if score == Some(0.0) && !last_words.is_empty() => Finding::rejection(last_words),
        None => Finding::new(Opinion::Accepts, Basis::CleanExit, last_words),
    };
    finding.award = match finding.opinion {
        Opinion::Accepts => score.map(Award::Points),
        _ => (gives_score || score.is_some()).then_some(Award::Points(0.0)),
    };
    finding
}

pub(super) fn scorer(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    let printed = ending.printed();
    let no_score = |finding| Finding { award: Some(Award::Points(0.0)), ..finding };
    if let Some(failure) = failure(ending, quotes, &printed) {
        return no_score(failure);
    }
    // The scorers of the first contests print the number alone.
    let stated = match last_score_line(ending.stdout).or(last_score_line(ending.stderr)) {
        Some(line) if quotes.has_line(line) => None,
        Some(line) => score_in(line),
        None => ending.stdout.lines().next().and_then(Award::number),
    };
    match stated {
        Some(score) if score > 0.0 => {
            Finding { basis: Basis::CleanExit, ..Finding::scored(score, Award::Points, "") }
        }
        Some(_) => no_score(Finding::rejection(last_words(&printed, quotes))),
        None => Finding::fault("it printed no score of its own", Basis::Nothing, &printed),
    }
}

fn last_score_line(text: &str) -> Option<&str> {
    text.lines().map(str::trim).rfind(|line| line.starts_with(SCORE))
}

fn score_in(line: &str) -> Option<f64> {
    Award::number(&line.strip_prefix(SCORE)?.replace(',', ""))
}

/// Its last line that is neither a score nor a copy of the dialogue.
fn last_words<'a>(printed: &'a str, quotes: &Quotes<'_>) -> &'a str {
    let is_own = |line: &&str| {
        let is_copy = COPY_MARKS.iter().any(|mark| line.starts_with(mark)) || quotes.has_line(line);
        !line.is_empty() && !line.starts_with(SCORE) && !is_copy
    };
    printed.lines().map(str::trim).rfind(is_own).unwrap_or_default()
}

/// Any sign that it has not accepted.
fn failure(ending: &Ending<'_>, quotes: &Quotes<'_>, printed: &str) -> Option<Finding> {
    let stated = error_finding(ending, quotes).or_else(|| complaint_finding(ending, quotes, printed));
    if ending.process.stopped.is_some() {
        return Some(stated.unwrap_or_else(|| Finding::fault("it was stopped", Basis::Nothing, printed)));
    }
    let Some(code) = ending.process.exit_code else { return Some(ending.unknown(Convention::TESTER)) };
    match stated {
        Some(finding) if code == 0 || finding.basis != Basis::CleanExit => Some(finding),
        _ if code == 0 => None,
        _ => Some(Finding::rejection(last_words(printed, quotes))),
    }
}

/// Many testers catch an error, print its traceback, and exit with 0.
fn error_finding(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Option<Finding> {
    let died = ending.process.exit_code.and_then(|code| UncaughtError::of(code, ending.stderr));
    let error = died.or_else(|| UncaughtError::in_python_log(ending.stderr))?;
    Some(if error.is_assertion() || error.is_quoted(quotes) || error.is_raised_on_purpose() {
        Finding::rejection(error.line)
    } else if error.is_about_end_of_input(ending.progress) || error.is_about_output(quotes) {
        Finding::new(Opinion::Rejects, Basis::Crash, error.line)
    } else {
        Finding::fault("it died of an exception", Basis::Crash, ending.stderr)
    })
}

fn complaint_finding(ending: &Ending<'_>, quotes: &Quotes<'_>, printed: &str) -> Option<Finding> {
    // If its own last line is praise or a positive score, a doubtful line before that is no rejection.
    let last_line = printed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let ends_well = !quotes.has_line(last_line)
        && (is_praise(last_line) || score_in(last_line.trim()).is_some_and(|score| score > 0.0));
    let has_pattern = ending.accept_if.is_some();
    let mut doubtful = None;
    for line in printed.lines().map(str::trim) {
        match complaint_in(line, quotes) {
            Some(Complaint::Verdict) => return Some(Finding::rejection(line)),
            Some(Complaint::Hint) if !has_pattern => return Some(Finding::rejection(line)),
            Some(Complaint::QuotedVerdict) if !ends_well => return Some(Finding::rejection(line)),
            Some(Complaint::Doubtful) if !ends_well && !has_pattern => doubtful = Some(line),
            _ => {}
        }
    }
    let fault = "it exited with code 0 after a line that may be a rejection; --accept-if settles that";
    doubtful.map(|line| Finding::fault(fault, Basis::CleanExit, line))
}
