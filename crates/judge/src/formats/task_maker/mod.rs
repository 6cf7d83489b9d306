//! Tasks in the layout of task-maker, which CMS calls the Italian format.

mod cases_file;
mod gen_file;
mod listing;
mod solutions;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::listing::CaseListing;
use super::cms::{self, SubtaskShare};
use super::package_words;
use super::yaml::{RepeatedKeys, Yaml};
use crate::exec::{NamedFiles, Wiring};
use crate::files::{name_of, shown};
use crate::problem::Harness;
use crate::scoring::Objective;
use crate::task::{Communication, Origin, Task, TaskKind, Test};
use crate::text::snippet;

/// The newer file, from which task-maker writes the older one.
const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
const SETTINGS: &str = "task.yaml";
const TOML_SETTINGS: &str = "task.toml";

pub(super) fn is_package(folder: &Path) -> bool {
    let has_parts =
        ["gen", "sol", "input", "check", "cor", "managers"].iter().any(|part| folder.join(part).is_dir());
    has_parts && [SETTINGS, ORIGINAL_SETTINGS, TOML_SETTINGS].iter().any(|name| folder.join(name).is_file())
}

pub(super) fn load(given_root: &Path) -> Result<Task> {
    let root = &std::path::absolute(given_root)?;
    let is_original = root.join(ORIGINAL_SETTINGS).is_file();
    let path = root.join(if is_original { ORIGINAL_SETTINGS } else { SETTINGS });
    refuse_other_layouts(root, &path)?;
    let settings = Yaml::parse(&path, &Yaml::text_of(&path)?, RepeatedKeys::LastWins)?;
    if cms::flag(&settings, "output_only")? == Some(true) {
        return Err(cms::required(&settings, &["output_only"])?.error("an output-only task is not supported"));
    }
    let name = match cms::setting(&settings, &["name", "nome_breve"])?.filter(|_| !is_original) {
        Some(name) => cms::stated_name(name)?,
        None => snippet(name_of(&root.canonicalize()?), 100),
    };
    let files = NamedFiles {
        input: named_file(&settings, "infile", (!is_original).then_some("input.txt"))?,
        output: named_file(&settings, "outfile", (!is_original).then_some("output.txt"))?,
    };
    let (kind, validator, files) = match judge_program(root, &["manager"]) {
        Some(manager) => {
            let mut manager = cms::scorer(manager);
            manager.input_file = files.input;
            (
                TaskKind::Communication(communication(&settings, is_original)?),
                Some(manager),
                NamedFiles::default(),
            )
        }
        None => (TaskKind::Batch, judge_program(root, &["checker", "correttore"]).map(cms::scorer), files),
    };
    let (included, drivers) = solutions::graders(root)?;
    let harness = Harness { module: name.clone(), drivers, needs_driver: false, files };
    let mut listing = CaseListing::read(root, validator.is_some())?;
    if kind == TaskKind::Batch {
        add_answers(root, &mut listing.tests)?;
    }
    let subtasks = listing.subtasks()?;
    let share = subtask_share(&settings, subtasks.len(), is_original)?;
    let examples = solutions::examples(root, &included, &subtasks, &listing.tests)
        .map(|found| cms::named_as_typed(found, root, given_root));
    let tests =
        cms::arrange(&subtasks, listing.tests, share, cms::score_decimals(&settings)?, &listing.path)?;
    let mut input_checks = cms::input_checks(&tests);
    for validator in &mut input_checks.validators {
        validator.input_file = Some(listing::VALIDATED_FILE.into());
    }
    Ok(Task {
        name,
        command_words: package_words(given_root),
        terms: cms::terms(&settings, cms::MemoryUnit::Mib, included, harness)?,
        kind,
        most_passes: 1,
        tests,
        objective: Some(Objective::Max),
        grader: None,
        validator,
        checker: None,
        input_checks,
        examples: Some(examples),
        warnings: listing.warnings,
        guesses: Vec::new(),
    })
}

fn refuse_other_layouts(root: &Path, settings: &Path) -> Result<()> {
    if root.join(TOML_SETTINGS).is_file() && !root.join(ORIGINAL_SETTINGS).is_file() {
        bail!("{}: task-maker's TOML layout is not supported", shown(&root.join(TOML_SETTINGS)));
    }
    if root.join("managers").is_dir() {
        bail!("{}: task-maker's Terry format is not supported", shown(settings));
    }
    if let Some(controller) = judge_program(root, &["controller"]) {
        bail!("{}: a task with a controller is not supported, only one with a manager", shown(&controller));
    }
    Ok(())
}

fn judge_program(root: &Path, stems: &[&str]) -> Option<PathBuf> {
    ["check", "cor"]
        .iter()
        .find_map(|folder| stems.iter().find_map(|stem| cms::find_program(&root.join(folder), stem)))
}

/// The file that stands in for stdin or stdout. An empty name means the stream itself.
fn named_file(settings: &Yaml, key: &str, usual: Option<&str>) -> Result<Option<String>> {
    match settings.stated(key)? {
        None => Ok(usual.map(Into::into)),
        Some(name) if name.is_null() || name.text()?.is_empty() => Ok(None),
        Some(name) => cms::stated_name(name).map(Some),
    }
}

fn communication(settings: &Yaml, is_original: bool) -> Result<Communication> {
    let wiring = match settings.get("user_io")? {
        Some(stated) => stated.choice(&[("std_io", Wiring::Stdio), ("fifo_io", Wiring::Fifos)])?,
        None if is_original => Wiring::Stdio,
        None => Wiring::Fifos,
    };
    Ok(Communication { processes: cms::processes(settings.get("num_processes")?)?, wiring })
}

/// They come from the official solution or, if there is none, from `output/`.
fn add_answers(root: &Path, tests: &mut [Test]) -> Result<()> {
    let official = solutions::official(root).map(cms::model_solution);
    for (number, test) in tests.iter_mut().enumerate() {
        let file = root.join(format!("output/output{number}.txt"));
        match &official {
            Some(solution) => test.making.answer.push(Origin::Solved(solution.clone())),
            None if file.is_file() => test.answer = Some(file),
            None => bail!("{} is missing, and there is no sol/solution.* to give the answers", shown(&file)),
        }
    }
    Ok(())
}

fn subtask_share(settings: &Yaml, subtasks: usize, is_original: bool) -> Result<SubtaskShare> {
    if let Some(parameters) = settings.get("score_type_parameters")?.filter(|_| !is_original) {
        return Err(parameters.error("`score_type_parameters` is not supported; subtasks go in gen/GEN"));
    }
    let (lowest, average) = (SubtaskShare::Lowest, SubtaskShare::Average);
    match settings.get("score_type")? {
        Some(stated) => stated.choice(&[("min", lowest), ("GroupMin", lowest), ("sum", average)]),
        None => Ok(if subtasks == 1 { average } else { lowest }),
    }
}
