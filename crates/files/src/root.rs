//! Keeps orak's own reading and writing inside a folder that came from someone else.
//!
//! Such a folder may hold a link to any file of the user's, so its files are read through its [`Root`].

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_model::{MIB, text};
use walkdir::{DirEntry, WalkDir};

use crate::{name_of, normalised, real_path, shown};

/// A stranger's folder. No path that starts in it may end outside it, unless the user trusts that place.
///
/// The default has no folder, and so refuses nothing.
#[derive(Clone, Debug, Default)]
pub struct Root {
    /// As the user wrote it.
    folder: PathBuf,
    /// The same without links.
    real: PathBuf,
    /// The ways in which a full path into it may start.
    starts: Vec<PathBuf>,
    /// Where else a link may lead, without links.
    trusted: Vec<PathBuf>,
    /// Folders in our cache, each with the name that the user knows it by.
    stand_ins: Vec<(PathBuf, PathBuf)>,
}

/// Why a path was not read. It holds where the path ends.
#[derive(Debug, thiserror::Error)]
#[error("it leads out of its folder, to {0}; if you trust that, name it with --trust-link")]
struct LeadsOut(String);

impl Deref for Root {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.folder
    }
}

impl Root {
    /// The root of another folder, with the same trusted places and the same names.
    pub fn at(&self, folder: &Path) -> Self {
        let real = real_path(folder).unwrap_or_else(|_| full_path(folder));
        // Some loaders make their paths absolute, which keeps a `..` at the start.
        let starts = [full_path(folder), real.clone()].into_iter().chain(std::path::absolute(folder));
        Self { folder: folder.into(), real, starts: starts.collect(), ..self.clone() }
    }

    /// The root for a program's folder. The programs of a package may share files.
    pub fn around(&self, folder: &Path) -> Self {
        if self.holds(folder) { self.clone() } else { self.at(folder) }
    }

    /// The same root, whose paths stay valid in another working folder.
    pub fn absolute(&self) -> io::Result<Self> {
        Ok(Self { folder: std::path::absolute(&self.folder)?, ..self.clone() })
    }

    /// Its folder's full path, without links.
    pub fn real(&self) -> &Path {
        &self.real
    }

    /// Lets links lead to this place, which must be named without links.
    pub fn trust(&mut self, real: PathBuf) {
        self.trusted.push(real);
    }

    /// Counts a folder in our cache as part of this one, under the name that the user knows.
    pub fn add_stand_in(&mut self, folder: &Path, name: &Path) {
        self.starts.push(folder.into());
        self.stand_ins.push((folder.into(), self.known_name(name)));
    }

    /// A path for people and reports. A file from a zip is called `NAME.zip/FILE`.
    pub fn shown(&self, path: &Path) -> String {
        shown(&self.known_name(path))
    }

    fn known_name(&self, path: &Path) -> PathBuf {
        let path = normalised(path);
        let known_as = |(folder, name): &(PathBuf, PathBuf)| Some(name.join(path.strip_prefix(folder).ok()?));
        self.stand_ins.iter().find_map(known_as).unwrap_or(path)
    }

    /// Whether the path starts in this folder, wherever it ends.
    fn holds(&self, path: &Path) -> bool {
        self.starts.iter().any(|start| full_path(path).starts_with(start))
    }

    /// The places whose files a program at `path` may use.
    pub fn places_for(&self, path: &Path) -> Vec<PathBuf> {
        self.trusted.iter().chain(self.holds(path).then_some(&self.real)).cloned().collect()
    }

    fn allows(&self, real: &Path) -> bool {
        self.trusted.iter().chain([&self.real]).any(|place| real.starts_with(place))
    }

