//! `orak new`, and a short judge's folder as a package.

use crate::support::{Desk, list, text};

/// Adaptive, noisy in one draw, and with a module of its own.
const ADVERSARY: &str = "import random
from rules import inside
n = random.randint(1, 16)
low, high = 1, n
print(n, int(random.random() < 0.5))
for _ in range(5):
    kind, x = input().split()
    x = inside(int(x), n)
    if kind == '!':
        assert low == high == x, 'it could be another'
        break
    assert kind == '?'
    if x >= high or (x >= low and random.choice([False, True])):
        high = min(high, x)
        print('yes')
    else:
        low = max(low, x + 1)
        print('no')
else:
    assert False, 'too many questions'
";
const RULES: &str = "def inside(x, n):\n    assert 1 <= x <= n, 'out of range'\n    return x\n";

const TWICE_PY: &str = "import random, orak
x = random.randint(1, 12)
print('encode', x)
code = orak.read(int)
assert 0 <= code <= 99
orak.restart()
print('decode', code)
assert orak.read(int) == x, 'wrongly decoded'
orak.score(1 if code <= 9 else 0.25)
";
const TWICE_CPP: &str = r#"#include "orak.h"
int main() {
    int x = orak::randint(1, 12);
    std::cout << "encode " << x << '\n';
    int code = orak::read<int>();
    orak::check(0 <= code && code <= 99);
    orak::restart();
    std::cout << "decode " << code << '\n';
    orak::check(orak::read<int>() == x, "wrongly decoded");
    orak::score(code <= 9 ? 1 : 0.25);
}
"#;
const READ_TASK: &str = r#"char task[9]; int x; scanf("%s %d", task, &x);"#;

/// A binary search in C. `turn` follows each question, and `end` the answer.
fn search(most: usize, turn: &str, end: &str) -> String {
    format!(
        r#"int low = 1, high, coin; char reply[9]; scanf("%d %d", &high, &coin);
        for (int asked = 0; low < high && asked < {most}; asked++) {{
            int middle = (low + high) / 2;
            printf("? %d\n{turn}", middle); fflush(stdout);
            if (scanf("%s", reply) != 1) return 0;
            if (*reply == 'y') high = middle; else low = middle + 1;
        }}
        printf("! %d\n", low); {end}"#
    )
}

/// Writes a package of the adaptive judge to `p`.
fn export_adversary(desk: &Desk) {
    desk.put("a/judge.py", ADVERSARY).put("a/rules.py", RULES);
    desk.c("a/accepted/halves.c", &search(9, "", "")).c("a/wrong_answer/three asks.c", &search(3, "", ""));
    desk.sh("orak export a p --games 14").exits(0).stderr_has("has no statement");
}

#[test]
fn a_new_folder_overwrites_nothing() {
    let desk = Desk::new();
    desk.put("mine/notes", "keep").sh("orak new mine").exits(2).stderr_has("never overwrites");
    desk.sh("orak new mine/notes").exits(2).stderr_has("never overwrites");
    desk.sh("orak new fresh && orak export fresh mine").exits(2).stderr_has("never overwrites");
    assert_eq!(desk.sh("ls -A mine; cat mine/notes").out, "notes\nkeep");
}

