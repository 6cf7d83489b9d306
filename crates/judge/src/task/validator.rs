//! Someone else's interactor, validator or checker, once it is built.

use std::cell::OnceCell;
use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use orak_build::Guesses;
use orak_exec::{Invocation, Overheard, Relay, Relayed, Worker};
use orak_files::entries;
use orak_formats::convention::{Basis, CallFiles, Ending, Finding, JudgeRole};
use orak_formats::{Convention, ValidatorSource};
use orak_model::scoring::Worth;
use orak_model::text::{excerpt, printable, printable_lines, snippet};
use orak_model::{Guess, Limits, Opinion, ProcessEnd, Ruling, Verdict};
use orak_sandbox::{NULL_PATH, contents_of};

use super::feedback::{FeedbackFolder, RESULT_FILE};
use crate::problem::Attempt;

/// A validator's own time, unless the contestant's wall limit is longer.
const USUAL_TIME: Duration = Duration::from_secs(10);
const USUAL_MEMORY_MIB: u64 = 2048;
/// Up to this size, a process's ending holds its stderr whole.
const LONG_STDERR: usize = 6 << 10;

pub(super) struct Validator {
    /// Its path, for messages.
    pub(super) name: String,
    pub(super) source: ValidatorSource,
    pub(super) role: JudgeRole,
    pub(super) program: Invocation,
    /// What its trial has shown, in place of the source's convention.
    pub(super) settled: OnceLock<Convention>,
    /// Whether a testlib checker can be given a test's arguments, once that has been tried.
    pub(super) takes_arguments: OnceLock<bool>,
    guesses: Guesses,
}

impl Validator {
    pub(super) fn new(
        name: String,
        source: ValidatorSource,
        role: JudgeRole,
        mut program: Invocation,
        guesses: Guesses,
    ) -> Self {
        // A manager finds the test in its scratch folder, and a scorer draws a picture there.
        let needs_scratch = role == JudgeRole::Manager || source.convention == Convention::Scorer;
        if needs_scratch && !source.path.is_dir() {
            program.directory = None;
        }
        Self {
            name,
            source,
            role,
            program,
            guesses,
            settled: OnceLock::new(),
            takes_arguments: OnceLock::new(),
        }
    }

    /// The same program, taken to follow another convention. What it does then stays out of the report.
    pub(super) fn as_if(&self, convention: Convention) -> Self {
        Self::new(
            self.name.clone(),
            ValidatorSource { convention, ..self.source.clone() },
            self.role,
            self.program.clone(),
            Guesses::default(),
        )
    }

    pub(super) fn convention(&self) -> Convention {
        self.settled.get().copied().unwrap_or(self.source.convention)
    }

    pub(super) fn limits(&self, attempt: &Attempt<'_>) -> Limits {
        let stated = attempt.judge_time_limit.or(self.source.time);
        Limits {
            time_ms: stated.unwrap_or(USUAL_TIME.max(attempt.limits.wall())).as_millis() as u64,
            memory_mib: self.source.memory_mib.unwrap_or(USUAL_MEMORY_MIB),
            output_mib: 64,
        }
    }

    /// The program as it is started for one test. Only it may read the test's files.
    /// `output` stands in place of `tout`.
    pub(super) fn call(
        &self,
        input: Option<&Path>,
        answer: Option<&Path>,
        output: Option<&Path>,
        folder: &FeedbackFolder,
        own_arguments: &[String],
    ) -> Invocation {
        let tout = folder.tout().for_validator;
        let feedback = folder.argument();
        let result = feedback.join(RESULT_FILE);
        let files = CallFiles {
            input,
            answer,
            output: output.unwrap_or(&tout),
            feedback: &feedback,
            result: &result,
            nothing: NULL_PATH.as_ref(),
        };
        let arguments = self.convention().arguments(self.role, &files, own_arguments);
        self.program.with(arguments, &input.into_iter().chain(answer).collect::<Vec<_>>())
    }

    /// Adds the files of the submission's build to a call's working folder, if it is to see them.
    pub(super) fn beside_submission(
        &self,
        mut call: Invocation,
        attempt: &Attempt<'_>,
    ) -> Result<Invocation> {
        if let Some(build) = &attempt.program.invocation.folder
            && self.source.sees_submission
        {
            call.working_files.extend(entries(build)?);
            call.readable.push(build.clone());
        }
        Ok(call)
    }

