//! The contestant's loop: a problem that is found beside the source, `orak again` and `--watch`.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Child;

use serde_json::json;

use crate::support::{Desk, eventually, text};

const DOUBLE: &str = "print(int(input()) * 2)\n";
/// Right only below 10.
const FLAWED: &str = "print(int(input()) % 10 * 2)\n";
const JUDGE: &str = "import random\nn = random.randint(1, 50)\nprint(n)\nassert int(input()) == 2 * n\n";

/// An orak that goes on until it is dropped. Its stdout and stderr go to a file on the desk.
pub(crate) struct Background(Child);

impl Background {
    pub(crate) fn start(desk: &Desk, arguments: &str, log: &str) -> Self {
        let log = File::create(desk.path(log)).unwrap();
        let mut command = desk.command(&format!("exec orak {arguments}"));
        Self(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    pub(crate) fn interrupt(mut self, desk: &Desk) {
        desk.sh(&format!("kill -INT {}", self.0.id())).exits(0);
        assert_eq!(self.0.wait().unwrap().code(), Some(130));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn put_tests(desk: &Desk, folder: &str) {
    for (name, contents) in [("1.in", "3\n"), ("1.out", "6\n"), ("2.in", "12\n"), ("2.out", "24\n")] {
        desk.put(&format!("{folder}/{name}"), contents);
    }
}

fn saved_by_cph(url: &str, input: &str, output: &str) -> serde_json::Value {
    json!({
        "name": "A. Double", "url": url, "interactive": false, "timeLimit": 1500, "memoryLimit": 200, "group": "local",
        "tests": [{"id": 1, "input": input, "output": output}, {"id": 2, "input": "", "output": ""}],
        "srcPath": "/elsewhere/a.py",
    })
}

#[test]
fn the_problem_is_found_beside_the_source_and_named() {
    need!("python3");
    let desk = Desk::new();
    put_tests(&desk, "usual/test");
    put_tests(&desk, "loose");
    put_tests(&desk, "contest/tests/a");
    desk.put("contest/tests/b/1.in", "1\n").put("contest/tests/b/1.out", "no\n");
    desk.put("short/judge.py", JUDGE);
    desk.put("cph/.cph/.a.py_0a1b.prob", saved_by_cph("", "12", "24").to_string());
    desk.put("cph/.cph/.aa.py_0a1b.prob", saved_by_cph("", "1", "2").to_string());
    for (folder, found) in [
        ("usual", "--tests usual/test"),
        ("loose", "--tests loose"),
        ("contest", "--tests contest/tests/a"),
        ("short", "--judge short/judge.py"),
        ("cph", "--tests cph/.cph/.a.py_0a1b.prob"),
    ] {
        desk.put(&format!("{folder}/a.py"), FLAWED);
        let ran = desk.sh(&format!("orak run {folder}/a.py")).exits(1);
        let repeat = ran.stderr_has(&format!("found the problem: {found}\n")).printed("repeat:");
        desk.put(&format!("{folder}/a.py"), DOUBLE).sh(&repeat).exits(0);
    }
    desk.sh("orak run usual/test short/a.py").exits(0).stderr_has("--tests usual/test");
    desk.sh("cd usual && orak run -- python3 a.py").exits(0).stderr_has("--tests test");
}

#[test]
fn a_source_in_a_verdict_folder_finds_the_problem_above_it() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.sh("orak new p").exits(0);
    desk.sh("orak run p/wrong_answer/stops_early.py")
        .exits(1)
        .stderr_has("found the problem: --judge p/judge.py\n");
    desk.sh("cd p/accepted && orak run halves.py --games 3")
        .exits(0)
        .stderr_has("found the problem: --judge ../judge.py\n");
    desk.copy("packages/halve", "halve")
        .sh("orak run halve/submissions/wrong_answer/rounds_down.c --time-limit 1")
        .exits(1)
        .stderr_has("found the problem: halve\n");
    desk.put("p/drafts/a.py", DOUBLE)
        .sh("orak run p/drafts/a.py")
        .exits(2)
        .stderr_has("cannot tell the problem");
    // What lies beside the source still goes first.
    desk.put("p/rejected/a.py", DOUBLE).put("p/rejected/judge.py", JUDGE);
    desk.sh("orak run p/rejected/a.py --games 3").exits(0).stderr_has("--judge p/rejected/judge.py\n");
}

#[test]
fn a_folder_that_is_in_doubt_gets_a_message() {
    let in_doubt = |files: &[&str], said: &str| {
        let desk = Desk::new();
        desk.put("a.py", DOUBLE);
        for name in files {
            desk.put(name, "1\n");
        }
        desk.sh("orak run a.py").exits(2).stderr_has(said);
    };
    in_doubt(&["judge.py", "tests/1.in"], "you mean:\n  --judge judge.py\n  --tests tests\n");
    in_doubt(&["judge.py", "judge.cpp"], "more than one problem lies beside a.py");
    in_doubt(&["samples/1.in", "tests/1.in"], "more than one problem");
    in_doubt(&["tests/a/1.in", "checker.py"], "--tests tests/a --checker checker.py");
    in_doubt(&["tests/1.in", "check.cpp"], "check.cpp may judge the tests");
    in_doubt(&[".cph/.a.py_00.prob"], ".cph/.a.py_00.prob: ");
    // Another problem's tests, and what the solution wrote itself.
    in_doubt(&["b.py", "tests/b/1.in"], "cannot tell the problem");
    in_doubt(&["input.txt", "output.txt", "a.in", "a.out"], "cannot tell the problem");

    let desk = Desk::new();
    put_tests(&desk, "private");
    desk.put("kim/a.py", DOUBLE).put("judge.py", JUDGE).put("b.py", DOUBLE);
    symlink("../private", desk.path("kim/tests")).unwrap();
    desk.sh("orak run kim/a.py").exits(2).stderr_has("kim/tests leads out of its folder");
    desk.sh("orak run judge.py").exits(2).stderr_has("cannot tell the problem");
    desk.put("lee/a.py", DOUBLE)
        .sh("orak run b.py lee/a.py")
        .exits(2)
        .stderr_has("do not lie beside the same problem");

    for (key, value, said) in [
        ("interactive", json!(true), "is interactive"),
        ("customCheckerPath", json!("c.py"), "names a checker"),
    ] {
        let mut saved = saved_by_cph("", "3", "6");
        saved[key] = value;
        desk.put("lee/.cph/.a.py_00.prob", saved.to_string())
            .sh("orak run lee/a.py")
            .exits(2)
            .stderr_has(said);
    }
}

#[test]
fn a_path_that_names_a_built_in_problem_goes_first() {
    need!("python3");
    let desk = Desk::new();
    put_tests(&desk, "tests");
    desk.put("9660.py", DOUBLE);
    let ran =
        desk.json("run 9660.py").exits(1).stderr_has("for the one beside the source, add --tests tests");
    assert_eq!(ran.result()["problem"], "9660");
    desk.put("orak-problem.toml", "url = 'https://www.luogu.com.cn/problem/P9660'");
    desk.sh("orak run 9660.py").exits(2).stderr_has("name the one that you mean");
}

#[test]
fn the_file_beside_a_problem_sets_its_limits_and_comparison() {
    need!("python3");
    let desk = Desk::new();
    desk.put("tests/1.in", "3\n").put("tests/1.out", "YES\n0.333333\n").put("a.py", "print('Yes', 1 / 3)");
    let usual = desk.json("run a.py").exits(1).result()["limits"].clone();
    let settings =
        "name = 'Third'\ntime-limit = 4\ncompare = 'words'\ntolerance = 1e-4\nignore-case = true\n";
    desk.put("orak-problem.toml", format!("\u{FEFF}{settings}"));
    let result = desk.json("run a.py").exits(0).stderr_has("orak-problem.toml").result();
    assert_eq!(text(&result["problem"]), "Third");
    assert!(result["limits"]["time_ms"].as_u64() > usual["time_ms"].as_u64());
    desk.sh("orak run a.py --tolerance 1e-9").exits(1);

    desk.put("b/judge.py", JUDGE).put("b/b.py", DOUBLE).put("b/orak-problem.toml", "time-limit = 4");
    let judged = desk.json("run b/b.py --games 1").exits(0).result();
    assert_eq!(judged["limits"]["time_ms"], result["limits"]["time_ms"]);
    desk.put("b/orak-problem.toml", "\nrun = 'touch x'");
    desk.sh("orak run b/b.py")
        .exits(2)
        .stderr_has("b/orak-problem.toml")
        .stderr_has("line 2")
        .stderr_has("unknown field `run`");
}

#[test]
fn again_plays_the_last_failure_with_its_flags() {
    need!("python3");
    let desk = Desk::new();
    put_tests(&desk, "tests");
    desk.sh("orak again").exits(2).stderr_has("no case has failed in this folder");
    desk.put("a b.py", FLAWED).put("c.py", "print(0)").sh("orak run 'a b.py' c.py --tolerance 0.01").exits(1);
    desk.sh("orak again").exits(1).stderr_has("last failure of a b.py");
    desk.sh("orak again --show").exits(0).stdout_has("expected `24`, but you printed `4`");
    desk.sh("orak again ./c.py").exits(1).stderr_has("last failure of c.py");
    desk.put("a b.py", "print(int(input()) * 2.0001)");
    assert_eq!(desk.json("again 'a b.py'").exits(0).result()["planned_cases"], 1);
    desk.sh("cd tests && orak again").exits(2).stderr_has("no case has failed");
}

#[test]
fn a_terminal_is_offered_again_in_place_of_the_long_commands() {
    need!("python3");
    let desk = Desk::new();
    put_tests(&desk, "tests");
    desk.put("a.py", FLAWED).put("b.py", FLAWED);
    let on_terminal =
        |words: &str| desk.sh(&format!("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' {words}"));
    on_terminal("orak run a.py --json r.json").stdout_has("repeat: orak again").never_says("orak replay");
    assert!(desk.read("r.json").contains("orak replay"));
    on_terminal("orak run a.py b.py").stdout_has("orak again a.py").stdout_has("orak again b.py");
}

#[test]
fn watch_judges_each_save_and_the_last_failure_first() {
    need!("python3");
    let desk = Desk::new();
    put_tests(&desk, ".");
    desk.put("a.py", FLAWED);
    // The log lies among the watched files.
    let watch = Background::start(&desk, "run --watch a.py --time-limit 60", "said.md");
    let round = |number: usize| {
        eventually("the round ends", || desk.read("said.md").matches("Waiting for a save").count() == number);
        desk.read("said.md").rsplit("===").next().unwrap().to_owned()
    };
    assert!(round(1).contains("1 rejected"));

    // Many editors write another file, and rename it.
    desk.put(".draft", format!("{FLAWED}\n"));
    fs::rename(desk.path(".draft"), desk.path("a.py")).unwrap();
    let said = round(2);
    assert!(said.contains("only the last failure") && !said.contains("found the problem"), "{said}");

    desk.put("a.py", "while True: pass");
    eventually("the third round starts", || {
        desk.read("said.md").matches("only the last failure").count() == 2
    });
    desk.put("a.py", DOUBLE);
    let said = round(3);
    assert_eq!(said.matches("1 accepted").count(), 2, "{said}");

    desk.put("2.out", "25\n");
    let said = round(4);
    assert!(said.contains("2.out changed") && said.contains("1 rejected"), "{said}");
    watch.interrupt(&desk);
    desk.sh("orak run --watch missing.py").exits(2).stderr_has("missing.py");
}
