//! A folder of inputs and answers with no problem around it, as online-judge-tools saves them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use orak_files::{Root, name_of, real_path};
use orak_model::Limits;
use orak_model::scoring::Objective;
use orak_model::text::snippet;

use super::cms::model_solution;
use super::own_judge::VerdictFlags;
use super::test_folder;
use crate::{Convention, Group, Origin, PlainRules, SampleGrader, Task, TaskKind, Terms, ValidatorSource};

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
    /// `root` is where the tests really are, if it has any. `reference` gives the answers that they lack.
    pub fn load(
        &self,
        root: Root,
        reference: Option<&Path>,
        is_source: &dyn Fn(&Path) -> bool,
    ) -> Result<Task> {
        self.rules.check()?;
        let checker = self.checker.as_deref().map(|path| self.checker_at(path)).transpose()?;
        let arguments = if checker.is_some() { Vec::new() } else { self.rules.validator_arguments() };
        let mut task = Task {
            objective: checker.is_some().then_some(Objective::Unstated),
            validator: checker,
            ..Task::new("tests".into(), Terms::plain(LIMITS), TaskKind::Batch, Group::default())
        };
        task.terms.plain_rules = Some(self.rules.clone());
        if task.validator.is_none() && self.verdicts.accept_if.is_some() {
            task.terms.sample_grader =
                Some(SampleGrader::accepting(self.verdicts.pattern()?, !self.verdicts.no_controls));
        }
        if let Some(named) = &self.folder {
            let (mut tests, warning) = test_folder::read(&root, &arguments, is_source)?;
            task.name = snippet(name_of(&real_path(named)?), 100);
            if let Some(reference) = reference {
                let solution = model_solution(reference.into());
                for test in tests.iter_mut().filter(|test| test.answer.is_none()) {
                    test.making.answer = vec![Origin::Solved(solution.clone())];
                }
            } else if task.validator.is_none() && self.verdicts.accept_if.is_none() {
                // Inputs with no answer come last, so that they do not keep the others from their verdicts.
                tests.sort_by_key(|test| test.answer.is_none());
            }
            tests.into_iter().for_each(|test| task.tests.append_by_name(test));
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
