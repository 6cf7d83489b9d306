//! What `tps export CMS` writes, which is how the IOI publishes a task together with its tests.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::graders::{self, GraderSearch};
use super::{
    MOST_POINTS, SETTINGS, USUAL_DECIMALS, existing_program, has_manager, judges, read_json, solutions,
};
use crate::files::{extension_of, shown};
use crate::formats::cms::{self, MemoryUnit, Subtask, SubtaskShare};
use crate::formats::yaml::{RepeatedKeys, Yaml};
use crate::formats::{package_words, path_in_package};
use crate::scoring::Objective;
use crate::task::{Task, TaskKind, Test};
use crate::text::snippet;

pub(in crate::formats) fn is_package(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file() && ["subtasks", "tests"].iter().all(|part| folder.join(part).is_dir())
}

pub(in crate::formats) fn load(given_root: &Path) -> Result<Task> {
    let root = &std::path::absolute(given_root)?;
    let settings = read_json(&root.join(SETTINGS))?;
    let name = cms::stated_name(cms::required(&settings, &["code"])?)?;
    let has_manager = has_manager(&settings)?;
    let parameters = TypeParameters::read(&root.join(SETTINGS), &settings, has_manager)?;
    let search = GraderSearch {
        folder: root.join("graders"),
        has_folder_per_language: false,
        stem: "grader",
        is_needed: parameters.has_grader()?,
        has_manager,
    };
    let (included, harness) = search.find(&name)?;
    let manager = has_manager.then(|| existing_program(&search.folder, "manager")).transpose()?;
    let (validator, checker) = judges(manager, cms::find_program(&root.join("checker"), "checker"));
    let kind = if has_manager {
        graders::communication(
            parameters.processes.as_ref(),
            parameters.user_io.as_ref(),
            &included,
            &harness,
        )?
    } else {
        TaskKind::Batch
    };
    let needs_answers = !has_manager || checker.is_some();
    let (subtasks, tests) = read_subtasks(root, validator.is_some(), needs_answers)?;
    let decimals = cms::score_decimals(&settings)?.or(Some(USUAL_DECIMALS));
    let tests = cms::arrange(&subtasks, tests, SubtaskShare::Lowest, decimals, &root.join("subtasks"))?;
    let terms = cms::terms(&settings, MemoryUnit::Bytes, included, harness)?;
    Ok(Task {
        objective: Some(Objective::Max),
        validator,
        checker,
        examples: Some(solutions::in_verdict_folders(&given_root.join("solutions"), &subtasks)),
        ..Task::new(name, package_words(given_root), terms, kind, tests)
    })
}

/// `task_type_params`: a map inside a string in the first version of the format, and a list in the second.
#[derive(Default)]
struct TypeParameters {
    compilation: Option<Yaml>,
    processes: Option<Yaml>,
    user_io: Option<Yaml>,
}

impl TypeParameters {
    fn read(path: &Path, settings: &Yaml, has_manager: bool) -> Result<Self> {
        let Some(stated) = settings.get("task_type_params")? else { return Ok(Self::default()) };
        if stated.is_list() { Self::of_list(stated.items(), has_manager) } else { Self::of_map(path, stated) }
    }

    fn of_list(items: &[Yaml], has_manager: bool) -> Result<Self> {
        let item = |place: usize| items.get(place).cloned();
        if has_manager {
            return Ok(Self { processes: item(0), compilation: item(1), user_io: item(2) });
        }
        for file in items.get(1).map_or(&[][..], Yaml::items) {
            if !file.text()?.is_empty() {
                return Err(file.error("input and output files are not supported in this layout"));
            }
        }
        Ok(Self { compilation: item(0), ..Self::default() })
    }

    fn of_map(path: &Path, stated: &Yaml) -> Result<Self> {
        let mut parameters = Self::default();
        let inner = Yaml::parse(path, stated.text()?, RepeatedKeys::LastWins).ok().filter(Yaml::is_map);
        let inner =
            inner.ok_or_else(|| stated.error("`task_type_params` must be a list, or JSON in a string"))?;
        for (key, value) in inner.entries()? {
            let place = match key.text()? {
                key if key.ends_with("_compilation") => &mut parameters.compilation,
                key if key.ends_with("_num_processes") => &mut parameters.processes,
                key if key.ends_with("_user_io") => &mut parameters.user_io,
                key => return Err(stated.error(format!("`{}` is not supported", snippet(key, 100)))),
            };
            *place = Some(value.clone());
        }
        Ok(parameters)
    }

    fn has_grader(&self) -> Result<bool> {
        let choices = [("alone", false), ("grader", true), ("stub", true)];
        self.compilation.as_ref().map_or(Ok(true), |stated| stated.choice(&choices))
    }
}

/// Each file of `subtasks/` is one subtask, and is called like `02-small.json`. It names files of `tests/`.
fn read_subtasks(root: &Path, has_checker: bool, needs_answers: bool) -> Result<(Vec<Subtask>, Vec<Test>)> {
    let (mut subtasks, mut tests, mut places) = (Vec::<Subtask>::new(), Vec::new(), HashMap::new());
    for path in cms::files_in(&root.join("subtasks"))?.iter().filter(|path| extension_of(path) == "json") {
        let (stated, stem) = (read_json(path)?, cms::stem_of(path));
        let name = stem.split_once('-').map_or(&*stem, |(_, name)| name);
        let name = cms::plain_name(name).map_err(|why| anyhow!("{}: {why}", shown(path)))?;
        ensure!(
            subtasks.iter().all(|other| other.name != name),
            "{}: two subtasks are called `{name}`",
            shown(path)
        );
        let points = cms::number_within(cms::required(&stated, &["score"])?, 0.0, MOST_POINTS)?;
        let mut subtask = Subtask { name, points, tests: Vec::new() };
        for test_name in cms::required(&stated, &["testcases"])?.items() {
            let place = *places.entry(test_name.text()?.to_owned()).or_insert(tests.len());
            if place == tests.len() {
                tests.push(test(root, test_name, has_checker, needs_answers)?);
            }
            subtask.tests.push(place);
        }
        subtasks.push(subtask);
        ensure!(
            subtasks.len() <= cms::MOST_SUBTASKS && tests.len() <= cms::MOST_TESTS,
            "{}: a task may have {} subtasks and {} tests",
            shown(path),
            cms::MOST_SUBTASKS,
            cms::MOST_TESTS
        );
    }
    Ok((subtasks, tests))
}

fn test(root: &Path, stated: &Yaml, has_checker: bool, needs_answer: bool) -> Result<Test> {
    let name = cms::stated_name(stated)?;
    let file = |extension: &str| {
        let relative = format!("tests/{name}.{extension}");
        let path = path_in_package(root, &relative).filter(|path| path.is_file());
        path.ok_or_else(|| stated.error(format!("the task has no `{relative}`")))
    };
    let (input, answer) = (Some(file("in")?), needs_answer.then(|| file("out")).transpose()?);
    Ok(Test { input, answer, ..cms::blank_test(name, has_checker) })
}
