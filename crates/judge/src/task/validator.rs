//! Someone else's interactor, validator or checker: how it is called, and what its exit means.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::award::testlib_opinion;
use super::crash::UncaughtError;
use super::feedback::FeedbackFolder;
use super::result_file::{self, RESULT_FILE};
use super::{PointsUnit, ValidatorSource, VerdictChannel};
use crate::exec::{InputProgress, Invocation};
use crate::files::shown;
use crate::model::{Limits, Opinion, ProcessEnd, Ruling, Verdict};
use crate::problem::Attempt;
use crate::text::{excerpt, snippet};

/// A validator's own time, unless the contestant's wall limit is longer.
const USUAL_TIME: Duration = Duration::from_secs(10);
const USUAL_MEMORY_MIB: u64 = 2048;

/// How a judge and an interactor talk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `input answer feedback_dir/`; 42 accepts and 43 rejects.
    Kattis,
    /// `input tout [answer]`; 0 accepts, and 1, 2, 4 and 8 reject.
    Testlib,
    /// 0 accepts and any other code rejects, as in Code Jam and with plain pipe runners.
    CodeJam,
}

impl Protocol {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::Testlib => "testlib",
            Self::CodeJam => "codejam",
        }
    }

    /// The exit codes that accept, reject, and own up to a fault.
    pub fn codes(self) -> [u8; 3] {
        match self {
            Self::Kattis => [42, 43, 3],
            Self::Testlib | Self::CodeJam => [0, 1, 3],
        }
    }
}

/// What a program that judges is there for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValidatorRole {
    Interactor,
    /// Reads a batch contestant's output.
    Validator,
    /// Reads an output file, in testlib's convention.
    Checker,
    /// Talks with a contestant through named pipes, in CMS's convention.
    Manager,
}

impl ValidatorRole {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Manager => "manager",
        }
    }
}

pub(super) struct Validator {
    source: ValidatorSource,
    role: ValidatorRole,
    program: Invocation,
}

impl Validator {
    pub(super) fn new(source: ValidatorSource, role: ValidatorRole, program: Invocation) -> Self {
        Self { source, role, program }
    }

    pub(super) fn protocol(&self) -> Protocol {
        self.source.protocol
    }

    pub(super) fn verdict_channel(&self) -> VerdictChannel {
        self.source.verdict_channel
    }

    pub(super) fn input_file(&self) -> Option<&str> {
        self.source.input_file.as_deref()
    }

    pub(super) fn program(&self) -> &Invocation {
        &self.program
    }

    pub(super) fn points_unit(&self) -> PointsUnit {
        self.source.points_unit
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
    pub(super) fn invocation(
        &self,
        input: Option<&Path>,
        answer: Option<&Path>,
        folder: &FeedbackFolder,
        more: &[String],
    ) -> Invocation {
        let nothing = Path::new("/dev/null");
        let (feedback, tout) = (folder.argument(), folder.tout().for_validator);
        let paths = match self.source.protocol {
            Protocol::Kattis => vec![input.unwrap_or(nothing), answer.unwrap_or(nothing), &feedback],
            Protocol::Testlib => [input.unwrap_or(nothing), &tout].into_iter().chain(answer).collect(),
            Protocol::CodeJam if self.role != ValidatorRole::Interactor => {
                [input, Some(&tout), answer].into_iter().flatten().collect()
            }
            Protocol::CodeJam => input.into_iter().collect(),
        };
        let mut arguments: Vec<OsString> = paths.into_iter().map(Into::into).collect();
        arguments.extend(more.iter().map(Into::into));
        if self.source.verdict_channel == VerdictChannel::ResultFile {
            arguments.push(feedback.join(RESULT_FILE).into());
        }
        self.program.with(arguments, &input.into_iter().chain(answer).collect::<Vec<_>>())
    }

    pub(super) fn opinion(
        &self,
        end: &ProcessEnd,
        folder: &FeedbackFolder,
        limits: Limits,
        progress: InputProgress,
    ) -> Opinion {
        let protocol = self.source.protocol;
        if let Some(fault) = end.judges_limit_fault(limits) {
            return Opinion::Fault(fault);
        }
        if protocol == Protocol::Testlib
            && let Some(opinion) = testlib_opinion(end)
        {
            return opinion;
        }
        if let Some(error) = UncaughtError::of(end) {
            // Code Jam's tools and short checkers do reject with a plain `assert`.
            let may_assert = protocol == Protocol::CodeJam || self.role == ValidatorRole::Checker;
            let rejects = error.is_about_end_of_input(progress) || (may_assert && error.is_assertion());
            return if rejects { Opinion::Rejects } else { Opinion::Fault("it died of an exception".into()) };
        }
        if self.source.verdict_channel == VerdictChannel::ResultFile && end.signal.is_none() {
            return result_file::opinion(folder);
        }
        let owns_up = || end.stderr.lines().any(|line| line.starts_with("JUDGE_ERROR"));
        match (protocol, end.exit_code) {
            (Protocol::CodeJam, _) if owns_up() => Opinion::Fault("it reported a failure of its own".into()),
            (Protocol::Kattis, Some(42)) | (Protocol::Testlib | Protocol::CodeJam, Some(0)) => {
                Opinion::Accepts
            }
            (Protocol::CodeJam, Some(126 | 127)) => Opinion::Fault("it could not start a command".into()),
            (Protocol::Kattis, Some(43))
            | (Protocol::Testlib, Some(1 | 2 | 4 | 8))
            | (Protocol::CodeJam, Some(_)) => Opinion::Rejects,
            (Protocol::Testlib, Some(3)) => {
                Opinion::Fault("it reported a failure of its own (exit code 3)".into())
            }
            (_, Some(code)) => Opinion::Fault(format!(
                "it exited with code {code}, which means nothing in the {} protocol",
                protocol.name()
            )),
            (_, None) => Opinion::Fault(end.crash().unwrap_or("it was stopped".into())),
        }
    }

    /// `said` is its feedback, or else its stderr.
    pub(super) fn ruling(&self, opinion: &Opinion, said: &str) -> Ruling {
        let role = self.role.name();
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match (opinion, telling_line(&lines)) {
            (Opinion::Accepts, _) => Ruling::accepted(),
            (Opinion::Rejects, None) => Ruling::wrong("", format!("the {role} rejected it")),
            (Opinion::Rejects, Some(reason)) => {
                let ruling = Ruling::wrong("", format!("the {role} rejected it: {}", snippet(reason, 200)));
                if lines.len() > 1 { ruling.and(excerpt(said, 2, 8)) } else { ruling }
            }
            (Opinion::Fault(fault), _) => {
                Ruling::new(Verdict::Je, format!("the {role} {} failed: {fault}", shown(&self.source.path)))
                    .and(excerpt(said, 2, 8))
            }
        }
    }
}

/// The line of a validator's message that gives the reason. That is the last, since many log their work first,
/// unless it is only a rule, or the marks under a quoted line.
fn telling_line<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let has_words = |line: &&str| line.chars().any(char::is_alphanumeric);
    let Some(last) = lines.iter().rposition(has_words) else { return lines.last().copied() };
    let is_quoted = lines.get(last + 1).is_some_and(|marks| marks.contains('^'));
    let before = lines[..last].iter().copied().rfind(has_words);
    Some(before.filter(|_| is_quoted).unwrap_or(lines[last]))
}
