//! Problems with scores: groups, graders, included files, and what shards and reports make of them.

use serde_json::{Value, json};

use crate::support::{Desk, list, text, without_measurements};

/// Accepts an output equal to the answer. Any later words go to the feedback file that the first of them names.
const VALIDATOR: &str = "#!/bin/sh\nread -r got file value\n[ -n \"$file\" ] && echo \"$value\" > \"$3$file\"\n\
    [ \"$got\" = \"$(cat \"$2\")\" ] && exit 42\nexit 43\n";

/// Adds tests whose answer is their input.
fn add_tests(desk: &Desk, group: &str, numbers: &[u32]) {
    for number in numbers {
        for extension in ["in", "ans"] {
            desk.put(&format!("p/data/{group}/{number}.{extension}"), format!("{number}\n"));
        }
    }
}

/// A contestant that runs this Python with the test's number in `n`.
fn contestant(desk: &Desk, name: &str, body: &str) {
    desk.put(name, format!("n = int(input())\n{body}\n"));
}

/// Three subtasks of 20, 30 and 50 points, with the tests 1-2, 3-4 and 5-6.
fn legacy() -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "type: scoring\n").put("p/.timelimit", "5\n");
    desk.put("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n");
    desk.put("p/data/sample/testdata.yaml", "range: 0 0\naccept_score: 0\ngrader_flags: first_error\n");
    desk.put("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    add_tests(&desk, "sample", &[0]);
    for (group, points, tests) in [("a", 20, [1, 2]), ("b", 30, [3, 4]), ("c", 50, [5, 6])] {
        let settings =
            format!("on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n");
        desk.put(&format!("p/data/secret/{group}/testdata.yaml"), settings);
        add_tests(&desk, &format!("secret/{group}"), &tests);
    }
    desk
}

/// As [`legacy`], in 2025-09: `a` is pass-fail, `b` takes the minimum, and `c` the sum if `a` passes.
fn current() -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n");
    desk.script("p/output_validator/run", VALIDATOR);
    add_tests(&desk, "sample", &[0]);
    for (group, settings, tests) in [
        ("a", "max_score: 20", [1, 2]),
        ("b", "max_score: 30\nscore_aggregation: min", [3, 4]),
        ("c", "max_score: 50\nscore_aggregation: sum\nrequire_pass: secret/a", [5, 6]),
    ] {
        desk.put(&format!("p/data/secret/{group}/test_group.yaml"), settings);
        add_tests(&desk, &format!("secret/{group}"), &tests);
    }
    desk
}

/// Each subtask as `name verdict score`.
fn subtasks(result: &Value) -> Vec<String> {
    let subtask = |group: &Value| {
        let name = text(&group["name"]).strip_prefix("secret/")?;
        Some(format!("{name} {} {}", text(&group["verdict"]), group["score"].as_f64()?))
    };
    list(&result["groups"]).iter().filter_map(subtask).collect()
}

fn played(result: &Value) -> Vec<&str> {
    list(&result["cases"]).iter().map(|case| text(&case["name"]).rsplit('/').next().unwrap()).collect()
}

