//! From the files of a TPS, CMS or task-maker task to its [`Task`].

use std::fs;

use anyhow::Result;
use orak_files::{Root, name_of};
use orak_model::Wiring;

use super::{Loaded, Supplied, load_package};
use crate::{Communication, CompareFlags, Member, Task, TaskKind, ValidatorArguments};

type Files<'a> = &'a [(&'a str, &'a str)];

/// A later file replaces an earlier one of the same name.
fn load_with(base: Files<'_>, changes: Files<'_>, supplied: Supplied) -> Result<Task> {
    let folder = tempfile::Builder::new().prefix("task").tempdir()?;
    for (name, text) in base.iter().chain(changes) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let loaded = load_package(&mut Root::default().at(folder.path()), &[], supplied, None)?;
    let Loaded::Task(task) = loaded else { panic!("it needs a script") };
    Ok(*task)
}

fn load(base: Files<'_>, changes: Files<'_>) -> Task {
    load_with(base, changes, Supplied::default()).unwrap()
}

fn refusal(base: Files<'_>, changes: Files<'_>, supplied: Supplied) -> String {
    format!("{:#}", load_with(base, changes, supplied).err().expect("it was loaded"))
}

/// Each subtask as `name points rule: tests`, where a test has only the last part of its name.
fn subtasks(task: &Task) -> String {
    let mut lines = Vec::new();
    for member in &task.tests.members {
        let Member::Group(group) = member else { panic!("a test is in no subtask") };
        let tests: Vec<&str> =
            group.all_tests().iter().filter_map(|test| test.name.rsplit('/').next()).collect();
        lines.push(format!(
            "{} {} {:?}: {}",
            group.name,
            group.scoring.weight,
            group.scoring.aggregate,
            tests.join(" ")
        ));
    }
    lines.join("; ")
}

/// The decimals of the first subtask, and of the whole.
fn decimals(task: &Task) -> [Option<u8>; 2] {
    let Member::Group(first) = &task.tests.members[0] else { panic!("a test is in no subtask") };
    [first.scoring.decimals, task.tests.scoring.decimals]
}

fn validator_calls(task: &Task, test: usize) -> Vec<String> {
    let tests = task.tests.all_tests();
    let ValidatorArguments::Calls(calls) = &tests[test].input_validator_arguments else { panic!("no calls") };
    calls.iter().map(|call| format!("{} {}", name_of(&call.validator), call.arguments.join(" "))).collect()
}

fn communication(processes: usize, wiring: Option<Wiring>) -> TaskKind {
    TaskKind::Communication(Communication::new(processes, wiring))
}

#[track_caller]
fn assert_mentions(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in: {text}");
}

fn task_yaml(more: &str) -> String {
    format!("name: t\ntime_limit: 1\nmemory_limit: 64\n{more}")
}

const PACKED: Files<'_> = &[
    ("task.yaml", "name: t\ntime_limit: 1\nmemory_limit: 64\n"),
    ("sol/solution.py", ""),
    ("input/input0.txt", ""),
    ("input/input1.txt", ""),
    ("input/input2.txt", ""),
];

const GENERATED: Files<'_> = &[
    ("task.yaml.orig", "time_limit: 1\nmemory_limit: 64\n"),
    ("sol/solution.py", ""),
    ("gen/generator.py", ""),
    ("gen/validator.py", ""),
];

#[test]
fn a_task_yaml_states_its_scores_as_cms_reads_them() {
    let stated = |kind: &str, parameters: &str| {
        format!("n_input: 3\nscore_type: {kind}\nscore_type_parameters: {parameters}")
    };
    for (settings, expected, warning) in [
        (String::new(), "subtask1 100 Average: 000 001 002", ""),
        ("total_value: 30".into(), "subtask1 30 Average: 000 001 002", ""),
        (stated("Sum", "5"), "subtask1 15 Average: 000 001 002", ""),
        (stated("GroupMin", "[[40, 1], [60, 2]]"), "subtask1 40 Min: 000; subtask2 60 Min: 001 002", ""),
        (
            stated("GroupMin", "[[40, '001'], [60, '00[02]|001']]"),
            "subtask1 40 Min: 001; subtask2 60 Min: 000 001 002",
            "",
        ),
        (stated("GroupMul", r"[[9, '\d']]"), "subtask1 9 Product: 000 001 002", ""),
        (
            stated("GroupMin", "[{max_score: 7, testcases: ['002']}]"),
            "subtask1 7 Min: 002",
            "not played: 000, 001",
        ),
        ("score_type_parameters: [[1, 1]]".into(), "subtask1 100 Average: 000 001 002", "has no effect"),
    ] {
        let task = load(PACKED, &[("task.yaml", &task_yaml(&settings))]);
        assert_eq!(subtasks(&task), expected, "{settings}");
        assert_eq!(task.warnings.is_empty(), warning.is_empty(), "{settings}");
        assert_mentions(&task.warnings.concat(), warning);
    }
    for (settings, words) in [
        (
            stated("GroupThreshold", "[[1, 1]]"),
            "line 6: expected a subtask's points, its tests and its threshold",
        ),
        (stated("GroupMin", "[[1, 'x']]"), "line 6: this subtask has no test"),
        ("n_input: 4".into(), "line 4: `n_input` is 4"),
        ("output_only_testcases: 0,1".into(), "line 4: output-only tests"),
    ] {
        assert_mentions(
            &refusal(PACKED, &[("task.yaml", &task_yaml(&settings))], Supplied::default()),
            words,
        );
    }
}

