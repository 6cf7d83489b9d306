//! The report: the one value that every command yields and every output format shows.
//! Its JSON form is a promise to users; `docs/report.schema.json` describes it.

mod attack;
mod baseline;
mod basis;
mod diagnosis;
mod dialogue_view;
mod draws;
mod evidence;
mod expectation;
mod findings;
mod line_reader;
mod losses;
mod merge;
mod names;
mod outcome;
mod pairing;
mod relative_score;
mod rule;
mod score;
mod score_change;
mod stored_scheme;
mod strength;
mod transcript_view;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use self::attack::{Attack, Weakness, WeaknessKind};
pub use self::baseline::{BaselineDetails, Change, Comparison};
pub use self::basis::ShardBasis;
pub use self::diagnosis::{Diagnosis, Toolchain};
pub use self::dialogue_view::{DialogueView, LineView, Speaker};
pub use self::draws::{NamedDraw, NearLimit};
pub use self::evidence::{Evidence, INPUT_BYTES, has_room_after};
pub use self::expectation::{Expectation, Expected, VERDICT_FOLDERS};
pub use self::findings::{Assignment, Explanation, ExploredGames, Findings, Peaks};
pub use self::line_reader::FailedLine;
pub use self::losses::Losses;
pub use self::merge::merge;
pub use self::names::{Named, ProblemNames, composed};
pub use self::outcome::{
    CaseResult, Commands, Counterexample, ExplorationStatus, Explored, GameRecord, Outcome,
};
pub use self::pairing::shared_folder;
pub use self::relative_score::{RelativeCase, RelativeScore};
pub use self::rule::{Demand, PackageVerdict, Rule};
pub use self::score_change::{CaseScoreChange, ScoreChange};
pub use self::strength::{CaughtOnce, QuestionRoom, Survivor, TestStrength};
pub use self::transcript_view::TranscriptView;
use crate::{Guess, Verdict};

const FORMAT: &str = "orak-report";
const VERSION: u64 = 1;

/// The results of one command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    format: String,
    version: u64,
    /// A merged report keeps that of its shards.
    #[serde(default)]
    pub command: CommandKind,
    /// The value of `--seed`.
    pub seed: u64,
    /// The part of the run that this is, if it is one.
    pub shard: Option<Shard>,
    /// False for a part of a run, so that a part never reads as a full AC.
    pub complete: bool,
    /// Whether Ctrl-C cut it short.
    #[serde(default)]
    pub interrupted: bool,
    /// Only some cases were asked for.
    #[serde(default)]
    pub narrowed: bool,
    /// Equal for runs of the same cases on the same submissions with the same options.
    #[serde(default)]
    pub plan: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<ShardBasis>,
    /// `None` if nothing was run.
    #[serde(default)]
    pub sandbox: Option<SandboxStatus>,
    /// What people should know, though it does not keep the run from passing.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// What the verdicts rest on that nobody stated.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub guesses: BTreeSet<Guess>,
    /// What we were asked to do and could not, apart from judging.
    #[serde(default)]
    pub errors: Vec<String>,
    /// Files in the folders that are not submissions.
    #[serde(default)]
    pub passed_over: usize,
    /// The folder that was judged: the deepest that holds all that was named. Empty for the working folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Set by `--problems`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Each problem's tests. A submission was to run the first `planned_cases` of them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tests: BTreeMap<String, Vec<Arc<str>>>,
    /// The submissions that got no verdict.
    pub skipped: Vec<Skipped>,
    /// One for each submission or transcript that did.
    pub results: Vec<Outcome>,
    /// Under `check`: one for each of the problems' own programs that was attacked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attacks: Vec<Attack>,
    /// Under `check`: one for each package.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strength: Vec<TestStrength>,
    /// What changed since an earlier report, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
    /// More of what changed since then.
    #[serde(default, skip_serializing_if = "BaselineDetails::is_empty")]
    pub baseline_details: BaselineDetails,
}

