//! Looks for the smallest game that fails in the same way: smaller n first, then fewer moves.
//! The budget is counted in games, not seconds, so the result does not depend on the machine.

use anyhow::Result;
use orak_games::eggs::Move;
use orak_opponents::{EVERY_GAME_UP_TO, Game, Opponent, Script, Strategy, every_game, roster};

use super::explore::Walk;
use super::{Table, live};
use crate::model::{Stop, Verdict};
use crate::problem::{Attempt, Played};
use crate::transcript::Header;

const BUDGET: usize = 900;
/// For languages that take tens of milliseconds to start.
const SMALL_BUDGET: usize = 330;
/// Kept back for the last pass.
const RESERVE: usize = 60;
/// A mistake that needs more than this n is about size, and a sweep of small rings will not find it.
const SWEEP_BELOW: usize = 130;
/// The quickest ways to end a game.
const QUICK_ENDINGS: [&str; 6] = ["shout", "unsafe", "left", "right", "lonely", "disguised"];

struct Shrinker<'a, 'attempt> {
    attempt: &'a mut Attempt<'attempt>,
    original: &'a Played,
    best: Option<Played>,
    /// The game that `best` came from.
    lead: Option<Game>,
    seed: u64,
    budget: usize,
    reserve: usize,
}

fn size(played: &Played) -> (usize, usize) {
    Table::of(played).map_or((0, 0), |table| (table.n(), table.referee().jooyoung_moves().len()))
}

pub(super) fn shrink(
    failed: &Played,
    game: Option<&Game>,
    seed: u64,
    attempt: &mut Attempt<'_>,
) -> Result<Option<Played>> {
    let starts_slowly = attempt.program.language.as_ref().is_some_and(|language| language.starts_slowly());
    let (limits, verdict) = (attempt.limits, failed.ruling.verdict);
    let fails_slowly = matches!(verdict, Verdict::Tle | Verdict::Mle)
        || failed.transcript.last_pass().end.stopped == Some(Stop::Wall);
    if verdict == Verdict::Tle {
        // Shrinking to the very edge of the limit would give a game that fails only sometimes.
        attempt.limits.time_ms += limits.time_ms / 2;
    }
    let budget = if starts_slowly { SMALL_BUDGET } else { BUDGET };
    let mut shrinker = Shrinker {
        attempt,
        original: failed,
        best: None,
        lead: game.cloned(),
        seed,
        budget,
        reserve: RESERVE,
    };
    let searched = shrinker.search(fails_slowly);
    let Shrinker { best, .. } = shrinker;
    attempt.limits = limits;
    searched?;
    let Some(best) = best else { return Ok(None) };
    match Table::of(&best) {
        // It was found under a longer limit, so it must be played under the real one.
        Some(table) if verdict == Verdict::Tle => {
            let mut script = Script::new(table.referee().jooyoung_moves().into());
            let again = live::play(attempt, table.n(), &mut script, best.transcript.header.clone())?;
            Ok(again.ruling.is_like(&failed.ruling).then_some(again))
        }
        _ => Ok(Some(best)),
    }
}

impl Shrinker<'_, '_> {
    fn search(&mut self, fails_slowly: bool) -> Result<()> {
        self.tiny_rings()?;
        if self.size().0 > EVERY_GAME_UP_TO {
            self.bisect_n(fails_slowly)?;
        }
        if !fails_slowly && self.size().0 > EVERY_GAME_UP_TO {
            self.sweep_small_rings()?;
            self.reserve = 0;
            self.fewer_moves()?;
        }
        Ok(())
    }

    fn best(&self) -> &Played {
        self.best.as_ref().unwrap_or(self.original)
    }

    fn size(&self) -> (usize, usize) {
        size(self.best())
    }

    /// Plays a game if the budget allows.
    fn play(&mut self, n: usize, opponent: String, jooyoung: &mut dyn Opponent) -> Result<Option<Played>> {
        if self.budget <= self.reserve {
            return Ok(None);
        }
        self.budget -= 1;
        let header = Header {
            case: format!("n{n}/shrunk"),
            seed: self.seed,
            opponent: Some(opponent),
            ..Header::default()
        };
        live::play(self.attempt, n, jooyoung, header).map(Some)
    }

    /// Whether the game failed in the same way. It is kept if it is also smaller.
    fn consider(&mut self, played: Option<Played>, game: Option<&Game>) -> bool {
        let Some(played) = played.filter(|played| played.ruling.is_like(&self.original.ruling)) else {
            return false;
        };
        if size(&played) < self.size() {
            (self.best, self.lead) = (Some(played), game.cloned().or(self.lead.take()));
        }
        true
    }

