//! Each fault must be found, and shrunk to its known least game, from every one of several seeds.

use std::collections::BTreeSet;

use super::model::{Dice, Model, numbers, play, survey};
use crate::search::GameSearch;
use crate::{Draw, DrawPlan, Oracle, ShrinkBudget, Trial, shrink};

const BILLION: i128 = 1_000_000_000;

struct ModelOracle<'a> {
    judge: Model<'a>,
}

impl Oracle for ModelOracle<'_> {
    fn play(&mut self, plan: &DrawPlan) -> anyhow::Result<Option<Trial>> {
        Ok(Some(play(self.judge, plan)))
    }

    fn keep(&mut self, _draws: &[Draw]) -> anyhow::Result<bool> {
        Ok(true)
    }
}

fn smallest(judge: Model<'_>, seed: u64) -> Vec<i128> {
    let search = GameSearch { survey: survey(judge), seed };
    // The first few games are tiny, and would often leave nothing to shrink. Some faults here are very rare.
    let mut games = (12..=10_000).map(|number| play(judge, &search.plan(number)));
    let failing = games.find(|game| game.fails).unwrap_or_else(|| panic!("seed {seed} found nothing"));
    let mut oracle = ModelOracle { judge };
    let budget = ShrinkBudget { games: 3000, draws: 20_000_000 };
    numbers(&shrink(failing.draws, &mut oracle, budget).unwrap())
}

#[track_caller]
fn shrinks_to(least: &[i128], judge: impl Fn(&mut Dice) -> bool) {
    for seed in 1..=8 {
        assert_eq!(smallest(&judge, seed), least, "seed {seed}");
    }
}

/// Where several games have the least size, any will do.
#[track_caller]
fn shrinks_to_size(start: &[i128], judge: impl Fn(&mut Dice) -> bool) {
    for seed in 1..=8 {
        let found = smallest(&judge, seed);
        assert!(found.starts_with(start), "seed {seed}: {found:?}");
    }
}

fn has_duplicate(values: &[i128]) -> bool {
    values.iter().collect::<BTreeSet<_>>().len() < values.len()
}

#[test]
fn a_secret_near_the_end_of_its_range() {
    shrinks_to(&[300, 299], |dice| {
        let n = dice.int(1, BILLION);
        dice.int(1, n) == n - 1 && n >= 300
    });
}

#[test]
fn a_secret_in_the_middle() {
    shrinks_to(&[41, 21], |dice| {
        let n = dice.int(1, 1000);
        dice.int(1, n) == n / 2 + 1 && n > 40
    });
}

#[test]
fn a_search_with_too_few_questions() {
    shrinks_to_size(&[64], |dice| {
        let n = dice.int(1, 1000);
        let secret = dice.int(1, n);
        let mut range = 1..n + 1;
        let mut questions = 1;
        while (range.start + range.end - 1) / 2 != secret {
            let middle = (range.start + range.end - 1) / 2;
            range = if secret < middle { range.start..middle } else { middle + 1..range.end };
            questions += 1;
        }
        questions > 6
    });
}

#[test]
fn equal_large_values() {
    shrinks_to(&[2, 1001, 1001], |dice| {
        let n = dice.int(1, 200);
        has_duplicate(&dice.list(n, 1, BILLION).into_iter().filter(|&value| value > 1000).collect::<Vec<_>>())
    });
}

#[test]
fn neighbouring_values() {
    shrinks_to(&[50, 51], |dice| {
        let first = dice.int(1, BILLION);
        dice.int(1, BILLION) == first + 1 && first >= 50
    });
}

#[test]
fn a_sum_that_overflows() {
    shrinks_to(&[3, 147_483_648, BILLION, BILLION], |dice| {
        let n = dice.int(1, 1000);
        dice.list(n, 1, BILLION).iter().sum::<i128>() > i32::MAX.into()
    });
}

#[test]
fn an_exact_sum() {
    shrinks_to(&[3, 5, 10, 10], |dice| {
        let n = dice.int(1, 30);
        dice.list(n, 0, 10).iter().sum::<i128>() == 25
    });
}

