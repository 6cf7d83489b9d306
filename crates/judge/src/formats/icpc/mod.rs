//! ICPC problem packages: the legacy format, 2023-07-draft and 2025-09.

mod config;
mod data;
mod examples;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::config::PackageConfig;
use super::package_words;
use crate::files::{entries, name_of, shown};
use crate::task::{CompareFlags, Task};
use crate::text::snippet;

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").exists()
}

pub(super) fn load(root: &Path) -> Result<Task> {
    let config = PackageConfig::read(root)?;
    let tests = data::tests(root, &config)?;
    let validator = validator_path(root, &config)?.map(|path| config.validator_at(path));
    if validator.is_none() {
        for test in tests.all_tests() {
            CompareFlags::parse(&test.validator_arguments)
                .with_context(|| format!("{}: {}", shown(root), test.name))?;
        }
    }
    Ok(Task {
        name: snippet(name_of(&root.canonicalize()?), 100),
        command_words: package_words(root),
        terms: config.terms(root),
        kind: config.kind,
        most_passes: config.most_passes(),
        tests,
        objective: None,
        grader: None,
        validator,
        checker: None,
        examples: Some(examples::read(root, &config)),
        warnings: config.warnings,
    })
}

/// The package's one custom validator, if it has one.
fn validator_path(root: &Path, config: &PackageConfig) -> Result<Option<PathBuf>> {
    let folder = ["output_validator", "output_validators"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|folder| folder.is_dir());
    let inside = folder.as_deref().map(entries).transpose()?.unwrap_or_default();
    let Some(folder) = folder.filter(|_| !inside.is_empty() && config.may_have_validator()) else {
        ensure!(
            !config.needs_validator(),
            "{}: the problem needs an output validator, and the package has none",
            shown(root)
        );
        return Ok(None);
    };
    match &inside[..] {
        [only] if only.is_dir() => Ok(Some(only.clone())),
        // In the newer formats the folder itself is the program.
        _ if folder.ends_with("output_validator") => Ok(Some(folder)),
        [only] => Ok(Some(only.clone())),
        _ => bail!("{}: several output validators are not supported", shown(&folder)),
    }
}
