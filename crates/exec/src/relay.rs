//! A dialogue with someone else's interactor. Both sides run on one core, each in a sandbox of its
//! own, and we pass the bytes between them.

use std::fs::File;

use anyhow::{Context, Result};
use orak_model::text::snippet;
use orak_model::transcript::{Listener, Pass, Side};
use orak_model::{Limits, Opinion, ProcessEnd, Role, Ruling, Stop, Verdict, Wiring};
use orak_sandbox::Launcher;

use super::arbiter::Decider;
use super::dialogue::{ContestantLink, DialogueDriver, EndedDialogue, JudgeSide, OpinionOf, Participant};
use super::pipes::{FifoPaths, PipePair};
use super::running::Launch;
use super::{Invocation, Worker};

/// How often a tester may start the contestant on one test. Each start keeps a sandbox until the test is over.
pub const MOST_STARTS: usize = 256;

pub enum Contender<'a> {
    Live(&'a Invocation),
    /// No process: the interactor is fed this pass's contestant side.
    Recorded(&'a Pass),
}

pub struct Relay<'a> {
    pub interactor: &'a Invocation,
    pub interactor_limits: Limits,
    pub opinion: OpinionOf<'a>,
    /// For each contestant process.
    pub limits: Limits,
    pub listener: Option<&'a Listener>,
}

/// An interactor that talks through the named pipes of [`Worker::judge_fifos`], one pair for each
/// contestant process.
pub struct FifoLayout<'a> {
    /// The interactor's own stdin and stdout, which are no part of the dialogue.
    pub stdin: &'a File,
    pub stdout: &'a File,
}

/// What came of a dialogue. `T` is its [`Pass`], or one for each contestant process.
pub struct Relayed<T = Pass> {
    pub pass: T,
    pub interactor: ProcessEnd,
    pub opinion: Opinion,
    /// The contestant's own failure, if that is what decides. Otherwise the interactor's opinion does.
    pub contestant_failure: Option<Ruling>,
}

impl Relay<'_> {
    /// Joins the interactor and one contestant by their stdin and stdout.
    pub fn run(&self, worker: &mut Worker, contender: &Contender<'_>) -> Result<Relayed> {
        let (interactor, mut contestants) = worker.dialogue_launchers(1)?;
        let launch = Launch::prepare(interactor, self.interactor, Role::Validator, self.interactor_limits)?;
        let (speaker, pipes) = Participant::on_stdio(launch)?;
        let channel = self.channel(contestants.remove(0), contender, Wiring::Stdio)?.joined_to(pipes);
        let Relayed { mut pass, interactor, opinion, contestant_failure } =
            self.conclude(self.driver(speaker, vec![channel])?.run()?)?;
        Ok(Relayed { pass: pass.remove(0), interactor, opinion, contestant_failure })
    }

    /// Joins the interactor to each of `contenders` by named pipes.
    pub fn run_on_fifos(
        &self,
        worker: &mut Worker,
        contenders: &[Contender<'_>],
        layout: &FifoLayout<'_>,
        wiring: Wiring,
    ) -> Result<Relayed<Vec<Pass>>> {
        let (interactor, contestants) = worker.dialogue_launchers(contenders.len())?;
        let launch = Launch::prepare(interactor, self.interactor, Role::Validator, self.interactor_limits)?;
        let (speaker, pipes) = Participant::on_fifos(launch, contenders.len(), layout.stdin, layout.stdout)?;
        let mut channels = Vec::new();
        for ((launcher, contender), pipes) in contestants.into_iter().zip(contenders).zip(pipes) {
            channels.push(self.channel(launcher, contender, wiring)?.joined_to(pipes));
        }
        self.conclude(self.driver(speaker, channels)?.with_named_pipes().run()?)
    }

    /// For an interactor that may ask for further processes, one after another. Each has a new sandbox, and named
    /// pipes in the interactor's scratch folder. With no `layout`, the first uses its stdin and stdout.
    /// `is_asked_for` says whether it wants the process of this number. With `recorded`, no contestant runs: those
    /// passes stand in for it, and after them silence.
    pub fn run_in_turn(
        &self,
        worker: &mut Worker,
        contestant: &Invocation,
        recorded: Option<&[Pass]>,
        is_asked_for: &dyn Fn(usize) -> bool,
        layout: Option<&FifoLayout<'_>>,
    ) -> Result<Relayed<Vec<Pass>>> {
        let silence = Pass::silent();
        let contender_of = |number: usize| match recorded {
            None => Contender::Live(contestant),
            Some(passes) => Contender::Recorded(passes.get(number).unwrap_or(&silence)),
        };
        let new_launcher = worker.launcher_maker();
        let mut launchers: Vec<Option<Launcher>> = (1..MOST_STARTS).map(|_| None).collect();
        let mut free_places = launchers.iter_mut();
        let (interactor, mut contestants) = worker.dialogue_launchers(1)?;
        let scratch = interactor.scratch().ours().to_path_buf();
        let abilities = interactor.abilities().clone();
        let launch = Launch::prepare(interactor, self.interactor, Role::Validator, self.interactor_limits)?;
        let (speaker, mut pipes) = match layout {
            // The next process's pipes are always there, so that a tester can start it without a wait.
            Some(layout) => Participant::on_fifos(launch, 2, layout.stdin, layout.stdout)?,
            None => Participant::on_stdio(launch).map(|(speaker, pipes)| (speaker, vec![pipes]))?,
        };
        let first = self.channel(contestants.remove(0), &contender_of(0), Wiring::Stdio)?;
        let mut driver = self.driver(speaker, vec![first.joined_to(pipes.remove(0))])?;
        if layout.is_some() {
            driver = driver.with_named_pipes();
        }
        let mut number = 1;
        let next_contestant = move || {
            if !is_asked_for(number) {
                return Ok(None);
            }
            let Some(place) = free_places.next() else { return Ok(None) };
            let link = match contender_of(number) {
                Contender::Recorded(pass) => ContestantLink::recorded(pass),
                live => self.channel(place.insert(new_launcher()?), &live, Wiring::Stdio)?,
            };
            pipes.push(PipePair::named(&FifoPaths::of_channel(&scratch, number + pipes.len()), &abilities)?);
            number += 1;
            Ok(Some(link.joined_to(pipes.remove(0))))
        };
        self.conclude(driver.with_restarts(Box::new(next_contestant)).run()?)
    }

    fn channel<'c>(
        &'c self,
        launcher: &'c mut Launcher,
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
        let EndedDialogue { passes, mut earlier, judge, decider } = ended;
        let (interactor, opinion) = judge.context("the interactor has not ended")?;
        let contestant_failure = match decider {
            Decider::Judge => None,
            Decider::Contestant(index) => self.failure_of(&passes[index]).map(|mut failure| {
                failure.culprit = Some(earlier.len() + index);
                if passes.len() > 1 { failure.and(format!("this was process {index}")) } else { failure }
            }),
        };
        earlier.extend(passes);
        Ok(Relayed { pass: earlier, interactor, opinion, contestant_failure })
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
