//! Chance in a judge, and contestants that are random themselves.

use serde_json::{Value, json};

use crate::judges::draws;
use crate::support::{Desk, list, text};

/// Shows a secret bit 301 times, each time flipped if `NOISE`.
const NOISY: &str = "import random, orak
secret = random.randint(0, 1)
for _ in range(301):
    print(secret ^ (NOISE))
assert int(input()) == secret, 'wrong bit'
";
const VOTE: &str =
    r#"int sum = 0, x; for (int i = 0; i < 301; i++, sum += x) scanf("%d", &x); printf("%d\n", sum > 150);"#;
const DOUBLING: &str = "import random\nn = random.randint(1, 1000)\nprint(n)\nassert int(input()) == 2 * n\n";

/// A C contestant that has read `n` and has a random number `r`.
fn random_contestant(desk: &Desk, name: &str, body: &str) {
    let start = r#"long long n; unsigned r; scanf("%lld", &n); syscall(SYS_getrandom, &r, sizeof r, 0);"#;
    desk.c(name, &format!("{start} {body}"));
}

fn header(desk: &Desk, transcript: &Value) -> Value {
    serde_json::from_str(desk.read(text(transcript)).lines().next().unwrap()).unwrap()
}

#[test]
fn a_majority_vote_beats_every_kind_of_noise() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.c("vote.c", VOTE);
    for noise in [
        "random.random() < 0.1",
        "random.choices([1, 0], [1, 9])[0]",
        "abs(random.gauss(0, 1)) > 2",
        "orak.fair.randint(0, 9) == 0",
        "orak.fair.sample(range(10), 2)[0] == 0",
    ] {
        desk.put("noisy.py", NOISY.replace("NOISE", noise));
        desk.sh("orak run --judge noisy.py vote.c --games 12").exits(0);
    }
}

#[test]
#[ignore = "slow: it compiles judges in C++"]
fn a_cpp_judge_has_chance_too() {
    need!("gcc", "g++");
    let desk = Desk::new();
    desk.put(
        "noisy.cpp",
        r#"#include "orak.h"
int main() {
    int secret = orak::randint(0, 1);
    for (int i = 0; i < 301; i++) {
        bool flips = orak::random() < 0.03 || orak::fair.randint(0, 29) == 0;
        std::cout << (secret ^ (flips || std::bernoulli_distribution(0.03)(orak::fair))) << '\n';
    }
    orak::check(orak::read<int>() == secret, "wrong bit");
}
"#,
    );
    desk.c("vote.c", VOTE).c("chatty.c", &format!(r#"{VOTE} puts("done now");"#));
    desk.c("first.c", r#"int x; scanf("%d", &x); printf("%d\n", x);"#);
    let ran = desk.json("run --judge noisy.cpp vote.c chatty.c first.c --games 60").gives(&[
        ("vote.c", "AC", ""),
        ("chatty.c", "WA", "you printed `done now` after"),
        ("first.c", "WA", "wrong bit"),
    ]);
    for result in list(&ran.report()["results"]).iter().filter(|result| result["verdict"] == "WA") {
        desk.sh(text(&result["commands"]["repeat"])).exits(1).never_says("differs");
    }
}

#[test]
fn shrinking_keeps_the_luck_and_a_replay_deals_it_again() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let judge = "import random\nluck = random.random()\nn = random.randint(1, 1000)\nprint(n)\ninput()\nassert n < 77, luck\n";
    desk.put("judge.py", judge).c("one.c", r#"puts("1");"#);
    let result = desk.json("run --judge judge.py one.c").exits(1).result();
    let first_line = |message: &Value| text(message).lines().next().unwrap().to_owned();
    let luck = first_line(&list(&result["cases"]).last().unwrap()["message"]);
    assert!(draws(&desk, &result).ends_with(" 77") && luck != "0.0", "{result}");
    assert_eq!(first_line(&result["message"]), luck);
    assert_eq!(header(&desk, &result["counterexample"]["transcript"])["chance"], "1");

    desk.put("judge.py", format!("\n\n{judge}"));
    desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has(&luck);
}

#[test]
fn a_steered_loss_is_compared_with_uniform_games() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let judge = "import random\ntotal = sum(random.randint(0, 9) for _ in range(200))\nassert abs(int(input()) - total) < 400\n";
    desk.put("sum.py", judge).c("mean.c", r#"puts("900");"#).c("zero.c", r#"puts("0");"#);
    let ran = desk.json("run --judge sum.py mean.c --no-shrink --html page.html").exits(1);
    assert_eq!(ran.result()["counterexample"]["uniform"], json!({"lost": 0, "games": 20}));
    assert!(desk.read("page.html").contains("with uniform draws it lost 0 of 20 games"));

    assert_eq!(
        desk.json("run --judge sum.py mean.c --uniform --games 30").exits(0).report()["complete"],
        true
    );
    let result = desk.json("run --judge sum.py zero.c --uniform").exits(1).result();
    assert!(result["counterexample"]["shrunk"] == false && result["counterexample"]["uniform"].is_null());
    desk.sh(text(&result["commands"]["repeat"])).exits(1).never_says("shrunk");
    for problem in ["28697", "9660"] {
        desk.sh(&format!("orak run {problem} --uniform")).exits(2).stderr_has("--uniform is for --judge");
    }
}

#[test]
fn exploring_does_not_blame_luck_that_it_arranged() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let judge = "import random\nassert int(input()) == 1 and random.random() > 1e-12\n";
    desk.put("unlucky.py", judge).c("one.c", r#"puts("1");"#);
    desk.sh("orak explore --judge unlucky.py one.c --max-n 2")
        .exits(2)
        .stderr_has("with fair luck")
        .never_says("proof");
}

#[test]
fn seeded_and_copied_generators_repeat_as_in_plain_python() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let judge = "import copy, pickle, random
def run(own, *calls): return [call(own) for call in calls]
big, real = lambda own: own.randint(1, 10**9), lambda own: own.gauss(0, 1)
pick = lambda own: own.choices('abcdef', [1, 2, 3, 4, 5, 6], k=9)
print(1, flush=True)
for calls in [(big, real), (big, pick), (real, big, big)] * 2:
    assert run(random.Random(5), *calls) == run(random.Random(5.0), *calls), 'seeded'
for duplicate in copy.copy, copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own)):
    own = random.Random()
    real(own)
    twin = duplicate(own)
    assert twin.getstate() == own.getstate(), 'state'
    assert run(own, real, big, pick) == run(twin, real, big, pick), 'copied'
";
    desk.put("judge.py", judge).c("silent.c", "");
    desk.sh("orak run --judge judge.py silent.c --games 15").exits(0);
}

