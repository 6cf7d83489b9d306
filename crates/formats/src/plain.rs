//! A folder of inputs and answers with no problem around it, as online-judge-tools saves them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use orak_files::{Root, name_of, real_path};
use orak_model::Limits;
use orak_model::scoring::Objective;
use orak_model::text::snippet;

use super::own_judge::VerdictFlags;
use super::test_folder::TestFolder;
use crate::{Convention, Group, PlainRules, Task, TaskKind, Terms, ValidatorSource};

const LIMITS: Limits = Limits { output_mib: 64, ..Terms::DEFAULT_LIMITS };

/// Inputs and answers, and what the user says about them.
#[derive(Clone, Debug, Default)]
pub struct PlainTests {
    /// As the user named it, which may be a zip. `None` if a generator or `--input` gives the tests.
    pub folder: Option<PathBuf>,
    /// Judges each output, in place of a comparison with the answer.
    pub checker: Option<PathBuf>,
    /// How to read the checker's verdict.
    pub verdicts: VerdictFlags,
    pub rules: PlainRules,
}

impl PlainTests {
    /// `root` is where the tests really are, if it has any.
    pub fn load(&self, root: Root, is_source: &dyn Fn(&Path) -> bool) -> Result<Task> {
        self.rules.check()?;
        let checker = self.checker.as_deref().map(|path| self.checker_at(path)).transpose()?;
        let arguments = if checker.is_some() { Vec::new() } else { self.rules.validator_arguments() };
        let mut task = Task {
            objective: checker.is_some().then_some(Objective::Unstated),
            validator: checker,
            ..Task::new("tests".into(), Terms::plain(LIMITS), TaskKind::Batch, Group::default())
        };
        task.terms.plain_rules = Some(self.rules.clone());
        if let Some(named) = &self.folder {
            let TestFolder { tests, warning } = TestFolder::read(&root, &arguments, is_source)?;
            for test in tests.all_tests() {
                ensure!(
                    test.answer.is_some() || task.validator.is_some(),
                    "the test `{}` has no .out or .ans file; add one, or give --checker or --interactor",
                    test.name
                );
            }
            task.name = snippet(name_of(&real_path(named)?), 100);
            task.tests = tests;
            task.warnings.extend(warning);
        }
        task.terms.root = root;
        Ok(task)
    }

    /// testlib and online-judge-tools call a checker alike: `input output answer`, where 0 accepts.
    fn checker_at(&self, path: &Path) -> Result<ValidatorSource> {
        let usual = Convention::Testlib;
        match self.verdicts.convention {
            None => self.verdicts.judge_at(path, vec![Convention::Kattis, usual], Some(usual)),
            Some(Convention::Tester { .. }) => {
                bail!("a tester is given with --interactor, not with --checker")
            }
            Some(stated) => self.verdicts.judge_at(path, vec![stated], None),
        }
    }
}