    /// Whether `path` exists, and ends outside both the folder and the trusted places.
    pub fn is_left_by(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| !self.allows(&real))
    }

    /// Fails if the path starts in this folder, and ends outside it.
    pub fn check(&self, path: &Path) -> io::Result<()> {
        if self.holds(path) {
            let real = real_path(path)?;
            if !self.allows(&real) {
                return Err(io::Error::other(LeadsOut(shown(&real))));
            }
        }
        Ok(())
    }

    /// Whether this error came from [`Self::check`].
    pub fn has_refused(error: &anyhow::Error) -> bool {
        let inner = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
        inner.is_some_and(|inner| inner.is::<LeadsOut>())
    }

    /// Like [`Self::check`], for writing, which may not even go to a trusted place.
    pub fn check_writing(&self, path: &Path) -> Result<()> {
        let full = full_path(&normalised(path));
        // A file that is yet to be made will be where its folder is.
        let real = full.ancestors().find_map(|part| real_path(part).ok()).unwrap_or_default();
        ensure!(
            !self.holds(&full) || real.starts_with(&self.real),
            "cannot write {}: it is among the files that are judged, and a link leads from there to {}; \
             if you mean that, write its real path",
            shown(path),
            shown(&real)
        );
        Ok(())
    }

    /// What an error about this path starts with.
    pub fn cannot_read(&self, path: &Path) -> String {
        format!("cannot read {}", self.shown(path))
    }

    pub fn open(&self, path: &Path) -> io::Result<File> {
        self.check(path)?;
        crate::open(path)
    }

    /// For a file that another program will open, or that is read more than once.
    pub fn regular_file(&self, path: &Path) -> io::Result<fs::Metadata> {
        self.check(path)?;
        let file = fs::metadata(path)?;
        if file.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
    }

    /// Reads a whole file, or refuses it unread if it is above `most_mib`.
    pub fn read_at_most(&self, path: &Path, most_mib: u64) -> Result<Vec<u8>> {
        let context = || self.cannot_read(path);
        let file = self.open(path).with_context(context)?;
        let mut bytes = Vec::new();
        let mut size = file.metadata().with_context(context)?.len();
        if size <= most_mib * MIB {
            size = file.take(most_mib * MIB + 1).read_to_end(&mut bytes).with_context(context)? as u64;
        }
        ensure!(size <= most_mib * MIB, "{} is larger than the limit of {most_mib} MiB", self.shown(path));
        Ok(bytes)
    }

    pub fn read_text(&self, path: &Path, most_mib: u64) -> Result<String> {
        let bytes = self.read_at_most(path, most_mib)?;
        text::check_readable(&bytes).with_context(|| self.cannot_read(path))?;
        Ok(text::decode(&bytes))
    }

    fn open_folder(&self, folder: &Path) -> io::Result<fs::ReadDir> {
        self.check(folder)?;
        fs::read_dir(folder)
    }

    /// A folder's entries by name, without hidden ones.
    pub fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let list =
            || self.open_folder(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        let mut paths = list().with_context(|| self.cannot_read(folder))?;
        paths.retain(|path| !name_of(path).starts_with('.'));
        paths.sort();
        Ok(paths)
    }

    /// Everything below a folder but folders, by name. Links to folders are listed, not followed.
    pub fn walk(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        // A folder that is missing, or is a file, must be an error.
        self.open_folder(folder).with_context(|| self.cannot_read(folder))?;
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let mut found = Vec::new();
        for entry in
            WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let entry = entry.map_err(|error| {
                let context = self.cannot_read(error.path().unwrap_or(folder));
                let cause =
                    error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop"));
                anyhow::Error::from(cause).context(context)
            })?;
            if !entry.file_type().is_dir() {
                found.push(entry.into_path());
            }
        }
        Ok(found)
    }

    /// A hash of a file, or of a folder's files and their names. Its own path is not hashed.
    pub fn fingerprint_of_contents(&self, path: &Path) -> Result<String> {
        let hash = |file: &Path| {
            self.check(file).with_context(|| self.cannot_read(file))?;
            crate::sha256_of_file(file)
        };
        if !path.is_dir() {
            return hash(path);
        }
        let mut parts = Vec::new();
        for file in self.walk(path)?.iter().filter(|file| file.is_file()) {
            parts.extend([shown(file.strip_prefix(path)?), hash(file)?]);
        }
        Ok(crate::fingerprint(parts))
    }
}

/// Makes a path absolute. A `..` at its start is the user's way out of the working folder, and is
/// resolved. Any later one may have come from a package, and stays.
fn full_path(path: &Path) -> PathBuf {
    if path.is_absolute() {
        return path.into();
    }
    let mut full = std::env::current_dir().unwrap_or_default();
    let mut parts = path.components().peekable();
    while parts.next_if_eq(&Component::ParentDir).is_some() {
        full.pop();
    }
    full.extend(parts.filter(|part| *part != Component::CurDir));
    full
}

/// The deepest folder that is or holds each of these paths, going by their names and not by their links.
pub fn folder_of_all<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Option<PathBuf> {
    let mut paths = paths.into_iter().map(|path| full_path(&normalised(path)));
    let mut shared = paths.next()?;
    for path in paths {
        while !path.starts_with(&shared) && shared.pop() {}
    }
    if !shared.is_dir() {
        shared.pop();
    }
    Some(shared)
}
