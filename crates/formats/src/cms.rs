//! What the TPS and task-maker layouts share. Both describe a task for CMS, the IOI's contest system.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use orak_files::{Root, extension_of, is_known_as_no_source, language_of, real_path, stem_of};
use orak_model::globs::PathPattern;
use orak_model::results::{Demand, PackageVerdict, Rule};
use orak_model::scoring::{Aggregate, GroupScoring, Worth};
use orak_model::text::snippet;
use orak_model::{Limits, Wiring};

use super::yaml::Yaml;
use crate::{
    CompareFlags, Convention, DIALOGUE_LIMIT_MIB, Example, Group, Harness, IncludedFile, InputChecks, Member,
    OwnProgram, Terms, Test, ValidatorArguments, ValidatorSource,
};

pub(super) const MOST_TESTS: usize = 100_000;
pub(super) const MOST_SUBTASKS: usize = 200;
/// Each process has a sandbox of its own.
const MOST_PROCESSES: f64 = 32.0;
pub(super) const MOST_POINTS: f64 = 1e9;
const LONGEST_SECONDS: f64 = 3600.0;
const MOST_MEMORY_MIB: f64 = 1_048_576.0;

/// orak has recipes for these, but does not take a file with one for a grader or a stub.
const NOT_FOR_GRADERS: [&str; 9] = ["py3", "pyw", "pypy", "mjs", "cjs", "rb", "pp", "dpr", "lpr"];

/// The language of a source that may be a grader or a stub.
pub(super) fn grader_language(path: &Path) -> Option<&'static str> {
    if NOT_FOR_GRADERS.contains(&&*extension_of(path)) { None } else { language_of(path) }
}

pub(super) fn may_be_program(path: &Path) -> bool {
    let is_build_product = ["pdf", "o", "d", "pyc", "class"].contains(&&*extension_of(path));
    !is_build_product && !is_known_as_no_source(path)
}

/// The program of one of these names in one of these folders. A source goes before an executable, and that
/// before a file in an unknown language, whose build then says so. Two sources leave it in doubt.
pub(super) fn find_program(root: &Root, folders: &[PathBuf], stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut found = Vec::new();
    for folder in folders {
        found.extend(files_in(root, folder)?);
    }
    found.retain(|path| stems.contains(&&*stem_of(path)) && may_be_program(path));
    let is_source =
        |path: &&PathBuf| grader_language(path).is_some() || ["rb", "sh"].contains(&&*extension_of(path));
    let mut sources: Vec<&PathBuf> = found.iter().filter(is_source).collect();
    // One name may be a link to the other.
    sources.dedup_by_key(|path| real_path(*path).ok());
    if let [one, other, ..] = sources[..] {
        bail!(
            "{} and {} cannot both be the task's {}: keep one",
            root.shown(one),
            root.shown(other),
            stems[0]
        );
    }
    let executable = found.iter().find(|path| path.extension().is_none());
    Ok(sources.first().copied().or(executable).or(found.first()).cloned())
}

/// The files directly in a folder, which need not exist.
pub(super) fn files_in(root: &Root, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if folder.is_dir() { root.entries(folder)? } else { Vec::new() };
    files.retain(|path| !path.is_dir());
    Ok(files)
}

/// Puts the jury's solutions under the folder as the user typed it, since reports name them by their paths.
pub(super) fn named_as_typed(mut examples: Vec<Example>, root: &Path, given_root: &Path) -> Vec<Example> {
    for example in &mut examples {
        if let Ok(inside) = example.path.strip_prefix(root) {
            example.path = given_root.join(inside);
        }
    }
    examples
}

/// A checker or a manager, which prints its score.
pub(super) fn scorer(path: PathBuf) -> ValidatorSource {
    ValidatorSource::new(path, Convention::Cms)
}

/// The solution that gives the answers.
pub(super) fn model_solution(path: PathBuf) -> Arc<OwnProgram> {
    Arc::new(OwnProgram { is_submission: true, ..OwnProgram::new(path) })
}

/// CMS's comparison of an output with its answer, as flags of the default validator.
pub(super) const COMPARISON: &[&str] = &["case_sensitive", CompareFlags::BY_LINES];

/// A test that scores from 0 to 1. `comparison` is empty if a checker or a manager judges it.
pub(super) fn blank_test(name: String, comparison: &[&str]) -> Test {
    let validator_arguments = comparison.iter().map(|&flag| flag.into()).collect();
    Test { name: name.into(), worth: Worth::UpTo(1.0), validator_arguments, ..Test::default() }
}

