//! A problem's own grader, which reads the results of a group's members and prints the group's.

use std::io::{Read, Seek};
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_exec::{Invocation, Worker, run_batch};
use orak_model::scoring::{Grade, Mark, Scheme};
use orak_model::text::{excerpt, snippet};
use orak_model::{Award, Limits, Role, Verdict};
use orak_sandbox::memory_file;

use super::inputs::file_with;
use crate::problem::Scoring;

const LIMITS: Limits = Limits { time_ms: 60_000, memory_mib: 2048, output_mib: 1 };

/// A grader knows four verdicts, and each of ours is told to it as one of them. It may answer with a few more.
const CODES: [(&str, Verdict); 7] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("RTE", Verdict::Re),
    ("MLE", Verdict::Mle),
    ("OLE", Verdict::Ole),
    ("JE", Verdict::Je),
];

fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "AC",
        Verdict::Wa | Verdict::Ole => "WA",
        Verdict::Tle | Verdict::Ile => "TLE",
        Verdict::Re | Verdict::Mle | Verdict::Ce | Verdict::Je => "RTE",
    }
}

pub(crate) struct TaskScoring {
    pub(super) scheme: Arc<Scheme>,
    pub(super) grader: Option<Invocation>,
}

impl Scoring for TaskScoring {
    fn scheme(&self) -> &Arc<Scheme> {
        &self.scheme
    }

    fn grade(&self, arguments: &[String], members: &[Mark], worker: &mut Worker) -> Result<Grade> {
        let grader = self.grader.as_ref().context("the problem has no grader")?;
        let line = |member: &Mark| format!("{} {}\n", code_of(member.verdict), member.score.unwrap_or(0.0));
        let stdin = file_with(members.iter().map(line).collect::<String>().as_bytes())?;
        let mut stdout = memory_file()?;
        let call = grader.with(arguments.iter().map(Into::into), &[]);
        let end = run_batch(worker.validator()?, &call, Role::Validator, LIMITS, &stdin, &stdout)?;
        let mut printed = Vec::new();
        stdout.rewind()?;
        stdout.take(4096).read_to_end(&mut printed)?;

        let fault = match (end.failure(LIMITS), parse(&String::from_utf8_lossy(&printed))) {
            (Some(failure), _) => failure.reason,
            (None, None) => {
                format!("it printed `{}`, not a verdict and a score", snippet(printed.trim_ascii(), 60))
            }
            (None, Some(mark)) if mark.verdict == Verdict::Je => "it reported a judge error".into(),
            (None, Some(mark)) => return Ok(Grade::Given(in_our_words(mark, members))),
        };
        Ok(Grade::Fault(
            format!("the grader failed: {fault}\n{}", excerpt(&end.stderr, 2, 8)).trim_end().into(),
        ))
    }
}

fn parse(printed: &str) -> Option<Mark> {
    let [code, score] = printed.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let (_, verdict) = CODES.into_iter().find(|(known, _)| *known == code)?;
    Some(Mark::new(verdict, Award::number(score)?))
}

/// A grader that was told TLE for an ILE, and passes that on, means the ILE.
fn in_our_words(mark: Mark, members: &[Mark]) -> Mark {
    let passed_on = members.iter().find(|member| code_of(member.verdict) == code_of(mark.verdict));
    Mark { verdict: passed_on.map_or(mark.verdict, |member| member.verdict), ..mark }
}
