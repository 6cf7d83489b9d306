//! What files have on this system: modes, links and special paths.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The path of our own stdout.
pub const STDOUT_PATH: &str = "/dev/stdout";

/// The path of the running binary, even if its file has been replaced since.
pub const OWN_BINARY_PATH: &str = "/proc/self/exe";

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