#[test]
fn a_group_stops_at_its_first_failure_and_the_others_go_on() {
    need!("python3");
    let desk = legacy();
    contestant(&desk, "a.py", "print(-1 if n == 3 else n)");
    for jobs in [1, 4] {
        let result = desk.json(&format!("run p a.py --jobs {jobs}")).exits(1).result();
        assert_eq!(played(&result), ["0", "1", "2", "3", "5", "6"]);
        assert_eq!(subtasks(&result), ["a AC 20", "b WA 0", "c AC 50"]);
        let whole = ["verdict", "score", "max_score", "complete"].map(|key| result[key].clone());
        assert_eq!(whole, [json!("WA"), json!(70.0), json!(100.0), json!(true)]);
    }
    let result = desk.json("run p a.py --keep-going").exits(1).result();
    assert_eq!((played(&result).len(), &result["score"]), (7, &json!(70.0)));

    let ran = desk.sh("orak run p a.py --junit j.xml").exits(1).stdout_has("partial score 70/100");
    let rows: Vec<Vec<&str>> = ran.out.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.contains(&vec!["p", "sample", "a", "b", "c", "score"]), "{}", ran.out);
    assert!(rows.contains(&vec!["a.py", "AC", "20", "WA", "50", "70"]), "{}", ran.out);
    assert!(desk.read("j.xml").contains(r#"<property name="score" value="70"/>"#));

    let part = desk.json("run p a.py --case 'secret/c/*'").exits(0).result();
    assert_eq!((subtasks(&part), &part["score"]), (vec!["c AC 50".into()], &Value::Null));
}

#[test]
fn scores_and_multipliers_follow_2025_09() {
    need!("python3");
    let desk = current();
    for (body, code, score, groups) in [
        ("print(n)", 0, 100.0, ["a AC 20", "b AC 30", "c AC 50"]),
        (
            "print(n, 'score_multiplier.txt 0.5' * (n in (0, 4, 5)))",
            1,
            72.5,
            ["a AC 20", "b AC 15", "c AC 37.5"],
        ),
        ("print(n, 'score.txt 7' * (n in (3, 6)))", 1, 59.0, ["a AC 20", "b AC 7", "c AC 32"]),
        ("print(-1 if n in (0, 5) else n)", 1, 75.0, ["a AC 20", "b AC 30", "c WA 25"]),
        ("print(-1 if n == 1 else n)", 1, 30.0, ["a WA 0", "b AC 30", "c WA 0"]),
    ] {
        contestant(&desk, "a.py", body);
        let result = desk.json("run p a.py").exits(code).result();
        assert_eq!(
            (result["score"].as_f64(), subtasks(&result)),
            (Some(score), groups.map(Into::into).into())
        );
    }
    assert_eq!(played(&desk.json("run p a.py").result()), ["0", "1", "3", "4"]);
}

#[test]
fn a_score_that_breaks_the_rules_is_the_validators_fault() {
    need!("python3");
    let desk = current();
    for (body, words) in [
        ("print(n, 'score.txt 1' * (n == 1))", "a test in a pass-fail group"),
        ("print(n, 'score.txt 26' * (n == 6))", "it gave 26, and the most is 25"),
        ("print(n, 'score_multiplier.txt 1.5' * (n == 3))", "it gave 1.5, and the most is 1"),
        ("print(n, 'score.txt nan' * (n == 3))", "score.txt holds `nan`"),
        ("print(-1, 'score.txt 0') if n == 3 else print(n)", "it rejected, and yet gave a score"),
        ("print(-1 if n == 3 else n, 'score.txt -1' * (n == 6))", "it gave -1"),
    ] {
        contestant(&desk, "a.py", body);
        assert_eq!(desk.json("run p a.py").exits(3).stdout_has(words).result()["verdict"], "JE");
    }
    contestant(&desk, "a.py", "print(n)");
    desk.put("p/data/secret/test_group.yaml", "max_score: 90")
        .sh("orak run p a.py")
        .exits(3)
        .stdout_has("maximum of 90");
}

#[test]
fn an_unbounded_score_is_summed_and_is_never_partial() {
    need!("python3");
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n");
    desk.script("p/output_validator/run", VALIDATOR)
        .put("p/data/secret/test_group.yaml", "max_score: unbounded");
    add_tests(&desk, "secret", &[1, 2]);
    add_tests(&desk, "secret/more", &[3]);
    contestant(&desk, "a.py", "print(n, 'score.txt', n * 1000)");
    let result = desk.json("run p a.py").exits(0).result();
    assert_eq!([&result["score"], &result["cases"][1]["score"]], [6000.0, 2000.0]);
    assert!(result.get("max_score").is_none());
    contestant(&desk, "a.py", "print(n)");
    desk.sh("orak run p a.py").exits(3).stdout_has("accepted without giving a score");
}

/// [`legacy`], where `c` has a grader that gives its argument less the largest of the tests' own scores.
fn with_grader() -> Desk {
    let desk = legacy();
    desk.put("p/problem.yaml", "type: scoring\nvalidation: custom\n")
        .script("p/output_validators/v/run", VALIDATOR);
    desk.put("p/data/secret/c/testdata.yaml", "grading: custom\ngrader_flags: 50\nrange: 0 50\n").put(
        "p/graders/queries.py",
        "import sys\nwords = sys.stdin.read().split()\nprint(max(words[::2]), int(sys.argv[1]) - max(map(float, words[1::2])))",
    );
    contestant(&desk, "a.py", "print(-1 if n == 1 else n, f'score.txt {n}' * (n > 4))");
    desk
}

#[test]
fn a_custom_grader_scores_its_groups() {
    need!("python3");
    let desk = with_grader();
    assert_eq!(subtasks(&desk.json("run p a.py").exits(1).result()), ["a WA 0", "b AC 30", "c AC 44"]);
    for (grader, words) in
        [("print('fine')", "it printed `fine`"), ("exit(4)", "code 4"), ("print('AC 51')", "51")]
    {
        desk.put("p/graders/queries.py", grader)
            .sh("orak run p a.py")
            .exits(3)
            .stdout_has("secret/c")
            .stdout_has(words);
    }
    desk.sh("rm -r p/graders; orak run p a.py").exits(2).stderr_has("graders");
}

#[test]
fn merged_shards_give_the_same_scores() {
    need!("python3");
    for desk in [with_grader(), current()] {
        contestant(&desk, "b.py", "print(-1 if n in (2, 3) else n)");
        contestant(&desk, "c.py", "print(n, 'score.txt 3' * (n == 5))");
        let whole = desk.json("run p b.py c.py").exits(1).report();
        for shard in 1..=3 {
            let part = desk.json(&format!("run p b.py c.py --shard {shard}/3"));
            assert!(part.report()["results"][1]["score"].is_null());
            desk.put(&format!("{shard}.json"), part.out);
        }
        let merged = desk.json("merge 1.json 2.json 3.json").exits(1).report();
        assert_eq!(
            without_measurements(merged["results"].clone()),
            without_measurements(whole["results"].clone())
        );
    }
}

#[test]
fn a_linked_test_is_played_once_and_scores_in_each_group() {
    need!("python3");
    let desk = legacy();
    desk.sh("cd p/data/secret && ln -s ../a/1.in ../a/1.ans ../b/3.in ../b/3.ans c").exits(0);
    contestant(&desk, "a.py", "print(n)");
    let ran = desk.sh("orak run p a.py -v --json r.json").exits(0);
    let result: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    assert_eq!(played(&result["results"][0]), ["0", "1", "2", "3", "4", "1", "3", "5", "6"]);
    assert_eq!(result["results"][0]["cases"][5]["score"], 50.0);
    assert_eq!((ran.out + &ran.err).lines().filter(|line| line.trim() == "> 1").count(), 1);

    // Test 4 is not reached in its own group, so it is first played under its second name.
    desk.sh("cd p/data/secret && rm c/3.* && ln -s ../b/4.in ../b/4.ans c").exits(0);
    contestant(&desk, "a.py", "print(-1 if n in (3, 4) else n)");
    assert_eq!(subtasks(&desk.json("run p a.py").exits(1).result()), ["a AC 20", "b WA 0", "c WA 0"]);
}

#[test]
fn included_files_are_built_with_each_submission() {
    need!("python3", "gcc");
    let desk = legacy();
    desk.put("p/include/c/api.h", "int solve(int);\n");
    desk.c(
        "p/include/c/driver.c",
        "#include \"api.h\"\nMAIN int n; scanf(\"%d\", &n); printf(\"%d\", solve(n));",
    );
    desk.put("main.c", "#include \"api.h\"\nint solve(int n) { return n; }\n");
    desk.put("p/include/default/zero.py", "ZERO = 0\n");
    desk.put(
        "p/include/python3/main.py",
        "from mine import solve\nfrom zero import ZERO\nprint(solve(int(input())) + ZERO)",
    );
    desk.put("mine.py", "def solve(n): return n\n");
    desk.json("run p main.c mine.py").exits(0).gives(&[("main.c", "AC", ""), ("mine.py", "AC", "")]);
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn check_holds_legacy_submissions_to_their_folders_and_grades() {
    need!("python3");
    let partly = "print(-1 if n == 3 else n)";
    for (name, body, code, words) in [
        ("accepted/a.py", "print(n)", 0, "1 as expected"),
        ("accepted/a.py", partly, 1, "secret/b/3 got WA"),
        ("partially_accepted/a.py", partly, 0, "1 as expected"),
        ("partially_accepted/a.py", "print(n)", 1, "the full score"),
        ("partially_accepted/a.py", "print(-1)", 1, "WA as a whole"),
        (
            "partially_accepted/a.py",
            "# @EXPECTED_GRADES@ AC WA AC\nprint(-1 if n == 3 else n)",
            0,
            "1 as expected",
        ),
        (
            "partially_accepted/a.py",
            "# @EXPECTED_GRADES@ AC TLE AC\nprint(-1 if n == 3 else n)",
            1,
            "secret/b got WA",
        ),
        ("wrong_answer/a.py", "print(1 // (n - 5))", 0, "1 as expected"),
        ("wrong_answer/a.py", "print(n)", 1, "no case got WA"),
    ] {
        let desk = legacy();
        contestant(&desk, &format!("p/submissions/{name}"), body);
        desk.sh("orak check p").exits(code).stdout_has(words);
    }
    for (name, body, warning) in [
        ("accepted/a.py", "print(n or -1)", "fails sample/0"),
        ("partially_accepted/a.py", "# @EXPECTED_GRADES@ AC\nprint(-1 if n == 3 else n)", "has 3 groups"),
    ] {
        let desk = legacy();
        contestant(&desk, &format!("p/submissions/{name}"), body);
        desk.sh("orak check p").exits(0).stderr_has(warning);
    }
}

#[test]
fn check_holds_submissions_to_the_scores_in_submissions_yaml() {
    need!("python3");
    let desk = current();
    contestant(&desk, "p/submissions/some/a.py", "print(-1 if n == 5 else n)");
    for (rules, code, words) in [
        ("score: 75", 0, "1 as expected"),
        ("score: [70, '80']\n  secret/c: {score: 25}", 0, "1 as expected"),
        ("score: [80, 90]", 1, "scored 75, not from 80 to 90"),
        ("secret/{a,b}: {score: 20}", 1, "secret/b scored 30, not 20"),
        ("secret/x: {score: 20}", 1, "no group matches"),
    ] {
        desk.put("p/submissions/submissions.yaml", format!("some/a.py:\n  {rules}\n"));
        desk.sh("orak check p").exits(code).stdout_has(words);
    }
}

#[test]
fn faulty_scoring_settings_are_refused_with_their_place() {
    for (desk, file, contents, words) in [
        (
            current(),
            "secret/b/test_group.yaml",
            "max_score: 30\nrequire_pass: secret/c",
            "line 2: `secret/c` is not",
        ),
        (current(), "secret/b/test_group.yaml", "max_score: lots", "line 1: `lots` is not a number"),
        (current(), "secret/b/test_group.yaml", "score_aggregation: avg", "not one of pass-fail, sum, min"),
        (current(), "secret/b/test_group.yaml", "args: []", "needs a `max_score`"),
        (current(), "secret/b/test_group.yaml", "static_validation_score: 3", "static validator"),
        (legacy(), "secret/b/testdata.yaml", "\nrange: 5", "b/testdata.yaml: line 2: a range is two numbers"),
        (legacy(), "secret/b/testdata.yaml", "on_reject: stop", "`stop` is not one of"),
    ] {
        desk.put(&format!("p/data/{file}"), contents).sh("orak run p -- true").exits(2).stderr_has(words);
    }
}

#[test]
fn a_bare_interactor_may_give_scores() {
    let desk = Desk::new();
    desk.put("t/1.in", "0").put("t/2.in", "7").put("t/3.in", "30");
    for (protocol, script, code, verdict, score, words) in [
        ("kattis", "echo $n.5 > $3score.txt; exit 42", 0, "AC", 38.5, "score 38.5"),
        ("testlib", "echo points 1$n fine >&2; exit 7", 0, "AC", 157.0, "score 157"),
        ("testlib", "echo points $n >&2; exit 7", 1, "WA", 37.0, "score 37"),
        ("testlib", "echo \"partially correct ($n) so\" >&2; exit $n", 1, "WA", 37.0, "partial score 37/300"),
        (
            "testlib",
            "[ $n = 7 ] || exit 0; echo partially correct '(1)' >&2; exit 1",
            1,
            "AC",
            201.0,
            "201/300",
        ),
    ] {
        desk.script("judge", &format!("#!/bin/sh\nread -r line\nn=$(cat $1)\n{script}\n"));
        let command = format!("run --interactor judge --tests t --protocol {protocol} -- echo hello");
        let result = desk.json(&command).exits(code).result();
        assert_eq!((text(&result["verdict"]), result["score"].as_f64()), (verdict, Some(score)), "{script}");
        desk.sh(&format!("orak {command}")).stdout_has(words);
    }
}
