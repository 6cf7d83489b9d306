//! One test of a task, over all its passes.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Result, ensure};
use orak_exec::Worker;
use orak_files::{read_at_most, sha256, sha256_of_file};
use orak_formats::{CompareFlags, TaskKind, Test};
use orak_model::scoring::{Mark, Worth};
use orak_model::transcript::{Header, Pass, StoredInput, Transcript};
use orak_model::{Award, Ruling, Verdict};

use super::TaskRunner;
use super::clues::both_ends;
use super::communication::ManagerRunner;
use super::comparison::rule_on_output;
use super::feedback::{FeedbackFolder, JUDGE_MESSAGE, SharedPath};
use super::pass::{Judged, PassRunner, PlayedPass};
use super::saved_form::{form_note, input_as_saved, trimmed_input};
use super::test_files::room_for_answer;
use super::validator::Validator;
use crate::problem::{Attempt, Case, Played};

pub(super) const LARGEST_TEST_MIB: u64 = 1024;

pub(super) struct TestCase {
    runner: Arc<TaskRunner>,
    test: Arc<Test>,
}

impl Case for TestCase {
    fn name(&self) -> &Arc<str> {
        &self.test.name
    }

    fn worth(&self) -> Worth {
        self.test.worth
    }

    fn original(&self) -> &Arc<str> {
        self.test.original.as_ref().unwrap_or(&self.test.name)
    }

    fn only_shows_output(&self) -> bool {
        self.runner.needs_answers() && self.test.answer.is_none() && self.test.making.answer.is_empty()
    }

    fn batch_input(&self, worker: &mut Worker) -> Result<Option<Vec<u8>>> {
        if self.runner.task.kind != TaskKind::Batch {
            return Ok(None);
        }
        let made = self.runner.made(&self.test, worker)?;
        made.test.input.as_ref().map(|input| read_at_most(input, LARGEST_TEST_MIB)).transpose()
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let made = self.runner.made(&self.test, attempt.worker)?;
        let case = self.on_made(&made.test, attempt);
        let mut played = case.judge(attempt, None)?;
        if matches!(played.ruling.verdict, Verdict::Wa | Verdict::Re) && case.passes_when_trimmed(attempt)? {
            played.ruling = played.ruling.and(
                "the test's input has spaces at the ends of lines or blank lines at its end; this case is AC without them",
            );
        }
        Ok(played)
    }
}

impl TestCase {
    pub(super) fn new(runner: Arc<TaskRunner>, test: Arc<Test>) -> Self {
        Self { runner, test }
    }

    /// This case with all its files. The output limit gets room for an answer whose size was not known before.
    fn on_made(&self, made: &Arc<Test>, attempt: &mut Attempt<'_>) -> Self {
        let task = &self.runner.task;
        if !made.making.answer.is_empty()
            && task.kind == TaskKind::Batch
            && !task.terms.is_output_limit_stated
        {
            let room = made.answer_size().map_or(0, room_for_answer);
            attempt.limits.output_mib = attempt.limits.output_mib.max(room);
        }
        Self::new(self.runner.clone(), made.clone())
    }

    /// Whether the case passes without its input's trailing white space. That may be meant, so it only earns a note.
    fn passes_when_trimmed(&self, attempt: &mut Attempt<'_>) -> Result<bool> {
        if self.runner.task.kind != TaskKind::Batch {
            return Ok(false);
        }
        let Some(input) = trimmed_input(&self.test)? else { return Ok(false) };
        let trimmed = Test { input: Some(input.path().into()), ..Test::clone(&self.test) };
        let mut unseen = attempt.unseen();
        Ok(!Self::new(self.runner.clone(), trimmed.into()).judge(&mut unseen, None)?.ruling.fails())
    }

