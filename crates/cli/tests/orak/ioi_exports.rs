//! IOI tasks as `tps export CMS` writes them.

use crate::support::{Desk, list, text};

const GRADER: &str = "#include <cstdio>\n#include \"twice.h\"\n\
                      int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";

/// Asks for the double of the test's number.
const MANAGER: &str = "import sys
number = int(input())
to, reply = open(sys.argv[2], 'w'), open(sys.argv[1])
print(number, file=to, flush=True)
print(int(int(reply.readline()) == 2 * number))
";

fn settings(kind: &str, parameters: &str) -> String {
    format!(
        r#"{{"code": "twice", "name": "Twice over", "time_limit": 2.0, "memory_limit": 67108864,
        "task_type": "{kind}", "task_type_params": {parameters}}}"#
    )
}

fn task(kind: &str, parameters: &str) -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.json", settings(kind, parameters))
        .put("p/subtasks/01-small.json", r#"{"score": 30, "testcases": ["1-01"]}"#)
        .put("p/subtasks/02-full.json", r#"{"score": 70, "testcases": ["1-01", "2-01"]}"#)
        .put("p/graders/twice.h", "int twice(int);\n")
        .put("p/solutions/model_solution/right.cpp", "int twice(int n) { return 2 * n; }\n")
        .put("p/solutions/correct/small.cpp", "int twice(int n) { return n + 1; }\n")
        .put("p/solutions/incorrect/square.cpp", "int twice(int n) { return n * n; }\n");
    for (test, input, answer) in [("1-01", "1\n", "2\n"), ("2-01", "5\n", "10\n")] {
        desk.put(&format!("p/tests/{test}.in"), input).put(&format!("p/tests/{test}.out"), answer);
    }
    desk
}

#[track_caller]
fn assert_checks_out(desk: &Desk) {
    let report = desk.json("check p").exits(0).report();
    let line = |result: &serde_json::Value| format!("{} {}", text(&result["submission"]), result["score"]);
    let mut scores: Vec<String> = list(&report["results"]).iter().map(line).collect();
    scores.sort();
    let expected = ["correct/small.cpp 30.0", "incorrect/square.cpp 0.0", "model_solution/right.cpp 100.0"];
    assert_eq!(scores, expected.map(|line| format!("p/solutions/{line}")));
}

#[test]
fn a_batch_task_is_scored_and_its_folders_are_checked() {
    need!("g++");
    let desk = task("Batch", r#""{\"task_type_parameters_Batch_compilation\": \"grader\"}""#);
    desk.put("p/graders/grader.cpp", GRADER);
    assert_checks_out(&desk);
    desk.put("hog.cpp", "#include <vector>\nint twice(int n) { return std::vector<int>(n << 25, 2)[n]; }\n");
    desk.json("run p hog.cpp").gives(&[("hog.cpp", "MLE", "64 MiB")]);
    desk.sh("orak run p").exits(0).stdout_has("1 accepted");
    desk.sh("cp p/solutions/model_solution/right.cpp p/solutions/incorrect; orak check p").exits(1);
}

#[test]
fn a_communication_task_runs_in_both_versions_of_the_format() {
    need!("g++", "python3");
    let first_version = r#""{\"task_type_parameters_Communication_num_processes\": 1}""#;
    for parameters in [first_version, r#"[1, "stub", "std_io"]"#, "null"] {
        let desk = task("Communication", parameters);
        desk.put("p/graders/stub.cpp", GRADER).put("p/graders/manager.py", MANAGER);
        assert_checks_out(&desk);
    }
}

#[test]
fn with_no_checker_the_lines_of_the_named_file_are_compared() {
    need!("python3");
    let desk = task("Batch", r#"["alone", ["", "out.txt"], "diff"]"#);
    desk.put("p/tests/1-01.out", "1\n2\n")
        .put("apart.py", "print(' 1 \\n2\\n', file=open('out.txt', 'w'))")
        .put("joined.py", "print(1, 2, file=open('out.txt', 'w'))");
    desk.json("run p --case 1-01 apart.py joined.py")
        .gives(&[("apart.py", "AC", ""), ("joined.py", "WA", "line breaks count")]);
}

#[test]
fn the_number_of_processes_is_asked_for_and_repeated() {
    need!("python3");
    let desk = task("Communication", r#""{}""#);
    let manager = "import sys
def ask(process):
    with open(sys.argv[2 * process + 2], 'w') as pipe:
        print('?', file=pipe)
    return int(open(sys.argv[2 * process + 1]).readline())
print(int([ask(0), ask(1)] == [0, 1]))
";
    desk.sh("rm -r p/solutions").exits(0);
    desk.put("p/graders/manager.py", manager)
        .put("p/graders/stub.py", "import sys, twice\ninput()\nprint(twice.reply(sys.argv[1]))\n")
        .put("p/solutions/correct/right.py", "reply = int\n")
        .put("p/solutions/trials/other.py", "")
        .put("wrong.py", "reply = len\n");
    desk.sh("orak run p").exits(3).stdout_has("give --processes N");
    desk.sh("orak run p --processes 2").exits(0).stdout_has("1 accepted");
    desk.sh("orak check p --processes 2").exits(0).stdout_has("trials/other.py");
    let ran = desk.sh("orak run p wrong.py --processes 2").exits(1);
    let repeat = ran.out.lines().find_map(|line| line.trim().strip_prefix("repeat:")).unwrap();
    desk.sh(repeat).exits(1).stdout_has("WA");
    for command in ["run 9660", "run", "run --tests p/tests wrong.py"] {
        desk.sh(&format!("orak {command} --processes 2")).exits(2).stderr_has("--processes is only for");
    }
}

#[test]
fn what_is_missing_or_unsupported_is_named() {
    for (file, contents, words) in [
        (
            "problem.json",
            &*settings("OutputOnly", "[]"),
            "line 2: a task of the type OutputOnly is not supported",
        ),
        ("problem.json", &settings("Batch", r#""{\"odd\": 1}""#), "line 2: `odd` is not supported"),
        ("problem.json", &settings("Batch", r#""grader""#), "line 2: `task_type_params` must be a list"),
        (
            "subtasks/03-x.json",
            r#"{"score": 1, "testcases": ["3-01"]}"#,
            "line 1: the task has no `tests/3-01.in`",
        ),
        ("subtasks/03-x.json", r#"{"score": 1, "testcases": ["../x"]}"#, "line 1: `../x` cannot be a name"),
        ("subtasks/03-full.json", r#"{"score": 1, "testcases": []}"#, "two subtasks are called `full`"),
    ] {
        let desk = task("Batch", r#"["alone", ["", ""], "diff"]"#);
        desk.put(&format!("p/{file}"), contents)
            .sh("orak check p")
            .exits(2)
            .stderr_has(&format!("{file}: {words}"));
    }
}