#[test]
fn a_task_that_is_packed_for_cms_needs_no_generator() {
    for listing in
        ["#ST: 40\n#COPY: gone.txt\n#ST: 60\n1\n2\n", "# ST: 40\n# COPY: gone.txt\n# ST: 60\n1\n2\n"]
    {
        let task = load(PACKED, &[("gen/GEN", listing)]);
        assert_eq!(subtasks(&task), "subtask1 40 Min: 000; subtask2 60 Min: 001 002");
        assert!(task.tests.all_tests()[2].input.as_ref().unwrap().ends_with("input/input2.txt"));
    }
    assert_mentions(&load(PACKED, &[("input/input4.txt", "")]).warnings[0], "not played: input4.txt");
}

#[test]
fn a_subtask_takes_and_validates_the_tests_that_it_depends_on() {
    let listing = "#ST: 60\n#STDEP: *\n1\n# ST: 5\n#ST: 40\n#STNAME: n<=1,000\n2\n#ST: 0\n#STDEP: n<=1,000\n";
    let task = load(GENERATED, &[("gen/GEN", listing)]);
    assert_eq!(subtasks(&task), "subtask1 60 Min: 000 001; n<=1000 40 Min: 001; subtask3 0 Min: 001");
    assert_eq!(
        validator_calls(&task, 1),
        [2, 1, 3].map(|number| format!("validator.py tm_validation_file {number}"))
    );
}

#[test]
fn a_cases_file_has_defaults_variables_and_constraints() {
    let listing = |last: &str| {
        format!(
            ": GEN g gen/generator.py N M\n: VAL v gen/validator.py INPUT $ST_NAME\n: CONSTRAINT 1 <= $N<=$M\n\
             : SUBTASK 40 small\n: CONSTRAINT $M < 10\n1 9 extra\n: SUBTASK 60 large\n{last}\n"
        )
    };
    for fine in ["5 500", "5", "word 0"] {
        let task = load(GENERATED, &[("gen/cases.gen", &listing(fine))]);
        assert_eq!(validator_calls(&task, 1), ["validator.py tm_validation_file large"]);
    }
    for (last, words) in [
        ("5 4", "line 8: this test breaks the constraint `1 <= $N<=$M`"),
        (": CONSTRAINT $N = 2\n3 3", "line 9: this test breaks"),
        (": CONSTRAINT N < 2", "line 8: `N` is neither"),
        (": GEN g gen/generator.py", "line 8: `g` is defined twice"),
    ] {
        assert_mentions(
            &refusal(GENERATED, &[("gen/cases.gen", &listing(last))], Supplied::default()),
            words,
        );
    }
}

#[test]
fn no_checker_is_overlooked() {
    for name in ["check/checker.c++", "cor/correttore", "check/checker.hs"] {
        let task = load(PACKED, &[(name, ""), ("check/checker.h", "")]);
        assert!(task.validator.unwrap().path.ends_with(name), "{name}");
    }
    let two = [("check/checker.py", ""), ("cor/correttore.cpp", "")];
    assert_mentions(&refusal(PACKED, &two, Supplied::default()), "cannot both be the task's checker");
}

#[test]
fn only_a_stub_gets_named_pipes_by_default() {
    assert_eq!(load(PACKED, &[("check/manager.py", "")]).kind, communication(1, Some(Wiring::Stdio)));
    assert_eq!(
        load(PACKED, &[("check/manager.py", ""), ("sol/stub.c", "")]).kind,
        communication(1, Some(Wiring::Fifos))
    );
}

const EXPORT: Files<'_> = &[
    ("graders/grader.c", ""),
    ("tests/1-1.in", ""),
    ("tests/1-1.out", ""),
    ("tests/1-10.in", ""),
    ("tests/1-10.out", ""),
];

fn exported(kind: &str, parameters: &str) -> String {
    format!(
        r#"{{"code": "t", "time_limit": 1, "memory_limit": 67108864, "task_type": "{kind}", "task_type_params": {parameters}}}"#
    )
}

