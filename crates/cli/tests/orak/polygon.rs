//! Polygon packages, and a bare interactor with several passes. The programs here follow testlib's conventions.

use serde_json::Value;

use crate::support::{Desk, list, text};

const CHECKER: &str = "import sys
given, wanted = (open(path).read() for path in sys.argv[2:4])
if given == 'half\\n':
    print('points 50', file=sys.stderr)
    sys.exit(7)
print('saw', repr(open(sys.argv[1], newline='').read()), file=sys.stderr)
sys.exit(given != wanted)
";

/// Passes the test to the contestant, and its reply to `tout`.
const INTERACTOR: &str = "import sys
print(open(sys.argv[1]).read().strip(), flush=True)
open(sys.argv[2], 'w').write(input() + '\\n')
";

const DOUBLE: &str = "print(2 * int(input()))\n";

/// The parts of a `problem.xml` that differ between these tests.
#[derive(Default)]
struct Descriptor<'a> {
    judging: &'a str,
    tests: &'a str,
    groups: &'a str,
    assets: &'a str,
    solutions: &'a str,
}

fn source(path: &str) -> String {
    format!("<source path='{path}' type='python.3'/>")
}

fn solution(tag: &str, name: &str) -> String {
    format!("<solution tag='{tag}'>{}</solution>", source(&format!("solutions/{name}")))
}

/// A standard package in which the answer is twice the input.
fn package(Descriptor { judging, tests, groups, assets, solutions }: Descriptor<'_>) -> Desk {
    let xml = format!(
        "<problem short-name='double'>
<judging input-file='' output-file='' {judging}><testset name='tests'>
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests>
<groups>{groups}</groups>
</testset></judging>
<files><executables><executable>{say}</executable><executable>{several}</executable></executables></files>
<assets><checker type='testlib'>{checker}</checker>{assets}
<solutions>{main}{solutions}</solutions></assets>
</problem>",
        count = tests.matches("<test ").count(),
        say = source("files/say.py"),
        several = source("files/several.py"),
        checker = source("files/check.py"),
        main = solution("main", "main.py"),
    );
    let desk = Desk::new();
    desk.put("p/problem.xml", xml)
        .put("p/files/say.py", "import sys\nprint(sys.argv[1])\n")
        .put("p/files/several.py", "open('3', 'w').write('30\\n')\nopen('04', 'w').write('40\\n')\n")
        .put("p/files/check.py", CHECKER)
        .put("p/files/interactor.py", INTERACTOR)
        .put("p/solutions/main.py", DOUBLE);
    desk
}

fn one_test() -> Descriptor<'static> {
    Descriptor { tests: "<test cmd='say 3' method='generated'/>", ..Descriptor::default() }
}

fn of_cases(result: &Value, field: &str) -> Vec<String> {
    list(&result["cases"]).iter().map(|case| text(&case[field]).to_owned()).collect()
}

#[test]
fn a_standard_package_gets_its_tests_and_answers() {
    need!("python3");
    let tests = "<test method='manual'/><test cmd='say 2'/><test cmd='several' from-file='3'/><test cmd='several' from-file='4'/>";
    let desk = package(Descriptor { tests, ..Descriptor::default() });
    desk.put("p/tests/01", "1\r\n").put("wrong.py", "print(2)\n");
    let result = desk.json("run p").exits(0).result();
    assert_eq!((text(&result["problem"]), &result["limits"]["time_ms"]), ("double", &1500.into()));
    assert_eq!(of_cases(&result, "name"), ["01", "02", "03", "04"]);
    assert_eq!(
        of_cases(&result, "judge_message"),
        ["1", "2", "30", "40"].map(|input| format!("saw '{input}\\n'"))
    );
    let ran =
        desk.json("run p wrong.py").exits(1).gives(&[("wrong.py", "WA", "the checker rejected it: saw '2")]);
    assert!(ran.result().get("score").is_none());
}

#[test]
fn a_checker_is_told_the_group_unless_it_fails_on_that() {
    need!("python3");
    let desk = package(Descriptor { tests: "<test group='big'/>", ..Descriptor::default() });
    desk.put("p/tests/01", "5\n").put("p/tests/01.a", "10\n");
    for (opening, told) in [
        ("", "['--testset', 'tests', '--group', 'big']"),
        ("if len(sys.argv) > 4: sys.exit(3)  # checker.group()", "[]"),
        ("_, test, output, answer = sys.argv", "[]"),
    ] {
        desk.put(
            "p/files/check.py",
            format!("import sys\n{opening}\nprint(sys.argv[4:], file=sys.stderr)\n"),
        );
        assert_eq!(of_cases(&desk.json("run p").exits(0).result(), "judge_message"), [told]);
    }
}

#[test]
fn a_full_package_runs_no_generator_and_no_main_solution() {
    need!("python3");
    let desk = package(one_test());
    desk.put("p/tests/01", "5\n").put("p/tests/01.a", "10\r\n").put("mine.py", DOUBLE);
    desk.sh("rm p/files/say.py p/solutions/main.py && orak run p mine.py").exits(0);
}

