//! The driver for a program that runs from one file to another.

use std::fs::File;
use std::os::fd::AsFd;
use std::time::Instant;

use anyhow::Result;
use orak_sandbox::{Launcher, Ticker};

use super::Invocation;
use super::meter::Meter;
use super::running::{EndingNotes, Launch, StandardStreams};
use crate::interrupt;
use crate::model::{Limits, ProcessEnd, Role, Stop};

pub(crate) fn run_batch(
    launcher: &mut Launcher,
    invocation: &Invocation,
    role: Role,
    limits: Limits,
    stdin: &File,
    stdout: &File,
) -> Result<ProcessEnd> {
    let (_ticker, started) = (Ticker::start()?, Instant::now());
    let streams = StandardStreams { stdin: stdin.as_fd(), stdout: stdout.as_fd(), stderr: None };
    let mut program = Launch::prepare(launcher, invocation, role, limits)?.start(streams)?;
    let too_long = || stdout.metadata().is_ok_and(|file| file.len() > limits.output_bytes());
    let (mut meter, mut stop) = (Meter::default(), None);
    while stop.is_none() && !too_long() {
        program.wait()?;
        interrupt::check()?;
        let Some(activity) = program.look()? else { break };
        meter.observe(started.elapsed(), activity);
        // There is nobody for it to wait for.
        meter.charge_sleep();
        stop = meter.passed_limit(limits).or(meter.is_stuck().then_some(Stop::Idle));
    }
    let mut end = program.finish(EndingNotes { stop, ..EndingNotes::default() })?;
    if too_long() && end.stopped != Some(Stop::Memory) {
        end.stopped = Some(Stop::Output);
    }
    Ok(end)
}
