//! The project's own suite.

use crate::snapshot::assert_reports;
use crate::support::{Desk, list};

#[test]
fn every_fixture_gets_its_verdict() {
    need!("gcc", "g++", "python3");
    let desk = Desk::new();
    desk.copy(".", "fixtures").sh("rm -r fixtures/{judges,releases}").exits(0);
    let report = assert_reports(&desk, "check", "check fixtures", 0);
    assert!(
        list(&report["results"])
            .iter()
            .filter(|row| row["problem"] == "28697" && row["verdict"] == "WA")
            .count()
            >= 25
    );
}

/// These have no snapshot, because how far a scripted game shrinks can depend on the machine's speed.
#[test]
fn every_short_judge_catches_its_wrong_contestant() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let report = desk.copy("judges", "judges").json("check judges --no-shrink").exits(0).report();
    assert!(list(&report["results"]).iter().filter(|row| row["verdict"] != "AC").count() >= 15);
}

/// `check` says little about a failure that was expected, and `run` tells it in full.
#[test]
fn failures_are_told_as_in_the_snapshots() {
    need!("gcc", "g++", "python3");
    let desk = Desk::new();
    desk.copy(".", "fixtures");
    for (name, arguments) in [
        ("run-28697", "28697 fixtures/28697/{*_exceeded,rejected,run_time_error,wrong_answer}"),
        ("run-31541", "31541 fixtures/31541/wrong_answer"),
        // Not the one that is too slow: the case at which it fails depends on the machine.
        ("run-9660", "9660 fixtures/9660/{*_error,memory_limit_exceeded,wrong_answer}"),
        ("run-courier", "fixtures/packages/courier{,/submissions/wrong_answer}"),
        ("run-guess", "fixtures/packages/guess{,/submissions/{*_error,*_exceeded,wrong_answer}}"),
        ("run-halve", "fixtures/packages/halve{,/submissions/wrong_answer}"),
    ] {
        assert_reports(&desk, name, &format!("run {arguments}"), 1);
    }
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
