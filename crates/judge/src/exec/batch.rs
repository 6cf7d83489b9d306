//! The driver for a program that runs from one file to another.

use std::fs::File;
use std::os::fd::AsFd;

use anyhow::Result;
use orak_sandbox::{Launcher, Ticker};

use super::Invocation;
use super::watch::Watched;
use crate::model::{Limits, ProcessEnd, Role, Stop};

pub(crate) fn run_batch(
    launcher: &mut Launcher,
    invocation: &Invocation,
    role: Role,
    limits: Limits,
    stdin: &File,
    stdout: &File,
) -> Result<ProcessEnd> {
    let _ticker = Ticker::start()?;
    let mut watched = Watched::start(launcher, invocation, role, limits, stdin.as_fd(), stdout.as_fd())?;
    let too_long = || stdout.metadata().is_ok_and(|file| file.len() > limits.output_bytes());
    while watched.is_running() && !too_long() {
        watched.wait()?;
        watched.look(true)?;
        if watched.is_stuck() {
            watched.stop(Stop::Idle);
        }
    }
    let mut end = watched.finish()?;
    if too_long() && end.stopped != Some(Stop::Memory) {
        end.stopped = Some(Stop::Output);
    }
    Ok(end)
}
