//! A submission that comes with its problem.

use std::path::PathBuf;

use orak_model::results::{Expectation, Rule};

#[derive(Clone)]
pub struct Example {
    /// A source, or a folder that is one program.
    pub path: PathBuf,
    /// `None` if nothing says what it should get.
    pub expectation: Option<Expectation>,
    pub language: Option<String>,
    pub entry_point: Option<String>,
    /// The requirements whose cases must fit in the time limit.
    pub timed_by: Vec<Rule>,
    /// The requirements among whose cases one must be well over the time limit.
    pub too_slow_by: Vec<Rule>,
}

impl Example {
    pub fn new(path: PathBuf) -> Self {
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
