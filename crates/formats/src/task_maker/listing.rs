//! A task's tests and subtasks, from whichever of `gen/cases.gen`, `gen/GEN` and `input/` it has.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use orak_files::Root;
use orak_model::text::snippet;

use super::cases_file::CasesReader;
use super::gen_file::{GenReader, has_blanks_in_commands};
use crate::cms::{self, MOST_POINTS, MOST_SUBTASKS, MOST_TESTS, Subtask};
use crate::{
    GeneratorCall, InputValidatorCall, Origin, OwnProgram, Test, ValidatorArguments, path_in_package,
    stray_tests,
};

/// The name under which an input validator finds the input.
pub(super) const VALIDATED_FILE: &str = "tm_validation_file";
const LARGEST_FILE_MIB: u64 = 16;

pub(super) struct CaseListing {
    pub(super) root: Root,
    comparison: &'static [&'static str],
    /// The file or the folder that lists the tests.
    pub(super) path: PathBuf,
    pub(super) tests: Vec<Test>,
    listed: Vec<ListedSubtask>,
    /// What the tests are worth together if no subtask is stated.
    total_value: f64,
    pub(super) warnings: Vec<String>,
}

#[derive(Default)]
struct ListedSubtask {
    name: String,
    points: f64,
    own_tests: Vec<usize>,
    /// The subtasks whose tests it takes too. `*` stands for all.
    dependencies: Vec<String>,
    /// What those tests must pass as well.
    validator: Option<InputValidatorCall>,
}

pub(super) enum ListedInput {
    File(PathBuf),
    Generated(Arc<OwnProgram>, Vec<String>),
}

