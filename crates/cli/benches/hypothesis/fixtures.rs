//! Ordinary faults: whether each tool finds them, and how far it shrinks them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::Goal;
use crate::contest::{BUILT, Contest, GAMES, build, own_file};

/// Each wrong contestant states its least failing game in a comment that starts so.
const LEAST: &str = "// Least failing first draw: ";

/// A judge and its wrong contestant.
pub(crate) struct Fault {
    pub(crate) name: String,
    pub(crate) judge: PathBuf,
    pub(crate) source: String,
    least: String,
}

pub(crate) fn compare(seeds: &[String], folder: &Path) -> Result<Vec<Goal>> {
    println!("| Judge | Least first draw | orak | Hypothesis |\n|---|---|---|---|");
    let faults = faults()?;
    let mut found = [0; 2];
    let mut least = [0; 2];
    for fault in &faults {
        build(&fault.source, folder)?;
        for seed in seeds {
            let findings = Contest { judge: &fault.judge, games: GAMES, seed, folder }.both(&[BUILT])?;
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
    Ok(vec![
        (found[0] >= found[1], "find at least as many faults".into()),
        (least[0] > least[1], "reach the least size more often".into()),
    ])
}

pub(crate) fn judges() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/judges")
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub(crate) fn faults() -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    // These are found on some seeds only, so they cannot be in a suite that must pass.
    let rare = own_file("rare");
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
