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

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("orak runs on Linux, macOS and Windows");

#[cfg(all(target_os = "linux", not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("orak's system call filter knows x86-64 and AArch64 only");

mod backend;
mod choice;
mod fake;
mod gauge;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod posix;
mod program;
#[cfg(unix)]
mod remote;
mod stderr;
mod system;
#[cfg(windows)]
mod windows;

pub use backend::{Abilities, Backend, Lack, Opening, Protections, Sandbox};
pub use choice::{SYSTEM, backend, check_backend_setting, serve_if_warden};
pub use fake::FakeBackend;
pub use launcher::{Launcher, Process};
pub use program::{Ending, Sample, Spec, Status, Streams, Waits, split_variable};
pub use stderr::StderrReader;
pub use system::*;
