//! `docs/commands.md` is made from the program's help.

use std::fs;

use crate::manual::anchor;
use crate::support::{Desk, repository};

const REWRITE: &str = "ORAK_TEST_REWRITE";

const OPENING: &str = "\
<!-- Made by `ORAK_TEST_REWRITE=1 cargo test -p orak command_reference`. Edit the help instead. -->
# Commands

`orak COMMAND --help` adds examples. See also the [exit statuses](verdicts.md#exit-status).
";

/// A command, an argument or a flag.
#[derive(PartialEq)]
struct Entry {
    name: String,
    meaning: String,
}

#[derive(PartialEq)]
struct Section {
    heading: String,
    entries: Vec<Entry>,
}

struct Help {
    summary: String,
    usage: String,
    sections: Vec<Section>,
}

impl Entry {
    fn parse(line: &str) -> Self {
        let (name, meaning) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        Self { name: name.replace(['<', '>'], ""), meaning: meaning.trim().to_owned() }
    }

    fn bullet(&self) -> String {
        format!("- `{}`: {}\n", self.name, self.meaning)
    }
}

impl Section {
    fn parse(paragraph: &str) -> Option<Self> {
        let (heading, lines) = paragraph.split_once(":\n")?;
        if heading.starts_with("Example") {
            return None;
        }
        let entries = lines.lines().map(Entry::parse);
        let entries = entries.filter(|entry| !entry.meaning.is_empty() && entry.name != "-h, --help");
        Some(Self { heading: heading.to_owned(), entries: entries.collect() })
    }
}

impl Help {
    fn of(command: &str) -> Self {
        // So wide a terminal keeps each entry on one line.
        let text = Desk::new().sh(&format!("COLUMNS=10000 orak {command} -h")).exits(0).out;
        let mut paragraphs = text.split("\n\n");
        Self {
            summary: paragraphs.next().unwrap().to_owned(),
            usage: paragraphs.next().unwrap().trim_start_matches("Usage: ").replace(['<', '>'], ""),
            // A note after the flags may end in a colon too.
            sections: paragraphs.filter_map(Section::parse).filter(|own| !own.entries.is_empty()).collect(),
        }
    }

    /// What `shared` describes is only named.
    fn markdown(&self, command: &str, shared: &[Section]) -> String {
        let mut bullets = String::new();
        let mut named = Vec::new();
        for section in &self.sections {
            if shared.contains(section) {
                named.push(format!("[{}](#{})", section.heading, anchor(&section.heading)));
                continue;
            }
            for entry in &section.entries {
                if shared.iter().any(|group| group.entries.contains(entry)) {
                    named.push(format!("`{}`", entry.name));
                } else {
                    bullets += &entry.bullet();
                }
            }
        }
        if !named.is_empty() {
            bullets += &format!("- Shared flags: {}\n", named.join(", "));
        }
        let text = format!("\n## {command}\n\n`{}`\n\n{}.\n\n{bullets}", self.usage, self.summary);
        format!("{}\n", text.trim_end())
    }
}

fn reference() -> String {
    let mut shared = Help::of("run").sections;
    shared.retain(|section| !["Arguments", "Options"].contains(&section.heading.as_str()));
    let mut page = OPENING.to_owned();
    for command in Help::of("").sections[0].entries.iter().filter(|command| command.name != "help") {
        page += &Help::of(&command.name).markdown(&command.name, &shared);
    }
    page += "\n## Shared flags\n";
    for section in &shared {
        page += &format!("\n### {}\n\n", section.heading);
        page.extend(section.entries.iter().map(Entry::bullet));
    }
    page
}

#[test]
fn the_command_reference_is_the_programs_help() {
    let path = repository().join("docs/commands.md");
    let made = reference();
    if std::env::var_os(REWRITE).is_some() {
        fs::write(&path, &made).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    assert!(stored == made, "docs/commands.md is out of date; run this test with {REWRITE}=1");
}
