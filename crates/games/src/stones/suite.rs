//! The test inputs of the stone games.
//!
//! Transcripts store a generator's name in place of a large input, so what a name generates is
//! frozen. To change a test, add a generator under a new name or version and keep the old one.

use super::StoneGame;
use super::input::MOST_QUERIES;
use super::oracle::RUN_STARTS;
use crate::Random;

const VERSION: &str = "v1";
const TOP: u64 = 10u64.pow(18);

/// A named test, which makes its input from a seed.
#[derive(Clone, Debug)]
pub struct Generator {
    name: String,
    pattern: QueryPattern,
}

#[derive(Clone, Copy, Debug)]
enum QueryPattern {
    One(u64),
    Sample,
    Rising(u64),
    Shuffled(u64),
    Boundaries(u64),
    EveryMagnitude(u64),
    Largest,
    OneAtRandom(u64),
}

impl Generator {
    /// The case's name, which starts with its group.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frozen name that a transcript stores.
    pub fn id(&self) -> String {
        format!("{VERSION}/{}", self.name)
    }

    /// Whether this is in 31541's group with no limit on n.
    pub fn in_largest_group(&self) -> bool {
        self.name.starts_with("group4/")
    }

    /// The test's queries. The same seed always gives the same ones.
    pub fn queries(&self, seed: u64) -> Vec<u64> {
        let mut random = Random::new(seed, &self.name);
        let mut queries: Vec<u64> = match self.pattern {
            QueryPattern::One(n) => return vec![n],
            QueryPattern::OneAtRandom(most) => return vec![random.between(1, most)],
            QueryPattern::Sample => return vec![1, 4, 8],
            QueryPattern::Rising(most) => return (1..=most).collect(),
            QueryPattern::Boundaries(most) => return boundaries(most),
            QueryPattern::Shuffled(most) => (1..=most).collect(),
            QueryPattern::EveryMagnitude(count) => {
                let draw = |_| {
                    let most = TOP >> random.index(60);
                    random.between(most.div_ceil(2), most)
                };
                distinct((0..count).map(draw).collect())
            }
            QueryPattern::Largest => {
                // One from each of T equal stretches, so they are distinct.
                let width = TOP / MOST_QUERIES;
                (0..MOST_QUERIES).map(|stretch| stretch * width + random.between(1, width)).collect()
            }
        };
        random.shuffle(&mut queries);
        queries
    }
}

fn distinct(mut queries: Vec<u64>) -> Vec<u64> {
    queries.sort_unstable();
    queries.dedup();
    queries
}

/// Both sides of every run boundary, and of the sizes at which number types give out.
fn boundaries(most: u64) -> Vec<u64> {
    let edges = RUN_STARTS.iter().copied().chain([1 << 31, 1 << 32, 1 << 53, most]);
    distinct(
        edges.flat_map(|edge| edge.saturating_sub(2)..=edge + 1).filter(|n| (1..=most).contains(n)).collect(),
    )
}

impl StoneGame {
    /// The default suite, smallest first.
    pub fn suite(self) -> Vec<Generator> {
        let named = |(name, pattern): (&str, QueryPattern)| Generator { name: name.into(), pattern };
        match self {
            Self::Row => [
                ("sample", QueryPattern::Sample),
                ("group1/one", QueryPattern::One(1)),
                ("group1/rising", QueryPattern::Rising(20)),
                ("group1/shuffled", QueryPattern::Shuffled(20)),
                ("group2/boundaries", QueryPattern::Boundaries(1000)),
                ("group2/shuffled", QueryPattern::Shuffled(1000)),
                ("group3/boundaries", QueryPattern::Boundaries(500_000)),
                ("group3/shuffled", QueryPattern::Shuffled(500_000)),
                ("group4/top", QueryPattern::One(TOP)),
                ("group4/boundaries", QueryPattern::Boundaries(TOP)),
                ("group4/magnitudes", QueryPattern::EveryMagnitude(20_000)),
                ("group4/largest", QueryPattern::Largest),
            ]
            .map(named)
            .into(),
            Self::Pile => {
                let top = self.largest_n();
                let around = |edge: u64| edge - 7..=(edge + 7).min(top);
                let sizes = (1..=30)
                    .chain([1000, 1_000_000])
                    .chain([1 << 31, 1 << 32, top].into_iter().flat_map(around));
                let fixed = sizes.map(|n| named((&format!("n{n}"), QueryPattern::One(n))));
                fixed
                    .chain(
                        (1..=7)
                            .map(|round| named((&format!("random{round}"), QueryPattern::OneAtRandom(top)))),
                    )
                    .collect()
            }
        }
    }

    /// Case `round` of an endless series of fresh ones.
    pub fn fresh(self, round: usize) -> Generator {
        let pattern = match self {
            Self::Row => QueryPattern::EveryMagnitude(1000),
            Self::Pile => QueryPattern::OneAtRandom(self.largest_n() >> (round % 36)),
        };
        Generator { name: format!("stress/{round}"), pattern }
    }

    /// The generator that a transcript names.
    pub fn generator(self, id: &str) -> Option<Generator> {
        let fresh =
            id.rsplit_once('/').and_then(|(_, round)| round.parse().ok()).map(|round| self.fresh(round));
        self.suite().into_iter().chain(fresh).find(|generator| generator.id() == id)
    }
}
