//! `problem.yaml`, in the legacy format and in 2023-07-draft and 2025-09.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::DIALOGUE_LIMIT_MIB;
use crate::files::{entries, read_text, shown};
use crate::limits::{Limits, millis};
use crate::text::snippet;

/// Keys that say nothing about judging, or that we read.
#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "credits", "author", "source", "source_url", "license",
    "rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing", "constants", "validation",
    "validator_flags", "grading", "scoring",
];

/// Reads a YAML file. An empty one is all defaults.
pub(super) fn read_yaml<T: DeserializeOwned + Default>(
    path: &Path,
    change: impl Fn(&str) -> String,
) -> Result<T> {
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str(&change(&read_text(path, 4)?));
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let cause = error
            .without_snippet()
            .to_string()
            .replace(", set DuplicateKeyPolicy in Options if acceptable", "");
        let cause = snippet(cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause), 300);
        anyhow!("{}: line {}: {cause}", shown(path), error.location().map_or(1, |place| place.line()))
    })
}

/// A list of words, which YAML lets people write as one string too.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct WordList(pub(super) Vec<String>);

impl TryFrom<Value> for WordList {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let words = match value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            // The legacy form that names a validator beside its flags.
            Value::Object(mut map) if map.contains_key("flags") => {
                return map.remove("flags").unwrap_or_default().try_into();
            }
            other => scalar(&other).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.map(Self).ok_or("expected a string or a list of strings")
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if value > 0.0 && value <= 1e7 {
            Ok(Self(value))
        } else {
            Err("a limit must be above 0 and at most 10000000")
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<Positive>,
    #[serde(rename = "time_limit_to_tle")]
    _time_limit_to_tle: Option<Positive>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StatedLimits {
    time_limit: Option<Positive>,
    time_resolution: Option<Positive>,
    time_multiplier: Option<Positive>,
    time_multipliers: Option<Multipliers>,
    #[serde(rename = "time_safety_margin")]
    _time_safety_margin: Option<Positive>,
    memory: Option<Positive>,
    output: Option<Positive>,
    code: Option<Positive>,
    compilation_time: Option<Positive>,
    compilation_memory: Option<Positive>,
    validation_time: Option<Positive>,
    validation_memory: Option<Positive>,
    #[serde(rename = "validation_output")]
    _validation_output: Option<Positive>,
    validation_passes: Option<Positive>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct ProblemYaml {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kinds: WordList,
    validation: WordList,
    validator_flags: WordList,
    languages: WordList,
    limits: Option<StatedLimits>,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Debug)]
pub(crate) struct Config {
    pub(super) is_legacy: bool,
    pub(super) is_interactive: bool,
    pub(super) is_multi_pass: bool,
    pub(super) validator_flags: Vec<String>,
    /// What the package asks for that we leave out, though it does not change a verdict of ours.
    pub(crate) warnings: Vec<String>,
    is_custom: bool,
    limits: StatedLimits,
    constants: Vec<(String, String)>,
}

impl Config {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let path = root.join("problem.yaml");
        let yaml: ProblemYaml = read_yaml(&path, str::to_owned)?;
        let text = read_text(&path, 4)?;
        let at = |key: &str| {
            format!(
                "{}: line {}",
                shown(&path),
                text.lines().position(|line| line.starts_with(key)).unwrap_or(0) + 1
            )
        };
        let is_legacy = match yaml.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft") => false,
            Some(other) => bail!(
                "{}: format version `{other}` is not supported; orak reads legacy, 2023-07-draft and 2025-09",
                at("problem_format_version")
            ),
        };
        for (key, words, allowed) in [
            ("type", &yaml.kinds.0, &["pass-fail", "interactive", "multi-pass"][..]),
            ("validation", &yaml.validation.0, &["default", "custom", "interactive", "multi-pass"]),
        ] {
            match words.iter().map(String::as_str).find(|word| !allowed.contains(word)) {
                Some("scoring" | "score") => bail!("{}: scoring problems are not supported", at(key)),
                Some(word) => bail!("{}: {key} `{word}` is not supported", at(key)),
                None => {}
            }
        }
        for (folder, feature) in [("graders", "custom graders"), ("include", "files included in submissions")]
        {
            ensure!(
                entries(&root.join(folder)).unwrap_or_default().is_empty(),
                "{}: {feature} are not supported",
                shown(&root.join(folder))
            );
        }

        let keys: BTreeMap<String, serde::de::IgnoredAny> = read_yaml(&path, str::to_owned)?;
        let unknown = keys.keys().filter(|key| !KNOWN_KEYS.contains(&key.as_str()));
        let mut warnings: Vec<String> =
            unknown.map(|key| format!("{}: unknown key `{key}`", at(key))).collect();
        warnings.extend(
            yaml.languages
                .0
                .iter()
                .any(|name| name != "all")
                .then(|| format!("{}: `languages` is not enforced", at("languages"))),
        );
        warnings.extend(
            root.join("static_validator")
                .exists()
                .then(|| format!("{}: the static validator is not run", shown(root))),
        );

        let says = |word: &str| yaml.kinds.0.iter().chain(&yaml.validation.0).any(|own| own == word);
        let (is_interactive, is_multi_pass, is_custom) =
            (says("interactive"), says("multi-pass"), says("custom"));
        let mut limits = yaml.limits.unwrap_or_default();
        limits.time_limit =
            limits.time_limit.map_or_else(|| domjudge_time_limit(root), |stated| Ok(Some(stated)))?;
        let constants = constant_marks(yaml.constants.unwrap_or_default());
        Ok(Self {
            is_legacy,
            is_interactive,
            is_multi_pass,
            is_custom,
            validator_flags: yaml.validator_flags.0,
            warnings,
            limits,
            constants,
        })
    }