/// Gives each trimmed line of a text to `read_line`. An error then starts with `file` and the line's number.
pub(super) fn read_lines(
    file: &str,
    text: &str,
    mut read_line: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    for (line, number) in text.lines().zip(1..) {
        read_line(line.trim()).map_err(|cause| anyhow!("{file}: line {number}: {cause:#}"))?;
    }
    Ok(())
}

/// The value of the first of these keys that the settings have.
pub(super) fn setting<'a>(settings: &'a Yaml, keys: &[&str]) -> Result<Option<&'a Yaml>> {
    for key in keys {
        if let Some(value) = settings.get(key)? {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

pub(super) fn required<'a>(settings: &'a Yaml, keys: &[&str]) -> Result<&'a Yaml> {
    setting(settings, keys)?.ok_or_else(|| settings.error(format!("`{}` is missing", keys[0])))
}

fn number_within(value: &Yaml, least: f64, most: f64) -> Result<f64> {
    let number = value.number()?;
    if !(least..=most).contains(&number) {
        return Err(value.error(format!("expected a number from {least} to {most}")));
    }
    Ok(number)
}

pub(super) fn whole_number(value: &Yaml, least: f64, most: f64) -> Result<f64> {
    let number = number_within(value, least, most)?;
    if number.fract() != 0.0 {
        return Err(value.error("expected a whole number"));
    }
    Ok(number)
}

pub(super) fn points(value: &Yaml) -> Result<f64> {
    number_within(value, 0.0, MOST_POINTS)
}

pub(super) fn processes(stated: Option<&Yaml>) -> Result<usize> {
    stated.map_or(Ok(1), |value| Ok(whole_number(value, 1.0, MOST_PROCESSES)? as usize))
}

pub(super) fn wiring(user_io: &Yaml) -> Result<Wiring> {
    user_io.choice(&[("std_io", Wiring::Stdio), ("fifo_io", Wiring::Fifos)])
}

/// The file that stands in for stdin or stdout. An empty name means the stream itself.
pub(super) fn stream_file(name: &Yaml) -> Result<Option<String>> {
    if name.is_null() || name.text()?.is_empty() {
        return Ok(None);
    }
    stated_name(name).map(Some)
}

/// To how many decimals a task's scores are rounded.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub(super) decimals: u8,
    /// Otherwise only their sum is rounded.
    pub(super) of_each_subtask: bool,
}

impl Rounding {
    /// What the settings state in place of these defaults. Only in the mode `max_subtask` does CMS add up
    /// rounded scores.
    pub(super) fn changed_by(mut self, settings: &Yaml) -> Result<Self> {
        if let Some(precision) = settings.get("score_precision")? {
            self.decimals = whole_number(precision, 0.0, 9.0)? as u8;
        }
        if let Some(mode) = settings.get("score_mode")? {
            self.of_each_subtask = mode.text()? == "max_subtask";
        }
        Ok(self)
    }
}

/// The limits, which are the same for every language, and what submissions are built with.
/// `one_mib` is 1 MiB in the unit in which the settings state the memory limit.
pub(super) fn terms(
    settings: &Yaml,
    one_mib: f64,
    included: Vec<IncludedFile>,
    harness: Harness,
) -> Result<Terms> {
    let seconds = number_within(required(settings, &["time_limit", "timeout"])?, 0.001, LONGEST_SECONDS)?;
    let memory = required(settings, &["memory_limit", "memlimit"])?;
    let memory = number_within(memory, one_mib, MOST_MEMORY_MIB * one_mib)? / one_mib;
    let limits = Limits {
        time_ms: (seconds * 1000.0).round() as u64,
        memory_mib: memory.ceil() as u64,
        output_mib: DIALOGUE_LIMIT_MIB,
    };
    Ok(Terms { has_allowances: false, included, harness: Some(harness), ..Terms::plain(limits) })
}

/// A name that becomes part of a case's name, of a pattern or of a file's name.
pub(super) fn plain_name(name: &str) -> Result<String> {
    let is_odd = |letter: char| letter.is_whitespace() || letter.is_control() || "/\\*{},".contains(letter);
    ensure!(
        (1..=100).contains(&name.len()) && !name.starts_with('.') && !name.contains(is_odd),
        "`{}` cannot be a name: it is empty or too long, starts with a dot, or holds a blank or one of /\\*{{}},",
        snippet(name, 60)
    );
    Ok(name.into())
}

/// A subtask's name, which may be a few words of description, as a [`plain_name`].
pub(super) fn subtask_name(stated: &str) -> Result<String> {
    plain_name(&stated.replace([' ', '\t', ',', '/', '\\', '*', '{', '}'], ""))
}

