//! `orak explore --judge`: every sequence of draws, in a row for each value of the first.
//!
//! A few random games of each row come first. They show how many games there are, so that we can say at once
//! if there are too many.
//!
//! A proof must cover every outcome of chance too, so here orak chooses the chance draws as well. A game that is
//! lost that way counts only if it is also lost when those draws are random.

mod findings;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use orak_exec::interrupt::unless_interrupted;
use orak_exec::{Next, Worker};
use orak_model::results::ExplorationStatus;
use orak_model::sync::locked;
use orak_model::text::snippet;
use orak_model::transcript::Side;
use orak_search::{Draw, DrawLog, DrawPlan, DrawWalk, Holding, Surprise, Survey};

use self::findings::{CONSOLATION_GAMES, Findings, MOST_GAMES, Row};
use super::games::{DrawnCase, log_of};
use super::referee::{ScriptReferee, said_by};
use crate::problem::{Attempt, Case, Coverage, Exploration, Played, Player};

const LARGEST_MAX_N: usize = 100_000;
/// The random games, over all rows. Each row has at least one.
const SAMPLES: usize = 60;
/// How many times a game that was lost with chosen luck is tried again with random luck.
const FAIR_GAMES: u64 = 1000;
/// Games that are played side by side. It is fixed, so that their order does not depend on `--jobs`.
const BATCH: usize = 64;

pub(super) struct EveryDraw {
    /// `None` if the judge does not build. Nobody then explores.
    referee: Option<Arc<ScriptReferee>>,
    max_n: usize,
    seed: u64,
}

impl EveryDraw {
    pub(super) fn new(referee: Option<Arc<ScriptReferee>>, max_n: usize, seed: u64) -> Result<Self> {
        ensure!(
            (1..=LARGEST_MAX_N).contains(&max_n),
            "--max-n {max_n} is out of range: it must be from 1 to {LARGEST_MAX_N}"
        );
        Ok(Self { referee, max_n, seed })
    }
}

impl Exploration for EveryDraw {
    fn explore(&self, player: &dyn Player, worker: &mut Worker) -> Result<Coverage> {
        let referee = self.referee.as_ref().context("the judge does not build")?;
        let mut tour = Tour { referee, max_n: self.max_n, player, findings: Findings::default() };
        if unless_interrupted(tour.run(self.seed, worker))?.is_none() {
            tour.findings.obstacle = Some("it was interrupted".into());
        } else if tour.findings.failure.is_none()
            && let Some(obstacle) = tour.findings.obstacle.as_ref()
        {
            player.give_up(obstacle);
        }
        Ok(tour.findings.coverage(self.max_n, referee.varies()))
    }
}

/// The variable whose value a row shows. There is none for a `choice` of words, where a row shows only an index.
fn name_of_first(log: &DrawLog, first: &Draw) -> Option<String> {
    let named = log.describe(std::slice::from_ref(first)).pop()?;
    let variable = named.variable?;
    let size = log.n.as_ref().map_or(first.to_string(), ToString::to_string);
    (variable.holding == Holding::Value && named.value == size).then(|| snippet(variable.name, 40))
}

/// One contestant's exploration.
struct Tour<'a> {
    referee: &'a Arc<ScriptReferee>,
    max_n: usize,
    player: &'a dyn Player,
    findings: Findings,
}

/// A game that is played twice, to see whether either side behaves otherwise the second time.
struct Repeated<'a> {
    referee: &'a ScriptReferee,
    case: &'a DrawnCase,
    plan: &'a DrawPlan,
    differs: Mutex<bool>,
}

impl Case for Repeated<'_> {
    fn name(&self) -> &Arc<str> {
        self.case.name()
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let played = self.case.play(attempt)?;
        if played.ruling.fails() {
            return Ok(played);
        }
        self.referee.check_repeats(self.plan, &played, attempt)?;
        let again = self.case.play(attempt)?;
        let said = |game: &Played| said_by(Side::Contestant, &game.transcript.passes);
        *locked(&self.differs) = said(&played) != said(&again);
        Ok(again)
    }
}

