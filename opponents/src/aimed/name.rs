//! The aimed words, and the names that use them. A capital letter in a word stands for a number.

use std::fmt;

use orak_games::eggs::SIZES;

use crate::strategy::{GameEnding, Moment, Style};
use crate::words::{Word, named};

named! {
    /// Safe play that drives some quantity to its extreme, or leaves baskets to the contestant.
    AimedStyle {
        Comb = "comb", "every second odd basket, then the holes: the most runs, then the most safe baskets";
        Halving = "halving", "odd baskets a power of two apart, ever closer";
        Zigzag = "zigzag", "odd baskets from both ends in turn";
        Outward = "outward", "odd baskets from the middle outwards";
        Island = "island", "fills a stretch around one basket, whose content she carries off";
        Wake = "wake", "the middle basket, and then every safe basket behind the contestant";
        Chase = "chase", "the basket that the contestant seems to want next";
        Tail = "tail", "the last few baskets first";
        Spare = "spare-B", "leaves basket B to the contestant until the end";
        SpareEdges = "spare-edges", "leaves round-numbered baskets to the contestant, and one that it skips";
    }
}

named! {
    /// An unsafe move that is picked, or prepared, for where it lies.
    AimedEnding {
        LeftAt = "left-P", "an unsafe move at place P, with only the left neighbour placed";
        RightAt = "right-P", "the same, with only the right neighbour placed";
        LonelyAt = "lonely-P", "the same, with no neighbour placed";
        UpTo = "up-to-P", "carries a content three steps up to place P, and plays it";
        DownTo = "down-to-P", "the same, down to place P";
        Run = "run-L", "makes a run of L waiting places, and plays at one end of it";
        Edge = "edge", "an unsafe move at a round-numbered place or basket";
        Window = "window", "the unsafe move with the widest window of full baskets around it";
        Recent = "recent", "an unsafe move beside the latest egg";
        Own = "own", "an unsafe move beside her own latest egg";
        Stale = "stale", "an unsafe move beside the oldest egg after egg 1";
    }
}

named! {
    /// A moment that is counted in eggs.
    AimedMoment {
        Egg = "egg-K", "at egg K, or at the last chance if that comes first";
    }
}

/// One of the three parts of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NamePart<P, A> {
    Plain(P),
    /// With the word's number, or 0 if it takes none.
    Aimed(A, usize),
}

/// What comes before the number, if this word takes one.
fn stem(word: impl Word) -> Option<&'static str> {
    word.name().strip_suffix(|last: char| last.is_ascii_uppercase())
}

impl<P: Word, A: Word> NamePart<P, A> {
    fn parse(text: &str) -> Option<Self> {
        let as_aimed = |&word: &A| {
            let Some(stem) = stem(word) else { return (word.name() == text).then_some(Self::Aimed(word, 0)) };
            let number = text.strip_prefix(stem)?.parse().ok()?;
            (1..=*SIZES.end()).contains(&number).then_some(Self::Aimed(word, number))
        };
        P::parse(text).map(Self::Plain).or_else(|| A::ALL.iter().find_map(as_aimed))
    }

    fn renumbered(self, change: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Aimed(word, number) if stem(word).is_some() => Self::Aimed(word, change(number).max(1)),
            other => other,
        }
    }
}

impl<P: Word, A: Word> fmt::Display for NamePart<P, A> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Plain(word) => out.write_str(word.name()),
            Self::Aimed(word, number) => match stem(word) {
                Some(stem) => write!(out, "{stem}{number}"),
                None => out.write_str(word.name()),
            },
        }
    }
}

/// `STYLE` or `STYLE:ENDING:MOMENT`, in plain or aimed words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aim {
    pub(super) style: NamePart<Style, AimedStyle>,
    pub(super) ending: Option<(NamePart<GameEnding, AimedEnding>, NamePart<Moment, AimedMoment>)>,
}

impl Aim {
    pub(crate) const fn plain(style: Style, ending: Option<(GameEnding, Moment)>) -> Self {
        let ending = match ending {
            Some((ending, moment)) => Some((NamePart::Plain(ending), NamePart::Plain(moment))),
            None => None,
        };
        Self { style: NamePart::Plain(style), ending }
    }

    pub(crate) fn parse(name: &str) -> Option<Self> {
        match name.split(':').collect::<Vec<_>>()[..] {
            [style] => Some(Self { style: NamePart::parse(style)?, ending: None }),
            [style, ending, moment] => Some(Self {
                style: NamePart::parse(style)?,
                ending: Some((NamePart::parse(ending)?, NamePart::parse(moment)?)),
            }),
            _ => None,
        }
    }

    /// The same aim with each of its numbers changed, to suit another ring.
    pub(crate) fn renumbered(self, change: impl Fn(usize) -> usize) -> Self {
        let ending =
            self.ending.map(|(ending, moment)| (ending.renumbered(&change), moment.renumbered(&change)));
        Self { style: self.style.renumbered(&change), ending }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ending {
            Some((ending, moment)) => write!(out, "{}:{ending}:{moment}", self.style),
            None => self.style.fmt(out),
        }
    }
}
