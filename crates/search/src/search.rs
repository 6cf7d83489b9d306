//! Plans for blind games, which need no earlier game and favour what breaks programs.
//!
//! A site is a place in the judge's code that draws. All its draws in one game follow the same pattern, called its
//! habit, such as "always the maximum" or "ascending". A new rule for each draw would never give 100,000 equal values.

use dashu_int::ops::BitTest;
use fastrand::Rng;

use super::plan::{DrawPlan, DrawRule, RuleStretch, Tape};
use super::{Draw, Int, as_count};

/// More sites than this share tapes.
const TAPES: usize = 11;
/// The games before this one are tiny, and this one is the largest.
const FIRST_LARGEST: usize = 10;
/// The games up to this one are all blind.
const OPENING: usize = 30;
/// A game with more draws than this is slow, so fewer such games are played.
const MANY_DRAWS: usize = 10_000;
/// A site keeps its habit for at least this many draws.
const LEAST_PATIENCE: usize = 200;
/// A judge with one draw of at most this many values gets each once, before any comes again.
const LARGEST_SWEEP: usize = 1000;
/// Moduli, and the sizes of integer types, that are no power of two or ten plus or minus one.
const FAMOUS: [i64; 6] = [1_000_000_007, 998_244_353, 1_000_000_009, 0x3f3f_3f3f, 46_341, 3_037_000_500];

/// What two trial games showed of a judge.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The first chosen draw. It is usually the size of the game.
    pub first: Option<Draw>,
    /// The number of draws when the first is simplest.
    pub fewest_draws: usize,
    /// The number when it is at its far end.
    pub most_draws: usize,
}

impl Survey {
    /// The first trial, which is also game 1. Its later draws are uniform, which no loop can get stuck on.
    pub fn smallest_plan(seed: u64) -> DrawPlan {
        DrawPlan::starting_with(vec![Int::ZERO], seed)
    }

    /// The second, which is also an early game.
    pub fn largest_plan(first: &Draw, seed: u64) -> DrawPlan {
        DrawPlan::starting_with(vec![first.farthest()], seed)
    }

    /// Whether its large games take much longer than its small ones.
    pub(crate) fn is_slow(&self) -> bool {
        self.most_draws > MANY_DRAWS.max(4 * self.fewest_draws)
    }

    fn has_one_draw(&self) -> bool {
        self.fewest_draws == 1 && self.most_draws == 1
    }

    /// Whether the first draw is one of several numbers, and so should follow a habit as they do.
    fn first_is_no_size(&self) -> bool {
        self.fewest_draws > 1 && self.fewest_draws == self.most_draws
    }

    /// How many games the judge has, if they are so few that each is played.
    fn sweep_width(&self) -> Option<usize> {
        let width = as_count(&self.first.as_ref()?.width())?;
        (self.has_one_draw() && width <= LARGEST_SWEEP).then_some(width)
    }

    /// How long a site keeps its habit: enough for any list in a game that starts with `first`, and yet
    /// short for a loop that draws until the value is new.
    fn patience(&self, first: &Int) -> usize {
        let Some(draw) = &self.first else { return 0 };
        let share = (first - draw.simplest()).to_f64().value().abs() / draw.width().to_f64().value();
        let expected = self.fewest_draws + (self.most_draws as f64 * share.min(1.0)) as usize;
        // A later draw may be a length too, which the trials drew at random.
        LEAST_PATIENCE + 4 * expected
    }
}

/// The blind games of one judge and seed.
pub(crate) struct GameSearch {
    pub(crate) survey: Survey,
    pub(crate) seed: u64,
}

/// After the opening, three games in five may be made from earlier ones. Which three shifts every 50 games: a crafted
/// game picks its shape by its number, and would otherwise never get some shapes.
pub(crate) fn may_learn_in(number: usize) -> bool {
    number > OPENING && (number + number / 50) % 5 < 3
}

/// How many games of the opening this one must wait for: the large ones, if it is past the opening.
pub(crate) fn opening_before(number: usize) -> usize {
    if number > OPENING { FIRST_LARGEST + 2 } else { 0 }
}

