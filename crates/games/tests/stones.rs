//! What the generators of the stone games promise.

use std::collections::HashSet;

use orak_games::stones::{Generator, StoneGame};

fn row_test(name: &str) -> Vec<u64> {
    StoneGame::Row.generator(&format!("v1/group4/{name}")).unwrap().queries(5)
}

fn digest(tests: impl Iterator<Item = Generator>) -> u64 {
    let numbers = tests.flat_map(|test| test.queries(3));
    numbers.fold(0, |digest: u64, n| digest.wrapping_mul(1_000_003).wrapping_add(n))
}

/// Stored transcripts name a generator in place of its input.
#[test]
fn generators_are_frozen() {
    let digests = [(StoneGame::Row, 12), (StoneGame::Pile, 77)].map(|(game, first_release)| {
        let (suite, rounds) = (game.suite(), 1..=60);
        let named = |version: &'static str| {
            rounds.clone().map(move |round| game.generator(&format!("{version}/stress/{round}")).unwrap())
        };
        [
            digest(suite[..first_release].iter().cloned().chain(named("v1"))),
            digest(suite[first_release..].iter().cloned().chain(named("v2"))),
        ]
    });
    assert_eq!(
        digests,
        [[2850627689660223818, 9963024326681607469], [13234255675515218145, 16489121585900600722]]
    );
}

#[test]
fn names_are_distinct_and_lead_back_to_their_generator() {
    for game in [StoneGame::Row, StoneGame::Pile] {
        let mut ids = HashSet::new();
        for test in game.suite().into_iter().chain([game.fresh(7), game.varied(7)]) {
            assert!(ids.insert(test.id()), "{}", test.id());
            assert_eq!(game.generator(&test.id()).unwrap().name(), test.name());
        }
    }
}

#[test]
fn the_longest_test_has_the_most_output_and_all_but_a_byte_of_the_most_input() {
    let (queries, mut input) = (row_test("longest"), Vec::new());
    StoneGame::Row.write_input(&queries, &mut input).unwrap();
    assert_eq!(input.len(), "1000000\n".len() + 19 * 1_000_000);
    assert_eq!(queries.iter().map(|&n| StoneGame::Row.answer(n).len() + 1).sum::<usize>(), 10_000_000);
}

#[test]
fn sorted_tests_are_large_and_sparse_ones_end_at_a_change_of_winner() {
    let (rising, falling) = (row_test("rising"), row_test("falling"));
    assert!(rising.len() == 32_768 && rising.is_sorted());
    assert!(falling.len() == 131_072 && falling.iter().rev().is_sorted());
    for test in 1..=30 {
        let queries = row_test(&format!("sparse{test}"));
        let largest = *queries.iter().max().unwrap();
        assert!(queries.len() <= 30);
        assert_ne!(StoneGame::Row.answer(largest - 1), StoneGame::Row.answer(largest + 1), "sparse{test}");
    }
}

#[test]
fn round_numbers_and_digit_patterns_are_tested() {
    let round = row_test("round");
    for n in [10u64.pow(17) - 1, 10u64.pow(9) + 1, 5_000_000, 1 << 59, 777_777_777_777, 999_000_999_000] {
        assert!(round.contains(&n), "{n}");
    }
    let piles = StoneGame::Pile.telling_sizes();
    for n in
        [100_000, 999_999, 1_000_001, 7_000_000, 700_000_000_000, 7 << 32, (1 << 39) - 1, 999_000_999_005]
    {
        assert!(piles.contains(&n), "{n}");
    }
}

#[test]
fn stress_varies_the_count_and_the_order_within_the_constraints() {
    let (mut lengths, mut rising, mut falling) = (HashSet::new(), 0, 0);
    for game in [StoneGame::Row, StoneGame::Pile] {
        for round in 1..=400 {
            let (queries, mut input) = (game.varied(round).queries(0), Vec::new());
            lengths.insert(queries.len().ilog10());
            rising += usize::from(queries.len() > 10 && queries.is_sorted());
            falling += usize::from(queries.len() > 10 && queries.iter().rev().is_sorted());
            game.write_input(&queries, &mut input).unwrap();
            assert_eq!(game.parse_input(&String::from_utf8(input).unwrap()), Ok(queries), "round {round}");
        }
    }
    assert!((0..=4).all(|digits| lengths.contains(&digits)), "{lengths:?}");
    assert!(rising > 20 && falling > 20, "{rising}, {falling}");
}
