//! One change to what a right solution said, or to a test's input.

use std::ops::Range;

use orak_model::text::{counted, snippet};

use super::speech::{Line, Monologue, Place};

#[derive(Clone, PartialEq)]
pub(super) enum Edit {
    /// Nothing is said, in any part.
    Silence,
    /// This line is all that is said.
    Only(&'static str),
    /// The part ends before the line.
    EndEarly,
    /// These bytes of the line give way to a word, or to nothing.
    Replace(Range<usize>, String),
    /// The line is said so many more times.
    Repeat(usize),
    /// The line is said so many times, and ends the part.
    OnlyRepeat(usize),
    /// A line follows the part's last.
    Append(&'static str),
}

/// Why a judge that accepts a change is probably wrong to. Each reason is reported once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Silence,
    Incomplete,
    NotANumber,
    OutOfRange,
    UnknownWord,
    OtherAnswer,
    /// A number that is one off. It counts only if every test accepts one.
    NearAnswer,
    EndlessQuestions,
    TextAfterEnd,
}

#[derive(Clone)]
pub(super) struct Change {
    /// The index of the monologue that it changes.
    pub(super) specimen: usize,
    pub(super) place: Place,
    pub(super) edit: Edit,
    /// `None` if the result may well be another right answer.
    pub(super) doubt: Option<Doubt>,
}

impl Change {
    pub(super) fn silence() -> Self {
        Self { specimen: 0, place: Place::default(), edit: Edit::Silence, doubt: Some(Doubt::Silence) }
    }

    pub(super) fn applied_to(&self, original: &Monologue) -> Monologue {
        let mut changed = original.clone();
        let part = &mut changed.parts[self.place.part];
        let at = self.place.line;
        let new_line = |text: &str, after_replies| Line { bytes: format!("{text}\n").into(), after_replies };
        match &self.edit {
            Edit::Silence => changed.parts.iter_mut().for_each(|part| part.lines.clear()),
            Edit::Only(text) => part.lines = vec![new_line(text, 0)],
            Edit::EndEarly => part.lines.truncate(at),
            Edit::Replace(bytes, word) => drop(part.lines[at].bytes.splice(bytes.clone(), word.bytes())),
            Edit::Repeat(times) => {
                let line = part.lines[at].clone();
                let replies = part.replies_to(at);
                part.lines[at..].iter_mut().for_each(|later| later.after_replies += times * replies);
                part.replies += times * replies;
                let copy = |copy| Line { after_replies: line.after_replies + copy * replies, ..line.clone() };
                part.lines.splice(at..at, (0..*times).map(copy));
            }
            Edit::OnlyRepeat(times) => {
                changed = Self { edit: Edit::Repeat(*times), ..self.clone() }.applied_to(original);
                changed.parts[self.place.part].lines.truncate(at + times);
            }
            Edit::Append(text) => {
                if let Some(open) = part.lines.last_mut().filter(|last| !last.bytes.ends_with(b"\n")) {
                    open.bytes.push(b'\n');
                }
                part.lines.push(new_line(text, part.replies));
            }
        }
        changed
    }

    /// The line of the changed part that a report marks.
    pub(super) fn marked_line(&self, original: &Monologue) -> Option<usize> {
        match self.edit {
            Edit::Silence | Edit::EndEarly | Edit::OnlyRepeat(_) => None,
            Edit::Only(_) => Some(0),
            Edit::Replace(..) => Some(self.place.line),
            Edit::Repeat(times) => Some(self.place.line + times),
            Edit::Append(_) => Some(original.parts[self.place.part].lines.len()),
        }
    }

    /// As in "a contestant that ...".
    pub(super) fn conduct(&self, original: &Monologue) -> String {
        match &self.edit {
            Edit::Silence => "prints nothing".into(),
            Edit::Only(text) => format!("only prints `{text}`"),
            Edit::EndEarly => format!("ends before {}", self.quoted_line(original)),
            Edit::Replace(_, word) if word.is_empty() => format!("leaves out {}", self.quoted_word(original)),
            Edit::Replace(_, word) => format!("prints {} for {}", quoted(word), self.quoted_word(original)),
            Edit::Repeat(times) => {
                format!("repeats {} {}", self.quoted_line(original), counted(*times, "more time"))
            }
            Edit::OnlyRepeat(times) => {
                format!("prints {} {}, and ends", self.quoted_line(original), counted(*times, "time"))
            }
            Edit::Append(text) => format!("prints `{text}` after the end"),
        }
    }

    /// As in "a test that ...".
    pub(super) fn damage(&self, original: &Monologue) -> String {
        let line = self.place.line + 1;
        match &self.edit {
            Edit::Silence => "is empty".into(),
            Edit::Only(text) => format!("is only `{text}`"),
            Edit::EndEarly => format!("ends before line {line}"),
            Edit::Replace(_, word) if word.is_empty() => {
                format!("lacks {} in line {line}", self.quoted_word(original))
            }
            Edit::Replace(_, word) => {
                format!("has {} for {} in line {line}", quoted(word), self.quoted_word(original))
            }
            Edit::Repeat(times) | Edit::OnlyRepeat(times) => {
                format!("repeats line {line} {}", counted(*times, "more time"))
            }
            Edit::Append(text) => format!("has `{text}` after its end"),
        }
    }

    fn quoted_line(&self, original: &Monologue) -> String {
        quoted(original.line(self.place).bytes.trim_ascii())
    }

    fn quoted_word(&self, original: &Monologue) -> String {
        let Edit::Replace(bytes, _) = &self.edit else { return self.quoted_line(original) };
        quoted(original.line(self.place).bytes[bytes.clone()].trim_ascii())
    }
}

fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 40;
    match text.as_ref() {
        long if long.len() > 20 * LONGEST => format!("`{}` ({} bytes)", snippet(long, 8), long.len()),
        text => format!("`{}`", snippet(text, LONGEST)),
    }
}