/// How one site draws throughout a game.
#[derive(Clone, Copy)]
enum Habit {
    Uniform,
    Tiny,
    AnySize,
    Lowest,
    Highest,
    Ends,
    NearHighest,
    Constant,
    Climbing,
    Runs,
    FewValues,
    Spikes,
    Landmarks,
    Echoes,
    Mixed,
}

/// Each game picks one of these lists by its weight, and each of its sites then picks a habit from that list.
#[rustfmt::skip]
const MOODS: [(usize, &[Habit]); 5] = {
    use Habit::*;
    [
        (4, &[Uniform]),
        (3, &[Tiny, Tiny, Tiny, Uniform]),
        (2, &[Lowest, Highest, Highest, Ends, NearHighest]),
        (3, &[Mixed, Mixed, Echoes, Landmarks, AnySize]),
        (8, &[Uniform, Uniform, Uniform, Tiny, Tiny, AnySize, Lowest, Highest, Ends, NearHighest, Constant,
              Climbing, Runs, FewValues, Spikes, Landmarks, Echoes, Mixed]),
    ]
};

impl GameSearch {
    pub(crate) fn random(&self, number: usize) -> Rng {
        Rng::with_seed(
            Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(number as u64).u64(1..).rotate_left(17),
        )
    }

    pub(crate) fn learns_in(&self, number: usize) -> bool {
        may_learn_in(number) && self.survey.sweep_width().is_none()
    }

    /// The plan of game `number`, from 1. It does not depend on how many games there will be.
    pub(crate) fn plan(&self, number: usize) -> DrawPlan {
        let mut random = self.random(number).fork();
        if number == 1 {
            return Survey::smallest_plan(self.seed);
        }
        let Some(draw) = &self.survey.first else {
            // With other luck, the judge may yet make a draw that we choose.
            return with_habits(Vec::new(), LEAST_PATIENCE, &mut random);
        };
        if number == FIRST_LARGEST + 1 && self.survey.most_draws > 1 {
            return Survey::largest_plan(draw, self.seed);
        }
        if number == FIRST_LARGEST + 2 && self.survey.fewest_draws > 2 {
            // If the first draw counts cases, this is one case of the largest size.
            return DrawPlan::starting_with(vec![Int::ZERO, i64::MAX.into()], self.seed);
        }
        let first = self.first_value(draw, number, &mut random);
        let patience = self.survey.patience(&first);
        let mut plan = with_habits(vec![first], patience, &mut random);
        match number {
            2 => plan.tapes = vec![tape(Habit::Lowest, patience, &mut random)],
            3..FIRST_LARGEST => plan.tapes = vec![tape(Habit::Tiny, patience, &mut random)],
            FIRST_LARGEST => plan.tapes = vec![tape(Habit::Highest, patience, &mut random)],
            _ if self.survey.first_is_no_size() && random.usize(..3) > 0 => plan.first.clear(),
            _ => {}
        }
        plan
    }

    fn first_value(&self, draw: &Draw, number: usize, random: &mut Rng) -> Int {
        let is_only_draw = self.survey.has_one_draw();
        if let Some(width) = self.survey.sweep_width() {
            return sweep(draw, width, (number - 1) % width);
        }
        if number == FIRST_LARGEST {
            return draw.farthest();
        }
        if number < FIRST_LARGEST {
            return nth_simplest(draw, number - 1);
        }
        let may_be_large = !self.survey.is_slow() || random.usize(..5) == 0;
        let ceiling = if may_be_large { draw.width() } else { draw.width() * 2000 / self.survey.most_draws };
        let reach = Draw { low: draw.clamp(draw.simplest() - &ceiling), ..draw.clone() };
        let reach = Draw { high: draw.clamp(draw.simplest() + ceiling.max(Int::from(16))), ..reach };
        match random.usize(..20) {
            0..4 if !is_only_draw => nth_simplest(draw, random.usize(..8)),
            0..6 if is_only_draw => nth_simplest(draw, number * 3 / 10 + random.usize(..4)),
            0..9 => any_size(&reach, random),
            9..12 => landmark(&reach, random),
            12..14 if may_be_large && !is_only_draw => draw.farthest(),
            14 if may_be_large => draw.clamp(pick(&[&draw.low, &draw.high], random) + nudge(random) * 2),
            _ => uniform(&reach, random),
        }
    }
}

