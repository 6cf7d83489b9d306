//! Our referee and our packages on other judges.

use crate::support::Desk;

/// Joins the interactor and a contestant as a plain pipe runner does, and exits as the interactor did.
fn piped(arguments: &str, contestant: &str) -> String {
    format!("rm -f up; mkfifo up; {contestant} < up | orak interactor 28697 {arguments} > up")
}

#[test]
fn the_interactor_speaks_each_convention() {
    let desk = Desk::new();
    desk.put("1.in", "100 carry-up:travelled:last 5\r\n")
        .put("1.ans", "")
        .put("bad.in", "2")
        .put("feedback/README", "");
    for (arguments, accepts, rejects) in [
        ("1.in 1.ans feedback/", 42, 43),
        ("1.in tout", 0, 1),
        ("1.in tout 1.ans", 0, 1),
        ("--n 100", 0, 1),
        ("1.in", 0, 1),
    ] {
        desk.sh(&piped(arguments, "orak solve 28697")).exits(accepts);
        desk.sh(&piped(arguments, "echo late orakGo")).exits(rejects).stderr_has("the position was safe");
    }
    assert!(desk.read("feedback/judgemessage.txt").starts_with("you shouted after egg 1"));
    desk.sh("orak interactor 28697 bad.in tout").exits(3).stderr_has("bad.in: line 1: n = 2 is out of range");
    desk.put("6.in", "6")
        .sh("echo CY | orak interactor 9660 6.in 1.ans feedback")
        .exits(43)
        .stderr_has("expected `SK`");
}

/// Exports a problem to `pID`.
fn export(desk: &Desk, id: &str) {
    let format = if id == "31541" { "legacy" } else { "2025-09" };
    desk.sh(&format!("orak export {id} p{id} --format {format}")).exits(0).stdout_has("Linux hosts");
}

fn export_accepts_the_reference_and_rejects(id: &str, wrong: &str) {
    let desk = Desk::new();
    export(&desk, id);
    desk.copy(&format!("{id}/wrong_answer/{wrong}"), wrong)
        .json(&format!("run p{id} {wrong}"))
        .gives(&[(wrong, "WA", "")]);
    desk.sh(&format!("orak check p{id}")).exits(0).stdout_has("2 as expected");
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn the_exported_pile_game_accepts_the_reference_and_rejects_a_wrong_program() {
    need!("gcc", "g++", "rustc");
    export_accepts_the_reference_and_rejects("9660", "unsigned_int.c");
}

#[test]
#[ignore = "slow: it plays two large suites several times"]
fn the_other_exports_accept_the_reference_and_reject_wrong_programs() {
    need!("gcc", "g++", "rustc");
    export_accepts_the_reference_and_rejects("28697", "ignores_swaps.c");
    export_accepts_the_reference_and_rejects("31541", "off_by_one.cpp");
}

#[test]
fn exported_packages_have_validators_and_samples_and_overwrite_nothing() {
    need!("gcc", "g++", "rustc");
    let desk = Desk::new();
    for id in ["28697", "31541", "9660"] {
        export(&desk, id);
        desk.sh(&format!("p{id}/input_validators/orak/run < p{id}/data/sample/1.in")).exits(42);
        desk.sh(&format!("echo 0 | p{id}/input_validators/orak/run")).exits(43);
    }
    assert_eq!(
        ["in", "ans"].map(|side| desk.read(&format!("p28697/data/sample/2.{side}.download"))),
        ["4\n2\n", "late\n3\n4\n"]
    );
    desk.sh("orak export 9660 new").exits(0).stdout_has("for it, use --format legacy");
    assert!(desk.read("p31541/problem.yaml").contains("output: 32"));
    desk.sh("orak replay p28697/data/sample/*.interaction --problem p28697 --time-limit 1")
        .exits(0)
        .stdout_has("2 accepted");
    desk.put("mine/notes", "keep").sh("orak export 9660 mine").exits(2).stderr_has("never overwrites");
    assert_eq!(desk.sh("ls -A mine").out, "notes\n");
}

/// `.ci/try-wheel` holds the static binary to the opposite.
#[test]
#[cfg(all(target_env = "gnu", not(target_feature = "crt-static")))]
fn a_dynamic_binary_names_the_glibc_that_its_exports_need() {
    let desk = Desk::new();
    let glibc = desk.sh("getconf GNU_LIBC_VERSION").exits(0).out;
    desk.sh("orak export 9660 p")
        .exits(0)
        .stdout_has(&format!("Linux hosts with {} or later.", glibc.trim()));
}
