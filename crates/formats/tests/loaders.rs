//! From the files of a Polygon package, a Code Jam folder or a folder of tests to its `Task`.

use std::fs;

use orak_files::Root;
use orak_formats::{
    Convention, Loaded, Origin, PlainRules, PlainTests, Supplied, Task, TaskKind, TimeLimit, VerdictFlags,
    load_package,
};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("problem").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn package(files: &[(&str, &str)]) -> Task {
    let folder = folder(files);
    let loaded = load_package(&mut Root::default().at(folder.path()), &[], Supplied::default(), None);
    let Loaded::Task(task) = loaded.unwrap() else { panic!("it needs a script") };
    *task
}

fn test_names(task: &Task) -> Vec<&str> {
    task.tests.all_tests().into_iter().map(|test| &*test.name).collect()
}

fn polygon(judging: &str, assets: &str) -> Task {
    let xml = format!(
        "<problem short-name='double'><judging {judging}><testset name='tests'>
<time-limit>1500</time-limit><memory-limit>268435457</memory-limit><test-count>2</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method='manual'/><test cmd='say 2 \"a b\"'/></tests></testset></judging>
<files><executables><executable><source path='say.py' type='python.3'/></executable></executables></files>
<assets><checker type='testlib'><source path='check.py' type='python.3'/></checker>{assets}
<solutions><solution tag='main'><source path='main.py' type='python.3'/></solution></solutions></assets></problem>"
    );
    let empty = ["say.py", "check.py", "talk.py", "main.py", "tests/01"].map(|name| (name, ""));
    package(&[&empty[..], &[("problem.xml", &xml)]].concat())
}

#[test]
fn a_polygon_package_gives_its_limits_and_the_way_to_make_each_test() {
    let task = polygon("", "");
    assert_eq!(task.name, "double");
    assert!(matches!(task.terms.time, TimeLimit::Stated { ms: 1500 }));
    assert_eq!(task.terms.memory_mib, 257);
    assert_eq!(test_names(&task), ["01", "02"]);
    let making = &task.tests.all_tests()[1].making;
    assert!(matches!(&making.input[0], Origin::Printed(call) if call.arguments == ["2", "a b"]));
    assert!(matches!(&making.answer[0], Origin::Solved(main) if main.path.ends_with("main.py")));
}

#[test]
fn a_polygon_packages_runs_decide_its_kind_and_who_judges() {
    let interactor =
        |runs| format!("<interactor><source path='talk.py' type='python.3'/>{runs}</interactor>");
    let both_runs = "<runs><run>1</run><run>2</run></runs>";
    for (judging, assets, kind, passes, judge) in [
        ("", String::new(), TaskKind::Batch, 1, "check.py"),
        ("", interactor(""), TaskKind::Interactive, 1, "talk.py"),
        ("run-count='2'", interactor(both_runs), TaskKind::Interactive, 2, "talk.py"),
        ("run-count='2'", interactor(""), TaskKind::InteractiveThenBatch, 2, "talk.py"),
    ] {
        let task = polygon(judging, &assets);
        assert_eq!((task.kind, task.most_passes), (kind, passes), "{judging} {assets}");
        assert_eq!(task.checker.is_some(), kind != TaskKind::Batch);
        assert!(task.validator.unwrap().path.ends_with(judge));
    }
}

#[test]
fn a_code_jam_folder_has_a_test_for_each_set_in_its_statement() {
    let task = package(&[
        ("problem.yaml", "validation: custom interactive"),
        ("output_validators/validator/judge.py", ""),
        ("problem_statement/problem.html", "<h4>Test Set 1</h4><h4>Test Set 2</h4>"),
    ]);
    assert_eq!(task.kind, TaskKind::Interactive);
    assert_eq!(test_names(&task), ["set0", "set1"]);
    assert_eq!(task.tests.all_tests()[1].validator_arguments, ["1"]);
    assert_eq!(task.guesses[0].guess, "it has 2 test sets");
}

#[test]
fn plain_tests_come_in_natural_order_and_those_that_cannot_be_judged_come_last() {
    let root = folder(&[("t/10.in", ""), ("t/10.out", ""), ("t/9.in", ""), ("check.py", "")]);
    let tests = root.path().join("t");
    let load = |checker| {
        let plain = PlainTests {
            folder: Some(tests.clone()),
            checker,
            verdicts: VerdictFlags::default(),
            rules: PlainRules::default(),
        };
        plain.load(Root::default().at(&tests), None, &|_| false)
    };
    assert_eq!(test_names(&load(None).unwrap()), ["10", "9"]);
    let task = load(Some(root.path().join("check.py"))).unwrap();
    assert_eq!(test_names(&task), ["9", "10"]);
    assert_eq!(task.validator.unwrap().trial.unwrap().candidates, [Convention::Kattis, Convention::Testlib]);
}
