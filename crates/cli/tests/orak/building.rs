//! Ordinary programs build and run as they do outside the sandbox.

use crate::support::Desk;

const ONE_CASE: &str = "run 9660 --case n1";

/// A package whose one test has the answer `SK`, with a submission that prints it.
fn package(desk: &Desk) -> &Desk {
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 5}\n")
        .put("p/data/secret/1.in", "1\n")
        .put("p/data/secret/1.ans", "SK\n")
        .c("p/submissions/accepted/a.c", r#"puts("SK");"#)
}

#[test]
fn every_standard_and_edition_builds() {
    need!("g++", "rustc");
    let desk = Desk::new();
    // Each has one thing that the standard before it lacks, and one that the next has dropped.
    desk.put("s/17.cpp", "int concept; extern \"C\" int puts(const char *); namespace a::b { template <auto N> int n = N; } int main() { puts(\"SK\"); }");
    desk.put("s/98.cpp", "int constexpr; extern \"C\" int puts(const char *); int main() { puts(\"SK\"); }");
    desk.put(
        "s/2018.rs",
        "macro_rules! m { ($($t:tt)*) => {} } async fn f() {} fn main() { m!(a\"b\"); println!(\"SK\") }",
    );
    desk.put("s/plus.C", "struct S { int f() { return sizeof 'a'; } }; extern \"C\" int puts(const char *); int main() { if (S().f() == 1) puts(\"SK\"); }");
    desk.put("s/PLAIN.C", "int puts(); int main() { int class = 0; puts(\"SK\"); return class; }");
    desk.sh(&format!("orak {ONE_CASE} s")).exits(0).stdout_has("5 accepted");
}

#[test]
fn each_language_reads_a_source_by_its_own_rules() {
    need!("gcc", "python3", "ruby");
    let desk = Desk::new();
    desk.put("s/a.py", b"# coding: koi8-r\nprint('SK' if ord('\xD6') == 0x436 else 0)\n");
    desk.put("s/a.rb", b"# coding: koi8-r\nputs 'SK' if '\xD6'.encode('utf-8').ord == 0x436\n");
    desk.put(
        "s/a.c",
        b"#include <stdio.h> // encoding: latin-1\nint main() { if (sizeof \"\xE9\" == 2) puts(\"SK\"); }\n",
    );
    desk.sh(&format!("orak {ONE_CASE} s")).exits(0).stdout_has("3 accepted");
}

