//! Compares orak with Hypothesis on short judges: `cargo bench --bench hypothesis`.
//!
//! `ORAK_BENCH_PYTHON` names a Python that has Hypothesis. Arguments, if any, are the parts to run (`fixtures`,
//! `tuning`, `kept`, `speed`) and the seeds to use.

mod blind;
mod contest;
mod fixtures;
mod speed;

use anyhow::{Result, ensure};

const PARTS: [&str; 4] = ["fixtures", "tuning", "kept", "speed"];

/// What orak should do, and whether it did.
type Goal = (bool, String);

fn main() -> Result<()> {
    let words = std::env::args().skip(1).filter(|word| word != "--bench");
    let (mut seeds, mut parts): (Vec<String>, Vec<String>) =
        words.partition(|word| word.parse::<u64>().is_ok());
    ensure!(parts.iter().all(|part| PARTS.contains(&&**part)), "the parts are {}", PARTS.join(", "));
    if seeds.is_empty() {
        seeds.push("1".into());
    }
    if parts.is_empty() {
        parts.extend(PARTS.map(String::from));
    }
    let folder = tempfile::tempdir()?;
    let mut goals = Vec::new();
    for part in &parts {
        println!("\n## {part}\n");
        goals.extend(match &**part {
            "fixtures" => fixtures::compare(&seeds, folder.path())?,
            "speed" => speed::compare(&seeds[0], folder.path())?,
            half => blind::compare(half, &seeds, folder.path())?,
        });
    }
    let missed: Vec<String> = goals.into_iter().filter(|(is_met, _)| !is_met).map(|(_, goal)| goal).collect();
    ensure!(missed.is_empty(), "missed: {}", missed.join("; "));
    Ok(())
}
