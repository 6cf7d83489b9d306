//! Which games get played.

use orak_games::Random;

use crate::Opponent;
use crate::scripted::Choices;
use crate::strategy::{GameEnding, Moment, Strategy, Style};
use crate::words::Word;

/// The default suite has every game up to this n.
pub const EVERY_GAME_UP_TO: usize = 8;

/// A right program shouts at once on these, so one game each is enough.
const ODD_SIZES: [usize; 18] =
    [9, 11, 13, 15, 33, 65, 99, 101, 129, 255, 257, 999, 1001, 1025, 4097, 5003, 9997, 9999];
// Each band has both residues mod 4, and sizes just at and past the usual array and type limits.
const SMALL: [usize; 13] = [10, 12, 14, 16, 18, 20, 22, 24, 26, 30, 32, 34, 40];
const MIDDLE: [usize; 13] = [50, 62, 64, 66, 98, 100, 102, 128, 130, 200, 256, 258, 302];
const LARGE: [usize; 9] = [500, 514, 998, 1000, 1002, 1024, 1026, 2000, 2050];
const HUGE: [usize; 5] = [4096, 4098, 5002, 8192, 8194];

/// A game to be played: a ring size, and how Jooyoung plays on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The number of baskets.
    pub n: usize,
    /// How she plays.
    pub strategy: Strategy,
    /// Tells repeats of a game apart, from 1. Each has its own random choices.
    pub round: usize,
}

impl Game {
    /// Round 1 of this strategy on a ring of `n`.
    pub fn new(n: usize, strategy: Strategy) -> Self {
        Self { n, strategy, round: 1 }
    }

    pub(crate) fn named(n: usize, strategy: impl AsRef<str>) -> Self {
        Self::new(n, Strategy::named(strategy))
    }

    /// The case's name, as in `n100/low:left:last`. From round 2 on, the round follows.
    pub fn name(&self) -> String {
        match self.round {
            1 => format!("n{}/{}", self.n, self.strategy),
            round => format!("n{}/{}/{round}", self.n, self.strategy),
        }
    }

    /// Jooyoung for this game. The seed and the game's name fix her random choices.
    pub fn opponent(&self, seed: u64) -> Box<dyn Opponent> {
        self.strategy.opponent(Random::new(seed, &self.name()))
    }
}

fn endless() -> impl Iterator<Item = Strategy> {
    Style::ALL.iter().map(|&style| Strategy::composed(style, None))
}

fn endings() -> impl Iterator<Item = (GameEnding, Moment)> {
    let all =
        Moment::ALL.iter().flat_map(|&moment| GameEnding::ALL.iter().map(move |&ending| (ending, moment)));
    // These two need room, which is gone later in the game.
    all.filter(|ending| match ending {
        (GameEnding::Carried, moment) => matches!(moment, Moment::First | Moment::Middle),
        (GameEnding::Opposite, moment) => *moment == Moment::First,
        _ => true,
    })
}

/// Every style, alone and with each ending at each moment.
pub fn composed_strategies() -> Vec<Strategy> {
    let combine = |(ending, moment)| {
        // Steering towards a late chance makes these two styles the same as `patient`.
        let is_distinct = move |style: &&Style| {
            !matches!((style, moment), (Style::EvensEarly | Style::EvensLate, Moment::Last | Moment::Brink))
        };
        Style::ALL
            .iter()
            .filter(is_distinct)
            .map(move |&style| Strategy::composed(style, Some((ending, moment))))
    };
    endless().chain(endings().flat_map(combine)).collect()
}

/// Every ending at every moment, with the styles in rotation from `shift`.
fn rotation(shift: usize) -> impl Iterator<Item = Strategy> {
    endings()
        .zip(shift..)
        .map(|(ending, turn)| Strategy::composed(Style::ALL[turn % Style::ALL.len()], Some(ending)))
}

