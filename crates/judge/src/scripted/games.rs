//! Cases that are made of draws: fresh ones by number, recorded ones, and the shrinking of either.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use crate::choices::{self, Draw, DrawLog, DrawPlan, GameSearch, Int, Oracle, ShrinkBudget, Survey, Trial};
use crate::interrupt::{self, unless_interrupted};
use crate::model::{ProcessEnd, Ruling, Stop, Verdict};
use crate::problem::{Attempt, Case, CaseDetail, Plan, Planned, Played, Selection};
use crate::sync::locked;
use crate::task::FreshTest;
use crate::text::snippet;
use crate::transcript::{Damage, Header};

const DEFAULT_GAMES: usize = 1000;
const SHRINKING_GAMES: usize = 3000;
/// For a language that starts slowly.
const FEW_SHRINKING_GAMES: usize = 400;
const SHRINKING_DRAWS: usize = 20_000_000;
/// Only slow games reach this, and only then can two runs shrink differently.
const SHRINKING_MS: f64 = 40_000.0;
/// A message lists this many of a game's draws.
const LISTED_DRAWS: usize = 12;

/// Plays a contestant on what a script draws.
pub(super) trait Arena: Send + Sync {
    /// `argument` is the seed on a generator's command line, which shrinking keeps.
    fn play(&self, plan: &DrawPlan, argument: u64, attempt: &mut Attempt<'_>)
    -> Result<(Played, GameDetail)>;

    /// Called after each fresh game, with its number, to see whether the script is random in another way.
    fn audit(
        &self,
        _number: usize,
        _plan: &DrawPlan,
        _played: &Played,
        _attempt: &mut Attempt<'_>,
    ) -> Result<()> {
        Ok(())
    }
}

/// What a played game keeps.
pub(super) struct GameDetail {
    pub(super) log: DrawLog,
    /// What a generator made of the draws.
    pub(super) test: Option<FreshTest>,
}

impl CaseDetail for GameDetail {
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
    /// By the contestant's command line: what an adaptive judge draws depends on whom it plays.
    surveys: Mutex<HashMap<Vec<OsString>, SharedSurvey>>,
}

/// The first worker to need it makes it, and the others wait.
type SharedSurvey = Arc<Mutex<Option<Arc<Survey>>>>;

impl Games {
    pub(super) fn new(arena: Arc<dyn Arena>) -> Arc<Self> {
        Arc::new(Self { arena, surveys: Mutex::default() })
    }

    /// The fresh games that `selection` asks for.
    pub(super) fn plan(self: Arc<Self>, problem: &str, selection: &Selection, seed: u64) -> Planned {
        let others = Selection { games: None, ..selection.clone() };
        if others.refuse_games(problem).is_some() {
            return Planned::Misfit(format!("--n, --opponent and --moves are for 28697, not {problem}"));
        }
        if let Some(misfit) = selection.refuse_input(problem) {
            return misfit;
        }
        let fresh = move |number| {
            self.case(
                format!("game/{number}"),
                argument_for(seed, number),
                GameOrigin::Fresh { number, seed },
            )
        };
        Planned::Fits(match selection.stress {
            Some(time) => Plan::Stress(Arc::new(move |number| Arc::new(fresh(number))), time),
            None => Plan::of((1..=selection.games.unwrap_or(DEFAULT_GAMES)).map(fresh)),
        })
    }

    /// The game that follows `plan`.
    pub(super) fn planned(self: &Arc<Self>, name: String, plan: DrawPlan) -> DrawnCase {
        self.case(name, 0, GameOrigin::Planned(Box::new(plan)))
    }

    /// A transcript's game. Its name is not that of the fresh game from which it may have been shrunk.
    pub(super) fn recorded(self: &Arc<Self>, header: &Header) -> Result<DrawnCase> {
        let name = format!("recorded/{}", header.case.trim_start_matches("recorded/"));
        Ok(self.case(name, header.seed, GameOrigin::Planned(recorded_plan(header)?.into())))
    }

    fn case(self: &Arc<Self>, name: String, argument: u64, origin: GameOrigin) -> DrawnCase {
        DrawnCase { games: self.clone(), name: name.into(), argument, origin }
    }

