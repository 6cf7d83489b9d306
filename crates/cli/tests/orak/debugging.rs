//! `--sanitize` and `orak debug`.

use crate::support::{Desk, text};

const RUN: &str = "run 9660 --case n1";

#[test]
fn a_finding_fails_the_case_and_shows_the_users_line() {
    need!("gcc", "g++", "rustc");
    let desk = Desk::new();
    desk.put("s/my heap.c", "int puts(); void *malloc(unsigned long);\nint main(int n) { volatile char *volatile p = malloc(4);\n  p[n + 3] = 1;\nputs(\"SK\"); }");
    desk.put(
        "s/sum.c",
        "int puts();\nint main(int n) { volatile int big = 2147483647;\n\n  big += n;\nputs(\"SK\"); }",
    );
    desk.put("s/index.cpp", "#include <cstdio>\n#include <vector>\nint main(int n, char **) { std::vector<int> v(3); v.reserve(9);\n  v[n + 2] = 1;\nstd::puts(\"SK\"); }");
    desk.put("s/wrap.rs", "fn main() { println!(\"SK\"); let n = std::env::args().count() as u8;\n  std::hint::black_box(n + 255);\n}");
    desk.c("s/right.c", r#"malloc(9); puts("SK");"#);
    desk.sh(&format!("orak {RUN} s")).exits(0);
    let ran = desk.json(&format!("{RUN} s --sanitize")).gives(&[
        ("my heap.c", "RE", "heap-buffer-overflow at my heap.c:3\n    3 | p[n + 3] = 1;"),
        ("sum.c", "RE", "in type 'int' at sum.c:4\n    4 | big += n;"),
        ("index.cpp", "RE", "at index.cpp:4\n    4 | v[n + 2] = 1;"),
        ("wrap.rs", "RE", "at wrap.rs:2\n    2 | std::hint::black_box(n + 255);"),
        ("right.c", "AC", ""),
    ]);
    let first = &ran.report()["results"][0];
    assert!(
        first["limits"]["time_ms"].as_u64() > Some(1000)
            && first["limits"]["memory_mib"].as_u64() > Some(128)
    );
    let repeat = desk.sh(&format!("orak {RUN} s/sum.c --sanitize")).exits(1).printed("repeat:");
    desk.sh(&repeat).exits(1).stdout_has("sum.c:4");
}

#[test]
#[ignore = "slow: Go builds its standard library anew"]
fn go_is_checked_for_races() {
    need!("go", "gcc");
    let desk = Desk::new();
    desk.put("a.go", "package main\nimport \"os\"\nvar n int\nfunc main() { done := make(chan int)\ngo func() { n++; done <- 0 }(); n++\n<-done; os.Stdout.WriteString(\"SK\") }");
    desk.json(&format!("{RUN} a.go --sanitize")).gives(&[("a.go", "RE", "a data race at a.go:5")]);
}

#[test]
fn a_language_without_checks_is_judged_as_usual_with_a_warning() {
    need!("python3");
    let desk = Desk::new();
    desk.put("a.py", "print('SK')")
        .sh(&format!("orak {RUN} a.py --sanitize"))
        .exits(0)
        .stderr_has("--sanitize changes nothing for Python");
}

fn failing_transcript(desk: &Desk, arguments: &str) -> String {
    text(
        &desk.json(&format!("run {arguments} --no-shrink")).exits(1).result()["counterexample"]["transcript"],
    )
    .into()
}

#[test]
fn gdb_stops_where_the_recorded_game_crashed() {
    need!("gcc", "gdb");
    let desk = Desk::new();
    desk.put("kim.c", "int scanf();\nint main() { int n; scanf(\"%d\", &n);\n  return n / (n - 7);\n}");
    let transcript = failing_transcript(&desk, "28697 kim.c --n 7 --opponent low");
    desk.sh(&format!("printf 'continue\\nprint n\\nrun\\nprint n + 1\\n' | orak debug {transcript} kim.c"))
        .exits(0)
        .stderr_has("kim.c runs unconfined")
        .stdout_has("SIGFPE")
        .stdout_has("kim.c:3")
        .stdout_has("return n / (n - 7);")
        .stdout_has("$1 = 7")
        .stdout_has("$2 = 8");
}

#[test]
fn pdb_stops_at_the_exception_while_the_program_reads_the_test() {
    need!("python3");
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 5}\n");
    desk.put("p/data/secret/1.in", "41\n").put("p/data/secret/1.ans", "1\n");
    desk.put("kim.py", "def solve(n):\n    return n // 0\nprint(solve(int(input())))\n");
    let transcript = failing_transcript(&desk, "p kim.py");
    desk.sh(&format!(
        "printf 'c\\np n + 1\\nrun\\nc\\np n + 2\\n' | orak debug {transcript} kim.py --problem p"
    ))
    .exits(0)
    .stderr_has("ZeroDivisionError")
    .stdout_has("kim.py(2)solve()")
    .stdout_has("(Pdb) 42")
    .stdout_has("(Pdb) 43");
    desk.put("a.js", "")
        .sh(&format!("orak debug {transcript} a.js"))
        .exits(2)
        .stderr_has("a debugger only for C, C++");
    desk.sh(&format!("orak debug {transcript} kim.py --pass 2"))
        .exits(2)
        .stderr_has("--pass must be from 1 to 1");
}
