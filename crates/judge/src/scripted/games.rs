//! Cases that are made of draws: fresh ones by number, and recorded ones.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orak_exec::interrupt;
use orak_model::Verdict;
use orak_model::results::{Losses, NamedDraw};
use orak_model::transcript::{Header, Side};
use orak_search::{Campaign, DrawLog, DrawPlan, Observation, Survey};

use super::recording::{recorded_plan, with_draws};
use super::rerun;
use crate::problem::{
    Attempt, Case, CaseDetail, Misfit, Plan, Played, Selection, Shrinkable, Shrunk, StepCheck,
};
use crate::task::FreshTest;

pub(super) const DEFAULT_GAMES: usize = 1000;
/// After a steered game is lost, uniform ones are played until one of these is reached.
const UNIFORM_GAMES: usize = 20;
const UNIFORM_LOSSES: u32 = 5;
const UNIFORM_DRAWS: usize = 2_000_000;
/// Only slow games reach this, and only then can two runs count differently.
const UNIFORM_MS: f64 = 20_000.0;

/// A fresh game's place in its run.
#[derive(Clone, Copy)]
pub(super) struct FreshGame {
    /// From 1.
    pub(super) number: usize,
    /// How many games the run has, at most.
    pub(super) planned: usize,
    seed: u64,
    is_stress: bool,
}

/// Plays a contestant on what a script draws.
pub(super) trait Arena: Send + Sync {
    /// The plan's luck is also the seed on a generator's command line.
    fn play(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<(Played, GameDetail)>;

    /// Called after each fresh game, to see whether the script is random in another way, or not at all.
    fn audit(
        &self,
        game: FreshGame,
        plan: &DrawPlan,
        played: &Played,
        attempt: &mut Attempt<'_>,
    ) -> Result<()>;
}

/// What a played game keeps.
pub(super) struct GameDetail {
    pub(super) log: DrawLog,
    /// What a generator made of the draws.
    pub(super) test: Option<FreshTest>,
    /// Empty unless a report may show the game.
    pub(super) named: Vec<NamedDraw>,
}

impl GameDetail {
    pub(super) fn new(log: DrawLog, test: Option<FreshTest>) -> Self {
        Self { log, test, named: Vec::new() }
    }
}

impl CaseDetail for GameDetail {
    fn draws(&self) -> Vec<NamedDraw> {
        self.named.clone()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.test.as_ref().map(FreshTest::files).unwrap_or_default()
    }
}

/// The draws of a game that one of our cases played.
pub(super) fn log_of(played: &Played) -> Result<&DrawLog> {
    Ok(&played.detail_as::<GameDetail>().context("the game has no draws")?.log)
}

/// The fresh games that `selection` asks for.
pub(super) fn fresh_games(
    arena: Arc<dyn Arena>,
    problem: &str,
    selection: &Selection,
    seed: u64,
) -> Result<Plan> {
    let reason = format!("--n, --opponent and --moves are for 28697, not {problem}");
    ensure!(selection.own.is_none(), Misfit(reason));
    selection.refuse_input(problem)?;
    let planned = selection.games.unwrap_or(DEFAULT_GAMES);
    let is_uniform = selection.uniform;
    let is_stress = selection.stress.is_some();
    let fresh = move |number| DrawnCase {
        arena: arena.clone(),
        name: name_of_game(number).into(),
        argument: argument_for(seed, number),
        is_uniform,
        origin: GameOrigin::Fresh(FreshGame { number, planned, seed, is_stress }),
    };
    Ok(match selection.stress {
        Some(time) => Plan::Stress(Arc::new(move |number| Arc::new(fresh(number))), time),
        None => Plan::of((1..=planned).map(fresh)),
    })
}

pub(super) fn name_of_game(number: usize) -> String {
    format!("game/{number}")
}

/// A generator's seed for a fresh game. It fits a C `int`, and is the game's number under `--seed 0`.
fn argument_for(seed: u64, number: usize) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(number as u64) % (1 << 31)
}

enum GameOrigin {
    Fresh(FreshGame),
    Planned(Box<DrawPlan>),
}

/// One game.
pub(super) struct DrawnCase {
    arena: Arc<dyn Arena>,
    name: Arc<str>,
    /// Its luck. Shrinking keeps it.
    argument: u64,
    /// Whether no draw may be steered, as the statement promises random tests.
    is_uniform: bool,
    origin: GameOrigin,
}

impl DrawnCase {
    /// The game that follows `plan`, with the luck of `argument`.
    pub(super) fn planned(arena: Arc<dyn Arena>, name: String, argument: u64, plan: DrawPlan) -> Self {
        let origin = GameOrigin::Planned(Box::new(plan.with_luck(argument)));
        Self { arena, name: name.into(), argument, is_uniform: false, origin }
    }

    /// A transcript's game. Its name is not that of the fresh game from which it may have been shrunk.
    pub(super) fn recorded(arena: Arc<dyn Arena>, header: &Header) -> Result<Self> {
        let name = format!("recorded/{}", header.case.trim_start_matches("recorded/"));
        Ok(Self {
            is_uniform: header.uniform,
            ..Self::planned(arena, name, header.seed, recorded_plan(header)?)
        })
    }

