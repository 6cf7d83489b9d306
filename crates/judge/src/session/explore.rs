//! `orak explore`: every game for each n in turn, or a sample once the contestant proves nondeterministic.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use orak_opponents::fresh_game;

use super::entry::Plan;
use super::sitting::{Failure, Sitting};
use super::{Contestants, Judge};
use crate::case::Case;
use crate::eggs::{EggCase, Explorer, Findings};
use crate::interrupt::unless_interrupted;
use crate::problem::{Builtin, Problem};
use crate::results::{CaseResult, Explored, Outcome, Report};
use crate::station::{Next, Station, locked};
use crate::text::counted;

/// The games grow elevenfold with each even n, and n = 18 already has about 1.5 million.
const LARGEST_N: usize = 30;
const SAMPLED_GAMES: usize = 300;

impl Judge {
    pub fn explore(&self, problem: Builtin, contestants: &Contestants, max_n: usize) -> Result<Report> {
        ensure!(
            problem == Builtin::Eggs,
            "only 28697 is a game that can be explored; `orak run {}` judges this one",
            problem.id()
        );
        ensure!(
            (3..=LARGEST_N).contains(&max_n),
            "--max-n {max_n} is out of range: it must be from 3 to {LARGEST_N}"
        );
        let mut report = Report::new("explore", self.options.seed);
        let tasks =
            self.tasks(&Problem::Builtin(problem), contestants, &Plan::Explore { max_n }, &mut report)?;
        self.work(report, &tasks)
    }
}

impl Sitting<'_> {
    pub(super) fn explore(&self, max_n: usize, outcome: &mut Outcome, station: &mut Station) -> Result<()> {
        let (seed, peaks) = (self.judge.options.seed, Mutex::new((0f32, 0)));
        let play = |case: &EggCase, station: &mut Station| {
            let mut played = self.play_case(case, station)?;
            let result = CaseResult::of(&played, case.name().clone(), 0);
            if !played.ruling.fails() {
                self.save(&mut played, case.name());
            }
            let mut peaks = locked(&peaks);
            *peaks = (peaks.0.max(result.cpu_ms), peaks.1.max(result.memory_kib));
            self.judge.done.fetch_add(1, Relaxed);
            Ok(played)
        };
        let (mut varies, mut failure) = (false, None);
        for n in 3..=max_n {
            let (mut found, mut finished) = (Findings::default(), true);
            if !varies {
                let explorer = Explorer::new(n, seed);
                (found, finished) =
                    self.gather(station, explorer.subtrees(), |subtree, findings, station| {
                        explorer.explore(subtree, findings, |case| play(case, station))
                    })?;
                varies = found.varies;
            }
            if varies && finished && found.failure.is_none() {
                (found, finished) = self.gather(
                    station,
                    if n % 2 == 1 { 10 } else { SAMPLED_GAMES },
                    |round, findings, station| {
                        let case = EggCase::new(fresh_game(&[n], &[], seed, round + 1), seed);
                        let played = play(&case, station)?;
                        findings.games = 1;
                        findings.failure = played.ruling.fails().then_some((case, played));
                        Ok(())
                    },
                )?;
            }
            failure = found.failure;
            let status = if failure.is_some() {
                "refuted"
            } else if finished {
                "complete"
            } else {
                "unfinished"
            };
            outcome.exploration.push(Explored { n, games: found.games, status: status.into() });
            if status != "complete" {
                break;
            }
        }
        // Games that passed say nothing about a contestant that may answer otherwise next time.
        for explored in
            outcome.exploration.iter_mut().filter(|explored| varies && explored.status == "complete")
        {
            explored.status = "nondeterministic".into();
        }
        let (cpu_ms, memory_kib) = *locked(&peaks);
        outcome.measure(cpu_ms, memory_kib);
        let games = counted(outcome.exploration.iter().map(|explored| explored.games as usize).sum(), "game");
        let unfinished = outcome.exploration.last().filter(|last| last.status == "unfinished");
        outcome.complete = unfinished.is_none();
        outcome.message = match unfinished {
            Some(last) => format!("unfinished at n = {}, after winning {games}", last.n),
            None if varies => format!(
                "nondeterministic: it answers one history in two ways, so its {games} won are only a sample"
            ),
            None => format!(
                "won all {games} that Jooyoung can play: a proof for n = 3 to {max_n}, as it \
                 played deterministically"
            ),
        };
        let Some((case, mut played)) = failure else { return Ok(()) };
        let mut result = CaseResult::of(&played, case.name().clone(), 0);
        result.transcript = self.save(&mut played, case.name()).map(|path| path.to_string_lossy().into());
        outcome.cases.push(result);
        self.explain(Failure { index: 0, case: Arc::new(case), played }, outcome, station)
    }

    /// Adds up the parts in order as far as the first failure, so that the total does not depend
    /// on `--jobs`. Also says whether it was not interrupted.
    fn gather(
        &self,
        station: &mut Station,
        count: usize,
        part: impl Fn(usize, &mut Findings, &mut Station) -> Result<()> + Sync,
    ) -> Result<(Findings, bool)> {
        let parts: Vec<Mutex<Findings>> = (0..count).map(|_| Mutex::default()).collect();
        let finished = self.judge.stations.spread(station, count, &|index, station| {
            let mut findings = locked(&parts[index]);
            part(index, &mut findings, station)?;
            Ok(if findings.failure.is_some() || findings.varies { Next::Stop } else { Next::Go })
        });
        let mut total = Findings::default();
        for part in &parts {
            let part = std::mem::take(&mut *locked(part));
            if total.failure.is_none() {
                total = Findings {
                    games: total.games + part.games,
                    failure: part.failure,
                    varies: total.varies || part.varies,
                };
            }
        }
        Ok((total, unless_interrupted(finished)?.is_some()))
    }
}
