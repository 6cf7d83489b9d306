//! Finds the line of a contestant's output that a judge rejected, as most judges do not say which.
//!
//! A line is marked only on evidence, since a wrong mark sends people to look in the wrong place.
//! Most evidence comes from giving the judge altered copies of the output.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use orak_model::results::FailedLine;
use orak_model::transcript::{Dialogue, Pass, Side, Speech, Transcript};
use orak_model::{ProcessEnd, Verdict};

use crate::problem::{Attempt, Clues, Played, Problem};

/// The search for the failed line starts no further run of the judge after this long.
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// A judge that never notices the end of its input is given up on after this long.
const PROBE_TIME: Duration = Duration::from_secs(2);
const REJECTED_HERE: &str = "the judge rejected this";
const READ_LAST: &str = "the last line that the judge read";
/// In a line with more words than this, the word is sought too.
const LONGEST_SHORT_LINE: usize = 8;
/// So many words of a judge's message are sought in the output, and so many places tried.
const MOST_QUOTES_TRIED: usize = 8;

/// The output of the last pass, as far as the judge read it.
struct HeardOutput {
    bytes: Vec<u8>,
    /// Each line that is not blank, with its newline.
    lines: Vec<Range<usize>>,
}

impl HeardOutput {
    fn of(played: &Played) -> Self {
        let mut bytes = played.transcript.last_pass().dialogue.all_of(Side::Contestant);
        bytes.truncate(bytes.len().saturating_sub(played.unheard()));
        let mut lines = Vec::new();
        let mut start = 0;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !line.trim_ascii().is_empty() {
                lines.push(start..start + line.len());
            }
            start += line.len();
        }
        Self { bytes, lines }
    }

    fn words(&self, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = part.start;
        let pieces = self.bytes[part].split(u8::is_ascii_whitespace).map(move |piece| {
            let word = start..start + piece.len();
            start = word.end + 1;
            word
        });
        pieces.filter(|word| !word.is_empty())
    }

    fn with_replaced(&self, part: &Range<usize>, other: &[u8]) -> Vec<u8> {
        [&self.bytes[..part.start], other, &self.bytes[part.end..]].concat()
    }

    /// A line that differs from the answer is to blame if it is the only one, which the last must be.
    fn only_difference(&self, clues: &Clues) -> Option<FailedLine> {
        let last = self.lines.last()?;
        clues.suspect_line.filter(|suspect| last.contains(&suspect.offset))
    }
}

/// How the two sides took turns.
#[derive(PartialEq)]
enum TurnTaking {
    /// The judge answered each line but the last.
    LastLineUnanswered,
    /// It answered every line, perhaps the last one with a question that got no reply.
    AllAnswered,
    /// The contestant sent several lines in a row, or the judge got them all at once.
    Bursts,
}

fn turn_taking(played: &Played, clues: &Clues) -> TurnTaking {
    let pass = played.transcript.last_pass();
    if clues.is_batch || !pass.is_interactive() {
        return TurnTaking::Bursts;
    }
    let mut turns = TurnTaking::AllAnswered;
    let mut lines_in_a_row = 0;
    for speech in pass.dialogue.speeches() {
        if speech.side == Side::Judge {
            lines_in_a_row = 0;
            turns = TurnTaking::AllAnswered;
        } else {
            lines_in_a_row += speech.bytes.iter().filter(|&&byte| byte == b'\n').count();
            turns = TurnTaking::LastLineUnanswered;
        }
        if lines_in_a_row > 1 {
            return TurnTaking::Bursts;
        }
    }
    turns
}

fn may_have_failed_line(played: &Played) -> bool {
    played.ruling.verdict == Verdict::Wa && !played.transcript.last_pass().dialogue.truncated
}

/// The line that failed, if that is plain with no further run of the judge.
pub(super) fn evident_failed_line(played: &Played, clues: &Clues) -> Option<FailedLine> {
    if clues.wrong_line.is_some() || !may_have_failed_line(played) {
        return clues.wrong_line;
    }
    let output = HeardOutput::of(played);
    if turn_taking(played, clues) == TurnTaking::LastLineUnanswered {
        return Some(FailedLine::at_line(output.lines.last()?.start, READ_LAST));
    }
    output.only_difference(clues)
}

