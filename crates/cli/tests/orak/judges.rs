//! `--judge`: a short script as the whole problem.

use serde_json::Value;

use crate::support::{Desk, list, text, without_measurements};

/// Asks for the sum of a list.
const SUMS: &str = "import random
n = random.randint(1, 50)
values = [random.randint(-100, 100) for _ in range(n)]
print(n)
print(*values)
assert int(input()) == sum(values), f'the sum is {sum(values)}'
";

/// A desk with `sums.py`, a right contestant, and one that is wrong once a sum passes 250.
fn sums() -> Desk {
    let desk = Desk::new();
    let adds = "int n, x, sum = 0; for (scanf(\"%d\", &n); n--; sum += x) scanf(\"%d\", &x);";
    desk.put("sums.py", SUMS).c("right.c", &format!("{adds} printf(\"%d\\n\", sum);"));
    desk.c("wrong.c", &format!("{adds} printf(\"%d\\n\", sum > 250 ? 0 : sum);"));
    desk.c("silent.c", "return 0;");
    desk
}

/// The draws of the smallest failing game.
pub(crate) fn draws(desk: &Desk, result: &Value) -> String {
    let transcript = desk.read(text(&result["counterexample"]["transcript"]));
    let lines = transcript.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter_map(|line| line["draws"].as_str().map(String::from)).collect()
}

#[test]
fn a_failure_is_shrunk_and_can_be_repeated() {
    need!("gcc", "python3");
    let desk = sums();
    let result = desk.json("run --judge sums.py wrong.c").exits(1).result();
    assert_eq!(draws(&desk, &result), "3 51 100 100");
    assert!(text(&result["message"]).starts_with("the sum is 251\n") && result["counterexample"]["n"] == 3);

    let repeat = text(&result["commands"]["repeat"]);
    // Moving the judge's lines does not disturb a recorded game.
    desk.put("sums.py", format!("# Sums.\n\n{SUMS}"));
    desk.sh(repeat).exits(1).stdout_has("the sum is 251");
    desk.sh(&repeat.replace("--against wrong.c", "--against right.c")).exits(0);
    desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has("the sum is 251").never_says("differs");
    desk.sh(text(&result["commands"]["show"])).exits(0).stdout_has("51 100 100");
    desk.sh(&format!("orak replay {}", result["counterexample"]["transcript"]))
        .exits(2)
        .stderr_has("--judge");
}

#[test]
fn the_games_depend_on_the_seed_and_not_on_the_jobs() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put("tells.py", format!("{SUMS}import sys; print(values, file=sys.stderr)\n"));
    let run = |flags: &str| {
        without_measurements(
            desk.json(&format!("run --judge tells.py right.c --games 40 {flags}")).exits(0).result(),
        )
    };
    let alone = run("--seed 5 --jobs 1");
    assert_eq!(alone, run("--seed 5 --jobs 3"));
    assert_ne!(alone, run("--seed 6"));
    let lengths: Vec<usize> =
        list(&alone["cases"]).iter().map(|case| text(&case["judge_message"]).split(',').count()).collect();
    assert!(lengths.len() == 40 && lengths[0] == 1 && lengths.contains(&50), "{lengths:?}");
}

