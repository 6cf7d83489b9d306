//! Polygon packages, standard and full. Their `problem.xml` says everything.

mod groups;
mod programs;
mod testset;
mod xml;

use std::path::Path;

use anyhow::{Result, anyhow};
use orak_files::{Root, name_of};
use orak_model::text::snippet;
use orak_model::{Limits, MIB};
use roxmltree::Document;

use self::programs::{asks_for_group, existing_program_of, program_of};
use self::testset::FULL_TESTSET;
use self::xml::{DESCRIPTOR, XmlElement};
use crate::{
    Convention, DIALOGUE_LIMIT_MIB, InputChecks, OwnProgram, Task, TaskKind, Terms, ValidatorSource,
};

const LARGEST_DESCRIPTOR_MIB: u64 = 16;
const LONGEST_TIME_MS: u64 = 3_600_000;
const MOST_MEMORY_MIB: u64 = 1 << 20;
const KNOWN_ASSETS: [&str; 5] = ["checker", "interactor", "validators", "validator", "solutions"];

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(DESCRIPTOR).is_file()
}

pub(super) fn load(root: &Root) -> Result<Task> {
    let path = root.join(DESCRIPTOR);
    let text = root.read_text(&path, LARGEST_DESCRIPTOR_MIB)?;
    let document = Document::parse(&text).map_err(|error| {
        anyhow!("{}: line {}: {}", root.shown(&path), error.pos().row, snippet(error.to_string(), 200))
    })?;
    let problem = XmlElement::top(&document, root);
    let judging = problem.required("judging")?;
    refuse_unsupported(problem, judging)?;
    let (testset, mut warnings) = choose_testset(judging)?;
    warnings.extend(testset::warning_of_strays(testset)?);
    let (kind, most_passes) = kind_and_passes(problem, judging)?;
    let (tests, objective) = groups::arrange(testset, testset::tests(problem, testset, kind)?)?;
    let optional =
        |name: &str| problem.first(name).map(|element| testlib_program(element, judging)).transpose();
    let (validator, checker) = match kind {
        TaskKind::Batch => (Some(testlib_program(problem.required("assets/checker")?, judging)?), None),
        _ => (optional("assets/interactor")?, optional("assets/checker")?),
    };
    let name = snippet(problem.attribute("short-name").unwrap_or(&name_of(root.real())), 100);
    let included = programs::graders(problem)?;
    let terms = Terms { has_allowances: false, included, ..Terms::plain(limits(testset)?) };
    Ok(Task {
        most_passes,
        examples: Some(programs::examples(problem, &tests)),
        objective: Some(objective),
        validator,
        checker,
        input_checks: InputChecks { validators: input_validators(problem)?, invalid_inputs: Vec::new() },
        warnings,
        ..Task::new(name, terms, kind, tests)
    })
}

fn refuse_unsupported(problem: XmlElement<'_>, judging: XmlElement<'_>) -> Result<()> {
    for (attribute, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
        if let Some(name) = judging.attribute(attribute).filter(|name| *name != stream) {
            let name = snippet(name, 60);
            return Err(
                judging.error(format!("an `{attribute}` (`{name}`) in place of {stream} is not supported"))
            );
        }
    }
    // A test's arguments would go to the interactor, and testlib allows it too few.
    if let Some(interactor) = problem.first("assets/interactor") {
        for program in [interactor].into_iter().chain(problem.first("assets/checker")) {
            if asks_for_group(program)? {
                return Err(program.error(
                    "in an interactive problem, asking for the test's group or testset is not supported",
                ));
            }
        }
    }
    let mut assets = problem.required("assets")?.children();
    if let Some(asset) = assets.find(|asset| !KNOWN_ASSETS.contains(&asset.name())) {
        return Err(asset.error(format!("<{}> is not supported", snippet(asset.name(), 60))));
    }
    Ok(())
}

/// The testset to play, and a warning about each other one that has tests.
fn choose_testset(judging: XmlElement<'_>) -> Result<(XmlElement<'_>, Vec<String>)> {
    let mut testsets = judging.all("testset");
    let Some(place) = testsets
        .iter()
        .position(|testset| testsets.len() == 1 || testset.attribute("name") == Some(FULL_TESTSET))
    else {
        return Err(judging.error(format!("there is no <testset> named `{FULL_TESTSET}`")));
    };
    let chosen = testsets.remove(place);
    testsets.retain(|other| other.first("tests/test").is_some());
    let warning = |other: &XmlElement<'_>| {
        let name = snippet(other.attribute("name").unwrap_or_default(), 60);
        other.error(format!("the testset `{name}` is left out; only `{FULL_TESTSET}` is played")).to_string()
    };
    Ok((chosen, testsets.iter().map(warning).collect()))
}

fn limits(testset: XmlElement<'_>) -> Result<Limits> {
    Ok(Limits {
        time_ms: testset.required("time-limit")?.count(LONGEST_TIME_MS)?,
        memory_mib: testset.required("memory-limit")?.count(MOST_MEMORY_MIB * MIB)?.div_ceil(MIB),
        output_mib: DIALOGUE_LIMIT_MIB,
    })
}

fn kind_and_passes(problem: XmlElement<'_>, judging: XmlElement<'_>) -> Result<(TaskKind, usize)> {
    let interactor = problem.first("assets/interactor");
    let runs: Vec<&str> =
        problem.all("assets/interactor/runs/run").into_iter().map(XmlElement::text).collect();
    // Before there was a `run-count`, a tag of the problem asked for two dialogues.
    let is_tagged = problem.all("tags/tag").iter().any(|tag| tag.attribute("value") == Some("run-twice"));
    match (judging.attribute("run-count"), interactor, &runs[..]) {
        (None, Some(_), _) if is_tagged => Ok((TaskKind::Interactive, 2)),
        (None | Some("1"), Some(_), _) => Ok((TaskKind::Interactive, 1)),
        (None | Some("1"), None, _) => Ok((TaskKind::Batch, 1)),
        (Some("2"), Some(_), ["1", "2"]) => Ok((TaskKind::Interactive, 2)),
        (Some("2"), Some(_), [] | ["1"]) => Ok((TaskKind::InteractiveThenBatch, 2)),
        (Some("2"), Some(interactor), _) => {
            Err(interactor.error("the interactor's <runs> must be 1, or 1 and 2"))
        }
        (Some("2"), None, _) => Err(judging.error("two runs without an interactor are not supported")),
        (Some(count), ..) => {
            Err(judging.error(format!("a `run-count` of {} is not supported", snippet(count, 20))))
        }
    }
}

/// Older packages have their one validator directly among the assets.
fn input_validators(problem: XmlElement<'_>) -> Result<Vec<ValidatorSource>> {
    let elements = [problem.all("assets/validators/validator"), problem.all("assets/validator")].concat();
    elements.into_iter().map(|element| Ok(validator_of(program_of(element)?, Convention::Testlib))).collect()
}

fn testlib_program(element: XmlElement<'_>, judging: XmlElement<'_>) -> Result<ValidatorSource> {
    if let Some(kind) = element.attribute("type").filter(|kind| *kind != "testlib") {
        return Err(element.error(format!(
            "a {} of the type `{}` is not supported",
            element.name(),
            snippet(kind, 60)
        )));
    }
    let in_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let convention = if in_percent { Convention::TestlibPercent } else { Convention::Testlib };
    Ok(validator_of(existing_program_of(element)?, convention))
}

fn validator_of(program: OwnProgram, convention: Convention) -> ValidatorSource {
    ValidatorSource { language: program.language, ..ValidatorSource::new(program.path, convention) }
}
