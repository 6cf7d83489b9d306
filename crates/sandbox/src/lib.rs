//! Starts, confines, measures and ends processes. All `unsafe`, and all that one system has and another
//! lacks, is here.
//!
//! The entry point is [`backend`], whose [`Backend::open`] leads to a [`Launcher`]. [`Launcher::start`]
//! turns a [`Spec`] into a running [`Process`]. That gives a [`Sample`] on request and an [`Ending`] at
//! last. The binary must call [`serve_if_warden`] first thing in `main`.
//!
//! The program's stdin and stdout lead straight to the judge thread, which makes every decision
//! that depends on the dialogue. An `Err` here is always our failure; the program's is an [`Ending`].

#![allow(unsafe_code)]
#![warn(missing_docs, unnameable_types)]

#[cfg(not(target_os = "linux"))]
compile_error!("orak runs on Linux only; on Windows, use WSL2");

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("orak's system call filter knows x86-64 and AArch64 only");

mod backend;
mod fake;
mod launcher;
mod linux;
mod program;
mod stderr;
mod system;

use std::sync::Arc;

pub use backend::{Abilities, Backend, Opening, Protections, Sandbox};
pub use fake::FakeBackend;
pub use launcher::{Launcher, Process};
pub use linux::serve_if_warden;
pub use program::{Cap, Ending, MOST_TASKS, Sample, Spec, Status, Streams, Waits};
pub use stderr::StderrReader;
pub use system::files::{
    OWN_BINARY_PATH, STDOUT_PATH, changed_at, contents_of, create_new_file, create_private_folders,
    is_special_path, make_executable, owners_mode, symlink,
};
pub use system::host::{
    NULL_PATH, SealedFile, glibc_version, hard_stack_limit, is_system_path, memory_file, null_file,
    raise_file_limit, signal_name, split_variable, stdout_was_closed, take_stdout, unbuffered_stdin,
};
pub use system::host_limits::HostLimits;
pub use system::pipes::{
    NamedPipe, Waitable, pipe, set_nonblocking, unread_bytes, wait_for_any, wait_for_io,
};
pub use system::scratch::Scratch;
pub use system::signals::{StopRequests, outlive_interrupts};
pub use system::ticker::{TICK, Ticker};

/// This system's back end. With `confine`, it sets up every protection that the host allows.
pub fn backend(confine: bool) -> Arc<dyn Backend> {
    Arc::new(linux::Linux { confine })
}
