//! A tester starts the solution itself, as ICPC's `testing_tool.py` and AtCoder's heuristic testers do.
//! We give it a stand-in command, which only copies bytes to and from the real contestant. So the
//! contestant stays confined, measured and recorded.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};

use super::crash::python_error;
use super::feedback::FeedbackFolder;
use super::inputs::sealed_copy;
use super::pass::{PassRunner, PlayedPass, ValidatedPass};
use super::validator::Validator;
use crate::exec::{Contender, FifoLayout, FifoPaths, InputProgress, Relay, Relayed, Wiring, memory_file};
use crate::model::{Award, Limits, Opinion, ProcessEnd, Ruling, Stop};
use crate::problem::Attempt;
use crate::text::{printable, shell_word};
use crate::transcript::Side;

const STAND_IN: &str = "stand-in";
/// The stand-in adds a byte to this file in the feedback folder each time that it is started.
const STARTS: &str = "starts";
const LOG_TAIL: u64 = 2048;
/// How testers start the line that says that the solution is wrong. Some of them then exit with 0.
const COMPLAINTS: [&str; 7] = ["error", "wrong", "fail", "incorrect", "invalid", "wa:", "[!]"];
/// Python's errors that no output of a contestant can cause.
const BUGS: [&str; 7] = [
    "NameError",
    "UnboundLocal",
    "AttributeError",
    "TypeError",
    "ImportError",
    "ModuleNotFound",
    "FileNotFound",
];

/// How a tester is told its test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TesterCall {
    /// `tester -f INPUT COMMAND...`
    FileFlag,
    /// `tester INPUT COMMAND...`
    FileFirst,
    /// `tester COMMAND... < INPUT`
    Stdin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TesterStyle {
    pub(crate) call: TesterCall,
    /// Whether it prints `Score = N`. Its stdout is then only a copy of the contestant's.
    pub(crate) gives_score: bool,
}

/// All that a tester has said.
struct TesterLog<'a> {
    end: &'a ProcessEnd,
    stdout: String,
    starts: usize,
    style: TesterStyle,
}

impl<'a> TesterLog<'a> {
    fn read(end: &'a ProcessEnd, mut stdout: &File, folder: &FeedbackFolder, style: TesterStyle) -> Self {
        let mut tail = Vec::new();
        if !style.gives_score {
            let start = stdout.metadata().map_or(0, |file| file.len().saturating_sub(LOG_TAIL));
            // A log that cannot be read holds no complaint, and the exit code still counts.
            let _ = stdout.seek(SeekFrom::Start(start)).and_then(|_| stdout.read_to_end(&mut tail));
        }
        Self { end, stdout: printable(tail), starts: folder.message(STARTS).len(), style }
    }

    fn score(&self) -> Option<Award> {
        let stated = self.end.stderr.lines().rev().find_map(|line| line.strip_prefix("Score = "))?;
        Award::number(&stated.replace(',', "")).map(Award::Points)
    }

    /// The line in which it says what is wrong with the solution.
    fn complaint(&self) -> Option<&str> {
        let is_complaint =
            |line: &&str| COMPLAINTS.iter().any(|start| line.to_lowercase().starts_with(start));
        let mut lines = self.stdout.lines().chain(self.end.stderr.lines());
        python_error(&self.end.stderr).or_else(|| lines.find(is_complaint)).or_else(|| {
            // AtCoder's testers say why, in any words, and then give 0 or no score at all.
            let has_no_score = self.score().is_none_or(|score| score == Award::Points(0.0));
            let mut others = self.end.stderr.lines().filter(|line| !line.starts_with("Score = "));
            others.next_back().filter(|_| self.style.gives_score && has_no_score)
        })
    }

    fn opinion(&self, limits: Limits) -> Opinion {
        let bug =
            python_error(&self.end.stderr).filter(|error| BUGS.iter().any(|bug| error.starts_with(bug)));
        if let Some(fault) = self.end.judges_limit_fault(limits) {
            Opinion::Fault(fault)
        } else if self.starts == 0 {
            Opinion::Fault("it never started the solution".into())
        } else if self.starts > 1 {
            Opinion::Fault("it started the solution more than once, which orak does not support".into())
        } else if bug.is_some() || self.end.signal.is_some() {
            Opinion::Fault(
                self.end.crash().filter(|_| bug.is_none()).unwrap_or("it died of an exception".into()),
            )
        } else if self.end.exit_code != Some(0) || self.complaint().is_some() {
            Opinion::Rejects
        } else {
            Opinion::Accepts
        }
    }

