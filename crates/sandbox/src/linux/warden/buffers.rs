//! Looks for unflushed output in a stuck program's memory.
//!
//! Text that comes out once stdin is closed proves little: the program may have made it only
//! then. If the same text also lay at the start of a buffer beforehand, it was not flushed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;

const BLOCK: usize = 1 << 16;
/// Allocators align a buffer to this.
const ALIGNMENT: usize = 16;
const LONGEST_LINE: usize = 64;
const MOST_LINES: usize = 2000;
/// Output buffers are made early, so they lie near the start of a heap.
const BLOCKS_A_MAPPING: usize = 32;
const MOST_BLOCKS: usize = 256;

/// The short lines, each with its newline, that start at an aligned address in anonymous memory.
pub(super) fn lines(processes: &[i32]) -> Vec<Vec<u8>> {
    let mut lines = BTreeSet::new();
    let mut block = [0; BLOCK];
    for process in processes {
        let Ok(memory) = File::open(format!("/proc/{process}/mem")) else { continue };
        let maps = fs::read(format!("/proc/{process}/maps")).unwrap_or_default();
        let maps = String::from_utf8_lossy(&maps);
        for address in maps.lines().filter_map(block_addresses).flatten().take(MOST_BLOCKS) {
            let size = memory.read_at(&mut block, address).unwrap_or(0);
            let found = (0..size).step_by(ALIGNMENT).filter_map(|start| line_at(&block[start..size]));
            let room = MOST_LINES.saturating_sub(lines.len());
            lines.extend(found.take(room).map(<[u8]>::to_vec));
        }
    }
    lines.into_iter().collect()
}

fn block_addresses(mapping: &str) -> Option<impl Iterator<Item = u64>> {
    let fields: Vec<&str> = mapping.split_whitespace().collect();
    let is_anonymous = fields.get(5).is_none_or(|name| *name == "[heap]" || name.starts_with("[anon"));
    let (start, end) = fields.first()?.split_once('-')?;
    let addresses = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
    (is_anonymous && fields.get(1)?.starts_with("rw"))
        .then(|| addresses.step_by(BLOCK).take(BLOCKS_A_MAPPING))
}

fn line_at(bytes: &[u8]) -> Option<&[u8]> {
    let end = bytes.iter().take(LONGEST_LINE).position(|byte| !(b' '..=b'~').contains(byte))?;
    (end > 0 && bytes[end] == b'\n').then(|| &bytes[..=end])
}
