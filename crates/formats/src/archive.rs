//! Looks into zip files. A loader only ever sees the folder that one has been unpacked into.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use orak_files::{Root, extension_of, name_of};
use orak_model::text::snippet;
use zip::ZipArchive;

const MOST_ENTRIES: usize = 100_000;

/// Of a name or a link's target, in bytes.
pub const LONGEST_PATH: usize = 1024;

/// Each folder on an entry's path may have to be made, so this too bounds what lands on the disk.
const DEEPEST_PATH: usize = 32;

pub type Zip = ZipArchive<BufReader<File>>;

/// `.kpp` is the ICPC format's own extension for one.
pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&&*extension_of(path)) && path.is_file()
}

/// The names of the files in a zip that lie at its top, or in a folder there. Empty if it cannot be read.
pub(super) fn top_files(path: &Path) -> Vec<String> {
    let Ok(zip) = open(path) else { return Vec::new() };
    let names = (0..zip.len()).filter_map(|index| inner_path(&zip.name_for_index(index)?.ok()?).ok());
    names.filter(|name| name.iter().count() <= 2).map(|name| name_of(&name)).collect()
}

pub fn open(path: &Path) -> Result<Zip> {
    let zip = ZipArchive::new(BufReader::new(Root::default().open(path)?))?;
    ensure!(zip.len() <= MOST_ENTRIES, "it has more than the limit of {MOST_ENTRIES} entries");
    Ok(zip)
}

/// An entry's name as a path that stays inside. Some tools on Windows separate its parts with `\`.
pub fn inner_path(name: &str) -> Result<PathBuf> {
    let (quoted, path) = (snippet(name, 200), PathBuf::from(name.replace('\\', "/")));
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    let stays = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(stays && !has_drive, "the path `{quoted}` leads out of it");
    ensure!(
        name.len() <= LONGEST_PATH && path.iter().count() <= DEEPEST_PATH,
        "the path `{quoted}` has more than the limit of {LONGEST_PATH} bytes or {DEEPEST_PATH} parts"
    );
    Ok(path.components().filter(|part| *part != Component::CurDir).collect())
}
