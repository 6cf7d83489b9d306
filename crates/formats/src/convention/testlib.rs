//! testlib's convention: an exit code, with any score in its last words on stderr.

use orak_model::Award;

use super::words::{Quotes, clean_exit};
use super::{Basis, Convention, Ending, Finding};

/// The exit code of `quitp`.
const POINTS_CODE: i32 = 7;
const POINTS: &str = "points ";
/// Built for some judges, testlib adds this to the exit code of `_pc(n)`.
const PARTIAL_BASE_CODE: i32 = 50;
const PARTIAL: &str = "partially correct";

/// `unit` says what the number of a `quitp` is.
pub(super) fn read(ending: &Ending<'_>, quotes: &Quotes<'_>, unit: fn(f64) -> Award) -> Finding {
    let said = ending.stderr;
    let Some(code) = ending.process.exit_code else { return ending.unknown(Convention::Testlib) };
    if let Some(percent) = partial_percent(code, said, quotes) {
        return Finding::scored(f64::from(percent) / 100.0, Award::Fraction, said);
    }
    if let Some(crash) = ending.uncaught_error(quotes, false) {
        return crash;
    }
    match code {
        0 => clean_exit(Convention::Testlib, ending, quotes),
        1 | 2 | 4 | 8 => Finding::rejection(&ending.printed()),
        3 => Finding::fault("it reported a failure of its own (exit code 3)", Basis::Nothing, said),
        POINTS_CODE => match points(said, quotes) {
            Some(points) => Finding::scored(points, unit, said),
            None => Finding::fault("it exited with code 7, and printed no `points`", Basis::Nothing, said),
        },
        _ => ending.unknown(Convention::Testlib),
    }
}

/// The `n` of `quitf(_pc(n))`. The exit code is `n` too, so only the words tell it from a rejection.
fn partial_percent(code: i32, said: &str, quotes: &Quotes<'_>) -> Option<i32> {
    let is_rejecting_code = matches!(code, 1 | 2 | 4 | 8 | POINTS_CODE);
    // `_pc(0)` exits as `_ok` does, so there the words count unless the message starts as `_ok`'s.
    let may_be_quote = is_rejecting_code || (code == 0 && said.starts_with("ok"));
    let mut mentions = said.match_indices(PARTIAL).map(|(start, _)| said.split_at(start));
    let percent = mentions.find_map(|(before, mention)| {
        let rest = mention[PARTIAL.len()..].trim_start();
        let stated = rest.strip_prefix('(').and_then(|rest| rest.split(')').next()?.parse().ok());
        let starts_line = before.trim_end_matches(' ').is_empty() || before.ends_with('\n');
        if stated.is_none() && (is_rejecting_code || !starts_line) {
            return None;
        }
        let percent: i32 = stated.unwrap_or(code);
        (code == percent || code - PARTIAL_BASE_CODE == percent).then_some(percent)
    })?;
    if may_be_quote && quotes.has(PARTIAL) { None } else { Some(percent) }
}

/// testlib prints `points N` after whatever the program has logged, and before a message that may
/// quote the contestant.
fn points(said: &str, quotes: &Quotes<'_>) -> Option<f64> {
    let mut lowest: Option<f64> = None;
    for (start, _) in said.rmatch_indices(POINTS) {
        let word = said[start + POINTS.len()..].split_whitespace().next().unwrap_or_default();
        let Some(number) = Award::number(word) else { continue };
        // A contestant may have printed the real score too. With the lowest, it gains nothing by that.
        lowest = Some(lowest.map_or(number, |lowest| lowest.min(number)));
        if !quotes.has(&format!("{POINTS}{word}")) {
            break;
        }
    }
    lowest
}
