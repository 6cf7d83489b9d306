//! An interactor and a folder of tests, with no package around them.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::codejam;
use super::detect::JudgeText;
use super::test_folder::tests_in;
use crate::files::{name_of, path_word, shown};
use crate::model::Limits;
use crate::problem::{CommandWords, Terms};
use crate::program::Languages;
use crate::scoring::Objective;
use crate::task::{
    DIALOGUE_LIMIT_MIB, Protocol, Task, TaskKind, ValidatorSource, VerdictChannel, test_set_group,
};
use crate::text::{shell_word, snippet};

const LIMITS: Limits = Limits { time_ms: 2000, memory_mib: 1024, output_mib: DIALOGUE_LIMIT_MIB };

/// An interactor and its tests, with no package around them.
#[derive(Clone, Debug)]
pub struct BareInteractor {
    /// A source, a folder that is one program, or an executable.
    pub interactor: PathBuf,
    /// The folder of its tests.
    pub tests: Option<PathBuf>,
    /// Cases that are one argument each, as Code Jam's test sets are.
    pub test_sets: Vec<String>,
    /// A testlib checker to run after it has accepted.
    pub checker: Option<PathBuf>,
    /// Its convention. `None` has it detected from the source.
    pub protocol: Option<Protocol>,
    /// The name of its language, where its extension does not tell.
    pub language: Option<String>,
    /// How often the contestant runs on one test: at most so often if the interactor follows the Kattis
    /// convention, and exactly so often if it follows testlib's. `None` is once.
    pub passes: Option<NonZeroU8>,
    /// Says that it starts the solution itself, where its source does not show that.
    pub is_tester: bool,
}

impl BareInteractor {
    fn words(&self) -> Vec<String> {
        let paths = [
            ("--interactor", Some(&self.interactor)),
            ("--tests", self.tests.as_ref()),
            ("--checker", self.checker.as_ref()),
        ];
        let mut words: Vec<String> = paths
            .into_iter()
            .filter_map(|(flag, path)| Some(format!("{flag} {}", path_word(path?))))
            .collect();
        words.extend(self.test_sets.iter().map(|set| format!("--test-set {}", shell_word(set))));
        words.extend(self.protocol.map(|protocol| format!("--protocol {}", protocol.name())));
        words.extend(self.is_tester.then(|| "--protocol tester".into()));
        words.extend(self.language.iter().map(|name| format!("--interactor-lang {}", shell_word(name))));
        words.extend(self.passes.map(|passes| format!("--passes {passes}")));
        words
    }

    /// The interactor with its convention. What the user's flags imply outranks any guess from its source.
    fn source(&self, languages: &Languages) -> Result<ValidatorSource> {
        let read = || JudgeText::read(&self.interactor, languages, self.language.is_some());
        let of = |protocol| match protocol {
            Protocol::CodeJam => codejam::judge_at(self.interactor.clone()),
            _ => Ok(ValidatorSource::new(self.interactor.clone(), protocol)),
        };
        let as_tester = |text: &JudgeText| ValidatorSource {
            verdict_channel: VerdictChannel::Log(text.tester_style()),
            ..ValidatorSource::new(self.interactor.clone(), Protocol::CodeJam)
        };
        if self.is_tester {
            return Ok(as_tester(&read()?));
        } else if let Some(protocol) = self.protocol {
            return of(protocol);
        } else if self.checker.is_some() {
            return of(Protocol::Testlib);
        } else if !self.test_sets.is_empty() {
            return of(Protocol::CodeJam);
        }
        let text = read()?;
        if text.uses_testlib() {
            of(Protocol::Testlib)
        } else if text.starts_the_solution() {
            Ok(as_tester(&text))
        } else if text.has_kattis_codes() {
            of(Protocol::Kattis)
        } else {
            bail!(
                "cannot tell which convention {} follows: set --protocol to testlib, kattis, codejam or tester",
                shown(&self.interactor)
            )
        }
    }

    /// `tests` is the folder of its tests, unpacked if they came in a zip.
    /// `languages` tell which files are sources, where the convention must be detected.
    pub(crate) fn load(&self, tests: Option<&Path>, languages: &Languages) -> Result<Task> {
        for path in [&self.interactor].into_iter().chain(&self.checker) {
            path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        }
        let mut all_tests = test_set_group(&self.test_sets);
        if let Some(folder) = tests {
            all_tests.members.extend(tests_in(folder, &[])?.members);
        }
        let mut interactor = self.source(languages)?;
        interactor.language = self.language.clone().or(interactor.language);
        let protocol = interactor.protocol;
        ensure!(
            self.checker.is_none() || protocol == Protocol::Testlib,
            "--checker goes with the testlib protocol only"
        );
        let most_passes = self.passes.map_or(1, |passes| passes.get().into());
        ensure!(
            most_passes == 1 || protocol != Protocol::CodeJam,
            "--passes goes with the kattis and testlib protocols only"
        );
        if let Some(name) = &self.language {
            languages.named(name).context("--interactor-lang")?;
        }
        let name = snippet(name_of(&self.interactor), 100);
        let words = CommandWords { for_run: self.words(), for_replay: self.words() };
        Ok(Task {
            most_passes,
            objective: Some(Objective::Unstated),
            validator: Some(interactor),
            checker: self.checker.clone().map(|path| ValidatorSource::new(path, protocol)),
            ..Task::new(name, words, Terms::plain(LIMITS), TaskKind::Interactive, all_tests)
        })
    }
}
