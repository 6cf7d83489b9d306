//! One test of a package or a bare interactor, over all its passes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_sandbox::{SealedFile, memory_file};

use super::default_validator::Flags;
use super::relay::{Contender, Relay};
use super::validator::{FEEDBACK, Opinion, Validator};
use super::{External, Test, VALIDATOR_TIME};
use crate::case::{Case, Played, Seat};
use crate::files::{read_at_most, sha256, shown};
use crate::limits::Limits;
use crate::process::{ProcessEnd, Role, Stop, run_batch};
use crate::text::{printable, snippet};
use crate::transcript::{Header, Pass, Side, StoredInput, Transcript};
use crate::verdict::{Ruling, Verdict};

const LARGEST_TEST_MIB: u64 = 1024;
const LONGEST_FEEDBACK: u64 = 1 << 14;
const NEXT_PASS: &str = "nextpass.in";
const PASS_INPUT: &str = "pass.in";

pub(crate) struct TestCase {
    problem: Arc<External>,
    index: usize,
}

/// A file as the validator knows it, and as we reach it.
struct Input {
    theirs: PathBuf,
    ours: PathBuf,
}

impl Case for TestCase {
    fn name(&self) -> &Arc<str> {
        &self.test().name
    }

    fn play(&self, seat: &mut Seat<'_>) -> Result<Played> {
        self.judge(seat, None)
    }
}

impl TestCase {
    pub(super) fn new(problem: Arc<External>, index: usize) -> Self {
        Self { problem, index }
    }

    fn test(&self) -> &Test {
        &self.problem.tests[self.index]
    }

    fn digest(&self) -> Result<Option<String>> {
        self.test()
            .input
            .as_ref()
            .map(|input| Ok(sha256(&read_at_most(input, LARGEST_TEST_MIB)?)))
            .transpose()
    }

    /// Feeds the validator the recorded contestant's side again.
    pub(crate) fn review(&self, seat: &mut Seat<'_>, transcript: &Transcript) -> Result<Played> {
        ensure!(
            transcript.passes.iter().all(|pass| !pass.dialogue.truncated),
            "the dialogue was too long to be stored whole; replay it --against a program"
        );
        if let Some(recorded) = &transcript.header.input {
            ensure!(
                self.digest()?.as_ref() == Some(&recorded.sha256),
                "line 1: the test `{}` has changed since this was recorded",
                self.name()
            );
        }
        let mut played = self.judge(seat, Some(&transcript.passes))?;
        played.transcript.passes.clone_from(&transcript.passes);
        Ok(played)
    }

    fn judge(&self, seat: &mut Seat<'_>, recorded: Option<&[Pass]>) -> Result<Played> {
        let mut passes = Vec::new();
        let (ruling, feedback) = match &self.problem.validator {
            Some(validator) => self.judge_passes(seat, validator, recorded, &mut passes)?,
            None => (self.judge_by_default(seat, recorded, &mut passes)?, String::new()),
        };
        let mut header = Header { external: true, case: self.name().to_string(), ..Header::default() };
        if ruling.fails() || seat.records {
            header.input = self.digest()?.map(|sha256| StoredInput { generator: None, sha256 });
        }
        Ok(Played { feedback, ..Played::new(ruling, header, passes) })
    }

    /// Runs a batch contestant, or takes its recorded pass. Returns the pass and its output.
    fn batch_pass(
        &self,
        seat: &mut Seat<'_>,
        input: Option<&Path>,
        recorded: Option<&Pass>,
    ) -> Result<(Pass, File)> {
        let mut stdout = memory_file()?;
        let pass = if let Some(pass) = recorded {
            stdout.write_all(&pass.dialogue.all_of(Side::Contestant))?;
            pass.clone()
        } else {
            let input = input.context("a batch test has no input")?;
            let copy = SealedFile::new(|out| io::copy(&mut File::open(input)?, out).map(drop))
                .with_context(|| format!("cannot read {}", shown(input)))?;
            let program = seat.program.with(self.test().contestant_arguments.iter().map(Into::into), &[]);
            let end = run_batch(
                seat.station.contestant()?,
                &program,
                Role::Contestant,
                seat.limits,
                &copy.open()?,
                &stdout,
            )?;
            let mut pass = Pass { end, ..Pass::default() };
            pass.record_output(&mut stdout)?;
            pass.tell(seat.listener);
            pass
        };
        stdout.rewind()?;
        Ok((pass, stdout))
    }

    fn judge_by_default(
        &self,
        seat: &mut Seat<'_>,
        recorded: Option<&[Pass]>,
        passes: &mut Vec<Pass>,
    ) -> Result<Ruling> {
        let test = self.test();
        let (pass, mut stdout) =
            self.batch_pass(seat, test.input.as_deref(), recorded.and_then(<[Pass]>::first))?;
        let failure = pass.end.failure(seat.limits);
        passes.push(pass);
        if let Some(failure) = failure {
            return Ok(failure);
        }
        let mut output = Vec::new();
        stdout.read_to_end(&mut output)?;
        let answer =
            read_at_most(test.answer.as_deref().context("the test has no answer")?, LARGEST_TEST_MIB)?;
        Ok(Flags::parse(&test.validator_arguments)?.compare(&answer, &output))
    }

