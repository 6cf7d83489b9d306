//! Playing every game that a problem allows. Which game comes next depends on how the last one
//! went, so the problem leads, and the session only plays what it is given.

use std::sync::Arc;

use anyhow::Result;
use orak_exec::{Worker, WorkerPool};
use orak_model::results::Explored;

use super::{Case, Played};

pub trait Explorable {
    /// Every game up to a size.
    fn exploration(&self, max_n: usize, seed: u64) -> Result<Arc<dyn Exploration>>;
}

pub trait Exploration: Send + Sync {
    /// Stops at the first failure. An interruption is no error: the coverage is then not complete.
    fn explore(&self, player: &dyn Player, worker: &mut Worker) -> Result<Coverage>;
}

/// Plays cases against one contestant, and keeps the progress and the peaks of time and memory.
pub trait Player: Sync {
    fn play(&self, case: &dyn Case, worker: &mut Worker) -> Result<Played>;

    /// Tells the progress bar about how many games are still to come.
    fn expect(&self, games: usize);

    /// Tells the user that what they asked for cannot be done.
    fn give_up(&self, reason: &str);

    /// For spreading the games over the cores.
    fn workers(&self) -> &WorkerPool;
}

/// What an exploration covered, and what it found.
pub struct Coverage {
    pub rows: Vec<Explored>,
    pub is_complete: bool,
    /// What may be claimed, if there is no failure.
    pub summary: String,
    pub failure: Option<(Arc<dyn Case>, Played)>,
}
