//! Warnings about the parts of a package that its own tools would use, and orak does not.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use orak_files::{Root, extension_of, name_of};

use super::config::{PackageConfig, Version};
use super::data::{INVALID_FOLDERS, JUDGED_FOLDERS};
use super::domjudge;
use super::names::present;

/// The folders in `data` whose tests are for the output and answer validators.
pub(super) const UNCHECKED_FOLDERS: [&str; 6] = [
    "valid_output",
    "invalid_output",
    "invalid_answer",
    "valid_outputs",
    "invalid_outputs",
    "invalid_answers",
];

pub(super) fn note_files(root: &Root, config: &PackageConfig, warnings: &mut Vec<String>) -> Result<()> {
    if root.join("static_validator").exists() {
        warnings.push(format!("{}: the static validator is not run", root.shown(root)));
    }
    for key in domjudge::server_programs(root) {
        let file = root.shown(&root.join(domjudge::SETTINGS_FILE));
        warnings.push(format!("{file}: `{key}` names a program on a DOMjudge server, which is not run"));
    }
    for folder in UNCHECKED_FOLDERS.map(|name| root.join("data").join(name)) {
        if folder.is_dir() {
            warnings.push(format!("{} is not checked", root.shown(&folder)));
        }
    }
    note_stray_inputs(root, &root.join("data"), warnings);
    for folder in ["output_validators", "output_validator"].map(|name| root.join(name)) {
        if !config.may_have_validator() && !present(root, &folder)?.is_empty() {
            let cause =
                "problem.yaml has neither `validation: custom` nor a `problem_format_version` of 2025-09";
            warnings.push(format!("{} is not used, because {cause}", root.shown(&folder)));
        }
    }
    let expectations = root.join("submissions/submissions.yaml");
    if config.version == Version::Legacy && expectations.is_file() {
        warnings.push(format!(
            "{} is not read, because the legacy format has no such file",
            root.shown(&expectations)
        ));
    }
    // Both problemtools and BAPCtools let a contest replace their commands for building and running.
    if root.join("../languages.yaml").is_file() {
        let advice = "orak takes its recipes from orak.toml";
        warnings.push(format!("the languages.yaml beside {} is not read: {advice}", root.shown(root)));
    }
    Ok(())
}

/// Names the inputs that are not played because of their folder, or because Notepad added `.txt`.
fn note_stray_inputs(root: &Root, data: &Path, warnings: &mut Vec<String>) {
    let known_folders = [&JUDGED_FOLDERS[..], &INVALID_FOLDERS, &UNCHECKED_FOLDERS].concat();
    let mut folders_named = HashSet::new();
    // A folder that cannot be read is reported when the tests are.
    for file in root.walk(data).unwrap_or_default() {
        let is_in_known_folder = known_folders.iter().any(|name| file.starts_with(data.join(name)));
        let cause = if name_of(&file).to_lowercase().ends_with(".in.txt") {
            "a test's name ends in .in"
        } else if extension_of(&file) == "in" && !is_in_known_folder {
            "tests go in data/sample or data/secret"
        } else {
            continue;
        };
        if folders_named.insert(file.with_file_name("")) {
            warnings
                .push(format!("{} and any like it in its folder are left out: {cause}", root.shown(&file)));
        }
    }
}
