//! A task with its programs built.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use orak_build::Builder;
use orak_exec::{Invocation, Worker};
use orak_files::stem_of;
use orak_formats::convention::JudgeRole;
use orak_formats::{Convention, Example, OwnProgram, Task, TaskKind, Terms, Test, ValidatorSource};
use orak_model::text::snippet;
use orak_model::transcript::Transcript;
use orak_model::{Ruling, Verdict};

use super::comparison::try_graders_pattern;
use super::equal_tests::equal_tests;
use super::grader::TaskScoring;
use super::inputs::SealedInputs;
use super::making::{TestMaker, build_own, built_or_defect};
use super::stub_wiring::StubWirings;
use super::test_case::TestCase;
use super::test_checks::find_flaws;
use super::test_files::{TestFiles, fit_output_limit, warning_of_open_tests};
use super::validator::Validator;
use crate::problem::{
    Attempt, Audit, Case, Clues, Facilities, FileFlaw, InputJudge, JudgingSide, Misfit, Package, Plan,
    Played, Problem, ProblemKind, Scoring, Selection, TestingTool,
};

pub struct TaskRunner {
    pub(super) task: Task,
    pub(super) tests_by_name: HashMap<Arc<str>, Arc<Test>>,
    /// `None` for the default validator.
    pub(super) validator: Option<Validator>,
    pub(super) checker: Option<Validator>,
    pub(super) inputs: SealedInputs,
    pub(super) stub_wirings: StubWirings,
    test_files: TestFiles,
    pub(super) maker: TestMaker,
    /// Gives its arguments to each test that is generated or given by the user.
    pub(super) template: Test,
    scoring: Option<TaskScoring>,
    /// Whether the user has named a reference for plain tests that all have their answers.
    has_idle_reference: bool,
    pub(super) defect: Option<String>,
}

impl TaskRunner {
    /// Builds the task's own programs, apart from those that make tests.
    /// If the task is at fault, that is the runner's defect.
    pub fn prepare(task: Task, facilities: &Facilities) -> Result<Self> {
        try_graders_pattern(&task.terms)?;
        let open_tests = warning_of_open_tests(&task, &facilities.options.allow_read);
        for warning in task.warnings.iter().chain(&open_tests) {
            facilities.warnings.add(warning);
        }
        for guess in &task.guesses {
            facilities.builder.guesses.add(guess.clone());
        }
        let mut runner = Self {
            test_files: TestFiles::check(&task)?,
            tests_by_name: tests_by_name(&task),
            template: super::fresh::template_of(&task),
            maker: TestMaker::new(facilities),
            stub_wirings: StubWirings::new(&task.name, &facilities.builder.guesses),
            scoring: None,
            has_idle_reference: facilities.options.reference.is_some()
                && task.terms.plain_rules.is_some()
                && task.tests.all_tests().iter().all(|test| test.answer.is_some()),
            task,
            validator: None,
            checker: None,
            inputs: SealedInputs::default(),
            defect: None,
        };
        facilities.workers.at_one(|worker| {
            facilities.enter_sandbox(worker)?;
            if let Some(source) = runner.task.validator.clone() {
                let role = match runner.task.kind {
                    TaskKind::Batch if is_packages_validator(&source) => JudgeRole::Validator,
                    TaskKind::Batch => JudgeRole::Checker,
                    TaskKind::Interactive | TaskKind::InteractiveThenBatch => JudgeRole::Interactor,
                    TaskKind::Communication(_) => JudgeRole::Manager,
                };
                runner.validator = runner.build_validator(source, role, facilities, worker)?;
            }
            if let Some(source) = runner.task.checker.clone() {
                runner.checker = runner.build_validator(source, JudgeRole::Checker, facilities, worker)?;
            }
            let mut grader = None;
            if let Some(path) = runner.task.grader.clone() {
                let is_folder = path.is_dir();
                let built = runner.build(&OwnProgram::new(path), "grader", &facilities.builder, worker)?;
                grader = if is_folder { built.map(Invocation::in_own_folder) } else { built };
            }
            runner.scoring = runner.task.scheme().map(|scheme| TaskScoring { scheme: scheme.into(), grader });
            Ok(())
        })?;
        if let Some(warning) = fit_output_limit(&mut runner.task) {
            facilities.warnings.add(warning);
        }
        Ok(runner)
    }

    /// Whether an output can be judged only by comparing it with an answer.
    pub(super) fn needs_answers(&self) -> bool {
        let grader = self.task.terms.sample_grader.as_ref();
        self.task.validator.is_none() && grader.is_none_or(|grader| grader.accept_if.is_none())
    }

