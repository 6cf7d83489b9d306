//! The stone games: oracle and solvers against brute force, and the batch rules.

use std::collections::{HashMap, HashSet};

use orak_games::stones::StoneGame;

use crate::support::{Desk, text};

/// Tries every place from which the stones of this turn can be taken.
fn first_wins_row(n: u64, turn: u64, known: &mut HashMap<(u64, u64), bool>) -> bool {
    if let Some(&wins) = known.get(&(n, turn)) {
        return wins;
    }
    let wins =
        n >= turn && (0..=n - turn).any(|left| !first_wins_row(left.max(n - turn - left), turn + 1, known));
    known.insert((n, turn), wins);
    wins
}

#[test]
fn the_row_oracle_and_solver_match_brute_force() {
    let mut known = HashMap::new();
    let (mut input, mut expected) = ("900\n".to_owned(), String::new());
    for n in 1..=900 {
        let answer = if first_wins_row(n, 1, &mut known) { "kidw0124" } else { "eoaud0108" };
        assert_eq!(StoneGame::Row.answer(n), answer, "n = {n}");
        input += &format!("{n}\n");
        expected += &format!("{answer}\n");
    }
    assert_eq!(Desk::new().put("in", input.trim_end()).sh("orak solve 31541 < in").exits(0).out, expected);
}

#[test]
fn the_pile_oracle_and_solver_match_brute_force() {
    let mut wins = vec![false];
    for n in 1..=10_000usize {
        wins.push([1, 3, 4].iter().any(|&take| take <= n && !wins[n - take]));
        assert_eq!(StoneGame::Pile.answer(n as u64) == "SK", wins[n], "N = {n}");
    }
    let solved = Desk::new().sh("for n in $(seq 50); do echo $n | orak solve 9660; done").out;
    assert_eq!(solved.lines().map(|answer| answer == "SK").collect::<Vec<_>>(), wins[1..=50]);
}

#[test]
fn every_test_keeps_the_constraints() {
    for game in [StoneGame::Row, StoneGame::Pile] {
        for test in game.suite().into_iter().chain([game.fresh(1), game.fresh(35)]) {
            let (queries, mut input) = (test.queries(7), Vec::new());
            game.write_input(&queries, &mut input).unwrap();
            assert_eq!(game.parse_input(&String::from_utf8(input).unwrap()), Ok(queries), "{}", test.name());
        }
    }
    let all: Vec<Vec<u64>> = StoneGame::Row.suite().iter().map(|test| test.queries(0)).collect();
    assert!(all.iter().any(|queries| queries.len() == 1_000_000));
    let seen: HashSet<u64> = all.concat().into_iter().collect();
    assert!(
        [10u64.pow(18), 677_791_743_919_259_653, 677_791_743_919_259_654, 677_791_743_919_259_655]
            .iter()
            .all(|n| seen.contains(n))
    );
}

#[test]
fn the_process_decides_first_and_then_the_words() {
    need!("gcc");
    let desk = Desk::new();
    desk.put("in", "\u{FEFF}2\r\n1\r\n4\r\n");
    desk.c("s/spaces.c", r#"printf("  kidw0124\r\n\n\teoaud0108");"#)
        .c("s/case.c", r#"puts("Kidw0124 eoaud0108");"#);
    desk.c("s/short.c", r#"puts("kidw0124");"#).c("s/long.c", r#"puts("kidw0124 eoaud0108 SK");"#);
    desk.c("s/crash.c", r#"puts("wrong"); fflush(stdout); abort();"#)
        .c("s/flood.c", r#"for (;;) printf("%9999d", 1);"#);
    desk.c("s/maps.c", r#"struct stat s; fstat(0, &s); char *in = mmap(0, s.st_size, PROT_READ, MAP_SHARED, 0, 0);
        assert(s.st_size == 6 && in[4] == '4' && write(open("/dev/stdin", O_RDWR), "9", 1) < 0); puts("kidw0124 eoaud0108");"#);
    desk.json("run 31541 s --input in --no-shrink").gives(&[
        ("spaces.c", "AC", ""),
        ("maps.c", "AC", ""),
        ("case.c", "WA", "query 1, n = 1: expected `kidw0124`, but you printed `Kidw0124`"),
        ("short.c", "WA", "query 2, n = 4: expected `eoaud0108`, but your output had ended"),
        ("long.c", "WA", "`SK` after the 2 answers due"),
        ("crash.c", "RE", "SIGABRT"),
        ("flood.c", "OLE", "32 MiB"),
    ]);
}

#[test]
#[ignore = "slow: it makes very large files"]
fn the_largest_test_is_recorded_small_and_shrinks_to_one_query() {
    need!("gcc", "g++");
    let desk = Desk::new();
    desk.copy("31541/wrong_answer/table_too_short.cpp", "a.cpp").copy("31541/accepted/runs.cpp", "b.cpp");
    let report = desk.json("run 31541 a.cpp b.cpp --case group4/largest --record all").exits(1).report();
    assert!(
        report["results"][1]["memory_kib"].as_u64().unwrap() < 12_000,
        "the judge's memory is not the contestant's"
    );
    for (index, code) in [(0, 1), (1, 0)] {
        let path = text(&report["results"][index]["cases"][0]["transcript"]);
        assert!(desk.read(path).len() < 2000);
        desk.sh(&format!("orak replay {path}")).exits(code);
        desk.sh(&format!("orak replay {path} --against b.cpp")).exits(0);
    }
    let shrunk = desk
        .sh(&format!(
            "orak show --format interaction {}",
            text(&report["results"][0]["counterexample"]["transcript"])
        ))
        .out;
    assert_eq!(shrunk, format!("<1\n<{}\n>kidw0124\n", report["results"][0]["counterexample"]["n"]));

    desk.put(
        "slow.cpp",
        desk.read("b.cpp").replace(
            "        bool loses",
            "        for (volatile long long i = 500000; i < n;) i = i + 1;\n        bool loses",
        ),
    );
    desk.json("run 31541 slow.cpp").gives(&[("slow.cpp", "TLE", "largest group")]).stdout_has("--time-limit");
}
