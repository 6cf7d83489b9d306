//! What the user asked for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::files::path_word;
use crate::results::Shard;
use crate::text::shell_word;
use crate::transcript::Listen;

#[derive(Default)]
pub struct Options {
    pub seed: u64,
    pub jobs: Option<usize>,
    pub keep_going: bool,
    pub selection: Selection,
    pub shard: Option<Shard>,
    pub time_limit: Option<Duration>,
    pub memory_limit_mib: Option<u64>,
    pub interactor_time_limit: Option<Duration>,
    pub language: Option<String>,
    pub config: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub no_shrink: bool,
    pub no_sandbox: bool,
    pub allow_read: Vec<PathBuf>,
    /// Set if no report will list single cases, so that those that pass need not be kept.
    pub forget_passed_cases: bool,
    /// Set if programs will certainly be run, so that the sandbox can be set up at once.
    pub warm_up: bool,
    pub listener: Option<Box<dyn Listen>>,
}

/// Which cases to play. The default is the whole suite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub sizes: Vec<usize>,
    pub opponents: Vec<String>,
    pub games: Option<usize>,
    pub moves: Option<Vec<String>>,
    pub input: Option<PathBuf>,
    pub case_globs: Vec<String>,
    pub stress: Option<Duration>,
}

/// Who is to be judged.
#[derive(Clone, Debug)]
pub enum Contestants {
    Reference,
    /// Sources, and folders of them.
    Paths(Vec<PathBuf>),
    Command(Vec<OsString>),
}

impl Selection {
    pub(super) fn picks_games(&self) -> bool {
        !self.sizes.is_empty() || !self.opponents.is_empty() || self.games.is_some() || self.moves.is_some()
    }

    pub(super) fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    /// The flags that make the same cases again, apart from `--case`.
    pub(super) fn words(&self) -> Vec<String> {
        let list = |flag: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{flag} {}", shell_word(items.join(","))))
        };
        let words = [
            list("--n", self.sizes.iter().map(usize::to_string).collect()),
            list("--opponent", self.opponents.clone()),
            list("--moves", self.moves.clone().unwrap_or_default()),
            self.games.map(|games| format!("--games {games}")),
            self.input.as_ref().map(|input| format!("--input {}", path_word(input))),
            self.stress.map(|time| format!("--stress {}", time.as_secs_f64())),
        ];
        words.into_iter().flatten().collect()
    }
}

impl Options {
    /// The flags that change how a program is run, which a command that repeats a failure needs too.
    pub(super) fn running_words(&self) -> Vec<String> {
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
            .chain(self.allow_read.iter().map(|path| format!("--allow-read {}", path_word(path))))
            .collect()
    }
}
