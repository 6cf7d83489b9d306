//! How a stub reaches the manager, where the task does not say. Versions of TPS differ in that.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Mutex;

use anyhow::Result;
use orak_build::Guesses;
use orak_exec::observe_wiring;
use orak_model::sync::locked;
use orak_model::{Guess, Wiring};

use crate::problem::Attempt;

/// Each program is tried by itself, so that no submission can mislead orak about another.
pub(super) struct StubWirings {
    problem: String,
    guesses: Guesses,
    by_command: Mutex<HashMap<Vec<OsString>, Wiring>>,
}

impl StubWirings {
    pub(super) fn new(problem: &str, guesses: &Guesses) -> Self {
        Self { problem: problem.into(), guesses: guesses.clone(), by_command: Mutex::default() }
    }

    /// That of the contestant of `attempt`, which runs as so many processes.
    pub(super) fn of(&self, attempt: &mut Attempt<'_>, processes: usize) -> Result<Wiring> {
        let program = &attempt.program.invocation;
        if let Some(&known) = locked(&self.by_command).get(&program.arguments) {
            return Ok(known);
        }
        let number = (processes > 1).then_some("0");
        let observed = observe_wiring(attempt.worker.contestant()?, program, number, attempt.limits)?;
        // A stub that takes its first argument for its number may die of the pipe's name before it reads.
        let wiring = observed.unwrap_or(Wiring::Stdio);
        let (guess, evidence, flag) = match wiring {
            Wiring::Fifos => (
                "its stub talks through named pipes",
                "it used those that it was offered",
                "--user-io std_io",
            ),
            Wiring::Stdio => (
                "its stub talks through stdin and stdout",
                "it left the named pipes that it was offered alone",
                "--user-io fifo_io",
            ),
        };
        self.guesses.add(Guess {
            about: self.problem.clone(),
            guess: guess.into(),
            evidence: evidence.into(),
            flag: flag.into(),
        });
        locked(&self.by_command).insert(program.arguments.clone(), wiring);
        Ok(wiring)
    }
}
