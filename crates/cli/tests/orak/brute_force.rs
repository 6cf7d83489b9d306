//! `--reference` and `--input`.

use crate::support::{Desk, list, text};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("gen.py", "import random\nprint(*[random.randint(-9, 9) for _ in range(random.randint(1, 6))])");
    desk.put("slow.py", "print(max(map(int, input().split())))");
    desk.put("mine.py", "print(max(0, *map(int, input().split())))");
    desk
}

#[test]
fn a_failure_is_shrunk_and_comes_first_while_the_generator_is_the_same() {
    need!("python3");
    let desk = desk();
    let stress =
        |more: &str| desk.json(&format!("run --generator gen.py --reference slow.py mine.py {more}"));
    let result = stress("--games 40").exits(1).result();
    let input = text(&result["evidence"]["input"]);
    assert!(input.starts_with('-') && input.split_whitespace().count() == 1, "{input}");
    desk.sh(text(&result["commands"]["replay"])).exits(1);

    desk.put("mine.py", desk.read("mine.py") + " # edited");
    let again = stress("--games 1 --seed 5").exits(1).result();
    assert_eq!((text(&again["cases"][0]["name"]), text(&again["evidence"]["input"])), ("earlier/1", input));
    desk.put("mine.py", desk.read("slow.py")).sh(text(&again["commands"]["repeat"])).exits(0);
    assert_eq!(list(&stress("--games 2").exits(0).result()["cases"]).len(), 3);

    desk.put("gen.py", "import random\nprint(random.randint(1, 9))");
    assert_eq!(list(&stress("--games 2").exits(0).result()["cases"]).len(), 2);
}

#[test]
fn a_generator_that_seeds_itself_has_its_seed_shown_and_a_broken_reference_blames_nobody() {
    need!("python3");
    let desk = desk();
    desk.put("seeded.py", "import sys\nprint(-int(sys.argv[1]))").put("broken.py", "1 / 0");
    desk.json("run --generator seeded.py --reference slow.py mine.py --games 1 --seed 7").gives(&[(
        "mine.py",
        "WA",
        "the generator's seed: 7000022",
    )]);
    desk.json("run --generator gen.py --reference broken.py mine.py --games 1").gives(&[(
        "mine.py",
        "JE",
        "broken.py, which gives the answers",
    )]);
    desk.put("t/1.in", "1\n").put("t/1.out", "1\n");
    desk.sh("orak run --tests t --generator gen.py mine.py").exits(2).stderr_has("--reference");
    desk.sh("orak run --tests t --reference slow.py mine.py").exits(2).stderr_has("every test has an answer");
    desk.sh("orak run 9660 --reference slow.py mine.py").exits(2).stderr_has("--reference does not apply");
    desk.sh("orak run --reference slow.py mine.py").exits(2).stderr_has("--generator");
}

#[test]
fn an_input_with_no_answer_shows_the_output_and_is_never_accepted() {
    need!("python3");
    let desk = desk();
    desk.put("t/1.in", "77 3\n").put("t/2.in", "1\n").put("t/2.out", "1\n").put("t/3.in", "-88\n");
    desk.sh("orak run --tests t slow.py")
        .exits(3)
        .stdout_has("you printed `77`")
        .stdout_has("you printed `-88`");
    desk.put("two.py", "print(2)").json("run --tests t two.py").gives(&[("two.py", "WA", "expected `1`")]);
    desk.json("run --tests t --reference slow.py slow.py mine.py")
        .gives(&[("slow.py", "AC", "passed 3 cases"), ("mine.py", "WA", "expected `-88`")]);
}

#[test]
fn an_input_of_ones_own_goes_with_any_problem_that_has_inputs() {
    need!("python3");
    let desk = desk();
    desk.put("x.txt", "\u{feff}-4 -5\r\n");
    let shown = desk.json("run --input x.txt slow.py").exits(3).gives(&[("slow.py", "JE", "`-4`")]).result();
    desk.sh(text(&shown["commands"]["repeat"])).exits(3).stdout_has("`-4`");
    desk.put("p/problem.yaml", "name: x\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "1\n");
    desk.put("p/submissions/accepted/slow.py", desk.read("slow.py"));
    for problem in ["p --time-limit 2", "--reference slow.py"] {
        let ran = desk.json(&format!("run {problem} --input x.txt mine.py"));
        let result = ran.gives(&[("mine.py", "WA", "expected `-4`")]).result();
        desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has("expected `-4`");
    }
    desk.put(
        "asks.py",
        "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nsys.exit(42 if input() == '-4' else 43)",
    );
    desk.json("run --interactor asks.py --input x.txt slow.py mine.py")
        .gives(&[("slow.py", "AC", ""), ("mine.py", "WA", "")]);
    desk.sh("orak run --judge gen.py --input x.txt mine.py").exits(2).stderr_has("--input");
}
