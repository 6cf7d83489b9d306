//! The whole default suite: the fixed games, and those that the seed draws.
//!
//! Starting a process costs about as much as 200 moves. So rings of a few hundred are played to
//! the end, and most larger ones get a short game that is aimed at one place.

use std::collections::HashSet;

use orak_games::Random;
use orak_games::eggs::SIZES;

use crate::landmarks::EDGES;
use crate::strategy::Strategy;
use crate::suite::{Game, composed_strategies, fixed_games};

const TOP: usize = *SIZES.end();

/// The styles that drive some quantity to its extreme.
pub(crate) const EXTREME_STYLES: [&str; 6] = ["comb", "halving", "zigzag", "outward", "island", "chase"];
/// The endings that pick their unsafe move from the position as it is.
pub(crate) const PICKED_ENDINGS: [&str; 5] = ["window", "own", "stale", "recent", "edge"];
/// The plain styles, with those that reach an extreme soonest first.
pub(crate) const PLAIN_STYLES: [&str; 7] =
    ["carry-down", "carry-up", "evens-late", "evens-early", "high", "low", "patient"];

/// The default suite, smallest n first. The seed changes sizes, places and her random choices, but
/// not the number of games.
pub fn seeded_suite(seed: u64) -> Vec<Game> {
    let mut suite = SuiteBuilder { games: fixed_games(), random: Random::new(seed, "suite") };
    suite.odd_sizes();
    suite.small_sizes();
    suite.round_sizes();
    suite.scattered_sizes();
    suite.edge_places();
    suite.edge_moments();
    suite.spared_baskets();
    suite.extremes();
    suite.windows();
    let mut games = suite.games;
    let mut names = HashSet::new();
    for game in &mut games {
        while !names.insert(game.name()) {
            game.round += 1;
        }
    }
    games.sort_by_key(|game| game.n);
    games
}

/// Game `round` of an endless series, drawn from the lists or, if one is empty, from everything.
pub fn stress_game(sizes: &[usize], strategies: &[Strategy], seed: u64, round: usize) -> Game {
    let mut plain = Random::new(seed, &format!("stress/{round}"));
    let mut aimed = SuiteBuilder { games: Vec::new(), random: Random::new(seed, &format!("aim/{round}")) };
    let mut n = if sizes.is_empty() { any_size(&mut plain) } else { sizes[plain.index(sizes.len())] };
    if sizes.is_empty() && aimed.random.index(3) == 0 {
        n = aimed.near_an_edge(n).max(4);
    }
    let strategy = if !strategies.is_empty() {
        strategies[plain.index(strategies.len())].clone()
    } else if aimed.random.index(3) != 0 {
        Strategy::named(aimed.any_aim(n))
    } else {
        let mut composed = composed_strategies();
        composed.swap_remove(plain.index(composed.len()))
    };
    Game { n, strategy, round }
}

/// Small rings are cheap and hold most mistakes, and odd ones are one move long.
fn any_size(random: &mut Random) -> usize {
    let most = (TOP >> random.index(10)) as u64;
    let n = random.between(4, most) as usize;
    if random.index(16) == 0 { n } else { n & !1 }
}

struct SuiteBuilder {
    games: Vec<Game>,
    random: Random,
}

