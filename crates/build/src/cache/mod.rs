//! Finished builds and other results that are slow to make, each under a key that covers all that went in.
//!
//! ```text
//! KEY.json      the manifest: which folder, what it must hold, and which outside files it depends on
//! KEY-random/   the files; a rebuilt entry gets a new folder, since another run may be using the old one
//! ```

mod eviction;
mod manifest;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use orak_files::{name_of, real_path, setting, shown, touch};
use orak_model::MIB;
use orak_sandbox::create_private_folders;
use tempfile::TempDir;

use self::manifest::Manifest;

/// How many of a key's hex digits name its files.
const KEY_LENGTH: usize = 32;
const USUAL_SIZE_MIB: u64 = 2048;

/// The cache's folder. Several runs can use it at once.
pub struct Cache {
    root: PathBuf,
    most_bytes: u64,
    /// Set if the usual place cannot be written, so that builds last for this run only.
    stand_in: Option<TempDir>,
}

/// An undamaged entry, which no run removes while this or a clone of it lives.
#[derive(Clone, Debug)]
pub struct CacheEntry {
    folder: PathBuf,
    lock: Arc<File>,
}

impl CacheEntry {
    fn hold(folder: PathBuf, handle: File) -> Self {
        // On a file system without locks, only its recent use protects it.
        let _ = handle.lock_shared();
        Self { folder, lock: Arc::new(handle) }
    }

    /// The folder with its files.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// What keeps it from being removed.
    pub fn into_lock(self) -> Arc<File> {
        self.lock
    }
}

impl Cache {
    pub fn open() -> Result<Self> {
        let most_bytes = size_setting()?.saturating_mul(MIB);
        let writable = |root: PathBuf| {
            create_private_folders(&root).ok()?;
            tempfile::tempfile_in(&root).ok()?;
            real_path(root).ok()
        };
        if let Some(root) = usual_root().and_then(writable) {
            return Ok(Self { root, most_bytes, stand_in: None });
        }
        let stand_in = tempfile::Builder::new()
            .prefix("orak-cache-")
            .tempdir()
            .context("cannot make a folder for builds")?;
        Ok(Self { root: real_path(stand_in.path())?, most_bytes, stand_in: Some(stand_in) })
    }

    /// Where builds are kept from one run to the next.
    pub fn lasting_root(&self) -> Option<&Path> {
        self.stand_in.is_none().then_some(&self.root)
    }

    pub(super) fn lasts_with_room_for(&self, mib: u64) -> bool {
        self.stand_in.is_none() && self.most_bytes >= mib * MIB
    }

    /// How the paths of this key's folders start.
    pub(super) fn folder_stem(&self, key: &str) -> PathBuf {
        self.root.join(format!("{}-", &key[..KEY_LENGTH]))
    }

    fn manifest_path(&self, key: &str) -> PathBuf {
        self.root.join(&key[..KEY_LENGTH]).with_extension("json")
    }

    /// The entry under this key, unless it is damaged or an outside file that it depends on has changed.
    pub fn find(&self, key: &str) -> Option<CacheEntry> {
        let manifest = Manifest::read(&self.manifest_path(key))?;
        let folder = self.root.join(name_of(manifest.folder.as_ref()));
        let entry = CacheEntry::hold(folder.clone(), eviction::open_folder(&folder).ok()?);
        if !manifest.matches(&folder) {
            drop(entry);
            eviction::remove_unless_held(&folder);
            return None;
        }
        // The manifest's time says when the entry was last used.
        touch(&self.manifest_path(key));
        Some(entry)
    }

    /// The entry under this key. If there is none, `fill` is given an empty folder that becomes it.
    pub fn find_or_make(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<CacheEntry> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let draft = self.draft(key)?;
        fill(draft.path())?;
        self.store(key, draft, &[])
    }

    /// An empty folder to fill and give to [`Self::store`].
    pub fn draft(&self, key: &str) -> Result<TempDir> {
        let start = name_of(&self.folder_stem(key));
        tempfile::Builder::new().prefix(&start).tempdir_in(&self.root).with_context(|| self.cannot_store())
    }

    /// Makes a filled draft the entry under this key. It lasts until one of `inputs` changes.
    pub fn store(&self, key: &str, draft: TempDir, inputs: &[PathBuf]) -> Result<CacheEntry> {
        self.store_at(key, draft.keep(), inputs)
    }

    /// Like [`Self::store`], for a folder whose path starts with [`Self::folder_stem`].
    pub(super) fn store_at(&self, key: &str, folder: PathBuf, inputs: &[PathBuf]) -> Result<CacheEntry> {
        let store = || -> Result<CacheEntry> {
            let entry = CacheEntry::hold(folder.clone(), eviction::open_folder(&folder)?);
            let manifest = Manifest::of(&folder, inputs)?;
            manifest.write(&self.manifest_path(key))?;
            eviction::account_for(&self.root, manifest.bytes(), self.most_bytes);
            Ok(entry)
        };
        store().inspect_err(|_| drop(fs::remove_dir_all(&folder))).with_context(|| self.cannot_store())
    }

    /// Keeps such a folder while it is in use, where no later run will find it.
    pub(super) fn store_unlisted(&self, folder: PathBuf) -> Result<CacheEntry> {
        let handle = eviction::open_folder(&folder).with_context(|| self.cannot_store())?;
        let entry = CacheEntry::hold(folder, handle);
        eviction::account_for(&self.root, eviction::size_of_tree(entry.path()), self.most_bytes);
        Ok(entry)
    }

    pub(super) fn cannot_store(&self) -> String {
        format!("cannot store a build in {}", shown(&self.root))
    }
}

fn size_setting() -> Result<u64> {
    let Some(value) = setting("ORAK_CACHE_MIB") else { return Ok(USUAL_SIZE_MIB) };
    let value = value.to_string_lossy();
    let mib = value.trim().parse().ok();
    mib.with_context(|| format!("ORAK_CACHE_MIB is `{value}`, not a whole number of MiB"))
}

fn usual_root() -> Option<PathBuf> {
    setting("ORAK_CACHE_DIR").or_else(|| Some(Xdg::new().ok()?.cache_dir().join("orak")))
}
