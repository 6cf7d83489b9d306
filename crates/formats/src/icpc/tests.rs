//! From a package's files to its [`Task`], with nothing run.

use std::fs;

use super::*;
use crate::Origin;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const GENERATORS: &str = "generators/generators.yaml";

/// Loads a package with the test `sample/1`, the generator `g.py`, and these files.
fn loaded(problem_yaml: &str, files: &[(&str, &str)]) -> Result<Task> {
    let contest = tempfile::tempdir()?;
    let root = contest.path().join("p");
    let usual = [
        ("problem.yaml", problem_yaml),
        ("data/sample/1.in", ""),
        ("data/sample/1.ans", ""),
        ("generators/g.py", ""),
    ];
    for (name, text) in usual.iter().chain(files) {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let Loaded::Task(task) = load(&mut Root::default().at(&root), None)? else { panic!("it needs a script") };
    Ok(*task)
}

/// The arguments that `g.py` gets from this entry of `generators.yaml`.
fn arguments(entry: &str) -> Vec<String> {
    let generators = format!("solution: null\ndata:\n  secret:\n    data:\n      t: {entry}\n");
    let task = loaded(CURRENT, &[(GENERATORS, &generators)]).unwrap();
    match &task.tests.all_tests()[1].making.input[0] {
        Origin::Written(call, _) => call.arguments.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_constant_is_spelled_as_bapctools_spells_it() {
    for (typed, spelled) in [
        ("1_000", "1000"),
        ("+007", "7"),
        ("-0x10", "-16"),
        ("1_000000000000000000000000000000000000000000", "1000000000000000000000000000000000000000000"),
        ("1e9", "1000000000.0"),
        ("0.10", "0.1"),
        ("1e-6", "1e-06"),
        ("2.5E+20", "2.5e+20"),
        ("true", "True"),
        ("'1_000'", "1_000"),
        ("no", "no"),
        ("10**9", "10**9"),
        ("{value: 1_0, tex: '1_0'}", "10"),
    ] {
        let task = loaded(&format!("{CURRENT}constants:\n  c: {typed}\n"), &[]).unwrap();
        assert_eq!(task.terms.constants.expand("{{c}} {{c.value}}").unwrap(), format!("{spelled} {spelled}"));
    }
}

#[test]
fn a_command_is_split_and_seeded_as_bapctools_does() {
    assert_eq!(arguments(r#"g.py "a\$b\"" c\ d '' e#f"#), [r#"a\$b""#, "c d", "", "e#f"]);
    let salted = |salt| arguments(&format!("{{generate: 'g.py {{seed}}', random_salt: {salt}}}"));
    assert_eq!(salted("12"), arguments("g.py {seed}"));
    assert_ne!(salted("'12'"), salted("12"));
}

#[test]
fn the_model_solution_gives_the_answers() {
    let files = [
        (GENERATORS, "data: {secret: {data: {t: {in: '1'}}}}"),
        ("submissions/accepted/a.cpp", ""),
        ("submissions/accepted/b/start.py", ""),
        ("submissions/submissions.yaml", "accepted/b: {model_solution: true, entrypoint: start.py}"),
    ];
    let task = loaded(CURRENT, &files).unwrap();
    let [Origin::Solved(solution)] = &task.tests.all_tests()[1].making.answer[..] else { panic!() };
    assert!(solution.path.ends_with("accepted/b"));
    assert_eq!(solution.entry_point.as_deref(), Some("start.py"));

    let refusal = loaded(&format!("{CURRENT}ans_is_output: false"), &files).err().unwrap();
    assert!(refusal.to_string().contains("`ans_is_output: false`"), "{refusal}");
}

#[test]
fn the_keys_that_bapctools_adds_are_read() {
    let yaml =
        format!("{CURRENT}limits: {{generator_time: 120, visualizer_time: 5}}\nverified: x\ncomment: y\n");
    let files =
        [("data/sample/test_group.yaml", "answer_validator_args: [a]"), ("answer_validators/v.py", "")];
    let task = loaded(&yaml, &files).unwrap();
    assert_eq!(task.warnings, [""; 0]);
    assert_eq!(task.terms.generator_time_ms, Some(120_000));
    let [check] = &task.tests.all_tests()[0].answer_checks[..] else { panic!() };
    assert!(check.validator.ends_with("answer_validators/v.py"));
    assert_eq!(check.arguments, ["a"]);
}

#[test]
fn only_2025_09_forbids_writing_by_default() {
    let allowing = format!("{CURRENT}allow_file_writing: true");
    for (yaml, forbids) in [("", false), (CURRENT, true), (&allowing, false)] {
        assert_eq!(loaded(yaml, &[]).unwrap().terms.forbids_writing, forbids, "{yaml}");
    }
}

#[test]
fn legacy_scoring_plays_in_the_order_of_problemtools() {
    let files = [("data/sample/1-big.in", ""), ("data/sample/1-big.ans", "")];
    for (yaml, first) in [("", "sample/1"), (CURRENT, "sample/1"), ("type: scoring", "sample/1-big")] {
        assert_eq!(&*loaded(yaml, &files).unwrap().tests.all_tests()[0].name, first, "{yaml}");
    }
}

#[test]
fn what_is_left_out_is_named() {
    for (yaml, file, text, words) in [
        ("", "output_validators/v.py", "", "output_validators is not used"),
        ("", "submissions/submissions.yaml", "", "submissions.yaml is not read"),
        ("", "data/testdata.yaml", "on_reject: continue", "`on_reject` is not followed"),
        ("", "data/secret/2.ans", "", "2.ans is left out"),
        ("", "../languages.yaml", "", "languages.yaml beside"),
        (CURRENT, "static_validator/v.py", "", "static validator is not run"),
        (CURRENT, "data/valid_output/1.in", "", "valid_output is not checked"),
        (
            CURRENT,
            GENERATORS,
            "data: {invalid_output: {data: {t: {in: a}}}}",
            "`invalid_output` is not checked",
        ),
    ] {
        let warnings = loaded(yaml, &[(file, text)]).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(words)), "{file}: {warnings:?}");
    }
}
