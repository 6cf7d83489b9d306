//! Looks into zip files. A loader only ever sees the folder that one has been unpacked into.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use orak_files::{Root, extension_of, name_of};
use orak_model::text::{as_cp949, snippet};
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

/// The entries' names, in order. A zip does not say which code page they are in, if they are not UTF-8.
pub fn entry_names(zip: &mut Zip) -> Result<Vec<String>> {
    let mut raw_names = Vec::new();
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        raw_names.push(entry.name_raw().to_vec());
        names.push(entry.name()?.into_owned());
    }
    if raw_names.iter().any(|raw| seems_korean(raw)) {
        for (name, raw) in names.iter_mut().zip(&raw_names) {
            // A short name in CP949 can be valid UTF-8 by chance, but is then no Hangul.
            if !name.contains(is_hangul)
                && let Some(korean) = as_cp949(raw)
            {
                *name = korean;
            }
        }
    }
    Ok(names)
}

fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter) || ('\u{1100}'..='\u{11FF}').contains(&letter)
}

/// In CP949, both bytes of a common syllable are above 127. An accented Latin letter before an ASCII one
/// decodes too, but only as a rare syllable.
fn seems_korean(raw: &[u8]) -> bool {
    let has_common_syllable = raw.windows(2).any(|pair| (0xB0..=0xC8).contains(&pair[0]) && pair[1] >= 0xA1);
    std::str::from_utf8(raw).is_err() && has_common_syllable && as_cp949(raw).is_some()
}

/// An entry's name as a path that stays inside. Some tools on Windows separate its parts with `\`.
pub fn inner_path(name: &str) -> Result<PathBuf> {
    let quoted = snippet(name, 200);
    let path = PathBuf::from(name.replace('\\', "/"));
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    let stays = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(stays && !has_drive, "the path `{quoted}` leads out of it");
    ensure!(
        name.len() <= LONGEST_PATH && path.iter().count() <= DEEPEST_PATH,
        "the path `{quoted}` has more than the limit of {LONGEST_PATH} bytes or {DEEPEST_PATH} parts"
    );
    Ok(path.components().filter(|part| *part != Component::CurDir).collect())
}
