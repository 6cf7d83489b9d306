//! Faults that blind games miss: each must be found within a default run.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::model::{Dice, observe, survey};
use crate::search::GameSearch;
use crate::{Campaign, DrawPlan, constants_in};

const GAMES: usize = 1000;
const SEEDS: u64 = 8;
const BILLION: i128 = 1_000_000_000;

type Judge<'a> = &'a (dyn Fn(&mut Dice) -> bool + Sync);

/// Returns the game's plan, and whether it was lost.
fn play(campaign: &Campaign, judge: Judge<'_>, number: usize) -> (DrawPlan, bool) {
    let play = |_, plan: &DrawPlan| {
        let observation = observe(judge, plan);
        Ok(((plan.clone(), observation.is_lost), observation))
    };
    campaign.play(number, play).unwrap()
}

#[track_caller]
fn is_found_only_by_learning(source: &str, judge: impl Fn(&mut Dice) -> bool + Sync) {
    for seed in 1..=SEEDS {
        let campaign = Campaign::new(survey(&judge), seed, constants_in(source), false);
        assert!((1..=GAMES).any(|number| play(&campaign, &judge, number).1), "not found on seed {seed}");
    }
    let search = GameSearch { survey: survey(&judge), seed: 1 };
    assert!(
        !(1..=GAMES).any(|number| observe(&judge, &search.plan(number)).is_lost),
        "a blind game finds it"
    );
}

/// The comparisons of a quicksort whose pivot lies a third of the way along.
fn comparisons(items: &[i128]) -> usize {
    let Some(&pivot) = items.get(items.len() / 3) else { return 0 };
    let side =
        |keep: &dyn Fn(i128) -> bool| items.iter().copied().filter(|&item| keep(item)).collect::<Vec<_>>();
    items.len() - 1 + comparisons(&side(&|item| item < pivot)) + comparisons(&side(&|item| item > pivot))
}

fn sorting(dice: &mut Dice, limit: usize) -> bool {
    let n = dice.int(1, 100);
    dice.exchanges = comparisons(&dice.distinct(1, n, n));
    dice.exchanges > limit
}

#[test]
fn a_sort_is_pushed_past_its_query_limit() {
    is_found_only_by_learning("", |dice| sorting(dice, 1500));
}

#[test]
fn a_target_is_climbed() {
    is_found_only_by_learning("", |dice| {
        let distance = (dice.int(0, 1_000_000) - 271_828).abs() + (dice.int(0, 1_000_000) - 641_421).abs();
        dice.target = Some(-distance as f64);
        distance < 1000
    });
}

#[test]
fn a_game_next_to_a_rare_answer_is_tried() {
    is_found_only_by_learning("", |dice| {
        let items = dice.list(30, 0, BILLION);
        let count = |value| items.iter().filter(|&&item| item == value).count();
        let ends = count(0) + count(BILLION);
        let is_mixed = count(0).min(count(BILLION)) > 5;
        dice.answer = if is_mixed && ends == 30 { "YES" } else { "NO" };
        is_mixed && ends == 29 && items[1..].contains(&1)
    });
}

#[test]
fn edges_are_laid_in_a_long_path() {
    is_found_only_by_learning("", |dice| {
        let n = dice.int(2, 40);
        let mut edges = HashSet::new();
        for _ in 0..2 * n {
            let from = dice.int(1, n);
            edges.insert((from, dice.int(1, n)));
        }
        n > 20 && edges == (1..n).map(|node| (node, node + 1)).collect()
    });
}

#[test]
fn brackets_are_balanced() {
    is_found_only_by_learning("", |dice| {
        let pairs = dice.int(1, 50);
        let letters = dice.list(2 * pairs, 0, 3);
        let mut open = Vec::new();
        let mut deepest = 0;
        for letter in letters {
            if letter % 2 == 0 {
                open.push(letter);
                deepest = deepest.max(open.len());
            } else if open.pop() != Some(letter - 1) {
                return false;
            }
        }
        pairs > 25 && deepest > 5 && open.is_empty()
    });
}

