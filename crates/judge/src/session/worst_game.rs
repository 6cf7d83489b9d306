//! The game that sets the score of a submission that lost none, under a short judge that gives scores.

use std::sync::Mutex;

use anyhow::Result;
use orak_exec::Worker;
use orak_exec::interrupt::unless_interrupted;
use orak_files::shown;
use orak_model::results::{CaseResult, Counterexample, Explanation};
use orak_model::sync::locked;

use super::play::{PlayedCase, SubmissionRun};
use crate::problem::{Attempt, StepCheck};

/// Of the games with the lowest score, the first.
#[derive(Default)]
pub(super) struct WorstGame(Mutex<Option<(CaseResult, PlayedCase)>>);

impl WorstGame {
    pub(super) fn offer(&self, result: &CaseResult, game: PlayedCase) {
        let mut worst = locked(&self.0);
        if worst
            .as_ref()
            .is_none_or(|(so_far, _)| (result.score, result.index) < (so_far.score, so_far.index))
        {
            *worst = Some((result.clone(), game));
        }
    }

    /// Shrinks it to a game with the same score, and saves that. `None` if every game got full marks.
    pub(super) fn explain(
        &self,
        run: &SubmissionRun<'_>,
        worker: &mut Worker,
    ) -> Result<Option<Explanation>> {
        let Some((_, PlayedCase { case, played })) = locked(&self.0).take() else { return Ok(None) };
        let mut shrunk = None;
        if let Some(shrinkable) = case.shrinkable()
            && !run.facilities.options.no_shrink
        {
            let _shrinking = run.facilities.progress.start_shrinking();
            let mut attempt = Attempt { listener: None, ..run.attempt(worker) };
            let smaller = shrinkable.shrink(&played, &mut StepCheck::default(), &mut attempt);
            shrunk = unless_interrupted(smaller)?.flatten();
        }
        let is_shrunk = shrunk.is_some();
        let mut smallest = shrunk.map_or(played, |smaller| smaller.played);
        let transcript = run.write_transcript(&mut smallest, &format!("{}/worst", case.file_stem()));
        let mut told = run.describe(&smallest, worker);
        told.counterexample = Some(Counterexample {
            transcript: transcript.as_deref().map(shown),
            shrunk: is_shrunk,
            ..smallest.counterexample()
        });
        told.commands = run.commands(&*case, transcript.as_deref());
        Ok(Some(told))
    }
}
