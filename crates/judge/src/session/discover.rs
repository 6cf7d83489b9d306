//! Finds the submissions in what the user named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Session;
use crate::files::{entries, is_executable, normalised, path_word, shown};
use crate::results::{Report, Skipped};

pub(super) struct FoundSource {
    pub(super) path: PathBuf,
    /// The user named this very file, not only a folder that holds it.
    pub(super) is_named: bool,
}

impl Session {
    /// Each source once, in the order given. Anything else in a folder is counted in `report`.
    pub(super) fn discover(&self, paths: &[PathBuf], report: &mut Report) -> Result<Vec<FoundSource>> {
        report.set_folder(paths);
        let mut found = Vec::new();
        for path in paths.iter().map(|path| normalised(path)) {
            if path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?.is_dir() {
                self.scan(&path, &path.canonicalize()?, &mut found, report);
            } else if self.options.language.is_some()
                || self.facilities.builder.languages.by_extension(&path).is_some()
            {
                found.push(FoundSource { path, is_named: true });
            } else if paths.len() > 1 {
                // As from `class/*`.
                report.passed_over += 1;
            } else if is_executable(&path) {
                bail!(
                    "{} is not a source in a language that orak knows; to run it as it is, write `-- {}`",
                    shown(&path),
                    path_word(&std::path::absolute(&path)?)
                );
            } else {
                bail!(
                    "cannot tell the language of {}: name it with --lang, or add it in orak.toml",
                    shown(&path)
                );
            }
        }
        let mut seen = HashSet::new();
        found.retain(|source| seen.insert(source.path.clone()));
        Ok(found)
    }

    pub(super) fn scan(&self, folder: &Path, root: &Path, found: &mut Vec<FoundSource>, report: &mut Report) {
        let mut refuse = |path: &Path, reason: String| {
            report.skipped.push(Skipped { submission: shown(path), reason, is_error: true })
        };
        let paths = match entries(folder) {
            Ok(paths) => paths,
            Err(error) => return refuse(folder, format!("{error:#}")),
        };
        for path in paths.iter().map(|path| normalised(path)) {
            if path.is_dir() && !path.is_symlink() {
                self.scan(&path, root, found, report);
            } else if self.facilities.builder.languages.by_extension(&path).is_none() || !path.is_file() {
                report.passed_over += 1;
            } else if path.is_symlink() && !path.canonicalize().is_ok_and(|target| target.starts_with(root)) {
                // Its compile errors would quote whatever file it points at.
                let reason =
                    "it is a link to a file outside the folder; name it on the command line to judge it"
                        .into();
                report.skipped.push(Skipped { submission: shown(&path), reason, is_error: true });
            } else {
                found.push(FoundSource { path, is_named: false });
            }
        }
    }
}
