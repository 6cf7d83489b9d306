//! Looking for faults in a problem's own files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Facilities;
use crate::model::Limits;

/// What [`super::Problem::audit`] is asked to look at, and with what.
pub(crate) struct Audit<'a> {
    pub(crate) facilities: &'a Facilities,
    /// The names of the cases that the user has asked for.
    pub(crate) cases: HashSet<&'a str>,
    pub(crate) limits: Limits,
    /// The user's limit on an interactor's own time.
    pub(crate) judge_time_limit: Option<Duration>,
}

/// Something wrong with one of a problem's files, such as an invalid input.
pub(crate) struct FileFlaw {
    pub(crate) path: PathBuf,
    /// Its first line stands alone.
    pub(crate) message: String,
}

impl FileFlaw {
    pub(crate) fn new(path: &Path, message: String) -> Self {
        Self { path: path.into(), message }
    }
}
