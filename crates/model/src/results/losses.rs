//! How often a contestant lost, where one game does not tell the whole story.

use serde::{Deserialize, Serialize};

/// So many lost of so many played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Losses {
    /// The games that were lost.
    pub lost: u32,
    /// The games that were played.
    pub games: u32,
}

impl Losses {
    /// Adds one game.
    pub fn count(&mut self, is_lost: bool) {
        self.games += 1;
        self.lost += u32::from(is_lost);
    }

    /// Whether no game was won.
    pub fn are_all(self) -> bool {
        self.lost == self.games
    }
}
