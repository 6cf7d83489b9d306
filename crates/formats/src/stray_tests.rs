//! Files that lie among a package's tests, and that its list of tests does not have.

use std::path::Path;

use anyhow::Result;
use orak_files::{Root, name_of};
use orak_model::text::snippet;

use crate::cms::files_in;

/// Names the files of a folder for whose names `is_stray` holds, if there are any.
pub(crate) fn warning(root: &Root, folder: &Path, is_stray: impl Fn(&str) -> bool) -> Result<Option<String>> {
    let mut names: Vec<String> = files_in(root, folder)?.iter().map(|path| name_of(path)).collect();
    names.retain(|name| is_stray(name));
    if names.is_empty() {
        return Ok(None);
    }
    let names = snippet(names.join(", "), 200);
    Ok(Some(format!(
        "{}: these files are part of no listed test, and are not played: {names}",
        root.shown(folder)
    )))
}

/// Names the files in `tests/`, such as `1-03.in`, `1-03.out` or `1-03.in.txt`, whose test is not listed.
pub(crate) fn in_tests_folder(root: &Root, is_listed: impl Fn(&str) -> bool) -> Result<Option<String>> {
    warning(root, &root.join("tests"), |file| {
        let name = file.strip_suffix(".txt").unwrap_or(file);
        name.strip_suffix(".in").or(name.strip_suffix(".out")).is_some_and(|test| !is_listed(test))
    })
}
