//! Submissions as people save them, and folders of them.

use unicode_width::UnicodeWidthStr;

use crate::support::{Desk, list, text};

#[test]
fn encodings_and_names_make_no_difference() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let sources = [
        (
            "py",
            "# -*- coding: cp949 -*-\n# 똠방각하\n답 = 'SK'\nprint(답 if len('돌') == 1 else 0)\nexit()\n",
        ),
        ("c", "// 똠방각하\n#include <stdio.h>\n#define ANSWER \\\n \"SK\"\nint main() { puts(ANSWER); }\n"),
    ];
    for (extension, source) in sources {
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{source}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        desk.put(&format!("s/crlf.{extension}"), source.replace('\n', "\r\n"));
        desk.put(&format!("s/cp949.{extension}"), encoding_rs::EUC_KR.encode(source).0);
        desk.put(&format!("s/mark.{extension}"), format!("\u{FEFF}{source}"));
        desk.put(&format!("s/le.{extension}"), utf16("\u{FEFF}", u16::to_le_bytes));
        desk.put(&format!("s/be.{extension}"), utf16("\u{FEFF}", u16::to_be_bytes));
        for name in ["돌\u{2005}게임 6/김 철수", "it's \"q\"", "-rf", "random", "$(x)\n::error::"] {
            desk.put(&format!("s/{name}.{extension}"), source);
        }
        desk.put(&format!("s/LOUD.{}", extension.to_uppercase()), source);
    }
    let before = desk.sh("cp s/crlf.py s/$'\\xb1\\xe8'.py; cat s/*.* | cksum").out;
    desk.sh("LC_ALL=C orak run 9660 s --case n1").exits(0).stdout_has("23 accepted");
    assert_eq!(desk.sh("cat s/*.* | cksum").out, before);
}

#[test]
fn utf16_with_no_mark_gets_no_verdict() {
    let desk = Desk::new();
    for (name, text, command) in [("a.py", "print('SK')", "run 9660"), ("a.interaction", "<6\n>SK", "replay")]
    {
        desk.put(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        desk.sh(&format!("orak {command} {name}")).exits(2).stderr_has(name).stderr_has("save it as UTF-8");
    }
}

#[test]
fn a_printed_command_works_whatever_the_file_is_called() {
    need!("python3");
    let desk = Desk::new();
    for name in ["-it's 김.py", "a\nb.py"] {
        desk.put(name, "print('CY')");
        let ran = desk.sh("orak run 9660 ./*.py").exits(1);
        desk.sh(&ran.printed("repeat:")).exits(1).stdout_has("expected `SK`");
        std::fs::remove_file(desk.path(name)).unwrap();
    }
}

#[test]
fn the_usual_ways_to_read_input_work() {
    need!("gcc", "python3", "node");
    let desk = Desk::new();
    desk.put("s/zero.py", "print('SK' if int(open(0).read()) == 1 else 0)")
        .put("s/dev.py", "print('SK' if int(open('/dev/stdin').read()) == 1 else 0)");
    desk.put("s/dev.js", "console.log(require('fs').readFileSync('/dev/stdin') == 1 ? 'SK' : 0)")
        .put("s/module.mjs", "import fs from 'fs'; console.log('SK')");
    desk.c("s/local.c", "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\nif (getchar() == '1') puts(\"SK\");");
    desk.sh("orak run 9660 s --case n1").exits(0).stdout_has("5 accepted");
    desk.put("pipe.py", "open('/dev/stdin').readline(); print('late orakGo')")
        .sh("orak run 28697 pipe.py --n 3 --opponent low")
        .exits(0);
}

#[test]
fn javas_entry_point_is_found() {
    need!("javac");
    let desk = Desk::new();
    let main = r#"public static void main(String[] a) { long big = 1L << 40; System.out.println(big > 0 ? "SK" : "돌"); }"#;
    desk.put("s/9660.java", format!("public class Main {{ {main} }}"));
    desk.put("s/other.java", format!("// public class Main\nclass Helper {{ void run() {{ 풀이.main(null); }} }}\npublic class 풀이 {{ {main} }}"));
    desk.put(
        "s/packaged.java",
        format!("package boj.gold;\n/* class Main */ class Outer {{ static class Inner {{ {main} }} }}"),
    );
    desk.put("s/none.java", "class Main {}");
    desk.json("run 9660 s --case n1").gives(&[
        ("9660.java", "AC", ""),
        ("other.java", "AC", ""),
        ("packaged.java", "AC", ""),
        ("none.java", "CE", "`main`"),
    ]);
}

#[test]
fn a_folder_gives_one_aligned_scoreboard_whatever_is_in_it() {
    need!("python3");
    let desk = Desk::new();
    desk.put("class/김철수.py", "print('SK')")
        .put("class/lee.py", "print('CY')")
        .put("class/notes.txt", "")
        .put("class/.orak/old.py", "");
    desk.put("class/huge.py", vec![b'#'; (1 << 20) + 1]).put("secret", "top secret");
    let ran = desk.sh("ln -s ../secret class/link.py; mkfifo class/pipe.py; orak run 9660 ./class/ class/lee.py --case n1").exits(2);
    let ran = ran
        .stderr_has("class/huge.py is larger than the limit of 1 MiB")
        .stdout_has("1 accepted, 1 rejected, 2 skipped, 2 other files passed over")
        .never_says("top secret");
    let columns: Vec<usize> =
        ran.out.lines().filter_map(|line| Some(line.split_once(" MiB  ")?.0.width())).collect();
    assert!(columns.len() == 2 && columns[0] == columns[1], "{}", ran.out);
}

#[test]
fn with_no_problem_each_path_names_its_own() {
    need!("python3");
    let desk = Desk::new();
    for name in ["all/9660.py", "all/Gold/9660. 돌 게임 6/a.py", "all/19660.py", "all/28697/a.py"] {
        desk.put(name, "print('SK')");
    }
    let report = desk.json("run all").exits(1).report();
    let rows: Vec<_> = list(&report["results"])
        .iter()
        .map(|row| (text(&row["problem"]), text(&row["submission"])))
        .collect();
    assert_eq!(
        rows,
        [("28697", "all/28697/a.py"), ("9660", "all/9660.py"), ("9660", "all/Gold/9660. 돌 게임 6/a.py")]
    );
    assert_eq!(report["passed_over"], 1);
}
