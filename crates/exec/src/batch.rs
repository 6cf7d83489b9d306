//! The driver for a program that runs from one file to another.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use orak_model::{Limits, NamedFiles, ProcessEnd, Role, Stop};
use orak_sandbox::{Launcher, Streams, Ticker, null_file};

use super::Invocation;
use super::meter::Meter;
use super::running::{EndingNotes, Launch};
use crate::interrupt;

pub fn run_batch(
    launcher: &mut Launcher,
    invocation: &Invocation,
    role: Role,
    limits: Limits,
    stdin: &File,
    stdout: &File,
) -> Result<ProcessEnd> {
    let NamedFiles { input, output } = &invocation.files;
    if input.is_none() && output.is_none() {
        let streams = Streams { stdin, stdout, stderr: invocation.joins_stderr.then_some(stdout) };
        return watch(Launch::prepare(launcher, invocation, role, limits)?, limits, streams);
    }
    let scratch = launcher.scratch().ours().to_path_buf();
    let launch = Launch::prepare(launcher, invocation, role, limits)?;
    if let Some(name) = input {
        copy_in(stdin, &scratch.join(name))?;
    }
    // A contestant that uses the stream where it should use the file must fail here too.
    let nothing = null_file()?;
    let own_stdin = if input.is_some() && role == Role::Contestant { &nothing } else { stdin };
    let own_stdout = if output.is_some() { &nothing } else { stdout };
    let end = watch(launch, limits, Streams { stdin: own_stdin, stdout: own_stdout, stderr: None })?;
    if let Some(name) = output {
        copy_out(&scratch.join(name), stdout)?;
    }
    Ok(end)
}

fn copy_in(mut stdin: &File, place: &Path) -> io::Result<()> {
    io::copy(&mut stdin, &mut File::create(place)?)?;
    stdin.rewind()
}

/// A link or a pipe counts as no file, and no file as an empty output.
fn copy_out(place: &Path, mut stdout: &File) -> io::Result<()> {
    if place.symlink_metadata().is_ok_and(|file| file.is_file())
        && let Ok(mut file) = File::open(place)
    {
        io::copy(&mut file, &mut stdout)?;
    }
    Ok(())
}

fn watch(launch: Launch<'_>, limits: Limits, streams: Streams<'_>) -> Result<ProcessEnd> {
    let _ticker = Ticker::start()?;
    let started = Instant::now();
    let stdout = streams.stdout;
    let mut program = launch.start(streams)?;
    let is_longer = |bytes: u64| stdout.metadata().is_ok_and(|file| file.len() > bytes);
    let most_printed = limits.output_bytes().saturating_mul(orak_sandbox::LINE_END_BYTES);
    let mut meter = Meter::default();
    let mut stop = None;
    while stop.is_none() && !is_longer(most_printed) {
        program.wait()?;
        interrupt::check()?;
        let Some(activity) = program.look()? else { break };
        meter.observe(started.elapsed(), activity);
        // There is nobody for it to wait for.
        meter.charge_sleep();
        stop = meter.passed_limit(limits).or(meter.is_stuck().then_some(Stop::Idle));
    }
    let mut end = program.finish(EndingNotes { stop, ..EndingNotes::default() })?;
    if is_longer(limits.output_bytes()) && end.stopped != Some(Stop::Memory) {
        end.stopped = Some(Stop::Output);
    }
    Ok(end)
}