    fn any_fails(&mut self, games: impl IntoIterator<Item = Game>) -> Result<bool> {
        for game in games {
            let played = self.play(game.n, game.strategy.to_string(), &mut *game.opponent(self.seed))?;
            if self.consider(played, Some(&game)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every game up to n = 8, shortest first.
    fn tiny_rings(&mut self) -> Result<()> {
        let (found_at, moves) = self.size();
        for n in (if self.attempt.passed_the_rest { found_at } else { 3 })..=found_at.min(EVERY_GAME_UP_TO) {
            let length = |game: &Game| game.strategy.to_string().matches('-').count();
            let mut games = every_game(n);
            games.retain(|game| n < found_at || length(game) < moves);
            games.sort_by_key(length);
            if self.any_fails(games)? {
                break;
            }
        }
        Ok(())
    }

    /// Halves the range of n, keeping its parity. Failing is not monotonic in n, so each probe
    /// tries both residues mod 4 and a few opponents.
    fn bisect_n(&mut self, fails_slowly: bool) -> Result<()> {
        let mut passes = EVERY_GAME_UP_TO - self.size().0 % 2;
        loop {
            let fails = self.size().0;
            if fails <= passes + 2 || fails - passes <= fails / if fails_slowly { 12 } else { 200 } {
                return Ok(());
            }
            let middle = passes + (fails - passes) / 4 * 2;
            let lead = self.lead.clone().map_or(Strategy::PATIENT, |game| game.strategy);
            let mut games = vec![Game::new(middle, lead.clone())];
            if !fails_slowly && middle.is_multiple_of(2) {
                games.push(Game { round: 2, ..games[0].clone() });
                games.extend(named(
                    middle,
                    [
                        "patient",
                        "patient:unsafe:first",
                        "low:unsafe:last",
                        "high:unsafe:middle",
                        "patient:shout:middle",
                    ],
                ));
            }
            if !fails_slowly && middle + 2 < fails {
                games.push(Game::new(middle + 2, lead));
            }
            if !self.any_fails(games)? {
                passes = middle;
            }
        }
    }

    /// Every game at n = 10, then many opponents at each n above it.
    fn sweep_small_rings(&mut self) -> Result<()> {
        let found_at = self.size().0;
        if !(11..SWEEP_BELOW).contains(&found_at) || self.any_fails(every_game(9))? {
            return Ok(());
        }
        let mut walk = Some(Walk::new(10, Vec::new()));
        while let Some(at) = walk {
            let game = at.game();
            let played = self.play(game.n, game.strategy.to_string(), &mut *game.opponent(self.seed))?;
            walk = played.as_ref().and_then(|played| at.after(size(played).1));
            if self.consider(played, Some(&game)) {
                return Ok(());
            }
        }
        let strategies = |n: usize| if n % 2 == 1 { vec![Strategy::PATIENT] } else { roster() };
        self.any_fails(
            (11..found_at)
                .flat_map(|n| strategies(n).into_iter().map(move |strategy| Game::new(n, strategy))),
        )
        .map(drop)
    }

    /// Keeps a start of her moves and ends the game at once, with as short a start as still fails.
    fn fewer_moves(&mut self) -> Result<()> {
        let n = self.size().0;
        let moves: Vec<Move> = Table::of(self.best())
            .into_iter()
            .flat_map(|table| table.referee().jooyoung_moves())
            .copied()
            .collect();
        let (mut least, mut most, mut kept) = (0, moves.len().saturating_sub(1), 0);
        while least < most {
            let mut fails = false;
            for game in named(n, QUICK_ENDINGS.map(|ending| format!("patient:{ending}:first"))) {
                let played = self.play(
                    n,
                    "moves".into(),
                    &mut Script::then(moves[..kept].into(), game.opponent(self.seed)),
                )?;
                fails = self.consider(played, None) && self.size().1 <= kept + 1;
                if fails {
                    break;
                }
            }
            if fails {
                most = kept;
            } else {
                least = kept + 1;
            }
            kept = (least + most) / 2;
        }
        Ok(())
    }
}

fn named<T: AsRef<str>>(n: usize, names: impl IntoIterator<Item = T>) -> impl Iterator<Item = Game> {
    names.into_iter().map(move |name| {
        Game::new(n, name.as_ref().parse().expect("the shrinker names only opponents that exist"))
    })
}
