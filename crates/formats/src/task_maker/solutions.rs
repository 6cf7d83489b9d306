//! `sol/`: the graders, the solutions, and the `@check-` comments that say what those should get.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use orak_files::{Root, is_header, stem_of};
use orak_model::globs::{PathPattern, case_matcher};
use orak_model::results::{Expectation, Expected, PackageVerdict, Rule};
use orak_model::text::snippet;
use orak_model::{LARGEST_SOURCE_MIB, Verdict};

use crate::cms::{self, Subtask, SubtaskResult};
use crate::{Example, IncludedFile, Test};

const DRIVERS: [&str; 2] = ["grader", "stub"];
const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
const RESULTS: [(&str, SubtaskResult); 8] = [
    ("accepted", SubtaskResult::Full),
    ("partial-score", SubtaskResult::Partial),
    ("zero", SubtaskResult::Zero),
    ("wrong-answer", SubtaskResult::FailsWith(PackageVerdict::Wa)),
    ("time-limit-exceeded", SubtaskResult::FailsWith(PackageVerdict::Tle)),
    ("wall-time-limit-exceeded", SubtaskResult::FailsWith(PackageVerdict::Tle)),
    ("memory-limit-exceeded", SubtaskResult::FailsWith(PackageVerdict::Rte)),
    ("runtime-error", SubtaskResult::FailsWith(PackageVerdict::Rte)),
];

/// All that submissions are built with, and the drivers among that.
pub(super) fn graders(root: &Root) -> Result<(Vec<IncludedFile>, Vec<IncludedFile>)> {
    let mut files = Vec::new();
    let mut drivers = Vec::new();
    for path in cms::files_in(root, &root.join("sol"))? {
        let stem = stem_of(&path);
        let language = cms::grader_language(&path);
        if is_header(&path) {
            files.extend(["c", "cpp"].map(|language| IncludedFile::new(language, &path)));
        } else if language == Some("pascal") && stem.ends_with("lib") {
            files.push(IncludedFile::new("pascal", &path));
        } else if DRIVERS.contains(&&*stem)
            && let Some(language) = language
        {
            drivers.push(IncludedFile::new(language, &path));
        }
    }
    files.extend(drivers.clone());
    Ok((files, drivers))
}

pub(super) fn official(root: &Root) -> Result<Option<PathBuf>> {
    cms::find_program(root, &[root.join("sol")], &OFFICIAL)
}

pub(super) fn examples(
    root: &Root,
    included: &[IncludedFile],
    subtasks: &[Subtask],
    tests: &[Test],
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for path in cms::files_in(root, &root.join("sol"))? {
        let is_source = path.extension().is_some() && cms::may_be_program(&path);
        if is_source && included.iter().all(|file| file.path != path) {
            examples.push(Example {
                expectation: Some(expectation(root, &path, subtasks, tests)?),
                ..Example::new(path)
            });
        }
    }
    Ok(examples)
}

fn expectation(root: &Root, path: &Path, subtasks: &[Subtask], tests: &[Test]) -> Result<Expectation> {
    let mut rules = Vec::new();
    let mut failure = None;
    for (line, number) in root.read_text(path, LARGEST_SOURCE_MIB)?.lines().zip(1..) {
        let Some((_, comment)) = line.split_once("@check-") else { continue };
        let (word, result, named) = read_check(comment, subtasks)
            .map_err(|cause| anyhow!("{}: line {number}: {cause}", root.shown(path)))?;
        if result != SubtaskResult::Full && !named.is_empty() {
            failure.get_or_insert(Expected::Named(word.into()));
        }
        rules.extend(named.into_iter().flat_map(|subtask| rules_for(result, subtask, tests)));
    }
    if rules.is_empty() && OFFICIAL.contains(&&*stem_of(path)) {
        rules = SubtaskResult::Full.rules(None, cms::total_points(subtasks));
    }
    if rules.is_empty() {
        // task-maker shows the score of such a solution, and asks nothing of it.
        let rules = vec![Rule { permits_ce: true, ..Rule::default() }];
        return Ok(Expectation { expected: Expected::Named("anything".into()), rules });
    }
    Ok(Expectation { expected: failure.unwrap_or(Verdict::Ac.into()), rules })
}

/// The result that a comment asks for, by its word and its meaning, and the subtasks that it names.
fn read_check<'a>(
    comment: &str,
    subtasks: &'a [Subtask],
) -> Result<(&'static str, SubtaskResult, Vec<&'a Subtask>)> {
    let (word, patterns) = comment.split_once(':').unwrap_or((comment, ""));
    let Some((word, result)) = RESULTS.into_iter().find(|(known, _)| *known == word) else {
        bail!("`@check-{}` is not one of {}", snippet(word, 40), RESULTS.map(|(known, _)| known).join(", "));
    };
    let mut named = Vec::new();
    for pattern in patterns.split_whitespace().take_while(|word| !["*/", "*)", "}"].contains(word)) {
        let matcher = case_matcher(pattern).ok();
        let before = named.len();
        named.extend(
            subtasks.iter().filter(|own| matcher.as_ref().is_some_and(|glob| glob.is_match(&own.name))),
        );
        ensure!(named.len() > before, "no subtask matches `{}`", snippet(pattern, 60));
    }
    Ok((word, result, named))
}

/// Unlike in TPS, any test of the subtask may be the one that fails in the stated way.
fn rules_for(result: SubtaskResult, subtask: &Subtask, tests: &[Test]) -> Vec<Rule> {
    let SubtaskResult::FailsWith(verdict) = result else {
        return result.rules(Some(&subtask.name), subtask.points);
    };
    let mut owners: Vec<&str> =
        subtask.tests.iter().filter_map(|&place| tests[place].name.split('/').next()).collect();
    owners.dedup();
    let pattern = if let [owner] = owners[..] { owner.into() } else { format!("{{{}}}", owners.join(",")) };
    vec![Rule { cases: Some(PathPattern::from(pattern)), required: vec![verdict], ..Rule::default() }]
}
