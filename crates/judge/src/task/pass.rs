//! One run of the contestant on a test, and what the validator makes of it.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use anyhow::{Context, Result, bail};
use orak_exec::{Contender, Invocation, Relayed};
use orak_formats::convention::{Basis, Finding};
use orak_formats::{Convention, TaskKind, Test};
use orak_model::Ruling;
use orak_model::text::snippet;
use orak_model::transcript::{Dialogue, Pass, Side};

use super::TaskRunner;
use super::feedback::{FeedbackFolder, SharedPath};
use super::inputs::{file_with, sealed_copy};
use super::validator::Validator;
use crate::problem::Attempt;

pub(super) struct PassRunner<'a> {
    pub(super) runner: &'a TaskRunner,
    pub(super) test: &'a Test,
    /// Which pass this is, from 1.
    pub(super) number: usize,
    /// The test's input or, after the first pass, what the validator wrote.
    pub(super) input: Option<SharedPath>,
    /// This pass and the later ones of a record, which stand in for the contestant. Empty for a live one.
    pub(super) recorded: &'a [Pass],
}

pub(super) struct PlayedPass {
    pub(super) pass: Pass,
    /// It is copied into the dialogue only if someone will look at it.
    pub(super) batch_output: Option<File>,
}

impl From<Pass> for PlayedPass {
    fn from(pass: Pass) -> Self {
        Self { pass, batch_output: None }
    }
}

/// What came of one pass, or of all passes of a test.
pub(super) struct Judged {
    /// One for each time that the contestant was started. Reports take the last for the one that was ruled on.
    pub(super) played: Vec<PlayedPass>,
    pub(super) ruling: Ruling,
    /// That of the last program that judged, if any did.
    pub(super) finding: Option<Finding>,
    /// A validator's `judgemessage.txt`.
    pub(super) feedback: String,
    /// The input of the last pass, if that is not the first.
    pub(super) later_input: Option<String>,
}

impl Judged {
    pub(super) fn new(played: Vec<impl Into<PlayedPass>>, ruling: Ruling, finding: Option<Finding>) -> Self {
        let played = played.into_iter().map(Into::into).collect();
        Self { played, ruling, finding, feedback: String::new(), later_input: None }
    }
}

