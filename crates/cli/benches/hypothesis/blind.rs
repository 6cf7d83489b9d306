//! Rare faults in contest problems: how many a default run finds, against plain random games and Hypothesis.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::Goal;
use crate::contest::{BUILT, Contest, Finding, GAMES, build, own_file};

/// orak gets the source, as from a user, and so sees its constants.
const SOURCE: [&str; 2] = ["--no-shrink", "contestant.c"];

#[derive(Deserialize)]
struct Fault {
    problem: String,
    fault: String,
    edits: Vec<(String, String)>,
}

impl Fault {
    fn source(&self) -> Result<String> {
        let mut source = right_source(&self.problem)?;
        for (right, wrong) in &self.edits {
            ensure!(source.matches(right).count() == 1, "`{right}` must occur once in {}.c", self.problem);
            source = source.replace(right, wrong);
        }
        Ok(source)
    }
}

pub(crate) fn right_source(problem: &str) -> Result<String> {
    Ok(fs::read_to_string(own_file(&format!("blind/{problem}.c")))?)
}

pub(crate) fn compare(half: &str, seeds: &[String], folder: &Path) -> Result<Vec<Goal>> {
    let halves: HashMap<String, Vec<Fault>> =
        toml::from_str(&fs::read_to_string(own_file("blind/faults.toml"))?)?;
    let faults = &halves[half];
    println!("| Games until it is found | orak | orak --uniform | Hypothesis |\n|---|---|---|---|");
    let mut found = [0; 3];
    for fault in faults {
        build(&fault.source()?, folder)?;
        let judge = own_file(&format!("blind/{}.py", fault.problem));
        for seed in seeds {
            let contest = Contest { judge: &judge, games: GAMES, seed, folder };
            let findings = [
                contest.orak(&SOURCE)?,
                contest.orak(&["--uniform", "--", BUILT])?,
                contest.hypothesis(&[BUILT], false)?,
            ];
            for (count, finding) in found.iter_mut().zip(&findings) {
                *count += usize::from(finding.least.is_some());
            }
            println!("| {}: {} | {} |", fault.problem, fault.fault, findings.map(games_needed).join(" | "));
        }
    }
    let runs = faults.len() * seeds.len();
    println!("| Found, of {runs} | {} | {} | {} |", found[0], found[1], found[2]);
    let rejected = rejected_right_programs(faults, seeds, folder)?;
    println!("\nRight programs that orak rejected: {rejected:?}");
    Ok(vec![
        (10 * found[0] >= 9 * runs, format!("find nine in ten of the {half} faults")),
        (rejected.is_empty(), format!("reject no right program of the {half} faults")),
    ])
}

fn games_needed(finding: Finding) -> String {
    if finding.least.is_some() { finding.games.to_string() } else { "not found".into() }
}

fn rejected_right_programs<'a>(faults: &'a [Fault], seeds: &[String], folder: &Path) -> Result<Vec<&'a str>> {
    let mut rejected = Vec::new();
    for problem in faults.iter().map(|fault| &*fault.problem).collect::<BTreeSet<_>>() {
        fs::write(folder.join("contestant.c"), right_source(problem)?)?;
        let judge = own_file(&format!("blind/{problem}.py"));
        for seed in seeds {
            if (Contest { judge: &judge, games: GAMES, seed, folder }).orak(&SOURCE)?.least.is_some() {
                rejected.push(problem);
            }
        }
    }
    Ok(rejected)
}
