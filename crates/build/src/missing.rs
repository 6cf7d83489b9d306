//! Finds the file that a failed program was kept from, so that `--allow-read` is suggested only where it helps.

use std::path::{Path, PathBuf};

use orak_files::{entries, path_word, stem_of};
use orak_sandbox::{is_special_path, is_system_path};

use super::cache::Cache;
use super::recipe::Recipe;
use super::search_paths::users_folders;
use super::tool::resolved;
use super::{Builder, Program};

/// How compilers and runtimes report a file that they may not open, in lower case.
const DENIALS: [&str; 4] = ["permission denied", "eacces", "accessdeniedexception", "access to the path"];
/// How they report one that they did not find.
const ABSENCES: [&str; 12] = [
    "no such file",
    "no module named",
    "cannot find module",
    "cannot load such file",
    "could not find",
    "file not found",
    "can't find unit",
    "cannot open",
    "can't open",
    "does not exist",
    "symbol:",
    "error while loading shared libraries",
];

/// The program that failed.
#[derive(Clone, Copy)]
pub enum Reader<'a> {
    /// A submission's file, in the language that it was built as.
    Source(&'a Path, Option<&'a Recipe>),
    Command(&'a Program),
}

/// The advice for a path that [`worth_allowing`] found.
pub fn allow_read_hint(path: &Path) -> String {
    format!("hint: --allow-read {} lets it read what it asked for", path_word(path))
}

/// A file or folder that `complaint` is about, that exists, and that `--allow-read` would open to the
/// program. It is never one that would open a problem's file or another submission too.
pub fn worth_allowing(builder: &Builder, complaint: &str, reader: Reader<'_>) -> Option<PathBuf> {
    let places = places_to_look(reader);
    for line in complaint.lines() {
        let says = |signs: &[&str]| signs.iter().any(|sign| line.to_lowercase().contains(sign));
        if !says(&DENIALS) && !says(&ABSENCES) {
            continue;
        }
        for name in names_in(line) {
            let mut found = places.iter().filter_map(|place| look_up(name, place));
            if let Some((file, with_neighbours)) = found.find(|(file, _)| is_closed(builder, file, reader)) {
                return [with_neighbours, file].into_iter().find(|path| is_harmless(builder, path, reader));
            }
        }
    }
    None
}

fn is_harmless(builder: &Builder, path: &Path, reader: Reader<'_>) -> bool {
    let own = match reader {
        Reader::Source(source, _) => Some(source),
        Reader::Command(_) => None,
    };
    // The cache holds unpacked zips, generated tests and everyone's builds.
    let real = resolved(path);
    let cache = builder.cache().ok().and_then(Cache::lasting_root);
    let opens_cache = cache.is_some_and(|root| root.starts_with(&real) || real.starts_with(root));
    !opens_cache && !builder.private.are_opened_by(path, own)
}

fn is_closed(builder: &Builder, file: &Path, reader: Reader<'_>) -> bool {
    let real = resolved(file);
    let (own, readable) = match reader {
        Reader::Source(path, _) => (Some(resolved(path)), &builder.allow_read),
        Reader::Command(program) => (None, &program.invocation.readable),
    };
    !is_special_path(&real)
        && !is_system_path(&real)
        && !readable.iter().chain(&own).any(|open| real.starts_with(open))
}

/// The folders in which it would look outside the sandbox.
fn places_to_look(reader: Reader<'_>) -> Vec<PathBuf> {
    let folder_of = |file: &Path| file.parent().map(|folder| Path::new(".").join(folder));
    let (mut places, recipe): (Vec<PathBuf>, _) = match reader {
        Reader::Source(path, recipe) if path.is_file() => (folder_of(path).into_iter().collect(), recipe),
        Reader::Source(_, recipe) => (Vec::new(), recipe),
        Reader::Command(program) => {
            let files =
                program.invocation.arguments.iter().skip(1).map(Path::new).filter(|file| file.is_file());
            ([".".into()].into_iter().chain(files.filter_map(folder_of)).collect(), program.language.as_ref())
        }
    };
    for (name, folders) in recipe.into_iter().flat_map(users_folders) {
        if name == "PYTHONUSERBASE" {
            let versions = folders.iter().flat_map(|base| entries(&base.join("lib")).unwrap_or_default());
            places.extend(versions.map(|version| version.join("site-packages")));
        } else {
            places.extend(folders);
        }
    }
    // For a name that is a full path.
    places.push(PathBuf::new());
    places
}

/// The parts of a line that may name a file: what is quoted or set off by colons, and paths.
fn names_in(line: &str) -> Vec<&str> {
    let parts = line.split(['\'', '"', '`', ':', '(', ')']).map(str::trim);
    let words = line.split_whitespace().filter(|word| word.contains(['/', '.']));
    let after = |lead: &str| line.split_once(lead)?.1.split_whitespace().next();
    let introduced =
        ["named ", "-- ", "class ", "variable ", "unit ", "package "].into_iter().filter_map(after);
    let is_name = |name: &&str| name.chars().any(char::is_alphanumeric);
    parts.chain(words).chain(introduced).filter(is_name).collect()
}

/// The file that `name` stands for in `place`, and what to allow for it.
fn look_up(name: &str, place: &Path) -> Option<(PathBuf, PathBuf)> {
    if name.starts_with('/') {
        return Path::new(name).exists().then(|| (name.into(), name.into()));
    }
    if place.as_os_str().is_empty() {
        return None;
    }
    let exact = place.join(name);
    if exact.is_file() && !resolved(&exact).starts_with(resolved(place)) && exact.is_symlink() {
        return Some((exact.clone(), resolved(&exact)));
    }
    if exact.is_file() {
        // A file in the folder may well need others there.
        let allow = if name.starts_with("..") { exact.parent()? } else { place };
        return Some((exact.clone(), allow.into()));
    }
    let module = name.trim_start_matches("./").split(['.', '/']).next()?;
    let is_file_name = name.contains('.') && !place.join(module).is_dir();
    if is_file_name && !name.starts_with("./") {
        return None;
    }
    let found = entries(place).ok()?.into_iter().find(|entry| stem_of(entry) == module)?;
    Some((found, place.into()))
}
