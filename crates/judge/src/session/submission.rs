//! One submission to one problem.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use orak_files::{fingerprint, name_of};
use orak_formats::Example;
use orak_model::results::Expectation;
use orak_model::text::shell_word;
use orak_model::{LARGEST_SOURCE_MIB, Limits};

use super::discover::FoundSource;
use super::time_limit::TimedProblem;
use crate::problem::{Contestant, Plan, Problem};

/// Why a submission is being played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Judging,
    /// Its cases are transcripts, all of which are to be played.
    Replaying,
    /// To derive a time limit: all cases, under a generous limit, with nothing saved or shown.
    Timing,
}

#[derive(Clone)]
pub(super) struct Submission {
    pub(super) problem: Arc<dyn Problem>,
    /// As the report calls its problem.
    pub(super) problem_name: String,
    /// Under `--problems`, its problem's entry in that folder.
    pub(super) problem_place: Option<PathBuf>,
    pub(super) problem_limits: Limits,
    /// Why the problem has no time limit, if it has none.
    pub(super) timing_fault: Option<String>,
    pub(super) contestant: Contestant,
    /// As reports call it.
    pub(super) name: String,
    pub(super) plan: Plan,
    pub(super) purpose: Purpose,
    pub(super) expectation: Option<Expectation>,
    /// Set for one of the problem's own submissions.
    pub(super) example: Option<Example>,
    identity: OnceLock<String>,
    source_digest: OnceLock<Option<String>>,
}

impl Submission {
    pub(super) fn new(timed: &TimedProblem, contestant: Contestant, plan: &Plan) -> Self {
        let name = match &contestant {
            Contestant::Reference => "reference".into(),
            Contestant::File(path) => timed.problem.terms().root.shown(path),
            Contestant::Command(words) => words.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        };
        Self {
            problem: timed.problem.clone(),
            problem_name: timed.problem.name().into(),
            problem_place: None,
            problem_limits: timed.limits,
            timing_fault: timed.fault.clone(),
            contestant,
            name,
            plan: plan.clone(),
            purpose: Purpose::Judging,
            expectation: None,
            example: None,
            identity: OnceLock::new(),
            source_digest: OnceLock::new(),
        }
    }

    pub(super) fn of_source(timed: &TimedProblem, source: FoundSource, plan: &Plan) -> Self {
        Self { name: source.name, ..Self::new(timed, Contestant::File(source.path), plan) }
    }

    /// Leaves `expectation` unset, as only `orak check` holds an example to it.
    pub(super) fn of_example(timed: &TimedProblem, example: &Example, plan: &Plan) -> Self {
        Self {
            example: Some(example.clone()),
            ..Self::new(timed, Contestant::File(example.path.clone()), plan)
        }
    }

    /// The same contestant under the same limits, with nothing expected of it.
    pub(super) fn on_other_tests(&self, problem: Arc<dyn Problem>, plan: &Plan) -> Self {
        Self { problem, plan: plan.clone(), expectation: None, ..self.clone() }
    }

    /// Its file or folder. `None` for a command or a reference solver.
    pub(super) fn source(&self) -> Option<&Path> {
        if let Contestant::File(path) = &self.contestant { Some(path) } else { None }
    }

    /// The language that its problem states for it.
    pub(super) fn stated_language(&self) -> Option<&str> {
        self.example.as_ref()?.language.as_deref()
    }

    /// A hash of its name and its source.
    pub(super) fn identity(&self) -> &str {
        self.identity.get_or_init(|| {
            let root = &self.problem.terms().root;
            let files = match &self.contestant {
                Contestant::File(path) if path.is_dir() => root.walk(path).unwrap_or_default(),
                Contestant::File(path) => vec![path.clone()],
                _ => Vec::new(),
            };
            let contents = files
                .iter()
                .filter(|file| file.is_file())
                .filter_map(|file| root.read_at_most(file, LARGEST_SOURCE_MIB).ok());
            fingerprint(contents.chain([self.name.clone().into_bytes()]))
        })
    }

    /// A hash of its source alone or, for a command, of its words and the files that they name.
    pub(super) fn source_digest(&self) -> Option<&str> {
        let digest = self.source_digest.get_or_init(|| match &self.contestant {
            Contestant::File(path) if path.is_file() || path.is_dir() => {
                self.problem.terms().root.fingerprint_of_contents(path).ok()
            }
            Contestant::Command(words) => {
                let files = words.iter().map(PathBuf::from).filter(|path| path.is_file());
                let contents = files.filter_map(|file| orak_files::sha256_of_file(&file).ok());
                Some(fingerprint(contents.chain([self.name.clone()])))
            }
            _ => None,
        });
        digest.as_deref()
    }

    /// A short name for the folder of its transcripts.
    pub(super) fn file_name(&self) -> String {
        match &self.contestant {
            Contestant::Reference => self.name.clone(),
            Contestant::File(path) => name_of(path),
            Contestant::Command(_) => "command".into(),
        }
    }
}
