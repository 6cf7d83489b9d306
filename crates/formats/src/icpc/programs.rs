//! Where a package keeps its own programs, and the files that it adds to submissions.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use orak_files::{Root, extension_of, is_header, name_of};
use orak_model::scoring::Aggregate;

use super::config::PackageConfig;
use super::names::{is_allowed, present};
use crate::{Convention, Group, IncludedFile, ValidatorSource};

/// The package's one custom output validator, if it has one.
pub(super) fn output_validator(root: &Root, config: &PackageConfig) -> Result<Option<PathBuf>> {
    if !config.may_have_validator() {
        return Ok(None);
    }
    for name in ["output_validator", "output_validators"] {
        let folder = root.join(name);
        match &present(root, &folder)?[..] {
            [] => {}
            [only] if only.is_dir() => return Ok(Some(only.clone())),
            // In the newer formats the folder itself is the program.
            _ if name == "output_validator" => return Ok(Some(folder)),
            _ => return only_program(root, &folder, "output validators"),
        }
    }
    ensure!(
        !config.needs_validator(),
        "{}: the problem needs an output validator, and the package has none",
        root.shown(root)
    );
    Ok(None)
}

/// The grader, if any group asks for it.
pub(super) fn grader(root: &Root, tests: &Group) -> Result<Option<PathBuf>> {
    if !asks_for_grader(tests) {
        return Ok(None);
    }
    let folder = root.join("graders");
    let grader = only_program(root, &folder, "graders")?;
    ensure!(
        grader.is_some(),
        "{}: a group has `grading: custom`, and there is no grader here",
        root.shown(&folder)
    );
    Ok(grader)
}

fn asks_for_grader(group: &Group) -> bool {
    matches!(group.scoring.aggregate, Aggregate::Custom(_)) || group.subgroups().any(asks_for_grader)
}

pub(super) fn input_validators(root: &Root) -> Result<Vec<ValidatorSource>> {
    let paths = validators_in(root, ["input_validators", "input_format_validators"])?;
    Ok(paths.into_iter().map(|path| ValidatorSource::new(path, Convention::Kattis)).collect())
}

/// BAPCtools' addition to the format.
pub(super) fn answer_validators(root: &Root) -> Result<Vec<PathBuf>> {
    validators_in(root, ["answer_validators", "answer_format_validators"])
}

fn validators_in(root: &Root, folders: [&str; 2]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in folders {
        paths.extend(programs_in(root, &root.join(folder))?);
    }
    Ok(paths)
}

/// `kind` is what to call them, if there are several.
fn only_program(root: &Root, folder: &Path, kind: &str) -> Result<Option<PathBuf>> {
    match &programs_in(root, folder)?[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        _ => bail!("{}: several {kind} are not supported", root.shown(folder)),
    }
}

/// Each entry of the folder is a program, apart from notes, headers and what Python leaves behind.
fn programs_in(root: &Root, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = present(root, folder)?;
    paths.retain(|path| {
        let is_note = ["README", "LICENSE", "__pycache__"].contains(&&*name_of(path));
        !is_note && !is_header(path) && !["md", "txt"].contains(&&*extension_of(path))
    });
    Ok(paths)
}

/// The files in `include/`. Those of `default` come first, so that a language's own replace them.
pub(super) fn included_files(root: &Root) -> Result<Vec<IncludedFile>> {
    let mut files = Vec::new();
    for folder in present(root, &root.join("include"))?.iter().filter(|folder| folder.is_dir()) {
        let language = Some(name_of(folder)).filter(|name| name != "default");
        for path in root.walk(folder)? {
            let name = path.strip_prefix(folder)?.to_owned();
            if is_allowed(&name) && path.is_file() {
                files.push(IncludedFile { language: language.clone(), name, path });
            }
        }
    }
    files.sort_by_key(|file| file.language.is_some());
    Ok(files)
}
