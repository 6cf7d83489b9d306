//! BAPCtools' `generators.yaml`, and the making of tests in general.

use serde_json::Value;

use crate::support::{Desk, list, text};

/// Accepts anything, and says what the test's input, its answer and its own arguments were.
const TELLING_VALIDATOR: &str = "import sys
said = [open(path).read().strip() for path in sys.argv[1:3]] + sys.argv[4:]
open(sys.argv[3] + 'judgemessage.txt', 'w').write('|'.join(said))
sys.exit(42)
";

fn package(generators: &str) -> Desk {
    let desk = Desk::new();
    desk.put(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\nconstants:\n  most: 9\n",
    )
    .put("p/generators/generators.yaml", generators)
    .put("p/generators/say.py", "import sys\nprint(*sys.argv[1:], sep=',')\n")
    .put("p/submissions/accepted/length.py", "print(len(input()))\n");
    desk
}

/// Each test's name, and what the telling validator said about it.
fn told(desk: &Desk) -> Vec<String> {
    desk.put("p/output_validator/tell.py", TELLING_VALIDATOR);
    let result = desk.json("run p -- /bin/true").exits(0).result();
    let line = |case: &Value| format!("{} {}", text(&case["name"]), text(&case["judge_message"]));
    list(&result["cases"]).iter().map(line).collect()
}

/// The names and the seeds are those that BAPCtools 2026.10.0 gives for this file.
#[test]
fn names_and_seeds_are_those_of_bapctools() {
    need!("python3");
    let desk = package(
        "solution: /submissions/accepted/length.py
data:
  secret:
    data:
      - plain: say.py {seed}
      - again: say.py {seed:2}
      - salted:
          random_salt: pepper
          data:
            - '': say.py  x{seed}y
            - many: {generate: 'say.py {seed} {count}', count: 9..=10}
      - named:
          include: [plain]
          data:
            b: {generate: 'say.py {seed}', count: [7, 1]}
            a: 'say.py \"two words\" #1 {name} {{most}}'
      - same: {generate: say.py 1, count: 4}
  sample:
    data:
      - '': {in: typed}
",
    );
    let expected = [
        "sample/01 typed|5",
        "secret/02-plain 1107973987|10",
        "secret/03-again 971805323|9",
        "secret/07-same-1 1|1",
        "secret/08-same-2 1|1",
        "secret/09-same-3 1|1",
        "secret/1-salted/04 x1701269521y|12",
        "secret/1-salted/05-many-09 1925662421,9|12",
        "secret/1-salted/06-many-10 1897098398,10|13",
        "secret/10-same-4 1|1",
        "secret/2-named/02-plain 1107973987|10",
        "secret/2-named/a two words,#1,testcase,9|23",
        "secret/2-named/b-1 1107973987|10",
        "secret/2-named/b-7 1874741418|10",
    ];
    assert_eq!(told(&desk), expected);
}

#[test]
fn later_sources_of_a_file_replace_earlier_ones() {
    need!("python3");
    let desk = package(
        "test_group.yaml: {output_validator_args: [top]}
data:
  secret:
    test_group.yaml: {output_validator_args: ['{{most}}', 1e-3]}
    data:
      copied: {copy: by_hand/one}
      given: {generate: files.py, in: mine, yaml: {output_validator_args: own}}
      retried: {generate: 'picky.py {seed}', retries: 4}
      written: files.py {name}
  sample:
    data:
      shown_only: {in.statement: x}
      typed: {in: abc, ans: '7'}
",
    );
    desk.put("p/generators/by_hand/one.in", "hand\n")
        .put(
            "p/generators/files.py",
            "open('testcase.in', 'w').write('file')\nopen('testcase.ans', 'w').write('own')\n",
        )
        .put("p/generators/picky.py", "import sys\nassert int(sys.argv[1]) % 4 == 0\nprint('lucky')\n");
    let expected = [
        "sample/typed abc|7|top",
        "secret/copied hand|4|9|1e-3",
        "secret/given mine|own|own",
        "secret/retried lucky|5|9|1e-3",
        "secret/written file|own|9|1e-3",
    ];
    assert_eq!(told(&desk), expected);
}

