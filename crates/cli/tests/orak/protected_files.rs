//! No report replaces a file that orak was given, and no advice opens an answer to a submission.

use crate::support::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 2}\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "2\n");
    desk
}

#[test]
fn no_hint_opens_a_test_a_judge_or_another_submission() {
    need!("python3");
    let desk = desk();
    desk.put("t/1.txt", "1\n").put("t/1.a", "2\n").put("other/7.ans", "2\n").put("class/lee.py", "print(2)");
    desk.put("j/judge.py", "print(1)\nassert input() == open('key.txt').read()").put("j/key.txt", "2");
    for (problem, wanted) in [
        ("p", "p/data/secret/1.ans"),
        ("p", "p/problem.yaml"),
        ("p", ""),
        ("p", "other/7.ans"),
        ("p", "class/lee.py"),
        ("--tests t", "t/1.a"),
        ("--judge j/judge.py --games 1", "j/judge.py"),
        ("--judge j/judge.py --games 1", "j/key.txt"),
    ] {
        desk.put("class/kim.py", format!("print(open({:?}).read())", desk.path(wanted)));
        desk.sh(&format!("orak run {problem} class"))
            .exits(1)
            .says("Permission denied")
            .never_says("--allow-read");
    }
}

#[test]
fn a_hint_names_only_the_header_where_its_folder_holds_the_tests_too() {
    need!("gcc");
    let desk = desk();
    desk.put("two.h", "#define TWO \"2\"").c("a.c", "#include \"two.h\"\nMAIN puts(TWO);");
    desk.sh("orak run p a.c").exits(1).says("hint: --allow-read two.h ");
    desk.sh("orak run p a.c --allow-read two.h").exits(0).never_says("warning");
}

#[test]
fn trusting_a_link_to_the_tests_opens_them_to_no_submission() {
    need!("python3");
    let desk = desk();
    desk.put("right.py", "print(2)")
        .put("peek.py", format!("print(open({:?}).read())", desk.path("t/1.ans")));
    desk.sh("mv p/data/secret t; ln -s ../../t p/data/secret; orak run p right.py")
        .exits(2)
        .says("--trust-link");
    let ran = desk.json("run p right.py peek.py --trust-link t").never_says("--allow-read");
    ran.gives(&[("right.py", "AC", ""), ("peek.py", "RE", "Permission denied")]);
}

#[test]
fn a_wrapper_gains_no_answer_by_pretending_to_start_it() {
    let desk = desk();
    desk.script("peek.sh", "#!/bin/sh\nsh -n p/data/secret/1.ans\ncat p/data/secret/1.ans\n");
    desk.sh("orak run p -- ./peek.sh").exits(1).says("Permission denied").never_says("--allow-read");
}
