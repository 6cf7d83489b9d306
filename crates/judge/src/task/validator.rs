//! Someone else's interactor, validator or checker: how it is called, and what its exit means.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::award::testlib_opinion;
use super::feedback::FeedbackFolder;
use super::{PointsUnit, ValidatorSource};
use crate::exec::Invocation;
use crate::files::shown;
use crate::model::{Limits, Opinion, ProcessEnd, Ruling, Stop, Verdict};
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

pub(super) struct Validator {
    source: ValidatorSource,
    /// What messages call it: "interactor", "validator" or "checker".
    role: &'static str,
    program: Invocation,
}

impl Validator {
    pub(super) fn new(source: ValidatorSource, role: &'static str, program: Invocation) -> Self {
        Self { source, role, program }
    }

    pub(super) fn protocol(&self) -> Protocol {
        self.source.protocol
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
            Protocol::CodeJam => input.into_iter().collect(),
        };
        let arguments = paths.into_iter().map(OsString::from).chain(more.iter().map(Into::into));
        self.program.with(arguments, &input.into_iter().chain(answer).collect::<Vec<_>>())
    }

    /// `input_ended`: whether it had been shown the end of the contestant's output.
    pub(super) fn opinion(&self, end: &ProcessEnd, limits: Limits, input_ended: bool) -> Opinion {
        let seconds = limits.time().as_secs_f64();
        let fault = match (end.stopped, end.passed_limit(limits)) {
            (Some(Stop::Idle), _) => Some(
                end.unflushed.as_ref().map_or("it hung".into(), |text| format!("it did not flush `{text}`")),
            ),
            (Some(Stop::Time | Stop::Wall), _) => {
                Some(format!("it did not finish within its own {seconds} s (--interactor-time-limit)"))
            }
            (_, limit) => limit.map(|limit| limit.message),
        };
        if fault.is_none()
            && self.source.protocol == Protocol::Testlib
            && let Some(opinion) = testlib_opinion(end)
        {
            return opinion;
        }
        // Python and Java die of an exception with code 1, which two protocols take for a rejection.
        let threw = !input_ended
            && ["Traceback (most recent call last)", "Exception in thread"]
                .iter()
                .any(|sign| end.stderr.contains(sign));
        // Code Jam's tools do reject with a plain `assert`.
        let threw =
            threw && !(self.source.protocol == Protocol::CodeJam && end.stderr.contains("AssertionError"));
        match (fault, self.source.protocol, end.exit_code) {
            (Some(fault), ..) => Opinion::Fault(fault),
            (_, Protocol::Kattis, Some(42)) | (_, Protocol::Testlib | Protocol::CodeJam, Some(0)) => {
                Opinion::Accepts
            }
            (_, _, Some(1)) if threw => Opinion::Fault("it died of an exception".into()),
            (_, Protocol::Kattis, Some(43))
            | (_, Protocol::Testlib, Some(1 | 2 | 4 | 8))
            | (_, Protocol::CodeJam, Some(_)) => Opinion::Rejects,
            (_, Protocol::Testlib, Some(3)) => {
                Opinion::Fault("it reported a failure of its own (exit code 3)".into())
            }
            (_, protocol, Some(code)) => Opinion::Fault(format!(
                "it exited with code {code}, which means nothing in the {} protocol",
                protocol.name()
            )),
            (_, _, None) => Opinion::Fault(end.crash().unwrap_or("it was stopped".into())),
        }
    }

    /// `said` is its feedback, or else its stderr.
    pub(super) fn ruling(&self, opinion: &Opinion, said: &str) -> Ruling {
        let role = self.role;
        let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
        match (opinion, lines.next_back()) {
            (Opinion::Accepts, _) => Ruling::accepted(),
            (Opinion::Rejects, None) => Ruling::wrong("", format!("the {role} rejected it")),
            (Opinion::Rejects, Some(last)) => {
                let ruling = Ruling::wrong("", format!("the {role} rejected it: {}", snippet(last, 200)));
                if lines.next().is_some() { ruling.and(excerpt(said, 2, 8)) } else { ruling }
            }
            (Opinion::Fault(fault), _) => {
                Ruling::new(Verdict::Je, format!("the {role} {} failed: {fault}", shown(&self.source.path)))
                    .and(excerpt(said, 2, 8))
            }
        }
    }
}
