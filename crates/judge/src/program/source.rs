//! A program's files as they will be built: decoded copies, so the originals are never touched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::java;
use super::recipe::{Languages, Recipe};
use crate::files::{entries, extension_of, name_of, read_at_most, shown, walk};
use crate::model::MIB;
use crate::text::decode;

pub(crate) const LARGEST_SOURCE_MIB: u64 = 1;
/// A validator's folder may hold binaries and data.
const LARGEST_FOLDER_MIB: u64 = 128;

/// The program is in a language that we have no recipe for.
#[derive(Debug, thiserror::Error)]
#[error("orak has no recipe for {0}; name a language with --lang, or add one in orak.toml")]
pub(crate) struct NoRecipe(String);

pub(crate) struct Source<'a> {
    /// `None` for a folder with `build` and `run` scripts.
    pub(super) recipe: Option<&'a Recipe>,
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files to compile, the entry point first.
    pub(super) units: Vec<PathBuf>,
    /// The class to start, if a package names it.
    pub(super) class: Option<String>,
}

impl<'a> Source<'a> {
    /// Reads a file, or a folder that is one program.
    pub(crate) fn read(path: &Path, languages: &'a Languages, language: Option<&str>) -> Result<Self> {
        let forced = language
            .map(|name| languages.named(name).map_err(|_| NoRecipe(format!("the language `{name}`"))))
            .transpose()?;
        if path.is_dir() {
            return Self::read_folder(path, languages, forced);
        }
        ensure!(path.is_file(), "{} is not a regular file", shown(path));
        let text = decode(&read_at_most(path, LARGEST_SOURCE_MIB)?);
        let recipe = forced.map_or_else(|| languages.of_source(path, &text), Ok).map_err(NoRecipe)?;
        Ok(Self::of_text(recipe, &extension_of(path), &text))
    }

    pub(super) fn of_text(recipe: &'a Recipe, extension: &str, text: &str) -> Self {
        let name = recipe.file_name(extension);
        let class = name
            .contains("{class}")
            .then(|| java::public_type(text))
            .flatten()
            .filter(|class| class.len() < 200);
        let name = PathBuf::from(name.replace("{class}", class.unwrap_or("Main")));
        Self {
            recipe: Some(recipe),
            files: [(name.clone(), as_utf8(text))].into(),
            units: vec![name],
            class: None,
        }
    }

    /// Reads a validator, which unlike a submission may bring scripts, or headers beside a lone file.
    pub(crate) fn read_validator(path: &Path, languages: &'a Languages) -> Result<Self> {
        if path.join("build").is_file() || path.join("run").is_file() {
            return Ok(Self { recipe: None, files: folder_files(path)?, units: Vec::new(), class: None });
        }
        let mut source = Self::read(path, languages, None)?;
        if let Some(folder) = std::path::absolute(path)?.parent().filter(|_| path.is_file()) {
            for header in entries(folder)?
                .iter()
                .filter(|file| ["h", "hpp"].contains(&&*extension_of(file)) && file.is_file())
            {
                source.files.insert(name_of(header).into(), read_at_most(header, LARGEST_FOLDER_MIB)?);
            }
        }
        Ok(source)
    }

    fn read_folder(folder: &Path, languages: &'a Languages, forced: Option<&'a Recipe>) -> Result<Self> {
        let mut files = folder_files(folder)?;
        let mut units: Vec<PathBuf> =
            files.keys().filter(|name| languages.by_extension(name).is_some()).cloned().collect();
        let mut found: Vec<&Recipe> = Vec::new();
        for (name, bytes) in files.iter_mut().filter(|(name, _)| units.contains(name)) {
            let text = decode(bytes);
            found.push(forced.map_or_else(|| languages.of_source(name, &text), Ok).map_err(NoRecipe)?);
            *bytes = as_utf8(&text);
        }
        // C files may be part of a C++ program, and only one Python file need name PyPy.
        let leads = |recipe: &&Recipe| ["cpp", "pypy"].contains(&&*recipe.name);
        let recipe = found.iter().copied().find(leads).or(found.first().copied());
        let recipe = recipe.ok_or_else(|| NoRecipe(format!("any file in {}", shown(folder))))?;
        let fits = |other: &&Recipe| {
            other.name == recipe.name || (leads(&recipe) && ["c", "python"].contains(&&*other.name))
        };
        ensure!(found.iter().all(fits), "{} mixes languages", shown(folder));
        let stem = |name: &Path| name.with_extension("").to_string_lossy().to_lowercase();
        units.sort_by_key(|name| (stem(name) != "__main__", stem(name) != "main"));
        Ok(Self { recipe: Some(recipe), files, units, class: None })
    }

    /// Starts from this file, or from this class.
    pub(crate) fn enter_at(&mut self, entry_point: &str) {
        match self.units.iter().position(|unit| unit == Path::new(entry_point)) {
            Some(index) => self.units.swap(0, index),
            None => self.class = Some(entry_point.into()),
        }
    }

    /// Applies a package's constants to every text file.
    pub(crate) fn rewrite(&mut self, change: impl Fn(&str) -> String) {
        for bytes in self.files.values_mut() {
            if let Ok(text) = std::str::from_utf8(bytes) {
                *bytes = change(text).into_bytes();
            }
        }
    }

    pub(crate) fn size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
    }
}

fn folder_files(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let (mut files, mut total) = (BTreeMap::new(), 0);
    for path in walk(folder)?.into_iter().filter(|path| path.is_file()) {
        let bytes = read_at_most(&path, LARGEST_FOLDER_MIB)?;
        total += bytes.len() as u64;
        ensure!(
            total <= LARGEST_FOLDER_MIB * MIB,
            "{} is larger than the limit of {LARGEST_FOLDER_MIB} MiB",
            shown(folder)
        );
        files.insert(path.strip_prefix(folder).context("a file outside its folder")?.into(), bytes);
    }
    Ok(files)
}

/// The text is UTF-8 now, so a Python `coding:` comment that says otherwise must go.
fn as_utf8(text: &str) -> Vec<u8> {
    let is_coding = |line: &str| {
        let comment = line.trim_start().strip_prefix('#').unwrap_or("");
        !comment.starts_with("define") && (comment.contains("coding:") || comment.contains("coding="))
    };
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .map(|(index, line)| if index < 2 && is_coding(line) { "\n" } else { line })
        .collect::<String>()
        .into_bytes()
}
