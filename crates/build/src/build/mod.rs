//! From a source to a program. Compilers run in the sandbox too, and never see other builds.

mod compile;
mod diagnostics;
mod health;
mod inputs;
mod job;
mod precompiled;
mod python2;
mod typos;

use std::path::Path;
use std::sync::Arc;

use anyhow::anyhow;
use orak_exec::Heap;
use orak_files::read_text;
use orak_model::Limits;
use orak_model::text::snippet;
use orak_sandbox::{Launcher, POSIX_SHELL};

use self::compile::{Compiled, STANDARD_FILE, WARNINGS_FILE, WORK};
use self::health::Support;
pub use self::health::try_toolchain;
use self::job::BuildJob;
pub(super) use self::precompiled::PrecompiledHeaders;
pub use self::python2::PythonVersion;
pub(crate) use self::python2::settle_python_version;
use super::cache::CacheEntry;
use super::recipe::Recipe;
use super::source::Source;
use super::tool::Tool;
use super::untrusted::SCRIPT_TOOLS;
use super::{Builder, Program, java};

const BUILD_LIMITS: Limits = Limits { time_ms: 30_000, memory_mib: 2048, output_mib: 64 };

/// Why there is no program.
#[derive(Debug)]
pub enum BuildError {
    /// The source is at fault. It holds the message for CE.
    Source(String),
    /// The toolchain is missing or broken, so there is no verdict.
    Toolchain(String),
    /// orak itself failed, or was interrupted.
    Other(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl BuildError {
    /// For a caller to which all three kinds are alike.
    pub fn into_anyhow(self) -> anyhow::Error {
        match self {
            Self::Source(message) | Self::Toolchain(message) => anyhow!(message),
            Self::Other(error) => error,
        }
    }
}

impl Builder {
    /// `limits` can only raise the usual ones.
    pub fn build(
        &self,
        source: &Source<'_>,
        limits: Option<Limits>,
        launcher: &mut Launcher,
    ) -> Result<Program, BuildError> {
        let built = self.build_in_first_language(source, limits, launcher);
        if let Err(BuildError::Source(_) | BuildError::Toolchain(_)) = &built
            && let Some(other) = source.in_second_language()
            && let Ok(program) = self.build_in_first_language(&other, limits, launcher)
        {
            let [first, second] = [source, &other].map(|own| own.recipe.map_or("", |recipe| &recipe.title));
            self.guesses.add(source.guess(
                format!("it is {second}"),
                format!("it does not build as {first}"),
                "--lang",
            ));
            return Ok(program);
        }
        built
    }

    fn build_in_first_language(
        &self,
        source: &Source<'_>,
        limits: Option<Limits>,
        launcher: &mut Launcher,
    ) -> Result<Program, BuildError> {
        let recipe = &Recipe::for_source(source);
        let tools = match source.recipe {
            Some(_) => self.toolchain(recipe)?,
            None => SCRIPT_TOOLS.iter().filter_map(|name| self.tools.find(name, &self.languages)).collect(),
        };
        let usual_ms = recipe.build_seconds.map_or(BUILD_LIMITS.time_ms, |seconds| 1000 * u64::from(seconds));
        let limits = Limits {
            time_ms: usual_ms.max(limits.map_or(0, |asked| asked.time_ms)),
            memory_mib: BUILD_LIMITS.memory_mib.max(limits.map_or(0, |asked| asked.memory_mib)),
            ..BUILD_LIMITS
        };
        let is_confined = launcher.abilities().protections.confines();
        let job = BuildJob { builder: self, source, recipe, tools: &tools, limits, is_confined };
        job.program(job.cached_or_built(launcher)?)
    }

    /// The programs that a recipe needs, the compiler first.
    pub fn toolchain(&self, recipe: &Recipe) -> Result<Vec<Arc<Tool>>, BuildError> {
        let missing = |name| {
            let advice =
                if recipe.install.is_empty() { String::new() } else { format!(" ({})", recipe.install) };
            let title = &recipe.title;
            if !self.languages.trusts_tool(name) {
                return BuildError::Toolchain(format!(
                    "{title} needs `{name}`, which only ./orak.toml names, and which is not in the system's \
                     folders: install it{advice} or, if that file is yours, pass --config orak.toml"
                ));
            }
            BuildError::Toolchain(format!(
                "{title} needs `{name}`, which is not on the PATH: install it{advice}"
            ))
        };
        let find = |name| self.tools.find(name, &self.languages).ok_or_else(|| missing(name));
        recipe.tools().into_iter().map(find).collect()
    }
}

impl Recipe {
    pub(super) fn starts_a_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }

    /// The source's recipe, with its kind of build, its macro and its chosen standard applied.
    fn for_source(source: &Source<'_>) -> Self {
        let mut recipe =
            source.recipe.map_or_else(|| Self::of_scripts(source), |own| own.for_kind(source.kind));
        if let Some(name) = source.defined {
            recipe.define(name);
        }
        // The sample is built with this standard too, so one that the compiler lacks gives no CE.
        if let Some(standard) = &source.standard {
            recipe.standards = vec![standard.clone()];
        }
        recipe
    }

    fn of_scripts(source: &Source<'_>) -> Self {
        let mut recipe = Self::default();
        if source.files.contains_key(Path::new("build")) {
            recipe.build.push("{dir}/build".into());
        }
        recipe.run.push("{dir}/run".into());
        recipe
    }
}

impl BuildJob<'_> {
    fn cached_or_built(&self, launcher: &mut Launcher) -> Result<CacheEntry, BuildError> {
        let key = self.key();
        if let Some(entry) = self.builder.cache()?.find(&key) {
            return Ok(entry);
        }
        match self.compile_with_working_flags(&key, launcher)? {
            Compiled::Built(entry) => Ok(entry),
            Compiled::Rejected { complaint, .. } => Err(BuildError::Source(complaint)),
        }
    }

