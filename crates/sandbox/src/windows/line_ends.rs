//! A program on Windows prints CRLF where its source says `\n`. That is undone as its output reaches us, so
//! that judges, tests and transcripts are the same as on any other system.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE, FILE_TYPE_DISK, GetFileType, ReOpenFile,
};

use crate::system::native::owned;

/// Takes out each CR that an LF follows, and returns how many bytes are left.
pub(crate) fn drop_returns(bytes: &mut [u8], is_line_feed_next: impl Fn() -> bool) -> usize {
    let mut kept = 0;
    for place in 0..bytes.len() {
        let ends_line = || bytes.get(place + 1).map_or_else(&is_line_feed_next, |&next| next == b'\n');
        if bytes[place] != b'\r' || !ends_line() {
            bytes[kept] = bytes[place];
            kept += 1;
        }
    }
    kept
}

/// A file that a program is about to print to, and where its output will start.
pub(super) struct PrintedFile(File, u64);

impl PrintedFile {
    /// `None` for a pipe or a device.
    pub(super) fn of(mut stdout: &File) -> io::Result<Option<Self>> {
        // SAFETY: the handle is open.
        if unsafe { GetFileType(stdout.as_raw_handle()) } != FILE_TYPE_DISK {
            return Ok(None);
        }
        Ok(Some(Self(stdout.try_clone()?, stdout.stream_position()?)))
    }

    /// For a program that has ended.
    pub(super) fn drop_returns(self) -> io::Result<()> {
        let Self(mut original, start) = self;
        let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
        // SAFETY: the handle is open, and the one that comes back is new.
        let reopened =
            unsafe { owned(ReOpenFile(original.as_raw_handle(), GENERIC_READ | GENERIC_WRITE, sharing, 0)) };
        // A file that is shared with nobody is a temporary one, which is open for reading already.
        let mut file = reopened.map(File::from).or_else(|_| original.try_clone())?;
        let mut read = start;
        let mut written = start;
        let mut block = vec![0; 1 << 16];
        while let size @ 1.. = file.seek_read(&mut block, read)? {
            read += size as u64;
            let mut next = [0];
            file.seek_read(&mut next, read)?;
            let kept = drop_returns(&mut block[..size], || next == *b"\n");
            if written + kept as u64 != read {
                file.seek(SeekFrom::Start(written))?;
                file.write_all(&block[..kept])?;
            }
            written += kept as u64;
        }
        file.set_len(written)?;
        original.seek(SeekFrom::Start(written)).map(drop)
    }
}
