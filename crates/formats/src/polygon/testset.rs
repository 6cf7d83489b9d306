//! The tests of a Polygon package. A full package holds them all, and a standard one only those typed by hand.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_files::Root;
use orak_model::text::snippet;

use super::groups::ListedTest;
use super::programs::{existing_program_of, solutions};
use super::xml::XmlElement;
use crate::{
    GeneratorCall, Origin, OwnProgram, TaskKind, Test, ValidatorArguments, split_command, stray_tests,
};

/// The testset that decides. Others, such as `pretests`, are parts of it.
pub(super) const FULL_TESTSET: &str = "tests";
/// Polygon has no wider numbers in file names.
const WIDEST_NUMBER: usize = 9;

pub(super) fn tests<'a>(
    problem: XmlElement<'a>,
    testset: XmlElement<'a>,
    kind: TaskKind,
) -> Result<Vec<ListedTest<'a>>> {
    let listed = testset.all("tests/test");
    let count = testset.required("test-count")?;
    if count.count(u32::MAX.into())? != listed.len() as u64 {
        return Err(
            count.error(format!("<test-count> differs from the {} tests that are listed", listed.len()))
        );
    }
    let mut reader = TestsetReader {
        problem,
        kind,
        inputs: NumberedPath::of(testset.required("input-path-pattern")?)?,
        answers: testset.first("answer-path-pattern").map(NumberedPath::of).transpose()?,
        files_by_command: files_by_command(&listed),
        calls: HashMap::new(),
        main: None,
    };
    listed.into_iter().zip(1..).map(|(element, number)| reader.test(element, number)).collect()
}

/// Names the files beside the tests that are called like one, and have a number that no test has.
pub(super) fn warning_of_strays(testset: XmlElement<'_>) -> Result<Option<String>> {
    let inputs = NumberedPath::of(testset.required("input-path-pattern")?)?;
    let listed = 1..=testset.all("tests/test").len();
    let start = inputs.before.rsplit('/').next().unwrap_or_default();
    let is_stray = |file: &str| {
        let digits =
            file.strip_prefix(start).and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
        digits.and_then(|digits| digits.parse().ok()).is_some_and(|number| !listed.contains(&number))
    };
    stray_tests::warning(testset.root, &inputs.path(1)?.with_file_name(""), is_stray)
}

/// A path with a place for a test's number, such as `tests/%02d.a`.
struct NumberedPath<'a> {
    element: XmlElement<'a>,
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl<'a> NumberedPath<'a> {
    fn of(element: XmlElement<'a>) -> Result<Self> {
        let parse = || {
            let (before, rest) = element.text().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { width.strip_prefix('0')?.parse().ok()? };
            (width <= WIDEST_NUMBER).then_some(Self { element, before, width, after })
        };
        parse().ok_or_else(|| {
            element.error(format!("`{}` is not a pattern like `tests/%02d`", snippet(element.text(), 60)))
        })
    }

    fn digits(&self, number: usize) -> String {
        format!("{number:0width$}", width = self.width)
    }

    fn path(&self, number: usize) -> Result<PathBuf> {
        let path = self.element.place_of(&format!("{}{}{}", self.before, self.digits(number), self.after))?;
        Ok(std::path::absolute(path)?)
    }
}

/// The names under which a generator of several tests may write one of them.
fn spellings(name: &str) -> [String; 3] {
    [name.into(), format!("0{name}"), format!("00{name}")]
}

fn files_by_command<'a>(tests: &[XmlElement<'a>]) -> HashMap<&'a str, Vec<String>> {
    let mut files: HashMap<&str, Vec<String>> = HashMap::new();
    for test in tests {
        if let (Some(command), Some(name)) = (test.attribute("cmd"), test.attribute("from-file")) {
            files.entry(command).or_default().extend(spellings(name));
        }
    }
    files
}

struct TestsetReader<'a> {
    problem: XmlElement<'a>,
    kind: TaskKind,
    inputs: NumberedPath<'a>,
    answers: Option<NumberedPath<'a>>,
    files_by_command: HashMap<&'a str, Vec<String>>,
    calls: HashMap<&'a str, Arc<GeneratorCall>>,
    main: Option<Arc<OwnProgram>>,
}

