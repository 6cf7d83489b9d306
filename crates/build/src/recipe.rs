//! Languages as data: the built-in recipes, with the user's `orak.toml` laid over them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use orak_files::{extension_of, read_text, shown};
use orak_model::{Limits, millis};
use serde::Deserialize;

use super::source::SourceEncoding;
use super::tool::on_path;
use super::variant::{BuildKind, Variant};

const CONFIG_VERSION: u32 = 1;
pub(super) const SHELLS: [&str; 5] = ["sh", "bash", "dash", "zsh", "ksh"];

/// `limit * times + plus`, in seconds or MiB.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Allowance {
    times: f64,
    plus: f64,
}

impl Allowance {
    pub(super) fn apply(time: Self, memory: Self, limits: Limits) -> Limits {
        Limits {
            time_ms: millis(limits.time().as_secs_f64() * time.times + time.plus),
            memory_mib: (limits.memory_mib as f64 * memory.times + memory.plus) as u64,
            ..limits
        }
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self { times: 1.0, plus: 0.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    aliases: Vec<String>,
    extensions: Vec<String>,
    shebang: Option<String>,
    file: Option<String>,
    pub(super) build: Vec<String>,
    pub(super) build_seconds: Option<u32>,
    pub(super) standards: Vec<String>,
    pub(super) optional: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) precompile: Option<String>,
    /// Put beside the source, by their names, unless it brings its own.
    pub(super) files: BTreeMap<String, String>,
    pub(super) encoding: SourceEncoding,
    pub(super) modules: bool,
    pub(super) build_reads: BuildReads,
    pub(super) search_paths: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) needs: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    time: Allowance,
    memory: Allowance,
    pub(super) sample: Option<String>,
    pub(crate) install: String,
    pub flush: Option<String>,
    pub slow: Option<String>,
    pub faster: Option<String>,
    pub(super) sanitize: Option<Variant>,
    pub(super) debug: Option<Variant>,
    /// Which of those two has been applied to it.
    #[serde(skip)]
    pub(super) kind: BuildKind,
}

/// Which files a build reads, beside the toolchain's. A change to one of them means a new build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BuildReads {
    /// Only the program's own, as a syntax check does.
    Sources,
    /// Those that the compiler lists.
    Listed,
    /// Any that it is allowed to.
    #[default]
    Anything,
}

impl Recipe {
    pub fn allow(&self, limits: Limits) -> Limits {
        Allowance::apply(self.time, self.memory, limits)
    }

    pub fn starts_slowly(&self) -> bool {
        self.time.plus > 0.0
    }

    /// The programs that it needs, the compiler first.
    pub(super) fn tools(&self) -> Vec<&str> {
        let named = self.build.first().into_iter().chain(self.run.first()).chain(&self.needs);
        let mut tools: Vec<&str> = named.map(String::as_str).filter(|tool| !tool.contains('{')).collect();
        // A shell only calls the compiler.
        tools.sort_by_key(|tool| SHELLS.contains(tool));
        let mut seen = BTreeSet::new();
        tools.retain(|tool| seen.insert(*tool));
        tools
    }

    /// Whether its build is a script, which may make links and run what it has made.
    pub(super) fn builds_by_script(&self) -> bool {
        let is_script =
            |first: &String| first.starts_with("{dir}") || first == "make" || SHELLS.contains(&&**first);
        self.build.first().is_some_and(is_script)
    }

    /// The same recipe without these words in its build command.
    pub(super) fn without(&self, words: &[String]) -> Self {
        let mut recipe = self.clone();
        recipe.build.retain(|word| !words.contains(word));
        recipe
    }

    pub(super) fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().map(|extension| extension.trim_start_matches('.'))
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub(super) fn claims(&self, extension: &str) -> bool {
        self.extensions().any(|own| own.eq_ignore_ascii_case(extension))
    }

    /// Whether a source must be named after its public class, as in Java.
    pub(super) fn names_file_by_class(&self) -> bool {
        self.file_name("").contains("{class}")
    }

    /// What a lone source is called while it is built, so that its own name can never matter.
    pub(super) fn file_name(&self, extension: &str) -> String {
        let usual = self.extensions().next().unwrap_or(extension);
        match &self.file {
            Some(file) => file.replace("{extension}", if self.claims(extension) { extension } else { usual }),
            None => format!("main.{usual}"),
        }
    }
}

