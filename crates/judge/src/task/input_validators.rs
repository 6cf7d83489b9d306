//! A task's input or answer validators, built and ready to be asked about a file.

use std::collections::BTreeSet;
use std::io::{Read, Seek};
use std::path::Path;

use anyhow::Result;
use orak_build::{BuildError, NoRecipe};
use orak_exec::{Invocation, Worker, run_batch};
use orak_files::{Root, extension_of, name_of};
use orak_formats::{Convention, Task, Test, ValidatorSource};
use orak_model::text::{excerpt, printable, snippet};
use orak_model::{Limits, Role, Stop};
use orak_sandbox::{NULL_PATH, memory_file};

use super::inputs::sealed_copy;
use super::making::build_own;
use crate::problem::{Facilities, FileFlaw, InputRuling};

const LIMITS: Limits = Limits { time_ms: 60_000, memory_mib: 2048, output_mib: 64 };
/// Languages made for describing inputs, by their extensions.
const DESCRIPTION_LANGUAGES: [(&str, &str); 2] = [("ctd", "Checktestdata"), ("viva", "VIVA")];

/// Which of a test's files the validators read.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Input,
    Answer,
}

/// Those of a task's input validators, or of its answer validators, that can run here.
pub(super) struct InputValidators {
    subject: Subject,
    built: Vec<(ValidatorSource, Invocation)>,
    /// One for each that does not build.
    pub(super) flaws: Vec<FileFlaw>,
}

impl InputValidators {
    /// One that this host or orak cannot run is left out, with a warning.
    pub(super) fn build(task: &Task, facilities: &Facilities, worker: &mut Worker) -> Result<Self> {
        Self::build_for(Subject::Input, &task.input_checks.validators, task, facilities, worker)
    }

    pub(super) fn build_for_answers(
        task: &Task,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Self> {
        let calls = task.tests.all_tests().into_iter().flat_map(|test| &test.answer_checks);
        let paths: BTreeSet<&Path> = calls.map(|call| call.validator.as_path()).collect();
        let sources: Vec<_> =
            paths.into_iter().map(|path| ValidatorSource::new(path.into(), Convention::Kattis)).collect();
        Self::build_for(Subject::Answer, &sources, task, facilities, worker)
    }

    fn build_for(
        subject: Subject,
        sources: &[ValidatorSource],
        task: &Task,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Self> {
        let mut all = Self { subject, built: Vec::new(), flaws: Vec::new() };
        let role = all.role();
        for source in sources {
            let path = &source.path;
            let name = format!("the {role} {}", task.terms.root.shown(path));
            let leave_out = |why: String| facilities.warnings.add(format!("{name} is not run: {why}"));
            if let Some((_, language)) =
                DESCRIPTION_LANGUAGES.iter().find(|(own, _)| *own == extension_of(path))
            {
                leave_out(format!("{language} is not supported"));
                continue;
            }
            match build_own(&source.program(), &task.terms, &facilities.builder, worker) {
                Ok(built) if path.is_dir() => {
                    all.built.push((source.clone(), built.invocation.in_own_folder()))
                }
                Ok(built) => all.built.push((source.clone(), built.invocation)),
                Err(BuildError::Source(complaint)) => {
                    all.flaws.push(FileFlaw::new(path, format!("the {role} does not build: {complaint}")));
                }
                Err(BuildError::Toolchain(reason)) => leave_out(reason),
                Err(BuildError::Other(error)) if error.is::<NoRecipe>() => leave_out(error.to_string()),
                // Contests often link a header that all their problems share. No verdict depends on it.
                Err(BuildError::Other(error)) if Root::has_refused(&error) => leave_out(format!("{error:#}")),
                Err(error) => return Err(error.into_anyhow().context(name)),
            }
        }
        Ok(all)
    }

    fn role(&self) -> &'static str {
        match self.subject {
            Subject::Input => "input validator",
            Subject::Answer => "answer validator",
        }
    }

    pub(super) fn count(&self) -> usize {
        self.built.len()
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &Invocation> {
        self.built.iter().map(|(_, program)| program)
    }

    /// Each run that a test asks for.
    pub(super) fn calls(&self, test: &Test) -> Vec<(&ValidatorSource, Invocation)> {
        let mut calls = Vec::new();
        for (source, invocation) in &self.built {
            if self.subject == Subject::Answer {
                let input = test.input.as_deref().unwrap_or(Path::new(NULL_PATH));
                for own in test.answer_checks.iter().filter(|call| call.validator == source.path) {
                    let arguments = own.arguments.iter().map(Into::into);
                    calls.push((source, invocation.with([input.into()], &[input]).with(arguments, &[])));
                }
                continue;
            }
            for own in test.input_validator_arguments.calls_of(&source.path) {
                let arguments = own.arguments.iter().chain(&test.contestant_arguments);
                let mut call = invocation.with(arguments.map(Into::into), &[]);
                call.environment.extend(own.environment.iter().map(Into::into));
                call.files.input.clone_from(&source.input_file);
                calls.push((source, call));
            }
        }
        calls
    }

    /// Why the first validator that rejects this file does so. `test` gives the arguments.
    pub(super) fn objection(&self, file: &Path, test: &Test, worker: &mut Worker) -> Result<Option<String>> {
        Ok(self.rule_on(file, test, LIMITS.time_ms, worker)?.objection)
    }

    /// The same with a time for each validator, and with what their runs took.
    pub(super) fn rule_on(
        &self,
        file: &Path,
        test: &Test,
        time_ms: u64,
        worker: &mut Worker,
    ) -> Result<InputRuling> {
        let copy = sealed_copy(file)?;
        let limits = Limits { time_ms, ..LIMITS };
        let mut cpu_ms = 0.0;
        for (source, call) in self.calls(test) {
            let launcher = worker.validator()?;
            let mut stdout = memory_file()?;
            launcher.scratch().clear()?;
            let end = run_batch(launcher, &call, Role::Validator, limits, &copy.open()?, &stdout)?;
            cpu_ms += end.cpu_ms;
            let accepting = i32::from(source.convention.codes()[0]);
            let how = match (end.passed_limit(limits), end.exit_code) {
                (Some(limit), _) => limit.message(),
                (None, Some(code)) if code == accepting => continue,
                (None, Some(code)) => format!("exit code {code}, not {accepting}"),
                (None, None) => end.crash().unwrap_or("it was stopped".into()),
            };
            let mut printed = Vec::new();
            stdout.rewind()?;
            stdout.take(4096).read_to_end(&mut printed)?;
            let said = printable(printed) + "\n" + &end.stderr;
            let last = said.lines().rfind(|line| !line.trim().is_empty());
            let reason = last.map_or(String::new(), |line| format!(": {}", snippet(line.trim(), 200)));
            let headline =
                format!("the {} {} does not accept it ({how}){reason}", self.role(), name_of(&source.path));
            let has_more = said.trim().contains('\n');
            let objection = if has_more { format!("{headline}\n{}", excerpt(&said, 2, 8)) } else { headline };
            let has_timed_out = matches!(end.stopped, Some(Stop::Time | Stop::Wall | Stop::Idle));
            return Ok(InputRuling { objection: Some(objection), has_timed_out, cpu_ms });
        }
        Ok(InputRuling { objection: None, has_timed_out: false, cpu_ms })
    }
}
