//! What a problem asks of a submission, apart from right answers.

use std::path::{Path, PathBuf};

use orak_files::{Root, name_of};
use orak_model::{Limits, NamedFiles};

use super::Constants;
use crate::{PlainRules, SampleGrader};

#[derive(Clone, Debug)]
pub struct Terms {
    /// The problem's files are read and named through this.
    pub root: Root,
    pub time: TimeLimit,
    pub margins: Option<TimeMargins>,
    pub memory_mib: u64,
    pub output_mib: u64,
    /// If not, the output limit is raised to leave room for the largest answer.
    pub is_output_limit_stated: bool,
    /// Whether slower languages get more time and memory. A package's limits are exact.
    pub has_allowances: bool,
    pub code_limit_kib: Option<u64>,
    /// These can only raise the usual limits of a build.
    pub build_limits: Option<Limits>,
    /// A submission may only read its working folder.
    pub forbids_writing: bool,
    /// For one run of a generator, or of the solution that gives an answer, if the problem states it.
    pub generator_time_ms: Option<u64>,
    /// The problem's own Python programs are written for PyPy.
    pub prefers_pypy: bool,
    /// For the problem's own programs only.
    pub constants: Constants,
    /// False for a package of BAPCtools', which leaves the jury's submissions as they are.
    pub has_constants_in_submissions: bool,
    /// Whether a file in one of the problem's own programs counts, by its path in that program.
    pub counts_as_present: fn(&Path) -> bool,
    /// Of two with one name, the later is taken.
    pub included: Vec<IncludedFile>,
    /// For an IOI-style task.
    pub harness: Option<Harness>,
    /// Set for plain tests, whose rules it is for the user to state.
    pub plain_rules: Option<PlainRules>,
    /// The grader that the user has named.
    pub sample_grader: Option<SampleGrader>,
}

impl Terms {
    /// For a problem that comes with no package to state any.
    pub const DEFAULT_LIMITS: Limits =
        Limits { time_ms: 2000, memory_mib: 1024, output_mib: super::DIALOGUE_LIMIT_MIB };

    /// These limits, plus each language's allowance, and nothing else.
    pub fn plain(limits: Limits) -> Self {
        Self {
            root: Root::default(),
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
            has_constants_in_submissions: true,
            counts_as_present: |_| true,
            included: Vec::new(),
            harness: None,
            plain_rules: None,
            sample_grader: None,
            margins: None,
        }
    }

    /// The files that a batch submission uses in place of stdin and stdout.
    pub fn named_files(&self) -> NamedFiles {
        match (&self.plain_rules, &self.harness) {
            (Some(rules), _) => rules.files.clone(),
            (None, Some(harness)) => harness.files.clone(),
            (None, None) => NamedFiles::default(),
        }
    }

    pub fn limits_with_time(&self, time_ms: u64) -> Limits {
        Limits { time_ms, memory_mib: self.memory_mib, output_mib: self.output_mib }
    }
}

#[derive(Clone, Debug)]
pub enum TimeLimit {
    Stated {
        ms: u64,
    },
    /// It follows from how long the problem's own submissions take.
    Derived(TimeDerivation),
}

#[derive(Clone, Debug)]
pub struct TimeDerivation {
    pub(crate) multiplier: f64,
    /// The limit is a whole number of these.
    pub step_ms: u64,
    /// The result holds until a file below this folder changes.
    pub root: PathBuf,
}

impl TimeDerivation {
    /// The limit, given the slowest run of a submission that must not time out.
    pub fn time_ms(&self, slowest_ms: f64) -> u64 {
        let steps = (slowest_ms * self.multiplier / self.step_ms as f64).ceil() as u64;
        steps.max(1) * self.step_ms
    }
}

/// How far from the time limit a problem's own submissions should stay.
#[derive(Clone, Copy, Debug)]
pub struct TimeMargins {
    /// The limit should be this many times the time of one that must not time out.
    pub fast: f64,
    /// One that must time out should need this many times the limit.
    pub slow: f64,
}

/// A file that a problem adds to submissions before they are built, such as a driver or a header.
#[derive(Clone, Debug)]
pub struct IncludedFile {
    /// A recipe's name or alias. `None` for every language.
    pub language: Option<String>,
    /// Its path among the submission's files. A source whose stem is `main` becomes the entry point.
    pub name: PathBuf,
    pub path: PathBuf,
}

impl IncludedFile {
    /// For one language, under its own name.
    pub(crate) fn new(language: &str, path: &Path) -> Self {
        Self { language: Some(language.into()), name: name_of(path).into(), path: path.into() }
    }
}

/// How CMS builds and runs a submission, which may be only functions for a driver: a grader or a stub.
#[derive(Clone, Debug, Default)]
pub struct Harness {
    /// The name by which a driver imports the submission.
    pub module: String,
    /// The entry point for each language that has one. They are among the problem's included files.
    pub drivers: Vec<IncludedFile>,
    /// Otherwise a submission in a language with no driver is a whole program.
    pub needs_driver: bool,
    pub files: NamedFiles,
}
