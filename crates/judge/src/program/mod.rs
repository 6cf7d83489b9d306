//! From what the user names to a program that can be started.

mod build;
mod cache;
mod command;
mod finding;
mod guesses;
mod java;
mod jvm;
mod missing;
mod private;
mod recipe;
mod search_paths;
mod source;
mod tool;
mod untrusted;
mod variant;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

pub(crate) use self::build::BuildError;
pub use self::build::PythonVersion;
pub(crate) use self::cache::{Cache, CacheEntry};
pub(crate) use self::command::reference_solver;
pub(crate) use self::guesses::Guesses;
use self::jvm::JvmArchives;
pub(crate) use self::missing::{Reader, allow_read_hint};
use self::private::PrivatePaths;
pub(crate) use self::recipe::{Languages, Recipe};
pub(crate) use self::source::{COPIES, LARGEST_SOURCE_MIB, NoRecipe, Source};
use self::tool::Tools;
pub(crate) use self::variant::BuildKind;
use crate::exec::Invocation;

/// The script through which `orak debug` starts pdb.
pub(crate) const PYTHON_DEBUGGER: &str = include_str!("debug_python.py");

/// Everything that making programs needs, shared by all jobs.
pub(crate) struct Builder {
    pub(crate) languages: Languages,
    /// What the user has stated about the problem's own `.py` files.
    pub(crate) problems_python: Option<PythonVersion>,
    pub(crate) guesses: Guesses,
    allow_read: Vec<PathBuf>,
    pub(crate) private: PrivatePaths,
    tools: Tools,
    jvm_archives: JvmArchives,
    cache: OnceLock<Result<Cache>>,
}

impl Builder {
    pub(crate) fn new(languages: Languages, allow_read: Vec<PathBuf>) -> Self {
        Self {
            languages,
            problems_python: None,
            guesses: Guesses::default(),
            allow_read,
            private: PrivatePaths::default(),
            tools: Tools::default(),
            jvm_archives: JvmArchives::default(),
            cache: OnceLock::new(),
        }
    }

    pub(crate) fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(Cache::open).as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

/// A program that can be started.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) invocation: Invocation,
    /// For hints. A command's is only a guess.
    pub(crate) language: Option<Recipe>,
    /// What the report of a failure says about how it was started.
    pub(crate) note: Option<String>,
}
