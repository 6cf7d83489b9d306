//! The aimed opponents, the seeded suite and the shrinker.

mod contestant;

use std::collections::HashSet;

use orak_games::eggs::{Flaw, Position, Referee, Turn};
use orak_opponents::{Game, Rematch, ShrinkSettings, Strategy, seeded_suite, shrink, stress_game};

use crate::contestant::Defect::{self, Fears, Misses, Overlooks};
use crate::contestant::{Prefers, backlog, is_buried, long_runs, play};

const NO_DEFECT: Defect = Misses(|_, _| false);

fn against(n: usize, name: &str, prefers: Prefers, defect: Defect) -> Referee {
    play(n, prefers, defect, &mut *Game::new(n, name.parse().unwrap()).opponent(0))
}

/// The position just before each egg.
fn positions(game: &Referee) -> impl Iterator<Item = Position> {
    game.position().baskets().iter().scan(Position::new(game.position().n()).unwrap(), |position, &basket| {
        let before = position.clone();
        position.place(basket).unwrap();
        Some(before)
    })
}

fn failure(game: &Referee) -> Option<&'static str> {
    if let Turn::Failed(fault) = game.turn() { Some(fault.kind()) } else { None }
}

#[test]
fn the_seed_changes_the_sizes_but_not_the_number_of_games() {
    let sizes = |seed| seeded_suite(seed).iter().map(|game| game.n).collect::<HashSet<_>>();
    assert!(sizes(0).len() > 400 && sizes(0).difference(&sizes(1)).count() > 200);
    for seed in [0, 1, u64::MAX] {
        let suite = seeded_suite(seed);
        assert_eq!(suite, seeded_suite(seed));
        assert_eq!(suite.len(), seeded_suite(2).len());
        assert!(suite.len() < 1600 && suite.is_sorted_by_key(|game| game.n));
        assert_eq!(suite.iter().map(Game::name).collect::<HashSet<_>>().len(), suite.len());
        assert!(
            suite.iter().all(|game| game.strategy.to_string().parse().ok() == Some(game.strategy.clone()))
        );
        let large: Vec<usize> = suite.iter().map(|game| game.n).filter(|&n| n > 256).collect();
        assert!((0..64).step_by(2).all(|residue| large.iter().any(|n| n % 64 == residue)));
        assert!((2..=64).all(|divisor| large.iter().any(|n| n % 2 == 0 && n % divisor == 0)));
    }
}

#[test]
fn right_play_beats_every_opponent_and_first_loses_to_it() {
    let tiny = (1..3000).map(|round| stress_game(&[3, 4, 6, 8, 10, 12, 14, 30], &[], 1, round));
    let fresh = (1..300).map(|round| stress_game(&[], &[], 1, round));
    for game in seeded_suite(1).into_iter().chain(fresh).chain(tiny).filter(|game| game.n < 600) {
        for prefers in [Prefers::Odd, Prefers::Even] {
            assert_eq!(
                play(game.n, prefers, NO_DEFECT, &mut *game.opponent(1)).turn(),
                &Turn::Won,
                "{}",
                game.name()
            );
        }
        let (mut referee, mut jooyoung) = (Referee::new(game.n).unwrap(), game.opponent(1));
        referee.hyeonje_says("first");
        while matches!(referee.turn(), Turn::Hyeonje | Turn::Jooyoung) {
            let safe =
                referee.position().empty_baskets().find(|&basket| referee.position().stays_safe(basket));
            match referee.turn() {
                Turn::Hyeonje => referee.hyeonje_says(&safe.unwrap_or(1).to_string()),
                _ => referee.jooyoung_plays(jooyoung.pick(&referee)).unwrap(),
            }
        }
        assert_eq!(failure(&referee), Some("chose first"), "{}", game.name());
    }
}

