//! A user's own interactor: whatever either side does, one verdict.

use crate::support::{Desk, list, text, while_busy};

/// Sends a number, and accepts its double. `$AC` and `$WA` are the protocol's exit codes.
const DOUBLE: &str = r#"int n, m; fscanf(fopen(argv[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout);
    if (scanf("%d", &m) != 1 || m != 2 * n) return fputs("not double\n", stderr), $WA;
    return $AC;"#;
const RIGHT: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n); fflush(stdout);"#;

fn desk(interactor: &str) -> Desk {
    let desk = Desk::new();
    desk.c("i.c", &interactor.replace("DOUBLE", DOUBLE).replace("$AC", "42").replace("$WA", "43"))
        .put("t/1.in", "21")
        .c("right.c", RIGHT);
    desk
}

const RUN: &str = "run --interactor i.c --protocol kattis --tests t";

#[test]
fn racy_endings_give_one_verdict() {
    need!("gcc");
    hold_racy_endings(8);
}

#[test]
#[ignore = "slow: repetition for rare races"]
fn racy_endings_give_one_verdict_in_200_runs_on_a_busy_machine() {
    need!("gcc");
    while_busy(|| hold_racy_endings(200));
}

fn hold_racy_endings(runs: usize) {
    let desk = desk("DOUBLE");
    (2..=runs).for_each(|test| _ = desk.put(&format!("t/{test}.in"), test.to_string()));
    let wrong = r#"puts("1"); fflush(stdout);"#;
    desk.c("s/abort.c", &format!("{wrong} abort();"))
        .c("s/spin.c", &format!("{wrong} while (getchar() != EOF); for (;;);"));
    desk.c("s/crash.c", "abort();")
        .c("s/quits.c", "")
        .c("s/late_crash.c", &format!("{RIGHT} return 3;"))
        .c("s/closes.c", "fclose(stdout); while (getchar() != EOF); abort();");
    let ran = desk.json(&format!("{RUN} s --keep-going --jobs 8")).gives(&[
        ("s/abort.c", "WA", "not double"),
        ("s/spin.c", "WA", "not double"),
        ("s/crash.c", "RE", "SIGABRT"),
        ("s/quits.c", "WA", "not double"),
        ("s/late_crash.c", "RE", "code 3"),
        ("s/closes.c", "RE", "SIGABRT"),
    ]);
    assert!(
        list(&ran.report()["results"]).iter().all(|row| list(&row["cases"])
            .iter()
            .filter(|case| case["verdict"] != "AC")
            .count()
            == runs)
    );
}

