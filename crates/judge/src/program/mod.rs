//! From what the user names to a program that can be started.

mod build;
mod cache;
mod command;
mod java;
mod recipe;
mod source;
mod tool;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use orak_sandbox::{Spec, is_system_path};

pub(crate) use self::build::{CompileError, NoToolchain};
use self::cache::Cache;
pub(crate) use self::command::reference_solver;
pub(crate) use self::recipe::{Languages, Recipe};
pub(crate) use self::source::{NoRecipe, Source};
use self::tool::{Tool, Tools};
use crate::limits::Limits;
use crate::process::Role;

/// What a runtime needs beside its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 48;

/// Everything that making programs needs, shared by all jobs.
pub(crate) struct Workshop {
    pub(crate) languages: Languages,
    allow_read: Vec<PathBuf>,
    tools: Tools,
    cache: OnceLock<Result<Cache>>,
}

impl Workshop {
    pub(crate) fn new(languages: Languages, allow_read: Vec<PathBuf>) -> Self {
        Self { languages, allow_read, tools: Tools::default(), cache: OnceLock::new() }
    }

    pub(crate) fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(Cache::open).as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    executable: PathBuf,
    arguments: Vec<OsString>,
    environment: Vec<OsString>,
    readable: Vec<PathBuf>,
    /// Where it starts, if not in its scratch folder.
    directory: Option<PathBuf>,
    /// Its build in the cache.
    folder: Option<PathBuf>,
    /// For hints. A command's is only a guess.
    pub(crate) language: Option<Recipe>,
}

impl Program {
    /// The same program with more arguments and more to read.
    pub(crate) fn with(&self, arguments: impl IntoIterator<Item = OsString>, readable: &[&Path]) -> Self {
        let mut program = self.clone();
        program.arguments.extend(arguments);
        program.readable.extend(readable.iter().map(Into::into));
        program
    }

    /// Starts it among its own files, where a validator expects to be.
    pub(crate) fn in_own_folder(self) -> Self {
        Self { directory: self.folder.clone().or(self.directory), ..self }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.executable
    }

    /// Takes our own folders out of what it printed: they mean nothing to its author, and vary.
    pub(crate) fn without_our_paths(&self, text: &str, scratch: &Path) -> String {
        let ours =
            self.folder.iter().chain(self.directory.iter().filter(|folder| folder.starts_with(scratch)));
        ours.map(PathBuf::as_path)
            .chain([scratch])
            .fold(text.into(), |text: String, folder| text.replace(&format!("{}/", folder.display()), ""))
    }

    pub(crate) fn spec(&self, role: Role, limits: Limits, scratch: &Path) -> Spec {
        let heap = limits
            .memory_mib
            .saturating_sub(RUNTIME_OVERHEAD_MIB)
            .max(limits.memory_mib / 2)
            .max(8)
            .to_string();
        let fill = |word: &OsString| match word.to_str() {
            Some(text) if self.folder.is_some() => text.replace("{heap}", &heap).into(),
            _ => word.clone(),
        };
        let mut environment = self.environment.clone();
        environment.push("LANG=C.UTF-8".into());
        // The leak check stops threads by tracing them, which the sandbox forbids.
        environment.push("ASAN_OPTIONS=detect_leaks=0".into());
        environment.extend(
            ["HOME=", "TMPDIR="].map(|name| [name.as_ref(), scratch.as_os_str()].join(OsStr::new(""))),
        );
        Spec {
            executable: self.executable.clone().into(),
            arguments: self.arguments.iter().map(fill).collect(),
            environment,
            directory: self.directory.as_deref().unwrap_or(scratch).into(),
            readable: self.readable.iter().map(Into::into).collect(),
            cpu_limit: limits.time(),
            memory_limit: limits.memory_bytes(),
            // One byte more, so that passing a limit can be told from reaching it.
            file_size_limit: limits.output_bytes().max(role.scratch_limit()).saturating_add(1),
            is_build: role == Role::Compiler,
        }
    }
}

/// A `PATH=` entry that finds these tools before anything in `rest`.
fn search_path(tools: &[Arc<Tool>], rest: &OsStr) -> OsString {
    let mut entry = OsString::from("PATH=");
    for folder in tools.iter().filter_map(|tool| tool.path.parent()).filter(|folder| !is_system_path(folder))
    {
        entry.extend([folder.as_os_str(), ":".as_ref()]);
    }
    entry.push(rest);
    entry
}