#[test]
fn an_export_is_read_with_cmss_defaults() {
    for blank in
        ["null", r#""""#, r#""{}""#, r#""{\"x_io_0_inputfile\": \"\", \"x_user_managers\": \"[]\"}""#]
    {
        let task = load(EXPORT, &[("problem.json", &exported("batch", blank))]);
        assert_eq!(subtasks(&task), "all 100 Average: 1-1 1-10");
        assert!(task.tests.all_tests()[0].validator_arguments.contains(&CompareFlags::BY_LINES.to_owned()));
    }
    let on_files = exported("Batch", r#"["alone", ["in.txt", ""], "diff"]"#);
    let task = load(EXPORT, &[("problem.json", &on_files), ("checker/checker.cpp", "")]);
    assert_eq!(task.terms.named_files().input.as_deref(), Some("in.txt"));
    assert!(task.validator.is_none());
    let with_checker = exported("Batch", r#"["alone", ["", ""], "comparator"]"#);
    assert_mentions(
        &refusal(EXPORT, &[("problem.json", &with_checker)], Supplied::default()),
        "checker.cpp is missing",
    );
}

#[test]
fn an_export_names_the_tests_that_it_does_not_count_as_listed() {
    let settings = exported("Batch", "null");
    let first = ("subtasks/1-a.json", r#"{"score": 5, "testcases": ["1-1"]}"#);
    let second = ("subtasks/2-b.json", r#"{"score": 5, "testcases": ["1-10"]}"#);
    assert_mentions(&load(EXPORT, &[("problem.json", &settings), first]).warnings[0], "not played: 1-10");
    let task = load(EXPORT, &[("problem.json", &settings), first, second]);
    assert_mentions(&task.warnings[0], "the test `1-10` in the subtask `a`");
}

#[test]
fn the_user_supplies_only_what_an_export_omits() {
    let omits = exported("Communication", r#""{}""#);
    let single = [("problem.json", &*omits), ("graders/manager.cpp", "")];
    let three = Supplied { processes: Some(3), wiring: None };
    let on_pipes = Supplied { processes: None, wiring: Some(Wiring::Fifos) };
    let assumed =
        |wiring| TaskKind::Communication(Communication { processes: 1, wiring, is_count_assumed: true });
    assert_eq!(load(EXPORT, &single).kind, assumed(None));
    assert_eq!(load_with(EXPORT, &single, on_pipes).unwrap().kind, assumed(Some(Wiring::Fifos)));
    assert_eq!(load_with(EXPORT, &single, three).unwrap().kind, communication(3, None));
    let states = exported("Communication", r#"[2, "stub", "std_io"]"#);
    for (supplied, flag) in [(three, "--processes is"), (on_pipes, "--user-io is")] {
        assert_mentions(&refusal(EXPORT, &[("problem.json", &states), single[1]], supplied), flag);
        assert_mentions(&refusal(EXPORT, &[("problem.json", &exported("Batch", "null"))], supplied), flag);
        assert_mentions(&refusal(PACKED, &[], supplied), flag);
    }
}

const TPS: Files<'_> = &[
    (
        "problem.json",
        r#"{"name": "t", "time_limit": 1, "memory_limit": 64, "type": "Communication", "task_type_parameters": [2, "stub", "fifo_io"]}"#,
    ),
    (
        "subtasks.json",
        r#"{"global_validators": ["v.py {subtask}"], "subtask_sensitive_validators": ["v.py {subtask}"], "subtasks": {"all": {"score": 100}}}"#,
    ),
    ("solutions.json", r#"{"a.c": {"verdict": "model_solution"}}"#),
    ("solution/a.c", ""),
    ("validator/v.py", ""),
    ("gen/data", "@subtask all\nsay 1\n"),
    ("gen/say.py", ""),
    ("grader/c/grader.c", ""),
    ("grader/manager.cpp", ""),
    ("checker/checker.cpp", ""),
];

#[test]
fn a_tps_task_is_read_as_its_own_scripts_read_it() {
    let task = load(TPS, &[("scripts/templates/post_compile.sh", "#!/bin/bash\nset -e\n# A hook.\n")]);
    assert_eq!(task.kind, communication(2, Some(Wiring::Fifos)));
    assert_eq!(validator_calls(&task, 0), ["v.py {subtask}", "v.py all"]);
    assert!(task.checker.is_none());
    assert_mentions(&task.warnings[0], "checker.cpp is not run");
    let older = load(
        TPS,
        &[("scripts/internal/problem_data.sh", ""), ("scripts/templates/pre_compile.sh", "cp a b\n")],
    );
    assert!(older.checker.is_some());
    assert_mentions(&older.warnings[0], "pre_compile.sh is not run");
}

#[test]
fn a_tps_task_names_its_own_ways_and_the_tests_that_it_does_not_list() {
    for name in ["scripts/templates/check_test.sh", "checker/Makefile", "gen/manual/7.in", "tests/0-02.in"] {
        let warnings = load(TPS, &[(name, "echo 1\n"), ("tests/0-01.in", "")]).warnings.concat();
        assert_mentions(&warnings, &name_of(name.as_ref()));
        assert!(!warnings.contains("0-01"));
    }
}

#[test]
fn each_format_rounds_as_cms_does() {
    assert_eq!(decimals(&load(TPS, &[])), [Some(2), Some(2)]);
    assert_eq!(decimals(&load(PACKED, &[])), [None, Some(0)]);
    let by_subtask = task_yaml("score_mode: max_subtask\nscore_precision: 1");
    assert_eq!(decimals(&load(PACKED, &[("task.yaml", &by_subtask)])), [Some(1), Some(1)]);
}
