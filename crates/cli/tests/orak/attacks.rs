//! `check` attacks a problem's own programs, and says how strong its tests are.

use serde_json::{Value, json};

use crate::support::{Desk, Ran, list, text, without_measurements};

/// Asks for the place of the 1 among n hidden bits. `? i` shows a bit, at most n times, and `! i` answers.
const INTERACTOR: &str = r#"
    int n, one, bits[100] = {0};
    long long i;
    char kind;
    fscanf(fopen(argv[1], "r"), "%d %d", &n, &one);
    bits[one] = 1;
    printf("%d\n", n);
    for (int asked = 0; fflush(stdout), scanf(" %c %lld", &kind, &i) == 2; asked++) {
        if (i < 1 || i > n) return 43;
        if (kind == '!') return bits[i] && scanf(" %c", &kind) != 1 ? 42 : 43;
        if (kind != '?' || asked == n + 2) return 43;
        printf("%d\n", bits[i]);
    }
    return 43;"#;

const SOLUTION: &str = r#"
    int n, bit = 0, i = 0;
    scanf("%d", &n);
    while (!bit) printf("? %d\n", ++i), fflush(stdout), scanf("%d", &bit);
    printf("! %d\n", i);"#;

const TOOL: &str = "import subprocess, sys
assert sys.argv[1] == '-f'
n, one = map(int, open(sys.argv[2]).read().split())
with subprocess.Popen(sys.argv[3:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as solution:
    print(n, file=solution.stdin)
    for _ in range(n + 3):
        kind, i = solution.stdout.readline().split()
        assert kind in '?!' and 1 <= int(i) <= n
        if kind == '!':
            sys.exit(int(i) != one)
        print(int(int(i) == one), file=solution.stdin)
sys.exit('too many questions')
";

/// Each of `patches` replaces a part of the interactor.
pub(crate) fn package(patches: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let interactor = patches.iter().fold(INTERACTOR.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    });
    desk.put(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 5}\n",
    )
    .c("p/output_validator/judge.c", &interactor)
    .c("p/submissions/accepted/walk.c", SOLUTION);
    for (name, input) in [("sample/1", "3 2\n"), ("secret/1", "5 1\n"), ("secret/2", "9 9\n")] {
        desk.put(&format!("p/data/{name}.in"), input).put(&format!("p/data/{name}.ans"), "");
    }
    desk
}

pub(crate) const NO_RANGE_CHECK: (&str, &str) =
    ("if (i < 1 || i > n) return 43;", "assert(1 <= i && i <= n);");

fn findings(ran: &Ran) -> Vec<Value> {
    let report = ran.report();
    list(&report["attacks"]).iter().flat_map(|attack| list(&attack["findings"]).to_vec()).collect()
}

#[track_caller]
fn only_finding(ran: &Ran, kind: &str, words: &str) -> Value {
    let found = findings(ran);
    assert!(found.len() == 1 && found[0]["kind"] == kind, "{}", ran.err);
    assert!(text(&found[0]["message"]).contains(words), "{}", ran.err);
    found[0].clone()
}

#[test]
fn a_sound_package_has_no_finding_and_its_limit_on_questions_is_measured() {
    need!("gcc", "python3");
    let desk = package(&[]);
    let ran =
        desk.put("p/attachments/testing_tool.py", TOOL).json("check p").exits(0).never_says("warning in");
    let report = ran.report();
    let tried: Vec<_> = list(&report["attacks"])
        .iter()
        .map(|own| (text(&own["role"]), own["changes"].as_u64() > Some(5)))
        .collect();
    assert_eq!(tried, [("interactor", true), ("testing tool", true)]);
    ran.stderr_has("walk.c sends 10 lines on secret/2, and may ask 2 more questions")
        .stderr_has("% of the time");
}

#[test]
fn a_shard_attacks_a_scoring_judge_and_wants_no_score_from_its_testing_tool() {
    need!("gcc", "python3");
    let scores = r#"char path[4096]; sprintf(path, "%s/score.txt", argv[3]);
        if (kind == '!' && bits[i]) fputs("7", fopen(path, "w"));
        if (kind == '!')"#;
    let desk = package(&[("if (kind == '!')", scores)]);
    desk.put("p/problem.yaml", "type: scoring\nvalidation: custom interactive score\n")
        .put("p/attachments/testing_tool.py", TOOL)
        .put("p/submissions/submissions.yaml", "accepted/walk.c: {score: 14}\n");
    desk.sh("mkdir p/output_validators; mv p/output_validator p/output_validators").exits(0);
    let report = desk.json("check p --time-limit 5 --shard 1/2").exits(0).never_says("warning in").report();
    let roles: Vec<_> = list(&report["attacks"]).iter().map(|own| text(&own["role"])).collect();
    assert_eq!(roles, ["interactor", "testing tool"]);
    desk.sh("mv p/submissions/accepted p/submissions/wrong_answer; rm p/submissions/submissions.yaml")
        .exits(0);
    desk.c("p/submissions/wrong_answer/walk.c", "")
        .sh("orak check p --time-limit 5")
        .stderr_has("was not attacked");
}

