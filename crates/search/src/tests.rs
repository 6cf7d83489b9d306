//! Judges as Rust functions, with a model of the runner that follows plans as the real ones do.

mod learning;
mod model;
mod shrinking;

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::model::{Dice, play, survey};
use super::search::GameSearch;
use super::*;

fn walk_all(judge: &dyn Fn(&mut Dice) -> bool, most_values: usize) -> Result<Vec<Vec<i128>>, Surprise> {
    let first = survey(judge).first.unwrap();
    let mut games = Vec::new();
    for value in DrawWalk::values(std::slice::from_ref(&first), most_values) {
        let mut walk = DrawWalk::new(&[Draw { value, ..first.clone() }], most_values);
        while let Some(branch) = walk.take(1).pop() {
            let draws = play(judge, &branch.plan()).draws;
            games.push(model::numbers(&draws));
            walk.learn(&branch, draws)?;
        }
    }
    Ok(games)
}

#[test]
fn a_walk_plays_each_sequence_once() {
    let dependent = |dice: &mut Dice| {
        let n = dice.int(1, 100);
        (0..n).for_each(|_| _ = dice.int(-5, n));
        false
    };
    let games = walk_all(&dependent, 3).unwrap();
    assert_eq!(games.len(), 3 + 9 + 27);
    assert_eq!(games.iter().collect::<BTreeSet<_>>().len(), games.len());
    assert!(games.contains(&vec![3, -1, 1, 0]) && !games.contains(&vec![2, 2, 0]));

    let shuffled = |dice: &mut Dice| {
        let n = dice.int(1, 100);
        dice.distinct(0, n - 1, n).is_empty()
    };
    assert_eq!(walk_all(&shuffled, 4).unwrap().into_iter().collect::<BTreeSet<_>>().len(), 1 + 2 + 6 + 24);
}

#[test]
fn a_walk_notices_a_loop_that_waits_for_a_new_value() {
    let retrying = |dice: &mut Dice| {
        let first = dice.int(1, 3);
        while dice.int(1, 3) == first {}
        false
    };
    assert!(matches!(walk_all(&retrying, 3), Err(Surprise::Endless(_))));
    let avoiding = |dice: &mut Dice| {
        while dice.int(1, 3) == 2 {}
        false
    };
    assert!(matches!(walk_all(&avoiding, 3), Err(Surprise::Endless(_))));
}

#[test]
fn a_lone_draw_gets_every_value_once() {
    let judge = |dice: &mut Dice| dice.int(-499, 500) == 0;
    let search = GameSearch { survey: survey(&judge), seed: 1 };
    let values: BTreeSet<Int> = (1..=1000).map(|number| search.plan(number).first[0].clone()).collect();
    assert_eq!(values.len(), 1000);
}

#[test]
fn a_bad_log_names_its_line() {
    for (text, cause) in [
        ("n 3\ndraw a 5\n", "line 2 of the judge's orak-log: a site's first draw must give its range"),
        ("draw a 5 1 4\n", "line 1 of the judge's orak-log: 5 is not from 1 to 4"),
        ("draw a x 1 4\n", "line 1 of the judge's orak-log: `x` is not an integer"),
    ] {
        assert_eq!(format!("{:#}", DrawLog::new(text.into()).draws().unwrap_err()), cause);
    }
    let log = DrawLog::new("draw a 1 0 9\ndraw a 2\nreject 7 one\\ntwo\\\\n\ndraw a 3".into());
    assert_eq!(model::numbers(&log.draws().unwrap()), [1, 2]);
    assert_eq!(log.rejection, Some(log::Rejection { kind: "7".into(), message: "one\ntwo\\n".into() }));
}

#[test]
fn draws_are_described_by_their_names() {
    let log = DrawLog::new(
        "name a t\ndraw a 1 1 9\nname b p\ndraw b 1 0 1 distinct 2\nmore 0\ngave 2 [2, 1]\nname c xs item\n\
         draw c 7 0 9\nchance d 3 0 9\nmore 1 1 1 1 1 1 1 1 1 1 1 1 1\ngave 99 nonsense\n"
            .into(),
    );
    let described = log.describe(&log.draws().unwrap());
    let names: Vec<_> = described.iter().map(|own| own.variable.as_ref().map(|own| &*own.name)).collect();
    assert_eq!(names, [Some("t"), Some("p"), Some("xs"), None]);
    let values: Vec<_> = described.iter().map(|own| &*own.value).collect();
    assert_eq!(values, ["1", "[2, 1]", "[7]", "[3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, … 2 more]"]);
}

#[test]
fn the_lowest_score_counts_and_a_bad_one_is_never_hidden() {
    let score = |text: &str| DrawLog::new(text.into()).score.unwrap();
    assert_eq!(score("score 0.5\nscore 0.25\nscore 1\n"), 0.25);
    for text in ["score 2\nscore 0\n", "score 0\nscore nan\n", "score x\n"] {
        assert!(score(text).is_nan(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_log_gives_draws_in_range_or_an_error(text in "(draw [ab] -?[0-3]( -?[0-3] [0-9]( real -3| distinct [0-3])?)?\n){0,6}") {
        for draw in DrawLog::new(text).draws().unwrap_or_default() {
            prop_assert!(draw.allows(&draw.value));
        }
    }
}
