//! A problem that gives scores.

use std::sync::Arc;

use anyhow::Result;
use orak_exec::Worker;
use orak_model::scoring::{Grade, Mark, Scheme};

pub trait Scoring {
    /// How the results of its own cases add up.
    fn scheme(&self) -> &Arc<Scheme>;

    /// Runs its own grader on the results of a group's members. Called only if the scheme asks for one.
    fn grade(&self, arguments: &[String], members: &[Mark], worker: &mut Worker) -> Result<Grade>;
}
