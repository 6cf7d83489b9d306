//! A person plays Hyeonje.

use anyhow::Result;
use orak_games::eggs::{Fault, Turn};
use orak_opponents::{Game, Opponent};

use super::table::Table;
use super::view::GameView;
use crate::text::snippet;

pub struct HandGame {
    table: Table,
    jooyoung: Box<dyn Opponent>,
}

pub enum Reply {
    /// The word would break a rule, so it was not played.
    Typo(String),
    Played,
    Won,
    Lost(String),
}

impl HandGame {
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

    pub fn view(&self) -> Option<GameView> {
        self.table.game().view()
    }
}
