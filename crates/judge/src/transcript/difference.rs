//! Where the judge's side of a dialogue departs from its record.

use super::{Pass, Side};
use crate::text::snippet;

/// Who stood on the contestant's side when the dialogue was held again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replayer {
    /// Its recorded bytes, so the judge has every reason to say the same.
    Record,
    /// A program. Once that says something else, so may the judge.
    Program,
}

/// A line with single spaces between its words, and its place among the lines of both sides.
struct PlacedLine {
    place: usize,
    text: String,
}

/// The lines of one side that are not blank.
fn lines_of(pass: &Pass, wanted: Side) -> Vec<PlacedLine> {
    let (mut lines, mut place) = (Vec::new(), 0);
    let mut text = Vec::new();
    let mut end_line = |text: &mut Vec<u8>, place| {
        let words = String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>().join(" ");
        text.clear();
        if !words.is_empty() {
            lines.push(PlacedLine { place, text: words });
        }
    };
    // Whole lines, because where the other side's turn cuts a line is a matter of timing.
    for speech in pass.dialogue.speeches() {
        place += 1;
        for piece in speech.bytes.split_inclusive(|&byte| byte == b'\n').filter(|_| speech.side == wanted) {
            text.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                end_line(&mut text, place);
            }
        }
    }
    // A judge that was stopped may have been in the middle of a line.
    if wanted == Side::Contestant || has_ended_well(pass) {
        end_line(&mut text, place);
    }
    lines
}

/// Otherwise the judge may have been stopped before it had said all.
fn has_ended_well(pass: &Pass) -> bool {
    pass.end.exit_code == Some(0) && pass.end.stopped.is_none()
}

fn first_unequal(one: &[PlacedLine], other: &[PlacedLine]) -> Option<usize> {
    one.iter().zip(other).position(|(one, other)| one.text != other.text)
}

/// A sentence on the first line that the judge `now` says otherwise than it is `recorded`, with no
/// cause on the contestant's side. Empty if there is none.
pub(crate) fn describe_difference(recorded: &[Pass], now: &[Pass], replayer: Replayer) -> String {
    for (number, (old, new)) in (1..).zip(recorded.iter().zip(now)) {
        let (old_lines, new_lines) = (lines_of(old, Side::Judge), lines_of(new, Side::Judge));
        let departure = if replayer == Replayer::Program { place_of_departure(old, new) } else { None };
        let in_pass = if recorded.len() > 1 { format!(" in pass {number}") } else { String::new() };
        let (index, says) = match first_unequal(&old_lines, &new_lines) {
            Some(index) if departure.is_none_or(|place| new_lines[index].place < place) => {
                (index, format!("`{}`", snippet(&new_lines[index].text, 80)))
            }
            None if replayer == Replayer::Record
                && new_lines.len() < old_lines.len()
                && has_ended_well(old) =>
            {
                (new_lines.len(), "nothing more".into())
            }
            _ if departure.is_some() => break,
            _ => continue,
        };
        return format!(
            "the judge's side differs from the record at its line {}{in_pass}: it now says {says}, where the \
             record has `{}`; the judge is random, or it or the record has changed",
            index + 1,
            snippet(&old_lines[index].text, 80)
        );
    }
    String::new()
}

/// Where in the `new` dialogue the contestant first said something that it did not in the `old`.
fn place_of_departure(old: &Pass, new: &Pass) -> Option<usize> {
    let (old_lines, new_lines) = (lines_of(old, Side::Contestant), lines_of(new, Side::Contestant));
    let agreed = first_unequal(&old_lines, &new_lines).unwrap_or(old_lines.len().min(new_lines.len()));
    match new_lines.get(agreed) {
        Some(line) => Some(line.place),
        // It stopped early, which the judge can have noticed only after the last line that it heard.
        None if agreed < old_lines.len() => Some(new_lines.last().map_or(0, |line| line.place) + 2),
        None => None,
    }
}