impl CaseListing {
    pub(super) fn read(root: &Root, comparison: &'static [&'static str], total_value: f64) -> Result<Self> {
        let [cases, plain, folder] = ["gen/cases.gen", "gen/GEN", "input"].map(|name| root.join(name));
        let path = [&cases, &plain].into_iter().find(|path| path.is_file()).unwrap_or(&folder).clone();
        let mut listing = Self {
            root: root.clone(),
            comparison,
            path,
            tests: Vec::new(),
            listed: Vec::new(),
            total_value,
            warnings: Vec::new(),
        };
        if listing.path == folder {
            let reader = GenReader::new(root)?;
            while let Some(input) = listing.next_stored_input() {
                reader.add_test(ListedInput::File(input), &mut listing)?;
            }
        } else if listing.path == cases {
            let text = root.read_text(&cases, LARGEST_FILE_MIB)?;
            let mut reader = CasesReader::default();
            cms::read_lines(&root.shown(&cases), &text, |line| reader.read_line(line, &mut listing))?;
        } else {
            let text = root.read_text(&plain, LARGEST_FILE_MIB)?;
            let reader = GenReader::new(root)?;
            let allows_blanks = has_blanks_in_commands(&text);
            cms::read_lines(&root.shown(&plain), &text, |line| {
                reader.read_line(line, allows_blanks, &mut listing)
            })?;
        }
        let is_stray = |file: &str| {
            let number = file.strip_prefix("input").and_then(|rest| rest.strip_suffix(".txt")?.parse().ok());
            number.is_none_or(|number: usize| number >= listing.tests.len())
        };
        let strays = stray_tests::warning(root, &folder, is_stray)?;
        listing.warnings.extend(strays);
        Ok(listing)
    }

    /// The file of `input/` for the test that comes next, if it is there.
    pub(super) fn next_stored_input(&self) -> Option<PathBuf> {
        Some(self.root.join(format!("input/input{}.txt", self.tests.len()))).filter(|path| path.is_file())
    }

    /// A file that the listing names.
    pub(super) fn file(&self, stated: &str) -> Result<PathBuf> {
        let Some(path) = path_in_package(&self.root, stated) else {
            bail!("`{}` leads out of the task", snippet(stated, 100));
        };
        ensure!(path.is_file(), "{} is missing", self.root.shown(&path));
        Ok(path)
    }

    pub(super) fn start_subtask(&mut self, points: &str) -> Result<()> {
        let Some(points) = points.parse().ok().filter(|points| (0.0..=MOST_POINTS).contains(points)) else {
            bail!("`{}` is not a number of points", snippet(points, 40));
        };
        ensure!(self.listed.len() < MOST_SUBTASKS, "there are more than {MOST_SUBTASKS} subtasks");
        let name = format!("subtask{}", self.listed.len() + 1);
        self.listed.push(ListedSubtask { name, points, ..ListedSubtask::default() });
        Ok(())
    }

    pub(super) fn name_subtask(&mut self, name: &str) -> Result<()> {
        let name = cms::subtask_name(name)?;
        ensure!(
            self.listed.iter().rev().skip(1).all(|other| other.name != name),
            "two subtasks are called `{name}`"
        );
        self.fresh_subtask()?.name = name;
        Ok(())
    }

    pub(super) fn add_dependencies(&mut self, names: &str) -> Result<()> {
        self.fresh_subtask()?.dependencies.extend(names.split_whitespace().map(String::from));
        Ok(())
    }

    pub(super) fn set_subtask_validator(&mut self, validator: Option<InputValidatorCall>) {
        if let Some(subtask) = self.listed.last_mut() {
            subtask.validator = validator;
        }
    }

    /// The current subtask, for a line that must come before its tests.
    fn fresh_subtask(&mut self) -> Result<&mut ListedSubtask> {
        let fresh = self.listed.last_mut().filter(|subtask| subtask.own_tests.is_empty());
        fresh.ok_or_else(|| anyhow!("this must come at the start of a subtask"))
    }

    /// The current subtask's number, from 0, and its name. Tests before any subtask make one.
    pub(super) fn current_subtask(&mut self) -> Result<(usize, String)> {
        if self.listed.is_empty() {
            self.start_subtask(&self.total_value.to_string())?;
        }
        let number = self.listed.len() - 1;
        Ok((number, self.listed[number].name.clone()))
    }

    pub(super) fn add_test(
        &mut self,
        input: ListedInput,
        validator: Option<InputValidatorCall>,
    ) -> Result<()> {
        let (subtask, subtask_name) = self.current_subtask()?;
        let number = self.tests.len();
        ensure!(number < MOST_TESTS, "there are more than {MOST_TESTS} tests");
        let mut test = cms::blank_test(format!("{subtask_name}/{number:03}"), self.comparison);
        match input {
            ListedInput::File(path) => test.input = Some(path),
            ListedInput::Generated(program, arguments) => {
                test.making.input.push(Origin::Printed(GeneratorCall::new(program, arguments).into()));
            }
        }
        let calls = validator.map(|call| self.with_environment(call, subtask, number));
        test.input_validator_arguments = ValidatorArguments::Calls(calls.into_iter().collect());
        self.listed[subtask].own_tests.push(number);
        self.tests.push(test);
        Ok(())
    }

    fn with_environment(&self, call: InputValidatorCall, subtask: usize, test: usize) -> InputValidatorCall {
        let environment = vec![
            format!("TM_SUBTASK={subtask}"),
            format!("TM_SUBTASK_NAME={}", self.listed[subtask].name),
            format!("TM_TESTCASE={test}"),
        ];
        InputValidatorCall { environment, ..call }
    }

    /// Each with the tests of all that it depends on, directly or not. Those get its validator too.
    pub(super) fn resolve_subtasks(&mut self) -> Result<Vec<Subtask>> {
        let direct: Vec<Vec<usize>> =
            (0..self.listed.len()).map(|own| self.dependencies_of(own)).collect::<Result<_>>()?;
        let mut subtasks = Vec::new();
        for own in 0..self.listed.len() {
            let mut reached = BTreeSet::from([own]);
            let mut unseen = vec![own];
            while let Some(next) = unseen.pop() {
                unseen.extend(direct[next].iter().copied().filter(|&other| reached.insert(other)));
            }
            let tests: Vec<usize> =
                reached.into_iter().flat_map(|other| self.listed[other].own_tests.iter().copied()).collect();
            self.validate_borrowed(own, &tests);
            let listed = &self.listed[own];
            subtasks.push(Subtask { name: listed.name.clone(), points: listed.points, tests });
        }
        Ok(subtasks)
    }

    fn validate_borrowed(&mut self, subtask: usize, tests: &[usize]) {
        let ListedSubtask { validator: Some(validator), own_tests, .. } = &self.listed[subtask] else {
            return;
        };
        for &test in tests.iter().filter(|test| own_tests.binary_search(test).is_err()) {
            let call = self.with_environment(validator.clone(), subtask, test);
            if let ValidatorArguments::Calls(calls) = &mut self.tests[test].input_validator_arguments {
                calls.push(call);
            }
        }
    }

    fn dependencies_of(&self, own: usize) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for name in &self.listed[own].dependencies {
            let plain = cms::subtask_name(name).unwrap_or_default();
            match self.listed.iter().position(|other| other.name == plain) {
                Some(place) => places.push(place),
                None if name == "*" => places.extend(0..self.listed.len()),
                None => bail!(
                    "{}: `{}` depends on `{}`, and there is no such subtask",
                    self.root.shown(&self.path),
                    self.listed[own].name,
                    snippet(name, 60)
                ),
            }
        }
        Ok(places)
    }
}
