//! Plays racy endings over and over on a busy machine, and counts the verdicts that are not the right one.
//!
//! `cargo bench -p orak --bench soak [-- CASES]`

mod programs;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::programs::{C_HEADERS, Contestant, INTERACTORS, Interactor};

const USUAL_CASES: f64 = 200_000.0;
const JOBS_A_CORE: usize = 4;

fn write_program(folder: &Path, file: &str, source: &str) -> Result<()> {
    let headers = if file.ends_with(".c") { C_HEADERS } else { "" };
    Ok(fs::write(folder.join(file), format!("{headers}{source}\n"))?)
}

/// Plays one pair so many times. Returns a line for each case that got another verdict.
fn flips(
    folder: &Path,
    interactor: &Interactor,
    contestant: &Contestant,
    cases: usize,
) -> Result<Vec<String>> {
    let tests = folder.join(format!("tests-{cases}"));
    if fs::create_dir(&tests).is_ok() {
        (0..cases).try_for_each(|test| fs::write(tests.join(format!("{test}.in")), ""))?;
    }
    let orak = env::var_os("ORAK_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_orak").into());
    let jobs = thread::available_parallelism()?.get() * JOBS_A_CORE;
    let ran = Command::new(orak)
        .current_dir(folder)
        .args(["run", "--interactor", interactor.file, "--protocol", interactor.protocol, contestant.file])
        .args(["--keep-going", "--json", "-", "--jobs", &jobs.to_string(), "--tests"])
        .arg(tests)
        .output()?;
    // Each failure has left a transcript.
    let _ = fs::remove_dir_all(folder.join(".orak"));
    let complaint = || String::from_utf8_lossy(&ran.stderr).into_owned();
    let report: Value = serde_json::from_slice(&ran.stdout).with_context(complaint)?;
    let played = report["results"][0]["cases"].as_array().with_context(complaint)?;
    ensure!(played.len() == cases, "only {} of {cases} cases were played\n{}", played.len(), complaint());
    let flipped = played.iter().filter(|case| case["verdict"] != contestant.verdict);
    Ok(flipped
        .map(|case| format!("{} for {}: {}", case["verdict"], contestant.verdict, case["message"]))
        .collect())
}

/// Returns how many cases were played, and how many of them flipped.
fn soak(wanted: f64) -> Result<(usize, usize)> {
    let (folder, contestants) = (tempfile::tempdir()?, programs::contestants());
    let weight: f64 = INTERACTORS.iter().map(|own| own.weight).sum::<f64>()
        * contestants.iter().map(|own| own.weight).sum::<f64>();
    let (mut played, mut flipped) = (0, 0);
    for interactor in &INTERACTORS {
        write_program(folder.path(), interactor.file, interactor.source)?;
        for contestant in &contestants {
            write_program(folder.path(), contestant.file, &contestant.source)?;
            let cases = (wanted * interactor.weight * contestant.weight / weight).ceil() as usize;
            let flips = flips(folder.path(), interactor, contestant, cases)?;
            println!(
                "{:<20} {:<22} {cases:>6} cases, {} flipped",
                interactor.file,
                contestant.file,
                flips.len()
            );
            flips.iter().take(3).for_each(|flip| println!("  {flip}"));
            (played, flipped) = (played + cases, flipped + flips.len());
        }
    }
    Ok((played, flipped))
}

fn main() -> Result<ExitCode> {
    let wanted = env::args().find_map(|word| word.parse().ok()).unwrap_or(USUAL_CASES);
    let (is_done, started, cores) =
        (AtomicBool::new(false), Instant::now(), thread::available_parallelism()?);
    let (played, flipped) = thread::scope(|scope| {
        for _ in 0..cores.get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let counts = soak(wanted);
        is_done.store(true, Relaxed);
        counts
    })?;
    println!("{flipped} of {played} verdicts flipped, in {} s", started.elapsed().as_secs());
    Ok(ExitCode::from(u8::from(flipped > 0)))
}
