//! The independent choices that make up an opponent, and their names.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use orak_games::Random;

use crate::Opponent;
use crate::aimed::{Aim, AimedEnding, AimedMoment, AimedStyle};
use crate::scripted::Choices;
use crate::words::{Meaning, Word, named};

named! {
    /// How she plays safely.
    Style {
        Patient = "patient", "any safe basket, at random";
        Low = "low", "the lowest safe basket";
        High = "high", "the highest safe basket";
        EvensEarly = "evens-early", "an even basket whenever one is safe";
        EvensLate = "evens-late", "odd baskets until none is left";
        CarryUp = "carry-up", "carries one basket's content up the ring, as far as it goes";
        CarryDown = "carry-down", "the same, down the ring";
    }
}

named! {
    /// How she ends her safe play.
    GameEnding {
        Shout = "shout", "shouts in a safe position";
        Unsafe = "unsafe", "any unsafe move";
        Lonely = "lonely", "an unsafe move with no neighbour placed";
        Left = "left", "an unsafe move with only the left neighbour placed";
        Right = "right", "an unsafe move with only the right neighbour placed";
        SeamLow = "seam-low", "an unsafe move on the content now at place 2";
        SeamHigh = "seam-high", "an unsafe move on the content now at place n";
        Rim = "rim", "an unsafe move in basket 2 or n, whose contents crossed the seam";
        Travelled = "travelled", "an unsafe move on the most travelled content";
        Carried = "carried", "carries a content from inside the ring, and plays it where the journey ends";
        Opposite = "opposite", "an unsafe move across the ring from egg 1";
        Disguised = "disguised", "an unsafe move that looks safe if the swaps are ignored";
        Decoy = "decoy", "safe moves that look unsafe if the swaps are ignored";
    }
}

named! {
    /// When she ends it.
    Moment {
        First = "first", "at the first chance";
        Middle = "middle", "once half of the odd baskets are full";
        Sometime = "sometime", "at a random point";
        Last = "last", "at the last chance that she can be sure of";
        Brink = "brink", "at the last chance in the whole game, if the contestant leaves it";
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StrategyKind {
    Words(Aim),
    /// See [`Choices`].
    Choices(Vec<usize>),
}

/// An opponent by name: `STYLE`, `STYLE:ENDING:MOMENT`, or `every` with choices, as `every-3-0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy(pub(crate) StrategyKind);

impl Strategy {
    /// Plays any safe basket at random, to the last egg.
    pub const PATIENT: Self = Self::composed(Style::Patient, None);

    pub(crate) const fn composed(style: Style, ending: Option<(GameEnding, Moment)>) -> Self {
        Self(StrategyKind::Words(Aim::plain(style, ending)))
    }

    /// A strategy that this crate names itself.
    pub(crate) fn named(name: impl AsRef<str>) -> Self {
        name.as_ref().parse().expect("this crate names only opponents that exist")
    }

    /// The strategy that makes these [`Choices`].
    pub fn choices(choices: Vec<usize>) -> Self {
        Self(StrategyKind::Choices(choices))
    }

    /// An opponent for one game, which takes its random choices from `random`.
    pub fn opponent(&self, random: Random) -> Box<dyn Opponent> {
        match &self.0 {
            StrategyKind::Words(aim) => aim.opponent(random),
            StrategyKind::Choices(choices) => Box::new(Choices::new(choices.clone())),
        }
    }

    /// Each part of a name, with its words and their meanings.
    pub fn glossary() -> [(&'static str, &'static [(&'static str, &'static str)]); 3] {
        static WORDS: LazyLock<[Vec<Meaning>; 3]> = LazyLock::new(|| {
            [
                [Style::MEANINGS, AimedStyle::MEANINGS].concat(),
                [GameEnding::MEANINGS, AimedEnding::MEANINGS].concat(),
                [Moment::MEANINGS, AimedMoment::MEANINGS].concat(),
            ]
        });
        [("STYLE", &WORDS[0]), ("ENDING", &WORDS[1]), ("MOMENT", &WORDS[2])]
    }
}

/// A name that no [`Strategy`] has.
#[derive(Debug, thiserror::Error)]
#[error("no opponent is called `{0}`; `orak problems 28697` lists them")]
pub struct UnknownStrategy(String);

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        let mut words = name.split('-');
        let kind = if words.next() == Some("every") {
            words.map(|choice| choice.parse().ok()).collect::<Option<_>>().map(StrategyKind::Choices)
        } else {
            Aim::parse(name).map(StrategyKind::Words)
        };
        kind.map(Self).ok_or_else(|| UnknownStrategy(name.escape_debug().to_string()))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            StrategyKind::Words(aim) => aim.fmt(out),
            StrategyKind::Choices(choices) => {
                out.write_str("every")?;
                choices.iter().try_for_each(|choice| write!(out, "-{choice}"))
            }
        }
    }
}
