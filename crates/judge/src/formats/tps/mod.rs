//! Tasks in the layout of TPS, the IOI's Task Preparation System.

mod data;
mod solutions;
mod subtasks;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use self::solutions::Solutions;
use super::cms::{self, SubtaskShare};
use super::yaml::{RepeatedKeys, Yaml};
use super::{ScriptRunner, package_words};
use crate::exec::Wiring;
use crate::files::{fence, name_of, read_text, shown};
use crate::problem::{Harness, IncludedFile};
use crate::scoring::Objective;
use crate::task::{Communication, Origin, Protocol, Task, TaskKind, ValidatorSource};

const SETTINGS: &str = "problem.json";
const TESTLIB: &str = "testlib.h";
/// TPS shows a subtask's score with this many.
const USUAL_DECIMALS: u8 = 2;

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file()
        && ["subtasks.json", "solutions.json", "gen"].iter().any(|mark| folder.join(mark).exists())
}

pub(super) fn load(given_root: &Path, scripts: &dyn ScriptRunner) -> Result<Task> {
    let root = &std::path::absolute(given_root)?;
    let settings = read_json(&root.join(SETTINGS))?;
    let stated_name = cms::required(&settings, &["name"])?;
    let name = cms::plain_name(stated_name.text()?).map_err(|why| stated_name.error(why))?;
    let has_manager = has_manager(&settings)?;
    allow_shared_testlib(root)?;
    let (included, harness) = graders(root, &settings, &name, has_manager)?;
    let checker = checker(root, &settings, has_manager)?;
    let has_checker = checker.is_some();
    let (kind, validator, checker) = if has_manager {
        let path = existing_program(&root.join("grader"), "manager")?;
        // With a checker, the manager's output is that checker's input, and no score.
        let manager =
            if has_checker { ValidatorSource::new(path, Protocol::Testlib) } else { cms::scorer(path) };
        let wiring = wiring(&settings, &included, &harness)?;
        let communication = Communication { processes: cms::processes(&settings)?, wiring };
        (TaskKind::Communication(communication), Some(manager), checker)
    } else {
        (TaskKind::Batch, checker, None)
    };
    let solutions = Solutions::read(root)?;
    let answer = match (has_manager, has_checker) {
        (false, _) => Some(Origin::Solved(solutions.model()?)),
        (true, true) => Some(Origin::Tout(solutions.model()?)),
        (true, false) => None,
    };
    let mut listing = data::read(root, scripts, has_checker || has_manager)?;
    for test in &mut listing.tests {
        test.making.answer.extend(answer.clone());
    }
    let (subtasks, warnings) = subtasks::read(root, &mut listing)?;
    let decimals = cms::score_decimals(&settings)?.or(Some(USUAL_DECIMALS));
    let tests = cms::arrange(&subtasks, listing.tests, SubtaskShare::Lowest, decimals, &listing.path)?;
    Ok(Task {
        name,
        command_words: package_words(given_root),
        terms: cms::terms(&settings, included, harness)?,
        kind,
        most_passes: 1,
        input_checks: cms::input_checks(&tests),
        tests,
        objective: Some(Objective::Max),
        grader: None,
        validator,
        checker,
        examples: Some(
            solutions.examples(&subtasks).map(|found| cms::named_as_typed(found, root, given_root)),
        ),
        warnings,
    })
}

/// JSON is read as YAML, whose values know their lines.
fn read_json(path: &Path) -> Result<Yaml> {
    let text = Yaml::text_of(path)?;
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&text) {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        bail!("{}: line {}: {cause}", shown(path), error.line().max(1));
    }
    Yaml::parse(path, &text.replace('\t', " "), RepeatedKeys::LastWins)
}

/// Refuses every type but Batch and Communication.
fn has_manager(settings: &Yaml) -> Result<bool> {
    let kind = cms::required(settings, &["type"])?;
    let types =
        [("Batch", Some(false)), ("Communication", Some(true)), ("TwoSteps", None), ("OutputOnly", None)];
    let Some(has_manager) = kind.choice(&types)? else {
        return Err(kind.error(format!("a task of the type {} is not supported", kind.text()?)));
    };
    if cms::flag(settings, "has_manager")?.is_some_and(|stated| stated != has_manager) {
        let cause = format!("a {} task with this `has_manager` is not supported", kind.text()?);
        return Err(cms::required(settings, &["has_manager"])?.error(cause));
    }
    Ok(has_manager)
}

