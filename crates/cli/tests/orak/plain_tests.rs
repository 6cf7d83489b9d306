//! `--tests DIR` with no interactor.

use crate::support::{Desk, text};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("test/sample-1.in", "1 2\n").put("test/sample-1.out", "Sum 3\r\n");
    desk.put("test/sample-2.in", "5 5\n").put("test/sample-2.ans", "Sum 10");
    desk.put("right.py", "print('Sum', sum(map(int, input().split())))");
    desk.put("shouts.py", "print('SUM', sum(map(int, input().split())))").put("three.py", "print('Sum 3')");
    desk
}

#[test]
fn words_are_compared_with_their_case_and_a_failure_can_be_repeated() {
    need!("python3");
    let desk = desk();
    desk.json("run --tests test right.py shouts.py three.py").exits(1).gives(&[
        ("right.py", "AC", "passed 2 cases"),
        ("shouts.py", "WA", "`SUM`"),
        ("three.py", "WA", "expected `10`"),
    ]);
    desk.sh("orak run --tests test three.py")
        .stdout_has("the test's input:\n    | 5 5\n")
        .never_says("| 1 2");
    let result = desk.json("run --tests test three.py").result();
    desk.sh(text(&result["commands"]["replay"])).exits(1);
    desk.put("three.py", desk.read("right.py")).sh(text(&result["commands"]["repeat"])).exits(0);
}

#[test]
fn a_checker_decides_in_either_convention() {
    need!("python3");
    let desk = desk();
    let same = "open(sys.argv[2]).read().lower().split()";
    desk.put(
        "oj.py",
        format!("import sys\nassert {same} == open(sys.argv[3]).read().lower().split(), 'differs'"),
    );
    desk.put("kattis.py", format!("import sys\nsys.exit(42 if {same} == input().lower().split() else 43)"));
    desk.put("bug.py", "print(anwser)");
    for checker in ["oj.py", "kattis.py"] {
        desk.json(&format!("run --tests test --checker {checker} shouts.py three.py"))
            .gives(&[("shouts.py", "AC", ""), ("three.py", "WA", "")]);
    }
    desk.json("run --tests test --checker bug.py right.py").gives(&[("right.py", "JE", "NameError")]);
}

#[test]
fn a_baseline_tells_exceptions_apart_by_their_types() {
    need!("python3");
    let desk = Desk::new();
    desk.put("t/1.in", "1\n").put("t/1.out", "1\n").put("a.py", "raise KeyError(1)");
    desk.sh("orak run --tests t a.py --json old.json").exits(1);
    for (source, is_new) in [("raise KeyError(2)", false), ("raise ValueError(1)", true)] {
        let report = desk.put("a.py", source).json("run --tests t a.py --baseline old.json").report();
        assert_eq!(report["baseline_details"]["failing_differently"][0].is_object(), is_new, "{source}");
    }
}

#[test]
fn lines_count_by_default_and_each_near_miss_names_the_flag_that_accepts_it() {
    need!("python3");
    let desk = Desk::new();
    desk.put("t/in/1.txt", "\n").put("t/out/1.txt", " *\nYES 0.5\n");
    desk.put("trails.py", "print(' * \\nYES 0.5\\n')").sh("orak run --tests t trails.py").exits(0);
    desk.sh("orak run --tests t --compare exact trails.py").exits(1).stdout_has("give --compare lines");
    for (output, flag) in [
        ("* YES 0.5", "--compare words"),
        (" *\\nYes 0.5", "--ignore-case"),
        (" *\\nYES 0.5000004", "--tolerance 1e-6"),
    ] {
        desk.put("a.py", format!("print('{output}')"));
        desk.sh("orak run --tests t a.py").exits(1).stdout_has(&format!("give {flag}\n"));
        desk.sh(&format!("orak run --tests t {flag} a.py")).exits(0);
        desk.sh(&format!("orak run 9660 {flag} a.py")).exits(2).stderr_has("does not apply");
        desk.sh(&format!("orak run --tests t --checker a.py {flag} a.py"))
            .exits(2)
            .stderr_has("does not apply");
    }
}

#[test]
fn a_solution_that_uses_files_is_told_the_flags_that_judge_it() {
    need!("python3");
    let desk = desk();
    desk.put("a.py", "print('Sum', sum(map(int, open('s.in').read().split())), file=open('s.out', 'w'))");
    let flags = "--input-file s.in --output-file s.out";
    desk.sh("orak run --tests test a.py").exits(1).stdout_has(flags);
    desk.json(&format!("run --tests test {flags} a.py three.py"))
        .gives(&[("a.py", "AC", ""), ("three.py", "WA", "")]);
}
