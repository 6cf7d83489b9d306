//! The one referee: a state machine that is told each side's moves and says whose turn it is.

use std::fmt;

use super::decision::{DecisionError, Winner, decide};
use super::fault::{Blunder, Fault};
use super::position::{IllegalMove, Position, SizeError};

/// What a player does on a turn. It displays as the protocol spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Puts the next egg into this basket.
    Basket(usize),
    /// Says `orakGo`, which ends the placing and makes this player the seeker.
    Shout,
}

impl Move {
    /// Reads a move as the protocol spells it: no sign, no leading zero, and case matters.
    pub fn parse(word: &str) -> Option<Self> {
        match word.as_bytes() {
            b"orakGo" => Some(Self::Shout),
            [b'0'] | [b'1'..=b'9', ..] => word.parse().ok().map(Self::Basket),
            _ => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Basket(basket) => basket.fmt(out),
            Self::Shout => out.write_str("orakGo"),
        }
    }
}

/// Who is to move, or how the game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Hyeonje is to say `first` or `late`.
    Opening,
    /// The contestant is to move.
    Hyeonje,
    /// The judge is to move.
    Jooyoung,
    /// The game is over, and the contestant won.
    Won,
    /// The contestant lost or broke a rule.
    Failed(Fault),
    /// Our own checks contradict each other, so there is no verdict to give.
    Broken(DecisionError),
}

/// One game. Ask [`turn`](Self::turn), and give the next move to [`hyeonje_says`](Self::hyeonje_says)
/// or [`jooyoung_plays`](Self::jooyoung_plays), until the game is over.
#[derive(Clone, Debug)]
pub struct Referee {
    position: Position,
    turn: Turn,
    hyeonje_started: bool,
    hyeonje_moves: Vec<Move>,
    jooyoung_moves: Vec<Move>,
    /// Hyeonje's latest blunder, with the number of words that he printed before it.
    blunder: Option<(usize, Blunder)>,
    words: usize,
}

impl Referee {
    /// A game with `n` baskets, before Hyeonje's opening word.
    pub fn new(n: usize) -> Result<Self, SizeError> {
        Ok(Self {
            position: Position::new(n)?,
            turn: Turn::Opening,
            hyeonje_started: false,
            hyeonje_moves: Vec::new(),
            jooyoung_moves: Vec::new(),
            blunder: None,
            words: 0,
        })
    }

    /// Who is to move, or how the game ended.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The eggs placed so far.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether Hyeonje chose `first`.
    pub fn hyeonje_started(&self) -> bool {
        self.hyeonje_started
    }

    /// His legal moves so far, without the opening word.
    pub fn hyeonje_moves(&self) -> &[Move] {
        &self.hyeonje_moves
    }

    /// Her moves as they were sent. Egg 1 after `late` is not sent, so it is not among them.
    pub fn jooyoung_moves(&self) -> &[Move] {
        &self.jooyoung_moves
    }

    /// Which of Hyeonje's words, from 0, lost the game.
    pub fn losing_word(&self) -> Option<usize> {
        match self.turn {
            Turn::Failed(Fault::Lost(_)) => self.blunder.map(|(word, _)| word),
            Turn::Failed(_) => Some(self.words - 1),
            _ => None,
        }
    }

    /// Takes Hyeonje's next word. On Jooyoung's turn her move must be given first.
    pub fn hyeonje_says(&mut self, word: &str) {
        self.turn = match self.turn {
            Turn::Opening => self.open(word),
            Turn::Hyeonje => self.take_move(word).unwrap_or_else(Turn::Failed),
            Turn::Won => Turn::Failed(Fault::AfterTheEnd(word.into())),
            Turn::Jooyoung | Turn::Failed(_) | Turn::Broken(_) => return,
        };
        self.words += 1;
    }

    /// Takes Jooyoung's move, on her turn. An illegal one changes nothing.
    pub fn jooyoung_plays(&mut self, play: Move) -> Result<(), IllegalMove> {
        debug_assert_eq!(self.turn, Turn::Jooyoung);
        self.apply(play)?;
        self.jooyoung_moves.push(play);
        self.turn = self.turn_after(play, false);
        Ok(())
    }

    fn open(&mut self, word: &str) -> Turn {
        match word {
            "first" => {
                self.hyeonje_started = true;
                self.blunder = Some((0, Blunder::ChoseFirst { n: self.position.n() }));
            }
            "late" => self.position.place(1).expect("basket 1 is empty at the opening"),
            _ => return Turn::Failed(Fault::BadOpening(word.into())),
        }
        Turn::Hyeonje
    }

    fn take_move(&mut self, word: &str) -> Result<Turn, Fault> {
        let n = self.position.n();
        let egg = self.position.baskets().len() + 1;
        let play = Move::parse(word).ok_or_else(|| Fault::NotAMove { word: word.into(), egg, n })?;
        let flaw_before = self.position.flaw();
        // After `first`, a safe position is lost whatever Hyeonje does.
        let spoils_safe_win = flaw_before.is_none()
            && !self.hyeonje_started
            && !matches!(play, Move::Basket(basket) if self.position.stays_safe(basket));
        let safe_basket = spoils_safe_win
            .then(|| self.position.empty_baskets().find(|&basket| self.position.stays_safe(basket)))
            .flatten();
        self.apply(play).map_err(|rule| Fault::Illegal { egg, rule })?;
        self.hyeonje_moves.push(play);
        let blunder = match (flaw_before, safe_basket, self.position.flaw()) {
            (Some(flaw), ..) if play != Move::Shout => Some(Blunder::MissedShout { flaw, egg }),
            (None, Some(safe_basket), Some(flaw)) => Some(Blunder::UnsafeEgg { flaw, safe_basket }),
            (None, Some(safe_basket), None) => {
                Some(Blunder::ShoutedWhenSafe { eggs_placed: egg - 1, safe_basket })
            }
            _ => None,
        };
        self.blunder = blunder.map(|blunder| (self.words, blunder)).or(self.blunder);
        Ok(self.turn_after(play, true))
    }

    fn apply(&mut self, play: Move) -> Result<(), IllegalMove> {
        match play {
            Move::Basket(basket) => self.position.place(basket),
            Move::Shout if self.position.baskets().is_empty() => Err(IllegalMove::EarlyShout),
            Move::Shout => Ok(()),
        }
    }

    fn turn_after(&self, play: Move, by_hyeonje: bool) -> Turn {
        if play != Move::Shout && self.position.eggs_left() > 0 {
            return if by_hyeonje { Turn::Jooyoung } else { Turn::Hyeonje };
        }
        let hyeonje_seeks = (play == Move::Shout) == by_hyeonje;
        match (decide(&self.position, false), self.blunder) {
            (Err(error), _) => Turn::Broken(error),
            (Ok(winner), _) if matches!(winner, Winner::Seeker(_)) == hyeonje_seeks => Turn::Won,
            (Ok(_), Some((_, blunder))) => Turn::Failed(Fault::Lost(blunder)),
            (Ok(_), None) => Turn::Broken(DecisionError::Disagreement("the record of Hyeonje's moves")),
        }
    }
}