#[test]
fn groups_are_scored_by_their_policies_and_dependencies() {
    need!("python3");
    let desk = package(Descriptor {
        judging: "treat-points-from-checker-as-percent='true'",
        tests: "<test cmd='say 1' group='0' points='0.0'/>
            <test cmd='say 6' group='last' points='40'/>
            <test cmd='say 2' group='each' points='10'/><test cmd='say 3' group='each' points='20'/>
            <test cmd='say 4' group='whole' points='0'/><test cmd='say 5' group='whole' points='30'/>",
        groups: "<group name='0' points-policy='each-test'/><group name='each' points-policy='each-test'/>
            <group name='whole' points='30.0' points-policy='complete-group'/>
            <group name='last' points-policy='complete-group'><dependencies><dependency group='whole'/></dependencies></group>",
        ..Descriptor::default()
    });
    for (odd_one, reply, score) in
        [(0, "", 100.0), (2, "x", 90.0), (3, "half", 90.0), (4, "x", 30.0), (6, "half", 80.0)]
    {
        desk.put("mine.py", format!("n = int(input())\nprint('{reply}' if n == {odd_one} else 2 * n)\n"));
        let result = desk.json("run p mine.py").exits(i32::from(score < 100.0)).result();
        assert_eq!(
            (result["score"].as_f64(), result["max_score"].as_f64()),
            (Some(score), Some(100.0)),
            "{odd_one}"
        );
        let names: Vec<&str> = list(&result["groups"]).iter().map(|group| text(&group["name"])).collect();
        assert_eq!(names, ["0", "each", "whole", "last"]);
        assert_eq!(of_cases(&result, "name").contains(&"last/02".into()), odd_one != 4);
    }
}

#[test]
fn check_holds_solutions_to_their_tags() {
    need!("python3");
    let with_extra = |tag: &str| {
        solution("wrong-answer", "small.py").replace(
            "</solution>",
            &format!("<extra-tags><extra-tag group='big' tag='{tag}'/></extra-tags></solution>"),
        )
    };
    for (solutions, code) in [
        (
            solution("wrong-answer", "small.py")
                + &solution("rejected", "crash.py")
                + &solution("do-not-run", "absent.py"),
            0,
        ),
        (solution("time-limit-exceeded-or-accepted", "main.py") + &with_extra("rejected"), 0),
        (with_extra("accepted"), 1),
        (solution("accepted", "small.py"), 1),
        (solution("wrong-answer", "crash.py"), 1),
        (solution("memory-limit-exceeded", "crash.py"), 1),
        (solution("rejected", "main.py"), 1),
        (solution("splendid", "main.py"), 2),
    ] {
        let tests = "<test cmd='say 1' group='small'/><test cmd='say 9' group='big'/>";
        let desk = package(Descriptor { tests, solutions: &solutions, ..Descriptor::default() });
        desk.put("p/solutions/small.py", "print(2)\n")
            .put("p/solutions/crash.py", "exit(5)\n")
            .sh("orak check p")
            .exits(code);
    }
}

#[test]
fn check_runs_the_validator_with_the_group() {
    need!("python3");
    let assets = format!("<validators><validator>{}</validator></validators>", source("files/valid.py"));
    let tests = "<test cmd='say 9' group='big'/><test cmd='say 8' group='small'/>";
    let desk = package(Descriptor { tests, assets: &assets, ..Descriptor::default() });
    let validator = |most: u32| {
        format!(
            "import sys\nif sys.argv[1:] == '--testset tests --group small'.split() and int(input()) > {most}: sys.exit('too big')\n"
        )
    };
    desk.put("p/files/valid.py", validator(8)).sh("orak check p").exits(0);
    desk.put("p/files/valid.py", validator(7))
        .sh("orak check p")
        .exits(3)
        .stdout_has("small/02")
        .stdout_has("too big");
}

#[test]
fn the_answer_of_a_dialogue_is_the_tout_of_the_last_run() {
    need!("python3");
    for (judging, runs, last_line) in [
        ("", "", "> 6"),
        ("run-count='2'", "<runs><run>1</run><run>2</run></runs>", "> 12"),
        ("run-count='2'", "", "> 12"),
    ] {
        let assets = format!("<interactor>{}{runs}</interactor>", source("files/interactor.py"));
        let desk = package(Descriptor { judging, assets: &assets, ..one_test() });
        desk.sh("orak run p -v").exits(0).stderr_has(last_line).stdout_has("saw '3\\n'");
        let ran = desk.put("mine.py", "print(int(input()) + 2)\n").sh("orak run p mine.py").exits(1);
        desk.sh(&ran.stdout_has("the checker rejected it").printed("replay:"))
            .exits(1)
            .stdout_has("the checker rejected it");
    }
}

