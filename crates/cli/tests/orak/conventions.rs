//! The conventions of other contest systems, and the controls that a judge must pass to be believed.

use crate::support::Desk;

const BOTH: [(&str, &str, &str); 2] = [("right.c", "AC", ""), ("wrong.c", "WA", "")];

/// A problem whose answer is twice its input, and a judge that is a shell script.
fn desk(judge: &str) -> Desk {
    let desk = Desk::new();
    desk.put("t/1.in", "4\n").put("t/1.ans", "8\n").script("judge", &format!("#!/bin/sh\n{judge}\n"));
    desk.c("right.c", r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#).c("wrong.c", r#"puts("5");"#);
    desk
}

#[test]
fn checkers_of_each_convention_are_called_in_their_own_way() {
    need!("gcc");
    for (protocol, judge) in [
        ("cms", r#"[ "$(cat $3)" = $(($(cat $1) * 2)) ] && echo 1.0 || echo 0.0"#),
        ("sio2", r#"[ "$(cat $2)" = $(($(cat $1) * 2)) ] && echo OK || echo WRONG"#),
        ("tlx", r#"[ "$(cat $3)" = $(($(cat $1) * 2)) ] && echo AC || echo WA"#),
        ("scorer", r#"[ $# = 2 ] || exit 0; [ "$(cat $2)" = 8 ] && echo Score = 3 || echo Score = 0"#),
    ] {
        let desk = desk(judge);
        desk.json(&format!("run --tests t --checker judge --protocol {protocol} right.c wrong.c"))
            .gives(&BOTH);
        desk.sh("orak run --tests t --checker judge wrong.c")
            .exits(2)
            .stderr_has("no verdict")
            .stderr_has(protocol);
    }
}

#[test]
fn interactors_of_each_convention_are_called_in_their_own_way() {
    need!("gcc");
    for (flags, judge) in [
        (
            "--protocol cms",
            r#"exec 3<$1 4>$2; cat input.txt >&4; read -r m <&3; [ "$m" = 8 ] && echo 1 || echo 0"#,
        ),
        ("--protocol sio2", r#"cat >&$3; read -r m <&$2; [ "$m" = 8 ] && echo OK || echo WRONG"#),
        ("", r#"cat $1; read -r m; [ "$m" = 8 ] && echo AC >&2 || echo WA >&2"#),
    ] {
        desk(judge).json(&format!("run --tests t --interactor judge {flags} right.c wrong.c")).gives(&BOTH);
    }
}

#[test]
fn a_judge_that_rejects_no_control_gives_no_verdict_until_a_flag_explains_it() {
    need!("gcc");
    let desk = desk(r#"cat $1; read -r m; [ "$m" = 8 ] && echo bravo >&2 || echo "dommage: $m" >&2"#);
    desk.c("forge.c", r#"puts("bravo");"#).put("gen.py", "print(4)");
    let run = "run --interactor judge --protocol testlib";
    desk.sh(&format!("orak {run} --tests t wrong.c"))
        .exits(2)
        .stderr_has("dommage: banana")
        .stderr_has("--accept-if");
    desk.json(&format!("{run} --tests t --accept-if bravo right.c wrong.c forge.c")).gives(&[
        BOTH[0],
        BOTH[1],
        ("forge.c", "WA", "dommage"),
    ]);
    desk.json(&format!("{run} --tests t --no-controls wrong.c")).exits(0);
    desk.sh(&format!("orak {run} --tests t --accept-if '(' wrong.c")).exits(2).stderr_has("--accept-if");
    need!("python3");
    desk.sh(&format!("orak {run} --generator gen.py wrong.c")).exits(2).stderr_has("dommage: banana");
}

#[test]
fn a_checker_that_only_trips_over_junk_is_not_believed() {
    need!("gcc", "python3");
    let desk = desk("");
    desk.put("c.py", "import sys\nprint('bravo' if int(open(sys.argv[2]).read()) == 8 else 'dommage')");
    desk.sh("orak run --tests t --checker c.py wrong.c").exits(2).stderr_has("dommage");
}

#[test]
fn a_checker_may_accept_anything_on_one_test() {
    need!("gcc");
    let desk = desk(r#"[ $(cat $1) = 0 ] || [ "$(cat $2)" = 8 ]"#);
    desk.put("t/0.in", "0\n").json("run --tests t --checker judge right.c wrong.c").gives(&BOTH);
}

#[test]
fn a_checker_that_dies_on_the_answer_too_is_at_fault() {
    need!("gcc", "python3");
    let desk = desk("");
    desk.c("word.c", r#"puts("eight");"#).put("c.py", "import sys\nint(open(sys.argv[2]).read())\n[][0]");
    desk.json("run --tests t --checker c.py right.c word.c")
        .gives(&[("right.c", "JE", "the test's own answer"), ("word.c", "WA", "ValueError")]);
}

#[test]
fn a_flag_with_nothing_to_apply_to_is_refused() {
    let desk = desk("");
    for problem in ["9660", "--judge judge"] {
        for flag in ["--passes 2", "--checker judge", "--protocol cms", "--accept-if x", "--no-controls"] {
            let name = flag.split(' ').next().unwrap_or_default();
            desk.sh(&format!("orak run {problem} {flag} right.c"))
                .exits(2)
                .stderr_has(&format!("{name} does not apply"));
        }
    }
    desk.sh("orak run --tests t --protocol cms right.c").exits(2).stderr_has("--protocol does not apply");
    desk.sh("orak run --tests t --checker judge --protocol tester right.c")
        .exits(2)
        .stderr_has("--interactor");
    desk.sh("orak run --tests t --checker judge --protocol kattis --accept-if x right.c")
        .exits(2)
        .stderr_has("--accept-if");
}

#[test]
fn only_an_interactor_is_advised_to_take_a_checker() {
    need!("python3");
    let desk = Desk::new();
    desk.put("t/1.in", "1\n").put("t/1.out", "1\n").put("lax.py", "").put("one.py", "print(1)");
    let run =
        |role: &str| desk.sh(&format!("orak run --tests t {role} lax.py --protocol testlib one.py")).exits(2);
    run("--checker").stderr_has("--accept-if").never_says("--checker FILE");
    run("--interactor").stderr_has("--checker FILE");
}
