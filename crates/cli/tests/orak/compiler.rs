//! What orak adds to a C or C++ build: the precompiled header, warnings, and the choice of standards.

use crate::support::Desk;

const ALL: &str = "#include <bits/stdc++.h>\n";

fn desk_with_a_test() -> Desk {
    let desk = Desk::new();
    desk.put("t/1.in", "1\n").put("t/1.out", "2\n");
    desk
}

#[test]
fn the_precompiled_header_changes_no_program() {
    need!("g++");
    let desk = desk_with_a_test();
    // A small header stands in for the whole library, which takes seconds to compile.
    desk.put("lib/all.h", "#include <cassert>\n#include <cstdio>\nstruct Pair { char a; int b; };\n");
    desk.put("c.toml", "[languages.cpp]\nprecompile = 'all.h'\n");
    let main = |value: &str| format!("#include <all.h>\nint main() {{ printf(\"%d\\n\", int({value})); }}\n");
    desk.put("s/plain.cpp", main("sizeof(Pair) / 4"))
        .put("s/twice.cpp", format!("#define Pair First\n#include <all.h>\n#undef Pair\n{}", main("2")))
        .put("s/macro.cpp", format!("#define NDEBUG\n{}", main("(assert(false), 2)")))
        .put("s/own_macro.cpp", format!("#define TWO 2\n{}", main("TWO")))
        .put("s/pragma.cpp", format!("#pragma pack(1)\n{}", main("sizeof(Pair) - 3")))
        .put("s/reader.cpp", format!("{}int typo\n", main("2")));
    desk.put("own/cassert", "#define OWN 2\n")
        .put("own/a.cpp", main("OWN") + "// Brings \"cassert\" along.\n");
    let run =
        "ORAK_CACHE_DIR=cache CPLUS_INCLUDE_PATH=lib orak run --config c.toml --allow-read lib --tests t";
    desk.sh(&format!("{run} s own/a.cpp --allow-read own --json -")).never_says("/cache/").gives(&[
        ("plain.cpp", "AC", ""),
        ("twice.cpp", "AC", ""),
        ("macro.cpp", "AC", ""),
        ("own_macro.cpp", "AC", ""),
        ("pragma.cpp", "AC", ""),
        ("reader.cpp", "CE", "reader.cpp:3"),
        ("own/a.cpp", "AC", ""),
    ]);
    assert_eq!(desk.sh("ls cache/*/all.h.gch").exits(0).out.lines().count(), 1);
    desk.put("lib/all.h", "#include <cstdio>\nstruct Pair { int a; };\n");
    desk.sh(&format!("{run} s/plain.cpp --allow-read own --json -")).gives(&[("plain.cpp", "WA", "")]);
}

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn a_typo_is_compiled_once_and_every_error_is_shown() {
    need!("g++");
    let desk = desk_with_a_test();
    desk.put("typo.cpp", format!("{ALL}int main() {{ int a = 1 }}\nvoid f() {{ std::cout << std::cin; }}\nint g() {{ return last; }}\n"));
    desk.sh("orak run --tests t typo.cpp")
        .exits(1)
        .stdout_has("typo.cpp:2:")
        .stdout_has("typo.cpp:3:")
        .stdout_has("typo.cpp:4:");
    desk.put("old.cpp", "#include <cstdio>\nint concept = 2;\nint main() { printf(\"%d\\n\", concept); }\n");
    desk.sh("orak run --tests t old.cpp").exits(0).stdout_has("gnu++17");
}

#[test]
fn warnings_that_mean_a_bug_are_shown_and_fail_no_build() {
    need!("gcc");
    let desk = desk_with_a_test();
    let strict = "#pragma GCC diagnostic error \"-Wunused-variable\"\n";
    desk.c("one.c", "int f(int x) { if (x) return 2; } MAIN int unused; printf(\"%d\\n\", f(argc));");
    desk.put("two.c", desk.read("one.c")).put("strict.c", format!("{strict}{}", desk.read("one.c")));
    let ran = desk.sh("orak run --tests t one.c two.c strict.c").exits(0).never_says("unused");
    ran.stdout_has("one.c:21:")
        .stdout_has("two.c:21:")
        .stdout_has("control reaches end of non-void function");
}