#[test]
fn an_interactors_own_faults_are_judge_errors_that_name_it() {
    need!("gcc");
    for (interactor, words) in [
        ("abort();", "i.c failed: it was killed by SIGABRT"),
        ("return 0;", "i.c failed: it exited with code 0"),
        ("pause();", "i.c failed: it hung"),
        ("for (;;) usleep(1000);", "i.c failed: it did not finish within its own 0.5 s"),
        ("for (;;);", "i.c failed: it did not finish"),
        (r#"puts("21"); scanf("%*d"); return 42;"#, "i.c failed: it did not flush `21`"),
        ("syntax error", "the interactor i.c does not build"),
    ] {
        desk(interactor)
            .json(&format!("{RUN} right.c --interactor-time-limit 0.5"))
            .exits(3)
            .gives(&[("right.c", "JE", words)]);
    }
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn an_interactors_habits_are_not_the_contestants_fault() {
    need!("gcc");
    let closes =
        desk(r#"puts("1 2 3"); fclose(stdout); int m; return scanf("%d", &m) == 1 && m == 6 ? 42 : 43;"#);
    closes
        .c("sum.c", r#"int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d", sum);"#)
        .json(&format!("{RUN} sum.c"))
        .exits(0);
    desk("while (clock() < 3000000); DOUBLE").json(&format!("{RUN} right.c --time-limit 0.1")).exits(0);
    let talks = desk(
        r#"usleep(50000); for (int i = 0; i < 99999; i++) puts("hello"); fflush(stdout); return getchar() == EOF ? 43 : 42;"#,
    );
    talks
        .c("gone.c", "")
        .c("crash.c", "abort();")
        .json(&format!("{RUN} gone.c crash.c"))
        .gives(&[("gone.c", "WA", ""), ("crash.c", "RE", "")]);
}

#[test]
fn endless_queries_and_deadlocks_end() {
    need!("gcc");
    let desk = desk(r#"while (scanf("%*d") != EOF) { usleep(2000); puts("1"); fflush(stdout); } return 43;"#);
    desk.c("asks.c", r#"do puts("1"), fflush(stdout); while (scanf("%*d") != EOF);"#)
        .c("no_flush.c", r#"puts("123"); scanf("%*d");"#);
    desk.c("no_newline.c", r#"printf("123"); fflush(stdout); scanf("%*d");"#);
    desk.json(&format!("{RUN} asks.c no_flush.c no_newline.c --interactor-time-limit 1")).gives(&[
        ("asks.c", "TLE", "the interactor has 1 s of its own"),
        ("no_flush.c", "ILE", "did not flush: `123`"),
        ("no_newline.c", "ILE", "`123`, has no newline"),
    ]);
}

#[test]
fn a_long_dialogue_is_judged_alike_with_and_without_recording() {
    need!("gcc");
    // Both sides write 10 MB in 100,000 lines, and the interactor does not read until it has.
    let desk = desk(
        r#"for (int i = 0; i < 100000; i++) printf("%99d\n", i); fclose(stdout); int m, i = 0; while (scanf("%d", &m) == 1 && m == i) i++; return i == 100000 ? 42 : 43;"#,
    );
    desk.c("echo.c", r#"int n; while (scanf("%d", &n) == 1) printf("%99d\n", n);"#);
    desk.json(&format!("{RUN} echo.c")).exits(0);
    desk.json(&format!("{RUN} echo.c --record all")).exits(0);
    desk.sh("orak replay all --interactor i.c --protocol kattis --tests t").exits(0);
}

#[test]
fn both_sides_are_confined_and_only_the_interactor_reads_the_test() {
    need!("gcc");
    let desk = Desk::new();
    let refused = |name: &str| format!("assert(open({:?}, O_RDONLY) < 0);", desk.path(name));
    desk.put("secret", "").put("t/1.in", "21").c("a.c", &format!("{} {RIGHT}", refused("t/1.in")));
    desk.c("i.c", &format!("{} {}", refused("secret"), DOUBLE.replace("$AC", "42").replace("$WA", "43")))
        .json(&format!("{RUN} a.c"))
        .exits(0);
}

#[test]
fn the_convention_is_found_from_the_interactors_behaviour() {
    need!("gcc", "python3");
    let desk = desk("DOUBLE");
    desk.c("wrong.c", r#"puts("1");"#).put("t/1.ans", "42");
    let both = [("right.c", "AC", ""), ("wrong.c", "WA", "")];
    desk.json("run --interactor i.c --tests t right.c wrong.c").gives(&both);
    desk.c("plain.c", &DOUBLE.replace("$AC", "0").replace("$WA", "1"));
    desk.json("run --interactor plain.c --tests t right.c wrong.c")
        .gives(&both)
        .stdout_has("its protocol is testlib");
    desk.c("odd.c", &DOUBLE.replace("$AC", "10").replace("$WA", "11 /* exit 42, exit 43 */"));
    desk.sh("orak run --interactor odd.c --tests t right.c").exits(2).stderr_has("--protocol");
    desk.json("run --interactor plain.c --tests t --protocol codejam right.c wrong.c").gives(&both);
    desk.put("tool.py", "import sys\nprint(sys.argv[1], flush=True)\nassert int(input()) == 14");
    desk.json("run --interactor tool.py --test-set 7 right.c wrong.c").gives(&both);

    // A header of our own stands in for the user's testlib.h.
    desk.put("lib/testlib.h", "enum { OK, WRONG };").c("lib/i.c", "#include \"testlib.h\"\nMAIN int m; puts(\"21\"); fflush(stdout); scanf(\"%d\", &m); fprintf(fopen(argv[2], \"w\"), \"%d\", m); return OK;");
    desk.c("lib/check.c", "#include \"testlib.h\"\nMAIN int m, a; fscanf(fopen(argv[2], \"r\"), \"%d\", &m); fscanf(fopen(argv[3], \"r\"), \"%d\", &a); return m == a ? OK : WRONG;");
    desk.sh("orak run --interactor lib/i.c --tests t wrong.c --protocol testlib")
        .exits(2)
        .stderr_has("--checker");
    desk.json("run --interactor lib/i.c --tests t wrong.c --no-controls")
        .gives(&[("wrong.c", "JE", "`tout`")]);
    desk.json("run --interactor lib/i.c --tests t --checker lib/check.c right.c wrong.c")
        .gives(&both)
        .stdout_has("the checker rejected it");
}

#[test]
fn its_games_replay_only_with_the_interactor_named() {
    need!("gcc");
    let desk = desk("DOUBLE");
    let result = desk
        .c("a.c", r#"puts("1"); fflush(stdout); abort();"#)
        .c("crash.c", "abort();")
        .json(&format!("{RUN} a.c"))
        .exits(1)
        .result();
    let [show, replay, repeat] = ["show", "replay", "repeat"].map(|name| text(&result["commands"][name]));
    desk.sh(show).exits(0).stdout_has("> 1").stdout_has("not double");
    desk.sh(replay).exits(1);
    desk.sh(text(&desk.json(&format!("{RUN} crash.c")).result()["commands"]["replay"]))
        .exits(1)
        .stdout_has("SIGABRT");
    desk.sh(&format!("orak replay {}", text(&result["counterexample"]["transcript"])))
        .exits(2)
        .stderr_has("--interactor");
    desk.c("a.c", RIGHT).sh(repeat).exits(0);
    desk.c("i.c", "return 42;").sh(replay).exits(3).stdout_has("differs from the recorded one");
    desk.put("t/1.in", "22").sh(replay).exits(2).stderr_has("has changed");
}
