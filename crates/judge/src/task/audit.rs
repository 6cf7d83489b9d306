//! What `check` asks of a task's own tests: valid inputs and answers, and sample dialogues that the validator agrees with.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::input_validators::InputValidators;
use super::test_case::TestCase;
use super::{TaskKind, TaskRunner, Test};
use crate::exec::Worker;
use crate::files::shown;
use crate::interrupt::{self, Interrupted};
use crate::problem::{Attempt, Audit, FileFlaw};
use crate::program::Program;
use crate::text::snippet;
use crate::transcript::{JudgeDifference, Pass, Replayer, Transcript};

/// One thing to find out about a test.
#[derive(Clone, Copy)]
enum Question<'a> {
    IsValid(&'a Test, &'a Path),
    IsRejected(&'a Test, &'a Path),
    HasValidAnswer(&'a Test, &'a Path),
    AgreesWithSample(&'a Arc<Test>, &'a Path),
}

impl<'a> Question<'a> {
    /// The test's name, if the file in question was made. Its path in the cache would tell the user nothing.
    fn name_of_made_file(self) -> Option<&'a Path> {
        let (name, origins) = match self {
            Self::IsValid(test, _) | Self::IsRejected(test, _) => (&test.name, &test.making.input),
            Self::HasValidAnswer(test, _) => (&test.name, &test.making.answer),
            Self::AgreesWithSample(test, _) => (&test.name, &test.making.dialogue),
        };
        (!origins.is_empty()).then(|| Path::new(&**name))
    }
}

struct FileValidators {
    of_inputs: InputValidators,
    of_answers: InputValidators,
}

impl TaskRunner {
    pub(super) fn find_flaws(self: &Arc<Self>, audit: &Audit<'_>) -> Result<Vec<FileFlaw>> {
        let facilities = audit.facilities;
        let mut validators = facilities.workers.at_one(|worker| {
            Ok(FileValidators {
                of_inputs: InputValidators::build(&self.task, facilities, worker)?,
                of_answers: InputValidators::build_for_answers(&self.task, facilities, worker)?,
            })
        })?;
        let mut flaws = std::mem::take(&mut validators.of_inputs.flaws);
        flaws.append(&mut validators.of_answers.flaws);
        let questions = self.questions(audit, &validators);
        facilities.progress.plan(questions.len());
        let answers: Vec<OnceLock<Result<Option<FileFlaw>>>> =
            questions.iter().map(|_| OnceLock::new()).collect();
        facilities.workers.each(questions.len(), |index, worker| {
            answers[index].get_or_init(|| self.answer(questions[index], &validators, audit, worker));
            facilities.progress.advance(1);
        })?;
        for answer in answers.into_iter().filter_map(OnceLock::into_inner) {
            flaws.extend(answer?);
        }
        Ok(flaws)
    }

    fn questions(&self, audit: &Audit<'_>, validators: &FileValidators) -> Vec<Question<'_>> {
        let runnable = validators.of_inputs.count();
        let (task, mut questions, mut seen) = (&self.task, Vec::new(), HashSet::new());
        // An included driver stands between the submission and the validator, which then never sees that dialogue.
        let has_dialogues = (task.kind == TaskKind::Interactive || task.most_passes > 1)
            && self.validator.is_some()
            && task.terms.included.is_empty();
        for test in task.tests.all_tests().into_iter().filter(|test| audit.cases.contains(&*test.name)) {
            if let Some(input) = test.input.as_deref().filter(|_| runnable > 0) {
                let file = input.metadata().map(|file| (file.dev(), file.ino())).ok();
                if seen.insert((file, &test.input_validator_arguments, &test.contestant_arguments)) {
                    questions.push(Question::IsValid(test, input));
                }
            }
            if let Some(answer) = &test.answer
                && validators.of_answers.count() > 0
            {
                questions.push(Question::HasValidAnswer(test, answer));
            }
            if let Some(dialogue) = test.sample_dialogue.as_deref().filter(|_| has_dialogues) {
                questions.push(Question::AgreesWithSample(test, dialogue));
            }
        }
        // A validator that cannot run might be the one to reject them.
        if runnable == task.input_checks.validators.len() {
            let invalid = task.input_checks.invalid_inputs.iter();
            questions
                .extend(invalid.filter_map(|test| Some(Question::IsRejected(test, test.input.as_deref()?))));
        }
        questions
    }

    fn answer(
        self: &Arc<Self>,
        question: Question<'_>,
        validators: &FileValidators,
        audit: &Audit<'_>,
        worker: &mut Worker,
    ) -> Result<Option<FileFlaw>> {
        interrupt::check()?;
        let (path, fault) = match question {
            Question::IsValid(test, input) => (input, validators.of_inputs.objection(input, test, worker)?),
            Question::HasValidAnswer(test, answer) => {
                (answer, validators.of_answers.objection(answer, test, worker)?)
            }
            Question::IsRejected(test, input) => match validators.of_inputs.objection(input, test, worker)? {
                Some(_) => (input, None),
                None => (input, Some("it is meant to be invalid, and no input validator rejects it".into())),
            },
            Question::AgreesWithSample(test, file) => match self.disagreement(test, file, audit, worker) {
                Err(error) if !error.is::<Interrupted>() => (file, Some(format!("{error:#}"))),
                other => (file, other?),
            },
        };
        Ok(fault.map(|fault| FileFlaw::new(question.name_of_made_file().unwrap_or(path), fault)))
    }

    /// Feeds the validator the contestant's side of a sample dialogue, and says how it differs from the sample.
    fn disagreement(
        self: &Arc<Self>,
        test: &Arc<Test>,
        file: &Path,
        audit: &Audit<'_>,
        worker: &mut Worker,
    ) -> Result<Option<String>> {
        let (sample, case) = (Transcript::open(file)?, TestCase::new(self.clone(), test.clone()));
        let mut attempt = Attempt {
            worker,
            program: &Program::default(),
            limits: audit.limits,
            judge_time_limit: audit.judge_time_limit,
            records: false,
            passed_the_rest: false,
            listener: None,
        };
        let played = case.judge(&mut attempt, Some(&sample.passes))?;
        let replies = &played.transcript.passes;
        let fault = match first_difference(&sample.passes, replies)
            .filter(|_| self.task.kind == TaskKind::Interactive)
        {
            Some(difference) => difference,
            None if played.ruling.fails() => {
                format!("the sample dialogue does not pass: {}", played.ruling.message)
            }
            None => return Ok(None),
        };
        // Many random interactors are seeded with the time in whole seconds.
        std::thread::sleep(Duration::from_secs(1));
        let again = case.judge(&mut attempt, Some(&sample.passes))?;
        if first_difference(replies, &again.transcript.passes).is_some() {
            let warning =
                format!("{} cannot be checked: the interactor answers differently each time", shown(file));
            audit.facilities.warnings.add(warning);
            return Ok(None);
        }
        Ok(Some(fault))
    }
}

/// Where the judge's side of `live` first departs from that of `written`, apart from white space.
fn first_difference(written: &[Pass], live: &[Pass]) -> Option<String> {
    let difference = JudgeDifference::find(written, live, Replayer::Record)?;
    let said = difference.now.map_or("nothing more".into(), |line| format!("`{}`", snippet(line.text, 60)));
    Some(match difference.recorded {
        Some(line) => format!(
            "line {}: the sample has `{}`, and the interactor says {said}",
            line.file_line,
            snippet(line.text, 60)
        ),
        None => format!("the interactor says {said} after all that the sample has"),
    })
}
