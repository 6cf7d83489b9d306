//! Some input validator must reject an input that is meant to be invalid.

use anyhow::Result;
use orak_exec::Worker;

use super::{CheckedTest, Checking};
use crate::problem::FileFlaw;

pub(super) fn check(
    checking: &Checking<'_>,
    test: &CheckedTest<'_>,
    worker: &mut Worker,
) -> Result<Option<FileFlaw>> {
    let Some(input) = &test.made.input else { return Ok(None) };
    let validators = &checking.input_validators;
    // A validator that cannot run might be the one to reject it.
    let can_all_run = validators.count() == checking.runner.task.input_checks.validators.len();
    if !can_all_run || validators.objection(input, test.made, worker)?.is_some() {
        return Ok(None);
    }
    let message = "it is meant to be invalid, and no input validator rejects it";
    Ok(Some(test.flaw(test.described.input.as_deref(), message.into())))
}
