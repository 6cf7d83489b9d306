//! What `tps export CMS` writes, which is how the IOI publishes a task together with its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use orak_files::{Root, extension_of, stem_of};
use orak_model::scoring::Objective;
use orak_model::{Guess, MIB};

use super::graders::GraderSearch;
use super::type_parameters::TypeParameters;
use super::{ROUNDING, SETTINGS, existing_program, has_manager, judges, read_json, solutions};
use crate::cms::{self, MOST_SUBTASKS, Subtask, SubtaskShare};
use crate::yaml::Yaml;
use crate::{Communication, Supplied, Task, TaskKind, Test, path_in_package, stray_tests};

pub(crate) fn is_package(folder: &Path) -> bool {
    let settings = folder.join(SETTINGS);
    let names_a_type =
        || Yaml::text_of(&Root::default(), &settings).is_ok_and(|text| text.contains("\"task_type\""));
    settings.is_file()
        && folder.join("tests").is_dir()
        && (folder.join("subtasks").is_dir() || names_a_type())
}

pub(crate) fn load(given_root: &Root, supplied: Supplied) -> Result<Task> {
    let root = &given_root.absolute()?;
    let settings = read_json(root, &root.join(SETTINGS))?;
    let name = cms::stated_name(cms::required(&settings, &["code"])?)?;
    let has_manager = has_manager(&settings)?;
    let parameters = TypeParameters::read(root, settings.get("task_type_params")?, has_manager)?;
    let search = GraderSearch {
        root,
        folder: root.join("graders"),
        has_folder_per_language: false,
        stem: "grader",
        is_needed: parameters.has_grader()?,
        has_manager,
    };
    let (included, mut harness) = search.find(&name)?;
    harness.files = parameters.files()?;
    let manager = has_manager.then(|| existing_program(root, &search.folder, "manager")).transpose()?;
    let checker = match parameters.has_checker()? {
        Some(true) => Some(existing_program(root, &root.join("checker"), "checker")?),
        Some(false) => None,
        None => cms::find_program(root, &[root.join("checker")], &["checker"])?,
    };
    let mut guesses = Vec::new();
    let kind = if let Some(manager) = &manager {
        let stated = parameters.processes_of_export(supplied)?;
        if stated.is_none() {
            guesses.push(Guess {
                about: root.shown(manager),
                guess: "it talks to one process".into(),
                evidence: "the export states no number, and CMS then starts one".into(),
                flag: "--processes".into(),
            });
        }
        TaskKind::Communication(Communication {
            is_count_assumed: stated.is_none(),
            ..Communication::new(stated.unwrap_or(1), parameters.wiring(supplied)?)
        })
    } else {
        supplied.refuse()?;
        TaskKind::Batch
    };
    let (validator, checker) = judges(manager, checker);
    let mut exported = ExportedTests {
        root,
        comparison: if validator.is_some() { &[] } else { cms::COMPARISON },
        needs_answers: !has_manager || checker.is_some(),
        tests: Vec::new(),
        places: BTreeMap::new(),
    };
    let mut subtasks = exported.read_subtasks()?;
    let mut share = SubtaskShare::Lowest;
    if subtasks.is_empty() {
        subtasks.push(exported.all_as_one_subtask()?);
        share = SubtaskShare::Average;
    }
    let warnings = exported.warnings(&subtasks)?;
    let tests =
        cms::arrange(&subtasks, exported.tests, share, ROUNDING.changed_by(&settings)?, &root.shown(root))?;
    let terms = cms::terms(&settings, MIB as f64, included, harness)?;
    Ok(Task {
        objective: Some(Objective::Max),
        validator,
        checker,
        examples: Some(solutions::in_verdict_folders(given_root, &subtasks)),
        warnings,
        guesses,
        ..Task::new(name, terms, kind, tests)
    })
}

/// The tests of `tests/` that the subtasks have named so far.
struct ExportedTests<'a> {
    root: &'a Root,
    comparison: &'a [&'a str],
    needs_answers: bool,
    tests: Vec<Test>,
    /// Where each is among `tests`, by its name.
    places: BTreeMap<String, usize>,
}

