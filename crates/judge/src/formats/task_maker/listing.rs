//! A task's tests and subtasks, from whichever of `gen/cases.gen`, `gen/GEN` and `input/` it has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::cases_file::CasesReader;
use super::gen_file::GenReader;
use crate::files::{read_text, shown};
use crate::formats::cms::{self, MOST_SUBTASKS, MOST_TESTS, Subtask};
use crate::formats::path_in_package;
use crate::task::{GeneratorCall, InputValidatorCall, Origin, OwnProgram, Test, ValidatorArguments};
use crate::text::snippet;

/// The name under which an input validator finds the input.
pub(super) const VALIDATED_FILE: &str = "tm_validation_file";
const LARGEST_FILE_MIB: u64 = 16;

pub(super) struct CaseListing {
    root: PathBuf,
    has_checker: bool,
    /// The file or the folder that lists the tests.
    pub(super) path: PathBuf,
    pub(super) tests: Vec<Test>,
    listed: Vec<ListedSubtask>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct ListedSubtask {
    pub(super) name: String,
    points: f64,
    own_tests: Vec<usize>,
    /// The subtasks whose tests it takes too. `*` stands for all earlier ones.
    pub(super) dependencies: Vec<String>,
}

pub(super) enum ListedInput {
    File(PathBuf),
    Generated(Arc<OwnProgram>, Vec<String>),
}

impl CaseListing {
    pub(super) fn read(root: &Path, has_checker: bool) -> Result<Self> {
        let [cases, plain, folder] = ["gen/cases.gen", "gen/GEN", "input"].map(|name| root.join(name));
        let path = [&cases, &plain].into_iter().find(|path| path.is_file()).unwrap_or(&folder).clone();
        let mut listing = Self {
            root: root.into(),
            has_checker,
            path,
            tests: Vec::new(),
            listed: Vec::new(),
            warnings: Vec::new(),
        };
        let plain_reader = GenReader::new(root);
        if listing.path == cases {
            let mut reader = CasesReader::default();
            listing.read_lines(|line, listing| reader.read_line(line, listing))?;
        } else if listing.path == plain {
            listing.read_lines(|line, listing| plain_reader.read_line(line, listing))?;
        } else {
            let inputs = (0..).map(|number| folder.join(format!("input{number}.txt")));
            for input in inputs.take_while(|input| input.is_file()) {
                plain_reader.add_test(ListedInput::File(input), &mut listing)?;
            }
        }
        Ok(listing)
    }

    fn read_lines(&mut self, mut read_line: impl FnMut(&str, &mut Self) -> Result<()>) -> Result<()> {
        for (line, number) in read_text(&self.path, LARGEST_FILE_MIB)?.lines().zip(1..) {
            read_line(line.trim(), self)
                .map_err(|cause| anyhow!("{}: line {number}: {cause:#}", shown(&self.path)))?;
        }
        Ok(())
    }

    /// A file that the listing names.
    pub(super) fn file(&self, stated: &str) -> Result<PathBuf> {
        let Some(path) = path_in_package(&self.root, stated) else {
            bail!("`{}` leads out of the task", snippet(stated, 100));
        };
        ensure!(path.is_file(), "{} is missing", shown(&path));
        Ok(path)
    }

    pub(super) fn start_subtask(&mut self, points: &str) -> Result<()> {
        let Some(points) = points.parse().ok().filter(|points| (0.0..=1e9).contains(points)) else {
            bail!("`{}` is not a number of points", snippet(points, 40));
        };
        ensure!(self.listed.len() < MOST_SUBTASKS, "there are more than {MOST_SUBTASKS} subtasks");
        let name = format!("subtask{}", self.listed.len() + 1);
        self.listed.push(ListedSubtask { name, points, own_tests: Vec::new(), dependencies: Vec::new() });
        Ok(())
    }

    pub(super) fn name_subtask(&mut self, name: &str) -> Result<()> {
        let name = cms::plain_name(name).map_err(|why| anyhow!(why))?;
        ensure!(
            self.listed.iter().rev().skip(1).all(|other| other.name != name),
            "two subtasks are called `{name}`"
        );
        self.fresh_subtask()?.name = name;
        Ok(())
    }

    /// The current subtask, for a line that must come before its tests.
    pub(super) fn fresh_subtask(&mut self) -> Result<&mut ListedSubtask> {
        let fresh = self.listed.last_mut().filter(|subtask| subtask.own_tests.is_empty());
        fresh.ok_or_else(|| anyhow!("this must come at the start of a subtask"))
    }

    /// The current subtask's number, from 0, and its name. Tests before any subtask make one of 100 points.
    pub(super) fn current_subtask(&mut self) -> Result<(usize, String)> {
        if self.listed.is_empty() {
            self.start_subtask("100")?;
        }
        let number = self.listed.len() - 1;
        Ok((number, self.listed[number].name.clone()))
    }

    pub(super) fn add_test(
        &mut self,
        input: ListedInput,
        mut validator: Option<InputValidatorCall>,
    ) -> Result<()> {
        let ((subtask, subtask_name), number) = (self.current_subtask()?, self.tests.len());
        ensure!(number < MOST_TESTS, "there are more than {MOST_TESTS} tests");
        let mut test = cms::blank_test(format!("{subtask_name}/{number:03}"), self.has_checker);
        match input {
            ListedInput::File(path) => test.input = Some(path),
            ListedInput::Generated(program, arguments) => {
                test.making.input.push(Origin::Printed(GeneratorCall::new(program, arguments).into()));
            }
        }
        if let Some(call) = &mut validator {
            call.environment = vec![
                format!("TM_SUBTASK={subtask}"),
                format!("TM_SUBTASK_NAME={subtask_name}"),
                format!("TM_TESTCASE={number}"),
            ];
        }
        test.input_validator_arguments = ValidatorArguments::Calls(validator.into_iter().collect());
        self.listed[subtask].own_tests.push(number);
        self.tests.push(test);
        Ok(())
    }

    /// Each with the tests of all that it depends on, directly or not.
    pub(super) fn subtasks(&self) -> Result<Vec<Subtask>> {
        let direct: Vec<Vec<usize>> =
            (0..self.listed.len()).map(|own| self.dependencies_of(own)).collect::<Result<_>>()?;
        let mut subtasks = Vec::new();
        for (own, listed) in self.listed.iter().enumerate() {
            let (mut reached, mut unseen) = (BTreeSet::from([own]), vec![own]);
            while let Some(next) = unseen.pop() {
                unseen.extend(direct[next].iter().copied().filter(|&other| reached.insert(other)));
            }
            let tests =
                reached.into_iter().flat_map(|other| self.listed[other].own_tests.iter().copied()).collect();
            subtasks.push(Subtask { name: listed.name.clone(), points: listed.points, tests });
        }
        Ok(subtasks)
    }

    fn dependencies_of(&self, own: usize) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for name in &self.listed[own].dependencies {
            match self.listed.iter().position(|other| other.name == *name) {
                Some(place) => places.push(place),
                None if name == "*" => places.extend(0..own),
                None => bail!(
                    "{}: `{}` depends on `{}`, and there is no such subtask",
                    shown(&self.path),
                    self.listed[own].name,
                    snippet(name, 60)
                ),
            }
        }
        Ok(places)
    }
}
