//! The arguments of a judging program that is given files.

use std::ffi::OsString;
use std::path::Path;

use super::{Convention, JudgeRole, TesterCall};

/// The files of one test, by the paths under which the program finds them.
pub struct CallFiles<'a> {
    pub input: Option<&'a Path>,
    pub answer: Option<&'a Path>,
    /// What a checker reads, and an interactor writes for it.
    pub output: &'a Path,
    pub feedback: &'a Path,
    pub result: &'a Path,
    /// An empty file, for an input or an answer that the test lacks.
    pub nothing: &'a Path,
}

impl Convention {
    /// `own` are the test's own arguments. A tester's command and a manager's pipes are still to be added.
    pub fn arguments(self, role: JudgeRole, files: &CallFiles<'_>, own: &[String]) -> Vec<OsString> {
        let input = files.input.unwrap_or(files.nothing);
        let answer = files.answer.unwrap_or(files.nothing);
        let paths = match (self, role) {
            (_, JudgeRole::Manager) | (Self::Script { .. }, _) => Vec::new(),
            (Self::Kattis, _) => vec![input, answer, files.feedback],
            (Self::Tester { call: Some(TesterCall::FileFlag), .. }, _) => vec![Path::new("-f"), input],
            (Self::Tester { call: Some(TesterCall::FileFirst), .. }, _) => vec![input],
            (Self::Tester { .. }, _) => Vec::new(),
            (Self::Scorer, _) => vec![input, files.output],
            (Self::Cms | Self::CmsMeasure | Self::Tlx, JudgeRole::Checker) => {
                vec![input, answer, files.output]
            }
            (_, JudgeRole::Checker | JudgeRole::Validator) => vec![input, files.output, answer],
            (Self::Testlib | Self::TestlibPercent, JudgeRole::Interactor) => {
                [input, files.output].into_iter().chain(files.answer).collect()
            }
            (_, JudgeRole::Interactor) => files.input.into_iter().collect(),
        };
        let mut arguments: Vec<OsString> = paths.into_iter().map(Into::into).collect();
        arguments.extend(own.iter().map(Into::into));
        if self == Self::ResultFile {
            arguments.push(files.result.into());
        }
        arguments
    }
}
