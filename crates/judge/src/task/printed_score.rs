//! CMS's convention for checkers and managers: a score from 0 to 1 on stdout, a message on stderr, and
//! exit code 0 whatever the score.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::VerdictChannel;
use super::crash::UncaughtError;
use super::feedback::FeedbackFolder;
use super::pass::PassRunner;
use super::validator::Validator;
use crate::exec::{InputProgress, memory_file, run_batch};
use crate::model::{Award, Limits, Opinion, ProcessEnd, Role, Ruling};
use crate::problem::Attempt;
use crate::text::snippet;

/// How the IOI's testlib says that the checker itself has failed, for which it gives 0.
const OWN_FAILURE: &str = "Judge Failure";
/// CMS shows its own texts in place of these.
const STOCK_MESSAGES: [(&str, &str); 3] = [
    ("translate:success", "the output is correct"),
    ("translate:wrong", "the output is not correct"),
    ("translate:partial", "the output is partially correct"),
];

/// `Err` says what is wrong with the first word of `stdout`, as a clause that starts with "it".
fn printed_score(stdout: &File) -> Result<f64, String> {
    let mut start = [0; 256];
    let size = stdout.read_at(&mut start, 0).unwrap_or(0);
    let text = String::from_utf8_lossy(&start[..size]);
    let Some(word) = text.split_whitespace().next() else { return Err("it printed no score".into()) };
    let score = Award::number(word).filter(|score| (0.0..=1.0 + 1e-6).contains(score));
    score.ok_or_else(|| format!("it printed `{}`, not a score from 0 to 1", snippet(word, 40)))
}

pub(super) fn message_of(end: &ProcessEnd) -> String {
    STOCK_MESSAGES.iter().fold(end.stderr.clone(), |said, (mark, text)| said.replace(mark, text))
}

impl Validator {
    pub(super) fn prints_score(&self) -> bool {
        self.verdict_channel() == VerdictChannel::PrintedScore
    }

    /// A manager that prints for a checker, and no score, accepts by ending well.
    pub(super) fn printed_opinion(
        &self,
        end: &ProcessEnd,
        stdout: &File,
        limits: Limits,
        progress: InputProgress,
    ) -> Opinion {
        if let Some(fault) = end.judges_limit_fault(limits) {
            return Opinion::Fault(fault);
        }
        if end.exit_code != Some(0) {
            // Managers often assert that a read has worked.
            let is_surprised = match UncaughtError::of(end) {
                Some(error) => error.is_about_end_of_input(progress),
                None => progress == InputProgress::EndReached && end.stderr.contains("Assertion"),
            };
            let how = end.crash().unwrap_or("it was stopped".into());
            return if is_surprised { Opinion::Rejects } else { Opinion::Fault(how) };
        }
        if !self.prints_score() {
            return Opinion::Accepts;
        }
        match printed_score(stdout) {
            Ok(score) if score > 0.0 => Opinion::Accepts,
            Ok(_) => Opinion::Rejects,
            Err(fault) => Opinion::Fault(fault),
        }
    }

    pub(super) fn printed_ruling(&self, opinion: &Opinion, end: &ProcessEnd, stdout: &File) -> Ruling {
        let is_scored = self.prints_score() && *opinion == Opinion::Accepts;
        let award = printed_score(stdout).ok().filter(|_| is_scored).map(Award::Fraction);
        Ruling { award, ..self.ruling(opinion, &message_of(end)) }
    }
}

impl PassRunner<'_> {
    /// The checker is given the input, the answer and then the output. Returns what it said, too.
    pub(super) fn run_scoring_checker(
        &self,
        checker: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Ruling, String)> {
        let nothing = Path::new("/dev/null");
        let input = self.test.input.as_deref().context("a checker needs an input")?;
        let answer = self.test.answer.as_deref().unwrap_or(nothing);
        let arguments = [input, answer, &folder.tout().for_validator].map(Into::into);
        let call = checker.program().with(arguments, &[input, answer]);
        let (limits, stdout) = (checker.limits(attempt), memory_file()?);
        let end = run_batch(
            attempt.worker.validator()?,
            &call,
            Role::Validator,
            limits,
            &File::open(nothing)?,
            &stdout,
        )?;
        let opinion = match checker.printed_opinion(&end, &stdout, limits, InputProgress::Open) {
            Opinion::Rejects if end.stderr.starts_with(OWN_FAILURE) => {
                Opinion::Fault("it reported a failure of its own".into())
            }
            opinion => opinion,
        };
        Ok((checker.printed_ruling(&opinion, &end, &stdout), message_of(&end)))
    }
}