    /// Whether its input has this SHA-256. Release 0.1.0 recorded that of the file as it was saved.
    fn has_digest(&self, recorded: &str) -> Result<bool> {
        for input in self.test.input.as_deref().into_iter().chain(input_as_saved(&self.test)) {
            if sha256_of_file(input)? == recorded {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Feeds the validator the recorded contestant's side again.
    pub(super) fn review(&self, attempt: &mut Attempt<'_>, transcript: Transcript) -> Result<Played> {
        ensure!(
            transcript.passes.iter().all(|pass| !pass.dialogue.truncated),
            "the dialogue was too long to be stored whole; replay it --against a program"
        );
        let made = self.runner.made(&self.test, attempt.worker)?;
        let case = self.on_made(&made.test, attempt);
        if let Some(recorded) = &transcript.header.input {
            ensure!(
                case.has_digest(&recorded.sha256)?,
                "line 1: the test `{}` has changed since this was recorded",
                self.name()
            );
        }
        let mut played = case.judge(attempt, Some(&transcript.passes))?;
        played.restore_record(transcript.passes);
        Ok(played)
    }

    /// The test must have its files. With `recorded`, no contestant runs: those passes stand in for it.
    pub(super) fn judge(&self, attempt: &mut Attempt<'_>, recorded: Option<&[Pass]>) -> Result<Played> {
        self.judge_by(self.runner.validator.as_ref(), attempt, recorded)
    }

    /// The same, with any program in place of the task's validator.
    pub(super) fn judge_by(
        &self,
        validator: Option<&Validator>,
        attempt: &mut Attempt<'_>,
        recorded: Option<&[Pass]>,
    ) -> Result<Played> {
        let Judged { ruling, played, feedback, finding, later_input } = match validator {
            Some(validator) => self.judge_with(validator, attempt, recorded)?,
            None => self.judge_by_default(attempt, recorded)?,
        };
        let (mut ruling, mark) = self.scored(ruling);
        if ruling.fails() {
            let flags = CompareFlags::parse(&self.test.validator_arguments).unwrap_or_default();
            let compares_words = self.runner.validator.is_none() && !flags.compare(b"1\r\n", b"1\n").fails();
            ruling = ruling.and(form_note(&self.test, compares_words).unwrap_or_default());
        }
        let mut header = Header { external: true, case: self.name().to_string(), ..Header::default() };
        if let Some(input) = &self.test.input
            && (ruling.fails() || attempt.records)
        {
            let sha256 = sha256(&read_at_most(input, LARGEST_TEST_MIB)?);
            header.input = Some(StoredInput { generator: None, sha256 });
        }
        let mut kept = Vec::new();
        for PlayedPass { mut pass, batch_output } in played {
            if let Some(mut output) = batch_output
                && recorded.is_none()
                && attempt.needs_dialogue(&ruling)
            {
                pass.record_output(&mut output)?;
                pass.tell(attempt.listener);
            }
            kept.push(pass);
        }
        let judge_message = finding.as_ref().map(|finding| finding.said.clone()).unwrap_or_default();
        Ok(Played {
            feedback,
            mark,
            judge_message,
            finding,
            later_input,
            ..Played::new(ruling, header, kept)
        })
    }

    /// Works out the case's score. An award that does not fit what the test is worth is the judge's fault.
    fn scored(&self, mut ruling: Ruling) -> (Ruling, Option<Mark>) {
        if let (Some(threshold), &Some(Award::Points(outcome))) = (self.test.threshold, &ruling.award)
            && outcome > threshold
        {
            ruling = Ruling::wrong(
                "threshold",
                format!("its outcome of {outcome} is above the threshold of {threshold}"),
            );
        }
        match self.test.worth.mark(ruling.verdict, ruling.award.as_ref()) {
            Ok(mark) => (ruling, Some(mark)),
            Err(fault) => {
                (Ruling::new(Verdict::Je, format!("the judge's score is not valid: {fault}")), None)
            }
        }
    }

    fn first_pass<'a>(&'a self, recorded: Option<&'a [Pass]>) -> PassRunner<'a> {
        PassRunner {
            runner: &self.runner,
            test: &self.test,
            number: 1,
            input: self.test.input.as_deref().map(SharedPath::outside_scratch),
            recorded: recorded.unwrap_or_default(),
        }
    }

    fn judge_by_default(&self, attempt: &mut Attempt<'_>, recorded: Option<&[Pass]>) -> Result<Judged> {
        let (pass, mut stdout) = self.first_pass(recorded).run_batch_contestant(attempt)?;
        let (ruling, finding) = match pass.end.failure(attempt.limits) {
            Some(failure) => (failure, None),
            None => {
                let mut output = Vec::new();
                stdout.read_to_end(&mut output)?;
                rule_on_output(&self.runner.task.terms, &self.test, &output, &pass.end)?
            }
        };
        Ok(Judged::new(vec![PlayedPass { pass, batch_output: Some(stdout) }], ruling, finding))
    }

    pub(super) fn judge_with(
        &self,
        validator: &Validator,
        attempt: &mut Attempt<'_>,
        recorded: Option<&[Pass]>,
    ) -> Result<Judged> {
        if let TaskKind::Communication(setup) = self.runner.task.kind {
            return ManagerRunner { pass: self.first_pass(None), manager: validator, setup }
                .play(recorded, attempt);
        }
        let folder = FeedbackFolder::create(attempt.worker.validator()?)?;
        let most_passes = self.runner.task.most_passes;
        let mut pass_runner = self.first_pass(recorded);
        let mut passes = Vec::new();
        let fault = |what: &str| validator.failure(what, "");
        let mut last_finding;
        let mut later_input = None;
        let ruling = loop {
            let Judged { played, ruling, finding, .. } = pass_runner.run(validator, &folder, attempt)?;
            passes.extend(played);
            last_finding = finding;
            let hands_over_tout =
                pass_runner.hands_over_tout(validator) && !ruling.fails() && ruling.award.is_none();
            match (hands_over_tout || folder.asks_for_another_pass(), ruling.verdict) {
                (true, Verdict::Wa) => break fault("it rejected, and yet asked for another pass"),
                (true, Verdict::Ac) if passes.len() >= most_passes => {
                    break fault("it asked for more passes than the problem allows");
                }
                (true, Verdict::Ac) => {}
                _ if most_passes > 1 && ruling.fails() => {
                    break ruling.and(format!("this was in pass {}", passes.len()));
                }
                _ => break ruling,
            }
            let input = if hands_over_tout { folder.take_tout()? } else { folder.take_next_input()? };
            // A link could lead the report to one of the user's files.
            later_input = if input.for_us.is_symlink() { None } else { both_ends(&input.for_us).ok() };
            pass_runner.input = Some(input);
            pass_runner.number += 1;
            if let Some(all) = recorded {
                ensure!(
                    passes.len() < all.len(),
                    "the validator asks for a pass that is not in the transcript"
                );
                pass_runner.recorded = &all[passes.len()..];
            } else {
                attempt.worker.renew_contestant()?;
            }
        };
        let feedback = folder.text(JUDGE_MESSAGE).unwrap_or_default();
        Ok(Judged { played: passes, ruling, finding: last_finding, feedback, later_input })
    }
}
