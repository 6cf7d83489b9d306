//! `--generator`: fresh tests for a package or an interactor.

use serde_json::Value;

use crate::support::{Desk, list, text};

const ADDS: &str = "int n, x, sum = 0; for (scanf(\"%d\", &n); n--; sum += x) scanf(\"%d\", &x);";
const LISTS: &str = "import random\nn = random.randint(1, 40)\nprint(n)\nprint(*[random.randint(LEAST, 100) for _ in range(n)])\n";

/// A batch package whose numbers must be at least 10, and a contestant that is wrong for three or more.
fn package() -> Desk {
    let desk = Desk::new();
    desk.put("p/problem.yaml", "name: Sums\n")
        .put("p/data/secret/1.in", "1\n10\n")
        .put("p/data/secret/1.ans", "10\n");
    desk.c("p/submissions/accepted/sum.c", &format!("{ADDS} printf(\"%d\\n\", sum);"));
    desk.c(
        "p/input_validators/least.c",
        "int n, x; for (scanf(\"%d\", &n); n--;) if (scanf(\"%d\", &x) != 1 || x < 10) return puts(\"too small\"), 43; return 42;",
    );
    desk.c("wrong.c", &format!("{ADDS} printf(\"%d\\n\", sum > 250 ? 0 : sum);"));
    desk.put("gen.py", LISTS.replace("LEAST", "10"));
    desk
}

fn saved(desk: &Desk, result: &Value, extension: &str) -> String {
    desk.read(&text(&result["counterexample"]["transcript"]).replace(".jsonl", extension))
}

#[test]
fn a_failing_test_is_shrunk_saved_and_repeated() {
    need!("gcc", "python3");
    let desk = package();
    let result =
        desk.json("run p --generator gen.py wrong.c").exits(1).stdout_has("the input is saved as").result();
    assert_eq!([saved(&desk, &result, ".in"), saved(&desk, &result, ".ans")], ["3\n51 100 100\n", "251\n"]);
    let (repeat, transcript) =
        (text(&result["commands"]["repeat"]), text(&result["counterexample"]["transcript"]));
    desk.sh(repeat).exits(1);
    desk.sh(&format!("orak replay {transcript} --problem p --against p/submissions/accepted/sum.c")).exits(0);
    // Without its files, the generator makes the test again.
    desk.sh(&format!(
        "cp {transcript} alone.jsonl && orak replay alone.jsonl --problem p --generator gen.py"
    ))
    .exits(1)
    .stdout_has("expected `251`");

    let result = desk.json("run p --generator gen.py --games 25").exits(0).result();
    assert_eq!(list(&result["cases"]).len(), 25);
    desk.sh("orak run p --generator gen.py --stress 0.2").exits(0);
}

#[test]
fn an_invalid_test_is_the_generators_fault() {
    need!("gcc", "python3");
    let desk = package();
    desk.put("loose.py", LISTS.replace("LEAST", "0"))
        .put("broken.py", "print(1 // 0)\n")
        .put("syntax.py", "(");
    desk.json("run p --generator loose.py wrong.c").exits(3).gives(&[("wrong.c", "JE", "too small")]);
    desk.json("run p --generator broken.py wrong.c").exits(3).gives(&[(
        "wrong.c",
        "JE",
        "ZeroDivisionError",
    )]);
    desk.json("run p --generator syntax.py wrong.c").exits(3).gives(&[("wrong.c", "JE", "does not build")]);
    desk.sh("orak run p --generator missing.py wrong.c").exits(2).stderr_has("missing.py");
    desk.sh("orak run 9660 --generator gen.py").exits(2).stderr_has("--generator is for");
    desk.sh("rm p/submissions/accepted/sum.c; orak run p --generator gen.py wrong.c --time-limit 1")
        .exits(2)
        .stderr_has("needs answers");
}

#[test]
#[ignore = "slow: it compiles judges in C++"]
fn a_cpp_generator_is_shrunk_and_any_other_gets_a_seed() {
    need!("gcc", "g++");
    let desk = package();
    desk.put(
        "gen.cpp",
        "#include \"orak.h\"\nint main() { int n = orak::randint(1, 40); std::cout << n << '\\n';\n\
         for (int value : orak::sample(10, 100, n)) std::cout << value << ' '; }",
    );
    let result = desk.json("run p --generator gen.cpp wrong.c").exits(1).result();
    assert_eq!(saved(&desk, &result, ".in"), "3\n52 99 100 ");

    desk.put(
        "seeded.c",
        "#include <stdio.h>\nint main(int count, char **words) { printf(\"1\\n%s0\\n\", words[1]); }",
    );
    let result = desk.json("run p --generator seeded.c wrong.c").exits(1).result();
    assert!(saved(&desk, &result, ".in") == "1\n260\n" && result["counterexample"]["shrunk"] == false);
}
