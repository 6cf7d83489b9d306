//! Folders in the layout of Google's Code Jam archive.

use crate::support::{Desk, Ran, list, text};

const YAML: &str = "name: Double\nvalidation: custom interactive\n";

fn desk(judge_name: &str, judge: &str) -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", YAML).put(&format!("p/output_validators/validator/{judge_name}"), judge);
    desk.c("right.c", r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#).c("small.c", r#"puts("2");"#);
    desk
}

fn sets(ran: &Ran) -> Vec<String> {
    list(&ran.result()["cases"]).iter().map(|case| text(&case["name"]).to_owned()).collect()
}

#[test]
fn a_python_2_judge_is_run_as_one_and_its_sets_are_found() {
    need!("gcc", "python2");
    // Under Python 3 this compiles, swallows a NameError, and rejects everything.
    let desk = desk(
        "judge.py",
        "import sys # It writes no status_message.\nn = (1, 50)[int(sys.argv[1])]\nprint(n)\nsys.stdout.flush()\n\
         try:\n  line = raw_input()\nexcept:\n  line = ''\nif line != str(2 * n):\n  sys.exit('not double')\n",
    );
    assert_eq!(sets(&desk.json("run p right.c").exits(0).stdout_has("refuses the next")), ["set0", "set1"]);
    let wrong = desk.json("run p small.c").gives(&[("small.c", "WA", "not double")]);
    desk.sh(text(&wrong.result()["commands"]["replay"])).exits(1).stdout_has("not double");
    assert_eq!(sets(&desk.json("run p small.c --test-set 0").exits(0)), ["set0"]);
    desk.sh("orak run 9660 right.c --test-set 0").exits(2).stderr_has("--test-set");
}

#[test]
fn where_the_sets_cannot_be_told_the_user_hears_how_to_name_them() {
    need!("gcc", "python3");
    let any_set =
        "import sys\nn = 1 if sys.argv[1] == '0' else 50\nprint(n, flush=True)\nassert int(input()) == 2 * n";
    assert_eq!(
        sets(&desk("judge.py3", any_set).json("run p right.c").exits(0).stdout_has("--test-set")),
        ["set0", "set1"]
    );
    desk("judge.py3", "import sys\nprint({'a': 1}[sys.argv[1]])")
        .sh("orak run p right.c")
        .exits(2)
        .stderr_has("name them, as in --test-set");
}

#[test]
fn the_statement_says_how_many_sets_there_are() {
    need!("gcc", "python3");
    // Every set opens alike, and only the second beats small.c.
    let judge = "import sys\nprint(1, flush=True)\nassert int(input()) == 2 + (sys.argv[1] == '1')";
    let desk = desk("judge.py3", judge);
    let statement = "<p>As in Test Set 3 of last year.</p><h4>Test Set 1 (Visible)</h4>\n<h4>Test set 2</h4>";
    desk.put("p/problem_statement/problem.html", statement);
    assert_eq!(
        sets(&desk.json("run p small.c").exits(1).stdout_has("has a heading for each")),
        ["set0", "set1"]
    );
    desk.put("p/problem_statement/problem.html", "<h3>Test set 1 (Visible)</h3>");
    assert_eq!(sets(&desk.json("run p small.c").exits(0)), ["set0"]);
}

#[test]
fn a_result_file_outranks_the_exit_code() {
    need!("gcc", "python3");
    let desk = desk(
        "judge.py3",
        "import sys\nprint(21 * int(sys.argv[1]), flush=True)\nn = int(input())\n\
         status = 'VALID' if n == 42 else 'INTERNAL_JUDGE_ERROR' if n == 0 else 'INVALID'\n\
         open(sys.argv[2], 'w').write(f'status: {status}\\nstatus_message: \"got {n}\"\\n')",
    );
    desk.json("run p right.c small.c --test-set 1")
        .gives(&[("right.c", "AC", ""), ("small.c", "WA", "got 2")]);
    desk.json("run p right.c --test-set 0").gives(&[("right.c", "JE", "a failure of its own")]);

    // A batch judge is called as `input output answer result`.
    desk.put("p/problem.yaml", YAML.replace(" interactive", "")).put("p/.timelimit", "1");
    desk.put("p/data/secret/1.in", "4").put("p/data/secret/1.ans", "8").put(
        "p/output_validators/validator/judge.py3",
        "import sys\n_, output, answer, result = sys.argv[1:]\n\
         same = open(output).read().split() == open(answer).read().split()\n\
         open(result, 'w').write('status: VALID' if same else 'status: INVALID\\nstatus_message: \"differs\"')",
    );
    let expected = [("right.c", "AC", ""), ("small.c", "WA", "differs")];
    desk.json("run p right.c small.c").gives(&expected);

    // Most of Google's reject by their exit code, which in any other package is a fault.
    desk.put(
        "p/output_validators/validator/judge.py3",
        "import sys\noutput, answer = (open(path).read().split() for path in sys.argv[2:4])\n\
         sys.exit('differs' if output != answer else 0)",
    );
    desk.json("run p right.c").gives(&[("right.c", "JE", "")]);
    desk.put("p/problem.yaml", "author: Google\nvalidation: custom\n")
        .put("p/problem_statement/problem.html", "");
    desk.json("run p right.c small.c").gives(&expected);
}
