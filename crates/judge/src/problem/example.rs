//! A submission that comes with its problem.

use std::path::PathBuf;

use crate::results::{Expectation, Rule};

#[derive(Clone)]
pub(crate) struct Example {
    /// A source, or a folder that is one program.
    pub(crate) path: PathBuf,
    /// `None` if nothing says what it should get.
    pub(crate) expectation: Option<Expectation>,
    pub(crate) language: Option<String>,
    pub(crate) entry_point: Option<String>,
    /// The requirements whose cases must fit in the time limit.
    pub(crate) timed_by: Vec<Rule>,
    /// The requirements among whose cases one must be well over the time limit.
    pub(crate) too_slow_by: Vec<Rule>,
}

impl Example {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            path,
            expectation: None,
            language: None,
            entry_point: None,
            timed_by: Vec::new(),
            too_slow_by: Vec::new(),
        }
    }
}