#[test]
fn a_word_takes_a_number_only_where_the_glossary_has_a_capital() {
    for name in ["spare-10000", "comb:left:egg-5", "low:up-to-64:brink", "spare-edges:edge:last"] {
        assert_eq!(name.parse::<Strategy>().unwrap().to_string(), name);
    }
    for name in [
        "spare",
        "spare-B",
        "spare-0",
        "spare-10001",
        "comb-3",
        "low:left-:first",
        "low:edge:egg",
        "comb:edge",
    ] {
        assert!(name.parse::<Strategy>().is_err(), "{name}");
    }
}

#[test]
fn aimed_endings_are_what_their_names_say() {
    let flaw = |name| match against(1000, name, Prefers::Odd, NO_DEFECT).position().flaw() {
        Some(Flaw::EarlyEgg { egg, basket, place, left, right }) => (egg, basket, place, left, right),
        other => panic!("{name}: {other:?}"),
    };
    assert_eq!(flaw("patient:lonely-512:first"), (3, 512, 512, None, None));
    assert_eq!(flaw("patient:left-512:first"), (5, 510, 512, Some(3), None));
    assert_eq!(flaw("patient:right-512:first"), (5, 514, 512, None, Some(3)));
    assert_eq!(flaw("patient:up-to-512:first"), (9, 506, 512, Some(7), None));
    assert_eq!(flaw("patient:down-to-512:first"), (9, 518, 512, None, Some(7)));
    for (name, neighbour) in
        [("comb:recent:egg-101", 100), ("comb:own:egg-101", 99), ("comb:stale:egg-101", 3)]
    {
        let (egg, _, _, left, right) = flaw(name);
        assert_eq!((egg, left.or(right)), (101, Some(neighbour)), "{name}");
    }
    let (_, basket, place, ..) = flaw("patient:edge:middle");
    assert!([basket, place].iter().any(|number| number % 32 == 0 || number % 100 == 0), "{basket}, {place}");
    let wake = against(1000, "wake:window:last", Prefers::Odd, NO_DEFECT);
    assert!(is_buried(wake.position(), *wake.position().baskets().last().unwrap(), 480));
    let island = against(4000, "island:window:egg-401", Prefers::Odd, NO_DEFECT);
    assert!(is_buried(island.position(), island.position().baskets()[400], 90));
}

#[test]
fn styles_reach_their_extremes() {
    let peak = |name, quantity: fn(&Position) -> usize| {
        positions(&against(1000, name, Prefers::Even, NO_DEFECT))
            .map(|position| quantity(&position))
            .max()
            .unwrap()
    };
    for quantity in [backlog, long_runs] {
        let (combed, plain) = (peak("comb", quantity), peak("evens-late", quantity));
        assert!(combed >= 195 && plain < 150, "{combed} against {plain}");
    }
    for basket in [2, 255, 256, 299, 300] {
        let game = against(300, &format!("spare-{basket}"), Prefers::Odd, NO_DEFECT);
        assert_eq!(game.position().egg_in(basket).unwrap() % 2, 0, "the contestant places the even eggs");
    }
}

/// Faults of each kind, with the smallest n at which a game is known to show them.
const FAULTS: [(&str, Prefers, Defect, usize); 14] = [
    (
        "a full last word",
        Prefers::Odd,
        Misses(|at, basket| at.n() % 64 == 0 && at.place_of(basket) == at.n()),
        64,
    ),
    ("a divisor", Prefers::Odd, Misses(|at, _| at.n() % 37 == 0), 74),
    ("a range of sizes", Prefers::Odd, Misses(|at, _| (6300..6600).contains(&at.n())), 6300),
    ("a word edge", Prefers::Odd, Misses(|at, basket| is_across(at, basket, 128)), 130),
    ("a page edge", Prefers::Odd, Misses(|at, basket| is_across(at, basket, 4096)), 4098),
    ("an egg number", Prefers::Odd, Misses(|at, _| at.baskets().len() % 256 == 0), 260),
    ("a late egg", Prefers::Even, Misses(|at, _| at.baskets().len() > 300), 306),
    ("a long journey", Prefers::Odd, Misses(|at, basket| at.swaps_of(basket) > 40), 84),
    ("a window", Prefers::Odd, Misses(|at, basket| is_buried(at, basket, 12)), 34),
    ("many runs", Prefers::Odd, Fears(|at, _| at.n() < 1500 && long_runs(at) > 100), 606),
    ("a backlog", Prefers::Even, Fears(|at, _| at.n() < 1500 && backlog(at) > 64), 324),
    ("a far basket", Prefers::Odd, Fears(|_, basket| basket > 999), 1000),
    ("one basket", Prefers::Odd, Overlooks(|_, basket| basket == 256), 256),
    ("the last basket", Prefers::Odd, Overlooks(|at, basket| basket == at.n() && basket > 500), 502),
];

