//! How strong a package's tests are. Nothing here fails a check.

use serde::{Deserialize, Serialize};

use super::{Commands, Outcome, Report};
use crate::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestStrength {
    pub problem: String,
    /// Sets of tests that have the same files and arguments.
    pub equal_tests: Vec<Vec<String>>,
    pub caught_once: Vec<CaughtOnce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question_room: Option<QuestionRoom>,
    /// Under `--generator`: the wrong solutions that pass every test.
    pub survivors: Vec<Survivor>,
}

/// A wrong solution that fails only one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaughtOnce {
    pub submission: String,
    pub case: String,
}

/// How far a right solution is from the judge's limit on questions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QuestionRoom {
    pub submission: String,
    pub case: String,
    /// The lines that it sends.
    pub exchanges: usize,
    /// How often it could repeat a question and still be accepted in full.
    pub spare: usize,
}

/// The search for a test that beats one wrong solution.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub submission: String,
    /// On the generated tests. AC if none beat it.
    pub verdict: Verdict,
    pub message: String,
    /// Where the input that beats it was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<Commands>,
}

impl Outcome {
    /// Whether it was to be accepted, and has passed every case that it played with a full score.
    pub fn is_right_solution(&self) -> bool {
        self.expected == Some(Verdict::Ac.to_string()) && self.mismatch.is_none() && self.has_passed_all()
    }

    pub fn has_passed_all(&self) -> bool {
        self.verdict == Verdict::Ac && !self.is_partial() && self.first_failure().is_none()
    }
}

impl Report {
    /// The results of a problem's right solutions, without those of transcripts.
    pub fn right_solutions_of<'a>(&'a self, problem: &'a str) -> impl Iterator<Item = &'a Outcome> {
        let was_run = |outcome: &Outcome| outcome.language.is_some();
        self.results
            .iter()
            .filter(move |own| own.problem == problem && own.is_right_solution() && was_run(own))
    }
}
