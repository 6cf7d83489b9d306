//! From a source to a program. Compilers run in the sandbox too, and never see the cache.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::recipe::Recipe;
use super::source::Source;
use super::tool::Tool;
use super::{Builder, Program, java, search_path};
use crate::exec::{Invocation, Launcher, memory_file, run_batch};
use crate::files::{fingerprint, name_of};
use crate::model::{Limits, Role};
use crate::text::{excerpt, printable, snippet};

const BUILD_LIMITS: Limits = Limits { time_ms: 30_000, memory_mib: 2048, output_mib: 64 };
/// What the package format promises to `build` and `run` scripts.
const SCRIPT_TOOLS: [&str; 3] = ["cc", "c++", "python3"];
const WORK: &str = "build";

/// Why there is no program.
#[derive(Debug)]
pub(crate) enum BuildError {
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
    pub(crate) fn into_anyhow(self) -> anyhow::Error {
        match self {
            Self::Source(message) | Self::Toolchain(message) => anyhow!(message),
            Self::Other(error) => error,
        }
    }
}

impl Builder {
    /// `limits` can only raise the usual ones.
    pub(crate) fn build(
        &self,
        source: &Source<'_>,
        limits: Option<Limits>,
        launcher: &mut Launcher,
    ) -> Result<Program, BuildError> {
        let scripted = Recipe::scripted(source.files.contains_key(Path::new("build")));
        let recipe = source.recipe.unwrap_or(&scripted);
        let tools = match source.recipe {
            Some(recipe) => self.toolchain(recipe).map_err(BuildError::Toolchain)?,
            None => SCRIPT_TOOLS.iter().filter_map(|name| self.tools.find(name, &self.languages)).collect(),
        };
        let usual_ms = recipe.build_seconds.map_or(BUILD_LIMITS.time_ms, |seconds| 1000 * u64::from(seconds));
        let limits = Limits {
            time_ms: usual_ms.max(limits.map_or(0, |asked| asked.time_ms)),
            memory_mib: BUILD_LIMITS.memory_mib.max(limits.map_or(0, |asked| asked.memory_mib)),
            ..BUILD_LIMITS
        };
        let job = BuildJob { builder: self, recipe, tools: &tools, limits };
        let entry = match job.cached_or_built(source, launcher) {
            Err(error @ BuildError::Source(_)) => {
                job.check_toolchain(launcher)?;
                return Err(error);
            }
            entry => entry?,
        };
        if source.recipe.is_none() && !entry.join("run").is_file() {
            return Err(BuildError::Source("there is no `run` file after the build".into()));
        }
        let mut class = source.class.clone();
        if class.is_none() && recipe.run.iter().any(|word| word.contains("{class}")) {
            class = Some(
                java::main_class(&entry)?.ok_or(BuildError::Source("no class has a `main` method".into()))?,
            );
        }
        let mut invocation =
            job.invocation(&recipe.run, source, &entry, &[("{class}", &class.unwrap_or_default())]);
        invocation.readable.push(entry.clone());
        invocation.folder = Some(entry);
        Ok(Program { invocation, language: source.recipe.cloned() })
    }

    /// The programs that a recipe needs. `Err` says which is missing, and how to install it.
    pub(crate) fn toolchain(&self, recipe: &Recipe) -> Result<Vec<Arc<Tool>>, String> {
        let find = |name| {
            let advice =
                if recipe.install.is_empty() { String::new() } else { format!(" ({})", recipe.install) };
            let missing =
                || format!("{} needs `{name}`, which is not on the PATH: install it{advice}", recipe.title);
            self.tools.find(name, &self.languages).ok_or_else(missing)
        };
        recipe.tools().into_iter().map(find).collect()
    }
}

impl Recipe {
    fn scripted(has_build: bool) -> Self {
        let mut recipe = Self::default();
        recipe.build.extend(has_build.then(|| "{dir}/build".into()));
        recipe.run.push("{dir}/run".into());
        recipe
    }
}

struct BuildJob<'a> {
    builder: &'a Builder,
    recipe: &'a Recipe,
    tools: &'a [Arc<Tool>],
    limits: Limits,
}

