//! What the user is told of a failure: its smallest form, and the commands that show it again.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_exec::Worker;
use orak_exec::interrupt::unless_interrupted;
use orak_files::shown;
use orak_model::Verdict;
use orak_model::results::{CaseResult, Commands, Counterexample, Explanation};

use super::evidence::deciding_evidence;
use super::play::{PlayedCase, SubmissionRun};
use super::submission::{Purpose, Submission};
use crate::problem::{Attempt, Case, FailedCase, Failure, LossAnalysis, Plan, Played};

impl Played {
    /// Its size and its draws.
    pub(super) fn counterexample(&self) -> Counterexample {
        let draws = self.detail.as_ref().map(|detail| detail.draws()).unwrap_or_default();
        Counterexample { n: self.n, draws, ..Counterexample::default() }
    }

    /// The case's verdict, message, cause and game.
    pub(super) fn explanation(&self) -> Explanation {
        let game = self.detail.as_ref().and_then(|detail| detail.record());
        let end = &self.transcript.last_pass().end;
        let thrown = end.exception_type().map_or(String::new(), |name| format!(" {name}"));
        let cause = match (self.ruling.verdict, end.signal, end.exit_code) {
            (Verdict::Re, Some(signal), _) => Some(format!("signal {signal}{thrown}")),
            (Verdict::Re, None, Some(code)) => Some(format!("exit {code}{thrown}")),
            _ if self.ruling.kind.is_empty() => None,
            _ => Some(self.ruling.kind.into()),
        };
        Explanation { cause, game, ..Explanation::new(self.ruling.verdict, self.ruling.message()) }
    }
}

impl SubmissionRun<'_> {
    /// Shrinks the failure, and tells the user what happened and how to see it again.
    pub(super) fn explain(
        &self,
        PlayedCase { case, played }: PlayedCase,
        result: &CaseResult,
        worker: &mut Worker,
    ) -> Result<Explanation> {
        let LossAnalysis { mut shrunk, replays, uniform } = self.analyse(&*case, &played, worker)?;
        let transcript = match &mut shrunk {
            Some(smaller) => {
                self.add_hints(smaller);
                self.save(smaller, &format!("{}/shrunk", case.file_stem()))
            }
            None => result.transcript.as_deref().map(PathBuf::from),
        };
        let is_shrunk = shrunk.is_some();
        let mut smallest = shrunk.unwrap_or(played);
        let ruling = &mut smallest.ruling;
        ruling.help.extend(self.final_help(&*case, ruling.verdict, worker));
        if let Some(path) = &transcript
            && smallest.detail.as_ref().is_some_and(|detail| !detail.files().is_empty())
        {
            ruling.help.push(format!("the input is saved as {}", shown(&path.with_extension("in"))));
        }
        let mut told = self.describe(&smallest, worker);
        told.counterexample = Some(Counterexample {
            transcript: transcript.as_deref().map(shown),
            shrunk: is_shrunk,
            replays,
            uniform,
            ..smallest.counterexample()
        });
        told.commands = self.commands(&*case, transcript.as_deref());
        Ok(told)
    }

    /// Like [`Played::explanation`], with the evidence.
    pub(super) fn describe(&self, played: &Played, worker: &mut Worker) -> Explanation {
        let mut told = played.explanation();
        if !self.is_timing() {
            told.evidence =
                deciding_evidence(&self.submission.problem, played, Path::new(""), &mut self.attempt(worker));
        }
        told
    }

    fn analyse(&self, case: &dyn Case, failed: &Played, worker: &mut Worker) -> Result<LossAnalysis> {
        let Some(case) = case.shrinkable() else { return Ok(LossAnalysis::default()) };
        if self.is_timing() || !failed.is_lost() {
            return Ok(LossAnalysis::default());
        }
        let options = &self.facilities.options;
        let passed_the_rest = options.selection.is_everything() && options.shard.is_none();
        let mut attempt = Attempt { passed_the_rest, listener: None, ..self.attempt(worker) };
        let facilities = self.facilities;
        let _shrinking = (!options.no_shrink).then(|| facilities.progress.start_shrinking());
        // Under `check`, a failure is usually what was expected.
        if !options.no_shrink && self.submission.expectation.is_none() {
            let verdict = failed.ruling.verdict.english();
            let name = &self.submission.name;
            facilities.announcements.add(format!("{name}: {verdict} on case {}; shrinking it", case.name()));
        }
        let mut analysis = LossAnalysis::default();
        unless_interrupted(analysis.gather(case, failed, !options.no_shrink, &mut attempt))?;
        Ok(analysis)
    }

    pub(super) fn commands(&self, case: &dyn Case, transcript: Option<&Path>) -> Option<Commands> {
        let Submission { problem, contestant, plan, purpose, .. } = self.submission;
        let case = match (transcript, plan) {
            (Some(path), _) => FailedCase::Saved(path),
            (None, Plan::Cases(_)) if *purpose != Purpose::Replaying => FailedCase::Named(case.name()),
            (None, Plan::Explore(_)) => {
                case.selecting_flags().map_or(FailedCase::Unnamed, FailedCase::Selected)
            }
            (None, _) => FailedCase::Unnamed,
        };
        let options = &self.facilities.options;
        let language = if options.language.is_some() { None } else { self.submission.stated_language() };
        let make = options.commands.as_ref()?;
        let problem_place = self.submission.problem_place.as_deref();
        Some(make(&Failure { problem: &**problem, problem_place, contestant, language, case }))
    }
}
