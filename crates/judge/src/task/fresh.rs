//! Tests that are made during a run, in place of a task's own: what they need beside their input.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use orak_build::{BuildError, Program};
use orak_exec::{Worker, interrupt};
use orak_files::read_at_most;
use orak_formats::{Convention, Making, Origin, OwnProgram, Task, TaskKind, Test};
use orak_model::results::Expected;
use orak_model::scoring::{GroupScoring, Objective, Scheme, ScoredGroup, ScoredPart, Worth};
use orak_model::transcript::{Header, Pass, Transcript};
use orak_model::{Ruling, Verdict};
use tempfile::TempDir;

use super::TaskRunner;
use super::feedback::TOUT;
use super::given_input::is_given_case;
use super::grader::TaskScoring;
use super::input_validators::InputValidators;
use super::making::{build_own, run_solution};
use super::test_case::{LARGEST_TEST_MIB, TestCase};
use crate::problem::{
    Attempt, Case, CaseDetail, Clues, Facilities, Package, Played, Problem, is_native_source,
};

const INPUT: &str = "in";
const ANSWER: &str = "ans";

/// Makes whole tests of inputs, and judges on them.
pub(crate) struct FreshTests {
    pub(crate) runner: Arc<TaskRunner>,
    validators: InputValidators,
    answers: AnswerSource,
    /// What messages call one of the tests.
    subject: &'static str,
}

/// Where a fresh test's answer comes from.
enum AnswerSource {
    /// The test has none, and nothing else judges the output.
    Missing,
    /// The validator gets an empty file, or none if the task's own tests have none.
    Blank,
    /// As in interactive problems whose interactor reads its test from either file.
    CopyOfInput,
    Solved(PathBuf, Box<Program>),
}

/// One test, whose files last as long as it does.
pub(crate) struct FreshTest {
    folder: TempDir,
    test: Arc<Test>,
    /// Why it cannot be used, if it cannot.
    pub(crate) objection: Option<String>,
}

impl FreshTest {
    /// Where its input is to be written.
    pub(crate) fn input(&self) -> PathBuf {
        self.folder.path().join("test").with_extension(INPUT)
    }

    fn answer(&self) -> PathBuf {
        self.input().with_extension(ANSWER)
    }
}

impl CaseDetail for FreshTest {
    /// Those of its files that exist.
    fn files(&self) -> Vec<PathBuf> {
        [self.input(), self.answer()].into_iter().filter(|file| file.is_file()).collect()
    }
}

pub(super) fn test_folder() -> Result<TempDir> {
    TempDir::with_prefix("orak-test-").context("cannot make a test's folder")
}

/// A task's last test without its files. Its arguments are usually those for the widest limits.
pub(super) fn template_of(task: &Task) -> Test {
    let mut last = task.tests.all_tests().last().map(|test| Test::clone(test)).unwrap_or_default();
    if task.objective.is_some_and(Objective::is_unstated) && task.package.is_none() {
        last.worth = Worth::Unstated;
    }
    if let (Some(rules), None) = (&task.terms.plain_rules, &task.validator) {
        last.validator_arguments = rules.validator_arguments();
    }
    Test {
        input: None,
        answer: None,
        making: Making::default(),
        sample_dialogue: None,
        original: None,
        ..last
    }
}

impl TaskRunner {
    /// The test whose files were saved beside a transcript, if it has any.
    pub(crate) fn test_beside(&self, path: &Path, transcript: &Transcript) -> Option<Test> {
        let beside = |extension| {
            let file = std::path::absolute(path.with_extension(extension)).ok()?;
            file.symlink_metadata().ok()?.is_file().then_some(file)
        };
        let case = transcript.header.case.trim_start_matches("recorded/");
        if transcript.header.draws.is_none() && !is_given_case(case) {
            return None;
        }
        let name = format!("recorded/{case}").into();
        Some(Test { name, input: Some(beside(INPUT)?), answer: beside(ANSWER), ..self.template.clone() })
    }
}

impl FreshTests {
    /// Builds the task's programs.
    pub(crate) fn prepare(task: Task, facilities: &Facilities) -> Result<Self> {
        let last = task.tests.all_tests().last().map(|test| Test::clone(test));
        let mut runner = TaskRunner::prepare(task, facilities)?;
        let answers =
            facilities.workers.at_one(|worker| answers_for(&runner, last.as_ref(), facilities, worker))?;
        let validators =
            facilities.workers.at_one(|worker| InputValidators::build(&runner.task, facilities, worker))?;
        if let Some(flaw) = validators.flaws.first() {
            let file = runner.task.terms.root.shown(&flaw.path);
            runner.defect.get_or_insert(format!("{file}: {}", flaw.message));
        }
        let runner = Arc::new(runner);
        runner.try_judge(facilities)?;
        let subject = if facilities.options.generator.is_some() { "the generated test" } else { "the input" };
        Ok(Self { runner, validators, answers, subject })
    }

