//! Reading and writing files with the care that all commands share: within a size, within a stranger's
//! folder, and whole or not at all.
//!
//! Start at [`read_at_most`] and [`write_whole`]. [`shown`] names a path in a message.

pub mod fence;
mod kinds;
mod store;
mod stored;

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use orak_model::sync::locked;
use orak_model::{MIB, text};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

pub use self::kinds::{is_header, is_known_as_no_source};
pub use self::store::Store;
pub use self::stored::{is_named_like_a_transcript, open_report, open_transcript, stated_problem};

/// A draft beside the file that `path` leads to. `None` for a device or a pipe, which must not be replaced.
fn draft_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    fence::check_writing(path)?;
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        _ => {}
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    Ok(Some((draft_beside(&target)?, target)))
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".orak-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder);
    // The draft's random name would only confuse.
    draft.map_err(|error| error.kind().into())
}

/// Fails if [`write_whole`] could not write this file, so that the user learns of it before any work is done.
pub fn check_writable(path: &Path) -> Result<()> {
    draft_for(path).map(drop).with_context(|| format!("cannot write {}", shown(path)))
}

/// Writes a file that appears whole or not at all.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || match draft_for(path)? {
        Some((draft, target)) => finish_draft(draft, &target, fill),
        None => write_buffered(&File::options().write(true).open(path)?, fill),
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Like [`write_whole`], for a name that orak chose. A link or a pipe that lies there is replaced.
pub(crate) fn replace_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || finish_draft(draft_beside(path)?, path, fill);
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Like [`write_whole`], but whatever has that name stays. Returns whether the file was written.
pub(crate) fn write_new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let write = || {
        let draft = draft_beside(path)?;
        write_buffered(draft.as_file(), fill)?;
        draft.persist_noclobber(path).map_err(|failed| failed.error)
    };
    match write() {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|_| true).with_context(|| format!("cannot write {}", shown(path))),
    }
}

fn finish_draft(
    draft: NamedTempFile,
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write_buffered(draft.as_file(), fill)?;
    Ok(draft.persist(target).map(drop)?)
}

fn write_buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer).and_then(|()| writer.flush())
}

/// Makes the folders of `relative` below `base`. None of them may be a link.
pub(crate) fn create_real_folders(base: &Path, relative: &Path) -> Result<()> {
    let mut folder = base.to_path_buf();
    for name in relative {
        folder.push(name);
        if let Err(error) = fs::create_dir(&folder) {
            ensure!(
                !folder.is_symlink(),
                "{} is a link, and orak does not write through one",
                shown(&folder)
            );
            if !folder.is_dir() {
                return Err(error).with_context(|| format!("cannot write {}", shown(&folder)));
            }
        }
    }
    Ok(())
}

/// Opens a file to be read, unless it leads out of a stranger's folder or would make us wait for ever.
pub fn open(path: &Path) -> io::Result<File> {
    fence::check_reading(path)?;
    // The pipes of a shell, as in `<(...)` and `/dev/stdin`, have a writer. They have no real path.
    if fs::metadata(path)?.file_type().is_fifo() && path.canonicalize().is_ok() {
        return Err(io::Error::other("it is a named pipe, not a regular file"));
    }
    File::open(path)
}

/// Like [`open`], for a file that another program will open, or that is read more than once.
pub fn regular_file(path: &Path) -> io::Result<Metadata> {
    fence::check_reading(path)?;
    let file = fs::metadata(path)?;
    if file.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
}

/// The first `count` bytes of a file.
pub fn read_head(path: &Path, count: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    open(path)?.take(count).read_to_end(&mut head)?;
    Ok(head)
}

/// Reads a whole file, or refuses it unread if it is above `most_mib`.
pub fn read_at_most(path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    let context = || format!("cannot read {}", shown(path));
    let file = open(path).with_context(context)?;
    let mut bytes = Vec::new();
    let mut size = file.metadata().with_context(context)?.len();
    if size <= most_mib * MIB {
        size = file.take(most_mib * MIB + 1).read_to_end(&mut bytes).with_context(context)? as u64;
    }
    ensure!(size <= most_mib * MIB, "{} is larger than the limit of {most_mib} MiB", shown(path));
    Ok(bytes)
}

