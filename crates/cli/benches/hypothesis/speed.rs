//! Games a second with right contestants, and the cost of a draw.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::contest::{BUILT, Contest, Finding, GAMES, build, own_file, python, run};
use crate::{Goal, blind, fixtures};

/// Every fixture with this many between them is measured.
const FIXTURE_STEP: usize = 4;
/// A few numbers, a list, a graph and a dialogue.
const CONTEST_PROBLEMS: [&str; 4] = ["circles", "two_values", "routes", "local_minimum"];
/// The least ratio to Hypothesis's games a second.
const WITH_C: f64 = 8.0;
const WITH_OTHERS: f64 = 2.0;

pub(crate) fn compare(seed: &str, folder: &Path) -> Result<Vec<Goal>> {
    println!("| Games a second | orak | Hypothesis | Ratio |\n|---|---|---|---|");
    let mut with_c = Vec::new();
    let mut with_cpp = Vec::new();
    let mut play = |name: &str, judge: &Path, source: &str| -> Result<()> {
        build(source, folder)?;
        with_c.push(Contest { judge, games: GAMES, seed, folder }.both(&[BUILT])?);
        ratio(&format!("{name}, C"), &with_c[with_c.len() - 1..]).map(drop)
    };
    for fault in fixtures::faults()?.iter().step_by(FIXTURE_STEP) {
        play(&fault.name, &fault.judge, &format!("#define MENDED 1\n{}", fault.source))?;
    }
    for problem in CONTEST_PROBLEMS {
        let judge = own_file(&format!("blind/{problem}.py"));
        play(problem, &judge, &blind::right_source(problem)?)?;
        // As people build it: each start loads the C++ library.
        let flags = "-O2 -w -fpermissive -include iostream -x c++ contestant.c -o contestant";
        run(Command::new("g++").args(flags.split(' ')), folder)?;
        with_cpp.push(Contest { judge: &judge, games: GAMES, seed, folder }.both(&[BUILT])?);
    }
    Ok(vec![
        (ratio("All, C", &with_c)? >= WITH_C, format!("{WITH_C} times the games a second with C")),
        (
            ratio("The last four, a C++ command", &with_cpp)? >= WITH_OTHERS,
            format!("{WITH_OTHERS} times the games a second with a C++ command"),
        ),
        (
            ratio("guess, Python", &[with_python(seed, folder)?])? >= WITH_OTHERS,
            format!("{WITH_OTHERS} times the games a second with Python"),
        ),
        (many_draws(folder)? <= 3.0, "200,000 draws in at most three times plain Python's time".into()),
    ])
}

fn with_python(seed: &str, folder: &Path) -> Result<[Finding; 2]> {
    let problem = fixtures::judges().join("guess");
    let script = problem.join("accepted/halves.py");
    // A version manager's script would slow every start of Hypothesis's.
    let (interpreter, _) =
        run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]), folder)?;
    Contest { judge: &problem.join("judge.py"), games: GAMES / 2, seed, folder }
        .both(&[std::str::from_utf8(&interpreter)?.trim(), &script.to_string_lossy()])
}

/// Prints a row, and returns orak's games a second over Hypothesis's.
fn ratio(name: &str, runs: &[[Finding; 2]]) -> Result<f64> {
    ensure!(
        runs.iter().flatten().all(|finding| finding.least.is_none()),
        "{name}: a right contestant failed"
    );
    let [ours, theirs] = [0, 1].map(|tool| {
        runs.iter().map(|run| run[tool].games as f64).sum::<f64>()
            / runs.iter().map(|run| run[tool].seconds).sum::<f64>()
    });
    println!("| {name} | {ours:.0} | {theirs:.0} | {:.1} |", ours / theirs);
    Ok(ours / theirs)
}

/// The worst ratio of a game's time under orak to the judge's time under plain Python.
fn many_draws(folder: &Path) -> Result<f64> {
    const ROUNDS: usize = 20;
    println!("\n| 200,000 draws by | Times the judge's time under plain Python |\n|---|---|");
    let reader =
        "#include <unistd.h>\nint main(void) { char block[65536]; while (read(0, block, 65536) > 0); }";
    build(reader, folder)?;
    let mut worst: f64 = 0.0;
    for (name, values) in [
        ("randint", "[random.randint(1, 10**9) for _ in range(200000)]"),
        ("randint in a growing range", "[random.randint(0, i) for i in range(200000)]"),
        ("random", "[random.random() for _ in range(200000)]"),
        ("choice", "[random.choice('abc') for _ in range(200000)]"),
        ("choices", "random.choices('abc', k=200000)"),
        ("sample", "random.sample(range(200000), 200000)"),
    ] {
        let judge = folder.join("many.py");
        fs::write(&judge, format!("import random\nprint(' '.join(map(str, {values})))\n"))?;
        let plain: f64 = (0..ROUNDS).map(|_| Ok(run(python().arg(&judge), folder)?.1)).sum::<Result<_>>()?;
        let (result, _) =
            Contest { judge: &judge, games: ROUNDS, seed: "1", folder }.orak_result(&["--", BUILT])?;
        let cases =
            result["cases"].as_array().filter(|cases| cases.len() == ROUNDS).context("a game failed")?;
        let ratio = cases.iter().filter_map(|case| case["wall_ms"].as_f64()).sum::<f64>() / 1000.0 / plain;
        println!("| {name} | {ratio:.2} |");
        worst = worst.max(ratio);
    }
    Ok(worst)
}