#[test]
fn a_solution_that_knows_only_the_sample_fails_and_the_package_stays_as_it_was() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      - long: say.py abcdef\n");
    desk.put("p/data/sample/1.in", "abc\n").put("p/data/sample/1.ans", "3\n");
    desk.put("p/data/secret/stale.in", "").put("p/submissions/accepted/sample.py", "print(3)\n");
    let files = || desk.sh("find p -printf '%p %T@\\n' | sort").exits(0).out;
    let before = files();
    desk.json("check p")
        .exits(1)
        .stdout_has("p/data/secret/stale.in is left out")
        .gives(&[("length.py", "AC", "2 cases"), ("sample.py", "WA", "6")]);
    assert_eq!(files(), before);
}

#[test]
fn tests_are_kept_until_something_that_went_into_them_changes() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      a: fresh.py\n");
    desk.put("p/generators/fresh.py", "import os, helper\nprint(helper.WORD, os.urandom(8).hex())\n")
        .put("p/generators/helper.py", "WORD = 'old'\n");
    let first = told(&desk);
    assert!(first[0].starts_with("secret/a old ") && first[0].ends_with("|20"), "{first:?}");
    assert_eq!(told(&desk), first);
    desk.put("p/submissions/accepted/length.py", "print(0)\n");
    assert_eq!(told(&desk), [first[0].replace("|20", "|0")]);
    desk.put("p/generators/helper.py", "WORD = 'new'\n");
    assert!(told(&desk)[0].starts_with("secret/a new "));
}

#[test]
fn a_generator_may_be_made_of_several_files() {
    need!("gcc", "python3");
    let desk = package(
        "generators:\n  both: [src/front.c, lib/back.c]\ndata:\n  secret:\n    data:\n      a: both\n",
    );
    desk.put("p/generators/src/front.c", "void back(void);\nint main(void) { back(); }\n")
        .put("p/generators/lib/back.c", "#include <stdio.h>\nvoid back(void) { puts(\"linked\"); }\n");
    assert_eq!(told(&desk), ["secret/a linked|6"]);
}

#[test]
fn a_test_that_cannot_be_made_leaves_the_run_incomplete() {
    need!("python3");
    for (file, contents, words) in [
        ("generators/say.py", "raise ValueError('no luck')", "`secret/a` cannot be made: `say.py 5` failed"),
        (
            "generators/say.py",
            "open('testcase.yaml', 'w').write('args: [1]'); print(1)",
            "wrote arguments into testcase.yaml",
        ),
        ("generators/say.py", "pass", "printed nothing, and wrote no testcase.in"),
        ("submissions/accepted/length.py", "exit(4)", "length.py, which gives the answers, got RE"),
    ] {
        let desk = package("data:\n  secret:\n    data:\n      a: say.py 5\n");
        let ran = desk
            .put(&format!("p/{file}"), contents)
            .json("run p -- /bin/cat")
            .exits(3)
            .stdout_has(words)
            .stderr_has(". This run is not complete");
        assert_eq!((&ran.report()["complete"], &ran.result()["complete"]), (&false.into(), &false.into()));
    }
}

#[test]
fn a_test_is_made_only_for_a_submission_that_reaches_it() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      a: say.py 5\n      b: broken.py\n");
    desk.put("p/generators/broken.py", "exit(1)");
    desk.sh("orak run p --case secret/a").exits(0);
    desk.sh("orak run p --shard 1/2").exits(0);
    desk.sh("orak run p -j2 -- /bin/cat").exits(1).never_says("cannot be made");
    desk.sh("orak run p -j2").exits(3).stdout_has("`secret/b` cannot be made");
    desk.sh("orak check p").exits(3).stdout_has("secret/b: judge error");
    // A derived limit rests on every test.
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\n");
    desk.sh("orak run p --case secret/a").exits(3).stdout_has("`secret/b` cannot be made");
}

