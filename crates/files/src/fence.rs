//! Keeps orak's own reading and writing inside the folders that came from other people.
//!
//! Such a folder may hold a link to any file of the user's. Every function of [`crate`] that
//! opens a path asks here first, so a loader that uses them needs no check of its own.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use orak_model::sync::locked;

use super::normalised;

static FENCES: Mutex<Fences> =
    Mutex::new(Fences { folders: Vec::new(), allowed: Vec::new(), link_targets: Vec::new() });

/// What a fence stops from following a link out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// For a folder of submissions, where a link that cannot be read only skips that submission.
    Writing,
    ReadingAndWriting,
}

struct Fences {
    folders: Vec<FencedFolder>,
    /// What `--allow-read` names, without links. Any link may lead there.
    allowed: Vec<PathBuf>,
    /// What `--trust-link` names, and the headers that a contest's tasks share, without links.
    /// Any link may lead there too, but no submission can read them.
    link_targets: Vec<PathBuf>,
}

#[derive(PartialEq)]
struct FencedFolder {
    /// Its full path as the user wrote it.
    given: PathBuf,
    /// The same without links.
    real: PathBuf,
    stops: Access,
}

/// Takes down the fences of an earlier command. Links may lead to what is `allowed`, and to `link_targets`.
pub fn reset(allowed: Vec<PathBuf>, link_targets: Vec<PathBuf>) {
    *locked(&FENCES) = Fences { folders: Vec::new(), allowed, link_targets };
}

/// Lets links lead to this one file, for the builds of a problem's own programs.
pub fn share_header(real: PathBuf) {
    locked(&FENCES).link_targets.push(real);
}

pub fn link_targets() -> Vec<PathBuf> {
    locked(&FENCES).link_targets.clone()
}

/// From now on, no path that starts in `folder` may end outside it. One that does not exist needs no fence.
pub fn enclose(folder: &Path, stops: Access) {
    let Ok(real) = folder.canonicalize() else { return };
    let mut fences = locked(&FENCES);
    // Some loaders make their paths absolute, which keeps a `..` at the start.
    for given in [full_path(folder), std::path::absolute(folder).unwrap_or_else(|_| real.clone())] {
        let fenced = FencedFolder { given, real: real.clone(), stops };
        if !fences.folders.contains(&fenced) {
            fences.folders.push(fenced);
        }
    }
}

/// Fences a program's folder, unless it is part of a package, whose programs may share files.
pub fn enclose_program(folder: &Path) {
    if locked(&FENCES).around(&full_path(folder), Access::ReadingAndWriting).is_empty() {
        enclose(folder, Access::ReadingAndWriting);
    }
}

/// Whether `path` exists, and ends outside both `folder` and what the user has allowed.
pub fn leads_out_of(folder: &Path, path: &Path) -> bool {
    let (Ok(folder), Ok(real)) = (folder.canonicalize(), path.canonicalize()) else { return false };
    !real.starts_with(folder) && !locked(&FENCES).allows(&real)
}

/// The real path of the smallest folder that is fenced for reading, and that `path` starts in.
pub fn innermost_around(path: &Path) -> Option<PathBuf> {
    let folders = locked(&FENCES).around(&full_path(path), Access::ReadingAndWriting);
    folders.into_iter().max_by_key(|folder| folder.components().count())
}

/// Why a path was not read. It holds where the path ends.
#[derive(Debug, thiserror::Error)]
#[error("it leads out of its folder, to {0}; if you trust that, name it with --trust-link")]
struct LeadsOut(String);

/// Whether this error came from [`check_reading`].
pub fn has_stopped(error: &anyhow::Error) -> bool {
    let inner = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    inner.is_some_and(|inner| inner.is::<LeadsOut>())
}

/// Fails if the path starts in a folder that is fenced for reading, and ends outside it.
pub fn check_reading(path: &Path) -> io::Result<()> {
    let full = full_path(path);
    let folders = locked(&FENCES).around(&full, Access::ReadingAndWriting);
    if !folders.is_empty() {
        let real = path.canonicalize()?;
        if !folders.iter().all(|folder| real.starts_with(folder)) && !locked(&FENCES).allows(&real) {
            return Err(io::Error::other(LeadsOut(super::shown(&real))));
        }
    }
    Ok(())
}

/// Fails if the path starts in any fenced folder, and ends outside it.
pub fn check_writing(path: &Path) -> io::Result<()> {
    let full = full_path(&normalised(path));
    let folders = locked(&FENCES).around(&full, Access::Writing);
    // A file that is yet to be made will be where its folder is.
    let real = full.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
    if folders.iter().all(|folder| real.starts_with(folder)) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it is among the files that are judged, and a link leads from there to {}; if you mean that, write its real path",
        super::shown(&real)
    )))
}

impl Fences {
    fn allows(&self, real: &Path) -> bool {
        self.allowed.iter().chain(&self.link_targets).any(|allowed| real.starts_with(allowed))
    }

    /// The real paths of the folders that `full` starts in, and that stop at least this much.
    fn around(&self, full: &Path, stops: Access) -> Vec<PathBuf> {
        let holds =
            |folder: &&FencedFolder| full.starts_with(&folder.given) || full.starts_with(&folder.real);
        let folders = self.folders.iter().filter(|folder| folder.stops >= stops).filter(holds);
        folders.map(|folder| folder.real.clone()).collect()
    }
}

/// Makes a path absolute. A `..` at its start is the user's way out of the working folder, and is
/// resolved. Any later one may have come from a package, and stays.
fn full_path(path: &Path) -> PathBuf {
    if path.is_absolute() {
        return path.into();
    }
    let (mut full, mut parts) = (std::env::current_dir().unwrap_or_default(), path.components().peekable());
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
