//! Where either side of a dialogue departs from its record.

use super::{Pass, Side};
use crate::text::snippet;

/// Who stood on the contestant's side when the dialogue was held again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replayer {
    /// Its recorded bytes, so the judge has every reason to say the same.
    Record,
    /// A program. Once that says something else, so may the judge.
    Program,
}

/// The first line that a judge says otherwise than it is recorded.
pub struct JudgeDifference {
    /// The index of the pass, and of the line among the judge's in that pass.
    pass: usize,
    index: usize,
    /// `None` if the record has no more lines.
    pub recorded: Option<SpokenLine>,
    /// `None` if the judge has no more to say.
    pub now: Option<SpokenLine>,
}

#[derive(Clone)]
pub struct SpokenLine {
    /// With single spaces between its words.
    pub text: String,
    /// Where it ends in the file that it was read from.
    pub file_line: u32,
    /// Where it ends among the speeches of both sides.
    place: usize,
}

/// The lines of one side that are not blank. They are whole, because where the other side's turn
/// cuts a line is a matter of timing.
fn lines_of(pass: &Pass, side: Side) -> Vec<SpokenLine> {
    let mut lines = Vec::new();
    let mut open = Vec::new();
    let mut last = (0, 0);
    let mut end_line = |open: &mut Vec<u8>, (place, file_line)| {
        let text = String::from_utf8_lossy(open).split_whitespace().collect::<Vec<_>>().join(" ");
        open.clear();
        if !text.is_empty() {
            lines.push(SpokenLine { text, file_line, place });
        }
    };
    for (place, speech) in (1..).zip(pass.dialogue.speeches()).filter(|(_, speech)| speech.side == side) {
        last = (place, speech.line);
        for piece in speech.bytes.split_inclusive(|&byte| byte == b'\n') {
            open.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                end_line(&mut open, last);
            }
        }
    }
    // A judge that was stopped may have been in the middle of a line.
    if side == Side::Contestant || has_ended_well(pass) {
        end_line(&mut open, last);
    }
    lines
}

/// Otherwise the judge may have been stopped before it had said all.
fn has_ended_well(pass: &Pass) -> bool {
    pass.end.exit_code == Some(0) && pass.end.stopped.is_none()
}

/// How many lines the two have in common at their start.
fn agreed_lines(one: &[SpokenLine], other: &[SpokenLine]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one.text == other.text).count()
}

impl JudgeDifference {
    /// Finds only a difference that has no cause on the contestant's side.
    pub fn find(recorded: &[Pass], now: &[Pass], replayer: Replayer) -> Option<Self> {
        for (pass, (old, new)) in recorded.iter().zip(now).enumerate() {
            // Processes are stored in the order that suits a report, which may differ between two runs.
            let process = old.process.unwrap_or(pass as u32);
            let new = now.iter().find(|own| own.process == Some(process)).unwrap_or(new);
            let old_lines = lines_of(old, Side::Judge);
            let new_lines = lines_of(new, Side::Judge);
            let departure = if replayer == Replayer::Program { place_of_departure(old, new) } else { None };
            let index = agreed_lines(&old_lines, &new_lines);
            let recorded = old_lines.get(index).cloned();
            let now = new_lines.get(index).cloned();
            let is_the_judges_doing = match (&recorded, &now) {
                (Some(_), Some(line)) => departure.is_none_or(|place| line.place < place),
                (None, None) => false,
                _ => replayer == Replayer::Record && has_ended_well(old),
            };
            if is_the_judges_doing {
                return Some(Self { pass, index, recorded, now });
            }
            if departure.is_some() {
                break;
            }
        }
        None
    }
}

