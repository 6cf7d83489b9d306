//! One run of the contestant on a test, and what the validator makes of it.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::feedback::{FeedbackFolder, SharedPath};
use super::inputs::sealed_copy;
use super::validator::Validator;
use super::{Protocol, TaskKind, TaskRunner, Test, VerdictChannel};
use crate::exec::{Contender, InputProgress, Invocation, Relay, Relayed, memory_file, run_batch};
use crate::model::{ProcessEnd, Role, Ruling};
use crate::problem::Attempt;
use crate::transcript::{Dialogue, Pass, Side};

pub(super) struct PassRunner<'a> {
    pub(super) runner: &'a TaskRunner,
    pub(super) test: &'a Test,
    /// Which pass this is, from 1.
    pub(super) number: usize,
    /// The test's input or, after the first pass, what the validator wrote.
    pub(super) input: Option<SharedPath>,
    /// Stands in for the contestant when a transcript is refereed again.
    pub(super) recorded: Option<&'a Pass>,
}

pub(super) struct PlayedPass {
    pub(super) pass: Pass,
    /// It is copied into the dialogue only if someone will look at it.
    pub(super) batch_output: Option<File>,
}

pub(super) struct ValidatedPass {
    pub(super) played: PlayedPass,
    pub(super) ruling: Ruling,
    /// What the validator and the checker said.
    pub(super) said: String,
}

impl PassRunner<'_> {
    pub(super) fn run(
        &self,
        validator: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<ValidatedPass> {
        if let VerdictChannel::Log(style) = validator.verdict_channel() {
            return self.run_tester(validator, style, folder, attempt);
        }
        match self.runner.task.kind {
            TaskKind::Batch => self.run_batch(validator, folder, attempt),
            TaskKind::InteractiveThenBatch if self.number > 1 => {
                self.run_checked_batch(self.runner.checker.as_ref(), folder, attempt)
            }
            TaskKind::Interactive | TaskKind::InteractiveThenBatch => {
                self.run_interactive(validator, folder, attempt)
            }
            TaskKind::Communication(_) => bail!("a communication task is not played in passes"),
        }
    }

    /// A testlib interactor cannot ask for a pass. Each but the last is followed by one that reads its `tout`.
    pub(super) fn hands_over_tout(&self, validator: &Validator) -> bool {
        validator.protocol() == Protocol::Testlib && self.number < self.runner.task.most_passes
    }

    pub(super) fn contestant(&self, attempt: &Attempt<'_>) -> Invocation {
        let call =
            attempt.program.invocation.with(self.test.contestant_arguments.iter().map(Into::into), &[]);
        Invocation { files: self.runner.task.terms.named_files(), ..call }
    }

    fn input_for_validator(&self) -> Option<&Path> {
        self.input.as_ref().map(|input| input.for_validator.as_path())
    }

    fn validator_call(&self, validator: &Validator, folder: &FeedbackFolder) -> Invocation {
        let Test { answer, validator_arguments, .. } = self.test;
        validator.invocation(self.input_for_validator(), answer.as_deref(), folder, validator_arguments)
    }

    /// Runs a batch contestant, or takes its recorded pass. Returns the pass, and its output from the start.
    pub(super) fn run_batch_contestant(&self, attempt: &mut Attempt<'_>) -> Result<(Pass, File)> {
        if let Some(pass) = self.recorded {
            let mut stdout = memory_file()?;
            stdout.write_all(&pass.dialogue.all_of(Side::Contestant))?;
            stdout.rewind()?;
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
        validator: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<ValidatedPass> {
        if validator.protocol() != Protocol::Kattis {
            return self.run_checked_batch(Some(validator), folder, attempt);
        }
        let (mut pass, stdout) = self.run_batch_contestant(attempt)?;
        let mut said = String::new();
        let ruling = match pass.end.failure(attempt.limits) {
            Some(failure) => failure,
            None => {
                let end = run_alone(validator, &self.validator_call(validator, folder), &stdout, attempt)?;
                let opinion = validator.opinion(&end, folder, validator.limits(attempt), InputProgress::Open);
                said = folder.all_said(&end);
                validator.scored_ruling(&opinion, pass.judge_end.insert(end), folder, self.test.worth)
            }
        };
        Ok(ValidatedPass { played: PlayedPass { pass, batch_output: Some(stdout) }, ruling, said })
    }

    /// A batch run whose output goes to a checker as a file.
    fn run_checked_batch(
        &self,
        checker: Option<&Validator>,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<ValidatedPass> {
        let (pass, stdout) = self.run_batch_contestant(attempt)?;
        let (mut ruling, mut said) =
            (pass.end.failure(attempt.limits).unwrap_or_else(Ruling::accepted), String::new());
        if !ruling.fails() {
            folder.put_tout(&stdout)?;
            if let Some(checker) = checker {
                (ruling, said) = self.run_checker(checker, folder, attempt)?;
            }
        }
        Ok(ValidatedPass { played: PlayedPass { pass, batch_output: Some(stdout) }, ruling, said })
    }

    fn run_interactive(
        &self,
        interactor: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<ValidatedPass> {
        let (contestant, interactor_limits) = (self.contestant(attempt), interactor.limits(attempt));
        let relay = Relay {
            interactor: &self.validator_call(interactor, folder),
            interactor_limits,
            opinion: &|end, progress| interactor.opinion(end, folder, interactor_limits, progress),
            limits: attempt.limits,
            listener: attempt.listener,
        };
        let contender = self.recorded.map_or(Contender::Live(&contestant), Contender::Recorded);
        let Relayed { pass, interactor: end, opinion, contestant_failure } =
            relay.run(attempt.worker, &contender)?;
        let mut said = folder.all_said(&end);
        let mut ruling = contestant_failure
            .unwrap_or_else(|| interactor.scored_ruling(&opinion, &end, folder, self.test.worth));
        if let Some(checker) = &self.runner.checker
            && !ruling.fails()
            && ruling.award.is_none()
            && !self.hands_over_tout(interactor)
        {
            let (checked, checker_said) = self.run_checker(checker, folder, attempt)?;
            (ruling, said) = (checked, format!("{}\n{checker_said}", said.trim_end()));
        }
        Ok(ValidatedPass { played: PlayedPass { pass, batch_output: None }, ruling, said })
    }

    /// A testlib checker reads `tout`, beside the first pass's input. Returns what it said, too.
    fn run_checker(
        &self,
        checker: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Ruling, String)> {
        if checker.prints_score() {
            return self.run_scoring_checker(checker, folder, attempt);
        }
        let nothing = Path::new("/dev/null");
        let input = self.test.input.as_deref().context("a checker needs an input")?;
        let answer = self.test.answer.as_deref().unwrap_or(nothing);
        let call = checker.invocation(Some(input), Some(answer), folder, &[]);
        let end = run_alone(checker, &call, &File::open(nothing)?, attempt)?;
        let opinion = checker.opinion(&end, folder, checker.limits(attempt), InputProgress::Open);
        Ok((checker.scored_ruling(&opinion, &end, folder, self.test.worth), end.stderr))
    }
}

/// Runs a validator with no contestant beside it, and drops its stdout.
fn run_alone(
    validator: &Validator,
    call: &Invocation,
    stdin: &File,
    attempt: &mut Attempt<'_>,
) -> Result<ProcessEnd> {
    let limits = validator.limits(attempt);
    run_batch(attempt.worker.validator()?, call, Role::Validator, limits, stdin, &memory_file()?)
}
