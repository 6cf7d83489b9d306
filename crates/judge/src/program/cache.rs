//! Finished builds, each in a folder named after everything that went into it.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use tempfile::TempDir;

use crate::files::{setting, shown, walk};

pub(crate) struct Cache {
    root: PathBuf,
    /// Set if the usual place cannot be written, so that builds last for this run only.
    stand_in: Option<TempDir>,
}

impl Cache {
    pub(crate) fn open() -> Result<Self> {
        let usual = setting("ORAK_CACHE_DIR").or_else(|| Some(Xdg::new().ok()?.cache_dir().join("orak")));
        let writable = |root: PathBuf| {
            DirBuilder::new().recursive(true).mode(0o700).create(&root).ok()?;
            tempfile::tempfile_in(&root).ok()?;
            root.canonicalize().ok()
        };
        if let Some(root) = usual.and_then(writable) {
            return Ok(Self { root, stand_in: None });
        }
        let stand_in = tempfile::Builder::new()
            .prefix("orak-cache-")
            .tempdir()
            .context("cannot make a folder for builds")?;
        Ok(Self { root: stand_in.path().canonicalize()?, stand_in: Some(stand_in) })
    }

    /// Where builds are kept from one run to the next.
    pub(crate) fn lasting_root(&self) -> Option<&Path> {
        self.stand_in.is_none().then_some(&self.root)
    }

    pub(crate) fn entry(&self, key: &str) -> PathBuf {
        self.root.join(&key[..32])
    }

    /// Copies a build's files to `entry`, which appears whole or not at all. If another run got
    /// there first, its equal build stays.
    pub(super) fn store(&self, built: &Path, entry: &Path) -> Result<()> {
        let store = || -> Result<()> {
            let draft = tempfile::Builder::new().prefix(".draft-").tempdir_in(&self.root)?;
            for file in walk(built)?.into_iter().filter(|file| file.is_file() && !file.is_symlink()) {
                let copy = draft.path().join(file.strip_prefix(built)?);
                fs::create_dir_all(copy.parent().unwrap_or(draft.path()))?;
                fs::copy(&file, &copy)?;
                // A confined build cannot set modes, so it cannot say which files are programs.
                fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
            }
            match fs::rename(draft.path(), entry) {
                Err(error) if !entry.is_dir() => Err(error.into()),
                _ => Ok(()),
            }
        };
        store().with_context(|| format!("cannot store a build in {}", shown(&self.root)))
    }
}
