//! IOI-style tasks in the TPS and task-maker layouts.

use serde_json::Value;

use crate::support::{Desk, Ran, has, list, text};

/// Process 0 is to double the test's number, and process 1 to add one to that. Adding two earns a third.
const MANAGER: &str = "import sys
number = int(input())
def ask(process, value):
    to, reply = open(sys.argv[2 * process + 2], 'w'), open(sys.argv[2 * process + 1])
    print(value, file=to, flush=True)
    return int(reply.readline())
def end(score, message):
    print(score)
    print(message, file=sys.stderr)
    sys.exit()
if ask(0, number) != 2 * number:
    end(0, 'not the double')
added = ask(1, 2 * number) - 2 * number
end(*{1: (1, 'translate:success'), 2: (1 / 3, 'nearly')}.get(added, (0, 'not the next')))
";

const STDIO_STUB: &str = "import sys, chain
print(chain.step(int(sys.argv[1]), int(input())), flush=True)
";

const FIFO_STUB: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "chain.h"
int main(int argc, char **argv) {
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
    int value;
    if (fscanf(in, "%d", &value) != 1) return 0;
    int process = atoi(argv[3]);
    fprintf(out, "%d\n", step(process, value));
    if (flushes()) fflush(out);
    return fscanf(in, "%d", &value) == 1;
}
"#;

const SUBTASKS: &str = r#"{"subtask_sensitive_validators": ["valid.py {subtask}"], "subtasks": {
	"large": {"index": 2, "score": 70}, "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 30}}}"#;

const DATA: &str = "@subtask samples\nmanual one.in\n\n# A comment.\n@testset tiny\nsay 2\n\
                    @subtask small\n@include tiny\nsay 3\n@subtask large\n@include small\nsay 100\n";

fn step(body: &str) -> String {
    format!("def step(process, value):\n    {body}\n    return value + 1 if process else 2 * value\n")
}