#[test]
fn every_way_to_draw_is_oraks_and_stays_in_range() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put("helper.py", "from random import randrange\ndef even(): return randrange(10, -10, -2)\n");
    desk.put(
        "all.py",
        "import random as r, sys
from random import *
from helper import even
own, deck = r.Random(), list('abcdef')
shuffle(deck)
picked = sample(range(-10**30, 10**30), 3) + sample('xyz', 2) + sample('ab', 3, counts=[2, 1])
drawn = [even(), own.randint(-3, 3), random(), uniform(5, -2.5), choice('pq'), getrandbits(200), gauss(0, 1),
         choices('abc', [1, 0, 2], k=4), deck, picked]
seed(7); first = [randint(1, 10**9) for _ in range(3)]
seed(7); again = [randint(1, 10**9) for _ in range(3)]
if not (drawn[0] in range(10, -10, -2) and abs(drawn[1]) <= 3 and 0 <= drawn[2] < 1 and -2.5 <= drawn[3] <= 5
        and drawn[5] < 2**200 and 'b' not in drawn[7] and sorted(deck) == list('abcdef') and len(set(picked[:5])) == 5
        and sorted(picked[5:]) == list('aab') and first == again):
    raise RuntimeError(drawn)
print(drawn, first, {'s', 'e', 't'}, file=sys.stderr)
",
    );
    let run =
        || desk.json("run --judge all.py silent.c --games 60").exits(0).never_says("is random in").result();
    let result = run();
    assert_eq!(without_measurements(result.clone()), without_measurements(run()));
    let said: std::collections::HashSet<_> =
        list(&result["cases"]).iter().map(|case| text(&case["judge_message"])).collect();
    assert!(said.len() > 50);
}

#[test]
fn floats_huge_integers_and_shuffles_are_shrunk() {
    need!("gcc", "python3");
    let desk = sums();
    for (judge, least) in [
        ("x = random.uniform(-9, 9)\nassert x < 2.5, x", "2.5"),
        (
            "x = random.randint(-10**60, 10**60)\nassert x > -10**45, x",
            "-1000000000000000000000000000000000000000000000",
        ),
        (
            "x = list(range(random.randint(1, 40)))\nrandom.shuffle(x)\nassert x.index(0) < 3, x",
            "[1, 2, 3, 0]",
        ),
    ] {
        desk.put("one.py", format!("import random\nprint(1, flush=True)\n{judge}\n"));
        let result = desk.json("run --judge one.py silent.c").exits(1).result();
        assert_eq!(text(&result["message"]).lines().next(), Some(least));
    }
}

#[test]
fn shrinking_keeps_to_the_same_assert() {
    need!("gcc", "python3");
    let desk = sums();
    let judge = "import random\nn = random.randint(1, 1000)\nprint(n, flush=True)\nassert n < 500, 'large'\nassert n not in range(20, 500), 'middling'\n";
    desk.put("two.py", judge);
    let result = desk.json("run --judge two.py silent.c").exits(1).result();
    assert_eq!(
        (draws(&desk, &result), text(&result["message"]).lines().next()),
        ("500".into(), Some("large"))
    );
}

