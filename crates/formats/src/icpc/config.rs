//! `problem.yaml`, in the legacy format and in 2023-07-draft and 2025-09.

use std::path::PathBuf;

use anyhow::Result;
use orak_files::Root;
use orak_model::scoring::Objective;
use orak_model::text::snippet;

use super::limits::StatedLimits;
use super::{constants, domjudge, programs};
use crate::yaml::{RepeatedKeys, Yaml};
use crate::{Constants, TaskKind};

/// Keys that we read, or that say nothing about judging. The last three are BAPCtools'.
#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "credits", "author", "source", "source_url", "license",
    "rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing", "constants", "validation",
    "validator_flags", "grading", "scoring", "ans_is_output", "verified", "comment",
];
const MOST_WARNINGS_A_FILE: usize = 10;

/// The generation of the format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Version {
    Legacy,
    /// 2023-07-draft, which became 2025-09.
    Current,
}

#[derive(Debug)]
pub(super) struct PackageConfig {
    pub(super) root: Root,
    pub(super) version: Version,
    pub(super) kind: TaskKind,
    pub(super) is_multi_pass: bool,
    /// `None` for a pass-fail problem.
    pub(super) objective: Option<Objective>,
    /// A legacy package says that its validator writes `score.txt`.
    pub(super) validator_scores: bool,
    pub(super) validator_flags: Vec<String>,
    /// Where old packages keep the grading settings that hold for every group.
    pub(super) grading: Option<Yaml>,
    pub(super) limits: StatedLimits,
    pub(super) constants: Constants,
    /// Whether submissions may write into their working folder. The legacy format does not say.
    pub(super) allows_writing: bool,
    /// Whether a solution's output can serve as a test's answer.
    pub(super) answer_is_output: bool,
    pub(super) answer_validators: Vec<PathBuf>,
    is_custom: bool,
}

impl PackageConfig {
    /// Adds to `warnings` what the package asks for that we leave out, though it changes no verdict of ours.
    pub(super) fn read(root: &Root, warnings: &mut Vec<String>) -> Result<Self> {
        let path = root.join("problem.yaml");
        let is_domjudge_only = !path.exists() && root.join(domjudge::SETTINGS_FILE).is_file();
        let yaml = if is_domjudge_only {
            Yaml::parse(&root.shown(&path), "", RepeatedKeys::Refused)?
        } else {
            Yaml::read(root, &path)?
        };
        let version = yaml.read_key("problem_format_version", version)?.unwrap_or(Version::Legacy);
        let kinds = keywords(&yaml, "type", &["pass-fail", "scoring", "interactive", "multi-pass"])?;
        let validation =
            keywords(&yaml, "validation", &["default", "custom", "score", "interactive", "multi-pass"])?;
        let says = |word| kinds.contains(&word) || validation.contains(&word);
        if let Some(key) = yaml.get("type")?
            && says("scoring")
            && says("pass-fail")
        {
            return Err(key.error("a problem cannot be both pass-fail and scoring"));
        }
        if let Some(key) = yaml.get("validation")?
            && says("score")
            && !says("scoring")
        {
            return Err(key.error("a validator that gives a score needs `type: scoring`"));
        }
        let grading = if says("scoring") { yaml.get("grading")?.or(yaml.get("scoring")?) } else { None };
        note_left_out(&yaml, warnings)?;
        Ok(Self {
            root: root.clone(),
            version,
            kind: if says("interactive") { TaskKind::Interactive } else { TaskKind::Batch },
            is_multi_pass: says("multi-pass"),
            objective: if says("scoring") { Some(objective(grading)?) } else { None },
            validator_scores: says("score"),
            validator_flags: yaml.read_key("validator_flags", Yaml::words)?.unwrap_or_default(),
            grading: grading.cloned(),
            limits: StatedLimits::read(root, yaml.get("limits")?, version)?,
            constants: yaml.read_key("constants", constants::read)?.unwrap_or_default(),
            allows_writing: yaml
                .read_key("allow_file_writing", Yaml::truth)?
                .unwrap_or(version == Version::Legacy),
            answer_is_output: yaml.read_key("ans_is_output", Yaml::truth)?.unwrap_or(true),
            answer_validators: programs::answer_validators(root)?,
            is_custom: says("custom"),
        })
    }

    /// A legacy package uses its validator only if `validation` says so.
    pub(super) fn may_have_validator(&self) -> bool {
        self.version == Version::Current || self.needs_validator()
    }

    pub(super) fn needs_validator(&self) -> bool {
        self.is_custom || self.kind == TaskKind::Interactive || self.is_multi_pass || self.validator_scores
    }
}

fn version(value: &Yaml) -> Result<Version> {
    match &*value.text()?.to_lowercase() {
        "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft" => Ok(Version::Current),
        other => Err(value.error(format!(
            "format version `{}` is not supported; orak reads legacy, 2023-07-draft and 2025-09",
            snippet(other, 40)
        ))),
    }
}

/// The words under `key`, which must be among `allowed`, in any case.
fn keywords(yaml: &Yaml, key: &str, allowed: &[&'static str]) -> Result<Vec<&'static str>> {
    let Some(value) = yaml.get(key)? else { return Ok(Vec::new()) };
    let known = |word: String| {
        let found = allowed.iter().copied().find(|known| known.eq_ignore_ascii_case(&word));
        found.ok_or_else(|| value.error(format!("{key} `{}` is not supported", snippet(&word, 40))))
    };
    value.words()?.into_iter().map(known).collect()
}

fn objective(grading: Option<&Yaml>) -> Result<Objective> {
    match grading.map(|grading| grading.get("objective")).transpose()?.flatten() {
        Some(value) => value.choice(&[("max", Objective::Max), ("min", Objective::Min)]),
        None => Ok(Objective::Max),
    }
}

/// Warns of the first few keys of a map that the format does not have.
pub(super) fn note_unknown_keys(map: &Yaml, known: &[&str], warnings: &mut Vec<String>) -> Result<()> {
    for key in map.unknown_keys(known)?.into_iter().take(MOST_WARNINGS_A_FILE) {
        warnings.push(format!("{}: unknown key `{}`", key.place(), snippet(key.text()?, 60)));
    }
    Ok(())
}

fn note_left_out(yaml: &Yaml, warnings: &mut Vec<String>) -> Result<()> {
    note_unknown_keys(yaml, KNOWN_KEYS, warnings)?;
    if let Some(languages) = yaml.get("languages")?
        && languages.words()?.iter().any(|name| name != "all")
    {
        warnings.push(format!("{}: `languages` is not enforced", languages.place()));
    }
    Ok(())
}