/// Whether the basket's content lies at the end of a block, with an egg only on its own side.
fn is_across(position: &Position, basket: usize, block: usize) -> bool {
    position.place_of(basket).is_multiple_of(block)
        && matches!(position.neighbours_of(basket), [Some(_), None])
}

/// The first game of these that the contestant loses, shrunk.
fn shrunk(games: impl Iterator<Item = Game>, prefers: Prefers, defect: Defect) -> Option<Referee> {
    let (origin, lost) = games
        .map(|game| (game.clone(), play(game.n, prefers, defect, &mut *game.opponent(0))))
        .find(|(_, played)| failure(played).is_some())?;
    let mut settings = ShrinkSettings::new(3000, 0);
    settings.origin = Some(origin);
    let size = |game: &Referee| (game.position().n(), game.jooyoung_moves().len());
    let mut best = lost.clone();
    shrink(&lost, &settings, |n, _, jooyoung| {
        let game = play(n, prefers, defect, jooyoung);
        if failure(&game) != failure(&lost) {
            return Rematch::Differed(game.jooyoung_moves().len());
        }
        if size(&game) < size(&best) {
            best = game.clone();
        }
        Rematch::FailedAlike(game.into())
    });
    Some(best)
}

#[test]
fn each_kind_of_fault_is_caught_and_shrunk_to_within_a_tenth() {
    for (name, prefers, defect, smallest) in FAULTS {
        let game =
            shrunk(seeded_suite(0).into_iter(), prefers, defect).unwrap_or_else(|| panic!("{name} passed"));
        assert!(game.position().n() <= smallest + smallest / 10, "{name}: {}", game.position().n());
    }
}

#[test]
fn a_long_game_on_a_large_ring_shrinks_to_the_moves_that_matter() {
    let long_games =
        (1..).map(|round| Game { round, ..Game::new(10_000, "patient:edge:middle".parse().unwrap()) });
    let game =
        shrunk(long_games.take(50), Prefers::Odd, Misses(|at, basket| is_across(at, basket, 128))).unwrap();
    assert_eq!((game.position().n(), game.position().flaw().map(Flaw::egg)), (130, Some(5)));
}

#[test]
fn a_fault_that_needs_a_long_build_up_is_found_afresh_on_a_small_ring() {
    // A content is swapped once for each two eggs, so these need n = 128 and n = 64 at the least.
    let faults = [
        (Prefers::Even, Fears(|at, basket| at.swaps_of(basket) == 64), 128),
        (Prefers::Odd, Fears(|at, basket| at.swaps_of(basket) == 32 && backlog(at) > 4), 64),
    ];
    for (prefers, defect, smallest) in faults {
        let large_games = (1..400).map(|round| stress_game(&[4094], &[], 0, round));
        let n = shrunk(large_games, prefers, defect).unwrap().position().n();
        assert!(n <= smallest + smallest / 10, "{n}");
    }
}

#[test]
fn the_shrinker_keeps_to_its_budget_and_stops_when_told() {
    let lost = against(5000, "patient:unsafe:middle", Prefers::Odd, Misses(|_, _| true));
    for (answer, expected) in [(Rematch::Differed(0), 100..=200), (Rematch::Abandoned, 1..=1)] {
        let mut games = 0;
        shrink(&lost, &ShrinkSettings::new(200, 0), |_, _, _| {
            games += 1;
            answer.clone()
        });
        assert!(expected.contains(&games), "{games}");
    }
}
