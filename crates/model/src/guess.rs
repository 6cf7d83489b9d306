//! What orak had to work out for itself, where a verdict depends on the answer.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A guess that bears on a verdict. The report shows each one, so that a wrong one can be put right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Guess {
    /// The problem's name or the file's path.
    pub about: String,
    /// What was taken to be so, such as `it is Python 2`.
    pub guess: String,
    /// What speaks for it, such as `only Python 2 compiles it`.
    pub evidence: String,
    /// The flag that settles it, such as `--lang`.
    pub flag: String,
}

impl fmt::Display for Guess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { about, guess, evidence, flag } = self;
        write!(out, "{about}: {guess}, as {evidence}. To say otherwise: {flag}")
    }
}
