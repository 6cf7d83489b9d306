//! Tasks in the layout of task-maker, which CMS calls the Italian format.

mod cases_file;
mod constraint;
mod gen_file;
mod listing;
mod score_type;
mod solutions;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use orak_files::{Root, name_of};
use orak_model::scoring::Objective;
use orak_model::text::snippet;
use orak_model::{NamedFiles, Wiring};

use self::listing::CaseListing;
use super::cms::{self, Rounding, SubtaskShare};
use super::yaml::{RepeatedKeys, Yaml};
use crate::{Communication, CompareFlags, Convention, Harness, Origin, Task, TaskKind, Test};

/// The newer file, from which task-maker writes the older one.
const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
const SETTINGS: &str = "task.yaml";
const TOML_SETTINGS: &str = "task.toml";
const ROUNDING: Rounding = Rounding { decimals: 0, of_each_subtask: false };
/// CMS's comparison, and also what task-maker's `diff` checks.
const COMPARISON: &[&str] = &["case_sensitive", CompareFlags::BY_LINES, CompareFlags::BY_INDENT];

pub(super) fn is_package(folder: &Path) -> bool {
    let has_parts =
        ["gen", "sol", "input", "check", "cor", "managers"].iter().any(|part| folder.join(part).is_dir());
    has_parts && [SETTINGS, ORIGINAL_SETTINGS, TOML_SETTINGS].iter().any(|name| folder.join(name).is_file())
}

pub(super) fn load(given_root: &Root) -> Result<Task> {
    let root = &given_root.absolute()?;
    let is_original = root.join(ORIGINAL_SETTINGS).is_file();
    let path = root.join(if is_original { ORIGINAL_SETTINGS } else { SETTINGS });
    refuse_other_layouts(root, &path)?;
    let settings = Yaml::parse(&root.shown(&path), &Yaml::text_of(root, &path)?, RepeatedKeys::LastWins)?;
    refuse_output_only(&settings)?;
    let name = match cms::setting(&settings, &["name", "nome_breve"])? {
        Some(name) if !is_original => cms::stated_name(name)?,
        _ => snippet(name_of(root.real()), 100),
    };
    let mut files = NamedFiles {
        input: named_file(&settings, "infile", (!is_original).then_some("input.txt"))?,
        output: named_file(&settings, "outfile", (!is_original).then_some("output.txt"))?,
    };
    let (included, drivers) = solutions::graders(root)?;
    let (kind, mut validator) = match judge_program(root, &["manager"])? {
        Some(manager) => {
            // The named input file is then the manager's, and the submission has none.
            let mut manager = cms::scorer(manager);
            manager.input_file = std::mem::take(&mut files).input;
            (communication(&settings, !is_original && !drivers.is_empty())?, Some(manager))
        }
        None => (TaskKind::Batch, judge_program(root, &["checker", "correttore"])?.map(cms::scorer)),
    };
    let harness = Harness { module: name.clone(), drivers, needs_driver: false, files };
    let comparison = if validator.is_some() { &[] } else { COMPARISON };
    let total_value = settings.read_key("total_value", cms::points)?.unwrap_or(100.0);
    let mut listing = CaseListing::read(root, comparison, total_value)?;
    if kind == TaskKind::Batch {
        add_answers(root, &mut listing.tests)?;
    }
    let (subtasks, share) = score_type::subtasks(&settings, is_original, &mut listing)?;
    if let (SubtaskShare::Thresholds(_), Some(judge)) = (&share, &mut validator) {
        judge.convention = Convention::CmsMeasure;
    }
    let examples = solutions::examples(root, &included, &subtasks, &listing.tests)
        .map(|found| cms::named_as_typed(found, root, given_root));
    let rounding = ROUNDING.changed_by(&settings)?;
    let tests = cms::arrange(&subtasks, listing.tests, share, rounding, &root.shown(&listing.path))?;
    let mut input_checks = cms::input_checks(&tests);
    for validator in &mut input_checks.validators {
        validator.input_file = Some(listing::VALIDATED_FILE.into());
    }
    let terms = cms::terms(&settings, 1.0, included, harness)?;
    Ok(Task {
        objective: Some(Objective::Max),
        validator,
        input_checks,
        examples: Some(examples),
        warnings: listing.warnings,
        ..Task::new(name, terms, kind, tests)
    })
}

fn refuse_other_layouts(root: &Root, settings: &Path) -> Result<()> {
    if root.join(TOML_SETTINGS).is_file() && !root.join(ORIGINAL_SETTINGS).is_file() {
        bail!("{}: task-maker's TOML layout is not supported", root.shown(&root.join(TOML_SETTINGS)));
    }
    if root.join("managers").is_dir() {
        bail!("{}: task-maker's Terry format is not supported", root.shown(settings));
    }
    if let Some(controller) = judge_program(root, &["controller"])? {
        bail!(
            "{}: a task with a controller is not supported, only one with a manager",
            root.shown(&controller)
        );
    }
    Ok(())
}

fn refuse_output_only(settings: &Yaml) -> Result<()> {
    if let Some(stated) = settings.get("output_only")?
        && stated.truth()?
    {
        return Err(stated.error("an output-only task is not supported"));
    }
    if let Some(tests) = settings.get("output_only_testcases")?
        && !tests.words()?.is_empty()
    {
        return Err(tests.error("output-only tests are not supported"));
    }
    Ok(())
}

fn judge_program(root: &Root, stems: &[&str]) -> Result<Option<PathBuf>> {
    cms::find_program(root, &[root.join("check"), root.join("cor")], stems)
}

/// The file that stands in for stdin or stdout.
fn named_file(settings: &Yaml, key: &str, usual: Option<&str>) -> Result<Option<String>> {
    settings.stated(key)?.map_or(Ok(usual.map(Into::into)), cms::stream_file)
}

/// Without `user_io`, only the stubs of a `task.yaml` get named pipes.
fn communication(settings: &Yaml, has_older_stubs: bool) -> Result<TaskKind> {
    let usual = if has_older_stubs { Wiring::Fifos } else { Wiring::Stdio };
    let processes = cms::processes(settings.get("num_processes")?)?;
    let wiring = settings.read_key("user_io", cms::wiring)?.unwrap_or(usual);
    Ok(TaskKind::Communication(Communication::new(processes, Some(wiring))))
}

/// They come from the official solution or, if there is none, from `output/`.
fn add_answers(root: &Root, tests: &mut [Test]) -> Result<()> {
    let official = solutions::official(root)?.map(cms::model_solution);
    for (number, test) in tests.iter_mut().enumerate() {
        let file = root.join(format!("output/output{number}.txt"));
        match &official {
            Some(solution) => test.making.answer.push(Origin::Solved(solution.clone())),
            None if file.is_file() => test.answer = Some(file),
            None => {
                bail!("{} is missing, and there is no sol/solution.* to give the answers", root.shown(&file))
            }
        }
    }
    Ok(())
}
