//! An input that is none of a task's tests: that of `--input`, or one that failed in an earlier run.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use orak_files::{read_at_most, sha256};
use orak_formats::{Task, Terms, Test};
use orak_model::text::as_clean_text;
use orak_model::transcript::Transcript;

use super::fresh::{FreshTest, FreshTests};
use super::test_case::LARGEST_TEST_MIB;
use crate::problem::{
    Attempt, Case, Clues, Facilities, Package, Plan, Played, Problem, ProblemKind, Selection,
};

const OWN_INPUT: &str = "input";
const EARLIER_FAILURES: &str = "earlier/";

/// Whether a case of this name has its test saved beside its transcript.
pub(super) fn is_given_case(name: &str) -> bool {
    name == OWN_INPUT || name.starts_with(EARLIER_FAILURES)
}

/// A case whose input is known, and whose answer is made as for a generated test.
#[derive(Clone)]
pub(crate) struct GivenCase {
    tests: Arc<FreshTests>,
    name: Arc<str>,
    input: Arc<[u8]>,
}

impl GivenCase {
    /// `number` counts from 1, for the latest.
    pub(crate) fn earlier_failure(tests: Arc<FreshTests>, number: usize, input: Vec<u8>) -> Self {
        Self { tests, name: format!("{EARLIER_FAILURES}{number}").into(), input: input.into() }
    }

    fn make(&self, attempt: &mut Attempt<'_>) -> Result<FreshTest> {
        let mut test = self.tests.start()?;
        fs::write(test.input(), &self.input)?;
        test.objection = self.tests.complete(&test, attempt)?;
        Ok(test)
    }
}

impl Case for GivenCase {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let test = self.make(attempt)?;
        let mut played = self.tests.play(&test, attempt)?;
        played.transcript.header.external = true;
        played.transcript.header.case = self.name.to_string();
        played.detail = Some(Box::new(test));
        Ok(played)
    }
}

/// A task that plays the user's input in place of its tests.
pub struct TaskOnInput(GivenCase);

impl TaskOnInput {
    pub fn prepare(task: Task, input: &Path, facilities: &Facilities) -> Result<Self> {
        let has_input = |test: &Arc<Test>| test.input.is_some() || !test.making.input.is_empty();
        ensure!(
            !task.must_find_test_sets && task.tests.all_tests().into_iter().all(has_input),
            "--input does not apply to {}: its judge takes a test set, and reads no input",
            task.name
        );
        let input = as_clean_text(&read_at_most(input, LARGEST_TEST_MIB)?).into();
        let tests = Arc::new(FreshTests::prepare(task, facilities)?);
        let case = GivenCase { tests, name: OWN_INPUT.into(), input };
        case.tests.try_judge(facilities, |attempt| Ok(vec![case.make(attempt)?]))?;
        Ok(Self(case))
    }
}

impl Problem for TaskOnInput {
    fn name(&self) -> &str {
        self.0.tests.runner.name()
    }

    fn terms(&self) -> &Terms {
        self.0.tests.runner.terms()
    }

    fn kind(&self) -> ProblemKind<'_> {
        self.0.tests.runner.kind()
    }

    fn plan(self: Arc<Self>, selection: &Selection, _seed: u64) -> Result<Plan> {
        selection.refuse_games(self.name())?;
        Ok(Plan::of([self.0.clone()]))
    }

    fn package(self: Arc<Self>) -> Option<Arc<dyn Package>> {
        Some(self.0.tests.runner.clone())
    }

    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        path: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        self.0.tests.runner.clone().review(transcript, path, attempt)
    }

    fn recorded_case(self: Arc<Self>, transcript: Transcript, path: &Path) -> Result<Arc<dyn Case>> {
        self.0.tests.runner.clone().recorded_case(transcript, path)
    }

    fn clues(&self, played: &Played) -> Clues {
        played.detail_as::<FreshTest>().map(|test| self.0.tests.clues(test, played)).unwrap_or_default()
    }

    fn fingerprint(&self) -> Result<String> {
        Ok(self.0.tests.runner.fingerprint()? + &sha256(&self.0.input))
    }

    fn defect(&self) -> Option<&str> {
        self.0.tests.runner.defect()
    }
}