#[test]
fn a_batch_judge_closes_its_output() {
    need!("python3");
    let desk = Desk::new();
    let judge = "import random, sys\nx = random.randint(1, 9)\nprint(x)\nCLOSE\nassert int(sys.stdin.read()) == 2 * x\n";
    desk.put("twice.py", "import sys\nprint(2 * int(sys.stdin.read()))\n");
    for close in ["sys.stdout.close()", "import os; os.close(1)"] {
        desk.put("batch.py", judge.replace("CLOSE", close))
            .sh("orak run --judge batch.py twice.py --games 3")
            .exits(0);
    }
    desk.put("batch.py", judge.replace("CLOSE", ""));
    desk.json("run --judge batch.py twice.py --no-shrink").gives(&[(
        "twice.py",
        "ILE",
        "must close its stdout",
    )]);
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn spare_words_are_wrong_and_spare_blank_lines_are_not() {
    need!("python3");
    let desk = Desk::new();
    let sum = "assert int(input()) + int(input()) == 3";
    for (judge, said, verdict, words) in [
        (sum, "1\n2\n\n \n", "AC", ""),
        (sum, "1\n2\ndebug 3\nmore\n", "WA", "you printed `debug 3` after"),
        (sum, "1\r\n2\r\nx\r\n", "WA", "you printed `x` after"),
        ("with open(0) as file: file.readline()", "1\n2\n", "WA", "you printed `2` after"),
        ("sys.stdin.buffer.readline(); sys.exit()", "1\n2", "WA", "you printed `2` after"),
        ("import io; io.FileIO(0).readall()", "1\n2\n", "AC", ""),
        (sum, "\n1\n\n2\n", "AC", ""),
        (sum, "1\n\n5\n", "WA", "== 3` failed"),
        (sum, "1\n\n", "WA", "your empty line"),
        ("assert input().split() == []; assert input() == '2'", "\n2\n", "AC", ""),
        ("assert input() == 'yes'", "\nyes\n", "WA", "won if the judge skips blank lines"),
    ] {
        desk.put("short.py", format!("import sys\nprint(0)\n{judge}\n")).put("said.txt", said);
        let run = "run --judge short.py --games 1 --record kept --allow-read said.txt -- cat $PWD/said.txt";
        let result = desk.json(run).result();
        let replay = format!("replay {} --judge short.py", result["cases"][0]["transcript"]);
        for result in [result, desk.json(&replay).result()] {
            let is_right = result["verdict"] == verdict && text(&result["message"]).contains(words);
            assert!(is_right, "{judge} on {said:?}: {} {}", result["verdict"], result["message"]);
        }
    }
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn a_failure_in_any_thread_counts() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put("beside.py", "import threading\ndef start(f): threading.Thread(target=f).start()\n");
    desk.c("one.c", r#"int x; scanf("%d", &x); puts("1");"#);
    for start in [
        "import beside; beside.start(play)",
        "import beside; beside.start(play); sys.exit(0)",
        "import beside, time; beside.start(sys.exit); time.sleep(0.02); play()",
        "import _thread, time; _thread.start_new_thread(play, ()); time.sleep(5)",
        "from concurrent.futures import ThreadPoolExecutor; ThreadPoolExecutor().submit(play)",
    ] {
        desk.put(
            "t.py",
            format!("import sys\ndef play(): print(0); assert input() == '2', 'not 2'\n{start}\n"),
        );
        let result = desk.json("run --judge t.py one.c --games 1").result();
        assert!(result["verdict"] == "WA" && result["message"] == "not 2", "{start}: {result}");
    }
}

#[test]
fn the_contestants_own_failures_come_first() {
    need!("gcc", "python3");
    let desk = sums();
    desk.c("crash.c", "abort();").c("spin.c", "for (;;);");
    desk.c("unflushed.c", "int x; printf(\"0\\n\"); while (scanf(\"%d\", &x) == 1);");
    desk.json("run --judge sums.py --no-shrink --time-limit 0.2 crash.c spin.c unflushed.c silent.c").gives(
        &[
            ("crash.c", "RE", "SIGABRT"),
            ("spin.c", "TLE", ""),
            ("unflushed.c", "ILE", "flush"),
            ("silent.c", "WA", "your output ended"),
        ],
    );
}

#[test]
fn a_broken_judge_is_a_judge_error() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put("syntax.py", "print(\n")
        .put("spins.py", "import random\nrandom.randint(77, 77)\nwhile True: pass\n");
    desk.put("early.py", "assert False, 'nothing was said'\n");
    desk.json("run --judge syntax.py right.c").exits(3).gives(&[("right.c", "JE", "does not build")]);
    desk.json("explore --judge syntax.py right.c").exits(3).gives(&[("right.c", "JE", "does not build")]);
    desk.json("run --judge early.py right.c").exits(3).gives(&[("right.c", "JE", "nothing was said")]);
    let result =
        desk.json("run --judge spins.py silent.c --games 1 --interactor-time-limit 1").exits(3).result();
    assert_eq!(draws(&desk, &result), "77");
    desk.sh("orak run --judge missing.py right.c").exits(2).stderr_has("missing.py");
    desk.sh("orak run --judge sums.py 28697 right.c").exits(2).stderr_has("in place of PROBLEM");
    desk.sh("orak run --judge sums.py right.c --n 4").exits(2).stderr_has("are for 28697");
}

#[test]
fn other_randomness_is_noticed() {
    need!("gcc", "python3");
    let desk = sums();
    for (source, evidence) in [
        ("__import__('secrets').randbelow(10**9)", "secrets"),
        ("random.SystemRandom().random()", "SystemRandom"),
        ("__import__('time').time_ns()", "behaved differently"),
    ] {
        desk.put("odd.py", format!("import random\nprint(random.randint(1, 2), {source})\n"));
        desk.sh("orak run --judge odd.py silent.c --games 3")
            .exits(0)
            .stderr_has("is random in a way")
            .stderr_has(evidence);
        desk.sh("orak explore --judge odd.py silent.c").stdout_has("nondeterministic").never_says("proof");
    }
    desk.put("fixed.py", "print(1)\n")
        .sh("orak run --judge fixed.py silent.c --games 3")
        .stderr_has("made no draw");
}

#[test]
fn a_loop_that_waits_for_a_new_value_ends() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put(
        "retry.py",
        "import random\na = b = random.randint(1, 3)\nwhile a == b: b = random.randint(1, 3)\n",
    );
    desk.sh("orak run --judge retry.py silent.c --games 30").exits(0);
    desk.sh("orak explore --judge retry.py silent.c")
        .stderr_has("line 3")
        .stdout_has("unfinished")
        .never_says("proof");
}

