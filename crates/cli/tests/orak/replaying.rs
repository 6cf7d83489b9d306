//! Replay and merge tell the truth, and samples and typed judges can be played.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Desk, eventually, list, text};

/// Sends the test's number and wants it doubled. On some numbers it has a bug of its own.
const DOUBLER: &str = r#"
    int n, answer;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    if (n == 13) abort();
    printf("%d\n", n);
    if (n != 14) fflush(stdout);
    if (scanf("%d", &answer) != 1 || answer != 2 * n) return 43;
    puts("right");
    return 42;"#;
const DOUBLES: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;
const PROBLEM: &str = "--interactor judge.c --tests tests";

fn doubler() -> Desk {
    let desk = Desk::new();
    desk.c("judge.c", DOUBLER).put("tests/1.in", "21").c("ok.c", DOUBLES);
    desk
}

#[test]
fn an_untouched_transcript_of_every_verdict_replays_to_it() {
    need!("gcc");
    let desk = doubler();
    desk.put("tests/2.in", "13").put("tests/3.in", "14").c("s/ok.c", DOUBLES).c("s/wrong.c", r#"puts("1");"#);
    desk.c("s/crash.c", "getchar(); abort();").c("s/spin.c", "for (volatile int i = 0;; i = 1) {}");
    desk.c("s/idle.c", r#"int n; scanf("%d", &n); printf("42\n"); scanf("%d", &n);"#);
    desk.c(
        "s/greedy.c",
        "volatile char *all = malloc(99 << 20); for (int i = 0; i < 99 << 20; i += 4096) all[i] = 1;",
    );
    let run = format!("run {PROBLEM} s --keep-going --time-limit 0.3 --memory-limit 32 --record all");
    desk.json(&run).exits(3);
    let report = desk.json(&format!("replay all {PROBLEM}")).exits(3).never_says("differs").report();
    let rows = list(&report["results"]);
    assert_eq!(rows.len(), 18);
    assert!(rows.iter().all(|row| row["verdict"] == row["expected"]), "{report}");
    for verdict in ["AC", "WA", "RE", "TLE", "ILE", "MLE", "JE"] {
        assert!(rows.iter().any(|row| row["verdict"] == verdict), "{verdict}");
    }
}

#[test]
fn a_judge_that_departs_from_the_record_is_pointed_out() {
    need!("gcc");
    let desk = doubler();
    desk.c("other.c", r#"getchar(); puts("7");"#)
        .sh(&format!("orak run {PROBLEM} ok.c --record all; cp all/*/*/1.jsonl t.jsonl"));
    for against in ["", "--against ok.c", "--against other.c"] {
        let ran = desk.sh(&format!("orak replay t.jsonl {PROBLEM} {against}"));
        ran.exits(against.contains("other").into()).never_says("differs");
    }
    desk.put("t.jsonl", desk.read("t.jsonl").replace(r#""21\n""#, r#""50\n""#));
    for against in ["", "--against ok.c", "--against other.c"] {
        desk.sh(&format!("orak replay t.jsonl {PROBLEM} {against}"))
            .stdout_has("at its line 1: it now says `21`, where the record has `50`");
    }
}

#[test]
fn a_replay_neither_overwrites_its_source_nor_grows_its_name() {
    need!("gcc");
    let desk = doubler();
    desk.c("wrong.c", r#"getchar(); puts("1");"#);
    for problem in [PROBLEM, "28697", "9660"] {
        let mut repeat = desk.sh(&format!("orak run {problem} wrong.c")).exits(1).printed("repeat:");
        let mut lengths = Vec::new();
        for _ in 0..3 {
            let source = repeat.split(' ').nth(2).unwrap().to_owned();
            let before = desk.read(&source);
            repeat = desk.sh(&repeat).exits(1).printed("repeat:");
            assert_eq!(desk.read(&source), before);
            lengths.push(repeat.len());
        }
        assert!(lengths.iter().all(|length| *length == lengths[0]), "{lengths:?}");
    }
}

#[test]
fn folders_of_transcripts_and_sources_are_matched_by_problem() {
    need!("gcc");
    let desk = doubler();
    desk.c("s/9660/a.c", r#"puts("SK");"#).c("s/31541/b.c", r#"puts("kidw0124");"#).c("s/1000/c.c", "");
    desk.put("one", "1").put("row", "1\n1");
    desk.sh("orak run 9660 --input one --record all; orak run 31541 --input row --record all").exits(0);
    let report = desk.json("replay all --against s").exits(0).stdout_has("s/1000/c.c").report();
    let rows: Vec<_> = list(&report["results"]).iter().map(|row| text(&row["submission"])).collect();
    assert_eq!(rows, ["s/31541/b.c", "s/9660/a.c"]);
    assert_eq!(desk.json("replay all/9660 --against s").exits(0).result()["submission"], "s/9660/a.c");
    desk.sh(&format!("orak run {PROBLEM} ok.c --record all; orak replay all {PROBLEM} --against ok.c"))
        .exits(0)
        .stdout_has("it is a transcript of 9660, not judge.c");
}

#[test]
fn under_keep_going_the_case_that_is_named_is_the_one_that_decided() {
    need!("gcc");
    let desk = doubler();
    desk.put("tests/2.in", "13").c("wrong.c", r#"getchar(); puts("1");"#);
    desk.sh(&format!("orak run {PROBLEM} wrong.c --keep-going"))
        .exits(3)
        .stdout_has("judge error on judge.c, case 2");
}

#[test]
fn shards_that_differ_in_tests_limits_or_recipes_are_not_merged() {
    need!("gcc");
    let desk = doubler();
    desk.put("tests/2.in", "5").put("faster.toml", "[languages.c]\nstandards = ['gnu99']");
    let shard = |index| format!("orak run {PROBLEM} ok.c --shard {index}/2 --json {index}.json");
    let merge = "orak merge 1.json 2.json";
    desk.sh(&format!("{} && {} && {merge}", shard(1), shard(2))).exits(0);
    desk.sh(&format!("sed -i 's/\"time_ms\": *2000/\"time_ms\": 3000/' 2.json; {merge}"))
        .exits(2)
        .stderr_has("the limits differ");
    desk.sh(&format!("{} --config faster.toml; {merge}", shard(2))).exits(2).stderr_has("the recipes differ");
    desk.put("tests/1.in", "22").sh(&format!("{}; {merge}", shard(2))).exits(2).stderr_has("the tests, or");
    desk.put("tests/1.in", "21").c("judge.c", &format!("{DOUBLER} // edited"));
    desk.sh(&format!("{}; {merge}", shard(2))).exits(2).stderr_has("the tests, or");
}

#[test]
fn a_signal_ends_orak_while_nobody_reads_its_report() {
    let desk = Desk::new();
    let line = "exec orak run 28697 --n 4 --opponent patient --games 700 --json -";
    let mut orak = desk.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    orak.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    desk.sh(&format!("kill -INT {}", orak.id())).exits(0);
    let orak = std::cell::RefCell::new(orak);
    eventually("orak exits", || orak.borrow_mut().try_wait().unwrap().is_some());
    assert_eq!(orak.into_inner().wait().unwrap().code(), Some(130));
}

pub(crate) const ASKS_TWICE: &str = r#"
    int n, first, second;
    scanf("%d", &n);
    printf("? %d\n", n); fflush(stdout); scanf("%d", &first);
    printf("? %d\n", first); fflush(stdout); scanf("%d", &second);
    fprintf(stderr, "done\n");
    printf("! %d\n", first + second);"#;

#[test]
fn a_sample_of_any_problem_is_played_as_written() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", ASKS_TWICE).c("lazy.c", &ASKS_TWICE.replace("fflush(stdout);", ""));
    let sample = "<5\n>?  5\n<2\n\n>? 2\n<4\n>! 6\n";
    desk.put("s.interaction", sample).sh("orak replay s.interaction --against a.c").exits(0);
    desk.sh("orak replay s.interaction").exits(2).stderr_has("cannot tell which problem");
    desk.sh("orak show s.interaction").exits(0).never_says("28697");
    desk.sh("orak replay s.interaction --against lazy.c")
        .exits(1)
        .stdout_has("flush")
        .stdout_has("line 2 of s.interaction");
    for (changed, words) in [
        (sample.replace("? 2", "? 3"), "line 5 of s.interaction is `? 3`, but you printed `? 2`"),
        (sample.replace(">! 6\n", ""), "s.interaction is over, but you printed `! 6`"),
        (format!("{sample}>bye"), "your output ended before line 8 of s.interaction, `bye`"),
        (format!("{sample}---\n<1\n>? 2"), "line 10 of s.interaction is `? 2`"),
    ] {
        let ran = desk
            .put("s.interaction", changed)
            .sh("orak replay s.interaction --against a.c")
            .exits(1)
            .stdout_has(words);
        for label in ["replay:", "repeat:"] {
            desk.sh(&ran.printed(label)).exits(1).stdout_has(words);
        }
    }
    desk.c("sum.c", r#"int sum = 0, n; while (scanf("%d", &n) == 1) sum += n; printf("%d", sum);"#);
    desk.put("b.interaction", "<1\n<2\n>3").sh("orak replay b.interaction --against sum.c").exits(0);
}
