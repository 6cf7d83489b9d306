//! A package's own submissions, and what each is expected to get.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::config::PackageConfig;
use super::yaml::read_yaml;
use crate::files::{entries, name_of, read_text, shown};
use crate::globs::PathPattern;
use crate::problem::Example;
use crate::results::{Expectation, Expected, PackageVerdict, Rule};

/// What `submissions.yaml`, a folder's name or a tag says about a submission.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Requirements {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<PackageVerdict>>,
    required: Option<Vec<PackageVerdict>>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    /// Groups of tests, and keys that do not concern judging.
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

/// The folders that the format gives a meaning.
const STANDARD_FOLDERS: [&str; 6] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error", "rejected", "brute_force"];

/// A standard folder's meaning. The legacy format lets a worse verdict hide a milder one.
fn folder_entry(folder: &str, is_legacy: bool) -> Option<Requirements> {
    use PackageVerdict::{Ac, Rte, Tle, Wa};
    let (permitted, required): (&[_], &[_]) = match (folder, is_legacy) {
        ("accepted", _) => (&[Ac], &[]),
        ("wrong_answer", _) => (&[Ac, Wa], &[Wa]),
        ("time_limit_exceeded", true) => (&[Ac, Wa, Tle], &[Tle]),
        ("time_limit_exceeded", false) => (&[Ac, Tle], &[Tle]),
        ("run_time_error", true) => (&[], &[Rte]),
        ("run_time_error", false) => (&[Ac, Rte], &[Rte]),
        ("rejected", _) => (&[], &[Wa, Tle, Rte]),
        ("brute_force", _) => (&[Ac, Tle, Rte], &[Tle, Rte]),
        _ => return None,
    };
    Some(Requirements {
        permitted: Some(permitted.into()),
        required: Some(required.into()),
        use_for_time_limit: (is_legacy && folder != "accepted").then_some(false.into()),
        ..Requirements::default()
    })
}

/// DOMjudge lets a source in any other folder list the verdicts that it may get.
fn tagged_entry(path: &Path) -> Option<Requirements> {
    let text = read_text(path, 1).ok()?;
    let tags = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"]
        .iter()
        .find_map(|tag| text.split_once(tag))?
        .1
        .lines()
        .next()?;
    let verdict = |tag: &str| match &*tag
        .trim_matches(|letter: char| !letter.is_alphabetic())
        .to_uppercase()
        .replace('_', "-")
    {
        "CORRECT" | "ACCEPTED" => Some(PackageVerdict::Ac),
        "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => Some(PackageVerdict::Wa),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(PackageVerdict::Tle),
        "RUN-ERROR" | "RUN-TIME-ERROR" => Some(PackageVerdict::Rte),
        _ => None,
    };
    let listed: Vec<PackageVerdict> = tags.split(',').map(verdict).collect::<Option<_>>()?;
    let permitted = listed.iter().copied().chain([PackageVerdict::Ac]).collect();
    Some(Requirements {
        permitted: Some(permitted),
        required: Some(listed),
        use_for_time_limit: Some(false.into()),
        ..Requirements::default()
    })
}

impl Example {
    fn require(&mut self, entry: &Requirements, cases: Option<&str>, rules: &mut Vec<Rule>) -> Result<()> {
        let rule = Rule {
            cases: cases.map(|pattern| pattern.to_owned().into()),
            permitted: entry.permitted.clone().unwrap_or_default(),
            required: entry.required.clone().unwrap_or_default(),
            message: entry.message.clone(),
            ..Rule::default()
        };
        let forbids_timeouts = !rule.permitted.is_empty() && !rule.permitted.contains(&PackageVerdict::Tle);
        if entry
            .use_for_time_limit
            .as_ref()
            .map_or(forbids_timeouts, |choice| choice == "lower" || (choice == true && forbids_timeouts))
        {
            self.timed_by.push(rule.clone());
        }
        if !rule.permitted.is_empty() || !rule.required.is_empty() || rule.message.is_some() {
            rules.push(rule);
        }
        self.language = entry.language.clone().or(self.language.take());
        self.entry_point = entry.entrypoint.clone().or(self.entry_point.take());
        for (key, value) in
            entry.rest.iter().filter(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()))
        {
            if key == "score" || !value.is_object() {
                bail!("the key `{key}` is not supported");
            }
            self.require(
                &Requirements::deserialize(value).with_context(|| format!("under `{key}`"))?,
                Some(key),
                rules,
            )?;
        }
        Ok(())
    }
}

pub(super) fn read(root: &Path, config: &PackageConfig) -> Result<Vec<Example>> {
    let (submissions, yaml) = (root.join("submissions"), root.join("submissions/submissions.yaml"));
    let mut stated: BTreeMap<String, Option<Requirements>> = BTreeMap::new();
    if yaml.is_file() && !config.is_legacy {
        stated = read_yaml(&yaml)?;
    }
    let stated = stated.into_iter().filter_map(|(pattern, entry)| Some((pattern.into(), entry?))).collect();
    let reader = ExampleReader { yaml: &yaml, stated, is_legacy: config.is_legacy };
    let folders = if submissions.is_dir() { entries(&submissions)? } else { Vec::new() };
    let mut examples = Vec::new();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for path in entries(folder)? {
            examples.push(reader.example(folder, &path)?);
        }
    }
    Ok(examples)
}

struct ExampleReader<'a> {
    yaml: &'a Path,
    stated: Vec<(PathPattern, Requirements)>,
    is_legacy: bool,
}

impl ExampleReader<'_> {
    fn example(&self, folder: &Path, path: &Path) -> Result<Example> {
        let folder_name = name_of(folder);
        let standard = folder_entry(&folder_name, self.is_legacy);
        let expected = match Expected::of_folder(&folder_name) {
            Some(expected) if standard.is_some() => expected,
            _ => Expected::Named(folder_name.clone()),
        };
        let mut base = standard.or_else(|| tagged_entry(path)).unwrap_or_default();
        let name = format!("{folder_name}/{}", name_of(path));
        let mut added = Vec::new();
        for (pattern, entry) in &self.stated {
            // The folder's own name replaces its defaults, key by key. Any other pattern adds to them.
            if pattern.as_str() == folder_name {
                let own = entry.clone();
                base = Requirements {
                    permitted: own.permitted.or(base.permitted),
                    required: own.required.or(base.required),
                    ..own
                };
            } else if pattern.matches(&name) {
                added.push(entry);
            }
        }
        let (mut example, mut rules) = (Example::new(path.into()), Vec::new());
        for entry in [&base].into_iter().chain(added) {
            example
                .require(entry, None, &mut rules)
                .with_context(|| format!("{}: for {name}", shown(self.yaml)))?;
        }
        let is_near = |known: &&str| strsim::levenshtein(known, &folder_name.to_lowercase()) <= 2;
        if !rules.is_empty() {
            example.expectation = Some(Expectation { expected, rules });
        } else if let Some(meant) = STANDARD_FOLDERS.into_iter().find(is_near) {
            bail!("{}: no such verdict; did you mean `{meant}`?", shown(folder));
        }
        Ok(example)
    }
}
