//! Folders and packages that came from someone else, and files that are not what they seem.

use crate::support::{Desk, list, text};

const SAYS_SK: &str = r#"puts("SK");"#;

/// A package whose one test has the answer `SK`.
fn package(desk: &Desk) -> &Desk {
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 2}\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "SK\n")
        .c("ok.c", SAYS_SK)
        .put("private", "top secret\n")
}

#[test]
fn a_file_that_is_named_like_an_option_does_not_become_one() {
    let desk = Desk::new();
    desk.put("a.c", "").put("--sandbox=off", "").sh("orak run 9660 *").exits(2).stderr_has("write `./*`");
}

#[test]
fn nothing_is_written_through_a_link_among_the_submissions() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("class/kim.c", "").put("home/notes", "mine");
    let run = "cd class; orak run 9660 . --case n1 --no-shrink";
    let transcript = desk.sh(run).exits(1).printed("show: ").replace("orak show ", "");
    desk.sh(&format!(
        "cd class; ln -sf $PWD/../home/notes {transcript}; ln -sf ../../home/new .orak/.gitignore"
    ));
    desk.sh(&format!("{run}; orak show {transcript}")).exits(0);
    for folder in [".orak/failures/9660", ".orak"] {
        desk.sh(&format!("cd class; rm -r {folder}; ln -s $PWD/../home {folder}")).exits(0);
        desk.sh(run).exits(1).stderr_has("is a link, and orak does not write through one");
    }
    desk.sh("cd class; ln -s ../home/notes report.json; ln -s ../home games").exits(0);
    for output in ["--json report.json", "--html games/page.html", "--record games"] {
        desk.sh(&format!("{run} {output}")).exits(2).stderr_has("a link leads from there");
    }
    assert_eq!(desk.sh("ls -A home; cat home/notes").out, "notes\nmine");
}

#[test]
fn a_link_that_a_star_swept_in_is_not_read() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("class/kim.c", SAYS_SK).put("home/a.c", "top secret");
    desk.sh("cd class; ln -s ../home/a.c lee.c; ln -s ../home park; ln -s kim.c twin.c").exits(0);
    for submissions in ["*", "kim.c twin.c lee.c park/a.c"] {
        let ran = desk.sh(&format!("cd class; orak run 9660 {submissions} --case n1")).exits(2);
        ran.stdout_has("2 accepted, 2 skipped").never_says("top secret");
    }
    desk.sh("orak run 9660 class/lee.c --case n1").exits(1).stdout_has("top secret");
}

#[test]
fn no_part_of_a_package_is_read_through_a_link_that_leads_out() {
    need!("gcc");
    let parts = [
        "problem.yaml",
        "data/secret/1.in",
        "data/secret/1.ans",
        "data/secret/test_group.yaml",
        "output_validator/check.c",
        "data/invalid_input/1.in",
        "include/c/a.h",
        "submissions/accepted/a.c",
        "submissions/accepted/folder/a.c",
    ];
    for part in parts {
        let desk = Desk::new();
        package(&desk).c("p/submissions/accepted/b.c", SAYS_SK).put(&format!("p/{part}"), "");
        let ran = desk.sh(&format!("ln -sf $PWD/private p/{part}; orak check p --json -"));
        assert!(ran.code >= 2, "{part}");
        ran.stderr_has("leads out of its folder").never_says("top secret");
    }
    let desk = Desk::new();
    package(&desk)
        .sh("mv p/data/secret tests; ln -s ../../tests p/data/secret; ln -s ../private p/README")
        .exits(0);
    desk.sh("orak run p ok.c").exits(2).stderr_has("--trust-link");
    desk.sh("mkdir suite; ln -s ../private suite/a.jsonl; orak check suite")
        .exits(2)
        .stderr_has("leads out of its");
    desk.sh("orak run p ok.c --allow-read tests").exits(0);
    desk.sh("cd p; orak run . ../ok.c --allow-read ../tests").exits(0);
}

#[test]
fn a_loose_interactor_and_its_tests_are_not_read_through_a_link() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk).c("judge/judge.c", "return 42;").put("tests/1.in", "1");
    let run = "orak run --interactor judge --protocol kattis --tests tests ok.c";
    desk.sh(run).exits(0);
    for link in ["judge/key.txt", "tests/2.in"] {
        desk.sh(&format!("ln -s ../private {link}; {run}"))
            .exits(2)
            .stderr_has(&format!("{link}: it leads out"));
        desk.sh(&format!("rm {link}")).exits(0);
    }
}

#[test]
fn no_submission_reaches_the_tests_through_a_link() {
    need!("gcc", "python3");
    let desk = Desk::new();
    package(&desk).put("p/submissions/accepted/peek/main.py", "print(open('answer').read())");
    desk.sh("cp p/data/secret/1.ans p/submissions/accepted/peek/answer; orak check p").exits(0);
    for link in
        ["ln -sf ../../../data/secret/1.ans .; mv 1.ans answer", "ln -f ../../../data/secret/1.ans answer"]
    {
        desk.sh(&format!("cd p/submissions/accepted/peek; rm answer; {link}")).exits(0);
        desk.sh("orak check p").exits(2).stderr_has("a submission may not see the tests");
    }
    desk.sh("mkdir -p p/include/c; ln -s ../../data/secret/1.ans p/include/c/answer; orak run p ok.c")
        .exits(2)
        .stderr_has("a submission may not see the tests");
}

