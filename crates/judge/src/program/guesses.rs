//! Gathers guesses from all parts of a command.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::model::Guess;
use crate::sync::locked;

/// The guesses for the report, each kept once. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Guesses(Arc<Mutex<BTreeSet<Guess>>>);

impl Guesses {
    pub(crate) fn add(&self, guess: Guess) {
        locked(&self.0).insert(guess);
    }

    pub(crate) fn take(&self) -> BTreeSet<Guess> {
        std::mem::take(&mut locked(&self.0))
    }
}
