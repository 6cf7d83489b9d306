//! The ways in which Hyeonje loses, in the game's own words.

use std::fmt;

use super::position::{Flaw, IllegalMove};

/// The move that turned a won game into a lost one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blunder {
    ChoseFirst { n: usize },
    MissedShout { flaw: Flaw, egg: usize },
    UnsafeEgg { flaw: Flaw, safe_basket: usize },
    ShoutedWhenSafe { eggs_placed: usize, safe_basket: usize },
}

impl Blunder {
    /// What Hyeonje should have printed.
    pub fn winning_move(self) -> String {
        match self {
            Self::ChoseFirst { .. } => "late".into(),
            Self::MissedShout { .. } => "orakGo".into(),
            Self::UnsafeEgg { safe_basket, .. } | Self::ShoutedWhenSafe { safe_basket, .. } => {
                safe_basket.to_string()
            }
        }
    }
}

impl fmt::Display for Blunder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ChoseFirst { n } if n % 2 == 1 => write!(
                out,
                "you chose `first` where `late` would have won\nn = {n} is odd, so whoever \
                 shouts after egg 1 wins"
            ),
            Self::ChoseFirst { n } => write!(
                out,
                "you chose `first` where `late` would have won\nafter `first`, Jooyoung keeps \
                 the position safe and places egg {n} herself"
            ),
            Self::MissedShout { flaw, egg } => {
                write!(
                    out,
                    "{}; you placed egg {egg} where `orakGo` would have won\n{}",
                    flaw.headline(),
                    flaw.reason()
                )
            }
            Self::UnsafeEgg { flaw, safe_basket } => {
                write!(
                    out,
                    "your {}; basket {safe_basket} would have kept it safe\n{}",
                    flaw.headline(),
                    flaw.reason()
                )
            }
            Self::ShoutedWhenSafe { eggs_placed, safe_basket } => write!(
                out,
                "you shouted after egg {eggs_placed}, but the position was safe; egg {} in \
                 basket {safe_basket} would have kept the win\nas the adjuster, Jooyoung fills \
                 the ring so that it survives stage 3",
                eggs_placed + 1
            ),
        }
    }
}

/// Why the contestant's side of a dialogue is wrong. Words are quoted as the caller gave them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("you opened with `{0}`, where only `first` or `late` will do")]
    BadOpening(String),
    #[error("you printed `{word}` for egg {egg}, which is neither a basket from 1 to {n} nor `orakGo`")]
    NotAMove { word: String, egg: usize, n: usize },
    #[error("your move for egg {egg} breaks a rule: {rule}")]
    Illegal { egg: usize, rule: IllegalMove },
    #[error("you printed `{0}` after the game had ended")]
    AfterTheEnd(String),
    #[error("{0}")]
    Lost(Blunder),
}

impl Fault {
    /// Two games fail in the same way when this is equal.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::BadOpening(_) => "bad opening",
            Self::NotAMove { .. } | Self::Illegal { .. } => "illegal move",
            Self::AfterTheEnd(_) => "output after the end",
            Self::Lost(Blunder::ChoseFirst { .. }) => "chose first",
            Self::Lost(Blunder::MissedShout { .. }) => "missed shout",
            Self::Lost(Blunder::UnsafeEgg { .. }) => "unsafe egg",
            Self::Lost(Blunder::ShoutedWhenSafe { .. }) => "shout when safe",
        }
    }
}
