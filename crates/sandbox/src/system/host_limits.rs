//! The limits that the user's shell or the host has put on us, which every program inherits.

use std::fs;
use std::os::unix::fs::MetadataExt;

use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};

/// The hard limits that no program can be freed from. `None` means no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostLimits {
    /// `ulimit -v`, in bytes.
    pub address_space: Option<u64>,
    /// `ulimit -d`, in bytes.
    pub data: Option<u64>,
    /// `ulimit -t`.
    pub cpu_seconds: Option<u64>,
    /// `ulimit -f`, in bytes.
    pub file_size: Option<u64>,
    /// `ulimit -u`, for all the user's processes and threads together. It does not bind root.
    pub tasks: Option<u64>,
}

impl HostLimits {
    /// The limits of this process.
    pub fn current() -> Self {
        let hard = |resource| getrlimit(resource).maximum;
        Self {
            address_space: hard(Resource::As),
            data: hard(Resource::Data),
            cpu_seconds: hard(Resource::Cpu),
            file_size: hard(Resource::Fsize),
            tasks: hard(Resource::Nproc).filter(|_| !getuid().is_root()),
        }
    }

    /// Whether the user may start this many more processes and threads now.
    pub fn has_room_for_tasks(&self, wanted: u64) -> bool {
        let Some(limit) = self.tasks else { return true };
        // Counting the user's own is slow, and seldom needed.
        all_tasks().is_some_and(|all| all + wanted <= limit) || users_tasks() + wanted <= limit
    }
}

/// The number of threads on the host: what follows the slash in `/proc/loadavg`.
fn all_tasks() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split_once('/')?.1.split(' ').next()?.parse().ok()
}

fn users_tasks() -> u64 {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    processes
        .filter(|entry| entry.file_name().to_string_lossy().parse::<u32>().is_ok())
        .filter(|entry| entry.metadata().is_ok_and(|folder| folder.uid() == getuid().as_raw()))
        .map(|entry| fs::read_dir(entry.path().join("task")).map_or(0, |threads| threads.count() as u64))
        .sum()
}

/// Raises each soft limit to the hard one. Programs are held to the problem's limits instead.
pub(crate) fn lift_soft_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Nproc] {
        let Rlimit { current, maximum } = getrlimit(resource);
        if current != maximum {
            let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
        }
    }
}