    fn survey(&self, seed: u64, attempt: &mut Attempt<'_>) -> Result<Arc<Survey>> {
        let contestant = attempt.program.invocation.arguments.clone();
        let shared = locked(&self.surveys).entry(contestant).or_default().clone();
        let mut survey = locked(&shared);
        if let Some(survey) = &*survey {
            return Ok(survey.clone());
        }
        let listener = attempt.listener.take();
        let made = self.play_trials(seed, attempt);
        attempt.listener = listener;
        Ok(survey.insert(made?.into()).clone())
    }

    fn play_trials(&self, seed: u64, attempt: &mut Attempt<'_>) -> Result<Survey> {
        let argument = argument_for(seed, 1);
        let (played, GameDetail { log, .. }) =
            self.arena.play(&Survey::smallest_plan(seed), argument, attempt)?;
        let first = log.first_draws(1).unwrap_or_default().pop();
        let mut survey = Survey { first, fewest_draws: log.draw_count, most_draws: log.draw_count };
        // After a failure, game 1 fails too, and the others are hardly worth a trial.
        if let Some(first) = survey.first.as_ref().filter(|_| !played.ruling.fails()) {
            let (_, largest) = self.arena.play(&Survey::largest_plan(first, seed), argument, attempt)?;
            survey.most_draws = survey.most_draws.max(largest.log.draw_count);
        }
        Ok(survey)
    }
}

/// A generator's seed for a fresh game. It fits a C `int`, and is the game's number under `--seed 0`.
fn argument_for(seed: u64, number: usize) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(number as u64) % (1 << 31)
}

/// The plan that plays a transcript's game again.
pub(super) fn recorded_plan(header: &Header) -> Result<DrawPlan> {
    let draws = header.draws.as_ref().context("it holds no draws, so it was not recorded with --judge")?;
    let value = |word: &str| {
        word.parse::<Int>()
            .map_err(|_| Damage::at(1, format!("the draw `{}` is not an integer", snippet(word, 40))))
    };
    Ok(DrawPlan::replaying(draws.split_ascii_whitespace().map(value).collect::<Result<_, _>>()?))
}

/// What a game's transcript says of it.
pub(super) struct GameLabel<'a> {
    pub(super) name: &'a str,
    pub(super) argument: u64,
    /// Whether it is saved even if it passes.
    pub(super) records: bool,
}

/// Gives a played game its size and, where it will be saved, its draws.
pub(super) fn with_draws(mut played: Played, detail: GameDetail, label: &GameLabel<'_>) -> Played {
    let log = &detail.log;
    match log.first_draws(if label.records || played.ruling.fails() { usize::MAX } else { 1 }) {
        Ok(draws) => {
            played.n = log.size(&draws).and_then(|size| u64::try_from(size).ok());
            let values: Vec<String> = draws.iter().map(|draw| draw.value.to_string()).collect();
            played.transcript.header.draws = Some(values.join(" "));
            if played.ruling.fails() && !draws.is_empty() {
                played.ruling = played.ruling.and(listed(&draws));
            }
        }
        Err(error) => played.ruling = Ruling::new(Verdict::Je, snippet(format!("{error:#}"), 300)),
    }
    played.transcript.header.external = true;
    played.transcript.header.case = label.name.into();
    played.transcript.header.seed = label.argument;
    played.detail = Some(Box::new(detail));
    played
}

fn listed(draws: &[Draw]) -> String {
    let shown: Vec<String> =
        draws.iter().take(LISTED_DRAWS).map(|draw| snippet(draw.to_string(), 42)).collect();
    match draws.len().saturating_sub(LISTED_DRAWS) {
        0 => format!("draws: {}", shown.join(", ")),
        more => format!("draws: {} and {more} more", shown.join(", ")),
    }
}

enum GameOrigin {
    Fresh { number: usize, seed: u64 },
    Planned(Box<DrawPlan>),
}

/// One game.
pub(super) struct DrawnCase {
    games: Arc<Games>,
    name: Arc<str>,
    argument: u64,
    origin: GameOrigin,
}

impl DrawnCase {
    fn follow(&self, plan: &DrawPlan, attempt: &mut Attempt<'_>) -> Result<Played> {
        let (played, detail) = self.games.arena.play(plan, self.argument, attempt)?;
        Ok(with_draws(played, detail, &self.label(attempt)))
    }

