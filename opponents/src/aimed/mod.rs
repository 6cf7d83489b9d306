//! Opponents that aim at one thing: a place, an egg, or the extreme of some quantity.
//!
//! Their words mix freely with the plain ones in `strategy`, as in `comb:left:egg-257`.

mod endings;
mod name;
mod styles;

use orak_games::Random;
use orak_games::eggs::{Move, Position, Referee};

use self::name::NamePart::{Aimed, Plain};
pub(crate) use self::name::{Aim, AimedEnding, AimedMoment, AimedStyle};
use self::styles::RankedPlayer;
use crate::Opponent;
use crate::composed::Composed;
use crate::sketch::SketchPlayer;
use crate::strategy::{GameEnding, Moment, Style};

impl Aim {
    pub(crate) fn opponent(self, random: Random) -> Box<dyn Opponent> {
        match (self.style, self.ending) {
            (Plain(style), None) => Box::new(Composed::new(style, None, random)),
            (Plain(style), Some((Plain(ending), Plain(moment)))) => {
                Box::new(Composed::new(style, Some((ending, moment)), random))
            }
            _ => Box::new(AimedOpponent::new(self, random)),
        }
    }
}

/// Lets one opponent play the style, and hands over to another when the ending is due.
struct AimedOpponent {
    /// Its ending is taken away at the handover.
    aim: Aim,
    player: Box<dyn Opponent>,
    random: Random,
    /// From 0 to 999: how far through the odd baskets the moment `sometime` is.
    sometime: usize,
    eggs_seen: usize,
    full_odds: usize,
}

impl AimedOpponent {
    fn new(aim: Aim, mut random: Random) -> Self {
        let for_style = Random::new(random.between(0, u64::MAX), "style");
        let player: Box<dyn Opponent> = match aim.style {
            Plain(style) => Box::new(Composed::new(style, None, for_style)),
            Aimed(style, number) => Box::new(RankedPlayer::new(style, number, for_style)),
        };
        Self { aim, player, sometime: random.index(1000), random, eggs_seen: 0, full_odds: 0 }
    }

    fn ending_is_due(&mut self, position: &Position) -> bool {
        let Some((ending, moment)) = self.aim.ending else { return false };
        self.full_odds +=
            position.baskets()[self.eggs_seen..].iter().filter(|&&basket| basket % 2 == 1).count();
        self.eggs_seen = position.baskets().len();
        let odds = position.n() / 2;
        // An unsafe move needs an empty odd basket, and a round may fill two.
        let is_last_chance = match ending {
            Plain(GameEnding::Shout) => position.eggs_left() <= 4,
            _ => odds - self.full_odds <= 2,
        };
        is_last_chance
            || match moment {
                Plain(Moment::First) => true,
                Plain(Moment::Middle) => 2 * self.full_odds >= odds,
                Plain(Moment::Sometime) => 1000 * self.full_odds >= self.sometime * odds,
                Plain(Moment::Last | Moment::Brink) => false,
                Aimed(AimedMoment::Egg, egg) => self.eggs_seen + 1 >= egg,
            }
    }

    fn hand_over(&mut self, position: &Position) {
        let Some((ending, moment)) = self.aim.ending.take() else { return };
        self.player = match ending {
            Aimed(ending, number) => {
                Box::new(SketchPlayer::new(endings::plan(ending, number, position, &mut self.random)))
            }
            Plain(ending) => {
                let moment = if let Plain(late @ (Moment::Last | Moment::Brink)) = moment {
                    late
                } else {
                    Moment::First
                };
                let style = if let Plain(style) = self.aim.style { style } else { Style::Patient };
                Box::new(Composed::new(style, Some((ending, moment)), self.random.clone()))
            }
        };
    }
}

impl Opponent for AimedOpponent {
    fn pick(&mut self, game: &Referee) -> Move {
        let position = game.position();
        if position.flaw().is_some() {
            return Move::Shout;
        }
        // After `first`, safe play wins, and any ending would throw that away.
        if !game.hyeonje_started() && self.ending_is_due(position) {
            self.hand_over(position);
        }
        self.player.pick(game)
    }
}
