//! Attempts that orak makes for its own ends, such as to try a judge or to make an answer.

use orak_build::Program;
use orak_exec::Worker;
use orak_model::Limits;

use crate::problem::Attempt;

/// It is part of no submission's run, and nobody listens to it or saves it.
pub(crate) fn own_attempt<'a>(worker: &'a mut Worker, program: &'a Program, limits: Limits) -> Attempt<'a> {
    Attempt {
        worker,
        program,
        limits,
        judge_time_limit: None,
        records: false,
        passed_the_rest: false,
        search: None,
        listener: None,
    }
}