/// How to find and identify a compiler or an interpreter.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ToolRecipe {
    pub(super) locate: Vec<String>,
    pub(super) behind: Option<PathBuf>,
    pub(super) version: Option<Vec<String>>,
    pub(super) slow_version: bool,
    pub(super) reads: Vec<String>,
    pub(super) other_names: Vec<String>,
    pub(super) helpers: Vec<String>,
}

impl ToolRecipe {
    pub(super) fn version_arguments(&self) -> Vec<String> {
        self.version.clone().unwrap_or_else(|| vec!["--version".into()])
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SandboxSwitch {
    On,
    Off,
}

/// Where the user's own `orak.toml` is, or would be.
pub fn users_config() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.config_dir().join("orak").join("orak.toml"))
}

/// Whether the user's own file says `sandbox = "off"`. No other file can, not even that of `--config`, which
/// may have come with a problem. A fault in the file is reported when its recipes are read.
pub fn user_turns_sandbox_off() -> bool {
    let own = users_config().filter(|file| file.is_file()).and_then(|file| Languages::load(&[file]).ok());
    own.is_some_and(|own| own.sandbox == Some(SandboxSwitch::Off))
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Languages {
    version: Option<u32>,
    sandbox: Option<SandboxSwitch>,
    languages: BTreeMap<String, Recipe>,
    lists: BTreeMap<String, Vec<String>>,
    pub(super) tools: BTreeMap<String, ToolRecipe>,
    /// The user's languages, which win an extension that two claim.
    #[serde(skip)]
    preferred: Vec<String>,
    /// The recipes as they were before an untrusted file was laid over them, if one was.
    #[serde(skip)]
    pub(super) without_untrusted: Option<Box<Self>>,
}

impl Languages {
    /// Later files override earlier ones, key by key.
    pub fn load(configs: &[PathBuf]) -> Result<Self> {
        let mut merged: toml::Table = include_str!("languages.toml").parse()?;
        match orak_sandbox::SYSTEM {
            "macos" => overlay(&mut merged, include_str!("macos.toml").parse()?, 2),
            "windows" => overlay(&mut merged, include_str!("windows.toml").parse()?, 2),
            _ => {}
        }
        let mut preferred = Vec::new();
        for config in configs {
            let text = read_text(config, 1)?;
            let located = |error: toml::de::Error| {
                let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
                anyhow!("{}: line {}: {}", shown(config), before.matches('\n').count() + 1, error.message())
            };
            let own: Self = toml::from_str(&text).map_err(located)?;
            let version = own.version.unwrap_or(CONFIG_VERSION);
            ensure!(version <= CONFIG_VERSION, "{}: version {version} needs a newer orak", shown(config));
            for (name, _) in own.languages.iter().filter(|(_, recipe)| !recipe.build.is_empty()) {
                forget_what_the_build_reads(&mut merged, name);
            }
            preferred.splice(..0, own.languages.into_keys());
            overlay(&mut merged, text.parse().map_err(located)?, 2);
        }
        let mut all: Self = merged.try_into()?;
        all.preferred = preferred;
        for (name, recipe) in &mut all.languages {
            let place = || configs.iter().map(|config| shown(config)).collect::<Vec<_>>().join(", ");
            ensure!(!recipe.run.is_empty(), "{}: [languages.{name}] has no `run` command", place());
            let sane = |Allowance { times, plus }| {
                (0.01..=1000.0).contains(&times) && (0.0..=100_000.0).contains(&plus)
            };
            ensure!(
                sane(recipe.time) && sane(recipe.memory),
                "{}: [languages.{name}] has an allowance out of range",
                place()
            );
            let is_inner = |part: Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir);
            let names = recipe.file.iter().chain(&recipe.extensions).chain(&recipe.precompile);
            ensure!(
                names.chain(recipe.files.keys()).all(|name| Path::new(name).components().all(is_inner)),
                "{}: [languages.{name}] has a `file`, a `precompile` or an extension that leads out of the build's folder",
                place()
            );
            recipe.name.clone_from(name);
            if recipe.title.is_empty() {
                recipe.title.clone_from(name);
            }
            let variants = [&mut recipe.sanitize, &mut recipe.debug].into_iter().flatten();
            for command in
                [&mut recipe.build, &mut recipe.run].into_iter().chain(variants.flat_map(Variant::commands))
            {
                let list = |word: &String| all.lists.get(word.strip_prefix('{')?.strip_suffix('}')?).cloned();
                *command = command
                    .iter()
                    .flat_map(|word| list(word).unwrap_or_else(|| vec![word.clone()]))
                    .collect();
            }
        }
        Ok(all)
    }

    pub fn all(&self) -> impl Iterator<Item = &Recipe> {
        self.languages.values()
    }

    pub fn named(&self, name: &str) -> Result<&Recipe> {
        let by_alias = || first_installed(self.all().filter(|recipe| recipe.is_called(name)));
        self.languages.get(name).or_else(by_alias).with_context(|| {
            let known: Vec<&str> = self.languages.keys().map(String::as_str).collect();
            format!("no language is called `{name}`; there are {}", known.join(", "))
        })
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Recipe> {
        let extension = extension_of(path);
        let claims = |recipe: &&Recipe| recipe.claims(&extension);
        let users = self.preferred.iter().map(|name| &self.languages[name]).find(claims);
        users.or_else(|| first_installed(self.all().filter(claims)))
    }

    /// The language of a source. `Err` names one that we have no recipe for.
    pub(super) fn of_source(&self, path: &Path, text: &str) -> Result<&Recipe, String> {
        let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or("");
        let is_named = |recipe: &&Recipe| recipe.shebang.as_ref().is_some_and(|word| shebang.contains(word));
        // Of a file with no extension, `#!/usr/bin/env ruby` says enough.
        let by_interpreter = || {
            let interpreter =
                shebang.rsplit(['/', ' ']).find(|word| !word.is_empty() && !word.starts_with('-'))?;
            self.named(interpreter.trim_end_matches(|letter: char| letter == '.' || letter.is_ascii_digit()))
                .ok()
        };
        let recipe = match self.all().find(is_named) {
            Some(recipe) => Some(recipe),
            None if path.extension().is_some_and(|extension| extension == "C") => self.languages.get("cpp"),
            None => self.by_extension(path).or_else(by_interpreter),
        };
        recipe.ok_or_else(|| format!("`.{}` files", extension_of(path)))
    }
}

/// Of recipes that answer to one name, as the two for C# do: the first whose compiler is installed.
fn first_installed<'a>(recipes: impl Iterator<Item = &'a Recipe>) -> Option<&'a Recipe> {
    let recipes: Vec<&Recipe> = recipes.collect();
    if recipes.len() > 1 {
        let is_installed = |recipe: &&&Recipe| recipe.tools().iter().all(|tool| on_path(tool).is_some());
        return recipes.iter().find(is_installed).or(recipes.first()).copied();
    }
    recipes.first().copied()
}

