//! BAPCtools' `generators/generators.yaml`, which describes the `data` folder that `bt generate` would write.
//! Its tests have the same names and the same seeds here.

mod command;
mod naming;
mod rule;
mod solutions;
mod tree;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use orak_files::{Root, extension_of};

use self::rule::RuleReader;
use self::tree::{PlannedFolder, PlannedTest, TreeReader};
use super::config::PackageConfig;
use super::data::{DataFolder, DataItem, DataReader, INVALID_FOLDERS, JUDGED_FOLDERS, Originals};
use super::settings::GroupSettings;
use crate::Test;
use crate::yaml::Yaml;

const FILE: &str = "generators/generators.yaml";

pub(super) fn is_in(root: &Root) -> bool {
    root.join(FILE).is_file()
}

/// The tests that submissions are judged on, and the inputs that the input validators must reject.
pub(super) fn read(
    root: &Root,
    config: &PackageConfig,
    warnings: &mut Vec<String>,
) -> Result<(DataFolder, Vec<Test>)> {
    let yaml = Yaml::read(root, &root.join(FILE))?;
    let root = &root.absolute()?;
    let plan = TreeReader::read(&yaml, RuleReader::new(root, config, &yaml)?, warnings)?;
    let mut builder =
        DataBuilder { data: root.join("data"), config, warnings, originals: Originals::default() };
    let settings = builder.settings_of(&plan, &GroupSettings::default())?;
    let mut folders = |names: &[&str]| -> Result<Vec<DataItem>> {
        let mut items = Vec::new();
        for name in names {
            items.extend(builder.top_folder(name, &plan, &settings)?.map(DataItem::Folder));
        }
        Ok(items)
    };
    let judged = folders(&JUDGED_FOLDERS)?;
    let invalid = folders(&INVALID_FOLDERS)?;
    let top = |items| DataFolder { name: String::new(), settings: settings.clone(), items };
    Ok((top(judged), top(invalid).into_tests()))
}

struct DataBuilder<'a> {
    data: PathBuf,
    config: &'a PackageConfig,
    warnings: &'a mut Vec<String>,
    originals: Originals,
}

impl DataBuilder<'_> {
    /// A folder that the file does not mention is read from `data`.
    fn top_folder(
        &mut self,
        name: &str,
        plan: &PlannedFolder,
        inherited: &GroupSettings,
    ) -> Result<Option<DataFolder>> {
        let place = self.data.join(name);
        let Some(planned) = plan.folders.iter().find(|folder| folder.name == name) else {
            return DataReader::new(&self.data, self.config, self.warnings)?.folder(&place, inherited);
        };
        if place.is_dir() {
            self.note_unlisted(&place, planned)?;
        }
        self.folder(planned, inherited)
    }

    /// `bt generate` would delete these.
    fn note_unlisted(&mut self, place: &Path, planned: &PlannedFolder) -> Result<()> {
        let listed: HashSet<PathBuf> =
            planned.all_tests().iter().map(|test| self.data.join(format!("{}.in", test.name))).collect();
        let root = &self.config.root;
        let mut unlisted = root.walk(place)?;
        unlisted.retain(|path| extension_of(path) == "in" && !listed.contains(path));
        let Some(first) = unlisted.first().map(|path| root.shown(path)) else { return Ok(()) };
        self.warnings.push(match unlisted.len() - 1 {
            0 => format!("{first} is left out, because {FILE} does not list it"),
            others => format!("{first} and {others} more are left out, because {FILE} does not list them"),
        });
        Ok(())
    }

    fn settings_of(&mut self, planned: &PlannedFolder, inherited: &GroupSettings) -> Result<GroupSettings> {
        match &planned.settings {
            Some(stated) => inherited.with_stated(Some(stated), self.config, self.warnings),
            None => inherited.of_folder(&self.data.join(&planned.name), self.config, self.warnings),
        }
    }

    /// `None` if there is no test in it.
    fn folder(&mut self, planned: &PlannedFolder, inherited: &GroupSettings) -> Result<Option<DataFolder>> {
        let settings = self.settings_of(planned, inherited)?;
        let mut items = Vec::new();
        for test in planned.tests.iter().filter(|test| test.rule.has_input()) {
            items.push(DataItem::Test(self.test(test, &settings)?.into()));
        }
        for folder in &planned.folders {
            items.extend(self.folder(folder, &settings)?.map(DataItem::Folder));
        }
        items.sort_by_cached_key(|item| match item {
            DataItem::Test(test) => test.name.to_string(),
            DataItem::Folder(folder) => folder.name.clone(),
        });
        Ok((!items.is_empty()).then(|| DataFolder { name: planned.name.clone(), settings, items }))
    }

    fn test(&mut self, planned: &PlannedTest, inherited: &GroupSettings) -> Result<Test> {
        let settings = inherited.with_stated(planned.rule.settings.as_ref(), self.config, self.warnings)?;
        let mut test = settings
            .apply(Test { name: planned.name.as_str().into(), ..planned.rule.files.clone() }, self.config)?;
        if !test.name.starts_with("sample/") {
            test.sample_dialogue = None;
            test.making.dialogue.clear();
        }
        // A test shares its rule with its inclusions, so the rule's address identifies its files.
        self.originals.mark(&mut test, vec![Arc::as_ptr(&planned.rule).addr() as u64]);
        Ok(test)
    }
}