/// A contest keeps one `testlib.h` beside its tasks, and they link to it. No other link may lead out of a task.
fn allow_shared_testlib(root: &Path) -> Result<()> {
    let real_root = root.canonicalize()?;
    let contest = real_root.parent().unwrap_or(&real_root);
    for folder in ["gen", "validator", "checker", "grader"] {
        let link = root.join(folder).join(TESTLIB);
        let Ok(target) = link.read_link() else { continue };
        let Ok(real) = link.canonicalize() else {
            bail!(
                "{} is a link to {}, which is missing; in a clone, `git submodule update --init` may fetch it",
                shown(&link),
                shown(&target)
            );
        };
        if real.starts_with(contest) && name_of(&real) == TESTLIB && real.is_file() {
            fence::share_header(real);
        }
        fence::check_reading(&link).with_context(|| format!("cannot read {}", shown(&link)))?;
    }
    Ok(())
}

fn existing_program(folder: &Path, stem: &str) -> Result<PathBuf> {
    cms::find_program(folder, stem)
        .ok_or_else(|| anyhow!("{} is missing", shown(&folder.join(format!("{stem}.cpp")))))
}

fn checker(root: &Path, settings: &Yaml, has_manager: bool) -> Result<Option<ValidatorSource>> {
    let folder = root.join("checker");
    // Tasks from before there was a `has_checker` may have a checker behind their manager too.
    let is_usual = !has_manager || cms::find_program(&folder, "checker").is_some();
    if !cms::flag(settings, "has_checker")?.unwrap_or(is_usual) {
        return Ok(None);
    }
    Ok(Some(cms::scorer(existing_program(&folder, "checker")?)))
}

/// The files of `grader/LANGUAGE/`, and how a submission is built with them.
fn graders(
    root: &Path,
    settings: &Yaml,
    name: &str,
    has_manager: bool,
) -> Result<(Vec<IncludedFile>, Harness)> {
    let driver = settings.get("grader_name")?.map_or(Ok("grader"), Yaml::text)?;
    let (mut files, mut drivers) = (Vec::new(), Vec::new());
    let needs_driver = cms::flag(settings, "has_grader")?.unwrap_or(true);
    for (folder, extension) in
        [("cpp", "cpp"), ("c", "c"), ("java", "java"), ("pas", "pas"), ("py", "py"), ("py2", "py")]
    {
        let own = cms::files_in(&root.join("grader").join(folder))?;
        let is_driver = |stem: &str, path: &Path| name_of(path) == format!("{stem}.{extension}");
        // Some contests call a manager's grader `stub`, and do not say so.
        let stems = [driver].into_iter().chain(has_manager.then_some("stub"));
        let found = stems.filter_map(|stem| own.iter().find(|path| is_driver(stem, path))).next();
        let (Some(found), Some(language), true) = (found, cms::language_of(folder), needs_driver) else {
            continue;
        };
        let is_needed =
            |path: &&PathBuf| *path == found || cms::is_header(path) || cms::stem_of(path).ends_with("lib");
        files.extend(own.iter().filter(is_needed).map(|path| cms::included(language, path)));
        drivers.push(cms::included(language, found));
    }
    if needs_driver && drivers.is_empty() {
        bail!(
            "{} holds no `{driver}` for any language; if solutions are whole programs, set `has_grader` to false",
            shown(&root.join("grader"))
        );
    }
    Ok((files, Harness { module: name.into(), drivers, needs_driver, ..Harness::default() }))
}

/// Versions of TPS differ in this, and most tasks do not say. Only a stub that is given named pipes has a
/// use for a second argument.
fn wiring(settings: &Yaml, included: &[IncludedFile], harness: &Harness) -> Result<Wiring> {
    if let Some(stated) = settings.get("user_io")? {
        return stated.choice(&[("std_io", Wiring::Stdio), ("fifo_io", Wiring::Fifos)]);
    }
    let Some(driver) = harness.drivers.first() else { return Ok(Wiring::Stdio) };
    for file in included.iter().filter(|file| file.language == driver.language) {
        let text = read_text(&file.path, 16)?.to_lowercase().replace(' ', "");
        if ["argv[2]", "args[1]", "paramstr(2)"].iter().any(|second| text.contains(second)) {
            return Ok(Wiring::Fifos);
        }
    }
    Ok(Wiring::Stdio)
}
