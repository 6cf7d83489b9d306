//! What the user asked for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use orak_files::{path_word, shown};
use orak_model::results::Shard;
use orak_model::text::shell_word;
use orak_model::transcript::Listen;

use super::{Selection, Statements};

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
    /// Builds submissions with their language's run-time checks, under limits to suit.
    pub sanitize: bool,
    /// A program that prints fresh tests, in place of those of a package or an interactor.
    pub generator: Option<PathBuf>,
    /// The sets to play of a problem of the Code Jam archive. With none, they are found.
    pub test_sets: Vec<String>,
    /// What orak need not guess.
    pub statements: Statements,
    /// How many processes of a solution a manager talks to, where a CMS export omits that.
    pub processes: Option<usize>,
    /// Whether those reach it through named pipes in place of stdin and stdout, where the task omits that.
    pub uses_named_pipes: Option<bool>,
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

impl Options {
    /// The flags that supply what a package omits, which a command that names the package needs too.
    pub fn package_words(&self) -> Vec<String> {
        let mut words: Vec<String> =
            self.test_sets.iter().map(|set| format!("--test-set {}", shell_word(set))).collect();
        words.extend(self.processes.map(|count| format!("--processes {count}")));
        if let Some(uses_pipes) = self.uses_named_pipes {
            words.push(format!("--user-io {}", if uses_pipes { "fifo_io" } else { "std_io" }));
        }
        words
    }

    /// The flags that change how a program is run, which a command that repeats a failure needs too.
    pub(crate) fn running_words(&self) -> Vec<String> {
        let words = [
            self.time_limit.map(|time| format!("--time-limit {}", time.as_secs_f64())),
            self.memory_limit_mib.map(|mib| format!("--memory-limit {mib}")),
            self.interactor_time_limit.map(|time| format!("--interactor-time-limit {}", time.as_secs_f64())),
            self.language.as_ref().map(|name| format!("--lang {}", shell_word(name))),
            self.config.as_ref().map(|path| format!("--config {}", path_word(path))),
            self.no_sandbox.then(|| "--sandbox off".into()),
        ];
        words
            .into_iter()
            .flatten()
            .chain(self.statements.words())
            .chain(self.allow_read.iter().map(|path| format!("--allow-read {}", path_word(path))))
            .chain(self.trust_link.iter().map(|path| format!("--trust-link {}", path_word(path))))
            .collect()
    }
}
