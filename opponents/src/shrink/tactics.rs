//! A way to play that suits any ring, and that can be changed a little: some styles in turn, and an ending.

use orak_games::Random;
use orak_games::eggs::{Move, Referee};

use crate::Opponent;
use crate::seeded::{EXTREME_STYLES, PICKED_ENDINGS, PLAIN_STYLES};
use crate::sketch::Intent;
use crate::suite::Game;

/// A game's progress is counted in thousandths of its eggs.
const WHOLE: usize = 1000;
const MOST_PHASES: usize = 4;

#[derive(Clone)]
pub(super) struct Tactics {
    /// Each style, with the progress up to which she plays it. The ending follows the last.
    phases: Vec<(usize, &'static str)>,
    ending: Option<&'static str>,
    /// Seeds her random choices.
    round: usize,
}

fn any_of(words: &[&[&'static str]], random: &mut Random) -> &'static str {
    let words = words.concat();
    words[random.index(words.len())]
}

fn any_phase(random: &mut Random) -> (usize, &'static str) {
    (1 + random.index(WHOLE), any_of(&[&["wake"], &EXTREME_STYLES, &PLAIN_STYLES], random))
}

/// One of the same kind as the lost game's.
fn any_ending(like: Option<Intent>, random: &mut Random) -> Option<&'static str> {
    match like? {
        Intent::Safe(_) => None,
        Intent::Shout => Some("shout"),
        Intent::Unsafe(..) => Some(any_of(&[&PICKED_ENDINGS, &["travelled", "travelled", "unsafe"]], random)),
    }
}

impl Tactics {
    pub(super) fn any(ending: Option<Intent>, random: &mut Random) -> Self {
        Self { phases: vec![any_phase(random)], ending: any_ending(ending, random), round: 1 }
    }

    pub(super) fn varied(&self, ending: Option<Intent>, random: &mut Random) -> Self {
        let mut varied = self.clone();
        let phases = &mut varied.phases;
        let place = random.index(phases.len());
        match random.index(8) {
            0 | 1 if phases.len() < MOST_PHASES => phases.push(any_phase(random)),
            2 if phases.len() > 1 => drop(phases.remove(place)),
            3 => phases[place].1 = any_phase(random).1,
            4 if self.ending.is_some() => varied.ending = any_ending(ending, random),
            5 => varied.round += 1,
            _ => {
                let reach = WHOLE >> (1 + random.index(5));
                phases[place].0 =
                    (phases[place].0 + random.index(2 * reach)).saturating_sub(reach).min(WHOLE);
            }
        }
        varied.phases.sort_unstable();
        varied
    }

    pub(super) fn opponent(&self, n: usize, seed: u64) -> impl Opponent + use<> {
        let player = |name: String| Game { round: self.round, ..Game::named(n, name) }.opponent(seed);
        // No phase may let the last chance of an ending go by.
        let name = |style: &str| self.ending.map_or(style.into(), |ending| format!("{style}:{ending}:last"));
        let mut players: Vec<_> =
            self.phases.iter().map(|&(end, style)| (end, player(name(style)))).collect();
        players.extend(self.ending.map(|ending| (WHOLE, player(format!("patient:{ending}:first")))));
        InTurn(players)
    }
}

/// Each opponent, with the progress up to which it plays. The last plays on to the end.
struct InTurn(Vec<(usize, Box<dyn Opponent>)>);

impl Opponent for InTurn {
    fn pick(&mut self, game: &Referee) -> Move {
        let progress = WHOLE * game.position().baskets().len() / game.position().n();
        let turn = self.0.iter().position(|(end, _)| progress < *end).unwrap_or(self.0.len() - 1);
        self.0[turn].1.pick(game)
    }
}