/// A plan that starts with `first`, and gives each site a habit for `patience` draws.
pub(super) fn with_habits(first: Vec<Int>, patience: usize, random: &mut Rng) -> DrawPlan {
    let moods: Vec<&[Habit]> = MOODS.iter().flat_map(|&(weight, habits)| vec![habits; weight]).collect();
    let habits = pick(&moods, random);
    // Values meet far more often if all sites draw alike.
    let count = if random.usize(..4) == 0 { 1 } else { TAPES };
    let tapes = (0..count).map(|_| tape(pick(habits, random), patience, random)).collect();
    DrawPlan { seed: random.u64(..), first, tapes, ..DrawPlan::default() }
}

fn tape(habit: Habit, patience: usize, random: &mut Rng) -> Tape {
    let mut tape = Tape::new();
    let mut open_with = |times, rule| tape.push(RuleStretch { times, rules: vec![rule] });
    let several = |random: &mut Rng, make: &dyn Fn(&mut Rng) -> DrawRule| -> Vec<DrawRule> {
        (0..23 + random.usize(..14)).map(|_| make(random)).collect()
    };
    let rules = match habit {
        Habit::Uniform => vec![DrawRule::Any],
        Habit::Tiny => vec![DrawRule::Simplest(pick(&[2, 3, 3, 4, 5, 7, 10, 20], random))],
        Habit::AnySize => vec![DrawRule::Bits(pick(&[6, 12, 32, 10_000, 10_000], random))],
        Habit::Lowest => vec![pick(&[DrawRule::Low(0), DrawRule::Simplest(1)], random)],
        Habit::Highest => vec![DrawRule::High(0)],
        Habit::Ends => several(random, &|random| pick(&[DrawRule::Low(0), DrawRule::High(0)], random)),
        Habit::NearHighest => several(random, &|random| DrawRule::High(random.u64(0..=3))),
        Habit::Constant => {
            open_with(1, any_rule(random));
            vec![DrawRule::Last(0)]
        }
        Habit::Climbing => {
            let (start, sign) =
                pick(&[(DrawRule::Low(0), 1), (DrawRule::High(0), -1), (DrawRule::Any, 1)], random);
            let (least, most) = pick(&[(1, 1), (1, 1), (0, 2), (1, 9), (1, 5000)], random);
            open_with(1, start);
            several(random, &|random| DrawRule::Last(sign * random.u64(least..=most) as i64))
        }
        Habit::Runs => {
            let run = vec![DrawRule::Last(0); pick(&[1, 1, 2, 4, 9, 40], random)];
            [&[DrawRule::Any], &run[..], &[any_rule(random)], &run[1..]].concat()
        }
        Habit::FewValues => {
            let count = random.u64(2..=5);
            let in_turn = vec![DrawRule::Back(count - 1)];
            let in_any_order = several(random, &|random| DrawRule::Back(random.u64(0..=1000)));
            open_with(count as usize, DrawRule::Any);
            if random.usize(..3) == 0 { in_turn } else { in_any_order }
        }
        Habit::Spikes => {
            let usual = pick(&[DrawRule::Low(0), DrawRule::High(0), DrawRule::Simplest(1)], random);
            let rarity = pick(&[4, 12], random);
            several(random, &|random| if random.usize(..rarity) == 0 { any_rule(random) } else { usual })
        }
        Habit::Landmarks => several(random, &landmark_rule),
        Habit::Echoes => several(random, &echo_rule),
        Habit::Mixed => several(random, &any_rule),
    };
    tape.push(RuleStretch { times: patience, rules });
    tape
}

