//! The one folder that a program may write to. Whatever is in it may be hostile.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const MOST_ENTRIES: usize = 10_000;

/// A launcher's scratch folder, which is its programs' working directory.
pub struct Scratch {
    path: PathBuf,
    /// Reaches the folder even when it is a tmpfs in the warden's mount namespace.
    ours: PathBuf,
    _handle: OwnedFd,
}

impl Scratch {
    pub(crate) fn make_folder() -> io::Result<TempDir> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        tempfile::Builder::new().prefix("orak-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
    }

    pub(crate) fn new(path: PathBuf, handle: OwnedFd) -> Self {
        Self { path, ours: format!("/proc/self/fd/{}", handle.as_raw_fd()).into(), _handle: handle }
    }

    /// The path by which the program knows it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path by which we reach it.
    pub fn ours(&self) -> &Path {
        &self.ours
    }

    /// Whether it holds more than `bytes`, or more entries than we are willing to count.
    pub fn holds_more_than(&self, bytes: u64) -> bool {
        let (mut total, mut entries, mut folders) = (0, 0, vec![self.ours.clone()]);
        while let Some(folder) = folders.pop() {
            // Entries come and go while the program runs, so errors only mean "look again later".
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let Ok(metadata) = entry.metadata() else { continue };
                if metadata.is_dir() && unlock(&entry.path()).is_ok() {
                    folders.push(entry.path());
                }
                total += if metadata.is_file() { metadata.len() } else { 0 };
                entries += 1;
                if total > bytes || entries > MOST_ENTRIES {
                    return true;
                }
            }
        }
        false
    }

    /// Removes everything in it.
    pub fn clear(&self) -> io::Result<()> {
        empty_folder(&self.ours)
    }
}

fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Empties `root` whatever the depth and the modes in it, by lifting nested folders to the top.
fn empty_folder(root: &Path) -> io::Result<()> {
    loop {
        let entries = fs::read_dir(root)?.collect::<io::Result<Vec<_>>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            unlock(&entry.path())?;
            for inner in fs::read_dir(entry.path())? {
                let inner = inner?;
                if inner.file_type()?.is_dir() {
                    unlock(&inner.path())?;
                    fs::rename(inner.path(), tempfile::tempdir_in(root)?.keep())?;
                } else {
                    fs::remove_file(inner.path())?;
                }
            }
            fs::remove_dir(entry.path())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use rustix::fs::{Mode, OFlags, mkdirat, openat};

    use super::*;

    #[test]
    fn clearing_copes_with_nesting_past_the_longest_path() {
        let folder = Scratch::make_folder().unwrap();
        let open = || OwnedFd::from(fs::File::open(folder.path()).unwrap());
        let (mut deepest, handle) = (open(), open());
        for _ in 0..3000 {
            mkdirat(&deepest, "dd", Mode::RWXU).unwrap();
            deepest = openat(&deepest, "dd", OFlags::DIRECTORY, Mode::empty()).unwrap();
        }
        mkdirat(&deepest, "locked", Mode::empty()).unwrap();
        fs::write(folder.path().join("file"), [0; 100]).unwrap();
        let scratch = Scratch::new(folder.path().into(), handle);
        assert!(scratch.holds_more_than(99) && !scratch.holds_more_than(100));
        scratch.clear().unwrap();
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}
