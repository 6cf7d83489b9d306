//! A program's files as they will be built: copies, so the originals are never touched.

mod adapt;
mod encoding;
mod executable;
mod folder;
mod neighbours;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::{Root, extension_of, fingerprint, is_header, name_of, real_place, sha256_of_file};
use orak_model::text::{check_readable, decode, printable};
use orak_model::{Guess, LARGEST_SOURCE_MIB};
use orak_sandbox::Launcher;

pub use self::adapt::prefer_pypy;
pub(super) use self::encoding::SourceEncoding;
pub use self::executable::problems_executable;
pub use self::folder::COPIES;
pub(super) use self::neighbours::Names;
use super::recipe::Recipe;
use super::{BuildError, BuildKind, Builder, java};
use crate::build::settle_python_version;

/// The program is in a language that we have no recipe for.
#[derive(Debug, thiserror::Error)]
#[error("orak has no recipe for {0}; name a language with --lang, or add one in orak.toml")]
pub struct NoRecipe(String);

/// A program that is yet to be built.
#[derive(Clone, Default)]
pub struct Source<'a> {
    /// As reports call it. Empty for a source of ours.
    name: String,
    /// Whether it comes with the problem, so that the flags for submissions do not reach it.
    pub is_problems: bool,
    /// `None` for a folder with `build` and `run` scripts.
    pub(super) recipe: Option<&'a Recipe>,
    /// The language to try if the first one rejects it.
    pub(super) second_choice: Option<&'a Recipe>,
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// Links to files that the build will make, and their targets.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// The files to compile, the entry point first.
    pub(super) units: Vec<PathBuf>,
    /// The class to start, if a package names it.
    pub(super) class: Option<String>,
    /// The user's choice among the classes that have a `main` method.
    pub(super) chosen_class: Option<String>,
    /// The user's choice, in place of the standards of its recipe.
    pub(super) standard: Option<String>,
    /// What the user calls a lone source, which is built under another name.
    pub(super) own_name: Option<String>,
    pub(super) kind: BuildKind,
    /// A macro that its problem's judge defines, beside the usual ones.
    pub(super) defined: Option<&'static str>,
    /// The size of the files that were taken from beside a lone source, or added by the problem.
    neighbours_bytes: u64,
    /// Where the files lie that were taken from beside a lone source.
    neighbour_paths: Vec<PathBuf>,
}

/// Reads a submission: a file, or a folder that is one program. A lone file gets what it uses
/// from beside it only where `--allow-read` names that.
pub fn read_submission<'a>(
    builder: &'a Builder,
    path: &Path,
    root: &Root,
    language: Option<&str>,
) -> Result<Source<'a>> {
    Ok(Source { name: root.shown(path), ..read_source(builder, path, root, language, &builder.allow_read)? })
}

/// Reads a program that comes with the problem, such as an interactor. A folder may bring
/// `build` and `run` scripts, and a lone file gets what it uses from its own folder.
pub fn read_problems_program<'a>(
    builder: &'a Builder,
    path: &Path,
    root: &Root,
    language: Option<&str>,
    launcher: &mut Launcher,
) -> Result<Source<'a>, BuildError> {
    builder.private.add(path);
    if language.is_none() && folder::has_scripts(path) {
        return Ok(Source { is_problems: true, ..Source::of_scripts(path, root)? });
    }
    let files = read_source(builder, path, root, language, &places_around(path, root)?)?;
    files.neighbour_paths.iter().for_each(|neighbour| builder.private.add(neighbour));
    let source = Source { name: root.shown(path), is_problems: true, ..files };
    if language.is_some() { Ok(source) } else { settle_python_version(builder, source, launcher) }
}

