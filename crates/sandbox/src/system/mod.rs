//! What the system gives whichever back end runs the programs: pipes, timers, folders and limits.

mod host_limits;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
pub(crate) mod native;
mod own_binary;
pub(crate) mod scratch;
mod ticker;
mod unnamed_files;

pub use self::host_limits::HostLimits;
pub use self::native::files::{
    STDOUT_PATH, changed_at, claim_folder, contents_of, create_new_file, create_private_folders,
    is_special_path, make_executable, open_folder, owners_mode, prepare_built_file, symlink,
};
pub use self::native::host::{
    LINE_END_BYTES, NULL_PATH, PATH_SEPARATOR, POSIX_SHELL, SCRATCH_IN_SHELL, hard_stack_limit,
    is_system_path, raise_file_limit, stdout_was_closed, take_stdout, user_has_posix_shell,
};
#[cfg(unix)]
pub(crate) use self::native::limits;
pub use self::native::pipes::{PipeReader, PipeWriter, Waitable, named_pipes, wait_for_any};
pub use self::native::signals::{StopRequests, outlive_interrupts};
pub use self::own_binary::{glibc_version, own_linux_binary};
pub use self::scratch::Scratch;
pub use self::ticker::{TICK, Ticker};
pub use self::unnamed_files::{SealedFile, memory_file, null_file};

/// Like [`wait_for_any`], for a fixed number of readers.
pub fn wait_for_io<const N: usize>(
    readers: [Option<Waitable<'_>>; N],
    writers: &[Option<Waitable<'_>>],
    timeout: Option<std::time::Duration>,
) -> std::io::Result<[bool; N]> {
    let ready = wait_for_any(&readers, writers, timeout)?;
    Ok(std::array::from_fn(|index| ready[index]))
}
