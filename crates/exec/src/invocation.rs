//! A command line that is ready to be started in the sandbox.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use orak_files::name_of;
use orak_model::text::snippet;
use orak_model::{Limits, MIB, NamedFiles, Role};
use orak_sandbox::Spec;

use super::Heap;

/// What a runtime needs beside its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 48;
/// A working file up to this size is copied, so that the program may overwrite it. A larger one is linked.
const LARGEST_COPY: u64 = MIB;

/// What every program gets, unless it has a value of its own.
const USUAL_VARIABLES: [&str; 4] = [
    "LANG=C.UTF-8",
    // The leak check stops threads by tracing them, which the sandbox forbids.
    "ASAN_OPTIONS=detect_leaks=0",
    // .NET would keep its code in a file of 2 TiB, and listen for a debugger on a socket.
    "DOTNET_EnableWriteXorExecute=0",
    "DOTNET_EnableDiagnostics=0",
];

#[derive(Clone, Debug, Default)]
pub struct Invocation {
    pub executable: PathBuf,
    /// Including the program's own name.
    pub arguments: Vec<OsString>,
    pub environment: Vec<OsString>,
    /// What it may read, beside the system's files.
    pub readable: Vec<PathBuf>,
    /// Where it starts, if not in its scratch folder.
    pub directory: Option<PathBuf>,
    /// Its build in the cache, if we built it.
    pub folder: Option<PathBuf>,
    /// Keeps that build in the cache.
    pub folder_lock: Option<Arc<File>>,
    /// Files and folders of its build that it finds in its scratch folder.
    pub working_files: Vec<PathBuf>,
    /// The name under which its source was built, and the user's name for that file.
    pub renamed: Option<(String, String)>,
    pub heap: Heap,
    /// Whether its runtime's words about a crash count for nothing.
    pub ignores_crash_reports: bool,
    /// For a batch run.
    pub files: NamedFiles,
    /// For a batch run: its stderr goes where its stdout does, so that all of it is kept.
    pub joins_stderr: bool,
    /// For Python: modules of ours beside the script, which can be imported once for many starts.
    pub preload: Vec<String>,
    /// For Python: whether it must not be forked from a started interpreter.
    pub starts_afresh: bool,
    /// Whether one process may serve many starts, if it knows how.
    pub may_stay: bool,
}

impl Invocation {
    /// The same program with more arguments and more to read.
    pub fn with(&self, arguments: impl IntoIterator<Item = OsString>, readable: &[&Path]) -> Self {
        let mut invocation = self.clone();
        invocation.arguments.extend(arguments);
        invocation.readable.extend(readable.iter().map(Into::into));
        invocation
    }

    /// Starts it among its own files, where a validator expects to be.
    pub fn in_own_folder(self) -> Self {
        Self { directory: self.folder.clone().or(self.directory), ..self }
    }

    /// Puts its working files into its scratch folder, beside whatever is there already.
    pub fn furnish(&self, scratch: &Path) -> io::Result<()> {
        if self.directory.is_some() {
            return Ok(());
        }
        for file in &self.working_files {
            let place = scratch.join(file.file_name().unwrap_or_default());
            match fs::symlink_metadata(file) {
                Ok(_) if fs::symlink_metadata(&place).is_ok() => {}
                Ok(own) if own.is_file() && own.len() <= LARGEST_COPY => drop(fs::copy(file, place)?),
                Ok(_) => orak_sandbox::symlink(file, place)?,
                // Its build has removed it.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Takes our own folders and file names out of what it printed: they mean nothing to its author.
    pub fn as_its_author_knows_it(&self, text: &str, scratch: &Path) -> String {
        let build_folder = self.directory.as_deref().filter(|folder| folder.starts_with(scratch));
        let mut text = text.to_owned();
        for folder in [self.folder.as_deref(), build_folder, Some(scratch)].into_iter().flatten() {
            for separator in ['/', std::path::MAIN_SEPARATOR] {
                text = text.replace(&format!("{}{separator}", folder.display()), "");
            }
        }
        match &self.renamed {
            Some((ours, theirs)) if ours != theirs => replace_file_name(&text, ours, &snippet(theirs, 200)),
            _ => text,
        }
    }

    /// Only the user's own Python interpreter may be forked. A built program of that name is not trusted so.
    fn is_trusted_python(&self) -> bool {
        let name = name_of(&self.executable);
        let is_python =
            ["python", "pypy"].contains(&name.trim_end_matches(|letter: char| !letter.is_alphabetic()));
        let is_built = self.folder.as_ref().is_some_and(|folder| self.executable.starts_with(folder));
        is_python && !is_built
    }

    pub(super) fn spec(&self, role: Role, limits: Limits, scratch: &Path) -> Spec {
        let heap = heap_mib(limits).to_string();
        let fill = |word: &OsString| match word.to_str() {
            Some(text) if self.folder.is_some() => text.replace("{heap}", &heap).into(),
            _ => word.clone(),
        };
        let mut environment = self.environment.clone();
        for variable in USUAL_VARIABLES {
            let name = &variable.as_bytes()[..=variable.find('=').unwrap_or_default()];
            if !self.environment.iter().any(|own| own.as_encoded_bytes().starts_with(name)) {
                environment.push(variable.into());
            }
        }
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
            python_preload: (self.is_trusted_python() && !self.starts_afresh).then(|| self.preload.clone()),
            may_stay: self.may_stay,
        }
    }
}

/// Replaces a file name where it stands alone, and not where it is part of another name or path.
pub fn replace_file_name(text: &str, old: &str, new: &str) -> String {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut result = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(old) {
        let before = &text[..start];
        let after = &text[start + old.len()..];
        let word = before.rsplit(|letter: char| letter.is_whitespace() || "\"'`([".contains(letter)).next();
        // The build's own paths are relative by now, so a full one is a library's.
        let is_foreign = word.is_some_and(|word| word.starts_with('/') || word.ends_with(['.', '-']));
        if !is_foreign && !before.ends_with(continues) && !after.starts_with(continues) {
            result.extend([&text[copied..start], new]);
            copied = start + old.len();
        }
    }
    result + &text[copied..]
}

/// The value of `{heap}` in a recipe.
fn heap_mib(limits: Limits) -> u64 {
    limits.memory_mib.saturating_sub(RUNTIME_OVERHEAD_MIB).max(limits.memory_mib / 2).max(8)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_source_itself_is_renamed() {
        let text = "main.c:1: (./main.c) src/main.c domain.c main.cpp my-main.c \"/usr/lib/main.c\"";
        let expected = "a.c:1: (./a.c) src/a.c domain.c main.cpp my-main.c \"/usr/lib/main.c\"";
        assert_eq!(super::replace_file_name(text, "main.c", "a.c"), expected);
    }
}
