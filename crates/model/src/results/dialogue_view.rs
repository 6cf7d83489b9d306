//! A dialogue as reports show it: line by line, with every cut marked.

use std::ops::Range;

use crate::text::shortened;
use crate::transcript::Side;

/// What a line takes in a report besides its text.
const BYTES_PER_LINE: usize = 12;

/// Who wrote a line of a dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// The judge, to the contestant.
    Judge,
    /// The contestant, to the judge.
    Contestant,
    /// The judge, on its stderr.
    JudgeStderr,
    /// The contestant, on its stderr.
    ContestantStderr,
}

impl From<Side> for Speaker {
    fn from(side: Side) -> Self {
        match side {
            Side::Judge => Self::Judge,
            Side::Contestant => Self::Contestant,
        }
    }
}

impl Speaker {
    /// The speaker of what a side writes to its stderr.
    pub fn on_stderr(side: Side) -> Self {
        match side {
            Side::Judge => Self::JudgeStderr,
            Side::Contestant => Self::ContestantStderr,
        }
    }

    /// What starts its lines in plain text.
    pub fn marker(self) -> &'static str {
        match self {
            Self::Judge => "<",
            Self::Contestant => ">",
            Self::JudgeStderr => "| judge's stderr:",
            Self::ContestantStderr => "| stderr:",
        }
    }
}

/// One line of a [`DialogueView`].
#[derive(Clone, Debug, PartialEq)]
pub struct LineView {
    /// Who wrote it.
    pub speaker: Speaker,
    /// The line without its newline.
    pub text: String,
    /// What orak has to say about it, such as "egg 3".
    pub remark: String,
    /// Whether this is the line that failed.
    pub failed: bool,
    /// The bytes of `text` that are the wrong word, if that is known.
    pub(crate) failed_word: Option<Range<usize>>,
    /// The pass that it belongs to, from 1.
    pub pass: u32,
    /// In a task that runs several processes, each has a pass, and this is its number from 0.
    pub process: Option<u32>,
    /// How many lines were cut just before it.
    pub left_out_before: u64,
    /// When it was written, from the start of its pass.
    pub micros: u32,
}

impl LineView {
    pub fn new(speaker: Speaker, text: String) -> Self {
        Self {
            speaker,
            text,
            remark: String::new(),
            failed: false,
            failed_word: None,
            pass: 1,
            process: None,
            left_out_before: 0,
            micros: 0,
        }
    }

    /// What to call the part of the dialogue that it belongs to, such as "pass 2" or "process 0".
    pub fn part(&self) -> String {
        self.process.map_or(format!("pass {}", self.pass), |process| format!("process {process}"))
    }

    /// The text before the wrong word, that word, and the text after it.
    pub fn around_failed_word(&self) -> Option<[&str; 3]> {
        let word = self.failed_word.clone()?;
        Some([self.text.get(..word.start)?, self.text.get(word.clone())?, self.text.get(word.end..)?])
    }

    /// Cuts the text to about `most` bytes. The wrong word stays, and so do its neighbours.
    pub(crate) fn shorten(&mut self, most: usize) {
        if self.text.len() <= most {
            return;
        }
        let cut = |text: &str, most: usize| shortened(text, most).replace('\n', " ");
        match self.around_failed_word().map(|parts| parts.map(|part| cut(part, most / 3))) {
            Some([before, word, after]) => {
                self.failed_word = Some(before.len()..before.len() + word.len());
                self.text = [before, word, after].concat();
            }
            None => self.text = cut(&self.text, most),
        }
    }

    fn size(&self, size_of: impl Fn(&str) -> usize) -> usize {
        size_of(&self.text) + size_of(&self.remark) + BYTES_PER_LINE
    }
}

/// The lines of a dialogue that a report holds. No way of shortening it drops the line that failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DialogueView {
    /// In the order in which they were written.
    pub lines: Vec<LineView>,
    /// How many lines were cut after the last of them.
    pub left_out_after: u64,
    /// Whether the dialogue went on after its record was full.
    pub is_cut_short: bool,
}

