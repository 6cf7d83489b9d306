//! Every game that Jooyoung can play at one n. A process cannot be rewound, so each game is
//! played from the start, and the tree is walked like an odometer in constant memory.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Context, Result};
use orak_games::eggs::Move;
use orak_judge::problem::Played;
use orak_model::sync::locked;
use orak_opponents::{Choices, Game, Strategy};

use super::cases::EggCase;
use super::table::Table;

/// A place in the subtree of games that begin with some fixed choices.
struct Walk {
    n: usize,
    choices: Vec<usize>,
    fixed: usize,
}

impl Walk {
    fn new(n: usize, start: Vec<usize>) -> Self {
        Self { n, fixed: start.len(), choices: start }
    }

    fn game(&self) -> Game {
        Game::new(self.n, Strategy::choices(self.choices.clone()))
    }

    /// The next game, given how many moves she got to make in this one.
    fn after(mut self, moves_made: usize) -> Option<Self> {
        self.choices.resize(moves_made, 0);
        while self.choices.len() > self.fixed {
            let next = self.choices.pop()? + 1;
            if next < Choices::count(self.n, self.choices.len()) {
                self.choices.push(next);
                return Some(self);
            }
        }
        None
    }
}

/// What one subtree held.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) games: u64,
    pub(crate) failure: Option<(EggCase, Played)>,
    /// The contestant answered one history in two ways.
    pub(crate) varies: bool,
    pub(crate) was_interrupted: bool,
}

impl Findings {
    /// Whether the exploration ends here.
    pub(super) fn is_cut_short(&self) -> bool {
        self.failure.is_some() || self.was_interrupted
    }
}

/// Splits the games at one n by her first two choices, into subtrees that jobs can take one each.
pub(crate) struct Explorer {
    n: usize,
    seed: u64,
    starts: Vec<Vec<usize>>,
    /// The contestant's answers to the histories that subtrees share.
    shared_answers: Mutex<HashMap<Vec<usize>, Move>>,
}

impl Explorer {
    pub(crate) fn new(n: usize, seed: u64) -> Self {
        let mut starts = vec![vec![0]];
        // At odd n a right contestant shouts before she has any choice.
        if n.is_multiple_of(2) {
            for first in 1..Choices::count(n, 0) {
                starts.extend((0..Choices::count(n, 1)).map(|second| vec![first, second]));
            }
        }
        Self { n, seed, starts, shared_answers: Mutex::default() }
    }

    pub(crate) fn subtrees(&self) -> usize {
        self.starts.len()
    }

    /// Fills in `findings` as it goes, so that an interruption loses nothing.
    pub(crate) fn explore(
        &self,
        subtree: usize,
        findings: &mut Findings,
        mut play: impl FnMut(&EggCase) -> Result<Played>,
    ) -> Result<()> {
        let mut walk = Some(Walk::new(self.n, self.starts[subtree].clone()));
        let mut earlier_answers: Vec<Move> = Vec::new();
        while let Some(at) = walk {
            let case = EggCase::new(at.game(), self.seed);
            let played = play(&case)?;
            if played.ruling.fails() {
                findings.games += 1;
                findings.failure = Some((case, played));
                return Ok(());
            }
            let game = Table::of(&played).context("it holds no game")?.referee();
            let answers = game.hyeonje_moves();
            let moves_made = game.jooyoung_moves().len();
            // This game shares all but its last choice with the one before.
            findings.varies = answers
                .iter()
                .zip(&earlier_answers)
                .take(at.choices.len())
                .any(|(now, before)| now != before);
            for (depth, answer) in answers.iter().enumerate().take(at.fixed) {
                findings.varies |=
                    locked(&self.shared_answers).entry(at.choices[..depth].into()).or_insert(*answer)
                        != answer;
            }
            if findings.varies {
                return Ok(());
            }
            // A game that ends within the fixed choices lies in several subtrees. The first one counts it.
            findings.games += u64::from(at.choices.iter().skip(moves_made).all(|&choice| choice == 0));
            earlier_answers = answers.into();
            walk = at.after(moves_made);
        }
        Ok(())
    }
}