    /// What its ending means. `stdout` is `None` if that was the dialogue.
    pub(super) fn read(
        &self,
        process: &ProcessEnd,
        overheard: &Overheard<'_>,
        folder: &FeedbackFolder,
        stdout: Option<&File>,
        limits: Limits,
    ) -> Finding {
        let Ok(stdout) = stdout.map(text_of).transpose() else {
            return Finding::fault("its output cannot be read", Basis::Nothing, &process.stderr);
        };
        // The ending keeps only both ends of a long stderr, and a complaint may stand anywhere in it.
        let is_cut = self.convention() != Convention::Kattis && overheard.stderr.len() > LONG_STDERR;
        let stderr = if is_cut { printable(overheard.stderr) } else { process.stderr.clone() };
        let finding = self.convention().read(&Ending {
            role: self.role,
            process,
            limits,
            progress: overheard.progress,
            stdout: &stdout.unwrap_or_default(),
            stderr: &stderr,
            files: &folder.left_files(self.convention()),
            heard: &overheard.heard,
            accept_if: self.source.accept_if.as_ref(),
            ignores_crash_reports: self.program.ignores_crash_reports,
        });
        self.note_reported_crash(&finding, process);
        finding
    }

    /// Calling it a crash is a guess, since its exit code alone might have meant a rejection.
    fn note_reported_crash(&self, finding: &Finding, process: &ProcessEnd) {
        let is_fault = finding.basis == Basis::Crash && matches!(finding.opinion, Opinion::Fault(_));
        if is_fault && process.exit_code.is_some() && self.convention() != Convention::Kattis {
            self.guesses.add(Guess {
                about: self.name.clone(),
                guess: "it crashed, and did not reject".into(),
                evidence: "it ended with its runtime's report of an uncaught error".into(),
                flag: "--no-crash-reports".into(),
            });
        }
    }

    /// Starts it as `call` for a dialogue, which `hold` wires to the contestants. `stdout` is as for [`Self::read`].
    pub(super) fn converse<T>(
        &self,
        call: &Invocation,
        folder: &FeedbackFolder,
        stdout: Option<&File>,
        attempt: &mut Attempt<'_>,
        hold: impl FnOnce(&Relay<'_>, &mut Worker) -> Result<Relayed<T>>,
    ) -> Result<(Relayed<T>, Finding)> {
        let limits = self.limits(attempt);
        let finding = OnceCell::new();
        let relay = Relay {
            interactor: call,
            interactor_limits: limits,
            opinion: &|end, overheard| {
                finding.get_or_init(|| self.read(end, overheard, folder, stdout, limits)).opinion.clone()
            },
            limits: attempt.limits,
            listener: attempt.listener,
        };
        let relayed = hold(&relay, attempt.worker)?;
        let mut finding = finding.into_inner().context("the interactor has not ended")?;
        // The driver overrules a rejection that came before the dialogue.
        if finding.opinion != relayed.opinion {
            finding =
                Finding { opinion: relayed.opinion.clone(), basis: Basis::Nothing, award: None, ..finding };
        }
        Ok((relayed, finding))
    }

    /// Like [`Self::ruling`], for a test of this worth.
    pub(super) fn scored_ruling(&self, finding: &Finding, worth: Worth) -> Ruling {
        // The package format 2025-09 forbids a score with a rejection, and its tests have these kinds of worth.
        // Older validators often write a 0.
        let is_strict = matches!(worth, Worth::PassFail | Worth::UpTo(_)) || worth == Worth::UNBOUNDED;
        let has_scored_rejection = finding.opinion == Opinion::Rejects && finding.award.is_some();
        if has_scored_rejection && is_strict && self.convention() == Convention::Kattis {
            return self.failure("it rejected, and yet gave a score", &finding.said);
        }
        self.ruling(finding)
    }

    pub(super) fn ruling(&self, finding: &Finding) -> Ruling {
        let Finding { opinion, award, said, .. } = finding;
        let ruling = match opinion {
            Opinion::Accepts => Ruling::accepted(),
            Opinion::Rejects => self.rejection(said),
            Opinion::Fault(fault) => return self.failure(fault, said),
        };
        Ruling { award: award.clone(), ..ruling }
    }

    fn rejection(&self, said: &str) -> Ruling {
        let role = self.role.name();
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let Some(reason) = telling_line(&lines) else {
            return Ruling::wrong("", format!("the {role} rejected it"));
        };
        let ruling = Ruling::wrong("", format!("the {role} rejected it: {}", snippet(reason, 200)));
        if lines.len() > 1 { ruling.and(excerpt(said, 2, 8)) } else { ruling }
    }

    pub(super) fn failure(&self, fault: &str, said: &str) -> Ruling {
        let headline = format!("the {} {} failed: {fault}", self.role.name(), self.name);
        Ruling::new(Verdict::Je, headline).and(excerpt(said, 2, 8))
    }
}

fn text_of(file: &File) -> std::io::Result<String> {
    Ok(printable_lines(&contents_of(file)?))
}

/// The line of a validator's message that gives the reason. That is the last, since many log their work first,
/// unless it is only a rule, or the marks under a quoted line.
fn telling_line<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let has_words = |line: &&str| line.chars().any(char::is_alphanumeric);
    let Some(last) = lines.iter().rposition(has_words) else { return lines.last().copied() };
    let is_quoted = lines.get(last + 1).is_some_and(|marks| marks.contains('^'));
    let before = lines[..last].iter().copied().rfind(has_words);
    if is_quoted { before.or(Some(lines[last])) } else { Some(lines[last]) }
}
