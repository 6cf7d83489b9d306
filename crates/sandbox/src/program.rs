//! What every back end is told about a program, and what it tells of it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::time::Duration;

use orak_model::Stop;
use serde::{Deserialize, Serialize};

/// One start of a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Set for a CPython or PyPy that the user trusts. A back end may then fork a script that is started
    /// again and again from an interpreter that has finished its own start.
    ///
    /// That interpreter imports the common standard modules that the script names, and those listed here:
    /// standard ones, or trusted ones beside the script, whose import keeps no state.
    pub python_preload: Option<Vec<String>>,
    /// Lets one process serve many starts with an equal `Spec`. It can carry anything from one run to the
    /// next, so this is only for a program that is trusted not to.
    ///
    /// Where that is possible, it gets a packet socket as its last descriptor. To end a run and stay, it
    /// sends its exit code there as one byte, and stops itself with SIGSTOP. It wakes to a message that
    /// brings the next run's descriptors. If it sends `never`, its later starts get no socket.
    pub may_stay: bool,
}

/// The name and the value in `NAME=VALUE`.
pub fn split_variable(variable: &OsStr) -> (&OsStr, &OsStr) {
    // SAFETY: the bytes are an `OsStr`'s, cut next to an ASCII letter.
    let restore = |part| unsafe { OsStr::from_encoded_bytes_unchecked(part) };
    let mut parts = variable.as_encoded_bytes().splitn(2, |&byte| byte == b'=').map(restore);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// The files that a program starts with.
#[derive(Clone, Copy)]
pub struct Streams<'a> {
    /// What it reads.
    pub stdin: &'a File,
    /// What it prints to.
    pub stdout: &'a File,
    /// With `None`, both ends of what it writes there come back in [`Ending::stderr`].
    pub stderr: Option<&'a File>,
}

/// A look at a running program, over all its threads and children.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    /// The CPU time used so far.
    pub cpu: Duration,
    /// How many threads it has.
    pub threads: usize,
    /// `None` from a back end that cannot see what a program waits for.
    pub waits: Option<Waits>,
    /// From such a back end: whether it is running, or waiting for a core or for the system to let a new
    /// program start. With `None`, only its CPU time tells.
    pub is_awake: Option<bool>,
    /// Some thread is named like CPython or PyPy.
    pub is_python: bool,
}

/// What a program's threads are doing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Waits {
    /// Some thread is running, or waiting for a core or for the back end.
    pub runnable: bool,
    /// Some thread is reading stdin, or polling in a way that may include it.
    pub reads_input: bool,
    /// Some thread is blocked in a write to stdout.
    pub writes_output: bool,
    /// Set if only input can wake it. While the number stays the same, it has not run at all.
    pub settled: Option<u64>,
}

/// How a program's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// With this exit code.
    Exited(i32),
    /// By this signal, in Linux's numbering.
    Signalled(i32),
}

impl Status {
    /// How a program ends when the back end stops it.
    pub const KILLED: Self = Self::Signalled(9);
}

/// How a program ended. By then all its children are gone too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    /// That of its first process.
    pub status: Status,
    /// The limit for which the back end ended it: on time, memory, tasks or the size of a file.
    pub cap: Option<Stop>,
    /// The CPU time of all its threads and children.
    pub cpu: Duration,
    /// For a forked interpreter: the CPU time that a fresh start would have added. It is no part of `cpu`.
    pub skipped_start: Duration,
    /// The most resident memory that it held, in bytes.
    pub peak_memory: u64,
    /// The start and the end of its stderr.
    pub stderr: Vec<u8>,
    /// Whether it asked for a gibibyte or more of memory in one call, which the system may have refused.
    /// `None` if that cannot be seen.
    pub made_huge_request: Option<bool>,
}

impl Ending {
    /// That of a program that used nothing and said nothing.
    pub fn of(status: Status) -> Self {
        Self {
            status,
            cap: None,
            cpu: Duration::ZERO,
            skipped_start: Duration::ZERO,
            peak_memory: 0,
            stderr: Vec::new(),
            made_huge_request: None,
        }
    }
}