#[test]
fn a_grader_is_built_with_each_solution() {
    need!("gcc", "python3");
    let desk = package(one_test());
    let resource = |name: &str| {
        format!("<file for-types='c.*' path='files/{name}'><assets><asset name='solution'/></assets></file>")
    };
    let resources = format!("<files><resources>{}{}</resources>", resource("grader.c"), resource("twice.h"));
    let xml = desk
        .read("p/problem.xml")
        .replace("<files>", &resources)
        .replace("main.py' type='python.3", "main.c' type='c.gcc");
    desk.put("p/problem.xml", &xml)
        .put("p/files/twice.h", "int twice(int);\n")
        .put("p/files/grader.c", "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n")
        .put("p/solutions/main.c", "#include \"twice.h\"\nint twice(int n) { return n + n; }\n")
        .put("square.c", "int twice(int n) { return n * n; }\n");
    desk.json("run p p/solutions/main.c square.c").gives(&[("main.c", "AC", ""), ("square.c", "WA", "")]);
    desk.put("p/problem.xml", xml.replace("c.*", "java*"))
        .sh("orak check p")
        .exits(2)
        .stderr_has("a grader for `java*`");
}

#[test]
fn what_is_broken_or_unsupported_is_refused_with_its_line() {
    let circle = "<group name='a'><dependencies><dependency group='b'/></dependencies></group>\
                  <group name='b'><dependencies><dependency group='a'/></dependencies></group>";
    for (from, to, words) in [
        (
            "input-file=''",
            "input-file='in.txt'",
            "line 2: an `input-file` (`in.txt`) in place of stdin is not supported",
        ),
        ("<judging ", "<judging run-count='3' ", "line 2: a `run-count` of 3 is not supported"),
        ("<judging ", "<judging run-count='2' ", "line 2: two runs without an interactor are not supported"),
        (">1500<", ">soon<", "line 3: `soon` is not a valid number"),
        ("<test-count>2", "<test-count>3", "line 3: <test-count> differs"),
        ("tests/%02d<", "../%02d<", "line 4: `../01` leads out of the package"),
        ("tests/%02d<", "tests/%s<", "line 4: `tests/%s` is not a pattern"),
        ("cmd='say 1'", "method='manual'", "line 5: the test has no `cmd`, and there is no file"),
        ("say 1", "other 1", "line 5: no <executable> is the generator of `other 1`"),
        ("say 1", "say 1 | say 2", "line 5: a pipeline of generators is not supported"),
        ("group='a'/><test", "points='-1'/><test", "line 5: `-1` is not a valid number of points"),
        ("<groups>", &format!("<groups>{circle}"), "the dependencies of the group `a` go in a circle"),
        ("<assets>", "<assets><scorer/>", "line 9: <scorer> is not supported"),
        ("files/check.py", "/etc/passwd", "line 9: `/etc/passwd` leads out of the package"),
        ("files/check.py", "files/gone.py", "line 9: the package has no file `files/gone.py`"),
        ("tag='main'", "tag='accepted'", "no solution has the tag `main`"),
        ("</tests>", "", "line 7: "),
    ] {
        let desk = package(Descriptor {
            tests: "<test cmd='say 1' group='a'/><test cmd='say 2' group='b'/>",
            ..one_test()
        });
        desk.put("p/problem.xml", desk.read("p/problem.xml").replacen(from, to, 1));
        desk.sh("orak check p").exits(2).stderr_has("p/problem.xml: line ").stderr_has(words);
    }
}

#[test]
fn a_bare_interactor_may_have_passes_and_a_stated_language() {
    need!("python3");
    let desk = package(one_test());
    desk.put("tests/1.in", "3\n").put("tests/1.ans", "24\n").put("talk", INTERACTOR);
    let run = "orak run --interactor talk --interactor-lang python --checker p/files/check.py --tests tests p/solutions/main.py";
    desk.sh(&format!("{run} --passes 3")).exits(0);
    let ran = desk.sh(&format!("{run} --passes 2")).exits(1).stdout_has("this was in pass 2");
    desk.sh(&ran.printed("replay:")).exits(1).stdout_has("this was in pass 2");

    desk.put(
        "again.py",
        "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nreply = input()\n\
         if int(reply) < 20: open(sys.argv[3] + 'nextpass.in', 'w').write(reply)\nsys.exit(42)\n",
    );
    let run = "orak run --interactor again.py --tests tests p/solutions/main.py --protocol";
    desk.sh(&format!("{run} kattis --passes 5")).exits(0);
    desk.sh(&format!("{run} kattis --passes 2")).exits(3).stdout_has("more passes than the problem allows");
    desk.sh(&format!("{run} codejam --passes 2")).exits(2).stderr_has("--passes goes with");
    desk.sh(&format!("{run} kattis --interactor-lang klingon")).exits(2).stderr_has("klingon");
}

#[test]
fn a_test_that_the_descriptor_does_not_list_is_named() {
    need!("python3");
    let desk = package(one_test());
    desk.put("p/tests/01", "5\n")
        .put("p/tests/01.a", "10\n")
        .put("p/tests/02", "6\n")
        .put("p/tests/02.a", "12\n");
    desk.sh("orak run p").exits(0).stderr_has("are not played: 02, 02.a");
}
