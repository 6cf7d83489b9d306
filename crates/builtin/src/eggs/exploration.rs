//! Every game for each n in turn, or a sample of them once the contestant proves nondeterministic.

use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use orak_exec::interrupt::unless_interrupted;
use orak_exec::{Next, Worker};
use orak_judge::problem::{Case, Coverage, Exploration, Player};
use orak_model::results::{ExplorationStatus, Explored};
use orak_model::sync::locked;
use orak_model::text::counted;
use orak_opponents::{composed_strategies, stress_game};

use super::cases::EggCase;
use super::explore::{Explorer, Findings};

/// The games grow elevenfold with each even n, and n = 18 already has about 1.5 million.
const LARGEST_N: usize = 30;
const SAMPLED_GAMES: usize = 300;
/// At odd n a right contestant shouts at once, so there is little to sample.
const SAMPLED_GAMES_AT_ODD_N: usize = 10;

pub(super) struct EveryGame {
    max_n: usize,
    seed: u64,
}

impl EveryGame {
    pub(super) fn up_to(max_n: usize, seed: u64) -> Result<Self> {
        ensure!(
            (3..=LARGEST_N).contains(&max_n),
            "--max-n {max_n} is out of range: it must be from 3 to {LARGEST_N}"
        );
        Ok(Self { max_n, seed })
    }

    fn play_all(&self, n: usize, player: &dyn Player, worker: &mut Worker) -> Result<Findings> {
        let explorer = Explorer::new(n, self.seed);
        gather(player, worker, explorer.subtrees(), |subtree, findings, worker| {
            explorer.explore(subtree, findings, |case| player.play(case, worker))
        })
    }

    fn play_sample(&self, n: usize, player: &dyn Player, worker: &mut Worker) -> Result<Findings> {
        let strategies = composed_strategies();
        let count = if n % 2 == 1 { SAMPLED_GAMES_AT_ODD_N } else { SAMPLED_GAMES };
        gather(player, worker, count, |round, findings, worker| {
            let case = EggCase::new(stress_game(&[n], &strategies, self.seed, round + 1), self.seed);
            let played = player.play(&case, worker)?;
            findings.games = 1;
            findings.failure = played.ruling.fails().then_some((case, played));
            Ok(())
        })
    }
}

impl Exploration for EveryGame {
    fn explore(&self, player: &dyn Player, worker: &mut Worker) -> Result<Coverage> {
        let mut counts = Vec::new();
        let mut varies = false;
        let mut last = Findings::default();
        for n in 3..=self.max_n {
            if !varies {
                last = self.play_all(n, player, worker)?;
                varies = last.varies;
            }
            if varies && !last.is_cut_short() {
                last = self.play_sample(n, player, worker)?;
            }
            counts.push((n, last.games));
            if last.is_cut_short() {
                break;
            }
        }
        let last_n = counts.len() + 2;
        let is_complete = last.failure.is_some() || !last.was_interrupted;
        let status = |n| match n == last_n {
            true if last.failure.is_some() => ExplorationStatus::Refuted,
            true if !is_complete => ExplorationStatus::Unfinished,
            // Games that passed say nothing about a contestant that may answer otherwise next time.
            _ if varies => ExplorationStatus::Nondeterministic,
            _ => ExplorationStatus::Complete,
        };
        let games = counted(counts.iter().map(|&(_, games)| games as usize).sum(), "game");
        let summary = if !is_complete {
            format!("unfinished at n = {last_n}, after winning {games}")
        } else if varies {
            format!(
                "nondeterministic: it answers one history in two ways, so its {games} won are only a sample"
            )
        } else {
            format!(
                "won all {games} that Jooyoung can play: a proof for n = 3 to {last_n}, as it played \
                 deterministically"
            )
        };
        let rows = counts.into_iter().map(|(n, games)| Explored::new(n, games, status(n))).collect();
        let failure = last.failure.map(|(case, played)| (Arc::new(case) as Arc<dyn Case>, played));
        Ok(Coverage { rows, is_complete, summary, failure })
    }
}

/// Plays parts `0..count` on all free workers, and adds them up in order as far as the first
/// failure, so that the total does not depend on `--jobs`.
fn gather(
    player: &dyn Player,
    worker: &mut Worker,
    count: usize,
    play_part: impl Fn(usize, &mut Findings, &mut Worker) -> Result<()> + Sync,
) -> Result<Findings> {
    let parts: Vec<Mutex<Findings>> = (0..count).map(|_| Mutex::default()).collect();
    let finished = player.workers().spread(worker, count, &|index, worker| {
        let mut findings = locked(&parts[index]);
        play_part(index, &mut findings, worker)?;
        Ok(if findings.failure.is_some() || findings.varies { Next::Stop } else { Next::Go })
    });
    let mut total =
        Findings { was_interrupted: unless_interrupted(finished)?.is_none(), ..Findings::default() };
    for part in &parts {
        let part = std::mem::take(&mut *locked(part));
        total.games += part.games;
        total.varies |= part.varies;
        total.failure = part.failure;
        if total.failure.is_some() {
            break;
        }
    }
    Ok(total)
}
