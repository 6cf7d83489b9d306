//! What the user asked for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use orak_files::shown;
use orak_formats::Supplied;
use orak_model::results::{Commands, Shard};
use orak_model::transcript::Listen;

use super::{Failure, Selection, Statements};

/// How to judge. Most fields stand for a flag of `orak run`, and the default is that flag's absence.
#[derive(Default)]
pub struct Options {
    /// The same seed and contestant give the same games.
    pub seed: u64,
    /// How many cases run at once. The default is one for each core.
    pub jobs: Option<usize>,
    /// Plays every case, also after one has failed.
    pub keep_going: bool,
    /// Which cases to play.
    pub selection: Selection,
    /// Plays only this part of them.
    pub shard: Option<Shard>,
    /// Replaces the CPU time limit and the language's allowance.
    pub time_limit: Option<Duration>,
    /// Replaces the memory limit and the language's allowance.
    pub memory_limit_mib: Option<u64>,
    /// An interactor's or a validator's own time for one case.
    pub interactor_time_limit: Option<Duration>,
    /// The recipe for every submission, whatever its extension.
    pub language: Option<String>,
    /// Recipes to use in place of `./orak.toml`.
    pub config: Option<PathBuf>,
    /// A folder for the transcript of every case.
    pub record: Option<PathBuf>,
    /// Reports the first failure as it was found.
    pub no_shrink: bool,
    /// `check` judges the solutions, and leaves the problem's own programs and tests alone.
    pub no_attacks: bool,
    /// Builds submissions with their language's run-time checks, under limits to suit.
    pub sanitize: bool,
    /// A program that prints fresh tests, in place of those of a package or an interactor.
    pub generator: Option<PathBuf>,
    /// The solution that gives the answers to generated tests, and to inputs that have none.
    pub reference: Option<PathBuf>,
    /// Sources that are built with each submission.
    pub graders: Vec<PathBuf>,
    /// A lower score is better.
    pub minimize: bool,
    /// The sets to play of a problem of the Code Jam archive. With none, they are found.
    pub test_sets: Vec<String>,
    /// What orak need not guess.
    pub statements: Statements,
    /// What the user says about a communication task whose package omits it.
    pub supplied: Supplied,
    /// Runs builds and contestants unconfined.
    pub no_sandbox: bool,
    /// What builds and contestants may read too.
    pub allow_read: Vec<PathBuf>,
    /// Where links may lead from a problem's or a class's folder. No submission can read there.
    pub trust_link: Vec<PathBuf>,
    /// Set if no report will list single cases, so that those that pass need not be kept.
    pub forget_passed_cases: bool,
    /// Set if programs will certainly be run, so that the sandbox can be set up at once.
    pub warm_up: bool,
    /// Is told each dialogue as it happens.
    pub listener: Option<Box<dyn Listen>>,
    /// Makes the commands that a report offers for a failure.
    pub commands: Option<Box<CommandMaker>>,
}

type CommandMaker = dyn Fn(&Failure<'_>) -> Commands + Send + Sync;

/// One of the [`Contestants`].
#[derive(Clone)]
pub enum Contestant {
    Reference,
    File(PathBuf),
    Command(Vec<OsString>),
}

/// Who is to be judged.
#[derive(Clone, Debug)]
pub enum Contestants {
    /// Our own solver or, for a package, its accepted submissions.
    Reference,
    /// Sources, and folders of them.
    Paths(Vec<PathBuf>),
    /// A program and its arguments, run as they are.
    Command(Vec<OsString>),
}

impl Contestants {
    /// Fails if a path that the user named is not there.
    pub fn check_readable(&self) -> Result<()> {
        let Self::Paths(paths) = self else { return Ok(()) };
        for path in paths {
            path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        }
        Ok(())
    }
}
