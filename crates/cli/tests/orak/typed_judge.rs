//! `orak play --against`: the user types the judge's side.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::replaying::ASKS_TWICE;
use crate::support::Desk;

#[test]
fn the_user_can_type_the_judges_side_and_save_it() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", ASKS_TWICE).c("crash.c", "getchar(); abort();");
    let ran = desk
        .sh(r"printf '5\n2\n4' | orak play --against a.c --save s.interaction")
        .exits(0)
        .stderr_has("done");
    assert_eq!(ran.out, "< 5\n> ? 5\n< 2\n> ? 2\n< 4\n> ! 6\n");
    assert_eq!(desk.read("s.interaction"), "<5\n>? 5\n<2\n>? 2\n<4\n>! 6\n");
    desk.sh("orak replay s.interaction --against a.c").exits(0);
    desk.sh("echo 1 | orak play --against crash.c").exits(1).stderr_has("SIGABRT");
    desk.sh("echo 6 | orak play -- orak solve 9660").exits(0).stdout_has("> SK");
    desk.sh("orak play --against a.c --save a.c").exits(2).stderr_has("would overwrite a.c");
}

#[test]
fn a_slow_typist_leaves_nobody_stuck_and_can_end_the_input() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("sum.c", r#"int sum = 0, n; while (scanf("%d", &n) == 1) sum += n; printf("%d\n", sum);"#);
    let ran =
        desk.sh("(echo 1; sleep 0.5; printf 2; sleep 0.2; echo 0) | orak play --against sum.c").exits(0);
    assert_eq!(ran.out, "< 1\n< 20\n> 21\n");
}

#[test]
fn a_program_that_polls_gets_its_line_too() {
    need!("gcc");
    let polls = "char c; fcntl(0, F_SETFL, O_NONBLOCK); while (read(0, &c, 1) < 0) usleep(1000); putchar(c);";
    let ran = Desk::new().c("a.c", polls).sh("echo 7 | orak play --against a.c").exits(0);
    assert_eq!(ran.out, "< 7\n> 7\n");
}

#[test]
fn ctrl_c_ends_the_program_and_the_dialogue_is_saved() {
    need!("gcc");
    let desk = Desk::new();
    let mut command = desk.c("a.c", ASKS_TWICE).command("exec orak play --against a.c --save s.interaction");
    let mut orak = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = orak.stdin.take().unwrap();
    writeln!(keyboard, "5").unwrap();
    let mut screen = BufReader::new(orak.stdout.take().unwrap()).lines();
    assert!(screen.any(|line| line.unwrap() == "> ? 5"));
    let signal = format!("kill -INT {}", orak.id());
    assert!(Command::new("bash").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(orak.wait().unwrap().code(), Some(130));
    assert_eq!(desk.read("s.interaction"), "<5\n>? 5\n");
}
