//! Finds the submissions in what the user named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use orak_files::{
    Root, entries, extension_of, folder_of_all, is_executable, is_known_as_no_source, normalised, path_word,
    read_head, shown,
};
use orak_model::results::{Report, Skipped, shared_folder};
use orak_model::text::decode;

use crate::problem::Facilities;

#[derive(Clone)]
pub(super) struct FoundSource {
    pub(super) path: PathBuf,
    /// The user named this very file, not only a folder that holds it.
    pub(super) is_named: bool,
}

impl FoundSource {
    /// Lists it among the skipped. That fails the run only if the user asked for this very file.
    pub(super) fn skip(&self, reason: impl Into<String>, report: &mut Report) {
        report.skipped.push(Skipped {
            submission: shown(&self.path),
            reason: reason.into(),
            is_error: self.is_named,
        });
    }
}

/// Each source once, in the order given. One that cannot be judged is listed in `report`, and
/// any other file is counted there.
pub(super) fn discover(
    facilities: &Facilities,
    paths: &[PathBuf],
    report: &mut Report,
) -> Result<Vec<FoundSource>> {
    report.folder = Some(judged_folder(paths));
    let mut found = Vec::new();
    // Several paths may have come from `class/*`, links and notes included. One alone was meant.
    let class_folder = folder_of_all(paths).filter(|_| paths.len() > 1);
    for path in paths.iter().map(|path| normalised(path)) {
        let metadata = path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?;
        if class_folder.as_ref().is_some_and(|folder| facilities.root.at(folder).is_left_by(&path)) {
            refuse_link(facilities, &path, report);
        } else if metadata.is_dir() {
            scan(facilities, &path, &facilities.root.at(&path), &mut found, report);
        } else if facilities.options.language.is_some() || has_recipe(facilities, &path) {
            found.push(FoundSource { path, is_named: true });
        } else if paths.len() > 1 {
            note_other_file(FoundSource { path, is_named: true }, report);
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

/// Adds the sources below `folder`. No link may lead out of `root`.
pub(super) fn scan(
    facilities: &Facilities,
    folder: &Path,
    root: &Root,
    found: &mut Vec<FoundSource>,
    report: &mut Report,
) {
    let paths = match entries(folder) {
        Ok(paths) => paths,
        Err(error) => {
            let reason = format!("{error:#}");
            return report.skipped.push(Skipped { submission: shown(folder), reason, is_error: true });
        }
    };
    for path in paths.iter().map(|path| normalised(path)) {
        if path.is_dir() && !path.is_symlink() {
            scan(facilities, &path, root, found, report);
        } else if !path.is_file() {
            report.passed_over += 1;
        } else if path.is_symlink() && root.is_left_by(&path) {
            refuse_link(facilities, &path, report);
        } else if has_recipe(facilities, &path) {
            found.push(FoundSource { path, is_named: false });
        } else {
            note_other_file(FoundSource { path, is_named: false }, report);
        }
    }
}

fn has_recipe(facilities: &Facilities, path: &Path) -> bool {
    facilities.builder.languages.by_extension(path).is_some()
}

/// A compiler's errors would quote whatever file the link points at.
fn refuse_link(facilities: &Facilities, path: &Path, report: &mut Report) {
    if path.is_dir() || has_recipe(facilities, path) {
        let reason = "it is a link that leads out of the folder; to judge it, name it alone or name its \
                      target with --trust-link";
        report.skipped.push(Skipped { submission: shown(path), reason: reason.into(), is_error: true });
    } else {
        report.passed_over += 1;
    }
}

/// A file that no recipe claims is named if it seems to be a source, and otherwise only counted.
fn note_other_file(file: FoundSource, report: &mut Report) {
    if seems_to_be_a_source(&file.path) {
        file.skip(
            "orak has no recipe for its language; add one in orak.toml, or name it alone with --lang",
            report,
        );
    } else {
        report.passed_over += 1;
    }
}

fn seems_to_be_a_source(path: &Path) -> bool {
    if is_known_as_no_source(path) || !path.is_file() {
        return false;
    }
    // One that cannot be read gets the benefit of the doubt.
    let Ok(head) = read_head(path, 1024) else { return true };
    let (text, extension) = (decode(&head), extension_of(path));
    if !extension.contains(char::is_alphabetic) {
        // Such as `README`, `Makefile` and `input.3`.
        return text.starts_with("#!");
    }
    let is_binary = text.starts_with("%PDF") || text.contains(|letter| ('\0'..'\x08').contains(&letter));
    !is_binary && (text.is_empty() || text.contains(char::is_alphabetic))
}

/// The folder that holds all the files and folders that the user named.
fn judged_folder(named: &[PathBuf]) -> String {
    let mut folders: Vec<PathBuf> = named.iter().map(|path| normalised(path)).collect();
    for file in folders.iter_mut().filter(|path| !path.is_dir()) {
        file.pop();
    }
    shown(&shared_folder(folders.iter().map(PathBuf::as_path)))
}
