//! The files outside a program that went into its build, such as a library's headers.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use orak_files::read_at_most;
use orak_sandbox::{changed_at, is_special_path, is_system_path};
use walkdir::WalkDir;

use super::job::BuildJob;
use crate::recipe::BuildReads;
use crate::search_paths::search_paths;
use crate::source::Names;
use crate::tool::resolved;

/// Where a compiler lists the files that it read, as a rule for `make`. It lies beside the build's folder.
pub(super) const LISTING: &str = "inputs.d";
/// Checking more than this at each use would take longer than most builds.
const MOST_INPUTS: usize = 20_000;
/// A file's time comes from a clock that may lag by this much.
const CLOCK_STEP: Duration = Duration::from_millis(10);

impl BuildJob<'_> {
    /// The inputs of a build that began at `started`. `None` if the build must not be used again:
    /// they are too many to watch, or one changed while it ran.
    pub(super) fn inputs(&self, scratch: &Path, started: SystemTime) -> Option<Vec<PathBuf>> {
        if self.recipe.build.is_empty() || self.recipe.build_reads == BuildReads::Sources {
            return Some(Vec::new());
        }
        let listed = read_listing(&scratch.join(LISTING));
        let mut trees = self.paths_in_settings();
        if listed.is_none() || self.recipe.build_reads == BuildReads::Anything {
            trees.extend(self.builder.allow_read.iter().cloned());
        }
        let mut inputs: BTreeSet<PathBuf> =
            listed.into_iter().flatten().chain(self.paths_in_source()).collect();
        let cache = self.builder.cache().ok()?.lasting_root();
        for tree in trees {
            let is_watched = |entry: &walkdir::DirEntry| {
                let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
                !is_hidden && Some(entry.path()) != cache
            };
            let entries = WalkDir::new(tree).into_iter().filter_entry(is_watched).flatten();
            inputs.extend(entries.take(MOST_INPUTS).map(walkdir::DirEntry::into_path));
        }
        if inputs.len() >= MOST_INPUTS || inputs.iter().any(|input| changed_since(input, started)) {
            return None;
        }
        Some(inputs.into_iter().collect())
    }

    /// What the recipe's flags and search paths point to, as in `-I/home/me/library` or `@/home/me/flags`.
    fn paths_in_settings(&self) -> Vec<PathBuf> {
        let words = self.recipe.build.iter().skip(1).chain(self.recipe.env.values());
        let parts = words.flat_map(|word| word.split([':', '=', ',', ' ', '@']));
        let named = parts.map(|part| {
            part.trim_start_matches(|letter: char| letter == '-' || letter.is_ascii_alphabetic())
        });
        let searched = search_paths(self.builder, self.recipe).into_iter().flat_map(|(_, folders)| folders);
        named.map(PathBuf::from).chain(searched).filter(|path| self.may_be_input(path)).collect()
    }

    /// Files that the source names in full. Not every compiler lists them.
    fn paths_in_source(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for bytes in self.source.units.iter().filter_map(|unit| self.source.files.get(unit)) {
            let text = String::from_utf8_lossy(bytes);
            let named = Names::in_text(&text).paths.into_iter().map(Path::new);
            paths.extend(named.filter(|path| self.may_be_input(path) && !path.is_dir()).map(PathBuf::from));
        }
        paths
    }

    fn may_be_input(&self, path: &Path) -> bool {
        if !path.is_absolute() || path.components().count() < 3 || is_special_path(path) {
            return false;
        }
        let real = resolved(path);
        let is_allowed = self.builder.allow_read.iter().any(|allowed| real.starts_with(allowed));
        is_allowed || real.starts_with("/usr/local") || (!self.is_confined && !is_system_path(&real))
    }
}

fn changed_since(path: &Path, started: SystemTime) -> bool {
    let Ok(file) = fs::metadata(path) else { return false };
    // A time in the future comes from another machine's clock, and says nothing.
    file.is_file() && (started - CLOCK_STEP..=SystemTime::now()).contains(&changed_at(&file))
}

/// The build may have left anything there, so only a regular file is read.
fn read_listing(listing: &Path) -> Option<Vec<PathBuf>> {
    if !fs::symlink_metadata(listing).ok()?.is_file() {
        return None;
    }
    let paths = listed_paths(&String::from_utf8_lossy(&read_at_most(listing, 16).ok()?));
    // The compiler's version stands for its own headers, of which a C++ program includes hundreds.
    let is_compilers =
        |path: &PathBuf| is_system_path(path) && path.iter().any(|part| part == "c++" || part == "gcc");
    Some(paths.into_iter().filter(|path| !is_compilers(path) && path.exists()).collect())
}

/// The full paths in rules for `make`.
pub(super) fn listed_paths(rules: &str) -> Vec<PathBuf> {
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words =
        rules.split_ascii_whitespace().filter(|word| Path::new(word).is_absolute() && !word.ends_with(':'));
    words.map(|word| word.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    #[test]
    fn a_listing_keeps_the_spaces_in_its_paths() {
        let paths = super::listed_paths("/out/main.o: main.c /my\\ lib/a\\#$$.h \\\n /b.h\n\n/b.h:\n");
        assert_eq!(paths, ["/my lib/a#$.h", "/b.h"].map(PathBuf::from));
    }
}
