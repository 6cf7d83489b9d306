//! Resource limits: those that we are under, and those that a warden sets.

use std::fs;
use std::os::unix::fs::MetadataExt;

use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};

use crate::{HostLimits, Spec};

impl HostLimits {
    /// The limits of this process.
    pub fn current() -> Self {
        let hard = |resource| getrlimit(resource).maximum;
        Self {
            address_space: hard(Resource::As),
            data: hard(Resource::Data),
            cpu_seconds: hard(Resource::Cpu),
            file_size: hard(Resource::Fsize),
            tasks: if getuid().is_root() { None } else { hard(Resource::Nproc) },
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

/// The stack may fill the whole memory limit; the margin makes endless recursion MLE every time.
pub(crate) fn stack_for(spec: &Spec) -> u64 {
    spec.memory_limit.saturating_add(8 << 20)
}

/// Sets the soft and the hard limit to `value`, or to the host's hard limit if that is lower.
pub(crate) fn lower(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(value, |hard| hard.min(value)));
    setrlimit(resource, Rlimit { current: limit, maximum: limit })
}

/// Sets only the soft limit, so that a program may raise it again as it could outside.
pub(crate) fn set_soft(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    setrlimit(resource, Rlimit { current: Some(maximum.map_or(value, |hard| hard.min(value))), maximum })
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
