//! What `import orak` and `orak.h` add to a short judge, and what a report says about its draws.

use serde_json::json;

use crate::support::{Desk, text, without_measurements};

#[test]
fn a_word_is_read_whatever_its_spacing_and_only_if_it_converts() {
    need!("python3");
    let desk = Desk::new();
    let sum = "assert orak.read(int) + orak.read(int) == 3";
    for (judge, said, verdict, words) in [
        (sum, "\n 1\r\n\n\t2", "AC", ""),
        (sum, "1 5\n", "WA", "(short.py, line 3): 6 == 3 is false"),
        (sum, "1 0_2\n", "WA", "expected an integer, but you printed `0_2`"),
        (sum, "1\n", "WA", "your output ended"),
        (sum, "1 2 3\n", "WA", "you printed `3` after"),
        ("assert not orak.read(float) > 1", "nan\n", "WA", "expected a number"),
        ("try: orak.read(int)\nexcept Exception: pass", "x\n", "WA", "expected an integer"),
        ("{'L': 0}[orak.read()]", "R\n", "WA", "did not expect 'R'"),
        (
            "orak.read(); assert input() == 'b c'; orak.read(); assert input() == 'e'",
            "a b c\nd \ne\n",
            "AC",
            "",
        ),
        ("assert 1 <= orak.read(int) <= 9", "12\n", "WA", "12 <= 9 is false"),
        ("orak.score(orak.read(int))", "2\n", "JE", "from 0 to 1"),
    ] {
        desk.put("short.py", format!("import orak\nprint(0)\n{judge}\n")).put("said.txt", said);
        let result =
            desk.json("run --judge short.py --games 1 --allow-read said.txt -- cat $PWD/said.txt").result();
        let is_right = result["verdict"] == verdict && text(&result["message"]).contains(words);
        assert!(is_right, "{judge} on {said:?}: {} {}", result["verdict"], result["message"]);
    }
}

/// The first run encodes a number, and the second decodes it. A code of up to 30 gets full marks.
const TWICE_PY: &str = "import orak, random
x = random.randint(1, 40)
print('encode', x)
code = orak.read(int)
orak.restart()
print('decode', code)
assert orak.read(int) == x, 'wrongly decoded'
orak.score(1 if code <= 30 else 0.25)
";
const TWICE_CPP: &str = r#"#include "orak.h"
int main() {
    int x = orak::randint(1, 40);
    std::cout << "encode " << x << '\n';
    int code = orak::read<int>();
    orak::restart();
    std::cout << "decode " << code << '\n';
    orak::check(orak::read<int>() == x, "wrongly decoded");
    orak::score(code <= 30 ? 1 : 0.25);
    orak::target(code);
}
"#;