    fn build_validator(
        &mut self,
        source: ValidatorSource,
        role: JudgeRole,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<Validator>> {
        let built = self.build(&source.program(), role.name(), &facilities.builder, worker)?;
        let Some(mut invocation) = built else { return Ok(None) };
        if source.path.is_dir() && !source.sees_submission {
            invocation = invocation.in_own_folder();
        }
        invocation.ignores_crash_reports = facilities.options.statements.ignores_crash_reports;
        let name = self.task.terms.root.shown(&source.path);
        Ok(Some(Validator::new(name, source, role, invocation, facilities.builder.guesses.clone())))
    }

    /// `None` if it does not build, which is then noted as the defect.
    fn build(
        &mut self,
        program: &OwnProgram,
        role: &str,
        builder: &Builder,
        worker: &mut Worker,
    ) -> Result<Option<Invocation>> {
        let name = format!("the {role} {}", self.task.terms.root.shown(&program.path));
        match built_or_defect(build_own(program, &self.task.terms, builder, worker), &name)? {
            Ok(built) => Ok(Some(built.invocation)),
            Err(defect) => {
                self.defect = Some(defect);
                Ok(None)
            }
        }
    }

    /// The test that a transcript was recorded on. A typed dialogue goes by its file's name.
    fn recorded_test(self: Arc<Self>, transcript: &Transcript, path: &Path) -> Result<TestCase> {
        if let Some(generated) = self.test_beside(path, transcript) {
            return Ok(TestCase::new(self, generated.into()));
        }
        let recorded = &transcript.header.case;
        let stem = stem_of(path);
        let test = if recorded.is_empty() {
            self.task.tests.all_tests().into_iter().find(|test| test.name.rsplit('/').next() == Some(&stem))
        } else {
            self.tests_by_name.get(recorded.as_str())
        };
        let test = test.cloned().with_context(|| {
            let wanted = if recorded.is_empty() { &stem } else { recorded };
            format!("{} has no test `{}`", self.task.name, snippet(wanted, 100))
        })?;
        Ok(TestCase::new(self, test))
    }
}

pub(super) fn tests_by_name(task: &Task) -> HashMap<Arc<str>, Arc<Test>> {
    task.tests.all_tests().into_iter().map(|test| (test.name.clone(), test.clone())).collect()
}

fn is_packages_validator(source: &ValidatorSource) -> bool {
    match &source.trial {
        Some(trial) => trial.fallback == Some(Convention::Kattis),
        None => source.convention == Convention::Kattis,
    }
}

impl Problem for TaskRunner {
    fn name(&self) -> &str {
        &self.task.name
    }

    fn terms(&self) -> &Terms {
        &self.task.terms
    }

    fn kind(&self) -> ProblemKind<'_> {
        self.task.package.as_deref().map_or(ProblemKind::Flags, ProblemKind::Package)
    }

    fn plan(self: Arc<Self>, selection: &Selection, _seed: u64) -> Result<Plan> {
        selection.refuse_other_cases(self.name())?;
        let reason = "--reference has nothing to do: every test has an answer; add --generator or --input";
        ensure!(!self.has_idle_reference, Misfit(reason.into()));
        let tests = self.task.tests.all_tests().into_iter();
        Ok(Plan::of(tests.map(|test| TestCase::new(self.clone(), test.clone()))))
    }

    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        path: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        if let Some(defect) = &self.defect {
            return Ok(Played::new(Ruling::new(Verdict::Je, defect), transcript.header, transcript.passes));
        }
        self.recorded_test(&transcript, path)?.review(attempt, transcript)
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>> {
        Ok(Arc::new(self.recorded_test(&transcript, path)?))
    }

    fn clues(&self, played: &Played) -> Clues {
        let test = self.tests_by_name.get(played.transcript.header.case.as_str());
        test.map(|test| self.clues_of_test(&self.maker.as_last_made(test), played)).unwrap_or_default()
    }

    fn fingerprint(&self) -> Result<String> {
        self.hash_of_contents()
    }

    fn package(self: Arc<Self>) -> Option<Arc<dyn Package>> {
        Some(self)
    }

    fn judging_side(self: Arc<Self>) -> Option<Arc<dyn JudgingSide>> {
        self.own_judge()
    }

    fn scoring(&self) -> Option<&dyn Scoring> {
        Some(self.scoring.as_ref()?)
    }

    fn defect(&self) -> Option<&str> {
        self.defect.as_deref()
    }
}

impl Package for TaskRunner {
    fn examples(&self) -> Result<Option<&[Example]>> {
        match &self.task.examples {
            None => Ok(None),
            Some(Ok(examples)) => Ok(Some(examples)),
            Some(Err(error)) => Err(anyhow!("{error:#}")),
        }
    }

    fn keep_tests_from(&self, submission: &Path) -> Result<()> {
        self.test_files.keep_out_of(submission, &self.task.terms.root)
    }

    fn audit(self: Arc<Self>, audit: &Audit<'_>) -> Result<Vec<FileFlaw>> {
        if self.defect.is_some() { Ok(Vec::new()) } else { find_flaws(&self, audit) }
    }

    fn inputs(&self) -> Vec<(Arc<str>, PathBuf)> {
        let made = self.task.tests.all_tests().into_iter().map(|test| self.maker.as_last_made(test));
        made.filter_map(|test| Some((test.name.clone(), test.input.clone()?))).collect()
    }

    fn equal_tests(&self) -> Vec<Vec<String>> {
        equal_tests(self)
    }

    fn input_judge(
        self: Arc<Self>,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<Box<dyn InputJudge>>> {
        self.own_input_judge(facilities, worker)
    }

    fn testing_tool(
        self: Arc<Self>,
        test: &str,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<TestingTool>> {
        self.own_testing_tool(test, facilities, worker)
    }
}
