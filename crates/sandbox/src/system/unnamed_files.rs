//! Files that hold a program's input or output. Only Linux can keep them in memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

#[cfg(target_os = "linux")]
use rustix::fs::{MemfdFlags, SealFlags};
use tempfile::{NamedTempFile, TempPath};

/// A file that is empty to read, and swallows what is written.
pub fn null_file() -> io::Result<File> {
    File::options().read(true).write(true).open(crate::NULL_PATH)
}

/// A file with no name.
pub fn memory_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if !crate::choice::is_portable() {
        return Ok(rustix::fs::memfd_create("orak", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into());
    }
    tempfile::tempfile()
}

/// An input that no confined program can change. Unlike a pipe, it can be sized, mapped and reopened.
pub struct SealedFile {
    path: PathBuf,
    /// One of these keeps the path valid.
    _in_memory: Option<File>,
    _on_disk: Option<TempPath>,
}

impl SealedFile {
    /// Holds what `fill` writes.
    pub fn new(fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<Self> {
        let write = |file: &File| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            fill(&mut writer).and_then(|()| writer.flush())
        };
        #[cfg(target_os = "linux")]
        if !crate::choice::is_portable() {
            let file = memory_file()?;
            write(&file)?;
            let seals = SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE;
            rustix::fs::fcntl_add_seals(&file, seals)?;
            let path = crate::linux::hostile_folder::path_of(&file);
            return Ok(Self { path, _in_memory: Some(file), _on_disk: None });
        }
        let file = NamedTempFile::with_prefix("orak-input-")?;
        write(file.as_file())?;
        Ok(Self { path: file.path().into(), _in_memory: None, _on_disk: Some(file.into_temp_path()) })
    }

    /// A reader with an offset of its own.
    pub fn open(&self) -> io::Result<File> {
        File::open(&self.path)
    }
}