#[test]
#[ignore = "slow: each step of shrinking plays 200,000 draws"]
fn a_game_of_200_000_draws_is_shrunk_and_stored_whole() {
    need!("gcc", "python3");
    let desk = sums();
    desk.put(
        "long.py",
        "import random\nvalues = [random.randint(1000, 10**9) for _ in range(200000)]\nprint(0, flush=True)\nassert values[123456] == 1000, f'sum {sum(values)}'\n",
    );
    let result = desk.json("run --judge long.py silent.c").exits(1).result();
    assert_eq!(draws(&desk, &result), format!("{}1001{}", "1000 ".repeat(123_456), " 1000".repeat(76_543)));
    desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has("sum 200000001");
}

fn rows(result: &Value) -> Vec<(i64, u64, &str)> {
    let rows = list(&result["exploration"]).iter();
    rows.map(|row| (row["n"].as_i64().unwrap(), row["games"].as_u64().unwrap(), text(&row["status"])))
        .collect()
}

#[test]
fn exploring_says_what_it_covered() {
    need!("gcc", "python3");
    let desk = sums();
    let result = desk.json("explore --judge sums.py right.c --max-n 3").exits(0).result();
    assert_eq!(rows(&result), [(1, 3, "complete"), (2, 9, "complete"), (3, 27, "complete")]);
    assert!(text(&result["message"]).contains("39 games with each draw held to its 3 simplest values"));

    desk.put("signs.py", "import random\nrandom.randint(-1, 1)\nrandom.shuffle([1, 2, 3])\n");
    let result = desk.json("explore --judge signs.py silent.c").exits(0).result();
    assert_eq!(rows(&result), [(0, 6, "complete"), (1, 6, "complete"), (-1, 6, "complete")]);
    assert!(text(&result["message"]).contains("all 18 games that the judge can play"));

    desk.put("coin.py", "import random\nn = random.randint(1, 9)\nprint(n, flush=True)\nassert sum(random.random() > 0.9 for _ in range(n)) < 2\n");
    let result = desk.json("explore --judge coin.py silent.c --max-n 2").exits(1).result();
    assert_eq!(rows(&result), [(1, 2, "complete"), (2, 4, "refuted")]);
}

#[test]
fn a_space_that_is_too_large_is_not_tried() {
    need!("gcc", "python3");
    let result = sums().json("explore --judge sums.py right.c --max-n 45").exits(2).result();
    assert!(
        text(&result["message"]).contains("too large to finish") && result["complete"] == false,
        "{result}"
    );
    assert_eq!(rows(&result)[..2], [(1, 45, "complete"), (2, 0, "unfinished")]);
}

