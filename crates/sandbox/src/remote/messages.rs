//! What the judge and a warden tell each other.

use std::ffi::OsStr;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Ending, Protections, Sample, Spec};

/// How a warden confines its programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WardenMode {
    Free,
    Confined,
    /// Confined, but they can make symbolic links and executable files in the scratch folder.
    Script,
}

impl WardenMode {
    /// How it is passed on the command line.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Confined => "confined",
            Self::Script => "script",
        }
    }

    pub(crate) fn named(word: &OsStr) -> Option<Self> {
        [Self::Free, Self::Confined, Self::Script].into_iter().find(|mode| word == mode.word())
    }

    pub(crate) fn for_script(self) -> Self {
        if self == Self::Free { Self::Free } else { Self::Script }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Comes with the program's stdin, its stdout and, with `brings_stderr`, its stderr.
    Start {
        spec: Spec,
        brings_stderr: bool,
    },
    /// A wait that is longer than `horizon` counts as one without end.
    Sample {
        horizon: Duration,
    },
    BufferedLines,
    Interrupt,
    Stop,
}

/// `Ended` or `Failed` comes once for each start, unasked. It also answers any request that crossed it.
#[derive(Serialize, Deserialize)]
pub(crate) enum WardenMessage {
    /// Comes with the scratch folder and, for scripts, with the source of their `chmod` calls.
    Ready(Protections),
    Sample(Sample),
    BufferedLines(Vec<Vec<u8>>),
    Ended(Ending),
    Failed {
        message: String,
        errno: Option<i32>,
    },
}

impl WardenMessage {
    pub(crate) fn failed(error: &io::Error) -> Self {
        Self::Failed { message: error.to_string(), errno: error.raw_os_error() }
    }
}
