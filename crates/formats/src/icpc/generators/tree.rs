//! The folders of `generators.yaml`, read in the order in which BAPCtools numbers their tests.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use orak_model::text::snippet;

use super::super::config::note_unknown_keys;
use super::super::data::{INVALID_FOLDERS, JUDGED_FOLDERS};
use super::super::left_out::UNCHECKED_FOLDERS;
use super::super::names::is_allowed;
use super::naming::{Numbering, children, is_numbered, numbered_tests, repeats};
use super::rule::{COMMON_KEYS, Inherited, RuleReader, TestRule, is_test};
use crate::yaml::Yaml;

/// The folders at the top, in order.
const TOP_FOLDERS: [&str; 13] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
    "invalid_outputs",
    "invalid_answers",
    "invalid_inputs",
    "valid_outputs",
    "bad",
];
/// The last two say nothing about the tests, and are from older versions, as `testdata.yaml` is.
const FOLDER_KEYS: &[&str] = &[
    "data",
    "include",
    "test_group.yaml",
    "testdata.yaml",
    "generators",
    "version",
    "parallel",
    "gitignore_generated",
];
/// A test counts again each time that a folder includes it.
const MOST_TESTS: usize = 100_000;

pub(super) struct PlannedFolder {
    /// Its path below `data`.
    pub(super) name: String,
    /// What would be its `test_group.yaml`.
    pub(super) settings: Option<Yaml>,
    pub(super) tests: Vec<PlannedTest>,
    pub(super) folders: Vec<Self>,
}

#[derive(Clone)]
pub(super) struct PlannedTest {
    /// Its path below `data`.
    pub(super) name: String,
    pub(super) rule: Arc<TestRule>,
}

impl PlannedFolder {
    pub(super) fn all_tests(&self) -> Vec<&PlannedTest> {
        self.tests.iter().chain(self.folders.iter().flat_map(Self::all_tests)).collect()
    }

    /// The path of something in it.
    fn path_of(&self, name: &str, stated_at: &Yaml) -> Result<String> {
        if name.is_empty() || name.contains('/') || !is_allowed(name.as_ref()) {
            return Err(
                stated_at.error(format!("`{}` is not a valid name for a test or a group", snippet(name, 60)))
            );
        }
        Ok(if self.name.is_empty() { name.into() } else { format!("{}/{name}", self.name) })
    }
}

pub(super) struct TreeReader<'a> {
    rules: RuleReader<'a>,
    warnings: &'a mut Vec<String>,
    /// Tests are numbered through the whole file, and groups within their folder.
    test_numbers: Numbering,
    /// The tests that each key so far stands for. `None` if several entries have the key.
    by_key: HashMap<&'a str, Option<Vec<PlannedTest>>>,
    test_count: usize,
}

impl<'a> TreeReader<'a> {
    pub(super) fn read(
        top: &'a Yaml,
        rules: RuleReader<'a>,
        warnings: &'a mut Vec<String>,
    ) -> Result<PlannedFolder> {
        if is_numbered(top)? {
            return Err(top.error("the `data` at the top must be a map, with `sample` and `secret`"));
        }
        let test_numbers = Numbering::up_to(numbered_tests(top)?);
        let mut reader = Self { rules, warnings, test_numbers, by_key: HashMap::new(), test_count: 0 };
        let mut plan = reader.empty_folder(String::new(), top)?;
        let inherited = Inherited::AT_THE_TOP.under(top)?;
        let Some(data) = top.get("data")? else { return Ok(plan) };
        note_unknown_keys(data, &TOP_FOLDERS, reader.warnings)?;
        for name in TOP_FOLDERS {
            let Some(entry) = data.get(name)? else { continue };
            if is_test(entry) {
                return Err(entry.error(format!("`{name}` must be a group, with `data`")));
            }
            if JUDGED_FOLDERS.contains(&name) || INVALID_FOLDERS.contains(&name) {
                plan.folders.push(reader.folder(name, name.into(), entry, &inherited)?);
            } else {
                reader.pass_over(name, entry, &inherited)?;
            }
        }
        Ok(plan)
    }

    /// We make none of this folder's tests, but they take up numbers, and a later folder may include them.
    fn pass_over(&mut self, name: &'a str, entry: &'a Yaml, inherited: &Inherited<'a>) -> Result<()> {
        let numbers_given = self.test_numbers.given + numbered_tests(entry)?;
        let warning_count = self.warnings.len();
        // A fault here matters only to a folder that includes the test, and is reported there as a missing key.
        let _ = self.folder(name, name.into(), entry, inherited);
        self.test_numbers.given = numbers_given;
        self.warnings.truncate(warning_count);
        if UNCHECKED_FOLDERS.contains(&name) && !children(entry)?.is_empty() {
            self.warnings.push(format!("{}: `{name}` is not checked", entry.place()));
        }
        Ok(())
    }