impl<'a> TestsetReader<'a> {
    fn test(&mut self, element: XmlElement<'a>, number: usize) -> Result<ListedTest<'a>> {
        let group = element.attribute("group");
        let digits = self.inputs.digits(number);
        let name = match group {
            Some(group) if group.contains(|letter: char| letter.is_control() || "/*{}".contains(letter)) => {
                return Err(
                    element.error(format!("`{}` is not a valid name for a group", snippet(group, 60)))
                );
            }
            Some(group) => format!("{group}/{digits}"),
            None => digits,
        };
        let mut arguments = vec!["--testset".to_owned(), FULL_TESTSET.into()];
        if let Some(group) = group {
            arguments.extend(["--group".into(), group.into()]);
        }
        let mut test = Test {
            name: name.into(),
            validator_arguments: if self.kind == TaskKind::Batch { arguments.clone() } else { Vec::new() },
            input_validator_arguments: ValidatorArguments::ForAll(arguments),
            ..Test::default()
        };
        let input = self.inputs.path(number)?;
        if !input.is_file() {
            test.making.input = self.generated(element, &input)?;
        } else if has_crlf(self.problem.root, &input)? {
            test.making.input = vec![Origin::UnixText(input)];
        } else {
            test.input = Some(input);
        }
        let answer = self.answers.as_ref().map(|answers| answers.path(number)).transpose()?;
        match answer.filter(|answer| answer.is_file()) {
            None => test.making.answer = vec![self.main_solution(element)?],
            Some(answer) if has_crlf(self.problem.root, &answer)? => {
                test.making.answer = vec![Origin::UnixText(answer)]
            }
            Some(answer) => test.answer = Some(answer),
        }
        Ok(ListedTest { test, group, points: element.points()?.unwrap_or(0.0) })
    }

    fn generated(&mut self, test: XmlElement<'a>, missing: &Path) -> Result<Vec<Origin>> {
        let Some(command) = test.attribute("cmd") else {
            return Err(test.error(format!(
                "the test has no `cmd`, and there is no file {}",
                self.problem.root.shown(missing)
            )));
        };
        if !self.calls.contains_key(command) {
            self.calls.insert(command, self.call(test, command)?.into());
        }
        let call = &self.calls[command];
        Ok(match test.attribute("from-file") {
            None => vec![Origin::Printed(call.clone())],
            Some(name) => spellings(name).map(|name| Origin::Written(call.clone(), name)).into(),
        })
    }

    fn call(&self, test: XmlElement<'a>, command: &str) -> Result<GeneratorCall> {
        let quoted = snippet(command, 200);
        // Only double quotes mean anything to Polygon.
        let words = if command.contains('"') {
            split_command(command)
        } else {
            Some(command.split_whitespace().map(Into::into).collect())
        };
        let Some([name, arguments @ ..]) = words.as_deref() else {
            return Err(test.error(format!("the quotes in `{quoted}` do not pair up")));
        };
        if arguments.iter().any(|word| word == "|") {
            return Err(test.error(format!("a pipeline of generators is not supported: `{quoted}`")));
        }
        let is_it = |executable: &XmlElement<'_>| {
            let path = Path::new(
                executable.first("source").and_then(|source| source.attribute("path")).unwrap_or_default(),
            );
            [path.file_stem(), path.file_name()].contains(&Some(name.trim_end_matches(".exe").as_ref()))
        };
        let Some(executable) = self.problem.all("files/executables/executable").into_iter().find(is_it)
        else {
            return Err(test.error(format!("no <executable> is the generator of `{quoted}`")));
        };
        let files = self.files_by_command.get(command).cloned().unwrap_or_default();
        Ok(GeneratorCall {
            files,
            ..GeneratorCall::new(existing_program_of(executable)?.into(), arguments.into())
        })
    }

    fn main_solution(&mut self, test: XmlElement<'a>) -> Result<Origin> {
        let main = match &self.main {
            Some(main) => main.clone(),
            None => {
                let is_main = |solution: &XmlElement<'_>| solution.attribute("tag") == Some("main");
                let Some(tagged) = solutions(self.problem).into_iter().find(is_main) else {
                    return Err(test.error("the test has no answer, and no solution has the tag `main`"));
                };
                Arc::new(OwnProgram { is_submission: true, ..existing_program_of(tagged)? })
            }
        };
        self.main = Some(main.clone());
        Ok(if self.kind == TaskKind::Batch { Origin::Solved(main) } else { Origin::Tout(main) })
    }
}

/// Polygon gives all lines of a file the same ending, so a look at its two ends is enough.
fn has_crlf(root: &Root, path: &Path) -> Result<bool> {
    let look = || -> std::io::Result<bool> {
        let mut file = root.open(path)?;
        let mut start = Vec::new();
        let mut end = Vec::new();
        (&file).take(4096).read_to_end(&mut start)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(2)))?;
        file.read_to_end(&mut end)?;
        Ok(start.windows(2).chain([&end[..]]).any(|pair| pair == b"\r\n"))
    };
    look().with_context(|| root.cannot_read(path))
}
