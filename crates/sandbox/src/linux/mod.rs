//! The back end for Linux, which has every optional ability.
//!
//! ```text
//! judge thread ── socket ── warden ── program ── its children
//! ```
//!
//! Each sandbox is a *warden*: a small, long-lived, single-threaded copy of our own binary
//! that starts one program at a time. Because it is small, starting is cheap and a program's
//! `ru_maxrss` is its own. Because it is long-lived, namespaces and the seccomp filter are set up
//! once and inherited. Because it is another process, it still ends the program when the judge
//! is killed, which it notices as the end of the socket.
//!
//! The warden is a subreaper and, when it confines, the program's tracer. Tracing stops nothing
//! but forks, execs and signals. It makes the task cap and the CPU total exact without a cgroup.

mod chmod;
pub(crate) mod hostile_folder;
mod opening;
pub(crate) mod timer;
mod warden;

use std::io;
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub(crate) use self::warden::{SYSTEM_FOLDERS, serve_if_warden, usage};
use crate::remote::messages::WardenMode;
use crate::{Backend, Opening, Scratch};

/// A core counts as crowded if it is taken this many times in a row. Once may be chance.
const PROBES: usize = 3;

pub(crate) struct Linux {
    /// Whether to set up every protection that the host allows, or none.
    pub(crate) confine: bool,
}

impl Backend for Linux {
    /// They start after the current one. That one is busy with our own start, and runs side by side spread out.
    fn cores(&self) -> io::Result<Vec<usize>> {
        let allowed = sched_getaffinity(None)?;
        let mut cores: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
        let current = sched_getcpu();
        let shift = cores.iter().position(|&core| core == current).map_or(0, |index| index + 1);
        cores.rotate_left(shift);
        Ok(cores)
    }

    fn pin_to(&self, core: usize) -> io::Result<()> {
        pin_to(core)
    }

    /// Asks the kernel's scheduler, which wakes a thread on the core where it slept unless that one is taken.
    fn freer_core(&self, own: usize, others: &[usize]) -> io::Result<Option<usize>> {
        let mut choice = CpuSet::new();
        others.iter().chain([&own]).for_each(|&core| choice.set(core));
        let mut woken_on = own;
        for _ in 0..PROBES {
            sched_setaffinity(None, &choice)?;
            std::thread::sleep(Duration::from_micros(50));
            woken_on = sched_getcpu();
            pin_to(own)?;
            if woken_on == own {
                return Ok(None);
            }
        }
        Ok(Some(woken_on))
    }

    fn open(&self, core: usize) -> io::Result<Opening> {
        let mode = if self.confine { WardenMode::Confined } else { WardenMode::Free };
        opening::open(Scratch::make_folder()?, mode, core)
    }
}

/// Pins this thread, and whatever it starts from now on.
fn pin_to(core: usize) -> io::Result<()> {
    let mut only = CpuSet::new();
    only.set(core);
    Ok(sched_setaffinity(None, &only)?)
}