#[test]
fn a_crash_fails_the_check_once_with_a_short_dialogue_that_replays() {
    need!("gcc");
    let desk = package(&[NO_RANGE_CHECK]);
    let ran = desk
        .json("check p --junit r.xml --markdown r.md")
        .exits(3)
        .stderr_has("1 as expected, 1 fault in the judging.");
    let found = only_finding(
        &ran,
        "crash",
        "the interactor crashes on a contestant that prints `2147483647` for `1`",
    );
    assert_eq!(found["evidence"]["dialogue"][0]["contestant"]["text"], "? 2147483647\n");
    desk.sh(text(&found["replay"])).exits(3).stdout_has("SIGABRT").never_says("differs");
    assert!(desk.read("r.xml").contains("<error message=\"the interactor crashes"));
    assert!(desk.read("r.md").contains("the interactor crashes"));
    desk.sh("GITHUB_ACTIONS=true orak check p")
        .stdout_has("::error file=p/output_validator,title=fault in p::");

    let attacks = |flags: &str| without_measurements(desk.json(flags).exits(3).report()["attacks"].take());
    desk.sh("orak check p --shard 1/2 --json 1.json; orak check p --shard 2/2 --json 2.json").exits(0);
    assert_eq!(attacks("merge 1.json 2.json"), attacks("check p -j1"));
    assert!(desk.json("check p --no-attacks").exits(0).report()["attacks"].is_null());
}

#[test]
fn each_kind_of_fault_is_found() {
    need!("gcc");
    let ending = "    }\n    return 43;";
    for (patch, code, kind, words) in [
        ((ending, "    }\n    return 42;"), 3, "accepts_silence", "accepts a contestant that prints nothing"),
        (
            (ending, "    }\n    if (feof(stdin)) pause();\n    return 43;"),
            3,
            "hang",
            "hangs on a contestant that prints nothing",
        ),
        (
            (
                "kind != '?' || asked == n + 2) return 43;",
                "kind != '?') return 43;\nif (asked > 6 + n) abort();",
            ),
            3,
            "crash",
            "repeats `? 1` 12 more times",
        ),
        ((" || asked == n + 2", ""), 0, "accepts_change", "repeats `? 1` 2000 more times"),
        (
            (
                "kind != '?' || asked == n + 2) return 43;",
                "kind != '?') return 43;\nif (asked == n + 2) return 42;",
            ),
            0,
            "accepts_change",
            "prints `? 1` 8 times, and ends",
        ),
        (("bits[i] && scanf", "scanf"), 0, "accepts_change", "accepts an answer that is one off"),
        ((" && scanf(\" %c\", &kind) != 1", ""), 0, "accepts_change", "prints `banana` after the end"),
    ] {
        only_finding(&package(&[patch]).json("check p").exits(code), kind, words);
    }
}

#[test]
fn silence_that_is_right_on_one_test_is_only_a_warning() {
    need!("gcc");
    let desk = package(&[("    }\n    return 43;", "    }\n    return one == 1 ? 42 : 43;")]);
    only_finding(&desk.json("check p").exits(0), "accepts_silence", "it rejects silence on other tests");
}

#[test]
fn a_short_judge_is_attacked_and_its_finding_replays() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let judge = "import random\nn = random.randint(1, 9)\nprint(n)\nplace = int(input())\nassert place >= 0 and list(range(n))[place] == 0\n";
    desk.put("first/judge.py", judge).c("first/accepted/zero.c", "puts(\"0\");");
    let found = only_finding(&desk.json("check first").exits(3), "crash", "IndexError");
    desk.sh(text(&found["replay"])).exits(3).stdout_has("IndexError").never_says("differs");
}

