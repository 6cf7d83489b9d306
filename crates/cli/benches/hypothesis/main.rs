//! Compares orak with Hypothesis on the judges in `fixtures/judges`: `cargo bench --bench hypothesis`.
//!
//! `ORAK_BENCH_PYTHON` names a Python that has Hypothesis. Arguments, if any, are the seeds to use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const GAMES: &str = "1000";
/// Each wrong contestant states its least failing game in a comment that starts so.
const LEAST: &str = "// Least failing first draw: ";
/// The speeds are measured on every judge with this many between them.
const SPEED_STEP: usize = 4;

/// A judge and its wrong contestant.
struct Fault {
    name: String,
    judge: PathBuf,
    source: String,
    least: String,
}

/// What one tool made of one contestant.
struct Finding {
    /// The first draw of the smallest failing game.
    least: Option<String>,
    games: f64,
    seconds: f64,
}

#[derive(Default)]
struct Tally {
    found: usize,
    least: usize,
    games: f64,
    seconds: f64,
}

fn main() -> Result<()> {
    let mut seeds: Vec<String> = std::env::args().filter(|word| word.parse::<u64>().is_ok()).collect();
    if seeds.is_empty() {
        seeds.push("1".into());
    }
    let (folder, faults) = (tempfile::tempdir()?, faults()?);
    let mut tallies = [Tally::default(), Tally::default()];
    println!("| Judge | Least first draw | orak | Hypothesis |\n|---|---|---|---|");
    for fault in &faults {
        for seed in &seeds {
            let findings = compare(fault, &fault.source, seed, folder.path())?;
            for (tally, finding) in tallies.iter_mut().zip(&findings) {
                tally.found += usize::from(finding.least.is_some());
                tally.least += usize::from(finding.least.as_ref() == Some(&fault.least));
            }
            let [ours, theirs] = findings.map(|finding| finding.least.unwrap_or("not found".into()));
            println!("| {} | {} | {ours} | {theirs} |", fault.name, fault.least);
        }
    }
    for fault in faults.iter().step_by(SPEED_STEP) {
        let mended = format!("#define MENDED 1\n{}", fault.source);
        for (tally, finding) in tallies.iter_mut().zip(compare(fault, &mended, &seeds[0], folder.path())?) {
            ensure!(finding.least.is_none(), "{}: the mended contestant failed", fault.name);
            tally.games += finding.games;
            tally.seconds += finding.seconds;
        }
    }
    let [ours, theirs] = tallies;
    let [our_speed, their_speed] = [&ours, &theirs].map(|tally| tally.games / tally.seconds);
    println!("| Faults found | of {} | {} | {} |", faults.len() * seeds.len(), ours.found, theirs.found);
    println!("| Least size reached | | {} | {} |", ours.least, theirs.least);
    println!("| Games a second | | {our_speed:.0} | {their_speed:.0} |");
    let draws = many_draws(folder.path())?;
    ensure!(ours.found >= theirs.found, "orak must find at least as many faults");
    ensure!(ours.least > theirs.least, "orak must reach the least size more often");
    ensure!(our_speed >= 2.0 * their_speed, "orak must play twice as many games a second");
    ensure!(draws <= 3.0, "a judge with 200,000 draws may take three times as long as under plain Python");
    Ok(())
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn faults() -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for folder in sorted_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/judges"))? {
        for verdict in sorted_entries(&folder)?.into_iter().filter(|path| path.is_dir()) {
            for path in sorted_entries(&verdict)? {
                let source = fs::read_to_string(&path)?;
                let Some(least) = source.lines().find_map(|line| line.strip_prefix(LEAST)) else { continue };
                let name = folder.file_name().unwrap_or_default().to_string_lossy().into();
                faults.push(Fault { name, judge: folder.join("judge.py"), least: least.into(), source });
            }
        }
    }
    Ok(faults)
}

