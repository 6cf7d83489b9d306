//! A task's own programs, as `orak check` attacks them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_build::{BuildError, Guesses};
use orak_exec::Worker;
use orak_files::extension_of;
use orak_formats::convention::JudgeRole;
use orak_formats::{Convention, OwnProgram, TaskKind, Test, ValidatorSource};
use orak_model::scoring::Worth;
use orak_model::transcript::{Header, Pass};

use super::TaskRunner;
use super::input_validators::InputValidators;
use super::making::build_own;
use super::test_case::TestCase;
use super::validator::Validator;
use crate::problem::{
    Attempt, Facilities, InputJudge, InputRuling, JudgeProfile, JudgingSide, Played, TestingTool,
    usual_start_ms,
};

struct TaskJudge {
    runner: Arc<TaskRunner>,
    /// A copy of the task's validator, or its testing tool. What it does stays out of the report's guesses.
    program: Validator,
}

struct TaskInputJudge {
    runner: Arc<TaskRunner>,
    validators: InputValidators,
}

impl TaskRunner {
    fn test_named(&self, name: &str) -> Result<&Arc<Test>> {
        self.tests_by_name.get(name).with_context(|| format!("{} has no test `{name}`", self.task.name))
    }

    pub(super) fn own_judge(self: Arc<Self>) -> Option<Arc<dyn JudgingSide>> {
        let validator = self.validator.as_ref()?;
        let program = validator.as_if(validator.convention());
        Some(Arc::new(TaskJudge { runner: self, program }))
    }

    /// `None` if one of them cannot run here, since that might be the one to reject an input.
    pub(super) fn own_input_judge(
        self: Arc<Self>,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<Box<dyn InputJudge>>> {
        let validators = InputValidators::build(&self.task, facilities, worker)?;
        if validators.count() == 0 || validators.count() < self.task.input_checks.validators.len() {
            return Ok(None);
        }
        Ok(Some(Box::new(TaskInputJudge { runner: self, validators })))
    }

    /// Builds the testing tool, and finds out on this test how it is called.
    pub(super) fn own_testing_tool(
        self: Arc<Self>,
        test: &str,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<TestingTool>> {
        let Some(path) = &self.task.testing_tool else { return Ok(None) };
        let file = self.task.terms.root.shown(path);
        // Contestants start it with their own Python, whichever the jury's programs are written for.
        let terms =
            orak_formats::Terms { prefers_pypy: extension_of(path) != "py", ..self.task.terms.clone() };
        let built = match build_own(&OwnProgram::new(path.clone()), &terms, &facilities.builder, worker) {
            Ok(built) => built.invocation,
            Err(BuildError::Source(complaint)) => return Ok(Some(TestingTool::Broken { file, complaint })),
            Err(error) => {
                let reason = format!("{:#}", error.into_anyhow());
                return Ok(Some(TestingTool::NotRun { file, reason }));
            }
        };
        let source = ValidatorSource::new(path.clone(), Convention::TESTER);
        let tool = Validator::new(file.clone(), source, JudgeRole::Interactor, built, Guesses::default());
        let made = self.made(self.test_named(test)?, worker)?;
        Ok(Some(match self.find_tester_call(&tool, &made.test, facilities, worker)? {
            Ok(convention) => {
                TestingTool::Ready(Arc::new(TaskJudge { program: tool.as_if(convention), runner: self }))
            }
            Err(reason) => TestingTool::NotRun { file, reason },
        }))
    }
}

impl JudgingSide for TaskJudge {
    fn profile(&self) -> JudgeProfile {
        let task = &self.runner.task;
        let convention = self.program.convention();
        let programs = [&self.program].into_iter().chain(&self.runner.checker);
        let start_ms: f64 = programs.map(|program| usual_start_ms(&program.program)).sum();
        JudgeProfile {
            file: self.program.name.clone(),
            role: if convention.is_tester() { "testing tool" } else { self.program.role.name() },
            start_ms: start_ms * task.most_passes.min(2) as f64,
            is_behind_grader: !task.terms.included.is_empty(),
            must_never_trip: matches!(
                convention,
                Convention::Kattis | Convention::Cms | Convention::CmsMeasure | Convention::CmsUnscored
            ),
            ignores_the_rest: task.kind != TaskKind::Batch && convention != Convention::Kattis,
            is_informal: false,
        }
    }

    fn hear(&self, header: &Header, recorded: Option<&[Pass]>, attempt: &mut Attempt<'_>) -> Result<Played> {
        let made = self.runner.made(self.runner.test_named(&header.case)?, attempt.worker)?;
        let mut test = made.test.clone();
        if self.program.convention().is_tester() {
            // A testing tool only accepts or rejects, whatever the test is worth.
            test = Arc::new(Test { worth: Worth::Ignored, ..Test::clone(&test) });
        }
        let case = TestCase::new(self.runner.clone(), test);
        case.judge_by(Some(&self.program), attempt, recorded)
    }
}

impl InputJudge for TaskInputJudge {
    fn file(&self) -> String {
        let task = &self.runner.task;
        let path = match &task.input_checks.validators[..] {
            [only] => Some(only.path.as_path()),
            several => several.first().and_then(|first| first.path.parent()),
        };
        task.terms.root.shown(path.unwrap_or(&task.terms.root))
    }

    fn start_ms(&self) -> f64 {
        self.validators.programs().map(usual_start_ms).fold(0.0, f64::max)
    }

    fn runs_for(&self, test: &str) -> usize {
        self.runner.tests_by_name.get(test).map_or(0, |test| self.validators.calls(test).len())
    }

    fn hear(&self, input: &Path, test: &str, time_ms: u64, worker: &mut Worker) -> Result<InputRuling> {
        self.validators.rule_on(input, self.runner.test_named(test)?, time_ms, worker)
    }
}
