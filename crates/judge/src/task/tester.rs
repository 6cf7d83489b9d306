//! A tester starts the solution itself, as ICPC's `testing_tool.py` and AtCoder's heuristic testers do.
//! We give it a stand-in command, which only copies bytes to and from the real contestant. So the
//! contestant stays confined, measured and recorded.

use std::ffi::OsString;
use std::fs;

use anyhow::{Context, Result};
use orak_exec::{FifoLayout, FifoPaths, MOST_STARTS, Relayed};
use orak_formats::convention::{Basis, Finding, PythonError};
use orak_formats::{Convention, TesterCall};
use orak_model::text::shell_word;
use orak_model::transcript::{Pass, Side};
use orak_model::{Award, Opinion, Stop, Verdict};
use orak_sandbox::memory_file;

use super::controls::pass_of;
use super::feedback::FeedbackFolder;
use super::index_error::{Reaction, is_testers_own};
use super::inputs::sealed_copy;
use super::pass::{Judged, PassRunner};
use super::validator::Validator;
use crate::problem::Attempt;

const STAND_IN: &str = "stand-in";

impl PassRunner<'_> {
    pub(super) fn run_tester(
        &self,
        tester: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<Judged> {
        let (mut judged, reaction) = self.run_tester_once(tester, folder, attempt)?;
        let has_tripped = judged.finding.as_ref().is_some_and(|finding| finding.basis == Basis::Crash);
        if has_tripped
            && judged.ruling.verdict == Verdict::Wa
            && reaction.raised("IndexError")
            && self.has_own_index_error(tester, &judged, attempt)?
        {
            let fault = "it died of an IndexError, as it does with longer lines and with smaller numbers";
            let said = judged.finding.map(|finding| finding.said).unwrap_or_default();
            let finding = Finding::fault(fault, Basis::Crash, &said);
            judged.ruling = tester.ruling(&finding);
            judged.finding = Some(finding);
        }
        Ok(judged)
    }

    /// Plays it again with the output of the solution's last start altered.
    fn has_own_index_error(
        &self,
        tester: &Validator,
        judged: &Judged,
        attempt: &mut Attempt<'_>,
    ) -> Result<bool> {
        let mut earlier: Vec<Pass> = match self.recorded {
            [] => judged.played.iter().map(|played| played.pass.clone()).collect(),
            recorded => recorded.iter().take(judged.played.len()).cloned().collect(),
        };
        let Some(last) = earlier.pop() else { return Ok(false) };
        let output = last.dialogue.all_of(Side::Contestant);
        let mut unseen = attempt.unseen();
        is_testers_own(&String::from_utf8_lossy(&output), |altered| {
            let passes = [&earlier[..], &[pass_of(altered.as_bytes())]].concat();
            let folder = FeedbackFolder::create(unseen.worker.validator()?)?;
            let runner = PassRunner { recorded: &passes, input: self.input.clone(), ..*self };
            Ok(runner.run_tester_once(tester, &folder, &mut unseen)?.1)
        })
    }

    fn run_tester_once(
        &self,
        tester: &Validator,
        folder: &FeedbackFolder,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Judged, Reaction)> {
        let input = self.test.input.as_deref().context("a tester needs an input file")?;
        let command = stand_in(tester.convention(), folder)?;
        let stdin = sealed_copy(input)?.open()?;
        let stdout = memory_file()?;
        let call = tester.call(Some(input), None, None, folder, &[]).with(command, &[]);
        let contestant = self.contestant(attempt);
        let recorded = if self.recorded.is_empty() { None } else { Some(self.recorded) };
        let layout = FifoLayout { stdin: &stdin, stdout: &stdout };
        let (Relayed { pass: passes, interactor: end, contestant_failure, .. }, mut finding) = tester
            .converse(&call, folder, Some(&stdout), attempt, |relay, worker| {
                relay.run_in_turn(
                    worker,
                    &contestant,
                    recorded,
                    &|start| folder.has_start(start),
                    Some(&layout),
                )
            })?;

        let last = passes.last().context("the contestant was never started")?;
        let has_spoken = |pass: &Pass| pass.dialogue.speeches().any(|speech| speech.side == Side::Contestant);
        let has_heard = passes.iter().chain(self.recorded).any(has_spoken);
        let rejects = finding.opinion == Opinion::Rejects;
        let has_rejected_and_waited =
            rejects && has_heard && matches!(end.stopped, Some(Stop::Judged | Stop::Idle));
        let is_stuck = contestant_failure.as_ref().is_none_or(|failure| failure.verdict == Verdict::Ile);
        let mut failure = if has_rejected_and_waited { None } else { contestant_failure };
        if folder.has_start(passes.len()) && end.stopped.is_some() && is_stuck && !has_rejected_and_waited {
            finding = Finding::fault(unserved_start(passes.len()), Basis::Crash, "");
            failure = None;
        } else if rejects && !has_heard && last.end.stopped == Some(Stop::Judged) {
            finding = Finding::fault(
                "it gave up before the solution had said anything",
                Basis::Crash,
                &finding.said,
            );
        }
        let mut ruling = failure.unwrap_or_else(|| tester.ruling(&finding));
        if ruling.fails() {
            // With a score of 0, the other tests still count towards the sum.
            ruling.award = finding.award.as_ref().map(|_| Award::Points(0.0));
            if passes.len() > 1 {
                ruling = ruling.and(format!("the tester had started it {} times", passes.len()));
            }
        }
        let reaction = Reaction {
            error: PythonError::in_log(&end.stderr),
            bytes_said: passes.iter().map(|pass| pass.dialogue.all_of(Side::Judge).len()).sum(),
        };
        Ok((Judged::new(passes, ruling, Some(finding)), reaction))
    }
}

fn unserved_start(served: usize) -> String {
    if served == MOST_STARTS {
        return format!("it started the solution more than {MOST_STARTS} times on one test");
    }
    "it started the solution again while that was still running, and orak runs one at a time".into()
}

/// Writes the stand-in into the tester's scratch folder, and returns the command that starts it.
fn stand_in(convention: Convention, folder: &FeedbackFolder) -> Result<[OsString; 2]> {
    let script = folder.in_scratch(STAND_IN);
    let mark = shell_word(folder.start_mark().for_validator);
    let pipes = FifoPaths::of_channel(&folder.in_scratch("").for_validator, "");
    let [input, output] = [pipes.input, pipes.output].map(shell_word);
    // Each start claims the lowest free number by creating its mark file, and waits for the pipes of that number.
    // A command in the background has no stdin, unless it is given one by another name.
    let text = format!(
        "set -C; n=0\n\
         until true 2>/dev/null > {mark}$n; do n=$((n + 1)); [ $n -le {MOST_STARTS} ] || exit 1; done\n\
         until [ -p {output}$n ]; do sleep 0.01; done\n\
         set +C; exec 3<&0\n\
         cat <&3 > {output}$n &\n\
         exec cat < {input}$n 3<&-\n"
    );
    fs::write(&script.for_us, text)?;
    // On trial, an interactor may be called this way too, and would write to its second argument.
    let is_second = matches!(convention, Convention::Tester { call: Some(TesterCall::FileFirst), .. });
    Ok([if is_second { "sh" } else { "/bin/sh" }.into(), script.for_validator.into()])
}
