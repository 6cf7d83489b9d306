//! One Python process plays many games of a judge, and no game may differ for that.

use serde_json::Value;

use crate::support::{Desk, list, text, without_measurements};

const GAMES: &str = "--games 12 --jobs 1 --keep-going --no-shrink";
const AFRESH: &str = "ORAK_FORK_SERVER=off";
const OPENING: &str = "import random, sys\nn = random.randint(1, 60)\nprint(n)\n";
/// No real judge writes into this table. It shows how many games the process has played.
const COUNT: &str =
    "import copy\ncopy.dispatch_table[object()] = 0\nprint(len(copy.dispatch_table), file=sys.stderr)\n";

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
    desk.sh(&format!("{settings} orak run --judge judge.py echo.c {GAMES} --json -")).result()
}

#[test]
fn no_game_sees_anything_of_an_earlier_one() {
    need!("gcc", "python3");
    let desk = desk();
    for body in JUDGES {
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
    let most_games_of_a_process = |settings: &str, judge: &str| {
        let result = play(&desk, settings, judge);
        let count = |case: &Value| text(&case["judge_message"]).trim().parse::<usize>().ok();
        let counts: Vec<usize> = list(&result["cases"]).iter().filter_map(count).collect();
        counts.iter().max().unwrap() - counts[0] + 1
    };
    let judge = format!("{OPENING}{COUNT}");
    assert!(most_games_of_a_process("", &judge) >= 5);
    assert_eq!(most_games_of_a_process(AFRESH, &judge), 1);
    assert_eq!(most_games_of_a_process("", &format!("{judge}import os\n")), 1);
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
