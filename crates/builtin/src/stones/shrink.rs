//! Looks for the fewest queries that fail in the same way, and then for a smaller n.

use anyhow::Result;
use orak_games::stones::StoneGame;
use orak_judge::problem::{Attempt, Case, Played, Shrinkable, Shrunk, StepCheck};
use orak_model::Verdict;

use super::StoneCase;

/// The most runs for dropping queries, and then for lowering n.
const DROPPING_BUDGET: usize = 80;
const LOWERING_BUDGET: usize = 240;
/// A run counts once more for each so many queries.
const QUERIES_PER_RUN: usize = 100_000;
/// A wrong remainder shows within this many piles in a row.
const PERIOD: u64 = 7;

impl Shrinkable for StoneCase {
    fn shrink(
        &self,
        failed: &Played,
        check: &mut StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Shrunk>> {
        let mut shrinker = QueryShrinker {
            case: self,
            failed,
            check,
            attempt,
            queries: self.queries().into(),
            best: None,
            budget: DROPPING_BUDGET,
        };
        // Cutting a slow run down to the very edge of a limit would give a case that fails only sometimes.
        let hit_a_limit = matches!(failed.ruling.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
        if shrinker.queries.len() > 1 {
            let suspect = failed.n.or(self.queries().iter().copied().max());
            if !shrinker.fails(suspect.as_slice())? && !hit_a_limit {
                shrinker.drop_queries()?;
            }
        }
        // An input of the user's own is about its own numbers.
        if shrinker.queries.len() == 1 && self.generator.is_some() && !hit_a_limit {
            shrinker.budget = LOWERING_BUDGET;
            shrinker.lower_n()?;
        }
        // A long list would have to be stored whole, where the original is stored as its generator's name.
        let is_short = |played: &Played| {
            self.generator.is_none()
                || played
                    .transcript
                    .last_pass()
                    .dialogue
                    .speeches()
                    .all(|speech| speech.bytes.len() < 1 << 18)
        };
        Ok(shrinker.best.filter(|best| is_short(&best.played)))
    }
}

struct QueryShrinker<'a, 'attempt> {
    case: &'a StoneCase,
    failed: &'a Played,
    check: &'a mut StepCheck,
    attempt: &'a mut Attempt<'attempt>,
    /// The smallest input that fails so far, and its run unless that is `failed`.
    queries: Vec<u64>,
    best: Option<Shrunk>,
    budget: usize,
}

impl QueryShrinker<'_, '_> {
    /// The run on these queries, if the budget allows one and it fails in the same way.
    fn failing_run(&mut self, queries: &[u64]) -> Result<Option<Shrunk>> {
        if self.budget == 0 || queries.is_empty() {
            return Ok(None);
        }
        self.budget = self.budget.saturating_sub(1 + queries.len() / QUERIES_PER_RUN);
        let case = StoneCase::listed(self.case.game, "shrunk", queries.into(), self.case.seed);
        let played = case.play(self.attempt)?;
        if !played.ruling.is_like(&self.failed.ruling) || !self.check.confirms(&case, self.attempt)? {
            return Ok(None);
        }
        Ok(Some(Shrunk { case: Box::new(case), played }))
    }

    /// Whether these queries fail in the same way, which makes them the best.
    fn fails(&mut self, queries: &[u64]) -> Result<bool> {
        let Some(run) = self.failing_run(queries)? else { return Ok(false) };
        self.queries = queries.into();
        self.best = Some(run);
        Ok(true)
    }

    /// Whether one of these fails alone. The first that does becomes the best.
    fn one_fails(&mut self, sizes: impl IntoIterator<Item = u64>) -> Result<bool> {
        for n in sizes {
            if self.fails(&[n])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Drops what follows the wrong answer, and then ever shorter stretches.
    fn drop_queries(&mut self) -> Result<()> {
        let all = self.case.queries();
        if let Some(index) = all[..all.len() - 1].iter().position(|&n| Some(n) == self.failed.n) {
            self.fails(&all[..=index])?;
        }
        let mut stretch = self.queries.len().div_ceil(2);
        while stretch > 0 {
            let mut start = 0;
            while start < self.queries.len() && stretch < self.queries.len() && self.budget > 0 {
                let mut rest = self.queries.clone();
                rest.drain(start..rest.len().min(start + stretch));
                if !self.fails(&rest)? {
                    start += stretch;
                }
            }
            stretch = stretch.min(self.queries.len()) / 2;
        }
        Ok(())
    }

    /// Tries the sizes at which programs tend to go wrong, and then halves the gap below the best.
    fn lower_n(&mut self) -> Result<()> {
        let mut sizes = self.case.game.telling_sizes();
        sizes.retain(|&n| n < self.queries[0]);
        let (mut passes, tries_per_step) = match self.case.game {
            // One run tries them all, but it names the query only after a wrong answer.
            StoneGame::Row => {
                let first_wrong = self.failing_run(&sizes)?.and_then(|run| run.played.n);
                self.one_fails(first_wrong)?;
                (0, 1)
            }
            StoneGame::Pile => {
                self.one_fails(sizes.iter().copied())?;
                (sizes.into_iter().rfind(|&n| n < self.queries[0]).unwrap_or(0), PERIOD)
            }
        };
        while self.budget > 0 && self.queries[0] - passes > (self.queries[0] / 100).max(1) {
            let middle = passes + (self.queries[0] - passes) / 2;
            if !self.one_fails(middle..self.queries[0].min(middle + tries_per_step))? {
                passes = middle;
            }
        }
        Ok(())
    }
}
