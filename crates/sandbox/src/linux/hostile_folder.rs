//! Goes through a scratch folder by handles, so that a running program cannot lead us out of it.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{FileType, Mode, OFlags};

use crate::system::scratch::MOST_ENTRIES;

pub(crate) fn path_of(handle: &impl AsRawFd) -> PathBuf {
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
pub(crate) fn visit(
    root: &Path,
    mut each: impl FnMut(&Path, &Metadata) -> ControlFlow<()>,
) -> ControlFlow<()> {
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
        folder = path_of(&next);
        handle = Some(Rc::new(next));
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

#[cfg(test)]
mod tests {
    use rustix::fs::{mkdirat, openat};

    use super::*;
    use crate::Scratch;

    #[test]
    fn clearing_copes_with_nesting_past_the_longest_path() {
        let folder = Scratch::make_folder().unwrap();
        let open = || OwnedFd::from(fs::File::open(folder.path()).unwrap());
        let mut deepest = open();
        let handle = open();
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
        let folder = Scratch::make_folder().unwrap();
        let outside = Scratch::make_folder().unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();
        let own = folder.path().join("inner/own");
        let foreign = outside.path().join("foreign");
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