#[test]
fn a_product_that_overflows() {
    shrinks_to(&[3, 715_827_883], |dice| dice.int(1, BILLION) * dice.int(1, BILLION) > i32::MAX.into());
}

#[test]
fn parallel_lists_with_a_draw_after_them() {
    shrinks_to(&[1, 900, 700, 8], |dice| {
        let n = dice.int(1, 500);
        let weights = dice.list(n, 0, 1000);
        let prices = dice.list(n, 0, 1000);
        dice.int(0, 10) >= 8
            && weights.iter().zip(prices).any(|(&weight, price)| weight >= 900 && price >= 700)
    });
}

#[test]
fn one_of_many_tests() {
    shrinks_to(&[1, 3, 0, 1, 0], |dice| {
        let mut fails = false;
        for _ in 0..dice.int(1, 50) {
            let n = dice.int(1, 20);
            fails |= dice.list(n, 0, 99).windows(3).any(|run| run[0] == run[2] && run[1] > run[0]);
        }
        fails
    });
}

#[test]
fn a_pattern_in_a_permutation() {
    shrinks_to(&[5, 4, 3, 2, 1, 0], |dice| {
        let n = dice.int(1, 300);
        let values = dice.distinct(0, n - 1, n);
        let mut longest = Vec::<usize>::new();
        for (place, value) in values.iter().enumerate() {
            let before =
                (0..place).filter(|&earlier| values[earlier] > *value).map(|earlier| longest[earlier]);
            longest.push(before.max().unwrap_or(0) + 1);
        }
        longest.contains(&5)
    });
}

#[test]
fn a_triangle_in_a_graph() {
    shrinks_to_size(&[3, 3], |dice| {
        let n = dice.int(2, 30);
        let m = dice.int(0, 100);
        let edges: BTreeSet<_> =
            (0..m).map(|_| (dice.int(1, n), dice.int(1, n))).filter(|(a, b)| a != b).collect();
        edges.iter().any(|&(a, b)| (1..=n).any(|c| edges.contains(&(b, c)) && edges.contains(&(c, a))))
    });
}

#[test]
fn a_deep_tree() {
    shrinks_to(&[7, 0, 1, 2, 3, 4, 5], |dice| {
        let mut depths = vec![0];
        for vertex in 1..dice.int(1, 500) {
            depths.push(depths[dice.int(0, vertex - 1) as usize] + 1);
        }
        depths.contains(&6)
    });
}

#[test]
fn a_query_of_one_element() {
    shrinks_to(&[1, 500, 1, 1, 1], |dice| {
        let n = dice.int(1, 100);
        let values = dice.list(n, 0, 1000);
        let mut fails = false;
        for _ in 0..dice.int(1, 100) {
            let left = dice.int(1, n);
            fails |= dice.int(left, n) == left && values[left as usize - 1] >= 500;
        }
        fails
    });
}

#[test]
fn operations_of_several_kinds() {
    shrinks_to_size(&[4], |dice| {
        let mut stack = Vec::new();
        let mut fails = false;
        for _ in 0..dice.int(1, 200) {
            match dice.int(0, 2) {
                0 => stack.push(dice.int(1, 1000)),
                1 => fails |= stack.pop().is_some_and(|top| stack.len() >= 2 && top > 600 + stack[0]),
                _ => _ = dice.int(1, 5),
            }
        }
        fails
    });
}

#[test]
fn brackets_that_cross() {
    shrinks_to_size(&[4], |dice| {
        let n = dice.int(1, 12);
        let mut open = Vec::new();
        let mut crosses = false;
        for bracket in dice.list(n, 0, 3) {
            if bracket < 2 {
                open.push(bracket);
            } else if let Some(place) = open.iter().rposition(|&kind| kind == bracket - 2) {
                crosses |= place + 1 < open.len();
                open.remove(place);
            } else {
                return false;
            }
        }
        crosses && open.is_empty()
    });
}