    fn label(&self, attempt: &Attempt<'_>) -> GameLabel<'_> {
        GameLabel { name: &self.name, argument: self.argument, records: attempt.records }
    }
}

impl Case for DrawnCase {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let (number, seed) = match &self.origin {
            GameOrigin::Planned(plan) => return self.follow(plan, attempt),
            GameOrigin::Fresh { number, seed } => (*number, *seed),
        };
        let survey = if number == 1 { Arc::default() } else { self.games.survey(seed, attempt)? };
        let plan = GameSearch { survey: &survey, seed }.plan(number);
        let played = self.follow(&plan, attempt)?;
        self.games.arena.audit(number, &plan, &played, attempt)?;
        Ok(played)
    }

    fn shrink(&self, failed: &Played, attempt: &mut Attempt<'_>) -> Result<Option<Played>> {
        let (log, limits, label) = (log_of(failed)?, attempt.limits, self.label(attempt));
        let starts_slowly =
            attempt.program.language.as_ref().is_some_and(|language| language.starts_slowly());
        let budget = ShrinkBudget {
            games: if starts_slowly { FEW_SHRINKING_GAMES } else { SHRINKING_GAMES },
            draws: SHRINKING_DRAWS,
        };
        let signature = Signature::of(failed, log);
        // A game at the very edge of the time limit would fail only sometimes.
        if signature.verdict == Verdict::Tle {
            attempt.limits.time_ms += limits.time_ms / 2;
        }
        let mut rerun = Rerun { case: self, attempt, signature, spent_ms: 0.0, last: None, best: None };
        let shrunk = unless_interrupted(choices::shrink(log.draws()?, &mut rerun, budget));
        let (best, signature) = (rerun.best, rerun.signature);
        attempt.limits = limits;
        match (shrunk?, best) {
            (Some(draws), Some(_)) if signature.verdict == Verdict::Tle => {
                let values = draws.into_iter().map(|draw| draw.value).collect();
                let played = self.follow(&DrawPlan::replaying(values), attempt)?;
                Ok((played.ruling.verdict == Verdict::Tle).then_some(played))
            }
            // An interruption keeps what has been found.
            (_, best) => Ok(best.map(|(played, detail)| with_draws(played, detail, &label))),
        }
    }
}

/// What two games share if they fail in the same way.
#[derive(PartialEq)]
struct Signature {
    verdict: Verdict,
    kind: &'static str,
    /// The check of the judge's that failed.
    check: Option<String>,
    /// How the contestant crashed.
    crash: Option<String>,
}

impl Signature {
    fn of(played: &Played, log: &DrawLog) -> Self {
        let Ruling { verdict, kind, .. } = played.ruling;
        let rejection = log.rejection.as_ref().filter(|_| verdict == Verdict::Wa);
        let crash = if verdict == Verdict::Re { played.transcript.last_pass().end.crash() } else { None };
        Self { verdict, kind, check: rejection.map(|rejection| rejection.kind.clone()), crash }
    }
}

/// Plays the shrinker's candidates against the contestant.
struct Rerun<'a, 'b> {
    case: &'a DrawnCase,
    attempt: &'a mut Attempt<'b>,
    signature: Signature,
    spent_ms: f64,
    last: Option<(Played, GameDetail)>,
    best: Option<(Played, GameDetail)>,
}

/// The time that a game took by itself, however busy the machine is.
fn cost_ms(played: &Played) -> f64 {
    let ends = played.transcript.passes.iter().flat_map(|pass| [Some(&pass.end), pass.judge_end.as_ref()]);
    let was_waited_out =
        |end: &ProcessEnd| matches!(end.stopped, Some(Stop::Idle | Stop::Wall | Stop::Deadline));
    ends.flatten().map(|end| if was_waited_out(end) { end.wall_ms } else { end.cpu_ms }).sum()
}

impl Oracle for Rerun<'_, '_> {
    fn play(&mut self, plan: &DrawPlan) -> Result<Option<Trial>> {
        interrupt::check()?;
        if self.spent_ms > SHRINKING_MS {
            return Ok(None);
        }
        let (played, detail) = self.case.games.arena.play(plan, self.case.argument, self.attempt)?;
        self.spent_ms += cost_ms(&played);
        let trial = match detail.log.draws() {
            Ok(draws) => Trial { draws, fails: Signature::of(&played, &detail.log) == self.signature },
            Err(_) => Trial { draws: Vec::new(), fails: false },
        };
        self.last = Some((played, detail));
        Ok(Some(trial))
    }

    fn keep(&mut self) {
        self.best = self.last.take();
    }
}