impl PassRunner<'_> {
    /// Whether this run makes the test's answer. The checker is then left out, since it needs that answer.
    pub(super) fn makes_answer(&self) -> bool {
        self.test.answer.is_none() && !self.test.making.answer.is_empty()
    }

    pub(super) fn run(
        &self,
        validator: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<Judged> {
        if validator.convention().is_tester() {
            return self.run_tester(validator, folder, attempt);
        }
        match self.runner.task.kind {
            TaskKind::Batch => self.run_batch(Some(validator), folder, attempt),
            TaskKind::InteractiveThenBatch if self.number > 1 => {
                let checker = if self.makes_answer() { None } else { self.runner.checker.as_ref() };
                self.run_batch(checker, folder, attempt)
            }
            TaskKind::Interactive | TaskKind::InteractiveThenBatch => {
                self.run_interactive(validator, folder, attempt)
            }
            TaskKind::Communication(_) => bail!("a communication task is not played in passes"),
        }
    }

    /// A testlib interactor cannot ask for a pass. Each but the last is followed by one that reads its `tout`.
    pub(super) fn hands_over_tout(&self, validator: &Validator) -> bool {
        validator.convention().is_testlib() && self.number < self.runner.task.most_passes
    }

    pub(super) fn contestant(&self, attempt: &Attempt<'_>) -> Invocation {
        let call =
            attempt.program.invocation.with(self.test.contestant_arguments.iter().map(Into::into), &[]);
        Invocation { files: self.runner.task.terms.named_files(), ..call }
    }

    pub(super) fn input_for_validator(&self) -> Option<&Path> {
        self.input.as_ref().map(|input| input.for_validator.as_path())
    }

    /// Runs a batch contestant, or takes its recorded pass. Returns the pass, and its output from the start.
    pub(super) fn run_batch_contestant(&self, attempt: &mut Attempt<'_>) -> Result<(Pass, File)> {
        if let Some(pass) = self.recorded.first() {
            let stdout = file_with(&pass.dialogue.all_of(Side::Contestant))?;
            return Ok((Pass::new(Dialogue::default(), pass.end.clone()), stdout));
        }
        let input = &self.input.as_ref().context("a batch test has no input")?.for_us;
        let is_first_pass = self.test.input.as_ref() == Some(input);
        let stdin =
            if is_first_pass { self.runner.inputs.open(input)? } else { sealed_copy(input)?.open()? };
        let (end, stdout) = attempt.run_batch(&self.contestant(attempt), &stdin)?;
        Ok((Pass::new(Dialogue::default(), end), stdout))
    }

    fn run_batch(
        &self,
        checker: Option<&Validator>,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<Judged> {
        let (mut pass, mut stdout) = self.run_batch_contestant(attempt)?;
        let mut ruling = pass.end.failure(attempt.limits).unwrap_or_else(Ruling::accepted);
        let mut finding = None;
        let reads_stdin = checker.is_some_and(|checker| checker.convention() == Convention::Kattis);
        if !ruling.fails() && !reads_stdin {
            folder.put_tout(&stdout)?;
        }
        if let Some(checker) = checker
            && !ruling.fails()
        {
            let (found, end) = self.check(checker, &stdout, folder, attempt)?;
            stdout.rewind()?;
            ruling = checker.scored_ruling(&found, self.test.worth);
            finding = Some(found);
            if reads_stdin {
                pass.judge_end = Some(end);
            }
        }
        Ok(Judged::new(vec![PlayedPass { pass, batch_output: Some(stdout) }], ruling, finding))
    }

    fn run_interactive(
        &self,
        interactor: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<Judged> {
        let Test { answer, validator_arguments, worth, .. } = self.test;
        let contestant = self.contestant(attempt);
        let call =
            interactor.call(self.input_for_validator(), answer.as_deref(), None, folder, validator_arguments);
        let call = interactor.beside_submission(call, attempt)?;
        let contender = self.recorded.first().map_or(Contender::Live(&contestant), Contender::Recorded);
        let (Relayed { pass, contestant_failure, .. }, mut finding) =
            interactor
                .converse(&call, folder, None, attempt, |relay, worker| relay.run(worker, &contender))?;
        let mut ruling = contestant_failure.unwrap_or_else(|| interactor.scored_ruling(&finding, *worth));
        if !ruling.fails()
            && ruling.award.is_none()
            && !self.hands_over_tout(interactor)
            && !self.makes_answer()
        {
            if let Some(checker) = &self.runner.checker {
                (ruling, finding) = self.check_after(&finding, checker, folder, attempt)?;
            } else if let Some(fault) = unchecked_answer(interactor, folder)? {
                finding = Finding::fault(fault, Basis::CleanExit, &finding.said);
                ruling = interactor.ruling(&finding);
            }
        }
        Ok(Judged::new(vec![pass], ruling, Some(finding)))
    }
}

/// Says so if an interactor with no checker behind it has left something for one to judge.
fn unchecked_answer(interactor: &Validator, folder: &FeedbackFolder) -> Result<Option<String>> {
    if !interactor.convention().is_testlib() || interactor.source.accept_if.is_some() {
        return Ok(None);
    }
    let tout = folder.read_tout()?;
    let left = tout.trim_ascii();
    if left.is_empty() || left.eq_ignore_ascii_case(b"ok") {
        return Ok(None);
    }
    Ok(Some(format!(
        "it left `{}` in `tout` for a checker, and there is none\n\
         give --checker FILE or, if the interactor decides alone, --accept-if REGEX with its words for success",
        snippet(left, 40)
    )))
}
