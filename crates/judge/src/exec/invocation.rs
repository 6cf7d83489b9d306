//! A command line that is ready to be started in the sandbox.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use orak_sandbox::Spec;

use crate::model::{Limits, Role};

/// What a runtime needs beside its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 48;

#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    pub(crate) executable: PathBuf,
    /// Including the program's own name.
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Vec<OsString>,
    /// What it may read, beside the system's files.
    pub(crate) readable: Vec<PathBuf>,
    /// Where it starts, if not in its scratch folder.
    pub(crate) directory: Option<PathBuf>,
    /// Its build in the cache, if we built it.
    pub(crate) folder: Option<PathBuf>,
}

impl Invocation {
    /// The same program with more arguments and more to read.
    pub(crate) fn with(&self, arguments: impl IntoIterator<Item = OsString>, readable: &[&Path]) -> Self {
        let mut invocation = self.clone();
        invocation.arguments.extend(arguments);
        invocation.readable.extend(readable.iter().map(Into::into));
        invocation
    }

    /// Starts it among its own files, where a validator expects to be.
    pub(crate) fn in_own_folder(self) -> Self {
        Self { directory: self.folder.clone().or(self.directory), ..self }
    }

    /// Takes our own folders out of what it printed: they mean nothing to its author, and vary.
    pub(super) fn without_our_paths(&self, text: &str, scratch: &Path) -> String {
        let build_folder = self.directory.as_deref().filter(|folder| folder.starts_with(scratch));
        let mut text = text.to_owned();
        for folder in [self.folder.as_deref(), build_folder, Some(scratch)].into_iter().flatten() {
            text = text.replace(&format!("{}/", folder.display()), "");
        }
        text
    }

    pub(super) fn spec(&self, role: Role, limits: Limits, scratch: &Path) -> Spec {
        let heap = heap_mib(limits).to_string();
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

/// The value of `{heap}` in a recipe.
fn heap_mib(limits: Limits) -> u64 {
    limits.memory_mib.saturating_sub(RUNTIME_OVERHEAD_MIB).max(limits.memory_mib / 2).max(8)
}
