//! What an entry held when it was stored, so that damage and staleness are noticed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_files::{fingerprint, name_of, read_at_most, stamp, stem_of};
use orak_sandbox::{changed_at, is_system_path, owners_mode};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

const LARGEST_MANIFEST_MIB: u64 = 64;
/// Reading all of a precompiled header would add a tenth to each build that uses it.
const MOST_CHECKED_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The name of the entry's folder.
    pub(super) folder: String,
    files: Vec<(FileName, FileState)>,
    /// Files outside the entry that went into it, and a hash of their sizes and times.
    inputs: Vec<FileName>,
    inputs_state: String,
}

/// A path in JSON: as text where it can be.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum FileName {
    Text(String),
    Bytes(OsString),
}

impl FileName {
    fn new(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Bytes(path.into()), |text| Self::Text(text.into()))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Bytes(bytes) => bytes.as_ref(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct FileState {
    /// Its type, and what its owner may do with it.
    mode: u32,
    bytes: u64,
    /// Of a file's start or a link's target. It guards against accidents, and is checked at every use.
    checksum: u32,
}

impl FileState {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::symlink_metadata(path)?;
        let mut checksum = crc32fast::Hasher::new();
        let mut bytes = 0;
        if metadata.is_symlink() {
            checksum.update(fs::read_link(path)?.as_os_str().as_encoded_bytes());
        } else if metadata.is_file() {
            bytes = metadata.len();
            let mut file = File::open(path)?.take(MOST_CHECKED_BYTES);
            let mut block = [0; 1 << 16];
            while let size @ 1.. = file.read(&mut block)? {
                checksum.update(&block[..size]);
            }
        }
        Ok(Self { mode: owners_mode(&metadata), bytes, checksum: checksum.finalize() })
    }
}

impl Manifest {
    pub(super) fn of(folder: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).min_depth(1) {
            let path = entry?.into_path();
            files.push((FileName::new(path.strip_prefix(folder)?), FileState::of(&path)?));
        }
        let inputs: Vec<FileName> = inputs.iter().map(|input| FileName::new(input)).collect();
        Ok(Self { folder: name_of(folder), files, inputs_state: state_of(&inputs), inputs })
    }

    /// `None` if it is missing or damaged.
    pub(super) fn read(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let manifest: Self = serde_json::from_slice(&read_at_most(path, LARGEST_MANIFEST_MIB).ok()?).ok()?;
        manifest.folder.starts_with(&stem_of(path)).then_some(manifest)
    }

    /// Replaces what is at `path` in one step.
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let root = path.parent().unwrap_or(path);
        let draft = tempfile::Builder::new().prefix(&format!("{}-", self.folder)).tempfile_in(root)?;
        fs::write(&draft, serde_json::to_vec(self)?)?;
        draft.persist(path)?;
        Ok(())
    }

    pub(super) fn matches(&self, folder: &Path) -> bool {
        let is_intact = |(name, state): &(FileName, FileState)| {
            FileState::of(&folder.join(name.path())).is_ok_and(|now| now == *state)
        };
        state_of(&self.inputs) == self.inputs_state && self.files.iter().all(is_intact)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.files.iter().map(|(_, state)| super::eviction::on_disk(state.bytes)).sum()
    }
}

fn state_of(inputs: &[FileName]) -> String {
    let state = |path: &Path| {
        // A tool can restore a file's time of modification, but not its time of change. The system's
        // files go without that, as it differs between two containers of one image.
        let changed = if is_system_path(path) { None } else { fs::metadata(path).ok() };
        format!("{} {:?}", stamp(path), changed.as_ref().map(changed_at))
    };
    fingerprint(inputs.iter().map(|input| state(input.path())))
}
