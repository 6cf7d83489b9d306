//! `--csv` and `--markdown`, and scores in each form of the scoreboard and against a baseline.

use crate::browser::Browser;
use crate::support::Desk;

fn table(csv: &str) -> Vec<Vec<String>> {
    let csv = csv.strip_prefix('\u{FEFF}').expect("Excel needs a byte-order mark to read UTF-8");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn one_problem_is_submissions_by_test_and_no_name_is_a_formula_or_markup() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("s/=김,\"1\".c", r#"puts("SK");"#).c("s/@x|[a](b) <b>*.c", r#"puts("=cmd|`x`");"#);
    desk.put("s/huge.c", vec![b' '; 2 << 20]);
    let ran = desk.sh("cd s; orak run 9660 . --case n1 --case n2 --csv - --markdown ../r.md");
    let rows = table(&ran.out);
    let picked: Vec<_> = rows.iter().map(|row| [0, 2, 6, 7].map(|column| &*row[column])).collect();
    assert_eq!(picked[0], ["Submission", "Verdict", "n1", "n2"]);
    assert_eq!(picked[1], ["'=김,\"1\".c", "WA", "AC", "WA"]);
    assert_eq!(picked[2], ["'@x|[a](b) <b>*.c", "WA", "WA", "not run"]);
    assert_eq!(picked[3][0], "huge.c");

    let markdown = desk.read("r.md").replace("<code>", "").replace("</code>", "");
    assert!(!markdown.contains(['<', '[', '`', '@', '*']) && markdown.contains("김"), "{markdown}");
    let rows: Vec<&str> = markdown.lines().filter(|line| line.starts_with('|')).collect();
    assert!(rows.iter().all(|row| row.matches('|').count() == 8), "{markdown}");
    assert!(rows[3].ends_with("| WA | not run |"), "{markdown}");
}

#[test]
fn a_class_is_people_by_problem() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("class/김/9660.c", r#"puts("SK");"#)
        .c("class/-lee/9660.c", "")
        .c("class/-lee/28697.c", "abort();");
    desk.sh("orak run class --case n1 --case n3/patient --csv r.csv --markdown r.md").exits(1);
    let rows = table(&desk.read("r.csv"));
    assert_eq!(rows[0][..4], ["Person", "Solved", "28697", "9660"]);
    assert_eq!(rows[1][..4], ["김", "1", "", "AC"]);
    assert_eq!(rows[2][..5], ["'-lee", "0", "RE", "WA", "class/-lee/28697.c"]);
    assert!(desk.read("r.md").contains("| <code>-lee</code> | 0 | RE | WA |\n"));
}

/// A problem with the groups `a` and `b` of one test each, where the number printed is the score.
pub(crate) fn scored(max_scores: [&str; 3]) -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n");
    desk.script(
        "p/output_validator/run",
        "#!/bin/sh\nread -r n || exit 43\necho $n > $3/score.txt\nexit 42\n",
    );
    for (group, most) in ["", "a", "b"].into_iter().zip(max_scores) {
        desk.put(
            &format!("p/data/secret/{group}/test_group.yaml"),
            format!("max_score: {most}\nscore_aggregation: sum"),
        );
    }
    for group in ["a", "b"] {
        desk.put(&format!("p/data/secret/{group}/1.in"), group)
            .put(&format!("p/data/secret/{group}/1.ans"), "");
    }
    desk
}

pub(crate) fn earns(desk: &Desk, name: &str, [a, b]: [&str; 2]) {
    desk.c(name, &format!(r#"printf(getchar() == 'a' ? "{a}" : "{b}");"#));
}

#[test]
fn every_scoreboard_shows_scores_by_group() {
    need!("gcc", "chromium");
    let desk = scored(["100", "40", "60"]);
    earns(&desk, "s/low.c", ["9\\n", ""]);
    earns(&desk, "s/top.c", ["40\\n", "60\\n"]);
    desk.sh("orak run p s --csv r.csv --markdown r.md --html r.html").exits(1);
    let rows = table(&desk.read("r.csv"));
    let picked: Vec<_> = rows.iter().map(|row| [3, 4, 8, 9].map(|column| &*row[column])).collect();
    assert_eq!(
        picked,
        [["Score", "Max score", "secret/a", "secret/b"], ["9", "100", "9", "0"], ["100", "100", "40", "60"]]
    );
    assert!(desk.read("r.md").contains("| WA | 9/100 |"));
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    browser.click("th button", "Score");
    assert_eq!(
        browser.texts(".board .verdict.number, .board .cell"),
        ["100/100", "40/40", "60/60", "9/100", "9/40", "WA 0/60"]
    );
    assert!(browser.texts("#result-0 .tests tbody tr")[0].contains(" ms 9 "));
}

#[test]
fn a_group_worth_nothing_shows_its_verdict() {
    need!("gcc");
    let desk = scored(["100", "0", "100"]);
    earns(&desk, "s/fails.c", ["", "100\\n"]);
    earns(&desk, "s/passes.c", ["0\\n", "100\\n"]);
    let rows = table(&desk.sh("orak run p s --csv - --markdown r.md").out);
    assert_eq!(rows.iter().map(|row| &row[8]).collect::<Vec<_>>(), ["secret/a", "WA", "AC"]);
    assert!(desk.read("r.md").contains("| WA | 100/100 |\n"));
}

#[test]
fn a_short_judges_table_has_no_empty_column_and_none_for_games() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("j.py", "import random\nprint(random.randint(1, 10**9))\nassert input() == '1'\n").c("a.c", "");
    for games in [5, 100] {
        let rows =
            table(&desk.sh(&format!("orak run --judge j.py a.c --games {games} --no-shrink --csv -")).out);
        assert_eq!(rows[0], ["Submission", "Problem", "Verdict", "Time (ms)", "Memory (MiB)", "Reason"]);
    }
}

#[test]
fn a_baseline_fails_a_score_that_fell_below_a_maximum() {
    need!("gcc");
    let desk = scored(["100", "40", "60"]);
    earns(&desk, "a.c", ["10\\n", "20\\n"]);
    desk.sh("orak run p a.c --json old.json").exits(1);
    earns(&desk, "a.c", ["10\\n", "25\\n"]);
    desk.sh("orak run p a.c --baseline old.json").exits(0).stdout_has("better score: a.c on p (30 -> 35)");
    earns(&desk, "a.c", ["10\\n", "15\\n"]);
    desk.sh("orak run p a.c --baseline old.json").exits(1).stdout_has("worse score: a.c on p (30 -> 25)");
}

#[test]
fn a_baseline_compares_unbounded_scores_case_by_case() {
    need!("gcc");
    let desk = scored(["unbounded"; 3]);
    earns(&desk, "a.c", ["1000\\n", "2000\\n"]);
    desk.sh("orak run p a.c --json old.json").exits(0);
    earns(&desk, "a.c", ["1100\\n", "1500\\n"]);
    let ran = desk.sh("orak run p a.c --baseline old.json").exits(0);
    ran.stdout_has("worse score: a.c on p (3000 -> 2600), better in 1 case and worse in 1")
        .stdout_has("secret/b/1: 2000 -> 1500");
    desk.sh("orak run p a.c --baseline old.json --case 'secret/a/*'")
        .exits(0)
        .stdout_has("better score: a.c on p (1000 -> 1100)");
}
