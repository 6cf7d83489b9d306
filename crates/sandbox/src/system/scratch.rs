//! The one folder that a program may write to. Whatever is in it may be hostile.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::native::files::{empty_folder, free_space, make_private_folder, temporary_folder};
#[cfg(target_os = "linux")]
use crate::linux::hostile_folder;

pub(crate) const MOST_ENTRIES: usize = 10_000;

/// A launcher's scratch folder, which is its programs' working directory.
pub struct Scratch {
    path: PathBuf,
    /// Reaches the folder even when it is a tmpfs in the warden's mount namespace.
    ours: PathBuf,
    #[cfg(target_os = "linux")]
    handle: Option<std::os::fd::OwnedFd>,
}

impl Scratch {
    pub(crate) fn make_folder() -> io::Result<TempDir> {
        Self::make_folder_like(&temporary_folder().join("orak-"))
    }

    /// Makes a private folder whose path is `stem` with a random ending.
    pub(crate) fn make_folder_like(stem: &Path) -> io::Result<TempDir> {
        let stem = std::path::absolute(stem)?;
        let (parent, start) = stem.parent().zip(stem.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        make_private_folder(parent, start)
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn new(path: PathBuf, handle: std::os::fd::OwnedFd) -> Self {
        Self { path, ours: hostile_folder::path_of(&handle), handle: Some(handle) }
    }

    /// One that we and the program reach by the same path.
    pub(crate) fn at(path: &Path) -> Self {
        Self {
            path: path.into(),
            ours: path.into(),
            #[cfg(target_os = "linux")]
            handle: None,
        }
    }

    /// The path by which the program knows it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path by which we reach it.
    pub fn ours(&self) -> &Path {
        &self.ours
    }

    /// Whether it holds more than `bytes`, or more entries than we are willing to count.
    pub fn holds_more_than(&self, bytes: u64) -> bool {
        let mut total = 0;
        let mut add = |is_file: bool, size: u64| {
            total += if is_file { size } else { 0 };
            if total > bytes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        #[cfg(target_os = "linux")]
        if self.handle.is_some() {
            return hostile_folder::visit(&self.ours, |_, file| add(file.is_file(), file.len())).is_break();
        }
        // Entries come and go, so an error only means "look again later".
        let entries =
            WalkDir::new(&self.ours).min_depth(1).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
        entries
            .enumerate()
            .any(|(count, file)| count == MOST_ENTRIES || add(file.is_file(), file.len()).is_break())
    }

    /// The bytes that its file system still has room for.
    pub fn free_space(&self) -> io::Result<u64> {
        free_space(&self.ours)
    }

    /// Removes everything in it.
    pub fn clear(&self) -> io::Result<()> {
        empty_folder(&self.ours)
    }
}
