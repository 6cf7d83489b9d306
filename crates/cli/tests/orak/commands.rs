//! The small commands, and wrong usage of all of them.

use serde_json::json;

use crate::support::{Desk, ORAK, list};

#[test]
fn wrong_usage_exits_with_2_and_names_the_cause() {
    let desk = Desk::new();
    desk.script("crlf.sh", "#!/bin/sh\r\n")
        .put("a.py", "pass")
        .put("notes.txt", "")
        .put("empty/README", "")
        .put("twice.in", "2\n5\n5\n")
        .put("big.in", "1000000000001");
    for (arguments, cause) in [
        ("run 12345", "unknown problem `12345`"),
        ("run 28697 gone.cpp", "cannot read gone.cpp"),
        ("run 28697 notes.txt", "cannot tell the language of notes.txt"),
        ("run a.py", "cannot tell the problem from the path a.py"),
        ("run 28697 empty", "nothing to judge"),
        ("run 28697 --n 2", "n = 2 is out of range"),
        ("run 28697 --n 10001", "n = 10001 is out of range"),
        ("run 28697 --opponent kind", "no opponent is called `kind`"),
        ("run 28697 --n 6 --moves 2,2", "move 2, `2`, names a basket that is full"),
        ("run 28697 --n 6 --moves 7", "there is no basket 7"),
        ("run 28697 --n 6 --moves orakGo,2", "comes after a shout"),
        ("run 28697 --case nothing", "no case of 28697 matches"),
        ("run 28697 --lang cobol a.py", "no language is called `cobol`"),
        ("run 28697 --shard 4/3", "I from 1 to N"),
        ("run 28697 --jobs 0", "invalid value '0' for '--jobs"),
        ("run 28697 --time-limit NaN", "invalid value 'NaN' for '--time-limit"),
        ("run 28697 --allow-read gone", "--allow-read gone"),
        ("run 28697 --json gone/report.json", "cannot write gone/report.json"),
        ("run 28697 --json - --junit -", "two reports cannot both go to -"),
        ("run 28697 --json a.py", "would overwrite a.py"),
        ("run 28697 -- ./gone", "no such program"),
        ("run 28697 -- ./a.py", "not executable"),
        ("run 28697 -- ./crlf.sh", "Windows line ending"),
        ("run -- true", "needs a PROBLEM"),
        ("run 9660 --n 4", "are for 28697"),
        ("run 31541 --input twice.in", "twice.in: line 3: n = 5 is repeated"),
        ("run 9660 --input big.in", "big.in: line 1: n must be a whole number from 1 to 1000000000000"),
        ("explore 9660", "only 28697"),
        ("explore 28697 --max-n 2", "out of range"),
        ("adjust 4 2", "egg 1 must go into basket 1"),
        ("adjust 4 1 3 3", "basket 3 already holds egg 2"),
        ("adjust 4 1 5", "there is no basket 5"),
        ("adjust 26 1 --exhaustive", "25 eggs are left"),
        ("solve 1000", "unknown problem"),
        ("solve 9660", "expected N"),
        ("play 9660", "batch problem"),
    ] {
        desk.sh(&format!("orak {arguments}")).exits(2).stderr_has(cause);
    }
}

#[test]
fn adjust_gives_a_ring_or_a_reason() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("adjust 4 1 3 2").exits(0).report(),
        json!({"winner": "adjuster", "ring": [1, 3, 2, 4]})
    );
    let seeker = desk
        .json("adjust 26 1 4 --exhaustive")
        .exits(0)
        .stdout_has("egg 2 in basket 4 made the position unsafe")
        .report();
    assert_eq!(seeker["winner"], "seeker");
    assert_eq!(list(&desk.json("adjust 10000 1").exits(0).report()["ring"]).len(), 10_000);
}

#[test]
fn a_part_of_the_suite_never_reads_as_complete() {
    let desk = Desk::new();
    let ran =
        desk.json("run 28697 --n 6,8 --opponent low,high --games 3").exits(0).stderr_has("not complete");
    assert_eq!((ran.report()["complete"].as_bool(), list(&ran.result()["cases"]).len()), (Some(false), 12));
    assert_eq!(list(&desk.json("run 28697 --case 'n4/*'").result()["cases"]).len(), 3);
    assert_eq!(desk.json("run 28697 --stress 0.2").exits(0).report()["complete"], true);
}

#[test]
fn own_moves_are_played_and_shown_live() {
    let desk = Desk::new();
    desk.sh("orak run 28697 --n 6 --moves 4,orakGo -v")
        .exits(0)
        .stderr_has("< 6\n> late\n> 3\n< 4\n> 5\n< orakGo\n");
    desk.sh("orak run 28697 --n 6 --moves 3").exits(0).stdout_has("basket 3 was full by Jooyoung's move 1");
}

#[test]
fn a_person_gets_a_second_try_after_a_typo() {
    let desk = Desk::new();
    let ran = desk.sh(r"printf 'Late\nlate\n1\n3\n4\n' | orak play 28697 --n 4 --opponent low").exits(0);
    ran.stdout_has("basket 1 already holds egg 1; try again")
        .stdout_has("1[1]  2[3]\n  4[ ]  3[2]")
        .stdout_has("You win.");
    desk.sh("echo late orakGo | orak play 28697").exits(1).stdout_has("You lose: you shouted after egg 1");
    desk.sh("echo late | orak play 28697").exits(2).stderr_has("the input ended");
}

#[test]
fn the_informative_commands_inform() {
    let desk = Desk::new();
    desk.sh("orak problems").exits(0).stdout_has("28697").stdout_has("31541").stdout_has("9660");
    desk.sh("orak problems 28697").exits(0).stdout_has("carry-up").stdout_has("1024 MiB");
    desk.sh(&format!("PATH=$PWD {ORAK} doctor"))
        .exits(0)
        .stdout_has("Sandbox: in force")
        .stdout_has("kotlin");
    desk.sh("orak completions zsh").exits(0).stdout_has("--keep-going");
    desk.sh("orak run --help").exits(0).stdout_has("Examples:");
    desk.sh("LC_ALL=ko_KR.UTF-8 orak run 9660 --case n1").exits(0).stdout_has("AC 맞았습니다!!");
}

#[test]
#[ignore = "slow: it builds a program in every language"]
fn doctor_tries_the_installed_toolchains() {
    need!("gcc", "python3", "kotlinc");
    let report = Desk::new().json("doctor").exits(0).report();
    for name in ["c", "python", "kotlin"] {
        let works = list(&report["languages"]).iter().any(|row| row["name"] == name && row["found"] == true);
        assert!(works, "{name}: {report}");
    }
}

#[test]
fn a_terminal_gets_colour_and_a_progress_bar() {
    need!("script");
    Desk::new()
        .sh("TERM=xterm NO_COLOR= script -qec 'stty cols 80; orak run 28697 --stress 0.5' /dev/null")
        .exits(0)
        .stdout_has("\x1B[32mAC")
        .stdout_has(" cases, 0s");
}
