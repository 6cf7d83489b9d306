//! The work that makes one file of a test, or all files of one generator call.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_build::Program;
use orak_exec::{Invocation, Worker};
use orak_files::{fingerprint, name_of, read_at_most, read_text, sha256_of_file, shown, stamp};
use orak_formats::{GeneratorCall, Origin, Test};
use orak_model::scoring::Worth;
use orak_model::text::{as_clean_text, shell_word, snippet};
use orak_model::{Limits, Ruling, Verdict};
use orak_sandbox::null_file;

use super::CannotMake;
use super::program::{input_of, maker_limits, run_maker, run_solution};
use crate::problem::Attempt;
use crate::task::TaskRunner;
use crate::task::feedback::TOUT;
use crate::task::test_case::{LARGEST_TEST_MIB, TestCase};

/// The name of a job's output in its cache entry. A generator's other files get a number after it.
pub(super) const STEM: &str = "file";

pub(super) struct MakingJob<'a> {
    pub(super) origin: &'a Origin,
    /// With its input, if the job is for its answer.
    pub(super) test: &'a Test,
    /// The origin's program, built.
    pub(super) program: Option<&'a Program>,
    pub(super) runner: &'a Arc<TaskRunner>,
}

/// Tells a program from any other. A build's folder is named after all that went into it.
pub(super) fn identity(program: &Invocation) -> String {
    match &program.folder {
        Some(folder) => format!("{folder:?}"),
        None => format!("{:?} {}", program.arguments, stamp(&program.executable)),
    }
}

