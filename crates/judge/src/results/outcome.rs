//! One submission's result.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::evidence::Evidence;
use super::expectation::Expectation;
use super::rule::Rule;
use crate::model::{Limits, Verdict};
use crate::scoring::{GroupResult, Scheme};
use crate::text::counted;

/// One submission's result on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The name of the problem.
    pub problem: String,
    /// Its path, its command, or `reference`.
    pub submission: String,
    /// That of its first failing case, or AC.
    pub verdict: Verdict,
    /// Its first line stands alone.
    pub message: String,
    /// False if cases were left out that could have changed the verdict.
    #[serde(default)]
    pub complete: bool,
    /// For a problem with scores, once every case that counts has been played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// `None` where the score is unbounded, or where a lower one is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// The problem asks for the lowest score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    /// The groups whose result is known, each before its subgroups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The verdict by the format's rules for groups, which may accept a submission that fails some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) graded_verdict: Option<Verdict>,
    /// How its cases add up. Only the report of a shard keeps this, for `merge`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scheme: Option<Arc<Scheme>>,
    /// Under `check`: a verdict's code, `rejected`, or a package's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rules: Vec<Rule>,
    /// How the result differs from what was expected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    /// The recipe whose allowance it got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The limits that it ran under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    /// The most of any case.
    #[serde(default)]
    pub cpu_ms: f32,
    /// The most of any case.
    #[serde(default)]
    pub memory_kib: u32,
    /// Whether a case took more than 80% of the time limit.
    #[serde(default)]
    pub close_to_limit: bool,
    /// The cases asked for, over all shards.
    #[serde(default)]
    pub(crate) planned_cases: usize,
    #[serde(default)]
    pub(crate) keep_going: bool,
    /// The smallest failing case that was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The game that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<GameRecord>,
    /// The dialogue, the input and the stderr of the case that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// The end of a dialogue that is no game. It is not stored, as `evidence` holds more.
    #[serde(skip)]
    pub last_lines: Vec<String>,
    /// How to see the failure again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<Commands>,
    /// For `explore`: what was covered at each size.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exploration: Vec<Explored>,
    /// In suite order.
    pub cases: Vec<CaseResult>,
}

/// The result of one case. It is compact, because a class of 500 has 400,000 of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// As `--case` matches it.
    pub name: Arc<str>,
    /// Its place in the suite, from 0.
    #[serde(default)]
    pub(crate) index: u32,
    /// The verdict on this case alone.
    pub verdict: Verdict,
    /// The reason for it.
    pub message: Box<str>,
    /// As the problem's format defines it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// It was accepted, for less than it is worth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The CPU time of its slowest pass.
    pub cpu_ms: f32,
    /// The time that all its passes took.
    pub wall_ms: f32,
    /// The peak of its resident memory.
    pub memory_kib: u32,
    /// The number of lines that the contestant sent. `None` for a batch problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchanges: Option<u32>,
    /// The CPU time of the interactor or the validator, if a program judged it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_cpu_ms: Option<f32>,
    /// What the problem's own judge said, also if it accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_message: Option<Box<str>>,
    /// Where its transcript was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Box<str>>,
    /// A validator's `judgemessage.txt`, where a rule asks about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) feedback: Option<Box<str>>,
    /// For a failing case other than the one that the outcome's own evidence shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// The failing case that a report shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// Its size, or the query that was answered wrongly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// Where its transcript was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// Whether it is smaller than the case that failed first.
    #[serde(default)]
    pub shrunk: bool,
}

/// Commands to paste into a shell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commands {
    /// Prints the transcript.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show: Option<String>,
    /// Referees the transcript again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// Plays the case again against the submission as it then is.
    pub repeat: String,
}

/// The games of one size.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredRow", from = "StoredRow")]
pub struct Explored {
    /// The size, or 0 for a judge's first draw that is no count. [`Self::size`] has it in any case.
    pub n: usize,
    /// How many were played.
    pub games: u64,
    /// `complete`, `refuted`, `nondeterministic` or `unfinished`.
    pub status: String,
    size: Number,
}

/// An [`Explored`] in a file, where `n` may be any number.
#[derive(Serialize, Deserialize)]
struct StoredRow {
    n: Number,
    games: u64,
    status: String,
}

impl From<Explored> for StoredRow {
    fn from(Explored { size, games, status, .. }: Explored) -> Self {
        Self { n: size, games, status }
    }
}

