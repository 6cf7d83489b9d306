//! The judge of one pass of a sample.

use anyhow::Result;
use orak_exec::{GameState, InProcessJudge};
use orak_model::text::snippet;
use orak_model::transcript::{Pass, Side, Speech};
use orak_model::words::is_space;
use orak_model::{Limits, ProcessEnd, Ruling, Verdict};

const LONGEST_QUOTE: usize = 80;

pub(super) struct Reciter<'a> {
    /// The sample's name, for messages.
    file: &'a str,
    /// The sample's lines that have not been said yet, the next one last.
    remaining: Vec<Speech<'a>>,
    /// How many of those are the judge's.
    own_remaining: usize,
    /// The contestant's line so far, and where it starts in its output.
    open_line: Vec<u8>,
    offset: usize,
    /// What is wrong with that line, once that is known.
    difference: Option<String>,
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

fn quoted(line: &[u8]) -> String {
    format!("`{}`", snippet(line.trim_ascii(), LONGEST_QUOTE))
}

impl<'a> Reciter<'a> {
    pub(super) fn new(written: &'a Pass, file: &'a str) -> Self {
        let is_spoken = |line: &Speech<'_>| line.side == Side::Judge || words(line.bytes).next().is_some();
        let mut remaining: Vec<Speech<'a>> = written.dialogue.speeches().filter(is_spoken).collect();
        remaining.reverse();
        let own_remaining = remaining.iter().filter(|line| line.side == Side::Judge).count();
        Self { file, remaining, own_remaining, open_line: Vec::new(), offset: 0, difference: None }
    }

    fn say_own_lines(&mut self, reply: &mut Vec<u8>) {
        while let Some(line) = self.remaining.pop_if(|line| line.side == Side::Judge) {
            reply.extend_from_slice(line.bytes);
            self.own_remaining -= 1;
        }
    }

    /// Compares the contestant's line with the sample's, word by word. A blank one counts for nothing.
    fn end_line(&mut self, reply: &mut Vec<u8>) {
        let said = std::mem::take(&mut self.open_line);
        let file = self.file;
        if words(&said).next().is_some() {
            let Some(expected) = self.remaining.pop() else {
                self.difference = Some(format!("{file} is over, but you printed {}", quoted(&said)));
                return;
            };
            if !words(expected.bytes).eq(words(&said)) {
                self.difference = Some(format!(
                    "line {} of {file} is {}, but you printed {}\n\
                     a sample shows only one way to play, so yours may be right too",
                    expected.line,
                    quoted(expected.bytes),
                    quoted(&said)
                ));
                return;
            }
            self.say_own_lines(reply);
        }
        self.offset += said.len();
    }

    pub(super) fn offset_of_difference(&self) -> Option<usize> {
        self.difference.as_ref().map(|_| self.offset)
    }

    pub(super) fn rule(&self, end: &ProcessEnd, limits: Limits) -> Ruling {
        if let Some(difference) = &self.difference {
            return Ruling::wrong("another line", difference);
        }
        let awaited = self
            .remaining
            .last()
            .map(|next| format!("line {} of {}, {}", next.line, self.file, quoted(next.bytes)));
        match (end.failure(limits), awaited) {
            (None, None) => Ruling::accepted(),
            (None, Some(line)) => Ruling::wrong("stopped early", format!("your output ended before {line}")),
            (Some(failure), Some(_))
                if failure.verdict == Verdict::Ile && words(&self.open_line).next().is_some() =>
            {
                failure.and(format!("your last output, {}, has no newline after it", quoted(&self.open_line)))
            }
            (Some(failure), Some(line)) => failure.and(format!("it was your turn to print {line}")),
            (Some(failure), None) => failure,
        }
    }
}

impl InProcessJudge for Reciter<'_> {
    fn open(&mut self, reply: &mut Vec<u8>) {
        self.say_own_lines(reply);
    }

    fn hear(&mut self, bytes: &[u8], reply: &mut Vec<u8>) -> Result<()> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.difference.is_some() {
                break;
            }
            self.open_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.end_line(reply);
            }
        }
        Ok(())
    }

    fn hear_clean_exit(&mut self, reply: &mut Vec<u8>) -> Result<()> {
        self.hear(b"\n", reply)
    }

    /// Its input ends after the judge's last line, so that a batch problem's sample works too.
    fn state(&self) -> GameState {
        if self.difference.is_some() {
            GameState::Decided
        } else if self.own_remaining == 0 {
            GameState::Won
        } else {
            GameState::Open
        }
    }
}