#[test]
fn a_program_may_raise_its_stack_limit_and_set_its_own_scheduling() {
    need!("gcc");
    let desk = Desk::new();
    let hard = desk
        .sh("ulimit -Hs")
        .out
        .trim()
        .parse::<u64>()
        .map_or("RLIM_INFINITY".into(), |kib| format!("{kib}L << 10"));
    desk.c(
        "a.c",
        &format!(
            "#include <sched.h>\nMAIN struct rlimit all = {{{hard}, {hard}}}; assert(!setrlimit(RLIMIT_STACK, &all));
            cpu_set_t cores; memset(&cores, 255, sizeof cores); assert(!sched_setaffinity(0, sizeof cores, &cores));
            assert(!sched_getaffinity(0, sizeof cores, &cores) && CPU_COUNT(&cores) == 1);
            struct sched_param none = {{0}}; assert(!pthread_setschedparam(pthread_self(), SCHED_OTHER, &none));
            puts(\"SK\");"
        ),
    );
    desk.sh(&format!("orak {ONE_CASE} a.c")).exits(0);
}

#[test]
fn an_interactor_finds_what_lies_beside_it_and_nothing_else() {
    need!("gcc", "python3", "javac");
    let desk = Desk::new();
    desk.put("tests/1.in", "").c("a.c", r#"puts("SK");"#).put("secret.txt", "").put("j/.hidden", "");
    desk.put("j/lib/codes.hh", "#include \"../more.inc\"")
        .put("j/more.inc", "#define RIGHT 0")
        .put("j/word1.txt", "SK");
    desk.put("j/helper.py", "from tools.deep import RIGHT")
        .put("j/tools/deep.py", "RIGHT = 0")
        .put("j/log.txt", "old");
    desk.put(
        "j/Codes.java",
        "class Codes { static int RIGHT = 0; public static void main(String[] a) { System.exit(9); } }",
    );
    desk.sh("ln -s ../secret.txt j/link.txt").exits(0);
    desk.c(
        "j/judge.c",
        r#"#include "lib/codes.hh"
        MAIN char name[20], want[9], got[9]; sprintf(name, "word%d.txt", 1);
        assert(fopen("log.txt", "w") && !fopen("link.txt", "r") && !fopen("../secret.txt", "r") && !fopen(".hidden", "r"));
        fscanf(fopen(name, "r"), "%8s", want); scanf("%8s", got); return strcmp(want, got) ? 1 : RIGHT;"#,
    );
    desk.put("j/judge.py", "import helper, pathlib, sys\nwant = (pathlib.Path(__file__).parent / 'word1.txt').read_text()\nsys.exit(helper.RIGHT if input() == want else 1)");
    desk.put("j/Judge.java", "class Judge { public static void main(String[] a) throws Exception { System.exit(System.in.read() == 'S' ? Codes.RIGHT : 1); } }");
    for judge in ["judge.c", "judge.py", "Judge.java"] {
        desk.sh(&format!(
            "orak run --interactor j/{judge} --protocol codejam --no-controls --tests tests a.c"
        ))
        .exits(0);
    }
    assert_eq!(desk.read("j/log.txt"), "old");
}

#[test]
fn an_executable_interactor_finds_its_modules_and_data_too() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("tests/1.in", "")
        .c("a.c", r#"puts("SK");"#)
        .put("j/word.txt", "SK")
        .put("j/helper.py", "WORD = 'SK'");
    desk.c("judge.c", r#"char want[9], got[9]; fscanf(fopen("word.txt", "r"), "%8s", want); scanf("%8s", got); return !!strcmp(want, got);"#);
    desk.script("j/script", "#!/usr/bin/env python3\nimport helper\nassert input() == helper.WORD\n");
    desk.script("j/shell", "#!/bin/sh\nread -r got; [ \"$got\" = \"$(cat word.txt)\" ]\n");
    desk.sh("gcc -w judge.c -o j/binary").exits(0);
    for judge in ["binary", "script", "shell"] {
        desk.sh(&format!(
            "orak run --interactor j/{judge} --protocol codejam --no-controls --tests tests a.c"
        ))
        .exits(0);
    }
}

#[test]
fn a_validators_header_may_lie_anywhere_in_its_package_but_not_outside() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk)
        .put("p/problem.yaml", "name: p\nvalidation: custom\n")
        .put("p/common/code.h", "#define CODE 42");
    desk.c("p/output_validators/v.c", "#include \"../common/code.h\"\nMAIN return CODE;");
    desk.sh("orak check p --time-limit 5 --no-attacks").exits(0);
    desk.put("j/v.c", "#include \"code.h\"\nint main() { return CODE; }")
        .sh("ln -s ../p/common/code.h j/")
        .exits(0);
    let run = "orak run --interactor j/v.c --protocol kattis --tests p/data/secret -- true";
    let advice = desk.sh(run).exits(3).printed("hint:").replace(" lets it read what it asked for", "");
    desk.sh(&run.replace(" -- ", &format!(" {advice} -- "))).exits(0);
}

#[test]
fn an_interactor_that_lacks_testlib_is_told_where_to_put_it() {
    need!("g++");
    let desk = Desk::new();
    desk.put("p/judge.cpp", "#include \"testlib.h\"\nint main() { return getchar() == EOF; }\n");
    desk.put("p/tests/1.in", "").put("lib/testlib.h", "#include <cstdio>\n").c("mine.c", "puts(\"1\");");
    let run = "orak run --interactor p/judge.cpp --tests p/tests mine.c";
    desk.sh(run).exits(3).stdout_has("orak brings no testlib.h").never_says("--allow-read .");
    desk.sh(&format!("CPLUS_INCLUDE_PATH=$PWD/lib {run} --allow-read lib")).exits(0);
}

#[test]
fn what_lies_beside_a_solution_needs_allow_read_and_the_hint_says_so() {
    need!("gcc", "python3", "node", "rustc");
    let desk = Desk::new();
    desk.put("w/word.h", "#define WORD \"SK\"").c("w/a.c", "#include \"word.h\"\nMAIN puts(WORD);");
    desk.put("w/main.py", "WORD = 'SK'").put("w/a.py", "from main import WORD\nprint(WORD)");
    desk.put("w/text.py", "WORD = 'SK'").put("w/b.py", "from text import WORD\nprint(WORD)");
    desk.put("w/words.js", "exports.word = 'SK'").put("w/a.js", "console.log(require('./words').word)");
    desk.put("w/table.rs", "pub const WORD: &str = \"SK\";")
        .put("w/a.rs", "mod table; fn main() { println!(\"{}\", table::WORD) }");
    desk.put("w/answer.dat", "SK").put("w/c.py", "print(open('answer.dat').read())");
    for name in ["a.c", "b.py", "c.py", "a.js", "a.rs"] {
        desk.sh(&format!("orak {ONE_CASE} w/{name}")).exits(1).stdout_has("hint: --allow-read w ");
    }
    desk.c("w/deep/up.c", "#include \"../word.h\"\nMAIN puts(WORD);");
    desk.sh(&format!("orak {ONE_CASE} --allow-read w w/a.* w/[bc].py w/deep/up.c"))
        .exits(0)
        .stdout_has("7 accepted");
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn search_paths_pass_once_they_are_allowed() {
    need!("g++", "python3", "javac");
    let desk = Desk::new();
    desk.put("lib/mine.h", "#include <cstdio>")
        .put("a.cpp", "#include <mine.h>\nint main() { std::puts(\"SK\"); }");
    desk.put("lib/mine.py", "")
        .put("a.py", "import mine\nprint('SK')")
        .put("b.py", "import installed\nprint('SK')");
    desk.put("lib/Mine.java", "public class Mine { static String word() { return \"SK\"; } }");
    desk.put(
        "a.java",
        "class A { public static void main(String[] a) { System.out.println(Mine.word()); } }",
    );
    let paths = "export PATH=$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH
        export CPLUS_INCLUDE_PATH=lib PYTHONPATH=$PWD/lib CLASSPATH=$PWD/lib HOME=$PWD/home";
    desk.sh(&format!(
        "{paths}; site=$(python3 -m site --user-site); mkdir -p $site; touch $site/installed.py"
    ))
    .exits(0);
    for (name, place) in
        [("a.cpp", "/lib "), ("a.py", "/lib "), ("a.java", "/lib "), ("b.py", "/site-packages ")]
    {
        let refused = desk.sh(&format!("{paths}; orak {ONE_CASE} {name}")).exits(1).stdout_has(place);
        let advice = refused.printed("hint:").replace(" lets it read what it asked for", "");
        desk.sh(&format!("{paths}; orak {ONE_CASE} {name} {advice}")).exits(0);
    }
}

#[test]
fn allow_read_is_not_suggested_where_it_cannot_help() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("s/lock.py", "import multiprocessing\nmultiprocessing.Lock()")
        .put("s/absent.py", "import no_such_module");
    desk.put("s/write.py", "open('/no-such-file', 'w')").put("s/absent.c", "#include <nowhere.h>");
    desk.put("s/says.py", "raise SystemExit('Permission denied')");
    desk.sh(&format!("orak {ONE_CASE} s")).exits(1).stdout_has("5 rejected").never_says("--allow-read");
}

#[test]
fn a_folder_starts_among_its_own_files() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk)
        .put("p/problem.yaml", desk.read("p/problem.yaml") + "allow_file_writing: true\n")
        .put("p/submissions/accepted/b/tables/word", "SK")
        .put("p/submissions/accepted/b/count", "0");
    desk.put("p/data/secret/2.in", "1\n").put("p/data/secret/2.ans", "SK\n");
    desk.c(
        "p/submissions/accepted/b/b.c",
        r#"char word[9]; fscanf(fopen("tables/word", "r"), "%8s", word);
        FILE *count = fopen("count", "r+"); if (getc(count) == '0') puts(word); rewind(count); putc('1', count);"#,
    );
    desk.sh("orak check p -j1").exits(0);
}