    /// Holds the trial of a judge that still awaits one, as its task has no tests. `make` gives some to try.
    pub(crate) fn try_judge(
        &self,
        facilities: &Facilities,
        make: impl Fn(&mut Attempt<'_>) -> Result<Vec<FreshTest>> + Sync,
    ) -> Result<()> {
        if !self.runner.awaits_trial() {
            return Ok(());
        }
        facilities.workers.at_one(|worker| {
            let nobody = Program::default();
            let mut attempt = Attempt::new(worker, &nobody, self.runner.terms().limits_with_time(1000));
            attempt.judge_time_limit = facilities.options.interactor_time_limit;
            let mut made = make(&mut attempt)?;
            made.retain(|fresh| fresh.objection.is_none());
            let tests: Vec<_> = made.iter().map(|fresh| &fresh.test).collect();
            self.runner.hold_trial(&tests, facilities, worker)
        })
    }

    /// How the cases of these names add up, if the judge is that of a heuristic contest.
    pub(crate) fn heuristic_scoring(&self, names: impl Iterator<Item = String>) -> Option<TaskScoring> {
        let objective = self.runner.task.objective?;
        let convention = self.runner.validator.as_ref()?.convention();
        let gives_scores =
            matches!(convention, Convention::Scorer | Convention::Tester { gives_score: true, .. });
        if !gives_scores && objective != Objective::UnstatedMin {
            return None;
        }
        let parts = vec![ScoredPart::Cases(names.map(Into::into).collect())];
        let root = ScoredGroup { name: String::new(), scoring: GroupScoring::default(), parts };
        Some(TaskScoring { scheme: Scheme { objective, root }.into(), grader: None })
    }

    /// A test whose input is still to be written.
    pub(crate) fn start(&self) -> Result<FreshTest> {
        let mut fresh = FreshTest { folder: test_folder()?, test: Arc::default(), objection: None };
        let has_answer = match self.answers {
            AnswerSource::Missing => false,
            AnswerSource::Blank => self.runner.task.examples.is_some(),
            AnswerSource::CopyOfInput | AnswerSource::Solved(..) => true,
        };
        let input = Some(fresh.input());
        let answer = has_answer.then(|| fresh.answer());
        fresh.test = Test { input, answer, ..self.runner.template.clone() }.into();
        Ok(fresh)
    }

    /// Validates the input and makes the answer. Returns why the test cannot be used, if it cannot.
    pub(crate) fn complete(&self, fresh: &FreshTest, attempt: &mut Attempt<'_>) -> Result<Option<String>> {
        if let Some(objection) = self.validators.objection(&fresh.input(), &fresh.test, attempt.worker)? {
            return Ok(Some(format!("{} is not valid: {objection}", self.subject)));
        }
        match &self.answers {
            AnswerSource::Missing => {}
            AnswerSource::Blank => fresh.test.answer.iter().try_for_each(|answer| fs::write(answer, ""))?,
            AnswerSource::CopyOfInput => drop(fs::copy(fresh.input(), fresh.answer())?),
            AnswerSource::Solved(path, solution) => {
                let failure = self.solve(fresh, solution, attempt)?;
                let path = self.runner.task.terms.root.shown(path);
                return Ok(failure.map(|why| format!("{path}, which gives the answers, failed on it: {why}")));
            }
        }
        Ok(None)
    }

    fn solve(
        &self,
        fresh: &FreshTest,
        solution: &Program,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<String>> {
        if self.runner.task.kind == TaskKind::Batch {
            let failure =
                run_solution(solution, &fresh.test, &fresh.answer(), self.runner.terms(), attempt.worker)?;
            return Ok(failure.map(|failure| failure.message()));
        }
        File::create(fresh.answer())?;
        // The checker may well object, having no answer yet. What counts is what the interactor wrote for it.
        let mut own = Attempt { program: solution, ..attempt.unheard() };
        let played = TestCase::new(self.runner.clone(), fresh.test.clone()).play(&mut own)?;
        let tout = attempt.worker.validator()?.scratch().ours().join(TOUT);
        if played.transcript.last_pass().end.failure(attempt.limits).is_some() {
            return Ok(Some(played.ruling.message()));
        }
        if tout.symlink_metadata().is_ok_and(|file| file.is_file()) {
            fs::copy(tout, fresh.answer())?;
        }
        Ok(None)
    }

    /// Runs the contestant on a test that is complete.
    pub(crate) fn play(&self, fresh: &FreshTest, attempt: &mut Attempt<'_>) -> Result<Played> {
        if let Some(objection) = &fresh.objection {
            return Ok(unusable(objection));
        }
        if self.runner.awaits_trial() {
            bail!("the generator failed on the first tests, which orak needs to try the judge on");
        }
        TestCase::new(self.runner.clone(), fresh.test.clone()).play(attempt)
    }

    /// Judges a recorded contestant on a test that is complete.
    pub(crate) fn review(
        &self,
        fresh: &FreshTest,
        transcript: Transcript,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        match &fresh.objection {
            Some(objection) => Ok(unusable(objection)),
            None => TestCase::new(self.runner.clone(), fresh.test.clone()).review(attempt, transcript),
        }
    }

    pub(crate) fn clues(&self, fresh: &FreshTest, played: &Played) -> Clues {
        self.runner.clues_of_test(&fresh.test, played)
    }
}

/// The case of a test that cannot be used, for this reason.
fn unusable(objection: &str) -> Played {
    Played::new(Ruling::new(Verdict::Je, objection.trim_end()), Header::default(), vec![Pass::silent()])
}

fn answers_for(
    runner: &TaskRunner,
    last: Option<&Test>,
    facilities: &Facilities,
    worker: &mut Worker,
) -> Result<AnswerSource> {
    let read = |file: &Option<PathBuf>| {
        file.as_ref().and_then(|file| read_at_most(file, LARGEST_TEST_MIB).ok()).unwrap_or_default()
    };
    let name = runner.name();
    let reads_answers = runner.task.kind == TaskKind::Batch || runner.checker.is_some();
    if let Some(path) = &facilities.options.reference {
        ensure!(reads_answers, "--reference does not apply to {name}: its interactor decides alone");
        let own = OwnProgram { is_submission: true, ..OwnProgram::new(path.clone()) };
        let built =
            build_own(&own, &runner.task.terms, &facilities.builder, worker).map_err(|error| match error {
                BuildError::Source(complaint) => anyhow!("it does not build: {complaint}"),
                other => other.into_anyhow(),
            });
        let program = built.with_context(|| format!("--reference {}", runner.task.terms.root.shown(path)))?;
        return Ok(AnswerSource::Solved(own.path, Box::new(program)));
    }
    if !reads_answers {
        let (input, answer) = last.map(|test| (read(&test.input), read(&test.answer))).unwrap_or_default();
        if answer.trim_ascii().is_empty() {
            return Ok(AnswerSource::Blank);
        }
        if input == answer {
            return Ok(AnswerSource::CopyOfInput);
        }
    } else if let Some(solved) = build_solution(runner, last, facilities, worker)? {
        return Ok(solved);
    } else if runner.task.validator.is_none() {
        ensure!(
            facilities.options.generator.is_none() || !runner.needs_answers(),
            "--generator needs answers, and {name} has no accepted submission that runs here to give them; name a \
             solution with --reference"
        );
        return Ok(AnswerSource::Missing);
    }
    if last.is_some_and(|test| test.answer.is_some()) {
        facilities
            .warnings
            .add(format!("nothing in {name} gives answers, so generated tests have empty ones"));
    }
    Ok(AnswerSource::Blank)
}

/// The solution that the task itself takes its answers from, or else an accepted one, compiled if possible.
fn build_solution(
    runner: &TaskRunner,
    last: Option<&Test>,
    facilities: &Facilities,
    worker: &mut Worker,
) -> Result<Option<AnswerSource>> {
    let mut candidates: Vec<OwnProgram> = Vec::new();
    for example in runner.examples().ok().flatten().unwrap_or_default() {
        if example.expectation.as_ref().is_some_and(|own| own.expected == Expected::Verdict(Verdict::Ac)) {
            candidates.push(OwnProgram {
                language: example.language.clone(),
                entry_point: example.entry_point.clone(),
                is_submission: true,
                ..OwnProgram::new(example.path.clone())
            });
        }
    }
    candidates.sort_by_key(|program| !is_native_source(&program.path));
    for origin in last.iter().flat_map(|test| &test.making.answer) {
        if let Origin::Solved(main) | Origin::Tout(main) = origin {
            candidates.insert(0, OwnProgram::clone(main));
        }
    }
    for candidate in candidates {
        match build_own(&candidate, &runner.task.terms, &facilities.builder, worker) {
            Ok(program) => return Ok(Some(AnswerSource::Solved(candidate.path, Box::new(program)))),
            Err(_) => interrupt::check()?,
        }
    }
    Ok(None)
}
