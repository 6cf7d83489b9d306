//! The user's search paths, such as `PYTHONPATH`. A program inherits the parts that `--allow-read` names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use orak_files::setting;
use orak_sandbox::PATH_SEPARATOR;

use super::Builder;
use super::recipe::Recipe;
use super::tool::{joined, resolved};

/// Each of the recipe's variables, with its folders in the user's environment. `NAME=~/x` gives it a default.
pub(super) fn users_folders(recipe: &Recipe) -> Vec<(String, Vec<PathBuf>)> {
    let read = |entry: &String| {
        let (name, usual) =
            entry.split_once("=~/").map_or((&**entry, None), |(name, usual)| (name, Some(usual)));
        let value = setting(name).or_else(|| Some(setting("HOME")?.join(usual?))).unwrap_or_default();
        (
            name.into(),
            std::env::split_paths(&value).filter_map(|folder| std::path::absolute(folder).ok()).collect(),
        )
    };
    recipe.search_paths.iter().map(read).collect()
}

/// Each of the recipe's variables that has a readable folder, with those folders.
pub(super) fn search_paths(builder: &Builder, recipe: &Recipe) -> Vec<(String, Vec<PathBuf>)> {
    let mut variables = users_folders(recipe);
    for (_, folders) in &mut variables {
        folders.retain(|folder| overlaps_allowed(builder, folder));
    }
    variables.retain(|(_, folders)| !folders.is_empty());
    variables
}

/// The user may name the folder, one above it, or just the part of it that is needed.
fn overlaps_allowed(builder: &Builder, folder: &Path) -> bool {
    // In a class path, `*` stands for the archives in a folder.
    let real = resolved(if folder.ends_with("*") { folder.parent().unwrap_or(folder) } else { folder });
    real.exists()
        && builder.allow_read.iter().any(|allowed| real.starts_with(allowed) || allowed.starts_with(&real))
}

/// A program's whole environment: `variables`, and these recipes' search paths. A name that is
/// in both gets both values.
pub(super) fn whole_environment<'a>(
    builder: &Builder,
    mut variables: Vec<(String, OsString)>,
    recipes: impl IntoIterator<Item = &'a Recipe>,
) -> Vec<OsString> {
    let mut searched: Vec<_> = recipes.into_iter().flat_map(|recipe| search_paths(builder, recipe)).collect();
    searched.sort();
    searched.dedup();
    for (name, folders) in searched {
        match variables.iter_mut().find(|(other, _)| *other == name) {
            Some((_, value)) => value.extend([PATH_SEPARATOR.into(), joined(folders)]),
            None => variables.push((name, joined(folders))),
        }
    }
    variables.into_iter().map(|(name, value)| [name.into(), value].join("=".as_ref())).collect()
}