#[test]
fn a_package_judges_as_its_adaptive_judge_does() {
    need!("gcc", "python3");
    let desk = Desk::new();
    export_adversary(&desk);
    desk.sh("ls p/data/secret/*beats-three_asks.in p/submissions/wrong_answer/three_asks.c").exits(0);
    desk.c("s/blank_lines.c", &search(9, "\\n", "")).c("s/extra.c", &search(9, "", r#"puts("1");"#));
    desk.c("s/late_extra.c", &search(9, "", r#"fflush(stdout); while (getchar() != EOF); puts("1");"#));
    desk.c("s/crash.c", &search(9, "", "return 5;")).c("s/silent.c", "");
    desk.c("s/far.c", r#"puts("? 99");"#).c("s/word.c", r#"puts("? x");"#);
    let verdicts = [
        ("blank_lines.c", "AC", ""),
        ("extra.c", "WA", "after the judge's last read"),
        ("late_extra.c", "WA", "after the judge's last read"),
        ("crash.c", "RE", ""),
        ("silent.c", "WA", "your output ended"),
        ("far.c", "WA", "out of range"),
        ("word.c", "WA", "could not read your line `? x`"),
    ];
    desk.json("run --judge a/judge.py s --games 4 --no-shrink").gives(&verdicts);
    desk.json("run p s --case 'sample/*'").gives(&verdicts);

    // The tool needs neither orak nor the package.
    desk.sh("cp p/attachments/testing_tool.py p/data/sample/1.in . && mv p elsewhere").exits(0);
    let tool = |arguments: &str, source: &str| {
        desk.sh(&format!("gcc -w -o mine '{source}' && python3 testing_tool.py {arguments} ./mine"))
    };
    tool("--games 2", "a/accepted/halves.c").exits(0).stdout_has("Accepted in 2 games");
    tool("-v -f 1.in", "s/far.c").exits(1).stdout_has("> ? 99\n").stdout_has("Wrong answer: out of range");
    tool("-f 1.in", "s/crash.c").exits(1).stdout_has("ended with status 5");
    desk.put("2.in", "chosen 17\r\n");
    tool("-f 2.in", "s/crash.c").exits(2).stderr_has("2.in: `chosen` value 1 is 17");
    desk.sh("cat elsewhere/data/secret/*.in | grep chance | grep -F -f - testing_tool.py").exits(1);

    desk.sh("cd elsewhere/input_validators/orak && ./build").exits(0);
    for (test, status, cause) in [
        ("chosen 16 0 1\nchance 5\n", 42, ""),
        ("chosen 17\nchance 5\n", 43, "cannot draw"),
        ("chosen 16 2\nchance 5\n", 43, "value 2 is not from 0 to 1"),
        ("chosen 16\n", 43, "starts with 1 `chance` values"),
        ("chosen 16\nchance 5 5\n", 43, "draws 1 `chance` values"),
        ("chosen 016\nchance 5\n", 43, "line 1: `016`"),
        ("chosen  16\nchance 5\n", 43, "single spaces"),
    ] {
        desk.put("t.in", test)
            .sh("elsewhere/input_validators/orak/run < t.in")
            .exits(status)
            .stderr_has(cause);
    }
}

fn a_package_restarts_and_scores(name: &str, judge: &str) {
    let desk = Desk::new();
    desk.put(&format!("t/{name}"), judge).put("t/statement.ko.md", "# 두 번\n");
    desk.c(
        "t/accepted/same.c",
        &format!(r#"{READ_TASK} printf("%d\n", x); fflush(stdout); while (getchar() != EOF);"#),
    );
    desk.c("t/wrong_answer/wraps.c", &format!(r#"{READ_TASK} printf("%d\n", x % 7);"#));
    desk.sh("orak export t p --games 12").exits(0);
    assert!(
        desk.read("p/problem.yaml")
            .contains("type: [scoring, interactive, multi-pass]\nname: {\"ko\":\"t\"}")
    );
    assert!(desk.read("p/data/sample/1.interaction").contains("\n---\n<decode "));
    assert_eq!(desk.read("p/statement/problem.ko.md"), "# 두 번\n");
    for problem in ["p".into(), format!("--judge t/{name} --games 12")] {
        let result = desk.json(&format!("run {problem} t/accepted/same.c")).result();
        assert_eq!((text(&result["verdict"]), result["score"].as_f64()), ("AC", Some(25.0)));
    }
    desk.sh("gcc -w -o same t/accepted/same.c && echo chosen 11 > 11.in").exits(0);
    let tool = "XDG_CACHE_HOME=$PWD python3 p/attachments/testing_tool.py -f 11.in ./same";
    desk.sh(&format!("{tool} && {tool}")).exits(0).stdout_has("with 25 points of 100");
    desk.sh("orak export t old --format legacy")
        .exits(2)
        .stderr_has("statement.ko.md: the legacy format takes");
    desk.sh("rm t/*.md; orak export t old --format legacy --games 12").exits(2).stderr_has("orak.restart()");
    assert!(!desk.path("old").exists());
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn a_python_judges_package_restarts_and_scores() {
    need!("gcc", "python3");
    a_package_restarts_and_scores("judge.py", TWICE_PY);
}

#[test]
#[ignore = "slow: it compiles the judge four times"]
fn a_cpp_judges_package_restarts_and_scores() {
    need!("gcc", "g++", "python3");
    a_package_restarts_and_scores("judge.cpp", TWICE_CPP);
}

/// A judge that asks for twice a number from 1 to 3, and closes its output.
fn put_doubling(desk: &Desk, start: &str) {
    let game = "x = random.randint(1, 3)\nprint(x)\nsys.stdout.close()\nassert int(input()) == 2 * x\n";
    desk.put("d/judge.py", format!("import random, sys\n{start}\n{game}"));
    desk.c(
        "d/accepted/right.c",
        r#"int x; scanf("%d", &x); while (getchar() != EOF); printf("%d\n", 2 * x);"#,
    );
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn each_solution_goes_where_all_its_tests_fit() {
    need!("gcc", "python3");
    let desk = Desk::new();
    put_doubling(&desk, "open('table.txt').close()");
    desk.put("d/table.txt", "")
        .put("d/compile_error/bad.c", "?")
        .put("d/orak-problem.toml", "time-limit = 1.5");
    desk.c("d/wrong_answer/mixed.c", r#"int x; scanf("%d", &x); if (x == 3) abort(); puts("0");"#);
    let report = desk.sh("orak export d p --games 3").exits(0).stderr_has("bad.c is left out");
    report.stdout_has("rejected/mixed.c").stderr_has("no testing tool: the judge reads table.txt");
    assert!(!desk.path("p/attachments").exists());
    desk.sh("orak export d old --games 3 --format legacy").exits(0).stderr_has("it gets both WA and RTE");
    for package in ["p", "old"] {
        let result = desk.json(&format!("run {package} d/accepted/right.c")).result();
        assert_eq!((&result["limits"]["time_ms"], list(&result["cases"]).len()), (&1500.into(), 4));
    }
}

#[test]
fn nothing_is_written_for_a_folder_that_cannot_be_trusted() {
    need!("gcc", "python3");
    let desk = Desk::new();
    put_doubling(&desk, "");
    desk.sh("orak export d d/p").exits(2).stderr_has("lies inside d");
    desk.sh("orak export d/accepted p").exits(2).stderr_has("`orak new` makes one");
    desk.sh("orak export e p").exits(2).stderr_has("there is no folder e");
    desk.sh("cp -r d/accepted d/wrong_answer && orak export d p --games 3")
        .exits(1)
        .stderr_has("nothing was written");
    desk.sh("rm -r d/accepted && orak export d p").exits(2).stderr_has("no solution in accepted/");
    desk.sh("rm -r d/wrong_answer").exits(0);
    put_doubling(&desk, "import os; os.urandom(1)");
    desk.sh("orak export d p --games 3").exits(2).stderr_has("random in a way that orak does not control");
    assert!(!desk.path("p").exists());
}