#[test]
fn a_checker_that_lets_nan_pass_is_suspicious_and_one_that_trips_is_at_fault() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "0.5\n")
        .c("p/submissions/accepted/half.c", "puts(\"0.5\");");
    let checker =
        r#"double x; char rest; return scanf("%lf %c", &x, &rest) != 1 || x < 0.4 || x > 0.6 ? 43 : 42;"#;
    let ran = desk.c("p/output_validator/check.c", checker).json("check p").exits(0);
    only_finding(&ran, "accepts_change", "prints `nan` for `0.5`");

    // Only the end of the output gets past the `except`, and a contest's system does not excuse that.
    let checker = "try: x = float(input())\nexcept ValueError: exit(43)\nexit(42 if x == 0.5 and not open(0).read() else 43)\n";
    desk.sh("rm p/output_validator/check.c").exits(0);
    let ran = desk.put("p/output_validator/check.py", checker).json("check p").exits(3);
    assert!(
        findings(&ran)
            .iter()
            .any(|found| found["kind"] == "crash" && text(&found["message"]).contains("EOFError"))
    );
}

#[test]
fn input_validators_get_damaged_tests() {
    need!("gcc");
    let desk = package(&[]);
    let ran = desk.c("p/input_validators/v.c", "return 42;").json("check p").exits(3);
    let found = only_finding(&ran, "accepts_everything", "such as a test that is only `banana`");
    assert_eq!(desk.read(text(&found["saved"])), "banana\n");

    let validator = |bound: &str| {
        format!(
            r#"long long n, one; char rest; return scanf("%lld %lld %c", &n, &one, &rest) == 2 && 1 <= one && one <= n {bound} ? 42 : 43;"#
        )
    };
    let ran = desk.c("p/input_validators/v.c", &validator("")).json("check p").exits(0);
    only_finding(&ran, "accepts_change", "accepts a test that has `2147483647` for `3` in line 1");
    desk.c("p/input_validators/v.c", &validator("&& n < 100"))
        .json("check p")
        .exits(0)
        .never_says("warning in");
    // The one that cannot run may be the strict one.
    desk.c("p/input_validators/v.c", "return 42;")
        .put("p/input_validators/v.ctd", "")
        .sh("orak check p")
        .exits(0);
}

#[test]
fn the_testing_tool_is_held_to_the_interactor() {
    need!("gcc", "python3");
    let desk = package(&[]);
    for (old, new, code, kind, words) in [
        ("import subprocess,", "import (subprocess", 3, "does_not_run", "does not build"),
        ("== '-f'", "== '--file'", 0, "does_not_run", "it starts no solution on `sample/1`"),
        ("!= one", "== one", 0, "disagrees", "gives WA to p/submissions/accepted/walk.c"),
        ("range(n + 3)", "range(9999)", 0, "disagrees", "accepts a contestant that repeats `? 1`"),
    ] {
        desk.put("p/attachments/testing_tool.py", TOOL.replace(old, new));
        only_finding(&desk.json("check p").exits(code), kind, words);
    }
}

#[test]
fn weak_tests_are_named_and_a_generator_beats_a_survivor() {
    need!("gcc", "python3");
    let desk = package(&[]);
    let giving_up_at = |place: u8| SOLUTION.replace("while (!bit)", &format!("while (!bit && i < {place})"));
    desk.c("p/submissions/wrong_answer/eight.c", &giving_up_at(8))
        .c("p/submissions/wrong_answer/twelve.c", &giving_up_at(12))
        .put("p/data/secret/3.in", "5 1\n")
        .put("p/data/secret/3.ans", "")
        .put("gen.py", "import random\nn = random.randint(1, 50)\nprint(n, random.randint(1, n))\n");
    let ran = desk
        .json("check p --generator gen.py")
        .exits(1)
        .stderr_has("a generated test beats p/submissions/wrong_answer/twelve.c with WA");
    let strength = &ran.report()["strength"][0];
    assert_eq!(strength["equal_tests"], json!([["secret/1", "secret/3"]]));
    assert_eq!(
        strength["caught_once"],
        json!([{"submission": "p/submissions/wrong_answer/eight.c", "case": "secret/2"}])
    );
    let input = desk.read(text(&strength["survivors"][0]["input"]));
    assert_eq!(input, "13 13\n");
    desk.put("p/data/secret/3.in", input)
        .sh("orak check p --generator gen.py")
        .exits(0)
        .stderr_has("nothing to do");

    desk.put("p/data/secret/3.in", "5 2\n").put("gen.py", "print(3, 0)\n");
    desk.sh("orak check p --generator gen.py")
        .exits(1)
        .stdout_has("the search against")
        .never_says("test beats");
    desk.put("gen.py", "(").sh("orak check p --generator gen.py").exits(2).stderr_has("does not build");
}