#[test]
fn a_square_in_a_grid() {
    shrinks_to(&[2, 2, 7, 0, 0, 7], |dice| {
        let rows = dice.int(1, 20);
        let columns = dice.int(1, 20);
        let grid: Vec<Vec<i128>> = (0..rows).map(|_| dice.list(columns, 0, 9)).collect();
        let is_diagonal =
            |pair: &[Vec<i128>]| (1..columns as usize).any(|at| pair[0][at - 1] == 7 && pair[1][at] == 7);
        grid.windows(2).any(is_diagonal)
    });
}

#[test]
fn a_judge_that_draws_through_one_helper() {
    fn helper(dice: &mut Dice, low: i128, high: i128) -> i128 {
        dice.int(low, high)
    }
    shrinks_to(&[2, 600, 600, 4], |dice| {
        let n = helper(dice, 1, 100);
        let large = (0..n).filter(|_| helper(dice, 0, 1000) >= 600).count();
        helper(dice, 0, 5) >= 4 && large >= 2
    });
}

#[test]
fn a_loop_that_waits_for_a_new_value() {
    shrinks_to(&[3, 1, 2, 91], |dice| {
        let n = dice.int(1, 50);
        let mut seen = BTreeSet::new();
        while (seen.len() as i128) < n {
            seen.insert(dice.int(1, 100));
        }
        n >= 3 && seen.last() > Some(&90)
    });
}

#[test]
fn a_residue_and_a_power() {
    shrinks_to(&[1011], |dice| {
        let n = dice.int(1, BILLION * BILLION);
        n > 1000 && n % 14 == 3
    });
    shrinks_to(&[(1 << 49) - 1], |dice| {
        let n = dice.int(1, BILLION * BILLION);
        (n as f64).log2() as u32 != n.ilog2() && (n + 1).count_ones() == 1
    });
}

#[test]
fn a_square_root_in_doubles() {
    shrinks_to(&[(1 << 52) + (1 << 27)], |dice| {
        let n = dice.int(0, BILLION * BILLION);
        (n as f64).sqrt() as i128 != n.isqrt()
    });
}

#[test]
fn negative_values() {
    shrinks_to(&[2, -1, -1], |dice| {
        let n = dice.int(1, 100);
        dice.list(n, -BILLION, BILLION).iter().all(|&value| value < 0) && n > 1
    });
}

#[test]
fn a_long_game_that_must_stay_long() {
    let found = smallest(
        &|dice| {
            let n = dice.int(1, 20_000);
            dice.list(n, 1, BILLION).last() >= Some(&77) && n > 10_000
        },
        1,
    );
    assert_eq!(found, [vec![10_001], vec![1; 10_000], vec![77]].concat());
}

#[test]
fn one_value_of_a_long_list_with_no_count() {
    let judge = |dice: &mut Dice| dice.list(20_001, 1000, BILLION)[12_345] != 1000;
    let failing = play(&judge, &DrawPlan::default()).draws;
    // As many games as one of 200,000 draws gets, less the few more that its bisections take.
    let budget = ShrinkBudget { games: 85, draws: usize::MAX };
    let found = numbers(&shrink(failing, &mut ModelOracle { judge: &judge }, budget).unwrap());
    assert!(found == [vec![1000; 12_345], vec![1001], vec![1000; 7655]].concat());
}

#[test]
fn a_run_of_cases_is_reduced_to_the_one_that_fails() {
    // The judge stops at the case that fails, so fewer are drawn than the first draw says.
    let judge = |dice: &mut Dice| {
        (0..dice.int(1, 1000)).any(|_| {
            let n = dice.int(1, 50);
            dice.list(n, 1, 1000).iter().sum::<i128>() == 777
        })
    };
    let cases = [vec![1000], [2, 5, 6].repeat(300), vec![3, 700, 70, 7]].concat();
    let failing = play(&judge, &DrawPlan::replaying(cases.into_iter().map(Into::into).collect())).draws;
    let one_game = ShrinkBudget { games: 1, draws: 20_000_000 };
    let shrunk = shrink(failing, &mut ModelOracle { judge: &judge }, one_game).unwrap();
    assert_eq!(numbers(&shrunk), [1, 3, 700, 70, 7]);
}
