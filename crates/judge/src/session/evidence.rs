//! Gathers what a report shows of a failing case, and finds the line that failed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::model::{ProcessEnd, Verdict};
use crate::problem::{Attempt, Clues, Played, Problem};
use crate::results::{DialogueView, Evidence, FailedLine, has_room_after};
use crate::sync::locked;
use crate::transcript::{Dialogue, Pass, Side, Speech, Transcript};

/// The search for the failed line starts no further run of the judge after this long.
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// A judge that never notices the end of its input is given up on after this long.
const PROBE_TIME: Duration = Duration::from_secs(2);
const REJECTED_HERE: &str = "the judge rejected this";

/// The sizes of the evidence that one submission's cases have so far, by their index.
#[derive(Default)]
pub(super) struct EvidenceTaken(Mutex<BTreeMap<usize, usize>>);

impl EvidenceTaken {
    /// The evidence of a failing case, unless the cases before it have used up the room.
    pub(super) fn take(&self, problem: &dyn Problem, played: &Played, index: usize) -> Option<Box<Evidence>> {
        // Some of the earlier ones may yet be dropped, so this lets in more than a report keeps.
        let earlier: Vec<usize> =
            locked(&self.0).range(..index).map(|(_, size)| *size).step_by(4).skip(1).collect();
        if !has_room_after(earlier.into_iter()) {
            return None;
        }
        let clues = problem.clues(played);
        let failed = clues.wrong_line.or(guess_failed_line(played, &clues));
        let mut evidence = gather(played, clues, failed);
        evidence.game = played.detail.as_ref().and_then(|detail| detail.record());
        locked(&self.0).insert(index, evidence.size());
        Some(Box::new(evidence))
    }
}

/// The evidence of the case that a submission's verdict is about. `None` if there is nothing to show
/// besides a game, which the outcome holds itself. `path` is the transcript's, if it was read from a file.
pub(super) fn deciding_evidence(
    problem: &Arc<dyn Problem>,
    played: &Played,
    path: &Path,
    attempt: &mut Attempt<'_>,
) -> Option<Box<Evidence>> {
    let clues = problem.clues(played);
    let mut failed = clues.wrong_line;
    if failed.is_none()
        && problem.is_external()
        && played.ruling.verdict == Verdict::Wa
        && is_in_doubt(played)
    {
        failed = search_failed_line(problem, played, path, attempt);
    }
    let failed = failed.or(guess_failed_line(played, &clues));
    let evidence = gather(played, clues, failed);
    (evidence != Evidence::default()).then(|| Box::new(evidence))
}

fn gather(played: &Played, clues: Clues, failed: Option<FailedLine>) -> Evidence {
    let passes = clues.passes.as_ref().unwrap_or(&played.transcript.passes);
    let is_game = played.detail.as_ref().is_some_and(|detail| detail.record().is_some());
    let mut evidence = Evidence::default();
    if !is_game {
        evidence = Evidence::of_dialogue(&DialogueView::of_passes(passes, failed, played.unheard()));
    }
    evidence.input = clues.input;
    evidence.stderr = passes.iter().map(|pass| &*pass.end.stderr).collect();
    let judge_ends = passes.iter().filter_map(|pass| pass.judge_end.as_ref());
    evidence.judge_stderr = judge_ends.map(|end| &*end.stderr).collect();
    evidence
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

/// The likeliest line, for a judge that has not said which.
fn guess_failed_line(played: &Played, clues: &Clues) -> Option<FailedLine> {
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

/// Bisects for the fewest lines of the output that draw the same complaint from the judge.
fn search_failed_line(
    problem: &Arc<dyn Problem>,
    played: &Played,
    path: &Path,
    attempt: &mut Attempt<'_>,
) -> Option<FailedLine> {
    let (output, started) = (heard_output(played), Instant::now());
    let mut line_ends = vec![0];
    line_ends.extend((1..=output.len()).filter(|&end| output[end - 1] == b'\n' || end == output.len()));
    (attempt.judge_time_limit, attempt.listener) = (Some(PROBE_TIME), None);
    let mut complains_alike = |lines: usize| {
        let shorter = with_output(&played.transcript, &output[..line_ends[lines]]);
        let ruling = problem.clone().review(shorter, path, attempt).ok()?.ruling;
        let is_alike = ruling.is_like(&played.ruling)
            && ruling.message.lines().next() == played.ruling.message.lines().next();
        (started.elapsed() < SEARCH_TIME).then_some(is_alike)
    };
    let (mut too_few, mut enough) = (0, line_ends.len() - 1);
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
    Some(FailedLine { offset: line_ends[too_few], remark: REJECTED_HERE })
}

/// The transcript, had the contestant printed only `output` in its last pass and then exited.
fn with_output(transcript: &Transcript, output: &[u8]) -> Transcript {
    let mut dialogue = Dialogue::default();
    dialogue.push(Speech { side: Side::Contestant, bytes: output, micros: 0, line: 0 });
    let mut passes = transcript.passes[..transcript.passes.len() - 1].to_vec();
    passes.push(Pass::new(dialogue, ProcessEnd::clean()));
    Transcript { header: transcript.header.clone(), passes, recorded: None }
}
