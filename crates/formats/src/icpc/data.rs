//! A package's `data` folder: its tests, with the settings that each inherits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use orak_files::{extension_of, identity_of, shown};

use super::config::{PackageConfig, Version};
use super::names::present_noting;
use super::settings::GroupSettings;
use crate::Test;

pub(super) const JUDGED_FOLDERS: [&str; 2] = ["sample", "secret"];
pub(super) const INVALID_FOLDERS: [&str; 2] = ["invalid_input", "invalid_inputs"];
/// Deeper folders can only come from a link that leads back up.
const DEEPEST_FOLDER: usize = 20;

/// A folder of tests, before it is known whether it is a group and how that is scored.
pub(super) struct DataFolder {
    /// Its path below `data`.
    pub(super) name: String,
    pub(super) settings: GroupSettings,
    pub(super) items: Vec<DataItem>,
}

pub(super) enum DataItem {
    Test(Box<Test>),
    Folder(DataFolder),
}

impl DataFolder {
    pub(super) fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            DataItem::Test(_) => None,
            DataItem::Folder(folder) => Some(folder),
        })
    }

    /// The tests in it and below it, in order.
    pub(super) fn into_tests(self) -> Vec<Test> {
        let mut tests = Vec::new();
        for item in self.items {
            match item {
                DataItem::Test(test) => tests.push(*test),
                DataItem::Folder(folder) => tests.extend(folder.into_tests()),
            }
        }
        tests
    }
}

/// Numbers that identify a test's files, and all arguments that bear on its result.
type TestIdentity = (Vec<u64>, [Vec<String>; 2]);

/// The first name of each distinct test.
#[derive(Default)]
pub(super) struct Originals(HashMap<TestIdentity, Arc<str>>);

impl Originals {
    /// Sets the test's `original`, if an earlier one has the same `files` and arguments.
    pub(super) fn mark(&mut self, test: &mut Test, files: Vec<u64>) {
        let arguments = [test.validator_arguments.clone(), test.contestant_arguments.clone()];
        let first = self.0.entry((files, arguments)).or_insert(test.name.clone());
        test.original = (*first != test.name).then(|| first.clone());
    }
}

pub(super) struct DataReader<'a> {
    /// The folder that names are relative to.
    data: PathBuf,
    config: &'a PackageConfig,
    warnings: &'a mut Vec<String>,
    originals: Originals,
}

impl<'a> DataReader<'a> {
    pub(super) fn new(data: &Path, config: &'a PackageConfig, warnings: &'a mut Vec<String>) -> Result<Self> {
        Ok(Self { data: std::path::absolute(data)?, config, warnings, originals: Originals::default() })
    }

    /// The tests that submissions are judged on, and the inputs that the input validators must reject.
    pub(super) fn read(mut self) -> Result<(DataFolder, Vec<Test>)> {
        Ok((self.top_folders(&JUDGED_FOLDERS)?, self.top_folders(&INVALID_FOLDERS)?.into_tests()))
    }

    /// Folders with no test are left out.
    fn top_folders(&mut self, names: &[&str]) -> Result<DataFolder> {
        let settings = GroupSettings::default().of_folder(&self.data, self.config, self.warnings)?;
        let mut items = Vec::new();
        for name in names {
            items.extend(self.folder(&self.data.join(name), &settings)?.map(DataItem::Folder));
        }
        Ok(DataFolder { name: String::new(), settings, items })
    }

    /// `None` if there is no test in it.
    pub(super) fn folder(&mut self, folder: &Path, inherited: &GroupSettings) -> Result<Option<DataFolder>> {
        let root = &self.config.root;
        let name = folder.strip_prefix(&self.data)?.to_owned();
        ensure!(
            name.components().count() < DEEPEST_FOLDER,
            "{}: the groups nest without end",
            root.shown(folder)
        );
        let settings = inherited.of_folder(folder, self.config, self.warnings)?;
        let is_input = |path: &Path| extension_of(path) == "in";
        let mut paths = present_noting(root, folder, |path| is_input(path) || path.is_dir(), self.warnings)?;
        paths.sort_by_cached_key(|path| self.sort_key(path));
        let mut items = Vec::new();
        for path in paths {
            if path.is_dir() {
                if extension_of(&path) == "files" {
                    bail!("{}: files for the submission to read are not supported", root.shown(&path));
                }
                items.extend(self.folder(&path, &settings)?.map(DataItem::Folder));
            } else if is_input(&path) {
                items.push(DataItem::Test(self.test(&path, &settings)?.into()));
            } else if name.starts_with("secret")
                && extension_of(&path) == "ans"
                && !path.with_extension("in").exists()
            {
                self.warnings
                    .push(format!("{} is left out, because it has no .in file beside it", root.shown(&path)));
            }
        }
        Ok((!items.is_empty()).then(|| DataFolder { name: shown(&name), settings, items }))
    }

    /// The format orders by base name, so `1` comes before `1-big`. problemtools orders by the answer's whole
    /// name. Where a group ends at its first failure that changes the score, so there the tool is followed.
    fn sort_key(&self, path: &Path) -> PathBuf {
        if path.is_dir() {
            path.into()
        } else if self.config.version == Version::Legacy && self.config.objective.is_some() {
            path.with_extension("ans")
        } else {
            path.with_extension("")
        }
    }

    fn test(&mut self, input: &Path, inherited: &GroupSettings) -> Result<Test> {
        let root = &self.config.root;
        let name: Arc<str> = shown(&input.strip_prefix(&self.data)?.with_extension("")).into();
        let beside = |extension| Some(input.with_extension(extension)).filter(|path| path.is_file());
        let answer = beside("ans");
        ensure!(input.is_file(), "{} is not a readable file", root.shown(input));
        let needs_answer = !self.config.needs_validator() && !name.starts_with("invalid_input");
        ensure!(answer.is_some() || !needs_answer, "{} has no .ans file beside it", root.shown(input));
        let settings = inherited.of_test(input, self.config, self.warnings)?;
        let sample_dialogue = if name.starts_with("sample/") { beside("interaction") } else { None };
        let files = Test { name, input: Some(input.into()), answer, sample_dialogue, ..Test::default() };
        let mut test = settings.apply(files, self.config)?;
        if let Some(files) = identities_of_files(&test) {
            self.originals.mark(&mut test, files);
        }
        Ok(test)
    }
}

/// `None` if one of its files cannot be opened.
fn identities_of_files(test: &Test) -> Option<Vec<u64>> {
    let mut files = vec![identity_of(test.input.as_ref()?)?];
    // Interactive problems have empty answers, which nobody troubles to link.
    if test.answer_size().is_some_and(|size| size > 0) {
        files.push(identity_of(test.answer.as_ref()?)?);
    }
    Some(files)
}
