//! Gathers what a report shows of a failing case.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use orak_model::results::{DialogueView, Evidence, FailedLine, has_room_after};
use orak_model::sync::locked;

use super::failed_line::{evident_failed_line, find_failed_line};
use crate::problem::{Attempt, Clues, Played, Problem};

/// The sizes of the evidence that one submission's cases have so far, by their index.
#[derive(Default)]
pub(super) struct EvidenceTaken(Mutex<BTreeMap<usize, usize>>);

impl EvidenceTaken {
    /// The evidence of a failing case, unless the cases before it have used up the room.
    pub(super) fn take(&self, problem: &dyn Problem, played: &Played, index: usize) -> Option<Box<Evidence>> {
        // Workers run ahead, so some of the earlier cases may yet be dropped. Counting only one in four
        // lets in more than a report keeps, and `Outcome::limit_evidence` then makes the exact choice.
        if !has_room_after(locked(&self.0).range(..index).map(|(_, size)| *size).skip(3).step_by(4)) {
            return None;
        }
        let clues = problem.clues(played);
        let failed = evident_failed_line(played, &clues);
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
    let failed = find_failed_line(problem, played, &clues, path, attempt);
    let evidence = gather(played, clues, failed);
    (evidence != Evidence::default()).then(|| Box::new(evidence))
}

pub(super) fn gather(played: &Played, clues: Clues, failed: Option<FailedLine>) -> Evidence {
    let passes = clues.passes.as_ref().unwrap_or(&played.transcript.passes);
    let is_game = played.detail.as_ref().is_some_and(|detail| detail.record().is_some());
    let mut evidence = Evidence::default();
    if !is_game {
        evidence = Evidence::of_dialogue(&DialogueView::of_passes(passes, failed, played.unheard()));
    }
    evidence.input = clues.input;
    if let Some(input) = &played.later_input {
        evidence.later_pass = Some(passes.len());
        evidence.later_input.clone_from(input);
    }
    evidence.stderr = passes.iter().map(|pass| &*pass.end.stderr).collect();
    let judge_ends = passes.iter().filter_map(|pass| pass.judge_end.as_ref());
    evidence.judge_stderr = judge_ends.map(|end| &*end.stderr).collect();
    evidence
}