/// A sentence on where the judge `now` departs from what is `recorded`. Empty if it does not.
pub fn describe_difference(recorded: &[Pass], now: &[Pass], replayer: Replayer) -> String {
    let Some(difference) = JudgeDifference::find(recorded, now, replayer) else { return String::new() };
    // The record may lack the last words of a judge that did not end by itself.
    let is_whole = recorded[difference.pass].judge_end.as_ref().is_some_and(|end| end.stopped.is_none());
    if difference.recorded.is_none() && !is_whole {
        return String::new();
    }
    let quoted = |line: &Option<SpokenLine>| match line {
        Some(line) => format!("`{}`", snippet(&line.text, 80)),
        None => "nothing more".into(),
    };
    let in_pass = match recorded[difference.pass].process {
        Some(process) => format!(" to process {process}"),
        None if recorded.len() > 1 => format!(" in pass {}", difference.pass + 1),
        None => String::new(),
    };
    format!(
        "the judge's side differs from the record at its line {}{in_pass}: it now says {}, where the record \
         has {}; the judge is random, or it or the record has changed",
        difference.index + 1,
        quoted(&difference.now),
        quoted(&difference.recorded)
    )
}

/// A sentence on how a contestant whose source has not changed departs from its record, where the judge gave
/// it no cause. Empty if it does not.
pub fn describe_unsteady_play(recorded: &[Pass], now: &[Pass]) -> String {
    if JudgeDifference::find(recorded, now, Replayer::Program).is_some() {
        return String::new();
    }
    let departure = recorded.iter().enumerate().find_map(|(index, old)| {
        let same_process = now.iter().find(|own| own.process.is_some() && own.process == old.process);
        departure_of_contestant(old, same_process.or(now.get(index))?)
    });
    departure.map_or(String::new(), |how| {
        format!(
            "the source is unchanged, but it plays differently from the record: {how}; unless something that it uses \
             has changed, it is not deterministic, and one game says little"
        )
    })
}

fn departure_of_contestant(old: &Pass, new: &Pass) -> Option<String> {
    let old_lines = lines_of(old, Side::Contestant);
    let new_lines = lines_of(new, Side::Contestant);
    let index = agreed_lines(&old_lines, &new_lines);
    let both_ended_well = has_ended_well(old) && has_ended_well(new);
    if let (Some(old_line), Some(new_line)) = (old_lines.get(index), new_lines.get(index)) {
        // One that was stopped may have been in the middle of a line.
        let is_cut = |lines: &[SpokenLine], whole: &str| {
            index + 1 == lines.len() && whole.starts_with(&lines[index].text)
        };
        if both_ended_well || !(is_cut(&old_lines, &new_line.text) || is_cut(&new_lines, &old_line.text)) {
            let [was, is] = [old_line, new_line].map(|line| snippet(&line.text, 80));
            return Some(format!("its line {} is now `{is}`, and was `{was}`", index + 1));
        }
    }
    let digest =
        |pass: &Pass| pass.answers.as_ref().map(|answers| (answers.agreed, answers.next_answer.clone()));
    if both_ended_well && (old_lines.len() != new_lines.len() || digest(old) != digest(new)) {
        return Some("its output is not the same".into());
    }
    let has_crashed = |pass: &Pass| pass.end.stopped.is_none() && pass.end.crash().is_some();
    if has_crashed(old) && has_ended_well(new) {
        return Some("it no longer crashes".into());
    }
    (has_ended_well(old) && has_crashed(new)).then(|| "it now crashes".into())
}

/// Where in the `new` dialogue the contestant first said something that it did not in the `old`.
fn place_of_departure(old: &Pass, new: &Pass) -> Option<usize> {
    let old_lines = lines_of(old, Side::Contestant);
    let new_lines = lines_of(new, Side::Contestant);
    let agreed = agreed_lines(&old_lines, &new_lines);
    match new_lines.get(agreed) {
        Some(line) => Some(line.place),
        // It stopped early, which the judge can have noticed only after the last line that it heard.
        None if agreed < old_lines.len() => Some(new_lines.last().map_or(0, |line| line.place) + 2),
        None => None,
    }
}
