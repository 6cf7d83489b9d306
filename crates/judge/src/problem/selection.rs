//! Which cases the user wants, and what a problem makes of that.

use std::any::Any;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use orak_model::results::Shard;

use super::{Case, CaseList, Exploration};

/// Which cases to play. The default is the whole suite.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// What only one problem understands.
    pub own: Option<Arc<dyn OwnSelection>>,
    /// How many of each game.
    pub games: Option<usize>,
    /// One batch input of the user's own.
    pub input: Option<PathBuf>,
    /// Only cases whose names match one of these patterns.
    pub case_globs: Vec<String>,
    /// Fresh cases, until one fails or this time is up.
    pub stress: Option<Duration>,
    /// A script's draws are plain random, and none is steered.
    pub uniform: bool,
}

/// The part of a [`Selection`] that one problem defines, and gets back by a downcast.
pub trait OwnSelection: Any + Debug + Send + Sync {
    /// The judge's moves, if the user dictates them. A case's name does not show them.
    fn moves(&self) -> Option<&[String]>;
}

/// What a submission is to play.
#[derive(Clone)]
pub enum Plan {
    Cases(Arc<CaseList>),
    /// Fresh cases by their number, from 1, until the time is up.
    Stress(Arc<dyn Fn(usize) -> Arc<dyn Case> + Send + Sync>, Duration),
    Explore(Arc<dyn Exploration>),
}

impl Plan {
    pub fn of(cases: impl IntoIterator<Item = impl Case + 'static>) -> Self {
        Self::Cases(Arc::new(cases.into_iter().map(|case| Arc::new(case) as Arc<dyn Case>).collect()))
    }

    /// How many cases fall to this shard; 0 if that cannot be known.
    pub fn share(&self, shard: Option<Shard>) -> usize {
        let Self::Cases(cases) = self else { return 0 };
        shard.unwrap_or(Shard::WHOLE).share_of(cases.len())
    }
}

/// The selection is about another problem. That is an error only if no other problem is being judged.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Misfit(pub(crate) String);

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        !self.is_narrowed() && self.games.is_none() && self.stress.is_none() && !self.uniform
    }

    /// Whether it picks some cases out of the suite, where `--games` and `--stress` only say how long to play.
    pub(crate) fn is_narrowed(&self) -> bool {
        self.own.is_some() || self.input.is_some() || !self.case_globs.is_empty()
    }

    pub fn refuse_uniform(&self, problem: &str) -> Result<()> {
        ensure!(!self.uniform, Misfit(format!("--uniform is for --judge and --generator, not {problem}")));
        Ok(())
    }

    /// Refuses the flags that pick games.
    pub fn refuse_games(&self, problem: &str) -> Result<()> {
        let reason = format!("--n, --opponent, --games and --moves are for 28697, not {problem}");
        ensure!(self.own.is_none() && self.games.is_none(), Misfit(reason));
        self.refuse_uniform(problem)
    }

    pub fn refuse_input(&self, problem: &str) -> Result<()> {
        let reason = format!("--input does not apply to {problem}, whose cases have no input files");
        ensure!(self.input.is_none(), Misfit(reason));
        Ok(())
    }

    /// For a problem that has only a fixed list of tests.
    pub(crate) fn refuse_other_cases(&self, problem: &str) -> Result<()> {
        self.refuse_games(problem)?;
        self.refuse_input(problem)?;
        let reason = format!("--stress needs a problem that can make fresh cases, which {problem} cannot");
        ensure!(self.stress.is_none(), Misfit(reason));
        Ok(())
    }
}
