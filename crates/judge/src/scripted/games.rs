//! Cases that are made of draws: fresh ones by number, and recorded ones.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_exec::interrupt;
use orak_model::Verdict;
use orak_model::results::{Losses, NamedDraw};
use orak_model::transcript::{Header, Side};
use orak_search::{Campaign, DrawLog, DrawPlan, Observation, Survey};

use super::recording::{GameLabel, recorded_plan, with_draws};
use super::rerun;
use crate::problem::{
    Attempt, Case, CaseDetail, Plan, Planned, Played, Selection, Shrinkable, Shrunk, StepCheck,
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
pub(super) struct GameNumber {
    /// From 1.
    pub(super) number: usize,
    /// How many games the run has, at most.
    pub(super) planned: usize,
}

/// Plays a contestant on what a script draws.
pub(super) trait Arena: Send + Sync {
    /// `argument` is the seed on a generator's command line, and of the game's luck. Shrinking keeps it.
    fn play(&self, plan: &DrawPlan, argument: u64, attempt: &mut Attempt<'_>)
    -> Result<(Played, GameDetail)>;

    /// Called after each fresh game, to see whether the script is random in another way, or not at all.
    fn audit(
        &self,
        game: GameNumber,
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

/// All the games of one arena.
pub(super) struct Games {
    arena: Arc<dyn Arena>,
}

impl Games {
    pub(super) fn new(arena: Arc<dyn Arena>) -> Arc<Self> {
        Arc::new(Self { arena })
    }

    /// The fresh games that `selection` asks for.
    pub(super) fn plan(self: Arc<Self>, problem: &str, selection: &Selection, seed: u64) -> Planned {
        if selection.own.is_some() {
            return Planned::Misfit(format!("--n, --opponent and --moves are for 28697, not {problem}"));
        }
        if let Some(misfit) = selection.refuse_input(problem) {
            return misfit;
        }
        let count = selection.games.unwrap_or(DEFAULT_GAMES);
        let is_uniform = selection.uniform;
        let is_stress = selection.stress.is_some();
        let fresh = move |number| {
            let origin = GameOrigin::Fresh { game: GameNumber { number, planned: count }, seed, is_stress };
            DrawnCase { is_uniform, ..self.case(name_of_game(number), argument_for(seed, number), origin) }
        };
        Planned::Fits(match selection.stress {
            Some(time) => Plan::Stress(Arc::new(move |number| Arc::new(fresh(number))), time),
            None => Plan::of((1..=count).map(fresh)),
        })
    }

    /// The game that follows `plan`, with the luck of `argument`.
    pub(super) fn planned(self: &Arc<Self>, name: String, argument: u64, plan: DrawPlan) -> DrawnCase {
        self.case(name, argument, GameOrigin::Planned(Box::new(plan.with_luck(argument))))
    }

    /// A transcript's game. Its name is not that of the fresh game from which it may have been shrunk.
    pub(super) fn recorded(self: &Arc<Self>, header: &Header) -> Result<DrawnCase> {
        let name = format!("recorded/{}", header.case.trim_start_matches("recorded/"));
        Ok(DrawnCase {
            is_uniform: header.uniform,
            ..self.planned(name, header.seed, recorded_plan(header)?)
        })
    }

    fn case(self: &Arc<Self>, name: String, argument: u64, origin: GameOrigin) -> DrawnCase {
        DrawnCase { games: self.clone(), name: name.into(), argument, is_uniform: false, origin }
    }

    fn campaign(&self, seed: u64, is_stress: bool, attempt: &mut Attempt<'_>) -> Result<Arc<Campaign>> {
        let search = attempt.search.context("fresh games need a contestant")?;
        search.campaign(|constants| {
            let survey = self.play_trials(seed, &mut attempt.unheard())?;
            Ok(Campaign::new(survey, seed, constants, is_stress))
        })
    }

    fn play_trials(&self, seed: u64, attempt: &mut Attempt<'_>) -> Result<Survey> {
        let argument = argument_for(seed, 1);
        let (played, GameDetail { log, .. }) =
            self.arena.play(&Survey::smallest_plan(seed).with_luck(argument), argument, attempt)?;
        let first = log.chosen_draws().unwrap_or_default().into_iter().next();
        let mut survey = Survey { first, fewest_draws: log.draw_count, most_draws: log.draw_count };
        // After a failure, game 1 fails too, and the others are hardly worth a trial.
        if !played.ruling.fails()
            && let Some(first) = survey.first.as_ref()
        {
            let (_, largest) =
                self.arena.play(&Survey::largest_plan(first, seed).with_luck(argument), argument, attempt)?;
            survey.most_draws = survey.most_draws.max(largest.log.draw_count);
        }
        Ok(survey)
    }
}

pub(super) fn name_of_game(number: usize) -> String {
    format!("game/{number}")
}

/// A generator's seed for a fresh game. It fits a C `int`, and is the game's number under `--seed 0`.
fn argument_for(seed: u64, number: usize) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(number as u64) % (1 << 31)
}

enum GameOrigin {
    Fresh { game: GameNumber, seed: u64, is_stress: bool },
    Planned(Box<DrawPlan>),
}

/// One game.
pub(super) struct DrawnCase {
    games: Arc<Games>,
    name: Arc<str>,
    argument: u64,
    /// Whether no draw may be steered, as the statement promises random tests.
    is_uniform: bool,
    origin: GameOrigin,
}

impl DrawnCase {
    fn follow(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<Played> {
        let (played, detail) = self.games.arena.play(plan, self.argument, attempt)?;
        Ok(with_draws(played, detail, &self.label(attempt)))
    }

    pub(super) fn label(&self, attempt: &Attempt<'_>) -> GameLabel<'_> {
        let Self { name, argument, is_uniform, .. } = self;
        GameLabel { name, argument: *argument, is_uniform: *is_uniform, records: attempt.records }
    }

    /// This game with other choices, and the same luck.
    pub(super) fn variant(&self, plan: DrawPlan) -> Self {
        self.games.planned(self.name.to_string(), self.argument, plan)
    }

    /// Plays such a game, and leaves its draws unparsed.
    pub(super) fn play_variant(
        &self,
        plan: DrawPlan,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, GameDetail)> {
        self.games.arena.play(&plan.with_luck(self.argument), self.argument, attempt)
    }

    fn play_fresh(&self, game: GameNumber, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<Played> {
        let plan = plan.clone().with_luck(self.argument);
        let played = self.follow(&plan, attempt)?;
        self.games.arena.audit(game, &plan, &played, attempt)?;
        Ok(played)
    }

    fn search(
        &self,
        game: GameNumber,
        seed: u64,
        is_stress: bool,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        let catch_up = |attempt: &mut Attempt<'_>, number, plan: &DrawPlan| {
            interrupt::check()?;
            let argument = argument_for(seed, number);
            let plan = plan.clone().with_luck(argument);
            let (played, detail) = self.games.arena.play(&plan, argument, &mut attempt.unheard())?;
            Ok(observe(&played, &detail.log, is_stress))
        };
        let play = |attempt: &mut Attempt<'_>, plan: &DrawPlan| {
            let played = self.play_fresh(game, plan, attempt)?;
            let observation = observe(&played, log_of(&played)?, is_stress);
            Ok((played, observation))
        };
        self.games.campaign(seed, is_stress, attempt)?.play(game.number, attempt, catch_up, play)
    }
}

/// Time and memory differ from run to run, so they steer only a stress run, whose length does too.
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
            GameOrigin::Fresh { game, .. } if self.is_uniform => {
                self.play_fresh(*game, &DrawPlan::uniform(self.argument), attempt)
            }
            // It needs no trial games, so a contestant that loses it gets its verdict at once.
            GameOrigin::Fresh { game, seed, .. } if game.number == 1 => {
                self.play_fresh(*game, &Survey::smallest_plan(*seed), attempt)
            }
            GameOrigin::Fresh { game, seed, is_stress } => self.search(*game, *seed, *is_stress, attempt),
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

    /// They are the first games of `--uniform`.
    fn play_uniform_games(&self, failed: &Played, attempt: &mut Attempt<'_>) -> Result<Option<Losses>> {
        let GameOrigin::Fresh { seed, .. } = self.origin else { return Ok(None) };
        if self.is_uniform || !log_of(failed)?.has_choices {
            return Ok(None);
        }
        let mut losses = Losses::default();
        let mut spent_draws = 0;
        let mut spent_ms = 0.0;
        for number in 1..=UNIFORM_GAMES {
            interrupt::check()?;
            let argument = argument_for(seed, number);
            let (played, detail) = self.games.arena.play(&DrawPlan::uniform(argument), argument, attempt)?;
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