impl ExportedTests<'_> {
    /// Each file of `subtasks/` is one subtask, and is called like `02-small.json`.
    fn read_subtasks(&mut self) -> Result<Vec<Subtask>> {
        let mut subtasks: Vec<Subtask> = Vec::new();
        for path in self.files_in("subtasks", "json")? {
            let file = self.root.shown(&path);
            let stated = read_json(self.root, &path)?;
            let stem = stem_of(&path);
            let name = stem.split_once('-').map_or(&*stem, |(_, name)| name);
            let name = cms::subtask_name(name).map_err(|why| anyhow!("{file}: {why}"))?;
            ensure!(
                subtasks.iter().all(|other| other.name != name),
                "{file}: two subtasks are called `{name}`"
            );
            ensure!(subtasks.len() < MOST_SUBTASKS, "{file}: there are more than {MOST_SUBTASKS} subtasks");
            let points = cms::points(cms::required(&stated, &["score"])?)?;
            let mut tests = Vec::new();
            for test in cms::required(&stated, &["testcases"])?.items() {
                tests.push(self.place_of(test.text()?).map_err(|cause| test.error(cause))?);
            }
            subtasks.push(Subtask { name, points, tests });
        }
        Ok(subtasks)
    }

    /// With no subtasks, CMS shares 100 points among all tests.
    fn all_as_one_subtask(&mut self) -> Result<Subtask> {
        let mut tests = Vec::new();
        for input in self.files_in("tests", "in")? {
            let place = self.place_of(&stem_of(&input));
            tests.push(place.map_err(|cause| anyhow!("{}: {cause}", self.root.shown(self.root)))?);
        }
        Ok(Subtask { name: "all".into(), points: 100.0, tests })
    }

    fn files_in(&self, folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
        let files = cms::files_in(self.root, &self.root.join(folder))?;
        Ok(files.into_iter().filter(|path| extension_of(path) == extension).collect())
    }

    /// Adds the test if it is new.
    fn place_of(&mut self, name: &str) -> Result<usize> {
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        }
        let place = self.tests.len();
        ensure!(place < cms::MOST_TESTS, "there are more than {} tests", cms::MOST_TESTS);
        let name = cms::plain_name(name)?;
        let file = |extension: &str| {
            let relative = format!("tests/{name}.{extension}");
            let path = path_in_package(self.root, &relative).filter(|path| path.is_file());
            path.ok_or_else(|| anyhow!("the task has no `{relative}`"))
        };
        let input = Some(file("in")?);
        let answer = self.needs_answers.then(|| file("out")).transpose()?;
        self.tests.push(Test { input, answer, ..cms::blank_test(name.clone(), self.comparison) });
        self.places.insert(name, place);
        Ok(place)
    }

    fn warnings(&self, subtasks: &[Subtask]) -> Result<Vec<String>> {
        let unplayed = stray_tests::in_tests_folder(self.root, |name| self.places.contains_key(name))?;
        Ok(unplayed.into_iter().chain(subtasks.iter().find_map(|own| self.misread_by_cms(own))).collect())
    }

    /// CMS takes a subtask's list for the beginnings of names, so that `1-1` brings in `1-10` too.
    fn misread_by_cms(&self, subtask: &Subtask) -> Option<String> {
        let listed: BTreeSet<&str> = subtask.tests.iter().map(|&place| &*self.tests[place].name).collect();
        let starts_as_listed = |name: &str| name.char_indices().any(|(end, _)| listed.contains(&name[..end]));
        let other =
            self.places.keys().find(|name| !listed.contains(name.as_str()) && starts_as_listed(name))?;
        Some(format!(
            "{}: CMS would count the test `{other}` in the subtask `{}`, as its name starts like one that is \
             listed there; orak goes by the list",
            self.root.shown(&self.root.join("subtasks")),
            subtask.name
        ))
    }
}
