//! What a judge is to draw. `docs/judge-channel.md` describes the text.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::{Draw, Int, Site};

/// How many draws past its given values a site keeps to its simplest. After that they are uniform, so that a
/// loop that draws until it gets a new value comes to an end.
pub(super) const SIMPLEST_TIMES: usize = 1000;

/// A way to pick a value without knowing its range. A result outside the range becomes a uniform draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DrawRule {
    Any,
    Value(i64),
    /// This far above the low end.
    Low(u64),
    /// This far below the high end.
    High(u64),
    /// One of this many simplest values.
    Simplest(u64),
    /// As likely to have one number of bits as another, up to this many.
    Bits(u64),
    /// The start of one of this many equal parts of the range.
    Part(u64),
    /// A power of two, plus this.
    Two(i64),
    /// A power of ten, plus this.
    Ten(i64),
    /// A square, plus this.
    Square(i64),
    /// The site's last value, plus this.
    Last(i64),
    /// The site's value from this many draws before its last.
    Back(u64),
    /// An earlier value of any site, plus this.
    Earlier(i64),
}

/// Rules that take turns for a number of draws.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RuleStretch {
    pub(super) times: usize,
    pub(super) rules: Vec<DrawRule>,
}

/// The stretches that one site follows. When they run out, its draws are uniform.
pub(super) type Tape = Vec<RuleStretch>;

/// How much of the plan for the chosen draws a chance draw follows too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Steering {
    #[default]
    Nothing,
    /// Only the first values. This replays a transcript that does not say which of its draws were chance.
    First,
    /// For exploring, which goes through every outcome.
    All,
}

/// Settles the chance draws of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Luck {
    steering: Steering,
    /// The values of the first of them.
    recorded: Vec<Int>,
    /// The rest are fair draws from this.
    seed: u64,
}

/// Settles every draw of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawPlan {
    pub(super) seed: u64,
    /// The game's first chosen draws, wherever they are made.
    pub(super) first: Vec<Int>,
    /// Then each site's own values.
    pub(super) at: BTreeMap<Site, Vec<Int>>,
    /// Then a tape for each site, handed out in turn as the sites first draw.
    pub(super) tapes: Vec<Tape>,
    pub(super) luck: Luck,
    /// Whether the judge is not shown the contestant's blank lines.
    pub(super) skips_blank_lines: bool,
}

impl DrawPlan {
    /// These values in order, and then the simplest. Moving a line of the judge does not disturb it.
    pub(super) fn replaying(values: Vec<Int>) -> Self {
        let tape = vec![RuleStretch { times: SIMPLEST_TIMES, rules: vec![DrawRule::Simplest(1)] }];
        Self { first: values, tapes: vec![tape], ..Self::default() }
    }

    /// These values, and then plain random ones.
    pub(super) fn starting_with(first: Vec<Int>, seed: u64) -> Self {
        Self { seed, first, ..Self::default() }
    }

    /// The values that were chosen among these draws, with the luck left open.
    pub fn choosing(draws: &[Draw]) -> Self {
        Self::replaying(draws.iter().filter(|draw| !draw.is_chance).map(|draw| draw.value.clone()).collect())
    }

    /// A record's values, each with whether it was chance. The two kinds are dealt apart, so that a contestant
    /// that asks more or fewer questions does not turn a chosen value into luck.
    pub fn replaying_apart(values: impl Iterator<Item = (Int, bool)>) -> Self {
        let mut plan = Self::replaying(Vec::new());
        for (value, is_chance) in values {
            if is_chance { &mut plan.luck.recorded } else { &mut plan.first }.push(value);
        }
        plan
    }

    /// The values of a record that does not say which were chance.
    pub fn replaying_in_order(values: Vec<Int>) -> Self {
        let mut plan = Self::replaying(values);
        plan.luck.steering = Steering::First;
        plan
    }

    /// Every draw is plain random.
    pub fn uniform(seed: u64) -> Self {
        Self { seed, ..Self::default() }.with_luck(seed)
    }

    /// The draws past the given values are plain random.
    pub fn then_uniform(self) -> Self {
        Self { seed: self.luck.seed, tapes: Vec::new(), ..self }
    }

    /// The seed of its chance draws.
    pub fn luck(&self) -> u64 {
        self.luck.seed
    }

    pub fn with_luck(mut self, seed: u64) -> Self {
        self.luck.seed = seed;
        self
    }

    /// Chance draws follow the plan like any other.
    pub fn steering_chance(mut self) -> Self {
        self.luck.steering = Steering::All;
        self
    }

    /// Whether its luck is arranged, and not fair.
    pub fn steers_chance(&self) -> bool {
        self.luck.steering == Steering::All
    }

    pub fn skipping_blank_lines(&self) -> Self {
        Self { skips_blank_lines: true, ..self.clone() }
    }

    /// Each site gets its own values back, so that a shorter list does not shift what is drawn after it.
    pub(super) fn by_site(draws: &[Draw]) -> Self {
        let mut plan = Self::replaying(Vec::new());
        for run in draws.chunk_by(|draw, next| draw.site == next.site) {
            plan.at.entry(run[0].site.clone()).or_default().extend(values_of(run));
        }
        plan
    }

    /// After `first`, each draw is any of its `count` simplest values.
    pub fn among_simplest(first: Vec<Int>, count: usize, seed: u64) -> Self {
        let tape = vec![RuleStretch { times: 1 << 20, rules: vec![DrawRule::Simplest(count as u64)] }];
        Self { seed, first, tapes: vec![tape], ..Self::default() }
    }
}

pub(super) fn values_of(draws: &[Draw]) -> Vec<Int> {
    draws.iter().map(|draw| draw.value.clone()).collect()
}

impl Display for DrawRule {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => write!(out, "any:0"),
            Self::Value(amount) => write!(out, "value:{amount}"),
            Self::Low(amount) => write!(out, "low:{amount}"),
            Self::High(amount) => write!(out, "high:{amount}"),
            Self::Simplest(amount) => write!(out, "simplest:{amount}"),
            Self::Bits(amount) => write!(out, "bits:{amount}"),
            Self::Part(amount) => write!(out, "part:{amount}"),
            Self::Two(amount) => write!(out, "two:{amount}"),
            Self::Ten(amount) => write!(out, "ten:{amount}"),
            Self::Square(amount) => write!(out, "square:{amount}"),
            Self::Last(amount) => write!(out, "last:{amount}"),
            Self::Back(amount) => write!(out, "back:{amount}"),
            Self::Earlier(amount) => write!(out, "earlier:{amount}"),
        }
    }
}

impl Display for DrawPlan {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "seed {}", self.seed)?;
        write_line(out, format_args!("first"), &self.first)?;
        write_line(out, format_args!("luck {}", self.luck.seed), &self.luck.recorded)?;
        match self.luck.steering {
            Steering::Nothing => {}
            Steering::First => writeln!(out, "steer first")?,
            Steering::All => writeln!(out, "steer all")?,
        }
        if self.skips_blank_lines {
            writeln!(out, "skip-blank-lines")?;
        }
        for (site, values) in &self.at {
            write_line(out, format_args!("at {site}"), values)?;
        }
        for (number, tape) in self.tapes.iter().enumerate() {
            for stretch in tape {
                write_line(out, format_args!("tape {number} {}", stretch.times), &stretch.rules)?;
            }
        }
        Ok(())
    }
}

fn write_line(out: &mut Formatter<'_>, start: fmt::Arguments<'_>, words: &[impl Display]) -> fmt::Result {
    out.write_fmt(start)?;
    for word in words {
        write!(out, " {word}")?;
    }
    writeln!(out)
}