impl Tour<'_> {
    fn run(&mut self, seed: u64, worker: &mut Worker) -> Result<()> {
        let (case, played) =
            self.play_twice("sample/first".into(), &Survey::smallest_plan(seed).steering_chance(), worker)?;
        let Some(first) = log_of(&played)?.first_draws(1).unwrap_or_default().pop() else {
            self.findings.rows.push(Row { games: 1, status: ExplorationStatus::Complete, ..Row::new(None) });
            self.note_if_failed(0, case, played, worker)?;
            return Ok(());
        };
        self.findings.first_name = name_of_first(log_of(&played)?, &first);
        let values = DrawWalk::values(std::slice::from_ref(&first), self.max_n);
        self.findings.left_values_out = first.has_more_values_than(values.len());
        self.findings.rows =
            values.into_iter().map(|value| Row::new(Some(Draw { value, ..first.clone() }))).collect();
        let lost_sample = self.sample_rows(seed, worker)?;
        let rows = self.findings.affordable_rows(self.max_n);
        self.player.expect(self.findings.estimate(rows, self.max_n) as usize);
        for index in 0..rows {
            self.walk_row(index, worker)?;
            if self.findings.failure.is_some() {
                return Ok(());
            }
            if self.findings.rows[index].status == ExplorationStatus::Unfinished {
                break;
            }
        }
        // The walk may have dropped the sample's row, after a loss of its own that was only bad luck.
        if let Some((index, case, played)) = lost_sample
            && index < self.findings.rows.len()
        {
            self.findings.rows[index].games += 1;
            self.note_if_failed(index, case, played, worker)?;
        }
        Ok(())
    }

    fn play_twice(
        &mut self,
        name: String,
        plan: &DrawPlan,
        worker: &mut Worker,
    ) -> Result<(DrawnCase, Played)> {
        let case = DrawnCase::planned(self.referee.clone(), name, 0, plan.clone());
        let repeated = Repeated { referee: self.referee, case: &case, plan, differs: Mutex::new(false) };
        let played = self.player.play(&repeated, worker)?;
        self.findings.contestant_varies |= *locked(&repeated.differs);
        Ok((case, played))
    }

    /// Returns whether the game was lost, which ends the tour.
    fn note_if_failed(
        &mut self,
        row: usize,
        case: DrawnCase,
        played: Played,
        worker: &mut Worker,
    ) -> Result<bool> {
        if !played.ruling.fails() {
            return Ok(false);
        }
        let log = log_of(&played)?;
        let loss = if log.has_chance {
            self.loss_with_fair_luck(case.name(), &log.draws().unwrap_or_default(), worker)?
        } else {
            Some((case, played))
        };
        self.findings.rows.truncate(row + 1);
        if let Some((case, played)) = loss {
            self.findings.rows[row].status = ExplorationStatus::Refuted;
            self.findings.failure = Some((Arc::new(case), played));
        } else {
            self.findings.rows[row].status = ExplorationStatus::Unfinished;
            self.findings.obstacle = Some(format!(
                "a game failed when orak arranged its chance draws, but not in {FAIR_GAMES} tries with fair \
                 luck; `orak run` judges a problem that depends on luck"
            ));
        }
        Ok(true)
    }

    /// Plays the choices among `draws` with fresh luck each time, until a game is lost.
    fn loss_with_fair_luck(
        &self,
        name: &str,
        draws: &[Draw],
        worker: &mut Worker,
    ) -> Result<Option<(DrawnCase, Played)>> {
        let plan = DrawPlan::choosing(draws);
        let lucks: Vec<u64> = (1..=FAIR_GAMES).collect();
        for batch in lucks.chunks(BATCH) {
            let case = |&luck: &u64| {
                DrawnCase::planned(self.referee.clone(), format!("{name}/luck-{luck}"), luck, plan.clone())
            };
            let games = self.play_batch(batch.iter().map(case).collect(), worker)?;
            if let Some(loss) = games.into_iter().find(|(_, played)| played.ruling.fails()) {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }

    /// Plays random games of each row until one fails, or until it is clear that there are too many.
    fn sample_rows(&mut self, seed: u64, worker: &mut Worker) -> Result<Option<(usize, DrawnCase, Played)>> {
        let count = self.findings.rows.len();
        let mut total = 0.0;
        for index in 0..count {
            let first: Vec<_> =
                self.findings.rows[index].first.iter().map(|draw| draw.value.clone()).collect();
            for round in 0..(SAMPLES / count).clamp(1, 8) {
                let plan = DrawPlan::among_simplest(
                    first.clone(),
                    self.max_n,
                    seed.wrapping_add((index * SAMPLES + round) as u64),
                )
                .steering_chance();
                let name = format!("sample/{}/{}", index + 1, round + 1);
                let (case, played) = if round == 0 && index % count.div_ceil(SAMPLES / 3) == 0 {
                    self.play_twice(name, &plan, worker)?
                } else {
                    let case = DrawnCase::planned(self.referee.clone(), name, 0, plan);
                    let played = self.player.play(&case, worker)?;
                    (case, played)
                };
                let log = log_of(&played)?;
                let row = &mut self.findings.rows[index];
                row.size = log.n.as_ref().map_or(row.size.clone(), ToString::to_string);
                row.samples.push(log.draws().unwrap_or_default());
                if played.ruling.fails() {
                    return Ok(Some((index, case, played)));
                }
            }
            total += self.findings.rows[index].estimate(self.max_n);
            if total > MOST_GAMES {
                break;
            }
        }
        Ok(None)
    }

    fn walk_row(&mut self, index: usize, worker: &mut Worker) -> Result<()> {
        let mut walk = DrawWalk::new(self.findings.rows[index].first.as_slice(), self.max_n);
        let earlier: u64 = self.findings.rows.iter().map(|row| row.games).sum();
        let most_games =
            if self.findings.obstacle.is_some() { 4.0 * CONSOLATION_GAMES } else { 2.0 * MOST_GAMES };
        while (earlier + self.findings.rows[index].games) as f64 <= most_games {
            let branches = walk.take(BATCH);
            let row = &mut self.findings.rows[index];
            if branches.is_empty() {
                row.status = ExplorationStatus::Complete;
                self.findings.left_values_out |= walk.left_values_out;
                return Ok(());
            }
            let numbered = branches.iter().zip(row.games + 1..);
            let cases = numbered.map(|(branch, number)| {
                DrawnCase::planned(
                    self.referee.clone(),
                    format!("n{}/{number}", row.size),
                    0,
                    branch.plan().steering_chance(),
                )
            });
            let cases = cases.collect();
            for (branch, (case, played)) in branches.iter().zip(self.play_batch(cases, worker)?) {
                self.findings.rows[index].games += 1;
                let draws = log_of(&played)?.draws().unwrap_or_default();
                self.findings.has_reals |= draws.iter().any(Draw::is_real);
                if self.note_if_failed(index, case, played, worker)? {
                    return Ok(());
                }
                match walk.learn(branch, draws) {
                    Ok(()) => {}
                    Err(Surprise::Varies) => self.findings.contestant_varies = true,
                    Err(Surprise::Endless(site)) => {
                        let line = site.split('.').next().unwrap_or_default();
                        self.findings.obstacle.get_or_insert(format!(
                            "the draws on line {line} of the judge do not seem to end, \
                             so the space is too large to finish; if it draws again until a value is new, use \
                             `sample` instead"
                        ));
                        return Ok(());
                    }
                }
            }
        }
        self.findings
            .obstacle
            .get_or_insert("the space is too large to finish; try a smaller --max-n".into());
        Ok(())
    }

    /// Plays the cases on all free workers. The results are in order, and include the first failure.
    fn play_batch(&self, cases: Vec<DrawnCase>, worker: &mut Worker) -> Result<Vec<(DrawnCase, Played)>> {
        let results: Vec<Mutex<Option<Played>>> = cases.iter().map(|_| Mutex::default()).collect();
        let player = self.player;
        player.workers().spread(worker, cases.len(), &|index, worker| {
            let played = player.play(&cases[index], worker)?;
            let next = if played.ruling.fails() { Next::Stop } else { Next::Go };
            *locked(&results[index]) = Some(played);
            Ok(next)
        })?;
        Ok(cases
            .into_iter()
            .zip(results)
            .map_while(|(case, result)| Some((case, locked(&result).take()?)))
            .collect())
    }
}