fn runs_twice_for_a_score(name: &str, judge: &str) {
    let desk = Desk::new();
    let start = r#"char task[9]; int x; scanf("%s %d", task, &x);"#;
    desk.put(name, judge).c("same.c", &format!(r#"{start} printf("%d\n", x); while (getchar() != EOF);"#));
    desk.c("wraps.c", &format!(r#"{start} printf("%d\n", x % 7);"#));
    desk.c("chatty.c", &format!(r#"{start} printf("%d\ndone\n", x);"#));
    desk.c("crashes.c", &format!(r#"{start} printf("%d\n", x); fflush(stdout); return *task == 'e';"#));
    let remembers = r#"FILE *f = fopen("memo", "a+"); fscanf(f, "%d", &x); fprintf(f, "%d ", x);"#;
    desk.c("cheats.c", &format!(r#"{start} {remembers} printf("%d\n", *task == 'e' ? 0 : x);"#));
    let run = |rest: &str| desk.json(&format!("run --judge {name} --games 12 {rest}"));
    desk.put("same.c", desk.read("same.c").replace("while (", "fflush(stdout); while ("));
    run("--no-shrink chatty.c crashes.c cheats.c").gives(&[
        ("chatty.c", "WA", "to end, but you printed `done`"),
        ("crashes.c", "RE", ""),
        ("cheats.c", "WA", "wrongly decoded"),
    ]);

    let lost = run("wraps.c").exits(1).result();
    assert_eq!(lost["counterexample"]["draws"], json!([{"name": "x", "value": "7"}]));
    assert_eq!(lost["score"], 0.0);
    desk.sh(text(&lost["commands"]["replay"])).exits(1).stdout_has("wrongly decoded").never_says("differs");

    let partial = run("same.c").result();
    assert!(
        partial["verdict"] == "AC" && partial["score"] == 25.0 && partial["max_score"] == 100.0,
        "{partial}"
    );
    assert_eq!(partial["counterexample"]["draws"][0]["value"], "31");
    for command in ["replay", "repeat"] {
        desk.sh(text(&partial["commands"][command])).stdout_has("score 25/100");
    }
    desk.sh(&format!("orak explore --judge {name} same.c --max-n 3"))
        .exits(0)
        .stdout_has("x = 3")
        .stdout_has("score 100/100");
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn a_python_judge_restarts_and_scores() {
    need!("gcc", "python3");
    runs_twice_for_a_score("twice.py", TWICE_PY);
}

#[test]
#[ignore = "slow: it compiles judges in C++"]
fn a_cpp_judge_restarts_and_scores() {
    need!("gcc", "g++");
    runs_twice_for_a_score("twice.cpp", TWICE_CPP);
}

#[test]
#[ignore = "slow: it compiles judges in C++"]
fn a_cpp_assert_shows_its_values_and_decides_as_before() {
    need!("g++");
    let desk = Desk::new();
    let cases = [
        ("assert(orak::read<int>() < orak::read<int>())", "2 1", ": 2 < 1 is false"),
        ("assert(orak::read<std::string>() == \"yes\")", "no", ": \"no\" == \"yes\" is false"),
        ("assert(0.1 + orak::read<double>() <= 0.25)", "0.2", ": 0.30000000000000004 <= 0.25 is false"),
        ("assert(1 << orak::read<int>() == 4)", "3", ""),
        ("assert(orak::read<int>() == EITHER)", "3", ""),
        ("assert(orak::read<int>() > 5 && orak::read<int>())", "3", ""),
        ("assert(std::cin >> word && word == \"yes\")", "no", ""),
    ];
    let branches = cases.iter().enumerate().map(|(which, case)| format!("if (which == {which}) {};", case.0));
    let body = format!("int which = orak::read<int>(); std::string word; {}", branches.collect::<String>());
    let judge =
        |rest| format!("#include \"orak.h\"\n#define EITHER 1 || false\nint main() {{ {body} {rest} }}");
    let reason = |said: &str| {
        let result = desk.json(&format!("run --judge short.cpp --games 1 -- echo {said}")).exits(1).result();
        let message = text(&result["message"]);
        message.lines().next().unwrap().split_once("` failed on line 3").expect(message).1.to_owned()
    };
    desk.put("short.cpp", judge(""));
    for (which, (check, said, values)) in cases.iter().enumerate() {
        assert_eq!(reason(&format!("{which} {said}")), *values, "{check}");
    }
    desk.sh("orak run --judge short.cpp --games 1 -- echo 0 1 2").exits(0);
    // A copy of the bit field would be unsigned, and so less than -1.
    desk.put("short.cpp", judge("const struct { unsigned bits : 3; } own = {1}; assert(own.bits < -which);"));
    assert_eq!(reason("9"), "");
}

#[test]
fn a_failure_is_announced_and_told_in_the_judges_own_names() {
    need!("python3");
    let desk = Desk::new();
    desk.put(
        "cases.py",
        "import random
t = random.randint(1, 9)
print(t, flush=True)
for _ in range(t):
    n, side = random.randint(1, 6), random.choice('LR')
    p = list(range(1, n + 1))
    random.shuffle(p)
    odd = [2 * random.randint(0, 5) + 1 for _ in range(n)]
    assert p[0] == 1
",
    );
    desk.sh("orak run --judge cases.py --html page.html -- true")
        .exits(1)
        .stderr_has("note: true: wrong answer on case game/")
        .stdout_has("shrunk to t=1 n=2 side='L'")
        .stdout_has("draws: t=1 n=2 side='L' p=[2, 1] odd~[0, 0]")
        .stdout_has("2 == 1 is false");
    assert!(desk.read("page.html").contains("p=[2, 1]"));
}

#[test]
fn the_search_pushes_a_count_to_its_limit_at_any_jobs() {
    need!("python3");
    let desk = Desk::new();
    let judge = "import random
p = list(range(20))
random.shuffle(p)
steps = 0
steps += sum(abs(value - 7 * place % 20) <= 2 for place, value in enumerate(p))
print(0, flush=True)
assert steps <= 20
";
    desk.put("near.py", judge);
    let run = |flags: &str| {
        desk.json(&format!("run --judge near.py --games 200 {flags} -- true")).exits(0).result()
    };
    let most = |result: &serde_json::Value| {
        let cases = result["cases"].as_array().unwrap().iter();
        cases.map(|case| case["near_limit"]["used"].as_f64().unwrap() as u32).max().unwrap()
    };
    let steered = run("--jobs 1");
    assert!(most(&steered) > most(&run("--uniform")));
    assert_eq!(without_measurements(steered), without_measurements(run("--jobs 3")));
    desk.sh("orak run --judge near.py --games 1 -- true").stdout_has("steps reached ").stdout_has(" of 20");
}