    fn judge_passes(
        &self,
        seat: &mut Seat<'_>,
        validator: &Validator,
        recorded: Option<&[Pass]>,
        passes: &mut Vec<Pass>,
    ) -> Result<(Ruling, String)> {
        let scratch = seat.station.both()?.1.scratch();
        let (theirs, ours) = (scratch.path().to_owned(), scratch.ours().to_owned());
        scratch.clear()?;
        fs::create_dir(ours.join(FEEDBACK))?;
        let most_passes = self.problem.config.as_ref().map_or(1, |config| config.most_passes());
        let mut input =
            self.test().input.as_ref().map(|path| Input { theirs: path.clone(), ours: path.clone() });
        loop {
            let recorded = recorded
                .map(|all| {
                    all.get(passes.len())
                        .context("the validator asks for a pass that is not in the transcript")
                })
                .transpose()?;
            let (pass, ruling) = self.judge_pass(seat, validator, input.as_ref(), recorded)?;
            passes.push(pass);
            let next = ours.join(FEEDBACK).join(NEXT_PASS);
            let fault = |what: &str| validator.ruling(&Opinion::Fault(what.into()), self.role(), "");
            let ruling = match (next.is_file(), ruling.verdict) {
                (true, Verdict::Wa) => fault("it rejected, and yet asked for another pass"),
                (true, Verdict::Ac) if passes.len() >= most_passes => {
                    fault("it asked for more passes than the problem allows")
                }
                (true, Verdict::Ac) => {
                    fs::rename(next, ours.join(PASS_INPUT))?;
                    input = Some(Input { theirs: theirs.join(PASS_INPUT), ours: ours.join(PASS_INPUT) });
                    continue;
                }
                _ if most_passes > 1 && ruling.fails() => {
                    ruling.and(format!("this was in pass {}", passes.len()))
                }
                _ => ruling,
            };
            return Ok((ruling, feedback(&ours, "judgemessage.txt")));
        }
    }

    fn role(&self) -> &'static str {
        if self.problem.is_interactive { "interactor" } else { "validator" }
    }

    fn validator_limits(&self, validator: &Validator, contestant: Limits) -> Limits {
        validator.limits(self.problem.validator_time.unwrap_or(VALIDATOR_TIME.max(contestant.wall())))
    }

    fn judge_pass(
        &self,
        seat: &mut Seat<'_>,
        validator: &Validator,
        input: Option<&Input>,
        recorded: Option<&Pass>,
    ) -> Result<(Pass, Ruling)> {
        let (test, limits) = (self.test(), seat.limits);
        let validator_limits = self.validator_limits(validator, limits);
        let scratch = seat.station.both()?.1.scratch();
        let (theirs, ours) = (scratch.path().to_owned(), scratch.ours().to_owned());
        let input_path = input.map(|input| input.theirs.as_path());
        let invocation =
            validator.invocation(input_path, test.answer.as_deref(), &theirs, &test.validator_arguments);
        let said = |end: &ProcessEnd| {
            let files = ["teammessage.txt", "judgemessage.txt", "judgeerror.txt"]
                .map(|name| feedback(&ours, name))
                .join("\n");
            if files.trim().is_empty() { end.stderr.clone() } else { files }
        };
        let silently = |seat: &mut Seat<'_>, program, stdin: &File| {
            run_batch(
                seat.station.both()?.1,
                program,
                Role::Validator,
                validator_limits,
                stdin,
                &memory_file()?,
            )
        };

        if !self.problem.is_interactive {
            let (pass, stdout) = self.batch_pass(seat, input.map(|input| input.ours.as_path()), recorded)?;
            if let Some(failure) = pass.end.failure(limits) {
                return Ok((pass, failure));
            }
            let end = silently(seat, &invocation, &stdout)?;
            return Ok((
                pass,
                validator.ruling(&validator.opinion(&end, validator_limits, false), self.role(), &said(&end)),
            ));
        }

        let program = seat.program.with(test.contestant_arguments.iter().map(Into::into), &[]);
        let relay =
            Relay { validator, invocation: &invocation, validator_limits, limits, listener: seat.listener };
        let exchange = relay
            .run(seat.station.both()?, &recorded.map_or(Contender::Live(&program), Contender::Recorded))?;
        let mut ruling = match exchange.contestant_failure(limits) {
            Some(failure) => explain(failure, &exchange.pass, validator_limits),
            None => validator.ruling(&exchange.opinion, self.role(), &said(&exchange.interactor)),
        };
        if let Some(checker) = validator.checker.as_ref().filter(|_| !ruling.fails()) {
            let Some(input) = input_path else { bail!("a checker needs an input") };
            let invocation = checker.invocation(
                Some(input),
                Some(test.answer.as_deref().unwrap_or("/dev/null".as_ref())),
                &theirs,
                &[],
            );
            let end = silently(seat, &invocation, &File::open("/dev/null")?)?;
            ruling = checker.ruling(&checker.opinion(&end, validator_limits, false), "checker", &end.stderr);
        }
        Ok((exchange.pass, ruling))
    }
}

/// Adds what only the dialogue can tell about a contestant that was stopped.
fn explain(failure: Ruling, pass: &Pass, validator_limits: Limits) -> Ruling {
    if pass.end.stopped == Some(Stop::Deadline) {
        return failure.and(format!(
            "the interactor has {} s of its own; --interactor-time-limit changes that",
            validator_limits.time().as_secs_f64()
        ));
    }
    let output = if failure.verdict == Verdict::Ile && pass.end.was_reading {
        pass.dialogue.all_of(Side::Contestant)
    } else {
        Vec::new()
    };
    match output.rsplit(|&byte| byte == b'\n').next().filter(|line| !line.trim_ascii().is_empty()) {
        Some(line) if pass.end.unflushed.is_none() => {
            failure.and(format!("your last output, `{}`, has no newline after it", snippet(line, 60)))
        }
        _ => failure,
    }
}

/// The end of a file in the feedback folder, if the validator wrote it.
fn feedback(scratch: &Path, name: &str) -> String {
    let path = scratch.join(FEEDBACK).join(name);
    let read = || -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
        file.seek(io::SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST_FEEDBACK)))?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    printable(read().unwrap_or_default())
}