/// Runs a command in `folder`, and returns its output and the seconds that it took.
fn run(command: &mut Command, folder: &Path) -> Result<(Vec<u8>, f64)> {
    command.current_dir(folder).env_remove("LD_LIBRARY_PATH").env("ORAK_CACHE_DIR", folder.join("cache"));
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = started.elapsed().as_secs_f64();
    let is_verdict = output.status.code() == Some(1) && !output.stdout.is_empty();
    ensure!(
        output.status.success() || is_verdict,
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((output.stdout, seconds))
}

fn python() -> Command {
    Command::new(std::env::var_os("ORAK_BENCH_PYTHON").unwrap_or("python3".into()))
}

/// The result of `orak run`, and its whole time.
fn orak(judge: &Path, games: &str, seed: &str, folder: &Path) -> Result<(Value, f64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orak"));
    command.args(["run", "--games", games, "--seed", seed, "--json", "-", "--judge"]).arg(judge);
    let (json, seconds) = run(command.args(["--", "./contestant"]), folder)?;
    Ok((serde_json::from_slice::<Value>(&json)?["results"][0].take(), seconds))
}

fn build(source: &str, folder: &Path) -> Result<()> {
    fs::write(folder.join("contestant.c"), source)?;
    run(Command::new("gcc").args("-O2 -static -w contestant.c -o contestant -lm".split(' ')), folder)
        .map(drop)
}

/// Gives both tools the same binary. Hypothesis's time leaves out its start and its imports.
fn compare(fault: &Fault, source: &str, seed: &str, folder: &Path) -> Result<[Finding; 2]> {
    build(source, folder)?;
    let (result, seconds) = orak(&fault.judge, GAMES, seed, folder)?;
    ensure!(result["verdict"] != "JE", "{}: {}", fault.name, result["message"]);
    let least = result["counterexample"]["transcript"].as_str().map(|path| first_draw(&folder.join(path)));
    let games = result["cases"].as_array().map_or(0, Vec::len) as f64;
    let ours = Finding { least: least.transpose()?, games, seconds };

    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hypothesis/driver.py");
    let (json, _) = run(python().arg(driver).arg(&fault.judge).args(["./contestant", GAMES, seed]), folder)?;
    let result: Value = serde_json::from_slice(&json)?;
    let number = |name: &str| result[name].as_f64().context("the driver's result is incomplete");
    let least = result["least"].as_str().map(Into::into);
    Ok([ours, Finding { least, games: number("games")?, seconds: number("seconds")? }])
}

fn first_draw(transcript: &Path) -> Result<String> {
    let header: Value =
        serde_json::from_str(fs::read_to_string(transcript)?.lines().next().unwrap_or_default())?;
    let draws = header["draws"].as_str().context("the transcript has no draws")?;
    Ok(draws.split(' ').next().unwrap_or_default().into())
}

/// The worst ratio of a game's time under orak to the judge's time under plain Python.
fn many_draws(folder: &Path) -> Result<f64> {
    const ROUNDS: usize = 20;
    build("int main(void) { char block[65536]; while (read(0, block, sizeof block) > 0); }", folder)?;
    let mut worst: f64 = 0.0;
    for (name, values) in [
        ("randint", "[random.randint(1, 10**9) for _ in range(200000)]"),
        ("random", "[random.random() for _ in range(200000)]"),
        ("choices", "random.choices('abc', k=200000)"),
        ("sample", "random.sample(range(200000), 200000)"),
    ] {
        let judge = folder.join("many.py");
        fs::write(&judge, format!("import random\nprint(' '.join(map(str, {values})))\n"))?;
        let plain: f64 = (0..ROUNDS).map(|_| Ok(run(python().arg(&judge), folder)?.1)).sum::<Result<_>>()?;
        let (result, _) = orak(&judge, &ROUNDS.to_string(), "1", folder)?;
        let cases =
            result["cases"].as_array().filter(|cases| cases.len() == ROUNDS).context("a game failed")?;
        let ratio = cases.iter().filter_map(|case| case["wall_ms"].as_f64()).sum::<f64>() / 1000.0 / plain;
        println!("200,000 draws by `{name}`: {ratio:.2} times the judge's time under plain Python");
        worst = worst.max(ratio);
    }
    Ok(worst)
}
