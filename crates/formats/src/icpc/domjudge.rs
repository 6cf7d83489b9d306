//! What DOMjudge adds to the format: a time limit in a file of its own, and expected results in a source.

use anyhow::{Context, Result};
use orak_files::Root;
use orak_model::results::PackageVerdict;
use orak_model::text::snippet;

use super::limits::valid_limit;

pub(super) const SETTINGS_FILE: &str = "domjudge-problem.ini";

/// In seconds. As in DOMjudge, the settings file wins over `.timelimit`.
pub(super) fn time_limit(root: &Root) -> Result<Option<f64>> {
    for (name, key) in [(SETTINGS_FILE, Some("timelimit")), (".timelimit", None)] {
        let path = root.join(name);
        if !path.is_file() {
            continue;
        }
        for (line, number) in root.read_text(&path, 1)?.lines().zip(1..) {
            let value = key.map_or(Some(line.trim()), |key| setting(line, key));
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                let seconds = value.parse().ok().filter(|&seconds| valid_limit(seconds));
                return seconds.map(Some).with_context(|| {
                    format!("{}: line {number}: the time limit is not a number of seconds", root.shown(&path))
                });
            }
        }
    }
    Ok(None)
}

/// The settings that name programs which only the DOMjudge server has.
pub(super) fn server_programs(root: &Root) -> Vec<&'static str> {
    let text = root.read_text(&root.join(SETTINGS_FILE), 1).unwrap_or_default();
    let is_set =
        |key: &&str| text.lines().filter_map(|line| setting(line, key)).any(|value| !value.is_empty());
    ["special_run", "special_compare"].into_iter().filter(is_set).collect()
}

/// The value, if this line of the settings file sets `key`.
fn setting<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (own, value) = line.split_once('=')?;
    let value = value.split(';').next()?.trim().trim_matches(['\'', '"']);
    own.trim().eq_ignore_ascii_case(key).then_some(value)
}

/// A result by one of DOMjudge's names for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NamedResult {
    Verdict(PackageVerdict),
    CompileError,
}

impl NamedResult {
    /// Reads a word of a tag, or the name of a folder.
    pub(super) fn parse(word: &str) -> Option<Self> {
        let verdict = match &*word.to_uppercase().replace('_', "-") {
            "CORRECT" | "ACCEPTED" => PackageVerdict::Ac,
            "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" | "OUTPUT-LIMIT-EXCEEDED" => PackageVerdict::Wa,
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => PackageVerdict::Tle,
            "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" | "MEMORY-LIMIT-EXCEEDED" => PackageVerdict::Rte,
            "COMPILER-ERROR" | "COMPILE-ERROR" => return Some(Self::CompileError),
            _ => return None,
        };
        Some(Self::Verdict(verdict))
    }

    /// Reads what follows `@EXPECTED_RESULTS@:`. `Err` holds a word that is no result.
    pub(super) fn parse_list(list: &str) -> Result<Vec<Self>, String> {
        let list = list.split("*/").next().unwrap_or(list);
        // Trimming drops the end of any other kind of comment.
        let words = list.split(',').map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
        words.map(|word| Self::parse(word).ok_or_else(|| snippet(word, 40))).collect()
    }
}
