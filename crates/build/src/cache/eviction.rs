//! Keeps the cache below its size by removing the entries that were used longest ago.
//!
//! Only names that start with a key are ever removed. The folder may be one that also holds
//! transcripts or the user's own files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use orak_files::{entries, extension_of, name_of};
use walkdir::WalkDir;

use super::KEY_LENGTH;

/// Holds the cache's size and when that was last measured, so that few runs need to measure it.
const TALLY: &str = ".orak-size";
const RECOUNT_AFTER: Duration = Duration::from_secs(24 * 3600);
/// A folder that no manifest names yet may be another run's draft, for this long.
const DRAFT_LIFE: Duration = Duration::from_secs(3600);
const BLOCK: u64 = 4096;

/// The room that a file of this length takes.
pub(super) fn on_disk(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(BLOCK)
}

/// Notes that the cache has grown, and trims it if need be. A failure only leaves it larger.
pub(super) fn account_for(root: &Path, added: u64, most: u64) {
    let update = || -> io::Result<()> {
        let path = root.join(TALLY);
        if fs::symlink_metadata(&path).is_ok_and(|tally| !tally.is_file()) {
            fs::remove_file(&path)?;
        }
        let mut tally = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let _ = tally.lock();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        // An entry also has a manifest and a folder.
        let grown =
            read_tally(&tally).map(|(size, counted)| (size.saturating_add(added + 2 * BLOCK), counted));
        let (size, counted) = match grown {
            Some((size, counted)) if size <= most && now.abs_diff(counted) < RECOUNT_AFTER.as_secs() => {
                (size, counted)
            }
            _ => (trim(root, most), now),
        };
        tally.set_len(0)?;
        tally.rewind()?;
        write!(tally, "{size} {counted}")
    };
    let _ = update();
}

fn read_tally(tally: &File) -> Option<(u64, u64)> {
    let mut text = String::new();
    tally.take(64).read_to_string(&mut text).ok()?;
    let (size, counted) = text.split_once(' ')?;
    Some((size.parse().ok()?, counted.parse().ok()?))
}

/// All that is stored under one key.
struct Stored {
    paths: Vec<PathBuf>,
    bytes: u64,
    used: SystemTime,
}

impl Stored {
    fn is_draft(&self) -> bool {
        self.paths.iter().all(|path| path.is_dir()) && self.used.elapsed().is_ok_and(|age| age < DRAFT_LIFE)
    }
}

/// Returns the size that is left. It goes well below `most`, so that the next store need not trim again.
fn trim(root: &Path, most: u64) -> u64 {
    let mut all = survey(root);
    let mut size: u64 = all.iter().map(|stored| stored.bytes).sum();
    let goal = if size > most { most / 4 * 3 } else { most };
    all.sort_by_key(|stored| stored.used);
    for stored in all.iter().filter(|stored| !stored.is_draft()) {
        if size <= goal {
            break;
        }
        let (folders, files): (Vec<_>, Vec<_>) = stored.paths.iter().partition(|path| path.is_dir());
        if folders.into_iter().filter(|folder| !remove_unless_held(folder)).count() == 0 {
            files.into_iter().for_each(|file| drop(fs::remove_file(file)));
            size -= stored.bytes;
        }
    }
    size
}

fn survey(root: &Path) -> Vec<Stored> {
    let mut by_key = BTreeMap::new();
    for path in entries(root).unwrap_or_default().into_iter().filter(|path| is_ours(path)) {
        let key = name_of(&path)[..KEY_LENGTH].to_owned();
        let stored =
            by_key.entry(key).or_insert(Stored { paths: Vec::new(), bytes: 0, used: SystemTime::UNIX_EPOCH });
        stored.bytes += size_of_tree(&path);
        stored.used =
            stored.used.max(fs::metadata(&path).and_then(|file| file.modified()).unwrap_or(stored.used));
        stored.paths.push(path);
    }
    by_key.into_values().collect()
}

pub(super) fn size_of_tree(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
    files.map(|metadata| on_disk(metadata.len())).sum()
}

fn is_ours(path: &Path) -> bool {
    let name = name_of(path);
    let has_key = name.bytes().take_while(u8::is_ascii_hexdigit).count() == KEY_LENGTH;
    has_key && !path.is_symlink() && ["", "json", "ms"].contains(&&*extension_of(path))
}

/// Opens a real folder, to lock it.
pub(super) fn open_folder(folder: &Path) -> io::Result<File> {
    if !fs::symlink_metadata(folder)?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    orak_sandbox::open_folder(folder)
}

/// Returns whether the folder is gone.
pub(super) fn remove_unless_held(folder: &Path) -> bool {
    fs::symlink_metadata(folder).is_ok_and(|kind| kind.is_dir())
        && orak_sandbox::claim_folder(folder).is_some_and(|_claim| fs::remove_dir_all(folder).is_ok())
}
