//! What `orak check` asks of a task's own tests. Each check has a file, and a place in [`listed_checks`].

mod invalid_input;
mod sample_dialogue;
mod valid_answer;
mod valid_input;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use orak_exec::{Worker, interrupt};
use orak_files::identity_of;
use orak_formats::{Task, Test};

use super::TaskRunner;
use super::input_validators::InputValidators;
use super::making::CannotMake;
use crate::problem::{Audit, FileFlaw};

type Check = fn(&Checking<'_>, &CheckedTest<'_>, &mut Worker) -> Result<Option<FileFlaw>>;

/// What all checks work with.
struct Checking<'a> {
    runner: &'a Arc<TaskRunner>,
    audit: &'a Audit<'a>,
    input_validators: InputValidators,
    answer_validators: InputValidators,
}

struct CheckedTest<'a> {
    /// As its package has it.
    described: &'a Test,
    /// With all its files.
    made: &'a Arc<Test>,
}

impl CheckedTest<'_> {
    /// `described_file` is `None` for one that orak made, whose path in the cache would tell the user nothing.
    fn flaw(&self, described_file: Option<&Path>, message: String) -> FileFlaw {
        FileFlaw::new(described_file.unwrap_or(Path::new(&*self.described.name)), message)
    }
}

pub(super) fn find_flaws(runner: &Arc<TaskRunner>, audit: &Audit<'_>) -> Result<Vec<FileFlaw>> {
    let facilities = audit.facilities;
    let mut checking = facilities.workers.at_one(|worker| {
        Ok(Checking {
            runner,
            audit,
            input_validators: InputValidators::build(&runner.task, facilities, worker)?,
            answer_validators: InputValidators::build_for_answers(&runner.task, facilities, worker)?,
        })
    })?;
    let mut flaws = std::mem::take(&mut checking.input_validators.flaws);
    flaws.append(&mut checking.answer_validators.flaws);
    let tests = listed_checks(&runner.task, audit);
    facilities.progress.plan(tests.len());
    let found = facilities.workers.map(&tests, |(test, checks), worker| {
        let found = check_test(&checking, test, checks, worker);
        facilities.progress.advance(1);
        found
    })?;
    for own in found {
        flaws.extend(own?);
    }
    Ok(flaws)
}

/// Each test, with the checks that it gets.
fn listed_checks(task: &Task, audit: &Audit<'_>) -> Vec<(Arc<Test>, Vec<Check>)> {
    let mut tests = Vec::new();
    let mut seen = HashSet::new();
    for test in task.tests.all_tests().into_iter().filter(|test| audit.cases.contains(&*test.name)) {
        let mut checks: Vec<Check> = Vec::new();
        // Links to one file are validated once.
        let arguments = (&test.input_validator_arguments, &test.contestant_arguments);
        let file = test.input.as_deref().and_then(identity_of);
        if file.is_none_or(|file| seen.insert((file, arguments))) {
            checks.push(valid_input::check);
        }
        checks.push(valid_answer::check);
        checks.push(sample_dialogue::check);
        tests.push((test.clone(), checks));
    }
    for test in &task.input_checks.invalid_inputs {
        tests.push((test.clone().into(), vec![invalid_input::check]));
    }
    tests
}

/// A test that cannot be made has that one flaw.
fn check_test(
    checking: &Checking<'_>,
    described: &Arc<Test>,
    checks: &[Check],
    worker: &mut Worker,
) -> Result<Vec<FileFlaw>> {
    interrupt::check()?;
    let made = match checking.runner.made(described, worker) {
        Err(error) if error.is::<CannotMake>() => {
            return Ok(vec![FileFlaw::new(Path::new(&*described.name), format!("{error:#}"))]);
        }
        made => made?,
    };
    let test = CheckedTest { described, made: &made.test };
    checks.iter().filter_map(|check| check(checking, &test, worker).transpose()).collect()
}
