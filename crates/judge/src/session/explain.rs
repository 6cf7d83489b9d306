//! What the user is told of a failure: its smallest form, and the commands that show it again.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_exec::Worker;
use orak_files::{path_word, shown};
use orak_model::results::{CaseResult, Commands, Counterexample, Explanation};
use orak_model::text::shell_word;
use orak_model::{Verdict, globs};

use super::evidence::deciding_evidence;
use super::play::{PlayedCase, SubmissionRun};
use super::submission::Purpose;
use crate::problem::{Attempt, Case, LossAnalysis, Plan, Played};

impl Played {
    /// The case's verdict, message, cause and game.
    pub(super) fn explanation(&self) -> Explanation {
        let game = self.detail.as_ref().and_then(|detail| detail.record());
        let end = &self.transcript.last_pass().end;
        let cause = match (self.ruling.verdict, end.signal, end.exit_code) {
            (Verdict::Re, Some(signal), _) => Some(format!("signal {signal}")),
            (Verdict::Re, None, Some(code)) => Some(format!("exit {code}")),
            _ if self.ruling.kind.is_empty() => None,
            _ => Some(self.ruling.kind.into()),
        };
        Explanation { cause, game, ..Explanation::new(self.ruling.verdict, self.ruling.message.clone()) }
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
        let smallest = shrunk.as_ref().unwrap_or(&played);
        let mut told = self.describe(smallest, worker);
        if let Some(advice) = case.advice(told.verdict) {
            told.message = format!("{}\n{advice}", told.message);
        }
        self.add_notes(&*case, &mut told, worker);
        let has_input = smallest.detail.as_ref().is_some_and(|detail| !detail.files().is_empty());
        if let Some(path) = transcript.as_ref().filter(|_| has_input) {
            told.message += &format!("\nthe input is saved as {}", shown(&path.with_extension("in")));
        }
        told.counterexample = Some(Counterexample {
            n: smallest.n,
            transcript: transcript.as_deref().map(shown),
            shrunk: shrunk.is_some(),
            replays,
            uniform,
        });
        told.commands = Some(match &transcript {
            Some(path) => self.commands_for_transcript(&path_word(path)),
            None => Commands { show: None, replay: None, repeat: self.command_to_run_again(&*case) },
        });
        Ok(told)
    }

    /// Like [`Explanation::of`], with the evidence.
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
        let options = self.session.options();
        let passed_the_rest = options.selection.is_everything() && options.shard.is_none();
        let mut attempt = Attempt { passed_the_rest, listener: None, ..self.attempt(worker) };
        LossAnalysis::of(case, failed, !options.no_shrink, &mut attempt)
    }

    fn commands_for_transcript(&self, file: &str) -> Commands {
        let (problem, running) = (&self.submission.problem, self.running_words());
        let replay = [vec![format!("replay {file}")], problem.command_words().for_replay].concat();
        // Refereeing again runs a program only if the problem brings one.
        let validator_words = if problem.is_external() { running.clone() } else { Vec::new() };
        Commands {
            show: Some(format!("orak show {file}")),
            repeat: command_line(&[replay.clone(), running, self.submission.words(Some("--against"))]),
            replay: Some(command_line(&[replay, validator_words])),
        }
    }

    fn running_words(&self) -> Vec<String> {
        let mut words = self.session.options().running_words();
        if self.session.options().sanitize {
            words.push("--sanitize".into());
        }
        words
    }

    /// For a failure whose transcript could not be saved.
    fn command_to_run_again(&self, case: &dyn Case) -> String {
        let options = self.session.options();
        let mut cases = options.selection.words();
        cases.push(format!("--seed {}", options.seed));
        match self.submission.plan {
            Plan::Explore(_) => cases.extend(case.selecting_flags()),
            Plan::Cases(_) if self.submission.purpose != Purpose::Replaying => {
                cases.push(format!("--case {}", shell_word(globs::escape(case.name()))));
            }
            Plan::Cases(_) | Plan::Stress(..) => {}
        }
        command_line(&[
            vec!["run".into()],
            self.submission.problem.command_words().for_run,
            cases,
            self.running_words(),
            self.submission.words(None),
        ])
    }
}

fn command_line(parts: &[Vec<String>]) -> String {
    format!("orak {}", parts.concat().join(" "))
}
