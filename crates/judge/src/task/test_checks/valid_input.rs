//! Each input validator must accept the input.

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
    if checking.input_validators.count() == 0 {
        return Ok(None);
    }
    let objection = checking.input_validators.objection(input, test.made, worker)?;
    Ok(objection.map(|objection| test.flaw(test.described.input.as_deref(), objection)))
}
