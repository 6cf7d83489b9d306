//! The judge: builds submissions, plays cases, gives verdicts, and records, replays, shrinks and
//! explores games.
//!
//! The entry point is [`Judge`]. It is made from [`Options`], is told a problem ([`ProblemChoice`])
//! and [`Contestants`], and yields a [`Report`] with one [`Outcome`] for each
//! submission. [`Viewing`] opens a transcript to be looked at.
//!
//! The modules stand in layers, which `docs/architecture.md` lists and `tests/layers.rs` enforces.

#![warn(missing_docs, unnameable_types)]

mod builtin;
mod catalog;
mod choices;
mod exec;
mod files;
mod formats;
mod globs;
mod interrupt;
mod judge;
mod model;
mod problem;
mod program;
mod results;
mod sample;
mod scoring;
mod scripted;
mod session;
mod sync;
mod task;
mod text;
mod transcript;
mod viewing;
mod words;

pub use orak_sandbox::{serve_if_warden, stdout_was_closed};

pub use self::builtin::eggs::{Adjustment, HandGame, Reply, adjust};
pub use self::builtin::{Builtin, PackageFormat, StandaloneReferee, export};
pub use self::catalog::ProblemChoice;
pub use self::files::{check_writable, write_whole};
pub use self::formats::{BareInteractor, PlainTests, VerdictFlags};
pub use self::interrupt::interrupt;
pub use self::judge::Judge;
pub use self::model::{Guess, Limits, Verdict};
pub use self::problem::{Contestants, Options, Selection, Statements};
pub use self::program::PythonVersion;
pub use self::results::{
    BaselineDetails, CaseResult, CaseScoreChange, Change, CommandKind, Commands, Comparison, Counterexample,
    Diagnosis, DialogueView, Evidence, ExplorationStatus, Explored, GameRecord, GameView, LineView, Losses,
    Outcome, Report, SandboxStatus, ScoreChange, Shard, Skipped, Speaker, Step, Toolchain, TranscriptView,
    merge,
};
pub use self::scoring::{GroupResult, format_score};
pub use self::scripted::CPP_HEADER;
pub use self::session::Debugger;
pub use self::task::{Convention, TesterCall};
pub use self::text::{counted, printable, shortened, snippet};
pub use self::transcript::{Listen, Side};
pub use self::viewing::Viewing;