#[test]
fn shards_of_different_generators_do_not_merge() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      a: say.py 5\n      b: say.py 6\n");
    desk.sh("orak run p --shard 1/2 --json 1.json && orak run p --shard 2/2 --json 2.json").exits(0);
    desk.sh("orak merge 1.json 2.json").exits(0);
    desk.put("p/generators/say.py", "print(1)").sh("orak run p --shard 2/2 --json 2.json").exits(0);
    desk.sh("orak merge 1.json 2.json").exits(2).stderr_has("the tests");
}

#[test]
fn check_holds_made_tests_to_the_validators() {
    need!("python3");
    let desk = package(
        "data:
  sample:
    data:
      talk: {in: '1', interaction: \"<2\\n>ok\"}
  secret:
    test_group.yaml: {input_validator_args: ['5']}
    data:
      fine: say.py 5
      large: say.py 6
  invalid_input:
    data:
      harmless: {in: '1'}
      huge: say.py 100
",
    );
    desk.put(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 2}\n",
    )
    .put(
        "p/output_validator/talk.py",
        "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\ninput()\nsys.exit(42)\n",
    )
    .put(
        "p/input_validators/most.py",
        "import sys\nsys.exit(42 if int(input()) <= int((sys.argv + [9])[1]) else 43)\n",
    );
    let report = desk.json("check p").exits(3).report();
    let flawed = list(&report["results"]).iter().filter(|result| result["verdict"] == "JE");
    let mut names: Vec<&str> = flawed.map(|result| text(&result["submission"])).collect();
    names.sort_unstable();
    assert_eq!(names, ["invalid_input/harmless", "sample/talk", "secret/large"]);
}

#[test]
fn an_invalid_input_may_be_included_from_a_folder_that_is_not_made() {
    need!("python3");
    let desk = package(
        "data:
  secret:
    data:
      fine: {in: '1', ans: '1'}
  invalid_input:
    include: [borrowed]
  invalid_answer:
    data:
      borrowed: {in: '2', ans: x}
      faulty: absent.py
",
    );
    desk.put("p/input_validators/any.py", "exit(42)\n");
    desk.sh("orak check p").exits(3).stdout_has("invalid_input/borrowed").never_says("absent.py");
}

#[test]
fn a_shell_script_needs_no_executable_bit_and_no_first_line() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      short: say.sh 1 2\n      long: say.sh 100 200\n");
    desk.put("p/generators/say.sh", "echo \"$1+$2\"\n");
    desk.put("p/input_validators/short.sh", "read -r line\n((${#line} < 5)) && exit 42\nexit 43\n");
    assert_eq!(told(&desk), ["secret/long 100+200|7", "secret/short 1+2|3"]);
    desk.sh("chmod +x p/input_validators/short.sh").exits(0);
    desk.sh("orak check p").exits(3).stdout_has("secret/long").never_says("is not run");
}

#[test]
fn an_input_validator_that_links_out_of_the_package_needs_permission() {
    need!("python3");
    let desk = package("data:\n  secret:\n    data:\n      a: {in: x}\n");
    desk.put("shared/strict.py", "exit(43)\n");
    desk.sh("mkdir -p p/input_validators/v && ln -s ../../../shared/strict.py p/input_validators/v").exits(0);
    desk.sh("orak check p").exits(0).stderr_has("p/input_validators/v is not run").stderr_has("--trust-link");
    desk.sh("orak check p --trust-link shared").exits(3).stdout_has("does not accept it");
}

#[test]
fn a_generator_is_confined() {
    need!("python3");
    let desk = package("");
    let (private, planted) = (desk.put("private", "key").path("private"), desk.path("p/planted"));
    let command = format!("pry.py {} {}", private.display(), planted.display());
    desk.put("p/generators/generators.yaml", format!("data:\n  secret:\n    data:\n      a: {command}\n")).put(
        "p/generators/pry.py",
        "import sys\nfor path, mode in zip(sys.argv[1:], 'rw'):\n    try: open(path, mode)\n    except OSError: print('no', end='')\n",
    );
    assert_eq!(told(&desk), ["secret/a nono|4"]);
}

