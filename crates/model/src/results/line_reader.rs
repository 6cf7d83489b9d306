//! Reads a transcript as the lines that a report shows.

use super::dialogue_view::{DialogueView, LineView, Speaker};
use crate::text::printable;
use crate::transcript::{Pass, Side, StderrLine};

const LONGEST_LINE: usize = 16 << 10;
/// No report holds more lines than this at an end of a dialogue, or on a side of its failure.
const MOST_LINES_NEAR: u64 = 25_000;

/// Where in the last pass's output the contestant went wrong.
#[derive(Clone, Copy)]
pub struct FailedLine {
    /// The offset of any byte of the line.
    pub offset: usize,
    /// Whether the word that starts at `offset` is known to be the wrong one.
    is_word: bool,
    /// What a report writes beside it.
    remark: &'static str,
}

impl FailedLine {
    pub fn at_line(offset: usize, remark: &'static str) -> Self {
        Self { offset, is_word: false, remark }
    }

    pub fn at_word(offset: usize, remark: &'static str) -> Self {
        Self { offset, is_word: true, remark }
    }

    /// Marks `line`, which was read from `raw`. The word is marked only among others.
    fn mark(self, line: &mut LineView, raw: &RawLine<'_>) {
        line.failed = true;
        line.remark = format!("<-- {}", self.remark);
        let (before, rest) = raw.bytes.split_at(raw.bytes.len().saturating_sub(raw.end - self.offset));
        let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        if self.is_word && !word.is_empty() && word != raw.bytes.trim_ascii() {
            let earlier = before.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
            line.remark += &format!(" (word {})", earlier + 1);
            let start = printable(before).len();
            line.failed_word = Some(start..start + printable(word).len());
        }
    }
}

/// One line as the transcript has it.
struct RawLine<'a> {
    speaker: Speaker,
    bytes: &'a [u8],
    pass: u32,
    micros: u32,
    /// The offset of the byte after it, among all that its speaker wrote in the pass.
    end: usize,
}

impl<'a> RawLine<'a> {
    fn of_stderr(line: &'a StderrLine, pass: u32) -> Self {
        Self {
            speaker: Speaker::on_stderr(line.side),
            bytes: line.text.as_bytes(),
            pass,
            micros: line.micros,
            end: 0,
        }
    }
}

impl DialogueView {
    /// The lines of these passes, without the last `ignored` bytes of the contestant's output.
    /// Lines that no report could hold are only counted.
    pub fn of_passes(passes: &[Pass], failed: Option<FailedLine>, ignored: usize) -> Self {
        let mut count = 0;
        let mut failed_at = None;
        for_each_line(passes, ignored, |line| {
            let is_last_output = line.speaker == Speaker::Contestant && line.pass as usize == passes.len();
            if is_last_output && failed_at.is_none() && failed.is_some_and(|failed| failed.offset < line.end)
            {
                failed_at = Some(count);
            }
            count += 1;
        });
        let mut view =
            Self { is_cut_short: passes.iter().any(|pass| pass.dialogue.truncated), ..Self::default() };
        let mut index: u64 = 0;
        for_each_line(passes, ignored, |raw| {
            let landmarks = [0, count, failed_at.unwrap_or(0)];
            if landmarks.iter().any(|landmark| index.abs_diff(*landmark) <= MOST_LINES_NEAR) {
                let mut line = LineView::new(raw.speaker, printable(raw.bytes.trim_ascii_end()));
                line.pass = raw.pass;
                line.micros = raw.micros;
                line.process = passes[raw.pass as usize - 1].process;
                line.left_out_before = std::mem::take(&mut view.left_out_after);
                if failed_at == Some(index)
                    && let Some(failed) = failed
                {
                    failed.mark(&mut line, &raw);
                }
                line.shorten(LONGEST_LINE);
                view.lines.push(line);
            } else {
                view.left_out_after += 1;
            }
            index += 1;
        });
        view
    }
}

/// A line comes when its last byte was written, so that where a write was split changes no text.
fn for_each_line(passes: &[Pass], ignored: usize, mut visit: impl FnMut(RawLine<'_>)) {
    for (pass, number) in passes.iter().zip(1..) {
        let mut said = [Side::Judge, Side::Contestant].map(|side| pass.dialogue.all_of(side));
        if number as usize == passes.len() && !pass.dialogue.truncated {
            let output = &mut said[Side::Contestant as usize];
            output.truncate(output.len().saturating_sub(ignored));
        }
        let mut written = [0; 2];
        let mut shown = [0; 2];
        let mut stderr = pass.dialogue.stderr().iter().peekable();
        for speech in pass.dialogue.speeches() {
            while let Some(line) = stderr.next_if(|line| line.micros <= speech.micros) {
                visit(RawLine::of_stderr(line, number));
            }
            let side = speech.side as usize;
            let all = &said[speech.side as usize];
            let speaker = Speaker::from(speech.side);
            let start = written[side];
            written[side] = all.len().min(start + speech.bytes.len());
            for end in start + 1..=written[side] {
                if all[end - 1] == b'\n' || end == all.len() {
                    let bytes = &all[std::mem::replace(&mut shown[side], end)..end];
                    visit(RawLine { speaker, bytes, pass: number, micros: speech.micros, end });
                }
            }
        }
        stderr.for_each(|line| visit(RawLine::of_stderr(line, number)));
    }
}
