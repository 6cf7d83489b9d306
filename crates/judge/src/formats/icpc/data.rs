//! A package's tests, with the settings that each inherits from its groups.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::config::PackageConfig;
use super::yaml::{WordList, read_yaml_with};
use crate::files::{entries, extension_of, shown};
use crate::task::{Group, Member, Test};

/// Deeper groups can only come from a link that leads back up.
const DEEPEST_GROUP: usize = 20;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct GroupSettings {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<WordList>,
    args: Option<WordList>,
    grading: Option<String>,
    grader_flags: WordList,
}

impl GroupSettings {
    /// These settings, overridden by the file's if it exists.
    fn under(&self, path: &Path, config: &PackageConfig) -> Result<Self> {
        if !path.is_file() {
            return Ok(self.clone());
        }
        let own: Self = read_yaml_with(path, &config.constants)?;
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

    fn in_group(&self, folder: &Path, config: &PackageConfig) -> Result<Self> {
        self.under(&folder.join("testdata.yaml"), config)?.under(&folder.join("test_group.yaml"), config)
    }
}

pub(super) fn tests(root: &Path, config: &PackageConfig) -> Result<Group> {
    let data = std::path::absolute(root.join("data"))?;
    let settings = GroupSettings::default().in_group(&data, config)?;
    let (reader, mut all) = (DataReader { data: &data, config }, Group::default());
    for folder in [data.join("sample"), data.join("secret")] {
        if folder.is_dir() {
            all.members.push(Member::Group(reader.group(&folder, &settings)?));
        }
    }
    ensure!(!all.all_tests().is_empty(), "{}: there is no test in data/sample or data/secret", shown(root));
    Ok(all)
}

struct DataReader<'a> {
    /// The folder that names are relative to.
    data: &'a Path,
    config: &'a PackageConfig,
}

impl DataReader<'_> {
    fn group(&self, folder: &Path, inherited: &GroupSettings) -> Result<Group> {
        let name = folder.strip_prefix(self.data)?;
        ensure!(name.components().count() < DEEPEST_GROUP, "{}: the groups nest without end", shown(folder));
        let settings = inherited.in_group(folder, self.config)?;
        let mut paths = entries(folder)?;
        // By base name, so that `1` comes before `1-big`.
        paths.sort_by_cached_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
        let mut members = Vec::new();
        for path in paths {
            if path.is_dir() {
                ensure!(
                    extension_of(&path) != "files",
                    "{}: files for the submission to read are not supported",
                    shown(&path)
                );
                members.push(Member::Group(self.group(&path, &settings)?));
            } else if extension_of(&path) == "in" {
                members.push(Member::Test(self.test(&path, &settings)?.into()));
            }
        }
        Ok(Group { name: shown(name), members, ..Group::default() })
    }

    fn test(&self, input: &Path, inherited: &GroupSettings) -> Result<Test> {
        let config = self.config;
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        ensure!(input.is_file(), "{} is not a readable file", shown(input));
        ensure!(answer.is_some() || config.needs_validator(), "{} has no .ans file beside it", shown(input));
        let own = if config.is_legacy {
            inherited.clone()
        } else {
            inherited.under(&input.with_extension("yaml"), config)?
        };
        Ok(Test {
            name: shown(&input.strip_prefix(self.data)?.with_extension("")).into(),
            input: Some(input.into()),
            answer,
            validator_arguments: [
                config.validator_flags.clone(),
                own.output_validator_args.unwrap_or_default().0,
            ]
            .concat(),
            contestant_arguments: own.args.unwrap_or_default().0,
            ..Test::default()
        })
    }
}
