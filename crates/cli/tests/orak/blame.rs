//! Blame and clocks with real interactors, in the ways that real ones wait and die.

use crate::support::{Desk, list, text};

const RIGHT: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n); fflush(stdout);"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("t/1.in", "21").c("right.c", RIGHT).c("quits.c", "").c("crash.c", "abort();");
    desk
}

#[test]
fn a_bug_is_a_judge_error_and_the_end_of_output_is_not() {
    need!("gcc", "python3", "node", "ruby", "go");
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(21); var n int; \
              if _, e := fmt.Scan(&n); e != nil { panic(e) }; var a []int; fmt.Println(a[n]) }";
    let node = "console.log(21); const b = Buffer.alloc(9); \
                const line = require('fs').readSync(0, b) ? '' + b : undefined; line.trim(); anwser;";
    for (name, source) in [
        ("typo.py", "print(21, flush=True)\ninput()\nprint(anwser)"),
        ("index.py", "import sys\nprint(21, flush=True)\nn = int(sys.stdin.read())\n[1, 2][n]"),
        ("typo.js", node),
        ("typo.rb", "$stdout.sync = true\nputs 21\n$stdin.gets.strip\nanwser"),
        ("index.go", go),
    ] {
        let desk = desk();
        desk.put(name, source)
            .json(&format!("run --interactor {name} --protocol testlib --tests t right.c quits.c crash.c"))
            .gives(&[
                ("right.c", "JE", "died of an exception"),
                ("quits.c", "WA", ""),
                ("crash.c", "RE", ""),
            ]);
    }
}

#[test]
fn an_interactor_that_gives_up_before_it_has_begun_is_at_fault() {
    need!("gcc");
    let all =
        ["right.c", "quits.c", "crash.c"].map(|name| (name, "JE", "before it had tried to read or write"));
    for body in ["return 43;", "usleep(200000); return 43;"] {
        desk()
            .c("i.c", body)
            .json("run --interactor i.c --protocol kattis --tests t right.c quits.c crash.c")
            .gives(&all);
    }
}

