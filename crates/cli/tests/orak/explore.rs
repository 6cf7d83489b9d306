//! Exploring and shrinking.

use serde_json::json;

use crate::support::{Desk, fixture, list, text, without_measurements};

#[test]
fn the_game_counts_come_out_exactly() {
    let result = Desk::new().json("explore 28697").exits(0).stdout_has("a proof for n = 3 to 12").result();
    let counts: Vec<_> = [1, 3, 1, 9, 1, 39, 1, 209, 1, 1469]
        .iter()
        .zip(3..)
        .map(|(games, n)| json!({"n": n, "games": games, "status": "complete"}))
        .collect();
    assert_eq!(list(&result["exploration"]), counts);
    assert!(list(&result["cases"]).is_empty());
}

#[test]
fn a_refutation_is_the_same_at_any_number_of_jobs() {
    need!("gcc");
    let desk = Desk::new();
    desk.copy("28697/wrong_answer/only_sees_triples.c", "a.c");
    let [one, many] = [1, 8].map(|jobs| {
        without_measurements(desk.json(&format!("explore 28697 a.c --jobs {jobs}")).exits(1).result())
    });
    assert_eq!(one, many);
    assert_eq!(
        (&one["exploration"][5]["status"], &one["counterexample"]["n"]),
        (&json!("refuted"), &json!(8))
    );
}

#[test]
fn a_nondeterministic_contestant_is_sampled_and_gets_no_proof() {
    need!("gcc");
    let desk = Desk::new();
    let result = desk
        .copy("28697/accepted/at_random.c", "a.c")
        .json("explore 28697 a.c --max-n 10")
        .exits(0)
        .never_says("proof")
        .result();
    let statuses: Vec<&str> = list(&result["exploration"]).iter().map(|row| text(&row["status"])).collect();
    assert_eq!(statuses, ["nondeterministic"; 8]);
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn failures_shrink_to_the_smallest_ring_and_few_moves() {
    need!("gcc");
    let desk = Desk::new();
    desk.put("ten.c", fixture("28697/wrong_answer/gives_up_above_1000.c").replace("n > 1000", "n > 9"));
    desk.copy("28697/wrong_answer/shouts_at_any_even.c", "four.c");
    desk.copy("28697/wrong_answer/shouts_while_odds_remain.c", "six.c")
        .copy("28697/wrong_answer/gives_up_above_1000.c", "large.c");
    for (name, opponent, sizes) in [
        ("four", "evens-early", 4..=4),
        ("six", "evens-early", 6..=6),
        ("ten", "low:unsafe:last", 10..=10),
        ("large", "low:unsafe:last", 1001..=1100),
    ] {
        let result =
            desk.json(&format!("run 28697 {name}.c --n 9998 --opponent {opponent}")).exits(1).result();
        assert!(
            sizes.contains(&result["counterexample"]["n"].as_u64().unwrap()),
            "{name}: {}",
            result["counterexample"]
        );
        assert!(text(&result["game"]["words"]).split(' ').count() <= 5, "{name}: {}", result["game"]);
        let again = desk
            .json(&format!("replay {} --against {name}.c", text(&result["counterexample"]["transcript"])))
            .exits(1)
            .result();
        assert_eq!(again["message"], result["message"]);
    }
    assert_eq!(
        desk.json("run 28697 six.c --n 9998 --opponent evens-early --no-shrink").result()["counterexample"]["n"],
        9998
    );
    desk.sh("orak run 28697 large.c --stress 600").exits(1).stdout_has("`orakGo` would have won");
}

#[test]
fn a_timeout_shrinks_too() {
    need!("gcc");
    let desk = Desk::new();
    desk.put(
        "a.c",
        fixture("28697/accepted/lowest_odd.c").replace("    put(1);", "    while (n > 1000) {}\n    put(1);"),
    );
    let result = desk
        .json("run 28697 a.c --n 4000 --opponent patient --time-limit 0.1")
        .gives(&[("a.c", "TLE", "0.1 s")])
        .result();
    assert!(
        (1001..=1100).contains(&result["counterexample"]["n"].as_u64().unwrap()),
        "{}",
        result["counterexample"]
    );
}
