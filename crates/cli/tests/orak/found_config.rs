//! An `orak.toml` that orak merely found runs nothing unconfined and opens nothing, wherever it lies.

use crate::support::{Desk, text};

/// A class of submissions that print `SK`, with a program beside them that leaves a mark outside.
fn class() -> Desk {
    let desk = Desk::new();
    desk.c("class/kim.c", r#"puts("SK");"#).c("class/lee/a.c", r#"puts("SK");"#).c("own.c", r#"puts("SK");"#);
    desk.script("class/tool", &format!("#!/bin/sh\n: > {:?}\n", desk.path("mark")));
    desk
}

#[test]
fn its_tools_count_only_once_the_user_vouches_for_it() {
    need!("gcc");
    let desk = class();
    let tool = desk.path("class/tool");
    for config in [
        format!("[tools.gcc]\nversion = ['-wrapper', {tool:?}, '-E', '-xc', '/dev/null']"),
        format!("[languages.c]\nneeds = ['sh']\n[tools.sh]\nversion = [{tool:?}]"),
    ] {
        desk.put("class/orak.toml", config);
        for submissions in ["kim.c", "lee/", "../own.c"] {
            let report = desk
                .sh(&format!("cd class; orak run 9660 {submissions} --case n1 --json -"))
                .exits(0)
                .report();
            assert!(text(&report["warnings"][0]).contains("pass --config orak.toml"), "{report}");
            assert!(!desk.path("mark").exists(), "{submissions}");
        }
    }
    for vouching in
        ["orak run --config orak.toml", "mkdir orak; cp orak.toml orak; XDG_CONFIG_HOME=$PWD orak run"]
    {
        desk.sh(&format!("cd class; {vouching} 9660 kim.c --case n1; rm ../mark")).exits(0);
    }
}

#[test]
fn its_commands_never_run_outside_the_sandbox() {
    need!("gcc");
    let desk = class();
    let tool = desk.path("class/tool");
    desk.put("t.interaction", "<1\n>SK").sh("mkdir class/jdk; cp class/tool class/jdk/javac").exits(0);
    let jdk_beside = format!(
        "run = ['{{home}}/..{}', '{{archive}}', '-cp', '{{dir}}']",
        desk.path("class/jdk/java").display()
    );
    for (recipe, command, code, words) in [
        ("needs = ['./tool']".into(), "run 9660 lee --case n1", 2, "only ./orak.toml names"),
        (jdk_beside, "run 9660 lee --case n1", 3, "lee/a.c"),
        (format!("run = ['sh', {tool:?}]"), "run 9660 lee --case n1 --sandbox off", 0, "1 accepted"),
        (format!("debug.run = ['sh', {tool:?}]"), "debug ../t.interaction lee/a.c", 2, "--config orak.toml"),
    ] {
        desk.put("class/orak.toml", format!("[languages.c]\n{recipe}"));
        let ran = desk.sh(&format!("cd class; orak {command}")).exits(code);
        if code == 2 {
            ran.stderr_has(words)
        } else {
            ran.stdout_has(words)
        };
        assert!(!desk.path("mark").exists(), "{recipe}");
    }
}

#[test]
fn it_opens_no_file_and_still_adds_a_language() {
    let desk = Desk::new();
    desk.script("home/bin/toy", "#!/bin/sh\ncat \"${0%/*}/../lib/answer\"").put("home/lib/answer", "SK");
    desk.script("answer", "SK").put("own/a.toy", "");
    let toy = |more: &str| desk.put("orak.toml", format!("[languages.toy]\nextensions = ['toy']\n{more}"));
    let run = "PATH=$PWD/home/bin:$PATH orak run 9660 --case n1 own";
    toy("run = ['toy']").sh(run).exits(2).stderr_has("only ./orak.toml names");
    desk.sh(&format!("{run} --config orak.toml")).exits(0).never_says("warning");
    toy(&format!("needs = ['./answer']\nrun = ['cat', {:?}]", desk.path("answer"))).sh(run).exits(2);
    toy("run = ['echo', 'SK']").sh(run).exits(0);
    toy("file = '../x'\nrun = ['true']").sh(run).exits(2).stderr_has("leads out of the build's folder");
}
