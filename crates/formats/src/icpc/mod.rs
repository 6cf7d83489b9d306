//! ICPC problem packages: the legacy format, 2023-07-draft and 2025-09, with DOMjudge's additions.

mod config;
mod constants;
mod data;
mod data_script;
mod domjudge;
mod examples;
mod folders;
mod generators;
mod grading;
mod groups;
mod left_out;
mod limits;
mod names;
mod programs;
mod requirements;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use orak_files::{Root, name_of};
use orak_model::text::{counted, snippet};

use self::config::PackageConfig;
use self::data::DataReader;
use self::groups::GradingStyle;
use crate::{CompareFlags, InputChecks, Loaded, Script, Task, Terms};

const MOST_WARNINGS: usize = 40;

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").exists() || folder.join(domjudge::SETTINGS_FILE).exists()
}

pub(super) fn load(root: &mut Root, made: Option<&Path>) -> Result<Loaded> {
    let script = if generators::is_in(root) { None } else { data_script::find(root)? };
    let data_folder = match (&script, made) {
        (Some(script), Some(copies)) => data_script::filled_folder(root, script, copies),
        _ => root.join("data"),
    };
    let mut warnings = Vec::new();
    let config = PackageConfig::read(root, &mut warnings)?;
    left_out::note_files(root, &config, &mut warnings)?;
    if let (Some(script), None) = (script, made) {
        return Ok(Loaded::Needs(Script::AmongCopies(script)));
    }
    let (data, invalid_inputs) = if generators::is_in(root) {
        generators::read(root, &config, &mut warnings)?
    } else {
        DataReader::new(&data_folder, &config, &mut warnings)?.read()?
    };
    ensure!(!data.items.is_empty(), "{}: there is no test in data/sample or data/secret", root.shown(root));
    let style = GradingStyle::of(&config, &data);
    let tests = groups::tree(data, style, &config, &mut warnings)?;
    let validator = programs::output_validator(root, &config)?;
    if validator.is_none() {
        for test in tests.all_tests() {
            CompareFlags::parse(&test.validator_arguments)
                .with_context(|| format!("{}: {}", root.shown(root), test.name))?;
        }
    }
    let terms = Terms {
        constants: config.constants.clone(),
        has_constants_in_submissions: !generators::is_in(root),
        included: programs::included_files(root)?,
        counts_as_present: names::is_allowed,
        prefers_pypy: true,
        forbids_writing: !config.allows_writing,
        ..config.limits.terms(root, config.kind)
    };
    let task = Task {
        most_passes: if config.is_multi_pass { config.limits.most_passes() } else { 1 },
        objective: config.objective,
        grader: programs::grader(root, &tests)?,
        validator: validator.map(|path| config.limits.validator_at(path)),
        input_checks: InputChecks { validators: programs::input_validators(root)?, invalid_inputs },
        examples: Some(examples::read(&config, style, &tests, &mut warnings)),
        warnings: abridged(warnings, root),
        ..Task::new(snippet(name_of(root.real()), 100), terms, config.kind, tests)
    };
    Ok(Loaded::Task(crate::codejam::adapt_batch(root, task).into()))
}

/// One slip in a template can be in each of thousands of files.
fn abridged(mut warnings: Vec<String>, root: &Root) -> Vec<String> {
    if warnings.len() > MOST_WARNINGS {
        let more = counted(warnings.len() - MOST_WARNINGS, "more warning");
        warnings.truncate(MOST_WARNINGS);
        warnings.push(format!("{} has {more}", root.shown(root)));
    }
    warnings
}
