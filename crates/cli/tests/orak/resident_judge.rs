//! One Python process plays many games of a judge, and no game may differ for that.

use serde_json::Value;

use crate::support::{Desk, ON_ONE_CORE, list, without_measurements};

const GAMES: &str = "--games 12 --jobs 1 --keep-going --no-shrink";
const AFRESH: &str = "ORAK_FORK_SERVER=off";
const OPENING: &str = "import random, sys\nn = random.randint(1, 60)\nprint(n)\n";
/// The first address tells the interpreter. The second changes only as one process makes new streams.
const ADDRESSES: &str = "print(id(sys.exit), id(sys.stdout), file=sys.stderr)\n";

/// What follows [`OPENING`] in each judge. All would show it if anything of an earlier game were left.
#[rustfmt::skip]
const JUDGES: &[&str] = &[
    "seen = []\ndef f(kept=[]): kept.append(n); return kept\nprint(f(), input(), file=sys.stderr)",
    "print(random.gauss(0, 1), file=sys.stderr)\nrandom.seed(7)\nprint(random.randint(1, 9**n), file=sys.stderr)",
    "print([random.randint(1, n * n) for _ in range(20)], random.sample(range(99), n), file=sys.stderr)",
    "def f(depth): return depth and f(depth - 1)\nf(200)\nsys.setrecursionlimit(100)",
    "sys.stdout.close()\nassert int(sys.stdin.read()) % 3, 'a third'",
    "if n % 2: exit()\nsys.stdin.read(1)\nsys.exit(f'half of {n} is unread')",
    "if n % 3 == 0: sys.stdout.detach()\nif n % 3 == 1: sys.stderr.close()\ninput(); input()",
    "print(1 // (n % 4), file=sys.stderr)\nkind, value = input().split()",
    "def g():\n try: yield\n finally: print('late', file=sys.stderr)\nheld = g(); next(held)",
    "import math\nmath.pi += 1\nprint(math.pi, file=sys.stderr)",
    "sys.path.append('x')\nprint(sys.path.count('x'), file=sys.stderr)",
    "from json import encoder\nencoder.ESCAPE_DCT[len(encoder.ESCAPE_DCT)] = n\nprint(len(encoder.ESCAPE_DCT), file=sys.stderr)",
    "import copy\ntable = copy.dispatch_table\ntable[len(table)] = n\nprint(len(table), file=sys.stderr)",
    "import math\nself = math\nself.pi += 1\nprint(math.pi, file=sys.stderr)",
    "from fractions import Fraction\ndef mark(self): self.seen = n\nprint(hasattr(Fraction, 'seen'), file=sys.stderr)\nmark(Fraction)",
    "import tally\ntally.games.append(n)\nprint(tally.games, file=sys.stderr)",
    "import heapq\nheapq.games.append(n)\nprint(heapq.games, file=sys.stderr)",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("tally.py", "games = []\n").put("heapq.py", "games = []\n");
    desk.c("echo.c", r#"int n; scanf("%d", &n); printf("%d\n", n); return n == 60;"#);
    desk
}

fn play(desk: &Desk, settings: &str, judge: &str) -> Value {
    desk.put("judge.py", judge);
    // A transcript takes another name if an earlier run's has its own.
    desk.sh(&format!(
        "rm -rf .orak; {settings} {ON_ONE_CORE} orak run --judge judge.py echo.c {GAMES} --json -"
    ))
    .result()
}

#[test]
fn no_game_sees_the_variables_or_the_draws_of_an_earlier_one() {
    need!("gcc", "python3");
    compare_with_fresh_starts(&JUDGES[..2]);
}

#[test]
#[ignore = "slow: Python starts afresh for hundreds of games"]
fn no_game_sees_anything_else_of_an_earlier_one() {
    need!("gcc", "python3");
    compare_with_fresh_starts(&JUDGES[2..]);
}

fn compare_with_fresh_starts(judges: &[&str]) {
    let desk = desk();
    for body in judges {
        let [shared, fresh] = ["", AFRESH]
            .map(|settings| without_measurements(play(&desk, settings, &format!("{OPENING}{body}\n"))));
        assert_eq!(shared, fresh, "{body}");
        assert!(list(&shared["cases"]).len() > 1, "{body}: {shared}");
    }
}

#[test]
fn only_a_self_contained_judge_shares_its_process() {
    need!("gcc", "python3");
    let desk = desk();
    let shares_a_process = |settings: &str, judge: &str| {
        let result = play(&desk, settings, judge);
        let addresses: Vec<(&str, &str)> = list(&result["cases"])
            .iter()
            .filter_map(|case| case["judge_message"].as_str()?.split_once(' '))
            .collect();
        addresses.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    };
    let judge = format!("{OPENING}{ADDRESSES}from math import *\nfrom collections import Counter\ninput()\n");
    assert!(shares_a_process("", &judge));
    assert!(!shares_a_process(AFRESH, &judge));
    assert!(!shares_a_process("", &format!("{judge}import os\n")));
}

#[test]
fn each_game_has_the_judges_whole_time() {
    need!("gcc", "python3");
    let desk = desk();
    desk.put("judge.py", format!("{OPENING}sum(range(1000000))\ninput()\n"));
    desk.c("echo.c", r#"puts("1");"#);
    let result = desk
        .json("run --judge judge.py echo.c --games 150 --jobs 1 --interactor-time-limit 1")
        .exits(0)
        .result();
    assert_eq!(list(&result["cases"]).len(), 150);
}
