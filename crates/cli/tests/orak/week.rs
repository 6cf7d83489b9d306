//! `--problems`, and who is on a class's scoreboard.

use crate::support::Desk;

/// Plain tests `a`, a package `B. Twice`, a short judge `coins`, and the built-in 9660. The answer is always 2.
fn week() -> Desk {
    let desk = Desk::new();
    desk.put("week/a/tests/1.in", "1\n").put("week/a/tests/1.out", "2\n").put("week/9660", "");
    desk.put("week/B. Twice/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n");
    desk.put("week/B. Twice/data/secret/1.in", "1\n").put("week/B. Twice/data/secret/1.ans", "2\n");
    desk.put("week/coins.py", "print(1)\nassert input() == '2'\n");
    desk
}

/// The rows of the text report's table of people, with one space between cells.
fn board(text: &str) -> Vec<String> {
    let rows =
        text.lines().skip_while(|line| !line.starts_with("Person")).take_while(|line| !line.is_empty());
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn everyone_is_judged_on_problems_of_any_format() {
    need!("python3");
    let desk = week();
    desk.put("class/kim/A.py", "print(2)")
        .put("class/kim/twice/main.py", "print(2)")
        .put("class/kim/coins.py", "print(2)");
    desk.put("class/가/a.py", "print(3)").put("class/\u{1100}\u{1161}/b.py", "print(2)");
    desk.put("class/park/a.py.txt", "print(2)").put("class/choi/notes.py", "");
    desk.put("class/park/venv/lib/a.py", "print(2)")
        .put("class/kim/pyvenv.cfg", "")
        .put("class/kim/bin/a.py", "");
    let ran =
        desk.sh("orak run --problems week class --csv r.csv --markdown r.md --html r.html --json r.json");
    let ran = ran.exits(1).stdout_has("only a.py.txt").never_says("venv").never_says("bin/a.py");
    let expected = [
        "Person Solved a B. Twice coins 9660",
        "kim 3 AC AC AC -",
        "가 1 WA AC - -",
        "choi 0 - - - -",
        "park 0 - - - -",
    ];
    assert_eq!(board(&ran.out), expected);
    assert_eq!(board(&desk.sh("orak merge r.json").out), expected);
    assert_eq!(desk.read("r.csv").lines().count(), 5);
    assert!(["r.md", "r.html"].iter().all(|report| desk.read(report).contains(">park<")));
    let report: serde_json::Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    let repeat =
        crate::support::list(&report["results"]).iter().find_map(|own| own["commands"]["repeat"].as_str());
    desk.sh(repeat.unwrap()).exits(1).stdout_has("class/가/a.py: wrong answer");
}

#[test]
fn a_zip_of_a_class_may_hold_korean_names_and_a_zip_for_each_person() {
    need!("python3");
    let desk = week();
    let script = r#"
import io, zipfile
inner = io.BytesIO()
with zipfile.ZipFile(inner, "w") as own:
    own.writestr("a.py", "print(3)")
with zipfile.ZipFile("class.zip", "w") as every:
    every.writestr("hw/QQQQQQ/a.py", "print(2)")
    every.writestr("hw/lee.zip", inner.getvalue())
    every.writestr("hw/park.zip", "damaged")
    every.writestr("hw/choi/", "")
data = open("class.zip", "rb").read().replace(b"QQQQQQ", "김철수".encode("cp949"))
open("class.zip", "wb").write(data)
"#;
    desk.put("make.py", script).sh("python3 make.py").exits(0);
    let ran = desk
        .sh("orak run --problems week class.zip")
        .exits(2)
        .stdout_has("class.zip/hw/lee.zip/a.py: wrong answer");
    assert_eq!(
        board(&ran.out)[1..],
        ["김철수 1 AC - - -", "choi 0 - - - -", "lee 0 WA - - -", "park 0 - - - -"]
    );
    desk.sh("orak run --tests week/a/tests class.zip")
        .exits(2)
        .stdout_has("lee.zip/a.py: wrong answer")
        .stdout_has("class.zip/hw/김철수/a.py")
        .stdout_has("choi");
}

#[test]
fn nobody_reads_a_test_or_anothers_source_and_no_report_replaces_one() {
    need!("python3");
    let desk = week();
    let reader = |name: &str| format!("open({:?})\nprint(2)\n", desk.path(name));
    desk.put("kim/a.py", "print(2)")
        .put("lee/a.py", reader("kim/a.py"))
        .put("lee/b.py", reader("week/a/tests/1.out"));
    desk.sh("mkdir park; ln -s ../kim/a.py park/a.py; ln -s ../week/coins.py park/b.py").exits(0);
    let ran = desk.sh("orak run --problems week .").exits(2).never_says("--allow-read");
    assert_eq!(board(&ran.out)[1..], ["kim 1 AC - - -", "lee 0 RE RE - -", "park 0 - - - -"]);
    desk.put("week/a/marks.csv", "mine");
    desk.sh("orak run --problems week kim --csv week/a/marks.csv").exits(2);
    assert_eq!(desk.read("week/a/marks.csv"), "mine");
}

#[test]
fn a_broken_problem_leaves_the_others_to_be_judged() {
    need!("python3");
    let desk = week();
    desk.put("week/B. Twice/problem.yaml", "limits: [")
        .put("class/kim_a.py", "print(2)")
        .put("class/kim_b.py", "print(2)");
    let ran = desk.sh("orak run --problems week class").exits(2).stderr_has("problem.yaml");
    assert_eq!(board(&ran.out)[1..], ["kim 1 AC - - -"]);
}