#[test]
fn a_bad_entry_is_refused_with_its_line() {
    for (entry, words) in [
        ("a: absent.py", "line 4: the package has no `generators/absent.py`"),
        ("a: ../../outside.py", "line 4: `generators/../../outside.py` leads out of the package"),
        ("a: {copy: ../../outside}", "leads out of the package"),
        ("a: {copy: nothing}", "line 4: there is no file"),
        ("a: say.py {seed} {seed}", "line 4: `{seed}` may stand only once"),
        ("a: say.py \"open", "line 4: the quotes in the command do not pair up"),
        ("a: {generate: say.py, count: 1..=99999999999}", "line 4: a `count` must stand for 1 to 100"),
        ("a: {generate: say.py, retries: 0}", "line 4: `retries` must be from 1"),
        ("a: {ans: '1'}", "line 4: the test `secret/a` has no input"),
        ("a: {in: '1', solution: ~}", "line 4: the test has no `ans`"),
        ("../a: say.py", "line 4: `../a` is not a valid name"),
        ("g: {include: [later]}", "line 4: `later` is not the key of an earlier test"),
        ("- {a: say.py, b: say.py}", "line 4: an item of a `data` list must have exactly one key"),
    ] {
        let desk = package(&format!("data:\n  secret:\n    data:\n      {entry}\n"));
        desk.put("outside.py", "")
            .put("outside.in", "")
            .sh("orak check p")
            .exits(2)
            .stderr_has("p/generators/generators.yaml")
            .stderr_has(words);
    }
}

#[test]
fn a_generator_has_the_time_that_the_package_states() {
    need!("python3");
    let desk = package("data: {secret: {data: {a: {generate: spin.py, ans: '1'}}}}");
    desk.put(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 2, generator_time: 1}\n",
    )
    .put("p/generators/spin.py", "import time\nwhile time.process_time() < 5: pass\nprint(1)\n");
    desk.sh("orak run p -- /bin/true").stdout_has("spin.py` failed: it used more than the time limit of 1 s");
}

#[test]
fn as_in_bapctools_a_submission_gets_no_constants() {
    need!("python3");
    let desk = package("data: {secret: {data: {a: {generate: 'say.py {{most}}', ans: '9'}}}}");
    desk.put("p/submissions/accepted/length.py", "print(input())")
        .put("p/submissions/wrong_answer/constant.py", "print('{{most}}')");
    desk.json("check p").exits(0).gives(&[("length.py", "AC", ""), ("constant.py", "WA", "{{most}}")]);
}

#[test]
fn a_made_answer_above_the_output_limit_is_named() {
    need!("python3");
    let desk = package("solution: /submissions/accepted/length.py\ndata: {secret: {data: {a: say.py 1}}}");
    desk.put("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2, output: 1}\n")
        .put("p/submissions/accepted/length.py", "print('a' * (2 << 20))");
    desk.sh("orak run p")
        .stderr_has("the answer of the test `secret/a` is larger than the output limit of 1 MiB");
}

#[test]
fn shards_do_not_merge_across_an_edit_to_what_a_generator_includes() {
    need!("gcc");
    let desk = package("data: {secret: {data: {a: {generate: one.c, ans: ''}}}}");
    desk.put("p/generators/one.c", "#include <stdio.h>\n#include \"size.h\"\nint main() { puts(SIZE); }");
    let shard = |number: u8, size: &str| {
        desk.put("p/generators/size.h", format!("#define SIZE \"{size}\"\n"));
        desk.sh(&format!("orak run p --shard {number}/2 --json {number}.json -- /bin/true"));
    };
    shard(1, "1");
    shard(2, "1");
    desk.sh("orak merge 1.json 2.json").exits(0);
    shard(2, "2");
    desk.sh("orak merge 1.json 2.json").exits(2);
}
