//! A folder of inputs and answers with no problem around it, as online-judge-tools saves them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::detect::JudgeText;
use super::test_folder::tests_in;
use crate::files::{name_of, path_word, shown};
use crate::model::Limits;
use crate::problem::{CommandWords, Terms};
use crate::program::Languages;
use crate::scoring::Objective;
use crate::task::{Protocol, Task, TaskKind, ValidatorSource};
use crate::text::snippet;

const LIMITS: Limits = Limits { time_ms: 2000, memory_mib: 1024, output_mib: 64 };

/// A folder of inputs and answers.
#[derive(Clone, Debug)]
pub struct PlainTests {
    /// As the user named it, which may be a zip.
    pub folder: PathBuf,
    /// Judges each output, in place of a comparison with the answer.
    pub checker: Option<PathBuf>,
    /// The checker's convention, if the user named it.
    pub protocol: Option<Protocol>,
}

impl PlainTests {
    /// `folder` is where the tests really are.
    pub(crate) fn load(&self, folder: &Path, languages: &Languages) -> Result<Task> {
        let checker = self.checker.as_deref().map(|path| self.checker_at(path, languages)).transpose()?;
        // Words are compared, and their case matters.
        let arguments = if checker.is_some() { Vec::new() } else { vec!["case_sensitive".to_owned()] };
        let tests = tests_in(folder, &arguments)?;
        for test in tests.all_tests() {
            ensure!(
                test.answer.is_some() || checker.is_some(),
                "{}: the test `{}` has no .out or .ans file; add one, or give --checker or --interactor",
                shown(&self.folder),
                test.name
            );
        }
        let name = snippet(name_of(&self.folder.canonicalize()?), 100);
        Ok(Task {
            objective: checker.is_some().then_some(Objective::Unstated),
            validator: checker,
            ..Task::new(name, self.words(), Terms::plain(LIMITS), TaskKind::Batch, tests)
        })
    }

    /// testlib and online-judge-tools call a checker alike: `input output answer`, where 0 accepts.
    fn checker_at(&self, path: &Path, languages: &Languages) -> Result<ValidatorSource> {
        path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        let is_kattis = || {
            JudgeText::read(path, languages, false)
                .map(|text| !text.uses_testlib() && text.has_kattis_codes())
        };
        let protocol = match self.protocol {
            Some(Protocol::Kattis) => Protocol::Kattis,
            None if is_kattis()? => Protocol::Kattis,
            Some(Protocol::Testlib | Protocol::CodeJam) | None => Protocol::Testlib,
        };
        Ok(ValidatorSource::new(path.into(), protocol))
    }

    fn words(&self) -> CommandWords {
        let mut words = vec![format!("--tests {}", path_word(&self.folder))];
        words.extend(self.checker.as_ref().map(|path| format!("--checker {}", path_word(path))));
        words.extend(self.protocol.map(|protocol| format!("--protocol {}", protocol.name())));
        CommandWords { for_run: words.clone(), for_replay: words }
    }
}