    fn follow(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<Played> {
        let (played, detail) = self.arena.play(plan, attempt)?;
        Ok(with_draws(played, detail, &self.header(), attempt.records))
    }

    /// What its transcript says of it, apart from its draws.
    pub(super) fn header(&self) -> Header {
        Header {
            case: self.name.to_string(),
            seed: self.argument,
            uniform: self.is_uniform,
            ..Header::default()
        }
    }

    /// This game with other choices, and the same luck.
    pub(super) fn variant(&self, plan: DrawPlan) -> Self {
        Self::planned(self.arena.clone(), self.name.to_string(), self.argument, plan)
    }

    /// Plays such a game, and leaves its draws unparsed.
    pub(super) fn play_variant(
        &self,
        plan: DrawPlan,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, GameDetail)> {
        self.arena.play(&plan.with_luck(self.argument), attempt)
    }

    fn play_fresh(&self, game: FreshGame, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<Played> {
        let plan = plan.clone().with_luck(self.argument);
        let played = self.follow(&plan, attempt)?;
        self.arena.audit(game, &plan, &played, attempt)?;
        Ok(played)
    }

    fn search(&self, game: FreshGame, attempt: &mut Attempt<'_>) -> Result<Played> {
        let FreshGame { seed, is_stress, .. } = game;
        let search = attempt.search.context("fresh games need a contestant")?;
        let campaign = search.campaign(|constants| {
            let survey = survey(&*self.arena, seed, &mut attempt.unheard())?;
            Ok(Campaign::new(survey, seed, constants, is_stress))
        })?;
        campaign.play(game.number, |number, plan| {
            if number == game.number {
                let played = self.play_fresh(game, plan, attempt)?;
                let observation = observe(&played, log_of(&played)?, is_stress);
                return Ok((played, observation));
            }
            // This is an earlier game, which is played only to learn from.
            interrupt::check()?;
            let plan = plan.clone().with_luck(argument_for(seed, number));
            let (played, detail) = self.arena.play(&plan, &mut attempt.unheard())?;
            let observation = observe(&played, &detail.log, is_stress);
            Ok((played, observation))
        })
    }
}

/// Plays the smallest game and the largest, to see how many draws they have.
fn survey(arena: &dyn Arena, seed: u64, attempt: &mut Attempt<'_>) -> Result<Survey> {
    let argument = argument_for(seed, 1);
    let (played, GameDetail { log, .. }) =
        arena.play(&Survey::smallest_plan(seed).with_luck(argument), attempt)?;
    let first = log.chosen_draws().unwrap_or_default().into_iter().next();
    let mut survey = Survey { first, fewest_draws: log.draw_count, most_draws: log.draw_count };
    // After a failure, game 1 fails too, and the others are hardly worth a trial.
    if !played.ruling.fails()
        && let Some(first) = survey.first.as_ref()
    {
        let (_, largest) = arena.play(&Survey::largest_plan(first, seed).with_luck(argument), attempt)?;
        survey.most_draws = survey.most_draws.max(largest.log.draw_count);
    }
    Ok(survey)
}

/// Time and memory differ from run to run, so they steer only a stress run, which need not be repeatable.
fn observe(played: &Played, log: &DrawLog, is_stress: bool) -> Observation {
    let mut observation = Observation::new(log.clone());
    observation.is_lost = played.ruling.fails();
    // A batch contestant's output is there only under `--record`, which must not change the games.
    for pass in played.transcript.passes.iter().filter(|pass| pass.is_interactive()) {
        observation.hear(&pass.dialogue.all_of(Side::Contestant), pass.dialogue.all_of(Side::Judge).len());
    }
    if is_stress {
        observation.cpu_ms = Some(played.transcript.cpu_ms());
        observation.memory_kib = played.transcript.passes.iter().map(|pass| pass.end.memory_kib).max();
    }
    observation
}

impl Case for DrawnCase {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        match &self.origin {
            GameOrigin::Planned(plan) => self.follow(plan, attempt),
            GameOrigin::Fresh(game) if self.is_uniform => {
                self.play_fresh(*game, &DrawPlan::uniform(self.argument), attempt)
            }
            // It needs no trial games, so a contestant that loses it gets its verdict at once.
            GameOrigin::Fresh(game) if game.number == 1 => {
                self.play_fresh(*game, &Survey::smallest_plan(game.seed), attempt)
            }
            GameOrigin::Fresh(game) => self.search(*game, attempt),
        }
    }

    fn shrinkable(&self) -> Option<&dyn Shrinkable> {
        Some(self)
    }
}

impl Shrinkable for DrawnCase {
    fn shrink(
        &self,
        failed: &Played,
        check: &mut StepCheck,
        attempt: &mut Attempt<'_>,
    ) -> Result<Option<Shrunk>> {
        // A shrunk game is no random test, and a right solution may lose it.
        if self.is_uniform {
            return Ok(None);
        }
        rerun::shrink(self, failed, check, attempt)
    }

    /// Plays the first games that `--uniform` would.
    fn play_uniform_games(&self, failed: &Played, attempt: &mut Attempt<'_>) -> Result<Option<Losses>> {
        let GameOrigin::Fresh(FreshGame { seed, .. }) = self.origin else { return Ok(None) };
        if self.is_uniform || !log_of(failed)?.has_choices {
            return Ok(None);
        }
        let mut losses = Losses::default();
        let mut spent_draws = 0;
        let mut spent_ms = 0.0;
        for number in 1..=UNIFORM_GAMES {
            interrupt::check()?;
            let argument = argument_for(seed, number);
            let (played, detail) = self.arena.play(&DrawPlan::uniform(argument), attempt)?;
            if played.ruling.verdict != Verdict::Je {
                losses.count(played.is_lost());
            }
            spent_draws += detail.log.draw_count;
            spent_ms += played.cost_ms();
            let was_waited_out = matches!(played.ruling.verdict, Verdict::Tle | Verdict::Ile);
            if was_waited_out
                || losses.lost == UNIFORM_LOSSES
                || spent_draws > UNIFORM_DRAWS
                || spent_ms > UNIFORM_MS
            {
                break;
            }
        }
        Ok((losses.games > 0).then_some(losses))
    }
}