impl SuiteBuilder {
    fn add(&mut self, n: usize, opponent: impl AsRef<str>) {
        self.games.push(Game::named(n, opponent));
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.index(choices.len())]
    }

    /// An even number from `least` to `most`, which are even.
    fn even(&mut self, least: usize, most: usize) -> usize {
        least + 2 * self.random.index((most - least) / 2 + 1)
    }

    /// An even number up to `most`, at or next to a multiple of a usual block size.
    fn near_an_edge(&mut self, most: usize) -> usize {
        let usable = EDGES.partition_point(|&edge| edge <= most).max(1);
        let block = self.one_of(&EDGES[..usable]);
        let edge = block * (1 + self.random.index((most / block).max(1)));
        self.one_of(&[edge - 2, edge, edge, edge + 2]).min(most & !1)
    }

    fn any_aim(&mut self, n: usize) -> String {
        let place = self.near_an_edge(n);
        let style = match self.random.index(8) {
            0 => format!("spare-{}", self.one_of(&[2, 3, place - 1, place, place + 1, n - 1, n])),
            1 => self.one_of(&["spare-edges", "tail", "wake"]).into(),
            2..=4 => self.one_of(&EXTREME_STYLES).into(),
            _ => self.one_of(&PLAIN_STYLES).into(),
        };
        match self.random.index(6) {
            0 => style,
            1 | 2 => {
                let ending = self.one_of(&["left", "right", "lonely", "up-to", "down-to", "run"]);
                format!("{style}:{ending}-{place}:first")
            }
            3 => format!("{style}:{}:egg-{}", self.one_of(&PICKED_ENDINGS), place + 1),
            _ => format!("{style}:{}:{}", self.one_of(&PICKED_ENDINGS), self.one_of(&["sometime", "last"])),
        }
    }

    /// A right program shouts at once, so these cost one move each.
    fn odd_sizes(&mut self) {
        for n in [63, 127, 511, 1023, 2049, 4095, 8191, 8193, 3465, 6561] {
            self.add(n, "patient");
        }
        for stretch in 0..10 {
            let n = self.even(1000 * stretch + 16, 1000 * stretch + 998) + 1;
            self.add(n, "patient");
        }
    }

    /// Every even size up to 200. Up to 130 each is played to the last egg, and has an unsafe move too.
    fn small_sizes(&mut self) {
        let shift = self.random.index(4);
        for n in (28..=200).step_by(2) {
            let turn = (n / 2 + n / 16 + shift) % 4;
            if n <= 130 || turn.is_multiple_of(2) {
                self.add(n, "spare-edges");
            }
            if n <= 130 && turn.is_multiple_of(2) {
                self.add(n, format!("patient:right-{n}:first"));
            } else if turn == 1 {
                let style = self.one_of(&PLAIN_STYLES);
                self.add(n, format!("{style}:window:last"));
            } else if turn == 3 {
                let style = self.one_of(&EXTREME_STYLES);
                let ending = self.one_of(&PICKED_ENDINGS);
                self.add(n, format!("{style}:{ending}:last"));
            }
        }
    }

    /// A fault that depends on n mostly lies in the last word or block of the ring. At an even
    /// `turn` she plays the safe moves there first. At an odd one she plays an unsafe move at once.
    fn probe_the_tail(&mut self, n: usize, turn: usize) {
        let opponent = match turn % 4 {
            0 | 2 => format!("tail:right-{}:egg-29", n - 12),
            1 => format!("patient:right-{n}:first"),
            _ => format!("patient:{}-{}:first", ["lonely", "left", "right"][turn / 4 % 3], n - 2),
        };
        self.add(n, opponent);
    }

    /// Sizes that fill their last word or block exactly, or just spill over, or just fall short.
    fn round_sizes(&mut self) {
        let exact = [64, 128, 192, 256, 512, 768, 1024, 2048, 3072, 4096, 6144, 8192, 9216, 9984];
        let decimal = [100, 300, 1000, 2000, 2500, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 9900];
        let many_divisors = [210, 360, 720, 2520, 5040, 6006, 7560, 9240];
        for n in exact.into_iter().chain(decimal).chain(many_divisors) {
            (0..2).for_each(|turn| self.probe_the_tail(n, turn));
        }
        for edge in [64, 128, 256, 512, 1024, 2048, 4096, 8192, 9984, 1000, 5000] {
            (0..2).for_each(|turn| self.probe_the_tail(edge + 2, turn));
            let turn = self.random.index(2);
            self.probe_the_tail(edge - 2, turn);
        }
        for n in [8888, 9604, 9990, 9996] {
            let turn = self.random.index(2);
            self.probe_the_tail(n, turn);
        }
    }

    /// One size from each stretch of 128, which between them take every even residue mod 64 twice.
    /// Then multiples of each prime that a block size might have.
    fn scattered_sizes(&mut self) {
        let shift = self.random.index(64);
        for stretch in 2..TOP / 128 {
            let n = 128 * stretch + 2 * ((stretch * 13 + shift) % 64);
            self.probe_the_tail(n, stretch + stretch / 32);
        }
        for product in [11 * 13 * 17, 19 * 23, 29 * 31, 37 * 41, 43 * 47, 53 * 59, 61 * 67, 71, 97, 101, 127]
        {
            for turn in 0..2 {
                let multiples = TOP / (2 * product);
                let n = 2 * product * (multiples - self.random.index(multiples.div_ceil(2)));
                self.probe_the_tail(n, turn);
            }
        }
    }

    /// Unsafe moves whose place, basket or empty neighbour lies just across an edge.
    fn edge_places(&mut self) {
        for edge in [64, 100, 128, 256, 512, 1000, 1024, 2048, 4096, 5000, 8192] {
            let mut endings = vec![format!("left-{edge}"), format!("right-{edge}")];
            // An edge of these is also an edge of every smaller block that divides it.
            if [256, 1000, 1024, 4096, 8192].contains(&edge) {
                endings.extend([
                    format!("lonely-{edge}"),
                    format!("up-to-{}", edge + 2),
                    format!("down-to-{}", edge - 2),
                ]);
                for place in [edge - 2, edge + 2] {
                    endings.extend([format!("left-{place}"), format!("right-{place}")]);
                }
            }
            for ending in endings {
                let n = self.even(edge + 16, TOP.min(2 * edge));
                self.add(n, format!("patient:{ending}:first"));
            }
        }
        // Blocks of other sizes: multiples of many numbers, and the square root of n.
        for (n, place) in
            [(TOP, 5040), (TOP, 9240), (TOP, 9000), (TOP, 9984), (TOP, 9900), (5100, 4970), (1000, 992)]
        {
            for ending in ["left", "right"] {
                self.add(n, format!("patient:{ending}-{place}:first"));
            }
        }
        // The same for blocks of odd size that count from 0.
        for (n, place) in [(TOP, 9010), (4000, 3466), (9900, 9802), (1000, 962)] {
            self.add(n, format!("patient:right-{place}:first"));
            self.add(n, format!("patient:left-{}:first", place - 2));
        }
        for length in [3, 33, 65, 129, 255, 257, 257, 513, 1025, 4097] {
            let n = self.even(2 * length + 64, TOP);
            self.add(n, format!("patient:run-{length}:first"));
        }
        for most in [300, 300, 600, 600, 1200, 1200, 2400, 2400, 4800, TOP] {
            let n = self.even(most / 2 + 100, most);
            let style = self.one_of(&["patient", "evens-early"]);
            self.add(n, format!("{style}:edge:middle"));
        }
    }

    /// Unsafe moves made just as a count of eggs or of moves reaches an edge.
    fn edge_moments(&mut self) {
        for edge in [64, 128, 200, 256, 512, 1000, 1024, 2000, 2048, 4096] {
            for (egg, ending) in
                [(edge - 1, "own"), (edge + 1, "recent"), (edge + 1, "stale"), (edge + 3, "own")]
            {
                let n = self.even(2 * edge + 16, TOP.min(3 * edge));
                self.add(n, format!("patient:{ending}:egg-{egg}"));
            }
        }
        self.add(TOP, "evens-early:recent:egg-8193");
        for egg in [129, 257, 1025] {
            let n = self.even(egg + 15, 2 * egg);
            self.add(n, format!("patient:shout:egg-{egg}"));
        }
    }

    /// Games to the last egg, in which the contestant must find and name a basket that is easy to lose.
    fn spared_baskets(&mut self) {
        for n in [16, 256, 258, 1000, 1024] {
            for basket in [2, n - 1, n] {
                self.add(n, format!("spare-{basket}"));
            }
        }
        for edge in [128, 256, 1024] {
            for basket in [edge - 1, edge, edge + 1] {
                let n = self.even(edge + 4, edge + 60);
                self.add(n, format!("spare-{basket}"));
            }
        }
        for (n, basket) in
            [(4096, 4096), (4100, 4096), (8194, 8192), (TOP, TOP), (TOP, TOP - 1), (TOP - 2, 2)]
        {
            self.add(n, format!("spare-{basket}"));
        }
        for n in [400, 500, 512, 514, 900, 1026, 2000, 2048, 2050, 2500, 4098, 5000, 8192] {
            self.add(n, "spare-edges");
        }
        for (least, most) in [(260, 500), (520, 1000), (1030, 2000), (2050, 4000), (8200, TOP)] {
            let n = self.even(least, most);
            self.add(n, "spare-edges");
        }
    }

    /// Each extreme style to the last egg, and with an unsafe move at or after its peak.
    fn extremes(&mut self) {
        for style in EXTREME_STYLES {
            for (least, most) in [(200, 400), (1100, 1500)] {
                for ending in ["", ":own:last", ":stale:middle", ":recent:sometime"] {
                    let n = self.even(least, most);
                    self.add(n, format!("{style}{ending}"));
                }
            }
            self.add(TOP, style);
        }
        for opponent in [
            "comb:own:egg-3301",
            "comb:stale:egg-3301",
            "comb:own:egg-3901",
            "comb:own:last",
            "outward:window:last",
            "evens-late:stale:last",
        ] {
            self.add(TOP, opponent);
        }
    }

    /// Unsafe moves deep inside a full stretch. A contestant that plays at random soon breaks into
    /// an island, so the small ones are built on a large ring too.
    fn windows(&mut self) {
        for egg in [41, 81, 121, 161, 241, 321, 641, 1281, 2561] {
            for _ in 0..2 {
                let n = self.even(9000, TOP);
                self.add(n, format!("island:window:egg-{egg}"));
            }
        }
        for style in ["wake", "island", "patient", "low", "high", "carry-up", "carry-down"] {
            for (least, most) in [(200, 600), (2000, 3000)] {
                let n = self.even(least, most);
                self.add(n, format!("{style}:window:last"));
            }
        }
        self.add(TOP, "island:window:middle");
        self.add(TOP, "wake:window:last");
    }
}