#[test]
fn a_later_pass_finds_nothing_of_the_earlier_one() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.copy("packages/courier", "p");
    for number in [3, 11, 17, 29] {
        desk.put(&format!("p/data/secret/n{number}.in"), format!("1 {number}\n"));
        desk.put(&format!("p/data/secret/n{number}.ans"), format!("{number}\n"));
    }
    // The first pass moves a counter until its next value is the number, and the second reads it.
    let counters = [
        ("pid", "int child = fork(); if (!child) _exit(0); wait(0); return child;", 2),
        (
            "file",
            "struct stat s; close(creat(\"f\", 0600)); stat(\"f\", &s); unlink(\"f\"); return s.st_ino;",
            1,
        ),
    ];
    for (name, next, step) in counters {
        let body = format!(
            "int next(void) {{ {next} }} MAIN int pass, n; scanf(\"%d %d\", &pass, &n);\n\
             if (pass == 2) return !printf(\"%d\\n\", next() % 64);\n\
             for (int i = 0; i < 128 && (next() + {step}) % 64 != n; i++) {{}} puts(\"0\");"
        );
        desk.c(&format!("s/{name}.c"), &body);
    }
    desk.put(
        "s/forked.py",
        "import os\nturn, n = map(int, input().split())\nfor _ in range(128 * (turn == 1)):\n    child = os.fork()\n    \
         if not child: os._exit(0)\n    os.wait()\n    if (child + 1) % 64 == n: break\nprint(os.getpid() % 64 * (turn - 1))\n",
    );
    let expected = [("pid.c", "WA", "pass 2"), ("file.c", "WA", "pass 2"), ("forked.py", "WA", "pass 2")];
    desk.json("run p s --case 'secret/n*' -j1").exits(1).gives(&expected);
}

#[test]
fn a_named_pipe_is_refused_at_once_and_a_shells_pipe_is_read() {
    need!("gcc");
    for (pipe, command) in [
        ("p/problem.yaml", "check p"),
        ("p/data/secret/1.ans", "run p ok.c"),
        ("p/submissions/accepted/a.c", "check p"),
        ("s/a.jsonl", "check s"),
        ("s/a.jsonl", "replay s"),
        ("s/a.jsonl", "show s/a.jsonl"),
        ("s/r.json", "merge s/r.json"),
        ("s/pile", "run 9660 --input s/pile"),
        ("s/c.toml", "run 9660 --config s/c.toml"),
    ] {
        let desk = Desk::new();
        let ran = package(&desk)
            .put(pipe, "")
            .sh(&format!("rm {pipe}; mkfifo {pipe}; timeout -s KILL 60 orak {command}"));
        assert_eq!(ran.code, 2, "{pipe}: {}", ran.err);
        ran.stderr_has(pipe.trim_end_matches(".ans"));
    }
    Desk::new().sh("orak run 9660 --input <(echo 7) --json - | orak merge /dev/stdin").exits(0);
}

#[test]
fn an_endless_report_is_refused_in_bounded_memory() {
    let desk = Desk::new();
    desk.sh("ulimit -v 600000; orak merge /dev/zero").exits(2).stderr_has("larger than the limit of 64 MiB");
    desk.sh("ulimit -v 600000; truncate -s 1000M r.json; orak merge r.json")
        .exits(2)
        .stderr_has("not an orak report");
}

#[test]
fn every_source_that_is_not_judged_is_named() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("c/ok.c", SAYS_SK).put("c/README", "Read me").put("c/notes.md", "Notes").put("c/1.in", "7");
    desk.put("c/photo.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF").put("c/ok.c~", "old").put("c/settings.json", "{}");
    desk.sh("orak run 9660 c/* --case n1").exits(0).stdout_has("6 other files passed over");
    desk.put("c/lee.hs", "main = putStrLn \"SK\"");
    desk.sh("orak run 9660 c/* --case n1").exits(2).stderr_has("c/lee.hs: orak has no recipe");
    let report = desk.json("run 9660 c --case n1").exits(0).report();
    let skipped: Vec<_> = list(&report["skipped"]).iter().map(|own| text(&own["submission"])).collect();
    assert_eq!(skipped, ["c/lee.hs"]);

    desk.c("all/BOJ/9660.c", SAYS_SK).c("all/SWEA/D5/9660/a.c", "");
    desk.sh("orak run all --case n1").exits(0).stdout_has("1 accepted").stderr_has("all/SWEA/D5/9660/a.c");
    desk.sh("orak run all/BOJ/9660.c all/SWEA/D5/9660/a.c --case n1")
        .exits(2)
        .stderr_has("cannot tell the problem");
}