    fn empty_folder(&mut self, name: String, entry: &Yaml) -> Result<PlannedFolder> {
        note_unknown_keys(entry, &[FOLDER_KEYS, COMMON_KEYS].concat(), self.warnings)?;
        let settings = entry.stated("test_group.yaml")?.or(entry.stated("testdata.yaml")?).cloned();
        Ok(PlannedFolder { name, settings, tests: Vec::new(), folders: Vec::new() })
    }

    fn folder(
        &mut self,
        key: &'a str,
        name: String,
        entry: &'a Yaml,
        outer: &Inherited<'a>,
    ) -> Result<PlannedFolder> {
        let mut folder = self.empty_folder(name, entry)?;
        let inherited = outer.under(entry)?;
        let included = self.included(entry)?;
        let children = children(entry)?;
        let is_numbered = is_numbered(entry)?;
        let mut group_numbers =
            Numbering::up_to(children.iter().filter(|(_, child)| !is_test(child)).count());
        for (child_key, child) in children {
            if is_test(child) {
                self.add_tests(child_key, child, is_numbered, &inherited.under(child)?, &mut folder)?;
            } else {
                let name = if is_numbered { group_numbers.next(child_key) } else { child_key.into() };
                let inner = self.folder(child_key, folder.path_of(&name, child)?, child, &inherited)?;
                folder.folders.push(inner);
            }
        }
        for test in included {
            let name = folder.path_of(test.name.rsplit('/').next().unwrap_or_default(), entry)?;
            folder.tests.push(PlannedTest { name, ..test });
        }
        drop_repeats(&mut folder, entry)?;
        self.remember(key, folder.all_tests().into_iter().cloned().collect());
        Ok(folder)
    }

    fn add_tests(
        &mut self,
        key: &'a str,
        entry: &'a Yaml,
        is_numbered: bool,
        inherited: &Inherited<'_>,
        folder: &mut PlannedFolder,
    ) -> Result<()> {
        let repeats = repeats(entry)?;
        self.count(repeats.len(), entry)?;
        for (count, suffix) in repeats {
            let name = if is_numbered { self.test_numbers.next(key) } else { key.into() };
            let name = folder.path_of(&(name + &suffix), entry)?;
            let rule = self.rules.read(&name, entry, count, inherited, self.warnings)?;
            let test = PlannedTest { name, rule: rule.into() };
            self.remember(key, vec![test.clone()]);
            folder.tests.push(test);
        }
        Ok(())
    }

    fn count(&mut self, more: usize, entry: &Yaml) -> Result<()> {
        self.test_count += more;
        if self.test_count > MOST_TESTS {
            return Err(entry.error(format!("there are more than the limit of {MOST_TESTS} tests")));
        }
        Ok(())
    }

    fn remember(&mut self, key: &'a str, tests: Vec<PlannedTest>) {
        self.by_key.entry(key).and_modify(|earlier| *earlier = None).or_insert(Some(tests));
    }

    /// The tests that a folder's `include` names.
    fn included(&mut self, folder: &Yaml) -> Result<Vec<PlannedTest>> {
        let mut tests = Vec::new();
        for item in folder.get("include")?.map_or(&[][..], Yaml::items) {
            let key = snippet(item.text()?, 60);
            let named = match self.by_key.get(item.text()?) {
                None => return Err(item.error(format!("`{key}` is not the key of an earlier test or group"))),
                Some(None) => return Err(item.error(format!("several tests or groups have the key `{key}`"))),
                Some(Some(named)) => named.clone(),
            };
            self.count(named.len(), item)?;
            tests.extend(named);
        }
        Ok(tests)
    }
}

/// One test may be included in several ways, but two tests cannot share a name.
fn drop_repeats(folder: &mut PlannedFolder, entry: &Yaml) -> Result<()> {
    let mut seen = HashSet::new();
    folder.tests.retain(|test| seen.insert((test.name.clone(), Arc::as_ptr(&test.rule))));
    let mut names = HashSet::new();
    match folder.tests.iter().find(|test| !names.insert(&test.name)) {
        Some(test) => Err(entry.error(format!("two different tests have the name `{}`", test.name))),
        None => Ok(()),
    }
}
