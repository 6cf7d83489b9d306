//! What every problem is to the rest of the judge: the [`Problem`] and [`Case`] traits.

mod case;
mod exploration;
mod facilities;
mod failure;
mod fitting;
mod judging_side;
mod options;
mod package;
mod scoring;
mod search;
mod selection;
mod shrinking;
mod statements;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use orak_exec::Invocation;
use orak_files::{Root, language_of};
use orak_formats::Terms;
use orak_model::transcript::Transcript;

pub use self::case::{Attempt, Case, CaseDetail, CaseList, Clues, Played};
pub use self::exploration::{Coverage, Explorable, Exploration, Player};
pub use self::facilities::{Facilities, Notices};
pub use self::failure::{FailedCase, Failure};
pub(crate) use self::fitting::{adapt_own, include_in};
pub(crate) use self::judging_side::usual_start_ms;
pub use self::judging_side::{InputJudge, InputRuling, JudgeProfile, JudgingSide};
pub use self::options::{Contestant, Contestants, Options};
pub use self::package::{Audit, FileFlaw, Package, TestingTool};
pub use self::scoring::Scoring;
pub(crate) use self::search::ContestantSearch;
pub(crate) use self::selection::Misfit;
pub use self::selection::{OwnSelection, Plan, Selection};
pub(crate) use self::shrinking::LossAnalysis;
pub use self::shrinking::{Shrinkable, Shrunk, StepCheck};
pub use self::statements::Statements;

/// Where a problem comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind<'a> {
    Builtin,
    /// A package, or a typed dialogue that is played as it is written.
    Package(&'a Path),
    /// A short judge.
    Judge(&'a Path),
    /// Loose programs and tests, which the user named one by one.
    Flags,
}

impl ProblemKind<'_> {
    /// Whether the user brought it. A transcript of such a problem replays only if they name it again.
    pub fn is_external(self) -> bool {
        self != Self::Builtin
    }

    /// Whether a submission's score is that of its worst game, if the games have scores.
    pub(crate) fn scores_worst_game(self) -> bool {
        matches!(self, Self::Judge(_))
    }
}

/// A problem that is ready to be judged.
pub trait Problem: Send + Sync {
    /// As reports and transcripts call it.
    fn name(&self) -> &str;

    fn terms(&self) -> &Terms;

    fn kind(&self) -> ProblemKind<'_>;

    /// The cases that `selection` asks for. The caller applies `--case` to them. The error is a `Misfit` if
    /// the selection is about another problem.
    fn plan(self: Arc<Self>, selection: &Selection, seed: u64) -> Result<Plan>;

    fn explorable(&self) -> Option<&dyn Explorable> {
        None
    }

    /// Referees a transcript again. `attempt` has no contestant to run. `path` is where the transcript
    /// was read from, which is all that names the test of a typed dialogue.
    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        path: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played>;

    /// The case that a transcript recorded, to be played against a live contestant.
    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>>;

    /// Called for each played case whose dialogue goes into the report.
    fn clues(&self, _played: &Played) -> Clues {
        Clues::default()
    }

    /// A hash of the user's files that its verdicts rest on. It is equal on every machine.
    fn fingerprint(&self) -> Result<String> {
        Ok(String::new())
    }

    /// Our own solver, if we ship one.
    fn reference_solver(&self) -> Result<Option<Invocation>> {
        Ok(None)
    }

    /// For a problem with a generator, this has the tests that the generator replaces.
    fn package(self: Arc<Self>) -> Option<Arc<dyn Package>> {
        None
    }

    /// `None` if no program of the user's judges it.
    fn judging_side(self: Arc<Self>) -> Option<Arc<dyn JudgingSide>> {
        None
    }

    /// `None` for a pass-fail problem.
    fn scoring(&self) -> Option<&dyn Scoring> {
        None
    }

    /// Why nothing can be judged, such as a validator that did not build. Each submission gets JE.
    fn defect(&self) -> Option<&str> {
        None
    }
}

/// Finds problems that the user has not named one by one: from a path, a transcript or a suite.
pub trait Catalog: Send + Sync {
    /// The problems that need no files, in the order in which reports list them.
    fn builtins(&self) -> Vec<Arc<dyn Problem>>;

    /// The built-in problem that a source's path names.
    fn named_in(&self, path: &Path) -> Option<Arc<dyn Problem>>;

    /// The built-in problem that a transcript is about. `None` for a typed dialogue of some other problem.
    fn of_transcript(&self, transcript: &Transcript, path: &Path) -> Result<Option<Arc<dyn Problem>>>;

    fn open_judge(&self, path: &Path, suite: &Root, facilities: &Facilities) -> Result<Arc<dyn Problem>>;

    fn open_package(&self, root: &Path, facilities: &Facilities) -> Result<Arc<dyn Problem>>;
}

/// Whether a source compiles to machine code. Of several solutions, such a one plays soonest.
pub(crate) fn is_native_source(path: &Path) -> bool {
    matches!(language_of(path), Some("c" | "cpp" | "rust"))
}
