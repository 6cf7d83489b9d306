//! An interactor and a folder of tests, with no package around them.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_files::{Root, name_of, shown};
use orak_model::Wiring;
use orak_model::scoring::Objective;
use orak_model::text::snippet;

use super::own_judge::{TESTERS, VerdictFlags};
use super::test_folder;
use crate::{Communication, Convention, Task, TaskKind, Terms, ValidatorSource, test_set_group};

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
    /// How to read its verdict.
    pub verdicts: VerdictFlags,
    /// The name of its language, where its extension does not tell.
    pub language: Option<String>,
    /// How often the contestant runs on one test: at most so often if the interactor follows the Kattis
    /// convention, and exactly so often if it follows testlib's. `None` is once.
    pub passes: Option<NonZeroU8>,
}

impl BareInteractor {
    /// The conventions that it may follow, given the user's flags, and the one to take if it shows none.
    fn candidates(&self) -> (Vec<Convention>, Option<Convention>) {
        let code_jam = (vec![Convention::ResultFile, Convention::CodeJam], Some(Convention::CodeJam));
        match self.verdicts.convention {
            Some(Convention::TESTER) => (TESTERS.into(), TESTERS.last().copied()),
            Some(Convention::CodeJam) => code_jam,
            Some(stated) => (vec![stated], None),
            None if self.checker.is_some() => (vec![Convention::Testlib], None),
            None if !self.test_sets.is_empty() => code_jam,
            None if self.most_passes() > 1 => (vec![Convention::Kattis, Convention::Testlib], None),
            // A tester that is called as an interactor may reject too, so it comes before testlib.
            None => {
                let all =
                    [&[Convention::Kattis], &TESTERS[..], &[Convention::Testlib, Convention::Tlx]].concat();
                (all, self.verdicts.no_controls.then_some(Convention::Testlib))
            }
        }
    }

    fn most_passes(&self) -> usize {
        self.passes.map_or(1, |passes| passes.get().into())
    }

    fn refuse_misfits(&self, candidates: &[Convention]) -> Result<()> {
        let all_are = |fitting: &[Convention]| candidates.iter().all(|candidate| fitting.contains(candidate));
        ensure!(
            self.checker.is_none() || all_are(&[Convention::Testlib]),
            "--checker goes with the testlib protocol only"
        );
        ensure!(
            self.most_passes() == 1 || all_are(&[Convention::Kattis, Convention::Testlib]),
            "--passes goes with the kattis and testlib protocols only"
        );
        ensure!(
            !all_are(&[Convention::Scorer]),
            "--protocol scorer is for a --checker; a tester needs --protocol tester"
        );
        let needs_input =
            |own: &Convention| own.is_tester() || matches!(own, Convention::Cms | Convention::Sio2);
        ensure!(
            self.test_sets.is_empty() || !candidates.iter().any(needs_input),
            "--test-set does not go with this --protocol, which needs --tests"
        );
        Ok(())
    }

    /// `root` has the folder of its tests, if there is one, unpacked if they came in a zip.
    pub fn load(&self, root: Root, is_source: &dyn Fn(&Path) -> bool) -> Result<Task> {
        let (candidates, fallback) = self.candidates();
        self.refuse_misfits(&candidates)?;
        let mut interactor = self.verdicts.judge_at(&self.interactor, candidates, fallback)?;
        if let Some(checker) = &self.checker {
            checker.metadata().with_context(|| format!("cannot read {}", shown(checker)))?;
        }
        interactor.language.clone_from(&self.language);
        let mut all_tests = test_set_group(&self.test_sets);
        let mut warnings = Vec::new();
        if self.tests.is_some() {
            let (tests, warning) = test_folder::read(&root, &[], is_source)?;
            tests.into_iter().for_each(|test| all_tests.append_by_name(test));
            warnings.extend(warning);
        }
        let kind = match interactor.convention {
            Convention::Cms | Convention::Sio2 => {
                TaskKind::Communication(Communication::new(1, Some(Wiring::Stdio)))
            }
            _ => TaskKind::Interactive,
        };
        // The checker gives the final verdict, so `--accept-if` is about its output.
        let checker = self.checker.clone().map(|path| ValidatorSource {
            accept_if: interactor.accept_if.take(),
            ..ValidatorSource::new(path, Convention::Testlib)
        });
        let name = snippet(name_of(&self.interactor), 100);
        Ok(Task {
            most_passes: self.most_passes(),
            objective: Some(Objective::Unstated),
            validator: Some(interactor),
            checker,
            warnings,
            ..Task::new(name, Terms { root, ..Terms::plain(Terms::DEFAULT_LIMITS) }, kind, all_tests)
        })
    }
}
