//! What a problem asks of a submission, apart from right answers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Constants, Harness};
use crate::exec::NamedFiles;
use crate::files::{read_at_most, shown};
use crate::model::{Limits, MIB};
use crate::program::Source;

const MOST_INCLUDED_MIB: u64 = 128;

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) time: TimeLimit,
    pub(crate) margins: Option<TimeMargins>,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
    /// If it is not, it is raised to leave room for the largest answer.
    pub(crate) is_output_limit_stated: bool,
    /// Whether slower languages get more time and memory. A package's limits are exact.
    pub(crate) has_allowances: bool,
    pub(crate) code_limit_kib: Option<u64>,
    /// These can only raise the usual limits of a build.
    pub(crate) build_limits: Option<Limits>,
    /// A submission may only read its working folder.
    pub(crate) forbids_writing: bool,
    /// For one run of a generator, or of the solution that gives an answer, if the problem states it.
    pub(crate) generator_time_ms: Option<u64>,
    /// The problem's own Python programs are written for PyPy.
    pub(crate) prefers_pypy: bool,
    /// For the problem's own programs only.
    pub(crate) constants: Constants,
    /// Whether a file in one of the problem's own programs counts, by its path in that program.
    pub(crate) counts_as_present: fn(&Path) -> bool,
    /// Of two with one name, the later is taken.
    pub(crate) included: Vec<IncludedFile>,
    /// For an IOI-style task.
    pub(crate) harness: Option<Harness>,
}

impl Terms {
    /// These limits, plus each language's allowance, and nothing else.
    pub(crate) fn plain(limits: Limits) -> Self {
        Self {
            time: TimeLimit::Stated { ms: limits.time_ms },
            memory_mib: limits.memory_mib,
            output_mib: limits.output_mib,
            is_output_limit_stated: false,
            has_allowances: true,
            code_limit_kib: None,
            build_limits: None,
            forbids_writing: false,
            generator_time_ms: None,
            prefers_pypy: false,
            constants: Constants::default(),
            counts_as_present: |_| true,
            included: Vec::new(),
            harness: None,
            margins: None,
        }
    }

    /// Makes one of the problem's own programs ready to be built.
    pub(crate) fn adapt_own(&self, source: &mut Source<'_>) -> Result<()> {
        source.retain(self.counts_as_present);
        source.rewrite(|text| self.constants.expand(text))
    }

    /// Adds to a submission the files that the problem has for its language.
    pub(crate) fn include_in(&self, source: &mut Source<'_>) -> Result<()> {
        let (mut files, mut total) = (Vec::new(), 0);
        for file in
            self.included.iter().filter(|file| file.language.as_ref().is_none_or(|name| source.is_in(name)))
        {
            let bytes = match String::from_utf8(read_at_most(&file.path, MOST_INCLUDED_MIB)?) {
                Ok(text) => self.constants.expand(&text).with_context(|| shown(&file.path))?.into_bytes(),
                Err(binary) => binary.into_bytes(),
            };
            total += bytes.len() as u64;
            ensure!(
                total <= MOST_INCLUDED_MIB * MIB,
                "the included files are larger than {MOST_INCLUDED_MIB} MiB"
            );
            files.push((file.name.clone(), bytes));
        }
        match &self.harness {
            Some(harness) => harness.fit(source, files)?,
            None => source.include(files),
        }
        Ok(())
    }

    /// The files that a batch submission uses in place of stdin and stdout.
    pub(crate) fn named_files(&self) -> NamedFiles {
        self.harness.as_ref().map(|harness| harness.files.clone()).unwrap_or_default()
    }

    pub(crate) fn limits_with_time(&self, time_ms: u64) -> Limits {
        Limits { time_ms, memory_mib: self.memory_mib, output_mib: self.output_mib }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum TimeLimit {
    Stated {
        ms: u64,
    },
    /// It follows from how long the problem's own submissions take.
    Derived(TimeDerivation),
}

#[derive(Clone, Debug)]
pub(crate) struct TimeDerivation {
    pub(crate) multiplier: f64,
    /// The limit is a whole number of these.
    pub(crate) step_ms: u64,
    /// The result holds until a file below this folder changes.
    pub(crate) root: PathBuf,
}

impl TimeDerivation {
    /// The limit, given the slowest run of a submission that must not time out.
    pub(crate) fn time_ms(&self, slowest_ms: f64) -> u64 {
        let steps = (slowest_ms * self.multiplier / self.step_ms as f64).ceil() as u64;
        steps.max(1) * self.step_ms
    }
}

/// How far from the time limit a problem's own submissions should stay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeMargins {
    /// The limit should be this many times the time of one that must not time out.
    pub(crate) fast: f64,
    /// One that must time out should need this many times the limit.
    pub(crate) slow: f64,
}

/// A file that a problem adds to submissions before they are built, such as a driver or a header.
#[derive(Clone, Debug)]
pub(crate) struct IncludedFile {
    /// A recipe's name or alias. `None` for every language.
    pub(crate) language: Option<String>,
    /// Its path among the submission's files. A source whose stem is `main` becomes the entry point.
    pub(crate) name: PathBuf,
    pub(crate) path: PathBuf,
}
