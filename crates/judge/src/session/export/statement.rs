//! The statement in a short judge's folder, under the names that a package gives it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use orak_files::{Root, name_of, shown};
use orak_model::text::decode;

use crate::export::{PackageFormat, plain_name};

const STEMS: [&str; 2] = ["statement", "problem"];
/// For a statement with pictures.
const FOLDERS: [&str; 2] = ["statement", "problem_statement"];
const LARGEST_FILE_MIB: u64 = 64;

#[derive(Default)]
pub(super) struct Statement {
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
    /// Its languages, each with the title that it states.
    pub(super) titles: BTreeMap<String, Option<String>>,
}

impl Statement {
    pub(super) fn find(folder: &Path, root: &Root, format: PackageFormat) -> Result<Self> {
        let mut statement = Self::default();
        for path in root.entries(folder)? {
            if path.is_dir() && FOLDERS.contains(&&*name_of(&path)) {
                for file in root.walk(&path)?.into_iter().filter(|file| file.is_file()) {
                    statement.add(&file, file.strip_prefix(&path)?, root, format)?;
                }
            } else if language_and_kind(&name_of(&path)).is_some() {
                statement.add(&path, name_of(&path).as_ref(), root, format)?;
            }
        }
        Ok(statement)
    }

    fn add(&mut self, path: &Path, name: &Path, root: &Root, format: PackageFormat) -> Result<()> {
        let contents = root.read_at_most(path, LARGEST_FILE_MIB)?;
        let mut name = name.to_path_buf();
        if let Some((language, kind)) = language_and_kind(&name.to_string_lossy()) {
            if format == PackageFormat::Legacy && kind != "tex" {
                bail!(
                    "{}: the legacy format takes a statement only in LaTeX; use --format 2025-09",
                    shown(path)
                );
            }
            ensure!(
                !self.titles.contains_key(&language),
                "{}: a second statement in `{language}`",
                shown(path)
            );
            name = format!("problem.{language}.{kind}").into();
            self.titles.insert(language, title_in(&decode(&contents)));
        }
        ensure!(
            name.iter().all(|part| part == &*plain_name(&part.to_string_lossy())),
            "{}: a package allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name",
            shown(path)
        );
        self.files.push((name, contents));
        Ok(())
    }
}

/// BAPCtools holds a package's name to its `\problemname`. One with markup is no plain name.
fn title_in(statement: &str) -> Option<String> {
    let (title, _) = statement.split_once("\\problemname{")?.1.split_once('}')?;
    let is_plain = !title.trim().is_empty() && !title.contains(['\\', '$']);
    is_plain.then(|| title.trim().into())
}

/// For `statement.tex`, `statement.ko.md`, `problem.en.pdf` and the like.
fn language_and_kind(name: &str) -> Option<(String, String)> {
    let (stem, language, kind) = match name.split('.').collect::<Vec<_>>()[..] {
        [stem, kind] => (stem, "en", kind),
        [stem, language, kind] => (stem, language, kind),
        _ => return None,
    };
    let is_language = (2..=3).contains(&language.split('-').next()?.len());
    let is_statement = STEMS.contains(&stem) && is_language && ["tex", "md", "pdf"].contains(&kind);
    is_statement.then(|| (language.into(), kind.into()))
}
