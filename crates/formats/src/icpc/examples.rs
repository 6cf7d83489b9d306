//! A package's own submissions, and what each is expected to get.

use std::path::Path;

use anyhow::{Result, bail};
use orak_files::name_of;
use orak_model::Verdict;
use orak_model::results::{Expectation, Expected, Rule};
use orak_model::text::snippet;

use super::config::{PackageConfig, Version};
use super::folders::{FolderRules, PARTIAL_FOLDER, STANDARD_FOLDERS};
use super::groups::GradingStyle;
use super::names::{present, present_noting};
use super::requirements::{self, StatedRequirements};
use crate::{Example, Group};

pub(super) fn read(
    config: &PackageConfig,
    style: GradingStyle,
    tests: &Group,
    warnings: &mut Vec<String>,
) -> Result<Vec<Example>> {
    let root = &config.root;
    let submissions = root.join("submissions");
    let yaml = submissions.join("submissions.yaml");
    let has_yaml = yaml.is_file() && config.version == Version::Current;
    let stated = if has_yaml { requirements::read(root, &yaml, style)? } else { Vec::new() };
    let reader = ExampleReader { stated, folders: FolderRules { config, style, tests } };
    let mut examples = Vec::new();
    let mut names = Vec::new();
    for folder in present(root, &submissions)?.iter().filter(|folder| folder.is_dir()) {
        let is_backup = |path: &Path| name_of(path).ends_with(['~', '#']);
        for path in present_noting(root, folder, |path| !is_backup(path), warnings)? {
            names.push(format!("{}/{}", name_of(folder), name_of(&path)));
            examples.push(reader.example(folder, &path, warnings)?);
        }
    }
    for StatedRequirements { submissions: pattern, place, .. } in &reader.stated {
        // Templates describe the standard folders before there is anything in them.
        let is_template = STANDARD_FOLDERS.contains(&pattern.as_str().trim_end_matches(['/', '*']));
        if !is_template && !names.iter().any(|name| pattern.matches(name)) {
            warnings.push(format!("{place}: `{}` matches no submission", snippet(pattern.as_str(), 60)));
        }
    }
    Ok(examples)
}

struct ExampleReader<'a> {
    stated: Vec<StatedRequirements>,
    folders: FolderRules<'a>,
}

impl ExampleReader<'_> {
    fn example(&self, folder: &Path, path: &Path, warnings: &mut Vec<String>) -> Result<Example> {
        let folder_name = name_of(folder);
        let mut example = Example::new(path.into());
        let mut rules = self.stated_rules(&folder_name, &mut example);
        if folder_name == PARTIAL_FOLDER && rules.is_empty() && self.folders.style != GradingStyle::PassFail {
            rules = self.folders.of_partial_folder();
        }
        let tagged = self.folders.of_tags(&folder_name, path, warnings)?;
        if let Some(compile_error) = tagged.iter().find(|rule| rule.permits_ce) {
            if compile_error.required.is_empty() {
                return Ok(Example { expectation: Some(Expectation::of(Verdict::Ce)), ..example });
            }
            rules.iter_mut().for_each(|rule| rule.permits_ce = true);
        }
        rules.extend(tagged);

        let is_near = |known: &&str| {
            *known != folder_name && strsim::levenshtein(known, &folder_name.to_lowercase()) <= 2
        };
        if !rules.is_empty() {
            let expected = Expected::of_folder(&folder_name).unwrap_or(Expected::Named(folder_name));
            example.expectation = Some(Expectation { expected, rules });
        } else if let Some(meant) = STANDARD_FOLDERS.into_iter().find(is_near) {
            bail!("{}: no such verdict; did you mean `{meant}`?", self.folders.config.root.shown(folder));
        }
        Ok(example)
    }

    /// The rules of its folder and of `submissions.yaml`, which may also name its language.
    fn stated_rules(&self, folder: &str, example: &mut Example) -> Vec<Rule> {
        let name = format!("{folder}/{}", name_of(&example.path));
        let mut base = self.folders.of_folder(folder).unwrap_or_default();
        let mut added = Vec::new();
        for StatedRequirements { submissions, requirements, .. } in &self.stated {
            // The folder's own name replaces its defaults, key by key. Any other pattern adds to them.
            if submissions.as_str() == folder {
                base = requirements.clone().or(base);
            } else if submissions.matches(&name) {
                added.push(requirements);
            }
        }
        let mut rules = Vec::new();
        [&base].into_iter().chain(added).for_each(|requirements| requirements.apply(example, &mut rules));
        rules
    }
}