#[test]
fn a_flag_outranks_a_guess_and_a_tool_may_own_up() {
    need!("gcc", "python3");
    let desk = desk();
    desk.put("tool.py", "print(21, flush=True)\nexit(0 if int(input()) in (42, 43) else 1)");
    desk.json("run --interactor tool.py --test-set 0 right.c").exits(0);
    desk.put("tool.py", "import sys\nprint(21, flush=True)\ninput()\nsys.exit('JUDGE_ERROR! no case')");
    desk.json("run --interactor tool.py --test-set 0 right.c").gives(&[("right.c", "JE", "no case")]);
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn waiting_for_the_interactor_is_never_the_contestants_time() {
    need!("gcc", "python3", "node");
    let desk = desk();
    desk.put(
        "thread.py",
        "import queue, threading, time\nq = queue.Queue()\n\
         threading.Thread(target=lambda: q.put(input()), daemon=True).start()\n\
         time.sleep(2.6)\nprint(21, flush=True)\nexit(42 if q.get() == '42' else 43)",
    );
    desk.put(
        "timer.js",
        "process.stdin.on('data', line => process.exit(line == 42 ? 42 : 43)); setTimeout(() => console.log(21), 2600);",
    );
    desk.c(
        "polls.c",
        r#"char b[9]; fcntl(0, F_SETFL, O_NONBLOCK); while (read(0, b, 9) < 0) usleep(4000); puts("42");"#,
    );
    for interactor in ["thread.py", "timer.js"] {
        let ran =
            desk.json(&format!("run --interactor {interactor} --tests t --time-limit 0.1 right.c polls.c"));
        let report = ran.exits(0).report();
        assert!(report["results"][0]["cases"][0]["judge_cpu_ms"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn an_interactor_that_polls_still_sees_who_failed() {
    need!("gcc");
    let desk = desk();
    desk.c("no_flush.c", r#"scanf("%*d"); puts("42"); scanf("%*d");"#);
    for pause in ["usleep(1000);", ";"] {
        let poll = format!(
            r#"char b[9]; int n; puts("21"); fflush(stdout); fcntl(0, F_SETFL, O_NONBLOCK);
               while ((n = read(0, b, 9)) < 0) {pause} return n ? 42 : 43;"#
        );
        desk.c("i.c", &poll)
            .json(
                "run --interactor i.c --tests t --interactor-time-limit 1 right.c quits.c crash.c no_flush.c",
            )
            .gives(&[
                ("right.c", "AC", ""),
                ("quits.c", "WA", ""),
                ("crash.c", "RE", "SIGABRT"),
                ("no_flush.c", "ILE", "did not flush: `42`"),
            ]);
    }
}

#[test]
fn short_sleeps_count_towards_the_interactors_time() {
    need!("gcc");
    let desk = desk();
    desk.c("i.c", r#"for (int i = 0; i < 2000 && scanf("%*s") == 0; i++) usleep(10000), puts("0"), fflush(stdout); return 43;"#)
        .c("asks.c", r#"do puts("?"), fflush(stdout); while (scanf("%*d") == 0);"#)
        .json("run --interactor i.c --protocol kattis --tests t --interactor-time-limit 0.5 asks.c")
        .gives(&[("asks.c", "TLE", "still asking")]);
}

#[test]
fn a_contestant_that_floods_or_never_reads_is_told_which() {
    need!("gcc");
    let desk = desk();
    desk.c("i.c", r#"puts("5"); while (fflush(stdout), scanf("%*s") == 0) usleep(100), printf("%999d\n", 0); return 43;"#)
        .c("floods.c", r#"for (;;) printf("%99d\n", 1);"#)
        .c("deaf.c", "for (;;);");
    // A budget that the test would never sit through shows that the verdict does not wait for it.
    desk.sh("timeout 100 orak run --json - --interactor i.c --protocol kattis --tests t --time-limit 0.5 \
             --interactor-time-limit 1000 floods.c deaf.c")
        .gives(&[("floods.c", "OLE", "did not read the replies"), ("deaf.c", "TLE", "never read")]);
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn a_jvm_that_is_shutting_down_is_not_stuck() {
    need!("gcc", "javac");
    let desk = desk();
    (2..=6).for_each(|test| _ = desk.put(&format!("t/{test}.in"), ""));
    // Its exit waits 300 ms for the thread that is still in a read.
    desk.put(
        "Main.java",
        "class Main { public static void main(String[] a) throws Exception {
           Thread reader = new Thread(() -> { try { while (System.in.read() >= 0); } catch (Exception e) {} });
           reader.setDaemon(true); reader.start(); Thread.sleep(20); System.out.println(42); } }",
    );
    desk.c("i.c", r#"int n; scanf("%d", &n); return scanf("%d", &n) == EOF ? 42 : 43;"#);
    desk.json("run --interactor i.c --tests t Main.java").exits(0);
}

#[test]
fn a_report_has_both_sides_stderr_and_a_crash_after_the_wrong_answer() {
    need!("gcc");
    let desk = desk();
    desk.c("i.c", r#"puts("21"); fflush(stdout); scanf("%*d"); fputs("not double\n", stderr); return 43;"#);
    desk.c("a.c", r#"scanf("%*d"); fputs("thinking\n", stderr); puts("1"); fflush(stdout); abort();"#);
    let message = "not double\nafterwards it was killed by SIGABRT\nits stderr:\n| thinking";
    desk.json("run --interactor i.c --protocol kattis --tests t a.c").gives(&[("a.c", "WA", message)]);
    desk.c(
        "i.c",
        r#"fputs("the test is 21\n", stderr); puts("21"); fflush(stdout); scanf("%*d"); return 42;"#,
    )
    .json("run --interactor i.c --protocol kattis --tests t crash.c")
    .gives(&[("crash.c", "RE", "the judge's stderr:\n| the test is 21")]);
}

#[test]
fn stderr_stands_between_the_lines_where_it_was_written() {
    need!("gcc");
    let desk = desk();
    // Late in a long dialogue, where orak has stopped watching every pipe.
    desk.c(
        "i.c",
        r#"int n; for (int i = 1; i <= 900; i++) { if (i == 700) fputs("next is 700\n", stderr);
                       printf("%d\n", i); fflush(stdout); scanf("%d", &n); } return 43;"#,
    );
    desk.c(
        "a.c",
        r#"int n; while (scanf("%d", &n) == 1) { if (n == 500) fputs("got 500\n", stderr);
                       printf("%d\n", -n); fflush(stdout); }"#,
    );
    let live = desk.json("run --interactor i.c --protocol kattis --tests t a.c -v").exits(1);
    let shown = desk.sh(text(&live.result()["commands"]["show"])).exits(0).out.replace("\n  ", "\n");
    for lines in [&live.err, &shown] {
        assert!(lines.contains("< 500\n| stderr: got 500\n> -500\n"), "{lines}");
        assert!(lines.contains("> -699\n| judge's stderr: next is 700\n< 700\n"), "{lines}");
    }

    desk.c("eggs.c", r#"scanf("%*d"); fputs("read n\n", stderr); puts("first"); fflush(stdout); usleep(20000); puts("2");"#);
    let result = desk.json("run 28697 eggs.c --n 4 --opponent low --no-shrink").exits(1).result();
    let shown = desk.sh(text(&result["commands"]["show"])).out;
    let lines: Vec<&str> = shown.lines().map(str::trim).skip_while(|line| !line.starts_with("< 4")).collect();
    assert_eq!(lines[1..3], ["| stderr: read n", "> first"]);
}

#[test]
fn an_interactor_that_did_not_flush_replays_as_a_judge_error() {
    need!("gcc");
    let desk = desk();
    desk.c("i.c", r#"puts("21"); int n; return scanf("%d", &n) == 1 ? 42 : 43;"#);
    let ran =
        desk.json("run --interactor i.c --tests t right.c").gives(&[("right.c", "JE", "did not flush `21`")]);
    let replay = text(&ran.result()["commands"]["replay"]).replace("orak ", "");
    let again = desk.json(&replay).report();
    assert_eq!((&again["results"][0]["verdict"], list(&again["results"]).len()), (&"JE".into(), 1));
    assert!(again["results"][0].get("mismatch").is_none());
}
