//! What `check` asks of a package's own files, and the corners of the format's specification.

use crate::support::{Desk, list, text};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

/// A package with one test, whose input is 1 and whose answer is 2, and one accepted submission.
fn package(problem_yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", problem_yaml)
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "2\n");
    desk.put("p/submissions/accepted/two.py", "print(2)\n");
    desk
}

/// Python that spins until it has used this much CPU time, and then gives the answer.
fn slow(seconds: f64) -> String {
    format!("import time\nwhile time.process_time() < {seconds}: pass\nprint(2)\n")
}

#[test]
fn an_invalid_test_is_the_packages_fault() {
    need!("python3");
    let desk = package(&format!("{CURRENT}constants: {{least: 1}}\n"));
    desk.put(
        "p/input_validators/bounds.py",
        "import sys\nassert {{least}} <= int(input()) <= int(sys.argv[1]), 'out of bounds'\nsys.exit(42)\n",
    );
    desk.script("p/input_validators/plain/run", "#!/bin/sh\nexit $((42 + $#))\n");
    desk.put("p/data/secret/test_group.yaml", "input_validator_args: {bounds: [5]}\n");
    desk.put("p/data/invalid_input/0.in", "0\n").sh("orak check p").exits(0);

    desk.put("p/data/secret/9.in", "9\n").put("p/data/secret/9.ans", "2\n").sh("orak run p").exits(0);
    let report = desk
        .json("check p")
        .exits(3)
        .gives(&[("9.in", "JE", "out of bounds"), ("two.py", "AC", "")])
        .report();
    assert_eq!(
        (list(&report["results"]).len(), text(&report["results"][0]["submission"])),
        (2, "p/data/secret/9.in")
    );
    desk.put("p/data/secret/9.yaml", "input_validator_args: {bounds.py: [9]}\n").sh("orak check p").exits(0);

    desk.put("p/data/invalid_input/1.in", "1\n")
        .put("p/data/invalid_input/1.yaml", "input_validator_args: {bounds: [5]}");
    desk.sh("orak check p").exits(3).stdout_has("no input validator rejects it");
    desk.put("p/input_validators/a.ctd", "").put("p/input_validators/b.viva", "");
    desk.sh("orak check p")
        .exits(0)
        .stderr_has("Checktestdata is not supported")
        .stderr_has("VIVA is not supported");
}