    /// Its complaint or, without one, its last line that is no copy of the dialogue.
    fn said(&self) -> String {
        let is_own =
            |line: &&str| !["Read:", "Write:", "Exit code"].iter().any(|start| line.starts_with(start));
        let lines = self.stdout.lines().chain(self.end.stderr.lines());
        let last = lines.filter(|line| !line.trim().is_empty()).rfind(is_own);
        self.complaint().or(last).unwrap_or_default().into()
    }
}

impl PassRunner<'_> {
    pub(super) fn run_tester(
        &self,
        tester: &Validator,
        style: TesterStyle,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<ValidatedPass> {
        let input = self.test.input.as_deref().context("a tester needs an input file")?;
        let mut arguments: Vec<OsString> = match style.call {
            TesterCall::FileFlag => vec!["-f".into(), input.into()],
            TesterCall::FileFirst => vec![input.into()],
            TesterCall::Stdin => Vec::new(),
        };
        arguments.extend(stand_in(folder, &attempt.worker.judge_fifos(0)?)?);
        let (stdin, stdout, limits) = (sealed_copy(input)?.open()?, memory_file()?, tester.limits(attempt));
        let relay = Relay {
            interactor: &tester.program().with(arguments, &[input]),
            interactor_limits: limits,
            opinion: &|end, _: InputProgress| TesterLog::read(end, &stdout, folder, style).opinion(limits),
            limits: attempt.limits,
            listener: attempt.listener,
        };
        let contestant = self.contestant(attempt);
        let contender = self.recorded.map_or(Contender::Live(&contestant), Contender::Recorded);
        let layout = FifoLayout { stdin: &stdin, stdout: &stdout, contestants: Wiring::Stdio };
        let Relayed { mut pass, interactor: end, opinion, contestant_failure } =
            relay.run_on_fifos(attempt.worker, &[contender], &layout)?;
        let (pass, log) = (pass.remove(0), TesterLog::read(&end, &stdout, folder, style));

        // A tester that has found a fault may wait for the solution to exit, and so be stopped by us.
        let has_rejected_and_waited = matches!(end.stopped, Some(Stop::Judged | Stop::Idle))
            && !style.gives_score
            && log.complaint().is_some();
        let has_heard_nothing = pass.dialogue.speeches().all(|speech| speech.side == Side::Judge);
        let said = log.said();
        let ruling = match (contestant_failure, opinion) {
            _ if has_rejected_and_waited && !has_heard_nothing => tester.ruling(&Opinion::Rejects, &said),
            (Some(failure), _) => failure,
            (None, Opinion::Rejects) if has_heard_nothing && pass.end.stopped == Some(Stop::Judged) => tester
                .ruling(&Opinion::Fault("it gave up before the solution had said anything".into()), &said),
            (None, fault @ Opinion::Fault(_)) => {
                tester.ruling(&fault, &format!("{}\n{}", log.stdout, end.stderr))
            }
            (None, opinion) => tester.ruling(&opinion, &said),
        };
        // With a score of 0 on a failure, the other tests still count towards the sum.
        let award =
            if ruling.fails() { style.gives_score.then_some(Award::Points(0.0)) } else { log.score() };
        let played = PlayedPass { pass, batch_output: None };
        Ok(ValidatedPass { played, ruling: Ruling { award, ..ruling }, said })
    }
}

/// Writes the stand-in into the tester's scratch folder, and returns the command that starts it.
fn stand_in(folder: &FeedbackFolder, pipes: &FifoPaths) -> Result<[OsString; 2]> {
    let script = folder.in_scratch(STAND_IN);
    let [starts, input, output] = [&folder.argument().join(STARTS), &pipes.input, &pipes.output]
        .map(|path: &std::path::PathBuf| shell_word(Path::new(path)));
    // A command in the background has no stdin, unless it is given one by another name.
    let text = format!("printf x >> {starts}\nexec 3<&0\ncat <&3 > {output} &\nexec cat < {input} 3<&-\n");
    fs::write(&script.for_us, text)?;
    Ok(["/bin/sh".into(), script.for_validator.into()])
}
