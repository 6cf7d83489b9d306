//! Tests as people and their editors save them.

use crate::support::{Desk, list, text};

/// Prints the length of each line of its input, without the last character, which should be LF.
const LENGTHS: &str =
    r#"char line[99]; while (fgets(line, 99, stdin)) printf("%d\n", (int)strlen(line) - 1);"#;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn case_names(result: &serde_json::Value) -> Vec<&str> {
    list(&result["cases"]).iter().map(|case| text(&case["name"])).collect()
}

fn package(desk: &Desk, limits: &str) {
    desk.put(
        "p/problem.yaml",
        format!("problem_format_version: 2025-09\nname: p\nlimits: {{time_limit: 5, {limits}}}"),
    );
}

#[test]
fn a_plain_test_gives_the_same_verdict_however_it_was_saved() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replacen('\n', "\r\n", 1).into(),
        |text| text.trim_end().into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(&format!("\u{FEFF}{text}").replace('\n', "\r\n")),
    ];
    for (number, save) in forms.iter().enumerate() {
        desk.put(&format!("t/{number}.in"), save("ab\n돌\n")).put(&format!("t/{number}.out"), save("2\n3\n"));
    }
    desk.put("t/binary.in", b"\x01\r\n\x02\x03").put("t/binary.out", "2\n1\n");
    desk.c("right.c", LENGTHS).c("wrong.c", r#"puts("2\n4");"#);
    desk.put(
        "exact.py",
        "import sys\nassert open(sys.argv[2], 'rb').read() == open(sys.argv[3], 'rb').read()",
    );
    let ran = desk.json("run --tests t right.c wrong.c --keep-going");
    ran.gives(&[
        ("right.c", "AC", "passed 8 cases"),
        ("wrong.c", "WA", "line 2 of the answer: expected `3`"),
    ]);
    desk.sh("orak run --tests t --checker exact.py right.c --case '?'").exits(0);
    assert_eq!(desk.read("t/1.in"), "ab\r\n돌\r\n");
}

#[test]
fn a_transcript_that_names_a_test_as_it_was_saved_still_replays() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk, "");
    desk.put("p/data/secret/1.in", "ab\r\n").put("p/data/secret/1.ans", "2\n").c("a.c", LENGTHS);
    let result = desk.json("run p a.c").exits(1).result();
    let transcript = text(&result["counterexample"]["transcript"]);
    desk.sh(&format!("cp -r p/data p/p; orak replay {transcript} --tests p/p"))
        .exits(1)
        .stdout_has("expected `2`");
}

#[test]
fn a_failure_names_the_form_of_a_test_whose_bytes_stay() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk, "");
    desk.c("a.c", LENGTHS);
    for (input, answer, words) in [
        (b"ab\r\n".to_vec(), b"2\n".to_vec(), "input has Windows line ends (CRLF)"),
        (b"ab\rab\r".to_vec(), b"2 2\n".to_vec(), "input has CR line ends"),
        ("\u{FEFF}ab\n".into(), b"2\n".to_vec(), "input starts with a UTF-8 byte-order mark"),
        (utf16("\u{FEFF}ab\r\n"), b"2\n".to_vec(), "input is encoded as UTF-16LE"),
        (b"\xB5\xB9\n".to_vec(), b"3\n".to_vec(), "input is not valid UTF-8"),
        (b"ab\n".to_vec(), utf16("\u{FEFF}2\n"), "answer is encoded as UTF-16LE"),
        (b"ab \n".to_vec(), b"2\n".to_vec(), "AC without them"),
        (b"ab\n\n".to_vec(), b"2\n".to_vec(), "AC without them"),
    ] {
        desk.put("p/data/secret/1.in", input).put("p/data/secret/1.ans", answer);
        desk.json("run p a.c").gives(&[("a.c", "WA", words)]);
    }
    desk.put("p/data/secret/1.in", "ab \n").put("p/data/secret/1.ans", "7\r\n");
    let message = &desk.json("run p a.c").result()["message"];
    assert_eq!(message, "line 1 of the answer: expected `7`, but you printed `3`");
}

#[test]
fn every_file_that_may_be_a_test_is_played_or_named() {
    need!("gcc");
    let desk = Desk::new();
    for (input, answer) in
        [("1.in", "1.out"), ("1.2.in", "1.2.ans"), ("2.in.txt", "2.out.txt"), ("3.IN", "3.OUT")]
    {
        desk.put(&format!("t/{input}"), "ab\n").put(&format!("t/{answer}"), "2\n");
    }
    desk.c("t/a.c", LENGTHS).put("t/README.md", "Notes");
    let run = "run --tests t t/a.c";
    assert_eq!(case_names(&desk.json(run).exits(0).never_says("not part").result()), ["1", "2", "3", "1.2"]);

    desk.put("t/4.out", "")
        .put("t/5.inp", "")
        .put("t/more/input6.txt", "")
        .sh("ln -s more t/linked")
        .exits(0);
    let report = desk.json(run).exits(0).report();
    assert!(text(&report["warnings"][0]).contains("4.out, 5.inp, linked, more/input6.txt;"), "{report}");
    desk.put("t/1.in.txt", "").sh(&format!("orak {run}")).exits(2).stderr_has("two inputs for one test");
}

#[test]
fn a_packages_file_that_is_part_of_no_test_is_named() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk, "");
    desk.put("p/data/secret/1.in", "ab\n").put("p/data/secret/1.ans", "2\n").c("a.c", LENGTHS);
    let strays = ["secret/2.ans", "secret/3.in.txt", "4.in", "secrets/5.in"];
    for stray in strays {
        desk.put(&format!("p/data/{stray}"), "");
    }
    let warnings = desk.json("run p a.c").exits(0).report()["warnings"].to_string();
    for stray in strays {
        assert!(warnings.contains(stray), "{stray}: {warnings}");
    }
}

#[test]
fn the_output_limit_has_room_for_the_answer_unless_it_is_stated() {
    need!("gcc");
    let desk = Desk::new();
    desk.put("p/data/secret/1.in", "\n").put("p/data/secret/1.ans", format!("{:999}\n", 7).repeat(9000));
    desk.c("a.c", r#"for (int i = 0; i < 9000; i++) printf("%999d\n", 7);"#);
    package(&desk, "");
    assert_eq!(desk.json("run p a.c").exits(0).result()["limits"]["output_mib"], 18);
    package(&desk, "output: 1");
    desk.json("run p a.c")
        .gives(&[("a.c", "OLE", "")])
        .stdout_has("is larger than the output limit of 1 MiB");
}
