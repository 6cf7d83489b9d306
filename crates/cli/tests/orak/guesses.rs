//! What orak guesses rests on no comment, shows in the report, and gives way to a flag.

use crate::support::{Desk, Ran, list, text};

/// Each guess of the report, as `about: guess`.
fn guesses(ran: &Ran) -> Vec<String> {
    let report = ran.report();
    let all = report.get("guesses").map_or(&[][..], list);
    all.iter().map(|own| format!("{}: {}", text(&own["about"]), text(&own["guess"]))).collect()
}

fn one_test() -> Desk {
    let desk = Desk::new();
    desk.put("t/1.in", "7\n").put("t/1.out", "3\n").put("three.py", "print(3)");
    desk
}

#[test]
fn the_interpreters_say_which_python_a_problems_program_is_in() {
    need!("python3", "python2");
    let desk = one_test();
    // It tells which version ran it, and accepts only `3`.
    let checker = |more: &str| {
        format!(
            "import sys\n{more}\nsys.stderr.write(str(7 / 2))\nsys.exit(open(sys.argv[2]).read().split() != ['3'])\n"
        )
    };
    let run = "run --tests t --checker check.py --protocol testlib three.py";
    for (more, is_python_2) in [
        ("if 0: print 'a'", true),
        ("mode = 0755", true),
        ("for i in xrange(1): pass", true),
        ("if len(sys.argv) > 9: print >> sys.stderr, 'a'", true),
        ("# was raw_input()\nusage = 'call raw_input()'", false),
        ("usage = 'a\\\nprint it'", false),
        ("def unused(): return raw_input()", false),
        ("xrange = range\nxrange(1)", false),
        ("try: xrange(1)\nexcept NameError: pass", false),
    ] {
        let ran = desk.put("check.py", checker(more)).json(run).exits(0);
        let said = if is_python_2 { "3" } else { "3.5" };
        assert_eq!(ran.result()["cases"][0]["judge_message"], said, "{more}");
        assert_eq!(guesses(&ran).contains(&"check.py: it is Python 2".into()), is_python_2, "{more}");
    }
    let old_pypy = format!("#!/usr/bin/env pypy\n{}", checker("xrange(1)"));
    assert!(
        guesses(&desk.put("check.py", old_pypy).json(run).exits(0))
            .contains(&"check.py: it is Python 2".into())
    );
    let stated = desk.put("check.py", checker("")).json(&format!("{run} --problem-python 2")).exits(0);
    assert_eq!(stated.result()["cases"][0]["judge_message"], "3");
    desk.sh("orak run --tests t three.py --problem-python 2").exits(2).stderr_has("--problem-python is for");
    desk.sh("orak run 9660 three.py --problem-python 2").exits(2).stderr_has("--problem-python is for");
}

#[test]
fn a_standard_that_is_not_the_first_shows_in_every_report_and_in_merged_shards() {
    need!("gcc", "python3");
    let desk = one_test();
    desk.put("old.c", "int puts(); int main() { int restrict = 0; puts(\"3\"); return restrict; }");
    let run = "orak run --tests t old.c";
    desk.sh(run).exits(0).stdout_has("guessed for old.c: its standard is gnu89").stdout_has("--std");
    // These find the build in the cache.
    desk.sh(&format!("{run} --shard 1/2 --json 1.json; {run} --shard 2/2 --json 2.json"));
    assert_eq!(guesses(&desk.json("merge 1.json 2.json")), ["old.c: its standard is gnu89"]);
    desk.sh("orak merge 1.json 2.json --html r.html > /dev/null; cat r.html")
        .stdout_has("its standard is gnu89");

    assert!(guesses(&desk.json("run --tests t old.c --std gnu89").exits(0)).is_empty());
    desk.json("run --tests t old.c --std c11").gives(&[("old.c", "CE", "")]);
    desk.sh(&format!("{run} --std c12")).exits(2).stderr_has("c12");
    desk.sh("orak run --tests t three.py --std c11").exits(2).stderr_has("--std does not apply");
    desk.sh("orak run --tests t --std c11 -- true").exits(2).stderr_has("a source that orak builds");
}

