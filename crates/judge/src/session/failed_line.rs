//! Finds the line of a contestant's output that a judge rejected, as most judges do not say which.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::model::{ProcessEnd, Verdict};
use crate::problem::{Attempt, Clues, Played, Problem};
use crate::results::FailedLine;
use crate::transcript::{Dialogue, Pass, Side, Speech, Transcript};

/// The search for the failed line starts no further run of the judge after this long.
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// A judge that never notices the end of its input is given up on after this long.
const PROBE_TIME: Duration = Duration::from_secs(2);
const REJECTED_HERE: &str = "the judge rejected this";
const MOST_WORDS_SOUGHT: usize = 8;

/// The output that the judge read, by lines that are numbered from 1.
struct OutputLines {
    bytes: Vec<u8>,
    /// 0, and then where each line ends.
    ends: Vec<usize>,
}

impl OutputLines {
    fn new(bytes: Vec<u8>) -> Self {
        let is_end = |&end: &usize| end == 0 || end == bytes.len() || bytes[end - 1] == b'\n';
        Self { ends: (0..=bytes.len()).filter(is_end).collect(), bytes }
    }

    fn count(&self) -> usize {
        self.ends.len() - 1
    }

    fn line(&self, number: usize) -> &[u8] {
        &self.bytes[self.ends[number - 1]..self.ends[number]]
    }

    fn mark(&self, number: usize, remark: &'static str) -> FailedLine {
        FailedLine { offset: self.ends[number - 1], remark }
    }
}

/// Like [`guess_failed_line`], but runs the judge again where that can settle it.
pub(super) fn find_failed_line(
    problem: &Arc<dyn Problem>,
    played: &Played,
    clues: &Clues,
    path: &Path,
    attempt: &mut Attempt<'_>,
) -> Option<FailedLine> {
    let was_rejected_by_a_program = problem.is_external() && played.ruling.verdict == Verdict::Wa;
    if clues.wrong_line.is_some() || !was_rejected_by_a_program || !is_in_doubt(played) {
        return guess_failed_line(played, clues);
    }
    let output = OutputLines::new(heard_output(played));
    let needed = fewest_lines_rejected_alike(problem, played, &output, path, attempt);
    let found = needed.map(|number| output.mark(number, REJECTED_HERE));
    if needed.is_some_and(|number| number < output.count()) {
        return found;
    }
    // A judge that reads everything before it looks needs the last line, wherever the fault is.
    let complaint = played.ruling.message.lines().next().unwrap_or("");
    line_in_complaint(complaint, &output)
        .or(clues.suspect_line)
        .or(found)
        .or(guess_failed_line(played, clues))
}

/// The output of the last pass, as far as the judge read it.
fn heard_output(played: &Played) -> Vec<u8> {
    let mut output = played.transcript.last_pass().dialogue.all_of(Side::Contestant);
    output.truncate(output.len().saturating_sub(played.unheard()));
    output
}

/// Whether the judge's complaint could be about a line well before the last one that it read. That
/// is so unless the contestant waited for each reply.
fn is_in_doubt(played: &Played) -> bool {
    let dialogue = &played.transcript.last_pass().dialogue;
    let mut lines_in_a_row = 0;
    for speech in dialogue.speeches() {
        match speech.side {
            Side::Judge => lines_in_a_row = 0,
            Side::Contestant => lines_in_a_row += speech.bytes.iter().filter(|&&byte| byte == b'\n').count(),
        }
        if lines_in_a_row > 1 {
            return !dialogue.truncated;
        }
    }
    false
}

/// The line that the problem names or else the likeliest one, with no further run of the judge.
pub(super) fn guess_failed_line(played: &Played, clues: &Clues) -> Option<FailedLine> {
    if clues.wrong_line.is_some() {
        return clues.wrong_line;
    }
    let pass = played.transcript.last_pass();
    if played.ruling.verdict != Verdict::Wa
        || !pass.is_interactive()
        || clues.is_batch
        || pass.dialogue.truncated
    {
        return clues.suspect_line;
    }
    let offset = heard_output(played).trim_ascii_end().len().checked_sub(1)?;
    Some(FailedLine { offset, remark: "the last line that the judge read" })
}

/// The line that a judge's complaint seems to be about, going by its words.
fn line_in_complaint(complaint: &str, output: &OutputLines) -> Option<FailedLine> {
    let is_separator = |letter: char| letter.is_whitespace() || "`'\",:;()[]".contains(letter);
    let words: Vec<&str> = complaint
        .split(is_separator)
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    for pair in words.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("line")) {
        if let Some(number) = pair[1].parse().ok().filter(|number| (1..=output.count()).contains(number)) {
            return Some(output.mark(number, "the judge's message names this line"));
        }
    }
    // What was wanted mostly comes first, and what was given last.
    for word in words.iter().rev().take(MOST_WORDS_SOUGHT) {
        let holds_it = |number: &usize| {
            output.line(*number).split(u8::is_ascii_whitespace).any(|own| own == word.as_bytes())
        };
        if let [number] = (1..=output.count()).filter(holds_it).take(2).collect::<Vec<_>>()[..] {
            return Some(output.mark(number, "the judge's message quotes this line"));
        }
    }
    None
}

/// Bisects for the fewest lines of the output that draw the same complaint from the judge.
fn fewest_lines_rejected_alike(
    problem: &Arc<dyn Problem>,
    played: &Played,
    output: &OutputLines,
    path: &Path,
    attempt: &mut Attempt<'_>,
) -> Option<usize> {
    let started = Instant::now();
    (attempt.judge_time_limit, attempt.listener) = (Some(PROBE_TIME), None);
    let mut complains_alike = |lines: usize| {
        let shorter = with_output(&played.transcript, &output.bytes[..output.ends[lines]]);
        let ruling = problem.clone().review(shorter, path, attempt).ok()?.ruling;
        let is_alike = ruling.is_like(&played.ruling)
            && ruling.message.lines().next() == played.ruling.message.lines().next();
        (started.elapsed() < SEARCH_TIME).then_some(is_alike)
    };
    let (mut too_few, mut enough) = (0, output.count());
    // A judge that says the same to any output, or never the same twice, gives nothing away.
    if complains_alike(too_few)? || !complains_alike(enough)? {
        return None;
    }
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if complains_alike(middle)? {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    Some(enough)
}

/// The transcript, had the contestant printed only `output` in its last pass and then exited.
fn with_output(transcript: &Transcript, output: &[u8]) -> Transcript {
    let mut dialogue = Dialogue::default();
    dialogue.push(Speech { side: Side::Contestant, bytes: output, micros: 0, line: 0 });
    let mut passes = transcript.passes[..transcript.passes.len() - 1].to_vec();
    passes.push(Pass { process: transcript.last_pass().process, ..Pass::new(dialogue, ProcessEnd::clean()) });
    Transcript { header: transcript.header.clone(), passes, recorded: None }
}
