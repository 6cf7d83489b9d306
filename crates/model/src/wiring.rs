//! How a program is joined to its test or to its judge.

/// The files in its working folder that a program uses in place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// How a contestant is joined to its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    Stdio,
    /// By named pipes in its scratch folder.
    Fifos,
}
