//! What the editor extension CPH saves for a source: `.cph/.NAME_HASH.prob`, where the hash is of its full path.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::{Root, extension_of, fingerprint, name_of, normalised, sha256_of_file, shown, stem_of};
use orak_judge::problem::Facilities;

use crate::beside::{folder_of, leads_out};
use crate::companion::Received;
use crate::problem_file::{FILE_NAME, ProblemFile};

const FOLDER: &str = ".cph";

pub(crate) fn is_saved_problem(path: &Path) -> bool {
    extension_of(path) == "prob" && path.is_file()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| normalised(&entry.path()));
    let mut files: Vec<PathBuf> = paths.filter(|path| is_saved_problem(path)).collect();
    files.sort();
    files
}

/// The name of the source that a file is for.
fn source_name(file: &Path) -> Option<String> {
    let name = stem_of(file);
    Some(name.strip_prefix('.')?.rsplit_once('_')?.0.into())
}

/// The files with tests for this source. There are several only if its folder has moved, and they differ.
/// An interactive problem's is left out if the source `has_other_problem`, which is then its judge.
pub(crate) fn saved_for(source: &Path, has_other_problem: bool) -> Result<Vec<PathBuf>> {
    let folder = folder_of(source);
    let mut saved = Vec::new();
    for file in files_in(&folder.join(FOLDER)) {
        if source_name(&file) == Some(name_of(source)) {
            ensure!(!leads_out(&folder, &file), "{} leads out of its folder through a link", shown(&file));
            saved.push((Received::read(&file)?, file));
        }
    }
    let is_current = |problem: &Received| {
        problem.src_path.as_ref().is_some_and(|path| same_file::is_same_file(path, source).unwrap_or(false))
    };
    if saved.iter().any(|(problem, _)| is_current(problem)) {
        saved.retain(|(problem, _)| is_current(problem));
    }
    saved.retain(
        |(problem, _)| if problem.interactive { !has_other_problem } else { !problem.tests.is_empty() },
    );
    saved.dedup_by(|(one, _), (other, _)| one.url == other.url && one.tests == other.tests);
    Ok(saved.into_iter().map(|(_, file)| file).collect())
}

/// Writes a saved problem's tests into the cache, and returns their root.
pub(crate) fn unpack(file: &Path, facilities: &Facilities) -> Result<Root> {
    let problem = Received::read(file)?;
    ensure!(
        !problem.interactive,
        "{} is interactive, so its samples are no tests; write its judge as judge.py beside the source",
        shown(file)
    );
    let cache = facilities.builder.cache()?;
    let key = fingerprint(["cph", &sha256_of_file(file)?]);
    let entry = cache.find_or_make(&key, |draft| {
        problem.write_tests(&draft.join("tests")).context("cannot write to the cache")
    })?;
    let folder = entry.path().join("tests");
    facilities.keep_in_cache([entry]);
    let mut root = facilities.root.clone();
    root.add_stand_in(&folder, file);
    Ok(root.at(&folder))
}

/// What a saved problem states. The user's `orak-problem.toml` beside the source overrides it.
pub(crate) fn settings(file: &Path, has_checker: bool, facilities: &Facilities) -> Result<ProblemFile> {
    let problem = Received::read(file)?;
    ensure!(
        has_checker || problem.custom_checker_path.as_deref().is_none_or(|path| path.trim().is_empty()),
        "{} names a checker for CPH, which orak does not run; give one that is called as `input output answer` \
         with --checker",
        shown(file)
    );
    let folder = folder_of(file);
    let sources_folder = folder_of(&folder);
    if !folder.ends_with(FOLDER) || !sources_folder.join(FILE_NAME).exists() {
        return Ok(problem.settings());
    }
    let sources = files_in(&folder).into_iter().filter_map(|file| source_name(&file));
    let stems: HashSet<PathBuf> = sources.map(|name| Path::new(&name).with_extension("")).collect();
    if stems.len() > 1 {
        // One problem's tolerance would accept another's wrong answers.
        facilities
            .warnings
            .add(format!("{FILE_NAME} was not used, as CPH keeps several problems in its folder"));
        return Ok(problem.settings());
    }
    Ok(ProblemFile::announced(&sources_folder, facilities)?.or(problem.settings()))
}
