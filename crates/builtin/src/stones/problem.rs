//! A stone game as a problem: which tests a selection asks for.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use orak_build::reference_solver;
use orak_exec::Invocation;
use orak_files::shown;
use orak_formats::Terms;
use orak_games::stones::StoneGame;
use orak_judge::problem::{Attempt, Case, Clues, Plan, Played, Problem, ProblemKind, Selection};
use orak_model::transcript::Transcript;

use super::{StoneCase, read_input};
use crate::Builtin;

pub(crate) struct StoneProblem {
    pub(crate) builtin: Builtin,
    pub(crate) game: StoneGame,
    pub(crate) terms: Terms,
}

impl Problem for StoneProblem {
    fn name(&self) -> &str {
        self.builtin.id()
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn kind(&self) -> ProblemKind<'_> {
        ProblemKind::Builtin
    }

    fn plan(self: Arc<Self>, selection: &Selection, seed: u64) -> Result<Plan> {
        selection.refuse_games(self.name())?;
        let game = self.game;
        Ok(if let Some(input) = &selection.input {
            Plan::of([StoneCase::listed(game, "input", read_input(game, input)?, seed)])
        } else if let Some(time) = selection.stress {
            let fresh = move |round| -> Arc<dyn Case> {
                Arc::new(StoneCase::generated(game, game.varied(round), seed))
            };
            Plan::Stress(Arc::new(fresh), time)
        } else {
            Plan::of(game.suite().into_iter().map(|test| StoneCase::generated(game, test, seed)))
        })
    }

    fn review(self: Arc<Self>, transcript: Transcript, _: &Path, _: &mut Attempt<'_>) -> Result<Played> {
        self.builtin.review(transcript)
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>> {
        Ok(Arc::new(StoneCase::recorded(self.game, &shown(path), &transcript)?))
    }

    fn clues(&self, played: &Played) -> Clues {
        super::clues::clues(self.game, played)
    }

    fn reference_solver(&self) -> Result<Option<Invocation>> {
        reference_solver(self.name()).map(Some)
    }
}
