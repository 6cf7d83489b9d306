//! Warnings about the parts of a package that its own tools would use, and orak does not.

use std::path::Path;

use anyhow::Result;

use super::config::{PackageConfig, Version};
use super::domjudge;
use super::names::present;
use crate::files::shown;

/// The folders in `data` whose tests are for the output and answer validators.
pub(super) const UNCHECKED_FOLDERS: [&str; 6] = [
    "valid_output",
    "invalid_output",
    "invalid_answer",
    "valid_outputs",
    "invalid_outputs",
    "invalid_answers",
];

pub(super) fn note_files(root: &Path, config: &PackageConfig, warnings: &mut Vec<String>) -> Result<()> {
    if root.join("static_validator").exists() {
        warnings.push(format!("{}: the static validator is not run", shown(root)));
    }
    for key in domjudge::server_programs(root) {
        let file = shown(&root.join(domjudge::SETTINGS_FILE));
        warnings.push(format!("{file}: `{key}` names a program on a DOMjudge server, which is not run"));
    }
    for folder in UNCHECKED_FOLDERS.map(|name| root.join("data").join(name)) {
        if folder.is_dir() {
            warnings.push(format!("{} is not checked", shown(&folder)));
        }
    }
    for folder in ["output_validators", "output_validator"].map(|name| root.join(name)) {
        if !config.may_have_validator() && !present(&folder)?.is_empty() {
            let cause =
                "problem.yaml has neither `validation: custom` nor a `problem_format_version` of 2025-09";
            warnings.push(format!("{} is not used, because {cause}", shown(&folder)));
        }
    }
    let expectations = root.join("submissions/submissions.yaml");
    if config.version == Version::Legacy && expectations.is_file() {
        warnings.push(format!(
            "{} is not read, because the legacy format has no such file",
            shown(&expectations)
        ));
    }
    // Both problemtools and BAPCtools let a contest replace their commands for building and running.
    if root.join("../languages.yaml").is_file() {
        let advice = "orak takes its recipes from orak.toml";
        warnings.push(format!("the languages.yaml beside {} is not read: {advice}", shown(root)));
    }
    Ok(())
}
