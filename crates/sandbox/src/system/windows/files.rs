//! What files have on this system: links, reserved names, and programs that carry their stack's size.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::{FileExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::{Duration, Instant, SystemTime};
use std::{ptr, thread};

use tempfile::TempDir;
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_FLAG_BACKUP_SEMANTICS, FILE_SHARE_READ, FILE_SHARE_WRITE, GetDiskFreeSpaceExW,
    GetShortPathNameW,
};

use super::{checked, wide};
use crate::TICK;

/// The path of our own stdout.
pub const STDOUT_PATH: &str = "CON";

/// It is only reserved. Past 1,024 MiB by a margin, so that endless recursion is MLE up to that limit.
const STACK_64_BIT: u64 = 1088 << 20;
/// Each thread reserves as much, out of 2 GiB in all.
const STACK_32_BIT: u32 = 256 << 20;
/// A virus scanner may hold a new file for this long.
const LONGEST_SCAN: Duration = Duration::from_secs(5);

/// Whether this path is a device's, and no file on a disk.
pub fn is_special_path(path: &Path) -> bool {
    let Ok(full) = std::path::absolute(path) else { return false };
    matches!(full.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
}

/// Makes a file that must not exist yet.
pub fn create_new_file(path: &Path, _is_executable: bool) -> io::Result<File> {
    // Both would succeed, with a device or a hidden stream of another file.
    if is_special_path(path) || path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b':')) {
        return Err(io::Error::new(io::ErrorKind::InvalidFilename, "Windows allows no file of this name"));
    }
    File::create_new(path)
}

/// Windows lets anyone run a file that they can read.
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes a file that a build has made ready to run. If it is a program, its header gets a large stack,
/// whichever linker wrote it.
pub fn prepare_built_file(path: &Path) -> io::Result<()> {
    let mut head = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut head)?;
    if let Some((place, size)) = stack_field(&head) {
        File::options().write(true).open(path)?.seek_write(&size, place as u64)?;
    }
    Ok(())
}

/// The place of `SizeOfStackReserve` in a program's first bytes, and what to write there.
fn stack_field(head: &[u8]) -> Option<(usize, Vec<u8>)> {
    const IS_LIBRARY: u16 = 0x2000;
    let start = u32::from_le_bytes(*head.strip_prefix(b"MZ")?.get(0x3A..)?.first_chunk()?) as usize;
    let header: &[u8; 104] = head.get(start..)?.first_chunk()?;
    let number = |place: usize| u16::from_le_bytes([header[place], header[place + 1]]);
    if !header.starts_with(b"PE\0\0") || number(22) & IS_LIBRARY != 0 {
        return None;
    }
    match number(24) {
        0x10B => Some((start + 96, STACK_32_BIT.to_le_bytes().into())),
        0x20B => Some((start + 96, STACK_64_BIT.to_le_bytes().into())),
        _ => None,
    }
}

/// Makes a symbolic link. Most users may not, and get a copy.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let link = link.as_ref();
    // A link's target must have backslashes.
    let target: PathBuf = target.as_ref().components().collect();
    let real = link.parent().unwrap_or(link).join(&target);
    let linked = if real.is_dir() { symlink_dir(&target, link) } else { symlink_file(&target, link) };
    if linked.is_ok() && link.is_symlink() {
        return Ok(());
    }
    for entry in walkdir::WalkDir::new(&real) {
        let entry = entry?;
        let inner = entry.path().strip_prefix(&real).map_err(io::Error::other)?;
        let copy: PathBuf = link.components().chain(inner.components()).collect();
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            io::copy(&mut File::open(entry.path())?, &mut File::create_new(copy)?)?;
        }
    }
    Ok(())
}

/// Makes a folder and those above it. It inherits the rights of the user's profile.
pub fn create_private_folders(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Opens a folder as a file. Windows cannot lock a folder, so the handle refuses to share its deletion.
pub fn open_folder(path: &Path) -> io::Result<File> {
    let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE;
    File::options().read(true).share_mode(sharing).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// Keeps others from holding a folder. `None` while someone has it from [`open_folder`].
pub fn claim_folder(path: &Path) -> Option<File> {
    File::options().access_mode(DELETE).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()
}

/// A number for the kind of a file, and for what its owner may do with it.
pub fn owners_mode(file: &Metadata) -> u32 {
    u32::from_le_bytes([file.is_dir(), file.is_symlink(), file.permissions().readonly(), false].map(u8::from))
}

/// When a file was last written, or was put in its place as a copy.
pub fn changed_at(file: &Metadata) -> SystemTime {
    file.modified().ok().max(file.created().ok()).unwrap_or(SystemTime::UNIX_EPOCH)
}

/// All that a file holds. Its offset, which a writer may share, is put back.
pub fn contents_of(mut file: &File) -> io::Result<Vec<u8>> {
    let offset = file.stream_position()?;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(bytes)
}

/// Where scratch folders are made. MinGW's tools fail on a path that is not ASCII, as a user's name may be.
pub(crate) fn temporary_folder() -> PathBuf {
    let usual = std::env::temp_dir();
    let candidates =
        [Some(usual.clone()), short_name(&usual), std::env::var_os("ProgramData").map(Into::into)];
    candidates.into_iter().flatten().find(|path| path.as_os_str().is_ascii()).unwrap_or(usual)
}

fn short_name(path: &Path) -> Option<PathBuf> {
    let mut short = [0; 260];
    // SAFETY: the first string ends in a zero, and the call writes at most the buffer's length.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    short.get(..length as usize).filter(|name| !name.is_empty()).map(|name| OsString::from_wide(name).into())
}

pub(crate) fn make_private_folder(parent: &Path, start: &OsStr) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(start).tempdir_in(parent)
}

pub(crate) fn empty_folder(root: &Path) -> io::Result<()> {
    let remove = |entry: io::Result<fs::DirEntry>| {
        let path = entry?.path();
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    };
    let began = Instant::now();
    loop {
        match fs::read_dir(root)?.try_for_each(remove) {
            Err(_) if began.elapsed() < LONGEST_SCAN => thread::sleep(TICK),
            done => return done,
        }
    }
}

pub(crate) fn free_space(folder: &Path) -> io::Result<u64> {
    let mut free = 0;
    // SAFETY: the string ends in a zero, and the one result that we ask for goes to a live local.
    checked(unsafe {
        GetDiskFreeSpaceExW(wide(folder).as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut())
    })?;
    Ok(free)
}
