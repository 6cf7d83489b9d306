//! `testdata.yaml`, `test_group.yaml` and a test's own YAML file: what a group or a test inherits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::config::{PackageConfig, Version, note_unknown_keys};
use crate::yaml::{RepeatedKeys, Yaml};
use crate::{Test, ValidatorArguments};

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const MOST_GROWTH: usize = 1 << 16;
/// Keys of any version that we read, or that say nothing about judging.
#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "input_validator_flags",
    "output_validator_flags", "max_score", "score_aggregation", "require_pass", "scoring", "args", "input_validator_args",
    "output_validator_args", "static_validation", "static_validation_score", "static_validator_args",
    "input_visualizer_args", "output_visualizer_args", "full_feedback", "hint", "description", "answer_validator_args",
];

/// The settings files that bear on a group or a test, the nearest last.
#[derive(Clone, Default)]
pub(super) struct GroupSettings {
    files: Vec<Yaml>,
    /// How many of them are inherited.
    inherited: usize,
}

impl GroupSettings {
    /// The settings of a folder in the group that has these.
    pub(super) fn of_folder(
        &self,
        folder: &Path,
        config: &PackageConfig,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        self.under(&GROUP_FILES.map(|name| folder.join(name)), config, warnings)
    }

    /// The settings of a test in the group that has these.
    pub(super) fn of_test(
        &self,
        input: &Path,
        config: &PackageConfig,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        match config.version {
            Version::Legacy => Ok(self.clone()),
            Version::Current => self.under(&[input.with_extension("yaml")], config, warnings),
        }
    }

    /// The settings of a folder or a test in the group that has these, where no file of its own holds them.
    pub(super) fn with_stated(
        &self,
        stated: Option<&Yaml>,
        config: &PackageConfig,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut settings = Self { files: self.files.clone(), inherited: self.files.len() };
        if let Some(stated) = stated.filter(|stated| !stated.is_null()) {
            note_unknown_keys(stated, KNOWN_KEYS, warnings)?;
            let mut growth = 0;
            settings.files.push(stated.with_texts(&mut |text| {
                let expanded = config.constants.expand(text)?;
                growth += expanded.len().saturating_sub(text.len());
                ensure!(
                    growth <= MOST_GROWTH,
                    "the constants add more than {MOST_GROWTH} bytes to these settings"
                );
                Ok(expanded)
            })?);
        }
        Ok(settings)
    }

    /// Gives a test the arguments that these settings state.
    pub(super) fn apply(&self, test: Test, config: &PackageConfig) -> Result<Test> {
        let for_answers = self.validator_arguments(&["answer_validator_args"])?;
        Ok(Test {
            validator_arguments: [config.validator_flags.clone(), self.output_validator_arguments()?]
                .concat(),
            contestant_arguments: self.words("args")?,
            input_validator_arguments: self
                .validator_arguments(&["input_validator_args", "input_validator_flags"])?,
            answer_checks: config
                .answer_validators
                .iter()
                .flat_map(|path| for_answers.calls_of(path))
                .collect(),
            ..test
        })
    }

    fn under(&self, paths: &[PathBuf], config: &PackageConfig, warnings: &mut Vec<String>) -> Result<Self> {
        let mut settings = Self { files: self.files.clone(), inherited: self.files.len() };
        for path in paths.iter().filter(|path| path.is_file()) {
            let name = config.root.shown(path);
            let text = config.constants.expand(&Yaml::text_of(&config.root, path)?).context(name.clone())?;
            let file = Yaml::parse(&name, &text, RepeatedKeys::LastWins)?;
            note_unknown_keys(&file, KNOWN_KEYS, warnings)?;
            settings.files.push(file);
        }
        Ok(settings)
    }

    pub(super) fn has_own_file(&self) -> bool {
        self.files.len() > self.inherited
    }

    /// The nearest value under any of these names of one key.
    pub(super) fn nearest(&self, names: &[&str]) -> Option<&Yaml> {
        nearest_in(&self.files, names)
    }

    /// The value that this group or test states itself.
    pub(super) fn own(&self, names: &[&str]) -> Option<&Yaml> {
        nearest_in(&self.files[self.inherited..], names)
    }

    /// The nearest list of words under this key. Empty if there is none.
    pub(super) fn words(&self, key: &str) -> Result<Vec<String>> {
        self.nearest(&[key]).map_or(Ok(Vec::new()), Yaml::words)
    }

    fn output_validator_arguments(&self) -> Result<Vec<String>> {
        match self.nearest(&["output_validator_args", "output_validator_flags"]) {
            // The legacy form that names the validator beside its flags.
            Some(map) if map.is_map() && map.unknown_keys(&["name", "flags"])?.is_empty() => {
                Ok(map.read_key("flags", Yaml::words)?.unwrap_or_default())
            }
            Some(value) => value.words(),
            None => Ok(Vec::new()),
        }
    }

    /// For the validators of inputs or of answers, under any of these names of one key.
    fn validator_arguments(&self, names: &[&str]) -> Result<ValidatorArguments> {
        let Some(value) = self.nearest(names) else {
            return Ok(ValidatorArguments::default());
        };
        if !value.is_map() {
            return Ok(ValidatorArguments::ForAll(value.words()?));
        }
        if let (Some(name), Some(flags)) = (value.get("name")?, value.get("flags")?) {
            return Ok(ValidatorArguments::ByName(vec![(name.text()?.into(), flags.words()?)]));
        }
        let by_name = value.entries()?.iter().map(|(name, words)| Ok((name.text()?.into(), words.words()?)));
        Ok(ValidatorArguments::ByName(by_name.collect::<Result<_>>()?))
    }
}

/// A key with no value counts too, since it is how a group takes back what it would inherit.
fn nearest_in<'a>(files: &'a [Yaml], names: &[&str]) -> Option<&'a Yaml> {
    let entries = files.iter().flat_map(|file| file.entries().unwrap_or_default());
    entries.rev().find(|(key, _)| key.text().is_ok_and(|key| names.contains(&key))).map(|(_, value)| value)
}
