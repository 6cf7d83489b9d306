//! What a report keeps of a failure, and that an excerpt holds the line that failed.

use crate::support::{Desk, list, text, without_measurements};

/// An interactor, `echo.c`, that has each number up to its test's repeated, and `parrot.c`, which
/// gets number `last` wrong.
pub(crate) fn echo_problem(desk: &Desk, last: usize) {
    desk.c(
        "echo.c",
        r#"/* judgemessage.txt */
        int last; char word[99];
        fscanf(fopen(argv[1], "r"), "%d", &last);
        fprintf(stderr, "echo is ready\n");
        for (int number = 1; number <= last; number++) {
            printf("%d\n", number); fflush(stdout);
            if (scanf("%98s", word) != 1) return 43;
            if (atoi(word) != number) return fprintf(stderr, "echo heard %s\n", word), 43;
        }
        fprintf(stderr, "%d echoes\n", last);
        return 42;"#,
    );
    desk.put("echo/1.in", format!("{last}\n")).c(
        "parrot.c",
        &format!(
            r#"fprintf(stderr, "polly is ready\n");
            for (int number; scanf("%d", &number) == 1; fflush(stdout))
                number == {last} ? puts("wrong") : printf("%d\n", number);"#
        ),
    );
}

/// A batch package, `add`, that wants 1 added to each of `count` numbers, and `adder.c`, which gets
/// line `wrong` wrong.
pub(crate) fn adding_problem(desk: &Desk, count: usize, wrong: usize) {
    let numbers = |from: usize| (from..from + count).map(|number| format!("{number}\n")).collect::<String>();
    desk.put("add/problem.yaml", "problem_format_version: 2025-09\nname: Add\nlimits:\n  time_limit: 2\n");
    desk.put("add/data/secret/1.in", numbers(1)).put("add/data/secret/1.ans", numbers(2));
    desk.c(
        "adder.c",
        &format!(r#"for (int n; scanf("%d", &n) == 1;) printf("%d\n", n == {wrong} ? -1 : n + 1);"#),
    );
}

/// The line of the excerpt that is marked as the one that failed.
#[track_caller]
fn marked_line(desk: &Desk, command: &str) -> String {
    let out = desk.sh(command).exits(1).out;
    let marked: Vec<&str> = out.lines().filter_map(|line| Some(line.split_once("<--")?.0.trim())).collect();
    assert_eq!(marked.len(), 1, "{out}");
    marked[0].split_whitespace().take(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_excerpt_holds_the_wrong_line_of_a_batch_output() {
    need!("gcc");
    let desk = Desk::new();
    adding_problem(&desk, 500, 123);
    assert_eq!(marked_line(&desk, "orak run add adder.c"), "> -1");
    // A validator of the package's own does not say where it stopped.
    desk.c(
        "add/output_validator/check.c",
        r#"FILE *answer = fopen(argv[2], "r");
        for (int wanted, given; fscanf(answer, "%d", &wanted) == 1;) {
            if (scanf("%d", &given) != 1) return fputs("too short", stderr), 43;
            if (given != wanted) return fputs("bad sum", stderr), 43;
        }
        return 42;"#,
    );
    assert_eq!(marked_line(&desk, "orak run add adder.c"), "> -1");
}

#[test]
fn an_excerpt_holds_the_wrong_line_where_the_judge_reads_everything_first() {
    need!("gcc", "python3");
    let desk = Desk::new();
    adding_problem(&desk, 50, 23);
    for complaint in ["line {n} is off", "wanted {n + 1}, got {given}"] {
        let judge = format!(
            "import sys\nprint(*range(1, 51))\nsys.stdout.close()\nwords = sys.stdin.read().split()\n\
             assert len(words) == 50, 'too short'\nfor n, given in enumerate(words, 1):\n    assert int(given) == n + 1, f'{complaint}'\n"
        );
        assert_eq!(marked_line(desk.put("j.py", judge), "orak run --judge j.py adder.c --games 1"), "> -1");
    }
}

#[test]
fn no_line_is_marked_without_evidence() {
    need!("python3");
    let desk = Desk::new();
    for (judge, contestant) in [
        // The contestant ends early, and the message is orak's own.
        ("print(1)\ninput()\ninput()\nprint('more')\ninput()", "print('1\\n20')"),
        ("print(1)\ninput()\nprint('more')\ninput()", "input()\nprint(1, flush=True)\ninput()"),
        // The message holds a number of the output by chance.
        ("print(1)\nassert sum(int(input()) for _ in 'abc') == 7, 'the sum is not 7'", "print('7\\n1\\n1')"),
        ("print(1)\nassert sum(int(input()) for _ in 'abc') == 7, 'see line 2'", "print('7\\n1\\n1')"),
    ] {
        desk.put("j.py", judge).put("a.py", contestant);
        desk.sh("orak run --judge j.py a.py --games 1").exits(1).stdout_has("exchanges").never_says("<--");
    }
}

#[test]
fn an_excerpt_points_at_the_wrong_word_of_a_long_line() {
    need!("gcc", "python3");
    let desk = Desk::new();
    adding_problem(&desk, 3000, 0);
    desk.c("row.c", r#"for (int n = 1; n <= 3000; n++) printf("%d ", n == 1500 ? -1 : n + 1);"#);
    let reading = "print(1)\nfor n, given in enumerate(input().split(), 2):\n    assert int(given) == n, ";
    desk.put("stops.py", format!("{reading}'bad'"));
    desk.put(
        "quotes.py",
        format!("{reading}f'got {{given}}'")
            .replace("input().split()", "[*map(input().split().__getitem__, range(3000))]"),
    );
    for problem in ["add", "--games 1 --judge stops.py", "--games 1 --judge quotes.py"] {
        let out = desk.sh(&format!("orak run {problem} row.c")).exits(1).stdout_has("(word 1500)").out;
        let lines: Vec<&str> = out.lines().skip_while(|line| !line.contains("<--")).collect();
        let column = lines[1].find("^^").unwrap();
        assert!(lines[0].chars().skip(column).collect::<String>().starts_with("-1 1502"), "{out}");
    }
}

#[test]
fn an_excerpt_holds_the_wrong_line_of_a_built_in_game() {
    need!("gcc");
    let desk = Desk::new();
    desk.copy("28697/wrong_answer/always_first.c", "first.c");
    assert_eq!(marked_line(&desk, "orak run 28697 first.c --n 40 --opponent patient --no-shrink"), "> first");
    desk.copy("31541/accepted/runs.cpp", "runs.cpp");
    let spoil = "-- sh -c \"$(command -v orak) solve 31541 | sed '20s/.*/oops/'\"";
    let command = format!("orak run 31541 --case group4/largest --no-shrink --sandbox off {spoil}");
    assert_eq!(marked_line(&desk, &command), "> oops");
}

#[test]
fn an_excerpt_holds_the_wrong_line_of_a_contestant_that_runs_ahead() {
    need!("gcc");
    let desk = Desk::new();
    echo_problem(&desk, 90);
    desk.c("hasty.c", r#"for (int n = 1; n <= 90; n++) n == 30 ? puts("wrong") : printf("%d\n", n);"#);
    for contestant in ["parrot.c", "hasty.c"] {
        assert_eq!(
            marked_line(&desk, &format!("orak run --interactor echo.c --tests echo {contestant}")),
            "> wrong"
        );
    }
}

#[test]
fn a_merged_report_has_every_failure_whole() {
    need!("gcc");
    let desk = Desk::new();
    echo_problem(&desk, 5);
    desk.put("echo/0.in", "3\n").put("echo/2.in", "6\n").put("echo/3.in", "7\n");
    let run = "run --interactor echo.c --tests echo parrot.c --keep-going";
    let whole = desk.json(run).exits(1);
    desk.sh(&format!("for i in 1 2 3; do orak {run} --shard $i/3 --json $i.json; done; rm -r .orak"));
    let merged = desk.json("merge 1.json 2.json 3.json").exits(1);
    assert_eq!(without_measurements(merged.report()), without_measurements(whole.report()));
    assert_eq!(marked_line(&desk, "orak merge 1.json 2.json 3.json"), "> wrong");

    let result = merged.result();
    let further = list(&result["cases"])[2..].iter().map(|case| &case["evidence"]);
    for (evidence, input) in [&result["evidence"]].into_iter().chain(further).zip(["5\n", "6\n", "7\n"]) {
        assert_eq!(evidence["input"], input);
        assert_eq!(evidence["stderr"], "polly is ready\n");
        assert_eq!(evidence["judge_stderr"], "echo is ready\necho heard wrong\n");
        assert_eq!(evidence["dialogue"][0]["judge"]["text"], "1\n2\n3\n4\n5\n");
        assert_eq!(evidence["dialogue"][0]["contestant"]["text"], "1\n2\n3\n4\nwrong\n");
    }
}

#[test]
fn a_flood_is_kept_within_bounds_and_its_cuts_are_marked() {
    need!("gcc");
    let desk = Desk::new();
    adding_problem(&desk, 300_000, 150_000);
    let ran = desk.json("run add adder.c").exits(1);
    assert!(ran.out.len() < 500_000, "{}", ran.out.len());
    let evidence = &ran.result()["evidence"];
    assert!(
        text(&evidence["input"]).contains("bytes cut ...]") && text(&evidence["input"]).ends_with("300000\n")
    );
    let lines = |stretch: &serde_json::Value| {
        text(&stretch["contestant"]["text"]).lines().count() as u64
            + stretch["left_out_before"].as_u64().unwrap_or(0)
    };
    assert_eq!(list(&evidence["dialogue"]).iter().map(lines).sum::<u64>(), 300_000);
}

#[test]
fn an_accepted_run_tells_the_judges_message_and_the_most_exchanges() {
    need!("gcc");
    let desk = Desk::new();
    echo_problem(&desk, 99);
    desk.put("echo/1.in", "4\n").put("echo/2.in", "17\n").put("echo/3.in", "9\n");
    let run = "run --interactor echo.c --tests echo parrot.c";
    let case = desk.json(run).exits(0).result()["cases"][1].clone();
    assert!(case["exchanges"] == 17 && text(&case["judge_message"]).ends_with("17 echoes"), "{case}");
    desk.sh(&format!("orak {run}"))
        .exits(0)
        .stdout_has("at most 17 exchanges (case 2)")
        .stdout_has("17 echoes");
}
