//! Where transcripts go. Each submission has a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Transcript;
use crate::files::{fingerprint, shown, write_whole};

const OWN_FOLDER: &str = ".orak";

pub(crate) struct Store {
    folder: PathBuf,
    is_default: bool,
}

/// A name that needs no quoting. It gets a hash wherever that lost something that could tell two apart.
fn tame(name: &str) -> String {
    let keep =
        |letter: char| if letter.is_ascii_alphanumeric() || "._-".contains(letter) { letter } else { '_' };
    let tamed: String = name.trim_start_matches(['.', '-']).chars().map(keep).take(80).collect();
    let reversible = !name.contains('_') && tamed == name.replace('/', "_");
    if reversible { tamed } else { format!("{tamed}-{}", &fingerprint([name])[..8]) }
}

impl Store {
    /// `identity` tells apart submissions, and versions of one, that share a file name.
    pub(crate) fn new(record: Option<&Path>, problem: &str, file_name: &str, identity: &str) -> Self {
        let root = record.map_or_else(|| Path::new(OWN_FOLDER).join("failures"), Into::into);
        let plain: String = file_name
            .chars()
            .filter(|letter| letter.is_ascii_alphanumeric() || "._".contains(*letter))
            .take(40)
            .collect();
        let folder = root
            .join(tame(problem))
            .join(format!("{}-{}", plain.trim_start_matches('.'), &identity[..12]).trim_start_matches('-'));
        Self { folder, is_default: record.is_none() }
    }

    pub(crate) fn save(&self, name: &str, transcript: &Transcript) -> Result<PathBuf> {
        if !self.folder.is_dir() {
            fs::create_dir_all(&self.folder)
                .with_context(|| format!("cannot write {}", shown(&self.folder)))?;
            let ignore = Path::new(OWN_FOLDER).join(".gitignore");
            if self.is_default && !ignore.exists() {
                write_whole(&ignore, |out| out.write_all(b"*\n"))?;
            }
        }
        let path = self.folder.join(tame(name) + ".jsonl");
        write_whole(&path, |out| transcript.write_jsonl(out))?;
        Ok(path)
    }
}
