//! Hides the traces that one pass of a multi-pass case could leave for the next.

use std::thread;

use orak_sandbox::memory_file;

/// The most by which a counter is moved on.
const MOST_STEPS: usize = 256;

/// The kernel numbers pipes, files and processes from counters that the whole host shares, and that
/// no sandbox can reset. A pass could leave one at a chosen value, so each is moved on at random.
/// That is only noise, and a step that the host refuses is left out.
pub(super) fn stir_host_counters() {
    let steps = || 0..fastrand::usize(..MOST_STEPS);
    steps().for_each(|_| drop(std::io::pipe()));
    steps().for_each(|_| drop(memory_file()));
    for _ in steps() {
        drop(thread::Builder::new().stack_size(1 << 16).spawn(|| ()).map(thread::JoinHandle::join));
    }
}
