//! Measures orak as users run it, beside a floor and a peer. `docs/performance.md` has the method.
//! Words on the command line pick the rows whose names contain one of them.

mod floor;
mod inputs;
mod lab;
mod rows;

use std::process::ExitCode;

use anyhow::Result;

use self::lab::Lab;
use self::rows::{Measure, Row};

/// Prints the row, and says whether it missed its target.
fn misses(lab: &Lab, row: &Row) -> Result<bool> {
    let Row { name, most, .. } = row;
    if let Some(program) = row.needs.filter(|program| !lab.has(program)) {
        let advice = if program == "bt" { "; set ORAK_BENCH_PEER to the path of BAPCtools' bt" } else { "" };
        println!("{name:<46} skipped: there is no {program}{advice}");
        return Ok(false);
    }
    (row.prepare)(lab)?;
    let (detail, value) = match &row.measure {
        Measure::Ratio { commands: [(first, first_count), (second, second_count)], rounds } => {
            let [ours, theirs] = lab.race([first, second], *rounds)?;
            let (ours, theirs) = (ours / *first_count as f64, theirs / *second_count as f64);
            (format!("{ours:.1} : {theirs:.1} ms"), ours / theirs)
        }
        Measure::AfterSaving { text, status } => {
            let [ours, theirs] = lab.race_after_saving(rows::AFTER_SAVING, text, *status)?;
            (format!("{ours:.1} : {theirs:.1} ms"), ours / theirs)
        }
        Measure::Memory(line) => ("MiB".into(), lab.peak_memory(line)?),
    };
    let is_missed = value > *most;
    println!(
        "{name:<46} {detail:>22} {value:>7.2}  at most {most:<6.2} {}",
        if is_missed { "MISSED" } else { "met" }
    );
    Ok(is_missed)
}

fn main() -> Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.first().is_some_and(|word| word == floor::FLAG) {
        return floor::run(&words[1..]).map(|()| ExitCode::SUCCESS);
    }
    let mut rows = rows::all();
    rows.retain(|row| words.is_empty() || words.iter().any(|word| row.name.contains(word)));
    anyhow::ensure!(!rows.is_empty(), "no row's name contains {}", words.join(" or "));
    let lab = Lab::new()?;
    let mut code = ExitCode::SUCCESS;
    for row in &rows {
        if misses(&lab, row)? {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
