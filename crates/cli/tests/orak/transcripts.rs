//! Recording, replaying and showing.

use crate::support::{Desk, fixture, list, text};

#[test]
fn a_wrong_program_is_fixed_with_only_the_commands_that_orak_printed() {
    need!("gcc", "git");
    let desk = Desk::new();
    let ran = desk
        .copy("28697/wrong_answer/ignores_swaps.c", "kim.c")
        .sh("git init -q . && orak run 28697 kim.c")
        .exits(1);
    let ran = ran.stdout_has(
        "egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won",
    );
    desk.sh(&ran.printed("show:"))
        .exits(0)
        .stdout_has("> 5       egg 4  <-- this lost; `orakGo` would have won")
        .stdout_has("5[4]!");
    desk.sh(&ran.printed("replay:")).exits(1);
    desk.sh(&ran.printed("repeat:")).exits(1);
    desk.copy("28697/accepted/lowest_odd.c", "kim.c")
        .sh(&ran.printed("repeat:"))
        .exits(0)
        .stdout_has("differently from the transcript at its move 2: `orakGo`, not `5`");
    desk.copy("28697/accepted/highest_odd.c", "kim.c")
        .sh(&ran.printed("repeat:"))
        .exits(0)
        .stdout_has("at its move 1");
    assert_eq!(desk.sh("git status --short").exits(0).out, "?? kim.c\n");
}

#[test]
fn every_recorded_case_replays_to_its_verdict_and_none_overwrites_another() {
    need!("gcc");
    let desk = Desk::new();
    desk.put("a/README", "")
        .put("b/README", "")
        .copy("28697/accepted/odd_white_space.c", "a/x.c")
        .copy("28697/wrong_answer/never_shouts.c", "b/x.c");
    desk.copy("28697/idleness_limit_exceeded/omits_the_newline.c", "b/y.c")
        .c("b/z.c", r#"printf("late\n3");"#)
        .c("b/bytes.c", r#"puts("\xff");"#);
    let report =
        desk.json("run 28697 a b --case 'n[346]/*' --keep-going --no-shrink --record all").exits(1).report();
    let recorded: usize = list(&report["results"]).iter().map(|row| list(&row["cases"]).len()).sum();
    let replayed = desk.json("replay all").exits(1).report();
    assert_eq!((list(&replayed["results"]).len(), recorded), (85, 85));
    assert!(list(&replayed["results"]).iter().all(|row| row["verdict"] == row["expected"]));
}

#[test]
fn a_damaged_transcript_names_its_line_and_a_changed_one_disagrees() {
    let (desk, good) = (Desk::new(), fixture("transcripts/28697-missed-shout-1.jsonl"));
    let lines: Vec<&str> = good.lines().collect();
    let her_move =
        lines.iter().position(|line| line.contains(r#""judge""#) && line.contains(r#""2\n""#)).unwrap();
    for (changed, code, words) in [
        (
            good.replace(r#""verdict":"WA""#, r#""verdict":"AC""#),
            3,
            "differs from the recorded one: expected AC, got WA".to_owned(),
        ),
        (good.replace(r#""version":1"#, r#""version":2"#), 2, "t.jsonl: line 1: it has version 2".into()),
        (
            good.replace(r#""2\n""#, r#""3\n""#),
            2,
            format!("line {}: Jooyoung's move is illegal: basket 3 already holds egg 2", her_move + 1),
        ),
        (lines[..3].join("\n"), 2, "line 3: the file is cut off".into()),
        (good[..good.len() - 9].into(), 2, format!("line {}: the line is cut off", lines.len())),
        (
            format!("{}\n{}", lines[0], "x".repeat(2 << 20)),
            2,
            "line 2: the line is longer than the limit of 1 MiB".into(),
        ),
        (good.replace("kim.c", "$(touch ran)").replace('\n', "\r\n\r\n"), 1, "would have won".into()),
    ] {
        desk.put("t.jsonl", changed).sh("orak replay t.jsonl").exits(code).stdout_has(&words);
    }
    assert!(!desk.path("ran").exists());
    desk.sh("truncate -s 300M t.jsonl; orak show t.jsonl").exits(2).stderr_has("limit of 256 MiB");
}

#[test]
fn typed_dialogues_are_read_as_people_type_them() {
    let desk = Desk::new();
    let typed = "\u{FEFF}< 4\r\n\r\n>  late \r\n>3\r\n  <\u{A0}2\r\n>4";
    desk.put("a.txt", typed)
        .put("b.txt", typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.sh("orak replay a.txt b.txt").exits(0).stdout_has("2 accepted");
    desk.sh("orak replay b.txt -- orak solve 28697").exits(0);
    assert_eq!(desk.sh("orak show b.txt --format interaction").out, "<4\n>late\n>3\n<2\n>4\n");
    for (dialogue, flags, code, words) in [
        ("<6\n>SK", "", 0, "9660"),
        ("<7\n>sk", "--problem 9660", 1, "expected `CY`"),
        ("<2\n<1\n<4\n>kidw0124\n>kidw0124", "", 1, "query 2, n = 4"),
        ("<2\n\n<1\n<1\n>kidw0124", "", 2, "line 4: the judge's input is not valid"),
        ("<4\n>late\n>3", "", 2, "line 3: the dialogue is cut off"),
        ("<4\n>late\n<1\n>3", "", 2, "line 3: Jooyoung says `1` on the contestant's turn"),
        ("<2\n>late", "", 2, "line 1: n = 2 is out of range"),
        ("<4\nlate", "", 2, "line 2: a line must start with"),
        ("", "", 2, "there is no dialogue"),
    ] {
        desk.put("c.interaction", dialogue)
            .sh(&format!("orak replay c.interaction {flags}"))
            .exits(code)
            .stdout_has(words);
    }
}

#[test]
fn a_recorded_game_keeps_its_verdict_in_the_interaction_form() {
    let desk = Desk::new();
    let result = desk.json("run 28697 --n 10000 --opponent patient --record all").exits(0).result();
    desk.sh(&format!(
        "orak show --format interaction {} > a.interaction && orak replay a.interaction",
        text(&result["cases"][0]["transcript"])
    ))
    .exits(0);
    assert_eq!(desk.read("a.interaction").lines().count(), 10_001);
}

#[test]
fn a_later_run_neither_deletes_nor_replaces_a_reported_transcript() {
    let desk = Desk::new();
    for test in 1..=4 {
        desk.put(&format!("t/{test}.in"), "").put(&format!("t/{test}.out"), "2");
    }
    // A command has one folder of transcripts, however its script changes.
    let saved = |answer: &str, flags: &str| {
        desk.script("a.sh", &format!("#!/bin/sh\necho {answer}\n"));
        let result = desk.json(&format!("run --tests t -j4 {flags} -- ./a.sh")).exits(1).result();
        list(&result["cases"]).iter().map(|case| text(&case["transcript"]).to_owned()).collect::<Vec<_>>()
    };
    let first = saved("333", "--keep-going");
    let contents = || first.iter().map(|path| desk.read(path)).collect::<Vec<_>>();
    let before = contents();
    assert_eq!(saved("333", ""), first[..1]);
    let other = saved("444", "");
    assert!(desk.read(&other[0]).contains("444"));
    assert_eq!(saved("444", ""), other);
    assert_eq!(contents(), before);
    assert_eq!(desk.sh("find .orak -name '*.jsonl' | wc -l").out.trim(), "5");
}
