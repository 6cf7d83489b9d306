//! Makes a task's tests: first the programs, then all inputs, then all answers.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::job::MakingJob;
use super::store::{MadeFiles, on_all_cores};
use super::{Origin, OwnProgram};
use crate::files::shown;
use crate::problem::Facilities;
use crate::program::{BuildError, CacheEntry, Program};
use crate::task::{Group, Member, TaskRunner, Test};
use crate::text::snippet;

/// The problem is at fault, and so no submission can be judged.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct CannotMake(pub(super) String);

impl CannotMake {
    pub(super) fn test(test: &Test, reason: &str) -> anyhow::Error {
        Self(format!("the test `{}` cannot be made: {reason}", snippet(&*test.name, 100))).into()
    }
}

/// Gives each test the files that it lacks. If that fails, the runner has a defect.
pub(in crate::task) fn make_tests(mut runner: TaskRunner, facilities: &Facilities) -> Result<TaskRunner> {
    let judged = runner.task.tests.all_tests().into_iter().map(AsRef::as_ref);
    let all = judged.chain(&runner.task.input_checks.invalid_inputs);
    let tests: Vec<Test> = all.filter(|test| test.making.is_needed()).cloned().collect();
    if tests.is_empty() || runner.defect.is_some() {
        return Ok(runner);
    }
    // A checker needs the answers, so it has no say in the dialogues that make them.
    let checker = runner.checker.take();
    let shared = Arc::new(runner);
    let made = make_files(tests, &shared, facilities);
    let mut runner = Arc::into_inner(shared).context("a test is still being made")?;
    runner.checker = checker;
    match made {
        Ok((tests, entries)) => {
            let by_name = tests.into_iter().map(|test| (test.name.clone(), Arc::new(test))).collect();
            replace_tests(&mut runner.task.tests, &by_name);
            for invalid in &mut runner.task.input_checks.invalid_inputs {
                if let Some(made) = by_name.get(&invalid.name) {
                    invalid.clone_from(made);
                }
            }
            facilities.keep_in_cache(entries);
        }
        Err(error) => runner.defect = Some(error.downcast::<CannotMake>()?.0),
    }
    Ok(runner)
}

fn replace_tests(group: &mut Group, by_name: &HashMap<Arc<str>, Arc<Test>>) {
    for member in &mut group.members {
        match member {
            Member::Group(inner) => replace_tests(inner, by_name),
            Member::Test(test) => {
                if let Some(made) = by_name.get(&test.name) {
                    *test = made.clone();
                }
            }
        }
    }
}

fn make_files(
    mut tests: Vec<Test>,
    runner: &Arc<TaskRunner>,
    facilities: &Facilities,
) -> Result<(Vec<Test>, Vec<CacheEntry>)> {
    let mut maker =
        TestMaker { runner, facilities, programs: HashMap::new(), files: MadeFiles::new(facilities) };
    for part in [TestPart::Input, TestPart::Answer, TestPart::Dialogue] {
        maker.make_part(&mut tests, part)?;
    }
    Ok((tests, maker.files.entries))
}

#[derive(Clone, Copy)]
enum TestPart {
    Input,
    Answer,
    Dialogue,
}

impl TestPart {
    fn origins(self, test: &Test) -> &[Origin] {
        match self {
            Self::Input => &test.making.input,
            Self::Answer => &test.making.answer,
            Self::Dialogue => &test.making.dialogue,
        }
    }

    fn file(self, test: &mut Test) -> &mut Option<PathBuf> {
        match self {
            Self::Input => &mut test.input,
            Self::Answer => &mut test.answer,
            Self::Dialogue => &mut test.sample_dialogue,
        }
    }
}

struct TestMaker<'a> {
    runner: &'a Arc<TaskRunner>,
    facilities: &'a Facilities,
    programs: HashMap<OwnProgram, Program>,
    files: MadeFiles<'a>,
}

impl TestMaker<'_> {
    /// Tries each test's first origin, then the second for those that still have no file, and so on.
    fn make_part(&mut self, tests: &mut [Test], part: TestPart) -> Result<()> {
        let mut lacking: Vec<&mut Test> =
            tests.iter_mut().filter(|test| !part.origins(test).is_empty()).collect();
        let mut choice = 0;
        while !lacking.is_empty() {
            let mut origins = Vec::new();
            for test in &lacking {
                let Some(origin) = part.origins(test).get(choice) else {
                    return Err(CannotMake::test(test, &no_file(part.origins(test))));
                };
                origins.push(origin);
            }
            self.build_programs(&origins)?;
            let mut jobs = Vec::new();
            for (test, origin) in lacking.iter().zip(origins) {
                let program = origin.program().map(|program| &self.programs[program]);
                jobs.push(MakingJob { origin, test, program, runner: self.runner });
            }
            let files = self.files.make(&jobs)?;
            for (test, file) in lacking.iter_mut().zip(files) {
                *part.file(test) = file;
            }
            lacking.retain_mut(|test| part.file(test).is_none());
            choice += 1;
        }
        Ok(())
    }

    fn build_programs(&mut self, origins: &[&Origin]) -> Result<()> {
        let mut seen = HashSet::new();
        let mut unbuilt: Vec<&OwnProgram> = origins.iter().filter_map(|origin| origin.program()).collect();
        unbuilt.retain(|program| !self.programs.contains_key(program) && seen.insert(*program));
        let (terms, Facilities { builder, progress, .. }) = (&self.runner.task.terms, self.facilities);
        progress.plan(unbuilt.len());
        let built = on_all_cores(self.facilities, &unbuilt, |program, worker| {
            let (built, path) = (program.build(terms, builder, worker), shown(&program.path));
            progress.advance(1);
            built.map_err(|error| match error {
                BuildError::Source(complaint) => {
                    CannotMake(format!("the tests cannot be made: {path} does not build: {complaint}")).into()
                }
                other => other.into_anyhow().context(format!("the tests cannot be made with {path}")),
            })
        })?;
        self.programs.extend(unbuilt.into_iter().cloned().zip(built));
        Ok(())
    }
}

/// Only a generator can succeed and yet leave no file.
fn no_file(origins: &[Origin]) -> String {
    match origins.last() {
        Some(Origin::Written(call, name)) => {
            format!("{} wrote no file `{}`", shown(&call.program.path), snippet(name, 100))
        }
        _ => "nothing gives its file".into(),
    }
}
