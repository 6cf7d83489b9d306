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
const BUILT: &[&str] = &["./contestant"];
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

/// Games for both tools to play.
struct Contest<'a> {
    judge: &'a Path,
    contestant: &'a [&'a str],
    games: &'a str,
    seed: &'a str,
}

fn main() -> Result<()> {
    let mut seeds: Vec<String> = std::env::args().filter(|word| word.parse::<u64>().is_ok()).collect();
    if seeds.is_empty() {
        seeds.push("1".into());
    }
    let (folder, faults) = (tempfile::tempdir()?, faults()?);
    println!("| Judge | Least first draw | orak | Hypothesis |\n|---|---|---|---|");
    let [found, least] = compare_findings(&faults, &seeds, folder.path())?;
    let [with_c, with_python] = compare_speeds(&faults, &seeds[0], folder.path())?;
    let draws = many_draws(folder.path())?;
    let targets = [
        (found[0] >= found[1], "find at least as many faults"),
        (least[0] > least[1], "reach the least size more often"),
        (with_c >= 2.0, "twice the games a second with C contestants"),
        (with_python >= 2.0, "twice the games a second with a Python contestant"),
        (draws <= 3.0, "200,000 draws in at most three times plain Python's time"),
    ];
    let missed: Vec<&str> = targets.iter().filter(|(is_met, _)| !is_met).map(|(_, target)| *target).collect();
    ensure!(missed.is_empty(), "missed: {}", missed.join("; "));
    Ok(())
}

/// How many faults each tool found, and how often it reached the least size.
fn compare_findings(faults: &[Fault], seeds: &[String], folder: &Path) -> Result<[[usize; 2]; 2]> {
    let (mut found, mut least) = ([0; 2], [0; 2]);
    for fault in faults {
        build(&fault.source, folder)?;
        for seed in seeds {
            let findings =
                compare(&Contest { judge: &fault.judge, contestant: BUILT, games: GAMES, seed }, folder)?;
            for (tool, finding) in findings.iter().enumerate() {
                found[tool] += usize::from(finding.least.is_some());
                least[tool] += usize::from(finding.least.as_ref() == Some(&fault.least));
            }
            let [ours, theirs] = findings.map(|finding| finding.least.unwrap_or("not found".into()));
            println!("| {} | {} | {ours} | {theirs} |", fault.name, fault.least);
        }
    }
    println!("| Faults found | of {} | {} | {} |", faults.len() * seeds.len(), found[0], found[1]);
    println!("| Least size reached | | {} | {} |", least[0], least[1]);
    Ok([found, least])
}

/// orak's games a second over Hypothesis's, with right contestants in C and in Python.
fn compare_speeds(faults: &[Fault], seed: &str, folder: &Path) -> Result<[f64; 2]> {
    let mut with_c = Vec::new();
    for fault in faults.iter().step_by(SPEED_STEP) {
        build(&format!("#define MENDED 1\n{}", fault.source), folder)?;
        with_c
            .push(compare(&Contest { judge: &fault.judge, contestant: BUILT, games: GAMES, seed }, folder)?);
    }
    let (judge, script) = (judges().join("guess/judge.py"), judges().join("guess/accepted/halves.py"));
    // A version manager's script would slow every start of Hypothesis's.
    let (interpreter, _) =
        run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]), folder)?;
    let contestant = [std::str::from_utf8(&interpreter)?.trim(), &script.to_string_lossy()];
    let with_python =
        compare(&Contest { judge: &judge, contestant: &contestant, games: "500", seed }, folder)?;
    Ok([speed_ratio("C", &with_c)?, speed_ratio("Python", &[with_python])?])
}

fn speed_ratio(language: &str, runs: &[[Finding; 2]]) -> Result<f64> {
    ensure!(runs.iter().flatten().all(|finding| finding.least.is_none()), "a right contestant failed");
    let [ours, theirs] = [0, 1].map(|tool| {
        runs.iter().map(|run| run[tool].games).sum::<f64>()
            / runs.iter().map(|run| run[tool].seconds).sum::<f64>()
    });
    println!("| Games a second, {language} | | {ours:.0} | {theirs:.0} |");
    Ok(ours / theirs)
}

fn judges() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/judges")
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn faults() -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    // These are found on some seeds only, so they cannot be in a suite that must pass.
    let rare = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hypothesis/rare");
    for folder in [sorted_entries(&judges())?, sorted_entries(&rare)?].concat() {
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
fn orak(&Contest { judge, contestant, games, seed }: &Contest<'_>, folder: &Path) -> Result<(Value, f64)> {
    let binary = std::env::var_os("ORAK_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_orak").into());
    let mut command = Command::new(binary);
    command.args(["run", "--games", games, "--seed", seed, "--json", "-", "--judge"]).arg(judge);
    let (json, seconds) = run(command.arg("--").args(contestant), folder)?;
    Ok((serde_json::from_slice::<Value>(&json)?["results"][0].take(), seconds))
}

fn build(source: &str, folder: &Path) -> Result<()> {
    fs::write(folder.join("contestant.c"), source)?;
    run(Command::new("gcc").args("-O2 -static -w contestant.c -o contestant -lm".split(' ')), folder)
        .map(drop)
}

/// Gives both tools the same command. Hypothesis's time leaves out its start and its imports.
fn compare(contest: &Contest<'_>, folder: &Path) -> Result<[Finding; 2]> {
    let (result, seconds) = orak(contest, folder)?;
    ensure!(result["verdict"] != "JE", "{}: {}", contest.judge.display(), result["message"]);
    let least = result["counterexample"]["transcript"].as_str().map(|path| first_draw(&folder.join(path)));
    let games = result["cases"].as_array().map_or(0, Vec::len) as f64;
    let ours = Finding { least: least.transpose()?, games, seconds };

    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/hypothesis/driver.py");
    let (json, _) = run(
        python().arg(driver).arg(contest.judge).args([contest.games, contest.seed]).args(contest.contestant),
        folder,
    )?;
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
        let (result, _) = orak(
            &Contest { judge: &judge, contestant: BUILT, games: &ROUNDS.to_string(), seed: "1" },
            folder,
        )?;
        let cases =
            result["cases"].as_array().filter(|cases| cases.len() == ROUNDS).context("a game failed")?;
        let ratio = cases.iter().filter_map(|case| case["wall_ms"].as_f64()).sum::<f64>() / 1000.0 / plain;
        println!("200,000 draws by `{name}`: {ratio:.2} times the judge's time under plain Python");
        worst = worst.max(ratio);
    }
    Ok(worst)
}