/// The opponents for a size at which not every combination fits: each style, and each ending at
/// each fixed moment, in the styles that bring that ending about most often.
pub fn roster() -> Vec<Strategy> {
    let mut roster: Vec<Strategy> = endless().collect();
    for ((ending, moment), turn) in endings().filter(|&(_, moment)| moment != Moment::Sometime).zip(0..) {
        let styles = match ending {
            GameEnding::Travelled | GameEnding::Rim | GameEnding::Carried => {
                &[Style::CarryUp, Style::CarryDown][..]
            }
            GameEnding::SeamLow => &[Style::High],
            GameEnding::SeamHigh => &[Style::Low],
            GameEnding::Disguised | GameEnding::Decoy => {
                &[[Style::Patient, Style::EvensLate, Style::EvensEarly][turn % 3]]
            }
            _ => &[Style::ALL[turn % Style::ALL.len()]],
        };
        // The two carries only differ once she has played for a while.
        let differ = matches!(moment, Moment::Middle | Moment::Last) || ending == GameEnding::Carried;
        let count = if differ { styles.len() } else { 1 };
        roster.extend(styles[..count].iter().map(|&style| Strategy::composed(style, Some((ending, moment)))));
    }
    roster
}

/// Games that between them take every line of play at this n, against any deterministic
/// contestant. Their number grows factorially.
pub fn every_game(n: usize) -> Vec<Game> {
    fn extend(n: usize, choices: &mut Vec<usize>, games: &mut Vec<Game>) {
        // She shouts where the list ends.
        games.push(Game::new(n, Strategy::choices(choices.clone())));
        for choice in 1..Choices::count(n, choices.len()) {
            choices.push(choice);
            extend(n, choices, games);
            choices.pop();
        }
    }
    let mut games = Vec::new();
    match n % 2 {
        0 => extend(n, &mut Vec::new(), &mut games),
        _ => games.push(Game::new(n, Strategy::PATIENT)),
    }
    games
}

/// The part of the default suite that is the same at every seed.
pub(crate) fn fixed_games() -> Vec<Game> {
    let mut games: Vec<Game> = (3..=EVERY_GAME_UP_TO).flat_map(every_game).collect();
    let mut deal = |strategies: Vec<Strategy>, sizes: &[usize]| {
        for (strategy, &n) in strategies.into_iter().zip(sizes.iter().cycle()) {
            let mut game = Game::new(n, strategy);
            while games.contains(&game) {
                game.round += 1;
            }
            games.push(game);
        }
    };
    deal(vec![Strategy::PATIENT; ODD_SIZES.len()], &ODD_SIZES);
    deal(composed_strategies(), &SMALL);
    let journeys = || {
        [Style::CarryUp, Style::CarryDown]
            .map(|style| Strategy::composed(style, Some((GameEnding::Carried, Moment::First))))
    };
    deal(roster().into_iter().chain(rotation(0)).chain(rotation(3).skip(25)).collect(), &MIDDLE);
    deal(roster().into_iter().chain(rotation(5).skip(25).take(11)).collect(), &LARGE);
    deal(rotation(2).skip(25).take(8).chain(journeys()).chain([Strategy::PATIENT]).collect(), &HUGE);
    deal(roster(), &[10_000, 9998, 10_000]);
    games.sort_by_key(|game| game.n);
    games
}

/// A game for each pair of a size and an opponent. An empty list stands for a default.
pub fn selection(sizes: &[usize], strategies: &[Strategy]) -> Vec<Game> {
    let sizes =
        if sizes.is_empty() { &[3, 4, 6, 8, 10, 20, 101, 102, 1000, 9998, 9999, 10_000] } else { sizes };
    let strategies = if strategies.is_empty() { &roster() } else { strategies };
    let mut games = Vec::new();
    for &n in sizes {
        for game in strategies.iter().map(|strategy| Game::new(n, strategy.clone())) {
            if !games.contains(&game) {
                games.push(game);
            }
        }
    }
    games.sort_by_key(|game| game.n);
    games
}

/// Each game `rounds` times in a row, with different random choices each time.
pub fn repeated(games: Vec<Game>, rounds: usize) -> Vec<Game> {
    let repeats = |game: Game| {
        (1..=rounds).map(move |round| Game { round: (game.round - 1) * rounds + round, ..game.clone() })
    };
    games.into_iter().flat_map(repeats).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fixed_games_are_within_budget_and_in_every_suite() {
        let fixed = fixed_games();
        assert!(fixed.len() <= 800, "{}", fixed.len());
        let most_moves: usize =
            fixed.iter().map(|game| if game.n % 2 == 1 { 2 } else { game.n / 2 + 1 }).sum();
        assert!(most_moves <= 400_000, "{most_moves}");
        for seed in [0, 1, u64::MAX] {
            let suite = crate::seeded_suite(seed);
            assert!(fixed.iter().all(|game| suite.contains(game)));
        }
    }
}
