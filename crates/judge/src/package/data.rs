//! A package's tests, with the settings that each inherits from its groups.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::Test;
use super::config::{Config, WordList, read_yaml};
use crate::files::{entries, extension_of, shown};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Settings {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<WordList>,
    args: Option<WordList>,
    grading: Option<String>,
    grader_flags: WordList,
}

impl Settings {
    /// These settings, overridden by the file's if it exists.
    fn under(&self, path: &Path, config: &Config) -> Result<Self> {
        if !path.is_file() {
            return Ok(self.clone());
        }
        let own: Self = read_yaml(path, |text| config.with_constants(text))?;
        ensure!(
            own.grading.as_deref() != Some("custom"),
            "{}: custom graders are not supported",
            shown(path)
        );
        let changes_verdicts = |flag: &&String| {
            ["always_accept", "accept_if_any_accepted", "ignore_sample"].contains(&flag.as_str())
        };
        if let Some(flag) = own.grader_flags.0.iter().find(changes_verdicts) {
            bail!("{}: the grader flag `{flag}` is not supported", shown(path));
        }
        let inherited = self.clone();
        Ok(Self {
            output_validator_args: own.output_validator_args.or(inherited.output_validator_args),
            args: own.args.or(inherited.args),
            ..own
        })
    }

    fn in_group(&self, folder: &Path, config: &Config) -> Result<Self> {
        self.under(&folder.join("testdata.yaml"), config)?.under(&folder.join("test_group.yaml"), config)
    }
}

pub(super) fn tests(root: &Path, config: &Config) -> Result<Vec<Test>> {
    let data = std::path::absolute(root.join("data"))?;
    let settings = Settings::default().in_group(&data, config)?;
    let mut tests = Vec::new();
    for group in ["sample", "secret"].into_iter().filter(|group| data.join(group).is_dir()) {
        collect(&data, &data.join(group), &settings, config, &mut tests)?;
    }
    ensure!(!tests.is_empty(), "{}: there is no test in data/sample or data/secret", shown(root));
    Ok(tests)
}

fn collect(
    data: &Path,
    folder: &Path,
    inherited: &Settings,
    config: &Config,
    tests: &mut Vec<Test>,
) -> Result<()> {
    ensure!(
        folder.strip_prefix(data)?.components().count() < 20,
        "{}: the groups nest without end",
        shown(folder)
    );
    let settings = inherited.in_group(folder, config)?;
    let mut paths = entries(folder)?;
    // By base name, so that `1` comes before `1-big`.
    paths.sort_by_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
    for path in paths {
        if path.is_dir() {
            ensure!(
                extension_of(&path) != "files",
                "{}: files for the submission to read are not supported",
                shown(&path)
            );
            collect(data, &path, &settings, config, tests)?;
        } else if extension_of(&path) == "in" {
            let answer = Some(path.with_extension("ans")).filter(|answer| answer.is_file());
            ensure!(path.is_file(), "{} is not a readable file", shown(&path));
            ensure!(
                answer.is_some() || config.needs_validator(),
                "{} has no .ans file beside it",
                shown(&path)
            );
            let own = if config.is_legacy {
                settings.clone()
            } else {
                settings.under(&path.with_extension("yaml"), config)?
            };
            tests.push(Test {
                name: shown(&path.strip_prefix(data)?.with_extension("")).into(),
                input: Some(path),
                answer,
                validator_arguments: [
                    config.validator_flags.clone(),
                    own.output_validator_args.unwrap_or_default().0,
                ]
                .concat(),
                contestant_arguments: own.args.unwrap_or_default().0,
            });
        }
    }
    Ok(())
}
