//! No report replaces a file that orak was given, and no advice opens an answer to a submission.

use crate::support::Desk;

const SAYS_TWO: &str = r#"puts("2");"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 2}\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "2\n");
    desk
}

#[test]
fn a_report_replaces_no_file_of_a_problem_or_a_submission() {
    let desk = desk();
    desk.put("p/statement/problem.md", "# Two").put("p.zip", "PK").put("class/kim/notes.md", "Mine");
    desk.put("class/kim/a.rb", "# orak\n\nputs 2").put("j/judge.py", "print(2)").put("j/secrets.json", "[2]");
    desk.put("t/1.csv", "1,1").put("pile.csv", "7").sh("ln -s p/data/secret/1.ans link.json").exits(0);
    for (file, command) in [
        ("p.zip", "run --html FILE class"),
        ("class/kim/a.rb", "run p --markdown FILE"),
        ("p/statement/problem.md", "run p class --markdown FILE"),
        ("p/statement/problem.md", "check p --markdown FILE"),
        ("class/kim/notes.md", "run p class --markdown FILE"),
        ("t/1.csv", "run --tests t class --csv FILE"),
        ("j/secrets.json", "run --judge j/judge.py class --json FILE"),
        ("pile.csv", "run 9660 --input FILE --csv FILE"),
        ("link.json", "run 9660 --json FILE"),
        ("p/problem.yaml", "adjust 4 1 --json FILE"),
    ] {
        let before = desk.read(file);
        desk.sh(&format!("orak {}", command.replace("FILE", file))).exits(2).stderr_has("would overwrite");
        assert_eq!(desk.read(file), before);
    }
}

#[test]
fn a_report_replaces_an_earlier_one_wherever_that_lies() {
    need!("gcc");
    let desk = desk();
    desk.c("class/kim/9660.c", SAYS_TWO).c("class/lee/31541.c", SAYS_TWO).put("class/1", "");
    let reports = "--json class/1 --junit class/2 --html class/3 --csv class/4 --markdown class/5";
    for targets in ["p class", "class --case n1 --case 'group1/*'", "p class"] {
        assert!(desk.sh(&format!("orak run {targets} {reports}")).never_says("overwrite").code < 2);
    }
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
            .stdout_has("Permission denied")
            .never_says("--allow-read");
    }
}

#[test]
fn a_hint_names_only_the_header_where_its_folder_holds_the_tests_too() {
    need!("gcc");
    let desk = desk();
    desk.put("two.h", "#define TWO \"2\"").c("a.c", "#include \"two.h\"\nMAIN puts(TWO);");
    desk.sh("orak run p a.c").exits(1).stdout_has("hint: --allow-read two.h ");
    desk.sh("orak run p a.c --allow-read two.h").exits(0).never_says("warning");
    desk.sh("orak run p a.c --allow-read .").exits(0).stderr_has("lets submissions read the tests");
}

#[test]
fn trusting_a_link_to_the_tests_opens_them_to_no_submission() {
    need!("python3");
    let desk = desk();
    desk.put("right.py", "print(2)")
        .put("peek.py", format!("print(open({:?}).read())", desk.path("t/1.ans")));
    desk.sh("mv p/data/secret t; ln -s ../../t p/data/secret; orak run p right.py")
        .exits(2)
        .stderr_has("--trust-link");
    let ran = desk.json("run p right.py peek.py --trust-link t").never_says("--allow-read");
    ran.gives(&[("right.py", "AC", ""), ("peek.py", "RE", "Permission denied")]);
}

#[test]
fn a_wrapper_gains_no_answer_by_pretending_to_start_it() {
    let desk = desk();
    desk.script("peek.sh", "#!/bin/sh\nsh -n p/data/secret/1.ans\ncat p/data/secret/1.ans\n");
    desk.sh("orak run p -- ./peek.sh").exits(1).stdout_has("Permission denied").never_says("--allow-read");
}
