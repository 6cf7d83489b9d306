//! A program that is a folder of files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::Root;
use orak_model::MIB;
use orak_model::text::{check_readable, decode};

use super::{NoRecipe, Source};
use crate::recipe::{Languages, Recipe};

/// A validator's folder may hold binaries and data.
const LARGEST_FOLDER_MIB: u64 = 128;
/// Where in its build [`Source::of_command_among`] puts the folders.
pub const COPIES: &str = "copies";
/// Pairs of languages in which one file of the first decides for the files of the second.
const LEADERS: [(&str, &str); 3] = [("cpp", "c"), ("pypy", "python"), ("python2", "python")];

/// Whether the folder says by `build` and `run` scripts how it is built and started.
pub(super) fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

impl<'a> Source<'a> {
    pub(super) fn of_scripts(folder: &Path, root: &Root) -> Result<Self> {
        let mut links = BTreeMap::new();
        for path in root.walk(folder)?.into_iter().filter(|path| path.is_symlink() && !path.is_file()) {
            links.insert(path.strip_prefix(folder)?.into(), path.read_link()?);
        }
        Ok(Self { files: folder_files(folder, root)?, links, ..Self::default() })
    }

    /// A source whose build is a shell command, run among copies of `folders`. Each is the copy's path, then the original.
    pub fn of_command_among(command: &str, folders: &[(PathBuf, PathBuf)], root: &Root) -> Result<Self> {
        let mut source = Self::default();
        for (place, folder) in folders {
            let Self { files, links, .. } = Self::of_scripts(folder, root)?;
            let top = Path::new(COPIES).join(place);
            source.files.extend(files.into_iter().map(|(name, bytes)| (top.join(name), bytes)));
            source.links.extend(links.into_iter().map(|(name, target)| (top.join(name), target)));
        }
        source.files.insert("build".into(), format!("#!/bin/sh\ncd {COPIES} && {command}\n").into());
        source.files.insert("run".into(), Vec::new());
        Ok(source)
    }

    pub(super) fn of_folder(
        folder: &Path,
        root: &Root,
        languages: &'a Languages,
        forced: Option<&'a Recipe>,
    ) -> Result<Self> {
        let mut files = folder_files(folder, root)?;
        let mut units: Vec<PathBuf> =
            files.keys().filter(|name| languages.by_extension(name).is_some()).cloned().collect();
        let language_of =
            |unit: &PathBuf| forced.map_or_else(|| languages.of_source(unit, &decode(&files[unit])), Ok);
        let found: Vec<&Recipe> =
            units.iter().map(language_of).collect::<Result<_, _>>().map_err(NoRecipe)?;
        ensure!(!found.is_empty(), NoRecipe(format!("any file in {}", root.shown(folder))));
        let covers = |leader: &Recipe, other: &Recipe| {
            leader.name == other.name || LEADERS.contains(&(&leader.name, &other.name))
        };
        let recipe = found.iter().find(|leader| found.iter().all(|other| covers(leader, other)));
        let recipe = *recipe.with_context(|| format!("{} mixes languages", root.shown(folder)))?;
        for (name, bytes) in files.iter_mut().filter(|(name, _)| units.contains(name)) {
            check_readable(bytes).with_context(|| root.cannot_read(&folder.join(name)))?;
            *bytes = recipe.encoding.prepare(bytes);
        }
        let stem = |name: &Path| name.with_extension("").to_string_lossy().to_lowercase();
        units.sort_by_key(|name| (stem(name) != "__main__", stem(name) != "main"));
        Ok(Self { recipe: Some(recipe), files, units, ..Self::default() })
    }
}

fn folder_files(folder: &Path, root: &Root) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let root = root.around(folder);
    let mut files = BTreeMap::new();
    let mut total = 0;
    for path in root.walk(folder)?.into_iter().filter(|path| path.is_file()) {
        let bytes = root.read_at_most(&path, LARGEST_FOLDER_MIB)?;
        total += bytes.len() as u64;
        ensure!(
            total <= LARGEST_FOLDER_MIB * MIB,
            "{} is larger than the limit of {LARGEST_FOLDER_MIB} MiB",
            root.shown(folder)
        );
        files.insert(path.strip_prefix(folder).context("a file outside its folder")?.into(), bytes);
    }
    Ok(files)
}
