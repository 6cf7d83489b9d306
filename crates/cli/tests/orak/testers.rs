//! Testers that start the solution themselves.

use crate::support::{Desk, text};

/// In the manner of ICPC's tools: it fails a solution that has exited, catches its own errors, and exits with 0.
const TOOL: &str = r#"import argparse, subprocess, time, traceback
parser = argparse.ArgumentParser()
parser.add_argument("-f", type=argparse.FileType("r"))
parser.add_argument("program", nargs="+")
args = parser.parse_args()
n = int(args.f.read())
with subprocess.Popen(" ".join(args.program), shell=True, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as p:
    try:
        print(n, file=p.stdin, flush=True)
        sum(range(300000))
        assert p.poll() is None, "it has gone"
        assert int(p.stdout.readline()) == 2 * n, "not double"
        assert p.stdout.readline() == "", "extra output"
        print("Well done")
    except Exception:
        traceback.print_exc()
        p.wait()
"#;

/// In the manner of AtCoder's.
const SCORER: &str = r#"import subprocess, sys
n = int(input())
p = subprocess.Popen(sys.argv[1:], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
print(n, file=p.stdin, flush=True)
answer = int(p.stdout.readline())
print(answer)
if answer < n:
    print("Too small", file=sys.stderr)
    answer = 0
print(f"Score = {answer}", file=sys.stderr)
"#;

fn desk(tester: &str) -> Desk {
    let desk = Desk::new();
    desk.put("tester.py", tester).put("t/1.in", "1\n").put("t/2.in", "20\n").put("t/3.in", "3\n");
    desk.c("right.c", r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#).c("five.c", r#"puts("5");"#);
    desk
}

const RUN: &str = "run --interactor tester.py --tests t";

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn the_contestant_is_judged_confined_and_measured_as_anywhere() {
    need!("gcc", "python3");
    let desk = desk(TOOL);
    desk.c("waits.c", r#"puts("5"); fflush(stdout); scanf("%*d %*d");"#).c("crash.c", "abort();");
    desk.c("no_flush.c", r#"puts("2"); scanf("%*d %*d");"#).c("spins.c", "for (;;);").c("quits.c", "");
    desk.c("peeks.c", &format!("assert(open({:?}, O_RDONLY) >= 0);", desk.path("t/1.in")));
    let all = "right.c five.c waits.c crash.c no_flush.c spins.c quits.c peeks.c";
    desk.json(&format!("{RUN} {all} --time-limit 0.2")).gives(&[
        ("right.c", "AC", ""),
        ("five.c", "WA", "not double"),
        ("waits.c", "WA", "not double"),
        ("crash.c", "RE", "SIGABRT"),
        ("no_flush.c", "ILE", "did not flush: `2`"),
        ("spins.c", "TLE", ""),
        ("quits.c", "WA", ""),
        ("peeks.c", "RE", "Assertion"),
    ]);
    let result = desk.json(&format!("{RUN} five.c")).result();
    desk.sh(text(&result["commands"]["show"])).stdout_has("< 1").stdout_has("> 5");
    desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has("not double");
}

#[test]
fn a_tester_that_forks_by_itself_is_recognised() {
    need!("gcc", "python3");
    let tester = r#"import os, sys
n, (heard, says), (hears, told) = int(input()), os.pipe(), os.pipe()
if os.fork() == 0:
    os.dup2(hears, 0), os.dup2(says, 1), os.execvp(sys.argv[1], sys.argv[1:])
os.close(says), os.write(told, b"%d\n" % n)
sys.exit(int(os.read(heard, 99)) != 2 * n)
"#;
    desk(tester).json(&format!("{RUN} right.c five.c")).gives(&[("right.c", "AC", ""), ("five.c", "WA", "")]);
}

#[test]
fn a_testers_own_fault_is_a_judge_error() {
    need!("gcc", "python3");
    desk(&TOOL.replace("2 * n", "anwser")).json(&format!("{RUN} right.c")).exits(3).gives(&[(
        "right.c",
        "JE",
        "NameError",
    )]);
    desk("pass").json(&format!("{RUN} --protocol tester right.c")).gives(&[(
        "right.c",
        "JE",
        "never started the solution",
    )]);
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn a_tester_may_start_the_solution_again_and_each_start_knows_nothing() {
    need!("gcc", "python3");
    let tester = r#"import subprocess, sys
def start(): return subprocess.Popen(sys.argv[1:], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
def ask(n, child=None):
    child = child or start()
    print(n, file=child.stdin, flush=True)
    return int(child.stdout.readline())
n = int(input())
print("Correct" if ask(ask(ask(n))) == 8 * n else "[*] Wrong answer")
"#;
    let desk = desk(tester);
    desk.c(
        "fresh.c",
        r#"int n; scanf("%d", &n); assert(!fopen("note", "r")); fopen("note", "w"); printf("%d\n", 2 * n);"#,
    );
    desk.c("late.c", r#"int n; scanf("%d", &n); assert(n < 4); printf("%d\n", 2 * n);"#);
    desk.json(&format!("{RUN} fresh.c five.c late.c")).gives(&[
        ("fresh.c", "AC", ""),
        ("five.c", "WA", "started it 3 times"),
        ("late.c", "RE", "Assertion"),
    ]);
    let result = desk.json(&format!("{RUN} five.c")).result();
    desk.sh(text(&result["commands"]["replay"])).exits(1).stdout_has("Wrong answer");
    let both = tester.replace("ask(ask(ask(n)))", "[start(), start()][1].stdout.readline()");
    desk.put("tester.py", both).json(&format!("{RUN} right.c")).gives(&[("right.c", "JE", "one at a time")]);
}

#[test]
fn scores_are_summed_and_compared_case_by_case() {
    need!("gcc", "python3");
    let desk = desk(SCORER);
    let first = desk.json(&format!("{RUN} right.c")).exits(0);
    assert_eq!((first.result()["score"].as_f64(), first.result().get("max_score")), (Some(48.0), None));
    let five = desk.json(&format!("{RUN} five.c")).gives(&[("five.c", "WA", "Too small")]).result();
    assert_eq!(five["score"].as_f64(), Some(10.0));

    desk.put("before.json", first.out).c("right.c", r#"int n; scanf("%d", &n); printf("%d\n", n + 3);"#);
    desk.sh(&format!("orak {RUN} right.c --baseline before.json"))
        .stdout_has("48 -> 33")
        .stdout_has("40 -> 23")
        .stdout_has("2 -> 4");
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn an_index_error_is_the_solutions_only_if_another_output_would_not_raise_it() {
    need!("gcc", "python3");
    let opening = "import subprocess, sys
p = subprocess.Popen(sys.argv[1:], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
print(input(), file=p.stdin, flush=True)
line = p.stdout.readline()
";
    let desk = desk("");
    for (rest, verdict) in [
        ("assert [0, 1][int(line)] == 0", "WA"),
        ("assert line.split()[1] == '0'", "WA"),
        ("assert (line + p.stdout.read()).splitlines()[2] == '0'", "WA"),
        ("secrets = []\nassert int(line) == secrets[0]", "JE"),
        ("assert int(line) == 5\nprint('Correct', sys.argv[9])", "JE"),
    ] {
        desk.put("tester.py", format!("{opening}{rest}\n"));
        let ran = desk.json(&format!("{RUN} --protocol tester-stdin --no-controls --case 1 five.c"));
        assert_eq!(ran.result()["verdict"], verdict, "{rest}");
    }
}
