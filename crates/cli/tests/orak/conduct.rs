//! Whatever a contestant does, it gets one verdict, and the right one.

use crate::support::{Desk, ON_ONE_CORE, is_running, list, text, unique_name, while_busy};

/// The game is n = 3, which this wins.
const WIN: &str = r#"scanf("%*d"); puts("late\norakGo"); fflush(stdout);"#;
const WRONG: &str = r#"puts("late\n9"); fflush(stdout);"#;
const BURN: &str = "static void *burn(void *unused) { struct timespec t = {0}; while (t.tv_nsec < 300000000) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); return 0; } MAIN";

/// Judges C programs, given by the body of `main`, at n = 3.
fn hold(flags: &str, rows: &[(&str, &str, &str, &str)]) -> Desk {
    let desk = Desk::new();
    let names: Vec<String> = rows.iter().map(|row| format!("{}.c", row.0)).collect();
    for (name, (_, body, ..)) in names.iter().zip(rows) {
        desk.c(
            &format!("class/{name}"),
            &body.replace("WIN", WIN).replace("WRONG", WRONG).replace("BURN", BURN),
        );
    }
    let expected: Vec<_> = names.iter().zip(rows).map(|(name, row)| (name.as_str(), row.2, row.3)).collect();
    for jobs in [1, 8] {
        desk.json(&format!("run 28697 class --n 3 --opponent patient --no-shrink --jobs {jobs} {flags}"))
            .gives(&expected);
    }
    desk
}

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
    let desk = hold(
        &format!("--games {runs} --keep-going"),
        &[
            ("wrong_abort", "WRONG abort();", "WA", "no basket 9"),
            ("wrong_spin", "WRONG for (;;);", "WA", "no basket 9"),
            ("wrong_then_eof", "WRONG while (getchar() != EOF); abort();", "WA", "no basket 9"),
            ("crash", r#"fputs("oh no\n", stderr); raise(SIGSEGV);"#, "RE", "SIGSEGV\nits stderr:\n| oh no"),
            ("unfinished_word", r#"printf("late\n9"); fflush(stdout); abort();"#, "RE", "SIGABRT"),
            ("quits", r#"puts("late");"#, "WA", "stopped before the game was over"),
            ("closes_stdin", r#"close(0); puts("late");"#, "WA", "stopped before the game was over"),
            ("wins_3", "WIN return 3;", "RE", "won the game, but then it exited with code 3"),
            ("wins_more", r#"WIN puts("bye");"#, "WA", "`bye` after the game had ended"),
        ],
    );
    let ran = desk
        .json(&format!("run 28697 class/wrong_abort.c --n 3 --opponent patient --games {runs} --keep-going"));
    assert_eq!(list(&ran.result()["cases"]).iter().filter(|case| case["verdict"] == "WA").count(), runs);
}

#[test]
fn right_programs_pass_however_they_wait() {
    need!("gcc");
    hold(
        "",
        &[
            ("reads_on", "WIN while (getchar() != EOF);", "AC", ""),
            ("never_reads", r#"puts("late orakGo");"#, "AC", ""),
            ("no_last_newline", r#"printf("late orakGo");"#, "AC", ""),
            ("sleeps", "usleep(300000); WIN", "AC", ""),
            (
                "second_thread",
                r#"static void *answer(void *u) { usleep(400000); puts("late orakGo"); fflush(stdout); return 0; } MAIN
            pthread_t t; pthread_create(&t, 0, answer, 0); while (getchar() != EOF); pthread_join(t, 0);"#,
                "AC",
                "",
            ),
            (
                "alarm",
                r#"static void answer(int s) { write(1, "late orakGo\n", 12); _exit(0); } MAIN
            signal(SIGALRM, answer); ualarm(400000, 0); while (getchar() != EOF);"#,
                "AC",
                "",
            ),
            ("child_answers", r#"if (!fork()) { usleep(300000); WIN return 0; } wait(0);"#, "AC", ""),
            (
                "main_thread_leaves",
                r#"static void *answer(void *u) { usleep(100000); WIN return 0; } MAIN
            pthread_t t; pthread_create(&t, 0, answer, 0); pthread_exit(0);"#,
                "AC",
                "",
            ),
            (
                "floods_stderr",
                r#"static char b[1 << 16]; memset(b, 'x', sizeof b); for (int i = 0; i < 3200; i++) write(2, b, sizeof b); WIN"#,
                "AC",
                "",
            ),
            ("huge_array", "static volatile char a[1800 << 20]; a[argc] = a[1700 << 20] = 1; WIN", "AC", ""),
            (
                "recurses",
                "static int down(int n) { volatile char a[1000]; a[0] = n; return n ? down(n - 1) + a[0] : 0; } MAIN down(100000); WIN",
                "AC",
                "",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn stuck_programs_are_told_apart() {
    need!("gcc");
    let desk = hold(
        "--time-limit 0.2",
        &[
            ("no_flush", r#"puts("late"); scanf("%*d %*d");"#, "ILE", "you did not flush: `late`"),
            (
                "no_newline",
                r#"printf("late"); fflush(stdout); scanf("%*d %*d");"#,
                "ILE",
                "`late` with no newline",
            ),
            (
                "waits_for_egg_1",
                r#"puts("late"); fflush(stdout); scanf("%*d %*d"); printf("%d\n", argc + 1);"#,
                "ILE",
                "your turn to place egg 2",
            ),
            ("reads_too_much", r#"scanf("%*d %*d"); puts("late");"#, "ILE", "you waited for input"),
            ("pauses", "pause();", "ILE", "sleep"),
            ("naps", "for (;;) usleep(1000);", "ILE", "wall limit of 2.4 s"),
            ("stops_itself", "raise(SIGSTOP); WIN", "ILE", ""),
            ("spins", "for (;;);", "TLE", "0.2 s"),
            ("wins_spin", "WIN for (;;);", "TLE", "won the game, but then"),
        ],
    );
    desk.json("run 28697 class/waits_for_egg_1.c class/reads_too_much.c class/pauses.c")
        .gives(&[("waits_for_egg_1.c", "ILE", ""), ("reads_too_much.c", "ILE", ""), ("pauses.c", "ILE", "")])
        .never_says("did not flush");
    // A limit that the test would never sit through shows that the verdict does not wait for it.
    desk.sh("timeout 60 orak run 28697 class/no_flush.c --no-shrink --time-limit 1000")
        .exits(1)
        .stdout_has("fflush(stdout)");
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn floods_and_odd_bytes_are_bounded() {
    need!("gcc");
    hold(
        "",
        &[
            ("blank_lines", r#"for (;;) write(1, "\n", 1);"#, "OLE", ""),
            ("one_line", "for (;;) putchar('7');", "WA", "7777…"),
            ("binary", r#"write(1, "\xff\0\x1b[2J\n", 7);"#, "WA", r"`\xFF\x00\x1B[2J`"),
            ("binary_stderr", r#"write(2, "\xff\0\x1b[2J\n", 7); WIN"#, "AC", ""),
            (
                "fills_a_file",
                r#"static char b[1 << 20]; int f = creat("a", 0600); for (int i = 0; i < 200; i++) write(f, b, sizeof b); WIN"#,
                "OLE",
                "scratch",
            ),
            (
                "fills_many_files",
                r#"static char b[1 << 20]; for (int i = 0; i < 200; i++) { sprintf(b, "%d", i); write(creat(b, 0600), b, sizeof b); } WIN"#,
                "OLE",
                "scratch",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn memory_and_time_count_over_all_threads_and_children() {
    need!("gcc");
    let fill = "static void fill(long mib, int nap) { for (long i = 0; i < mib; i++) { memset(mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 20); if (nap) usleep(nap); } } MAIN";
    hold(
        "--memory-limit 64 --time-limit 0.5",
        &[
            ("spike", &format!("{fill} fill(128, 0); WIN"), "MLE", "64 MiB"),
            ("creep", &format!("{fill} fill(128, 2000); WIN"), "MLE", ""),
            (
                "shared_out",
                &format!(
                    "{fill} for (int i = 0; i < 3; i++) if (!fork()) {{ fill(40, 0); sleep(2); return 0; }} while (wait(0) > 0); WIN"
                ),
                "MLE",
                "",
            ),
            (
                "shared_pages",
                &format!(
                    "{fill} fill(40, 0); for (int i = 0; i < 3; i++) if (!fork()) return usleep(100000); while (wait(0) > 0); WIN"
                ),
                "AC",
                "",
            ),
            (
                "endless_recursion",
                "static int down(int n) { volatile char a[100]; a[0] = n; return down(n + 1) + a[0]; } MAIN down(0);",
                "MLE",
                "",
            ),
            (
                "threads",
                "BURN pthread_t t; pthread_create(&t, 0, burn, 0); burn(0); pthread_join(t, 0); WIN",
                "TLE",
                "",
            ),
            (
                "orphans",
                "BURN int p[2]; pipe(p); for (int i = 0; i < 2; i++) if (!fork()) { if (!fork()) burn(0); return 0; } close(p[1]); read(p[0], p, 1); WIN",
                "TLE",
                "",
            ),
            (
                "unreaped",
                "BURN signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 2; i++) { if (!fork()) return !burn(0); wait(0); } WIN",
                "TLE",
                "",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn children_are_capped_and_never_outlive_the_case() {
    need!("gcc");
    let name = unique_name("left");
    let child = format!(r#"{{ setsid(); syscall(SYS_prctl, 15, "{name}"); sleep(30); return 0; }}"#);
    let desk = hold(
        "",
        &[
            ("leaves_a_child", &format!("if (!fork()) {child} usleep(20000); WIN"), "AC", ""),
            (
                "forks",
                &format!("for (int i = 0; i < 400; i++) if (!fork()) {child} sleep(1); WIN"),
                "RE",
                "128 processes",
            ),
        ],
    );
    for setting in [
        "ORAK_NAMESPACES=off orak run",
        "ORAK_NAMESPACES=off ORAK_TRACING=off orak run",
        "orak run --sandbox off",
    ] {
        desk.sh(&format!("{setting} 28697 class --n 3 --opponent patient --no-shrink --json -"))
            .gives(&[("leaves_a_child.c", "AC", ""), ("forks.c", "RE", "128")]);
        assert!(!is_running(&name), "{setting}");
    }
}

#[test]
#[ignore = "slow: sixteen jobs share one core"]
fn waiting_for_a_core_is_free_and_a_close_call_is_marked() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("slow.c", &format!("{BURN} burn(0); {WIN}"));
    // Sixteen jobs on one core: each case takes longer than the wall limit of 2.7 s.
    let ran = desk.sh(&format!("{ON_ONE_CORE} orak run 28697 slow.c --n 3 --opponent low --games 16 --jobs 16 --time-limit 0.37 --json -"));
    let result = ran.exits(0).stderr_has("close to the time limit").result();
    assert!(
        list(&result["cases"]).iter().any(|case| case["wall_ms"].as_f64() > Some(2740.0)),
        "{}",
        text(&result["message"])
    );
}

#[test]
fn a_low_hard_stack_limit_gives_one_warning() {
    let ran = Desk::new().sh("ulimit -s 8192; orak run 9660").exits(0);
    assert_eq!(ran.err.matches("limits the stack to 8 MiB").count(), 1);
}
