//! The validator must say what a sample dialogue has it say, and accept that dialogue.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use orak_build::Program;
use orak_exec::Worker;
use orak_exec::interrupt::Interrupted;
use orak_files::open_transcript;
use orak_formats::{TaskKind, Test};
use orak_model::text::snippet;
use orak_model::transcript::{JudgeDifference, Pass, Replayer};

use super::{CheckedTest, Checking};
use crate::problem::{Attempt, FileFlaw};
use crate::task::test_case::TestCase;

pub(super) fn check(
    checking: &Checking<'_>,
    test: &CheckedTest<'_>,
    worker: &mut Worker,
) -> Result<Option<FileFlaw>> {
    let Some(sample) = &test.made.sample_dialogue else { return Ok(None) };
    let task = &checking.runner.task;
    let has_dialogues = task.kind == TaskKind::Interactive || task.most_passes > 1;
    // An included driver stands between the submission and the validator, which then never sees that dialogue.
    if !has_dialogues || checking.runner.validator.is_none() || !task.terms.included.is_empty() {
        return Ok(None);
    }
    let fault = match disagreement(checking, test.made, sample, worker) {
        Err(error) if !error.is::<Interrupted>() => Some(format!("{error:#}")),
        other => other?,
    };
    Ok(fault.map(|fault| test.flaw(test.described.sample_dialogue.as_deref(), fault)))
}

/// Feeds the validator the contestant's side of a sample dialogue, and says how it differs from the sample.
fn disagreement(
    Checking { runner, audit, .. }: &Checking<'_>,
    test: &Arc<Test>,
    file: &Path,
    worker: &mut Worker,
) -> Result<Option<String>> {
    let root = &runner.task.terms.root;
    root.check(file).with_context(|| root.shown(file))?;
    let sample = open_transcript(file)?;
    let case = TestCase::new(Arc::clone(runner), test.clone());
    let nobody = Program::default();
    let mut attempt = Attempt::new(worker, &nobody, audit.limits);
    attempt.judge_time_limit = audit.facilities.options.interactor_time_limit;
    let played = case.judge(&mut attempt, Some(&sample.passes))?;
    let replies = &played.transcript.passes;
    let fault = match first_difference(&sample.passes, replies) {
        Some(difference) if runner.task.kind == TaskKind::Interactive => difference,
        _ if played.ruling.fails() => {
            format!("the sample dialogue does not pass: {}", played.ruling.message())
        }
        _ => return Ok(None),
    };
    // Many random interactors are seeded with the time in whole seconds.
    std::thread::sleep(Duration::from_secs(1));
    let again = case.judge(&mut attempt, Some(&sample.passes))?;
    if first_difference(replies, &again.transcript.passes).is_some() {
        let warning =
            format!("{} cannot be checked: the interactor answers differently each time", root.shown(file));
        audit.facilities.warnings.add(warning);
        return Ok(None);
    }
    Ok(Some(fault))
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
