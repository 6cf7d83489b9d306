//! What one side of a dialogue wrote to stderr, and when. It keeps both ends, in bounded memory.

use std::collections::VecDeque;
use std::time::Duration;

/// These keep the transcript's line that holds them below its limit.
const HEAD_BYTES: usize = 16 << 10;
const TAIL_BYTES: usize = 48 << 10;
const HEAD_LINES: usize = 500;
const TAIL_LINES: usize = 1500;
const CUT: &[u8] = b"[...]";

type TimedBytes = (Duration, Vec<u8>);

#[derive(Default)]
pub(super) struct StderrLog {
    head: Vec<TimedBytes>,
    head_bytes: usize,
    tail: VecDeque<TimedBytes>,
    tail_bytes: usize,
    has_gap: bool,
}

impl StderrLog {
    pub(super) fn add(&mut self, at: Duration, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head_bytes));
        if !head.is_empty() {
            self.head.push((at, head.into()));
            self.head_bytes += head.len();
        }
        if rest.is_empty() {
            return;
        }
        let kept = &rest[rest.len().saturating_sub(TAIL_BYTES)..];
        self.has_gap |= kept.len() < rest.len();
        self.tail.push_back((at, kept.into()));
        self.tail_bytes += kept.len();
        while self.tail_bytes > TAIL_BYTES
            && let Some((_, dropped)) = self.tail.pop_front()
        {
            self.tail_bytes -= dropped.len();
            self.has_gap = true;
        }
    }

    /// The lines that are not blank, each with the time of its last byte. A line of its own marks a cut.
    pub(super) fn into_lines(self) -> Vec<TimedBytes> {
        let gap = match self.tail.front() {
            Some((at, _)) if self.has_gap => Some((*at, [b"\n", CUT, b"\n"].concat())),
            _ => None,
        };
        let mut lines: Vec<TimedBytes> = Vec::new();
        for (at, bytes) in self.head.into_iter().chain(gap).chain(self.tail) {
            for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                let mut line =
                    lines.pop_if(|(_, last)| !last.ends_with(b"\n")).map_or(Vec::new(), |(_, start)| start);
                line.extend_from_slice(piece);
                lines.push((at, line));
            }
        }
        lines.retain(|(_, line)| !line.trim_ascii().is_empty());
        if lines.len() > HEAD_LINES + TAIL_LINES {
            let cut = (lines[HEAD_LINES].0, CUT.into());
            lines.splice(HEAD_LINES..lines.len() - TAIL_LINES, [cut]);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_in_pieces_is_whole_and_a_flood_keeps_both_ends() {
        let mut log = StderrLog::default();
        let at = Duration::from_millis;
        log.add(at(1), b"fir");
        log.add(at(2), b"st\n\n");
        (0..100).for_each(|_| log.add(at(3), &b"flood\n".repeat(5000)));
        log.add(at(4), b"last");
        let lines = log.into_lines();
        assert_eq!(
            (&lines[0], &lines[lines.len() - 1]),
            (&(at(2), b"first\n".into()), &(at(4), b"last".into()))
        );
        assert_eq!((lines.len(), &lines[HEAD_LINES].1[..]), (HEAD_LINES + 1 + TAIL_LINES, CUT));
    }
}
