//! Tests as people and their editors save them.

use crate::support::Desk;

/// Prints the length of each line of its input, without the last character, which should be LF.
const LENGTHS: &str =
    r#"char line[99]; while (fgets(line, 99, stdin)) printf("%d\n", (int)strlen(line) - 1);"#;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn package(desk: &Desk, limits: &str) {
    desk.put(
        "p/problem.yaml",
        format!("problem_format_version: 2025-09\nname: p\nlimits: {{time_limit: 5, {limits}}}"),
    );
}

#[test]
fn a_failure_names_the_form_of_a_test_whose_bytes_stay() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk, "");
    desk.c("a.c", LENGTHS);
    for (input, answer, words) in [
        ("\u{FEFF}ab\n".into(), b"2\n".to_vec(), "input starts with a UTF-8 byte-order mark"),
        (utf16("\u{FEFF}ab\r\n"), b"2\n".to_vec(), "input is encoded as UTF-16LE"),
        (b"ab\n".to_vec(), utf16("\u{FEFF}2\n"), "answer is encoded as UTF-16LE"),
    ] {
        desk.put("p/data/secret/1.in", input).put("p/data/secret/1.ans", answer);
        desk.json("run p a.c").gives(&[("a.c", "WA", words)]);
    }
}