/// A [`plain_name`] in a settings file, whose error gives its place.
pub(super) fn stated_name(value: &Yaml) -> Result<String> {
    plain_name(value.text()?).map_err(|why| value.error(why))
}

/// Every input validator that one of these tests calls.
pub(super) fn input_checks(tests: &Group) -> InputChecks {
    let mut validators: Vec<ValidatorSource> = Vec::new();
    for test in tests.all_tests() {
        let ValidatorArguments::Calls(calls) = &test.input_validator_arguments else { continue };
        for call in calls {
            if validators.iter().all(|known| known.path != call.validator) {
                validators.push(ValidatorSource::new(call.validator.clone(), Convention::Testlib));
            }
        }
    }
    InputChecks { validators, invalid_inputs: Vec::new() }
}

/// How the scores of a subtask's tests, each from 0 to 1, give the subtask's share of its points.
#[derive(Clone)]
pub(super) enum SubtaskShare {
    Lowest,
    Average,
    Product,
    /// All points if no test's outcome passes the subtask's threshold. There is one for each subtask.
    Thresholds(Vec<f64>),
}

pub(super) struct Subtask {
    pub(super) name: String,
    pub(super) points: f64,
    /// Its own tests and those that it takes from others, by their places in the list of all tests.
    pub(super) tests: Vec<usize>,
}

/// What a solution may be expected to get on a subtask.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SubtaskResult {
    Full,
    Partial,
    NotFull,
    /// Some test fails, in any way.
    Zero,
    /// The first test that fails gets this verdict.
    FailsWith(PackageVerdict),
    TooSlowOrCrashes,
}

impl SubtaskResult {
    /// The rules for a subtask of these points or, with no name, for the whole task.
    pub(super) fn rules(self, subtask: Option<&str>, points: f64) -> Vec<Rule> {
        let passes = Demand::Verdict(PackageVerdict::Ac);
        let fails = Demand::NotVerdict(PackageVerdict::Ac);
        let demands = match self {
            Self::Full => vec![passes, Demand::exactly(points)],
            Self::Partial if points > 0.0 => vec![passes, Demand::NotScore(points)],
            Self::Partial => vec![passes],
            Self::NotFull if points > 0.0 => vec![Demand::NotScore(points)],
            Self::NotFull | Self::Zero => vec![fails],
            Self::FailsWith(verdict) => vec![Demand::Verdict(verdict)],
            Self::TooSlowOrCrashes => vec![fails, Demand::NotVerdict(PackageVerdict::Wa)],
        };
        let group = subtask.map(|name| PathPattern::from(name.to_owned()));
        demands.into_iter().map(|demand| Rule::demanding(group.clone(), demand)).collect()
    }
}

pub(super) fn total_points(subtasks: &[Subtask]) -> f64 {
    subtasks.iter().map(|subtask| subtask.points).sum()
}

/// The tree of a task, whose score is the sum of its subtasks'. `listing` is the file that lists the tests.
pub(super) fn arrange(
    subtasks: &[Subtask],
    tests: Vec<Test>,
    share: SubtaskShare,
    rounding: Rounding,
    listing: &str,
) -> Result<Group> {
    let tests: Vec<Arc<Test>> = tests.into_iter().map(Arc::new).collect();
    let mut root = Group { scoring: GroupScoring::sum(Some(total_points(subtasks))), ..Group::default() };
    root.scoring.decimals = Some(rounding.decimals);
    let decimals = rounding.of_each_subtask.then_some(rounding.decimals);
    for (number, Subtask { name, points, tests: places }) in subtasks.iter().enumerate() {
        if places.is_empty() && *points > 0.0 {
            bail!("{listing}: the subtask `{name}` has no test");
        }
        let lowest = GroupScoring::weighted_min(*points);
        let scoring = match &share {
            SubtaskShare::Lowest => lowest,
            SubtaskShare::Average => GroupScoring::weighted_average(*points),
            SubtaskShare::Product => GroupScoring { aggregate: Aggregate::Product, ..lowest },
            SubtaskShare::Thresholds(all) => {
                GroupScoring { aggregate: Aggregate::Threshold(all[number]), ..lowest }
            }
        };
        let members = places.iter().map(|&place| Member::Test(tests[place].clone())).collect();
        let scoring = GroupScoring { decimals, ..scoring };
        root.members.push(Member::Group(Group { name: name.clone(), members, scoring }));
    }
    if root.all_tests().is_empty() {
        bail!("{listing} gives no test");
    }
    Ok(root)
}
