//! What the judge and a warden tell each other.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Ending, Protections, Sample, Spec};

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
