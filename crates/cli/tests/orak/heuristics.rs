//! A scorer over many tests.

use crate::support::{Desk, list, text};

/// The score is the number that the solution prints.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("in/0000.txt", "10\n").put("in/0001.txt", "40\n");
    desk.put(
        "vis.py",
        "import sys\nw = open(sys.argv[2]).read().strip()\nprint('Score =', w if w.isdigit() else 0)",
    );
    desk.put("same.py", "print(input())").put("twenty.py", "print(20)");
    desk.put("half.py", "n = int(input())\nprint('x' if n == 10 else n // 2)");
    desk
}

const SCORER: &str = "--checker vis.py --protocol scorer";

#[test]
fn scores_are_relative_to_the_best_of_any_submission_in_the_baseline() {
    need!("python3");
    let desk = desk();
    desk.sh(&format!("orak run --tests in {SCORER} same.py twenty.py --json best.json"))
        .stdout_has("mean score 25");
    for (flag, mean, total) in [("", 0.25, Some(20.0)), ("--minimize", 0.5, None)] {
        let ran = desk.json(&format!("run --tests in {SCORER} {flag} half.py --baseline best.json"));
        assert_eq!(ran.report()["baseline_details"]["relative"][0]["mean"], mean);
        assert_eq!(ran.result()["score"].as_f64(), total);
    }
    desk.put("same.py", "print(int(input()) // 2)")
        .sh(&format!("orak run --tests in {SCORER} --minimize same.py --baseline best.json"))
        .stdout_has("better score: same.py")
        .stdout_has("150.0% of the best")
        .stdout_has("0000.txt: 200.0%");
    desk.sh("orak run --tests in --minimize same.py").exits(2).stderr_has("--minimize does not apply");
}

#[test]
fn a_generators_seeds_add_up_and_the_outputs_can_be_kept() {
    need!("python3");
    let desk = desk();
    desk.put("gen.py", "import sys\nprint(10 * int(sys.argv[1]))");
    let result =
        desk.json(&format!("run --generator gen.py --games 3 {SCORER} half.py --record out")).result();
    assert_eq!(result["score"], 25.0);
    let output = |case| desk.read(&text(case).replace(".jsonl", ".out"));
    let outputs: Vec<String> =
        list(&result["cases"]).iter().map(|case| output(&case["transcript"])).collect();
    assert_eq!(outputs, ["x\n", "10\n", "15\n"]);
}
