//! What files have on this system: modes, links and special paths.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, Permissions, TryLockError};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::choice::is_portable;

/// The path of our own stdout.
pub const STDOUT_PATH: &str = "/dev/stdout";

/// Whether this path is the kernel's, and no file on a disk.
pub fn is_special_path(path: &Path) -> bool {
    ["/dev", "/proc", "/sys"].iter().any(|folder| path.starts_with(folder))
}

/// Makes a file that must not exist yet.
pub fn create_new_file(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if is_executable { 0o755 } else { 0o644 }).open(path)
}

/// Lets anyone run the file.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Makes a file that a build has made ready to run. A confined build cannot set modes, so it cannot say
/// which files are programs.
pub fn prepare_built_file(path: &Path) -> io::Result<()> {
    make_executable(path)
}

/// Opens a folder as a file.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Keeps others from holding a folder. `None` while someone has a shared lock on it.
pub fn claim_folder(path: &Path) -> Option<File> {
    File::open(path).ok().filter(|folder| !matches!(folder.try_lock(), Err(TryLockError::WouldBlock)))
}

/// Makes a folder and those above it, for this user alone.
pub fn create_private_folders(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A number for the kind of a file, and for what its owner may do with it.
pub fn owners_mode(file: &Metadata) -> u32 {
    file.mode() & 0o170_700
}

/// When a file last changed in any way. Unlike its time of modification, no tool can set this.
pub fn changed_at(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

/// All that a file holds. Its offset, which a writer may share, stays as it is.
pub fn contents_of(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}

/// Where scratch folders are made. On macOS a link leads there, and Seatbelt goes by real paths.
pub(crate) fn temporary_folder() -> PathBuf {
    let usual = std::env::temp_dir();
    if is_portable() { usual.canonicalize().unwrap_or(usual) } else { usual }
}

pub(crate) fn make_private_folder(parent: &Path, start: &OsStr) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(start).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

/// Lets us list and empty a folder, whatever a program has done to it.
fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Empties `root` whatever the depth and the modes in it, by lifting nested folders to the top.
pub(crate) fn empty_folder(root: &Path) -> io::Result<()> {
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

pub(crate) fn free_space(folder: &Path) -> io::Result<u64> {
    let state = rustix::fs::statvfs(folder)?;
    Ok(state.f_bavail.saturating_mul(state.f_frsize))
}
