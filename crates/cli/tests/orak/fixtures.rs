//! The project's own suite.

use crate::support::{Desk, list, repository};

#[test]
fn every_fixture_gets_its_verdict() {
    need!("gcc", "g++", "python3");
    let desk = Desk::new();
    let report = desk.json(&format!("check '{}/fixtures'", repository().display())).exits(0).report();
    assert!(
        list(&report["results"])
            .iter()
            .filter(|row| row["problem"] == "28697" && row["verdict"] == "WA")
            .count()
            >= 25
    );
}

#[test]
fn the_wrong_ones_are_caught_on_other_seeds_too() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("suite/28697/README", "")
        .copy("28697/wrong_answer", "suite/28697/wrong_answer")
        .copy("31541", "suite/31541");
    for seed in [1, 2, u64::MAX] {
        desk.sh(&format!("orak check suite --no-shrink --seed {seed}")).exits(0);
    }
}
