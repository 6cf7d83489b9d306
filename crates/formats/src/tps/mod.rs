//! Tasks in the layout of TPS, the IOI's Task Preparation System.

mod data;
pub(super) mod exported;
mod graders;
mod own_scripts;
mod solutions;
mod subtasks;
mod type_parameters;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use orak_files::{Root, name_of, real_path};
use orak_model::scoring::Objective;

use self::graders::GraderSearch;
use self::solutions::Solutions;
use self::type_parameters::TypeParameters;
use super::cms::{self, Rounding, SubtaskShare};
use super::yaml::{RepeatedKeys, Yaml};
use crate::{
    Communication, CompareFlags, Convention, Loaded, Origin, Script, Supplied, Task, TaskKind,
    ValidatorSource,
};

const SETTINGS: &str = "problem.json";
const TESTLIB: &str = "testlib.h";
/// As CMS's loader for TPS sets it.
const ROUNDING: Rounding = Rounding { decimals: 2, of_each_subtask: true };
/// CMS's comparison, and also what TPS's `diff` checks.
const COMPARISON: &[&str] =
    &["case_sensitive", CompareFlags::BY_LINES, CompareFlags::BY_INDENT, CompareFlags::BY_LAST_LINES];

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file()
        && ["subtasks.json", "solutions.json", "gen"].iter().any(|mark| folder.join(mark).exists())
}

pub(super) fn load(given_root: &mut Root, supplied: Supplied, printed: Option<&Path>) -> Result<Loaded> {
    allow_shared_testlib(given_root)?;
    let root = &given_root.absolute()?;
    let settings = read_json(root, &root.join(SETTINGS))?;
    let name = cms::stated_name(cms::required(&settings, &["name"])?)?;
    let has_manager = has_manager(&settings)?;
    let search = GraderSearch {
        root,
        folder: root.join("grader"),
        has_folder_per_language: true,
        stem: settings.get("grader_name")?.map_or(Ok("grader"), Yaml::text)?,
        is_needed: settings.read_key("has_grader", Yaml::truth)?.unwrap_or(true),
        has_manager,
    };
    let (included, harness) = search.find(&name)?;
    let mut warnings = own_scripts::hook_warnings(root);
    let checker = checker(root, &settings, has_manager, &mut warnings)?;
    let manager = has_manager.then(|| existing_program(root, &search.folder, "manager")).transpose()?;
    let (validator, checker) = judges(manager, checker);
    let parameters = type_parameters(root, &settings, has_manager, &mut warnings)?;
    let kind = if has_manager {
        Supplied { wiring: None, ..supplied }.refuse()?;
        let processes = cms::processes(parameters.processes.as_ref())?;
        TaskKind::Communication(Communication::new(processes, parameters.wiring(supplied)?))
    } else {
        supplied.refuse()?;
        TaskKind::Batch
    };
    let solutions = Solutions::read(root)?;
    let answer = match (has_manager, checker.is_some()) {
        (false, _) => Some(Origin::Solved(solutions.model()?)),
        (true, true) => Some(Origin::Tout(solutions.model()?)),
        (true, false) => None,
    };
    let comparison = if validator.is_some() { &[] } else { COMPARISON };
    if printed.is_none() && root.join(data::SCRIPT).is_file() {
        return Ok(Loaded::Needs(Script::Printing(root.join(data::SCRIPT))));
    }
    let mut listing = data::read(root, printed, comparison)?;
    for test in &mut listing.tests {
        test.making.answer.extend(answer.clone());
    }
    warnings.extend(listing.warnings_of_strays(root)?);
    let subtasks = subtasks::read(root, &mut listing, &mut warnings)?;
    let rounding = ROUNDING.changed_by(&settings)?;
    let tests =
        cms::arrange(&subtasks, listing.tests, SubtaskShare::Lowest, rounding, &root.shown(&listing.path))?;
    let terms = cms::terms(&settings, 1.0, included, harness)?;
    let examples = solutions.examples(&subtasks).map(|found| cms::named_as_typed(found, root, given_root));
    let task = Task {
        input_checks: cms::input_checks(&tests),
        objective: Some(Objective::Max),
        validator,
        checker,
        examples: Some(examples),
        warnings,
        ..Task::new(name, terms, kind, tests)
    };
    Ok(Loaded::Task(task.into()))
}

