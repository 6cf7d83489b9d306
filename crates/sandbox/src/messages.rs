//! What the judge and a warden tell each other.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::options::StartSettings;

/// The most processes and threads that a program may have at once.
pub const MOST_TASKS: usize = 128;

/// One start of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    /// The path of the file to run. `PATH` is not searched.
    pub executable: OsString,
    /// Including the program's own name.
    pub arguments: Vec<OsString>,
    /// `NAME=value` entries. Nothing else is inherited.
    pub environment: Vec<OsString>,
    /// Its working directory.
    pub directory: OsString,
    /// Files and folders that it may read and run, beside the system's.
    pub readable: Vec<OsString>,
    /// For all its threads and children together.
    pub cpu_limit: Duration,
    /// In bytes of resident memory, for all its processes together.
    pub memory_limit: u64,
    /// In bytes, for each file that it writes.
    pub file_size_limit: u64,
    /// Linkers and build scripts need `chmod` to succeed. For them it does, with no effect.
    pub is_build: bool,
}

/// What is in force for the programs of one launcher.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    /// The Landlock version in use; 0 if file access is not confined.
    pub landlock: u32,
    /// System calls are filtered.
    pub seccomp: bool,
    /// Its own user, PID and mount namespaces.
    pub namespaces: bool,
    /// Forks are traced, so the task cap is exact rather than polled.
    pub tracing: bool,
}

impl Protections {
    /// Whether both file access and system calls are confined.
    pub fn confines(&self) -> bool {
        self.landlock > 0 && self.seccomp
    }
}

/// A look at a running program, over all its threads and children.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    /// The CPU time used so far.
    pub cpu: Duration,
    /// How many threads it has.
    pub threads: usize,
    /// Some thread is running, or waiting for a core or for the warden.
    pub runnable: bool,
    /// Some thread is reading stdin, or polling in a way that may include it.
    pub reads_input: bool,
    /// Some thread is blocked in a write to stdout.
    pub writes_output: bool,
    /// Set if only input can wake it. While the number stays the same, it has not run at all.
    pub settled: Option<u64>,
    /// Some thread is named like CPython or PyPy.
    pub is_python: bool,
}

/// How a program's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// With this exit code.
    Exited(i32),
    /// By this signal.
    Signalled(i32),
}

/// A limit for which the warden ended the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cap {
    /// [`Spec::cpu_limit`].
    Cpu,
    /// [`Spec::memory_limit`].
    Memory,
    /// [`MOST_TASKS`].
    Tasks,
    /// [`Spec::file_size_limit`].
    FileSize,
}

/// How a program ended. By then all its children are gone too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    /// That of its first process.
    pub status: Status,
    /// The limit that it passed, if any.
    pub cap: Option<Cap>,
    /// The CPU time of all its threads and children.
    pub cpu: Duration,
    /// The most resident memory that it held, in bytes.
    pub peak_memory: u64,
    /// The start and the end of its stderr.
    pub stderr: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Comes with the program's stdin, its stdout and `passed` further descriptors.
    Start {
        spec: Spec,
        settings: StartSettings,
        passed: usize,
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
    Ended {
        ending: Ending,
        made_huge_request: bool,
    },
    Failed {
        message: String,
        errno: Option<i32>,
    },
}
