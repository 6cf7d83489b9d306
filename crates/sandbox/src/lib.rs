//! Starts, confines, measures and ends processes. All `unsafe` and all platform code is here.
//!
//! The entry point is [`Warden::start`], which gives a [`Launcher`] once the warden is ready.
//! [`Launcher::start`] turns a [`Spec`] into a running [`Process`]. That gives a [`Sample`] on
//! request and an [`Ending`] at last. The binary must call [`serve_if_warden`] first thing in `main`.
//!
//! ```text
//! judge thread ── socket ── warden ── program ── its children
//! ```
//!
//! A [`Launcher`] owns a *warden*: a small, long-lived, single-threaded copy of our own binary
//! that starts one program at a time. Because it is small, starting is cheap and a program's
//! `ru_maxrss` is its own. Because it is long-lived, namespaces and the seccomp filter are set up
//! once and inherited. Because it is another process, it still ends the program when the judge
//! is killed, which it notices as the end of the socket.
//!
//! The warden is a subreaper and, when it confines, the program's tracer. Tracing stops nothing
//! but forks, execs and signals. It makes the task cap and the CPU total exact without a cgroup.
//!
//! The program's stdin and stdout lead straight to the judge thread, which makes every decision
//! that depends on the dialogue. An `Err` here is always our failure; the program's is an [`Ending`].

#![allow(unsafe_code)]
#![warn(missing_docs, unnameable_types)]

#[cfg(not(target_os = "linux"))]
compile_error!("orak runs on Linux only; on Windows, use WSL2");

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("orak's system call filter knows x86-64 and AArch64 only");

mod channel;
mod chmod;
mod host;
mod host_limits;
mod launcher;
mod messages;
mod options;
mod pipes;
mod scratch;
mod stderr;
mod ticker;
mod warden;

pub use host::{
    SealedFile, cores, glibc_version, hard_stack_limit, is_system_path, memory_file, pin_to,
    raise_file_limit, set_nonblocking, signal_name, stdout_was_closed, take_stdout, wait_for_any,
    wait_for_io,
};
pub use host_limits::HostLimits;
pub use launcher::{Launcher, Process, Warden};
pub use messages::{Cap, Ending, MOST_TASKS, Protections, Sample, Spec, Status};
pub use options::StartOptions;
pub use pipes::{NamedPipe, unread_bytes};
pub use scratch::Scratch;
pub use stderr::StderrReader;
pub use ticker::{TICK, Ticker};
pub use warden::serve_if_warden;
