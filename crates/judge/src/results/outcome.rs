//! One submission's result.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::expectation::{Expectation, Rule};
use crate::eggs::Game;
use crate::limits::Limits;
use crate::text::counted;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub problem: String,
    pub submission: String,
    pub verdict: Verdict,
    /// Its first line stands alone.
    pub message: String,
    /// False if cases were left out that could have changed the verdict.
    #[serde(default)]
    pub complete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rules: Vec<Rule>,
    /// How the result differs from what was expected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    /// The most of any case.
    #[serde(default)]
    pub cpu_ms: f32,
    #[serde(default)]
    pub memory_kib: u32,
    #[serde(default)]
    pub close_to_limit: bool,
    /// The cases asked for, over all shards.
    #[serde(default)]
    pub(crate) planned_cases: usize,
    #[serde(default)]
    pub(crate) keep_going: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The game that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    /// The end of any other dialogue. How two processes interleave varies, so it is not stored.
    #[serde(skip)]
    pub last_lines: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<Commands>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exploration: Vec<Explored>,
    pub cases: Vec<CaseResult>,
}

/// Compact, because a class of 500 has 400,000 of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: Arc<str>,
    /// Its place in the suite, from 0.
    #[serde(default)]
    pub(crate) index: u32,
    pub verdict: Verdict,
    pub message: Box<str>,
    pub cpu_ms: f32,
    pub wall_ms: f32,
    pub memory_kib: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Box<str>>,
    /// A validator's `judgemessage.txt`, where a rule asks about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) feedback: Option<Box<str>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// Whether it is smaller than the case that failed first.
    #[serde(default)]
    pub shrunk: bool,
}

/// Commands to paste into a shell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commands {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    pub repeat: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explored {
    pub n: usize,
    pub games: u64,
    /// `complete`, `refuted`, `nondeterministic` or `unfinished`.
    pub status: String,
}

/// The lowest decides a submission's verdict: the earliest failure, except that among all cases a
/// fault of the problem's must not hide behind a contestant's.
pub(crate) fn failure_rank(keep_going: bool, verdict: Verdict, index: usize) -> (bool, usize) {
    (!keep_going || verdict != Verdict::Je, index)
}

impl Outcome {
    pub(crate) fn new(problem: &str, submission: &str, verdict: Verdict, message: String) -> Self {
        Self {
            problem: problem.into(),
            submission: submission.into(),
            verdict,
            message,
            complete: true,
            expected: None,
            rules: Vec::new(),
            mismatch: None,
            language: None,
            limits: None,
            cpu_ms: 0.0,
            memory_kib: 0,
            close_to_limit: false,
            planned_cases: 0,
            keep_going: false,
            counterexample: None,
            game: None,
            last_lines: Vec::new(),
            commands: None,
            exploration: Vec::new(),
            cases: Vec::new(),
        }
    }

    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or("")
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Ac)
    }

    pub(crate) fn expect(&mut self, expectation: Option<Expectation>) {
        if let Some(Expectation { expected, rules }) = expectation {
            (self.expected, self.rules) = (Some(expected), rules);
        }
    }

    /// Raises the peaks to these measurements.
    pub(crate) fn measure(&mut self, cpu_ms: f32, memory_kib: u32) {
        (self.cpu_ms, self.memory_kib) = (self.cpu_ms.max(cpu_ms), self.memory_kib.max(memory_kib));
        self.close_to_limit = !matches!(self.verdict, Verdict::Tle | Verdict::Mle)
            && self.limits.is_some_and(|limits| limits.is_close(self.cpu_ms.into()));
    }

    /// Works out what follows from the cases, which must be in suite order. `narrowed`: the plan
    /// itself was only a part of the suite.
    pub(crate) fn sum_up(&mut self, narrowed: bool) {
        let played = self.cases.len();
        let in_order = self.cases.iter().zip(0..).all(|(case, index)| case.index == index);
        let is_settled = self.verdict != Verdict::Ac && !self.keep_going && in_order;
        self.complete =
            !narrowed && (played == self.planned_cases || is_settled || self.verdict == Verdict::Ce);
        (self.cpu_ms, self.memory_kib) = (0.0, 0);
        for index in 0..played {
            self.measure(self.cases[index].cpu_ms, self.cases[index].memory_kib);
        }
        if self.verdict == Verdict::Ac {
            self.message = match (self.complete, played == self.planned_cases) {
                (true, _) => format!("passed {}", counted(played, "case")),
                (false, true) => format!("passed the {} asked for", counted(played, "case")),
                (false, false) => format!(
                    "passed {played} of {}; the rest were not run",
                    counted(self.planned_cases, "case")
                ),
            };
            for case in self.cases.iter().filter(|case| !case.message.is_empty()) {
                self.message += &format!("\n{}: {}", case.name, case.message);
            }
        }
        self.mismatch = self.find_mismatch();
    }
}