#[test]
fn a_random_contestant_gets_no_proof() {
    need!("python3");
    let desk = Desk::new();
    desk.put("any.py", "import random\nprint(random.randint(1, 2))\ninput()\n");
    desk.put("moody.py", "import random\ninput()\nprint(random.random())\n");
    desk.sh("orak explore --judge any.py moody.py").stdout_has("nondeterministic").never_says("proof");
}

#[test]
fn a_suite_holds_a_judge_its_submissions_and_its_transcripts() {
    need!("gcc", "python3");
    let desk = sums();
    let failure = desk.json("run --judge sums.py wrong.c").result()["counterexample"]["transcript"].clone();
    desk.sh(&format!(
        "mkdir -p suite/sums/accepted suite/sums/wrong_answer && cp sums.py suite/sums/judge.py && \
         cp right.c suite/sums/accepted && cp silent.c suite/sums/wrong_answer && cp {failure} suite/sums/251.jsonl"
    ));
    desk.sh("orak check suite").exits(0).stdout_has("3 as expected").stdout_has("passed 1001 cases");
    // Only the saved game can catch this one.
    desk.c(
        "suite/sums/accepted/right.c",
        "int n, x, first, sum = 0; scanf(\"%d\", &n); for (int i = 0; i < n; i++, sum += x) { scanf(\"%d\", &x); \
         if (!i) first = x; } printf(\"%d\\n\", sum + (n == 3 && first == 51 && sum == 251));",
    );
    desk.sh("orak check suite").exits(1).stdout_has("sums/251.jsonl");
}

#[test]
fn a_cpp_judge_gets_the_same() {
    need!("gcc", "g++");
    let desk = sums();
    desk.put(
        "sums.cpp",
        r#"#include "orak.h"
#include <cassert>
int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n = orak::randint(1, 50), sum = 0;
    std::printf("%d\n", n);
    for (int i = 0; i < n; i++) {
        int value = orak::randint(-100, 100);
        sum += value;
        std::cout << value << ' ';
    }
    std::cout << '\n';
    int answer = orak::read<int>();
    assert(answer < 10000);
    orak::check(answer == sum, "the sum is ", sum);
    std::string deck = "abc";
    orak::shuffle(deck);
    double real = orak::uniform(-1, 2);
    if (!std::is_permutation(deck.begin(), deck.end(), "abc") || real < -1 || real > 2 || orak::choice(deck) > 'c') return 9;
}
"#,
    );
    desk.c("huge.c", "puts(\"10000\");").c("words.c", "puts(\"apples\");");
    let ran = desk.json("run --judge sums.cpp --games 200 right.c wrong.c huge.c words.c silent.c").gives(&[
        ("right.c", "AC", ""),
        ("wrong.c", "WA", "the sum is 251"),
        ("huge.c", "WA", "`answer < 10000` failed"),
        ("words.c", "WA", "your line `apples`"),
        ("silent.c", "WA", "your output ended"),
    ]);
    ran.never_says("is random in");
    desk.sh("orak header").stdout_has("namespace orak");
}

#[test]
fn another_language_can_use_the_channel() {
    need!("gcc", "node");
    let page = std::fs::read_to_string(crate::support::repository().join("docs/judge-channel.md")).unwrap();
    let judge = page.split_once("```js\n").unwrap().1.split_once("```").unwrap().0;
    let desk = Desk::new();
    desk.put("double.js", judge)
        .c("wrong.c", "int x; scanf(\"%d\", &x); printf(\"%d\\n\", x < 5 ? 2 * x : 0);");
    let result = desk.json("run --judge double.js wrong.c").exits(1).result();
    assert_eq!(draws(&desk, &result), "5");
}