fn read_source<'a>(
    builder: &'a Builder,
    path: &Path,
    root: &Root,
    language: Option<&str>,
    places: &[PathBuf],
) -> Result<Source<'a>> {
    let forced = language
        .map(|name| builder.languages.named(name).map_err(|_| NoRecipe(format!("the language `{name}`"))))
        .transpose()?;
    if path.is_dir() {
        return Source::of_folder(path, root, &builder.languages, forced);
    }
    ensure!(path.is_file(), "{} is not a regular file", root.shown(path));
    let bytes = root.read_at_most(path, LARGEST_SOURCE_MIB)?;
    check_readable(&bytes).with_context(|| root.cannot_read(path))?;
    let text = decode(&bytes);
    let recipe = forced.map_or_else(|| builder.languages.of_source(path, &text), Ok).map_err(NoRecipe)?;
    let mut source = Source::of_bytes(recipe, &extension_of(path), &bytes);
    source.own_name = Some(name_of(path));
    // `.C` means C++ on Unix, but may be a C file from Windows, where case does not matter.
    if forced.is_none() && path.extension().is_some_and(|extension| extension == "C") {
        source.second_choice = builder.languages.by_extension(path);
    }
    if !places.is_empty() {
        let place = real_place(path)?;
        source.add_neighbours(&place, neighbours::used_by(&place, &text, recipe, places), recipe);
    }
    Ok(source)
}

/// Where the files of a problem's program may lie: in its folder, in its package, or where the user allows.
fn places_around(path: &Path, root: &Root) -> Result<Vec<PathBuf>> {
    let own_folder = real_place(path)?.parent().map(PathBuf::from);
    Ok(root.places_for(path).into_iter().chain(own_folder).collect())
}

impl<'a> Source<'a> {
    /// A hash of the headers, modules and data that a problem's lone source uses. It is equal on every machine.
    pub fn fingerprint_of_neighbours(
        builder: &Builder,
        path: &Path,
        root: &Root,
        language: Option<&str>,
    ) -> Result<String> {
        // An executable has none, and a source that cannot be read is reported when it is built.
        let source =
            read_source(builder, path, root, language, &places_around(path, root)?).unwrap_or_default();
        let mut parts = Vec::new();
        for neighbour in &source.neighbour_paths {
            parts.extend([name_of(neighbour), sha256_of_file(neighbour)?]);
        }
        Ok(fingerprint(parts))
    }

    /// A lone source, under the name that its recipe gives it.
    pub(super) fn of_bytes(recipe: &'a Recipe, extension: &str, bytes: &[u8]) -> Self {
        let mut name = recipe.file_name(extension);
        if name.contains("{class}") {
            let text = decode(bytes);
            let class = java::public_type(&text).filter(|class| class.len() < 200);
            name = name.replace("{class}", class.unwrap_or("Main"));
        }
        let files = [(PathBuf::from(&name), recipe.encoding.prepare(bytes))].into();
        Self { recipe: Some(recipe), files, units: vec![name.into()], ..Self::default() }
    }

    /// Lays a lone source and its neighbours out as they lie around `place`, its own path.
    fn add_neighbours(&mut self, place: &Path, neighbours: BTreeMap<PathBuf, Vec<u8>>, recipe: &Recipe) {
        let folder = place.parent().unwrap_or(place);
        let holds_all = |top: &&Path| neighbours.keys().all(|path| path.starts_with(top));
        let top = folder.ancestors().find(holds_all).unwrap_or(folder);
        let inside = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_path_buf();
        let Some((usual_name, bytes)) = self.files.pop_first() else { return };
        let mut unit = folder.join(usual_name);
        // A neighbour may have the name that we would give it. Java's must be its class's.
        if neighbours.contains_key(&unit) && !recipe.names_file_by_class() {
            unit = place.into();
        }
        for (path, bytes) in neighbours.into_iter().filter(|(path, _)| *path != unit && path != place) {
            let is_code = is_header(&path) || recipe.claims(&extension_of(&path));
            self.neighbours_bytes += bytes.len() as u64;
            self.neighbour_paths.push(path.clone());
            self.files.insert(inside(&path), if is_code { recipe.encoding.prepare(&bytes) } else { bytes });
        }
        self.units = vec![inside(&unit)];
        self.files.insert(inside(&unit), bytes);
    }

    /// The same lone source as one of its second choice of language.
    pub(super) fn in_second_language(&self) -> Option<Self> {
        let recipe = self.second_choice?;
        let mut other = self.clone();
        other.rename_entry(recipe.file_name(""));
        Some(Self { recipe: Some(recipe), second_choice: None, ..other })
    }

    /// Gives the entry point another name in its folder.
    fn rename_entry(&mut self, name: impl AsRef<OsStr>) {
        if let Some(entry) = self.units.first_mut()
            && let Some(bytes) = self.files.remove(entry)
        {
            entry.set_file_name(name);
            self.files.insert(entry.clone(), bytes);
        }
    }

