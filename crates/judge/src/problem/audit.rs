//! Looking for faults in a problem's own files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use orak_model::Limits;

use super::Facilities;

/// What [`super::Problem::audit`] is asked to look at, and with what.
pub struct Audit<'a> {
    pub facilities: &'a Facilities,
    /// The names of the cases that the user has asked for.
    pub cases: HashSet<&'a str>,
    pub limits: Limits,
    /// The user's limit on an interactor's own time.
    pub(crate) judge_time_limit: Option<Duration>,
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
