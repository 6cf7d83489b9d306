//! The two stone games: batch problems whose input is a list of numbers.

mod input;
mod oracle;
mod stress;
mod suite;
mod values;

pub use input::InputError;
pub use suite::Generator;

/// One of the two games. A *query* is a number of stones, and its answer names the winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoneGame {
    /// 31541: turn k takes k adjacent stones from a row.
    Row,
    /// 9660: a turn takes 1, 3 or 4 stones from a pile.
    Pile,
}

impl StoneGame {
    /// The most stones that a query may have.
    pub fn largest_n(self) -> u64 {
        match self {
            Self::Row => 10u64.pow(18),
            Self::Pile => 10u64.pow(12),
        }
    }

    /// The word that a right program prints for `n` stones.
    pub fn answer(self, n: u64) -> &'static str {
        match self {
            Self::Row if oracle::first_wins_row(n) => "kidw0124",
            Self::Row => "eoaud0108",
            Self::Pile if oracle::first_wins_pile(n) => "SK",
            Self::Pile => "CY",
        }
    }
}
