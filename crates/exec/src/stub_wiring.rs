//! Finds out by which pipes a program talks, by offering it both kinds.

use std::time::Instant;

use anyhow::Result;
use orak_model::{Limits, Role, Wiring};
use orak_sandbox::{Launcher, Streams, Ticker, null_file};

use super::Invocation;
use super::meter::Meter;
use super::pipes::{FifoPaths, PipePair};
use super::running::Launch;
use crate::interrupt;

/// Starts a contestant with two named pipes as its first arguments, and then `more`. A line waits in the first
/// of them and on its stdin. Returns the way that it takes first, or `None` if it takes neither.
pub fn observe_wiring(
    launcher: &mut Launcher,
    program: &Invocation,
    more: Option<&str>,
    limits: Limits,
) -> Result<Option<Wiring>> {
    let seen_paths = FifoPaths::of_channel(launcher.scratch().path(), 0);
    let our_paths = FifoPaths::of_channel(launcher.scratch().ours(), 0);
    let arguments =
        [seen_paths.input.into(), seen_paths.output.into()].into_iter().chain(more.map(Into::into));
    let call = program.with(arguments, &[]);
    let launch = Launch::prepare(launcher, &call, Role::Contestant, limits)?;
    let mut named = PipePair::named(&our_paths, launch.launcher.abilities())?;
    let (mut standard, [stdin, _]) = PipePair::anonymous()?;
    named.inlet.send(b"\n");
    standard.inlet.send(b"\n");

    let _ticker = Ticker::start()?;
    let started = Instant::now();
    // What it prints on stdout proves nothing: a solution may log there while its stub uses the pipes.
    let mut running = launch.start(Streams { stdin: &stdin, stdout: &null_file()?, stderr: None })?;
    let mut meter = Meter::default();
    let wiring = loop {
        running.wait()?;
        interrupt::check()?;
        let activity = running.look()?;
        if named.inlet.read_by_program() > 0 || named.outlet.has_bytes() {
            break Some(Wiring::Fifos);
        }
        if standard.inlet.read_by_program() > 0 {
            break Some(Wiring::Stdio);
        }
        let Some(activity) = activity else { break None };
        meter.observe(started.elapsed(), activity);
        meter.charge_sleep();
        if meter.passed_limit(limits).is_some() {
            break None;
        }
    };
    running.kill()?;
    Ok(wiring)
}
