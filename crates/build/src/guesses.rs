//! Gathers guesses from all parts of a command.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use orak_model::Guess;
use orak_model::sync::locked;

/// The guesses for the report, each kept once. Clones share them.
#[derive(Clone, Default)]
pub struct Guesses(Arc<Mutex<BTreeSet<Guess>>>);

impl Guesses {
    pub fn add(&self, guess: Guess) {
        locked(&self.0).insert(guess);
    }

    pub fn take(&self) -> BTreeSet<Guess> {
        std::mem::take(&mut locked(&self.0))
    }
}