    /// The same files under another recipe.
    pub(super) fn with_recipe(&self, recipe: &'a Recipe) -> Self {
        Self { recipe: Some(recipe), ..self.clone() }
    }

    pub(super) fn guess(&self, guess: impl AsRef<str>, evidence: impl AsRef<str>, flag: &str) -> Guess {
        let [guess, evidence] = [guess.as_ref(), evidence.as_ref()].map(printable);
        Guess { about: self.name.clone(), guess, evidence, flag: flag.into() }
    }

    /// Builds it with this standard alone.
    pub fn choose_standard(&mut self, standard: &str) -> Result<()> {
        let has_standards =
            self.recipe.is_some_and(|recipe| recipe.build.iter().any(|word| word.contains("{standard}")));
        ensure!(has_standards, "--std does not apply to {}: its language has no standards", self.name);
        self.standard = Some(standard.into());
        Ok(())
    }

    /// For a build that is only worth one try.
    pub fn keep_first_standard(&mut self) {
        if self.standard.is_none() {
            self.standard = self.recipe.and_then(|recipe| recipe.standards.first().cloned());
        }
    }

    /// Starts this one of its classes.
    pub fn choose_class(&mut self, class: &str) -> Result<()> {
        let has_classes = self.recipe.is_some_and(Recipe::starts_a_class);
        ensure!(has_classes, "--main-class does not apply to {}: it does not run on the JVM", self.name);
        ensure!(
            self.class.is_none(),
            "--main-class does not apply to {}: the problem names the class",
            self.name
        );
        self.chosen_class = Some(class.into());
        Ok(())
    }

    /// The name of its recipe.
    pub fn language(&self) -> Option<&str> {
        self.recipe.map(|recipe| &*recipe.name)
    }

    /// Puts a file of ours beside the entry point, in place of any with that name. Returns its path.
    pub fn add_beside_entry(&mut self, name: &str, text: &str) -> PathBuf {
        let path = self.units.first().map_or(name.into(), |entry| entry.with_file_name(name));
        self.files.insert(path.clone(), text.into());
        path
    }

    /// Makes the first of `units` the entry point, in front of the user's file, which is then called `name`.
    pub fn wrap_entry(&mut self, name: &str, units: &[(&str, &str)]) {
        if self.units.is_empty() {
            return;
        }
        self.rename_entry(name);
        let added: Vec<PathBuf> =
            units.iter().map(|(name, text)| self.add_beside_entry(name, text)).collect();
        self.units.splice(..0, added);
    }

    /// Whether its language has this special kind of build.
    pub fn can_be_built_as(&self, kind: BuildKind) -> bool {
        self.recipe.is_some_and(|recipe| recipe.offers(kind))
    }

    /// Asks for a special kind of build, where its language has one.
    pub fn build_as(&mut self, kind: BuildKind) {
        self.kind = kind;
        // In a debugger, the user types the file's name. Only one with the usual extension is sure to build.
        if kind == BuildKind::Debug
            && let Some(name) = self.own_name.clone()
            && self.units.first().is_some_and(|unit| unit.extension() == Path::new(&name).extension())
            && !name.starts_with(['_', '.'])
            && !name.ends_with("_test.go")
        {
            self.rename_entry(name);
        }
    }

    /// Starts from this file, or from this class.
    pub fn enter_at(&mut self, entry_point: &str) {
        match self.units.iter().position(|unit| unit == Path::new(entry_point)) {
            Some(index) => self.units.swap(0, index),
            None => self.class = Some(entry_point.into()),
        }
    }

    /// The size of what was submitted.
    pub fn size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum::<u64>().saturating_sub(self.neighbours_bytes)
    }

    /// The files and folders that it may expect in its working directory, by their paths in its build.
    pub(super) fn working_files(&self) -> Vec<PathBuf> {
        let Some(main) = self.units.first() else { return Vec::new() };
        let home = if self.own_name.is_some() { main.parent().unwrap_or(main) } else { Path::new("") };
        let is_module = |name: &Path| self.own_name.is_some() && name.extension() == main.extension();
        let may_be_opened = |name: &&PathBuf| *name != main && !is_header(name) && !is_module(name);
        let top_of = |name: &PathBuf| Some(home.join(name.strip_prefix(home).ok()?.components().next()?));
        let mut tops: Vec<PathBuf> = self.files.keys().filter(may_be_opened).filter_map(top_of).collect();
        tops.dedup();
        tops
    }
}