/// Like [`evident_failed_line`], but runs the judge again where that can settle it.
pub(super) fn find_failed_line(
    problem: &Arc<dyn Problem>,
    played: &Played,
    clues: &Clues,
    path: &Path,
    attempt: &mut Attempt<'_>,
) -> Option<FailedLine> {
    if clues.wrong_line.is_some() || !may_have_failed_line(played) || !problem.kind().is_external() {
        return evident_failed_line(played, clues);
    }
    attempt.judge_time_limit = Some(PROBE_TIME);
    attempt.listener = None;
    let output = HeardOutput::of(played);
    let mut search = LineSearch { problem, played, output: &output, path, attempt, started: Instant::now() };
    let found = match turn_taking(played, clues) {
        TurnTaking::LastLineUnanswered => evident_failed_line(played, clues),
        TurnTaking::AllAnswered => search.last_line(),
        TurnTaking::Bursts => search.earlier_line().or(output.only_difference(clues)),
    };
    let line = match found {
        Some(found) => output.lines.iter().find(|line| line.contains(&found.offset))?,
        None => output.lines.last()?,
    };
    let words: Vec<Range<usize>> = output.words(line.clone()).collect();
    if words.len() > LONGEST_SHORT_LINE {
        if let Some(offset) = search.first_enough(&words) {
            return Some(FailedLine::at_word(offset, REJECTED_HERE));
        }
        if found.is_some() {
            let is_in_line = |word: &FailedLine| line.contains(&word.offset);
            return search
                .quoted_word()
                .filter(is_in_line)
                .or(clues.suspect_line.filter(is_in_line))
                .or(found);
        }
    }
    found.or_else(|| search.quoted_word()).or_else(|| search.named_line())
}

/// Experiments on a judge that has rejected `output`. Each gives `None` if it shows nothing.
struct LineSearch<'a, 'worker> {
    problem: &'a Arc<dyn Problem>,
    played: &'a Played,
    output: &'a HeardOutput,
    path: &'a Path,
    attempt: &'a mut Attempt<'worker>,
    started: Instant,
}

impl LineSearch<'_, '_> {
    /// What the judge makes of another output. `None` if it cannot be asked, or the time is up.
    fn ask(&mut self, output: &[u8]) -> Option<Played> {
        if self.started.elapsed() > SEARCH_TIME {
            return None;
        }
        self.problem
            .clone()
            .review(with_output(&self.played.transcript, output), self.path, self.attempt)
            .ok()
    }

    fn complains_alike(&mut self, output: &[u8]) -> Option<bool> {
        let ruling = self.ask(output)?.ruling;
        let original = &self.played.ruling;
        Some(ruling.is_like(original) && ruling.reason == original.reason)
    }

    /// Whether the complaint stays when another line follows, as one about an early end would not.
    fn outlasts_more_output(&mut self) -> Option<bool> {
        let output = self.output.bytes.trim_ascii_end();
        // The new line differs from the last one, which a complaint about the end may quote.
        let more: &[u8] = if output.ends_with(b"0") { b"\n1\n" } else { b"\n0\n" };
        self.complains_alike(&[output, more].concat())
    }

    /// The last line, if the complaint needs it and no other.
    fn last_line(&mut self) -> Option<FailedLine> {
        let start = self.output.lines.last()?.start;
        let is_to_blame =
            self.outlasts_more_output()? && !self.complains_alike(&self.output.bytes[..start])?;
        is_to_blame.then(|| FailedLine::at_line(start, READ_LAST))
    }

    fn earlier_line(&mut self) -> Option<FailedLine> {
        let offset = self.first_enough(&self.output.lines)?;
        Some(FailedLine::at_line(offset, REJECTED_HERE))
    }

