//! The three problems that orak ships, over the crates of their rules, solvers and opponents.
//!
//! The entry point is [`Builtin`], whose [`Builtin::problem`] can be judged. [`export`] writes one as a package.

pub mod eggs;
mod export;
mod recognise;
mod standalone;
pub mod stones;

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use orak_formats::Terms;
use orak_games::stones::StoneGame;
use orak_judge::problem::{Played, Problem};
use orak_model::Limits;
use orak_model::text::snippet;
use orak_model::transcript::Transcript;
use orak_opponents::Strategy;

use self::eggs::EggProblem;
pub use self::export::export;
pub use self::standalone::StandaloneReferee;
use self::stones::StoneProblem;

/// One of the three problems that orak ships.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Builtin {
    /// 28697, the interactive egg game.
    Eggs,
    /// 31541, the game on a row of stones.
    StoneRow,
    /// 9660, the game on a pile of stones.
    StonePile,
}

/// Which game a built-in problem is.
#[derive(Clone, Copy)]
pub enum Rules {
    Eggs,
    Stones(StoneGame),
}

pub(crate) struct About {
    pub(crate) id: &'static str,
    pub(crate) title: &'static str,
    pub(crate) korean_title: &'static str,
    pub(crate) source: &'static str,
    pub(crate) rules: &'static str,
    limits: Limits,
}

impl Builtin {
    /// In the order in which reports list them.
    pub const ALL: [Self; 3] = [Self::Eggs, Self::StoneRow, Self::StonePile];

    pub(crate) fn about(self) -> About {
        let limits = |memory_mib, output_mib| Limits { time_ms: 1000, memory_mib, output_mib };
        match self {
            Self::Eggs => About {
                id: "28697",
                title: "Orak Go!",
                korean_title: "오락 고!",
                source: "3rd Korea University MatKor Cup, 2023",
                rules: include_str!("eggs/rules.txt"),
                limits: limits(1024, 4),
            },
            Self::StoneRow => About {
                id: "31541",
                title: "1D Stone Game 1",
                korean_title: "1차원 돌 게임 1",
                source: "4th Korea University MatKor Cup, 2024",
                rules: include_str!("stones/row.txt"),
                limits: limits(1024, 32),
            },
            Self::StonePile => About {
                id: "9660",
                title: "Stone Game 6",
                korean_title: "돌 게임 6",
                source: "Baekjoon Online Judge",
                rules: include_str!("stones/pile.txt"),
                limits: limits(128, 4),
            },
        }
    }

    /// Its number on Baekjoon Online Judge, by which users name it.
    pub fn id(self) -> &'static str {
        self.about().id
    }

    pub fn limits(self) -> Limits {
        self.about().limits
    }

    pub fn rules(self) -> Rules {
        match self {
            Self::Eggs => Rules::Eggs,
            Self::StoneRow => Rules::Stones(StoneGame::Row),
            Self::StonePile => Rules::Stones(StoneGame::Pile),
        }
    }

    pub fn problem(self) -> Arc<dyn Problem> {
        let terms = Terms::plain(self.limits());
        match self.rules() {
            Rules::Eggs => Arc::new(EggProblem { terms }),
            Rules::Stones(game) => Arc::new(StoneProblem { builtin: self, game, terms }),
        }
    }

    /// One line of a list.
    pub fn summary(self) -> String {
        let About { id, title, korean_title, limits, .. } = self.about();
        let kind = if self == Self::Eggs { "interactive" } else { "batch" };
        format!(
            "{id:<6} {kind:<12} {} s  {:>4} MiB  {title} ({korean_title})",
            limits.time().as_secs(),
            limits.memory_mib
        )
    }

    /// Its rules, limits and opponents or tests.
    pub fn description(self) -> String {
        let About { id, title, korean_title, source, rules, limits } = self.about();
        let mut text = format!("{id}: {title} ({korean_title})\nFrom: {source}\n\n{rules}\n");
        text += &format!(
            "Limits: {} s, {} MiB of memory, {} MiB of output. Slower languages get more: \
             see `orak doctor`.\n\n",
            limits.time().as_secs(),
            limits.memory_mib,
            limits.output_mib
        );
        if let Rules::Stones(game) = self.rules() {
            let names: Vec<String> = game.suite().iter().map(|test| test.name().into()).collect();
            return text
                + &names
                    .chunks(4)
                    .fold("Cases:\n".to_owned(), |list, row| list + "  " + &row.join("  ") + "\n");
        }
        text +=
            "Opponents (--opponent) are named STYLE or STYLE:ENDING:MOMENT, as in carry-up:travelled:last.\n";
        for (part, words) in Strategy::glossary() {
            text += &words.iter().fold(format!("\n{part}\n"), |list, (name, meaning)| {
                list + &format!("  {name:<12} {meaning}\n")
            });
        }
        text + "\nA capital letter stands for a number, as in spare-256:left-512:egg-301.\n\
            If her ending is never open to her, she makes any unsafe move at the last \
            chance.\nevery-A-B... takes the Ath empty basket, then the Bth, and so on, and \
            then shouts.\n"
    }

    /// Referees a recorded case again, with no process.
    pub fn review(self, transcript: Transcript) -> Result<Played> {
        let limits = transcript.header.limits.unwrap_or(self.limits());
        match self.rules() {
            Rules::Eggs => eggs::review(transcript, limits),
            Rules::Stones(game) => stones::review(game, transcript, limits),
        }
    }
}

impl FromStr for Builtin {
    type Err = anyhow::Error;

    fn from_str(id: &str) -> Result<Self> {
        let unknown = || anyhow!("unknown problem `{}`: orak has 28697, 31541 and 9660", snippet(id, 100));
        Self::ALL.into_iter().find(|problem| problem.id() == id).ok_or_else(unknown)
    }
}
