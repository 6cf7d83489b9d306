//! `orak explore`: the problem picks each game, and we play it.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::play::{DecidingCase, SubmissionRun};
use super::{Contestants, Session, WorkItem};
use crate::exec::{Worker, WorkerPool};
use crate::problem::{Case, Exploration, Plan, Played, Player, Problem};
use crate::results::{CaseResult, CommandKind, Outcome, Report};
use crate::sync::locked;

impl Session {
    pub(crate) fn explore(
        &self,
        problem: Arc<dyn Problem>,
        contestants: &Contestants,
        max_n: usize,
    ) -> Result<Report> {
        let plan = Plan::Explore(problem.clone().exploration(max_n, self.options().seed)?);
        let mut report = Report::new(CommandKind::Explore, self.options().seed);
        let submissions =
            self.submissions(&self.with_time_limit(problem)?, contestants, &plan, &mut report)?;
        self.work(report, &submissions.into_iter().map(WorkItem::from).collect::<Vec<_>>())
    }
}

/// The report lists no game that was won, so only the peaks of time and memory are kept.
struct PeakKeeper<'a> {
    run: &'a SubmissionRun<'a>,
    peaks: Mutex<(f32, u32)>,
}

impl Player for PeakKeeper<'_> {
    fn play(&self, case: &dyn Case, worker: &mut Worker) -> Result<Played> {
        let mut played = self.run.play_case(case, worker)?;
        // Several workers may each find a failure, and only the first in order is to be saved.
        if !played.ruling.fails() {
            self.run.save(&mut played, &case.file_stem());
        }
        let (result, mut peaks) = (CaseResult::of(&played, case.name().clone(), 0), locked(&self.peaks));
        *peaks = (peaks.0.max(result.cpu_ms), peaks.1.max(result.memory_kib));
        Ok(played)
    }

    fn expect(&self, games: usize) {
        self.run.session.facilities.progress.plan(games);
    }

    fn give_up(&self, reason: &str) {
        self.run.session.facilities.errors.add(reason);
    }

    fn workers(&self) -> &WorkerPool {
        &self.run.session.facilities.workers
    }
}

impl SubmissionRun<'_> {
    pub(super) fn explore(
        &self,
        exploration: &dyn Exploration,
        outcome: &mut Outcome,
        worker: &mut Worker,
    ) -> Result<()> {
        let player = PeakKeeper { run: self, peaks: Mutex::default() };
        let coverage = exploration.explore(&player, worker)?;
        let (cpu_ms, memory_kib) = *locked(&player.peaks);
        outcome.measure(cpu_ms, memory_kib);
        outcome.exploration = coverage.rows;
        outcome.complete = coverage.is_complete;
        outcome.message = coverage.summary;
        let Some((case, mut played)) = coverage.failure else { return Ok(()) };
        outcome.cases.push(self.save_result(&*case, &mut played, 0));
        self.explain(DecidingCase { index: 0, case, played }, outcome, worker)
    }
}
