//! `orak-problem.toml`: the limits and the way of comparing, for a problem that has no package.
//!
//! It may come from a stranger, so it names no program and no path.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use orak_files::{read_text, shown};
use orak_formats::{PlainRules, Task, Terms, TimeLimit};
use orak_judge::problem::Facilities;
use orak_model::text::snippet;
use orak_model::{NamedFiles, millis};
use serde::{Deserialize, Serialize};

use crate::beside::{folder_of, leads_out};

pub(crate) const FILE_NAME: &str = "orak-problem.toml";
pub(crate) const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=1e6;
pub(crate) const MEBIBYTES: std::ops::RangeInclusive<u64> = 1..=1 << 22;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ProblemFile {
    pub(crate) name: Option<String>,
    pub(crate) url: Option<String>,
    /// In seconds.
    pub(crate) time_limit: Option<f64>,
    /// In MiB.
    pub(crate) memory_limit: Option<u64>,
    pub(crate) compare: Option<String>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) ignore_case: Option<bool>,
    pub(crate) input_file: Option<String>,
    pub(crate) output_file: Option<String>,
}

impl ProblemFile {
    pub(crate) fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        // An error would quote whatever file a link leads to.
        ensure!(!leads_out(folder, &path), "{} is a link that leads out of its folder", shown(&path));
        Self::parse(&read_text(&path, 1)?).map(Some).with_context(|| shown(&path))
    }

    /// The file for a judge, an interactor or tests: inside it, or else beside it. With none, nothing is stated.
    pub(crate) fn for_part(part: &Path, facilities: &Facilities) -> Result<Self> {
        let is_inside = part.file_name().is_none() || part.join(FILE_NAME).exists();
        Self::announced(&if is_inside { part.into() } else { folder_of(part) }, facilities)
    }

    /// Reads a folder's file, and tells the user that it counts.
    pub(crate) fn announced(folder: &Path, facilities: &Facilities) -> Result<Self> {
        let Some(file) = Self::in_folder(folder)? else { return Ok(Self::default()) };
        facilities.announcements.add(format!("going by {}", shown(&folder.join(FILE_NAME))));
        Ok(file)
    }

    fn parse(text: &str) -> Result<Self> {
        let file: Self = toml::from_str(text)?;
        ensure!(
            file.time_limit.is_none_or(|seconds| SECONDS.contains(&seconds)),
            "time-limit is a number of seconds from 0.001 to 1000000"
        );
        ensure!(
            file.memory_limit.is_none_or(|mib| MEBIBYTES.contains(&mib)),
            "memory-limit is a number of MiB from 1 to 4194304"
        );
        file.rules()?;
        Ok(file)
    }

    /// What this one states, and the rest from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            url: self.url.or(other.url),
            time_limit: self.time_limit.or(other.time_limit),
            memory_limit: self.memory_limit.or(other.memory_limit),
            compare: self.compare.or(other.compare),
            tolerance: self.tolerance.or(other.tolerance),
            ignore_case: self.ignore_case.or(other.ignore_case),
            input_file: self.input_file.or(other.input_file),
            output_file: self.output_file.or(other.output_file),
        }
    }

    pub(crate) fn rules(&self) -> Result<PlainRules> {
        let rules = PlainRules {
            compare: self.compare.as_deref().map(str::parse).transpose()?,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.unwrap_or(false),
            files: NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() },
        };
        rules.check()?;
        Ok(rules)
    }

    pub(crate) fn apply(&self, mut task: Task) -> Task {
        if let Some(name) = self.name.as_deref().filter(|name| !name.trim().is_empty()) {
            task.name = snippet(name, 100);
        }
        self.set_limits(&mut task.terms);
        task
    }

    /// A language's allowance is still added to these limits, unlike to those of the flags.
    pub(crate) fn set_limits(&self, terms: &mut Terms) {
        if let Some(seconds) = self.time_limit {
            terms.time = TimeLimit::Stated { ms: millis(seconds) };
        }
        if let Some(mib) = self.memory_limit {
            terms.memory_mib = mib;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("\ntolerence = 1e-6", "line 2"),
            ("checker = 'rm'", "unknown field `checker`"),
            ("time-limit = '2s'", "line 1"),
            ("time-limit = nan", "time-limit is a number of seconds"),
            ("memory-limit = 0", "memory-limit is a number of MiB"),
            ("compare = 'tokens'", "words, lines or exact"),
            ("tolerance = 6", "a tolerance is"),
            ("output-file = '../x'", "not the plain name"),
        ] {
            let error = ProblemFile::parse(text).err().expect(text);
            assert!(format!("{error:#}").contains(cause), "{text}: {error:#}");
        }
        assert_eq!(ProblemFile::parse("time-limit = 2\r\n").unwrap().time_limit, Some(2.0));
    }
}
