//! Toolchains as people install them, and hosts with limits of their own.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use crate::support::{Desk, ORAK, Ran, list};

const RUN: &str = "ORAK_CACHE_DIR=cache orak run 9660 --case n1";
/// orak looks into a tool only if the user's own recipe names it.
const TOY: &str = "--config orak.toml a.toy";

/// A language `toy`, whose interpreter prints a word that a library in another prefix gives it.
fn install_toy(desk: &Desk, prefix: &str, library_prefix: &str, linking: &str) {
    desk.put("word.c", "const char *word() { return \"SK\"; }")
        .c("toy.c", "const char *word(); MAIN puts(word());");
    desk.sh(&format!(
        "mkdir -p {prefix}/bin {library_prefix}/lib && gcc -shared -fPIC word.c -o {library_prefix}/lib/libword.so &&
         gcc toy.c -o {prefix}/bin/toy -L{library_prefix}/lib -lword {linking}"
    ))
    .exits(0);
    desk.put("orak.toml", "[languages.toy]\nextensions = ['toy']\nrun = ['toy']\nsample = ''\n")
        .put("a.toy", "");
}

#[test]
fn a_tool_is_found_behind_links_wrappers_and_shims_with_its_libraries() {
    need!("gcc");
    let desk = Desk::new();
    install_toy(&desk, "opt/toy-1", "opt/word-2", "-Wl,-rpath,$PWD/opt/word-2/lib");
    let real = desk.path("opt/toy-1/bin/toy");
    desk.sh("mkdir links; ln -s ../opt/toy-1/bin/toy links/").exits(0);
    desk.script("wrappers/toy", &format!("#!/bin/sh\nexec {real:?} \"$@\"\n"));
    desk.put("home/.toy-version", "1");
    let choose = format!("{}/opt/toy-$(cat \"$HOME/.toy-version\")/bin/toy", desk.path("").display());
    desk.script("any/shims/toy", &format!("#!/bin/sh\nexec {choose} \"$@\"\n"));
    desk.script(".toyenv/shims/toy", "#!/bin/sh\nexit 1\n")
        .script(".toyenv/bin/toyenv", &format!("#!/bin/sh\necho {choose}\n"));
    for folder in ["opt/toy-1/bin", "links", "wrappers", "any/shims", ".toyenv/shims"] {
        desk.sh(&format!("HOME=$PWD/home PATH=$PWD/{folder}:$PATH {RUN} {TOY}")).exits(0);
    }
}

#[test]
fn a_tool_gets_the_library_path_that_it_needs() {
    need!("gcc");
    let desk = Desk::new();
    install_toy(&desk, "toy", "word", "");
    desk.sh(&format!("LD_LIBRARY_PATH=$PWD/word/lib PATH=$PWD/toy/bin:$PATH {RUN} {TOY}")).exits(0);
    // Without it the interpreter cannot start, which is no fault of the submission's.
    desk.sh(&format!("PATH=$PWD/toy/bin:$PATH {RUN} {TOY}"))
        .exits(2)
        .stderr_has("cannot run even an empty program");
}

#[test]
fn a_homebrew_tool_reads_other_packages_but_not_the_settings() {
    let desk = Desk::new();
    desk.script(
        "brew/Cellar/toy/1/bin/toy",
        "#!/bin/sh\ncd -P \"${0%/*}/..\" && ! cat etc/secret && cat opt/word/share/word\n",
    );
    desk.put("brew/Cellar/word/2/share/word", "SK").put("brew/etc/secret", "").put("a.toy", "");
    desk.sh("cd brew; mkdir bin opt; ln -s ../Cellar/toy/1/bin/toy bin/; ln -s ../Cellar/word/2 opt/word")
        .exits(0);
    desk.put("orak.toml", "[languages.toy]\nextensions = ['toy']\nrun = ['toy']\n");
    desk.sh(&format!("PATH=$PWD/brew/bin:$PATH {RUN} {TOY}")).exits(0);
}

