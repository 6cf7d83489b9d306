//! User, PID and mount namespaces, where the host allows them. They add a scratch folder with a
//! hard size, hide other processes, and make the kernel end every program if the warden dies.

use std::io::{self, Read, Write};
use std::path::Path;

use rustix::mount::{MountFlags, mount};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid, set_parent_process_death_signal, waitpid};

use super::setup::remove_scratch;

/// Above the caps that the judge polls for, so that those decide the verdict on every host.
const SCRATCH_OPTIONS: &std::ffi::CStr = c"size=600m,nr_inodes=20000,mode=700";

/// On success, returns in a new process that is PID 1; the caller's process waits for it and exits.
/// Some hosts refuse only a late step, so the caller's process carries on unchanged if any fails.
pub(super) fn enter(scratch: &Path) -> bool {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    let Ok((mut outcome, mut success)) = io::pipe() else { return false };
    let flags = libc::CLONE_NEWUSER | libc::CLONE_NEWPID | libc::CLONE_NEWNS | libc::SIGCHLD;
    // SAFETY: with no new stack this is `fork`, and the warden has one thread, so no lock is held in the copy.
    let child =
        unsafe { libc::syscall(libc::SYS_clone, libc::c_long::from(flags), 0usize, 0usize, 0usize, 0usize) };
    if child == 0 {
        if furnish(user, group, scratch).and_then(|()| success.write_all(b"!")).is_err() {
            std::process::exit(1);
        }
        return true;
    }
    if child < 0 {
        return false;
    }
    drop(success);
    let entered = outcome.read_exact(&mut [0]).is_ok();
    let _ = waitpid(Pid::from_raw(child as i32), WaitOptions::empty());
    if entered {
        remove_scratch(scratch);
        std::process::exit(0);
    }
    false
}

fn furnish(user: u32, group: u32, scratch: &Path) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    std::fs::write("/proc/self/setgroups", "deny")?;
    std::fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    std::fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    // A mount namespace that a new user namespace owns passes no mounts back to the host.
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, None)?;
    Ok(mount("scratch", scratch, "tmpfs", plain, SCRATCH_OPTIONS)?)
}