#[test]
fn a_game_that_is_lost_only_sometimes_says_how_often() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("judge.py", DOUBLING);
    random_contestant(&desk, "moody.c", r#"printf("%lld\n", 2 * n + r % 2);"#);
    let result = desk.json("run --judge judge.py moody.c --html page.html").exits(1).result();
    let replays = &result["counterexample"]["replays"];
    assert!(replays["games"] == 20 && (1..20).contains(&replays["lost"].as_u64().unwrap()), "{result}");
    assert!(desk.read("page.html").contains(&format!("it lost {} of 20", replays["lost"])));

    random_contestant(&desk, "pile.c", r#"puts((n % 7 == 0 || n % 7 == 2) ^ r % 2 ? "CY" : "SK");"#);
    desk.sh("orak run 9660 pile.c").exits(1).stdout_has("not lose this game every time");
}

#[test]
fn shrinking_does_not_slide_into_a_game_that_is_seldom_lost() {
    need!("gcc", "python3");
    let desk = Desk::new();
    // The first nine games are tiny, and the tenth is the largest.
    desk.put("judge.py", DOUBLING);
    random_contestant(&desk, "rare.c", r#"printf("%lld\n", 2 * n + (n >= 600 || (n > 9 && r % 16 == 0)));"#);
    assert_eq!(draws(&desk, &desk.json("run --judge judge.py rare.c").exits(1).result()), "600");
}

#[test]
fn a_replay_says_when_an_unchanged_source_plays_differently() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("judge.py", DOUBLING).c("steady.c", r#"puts("0");"#);
    random_contestant(&desk, "wild.c", r#"printf("%lld\n", n < 500 ? 2 * n : -1 - (long long)r);"#);
    let repeat = |source: &str| {
        desk.sh(&format!("orak run --judge judge.py {source} --no-shrink")).exits(1).printed("repeat:")
    };
    desk.sh(&repeat("wild.c")).stdout_has("the source is unchanged, but it plays differently");
    let ran = desk.sh("gcc wild.c -o wild && orak run --judge judge.py --no-shrink -- ./wild").exits(1);
    desk.sh(&ran.printed("repeat:")).stdout_has("the source is unchanged");
    desk.sh("gcc steady.c -o wild").exits(0);
    desk.sh(&ran.printed("repeat:")).never_says("unchanged");
    let steady = repeat("steady.c");
    desk.sh(&steady).never_says("unchanged");
    desk.c("steady.c", r#"puts("2");"#).sh(&steady).exits(0).never_says("unchanged");
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("p/problem.yaml", "name: x\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "2\n");
    desk.c("p/submissions/accepted/two.c", r#"puts("2");"#);
    desk.c("same.c", r#"printf("%d\n", rand());"#).c("seeded.c", "puts(argv[1]);");
    let run =
        |generator: &str| desk.sh(&format!("orak run p --time-limit 2 --generator {generator} --games 5"));
    run("same.c").exits(0).stderr_has("the same test for each of 5 seeds");
    run("seeded.c").exits(0).never_says("seeds");
}