impl MakingJob<'_> {
    fn program(&self) -> Result<&Program> {
        self.program.context("a program that makes tests was not built")
    }

    fn limits(&self) -> Limits {
        maker_limits(&self.runner.task.terms)
    }

    /// A hash of all that goes into its files.
    pub(super) fn key(&self) -> Result<String> {
        let program = self.program.map(|program| identity(&program.invocation));
        let Test { contestant_arguments, validator_arguments, .. } = self.test;
        let parts = match self.origin {
            Origin::Given(bytes) => return Ok(fingerprint([b"given", &**bytes])),
            Origin::Framed(inner, frame) => {
                format!("framed {} {frame:?}", MakingJob { origin: inner, ..*self }.key()?)
            }
            Origin::CleanText(path) => format!("clean {}", sha256_of_file(path)?),
            Origin::UnixText(path) => format!("text {}", sha256_of_file(path)?),
            Origin::Printed(call) | Origin::Written(call, _) => {
                format!("generator {:?}", (&call.arguments, &call.retries, &call.files, &call.input_file))
            }
            Origin::Solved(_) => {
                format!("solved {} {contestant_arguments:?}", sha256_of_file(input_of(self.test)?)?)
            }
            Origin::Tout(_) => {
                let interactor = self.runner.validator.as_ref().map(|validator| identity(&validator.program));
                let input = sha256_of_file(input_of(self.test)?)?;
                let passes = self.runner.task.most_passes;
                format!(
                    "tout {input} {interactor:?} {passes} {contestant_arguments:?} {validator_arguments:?}"
                )
            }
        };
        Ok(fingerprint([parts, program.unwrap_or_default()]))
    }

    /// Whether its generator writes the files of several tests.
    pub(super) fn serves_many_tests(&self) -> bool {
        matches!(self.origin, Origin::Written(call, _) if call.files.len() > 2)
    }

    /// The file that the test wants, of those that [`Self::run`] left in `folder`.
    pub(super) fn result(&self, folder: &Path) -> Option<PathBuf> {
        let stem = &folder.join(STEM);
        let file = match self.origin {
            Origin::Written(call, name) => kept_file(stem, call.files.iter().position(|kept| kept == name)?),
            _ => stem.into(),
        };
        file.is_file().then_some(file)
    }

    /// Writes the file `stem`, and beside it those that a generator wrote. Returns the size of them all.
    pub(super) fn run(&self, stem: &Path, worker: &mut Worker) -> Result<u64> {
        let mut kept_bytes = 0;
        match self.origin {
            Origin::Given(bytes) => fs::write(stem, bytes)?,
            Origin::Framed(inner, frame) => {
                let bare = stem.with_extension("bare");
                MakingJob { origin: inner, ..*self }.run(&bare, worker)?;
                write_as_unix_text(frame.header.chain(File::open(&bare)?).chain(&*frame.footer), stem)?;
                fs::remove_file(bare)?;
            }
            Origin::CleanText(path) => {
                fs::write(stem, as_clean_text(&read_at_most(path, LARGEST_TEST_MIB)?))?
            }
            Origin::UnixText(path) => {
                let copied = orak_files::open(path).and_then(|text| write_as_unix_text(text, stem));
                copied.with_context(|| format!("cannot copy {}", shown(path)))?
            }
            Origin::Printed(call) | Origin::Written(call, _) => {
                kept_bytes = self.generate(call, stem, worker)?
            }
            Origin::Solved(solution) => {
                let terms = &self.runner.task.terms;
                if let Some(failure) = run_solution(self.program()?, self.test, stem, terms, worker)? {
                    return Err(self.solution_failed(&solution.path, &failure));
                }
            }
            Origin::Tout(solution) => self.keep_tout(&solution.path, stem, worker)?,
        }
        Ok(kept_bytes + stem.metadata()?.len())
    }

    /// Returns the size of the files that it kept, apart from the generator's output.
    fn generate(&self, call: &GeneratorCall, stem: &Path, worker: &mut Worker) -> Result<u64> {
        let mut arguments = call.arguments.clone();
        let mut tries = 1;
        let failed = |arguments: &[String], what: &str| {
            let words: Vec<String> = arguments.iter().map(shell_word).collect();
            let command = format!("{} {}", name_of(&call.program.path), words.join(" "));
            anyhow::Error::from(CannotMake(format!("`{}` {what}", snippet(command.trim_end(), 200))))
        };
        while let Some(failure) = self.try_generator(call, &arguments, stem, worker)? {
            match call.arguments_of_try(tries) {
                Some(next) if failure.verdict == Verdict::Re => arguments = next,
                _ => return Err(failed(&arguments, &format!("failed: {}", failure.message()))),
            }
            tries += 1;
        }
        if let Some(name) = &call.settings_file
            && let Some(file) = in_scratch(name, worker)?
            && read_text(&file, 1)?.contains("args")
        {
            return Err(failed(&arguments, &format!("wrote arguments into {name}, which is not supported")));
        }
        let mut bytes = 0;
        for (index, name) in call.files.iter().enumerate() {
            bytes += keep_from_scratch(name, &kept_file(stem, index), worker)?.unwrap_or(0);
        }
        Ok(bytes)
    }

    fn try_generator(
        &self,
        generator: &GeneratorCall,
        arguments: &[String],
        output: &Path,
        worker: &mut Worker,
    ) -> Result<Option<Ruling>> {
        let mut call = self.program()?.invocation.with(arguments.iter().map(Into::into), &[]);
        // Python would otherwise order a set of strings differently in each shard.
        call.environment.push("PYTHONHASHSEED=0".into());
        let failure = run_maker(&call, &null_file()?, &File::create(output)?, self.limits(), worker)?;
        if failure.is_none()
            && let Some(name) = &generator.input_file
            && output.metadata()?.len() == 0
            && in_scratch(name, worker)?.is_none()
        {
            return Ok(Some(Ruling::new(Verdict::Re, format!("it printed nothing, and wrote no {name}"))));
        }
        Ok(failure)
    }

    fn keep_tout(&self, solution: &Path, stem: &Path, worker: &mut Worker) -> Result<()> {
        let test = Test { worth: Worth::default(), ..self.test.clone() };
        let mut attempt = Attempt::new(worker, self.program()?, self.limits());
        let played = TestCase::new(self.runner.clone(), test.into()).judge(&mut attempt, None)?;
        if played.ruling.fails() {
            return Err(self.solution_failed(solution, &played.ruling));
        }
        if keep_from_scratch(TOUT, stem, worker)?.is_none() {
            File::create(stem)?;
        }
        Ok(())
    }

    fn solution_failed(&self, solution: &Path, failure: &Ruling) -> anyhow::Error {
        let got = format!("{}: {}", failure.verdict, failure.message());
        let solution = self.runner.task.terms.root.shown(solution);
        CannotMake(format!("{solution}, which gives the answers, got {got}")).into()
    }
}

fn kept_file(stem: &Path, index: usize) -> PathBuf {
    stem.with_extension(index.to_string())
}

/// A file that a program left behind. A link or a pipe counts as none.
fn in_scratch(name: &str, worker: &mut Worker) -> Result<Option<PathBuf>> {
    let file = worker.validator()?.scratch().ours().join(name_of(name.as_ref()));
    Ok(file.symlink_metadata().is_ok_and(|metadata| metadata.is_file()).then_some(file))
}

/// Returns the size of the copy, if there was such a file.
fn keep_from_scratch(name: &str, copy: &Path, worker: &mut Worker) -> Result<Option<u64>> {
    let Some(file) = in_scratch(name, worker)? else { return Ok(None) };
    Ok(Some(io::copy(&mut File::open(file)?, &mut File::create(copy)?)?))
}

fn write_as_unix_text(text: impl Read, copy: &Path) -> io::Result<()> {
    let mut reader = BufReader::new(text);
    let mut writer = BufWriter::new(File::create(copy)?);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        writer.write_all(&line)?;
        line.clear();
    }
    writer.flush()
}
