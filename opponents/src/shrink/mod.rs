//! Looks for the smallest game that a contestant loses in the same way: the smallest ring first,
//! and then the fewest moves.
//!
//! The search is a series of passes, each of which tries variations of the best game so far. Its
//! budget is counted in games and moves, not seconds, so the result does not depend on the machine.

mod afresh;
mod measures;
mod moves;
mod opponents;
mod rings;
mod tactics;

use orak_games::Random;
use orak_games::eggs::Referee;

use crate::Opponent;
use crate::sketch::{Intent, SketchPlayer, sketch_of};
use crate::suite::{EVERY_GAME_UP_TO, Game};

/// Starting a contestant costs about as much as this many moves.
const MOVES_PER_START: usize = 200;

/// How a game that [`shrink`] asked for went.
#[derive(Clone, Debug)]
pub enum Rematch {
    /// The contestant failed in the same way as in the first game.
    FailedAlike(Box<Referee>),
    /// It won, or failed in another way, after this many moves by Jooyoung.
    Differed(usize),
    /// The game could not be played, so the search must stop.
    Abandoned,
}

/// What [`shrink`] may spend, and what is known already.
#[derive(Clone, Debug)]
pub struct ShrinkSettings {
    /// The most games to play. A long game counts as several.
    pub budget: usize,
    /// The seed of Jooyoung's random choices.
    pub seed: u64,
    /// The size and strategy of the lost game, if it had a strategy.
    pub origin: Option<Game>,
    /// Whether the contestant has won every game up to [`EVERY_GAME_UP_TO`] on a smaller ring.
    pub won_smaller_tiny_rings: bool,
    /// Whether each failure takes long, as a timeout does. The search is then short and rough.
    pub fails_slowly: bool,
}

impl ShrinkSettings {
    /// A full search within this budget, with nothing known.
    pub fn new(budget: usize, seed: u64) -> Self {
        Self { budget, seed, origin: None, won_smaller_tiny_rings: false, fails_slowly: false }
    }
}

/// Plays one game: on a ring of this size, under this name, against this opponent.
type PlayGame<'a> = dyn FnMut(usize, &str, &mut dyn Opponent) -> Rematch + 'a;

/// Searches for a game that is smaller than `lost` and fails in the same way.
///
/// `play` is given a ring size, an opponent's name and the opponent, and plays that game against
/// the contestant. The caller keeps the smallest game that failed alike.
pub fn shrink(
    lost: &Referee,
    settings: &ShrinkSettings,
    mut play: impl FnMut(usize, &str, &mut dyn Opponent) -> Rematch,
) {
    let mut search = GameShrinker {
        play: &mut play,
        settings,
        best: lost.clone(),
        sketch: sketch_of(lost),
        lead: settings.origin.clone(),
        random: Random::new(settings.seed, "shrink"),
        moves_left: settings.budget.saturating_mul(MOVES_PER_START),
        reserved: 0,
        tried_ten: false,
    };
    search.tiny_rings();
    if search.n() <= EVERY_GAME_UP_TO {
        return;
    }
    if settings.fails_slowly {
        search.bisect_roughly();
    } else {
        search.spending(92, GameShrinker::smaller_rings);
        search.fewer_moves();
    }
}

/// A game to try.
enum Candidate {
    Named(Game),
    /// A ring size, and her moves on it.
    Sketched(usize, Vec<Intent>),
}

struct GameShrinker<'a> {
    play: &'a mut PlayGame<'a>,
    settings: &'a ShrinkSettings,
    /// The smallest lost game so far, and her moves in it.
    best: Referee,
    sketch: Vec<Intent>,
    /// The latest named game that was lost.
    lead: Option<Game>,
    random: Random,
    /// The budget, in moves, and the part of it that the current pass must leave to later ones.
    moves_left: usize,
    reserved: usize,
    /// Whether every game at n = 10 has been played.
    tried_ten: bool,
}

impl GameShrinker<'_> {
    /// Runs the passes, cheapest first, for as long as they shrink the ring.
    fn smaller_rings(&mut self) {
        loop {
            let before = self.n();
            let moves = self.sketch.len();
            self.spending(10, Self::bisect_sizes);
            self.spending(8, Self::fewer_moves);
            if self.sketch.len() < moves / 4 {
                // A much shorter game is cheaper, and carries over to more sizes.
                self.spending(12, Self::bisect_sizes);
            }
            self.spending(15, Self::move_down_the_ring);
            self.spending(10, Self::end_at_an_earlier_egg);
            self.spending(25, Self::scan_sizes);
            if self.n() > afresh::LARGEST_RING {
                // On so large a ring, the other opponents' games would use up the budget.
                self.spending(50, Self::search_afresh);
            }
            self.spending(45, Self::other_opponents);
            self.spending(15, Self::cut_the_ring);
            self.spending(25, Self::every_game_at_ten);
            self.spending(30, Self::cut_and_mutate);
            if self.n() == before {
                self.spending(80, Self::search_afresh);
            }
            if self.n() == before {
                return;
            }
        }
    }

    /// Runs a pass on at most this percentage of the budget that is left.
    fn spending(&mut self, percent: usize, pass: fn(&mut Self)) {
        let reserved = self.reserved;
        self.reserved += self.moves_left.saturating_sub(reserved) / 100 * (100 - percent);
        pass(self);
        self.reserved = reserved;
    }

    fn can_play(&self) -> bool {
        self.moves_left > self.reserved
    }

    fn n(&self) -> usize {
        self.best.position().n()
    }

    /// Plays a game if the budget allows.
    fn rematch(&mut self, candidate: &Candidate) -> Rematch {
        if !self.can_play() {
            return Rematch::Abandoned;
        }
        let result = match candidate {
            Candidate::Named(game) => {
                (self.play)(game.n, &game.strategy.to_string(), &mut *game.opponent(self.settings.seed))
            }
            Candidate::Sketched(n, intents) => {
                let moves = self.best.jooyoung_moves().len();
                let most_moves = if *n < self.n() { 2 * moves + MOVES_PER_START } else { moves + 2 };
                (self.play)(*n, "moves", &mut SketchPlayer::new(intents.clone()).giving_up_after(most_moves))
            }
        };
        self.pay_for(&result);
        result
    }

    fn pay_for(&mut self, result: &Rematch) {
        let cost = match result {
            Rematch::FailedAlike(game) => MOVES_PER_START + game.jooyoung_moves().len(),
            Rematch::Differed(moves) => MOVES_PER_START + moves,
            Rematch::Abandoned => self.moves_left,
        };
        self.moves_left = self.moves_left.saturating_sub(cost);
    }

    fn adopt(&mut self, game: Box<Referee>, candidate: Candidate) {
        self.sketch = sketch_of(&game);
        self.best = *game;
        if let Candidate::Named(lead) = candidate {
            self.lead = Some(lead);
        }
    }

    /// Whether this game is lost and smaller than the best, which it then becomes.
    fn improves(&mut self, candidate: Candidate) -> bool {
        let size = |game: &Referee| (game.position().n(), game.jooyoung_moves().len());
        match self.rematch(&candidate) {
            Rematch::FailedAlike(game) if size(&game) < size(&self.best) => {
                self.adopt(game, candidate);
                true
            }
            _ => false,
        }
    }

    /// Tries games until one improves on the best.
    fn any_improves(&mut self, candidates: impl IntoIterator<Item = Candidate>) -> bool {
        for candidate in candidates {
            if !self.can_play() {
                break;
            }
            if self.improves(candidate) {
                return true;
            }
        }
        false
    }
}
