//! A checker's run on one output.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Context, Result};
use orak_exec::{Overheard, run_batch};
use orak_formats::convention::{Basis, Finding, JudgeRole};
use orak_formats::{Convention, TaskKind};
use orak_model::{InputProgress, Opinion, ProcessEnd, Role, Ruling};
use orak_sandbox::memory_file;

use super::feedback::FeedbackFolder;
use super::inputs::{file_with, sealed_copy};
use super::pass::PassRunner;
use super::validator::Validator;
use crate::problem::Attempt;

impl PassRunner<'_> {
    /// Checks the `tout` of an interactor or a manager that has accepted. The finding has what both said.
    pub(super) fn check_after(
        &self,
        earlier: &Finding,
        checker: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Ruling, Finding)> {
        if self.makes_answer() {
            return Ok((Ruling::accepted(), earlier.clone()));
        }
        let tout = file_with(&folder.read_tout()?)?;
        let (finding, _) = self.check(checker, &tout, folder, attempt)?;
        let said = format!("{}\n{}", earlier.said.trim_end(), finding.said);
        Ok((checker.scored_ruling(&finding, self.test.worth), Finding { said, ..finding }))
    }

    /// `output` is also in `tout`, unless the checker reads it from its stdin.
    pub(super) fn check(
        &self,
        checker: &Validator,
        output: &File,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Finding, ProcessEnd)> {
        let arguments = self.arguments_for(checker, folder, attempt)?;
        let (finding, end) = self.run_checker(checker, output, None, arguments, folder, attempt)?;
        let has_tripped = finding.opinion == Opinion::Rejects && finding.basis == Basis::Crash;
        if has_tripped && let Some(answer) = &self.test.answer {
            let as_output = sealed_copy(answer)?.open()?;
            let is_empty = as_output.metadata()?.len() == 0;
            let (_, on_answer) =
                self.run_checker(checker, &as_output, Some(answer), arguments, folder, attempt)?;
            if !is_empty && on_answer.stderr == end.stderr {
                let fault = "it died of an exception, as it does on the test's own answer";
                return Ok((Finding::fault(fault, Basis::Crash, &end.stderr), end));
            }
        }
        Ok((finding, end))
    }

    /// The test's own arguments, if they are for this checker.
    fn arguments_for(
        &self,
        checker: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<&[String]> {
        let arguments = &self.test.validator_arguments[..];
        if checker.convention() == Convention::Kattis {
            return Ok(arguments);
        }
        // If there is an interactor, the arguments are meant for it.
        let is_alone = checker.convention().is_testlib() && self.runner.task.kind == TaskKind::Batch;
        if !is_alone || arguments.is_empty() {
            return Ok(&[]);
        }
        // They are Polygon's `--testset` and `--group`, which an older testlib takes for the names of files.
        if checker.takes_arguments.get().is_none()
            && let Some(answer) = &self.test.answer
        {
            let mut works_with = |arguments: &[String]| -> Result<bool> {
                let output = sealed_copy(answer)?.open()?;
                let (finding, _) =
                    self.run_checker(checker, &output, Some(answer), arguments, folder, attempt)?;
                Ok(!matches!(finding.opinion, Opinion::Fault(_)) && finding.basis != Basis::Crash)
            };
            let takes_them = works_with(arguments)? || !works_with(&[])?;
            checker.takes_arguments.get_or_init(|| takes_them);
        }
        Ok(if checker.takes_arguments.get() == Some(&false) { &[] } else { arguments })
    }

    /// `output_path` stands in place of `tout`.
    fn run_checker(
        &self,
        checker: &Validator,
        mut output: &File,
        output_path: Option<&Path>,
        arguments: &[String],
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Finding, ProcessEnd)> {
        let mut heard = Vec::new();
        if checker.role == JudgeRole::Checker {
            output.read_to_end(&mut heard)?;
            output.rewind()?;
        }
        let answer = self.test.answer.as_deref();
        let nothing = memory_file()?;
        let (call, stdin) = if checker.convention() == Convention::Kattis {
            (checker.call(self.input_for_validator(), answer, output_path, folder, arguments), output)
        } else {
            // A checker gets the test's own input, also in later passes.
            let input = self.test.input.as_deref().context("a checker needs an input")?;
            (checker.call(Some(input), answer, output_path, folder, arguments), &nothing)
        };
        let call = checker.beside_submission(call, attempt)?;
        let stdout = memory_file()?;
        let limits = checker.limits(attempt);
        let end = run_batch(attempt.worker.validator()?, &call, Role::Validator, limits, stdin, &stdout)?;
        let overheard = Overheard { progress: InputProgress::Open, heard, stderr: &[] };
        Ok((checker.read(&end, &overheard, folder, Some(&stdout), limits), end))
    }
}
