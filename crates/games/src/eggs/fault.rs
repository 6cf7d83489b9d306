//! The ways in which Hyeonje loses, in the game's own words.

use std::fmt;

use super::position::{Flaw, IllegalMove};

/// The move that turned a won game into a lost one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blunder {
    /// He opened with `first`, which always loses to right play.
    ChoseFirst {
        /// The number of baskets.
        n: usize,
    },
    /// He placed an egg in an unsafe position, where a shout wins.
    MissedShout {
        /// Why the position was unsafe.
        flaw: Flaw,
        /// The egg that he placed.
        egg: usize,
    },
    /// His own egg made the position unsafe.
    UnsafeEgg {
        /// What that egg did.
        flaw: Flaw,
        /// A basket that would have kept the position safe.
        safe_basket: usize,
    },
    /// He shouted in a safe position.
    ShoutedWhenSafe {
        /// How many eggs were down.
        eggs_placed: usize,
        /// A basket that would have kept the win.
        safe_basket: usize,
    },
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
    /// His first word was this, and not `first` or `late`.
    #[error("you opened with `{0}`, where only `first` or `late` will do")]
    BadOpening(String),
    /// A word was neither a basket number nor a shout.
    #[error("you printed `{word}` for egg {egg}, which is neither a basket from 1 to {n} nor `orakGo`")]
    NotAMove {
        /// What he printed.
        word: String,
        /// The egg that was due.
        egg: usize,
        /// The number of baskets.
        n: usize,
    },
    /// A move was well spelt, but against the rules.
    #[error("your move for egg {egg} breaks a rule: {rule}")]
    Illegal {
        /// The egg that was due.
        egg: usize,
        /// The rule that the move broke.
        rule: IllegalMove,
    },
    /// He won, and then printed this word.
    #[error("you printed `{0}` after the game had ended")]
    AfterTheEnd(String),
    /// He kept to the rules and lost stage 3.
    #[error("{0}")]
    Lost(Blunder),
}

impl Fault {
    /// A short label, such as `missed shout`. Two games fail in the same way when it is equal.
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
