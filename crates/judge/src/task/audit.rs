//! What `check` asks of a task's own tests: valid inputs and answers, and sample dialogues that the validator agrees with.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};
use orak_build::Program;
use orak_exec::Worker;
use orak_exec::interrupt::{self, Interrupted};
use orak_files::open_transcript;
use orak_formats::{Origin, TaskKind, Test};
use orak_model::text::snippet;
use orak_model::transcript::{JudgeDifference, Pass, Replayer};

use super::TaskRunner;
use super::input_validators::InputValidators;
use super::making::CannotMake;
use super::test_case::TestCase;
use crate::problem::{Attempt, Audit, FileFlaw};

/// One thing to find out about a test.
#[derive(Clone, Copy)]
enum Question {
    CanBeMade,
    IsValid,
    IsRejected,
    HasValidAnswer,
    AgreesWithSample,
}

impl Question {
    /// The file that it is about, if the test has that by now, and how it is made.
    fn subject(self, test: &Test) -> (Option<&Path>, &[Origin]) {
        match self {
            Self::CanBeMade | Self::IsValid | Self::IsRejected => (test.input.as_deref(), &test.making.input),
            Self::HasValidAnswer => (test.answer.as_deref(), &test.making.answer),
            Self::AgreesWithSample => (test.sample_dialogue.as_deref(), &test.making.dialogue),
        }
    }

    fn applies_to(self, test: &Test) -> bool {
        let (file, origins) = self.subject(test);
        match self {
            Self::CanBeMade => test.making.is_needed(),
            _ => file.is_some() || !origins.is_empty(),
        }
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
            let (question, test) = &questions[index];
            answers[index].get_or_init(|| self.answer(*question, test, &validators, audit, worker));
            facilities.progress.advance(1);
        })?;
        for answer in answers.into_iter().filter_map(OnceLock::into_inner) {
            flaws.extend(answer?);
        }
        Ok(flaws)
    }

    fn questions(&self, audit: &Audit<'_>, validators: &FileValidators) -> Vec<(Question, Arc<Test>)> {
        let runnable = validators.of_inputs.count();
        let (task, mut questions, mut seen) = (&self.task, Vec::new(), HashSet::new());
        // An included driver stands between the submission and the validator, which then never sees that dialogue.
        let has_dialogues = (task.kind == TaskKind::Interactive || task.most_passes > 1)
            && self.validator.is_some()
            && task.terms.included.is_empty();
        for test in task.tests.all_tests().into_iter().filter(|test| audit.cases.contains(&*test.name)) {
            // Links to one file are validated once.
            let file = test.input.as_ref().and_then(|input| input.metadata().ok());
            let is_repeated = file.is_some_and(|file| {
                !seen.insert((
                    file.dev(),
                    file.ino(),
                    &test.input_validator_arguments,
                    &test.contestant_arguments,
                ))
            });
            for (question, is_asked) in [
                (Question::CanBeMade, true),
                (Question::IsValid, runnable > 0 && !is_repeated),
                (Question::HasValidAnswer, validators.of_answers.count() > 0),
                (Question::AgreesWithSample, has_dialogues),
            ] {
                if is_asked {
                    questions.push((question, test.clone()));
                }
            }
        }
        for test in &task.input_checks.invalid_inputs {
            questions.push((Question::CanBeMade, test.clone().into()));
            // A validator that cannot run might be the one to reject it.
            if runnable == task.input_checks.validators.len() {
                questions.push((Question::IsRejected, test.clone().into()));
            }
        }
        questions.retain(|(question, test)| question.applies_to(test));
        questions
    }

    fn answer(
        self: &Arc<Self>,
        question: Question,
        described: &Arc<Test>,
        validators: &FileValidators,
        audit: &Audit<'_>,
        worker: &mut Worker,
    ) -> Result<Option<FileFlaw>> {
        interrupt::check()?;
        let name = Path::new(&*described.name);
        let made = match (self.made(described, worker), question) {
            (Err(error), Question::CanBeMade) if error.is::<CannotMake>() => {
                return Ok(Some(FileFlaw::new(name, format!("{error:#}"))));
            }
            (Err(error), _) if error.is::<CannotMake>() => return Ok(None),
            (made, _) => made?,
        };
        let test = &made.test;
        let (Some(file), _) = question.subject(test) else { return Ok(None) };
        let fault = match question {
            Question::CanBeMade => None,
            Question::IsValid => validators.of_inputs.objection(file, test, worker)?,
            Question::HasValidAnswer => validators.of_answers.objection(file, test, worker)?,
            Question::IsRejected => match validators.of_inputs.objection(file, test, worker)? {
                Some(_) => None,
                None => Some("it is meant to be invalid, and no input validator rejects it".into()),
            },
            Question::AgreesWithSample => match self.disagreement(test, file, audit, worker) {
                Err(error) if !error.is::<Interrupted>() => Some(format!("{error:#}")),
                other => other?,
            },
        };
        // A path in the cache would tell the user nothing.
        let (own_file, _) = question.subject(described);
        Ok(fault.map(|fault| FileFlaw::new(own_file.unwrap_or(name), fault)))
    }

    /// Feeds the validator the contestant's side of a sample dialogue, and says how it differs from the sample.
    fn disagreement(
        self: &Arc<Self>,
        test: &Arc<Test>,
        file: &Path,
        audit: &Audit<'_>,
        worker: &mut Worker,
    ) -> Result<Option<String>> {
        let root = &self.task.terms.root;
        root.check(file).with_context(|| root.shown(file))?;
        let (sample, case) = (open_transcript(file)?, TestCase::new(self.clone(), test.clone()));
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
                format!("the sample dialogue does not pass: {}", played.ruling.message())
            }
            None => return Ok(None),
        };
        // Many random interactors are seeded with the time in whole seconds.
        std::thread::sleep(Duration::from_secs(1));
        let again = case.judge(&mut attempt, Some(&sample.passes))?;
        if first_difference(replies, &again.transcript.passes).is_some() {
            let warning = format!(
                "{} cannot be checked: the interactor answers differently each time",
                root.shown(file)
            );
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
