//! Tests that a package describes and does not hold: where their files come from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use orak_files::{Root, fingerprint};

/// Where the missing files of a test come from. Each list holds alternatives, and the first that
/// yields a file is taken. It is empty if the file exists already, or if the test needs none.
#[derive(Clone, Debug, Default)]
pub struct Making {
    pub input: Vec<Origin>,
    pub answer: Vec<Origin>,
    /// For a sample's dialogue.
    pub dialogue: Vec<Origin>,
}

impl Making {
    pub fn is_needed(&self) -> bool {
        !self.input.is_empty() || !self.answer.is_empty() || !self.dialogue.is_empty()
    }

    /// Hashes that identify its input and its answer without making them. They are equal on every machine.
    pub fn fingerprints(&self, root: &Root) -> Result<Vec<String>> {
        self.input.iter().chain(&self.answer).map(|origin| origin.fingerprint(root)).collect()
    }
}

/// One way to get a test's input or its answer.
#[derive(Clone, Debug)]
pub enum Origin {
    Given(Arc<[u8]>),
    /// A file of the package, with LF in place of each CRLF.
    UnixText(PathBuf),
    /// A file that someone saved by hand, with no byte-order mark and with LF after every line.
    CleanText(PathBuf),
    /// What a generator prints.
    Printed(Arc<GeneratorCall>),
    /// One of the files that a generator may write into its working folder.
    Written(Arc<GeneratorCall>, String),
    /// What a solution prints, given the test's input.
    Solved(Arc<OwnProgram>),
    /// What a testlib interactor writes to `tout` in its dialogue with a solution.
    Tout(Arc<OwnProgram>),
    /// What another origin gives, with LF in place of each CRLF, between a header and a footer.
    Framed(Box<Self>, Arc<Frame>),
}

/// What every input of a problem starts and ends with.
#[derive(Debug)]
pub struct Frame {
    pub header: Vec<u8>,
    pub footer: Vec<u8>,
}

impl Origin {
    fn fingerprint(&self, root: &Root) -> Result<String> {
        let mut parts = vec![match self {
            Self::Given(bytes) => fingerprint([bytes]),
            Self::UnixText(path) | Self::CleanText(path) => root.fingerprint_of_contents(path)?,
            Self::Printed(call) => format!("{:?}", (&call.arguments, &call.retries)),
            Self::Written(call, name) => format!("{:?}", (&call.arguments, &call.retries, name)),
            Self::Solved(_) | Self::Tout(_) => String::new(),
            Self::Framed(inner, frame) => {
                return Ok(fingerprint([inner.fingerprint(root)?, format!("{frame:?}")]));
            }
        }];
        if let Some(program) = self.program() {
            for path in program.companions.iter().chain([&program.path]) {
                parts.push(root.fingerprint_of_contents(path)?);
            }
        }
        Ok(fingerprint(parts))
    }

    pub fn program(&self) -> Option<&OwnProgram> {
        match self {
            Self::Given(_) | Self::UnixText(_) | Self::CleanText(_) => None,
            Self::Printed(call) | Self::Written(call, _) => Some(&call.program),
            Self::Solved(solution) | Self::Tout(solution) => Some(solution),
            Self::Framed(inner, _) => inner.program(),
        }
    }
}

/// One run of a generator. Tests with equal calls share the run.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub program: Arc<OwnProgram>,
    pub arguments: Vec<String>,
    pub retries: Option<Reseeding>,
    /// The names of the files that are kept if it writes them.
    pub files: Vec<String>,
    /// If set, it has failed unless it prints something or writes this file.
    pub input_file: Option<String>,
    /// A file in which it may state arguments for its test. That is refused, since they are settled by then.
    pub settings_file: Option<String>,
}

impl GeneratorCall {
    pub(crate) fn new(program: Arc<OwnProgram>, arguments: Vec<String>) -> Self {
        Self { program, arguments, retries: None, files: Vec::new(), input_file: None, settings_file: None }
    }

    /// The arguments for a try, counted from 0. `None` if it is not tried so often.
    pub fn arguments_of_try(&self, number: u32) -> Option<Vec<String>> {
        let mut arguments = self.arguments.clone();
        if number > 0 {
            let Reseeding { argument, before, after, first_seed, .. } =
                self.retries.as_ref().filter(|retries| number < retries.tries)?;
            *arguments.get_mut(*argument)? =
                format!("{before}{}{after}", (first_seed + number) % Reseeding::SEEDS);
        }
        Some(arguments)
    }
}

/// How a generator that fails is tried again: with the next seed in one of its arguments.
#[derive(Clone, Debug)]
pub struct Reseeding {
    /// The index of that argument, and its text around the seed.
    pub(crate) argument: usize,
    pub(crate) before: String,
    pub(crate) after: String,
    pub(crate) first_seed: u32,
    /// Including the first.
    pub(crate) tries: u32,
}

impl Reseeding {
    /// How many seeds there are. The one after the last is 0.
    pub(crate) const SEEDS: u32 = 1 << 31;
}

/// A program that comes with the problem, and is still to be built.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnProgram {
    /// A source, a folder that is one program, or an executable.
    pub path: PathBuf,
    /// The name of its recipe, if the problem states its language.
    pub language: Option<String>,
    pub entry_point: Option<String>,
    /// Whether it gets the files that the problem adds to submissions.
    pub is_submission: bool,
    /// Further files that are built with it, as if they lay beside it.
    pub companions: Vec<PathBuf>,
}

impl OwnProgram {
    pub fn new(path: PathBuf) -> Self {
        Self { path, language: None, entry_point: None, is_submission: false, companions: Vec::new() }
    }
}

/// A script of a package, which must run before the package can be loaded.
pub enum Script {
    /// It prints the list of the tests. What it makes is a file with that text.
    Printing(PathBuf),
    /// What it makes is the folder with the copies.
    AmongCopies(FolderScript),
}

/// A script that makes a problem's tests by writing into the package.
pub struct FolderScript {
    /// In the package.
    pub original: PathBuf,
    /// For each folder that it needs: the relative path of the copy, and the folder itself.
    pub folders: Vec<(PathBuf, PathBuf)>,
    /// Its own path among the copies. It starts in its folder.
    pub script: PathBuf,
}
