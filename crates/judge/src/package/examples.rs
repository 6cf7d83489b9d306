//! A package's own submissions, and what each is expected to get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::config::{Config, read_yaml};
use crate::files::{entries, name_of, read_text, shown};
use crate::results::{Expectation, PackageVerdict, Rule, glob_matches};

#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) path: PathBuf,
    /// `None` if nothing says what it should get.
    pub(crate) expectation: Option<Expectation>,
    pub(crate) language: Option<String>,
    pub(crate) entry_point: Option<String>,
    /// The requirements whose cases must fit in the time limit.
    pub(crate) timed_by: Vec<Rule>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Entry {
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

const FOLDERS: [&str; 6] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error", "rejected", "brute_force"];

/// The folder's meaning. The legacy format lets a worse verdict hide a milder one.
fn folder_entry(folder: &str, is_legacy: bool) -> Option<(&str, Entry)> {
    use PackageVerdict::{Ac, Rte, Tle, Wa};
    let (expected, permitted, required): (_, &[_], &[_]) = match (folder, is_legacy) {
        ("accepted", _) => ("AC", &[Ac], &[]),
        ("wrong_answer", _) => ("WA", &[Ac, Wa], &[Wa]),
        ("time_limit_exceeded", true) => ("TLE", &[Ac, Wa, Tle], &[Tle]),
        ("time_limit_exceeded", false) => ("TLE", &[Ac, Tle], &[Tle]),
        ("run_time_error", true) => ("RE", &[], &[Rte]),
        ("run_time_error", false) => ("RE", &[Ac, Rte], &[Rte]),
        ("rejected", _) => (folder, &[], &[Wa, Tle, Rte]),
        ("brute_force", _) => (folder, &[Ac, Tle, Rte], &[Tle, Rte]),
        _ => return None,
    };
    let use_for_time_limit = (is_legacy && folder != "accepted").then_some(false.into());
    Some((
        expected,
        Entry {
            permitted: Some(permitted.into()),
            required: Some(required.into()),
            use_for_time_limit,
            ..Entry::default()
        },
    ))
}

/// DOMjudge lets a source in any other folder list the verdicts that it may get.
fn tagged_entry(path: &Path) -> Option<Entry> {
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
    Some(Entry {
        permitted: Some(permitted),
        required: Some(listed),
        use_for_time_limit: Some(false.into()),
        ..Entry::default()
    })
}

impl Example {
    fn require(&mut self, entry: &Entry, cases: Option<&str>, rules: &mut Vec<Rule>) -> Result<()> {
        let rule = Rule {
            cases: cases.map(Into::into),
            permitted: entry.permitted.clone().unwrap_or_default(),
            required: entry.required.clone().unwrap_or_default(),
            message: entry.message.clone(),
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
                &Entry::deserialize(value).with_context(|| format!("under `{key}`"))?,
                Some(key),
                rules,
            )?;
        }
        Ok(())
    }
}

pub(crate) fn examples(root: &Path, config: &Config) -> Result<Vec<Example>> {
    let (submissions, yaml) = (root.join("submissions"), root.join("submissions/submissions.yaml"));
    let mut stated: BTreeMap<String, Option<Entry>> = BTreeMap::new();
    if yaml.is_file() && !config.is_legacy {
        stated = read_yaml(&yaml, str::to_owned)?;
    }
    let folders = if submissions.is_dir() { entries(&submissions)? } else { Vec::new() };
    let mut examples = Vec::new();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let folder_name = name_of(folder);
        for path in entries(folder)? {
            let standard = folder_entry(&folder_name, config.is_legacy);
            let expected = standard.as_ref().map_or(&*folder_name, |(expected, _)| expected).to_owned();
            let mut base =
                standard.map(|(_, entry)| entry).or_else(|| tagged_entry(&path)).unwrap_or_default();
            // The folder's own name replaces its defaults, key by key. Any other pattern adds to them.
            if let Some(own) = stated.get(&folder_name).cloned().flatten() {
                base = Entry {
                    permitted: own.permitted.or(base.permitted),
                    required: own.required.or(base.required),
                    ..own
                };
            }
            let name = format!("{folder_name}/{}", name_of(&path));
            let matching =
                stated.iter().filter(|(pattern, _)| **pattern != folder_name && glob_matches(pattern, &name));
            let mut example =
                Example { path, expectation: None, language: None, entry_point: None, timed_by: Vec::new() };
            let mut rules = Vec::new();
            for entry in [&base].into_iter().chain(matching.filter_map(|(_, entry)| entry.as_ref())) {
                example
                    .require(entry, None, &mut rules)
                    .with_context(|| format!("{}: for {name}", shown(&yaml)))?;
            }
            if let Some(meant) = FOLDERS.iter().find(|known| {
                rules.is_empty() && strsim::levenshtein(known, &folder_name.to_lowercase()) <= 2
            }) {
                bail!("{}: no such verdict; did you mean `{meant}`?", shown(folder));
            }
            example.expectation = (!rules.is_empty()).then_some(Expectation { expected, rules });
            examples.push(example);
        }
    }
    Ok(examples)
}
