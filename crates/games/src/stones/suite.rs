//! The test inputs of the stone games.
//!
//! Transcripts store a generator's name in place of a large input, so what a name generates is
//! frozen. To change a test, add a generator under a new name or version and keep the old one.

use super::input::MOST_QUERIES;
use super::oracle::RUN_STARTS;
use super::{StoneGame, stress, values};
use crate::Random;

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
    Notable,
    NearRunStarts,
    /// Exactly this many, of every magnitude.
    Spread(usize, QueryOrder),
    /// A few, far apart, up to exactly `largest`.
    Sparse {
        count: usize,
        largest: u64,
        order: QueryOrder,
    },
    Longest,
    /// A losing pile with this many digits.
    LosingPile(u32),
    Varied(StoneGame),
}

#[derive(Clone, Copy, Debug)]
enum QueryOrder {
    Rising,
    Falling,
    /// Rising, but the smallest tenth comes last.
    NearlyRising,
    Shuffled,
}

impl QueryOrder {
    fn arrange(self, mut rising: Vec<u64>, random: &mut Random) -> Vec<u64> {
        match self {
            Self::Rising => {}
            Self::Falling => rising.reverse(),
            Self::NearlyRising => {
                let tenth = rising.len() / 10;
                rising.rotate_left(tenth);
            }
            Self::Shuffled => random.shuffle(&mut rising),
        }
        rising
    }
}

impl Generator {
    /// The case's name, which starts with its group.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frozen name that a transcript stores.
    pub fn id(&self) -> String {
        let version = if matches!(self.pattern, QueryPattern::Varied(_)) { "v2" } else { "v1" };
        format!("{version}/{}", self.name)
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
            QueryPattern::Spread(count, order) => {
                return order.arrange(values::spread(count, &mut random), &mut random);
            }
            QueryPattern::Sparse { count, largest, order } => {
                return order.arrange(values::sparse(count, largest, &mut random), &mut random);
            }
            QueryPattern::Longest => return values::long_and_losing(MOST_QUERIES, &mut random),
            QueryPattern::LosingPile(digits) => return vec![values::losing_pile(digits, &mut random)],
            QueryPattern::Varied(StoneGame::Row) => return stress::row_queries(&mut random),
            QueryPattern::Varied(StoneGame::Pile) => return vec![stress::pile(&mut random)],
            QueryPattern::Notable => values::notable(TOP),
            QueryPattern::NearRunStarts => values::near_run_starts(),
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

/// Tests of 31541 with a small T, whose largest query is the first or the last n of a run.
fn sparse_tests() -> impl Iterator<Item = Generator> {
    const TESTS: usize = 30;
    (0..TESTS).map(|test| {
        let run = 1 + test * (RUN_STARTS.len() - 2) / (TESTS - 1);
        let largest = RUN_STARTS[run] - u64::from(test % 3 == 1);
        let count = [1, 2, 5, 1, 3, 10, 30][test % 7];
        let order =
            [QueryOrder::Rising, QueryOrder::Falling, QueryOrder::Rising, QueryOrder::Shuffled][test % 4];
        Generator {
            name: format!("group4/sparse{}", test + 1),
            pattern: QueryPattern::Sparse { count, largest, order },
        }
    })
}

impl StoneGame {
    /// The default suite: tests that climb through the sizes, and then tests aimed at kinds of fault.
    pub fn suite(self) -> Vec<Generator> {
        [self.tests_by_size(), self.tests_by_fault()].concat()
    }

    fn tests_by_fault(self) -> Vec<Generator> {
        let named = |name: String, pattern| Generator { name, pattern };
        match self {
            Self::Row => {
                let larger = [
                    ("t256", QueryPattern::Spread(256, QueryOrder::Falling)),
                    ("t4097", QueryPattern::Spread(4097, QueryOrder::Shuffled)),
                    ("nearly-rising", QueryPattern::Spread(2000, QueryOrder::NearlyRising)),
                    ("near-boundaries", QueryPattern::NearRunStarts),
                    ("round", QueryPattern::Notable),
                    ("rising", QueryPattern::Spread(1 << 15, QueryOrder::Rising)),
                    ("falling", QueryPattern::Spread(1 << 17, QueryOrder::Falling)),
                    ("longest", QueryPattern::Longest),
                ];
                sparse_tests()
                    .chain(larger.map(|(name, pattern)| named(format!("group4/{name}"), pattern)))
                    .collect()
            }
            Self::Pile => {
                let fixed =
                    values::notable_piles().into_iter().map(|n| named(format!("n{n}"), QueryPattern::One(n)));
                let drawn =
                    (3..=11).map(|digits| named(format!("digits{digits}"), QueryPattern::LosingPile(digits)));
                fixed.chain(drawn).collect()
            }
        }
    }

    fn tests_by_size(self) -> Vec<Generator> {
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

    /// Case `round` of the endless series that `--stress` plays. It varies T, the order of the
    /// queries, and their kind: round, near a change of winner, or drawn at random.
    pub fn varied(self, round: usize) -> Generator {
        Generator { name: format!("stress/{round}"), pattern: QueryPattern::Varied(self) }
    }

    /// Rising sizes at which programs tend to go wrong, for a shrinker to try. Those of 9660 are
    /// few, since each needs a run of its own.
    pub fn telling_sizes(self) -> Vec<u64> {
        match self {
            Self::Row => {
                let ladder = std::iter::successors(Some(1000), |&n| (n < TOP).then_some(n + n / 50));
                let all =
                    (1..1000).chain(ladder).chain(values::notable(TOP)).chain(values::near_run_starts());
                values::within(TOP, all)
            }
            Self::Pile => {
                values::within(self.largest_n(), self.suite().iter().flat_map(|test| test.queries(0)))
            }
        }
    }

    /// Case `round` of an endless series in which only the values vary. See [`varied`](Self::varied).
    pub fn fresh(self, round: usize) -> Generator {
        let pattern = match self {
            Self::Row => QueryPattern::EveryMagnitude(1000),
            Self::Pile => QueryPattern::OneAtRandom(self.largest_n() >> (round % 36)),
        };
        Generator { name: format!("stress/{round}"), pattern }
    }

    /// The generator that a transcript names.
    pub fn generator(self, id: &str) -> Option<Generator> {
        let round = id.rsplit_once('/').and_then(|(_, round)| round.parse().ok());
        let endless = round.into_iter().flat_map(|round| [self.fresh(round), self.varied(round)]);
        self.suite().into_iter().chain(endless).find(|generator| generator.id() == id)
    }
}
