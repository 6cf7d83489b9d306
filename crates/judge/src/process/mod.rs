//! Running one program: its clocks, whether it is stuck, and what its ending means.

mod end;
mod pipes;
mod stuck;
mod watch;

use std::fs::File;
use std::os::fd::AsFd;

use anyhow::Result;
use orak_sandbox::{Launcher, Ticker};

pub(crate) use self::end::{ProcessEnd, Stop};
pub(crate) use self::pipes::{BLOCK, Inlet, Outlet, start_piped};
pub(crate) use self::watch::{CannotRun, Watched};
use crate::limits::{Limits, MIB};
use crate::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Contestant,
    Compiler,
    /// Finds its scratch folder as we prepared it.
    Validator,
}

impl Role {
    pub(crate) const fn scratch_limit(self) -> u64 {
        match self {
            Self::Contestant => 64 * MIB,
            Self::Compiler | Self::Validator => 512 * MIB,
        }
    }
}

/// Runs a program from one file to another.
pub(crate) fn run_batch(
    launcher: &mut Launcher,
    program: &Program,
    role: Role,
    limits: Limits,
    stdin: &File,
    stdout: &File,
) -> Result<ProcessEnd> {
    let _ticker = Ticker::start()?;
    let mut watched = Watched::start(launcher, program, role, limits, stdin.as_fd(), stdout.as_fd())?;
    let too_long = || stdout.metadata().is_ok_and(|file| file.len() > limits.output_bytes());
    while watched.is_running() && !too_long() {
        watched.wait()?;
        watched.look(true)?;
        if watched.is_stuck() {
            watched.stop(Stop::Idle);
        }
    }
    let mut end = watched.finish()?;
    if too_long() {
        end.stopped = end.stopped.filter(|&stop| stop == Stop::Memory).or(Some(Stop::Output));
    }
    Ok(end)
}
