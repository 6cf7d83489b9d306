//! `problem.yaml`, in the legacy format and in 2023-07-draft and 2025-09.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::yaml::{WordList, read_yaml, scalar};
use crate::files::{entries, read_text, shown};
use crate::model::{Limits, millis};
use crate::problem::{Constants, Terms, TimeDerivation, TimeLimit};
use crate::task::{DIALOGUE_LIMIT_MIB, Protocol, TaskKind, ValidatorSource};

/// Keys that say nothing about judging, or that we read.
#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "credits", "author", "source", "source_url", "license",
    "rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing", "constants", "validation",
    "validator_flags", "grading", "scoring",
];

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
pub(super) struct PackageConfig {
    pub(super) is_legacy: bool,
    pub(super) kind: TaskKind,
    is_multi_pass: bool,
    pub(super) validator_flags: Vec<String>,
    /// What the package asks for that we leave out, though it does not change a verdict of ours.
    pub(super) warnings: Vec<String>,
    is_custom: bool,
    limits: StatedLimits,
    pub(super) constants: Constants,
}

impl PackageConfig {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let path = root.join("problem.yaml");
        let yaml: ProblemYaml = read_yaml(&path)?;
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

        let keys: BTreeMap<String, serde::de::IgnoredAny> = read_yaml(&path)?;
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
        let constants = Constants(constant_marks(yaml.constants.unwrap_or_default()));
        Ok(Self {
            is_legacy,
            kind: if is_interactive { TaskKind::Interactive } else { TaskKind::Batch },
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
        self.is_custom || self.kind == TaskKind::Interactive || self.is_multi_pass
    }

    pub(super) fn terms(&self, root: &Path) -> Terms {
        let usual_output_mib = if self.kind == TaskKind::Interactive { DIALOGUE_LIMIT_MIB } else { 8 };
        Terms {
            time: self.time_limit(root),
            memory_mib: whole(self.limits.memory, 2048),
            output_mib: whole(self.limits.output, usual_output_mib),
            has_allowances: false,
            code_limit_kib: self.limits.code.map(|limit| limit.0 as u64),
            build_limits: Some(Limits {
                time_ms: 1000 * whole(self.limits.compilation_time, 60),
                memory_mib: whole(self.limits.compilation_memory, 0),
                output_mib: 0,
            }),
            constants: self.constants.clone(),
        }
    }

    fn time_limit(&self, root: &Path) -> TimeLimit {
        let limits = &self.limits;
        if let Some(seconds) = limits.time_limit {
            return TimeLimit::Stated { ms: millis(seconds.0) };
        }
        let stated = limits.time_multipliers.as_ref().and_then(|all| all.ac_to_time_limit);
        let usual = if self.is_legacy { 5.0 } else { 2.0 };
        TimeLimit::Derived(TimeDerivation {
            multiplier: stated.or(limits.time_multiplier).map_or(usual, |stated| stated.0),
            step_ms: limits.time_resolution.map_or(1000, |step| millis(step.0)),
            root: root.into(),
        })
    }

    pub(super) fn validator_at(&self, path: PathBuf) -> ValidatorSource {
        ValidatorSource {
            time: self.limits.validation_time.map(|time| Duration::from_secs_f64(time.0)),
            memory_mib: self.limits.validation_memory.map(|limit| limit.0.ceil() as u64),
            ..ValidatorSource::new(path, Protocol::Kattis)
        }
    }

    pub(super) fn most_passes(&self) -> usize {
        if self.is_multi_pass { whole(self.limits.validation_passes, 2) as usize } else { 1 }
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