#[test]
fn an_old_packages_python_2_is_recognised() {
    need!("python3", "python2");
    let desk = package(CURRENT);
    desk.put(
        "p/input_format_validators/v.py",
        "assert raw_input() == '1' and not __import__('sys').stdin.read()\nexit(42)\n",
    );
    desk.sh("orak check p").exits(0).never_says("warning");
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn a_sample_dialogue_is_held_to_the_interactor() {
    need!("python3");
    let desk = package(&format!("{CURRENT}type: Interactive\n"));
    desk.script(
        "p/output_validator/run",
        "#!/bin/sh\ncat $1\nread -r got\n[ \"$got\" = 2 ] && exit 42\nexit 43\n",
    );
    desk.put("p/data/sample/1.in", "1  7\n").put("p/data/sample/1.ans", "");
    for (dialogue, code, words) in [
        ("<1 7\n>2\n", 0, "1 as expected"),
        ("<1 7\n>3\n", 3, "the sample dialogue does not pass"),
        ("\n<1 8\n>2\n", 3, "line 2: the sample has `1 8`, and the interactor says `1 7`"),
        ("<1 7\n>2\n<bye\n", 3, "says nothing more"),
        (">2\n", 3, "after all that the sample has"),
        ("1 7\n", 3, "a line must start with"),
    ] {
        desk.put("p/data/sample/1.interaction", dialogue).sh("orak check p").exits(code).stdout_has(words);
    }
    desk.script(
        "p/output_validator/run",
        "#!/bin/sh\ndate +%N\nread -r got\n[ \"$got\" = 2 ] && exit 42\nexit 43\n",
    );
    desk.put("p/data/sample/1.interaction", "<5\n>2\n")
        .sh("orak check p")
        .exits(0)
        .stderr_has("differently each time");
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn check_warns_of_submissions_near_the_time_limit() {
    need!("python3");
    let limits = "{time_limit: 0.5, time_multipliers: {ac_to_time_limit: 2, time_limit_to_tle: 3}}";
    let desk = package(&format!("problem_format_version: 2025-09\nlimits: {limits}\n"));
    desk.put("p/submissions/time_limit_exceeded/far.py", slow(9.0))
        .sh("orak check p")
        .exits(0)
        .never_says("margin");
    desk.sh("rm p/submissions/*/far.py").exits(0);
    desk.put("p/submissions/time_limit_exceeded/near.py", slow(0.7))
        .put("p/submissions/accepted/near.py", slow(0.26));
    desk.sh("orak check p")
        .exits(0)
        .stderr_has("accepted/near.py misses the time margin")
        .stderr_has("exceeded/near.py misses the time margin: it must time out, but finishes within 1.5 s");
    desk.put(
        "p/submissions/submissions.yaml",
        "'{accepted, time_limit_exceeded}/near.py': {}\naccepted: {use_for_time_limit: false}",
    );
    desk.sh("rm -r p/submissions/time*; orak check p").exits(0).never_says("margin");
}

#[test]
fn the_users_flags_do_not_change_a_derived_time_limit() {
    need!("python3", "gcc");
    let desk = package("problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}\n");
    desk.put("p/submissions/accepted/two.py", format!("held = b'x' * 80_000_000\n{}", slow(0.3)))
        .c("mine", "puts(\"2\");");
    let limit = |flags: &str| {
        desk.json(&format!("run p mine --lang c {flags}")).exits(0).result()["limits"]["time_ms"].clone()
    };
    let first = limit("--memory-limit 32");
    assert!(first.as_u64().unwrap() >= 750, "{first}");
    assert_eq!(limit(""), first);
}

#[test]
fn arguments_stay_as_typed_and_constants_are_numbers() {
    need!("python3");
    let desk = package(
        "problem_format_version: '2025-09'\nlimits: {time_limit: '5'}\nconstants: {big: 1e9, word: no}\n",
    );
    desk.put(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [n, 0.10, 007, '{{big}}', '{{word}}']\n",
    );
    desk.script("p/output_validator/run", "#!/bin/sh\nshift 3\necho \"got $*.\" >&2\nexit 43\n");
    desk.sh("orak run p").exits(1).stdout_has("got n 0.10 007 1000000000.0 no.");
}

#[test]
fn names_that_the_format_forbids_count_as_absent() {
    need!("python3", "gcc");
    let desk = package("validation: custom\n");
    desk.put("p/.timelimit", "5").put("p/data/secret/1 (copy).in", "").put("p/data/secret/-old/1.in", "");
    for name in ["v/check.c", "v/check (old).c", "v.c~"] {
        desk.c(&format!("p/output_validators/{name}"), "return 42;");
    }
    desk.put("p/submissions/accepted/a b.py", "(").put("p/submissions/accepted/two.py~", "(");
    let ran = desk
        .json("check p --no-attacks")
        .exits(0)
        .stdout_has("1 (copy).in is ignored")
        .stdout_has("a b.py is ignored");
    assert_eq!(list(&ran.result()["cases"]).len(), 1);
}

#[test]
fn domjudge_packages_are_read_as_domjudge_does() {
    need!("python3", "gcc");
    let desk = package("");
    desk.put("p/.timelimit", "5")
        .put("p/domjudge-problem.ini", "timelimit_note = x\nTimeLimit = '7' ; slow\n");
    assert_eq!(
        desk.sh("rm p/problem.yaml; orak run p --json -").exits(0).result()["limits"]["time_ms"],
        7000
    );
    for (name, source, code) in [
        ("rejected/a.py", "# @EXPECTED_RESULTS@: TIMELIMIT\nexit(1)", 1),
        ("rejected/a.py", "# @expected_results@: wrong-answer, Run-Error\nexit(1)", 0),
        ("no_output/a.py", "", 0),
        ("no_output/a.py", "print(2)", 1),
        ("compiler_error/a.c", "x", 0),
        ("mixed/a.c", "/* @EXPECTED_RESULTS@: COMPILER-ERROR, CORRECT */ x", 0),
        ("mixed/a.c", "/* @EXPECTED_RESULTS@: CORRECT */ x", 1),
        ("mixed/a.c", "/* @EXPECTED_RESULTS@: SLOW */", 2),
    ] {
        let path = format!("p/submissions/{name}");
        desk.put(&path, source).sh("orak check p").exits(code).never_says("skipped");
        desk.sh(&format!("rm {path}")).exits(0);
    }
}

#[test]
fn use_for_time_limit_is_a_requirement_too() {
    need!("python3");
    let desk = package("problem_format_version: 2025-09\nlimits: {time_limit: 0.3}\n");
    desk.put("p/submissions/other/fast.py", "print(2)").put("p/submissions/other/slow.py", slow(9.0));
    for (fast, slow, code) in [("lower", "upper", 0), ("upper", "upper", 1), ("lower", "lower", 1)] {
        let rules = format!(
            "other/fast.py: {{use_for_time_limit: {fast}}}\nother/slow.py: {{use_for_time_limit: {slow}}}\nfast.py: {{}}"
        );
        desk.put("p/submissions/submissions.yaml", rules)
            .sh("orak check p")
            .exits(code)
            .stderr_has("`fast.py` matches no");
    }
}

#[test]
fn constants_and_braces_take_bounded_memory() {
    need!("python3");
    let desk = package(&format!("{CURRENT}constants: {{a: '{{{{b}}}}', b: {}}}\n", "x".repeat(100_000)));
    desk.put("p/submissions/accepted/two.py", "print(len('{{a}}') - 3)").sh("orak check p").exits(0);
    desk.put("p/submissions/submissions.yaml", format!("'{}': {{}}", "{a,b}".repeat(100)))
        .sh("orak check p")
        .exits(0);
    desk.put("p/submissions/accepted/two.py", "{{b}}".repeat(100_000))
        .sh("orak check p")
        .exits(2)
        .stderr_has("constants add");
    desk.put("p/submissions/submissions.yaml", "\n'a/{b': {}")
        .sh("orak check p")
        .exits(2)
        .stderr_has("line 2: the pattern's");
}

#[test]
fn the_headline_is_the_line_of_the_message_that_says_something() {
    let desk = package(CURRENT);
    for message in [r"bad digit\n^~~~", r"bad digit\n12x4\n  ^", r"read 3 words\nbad digit\n-----"] {
        desk.script(
            "p/output_validator/run",
            &format!("#!/bin/sh\nprintf '{message}\\n' > $3judgemessage.txt\nexit 43\n"),
        );
        let result = desk.json("run p -- true").exits(1).result();
        assert_eq!(text(&result["message"]).lines().next(), Some("the validator rejected it: bad digit"));
    }
}

#[test]
fn an_invalid_answer_is_the_packages_fault() {
    need!("python3");
    let desk = package(CURRENT);
    desk.script(
        "p/answer_validators/v/run",
        "#!/bin/sh\n[ \"$(cat \"$1\" -)\" = \"1\n$2\" ] && exit 42\nexit 43\n",
    );
    desk.put("p/data/secret/1.yaml", "answer_validator_args: ['2']").sh("orak check p").exits(0);
    desk.put("p/data/secret/1.yaml", "answer_validator_args: ['3']");
    desk.json("check p").exits(3).gives(&[("1.ans", "JE", "the answer validator v does not accept it")]);
}

#[test]
fn a_packages_own_python_runs_under_pypy() {
    need!("python3", "pypy3");
    let desk = package(CURRENT);
    let says_its_python = "import sys\nprint(sys.implementation.name)\n";
    desk.put("p/generators/g.py", says_its_python).put("mine.py", says_its_python);
    desk.put("p/generators/generators.yaml", "data: {secret: {data: {'1': {generate: g.py, ans: pypy}}}}");
    desk.put("p/submissions/accepted/two.py", says_its_python).put("echo.py", "print(input())\n");
    desk.sh("orak check p").exits(0);
    desk.json("run p mine.py echo.py").gives(&[("mine.py", "WA", "cpython"), ("echo.py", "AC", "")]);
    desk.sh("orak run p --lang python").exits(1).stdout_has("cpython");
}

#[test]
fn a_submission_writes_files_only_where_that_is_allowed() {
    need!("python3");
    let desk = package(CURRENT);
    desk.put("a.py", "open('note', 'w').close()\nprint(2)\n");
    desk.json("run p a.py").exits(1).gives(&[("a.py", "RE", "allow_file_writing")]);
    desk.put("p/problem.yaml", format!("{CURRENT}allow_file_writing: true\n")).sh("orak run p a.py").exits(0);
}
