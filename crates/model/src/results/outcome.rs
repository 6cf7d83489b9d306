//! One submission's result.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::draws::{NamedDraw, NearLimit};
use super::evidence::Evidence;
use super::losses::Losses;
use super::rule::Rule;
use super::stored_scheme::StoredScheme;
use crate::scoring::GroupResult;
use crate::{Limits, Verdict};

/// One submission's result on one problem, as a report stores it. [`Outcome::new`] works it out.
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
    /// Tells apart failures of one verdict, for a baseline. Equal for the same fault on any input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// False if cases were left out that could have changed the verdict.
    #[serde(default)]
    pub complete: bool,
    /// For a problem with scores, once every case that counts has been played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// `None` where the score is unbounded, or where a lower one is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// The score per case, where it is the sum of a judge's unbounded scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean_score: Option<f64>,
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
    pub scheme: Option<Box<StoredScheme>>,
    /// Under `check`: a verdict's code, `rejected`, or a package's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// How the result differs from what was expected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    /// The recipe whose allowance it got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// Those of its compiler's warnings that mean a bug.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<String>,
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
    pub planned_cases: usize,
    #[serde(default)]
    pub keep_going: bool,
    /// The smallest failing case that was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The game that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<GameRecord>,
    /// The dialogue, the input and the stderr of the case that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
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
    pub index: u32,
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
    /// For a game of a short judge or a generator: its first draw, which is usually its size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// The number of lines that the contestant sent. `None` for a batch problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchanges: Option<u32>,
    /// The CPU time of the interactor or the validator, if a program judged it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_cpu_ms: Option<f32>,
    /// For a short judge that asserts a limit on a counter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_limit: Option<Box<NearLimit>>,
    /// What the problem's own judge said, also if it accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_message: Option<Box<str>>,
    /// Where its transcript was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Box<str>>,
    /// A validator's `judgemessage.txt`, where a rule asks about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<Box<str>>,
    /// For a failing case other than the one that the outcome's own evidence shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// The failing case that a report shows or, if there is none, the game with the lowest score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Counterexample {
    /// Its size, or the query that was answered wrongly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// What a short judge or a generator drew for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub draws: Vec<NamedDraw>,
    /// Where its transcript was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// Whether it is smaller than the case that failed first.
    #[serde(default)]
    pub shrunk: bool,
    /// How it went when it was played again, unless it was lost every time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replays: Option<Losses>,
    /// If orak steered its draws: how games with plain random draws went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uniform: Option<Losses>,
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
pub struct Explored {
    /// The size. A judge's first draw stands in for it, and may be negative or real.
    pub n: Number,
    /// The judge's own name for that draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How many were played.
    pub games: u64,
    /// What they show.
    pub status: ExplorationStatus,
}

/// What the games of one size show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExplorationStatus {
    /// Every game was played and won.
    Complete,
    /// One was lost.
    Refuted,
    /// The games were won, but the same game may go otherwise next time.
    Nondeterministic,
    /// Some were not played.
    Unfinished,
}

impl fmt::Display for ExplorationStatus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

impl Explored {
    pub fn new(n: usize, games: u64, status: ExplorationStatus) -> Self {
        Self { n: n.into(), name: None, games, status }
    }

    /// The row for one value of a judge's first draw.
    pub fn of_draw(name: Option<String>, value: &str, games: u64, status: ExplorationStatus) -> Self {
        Self { n: value.parse().unwrap_or(0.into()), name, games, status }
    }
}

/// A game of 28697 as a report keeps it. The referee works out the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    pub n: usize,
    /// What both sides said after n, in turn order, with a space between words.
    pub words: String,
}

impl CaseResult {
    /// Of the failing cases, the lowest decides the verdict: the earliest, except that a fault of the
    /// problem's must not hide behind a contestant's.
    pub fn rank(&self) -> (bool, u32) {
        (self.verdict != Verdict::Je, self.index)
    }
}

impl Outcome {
    /// The first line of the message.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or("")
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

    /// The first of the cases that came nearest to a limit of the judge's.
    pub fn nearest_case(&self) -> Option<&CaseResult> {
        let shares = self.cases.iter().filter_map(|case| Some((case, case.near_limit.as_ref()?)));
        let shares = shares.map(|(case, near)| (case, near.used / near.limit));
        shares.rev().max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(case, _)| case)
    }

    /// Drops the cases that the text report does not mention, to save memory.
    pub fn forget_passed_cases(&mut self) {
        let mentioned = [self.busiest_case(), self.nearest_case()].map(|case| case.map(|case| case.index));
        self.cases.retain(|case| case.verdict != Verdict::Ac || mentioned.contains(&Some(case.index)));
    }

    /// Whether the problem was at fault before any case could be played, as when its tests cannot be made.
    pub fn never_started(&self) -> bool {
        self.verdict == Verdict::Je && self.cases.is_empty() && !self.complete
    }
}
