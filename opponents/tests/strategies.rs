use std::collections::HashSet;

use orak_games::Random;
use orak_games::eggs::{Flaw, Move, Position, Referee, Turn};
use orak_opponents::{Echo, Game, Opponent, every_game, seeded_suite};

type Taste = fn(&Position, &mut Random) -> usize;

fn lowest_odd(position: &Position, _: &mut Random) -> usize {
    let mut order = (1..=position.n()).step_by(2).chain(1..=position.n());
    order.find(|&basket| position.is_empty(basket)).unwrap()
}

fn at_random(position: &Position, random: &mut Random) -> usize {
    std::iter::repeat_with(|| 1 + random.index(position.n()))
        .find(|&basket| position.stays_safe(basket))
        .unwrap()
}

fn play(n: usize, opening: &str, taste: Taste, jooyoung: &mut dyn Opponent) -> Referee {
    let (mut game, mut random) = (Referee::new(n).unwrap(), Random::new(5, "hyeonje"));
    game.hyeonje_says(opening);
    loop {
        match game.turn() {
            Turn::Jooyoung => game.jooyoung_plays(jooyoung.pick(&game)).unwrap(),
            Turn::Hyeonje if game.position().baskets().is_empty() => game.hyeonje_says("1"),
            Turn::Hyeonje if game.position().flaw().is_some() => game.hyeonje_says("orakGo"),
            Turn::Hyeonje => game.hyeonje_says(&taste(game.position(), &mut random).to_string()),
            _ => return game,
        }
    }
}

fn against(n: usize, name: &str, taste: Taste) -> Referee {
    play(n, "late", taste, &mut *Game::new(n, name.parse().unwrap()).opponent(0))
}

#[test]
fn right_play_wins_and_first_loses_every_game() {
    for game in seeded_suite(1).iter().filter(|game| game.n < 1100) {
        for taste in [lowest_odd, at_random] {
            let won = play(game.n, "late", taste, &mut *game.opponent(1));
            assert_eq!(won.turn(), &Turn::Won, "{}", game.name());
            let lost = play(game.n, "first", taste, &mut *game.opponent(1));
            assert!(
                matches!(lost.turn(), Turn::Failed(fault) if fault.kind() == "chose first"),
                "{}",
                game.name()
            );
            assert!(game.n % 2 == 1 || lost.position().eggs_left() == 0);
        }
    }
}

#[test]
fn every_game_covers_the_known_counts() {
    for (n, count) in [(4, 3), (5, 1), (6, 9), (8, 39), (10, 209)] {
        let line = |game: &Game| {
            format!("{:?}", play(n, "late", lowest_odd, &mut *game.opponent(0)).jooyoung_moves())
        };
        assert_eq!(every_game(n).iter().map(line).collect::<HashSet<_>>().len(), count, "n = {n}");
    }
}

#[test]
fn endings_are_what_their_names_say() {
    let flaw = |name, taste| match against(200, name, taste).position().flaw() {
        Some(Flaw::EarlyEgg { egg, basket, place, left, right }) => {
            (egg, basket, place, [left.is_some(), right.is_some()])
        }
        other => panic!("{name}: {other:?}"),
    };
    assert_eq!(flaw("low:lonely:middle", lowest_odd).3, [false, false]);
    assert_eq!(flaw("patient:left:middle", at_random).3, [true, false]);
    assert_eq!(flaw("patient:right:middle", at_random).3, [false, true]);
    assert_eq!(flaw("low:seam-high:last", lowest_odd).2, 200);
    assert_eq!(flaw("high:seam-low:first", at_random).2, 2);
    assert_eq!(flaw("patient:unsafe:first", lowest_odd).0, 3);
    assert_eq!(flaw("patient:unsafe:brink", lowest_odd).0, 197);
    assert_eq!(flaw("low:unsafe:last", lowest_odd).0, 197);
    assert_eq!(flaw("patient:opposite:first", lowest_odd).2, 100);
    for name in ["carry-up:carried:first", "carry-down:carried:first"] {
        let position = against(600, name, lowest_odd).position().clone();
        let Some(Flaw::EarlyEgg { basket, .. }) = position.flaw() else { panic!("{name}") };
        assert!((3..600).contains(&basket) && position.swaps_of(basket) > 100, "{name}");
    }
    let carried = against(200, "carry-up:travelled:last", lowest_odd);
    assert!(carried.position().swaps_of(200) > 95 && carried.position().baskets().last() == Some(&200));
    let (egg, basket, ..) = flaw("patient:disguised:middle", at_random);
    let position = against(200, "patient:disguised:middle", at_random).position().clone();
    assert!(
        position.beside(basket).iter().all(|&side| position.egg_in(side).is_some_and(|other| other < egg))
    );
    for name in ["patient", "patient:decoy:first"] {
        assert_eq!(against(200, name, at_random).position().eggs_left(), 0, "{name}");
    }
    assert_eq!(against(200, "low:shout:brink", lowest_odd).position().eggs_left(), 2);
}

#[test]
fn an_echo_keeps_the_intent_against_another_contestant() {
    let record = against(60, "patient:left:middle", lowest_odd);
    assert_eq!(
        play(60, "late", lowest_odd, &mut Echo::new(&record)).jooyoung_moves(),
        record.jooyoung_moves()
    );
    let other = play(60, "late", at_random, &mut Echo::new(&record));
    assert_eq!(other.turn(), &Turn::Won);
    assert_eq!(other.hyeonje_moves().last(), Some(&Move::Shout));
    assert_eq!(other.position().flaw().map(Flaw::egg), record.position().flaw().map(Flaw::egg));
}
