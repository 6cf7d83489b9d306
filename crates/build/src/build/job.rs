//! One source with one recipe: its key in the cache, and the commands that build and start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use orak_exec::Invocation;
use orak_files::{fingerprint, name_of, setting};
use orak_model::Limits;
use orak_sandbox::is_system_path;

use crate::Builder;
use crate::recipe::Recipe;
use crate::search_paths::{search_paths, whole_environment};
use crate::source::Source;
use crate::tool::{Tool, joined, resolved, tool_environment};

/// Changes when the same key would be built in another way.
const KEY_VERSION: u32 = 3;

/// Everything that a build depends on.
#[derive(Clone, Copy)]
pub(super) struct BuildJob<'a> {
    pub(super) builder: &'a Builder,
    pub(super) source: &'a Source<'a>,
    pub(super) recipe: &'a Recipe,
    pub(super) tools: &'a [Arc<Tool>],
    pub(super) limits: Limits,
    /// An unconfined build could read anything, so a confined run must not reuse it.
    pub(super) is_confined: bool,
}

impl BuildJob<'_> {
    /// Covers the source and all settings. Files that the compiler finds for itself are the entry's inputs.
    pub(super) fn key(&self) -> String {
        let Recipe { build, standards, optional, env, build_reads, warnings, files, .. } = self.recipe;
        let compilers = if build.is_empty() { &[] } else { self.tools };
        let compilers: Vec<String> = compilers.iter().map(|tool| tool.identity()).collect();
        let access = (self.is_confined, &self.builder.allow_read, search_paths(self.builder, self.recipe));
        // A script may have written the path of its folder into its files.
        let cache = if self.recipe.builds_by_script() { self.builder.cache().ok() } else { None };
        let place = cache.and_then(|cache| cache.lasting_root());
        let recipe =
            (build, standards, optional, env, build_reads, (warnings, files), self.limits, compilers);
        let settings =
            format!("{:?}", (KEY_VERSION, recipe, &self.source.units, &self.source.links, access, place));
        let files =
            self.source.files.iter().flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
        fingerprint(files.chain([settings.as_bytes()]))
    }

    /// Fills in one of the recipe's commands, for a build in `folder`. `more` are further marks and their values.
    pub(super) fn invocation(&self, command: &[String], folder: &Path, more: &[(&str, &str)]) -> Invocation {
        let mut arguments = self.words(command, folder, more);
        if let Some(tool) = self.tools.iter().find(|tool| tool.name == command[0]) {
            arguments[0] = tool.path.clone().into();
        }
        let mut variables = tool_environment(self.tools, system_program_folders());
        variables.retain(|(name, _)| !self.recipe.env.contains_key(name));
        variables.extend(self.recipe.env.iter().map(|(name, value)| (name.clone(), value.into())));
        let readable = self.tools.iter().flat_map(|tool| &tool.readable).chain(&self.builder.allow_read);
        let built_name = self.source.units.first().map(|main| name_of(main));
        Invocation {
            executable: arguments[0].clone().into(),
            arguments,
            environment: whole_environment(self.builder, variables, [self.recipe]),
            readable: readable.cloned().collect(),
            renamed: built_name.zip(self.source.own_name.clone()),
            ..Invocation::default()
        }
    }

    fn words(&self, command: &[String], folder: &Path, more: &[(&str, &str)]) -> Vec<OsString> {
        let as_argument = |name: &PathBuf| {
            if name.to_string_lossy().starts_with(['-', '@']) {
                Path::new(".").join(name)
            } else {
                name.clone()
            }
        };
        let home = self.tools.first().map(|tool| tool.home()).unwrap_or_default();
        let main = self.source.units.first().map(as_argument).unwrap_or_default();
        let classpath = self.classpath();
        let paths = [("{dir}", folder), ("{home}", &home), ("{main}", &main), ("{classpath}", &classpath)]
            .map(|(mark, path)| (mark, path.to_string_lossy()));
        let mut words: Vec<OsString> = Vec::new();
        for word in command {
            if word == "{sources}" {
                words.extend(self.source.units.iter().map(|name| as_argument(name).into()));
            } else {
                let values = paths.iter().map(|(mark, value)| (*mark, &**value)).chain(more.iter().copied());
                words.push(values.fold(word.clone(), |word, (mark, value)| word.replace(mark, value)).into());
            }
        }
        words
    }

    /// The readable part of the user's class path, with a separator before each entry.
    fn classpath(&self) -> PathBuf {
        let variables = search_paths(self.builder, self.recipe).into_iter();
        let entries = variables.filter(|(name, _)| name == "CLASSPATH").flat_map(|(_, entries)| entries);
        joined([PathBuf::new()].into_iter().chain(entries)).into()
    }
}

/// Where a build finds `sh`, `as` and the like. On NixOS that is only what the user's PATH says.
fn system_program_folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = ["/usr/local/bin", "/usr/bin", "/bin"].map(Into::into).into();
    if !Path::new("/usr/bin/cat").exists() && !Path::new("/bin/cat").exists() {
        let users = setting("PATH").unwrap_or_default();
        folders.extend(std::env::split_paths(&users).filter(|folder| is_system_path(&resolved(folder))));
    }
    folders
}
