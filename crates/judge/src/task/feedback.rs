//! The validator's scratch folder, where it leaves its messages and the input of the next pass.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_formats::Convention;
use orak_formats::convention::LeftFiles;
use orak_model::text::printable;
use orak_sandbox::Launcher;

const FEEDBACK: &str = "feedback";
const NEXT_PASS: &str = "nextpass.in";
pub(super) const TOUT: &str = "tout";
pub(super) const JUDGE_MESSAGE: &str = "judgemessage.txt";
pub(super) const RESULT_FILE: &str = "result.txt";
const START_MARK: &str = ".start-";
const PASS_INPUT: &str = "pass.in";
const LONGEST_MESSAGE: u64 = 1 << 14;

/// A file by the two paths that lead to it. They differ for the scratch folder, which may be
/// mounted only in the validator's sandbox.
#[derive(Clone)]
pub(super) struct SharedPath {
    pub(super) for_validator: PathBuf,
    pub(super) for_us: PathBuf,
}

impl SharedPath {
    pub(super) fn outside_scratch(path: &Path) -> Self {
        Self { for_validator: path.into(), for_us: path.into() }
    }

    fn join(&self, name: &str) -> Self {
        Self { for_validator: self.for_validator.join(name), for_us: self.for_us.join(name) }
    }
}

/// It lasts for all passes of one test.
pub(super) struct FeedbackFolder {
    scratch: SharedPath,
}

impl FeedbackFolder {
    /// Empties the scratch folder of the validator's launcher.
    pub(super) fn create(launcher: &Launcher) -> Result<Self> {
        let scratch = launcher.scratch();
        scratch.clear()?;
        fs::create_dir(scratch.ours().join(FEEDBACK))?;
        Ok(Self {
            scratch: SharedPath { for_validator: scratch.path().into(), for_us: scratch.ours().into() },
        })
    }

    /// The argument of a Kattis validator, which must end in a slash.
    pub(super) fn argument(&self) -> PathBuf {
        self.scratch.for_validator.join(FEEDBACK).join("")
    }

    /// Where a testlib interactor writes for the checker.
    pub(super) fn tout(&self) -> SharedPath {
        self.scratch.join(TOUT)
    }

    pub(super) fn in_scratch(&self, name: &str) -> SharedPath {
        self.scratch.join(name)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.for_us.join(FEEDBACK).join(name)
    }

    fn has(&self, name: &str) -> bool {
        self.file(name).is_file()
    }

    pub(super) fn asks_for_another_pass(&self) -> bool {
        self.has(NEXT_PASS)
    }

    /// Moves the next pass's input out of the folder, so that the validator must write it anew to get another.
    pub(super) fn take_next_input(&self) -> Result<SharedPath> {
        let input = self.scratch.join(PASS_INPUT);
        fs::rename(self.file(NEXT_PASS), &input.for_us)?;
        Ok(input)
    }

    /// Makes what a testlib interactor wrote to `tout` the next pass's input.
    pub(super) fn take_tout(&self) -> Result<SharedPath> {
        let tout = self.tout().for_us;
        let input = self.scratch.join(PASS_INPUT);
        if tout.symlink_metadata().is_err() {
            File::create_new(&tout)?;
        }
        ensure!(tout.symlink_metadata()?.is_file(), "the interactor's `tout` is not a file");
        fs::rename(tout, &input.for_us)?;
        Ok(input)
    }

    /// Puts a batch contestant's output where a testlib checker reads it.
    pub(super) fn put_tout(&self, mut output: &File) -> Result<()> {
        io::copy(&mut output, &mut File::create_new(self.tout().for_us)?)?;
        Ok(output.rewind()?)
    }

    /// Copies the test to where a manager looks for it.
    pub(super) fn put_input(&self, name: &str, input: &Path) -> Result<()> {
        io::copy(&mut File::open(input)?, &mut File::create_new(self.scratch.for_us.join(name))?)?;
        Ok(())
    }

    /// The end of a file in the folder. `None` if the validator did not write it.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        let read = || -> io::Result<Vec<u8>> {
            let mut file = File::open(self.file(name))?;
            let mut bytes = Vec::new();
            file.seek(io::SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST_MESSAGE)))?;
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        self.has(name).then(|| printable(read().unwrap_or_default()))
    }

    /// What is in `tout`. A link or a pipe counts as nothing.
    pub(super) fn read_tout(&self) -> Result<Vec<u8>> {
        let tout = self.tout().for_us;
        let is_file = tout.symlink_metadata().is_ok_and(|file| file.is_file());
        Ok(if is_file { fs::read(tout)? } else { Vec::new() })
    }

    /// A tester's stand-in leaves a file of this name and its number, from 0, each time that it is started.
    pub(super) fn start_mark(&self) -> SharedPath {
        self.scratch.join(START_MARK)
    }

    pub(super) fn has_start(&self, number: usize) -> bool {
        self.scratch.for_us.join(format!("{START_MARK}{number}")).exists()
    }

    /// The files that a convention gives a meaning.
    pub(super) fn left_files(&self, convention: Convention) -> LeftFiles {
        let mut files = LeftFiles::default();
        match convention {
            Convention::Kattis => {
                let messages = ["teammessage.txt", JUDGE_MESSAGE, "judgeerror.txt"];
                files.messages = messages.map(|name| self.text(name).unwrap_or_default()).join("\n");
                files.score = self.text("score.txt");
                files.score_multiplier = self.text("score_multiplier.txt");
            }
            Convention::ResultFile => files.result = self.text(RESULT_FILE),
            Convention::Tester { .. } => files.has_started = self.has_start(0),
            _ => {}
        }
        files
    }
}