/// JSON is read as YAML, whose values know their lines.
fn read_json(root: &Root, path: &Path) -> Result<Yaml> {
    let text = Yaml::text_of(root, path)?;
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&text) {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        bail!("{}: line {}: {cause}", root.shown(path), error.line().max(1));
    }
    Yaml::parse(&root.shown(path), &text.replace('\t', " "), RepeatedKeys::LastWins)
}

/// Refuses every type but Batch and Communication.
fn has_manager(settings: &Yaml) -> Result<bool> {
    let kind = cms::required(settings, &["type", "task_type"])?;
    let types = [
        ("Batch", Some(false)),
        ("Communication", Some(true)),
        ("TwoSteps", None),
        ("OutputOnly", None),
        ("BatchAndOutput", None),
    ];
    let Some(has_manager) = kind.choice(&types)? else {
        return Err(kind.error(format!("a task of the type {} is not supported", kind.text()?)));
    };
    if let Some(stated) = settings.get("has_manager")?
        && stated.truth()? != has_manager
    {
        return Err(stated.error(format!("a {} task with this `has_manager` is not supported", kind.text()?)));
    }
    Ok(has_manager)
}

/// The keys that TPS itself reads go before the parameters that it only hands on to CMS.
fn type_parameters(
    root: &Root,
    settings: &Yaml,
    has_manager: bool,
    warnings: &mut Vec<String>,
) -> Result<TypeParameters> {
    let stated = cms::setting(settings, &["task_type_parameters", "type_params"])?;
    let mut parameters = TypeParameters::read(root, stated, has_manager)?;
    parameters.processes = settings.get("num_processes")?.cloned().or(parameters.processes);
    parameters.user_io = settings.get("user_io")?.cloned().or(parameters.user_io);
    let files = parameters.files()?;
    if let Some(stated) = stated
        && (files.input.is_some() || files.output.is_some())
    {
        let warning = "these input and output files are for CMS; as in TPS, solutions get stdin and stdout";
        warnings.push(stated.error(warning).to_string());
    }
    Ok(parameters)
}

/// A contest keeps one `testlib.h` beside its tasks, and they link to it. No other link may lead out of a task.
fn allow_shared_testlib(root: &mut Root) -> Result<()> {
    let real_root = root.real().to_owned();
    let contest = real_root.parent().unwrap_or(&real_root);
    for folder in ["gen", "validator", "checker", "grader"] {
        let link = root.join(folder).join(TESTLIB);
        let Ok(target) = link.read_link() else { continue };
        let Ok(real) = real_path(&link) else {
            bail!(
                "{} is a link to {}, which is missing; in a clone, `git submodule update --init` may fetch it",
                root.shown(&link),
                root.shown(&target)
            );
        };
        if real.starts_with(contest) && name_of(&real) == TESTLIB && real.is_file() {
            root.trust(real);
        }
        root.check(&link).with_context(|| root.cannot_read(&link))?;
    }
    Ok(())
}

fn existing_program(root: &Root, folder: &Path, stem: &str) -> Result<PathBuf> {
    cms::find_program(root, &[folder.into()], &[stem])?
        .ok_or_else(|| anyhow!("{} is missing", root.shown(&folder.join(format!("{stem}.cpp")))))
}

fn checker(
    root: &Root,
    settings: &Yaml,
    has_manager: bool,
    warnings: &mut Vec<String>,
) -> Result<Option<PathBuf>> {
    let folder = root.join("checker");
    let stated = settings.read_key("has_checker", Yaml::truth)?;
    if stated == Some(false) {
        return Ok(None);
    }
    if stated == Some(true) || !has_manager || own_scripts::always_run_a_checker(root) {
        return existing_program(root, &folder, "checker").map(Some);
    }
    if let Some(unused) = cms::find_program(root, &[folder], &["checker"])? {
        warnings.push(format!(
            "{} is not run: in a Communication task without `has_checker`, the manager gives the score",
            root.shown(&unused)
        ));
    }
    Ok(None)
}

/// The task's validator, and the checker behind it if it has both a manager and a checker.
fn judges(
    manager: Option<PathBuf>,
    checker: Option<PathBuf>,
) -> (Option<ValidatorSource>, Option<ValidatorSource>) {
    match (manager, checker) {
        // The manager's output is then that checker's input, and no score.
        (Some(manager), Some(checker)) => {
            (Some(ValidatorSource::new(manager, Convention::CmsUnscored)), Some(cms::scorer(checker)))
        }
        (manager, checker) => (manager.or(checker).map(cms::scorer), None),
    }
}