#[test]
fn a_build_script_makes_links_runs_what_it_linked_and_keeps_its_folder() {
    need!("gcc");
    let desk = Desk::new();
    package(&desk)
        .put("p/output_validator/gen.c", "int puts(); int main() { puts(\"#define CODE 42\"); }")
        .put("secret", "");
    desk.c("p/output_validator/v.c", "#include \"code.h\"\nMAIN return fopen(HOME \"/.made/data\", \"r\") && !fopen(\"out\", \"r\") ? CODE : 43;");
    let build = format!(
        "#!/bin/sh\nset -e\ncc gen.c -o gen\n./gen > code.h\nmkdir .made\necho > .made/data\nln -s {:?} out\nchmod 777 out\n\
         cc -DHOME=\"\\\"$(pwd -P)\\\"\" v.c -o v\nln -s v checker\n",
        desk.path("secret")
    );
    desk.script("p/output_validator/build", &build)
        .sh("chmod 600 secret; ln -s checker p/output_validator/run")
        .exits(0);
    for host in ["", "ORAK_NAMESPACES=off ORAK_TRACING=off ORAK_LANDLOCK_ABI=1"] {
        // The second run of each finds the build in the cache.
        desk.sh(&format!(
            "rm -rf cache; for i in 1 2; do {host} ORAK_CACHE_DIR=cache orak check p --no-attacks || exit; done"
        ))
        .exits(0);
    }
    assert_eq!(desk.sh("stat -c %a secret").out, "600\n");
}