pub fn read_text(path: &Path, most_mib: u64) -> Result<String> {
    Ok(text::decode(&read_at_most(path, most_mib)?))
}

fn open_folder(folder: &Path) -> io::Result<fs::ReadDir> {
    fence::check_reading(folder)?;
    fs::read_dir(folder)
}

/// A folder's entries by name, without hidden ones.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || open_folder(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().with_context(|| format!("cannot read {}", shown(folder)))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Everything below a folder but folders, by name. Links to folders are listed, not followed.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    // A folder that is missing, or is a file, must be an error.
    open_folder(folder).with_context(|| format!("cannot read {}", shown(folder)))?;
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| {
            let context = format!("cannot read {}", shown(error.path().unwrap_or(folder)));
            let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop"));
            anyhow::Error::from(cause).context(context)
        })?;
        if !entry.file_type().is_dir() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The path as given, without `.`, doubled or trailing slashes, or a `..` that undoes a real folder.
pub fn normalised(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && clean.file_name().is_some() && !clean.is_symlink() {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    if clean.as_os_str().is_empty() { ".".into() } else { clean }
}

/// The full path of a file, with no link among its folders.
pub fn real_place(path: &Path) -> Result<PathBuf> {
    let full = std::path::absolute(path)?;
    let folder = full.parent().unwrap_or(&full).canonicalize();
    Ok(folder
        .with_context(|| format!("cannot read {}", shown(path)))?
        .join(full.file_name().unwrap_or_default()))
}

/// Folders of ours that stand for something of the user's, each with the user's name for it.
static STAND_INS: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());

/// Has [`shown`] call a folder in the cache by the name that the user knows, such as that of its zip.
pub fn show_as(folder: &Path, name: &Path) {
    let mut stand_ins = locked(&STAND_INS);
    stand_ins.retain(|(known, _)| known != folder);
    stand_ins.push((folder.into(), name.into()));
}

/// A path for people and reports.
pub fn shown(path: &Path) -> String {
    let mut path = normalised(path);
    let known_as = |(folder, name): &(PathBuf, PathBuf)| Some(name.join(path.strip_prefix(folder).ok()?));
    if let Some(known) = locked(&STAND_INS).iter().find_map(known_as) {
        path = normalised(&known);
    }
    text::snippet(path.as_os_str().as_encoded_bytes(), usize::MAX)
}

/// A path as a word of a command, where it cannot be taken for an option.
pub fn path_word(path: &Path) -> String {
    let path = normalised(path);
    text::shell_word(if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path)
    } else {
        path
    })
}

/// SHA-256 in hex. Sequences hash differently however they are cut.
pub fn fingerprint<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.as_ref().len().to_le_bytes());
        hash.update(part);
    }
    hex(&hash.finalize())
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn sha256_of_file(path: &Path) -> Result<String> {
    let read = || -> io::Result<String> {
        let (mut file, mut hash, mut block) = (open(path)?, Sha256::new(), vec![0; 1 << 16]);
        while let size @ 1.. = file.read(&mut block)? {
            hash.update(&block[..size]);
        }
        Ok(hex(&hash.finalize()))
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// A hash of a file, or of a folder's files and their names. Where it lies plays no part.
pub fn fingerprint_of_contents(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return sha256_of_file(path);
    }
    let mut parts = Vec::new();
    for file in walk(path)?.iter().filter(|file| file.is_file()) {
        parts.extend([shown(file.strip_prefix(path)?), sha256_of_file(file)?]);
    }
    Ok(fingerprint(parts))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Changes whenever the file is replaced or edited.
pub fn stamp(path: &Path) -> String {
    let state = fs::metadata(path).map(|file| (file.len(), file.modified().ok()));
    format!("{path:?} {:?}", state.ok())
}

/// An environment variable that is set and not empty.
pub fn setting(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
