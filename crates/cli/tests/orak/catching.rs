//! The built-in suites' seeds and stress tests, and shrinking, with real processes.

use crate::support::{Desk, list, text};

#[test]
fn the_seed_changes_the_sizes_of_the_default_suite() {
    let desk = Desk::new();
    let names = |seed: u64| {
        let result = desk.json(&format!("run 28697 --case 'n7*/tail:*' --seed {seed}")).exits(0).result();
        list(&result["cases"]).iter().map(|case| text(&case["name"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names(1), names(1));
    assert_ne!(names(1), names(2));
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn a_long_game_shrinks_to_the_first_page_edge_and_the_moves_that_matter() {
    need!("gcc");
    let desk = Desk::new();
    desk.copy("28697/wrong_answer/trusts_the_next_page.c", "a.c");
    desk.put("a.c", desk.read("a.c").replace("4096", "128"));
    let result = desk.json("run 28697 a.c --n 10000 --opponent low:left-8192:egg-2051").exits(1).result();
    assert_eq!(result["counterexample"]["n"], 130);
    assert_eq!(result["game"]["words"], "late 3 127 5 126 7 orakGo");
}

#[test]
fn a_single_query_shrinks_to_a_smaller_n() {
    need!("gcc", "g++");
    let desk = Desk::new();
    desk.c(
        "pile.c",
        r#"long long n; scanf("%lld", &n); n += n > 3000000; puts(n % 7 == 0 || n % 7 == 2 ? "CY" : "SK");"#,
    );
    let result = desk.json("run 9660 pile.c").exits(1).result();
    assert!((3_000_001..3_040_000).contains(&result["counterexample"]["n"].as_u64().unwrap()), "{result}");
    desk.put("in", "7000000");
    assert_eq!(desk.json("run 9660 pile.c --input in").exits(1).result()["counterexample"]["n"], 7_000_000);

    desk.copy("31541/accepted/runs.cpp", "row.cpp");
    desk.put("row.cpp", desk.read("row.cpp").replace("loses ?", "loses && n < 1000 ?"));
    let result = desk.json("run 31541 row.cpp --case group4/rising").exits(1).result();
    assert_eq!(result["counterexample"]["n"], 1800);
}

#[test]
fn stress_finds_a_fault_that_needs_a_small_t_and_its_transcript_replays() {
    need!("g++");
    let desk = Desk::new();
    desk.copy("31541/wrong_answer/table_stops_at_largest.cpp", "a.cpp");
    let result = desk.json("run 31541 a.cpp --stress 600 --no-shrink").exits(1).result();
    desk.sh(&format!("orak replay {}", text(&result["counterexample"]["transcript"])))
        .exits(1)
        .stdout_has("expected `eoaud0108`");
}
