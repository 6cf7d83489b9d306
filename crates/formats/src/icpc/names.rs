//! The format's rule on names: a file or folder with any other name counts as absent.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_files::{Root, name_of};

/// So many are named one by one. A folder of thousands must not bury the report.
const MOST_NAMED: usize = 5;

/// Whether every name in a relative path is allowed.
pub(super) fn is_allowed(path: &Path) -> bool {
    path.iter().all(|name| is_allowed_name(&name.to_string_lossy()))
}

fn is_allowed_name(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
    !name.starts_with(['.', '-']) && name.chars().all(is_plain)
}

/// A folder's entries that count. A folder that does not exist has none.
pub(super) fn present(root: &Root, folder: &Path) -> Result<Vec<PathBuf>> {
    present_noting(root, folder, |_| false, &mut Vec::new())
}

/// As [`present`], with a warning for each ignored entry that seems `meant` to count.
pub(super) fn present_noting(
    root: &Root,
    folder: &Path,
    meant: impl Fn(&Path) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let (present, mut ignored): (Vec<_>, Vec<_>) =
        root.entries(folder)?.into_iter().partition(|path| is_allowed_name(&name_of(path)));
    ignored.retain(|path| meant(path));
    let rule = "the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name, and no `-` at its start";
    if ignored.len() > MOST_NAMED {
        warnings.push(format!("{}: {} entries are ignored: {rule}", root.shown(folder), ignored.len()));
    } else {
        warnings.extend(ignored.iter().map(|path| format!("{} is ignored: {rule}", root.shown(path))));
    }
    Ok(present)
}