#[test]
fn the_class_to_start_can_be_named() {
    need!("javac", "python3");
    let desk = one_test();
    let class = |name: &str, number: u8| {
        format!("class {name} {{ public static void main(String[] a) {{ System.out.println({number}); }} }}")
    };
    desk.put("two.java", class("Test", 4) + &class("Work", 3));
    assert_eq!(
        guesses(&desk.json("run --tests t two.java").exits(1)),
        ["two.java: the class to start is Test"]
    );
    assert!(guesses(&desk.json("run --tests t two.java --main-class Work").exits(0)).is_empty());
    desk.sh("orak run --tests t two.java --main-class Other").exits(2).stderr_has("are Test, Work");
    desk.sh("orak run --tests t three.py --main-class Work")
        .exits(2)
        .stderr_has("--main-class does not apply");
}

#[test]
fn a_memory_error_that_no_measurement_shows_is_a_guess() {
    need!("python3");
    let desk = one_test();
    desk.put("huge.py", "bytearray(1 << 60)");
    let ran = desk.json("run --tests t huge.py").gives(&[("huge.py", "MLE", "")]);
    assert_eq!(guesses(&ran), ["huge.py: it ran out of memory"]);
    let ran =
        desk.json("run --tests t huge.py --no-crash-reports").gives(&[("huge.py", "RE", "MemoryError")]);
    assert!(guesses(&ran).is_empty());
}

#[test]
fn a_judges_crash_report_outranks_its_exit_code_unless_the_user_says_otherwise() {
    need!("python3");
    let desk = one_test();
    desk.put("judge.py", "print(1, flush=True)\nif input() != '2': raise RuntimeError('wrong')");
    let run = "run --interactor judge.py --test-set 0 --no-controls three.py";
    let ran = desk.json(run).gives(&[("three.py", "JE", "")]);
    assert_eq!(guesses(&ran), ["judge.py: it crashed, and did not reject"]);
    desk.json(&format!("{run} --no-crash-reports")).gives(&[("three.py", "WA", "wrong")]);
}

#[test]
fn a_stub_gets_the_pipes_that_it_uses() {
    need!("python3");
    let desk = Desk::new();
    desk.put(
        "t/problem.json",
        r#"{"name":"t","type":"Communication","time_limit":5,"memory_limit":256,"has_checker":false}"#,
    )
    .put("t/subtasks.json", r#"{"subtasks":{"all":{"index":0,"score":100}}}"#)
    .put("t/gen/data", "@subtask all\nmanual 1.in\n")
    .put("t/gen/manual/1.in", "7\n")
    .put("t/solutions.json", r#"{"right.py":{"verdict":"model_solution"}}"#)
    .put("t/solution/right.py", "def twice(n): return 2 * n\n")
    .put(
        "t/grader/manager.py",
        "import sys\nprint(input(), file=open(sys.argv[2], 'w'), flush=True)\n\
             print(int(open(sys.argv[1]).readline() == '14\\n'))",
    );
    let run = "run t t/solution/right.py";
    for (opening, way) in [
        ("# It once opened sys.argv[2].", "stdin and stdout"),
        (
            "print('starting', flush=True); _, a, b = sys.argv; sys.stdout = open(b, 'w'); sys.stdin = open(a)",
            "named pipes",
        ),
    ] {
        desk.put(
            "t/grader/py/grader.py",
            format!("import sys, t\n{opening}\nprint(t.twice(int(input())), flush=True)"),
        );
        assert_eq!(guesses(&desk.json(run).exits(0)), [format!("t: its stub talks through {way}")]);
    }
    assert!(guesses(&desk.json(&format!("{run} --user-io std_io")).exits(1)).is_empty());
}

#[test]
fn an_included_main_is_the_entry_point_under_pypy_too() {
    need!("python3", "pypy3");
    let desk = Desk::new();
    desk.put("p/problem.yaml", "name: p\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "driver\n");
    desk.put("p/include/python3/own/main.py", "print('driver')").put("mine.py", "print('mine')");
    for language in ["python", "pypy"] {
        desk.sh(&format!("orak run p mine.py --time-limit 5 --lang {language}")).exits(0);
    }
}