#[test]
fn a_constant_of_the_source_is_tried() {
    is_found_only_by_learning("const int EMPTY = 19260817;", |dice| {
        let n = dice.int(1, 20);
        dice.list(n, 1, BILLION).contains(&19_260_817)
    });
}

#[test]
fn a_pseudoprime_is_tried() {
    // These fool Miller and Rabin's test with the bases 2, 3, 5 and 7.
    let liars = [3_215_031_751, 2_152_302_898_747, 3_474_749_660_383, 341_550_071_728_321];
    is_found_only_by_learning("", |dice| liars.contains(&dice.int(2, BILLION * BILLION)));
}

#[test]
fn a_hash_modulo_a_power_of_two_is_broken() {
    is_found_only_by_learning("", |dice| {
        let half = dice.int(1, 1024);
        let text = dice.list(2 * half, 0, 25);
        let (left, right) = text.split_at(half as usize);
        let hash =
            |text: &[i128]| text.iter().fold(0u64, |sum, &x| sum.wrapping_mul(131).wrapping_add(x as u64));
        left != right && hash(left) == hash(right)
    });
}

#[test]
fn a_hash_table_gets_keys_for_one_bucket() {
    is_found_only_by_learning("", |dice| {
        let n = dice.int(1, 300);
        let keys: HashSet<i128> = dice.list(n, 1, BILLION).into_iter().collect();
        let is_one_bucket = |buckets| keys.iter().map(|key| key % buckets).collect::<HashSet<_>>().len() == 1;
        keys.len() > 100 && [5087, 10_273].into_iter().any(is_one_bucket)
    });
}

#[test]
fn the_plans_depend_neither_on_the_workers_nor_on_the_games_asked_for() {
    const FEW: usize = 200;
    let judge = |dice: &mut Dice| sorting(dice, usize::MAX);
    let campaign = || Campaign::new(survey(&judge), 7, Vec::new(), false);
    let alone = campaign();
    let expected: Vec<DrawPlan> = (1..=FEW).map(|number| play(&alone, &judge, number).0).collect();
    assert!(expected.iter().filter(|plan| !plan.at.is_empty()).count() > FEW / 4);

    let shared = campaign();
    let next = AtomicUsize::new(1);
    let plans = Mutex::new(vec![DrawPlan::default(); FEW]);
    std::thread::scope(|scope| {
        for _ in 0..5 {
            scope.spawn(|| {
                while let number @ ..=FEW = next.fetch_add(1, Relaxed) {
                    let plan = play(&shared, &judge, number).0;
                    plans.lock().unwrap()[number - 1] = plan;
                }
            });
        }
    });
    assert!(*plans.lock().unwrap() == expected);

    let narrowed = campaign();
    for number in [190, 191, 101, 191] {
        assert!(play(&narrowed, &judge, number).0 == expected[number - 1], "game {number}");
    }
}

#[test]
fn a_stretch_adds_up_to_another_draw_in_32_bits() {
    is_found_only_by_learning("", |dice| {
        let n = dice.int(1, 100);
        let goal = dice.int(-BILLION, BILLION);
        let items = dice.list(n, -BILLION, BILLION);
        let misses_by_a_wrap = |stretch: &[i128]| (stretch.iter().sum::<i128>() - goal).abs() == 1 << 32;
        (1..=items.len()).any(|length| items.windows(length).any(misses_by_a_wrap))
    });
}

#[test]
fn points_are_laid_on_a_slanting_line() {
    is_found_only_by_learning("", |dice| {
        let n = dice.int(3, 50);
        let mut points = HashSet::new();
        for _ in 0..n {
            let x = dice.int(0, BILLION);
            points.insert((x, dice.int(0, BILLION)));
        }
        points.len() > 8 && points.iter().all(|&(x, y)| x == 2 * y || 3 * x == y)
    });
}
