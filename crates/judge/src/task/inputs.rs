//! A program's stdin. A test is given as a sealed copy in memory, so that a contestant can size, map
//! and reopen it without being allowed near the package.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use orak_files::shown;
use orak_model::MIB;
use orak_model::sync::locked;
use orak_sandbox::{SealedFile, memory_file};

/// A smaller input is quicker to copy again than to keep a descriptor for.
const SMALLEST_KEPT: u64 = MIB / 4;
const MOST_KEPT: u64 = 128 * MIB;

/// The copies of large tests, made once for all submissions.
#[derive(Default)]
pub(super) struct SealedInputs(Mutex<KeptInputs>);

#[derive(Default)]
struct KeptInputs {
    copies: HashMap<PathBuf, SealedFile>,
    bytes: u64,
}

impl SealedInputs {
    /// For a file that does not change during the run.
    pub(super) fn open(&self, path: &Path) -> Result<File> {
        if let Some(copy) = locked(&self.0).copies.get(path) {
            return Ok(copy.open()?);
        }
        let copy = sealed_copy(path)?;
        let stdin = copy.open()?;
        let size = stdin.metadata()?.len();
        let mut kept = locked(&self.0);
        if size >= SMALLEST_KEPT && kept.bytes + size <= MOST_KEPT {
            kept.bytes += size;
            kept.copies.insert(path.into(), copy);
        }
        Ok(stdin)
    }
}

pub(super) fn sealed_copy(path: &Path) -> Result<SealedFile> {
    SealedFile::new(|out| io::copy(&mut File::open(path)?, out).map(drop))
        .with_context(|| format!("cannot read {}", shown(path)))
}

/// A file in memory, to be read from its start.
pub(super) fn file_with(bytes: &[u8]) -> Result<File> {
    let mut file = memory_file()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