impl DialogueView {
    /// About how many bytes it takes in a format where a text takes `size_of` it.
    pub fn size(&self, size_of: impl Fn(&str) -> usize) -> usize {
        self.lines.iter().map(|line| line.size(&size_of)).sum()
    }

    /// Cuts it down to a [`size`](Self::size) of about `bytes`. It keeps the start, the end and the
    /// lines around the one that failed.
    pub fn within(&self, bytes: usize, size_of: impl Fn(&str) -> usize) -> Self {
        if self.size(&size_of) <= bytes {
            return self.clone();
        }
        let mut whole = self.clone();
        whole.lines.iter_mut().for_each(|line| line.shorten(bytes / 8));
        let count = whole.lines.len();
        let focus = whole.focus();
        let mut is_kept = vec![false; count];
        let mut used = 0;
        'growing: for reach in 0..count {
            let edges = [focus.checked_sub(reach), Some(focus + reach), Some(reach), Some(count - 1 - reach)];
            for index in edges.into_iter().flatten().filter(|&index| index < count) {
                if is_kept[index] {
                    continue;
                }
                used += whole.lines[index].size(&size_of);
                if used > bytes && index != focus {
                    break 'growing;
                }
                is_kept[index] = true;
            }
        }
        whole.keep(|index| is_kept[index])
    }

    /// About `count` lines in a row: the last ones if the line that failed is among them, and else
    /// those that lead up to it.
    pub fn excerpt(&self, count: usize) -> Self {
        let length = self.lines.len();
        let focus = self.focus();
        let end = if focus + count >= length { length } else { (focus + 1 + count / 4).max(count) };
        // A mark for one line would take as much room as the line.
        let start = if end <= count + 1 { 0 } else { end - count };
        self.keep(|index| (start..end).contains(&index))
    }

    /// The line that failed or, if none is known, the last one that the two sides exchanged.
    fn focus(&self) -> usize {
        let is_exchanged = |line: &LineView| matches!(line.speaker, Speaker::Judge | Speaker::Contestant);
        let failed = self.lines.iter().position(|line| line.failed);
        failed.or_else(|| self.lines.iter().rposition(is_exchanged)).unwrap_or(0)
    }

    fn keep(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut lines = Vec::new();
        let mut left_out = 0_u64;
        for (index, line) in self.lines.iter().enumerate() {
            left_out = left_out.saturating_add(line.left_out_before);
            if is_kept(index) {
                lines.push(LineView { left_out_before: std::mem::take(&mut left_out), ..line.clone() });
            } else {
                left_out = left_out.saturating_add(1);
            }
        }
        Self {
            lines,
            left_out_after: left_out.saturating_add(self.left_out_after),
            is_cut_short: self.is_cut_short,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(count: usize, failed: usize) -> DialogueView {
        let line = |number: usize| LineView {
            failed: number == failed,
            ..LineView::new(Speaker::Contestant, number.to_string())
        };
        DialogueView { lines: (0..count).map(line).collect(), ..DialogueView::default() }
    }

    #[test]
    fn every_cut_keeps_the_failure_and_counts_what_it_left_out() {
        for count in [1, 2, 8, 9, 10, 100] {
            for failed in 0..count {
                let whole = numbered(count, failed);
                let twice = whole.within(400, str::len).within(100, str::len);
                for cut in [whole.excerpt(8), whole.within(0, |_| 1), whole.within(200, str::len), twice] {
                    let mut next = 0;
                    for line in &cut.lines {
                        next += line.left_out_before;
                        assert_eq!(line.failed, next == failed as u64);
                        next += 1;
                    }
                    assert_eq!(next + cut.left_out_after, count as u64);
                    assert!(cut.lines.iter().any(|line| line.failed) && cut.size(|_| 0) <= 200);
                }
            }
        }
    }
}
