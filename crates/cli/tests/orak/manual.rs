//! The examples that use the fixtures are real, and the manual's links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Desk, repository};

/// A line without its spacing and its measurements.
fn essence(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_measurement = |index: usize| words.get(index + 1).is_some_and(|unit| ["ms", "MiB"].contains(unit));
    (0..words.len()).filter(|&index| !is_measurement(index)).map(|index| words[index]).collect()
}

/// The status that an example's summary stands for. An example that fails must show its summary.
fn status_shown(shown: &str) -> i32 {
    let summary = Regex::new(r"(?m)^(\d+ [a-z ]+, )*\d+ (rejected|not as expected)[.,]").unwrap();
    summary.is_match(shown).into()
}

/// Runs each command of a console block, and holds it to the status and the lines that it shows.
/// Returns how many commands there were.
pub(crate) fn follow_console_block(desk: &Desk, block: &str) -> usize {
    let block = format!("\n{block}");
    let examples: Vec<&str> = block.split("\n$ ").skip(1).collect();
    for example in &examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let ran = desk.sh(command);
        assert_eq!(ran.code, status_shown(shown), "the status of `{command}`\n{}{}", ran.out, ran.err);
        let mut printed = ran.out.lines();
        for line in shown.lines().filter(|line| !["", "..."].contains(line)) {
            assert!(
                printed.any(|own| essence(own) == essence(line)),
                "{command}: no {line:?} in\n{}",
                ran.out
            );
        }
    }
    examples.len()
}

#[test]
#[ignore = "slow: it plays every example of the manual"]
fn the_readmes_and_first_examples_show_what_orak_prints() {
    need!("gcc", "g++", "python3");
    for name in ["README.md", "README.ko.md", "docs/problem-setters.md"] {
        let (desk, readme) = (Desk::new(), fs::read_to_string(repository().join(name)).unwrap());
        desk.copy("", "fixtures");
        let blocks = readme.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        assert!(blocks.map(|block| follow_console_block(&desk, block)).sum::<usize>() > 0);
    }
}

/// The anchor that GitHub gives a heading.
pub(crate) fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// A page without its blocks of code, where `#` and `](` mean something else.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let text = prose(page);
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings.map(|line| anchor(line.trim_start_matches('#').trim())).collect()
}

fn manual_pages() -> Vec<PathBuf> {
    let files = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let others = [
        "README.md",
        "README.ko.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "opponents/README.md",
        "crates/builtin/README.md",
        "crates/cli/benches/README.md",
    ];
    let mut broken = Vec::new();
    for page in manual_pages().into_iter().chain(others.map(|name| repository().join(name))) {
        for rest in prose(&page).split("](").skip(1).filter(|rest| !rest.starts_with("https://")) {
            let link = rest.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            if !target.exists() || (!heading.is_empty() && !anchors(&target).contains(&heading.to_owned())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = prose(&repository().join("README.md"));
    for page in manual_pages() {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(readme.contains(&link), "{link}");
    }
}
