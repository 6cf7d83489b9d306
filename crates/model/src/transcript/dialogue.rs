//! The bytes of both sides, in order and with times.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::MIB;
use crate::text::printable;
use crate::words::is_space;

/// Beyond either of these the record stops, and the case goes on as if nothing had happened.
const MOST_BYTES: usize = 64 * MIB as usize;
const MOST_TURNS: usize = 1_000_000;

/// Who is speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The interactor, or the input of a batch problem.
    Judge,
    /// The program that is being judged.
    Contestant,
}

impl Side {
    /// The sign that starts its lines in a typed dialogue.
    pub fn marker(self) -> char {
        match self {
            Self::Judge => '<',
            Self::Contestant => '>',
        }
    }
}

/// Someone who follows the cases as they are played.
pub trait Listen: Send + Sync {
    /// Called before each case.
    fn starts(&self, submission: &str, case: &str);
    /// Called with bytes as they pass, which may end in the middle of a line.
    fn said(&self, side: Side, bytes: &[u8]);
    /// Like [`Self::said`], for what a side writes to its stderr.
    fn said_on_stderr(&self, _side: Side, _bytes: &[u8]) {}
    /// Called when a judge who types is to give the next line.
    fn awaits_judge(&self) {}
}

pub type Listener = dyn Listen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct SpeechEnd {
    side: Side,
    end: u32,
    micros: u32,
    /// Where it stands in the file that it was read from.
    line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dialogue {
    bytes: Vec<u8>,
    entries: Vec<SpeechEnd>,
    pub truncated: bool,
    /// The lines that the contestant sent after the record had stopped.
    unrecorded_lines: usize,
    /// By their times, which place them among the entries.
    stderr: Vec<StderrLine>,
    /// Whether the next bytes must start an entry of their own.
    is_entry_ended: bool,
}

/// A line that one side wrote to its stderr during a dialogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StderrLine {
    pub side: Side,
    #[serde(rename = "us")]
    pub micros: u32,
    pub text: String,
}

impl StderrLine {
    pub fn new(side: Side, at: Duration, text: String) -> Self {
        Self { side, micros: micros_of(at), text }
    }
}

fn micros_of(time: Duration) -> u32 {
    u32::try_from(time.as_micros()).unwrap_or(u32::MAX)
}

pub struct Speech<'a> {
    pub side: Side,
    pub bytes: &'a [u8],
    pub micros: u32,
    pub line: u32,
}

fn count_newlines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

impl Dialogue {
    /// Records live bytes. What one side says without a pause of a millisecond is one entry.
    pub fn record(&mut self, side: Side, at: Duration, bytes: &[u8]) {
        self.truncated |= self.bytes.len() + bytes.len() > MOST_BYTES || self.entries.len() >= MOST_TURNS;
        if self.truncated && side == Side::Contestant {
            self.unrecorded_lines += count_newlines(bytes);
        }
        if self.truncated || bytes.is_empty() {
            return;
        }
        let mut micros = micros_of(at);
        let is_ended = std::mem::take(&mut self.is_entry_ended);
        let goes_on = |last: &mut SpeechEnd| last.side == side && micros.saturating_sub(last.micros) < 1000;
        if !is_ended && let Some(last) = self.entries.pop_if(goes_on) {
            micros = last.micros;
        }
        self.push(Speech { side, bytes, micros, line: 0 });
    }

    /// Keeps what comes next apart from what came before, so that a line of stderr can stand between them.
    pub fn end_entry(&mut self) {
        self.is_entry_ended = true;
    }

    pub fn add_stderr(&mut self, lines: impl IntoIterator<Item = StderrLine>) {
        self.stderr.extend(lines);
        self.stderr.sort_by_key(|line| line.micros);
    }

    pub fn stderr(&self) -> &[StderrLine] {
        &self.stderr
    }

    pub fn push(&mut self, Speech { side, bytes, micros, line }: Speech<'_>) {
        self.bytes.extend_from_slice(bytes);
        self.entries.push(SpeechEnd { side, end: self.bytes.len() as u32, micros, line });
    }

    pub fn speeches(&self) -> impl Iterator<Item = Speech<'_>> {
        let mut start = 0;
        self.entries.iter().map(move |&SpeechEnd { side, end, micros, line }| {
            let bytes = &self.bytes[std::mem::replace(&mut start, end as usize)..end as usize];
            Speech { side, bytes, micros, line }
        })
    }

    pub fn all_of(&self, side: Side) -> Vec<u8> {
        self.speeches()
            .filter(|speech| speech.side == side)
            .map(|speech| speech.bytes)
            .collect::<Vec<_>>()
            .concat()
    }

    /// How many lines the contestant sent, without its last `ignored` bytes. A line counts without its newline too.
    pub fn contestant_lines(&self, ignored: usize) -> usize {
        let output = self.all_of(Side::Contestant);
        if self.truncated {
            return count_newlines(&output) + self.unrecorded_lines;
        }
        let output = &output[..output.len().saturating_sub(ignored)];
        count_newlines(output) + usize::from(output.last().is_some_and(|&byte| byte != b'\n'))
    }

    /// Calls `visit` with each line, as printable text. A word is never cut by the other side's turn.
    pub fn for_each_line(&self, mut visit: impl FnMut(Side, String)) {
        self.for_each_timed_line(|side, line, _| visit(side, line));
    }

    /// Like `for_each_line`, with the time of each line's last byte in microseconds.
    pub(crate) fn for_each_timed_line(&self, mut visit: impl FnMut(Side, String, u32)) {
        let mut emit = |side, line: &[u8], micros| {
            let plain: Vec<u8> = line.iter().map(|&byte| if is_space(byte) { b' ' } else { byte }).collect();
            visit(side, printable(plain.trim_ascii_end()), micros);
        };
        let mut open = [Vec::new(), Vec::new()];
        let mut last_spoke = [0; 2];
        let mut speeches = self.speeches().peekable();
        while let Some(Speech { side, bytes, micros, .. }) = speeches.next() {
            last_spoke[side as usize] = micros;
            let open = &mut open[side as usize];
            for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                open.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    emit(side, &std::mem::take(open), micros);
                }
            }
            if speeches.peek().is_some_and(|next| next.side != side)
                && let Some(last_space) = bytes.iter().rev().take(open.len()).position(|&byte| is_space(byte))
            {
                let rest = open.split_off(open.len() - last_space);
                emit(side, &std::mem::replace(open, rest), micros);
            }
        }
        for side in
            [Side::Judge, Side::Contestant].into_iter().filter(|&side| !open[side as usize].is_empty())
        {
            emit(side, &open[side as usize], last_spoke[side as usize]);
        }
    }
}