    /// Bisects for the first of `parts` after which the output can end and draw the same complaint,
    /// and gives its offset. The last part proves nothing: a judge that reads everything before it
    /// looks needs that one, wherever the fault is.
    fn first_enough(&mut self, parts: &[Range<usize>]) -> Option<usize> {
        let bytes = &self.output.bytes;
        let mut too_few = 0;
        let mut enough = parts.len().checked_sub(1)?;
        // A judge that says the same to any output, or never the same twice, gives nothing away.
        if enough == 0
            || !self.complains_alike(&bytes[..parts[enough].start])?
            || self.complains_alike(&bytes[..parts[too_few].start])?
        {
            return None;
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.complains_alike(&bytes[..parts[middle].start])? {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        Some(parts[too_few].start)
    }

    /// A word that the judge's message repeats: with another in its place, the message has that one.
    fn quoted_word(&mut self) -> Option<FailedLine> {
        let output = self.output;
        let said = words_of(&self.played.judge_message);
        // What was wanted mostly comes first, and what was given last.
        let places = said.iter().rev().take(MOST_QUOTES_TRIED).flat_map(|&word| {
            let all = output.words(0..output.bytes.len());
            all.filter(move |place| output.bytes[place.clone()] == *word.as_bytes())
                .map(move |place| (word, place))
        });
        for (word, place) in places.take(MOST_QUOTES_TRIED) {
            let other = stand_in(word, &said);
            let reply = self.ask(&output.with_replaced(&place, other.as_bytes()))?;
            if differs_only_by(&said, &reply.judge_message, word, &other) {
                if output.lines.last()?.contains(&place.start) && !self.outlasts_more_output()? {
                    return None;
                }
                return Some(FailedLine::at_word(place.start, "the judge's message quotes this"));
            }
        }
        None
    }

    /// A line whose number the judge's message gives: with that line one place earlier, so is the number.
    fn named_line(&mut self) -> Option<FailedLine> {
        let bytes = &self.output.bytes;
        let said = words_of(&self.played.judge_message);
        let word = said.windows(2).rfind(|pair| pair[0].eq_ignore_ascii_case("line"))?[1];
        let number: usize = word.parse().ok()?;
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let start: usize = lines.by_ref().take(number.checked_sub(2)?).map(<[u8]>::len).sum();
        let previous = start..start + lines.next()?.len();
        let moved = [lines.next()?.trim_ascii_end(), b"\n"].concat();
        let reply = self.ask(&self.output.with_replaced(&previous, &moved))?;
        let earlier = (number - 1).to_string();
        let has_followed = words_of(&reply.judge_message)
            .windows(2)
            .any(|pair| pair[0].eq_ignore_ascii_case("line") && pair[1] == earlier);
        has_followed.then(|| FailedLine::at_line(previous.end, "the judge's message names this line"))
    }
}

fn words_of(message: &str) -> Vec<&str> {
    let is_separator = |letter: char| letter.is_whitespace() || "`'\",:;=()[]".contains(letter);
    message
        .split(is_separator)
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
        .collect()
}

/// A word like this one that is not among `taken`. A number stays close, so that it stays in range.
fn stand_in(word: &str, taken: &[&str]) -> String {
    let mut others = (1..).map(|step| match word.parse::<i64>() {
        Ok(number) => (i128::from(number) + step).to_string(),
        Err(_) => format!("{word}{step}"),
    });
    others.find(|other| !taken.contains(&other.as_str())).unwrap_or_default()
}

/// Whether `message` is the words `said`, but for `other` in some of the places of `word`.
fn differs_only_by(said: &[&str], message: &str, word: &str, other: &str) -> bool {
    let now = words_of(message);
    let is_expected = |(&then, &now): (&&str, &&str)| then == now || (then == word && now == other);
    now.len() == said.len() && now != said && said.iter().zip(&now).all(is_expected)
}

/// The transcript, had the contestant printed only `output` in its last pass and then exited.
fn with_output(transcript: &Transcript, output: &[u8]) -> Transcript {
    let mut dialogue = Dialogue::default();
    dialogue.push(Speech { side: Side::Contestant, bytes: output, micros: 0, line: 0 });
    let mut passes = transcript.passes[..transcript.passes.len() - 1].to_vec();
    passes.push(Pass { process: transcript.last_pass().process, ..Pass::new(dialogue, ProcessEnd::clean()) });
    Transcript { header: transcript.header.clone(), passes, recorded: None }
}
