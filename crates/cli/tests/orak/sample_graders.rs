//! `--grader`.

use crate::support::{Desk, list};

/// A grader that hands what `encode` returns to `decode`, and gives its verdict in words.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("t/1.in", "5\n").put("given/code.h", "int encode(int);\nint decode(int);\n");
    desk.c(
        "given/grader.c",
        r#"#include "code.h"
        MAIN int n; scanf("%d", &n); int sent = encode(n);
        if (decode(sent) == n) printf("Accepted: %d\n", sent); else puts("Wrong Answer [1]");"#,
    );
    desk.put(
        "right.c",
        "#include \"code.h\"\nint encode(int n) { return n; }\nint decode(int n) { return n; }",
    );
    desk.put("wrong.c", "int encode(int n) { return n; }\nint decode(int n) { return 0; }");
    desk
}

const RUN: &str = "run --tests t --grader given/grader.c";

#[test]
fn a_graders_output_is_compared_or_read_by_a_pattern_that_rejects_the_controls() {
    need!("gcc");
    let desk = desk();
    desk.json(&format!("{RUN} right.c wrong.c"))
        .gives(&[("right.c", "JE", "`Accepted: 5`"), ("wrong.c", "WA", "Wrong Answer [1]")]);
    desk.json(&format!("{RUN} --accept-if ^Accepted right.c wrong.c"))
        .gives(&[("right.c", "AC", ""), ("wrong.c", "WA", "Wrong Answer [1]")]);
    desk.json(&format!("{RUN} --accept-if 'A[a-z]+' wrong.c")).gives(&[("wrong.c", "JE", "and yet it said")]);
    desk.sh(&format!("orak {RUN} --accept-if . right.c")).exits(2).stderr_has("`banana`");
    desk.put(
        "forges.c",
        r#"int puts(const char *); int encode(int n) { puts("Accepted: 1"); } int decode(int n) {}"#,
    );
    desk.sh(&format!("orak {RUN} --accept-if ^Accepted forges.c"))
        .exits(2)
        .stderr_has("could pass for the grader's");
    desk.put("t/1.out", "Accepted: 5\n")
        .json(&format!("{RUN} right.c wrong.c"))
        .gives(&[("right.c", "AC", ""), ("wrong.c", "WA", "expected `Accepted:`")]);
    desk.sh(&format!("orak {RUN} -- true")).exits(2).stderr_has("--grader");
    desk.sh("orak run 9660 --grader given/grader.c right.c").exits(2).stderr_has("--grader does not apply");
}

#[test]
fn two_files_that_complete_each_other_are_one_submission() {
    need!("gcc");
    let desk = desk();
    desk.put("given/Anna.c", "int encode(int n) { return n + 1; }")
        .put("given/whole.c", desk.read("wrong.c"));
    desk.put("given/Bruno.c", "// int encode(int n) {}\nint decode(int n) { return n - 1; }");
    let run = format!("{RUN} --accept-if ^Accepted");
    let ran = desk.json(&format!("{run} given")).gives(&[("Anna.c", "AC", ""), ("whole.c", "WA", "")]);
    assert_eq!(list(&ran.report()["results"]).len(), 2);
    desk.put("given/Bruno2.c", "int decode(int n) { return n; }");
    desk.sh(&format!("orak {run} given/Anna.c")).exits(2).stderr_has("both given/Bruno.c and given/Bruno2.c");
    desk.json(&format!("{run} --grader given/Bruno2.c given/Anna.c")).gives(&[("Anna.c", "WA", "")]);
}

#[test]
fn a_python_grader_imports_any_submission_in_place_of_the_template() {
    need!("python3");
    let desk = Desk::new();
    desk.put("py/grader.py", "import sys\nfrom twice import f\nprint(f(int(input())))");
    desk.put("py/twice.py", "def f(n): return 0").put("mine.py", "def f(n): return 2 * n");
    desk.put("t/1.in", "4\n").put("t/1.out", "8\n");
    desk.json("run --tests t --grader py/grader.py mine.py py/twice.py")
        .gives(&[("mine.py", "AC", ""), ("twice.py", "WA", "")]);
}
