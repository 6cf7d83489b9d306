//! The judge under signals, a full disk and a closed stdout.

use std::process::{Command, Stdio};

use crate::support::{Desk, Ran, eventually, is_running, list, text, unique_name};

#[test]
fn no_child_survives_a_signal_in_a_game_or_a_build() {
    need!("gcc");
    let (desk, name) = (Desk::new(), unique_name("nap"));
    let nap = format!(
        r#"if (!fork()) setsid(); syscall(SYS_prctl, 15, "{name}"); for (int i = 0; i < 600; i++) usleep(100000);"#
    );
    desk.c("a.c", r#"puts("SK");"#)
        .c("game.c", &nap)
        .put("build.toy", "")
        .sh("mkdir tmp bin; gcc -w game.c -o bin/napc")
        .exits(0);
    desk.put("orak.toml", "[languages.toy]\nextensions = ['toy']\nbuild = ['napc']\nrun = ['true']\n[tools.napc]\nslow_version = true\n");
    for (signal, stage, host) in [
        ("INT", "game.c", ""),
        ("TERM", "build.toy", "off"),
        ("KILL", "game.c", "off"),
        ("KILL", "build.toy", ""),
        ("TERM", "game.c", "off"),
    ] {
        let line = format!(
            "PATH=$PWD/bin:$PATH ORAK_NAMESPACES={host} TMPDIR=$PWD/tmp exec orak run 9660 a.c {stage} --config orak.toml -j1 --case n1 --time-limit 60 --json -"
        );
        let judge = desk.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("it starts", || is_running(&name));
        assert!(
            Command::new("bash")
                .args(["-c", &format!("kill -{signal} {}", judge.id())])
                .status()
                .unwrap()
                .success()
        );
        let ran = Ran::from(judge.wait_with_output().unwrap());
        let is_clean = || !is_running(&name) && std::fs::read_dir(desk.path("tmp")).unwrap().count() == 0;
        if signal == "KILL" {
            eventually("it is gone", is_clean);
            continue;
        }
        assert!(is_clean(), "{signal} {stage}");
        let ran = ran.exits(130).gives(&[("a.c", "AC", "")]);
        assert!(ran.report()["complete"] == false && list(&ran.report()["skipped"]).len() == 1);
    }
}

#[test]
fn an_interrupted_exploration_says_how_far_it_got_and_is_not_accepted() {
    let ran = Desk::new()
        .sh("timeout --preserve-status -s INT 2 orak explore 28697 --max-n 20 --json -")
        .exits(130)
        .stdout_has("unfinished at n = ");
    assert!(list(&ran.report()["results"]).is_empty());
}

#[test]
fn an_interrupted_submission_keeps_a_failure_and_gets_no_acceptance() {
    need!("gcc");
    let desk = Desk::new();
    let name = unique_name("nap");
    desk.put("t/1.in", "1").put("t/1.out", "2").put("t/2.in", "7").put("t/2.out", "2");
    for (answer, verdicts) in [(2, &[][..]), (3, &["WA"])] {
        let nap = format!(r#"syscall(SYS_prctl, 15, "{name}"); sleep(60);"#);
        desk.c("a.c", &format!(r#"if (getchar() == '7') {{ {nap} }} puts("{answer}");"#));
        let line = "exec orak run --tests t a.c -j1 --keep-going --time-limit 60 --json -";
        let judge = desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("the second case starts", || is_running(&name));
        desk.sh(&format!("kill -INT {}", judge.id())).exits(0);
        let report =
            Ran::from(judge.wait_with_output().unwrap()).exits(130).never_says("1 accepted").report();
        assert_eq!(
            list(&report["results"]).iter().map(|result| text(&result["verdict"])).collect::<Vec<_>>(),
            verdicts
        );
        assert_eq!(list(&report["skipped"]).len(), 1 - verdicts.len());
    }
}

#[test]
fn output_that_cannot_be_written_is_an_error_and_leaves_no_half_file() {
    let desk = Desk::new();
    desk.sh("orak run 9660 > /dev/full").exits(2).stderr_has("cannot write to stdout");
    desk.sh("orak run 9660 >&-").exits(2).stderr_has("it is closed");
    desk.sh("orak run 9660 --json /dev/full").exits(2).stderr_has("No space left");
    desk.sh("set -o pipefail; orak run 28697 --n 4 --games 9 --json - | true")
        .exits(2)
        .stderr_has("cannot write to stdout");
    desk.put("out/r.json", "old")
        .sh("ulimit -Sf 4; trap '' XFSZ; orak run 28697 --n 4 --json out/r.json")
        .exits(2)
        .stderr_has("cannot write out/r.json");
    assert_eq!(
        (desk.read("out/r.json"), std::fs::read_dir(desk.path("out")).unwrap().count()),
        ("old".into(), 1)
    );
}

#[test]
fn a_transcript_that_cannot_be_saved_keeps_the_verdict() {
    let desk = Desk::new();
    let ran = desk
        .put(".orak", "in the way")
        .sh("orak run 28697 --seed 5 -- echo first")
        .exits(1)
        .stderr_has("warning: a transcript was not saved");
    desk.sh(&ran.printed("repeat:")).exits(1).stdout_has("stopped before the game was over");
}