    /// Leaves out the recipe's optional flags if the toolchain cannot build its sample with them.
    fn compile_with_working_flags(&self, key: &str, launcher: &mut Launcher) -> Result<Compiled, BuildError> {
        if self.recipe.optional.is_empty() || self.known_support() != Some(Support::OptionalFlagsFail) {
            let first = self.compile(self.standards()[0], key, launcher)?;
            if first.is_final() || self.find_support(launcher)? == Support::AllFlags {
                return self.compile_with_others(first, key, launcher);
            }
        }
        let lean = self.recipe.without(&self.recipe.optional);
        BuildJob { recipe: &lean, ..*self }.compile_with_any(key, launcher)
    }

    /// Never empty.
    fn standards(&self) -> Vec<&str> {
        if self.recipe.standards.is_empty() {
            return vec![""];
        }
        self.recipe.standards.iter().map(String::as_str).collect()
    }

    fn compile_with_any(&self, key: &str, launcher: &mut Launcher) -> Result<Compiled, BuildError> {
        let first = self.compile(self.standards()[0], key, launcher)?;
        self.compile_with_others(first, key, launcher)
    }

    /// A source that the first standard rejects may be older or newer. The first complaint is the one to show.
    fn compile_with_others(
        &self,
        first: Compiled,
        key: &str,
        launcher: &mut Launcher,
    ) -> Result<Compiled, BuildError> {
        if !first.is_final() {
            for standard in &self.standards()[1..] {
                if let built @ Compiled::Built(_) = self.compile(standard, key, launcher)? {
                    return Ok(built);
                }
            }
        }
        Ok(first)
    }

    fn heap(&self) -> Heap {
        match self.recipe.run.first() {
            _ if self.source.recipe.is_none() => Heap::Unknown,
            // The JVM leaves its mark through the shell.
            Some(runtime) if runtime == "java" && POSIX_SHELL.is_some() => Heap::Jvm,
            Some(runtime) if runtime == "node" => Heap::Node,
            _ if self.recipe.run.iter().any(|word| word.contains("{heap}")) => Heap::Unknown,
            _ => Heap::Free,
        }
    }

    /// Tells the report if the first standard was not the one that built it.
    fn note_standard(&self, entry: &CacheEntry) {
        let Ok(standard) = read_text(&entry.path().join(STANDARD_FILE), 1) else { return };
        let flag = if self.source.is_problems { "`standards` in --config" } else { "--std" };
        let guess = format!("its standard is {standard}");
        self.builder.guesses.add(self.source.guess(guess, "that is the first with which it builds", flag));
    }

    /// `classes` are those with a `main` method, the likeliest first.
    fn pick_class(&self, classes: &[String]) -> Result<String, BuildError> {
        let Some(first) = classes.first() else {
            return Err(BuildError::Source("no class has a `main` method".into()));
        };
        let all = snippet(classes.join(", "), 200);
        match &self.source.chosen_class {
            Some(chosen) if classes.contains(chosen) => return Ok(chosen.clone()),
            Some(chosen) => {
                return Err(BuildError::Toolchain(format!(
                    "--main-class {chosen}: the classes with a `main` method are {all}"
                )));
            }
            None => {}
        }
        if classes.len() > 1 {
            let flag = if self.source.is_problems { "call the right one Main" } else { "--main-class" };
            let guess = format!("the class to start is {}", snippet(first, 100));
            self.builder.guesses.add(self.source.guess(guess, format!("it ranks first of {all}"), flag));
        }
        Ok(first.clone())
    }

    /// How the finished build is started.
    fn program(&self, entry: CacheEntry) -> Result<Program, BuildError> {
        let folder =
            if self.recipe.builds_by_script() { entry.path().join(WORK) } else { entry.path().into() };
        if self.source.recipe.is_none() && !folder.join("run").is_file() {
            return Err(BuildError::Source("there is no `run` file after the build".into()));
        }
        self.note_standard(&entry);
        let warnings = std::fs::read_to_string(entry.path().join(WARNINGS_FILE)).unwrap_or_default();
        let warnings = self.with_own_names(&warnings).lines().map(|line| snippet(line, 300)).collect();
        let mut class = self.source.class.clone().unwrap_or_default();
        let mut note = None;
        if class.is_empty() && self.recipe.starts_a_class() {
            let classes = java::main_classes(&folder, self.source)?;
            class = self.pick_class(&classes)?;
            if self.source.chosen_class.is_none() {
                note = java::choice_note(&class, &classes[1..]);
            }
        }
        let mut invocation = self.invocation(&self.recipe.run, &folder, &[("{class}", &class)]);
        let is_trusted = self.builder.languages.trusts_recipe(&self.recipe.name);
        self.builder.jvm_archives.apply(&mut invocation, &folder, self.builder.cache()?, is_trusted);
        invocation.heap = self.heap();
        if invocation.heap == Heap::Jvm {
            invocation.arguments.insert(1, orak_exec::jvm_mark_option().into());
        }
        invocation.readable.push(folder.clone());
        invocation.working_files = self.source.working_files().iter().map(|name| folder.join(name)).collect();
        invocation.folder = Some(folder);
        invocation.folder_lock = Some(entry.into_lock());
        Ok(Program { invocation, language: self.source.recipe.map(|_| self.recipe.clone()), note, warnings })
    }
}
