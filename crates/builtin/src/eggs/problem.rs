//! The egg game as a problem: which games a selection asks for.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_build::reference_solver;
use orak_exec::Invocation;
use orak_files::shown;
use orak_formats::Terms;
use orak_games::eggs::Position;
use orak_judge::problem::{
    Attempt, Case, Explorable, Exploration, OwnSelection, Plan, Played, Problem, ProblemKind, Selection,
};
use orak_model::transcript::Transcript;
use orak_opponents::{Game, Strategy, repeated, seeded_suite, selection, stress_game};

use super::Table;
use super::cases::EggCase;
use super::exploration::EveryGame;
use crate::Builtin;

const MOST_GAMES: usize = 1_000_000;

/// Which egg games to play.
#[derive(Debug, Default, PartialEq)]
pub struct EggSelection {
    /// Only games with these numbers of baskets.
    pub sizes: Vec<usize>,
    pub opponents: Vec<String>,
    /// One game, with these moves for Jooyoung.
    pub moves: Option<Vec<String>>,
}

impl OwnSelection for EggSelection {
    fn moves(&self) -> Option<&[String]> {
        self.moves.as_deref()
    }
}

pub(crate) struct EggProblem {
    pub(crate) terms: Terms,
}

impl Explorable for EggProblem {
    fn exploration(&self, max_n: usize, seed: u64) -> Result<Arc<dyn Exploration>> {
        Ok(Arc::new(EveryGame::up_to(max_n, seed)?))
    }
}

impl Problem for EggProblem {
    fn name(&self) -> &str {
        Builtin::Eggs.id()
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn kind(&self) -> ProblemKind<'_> {
        ProblemKind::Builtin
    }

    fn plan(self: Arc<Self>, selection: &Selection, seed: u64) -> Result<Plan> {
        selection.refuse_input(self.name())?;
        selection.refuse_uniform(self.name())?;
        games(selection, seed)
    }

    fn explorable(&self) -> Option<&dyn Explorable> {
        Some(self)
    }

    fn review(self: Arc<Self>, transcript: Transcript, _: &Path, _: &mut Attempt<'_>) -> Result<Played> {
        Builtin::Eggs.review(transcript)
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>> {
        let seed = transcript.header.seed;
        let played = Builtin::Eggs.review(transcript)?;
        let table = Table::of(&played).context("it holds no game")?;
        Ok(Arc::new(EggCase::echo(&shown(path), table.referee().clone(), seed)))
    }

    fn reference_solver(&self) -> Result<Option<Invocation>> {
        reference_solver(self.name()).map(Some)
    }
}

fn games(wanted: &Selection, seed: u64) -> Result<Plan> {
    let eggs = wanted.own.clone().and_then(|own| (own as Arc<dyn Any + Send + Sync>).downcast().ok());
    let eggs: Arc<EggSelection> = eggs.unwrap_or_default();
    let sizes = eggs.sizes.clone();
    let strategies = eggs.opponents.iter().map(|name| name.parse()).collect::<Result<Vec<Strategy>, _>>()?;
    for &n in &sizes {
        Position::new(n)?;
    }
    if let Some(moves) = &eggs.moves {
        let [n] = sizes[..] else { bail!("--moves needs one --n") };
        return Ok(Plan::of([EggCase::scripted(n, moves, seed)?]));
    }
    if let Some(time) = wanted.stress {
        let fresh = move |round| -> Arc<dyn Case> {
            Arc::new(EggCase::new(stress_game(&sizes, &strategies, seed, round), seed))
        };
        return Ok(Plan::Stress(Arc::new(fresh), time));
    }
    let rounds = wanted.games.unwrap_or(1);
    let games = if sizes.is_empty() && strategies.is_empty() {
        with_a_large_game_early(seeded_suite(seed))
    } else {
        selection(&sizes, &strategies)
    };
    ensure!(
        rounds == 1 || games.len().saturating_mul(rounds) <= MOST_GAMES,
        "that is more than {MOST_GAMES} games; --stress plays without end"
    );
    Ok(Plan::of(repeated(games, rounds).into_iter().map(|game| EggCase::new(game, seed))))
}

/// A slow solution should not have to win a thousand games first. Most other mistakes show on the rings before it.
fn with_a_large_game_early(mut games: Vec<Game>) -> Vec<Game> {
    const SMALL_RING: usize = 20;
    let longest = Game::new(*orak_games::eggs::SIZES.end(), Strategy::PATIENT);
    if let Some(place) = games.iter().position(|game| *game == longest) {
        let early = games.partition_point(|game| game.n <= SMALL_RING);
        games[early..=place].rotate_right(1);
    }
    games
}
