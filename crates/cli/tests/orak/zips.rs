//! Problems in zip files, and folders in formats that orak does not read.

use crate::support::Desk;

/// Writes a zip with Python. `body` has `zip`, and `link(name, target)`.
fn make_zip(desk: &Desk, name: &str, body: &str) {
    let script = format!(
        "import zipfile
zip = zipfile.ZipFile('{name}', 'w', zipfile.ZIP_DEFLATED)
def link(name, target):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    zip.writestr(entry, target)
{body}
zip.close()
"
    );
    desk.put("make_zip", script).sh("python3 make_zip && rm make_zip").exits(0);
}

/// A package whose second test is a link to the first, with `top` before each name.
fn echo_package(top: &str) -> String {
    format!(
        "for name, text in [('problem.yaml', 'limits: {{time_limit: 2}}'), ('data/secret/1.in', 'a'), ('data/secret/1.ans', 'a'),
    ('data\\\\secret\\\\2.ans', 'a'), ('submissions/accepted/echo.py', 'print(input())')]: zip.writestr('{top}' + name, text)
link('{top}data/secret/2.in', '../secret/1.in')
zip.writestr('__MACOSX/notes', '')"
    )
}

#[test]
fn a_zip_opens_like_its_folder() {
    need!("python3");
    for (top, name) in [("", "echo"), ("inner/", "inner")] {
        let desk = Desk::new();
        desk.put("suite/notes.zip", "").put("wrong.py", "print('b')\n");
        make_zip(&desk, "suite/echo.zip", &echo_package(top));
        for target in ["suite/echo.zip", "suite"] {
            let result = desk.json(&format!("check {target}")).exits(0).stdout_has("2 cases").result();
            assert_eq!(result["problem"], name);
            assert_eq!(result["submission"], format!("suite/echo.zip/{top}submissions/accepted/echo.py"));
        }
        let replay = desk.sh("orak run suite/echo.zip wrong.py").exits(1).printed("replay:");
        assert!(replay.contains("--problem suite/echo.zip"), "{replay}");
        desk.sh(&replay).exits(1).stdout_has("WA");
        make_zip(&desk, "suite/echo.zip", &echo_package(top).replace("'a'", "'b'"));
        desk.sh("orak run suite/echo.zip wrong.py").exits(0);
    }
}

#[test]
fn the_tests_of_an_interactor_may_be_a_zip() {
    need!("python3");
    let desk = Desk::new();
    make_zip(&desk, "tests.zip", "zip.writestr('t/1.in', '0')\nzip.writestr('t/2.in', '1')");
    desk.put("judge.py", "import sys\nsys.stdin.read()\nsys.exit(int(open(sys.argv[1]).read()))\n");
    let ran =
        desk.json("run --interactor judge.py --protocol codejam --tests tests.zip -- /bin/true").exits(1);
    assert_eq!(ran.result()["cases"][1]["name"], "2");
}

#[test]
fn a_harmful_or_broken_zip_is_refused() {
    need!("python3");
    for (body, words) in [
        ("zip.writestr('../../../out', '')", "the path `../../../out` leads out of it"),
        ("zip.writestr('a\\\\..\\\\..\\\\..\\\\..\\\\out', '')", "leads out of it"),
        ("import os\nzip.writestr(os.getcwd() + '/out', '')", "leads out of it"),
        ("import os\nlink('in', os.getcwd())", "the link `in` leads out of it"),
        ("link('a/in', '../../x')", "the link `a/in` leads out of it"),
        ("link('a/up', '..')\nlink('in', 'a/up/../x')", "the link `in` leads out of it"),
        ("import os\nlink('in', os.getcwd())\nzip.writestr('in/out', '')", "`in`: File exists"),
        ("zip.writestr('big', 'x')\nzip.getinfo('big').file_size = 5 << 30", "more than the limit of 4 GiB"),
        ("zip.writestr('big', 'x' * 9999)\nzip.getinfo('big').file_size = 9", "`big`: "),
        ("for n in range(100001): zip.mkdir(str(n))", "more than the limit of 100000 entries"),
        ("zip.writestr('a/' * 40 + 'b', '')", "32 parts"),
        ("zip.writestr('notes.txt', '')", "p.zip holds no problem in a format that orak reads"),
        ("for name in 'ab': zip.writestr(name + '/problem.xml', '')", "p.zip holds a set of problems"),
        ("zip.writestr('problem.yaml', 'limits: {memory: lots}')", "p.zip/problem.yaml: line 1"),
    ] {
        let desk = Desk::new();
        make_zip(&desk, "p.zip", body);
        desk.sh("ORAK_CACHE_DIR=cache orak check p.zip").exits(2).stderr_has("p.zip").stderr_has(words);
        assert!(!desk.path("out").exists());
    }
    Desk::new()
        .put("p.zip", "no zip")
        .sh("orak run p.zip -- /bin/cat")
        .exits(2)
        .stderr_has("cannot unpack p.zip");
}

#[test]
fn notes_may_lie_beside_a_zips_only_package() {
    need!("python3");
    let desk = Desk::new();
    let body =
        "for name in ['README.txt', 'day/desktop.ini', 'day/p/data/secret/1.in', 'day/p/data/secret/1.ans']:
    zip.writestr(name, '1')
zip.writestr('day/p/problem.yaml', '')";
    make_zip(&desk, "p.zip", body);
    desk.sh("orak run p.zip --time-limit 5 -- /bin/cat").exits(0);
}

#[test]
fn an_unknown_layout_gets_a_few_lines_on_formats_and_flags() {
    let desk = Desk::new();
    desk.put("p/referee.c", "").put("p/cases/a/1.in", "").put("p/cases/b/1.in", "").put("mine.c", "");
    for command in ["run p mine.c", "run p", "check p", "replay --problem p mine.c"] {
        let ran =
            desk.sh(&format!("orak {command}")).exits(2).stderr_has("--tests p/cases ").never_says("28697");
        assert!(ran.err.lines().count() <= 5, "{}", ran.err);
    }
}

#[test]
fn a_foreign_format_is_named_with_the_closest_flags() {
    for (file, contents, words) in [
        (
            "problem.rbx.yml",
            "timeLimit: 1500\nmemoryLimit: 256\ninteractor: {path: talk.cpp}\n",
            [
                "the rbx format",
                "--interactor p/talk.cpp --protocol testlib --tests p/build/tests --time-limit 1.5 --memory-limit 256",
            ],
        ),
        (
            "init.yml",
            "archive: data.zip\ninteractive: {files: [talk.cpp, testlib.h], type: testlib}\n",
            ["the DMOJ format", "--interactor p/talk.cpp --protocol testlib --tests p/data.zip"],
        ),
        ("problem.rbx.yml", "[broken", ["the rbx format", "--interactor FILE"]),
        ("spec.cpp", "#include <tcframe/spec.hpp>\n", ["the tcframe format", "--tests DIR"]),
        ("problem.conf", "n_tests 3\n", ["the UOJ format", "--tests DIR"]),
    ] {
        let desk = Desk::new();
        desk.put(&format!("p/{file}"), contents).put("p/talk.cpp", "").put("mine.py", "");
        for command in ["orak run p mine.py", "orak check p"] {
            desk.sh(command).exits(2).stderr_has(words[0]).stderr_has(words[1]);
        }
    }
    // Only DMOJ's own keys make it DMOJ's file.
    Desk::new().put("p/init.yml", "hosts: all\n").sh("orak check p").exits(2).stderr_has("empty suite");
}