fn any_rule(random: &mut Rng) -> DrawRule {
    match random.usize(..10) {
        0 | 1 => DrawRule::Any,
        2 => DrawRule::Simplest(pick(&[1, 3, 10], random)),
        3 => DrawRule::Bits(10_000),
        4 => DrawRule::Low(pick(&[0, 0, 1], random)),
        5 => DrawRule::High(pick(&[0, 0, 1], random)),
        6 | 7 => landmark_rule(random),
        _ => echo_rule(random),
    }
}

fn landmark_rule(random: &mut Rng) -> DrawRule {
    match random.usize(..10) {
        0..4 => DrawRule::Two(nudge(random)),
        4 | 5 => DrawRule::Ten(nudge(random)),
        6 => DrawRule::Square(nudge(random)),
        7 | 8 => DrawRule::Part(pick(&[2, 3, 4, 10, 100], random)),
        _ => DrawRule::Value(pick(&FAMOUS, random)),
    }
}

fn echo_rule(random: &mut Rng) -> DrawRule {
    match random.usize(..6) {
        0..3 => DrawRule::Earlier(nudge(random)),
        3 => DrawRule::Last(nudge(random)),
        4 => DrawRule::Back(random.u64(0..=1000)),
        _ => DrawRule::Any,
    }
}

pub(super) fn nudge(random: &mut Rng) -> i64 {
    pick(&[0, 0, 1, -1], random)
}

pub(super) fn pick<T: Copy>(items: &[T], random: &mut Rng) -> T {
    items[random.usize(..items.len())]
}

/// `None` if there are no items.
pub(super) fn pick_weighted<T>(items: Vec<(f64, T)>, random: &mut Rng) -> Option<T> {
    let mut point = random.f64() * items.iter().map(|(weight, _)| weight).sum::<f64>();
    items.into_iter().find_map(|(weight, item)| {
        point -= weight;
        (point <= 0.0).then_some(item)
    })
}

/// A uniform number from 0 to `end - 1`.
pub(super) fn below(end: &Int, random: &mut Rng) -> Int {
    let mut number = Int::ZERO;
    for _ in 0..end.bit_len() / 64 + 2 {
        number = (number << 64) + random.u64(..);
    }
    number % end
}

/// Any value of the draw's range.
pub(super) fn uniform(draw: &Draw, random: &mut Rng) -> Int {
    &draw.low + below(&draw.width(), random)
}

/// Wraps round if the draw has too few values. A real number steps through its range instead.
fn nth_simplest(draw: &Draw, rank: usize) -> Int {
    if draw.is_real() {
        return draw.simplest() + (draw.farthest() - draw.simplest()) * (rank % 64) / 64;
    }
    let rank = as_count(&draw.width()).map_or(rank, |width| rank % width);
    draw.values().nth(rank % 10_000).unwrap_or_else(|| draw.simplest())
}

/// Every value once: the simplest few, the farthest, and then the rest spread over the range.
fn sweep(draw: &Draw, width: usize, step: usize) -> Int {
    let small = FIRST_LARGEST - 1;
    if step < small {
        return nth_simplest(draw, step);
    }
    // A prime above any width, so that it has no factor in common with one.
    const STRIDE: usize = 1_000_003;
    nth_simplest(draw, width - 1 - (step - small) * STRIDE % (width - small))
}

fn any_size(draw: &Draw, random: &mut Rng) -> Int {
    let bits = random.u64(1..=draw.width().bit_len() as u64) as usize;
    let distance = below(&(Int::ONE << bits), random);
    let sides = [draw.simplest() + &distance, draw.simplest() - &distance];
    let allowed: Vec<&Int> = sides.iter().filter(|value| draw.allows(value)).collect();
    if allowed.is_empty() { uniform(draw, random) } else { pick(&allowed, random).clone() }
}

/// A power of two or ten, or a square, or next to one.
fn landmark(draw: &Draw, random: &mut Rng) -> Int {
    let near = any_size(draw, random);
    let bits = near.bit_len().max(1);
    let size = match random.usize(..5) {
        0 => Int::from(10).pow(bits * 3 / 10),
        1 => (&near >> (bits / 2)).pow(2),
        _ => Int::ONE << (bits - random.usize(..2)),
    };
    draw.clamp(if near < Int::ZERO { -size } else { size } + nudge(random))
}
