//! Baselines across checkouts, and saved failures that stay tests.

use crate::support::{Desk, list};

const RIGHT: &str = r#"int n; scanf("%d", &n); puts(n == 2 ? "CY" : "SK");"#;
const WRONG: &str = r#"puts("CY");"#;

#[test]
fn a_baseline_from_another_checkout_lists_what_has_gone_or_fails_in_a_new_way() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("one/s/kim/a.c", WRONG)
        .c("one/s/lee/a.c", WRONG)
        .c("one/s/moves.c", r#"puts("SK");"#)
        .c("one/s/leaves.c", RIGHT);
    let run = "orak run 9660 --case n1 --case n2";
    desk.sh(&format!("{run} $PWD/one/s --json old.json; mv one two; rm two/s/leaves.c")).exits(0);
    desk.c("two/s/lee/a.c", "abort();").c("two/s/moves.c", WRONG);
    // The last is a baseline as orak 0.1.0 wrote it, which does not name its folder.
    for command in [
        format!("{run} two/s --baseline old.json"),
        format!("cd two/s; {run} * --baseline ../../old.json"),
        format!("grep -v '\"folder\"' old.json > older.json; {run} two/s --baseline older.json"),
    ] {
        let out = desk.sh(&command).exits(0).out.replace("two/s/", "");
        let changes: Vec<&str> = out
            .lines()
            .skip_while(|line| !line.starts_with("Since"))
            .skip(1)
            .take(4)
            .map(str::trim)
            .collect();
        let expected = [
            "fails in a new way: lee/a.c on 9660 (WA -> RE)",
            "fails in a new way: moves.c on 9660 (WA in n2 -> WA in n1)",
            "still failing: kim/a.c on 9660 (WA -> WA)",
        ];
        assert_eq!(changes[..3], expected, "{out}");
        assert!(changes[3].starts_with("gone: ") && changes[3].contains("leaves.c"), "{out}");
    }
}

#[test]
fn a_checkout_that_is_the_package_may_change_its_name() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.copy("packages/halve", "build-1");
    desk.sh(
        "cd build-1; mv submissions/wrong_answer/* submissions/accepted; orak check . --json ../old.json",
    )
    .exits(1);
    desk.sh("mv build-1 build-2; orak check build-2 --baseline old.json")
        .exits(0)
        .stdout_has("still failing")
        .never_says("gone");
}

#[test]
fn the_first_run_makes_the_baseline() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("s/known.c", WRONG).c("s/good.c", RIGHT);
    let run = "orak run 9660 s --case n1 --baseline base.json --json base.json";
    desk.sh(run).exits(2).stderr_has("--allow-missing-baseline");
    let run = format!("{run} --allow-missing-baseline");
    desk.sh(&run).exits(0).stdout_has("no baseline yet");
    desk.c("s/good.c", WRONG).sh(&run).exits(1).stdout_has("broke: s/good.c").never_says("no baseline yet");
    desk.put("base.json", "{").sh(&run).exits(2).stderr_has("not an orak report");
}

#[test]
fn a_saved_failure_stays_a_test_for_the_accepted_sources() {
    need!("gcc");
    let desk = Desk::new();
    let source = |bug: &str| {
        format!(r#"long long n; scanf("%lld", &n); puts({bug} n % 7 == 0 || n % 7 == 2 ? "CY" : "SK");"#)
    };
    let (buggy, mended) = (source("n == 123456789012 ||"), source(""));
    desk.c("s/9660/accepted/a.c", &buggy).sh("orak check s").exits(0);
    desk.put("rare.txt", "123456789012\n");
    desk.sh("orak run 9660 s/9660/accepted/a.c --input rare.txt --no-shrink; cp .orak/failures/*/*/*.jsonl s/rare.jsonl").exits(0);
    desk.sh("orak check s").exits(1).stdout_has("case rare.jsonl").stdout_has("expected AC, got WA");
    let report = desk.c("s/9660/accepted/a.c", &mended).json("check s").exits(0).report();
    let last = list(&report["results"][0]["cases"]).last().unwrap();
    assert!(last["name"] == "rare.jsonl" && last["verdict"] == "AC", "{last}");
}
