//! A person plays Hyeonje.

use anyhow::Result;
use orak_games::eggs::{Fault, Turn};
use orak_model::results::GameRecord;
use orak_model::text::snippet;
use orak_opponents::{Game, Opponent};

use super::table::Table;

/// A game of 28697 in which the caller plays the contestant, one word at a time.
pub struct HandGame {
    table: Table,
    jooyoung: Box<dyn Opponent>,
}

/// What came of a word.
pub enum Reply {
    /// The word would break a rule, so it was not played.
    Typo(String),
    /// The game goes on.
    Played,
    /// The caller has won.
    Won,
    /// The caller has lost, for this reason.
    Lost(String),
}

impl HandGame {
    /// A game with `n` baskets against the opponent of that name.
    pub fn new(n: usize, opponent: &str, seed: u64) -> Result<Self> {
        Ok(Self { table: Table::new(n)?, jooyoung: Game::new(n, opponent.parse()?).opponent(seed) })
    }

    /// Plays one word, and then Jooyoung's answer to it.
    pub fn say(&mut self, word: &str) -> Result<Reply> {
        let mut trial = self.table.referee().clone();
        trial.hyeonje_says(&snippet(word, 40));
        if let Turn::Failed(fault) = trial.turn()
            && !matches!(fault, Fault::Lost(_))
        {
            return Ok(Reply::Typo(fault.to_string()));
        }
        self.table.hear(format!("{word}\n").as_bytes());
        self.table.answer(&mut *self.jooyoung, &mut Vec::new())?;
        Ok(match self.table.referee().turn() {
            Turn::Won => Reply::Won,
            Turn::Failed(fault) => Reply::Lost(fault.to_string()),
            Turn::Broken(error) => return Err(error.clone().into()),
            _ => Reply::Played,
        })
    }

    /// The game so far.
    pub fn record(&self) -> GameRecord {
        self.table.game()
    }
}
