//! A folder that is written whole or not at all, and never over the user's files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::shown;

/// The files of a new folder, before they are moved into it.
pub struct FolderDraft<'a>(&'a Path);

impl FolderDraft<'_> {
    /// Returns the file's path in the draft.
    pub fn put(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.0))?;
        fs::write(&path, contents)?;
        Ok(path)
    }
}

/// Fails unless the path is free, or an empty folder.
pub fn check_unused(folder: &Path) -> Result<()> {
    let is_unused = match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => folder.symlink_metadata().is_err(),
    };
    ensure!(is_unused, "{} is not an empty folder, and orak never overwrites", shown(folder));
    Ok(())
}

/// `mark` is the entry by which such a folder is recognised. It appears last.
pub fn write_new_folder(
    folder: &Path,
    mark: &str,
    fill: impl FnOnce(&FolderDraft<'_>) -> Result<()>,
) -> Result<()> {
    check_unused(folder)?;
    let existed = folder.exists();
    let write = || -> Result<()> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".orak-").tempdir_in(folder)?;
        fill(&FolderDraft(draft.path()))?;
        let mut names: Vec<_> =
            fs::read_dir(draft.path())?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
        names.sort_by_key(|name| name == mark);
        names.iter().try_for_each(|name| Ok(fs::rename(draft.path().join(name), folder.join(name))?))
    };
    let written = write();
    if written.is_err() && !existed {
        // The first error is the one to tell.
        let _ = fs::remove_dir(folder);
    }
    written.with_context(|| format!("cannot write {}", shown(folder)))
}
