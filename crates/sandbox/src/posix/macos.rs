//! What the portable back end needs from macOS, where `RLIMIT_AS` does nothing and memory must be polled.

use std::ffi::{c_int, c_void};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, mem, ptr};

use orak_model::MOST_TASKS;
use rustix::process::Pid;

use super::{Usage, seatbelt};
use crate::remote::messages::WardenMode;
use crate::{Lack, Spec};

pub(super) const LACK: Lack = Lack { missing: "Seatbelt that passes orak's probe", advice: None };

/// The bytes in one unit of `ru_maxrss`.
pub(super) const MAXRSS_UNIT: u64 = 1;

/// A new program waits for the system's scan with about 100 KiB. Once its loader has run, it has far more.
const UNLOADED_MEMORY: u64 = 256 << 10;
/// Enough to see that the cap is passed.
const MOST_LISTED: usize = 4 * MOST_TASKS;

/// CPU times come in ticks. `mach_timebase_info` would give the wrong rate under Rosetta.
static TICKS_A_SECOND: LazyLock<u64> = LazyLock::new(|| {
    let mut rate = 0u64;
    let mut size = size_of::<u64>();
    // SAFETY: the name is a C string, and the call writes at most `size` bytes to a live local.
    unsafe {
        libc::sysctlbyname(c"hw.tbfrequency".as_ptr(), (&raw mut rate).cast(), &mut size, ptr::null_mut(), 0)
    };
    rate
});

pub(super) fn prepare_warden() -> io::Result<()> {
    match *TICKS_A_SECOND {
        0 => Err(io::Error::other("cannot measure CPU time: this system has no hw.tbfrequency")),
        _ => Ok(()),
    }
}

pub(super) fn command(spec: &Spec, mode: WardenMode, scratch: &Path) -> io::Result<Command> {
    match mode {
        WardenMode::Free => Ok(super::group::plain_command(spec)),
        WardenMode::Confined | WardenMode::Script => seatbelt::command(spec, mode, scratch),
    }
}

/// The group's live members, and their descendants that have left it.
pub(super) fn processes(group: Pid) -> Vec<i32> {
    let mut found = list(libc::proc_listpgrppids, group.as_raw_nonzero().get());
    let mut next = 0;
    while next < found.len().min(MOST_LISTED) {
        let mut children = list(libc::proc_listchildpids, found[next]);
        children.retain(|child| !found.contains(child));
        found.extend(children);
        next += 1;
    }
    found.retain(|&process| task_of(process).is_some());
    found
}

fn list(lister: unsafe extern "C" fn(libc::pid_t, *mut c_void, c_int) -> c_int, key: i32) -> Vec<i32> {
    let mut ids = [0; MOST_LISTED];
    // SAFETY: both listers take the buffer's size in bytes, and return how many ids they wrote.
    let count = unsafe { lister(key, ids.as_mut_ptr().cast(), size_of_val(&ids) as c_int) };
    ids.into_iter().take(count.max(0) as usize).filter(|&id| id > 0).collect()
}

/// `None` for a process that has exited.
fn task_of(process: i32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: the struct is valid when zeroed, and the call writes at most `size` bytes to it.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        (libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some(task)
    }
}

pub(super) fn usage(processes: &[i32], _known_peak: u64) -> Usage {
    let mut usage = Usage::default();
    for (process, task) in processes.iter().filter_map(|&process| Some((process, task_of(process)?))) {
        let seconds = (task.pti_total_user + task.pti_total_system) as f64 / *TICKS_A_SECOND as f64;
        usage.cpu.push((process, Duration::from_secs_f64(seconds)));
        usage.memory += task.pti_resident_size;
        usage.threads += task.pti_threadnum as usize;
        usage.is_runnable |= task.pti_numrunning > 0;
        usage.is_held |= task.pti_resident_size < UNLOADED_MEMORY;
    }
    usage
}