    /// A legacy package uses its validator only if `validation` says so.
    pub(super) fn may_have_validator(&self) -> bool {
        !self.is_legacy || self.needs_validator()
    }

    pub(super) fn needs_validator(&self) -> bool {
        self.is_custom || self.is_interactive || self.is_multi_pass
    }

    pub(super) fn limits(&self) -> Limits {
        Limits {
            time_ms: self.limits.time_limit.map_or(0, |limit| millis(limit.0)),
            memory_mib: whole(self.limits.memory, 2048),
            output_mib: whole(self.limits.output, if self.is_interactive { DIALOGUE_LIMIT_MIB } else { 8 }),
        }
    }

    /// The time limit that follows from the slowest run of a submission that must not time out.
    pub(crate) fn derived_time_ms(&self, slowest_ms: f64) -> u64 {
        let stated = self
            .limits
            .time_multipliers
            .as_ref()
            .and_then(|all| all.ac_to_time_limit)
            .or(self.limits.time_multiplier);
        let multiplier = stated.map_or(if self.is_legacy { 5.0 } else { 2.0 }, |stated| stated.0);
        let step = self.limits.time_resolution.map_or(1000, |step| millis(step.0));
        ((slowest_ms * multiplier / step as f64).ceil() as u64).max(1) * step
    }

    pub(crate) fn build_limits(&self) -> Limits {
        Limits {
            time_ms: 1000 * whole(self.limits.compilation_time, 60),
            memory_mib: whole(self.limits.compilation_memory, 0),
            output_mib: 0,
        }
    }

    pub(crate) fn code_limit_kib(&self) -> Option<u64> {
        self.limits.code.map(|limit| limit.0 as u64)
    }

    pub(super) fn validation_time(&self) -> Option<Duration> {
        self.limits.validation_time.map(|time| Duration::from_secs_f64(time.0))
    }

    pub(super) fn validation_memory(&self) -> Option<u64> {
        self.limits.validation_memory.map(|limit| limit.0.ceil() as u64)
    }

    pub(super) fn most_passes(&self) -> usize {
        if self.is_multi_pass { whole(self.limits.validation_passes, 2) as usize } else { 1 }
    }

    pub(crate) fn with_constants(&self, text: &str) -> String {
        self.constants.iter().fold(text.into(), |text, (mark, value)| text.replace(mark, value))
    }
}

fn whole(stated: Option<Positive>, default: u64) -> u64 {
    stated.map_or(default, |value| value.0.ceil() as u64)
}

/// Each `{{name}}` and `{{name.variant}}`, with its value.
fn constant_marks(constants: BTreeMap<String, Value>) -> Vec<(String, String)> {
    let mut marks = Vec::new();
    for (name, value) in constants {
        let variants = if let Value::Object(map) = value {
            map
        } else {
            [("value".into(), value)].into_iter().collect()
        };
        for (variant, text) in variants.iter().filter_map(|(variant, value)| Some((variant, scalar(value)?)))
        {
            marks.extend((variant == "value").then(|| (format!("{{{{{name}}}}}"), text.clone())));
            marks.push((format!("{{{{{name}.{variant}}}}}"), text));
        }
    }
    marks
}

/// DOMjudge states the limit in a file of its own.
fn domjudge_time_limit(root: &Path) -> Result<Option<Positive>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        let text = if path.is_file() { read_text(&path, 1)? } else { continue };
        let mut values =
            text.lines().zip(1..).filter_map(|(line, number)| Some((line.trim().strip_prefix(key)?, number)));
        if let Some((value, line)) = values.find(|(value, _)| !value.is_empty()) {
            let seconds = value
                .trim_matches([' ', '=', '\'', '"'])
                .parse::<f64>()
                .ok()
                .and_then(|seconds| seconds.try_into().ok());
            return seconds.map(Some).with_context(|| {
                format!("{}: line {line}: the time limit is not a number of seconds", shown(&path))
            });
        }
    }
    Ok(None)
}
