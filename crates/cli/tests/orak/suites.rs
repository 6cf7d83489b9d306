//! `check`, shards, merging and baselines.

use crate::support::{Desk, list, without_measurements};

fn suite() -> Desk {
    let desk = Desk::new();
    desk.sh("mkdir -p s/28697/{accepted,wrong_answer,rejected} s/9660/{wrong_answer,compile_error}");
    desk.copy("28697/accepted/lowest_odd.c", "s/28697/accepted/a.c")
        .copy("28697/wrong_answer/skips_the_last_chance.c", "s/28697/wrong_answer/b.c");
    desk.copy("28697/idleness_limit_exceeded/never_flushes.c", "s/28697/rejected/c.c")
        .copy("9660/wrong_answer/unsigned_int.c", "s/9660/wrong_answer/d.c");
    desk.copy("9660/compile_error/missing_semicolon.c", "s/9660/compile_error/e.c")
        .copy("transcripts/28697-missed-shout-1.jsonl", "s/t.jsonl");
    desk
}

#[test]
#[ignore = "slow: it plays the whole suite of 28697 three times"]
fn one_seed_gives_one_report_at_any_jobs_and_over_any_shards() {
    need!("gcc");
    let desk = suite();
    desk.copy("packages/guess", "s/guess");
    let mut whole = without_measurements(desk.json("check s --seed 3 --jobs 1").exits(0).report());
    assert_eq!(whole, without_measurements(desk.json("check s --seed 3 --jobs 8").exits(0).report()));
    let shares = [1, 2, 3].map(|index| {
        let ran =
            desk.json(&format!("check s --seed 3 --shard {index}/3")).exits(0).stderr_has("not complete");
        desk.put(&format!("{index}.json"), &ran.out);
        list(&ran.report()["results"][0]["cases"]).len()
    });
    let planned = list(&whole["results"][0]["cases"]).len();
    assert_eq!(shares.iter().sum::<usize>(), planned);
    assert!(shares.iter().all(|share| share.abs_diff(planned / 3) <= 1), "{shares:?}");
    // No shard knows the case on which a solution talks most.
    whole["strength"][0].as_object_mut().unwrap().remove("question_room").unwrap();
    assert_eq!(
        whole,
        without_measurements(
            desk.json("merge 3.json 1.json 2.json --junit r.xml --html r.html").exits(0).report()
        )
    );
}

#[test]
fn merge_refuses_shards_that_do_not_make_one_run() {
    let desk = Desk::new();
    desk.sh("r='orak run 9660 --shard'; $r 1/2 --json a; $r 2/2 --json b; $r 2/3 --json c; $r 2/2 --seed 1 --json d; $r 2/2 --json e -- echo SK; orak run 9660 --json f; head -c 99 a > g");
    for (reports, words) in [
        ("a", "shard 2/2 is missing"),
        ("a b a", "shard 1/2 is repeated"),
        ("a c", "c is shard 2/3"),
        ("a d", "d has seed 1"),
        ("a e", "different runs"),
        ("a f", "f is not the report of a shard"),
        ("b g", "g: this is not an orak report"),
    ] {
        desk.sh(&format!("orak merge {reports}")).exits(2).stderr_has(words);
    }
}

#[test]
fn a_missing_failure_shows_only_once_the_shards_are_merged() {
    need!("gcc");
    let desk = Desk::new();
    desk.put("s/9660/wrong_answer/README", "").copy("9660/accepted/mod7.c", "s/9660/wrong_answer/a.c");
    desk.sh("orak check s --shard 1/2 --json a && orak check s --shard 2/2 --json b")
        .exits(0)
        .stdout_has("0 as expected, 1 undecided");
    desk.sh("orak merge a b").exits(1).stdout_has("expected WA, got AC");
}

#[test]
fn a_mismatch_fails_and_a_broken_suite_is_never_a_pass() {
    need!("gcc");
    let desk = suite();
    desk.sh("rm -r s/28697; mv s/9660/wrong_answer s/9660/accepted; orak check s")
        .exits(1)
        .stdout_has("expected AC, got WA")
        .stdout_has("n = 4294967296");
    desk.put("s/9660/accepted/x.cp", "").sh("orak check s").exits(2).stderr_has("x.cp would not be checked");
    desk.sh("rm s/9660/accepted/x.cp; mv s/9660/accepted s/9660/acepted; orak check s")
        .exits(2)
        .stderr_has("did you mean `accepted`?");
    desk.sh("mv s/9660/acepted s/9660/good; orak check s")
        .exits(2)
        .stderr_has("s/9660/good/d.c would not be checked");
    desk.sh("rm -r s/9660/good; mv s/9660 s/966; orak check s")
        .exits(2)
        .stderr_has("s/966/compile_error/e.c would not be checked");
    desk.sh(r#"rm -r s/966; sed -i 's/"WA"/"RE"/' s/t.jsonl; orak check s"#)
        .exits(1)
        .stdout_has("expected RE, got WA");
    desk.sh("rm s/t.jsonl; orak check s").exits(2).stderr_has("empty suite");
    desk.sh("orak check").exits(2).stderr_has("cannot read fixtures");
}

#[test]
fn a_baseline_fails_only_what_is_newly_wrong() {
    need!("gcc");
    let desk = Desk::new();
    let (right, wrong, run) = (r#"puts("SK");"#, r#"puts("CY");"#, "orak run 9660 s --case n1");
    desk.c("s/breaks.c", right)
        .c("s/mended.c", wrong)
        .c("s/stays.c", wrong)
        .c("s/slows.c", right)
        .sh(&format!("{run} --json old.json"))
        .exits(1);
    desk.c("s/mended.c", right).c("s/slows.c", &format!("while (clock() < 200000); {right}"));
    let ran = desk.sh(&format!("{run} --baseline old.json")).exits(0);
    ran.stdout_has("fixed: s/mended.c on 9660 (WA -> AC)")
        .stdout_has("slower: s/slows.c")
        .stdout_has("still failing: s/stays.c");
    desk.c("s/new.c", wrong)
        .sh(&format!("{run} --baseline old.json"))
        .exits(1)
        .stdout_has("new and failing: s/new.c");
    desk.c("s/new.c", right)
        .c("s/breaks.c", wrong)
        .sh(&format!("{run} --baseline old.json"))
        .exits(1)
        .stdout_has("broke: s/breaks.c on 9660 (AC -> WA)");
}

#[test]
fn a_stored_report_of_version_1_opens_whole() {
    let desk = Desk::new();
    let mut stored: serde_json::Value =
        serde_json::from_str(&desk.copy("formats/report-1.json", "old.json").read("old.json")).unwrap();
    // Its release had only one back end, and did not name it.
    stored["sandbox"]["backend"] = "linux".into();
    assert_eq!(desk.json("merge old.json").report(), stored);
    desk.sh("orak run 9660 --baseline old.json").exits(0).stdout_has("gone:");
}
