//! `orak explore`: the problem picks each game, and we play it.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use orak_exec::{Worker, WorkerPool, interrupt};
use orak_model::results::{CommandKind, ExploredGames, Findings, Peaks, Report};
use orak_model::sync::locked;

use super::Session;
use super::play::{PlayedCase, SubmissionRun};
use super::run::gather_submissions;
use super::time_limit::with_time_limit;
use super::work::{WorkItem, work};
use crate::problem::{Case, Contestants, Coverage, Exploration, Plan, Played, Player, Problem};

pub fn explore(
    session: &Session,
    problem: Arc<dyn Problem>,
    contestants: &Contestants,
    max_n: usize,
) -> Result<Report> {
    let explorable = problem.explorable().with_context(|| {
        format!("only 28697 is a game that can be explored; `orak run {}` judges this one", problem.name())
    })?;
    let plan = Plan::Explore(explorable.exploration(max_n, session.options().seed)?);
    let mut report = Report::new(CommandKind::Explore, session.options().seed);
    let timed = with_time_limit(&session.facilities, problem)?;
    let submissions = gather_submissions(&session.facilities, &timed, contestants, &plan, &mut report)?;
    work(session, report, &submissions.into_iter().map(WorkItem::from).collect::<Vec<_>>())
}

/// The report lists no game that was won, so only the peaks of time and memory are kept.
struct PeakKeeper<'a> {
    run: &'a SubmissionRun<'a>,
    peaks: Mutex<Peaks>,
}

impl Player for PeakKeeper<'_> {
    fn play(&self, case: &dyn Case, worker: &mut Worker) -> Result<Played> {
        let mut played = self.run.play_case(case, worker)?;
        // Several workers may each find a failure, and only the first in order is to be saved.
        if !played.ruling.fails() {
            self.run.save(&mut played, &case.file_stem());
        }
        let mut peaks = locked(&self.peaks);
        *peaks = peaks.with(&played.result(case.name().clone(), 0));
        Ok(played)
    }

    fn expect(&self, games: usize) {
        self.run.facilities.progress.plan(games);
    }

    fn give_up(&self, reason: &str) {
        self.run.facilities.errors.add(reason);
    }

    fn workers(&self) -> &WorkerPool {
        &self.run.facilities.workers
    }
}

impl SubmissionRun<'_> {
    pub(super) fn explore(&self, exploration: &dyn Exploration, worker: &mut Worker) -> Result<Findings> {
        let player = PeakKeeper { run: self, peaks: Mutex::default() };
        let Coverage { rows, is_complete, summary, failure } = exploration.explore(&player, worker)?;
        if !is_complete {
            interrupt::check().with_context(|| summary.clone())?;
        }
        let games = ExploredGames { rows, is_complete, summary, peaks: *locked(&player.peaks) };
        let mut findings = Findings { exploration: Some(games), ..Findings::default() };
        if let Some((case, played)) = failure {
            let mut result = played.result(case.name().clone(), 0);
            let mut failure = PlayedCase { case, played };
            self.save_case(&mut failure, &mut result);
            findings.explanation = Some(self.explain(failure, &result, worker)?);
            findings.cases.push(result);
        }
        Ok(findings)
    }
}