/// The frame of a class's scoreboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    /// The folder whose entries name the people. Empty for the working folder.
    pub folder: String,
    /// All that were set, also those that nobody tried.
    pub problems: Vec<String>,
}

/// The command that made a report. One that this orak does not know counts as `run`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CommandKind {
    Explore,
    Replay,
    Check,
    #[default]
    #[serde(other)]
    Run,
}

impl fmt::Display for CommandKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A submission with no verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its name.
    pub submission: String,
    /// Why it got none.
    pub reason: String,
    /// Whether this keeps the run from passing.
    #[serde(default)]
    pub is_error: bool,
}

/// The protections that were in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxStatus {
    /// What ran the programs: `linux`, `posix` or `windows`.
    #[serde(default = "only_backend_of_old_reports")]
    pub backend: String,
    /// Whether it was asked for.
    pub enabled: bool,
    /// Whether programs were kept from the user's files, the network and other processes.
    pub confined: bool,
    /// The Landlock version in use, or 0.
    pub landlock: u32,
    /// Whether system calls were filtered.
    pub seccomp: bool,
    /// Whether programs had their own user, process and mount namespaces.
    pub namespaces: bool,
    /// Whether forks were traced, which makes the count of processes exact.
    pub tracing: bool,
}

fn only_backend_of_old_reports() -> String {
    "linux".into()
}

/// Part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Cases are dealt in turn. Suites run from small to large, so the shards get equal work.
    pub fn holds(self, case: usize) -> bool {
        case % self.count + 1 == self.index
    }

    /// How many of so many cases it holds.
    pub fn share_of(self, cases: usize) -> usize {
        (self.index - 1..cases).len().div_ceil(self.count)
    }

    /// The place in the suite of the case that it plays in this turn, from 0.
    pub fn case_at(self, turn: usize) -> usize {
        turn * self.count + self.index - 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            text.split_once('/').and_then(|(index, count)| {
                Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
            })
        };
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .context("a shard is I/N with I from 1 to N, such as 2/3")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl Report {
    pub fn new(command: CommandKind, seed: u64) -> Self {
        Self { format: FORMAT.into(), version: VERSION, command, seed, ..Self::default() }
    }

    /// Reads the JSON form.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let Label { format, version } = serde_json::from_str(text).context("this is not an orak report")?;
        ensure!(format == FORMAT, "this is not an orak report");
        ensure!(
            version == VERSION,
            "it has version {version}, and this orak reads version {VERSION}; a newer orak may read it"
        );
        Ok(serde_json::from_str(text)?)
    }

    /// The command's exit status: the highest that applies.
    pub fn exit_code(&self) -> u8 {
        let disagrees = |outcome: &Outcome| self.command == CommandKind::Replay && outcome.mismatch.is_some();
        let is_rejected = match &self.baseline {
            Some(comparison) => {
                let has_lost_points = self.baseline_details.scores.iter().any(|change| change.is_regression);
                !comparison.broke.is_empty() || !comparison.new_failures.is_empty() || has_lost_points
            }
            None => self.results.iter().any(|outcome| !self.passes(outcome)),
        };
        if self.interrupted {
            130
        } else if self.fault_count() > 0
            || self.results.iter().any(|outcome| outcome.verdict == Verdict::Je || disagrees(outcome))
        {
            3
        } else if self.results.is_empty()
            || !self.errors.is_empty()
            || self.skipped.iter().any(|skipped| skipped.is_error)
        {
            2
        } else {
            is_rejected.into()
        }
    }

    /// The names of a problem's tests in the order in which they are run, if there is a fixed list.
    pub fn tests_of(&self, problem: &str) -> Option<&[Arc<str>]> {
        self.tests.get(problem).map(Vec::as_slice)
    }

    /// As expected, in a `check`; accepted, anywhere else.
    pub fn passes(&self, outcome: &Outcome) -> bool {
        outcome.mismatch.is_none()
            && ((outcome.verdict == Verdict::Ac && !outcome.is_partial())
                || (self.command == CommandKind::Check && outcome.verdict != Verdict::Je))
    }
}
