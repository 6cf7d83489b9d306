//! The one folder that a program may write to. Whatever is in it may be hostile.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{FileType, Mode, OFlags};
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
        Self::make_folder_like(&std::env::temp_dir().join("orak-"))
    }

    /// Makes a private folder whose path is `stem` with a random ending.
    pub(crate) fn make_folder_like(stem: &Path) -> io::Result<TempDir> {
        let stem = std::path::absolute(stem)?;
        let (parent, start) = stem.parent().zip(stem.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        tempfile::Builder::new().prefix(start).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
    }

    pub(crate) fn new(path: PathBuf, handle: OwnedFd) -> Self {
        Self { path, ours: path_of(&handle), _handle: handle }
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
        let mut total = 0;
        let walk = visit(&self.ours, |_, metadata| {
            total += if metadata.is_file() { metadata.len() } else { 0 };
            if total > bytes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        walk.is_break()
    }

    /// The bytes that its file system still has room for.
    pub fn free_space(&self) -> io::Result<u64> {
        let state = rustix::fs::statvfs(&self.ours)?;
        Ok(state.f_bavail.saturating_mul(state.f_frsize))
    }

    /// Removes everything in it.
    pub fn clear(&self) -> io::Result<()> {
        empty_folder(&self.ours)
    }
}

fn path_of(handle: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", handle.as_raw_fd()).into()
}

/// Holds on to what is at `path` now, even if that is a link, without reading or waiting for it.
fn pin(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?)
}

/// Sets the mode of what is at `path`, if that is still of this type. A running program may have
/// put a link there since we looked.
fn pin_with_mode(path: &Path, expected: FileType, mode: u32) -> io::Result<OwnedFd> {
    let handle = pin(path)?;
    if FileType::from_raw_mode(rustix::fs::fstat(&handle)?.st_mode) != expected {
        return Err(io::ErrorKind::NotFound.into());
    }
    fs::set_permissions(path_of(&handle), Permissions::from_mode(mode))?;
    Ok(handle)
}

/// Shows `each` every entry below `root`, while a program may be changing them. It follows no
/// link, and breaks off if there are too many entries.
fn visit(root: &Path, mut each: impl FnMut(&Path, &Metadata) -> ControlFlow<()>) -> ControlFlow<()> {
    // A folder is reached through the handle of its parent, which therefore stays open.
    let mut folders: Vec<(PathBuf, Option<Rc<OwnedFd>>)> = Vec::new();
    let mut folder = root.to_path_buf();
    let mut handle = None;
    let mut count = 0;
    loop {
        // Entries come and go, so an error only means "look again later".
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            count += 1;
            if count > MOST_ENTRIES {
                return ControlFlow::Break(());
            }
            each(&entry.path(), &metadata)?;
            if metadata.is_dir() {
                folders.push((entry.path(), handle.clone()));
            }
        }
        let open = |(path, _parent): (PathBuf, _)| pin_with_mode(&path, FileType::Directory, 0o700).ok();
        let Some(next) = std::iter::from_fn(|| folders.pop()).find_map(open) else {
            return ControlFlow::Continue(());
        };
        (folder, handle) = (path_of(&next), Some(Rc::new(next)));
    }
}

/// Makes every regular file below `root` executable.
pub(crate) fn make_executable(root: &Path) {
    let _ = visit(root, |path, metadata| {
        if metadata.is_file() && metadata.permissions().mode() & 0o100 == 0 {
            let _ = pin_with_mode(path, FileType::RegularFile, 0o755);
        }
        ControlFlow::Continue(())
    });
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
    use rustix::fs::{mkdirat, openat};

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

    #[test]
    fn nothing_is_counted_or_changed_through_a_link() {
        let (folder, outside) = (Scratch::make_folder().unwrap(), Scratch::make_folder().unwrap());
        fs::create_dir(folder.path().join("inner")).unwrap();
        let (own, foreign) = (folder.path().join("inner/own"), outside.path().join("foreign"));
        fs::write(&own, [0; 10]).unwrap();
        fs::write(&foreign, [0; 100]).unwrap();
        std::os::unix::fs::symlink(&foreign, folder.path().join("file")).unwrap();
        std::os::unix::fs::symlink(outside.path(), folder.path().join("folder")).unwrap();
        let scratch = Scratch::new(folder.path().into(), fs::File::open(folder.path()).unwrap().into());
        assert!(scratch.holds_more_than(9) && !scratch.holds_more_than(10));
        make_executable(scratch.ours());
        let is_executable = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o100 != 0;
        assert!(is_executable(&own) && !is_executable(&foreign));
        assert!(pin_with_mode(&folder.path().join("file"), FileType::RegularFile, 0o755).is_err());
        scratch.clear().unwrap();
        assert!(foreign.exists());
    }
}
