//! Each answer validator must accept the answer.

use anyhow::Result;
use orak_exec::Worker;

use super::{CheckedTest, Checking};
use crate::problem::FileFlaw;

pub(super) fn check(
    checking: &Checking<'_>,
    test: &CheckedTest<'_>,
    worker: &mut Worker,
) -> Result<Option<FileFlaw>> {
    let Some(answer) = &test.made.answer else { return Ok(None) };
    if checking.answer_validators.count() == 0 {
        return Ok(None);
    }
    let objection = checking.answer_validators.objection(answer, test.made, worker)?;
    Ok(objection.map(|objection| test.flaw(test.described.answer.as_deref(), objection)))
}