fn tps_task(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.put(
        "p/problem.json",
        format!(r#"{{"name": "chain", "time_limit": 1, "memory_limit": 256, {settings}}}"#),
    )
    .put("p/subtasks.json", SUBTASKS)
    .put("p/solutions.json", r#"{"right.py": {"verdict": "model_solution"}}"#)
    .put("p/solution/right.py", step("pass"))
    .put("p/gen/data", DATA)
    .put("p/gen/manual/one.in", "1\r\n")
    .put("p/gen/say.py", "import sys\nprint(sys.argv[1])\n")
    .put(
        "p/validator/valid.py",
        "import sys\nassert sys.argv[1] == 'large' or int(input()) < 10, 'too large'\n",
    );
    desk
}

fn communication_task() -> Desk {
    let desk = tps_task(r#""type": "Communication", "num_processes": 2, "grader_name": "stub""#);
    desk.put("p/grader/manager.py", MANAGER).put("p/grader/py/stub.py", STDIO_STUB);
    desk
}

/// Each submission's file name and score.
fn scores(ran: &Ran) -> Vec<(String, f64)> {
    let name = |result: &Value| text(&result["submission"]).rsplit('/').next().unwrap().to_owned();
    let mut all: Vec<_> = list(&ran.report()["results"])
        .iter()
        .map(|result| (name(result), result["score"].as_f64().unwrap()))
        .collect();
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

#[track_caller]
fn assert_scores(ran: &Ran, expected: &[(&str, f64)]) {
    assert_eq!(
        scores(ran),
        expected.iter().map(|&(name, score)| (name.to_owned(), score)).collect::<Vec<_>>()
    );
}

#[test]
fn a_tps_task_is_scored_by_subtask_and_held_to_its_solutions_json() {
    let desk = communication_task();
    let listed = |small: &str| {
        format!(
            r#"{{"right.py": {{"verdict": "model_solution"}},
            "near.py": {{"verdict": "correct", "except": {{"large": "partially_correct"}}}},
            "small.py": {{"verdict": "{small}", "except": {{"small": "correct"}}}}}}"#
        )
    };
    desk.put("p/solutions.json", listed("incorrect"))
        .put("p/solution/near.py", step("value += process and value > 99"))
        .put("p/solution/small.py", step("value %= 50"));
    let ran = desk.json("check p").exits(0);
    assert_scores(&ran, &[("near.py", 53.33), ("right.py", 100.0), ("small.py", 30.0)]);
    ran.stdout_has("\"p/solution/near.py\"");
    let result = desk.json("run p p/solution/right.py").exits(0).result();
    let names: Vec<&str> = list(&result["cases"]).iter().map(|case| text(&case["name"])).collect();
    assert_eq!(names, ["0-01", "tiny-01", "1-01", "2-01"]);
    assert_eq!(result["cases"][0]["judge_message"], "the output is correct");

    desk.put("p/solutions.json", listed("time_limit_and_runtime_error"));
    desk.sh("orak check p").exits(1).stdout_has("large got WA");
    // A test must pass the validators of every subtask that includes it.
    desk.put("p/solutions.json", listed("failed")).put("p/gen/data", DATA.replace("say 2", "say 20"));
    assert_ne!(desk.sh("orak check p").stdout_has("too large").code, 0);
}

#[test]
fn the_process_at_fault_is_blamed_and_its_transcript_replays() {
    let desk = communication_task();
    desk.put("first.py", step("value += 1 - process"))
        .put("second.py", step("value -= process"))
        .put("dies_first.py", step("assert process"))
        .put("dies_second.py", step("assert not process"))
        .put("quits.py", step("raise SystemExit"))
        .put("quits_late.py", step("import time; time.sleep(0.5); raise SystemExit"))
        .put("waits.py", step("process and input()"));
    desk.json("run p --case 0-01 first.py second.py dies_first.py dies_second.py quits*.py waits.py")
        .exits(1)
        .gives(&[
            ("first.py", "WA", "not the double"),
            ("second.py", "WA", "not the next"),
            ("dies_first.py", "RE", "this was process 0"),
            ("dies_second.py", "RE", "this was process 1"),
            ("quits.py", "WA", "the manager rejected it"),
            ("quits_late.py", "WA", "the manager rejected it"),
            ("waits.py", "ILE", "this was process 1"),
        ]);
    for name in ["first", "second", "dies_first", "waits"] {
        let result = desk.json(&format!("run p --case 0-01 {name}.py")).result();
        let transcript = text(&result["cases"][0]["transcript"]);
        let replayed = desk.json(&format!("replay --problem p {transcript}")).never_says("differs").result();
        assert_eq!(replayed["verdict"], result["verdict"], "{name}");
        desk.sh(&format!("orak show {transcript}")).stdout_has("--- process 0");
        desk.sh(&format!("orak replay --problem p {transcript} --against p/solution/right.py"))
            .exits(0)
            .never_says("differs");
    }
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn the_time_limit_is_for_all_processes_together() {
    let desk = communication_task();
    desk.put("slow.py", step("import time\n    while time.process_time() < 0.6: pass"));
    let ran = desk.json("run p --case 0-01 slow.py").gives(&[("slow.py", "TLE", "its 2 processes together")]);
    assert!(ran.result()["cases"][0]["cpu_ms"].as_f64().unwrap() > 1000.0);
}

#[test]
fn a_manager_that_breaks_the_convention_is_the_problems_fault() {
    let desk = communication_task();
    for (ending, words) in
        [("print(7)", "not a score from 0 to 1"), ("pass", "no score"), ("sys.exit(4)", "code 4")]
    {
        desk.put("p/grader/manager.py", MANAGER.replace("print(score)", ending));
        desk.json("run p --case 0-01 p/solution/right.py").gives(&[("right.py", "JE", words)]);
    }
}

#[test]
fn a_stub_that_takes_named_pipes_gets_them_and_the_flush_diagnosis() {
    let desk = tps_task(r#""type": "Communication", "num_processes": 2"#);
    let solution = |flushes: u8| {
        format!(
            "#include \"chain.h\"\n#ifdef EVAL\nint flushes(void) {{ return {flushes}; }}\n#endif\n\
             int step(int process, int value) {{ return process ? value + 1 : 2 * value; }}\n"
        )
    };
    desk.put("p/grader/manager.py", MANAGER)
        .put("p/grader/c/grader.c", FIFO_STUB)
        .put("p/grader/c/chain.h", "int step(int, int), flushes(void);\n")
        .put("grader.c", solution(1))
        .put("lazy.c", solution(0));
    desk.json("run p --case 0-01 grader.c lazy.c")
        .gives(&[("grader.c", "AC", ""), ("lazy.c", "ILE", "did not flush: `2`")]);
    assert_ne!(
        desk.sh("orak run p p/solution/right.py").stderr_has("no grader for python, only for c").code,
        0
    );
}

/// It takes the answer before the output, and gives half for an output that is one too small.
const CHECKER: &str = "import sys
test, answer, output = (open(path).read().split() for path in sys.argv[1:])
assert test[0] == 'secret'
print({0: 1, 1: 0.5}.get(int(answer[0]) - int(output[0]), 0))
";

#[test]
fn a_batch_task_has_a_grader_a_checker_and_tests_that_a_script_lists() {
    let desk = tps_task(r#""type": "Batch""#);
    desk.put("p/checker/checker.py", CHECKER)
        .put("p/gen/input.header", "secret\n")
        .put("p/gen/data", "@stale\n")
        .put("p/gen/data.py", format!("print({DATA:?})"))
        .put("p/grader/py/grader.py", "import chain\ninput()\nprint(chain.step(0, int(input())))\n")
        .put("low.py", step("return 2 * value - 1"))
        .put("high.py", step("return 2 * value + 1"));
    assert_scores(
        &desk.json("run p low.py high.py p/solution/right.py"),
        &[("high.py", 0.0), ("low.py", 50.0), ("right.py", 100.0)],
    );
    if has("javac") {
        let grader = "public class grader { public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in); in.next();
            System.out.println(new chain().step(in.nextInt())); } }";
        let solution = "public class chain { int step(int value) { return 2 * value; } public static void main(String[] args) {} }";
        desk.put("p/grader/java/grader.java", grader).put("mine.java", solution);
        desk.json("run p --case 0-01 --time-limit 5 mine.java").gives(&[("mine.java", "AC", "")]);
    }
}

#[test]
fn a_checker_may_read_what_the_manager_prints() {
    let desk = tps_task(r#""type": "Communication", "has_checker": true"#);
    let manager = "import sys\ninput()\nprint(input(), file=open(sys.argv[2], 'w'), flush=True)\nprint(open(sys.argv[1]).readline())\n";
    desk.put("p/checker/checker.py", CHECKER)
        .put("p/gen/input.header", "secret\n")
        .put("p/grader/manager.py", manager)
        .put(
            "p/grader/py/grader.py",
            "import chain, sys\nassert len(sys.argv) == 1\nprint(chain.step(0, int(input())))\n",
        )
        .put("low.py", step("return 2 * value - 1"));
    assert_scores(&desk.json("run p low.py p/solution/right.py"), &[("low.py", 50.0), ("right.py", 100.0)]);
}

#[test]
fn only_a_contests_own_testlib_may_lie_outside_a_task() {
    let desk = communication_task();
    desk.put(
        "p/gen/say.c",
        "#include \"testlib.h\"\nint main(int count, char **words) { puts(words[1]); }\n",
    )
    .put("assets/testlib.h", "#include <stdio.h>\n")
    .put("assets/private.h", "#include <stdio.h>\n");
    let linked = |target: &str| {
        desk.sh(&format!(
            "rm -f p/gen/say.py; ln -sf ../../assets/{target} p/gen/testlib.h; orak run p p/solution/right.py"
        ))
    };
    linked("testlib.h").exits(0);
    linked("private.h").exits(2).stderr_has("leads out of its folder");
    linked("absent/testlib.h").exits(2).stderr_has("git submodule update");
}

#[test]
fn a_faulty_or_unsupported_tps_task_is_refused_by_name() {
    for (file, contents, words) in [
        (
            "problem.json",
            "{\"name\": \"a\",\n\"type\": \"TwoSteps\"}",
            "line 2: a task of the type TwoSteps is not supported",
        ),
        ("problem.json", "{\n\"name\" \"a\"}", "problem.json: line 2"),
        ("gen/data", "@subtask samples\n@include later\n", "data: line 2: no earlier subtask"),
        ("gen/data", "@subtask samples\ncopy ../../secret\n", "leads out of the task"),
        ("gen/data", "@subtask samples\nshout 1\n", "no generator `shout`"),
        ("gen/data", "@subtask samples\nsay 1\n", "has no `@subtask large`"),
        ("gen/data.py", "raise ValueError('oops')", "ValueError: oops"),
        ("solutions.json", "{\"right.py\": {\"verdict\": \"fine\"}}", "`fine` is not one of"),
    ] {
        communication_task()
            .put(&format!("p/{file}"), contents)
            .sh("orak check p")
            .exits(2)
            .stderr_has(words);
    }
}

fn task_maker_task(settings_file: &str, settings: &str) -> Desk {
    let desk = Desk::new();
    desk.put(
        &format!("p/{settings_file}"),
        format!("name: chain\ntitle: Chain\ntime_limit: 1\nmemory_limit: 256\n{settings}"),
    )
    .put("p/gen/generator.py", "import sys\nprint(sys.argv[1])\n")
    .put(
        "p/gen/validator.py",
        "import sys\nassert int(open(sys.argv[1]).read()) < 10 ** int(sys.argv[2]), 'too large'\n",
    )
    .put("p/att/one.txt", "1\n");
    desk
}

const GEN: &str = "#ST: 30\n#STNAME: small\n#COPY: att/one.txt\n3 # A comment.\n\n#ST: 70\n#STNAME: large\n#STDEP: small\n60\n";

#[test]
fn a_task_maker_task_is_held_to_its_check_comments() {
    let desk = task_maker_task("task.yaml", "num_processes: 2\nuser_io: std_io\n");
    let small =
        |check: &str| format!("# @check-accepted: sm*\n# @check-{check}: large\n{}", step("value %= 50"));
    desk.put("p/gen/GEN", GEN)
        .put("p/check/manager.py", MANAGER.replace("input()", "open('input.txt').read()"))
        .put("p/sol/stub.py", STDIO_STUB)
        .put("p/sol/solution.py", step("pass"))
        .put("p/sol/large.py", step("value += value < 2"))
        .put("p/sol/small.py", small("wrong-answer"));
    assert_scores(
        &desk.json("check p").exits(0).stdout_has("\"p/sol/large.py\""),
        &[("large.py", 0.0), ("small.py", 30.0), ("solution.py", 100.0)],
    );
    desk.put("p/sol/small.py", small("runtime-error")).sh("orak check p").exits(1).stdout_has("got RTE");
    desk.put("p/sol/small.py", small("slow"))
        .sh("orak check p")
        .exits(2)
        .stderr_has("small.py: line 2: `@check-slow`");
}

#[test]
fn a_task_maker_solution_uses_the_files_that_the_task_names() {
    let desk = task_maker_task("task.yaml", "");
    let on_files = |value: &str| {
        format!("n = int(open('input.txt').read())\nprint({value}, file=open('output.txt', 'w'))\n")
    };
    desk.put("p/input/input0.txt", "1\n")
        .put("p/input/input1.txt", "2\n")
        .put("p/sol/solution.py", on_files("2 * n"))
        .put("p/sol/half.py", on_files("2"))
        .put("p/sol/streams.py", "print(2 * int(input()))\n");
    assert_scores(
        &desk.json("check p").exits(0),
        &[("half.py", 50.0), ("solution.py", 100.0), ("streams.py", 0.0)],
    );
}

#[test]
fn a_cases_file_names_generators_and_validators() {
    let desk = task_maker_task("task.yaml.orig", "");
    let cases = ": GEN default gen/generator.py N\n: GEN other gen/generator.py\n: VAL default gen/validator.py $INPUT 2\n\
                 : SUBTASK 40 small\n: COPY att/one.txt\n4\n: SUBTASK 60 large\n: STDEP *\n: RUN other '60'\n";
    desk.put("p/gen/cases.gen", cases)
        .put("p/gen/limiti.yaml", "0")
        .put("p/gen/generator.py", "import sys\nprint(int(sys.argv[1]) + int(open('limiti.yaml').read()))\n")
        .put("p/sol/solution.py", "print(2 * int(input()))\n")
        .put("p/sol/small.py", "# @check-zero: large\nprint(2 * int(input()) % 50)\n");
    assert_scores(&desk.json("check p").exits(0), &[("small.py", 40.0), ("solution.py", 100.0)]);
    assert_ne!(
        desk.put("p/gen/cases.gen", cases.replace("'60'", "600"))
            .sh("orak check p")
            .stdout_has("too large")
            .code,
        0
    );
    desk.put("p/gen/cases.gen", cases.replace("\n4\n", "\n: CONSTRAINT $N < 4\n4\n"))
        .sh("orak check p")
        .exits(2)
        .stderr_has("line 7: this test breaks the constraint");
    desk.put("p/check/controller.py", "")
        .sh("orak check p")
        .exits(2)
        .stderr_has("a controller is not supported");
}

#[test]
fn the_checker_does_not_run_while_a_manager_makes_the_answer() {
    need!("python3");
    let desk = Desk::new();
    let settings = r#"{"name": "t", "type": "Communication", "time_limit": 5, "memory_limit": 256,
        "has_checker": true, "user_io": "std_io"}"#;
    let manager = "import sys\nprint(input(), file=open(sys.argv[2], 'w'), flush=True)\n\
                   print(int(open(sys.argv[1]).readline()))";
    // Without an answer, it fails.
    let checker = "import sys\nanswer, given = (int(open(path).read()) for path in sys.argv[2:])\n\
                   print(int(answer == given))";
    desk.put("t/problem.json", settings)
        .put("t/subtasks.json", r#"{"subtasks": {"all": {"index": 0, "score": 100}}}"#)
        .put("t/gen/data", "@subtask all\nmanual 1.in\n")
        .put("t/gen/manual/1.in", "7\n")
        .put("t/solutions.json", r#"{"right.py": {"verdict": "model_solution"}}"#)
        .put("t/solution/right.py", "def twice(n): return 2 * n\n")
        .put("t/grader/py/grader.py", "import t\nprint(t.twice(int(input())), flush=True)")
        .put("t/grader/manager.py", manager)
        .put("t/checker/checker.py", checker)
        .put("right.py", "def twice(n): return n + n\n")
        .put("square.py", "def twice(n): return n * n\n");
    desk.json("run t right.py square.py").gives(&[("right.py", "AC", ""), ("square.py", "WA", "checker")]);
}

#[test]
fn a_subtask_with_a_threshold_is_lost_by_an_outcome_above_it() {
    need!("python3");
    let desk = Desk::new();
    let settings = "name: t\ntime_limit: 5\nmemory_limit: 256\ninfile: ''\noutfile: ''\nn_input: 2\n\
                    score_type: GroupThreshold\nscore_type_parameters: [[40, 1, 20], [60, 1, 10]]\n";
    desk.put("t/task.yaml", settings)
        .put("t/check/checker.py", "import sys\nprint(open(sys.argv[3]).read())");
    for number in 0..2 {
        desk.put(&format!("t/input/input{number}.txt"), "1\n")
            .put(&format!("t/output/output{number}.txt"), "1\n");
    }
    for (outcome, verdict, score) in [(10, "AC", 100.0), (11, "WA", 40.0), (21, "WA", 0.0), (0, "WA", 0.0)] {
        let result = desk.put("a.py", format!("print({outcome})")).json("run t a.py").result();
        assert_eq!(result["verdict"], verdict, "{outcome}");
        assert_eq!(result["score"], score, "{outcome}");
    }
}
