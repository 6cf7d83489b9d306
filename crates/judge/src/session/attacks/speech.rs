//! What a right solution printed, or what a test's input holds, as lines that can be changed.

use std::ops::Range;

use orak_model::ProcessEnd;
use orak_model::transcript::{Dialogue, Pass, Side, Speech};

/// All that one contestant said in a case.
#[derive(Clone)]
pub(super) struct Monologue {
    pub(super) parts: Vec<Part>,
}

/// One pass or process.
#[derive(Clone, Default)]
pub(super) struct Part {
    pub(super) lines: Vec<Line>,
    /// How many lines the judge said in all.
    pub(super) replies: usize,
    pub(super) is_batch: bool,
    process: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Line {
    /// With its newline, if it had one.
    pub(super) bytes: Vec<u8>,
    /// How many lines the judge had said before it.
    pub(super) after_replies: usize,
}

/// A line of a [`Monologue`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) part: usize,
    pub(super) line: usize,
}

pub(super) fn lines_of(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// The value of a word that is a number in the usual notation.
pub(super) fn number_in(word: &str) -> Option<f64> {
    let is_numeral = word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    if is_numeral { word.parse().ok() } else { None }
}

impl Line {
    /// Each word with its bytes in the line. A line that is not text has none.
    pub(super) fn words(&self) -> Vec<(Range<usize>, &str)> {
        let Ok(text) = str::from_utf8(&self.bytes) else { return Vec::new() };
        if text.contains(|letter: char| letter.is_control() && !letter.is_ascii_whitespace()) {
            return Vec::new();
        }
        let mut words = Vec::new();
        let mut start = 0;
        for word in text.split(|letter: char| letter.is_ascii_whitespace()) {
            if !word.is_empty() {
                words.push((start..start + word.len(), word));
            }
            start += word.len() + 1;
        }
        words
    }

    pub(super) fn is_blank(&self) -> bool {
        self.bytes.trim_ascii().is_empty()
    }
}

impl Part {
    fn of_pass(pass: &Pass) -> Self {
        let mut part = Self { is_batch: pass.is_batch, process: pass.process, ..Self::default() };
        for speech in pass.dialogue.speeches() {
            match speech.side {
                Side::Judge => part.replies += speech.bytes.iter().filter(|&&byte| byte == b'\n').count(),
                Side::Contestant => part.add(speech.bytes),
            }
        }
        part
    }

    fn add(&mut self, bytes: &[u8]) {
        for piece in lines_of(bytes) {
            match self.lines.last_mut() {
                Some(open) if !open.bytes.ends_with(b"\n") => open.bytes.extend(piece),
                _ => self.lines.push(Line { bytes: piece.into(), after_replies: self.replies }),
            }
        }
    }

    /// How many lines the judge said between this one and the next.
    pub(super) fn replies_to(&self, line: usize) -> usize {
        let next = self.lines.get(line + 1).map_or(self.replies, |next| next.after_replies);
        next - self.lines[line].after_replies
    }

    /// The last line that is not blank.
    pub(super) fn last_said(&self) -> Option<usize> {
        self.lines.iter().rposition(|line| !line.is_blank())
    }

    /// Its lines, with the judge's put where the judge spoke to the right solution. A recorded contestant says
    /// all at once, so the true order tells nothing.
    fn interleaved(&self, judge_said: &[u8]) -> Dialogue {
        // A judge that has missed the end of its input may print without end.
        const MOST_FURTHER_REPLIES: usize = 3;
        let mut dialogue = Dialogue::default();
        let mut micros = 0;
        let mut say = |side, bytes| {
            micros += 1;
            dialogue.push(Speech { side, bytes, micros, line: 0 });
        };
        let mut replies = lines_of(judge_said).take(self.replies + MOST_FURTHER_REPLIES).zip(0..).peekable();
        for line in &self.lines {
            while let Some((reply, _)) = replies.next_if(|(_, number)| *number < line.after_replies) {
                say(Side::Judge, reply);
            }
            say(Side::Contestant, &line.bytes);
        }
        replies.for_each(|(reply, _)| say(Side::Judge, reply));
        dialogue
    }

    fn pass_with(&self, judge_said: &[u8]) -> Pass {
        let pass = Pass::new(self.interleaved(judge_said), ProcessEnd::clean());
        Pass { process: self.process, is_batch: self.is_batch, ..pass }
    }
}

impl Monologue {
    pub(super) fn of_passes(passes: &[Pass]) -> Self {
        let mut parts: Vec<Part> = passes.iter().map(Part::of_pass).collect();
        parts.sort_by_key(|part| part.process);
        Self { parts }
    }

    pub(super) fn of_file(bytes: &[u8]) -> Self {
        let mut part = Part { is_batch: true, ..Part::default() };
        part.add(bytes);
        Self { parts: vec![part] }
    }

    pub(super) fn line(&self, place: Place) -> &Line {
        &self.parts[place.part].lines[place.line]
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.parts.iter().flat_map(|part| &part.lines)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.lines().flat_map(|line| &line.bytes).copied().collect()
    }

    pub(super) fn size(&self) -> usize {
        self.lines().map(|line| line.bytes.len()).sum()
    }

    pub(super) fn is_silent(&self) -> bool {
        self.lines().all(Line::is_blank)
    }

    /// The runs of a contestant that says this, and ends well.
    pub(super) fn passes(&self) -> Vec<Pass> {
        self.parts.iter().map(|part| part.pass_with(b"")).collect()
    }

    /// Those runs with what the judge said in `heard`, as far as it got. Of several processes, the one of
    /// `focus` comes last, where reports look for the failure.
    pub(super) fn dialogue_with(&self, heard: &[Pass], focus: usize) -> Vec<Pass> {
        let mut heard: Vec<&Pass> = heard.iter().collect();
        let judge_end = heard.iter().rev().find_map(|pass| pass.judge_end.clone());
        heard.sort_by_key(|pass| pass.process);
        let joined = |(part, heard): (&Part, &Pass)| part.pass_with(&heard.dialogue.all_of(Side::Judge));
        let mut passes: Vec<Pass> = self.parts.iter().zip(heard).map(joined).collect();
        if passes.get(focus).is_some_and(|pass| pass.process.is_some()) {
            passes[focus..].rotate_left(1);
        }
        if let Some(last) = passes.last_mut() {
            last.judge_end = judge_end;
        }
        passes
    }
}
