//! A problem that is made of files: it has tests to check, and may have submissions of its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use orak_exec::Worker;
use orak_formats::Example;
use orak_model::Limits;

use super::{Facilities, InputJudge, JudgingSide, Problem};

pub trait Package: Problem {
    /// The submissions that come with it. `None` if its format has no place for any.
    fn examples(&self) -> Result<Option<&[Example]>>;

    /// Fails if a link would bring one of its tests into this submission's build.
    fn keep_tests_from(&self, submission: &Path) -> Result<()>;

    /// Looks for faults in its own files, for `orak check`. No other work may be under way.
    fn audit(self: Arc<Self>, audit: &Audit<'_>) -> Result<Vec<FileFlaw>>;

    /// Each test's name and input, for those that have been made so far.
    fn inputs(&self) -> Vec<(Arc<str>, PathBuf)>;

    /// The sets of those tests that are copies of each other.
    fn equal_tests(&self) -> Vec<Vec<String>>;

    /// `None` unless it has input validators, and all can run here.
    fn input_judge(
        self: Arc<Self>,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<Box<dyn InputJudge>>>;

    /// Builds the tool that it hands out, if any, and finds out on this test how that is called.
    fn testing_tool(
        self: Arc<Self>,
        test: &str,
        facilities: &Facilities,
        worker: &mut Worker,
    ) -> Result<Option<TestingTool>>;
}

pub enum TestingTool {
    Ready(Arc<dyn JudgingSide>),
    /// It does not build.
    Broken {
        file: String,
        complaint: String,
    },
    /// orak cannot run it, which need not be its fault.
    NotRun {
        file: String,
        reason: String,
    },
}

/// What [`Package::audit`] is asked to look at, and with what.
pub struct Audit<'a> {
    pub facilities: &'a Facilities,
    /// The names of the cases that the user has asked for.
    pub cases: HashSet<&'a str>,
    pub limits: Limits,
}

/// Something wrong with one of a problem's files, such as an invalid input.
pub struct FileFlaw {
    pub path: PathBuf,
    /// Its first line stands alone.
    pub message: String,
}

impl FileFlaw {
    pub fn new(path: &Path, message: String) -> Self {
        Self { path: path.into(), message }
    }
}
