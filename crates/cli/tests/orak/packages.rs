//! ICPC packages. Those in `fixtures/packages` cover the ordinary course; these are the edges.

use crate::support::{Desk, text};

fn package(name: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(&format!("packages/{name}"), "p");
    desk
}

#[test]
fn a_broken_or_unsupported_package_is_refused_by_name() {
    need!("gcc");
    for (file, contents, words) in [
        ("problem.yaml", "name: x\nlimits:\n  memory: lots\n", "p/problem.yaml: line 3:"),
        ("problem.yaml", "name: x\nlimits:\n  time_limt: 2\n", "line 3: unknown field `time_limt`"),
        ("problem.yaml", "name: x\nlimits:\n  memory: 0\n", "line 3: a limit must be above 0"),
        ("problem.yaml", "name: x\nsource: [a\nlicense: b\n", "p/problem.yaml: line "),
        ("problem.yaml", "name: x\nproblem_format_version: 2031-01\n", "line 2: format version `2031-01`"),
        ("problem.yaml", "name: x\ntype: submit-answer\n", "line 2: type `submit-answer` is not supported"),
        ("problem.yaml", "validation: custom interactive\n", "needs an output validator"),
        ("problem.yaml", "validator_flags: sloppy\n", "no flag `sloppy`"),
        ("data/secret/testdata.yaml", "grading: custom\n", "custom graders are not supported"),
        ("data/secret/1.files/a", "", "files for the submission to read are not supported"),
        ("data/secret/9.in", "", "9.in has no .ans file"),
        ("submissions/acepted/a.c", "", "did you mean `accepted`?"),
    ] {
        package("halve").put(&format!("p/{file}"), contents).sh("orak check p").exits(2).stderr_has(words);
    }
}

#[test]
fn the_time_limit_is_stated_or_derived() {
    need!("gcc");
    let desk = package("halve");
    let limit = || {
        desk.json("run p p/submissions/accepted/halve.c").exits(0).result()["limits"]["time_ms"]
            .as_u64()
            .unwrap()
    };
    let line = "orak run p p/submissions/accepted/halve.c";
    desk.sh(line)
        .exits(0)
        .stderr_has("states no time limit, so orak first times")
        .stderr_has("--time-limit skips this");
    desk.sh(line).exits(0).stderr_has("the time limit of p is 1 s, derived").never_says("first times");
    assert_eq!(limit(), 1000);
    desk.put(
        "p/submissions/accepted/slow.c",
        desk.read("p/submissions/accepted/halve.c")
            .replace("    scanf", "    while (clock() < 250000) {}\n    scanf")
            .replace("#include", "#include <time.h>\n#include"),
    );
    assert_eq!(limit(), 2000);
    desk.put("p/.timelimit", "2.5\n");
    assert_eq!(limit(), 2500);
    desk.sh("rm -r p/.timelimit p/submissions; orak run p -- true").exits(2).stderr_has("--time-limit");
}

#[test]
fn each_version_has_its_own_rules_for_the_folders() {
    need!("gcc");
    let desk = package("halve");
    // Wrong on the sample, and asleep on the rest.
    desk.c("p/submissions/time_limit_exceeded/mixed.c", "if (getchar() != '5') pause();")
        .put("p/submissions/accepted/other.hs", "");
    desk.sh("orak check p").exits(0).stdout_has("no recipe for `.hs` files");
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\n")
        .put("p/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 1e-3]");
    desk.sh("orak check p").exits(1).stdout_has("sample/1 got WA, where only AC or TLE is permitted");
    desk.put("p/submissions/submissions.yaml", "time_limit_exceeded:\n  permitted: [AC, WA, TLE]\n")
        .sh("orak check p")
        .exits(0);
    desk.put("p/submissions/submissions.yaml", "time_limit_exceeded:\n  permitted: [AC, WA, TLE]\n'*/{mixed,x}.c':\n  sample:\n    required: [TLE]\n");
    desk.sh("orak check p").exits(1).stdout_has("no case in sample got TLE");
}

#[test]
fn a_failure_in_a_package_is_shown_replayed_and_repeated() {
    need!("gcc", "g++");
    for (name, wrong, right, words) in [
        ("guess", "wrong_answer/counts_up.c", "accepted/bisect.c", "out of guesses"),
        ("halve", "wrong_answer/rounds_down.c", "accepted/halve.c", "expected `2.5`"),
        ("courier", "wrong_answer/forgets.c", "accepted/shifts.c", "this was in pass 2"),
    ] {
        let desk = package(name);
        let result = desk
            .put("a.c", desk.read(&format!("p/submissions/{wrong}")))
            .json("run p a.c")
            .exits(1)
            .stdout_has(words)
            .result();
        desk.sh(text(&result["commands"]["show"])).exits(0).stdout_has(words);
        desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has(words);
        desk.put("a.c", desk.read(&format!("p/submissions/{right}")))
            .sh(text(&result["commands"]["repeat"]))
            .exits(0);
    }
}

#[test]
fn a_validator_may_not_ask_for_more_passes_than_allowed() {
    let desk = package("courier");
    desk.sh("rm p/output_validator/*").exits(0);
    desk.script("p/output_validator/run", "#!/bin/sh\necho again > \"$3\"nextpass.in\nexit 42\n")
        .sh("orak run p -- true")
        .exits(3)
        .stdout_has("more passes");
}