#[test]
fn a_host_with_no_static_libc_links_dynamically() {
    need!("gcc");
    let desk = Desk::new();
    let real = desk.sh("command -v gcc").out;
    desk.script(
        "bin/gcc",
        &format!(
            "#!/bin/sh\nfor word; do [ \"$word\" = -static ] && exit 1; done\nexec {} \"$@\"\n",
            real.trim()
        ),
    );
    desk.c("a.c", r#"puts("SK");"#).c("b.c", "nonsense;");
    desk.sh(&format!("PATH=$PWD/bin:$PATH {RUN} -j1 a.c b.c --json -"))
        .gives(&[("a.c", "AC", ""), ("b.c", "CE", "nonsense")]);
}

#[test]
fn doctor_says_yes_only_for_a_toolchain_that_works() {
    let desk = Desk::new();
    let recipe = |name: &str, build: &str, run: &str| {
        format!("[languages.{name}]\nbuild = ['{build}']\nrun = ['{run}']\nsample = ''\n")
    };
    desk.put(
        "orak.toml",
        recipe("works", "true", "true")
            + &recipe("no-build", "false", "true")
            + &recipe("no-run", "true", "false"),
    );
    let report = desk
        .sh(&format!(
            "mkdir bin; cp /bin/true /bin/false bin; PATH=$PWD/bin {ORAK} doctor --config orak.toml --json -"
        ))
        .exits(0)
        .report();
    let working: Vec<_> =
        list(&report["languages"]).iter().filter(|language| language["found"] == true).collect();
    assert!(working.len() == 1 && working[0]["name"] == "works", "{report}");
    assert!(report.to_string().contains("the no-run toolchain cannot run even an empty program"));
}

#[test]
fn a_contestants_words_never_pick_its_verdict() {
    need!("g++", "python3", "javac", "node");
    let desk = Desk::new();
    desk.put("s/disk.c", "#error No space left on device");
    desk.c("s/words.c", r#"fputs("terminate called after throwing an instance of 'std::bad_alloc'\nException in thread \"main\" java.lang.OutOfMemoryError\n", stderr); abort();"#);
    desk.put("s/words.py", "import sys\nsys.exit('Traceback (most recent call last):\\nMemoryError')");
    desk.put("s/words.java", "class Main { public static void main(String[] a) { throw new OutOfMemoryError(\"Java heap space\"); } }");
    desk.put("s/words.js", "console.error('FATAL ERROR: JavaScript heap out of memory'); process.abort()");
    desk.c("s/right.c", r#"fputs("Exception in thread std::bad_alloc\n", stderr); puts("SK");"#);
    let expected = ["words.c", "words.py", "words.java", "words.js"].map(|name| (name, "RE", ""));
    desk.json("run 9660 --case n1 s").gives(&expected).gives(&[("disk.c", "CE", ""), ("right.c", "AC", "")]);
    desk.put("t.py", "import sys\nsys.exit('Exception in thread \"main\" java.lang.OutOfMemoryError')");
    desk.json("run 9660 --case n1 --time-limit 5 --record kept -- python3 t.py").gives(&[(
        "python3 t.py",
        "RE",
        "",
    )]);
    desk.sh("orak replay .orak/failures --json -").exits(1).never_says("MLE");
}

#[test]
fn a_real_refusal_of_memory_is_mle_on_any_host() {
    need!("g++", "python3", "javac", "node", "rustc");
    let desk = Desk::new();
    desk.put("s/a.cpp", "char *volatile all; int main() { all = new char[1L << 50]; }")
        .put("s/a.py", "[0] * 10**14");
    desk.put("s/a.java", "class Main { public static void main(String[] a) { System.out.println(new long[1 << 28].length); } }");
    desk.put("s/a.rs", "fn main() { std::hint::black_box(vec![1u8; 1 << 50]); }");
    desk.put("s/a.js", "for (const all = []; ; ) all.push({ a: all.length })");
    let expected = ["a.cpp", "a.py", "a.java", "a.rs", "a.js"].map(|name| (name, "MLE", ""));
    for host in ["", "ORAK_TRACING=off"] {
        desk.sh(&format!("{host} orak run 9660 --case n1 s --time-limit 9 --json -")).gives(&expected);
    }
}

#[test]
fn an_older_transcript_keeps_the_verdict_that_its_stderr_gave() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", r#"fputs("std::bad_alloc", stderr); abort();"#)
        .sh("orak run 9660 --case n1 a.c --record r")
        .exits(1);
    desk.sh(r#"sed -i -e 's/,"refused_memory":false//' -e 's/"RE"/"MLE"/' $(find r -name '*.jsonl')"#)
        .exits(0);
    assert_eq!(desk.json("replay r").result()["verdict"], "MLE");
}

#[test]
fn a_hosts_limits_are_nobodys_verdict() {
    need!("gcc", "javac");
    let desk = Desk::new();
    desk.c("a.c", r#"char *volatile all = malloc(900 << 20); assert(all); puts("SK");"#)
        .c("wrong.c", r#"puts("CY");"#);
    desk.put("a.java", "class Main { public static void main(String[] a) { System.out.println(\"SK\"); } }");
    let run = format!("{RUN} --memory-limit 1024 --json -");
    desk.sh(&format!("{run} a.c a.java")).exits(0);
    desk.sh(&format!("ulimit -Sv 800000; {run} a.c")).exits(0);
    let limited = desk.sh(&format!("ulimit -v 800000; {run} a.c a.java wrong.c"));
    limited.gives(&[("a.c", "JE", "ulimit -v"), ("a.java", "JE", "ulimit -v"), ("wrong.c", "WA", "")]);
    desk.sh(&format!("rm -r cache; ulimit -v 800000; {run} a.java")).exits(2).stderr_has("ulimit -v");
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn a_limit_on_processes_causes_no_panic_and_no_verdict() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", r#"for (int i = 0; i < 40; i++) { int child = fork(); assert(child >= 0); if (!child) sleep(5), _exit(0); } puts("SK");"#);
    // The limit does not bind root. Any other user has processes already, so a low limit binds at once.
    let is_root = desk.path("").metadata().unwrap().uid() == 0;
    desk.sh(&format!("cp {ORAK} orak; chmod -R a+rwX .")).exits(0);
    for limit in [1, 2, 3, 4, 6, 8, 30] {
        let mut command = desk
            .command(&format!("ulimit -u {limit}; ORAK_CACHE_DIR=cache exec ./orak run 9660 --case n1 a.c"));
        if is_root {
            command.uid(54_000 + std::process::id() % 1000).gid(65534);
        }
        let ran = Ran::of(&mut command).never_says("panicked");
        assert!([2, 3].contains(&ran.code), "ulimit -u {limit}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn a_vector_that_grows_for_ever_is_mle_even_if_time_runs_out_first() {
    need!("g++");
    let desk = Desk::new();
    // After each doubling its peak stands still, until the new half has been filled.
    desk.put("a.cpp", "#include <vector>\nint main() { for (std::vector<int> v;;) v.push_back(1); }\n");
    desk.put("t/1.in", "").put("t/1.out", "");
    desk.json("run --tests t a.cpp --time-limit 0.1 --memory-limit 1100").gives(&[("a.cpp", "MLE", "")]);
}
