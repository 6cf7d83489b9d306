//! What the portable back end needs from Linux, where it runs so that it can be tested.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use rustix::process::{Pid, getpid, set_child_subreaper};

use super::Usage;
use crate::linux::usage::{children, memory, own_cpu, threads};
use crate::remote::messages::WardenMode;
use crate::{Lack, Spec};

pub(super) const LACK: Lack = Lack {
    missing: "confinement in the posix back end",
    advice: Some("To judge other people's programs, unset ORAK_BACKEND"),
};

/// The bytes in one unit of `ru_maxrss`.
pub(super) const MAXRSS_UNIT: u64 = 1024;

/// Linux cannot list a group's members. A subreaper inherits every orphan, and finds all of them below itself.
pub(super) fn prepare_warden() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// It confines in no mode, as the probe finds out.
pub(super) fn command(spec: &Spec, _: WardenMode, _scratch: &Path) -> io::Result<Command> {
    Ok(super::group::plain_command(spec))
}

pub(super) fn processes(_group: Pid) -> Vec<i32> {
    let mut found = children(std::process::id() as i32);
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(children(process));
        next += 1;
    }
    found
}

pub(super) fn usage(processes: &[i32], known_peak: u64) -> Usage {
    let mut usage = Usage { memory: memory(processes, known_peak), ..Usage::default() };
    for &process in processes {
        usage.cpu.extend(own_cpu(process).map(|cpu| (process, cpu)));
        for thread in threads(process) {
            // The state follows the name, which is in brackets and may hold anything.
            let line = fs::read(format!("/proc/{process}/task/{thread}/stat")).unwrap_or_default();
            let rest = line.rsplit(|&byte| byte == b')').next().unwrap_or_default();
            usage.threads += usize::from(!rest.starts_with(b" Z"));
            usage.is_runnable |= rest.starts_with(b" R");
        }
    }
    usage
}
