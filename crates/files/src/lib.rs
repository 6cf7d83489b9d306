//! Reading and writing files with the care that all commands share: within a size, within a stranger's
//! folder, and whole or not at all.
//!
//! Start at [`Root`], through which a stranger's files are read, and [`write_whole`]. The functions here that
//! read are for the user's own files and ours. [`shown`] names a path in a message.

mod kinds;
mod new_folder;
mod root;
mod store;
mod stored;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use orak_model::text;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub use dunce::canonicalize as real_path;
pub use is_executable::is_executable;

pub use self::kinds::{LANGUAGES, is_header, is_known_as_no_source, language_of, language_of_extension};
pub use self::new_folder::{FolderDraft, check_unused, write_new_folder};
pub use self::root::{Root, folder_of_all};
pub use self::store::Store;
pub use self::stored::{is_named_like_a_transcript, open_report, open_transcript, stated_problem};

/// A draft beside the file that `path` leads to. `None` for a device or a pipe, which must not be replaced.
fn draft_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        _ => {}
    }
    let target = real_path(path).unwrap_or_else(|_| path.into());
    Ok(Some((draft_beside(&target)?, target)))
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // A plain temporary file could be read by its owner alone.
    let draft = tempfile::Builder::new().prefix(".orak-").make_in(folder, |path| File::create_new(path));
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

/// Opens a file to be read, unless it would make us wait for ever.
pub fn open(path: &Path) -> io::Result<File> {
    // The pipes of a shell, as in `<(...)` and `/dev/stdin`, have a writer. They have no real path.
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&fs::metadata(path)?.file_type()) && real_path(path).is_ok() {
        return Err(io::Error::other("it is a named pipe, not a regular file"));
    }
    File::open(path)
}

/// The first `count` bytes of a file.
pub fn read_head(path: &Path, count: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    open(path)?.take(count).read_to_end(&mut head)?;
    Ok(head)
}

pub fn read_at_most(path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    Root::default().read_at_most(path, most_mib)
}

pub fn read_text(path: &Path, most_mib: u64) -> Result<String> {
    Root::default().read_text(path, most_mib)
}

pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    Root::default().entries(folder)
}

pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    Root::default().walk(folder)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A file's name without its last extension.
pub fn stem_of(path: &Path) -> String {
    name_of(&path.with_extension(""))
}

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A number that all links to a regular file share. Unlike a handle, it keeps no file open.
pub fn identity_of(path: &Path) -> Option<u64> {
    let handle = path.is_file().then(|| same_file::Handle::from_path(path))?.ok()?;
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(handle))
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
    if clean.as_os_str().is_empty() { ".".into() } else { with_slashes(clean) }
}

/// Every system takes `/` between a path's parts, so reports and commands can pass from one to another.
fn with_slashes(path: PathBuf) -> PathBuf {
    match path.to_str() {
        // A path that starts like this is taken literally.
        Some(text) if MAIN_SEPARATOR != '/' && !text.starts_with(r"\\?\") => {
            text.replace(MAIN_SEPARATOR, "/").into()
        }
        _ => path,
    }
}

/// The full path of a file, with no link among its folders.
pub fn real_place(path: &Path) -> Result<PathBuf> {
    let full = std::path::absolute(path)?;
    let folder = real_path(full.parent().unwrap_or(&full));
    Ok(folder
        .with_context(|| format!("cannot read {}", shown(path)))?
        .join(full.file_name().unwrap_or_default()))
}

/// A path for people and reports.
pub fn shown(path: &Path) -> String {
    text::snippet(normalised(path).as_os_str().as_encoded_bytes(), usize::MAX)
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

/// SHA-256 in hex. The length of each part is hashed too, so `["ab", "c"]` differs from `["a", "bc"]`.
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
        let mut file = open(path)?;
        let mut hash = Sha256::new();
        let mut block = vec![0; 1 << 16];
        while let size @ 1.. = file.read(&mut block)? {
            hash.update(&block[..size]);
        }
        Ok(hex(&hash.finalize()))
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Sets a file's time of modification to now, if that can be done.
pub fn touch(path: &Path) {
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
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