/// What was known of a built-in build command does not hold for the user's.
fn forget_what_the_build_reads(config: &mut toml::Table, language: &str) {
    let recipe =
        config.get_mut("languages").and_then(|languages| languages.get_mut(language)?.as_table_mut());
    if let Some(recipe) = recipe {
        recipe.remove("build_reads");
    }
}

/// Merges tables down to `depth`; below that a value is replaced whole.
fn overlay(base: &mut toml::Table, top: toml::Table, depth: usize) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(more)) if depth > 0 => {
                overlay(inner, more, depth - 1)
            }
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recipes_agree_with_the_table_of_extensions() {
        let languages = Languages::load(&[]).unwrap();
        for recipe in languages.all() {
            let listed = orak_files::LANGUAGES.iter().find(|(name, _)| recipe.is_called(name));
            assert_eq!(recipe.extensions, listed.expect(&recipe.name).1);
        }
        for (name, _) in orak_files::LANGUAGES {
            languages.named(name).unwrap();
        }
    }

    #[test]
    fn the_recipes_for_other_systems_are_valid() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for (file, flag) in [("macos.toml", "-Wl,-stack_size,0x20000000"), ("windows.toml", "-DFOR_LINUX")] {
            let languages = Languages::load(&[source.join(file)]).unwrap();
            assert!(languages.named("cpp").unwrap().build.iter().any(|word| word == flag), "{file}");
        }
    }
}
