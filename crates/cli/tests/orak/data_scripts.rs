//! Packages whose secret tests are made by a shell script in `data/`.

use crate::support::{Desk, list, text};

const TOOLS: &str =
    "add() { mkdir -p secret/$1; ./twice $2 > secret/$1/$2.ans; echo $2 > secret/$1/$2.in; }\n";
const OPENING: &str = "#!/usr/bin/env bash\nset -e\n. ../../../testdata_tools/gen.sh\ncc twice.c -o twice\n";
const PACKAGE: &str = "contest/day 1/p";

/// A package that has only its sample, where `steps` make the other tests.
fn contest(steps: &str) -> Desk {
    let desk = Desk::new();
    desk.put("contest/testdata_tools/gen.sh", TOOLS).put("twice.py", "print(2 * int(input()))\n");
    for (name, contents) in [
        ("problem.yaml", "name: Twice\n"),
        (".timelimit", "5\n"),
        ("data/generator", &format!("{OPENING}{steps}\n")),
        (
            "data/twice.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **words) { printf(\"%d\\n\", 2 * atoi(words[1])); }",
        ),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "2\n"),
    ] {
        desk.put(&format!("{PACKAGE}/{name}"), contents);
    }
    desk
}

fn case_names(desk: &Desk) -> Vec<String> {
    let result = desk.json(&format!("run '{PACKAGE}' twice.py")).exits(0).result();
    list(&result["cases"]).iter().map(|case| text(&case["name"]).to_owned()).collect()
}

#[test]
fn the_script_fills_a_copy_of_the_package_once() {
    need!("cc", "python3");
    let desk = contest("add small 2\nadd large $((RANDOM + 100))\nln -s ../small/2.{in,ans} secret/large/");
    let names = case_names(&desk);
    assert!(names.len() >= 3 && names.contains(&"secret/large/2".into()), "{names:?}");
    assert_eq!(case_names(&desk), names);
    assert!(!desk.path(&format!("{PACKAGE}/data/secret")).exists());
    desk.put("sample.py", "print(2)\n");
    desk.json(&format!("run '{PACKAGE}' sample.py")).gives(&[("sample.py", "WA", "")]);

    desk.put(&format!("{PACKAGE}/data/secret/own.in"), "4\n")
        .put(&format!("{PACKAGE}/data/secret/own.ans"), "8\n");
    assert_eq!(case_names(&desk), ["sample/1", "secret/own"]);
}

#[test]
fn a_script_that_fails_is_named_with_its_error() {
    need!("cc", "python3");
    let desk = contest("add small 2\nnonesuch");
    desk.sh(&format!("orak run '{PACKAGE}' twice.py"))
        .exits(2)
        .stderr_has("p/data/generator")
        .stderr_has("line 6: nonesuch");
}

#[test]
fn the_script_reaches_no_file_of_the_users() {
    need!("cc", "python3");
    let desk = contest("");
    let private = desk.put("private/1.in", "123456\n").put("private/1.ans", "0\n").path("private");
    let private = private.display();
    for steps in [
        format!("cp -r {private} secret"),
        format!("ln -s {private} secret"),
        format!("mkdir secret; ln -s {private}/1.{{in,ans}} secret/"),
        format!("cd ..; rm -r data; mkdir other; ln -s {private} other/secret; ln -s other data"),
    ] {
        desk.put(&format!("{PACKAGE}/data/generator"), format!("{OPENING}{steps}\n"));
        let ran =
            desk.sh(&format!("orak run '{PACKAGE}' twice.py -v")).never_says("123456").never_says("246912");
        assert_ne!(ran.code, 0, "{steps}");
    }
    desk.put(&format!("{PACKAGE}/data/generator"), format!("{OPENING}add small 2\n"));
    desk.sh("mv contest/testdata_tools elsewhere && ln -s ../elsewhere contest/testdata_tools").exits(0);
    desk.sh(&format!("orak run '{PACKAGE}' twice.py")).exits(2).stderr_has("gen.sh");
}
