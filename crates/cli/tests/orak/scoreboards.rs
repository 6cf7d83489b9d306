//! `--csv` and `--markdown`.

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
    let picked: Vec<_> = rows.iter().map(|row| [0, 2, 10, 11].map(|column| &*row[column])).collect();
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
