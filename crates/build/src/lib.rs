//! From what the user names to a program that can be started: recipes, toolchains, builds and their cache.
//!
//! [`read_submission`] gives a [`Source`], and [`Builder::build`] makes a [`Program`] of it.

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
use orak_exec::Invocation;

use self::build::PrecompiledHeaders;
pub use self::build::{BuildError, PythonVersion, try_toolchain};
pub use self::cache::{Cache, CacheEntry};
pub use self::command::{command_program, reference_solver};
pub use self::guesses::Guesses;
use self::jvm::JvmArchives;
pub use self::missing::{Reader, allow_read_hint, worth_allowing};
use self::private::PrivatePaths;
pub use self::recipe::{Languages, Recipe, user_turns_sandbox_off, users_config};
pub use self::source::{
    COPIES, NoRecipe, Source, prefer_pypy, problems_executable, read_problems_program, read_submission,
};
use self::tool::Tools;
pub use self::variant::BuildKind;

/// The script through which `orak debug` starts pdb.
pub const PYTHON_DEBUGGER: &str = include_str!("debug_python.py");

/// Everything that making programs needs, shared by all jobs.
pub struct Builder {
    pub languages: Languages,
    /// What the user has stated about the problem's own `.py` files.
    pub problems_python: Option<PythonVersion>,
    pub guesses: Guesses,
    allow_read: Vec<PathBuf>,
    pub private: PrivatePaths,
    tools: Tools,
    jvm_archives: JvmArchives,
    precompiled_headers: PrecompiledHeaders,
    cache: OnceLock<Result<Cache>>,
}

impl Builder {
    pub fn new(languages: Languages, allow_read: Vec<PathBuf>) -> Self {
        Self {
            languages,
            problems_python: None,
            guesses: Guesses::default(),
            allow_read,
            private: PrivatePaths::default(),
            tools: Tools::default(),
            jvm_archives: JvmArchives::default(),
            precompiled_headers: PrecompiledHeaders::default(),
            cache: OnceLock::new(),
        }
    }

    pub fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(Cache::open).as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

/// A program that can be started.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub invocation: Invocation,
    /// For hints. A command's is only a guess.
    pub language: Option<Recipe>,
    /// What the report of a failure says about how it was started.
    pub note: Option<String>,
    /// The compiler's warnings that mean a bug, a line for each.
    pub warnings: Vec<String>,
}
