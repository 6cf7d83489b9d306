//! The conventions of CMS, SIO2 and TLX, whose programs print their verdict first and exit with 0.

use orak_model::text::snippet;
use orak_model::{Award, InputProgress, Opinion};

use super::words::Quotes;
use super::{Basis, Convention, Ending, Finding, JudgeRole};

/// How the IOI's testlib says that the program itself has failed, for which it gives 0.
const OWN_FAILURE: &str = "Judge Failure";
/// CMS shows its own texts in place of these.
const STOCK_MESSAGES: [(&str, &str); 3] = [
    ("translate:success", "the output is correct"),
    ("translate:wrong", "the output is not correct"),
    ("translate:partial", "the output is partially correct"),
];
/// SIO2's interactors give this code, a shell's for SIGPIPE, if the contestant has ended too early.
const CONTESTANT_GONE_CODE: i32 = 141;

/// The finding for a program that did not exit with 0.
pub(super) fn abnormal_end(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    let is_surprised = match ending.uncaught_error(quotes, false) {
        Some(crash) => crash.opinion == Opinion::Rejects,
        // Managers often assert that a read has worked.
        None => ending.progress == InputProgress::EndReached && ending.stderr.contains("Assertion"),
    };
    if is_surprised {
        return Finding::new(Opinion::Rejects, Basis::Crash, ending.stderr);
    }
    ending.crash_fault()
}

fn no_verdict(printed: &str, expected: &str, said: &str) -> Finding {
    let fault = match printed.trim() {
        "" => format!("it printed no {expected}"),
        other => format!("it printed `{}`, not a {expected}", snippet(other, 40)),
    };
    Finding::fault(fault, Basis::Nothing, said)
}

/// For a program that has exited with 0. `most` is the highest score that it may give.
pub(super) fn cms(ending: &Ending<'_>, quotes: &Quotes<'_>, most: f64, unit: fn(f64) -> Award) -> Finding {
    let said =
        STOCK_MESSAGES.iter().fold(ending.stderr.to_owned(), |said, (mark, text)| said.replace(mark, text));
    let word = ending.stdout.split_whitespace().next().unwrap_or_default();
    let Some(score) = Award::number(word).filter(|score| (0.0..=most + 1e-6).contains(score)) else {
        return no_verdict(word, &format!("score from 0 to {most}"), &said);
    };
    let starts_with_own = |words: &str| ending.stderr.starts_with(words) && !quotes.has(words);
    if starts_with_own(OWN_FAILURE) {
        return Finding::own_failure(&said);
    }
    if score >= most && starts_with_own("translate:wrong") {
        return Finding::fault(
            "it gave a full score, and yet called the output wrong",
            Basis::CleanExit,
            &said,
        );
    }
    by_printed_word(Finding::scored(score, unit, &said))
}

/// A program that was given its files in the wrong order may print that it accepts, whatever the output is.
fn by_printed_word(finding: Finding) -> Finding {
    let is_full = matches!(finding.award, None | Some(Award::Fraction(1.0..)));
    if finding.opinion == Opinion::Accepts && is_full {
        return Finding { basis: Basis::CleanExit, ..finding };
    }
    finding
}

pub(super) fn sio2(ending: &Ending<'_>, quotes: &Quotes<'_>) -> Finding {
    let mut lines = ending.stdout.lines().map(str::trim);
    let [verdict, comment, percent] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let said = if comment.is_empty() { ending.stderr } else { comment };
    match (verdict, ending.process.exit_code) {
        ("OK", Some(0)) => match sio2_percent(percent) {
            Some(percent) => by_printed_word(Finding::scored(percent / 100.0, Award::Fraction, said)),
            None => no_verdict(percent, "percentage", said),
        },
        ("", Some(0)) => no_verdict("", "verdict", said),
        ("", Some(CONTESTANT_GONE_CODE)) if ending.role != JudgeRole::Checker => {
            Finding::scored(0.0, Award::Fraction, "your program ended too early")
        }
        ("" | "OK", _) => abnormal_end(ending, quotes),
        (_, Some(0..=2)) => Finding::scored(0.0, Award::Fraction, said),
        _ => ending.unknown(Convention::Sio2),
    }
}

/// A number, or a fraction such as `100/3`. With neither, it is 100.
fn sio2_percent(text: &str) -> Option<f64> {
    let percent = match text.split_once('/') {
        Some((above, below)) => Award::number(above)? / Award::number(below)?,
        None if text.is_empty() => 100.0,
        None => Award::number(text)?,
    };
    (0.0..=100.0).contains(&percent).then_some(percent)
}

/// For a program that has exited with 0.
pub(super) fn tlx(ending: &Ending<'_>) -> Finding {
    let printed = if ending.role == JudgeRole::Checker { ending.stdout } else { ending.stderr };
    let (verdict, rest) = printed.split_once('\n').unwrap_or((printed, ""));
    match verdict.trim() {
        "AC" => by_printed_word(Finding::new(Opinion::Accepts, Basis::Statement, rest)),
        "WA" => Finding::rejection(rest),
        "OK" => {
            let score = rest.split_whitespace().next().unwrap_or_default();
            match (score.strip_suffix('%').and_then(Award::number), Award::number(score)) {
                (Some(percent), _) => Finding::scored(percent / 100.0, Award::Fraction, rest),
                (None, Some(points)) => Finding::scored(points, Award::Points, rest),
                (None, None) => no_verdict(score, "score after `OK`", rest),
            }
        }
        other => no_verdict(other, "verdict of TLX's", ending.stderr),
    }
}