impl From<StoredRow> for Explored {
    fn from(StoredRow { n, games, status }: StoredRow) -> Self {
        Self { n: n.as_u64().unwrap_or(0) as usize, games, status, size: n }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExplorationStatus {
    /// Every game was played and won.
    Complete,
    Refuted,
    /// The games were won, but the same game may go otherwise next time.
    Nondeterministic,
    Unfinished,
}

impl Explored {
    pub(crate) fn new(n: usize, games: u64, status: ExplorationStatus) -> Self {
        let status = match status {
            ExplorationStatus::Complete => "complete",
            ExplorationStatus::Refuted => "refuted",
            ExplorationStatus::Nondeterministic => "nondeterministic",
            ExplorationStatus::Unfinished => "unfinished",
        };
        Self { n, games, status: status.into(), size: n.into() }
    }

    /// The row for one value of a judge's first draw, which may be negative or real.
    pub(crate) fn of_draw(value: &str, games: u64, status: ExplorationStatus) -> Self {
        let status = Self::new(0, games, status).status;
        StoredRow { n: value.parse().unwrap_or(0.into()), games, status }.into()
    }

    /// The size, as text.
    pub fn size(&self) -> String {
        self.size.to_string()
    }
}

/// A game of 28697 as a report keeps it. [`Self::view`] works out the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    pub(crate) n: usize,
    /// What both sides said after n, in turn order, with a space between words.
    pub(crate) words: String,
}

/// How much of a problem's suite the user asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    WholeSuite,
    Narrowed,
}

/// The lowest decides a submission's verdict: the earliest failure, except that among all cases a
/// fault of the problem's must not hide behind a contestant's.
pub(crate) fn failure_rank(keep_going: bool, verdict: Verdict, index: usize) -> (bool, usize) {
    (!keep_going || verdict != Verdict::Je, index)
}

impl Outcome {
    /// Accepted, until a case says otherwise.
    pub(crate) fn new(problem: &str, submission: &str) -> Self {
        Self {
            problem: problem.into(),
            submission: submission.into(),
            verdict: Verdict::Ac,
            message: String::new(),
            complete: true,
            score: None,
            max_score: None,
            lower_is_better: false,
            groups: Vec::new(),
            graded_verdict: None,
            scheme: None,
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
            evidence: None,
            last_lines: Vec::new(),
            commands: None,
            exploration: Vec::new(),
            cases: Vec::new(),
        }
    }

    /// The first line of the message.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or("")
    }

    /// How many cases it was to run, over all shards.
    pub fn planned_cases(&self) -> usize {
        self.planned_cases
    }

    /// The case that the verdict is about: the first that got it, or else the first that was not accepted.
    pub fn first_failure(&self) -> Option<&CaseResult> {
        let mut failures = self.cases.iter().filter(|case| case.verdict != Verdict::Ac);
        failures.clone().find(|case| case.verdict == self.verdict).or_else(|| failures.next())
    }

    /// The first of the cases with the most exchanges or, for a batch problem, with a judge's message.
    pub fn busiest_case(&self) -> Option<&CaseResult> {
        let telling =
            self.cases.iter().filter(|case| case.exchanges.is_some() || case.judge_message.is_some());
        telling.rev().max_by_key(|case| case.exchanges)
    }

    /// Drops the cases that the text report does not mention, to save memory.
    pub(crate) fn forget_passed_cases(&mut self) {
        let busiest = self.busiest_case().map(|case| case.index);
        self.cases.retain(|case| case.verdict != Verdict::Ac || Some(case.index) == busiest);
    }

    pub(crate) fn expect(&mut self, expectation: Option<Expectation>) {
        if let Some(Expectation { expected, rules }) = expectation {
            (self.expected, self.rules) = (Some(expected.to_string()), rules);
        }
    }

    /// Raises the peaks to these measurements.
    pub(crate) fn measure(&mut self, cpu_ms: f32, memory_kib: u32) {
        (self.cpu_ms, self.memory_kib) = (self.cpu_ms.max(cpu_ms), self.memory_kib.max(memory_kib));
        self.close_to_limit = !matches!(self.verdict, Verdict::Tle | Verdict::Mle)
            && self.limits.is_some_and(|limits| limits.is_close(self.cpu_ms.into()));
    }

    /// Whether the problem was at fault before any case could be played, as when its tests cannot be made.
    pub(crate) fn never_started(&self) -> bool {
        self.verdict == Verdict::Je && self.cases.is_empty() && !self.complete
    }

    /// Works out what follows from the cases, which must be in suite order.
    pub(crate) fn sum_up(&mut self, scope: Scope) {
        let played = self.cases.len();
        let in_order = self.cases.iter().zip(0..).all(|(case, index)| case.index == index);
        let has_all_that_count = if self.scheme.is_some() {
            self.score.is_some()
        } else {
            self.verdict != Verdict::Ac && in_order
        };
        let is_settled = has_all_that_count && !self.keep_going && played > 0;
        self.complete = scope == Scope::WholeSuite
            && (played == self.planned_cases || is_settled || self.verdict == Verdict::Ce);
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
