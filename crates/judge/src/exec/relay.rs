//! A dialogue with someone else's interactor. Both sides run on one core, each in a sandbox of its
//! own, and we pass the bytes between them.

use std::fs::File;

use anyhow::{Context, Result};

use super::arbiter::Decider;
use super::dialogue::{
    ContestantLink, DialogueDriver, EndedDialogue, JudgeSide, OpinionOf, Participant, Wiring,
};
use super::running::Launch;
use super::{Invocation, Worker};
use crate::model::{Limits, Opinion, ProcessEnd, Role, Ruling, Stop, Verdict};
use crate::text::snippet;
use crate::transcript::{Listener, Pass, Side};

pub(crate) enum Contender<'a> {
    Live(&'a Invocation),
    /// No process: the interactor is fed this pass's contestant side.
    Recorded(&'a Pass),
}

pub(crate) struct Relay<'a> {
    pub(crate) interactor: &'a Invocation,
    pub(crate) interactor_limits: Limits,
    pub(crate) opinion: OpinionOf<'a>,
    /// For each contestant process.
    pub(crate) limits: Limits,
    pub(crate) listener: Option<&'a Listener>,
}

/// An interactor that talks through the named pipes of [`Worker::judge_fifos`], one pair for each
/// contestant process.
pub(crate) struct FifoLayout<'a> {
    /// The interactor's own stdin and stdout, which are no part of the dialogue.
    pub(crate) stdin: &'a File,
    pub(crate) stdout: &'a File,
    pub(crate) contestants: Wiring,
}

/// What came of a dialogue. `T` is its [`Pass`], or one for each contestant process.
pub(crate) struct Relayed<T = Pass> {
    pub(crate) pass: T,
    pub(crate) interactor: ProcessEnd,
    pub(crate) opinion: Opinion,
    /// The contestant's own failure, if that is what decides. Otherwise the interactor's opinion does.
    pub(crate) contestant_failure: Option<Ruling>,
}

impl Relay<'_> {
    /// Joins the interactor and one contestant by their stdin and stdout.
    pub(crate) fn run(&self, worker: &mut Worker, contender: &Contender<'_>) -> Result<Relayed> {
        let (interactor, mut contestants) = worker.dialogue_launchers(1)?;
        let launch = Launch::prepare(interactor, self.interactor, Role::Validator, self.interactor_limits)?;
        let (speaker, pipes) = Participant::on_stdio(launch)?;
        let channel = self.channel(contestants.remove(0), contender, Wiring::Stdio)?.joined_to(pipes);
        let Relayed { mut pass, interactor, opinion, contestant_failure } =
            self.conclude(self.driver(speaker, vec![channel])?.run()?)?;
        Ok(Relayed { pass: pass.remove(0), interactor, opinion, contestant_failure })
    }

    /// Joins the interactor to each of `contenders` by named pipes.
    pub(crate) fn run_on_fifos(
        &self,
        worker: &mut Worker,
        contenders: &[Contender<'_>],
        layout: &FifoLayout<'_>,
    ) -> Result<Relayed<Vec<Pass>>> {
        let (interactor, contestants) = worker.dialogue_launchers(contenders.len())?;
        let launch = Launch::prepare(interactor, self.interactor, Role::Validator, self.interactor_limits)?;
        let (speaker, pipes) = Participant::on_fifos(launch, contenders.len(), layout.stdin, layout.stdout)?;
        let mut channels = Vec::new();
        for ((launcher, contender), pipes) in contestants.into_iter().zip(contenders).zip(pipes) {
            channels.push(self.channel(launcher, contender, layout.contestants)?.joined_to(pipes));
        }
        self.conclude(self.driver(speaker, channels)?.with_named_pipes().run()?)
    }

    fn channel<'c>(
        &'c self,
        launcher: &'c mut super::Launcher,
        contender: &Contender<'c>,
        wiring: Wiring,
    ) -> Result<ContestantLink<'c>> {
        match contender {
            Contender::Live(invocation) => {
                let launch = Launch::prepare(launcher, invocation, Role::Contestant, self.limits)?;
                ContestantLink::live(launch, wiring, self.listener)
            }
            Contender::Recorded(pass) => Ok(ContestantLink::recorded(pass)),
        }
    }

    fn driver<'c>(
        &'c self,
        interactor: Participant<'c>,
        channels: Vec<ContestantLink<'c>>,
    ) -> Result<DialogueDriver<'c>> {
        let judge = JudgeSide::Running(interactor.into(), self.opinion);
        DialogueDriver::new(judge, channels, self.limits, self.interactor_limits)
    }

    fn conclude(&self, ended: EndedDialogue) -> Result<Relayed<Vec<Pass>>> {
        let EndedDialogue { passes, judge, decider } = ended;
        let (interactor, opinion) = judge.context("the interactor has not ended")?;
        let contestant_failure = match decider {
            Decider::Judge => None,
            Decider::Contestant(index) => self.failure_of(&passes[index]).map(|failure| match passes.len() {
                1 => failure,
                _ => failure.and(format!("this was process {index}")),
            }),
        };
        Ok(Relayed { pass: passes, interactor, opinion, contestant_failure })
    }

    /// The contestant's failure, with what only the dialogue can tell about it.
    fn failure_of(&self, pass: &Pass) -> Option<Ruling> {
        let failure = pass.end.failure(self.limits)?;
        if pass.end.stopped == Some(Stop::Deadline) {
            return Some(failure.and(format!(
                "the interactor has {} s of its own; --interactor-time-limit changes that",
                self.interactor_limits.time().as_secs_f64()
            )));
        }
        if failure.verdict != Verdict::Ile || !pass.end.was_reading || pass.end.unflushed.is_some() {
            return Some(failure);
        }
        let output = pass.dialogue.all_of(Side::Contestant);
        let last_line = output.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        if last_line.trim_ascii().is_empty() {
            return Some(failure);
        }
        Some(failure.and(format!("your last output, `{}`, has no newline after it", snippet(last_line, 60))))
    }
}