impl BuildJob<'_> {
    fn cached_or_built(&self, source: &Source<'_>, launcher: &mut Launcher) -> Result<PathBuf, BuildError> {
        let Recipe { build, standards, env, .. } = self.recipe;
        let compilers = self.tools.iter().filter(|_| !build.is_empty()).map(|tool| tool.identity());
        // An unconfined build could read anything, so a confined run must not reuse it.
        let access = (launcher.protections().confines(), &self.builder.allow_read);
        let settings =
            format!("{:?}", (build, standards, env, &source.units, access, compilers.collect::<Vec<_>>()));
        let contents =
            source.files.iter().flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
        let cache = self.builder.cache()?;
        let entry = cache.entry(&fingerprint(contents.chain([settings.as_bytes()])));
        if entry.is_dir() {
            return Ok(entry);
        }
        // A source that the first standard rejects may be older or newer. The first complaint is the one to show.
        let mut complaint = None;
        for standard in standards.iter().map(String::as_str).chain(standards.is_empty().then_some("")) {
            match self.attempt(source, standard, launcher)? {
                None => {
                    cache.store(&launcher.scratch().ours().join(WORK), &entry)?;
                    return Ok(entry);
                }
                Some(message) => complaint.get_or_insert(message),
            };
        }
        Err(BuildError::Source(complaint.unwrap_or_default()))
    }

    /// Builds in the scratch folder. Returns the compiler's complaint, if it has one.
    fn attempt(
        &self,
        source: &Source<'_>,
        standard: &str,
        launcher: &mut Launcher,
    ) -> Result<Option<String>, BuildError> {
        launcher.scratch().clear()?;
        for (name, bytes) in &source.files {
            let path = launcher.scratch().ours().join(WORK).join(name);
            fs::create_dir_all(path.parent().context("a source has no name")?)?;
            let mut file = File::options().write(true).create_new(true).mode(0o755).open(path)?;
            file.write_all(bytes).context("cannot write to the scratch folder")?;
        }
        if self.recipe.build.is_empty() {
            return Ok(None);
        }
        let folder = launcher.scratch().path().join(WORK);
        let mut compiler = self.invocation(&self.recipe.build, source, &folder, &[("{standard}", standard)]);
        compiler.directory = Some(folder);
        let mut stdout = memory_file()?;
        let end =
            run_batch(launcher, &compiler, Role::Compiler, self.limits, &File::open("/dev/null")?, &stdout)?;
        if let Some(limit) = end.passed_limit(self.limits) {
            return Err(BuildError::Source(format!("the build was stopped: {}", limit.message)));
        }
        if end.exit_code == Some(0) {
            return Ok(None);
        }
        let mut printed = Vec::new();
        stdout.rewind()?;
        stdout.take(4096).read_to_end(&mut printed)?;
        let text = end.stderr + &printable(printed);
        if text.contains("No space left on device") {
            return Err(anyhow!("the build ran out of disk space").into());
        }
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let is_cause = |line: &&str| {
            line.contains("undefined reference")
                || (line.to_lowercase().contains("error") && line.contains(':'))
        };
        let first = lines().find(is_cause).or(lines().next_back());
        let headline =
            first.map_or("the compiler failed without a word".into(), |line| snippet(line.trim(), 200));
        Ok(Some(format!("{headline}\n{}", excerpt(&text, 20, 3)).trim_end().into()))
    }

    /// A compiler that rejects even the recipe's sample is broken, and must not hand out CEs.
    fn check_toolchain(&self, launcher: &mut Launcher) -> Result<(), BuildError> {
        let Some(sample) = &self.recipe.sample else { return Ok(()) };
        match self.cached_or_built(&Source::of_text(self.recipe, "", sample), launcher) {
            Err(BuildError::Source(error)) => Err(BuildError::Toolchain(format!(
                "the {} toolchain cannot build even an empty program; if it needs other files, \
                 name them with --allow-read: {error}",
                self.recipe.title
            ))),
            other => other.map(drop),
        }
    }

    /// Fills in one of the recipe's commands.
    fn invocation(
        &self,
        command: &[String],
        source: &Source<'_>,
        folder: &Path,
        more: &[(&str, &str)],
    ) -> Invocation {
        let unit = |name: &PathBuf| {
            if name_of(name).starts_with(['-', '@']) { Path::new(".").join(name) } else { name.clone() }
        };
        let home = self.tools.first().map(|tool| tool.home()).unwrap_or_default();
        let main = source.units.first().map(unit).unwrap_or_default();
        let paths = [("{dir}", folder), ("{home}", &home), ("{main}", &main)]
            .map(|(mark, path)| (mark, path.to_string_lossy()));
        let mut arguments: Vec<OsString> = Vec::new();
        for word in command {
            if word == "{sources}" {
                arguments.extend(source.units.iter().map(|name| unit(name).into()));
            } else {
                let values = paths.iter().map(|(mark, value)| (*mark, &**value)).chain(more.iter().copied());
                arguments
                    .push(values.fold(word.clone(), |word, (mark, value)| word.replace(mark, value)).into());
            }
        }
        if let Some(tool) = self.recipe.tools().iter().position(|name| *name == command[0]) {
            arguments[0] = self.tools[tool].path.clone().into();
        }
        let mut environment = vec![search_path(self.tools, "/usr/local/bin:/usr/bin:/bin".as_ref())];
        environment.extend(self.recipe.env.iter().map(|(name, value)| format!("{name}={value}").into()));
        let readable = self
            .tools
            .iter()
            .flat_map(|tool| &tool.readable)
            .chain(&self.builder.allow_read)
            .cloned()
            .collect();
        Invocation {
            executable: arguments[0].clone().into(),
            arguments,
            environment,
            readable,
            ..Invocation::default()
        }
    }
}
