//! Tests that a package describes and does not hold. A loader says where their files come from, in a
//! [`Making`], and [`make_tests`] makes them in the cache. Nothing is ever written into the package.

mod job;
mod maker;
mod program;
mod store;

use std::path::PathBuf;
use std::sync::Arc;

use self::maker::CannotMake;
pub(super) use self::maker::make_tests;
pub(crate) use self::program::{OwnProgram, run_maker};

/// Where the missing files of a test come from. Each list holds alternatives, and the first that
/// yields a file is taken. It is empty if the file exists already, or if the test needs none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Making {
    pub(crate) input: Vec<Origin>,
    pub(crate) answer: Vec<Origin>,
}

impl Making {
    pub(crate) fn is_needed(&self) -> bool {
        !self.input.is_empty() || !self.answer.is_empty()
    }
}

/// One way to get a test's input or its answer.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Given(Arc<[u8]>),
    /// A file of the package, with LF in place of each CRLF.
    UnixText(PathBuf),
    /// What a generator prints.
    Printed(Arc<GeneratorCall>),
    /// One of the files that a generator may write into its working folder.
    Written(Arc<GeneratorCall>, String),
    /// What a solution prints, given the test's input.
    Solved(Arc<OwnProgram>),
    /// What a testlib interactor writes to `tout` in its dialogue with a solution.
    Tout(Arc<OwnProgram>),
}

impl Origin {
    fn program(&self) -> Option<&OwnProgram> {
        match self {
            Self::Given(_) | Self::UnixText(_) => None,
            Self::Printed(call) | Self::Written(call, _) => Some(&call.program),
            Self::Solved(solution) | Self::Tout(solution) => Some(solution),
        }
    }
}

/// One run of a generator. Tests with equal calls share the run.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorCall {
    pub(crate) program: Arc<OwnProgram>,
    pub(crate) arguments: Vec<String>,
    /// Other arguments, to be tried in turn for as long as it fails.
    pub(crate) retries: Vec<Vec<String>>,
    /// The names of the files that are kept if it writes them.
    pub(crate) files: Vec<String>,
}

impl GeneratorCall {
    pub(crate) fn new(program: Arc<OwnProgram>, arguments: Vec<String>) -> Self {
        Self { program, arguments, retries: Vec::new(), files: Vec::new() }
    }
}