#[test]
fn reports_use_the_users_own_names() {
    need!("gcc", "python3", "javac");
    let desk = Desk::new();
    desk.put("s/my sum.c", "int main() { x; }")
        .c("s/check.c", "assert(0);")
        .put("s/kim.py", "\n1 / 0")
        .put("s/old.py", "print 1");
    let main = "public static void main(String[] a)";
    desk.put(
        "s/two.java",
        format!("class Test {{ {main} {{}} }} class Work {{ {main} {{ System.out.println(\"SK\"); }} }}"),
    );
    desk.put("s/Work.java", desk.read("s/two.java"));
    desk.json(&format!("{ONE_CASE} s"))
        .gives(&[
            ("my sum.c", "CE", "my sum.c:1:14: error"),
            ("check.c", "RE", "check.c:23: main: Assertion"),
            ("kim.py", "RE", "File \"kim.py\", line 2"),
            ("old.py", "CE", "--lang python2"),
            ("two.java", "WA", "the class Test was run; there is also a `main` method in Work"),
            ("Work.java", "AC", ""),
        ])
        .never_says("main.c")
        .never_says("main.py");
}

#[test]
fn a_python_that_is_too_slow_is_tried_under_pypy() {
    need!("python3", "pypy3");
    let desk = Desk::new();
    desk.put("a.py", "import sys\nwhile sys.implementation.name != 'pypy': pass\nprint('SK')");
    let run = format!("{ONE_CASE} a.py --time-limit 0.7");
    desk.json(&run).gives(&[("a.py", "TLE", "under PyPy (--lang pypy) this case is AC, in ")]);
    desk.json(&format!("{run} --lang python")).gives(&[("a.py", "TLE", "")]).never_says("under PyPy");
}
