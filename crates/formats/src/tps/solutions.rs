//! `solutions.json`: the jury's solutions, and what each should get on each subtask.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use orak_files::{Root, name_of};
use orak_model::Verdict;
use orak_model::results::{Expectation, Expected, PackageVerdict, Rule};
use orak_model::text::snippet;

use super::read_json;
use crate::cms::{self, Subtask, SubtaskResult};
use crate::yaml::Yaml;
use crate::{Example, OwnProgram, path_in_package};

const MODEL: &str = "model_solution";
const RESULTS: [(&str, SubtaskResult); 11] = [
    (MODEL, SubtaskResult::Full),
    ("correct", SubtaskResult::Full),
    ("partially_correct", SubtaskResult::Partial),
    ("failed", SubtaskResult::NotFull),
    ("incorrect", SubtaskResult::FailsWith(PackageVerdict::Wa)),
    ("protocol_violation", SubtaskResult::FailsWith(PackageVerdict::Wa)),
    ("security_violation", SubtaskResult::FailsWith(PackageVerdict::Wa)),
    ("time_limit", SubtaskResult::FailsWith(PackageVerdict::Tle)),
    ("memory_limit", SubtaskResult::FailsWith(PackageVerdict::Rte)),
    ("runtime_error", SubtaskResult::FailsWith(PackageVerdict::Rte)),
    ("time_limit_and_runtime_error", SubtaskResult::TooSlowOrCrashes),
];

pub(super) struct Solutions<'a> {
    root: &'a Root,
    path: PathBuf,
    /// Each file's name, and what is said about it.
    entries: Vec<(Yaml, Yaml)>,
}

impl<'a> Solutions<'a> {
    pub(super) fn read(root: &'a Root) -> Result<Self> {
        let path = root.join("solutions.json");
        let entries = if path.exists() { read_json(root, &path)?.entries()?.into() } else { Vec::new() };
        Ok(Self { root, path, entries })
    }

    fn file(&self, name: &Yaml) -> Result<PathBuf> {
        match path_in_package(self.root, &format!("solution/{}", name.text()?)) {
            Some(path) if path.is_file() => Ok(path),
            _ => Err(name.error(format!("solution/ holds no file `{}`", snippet(name.text()?, 100)))),
        }
    }

    pub(super) fn model(&self) -> Result<Arc<OwnProgram>> {
        for (name, stated) in &self.entries {
            if cms::required(stated, &["verdict"])?.text()? == MODEL {
                return Ok(cms::model_solution(self.file(name)?));
            }
        }
        bail!("{} names no `{MODEL}`, and only that can give the answers", self.root.shown(&self.path))
    }

    /// A file of `solution/` that is not listed is an example too, with nothing expected of it.
    pub(super) fn examples(&self, subtasks: &[Subtask]) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        for (name, stated) in &self.entries {
            examples.push(Example {
                expectation: Some(expectation(stated, subtasks)?),
                ..Example::new(self.file(name)?)
            });
        }
        let mut others = cms::files_in(self.root, &self.root.join("solution"))?;
        others.retain(|path| {
            cms::may_be_program(path) && examples.iter().all(|listed| name_of(&listed.path) != name_of(path))
        });
        examples.extend(others.into_iter().map(Example::new));
        Ok(examples)
    }
}

fn expectation(stated: &Yaml, subtasks: &[Subtask]) -> Result<Expectation> {
    let verdict = cms::required(stated, &["verdict"])?;
    let usual = verdict.choice(&RESULTS)?;
    let exceptions = stated.get("except")?.map_or(Ok(&[][..]), Yaml::entries)?;
    let mut rules = Vec::new();
    let mut words = vec![verdict.text()?];
    let mut others: Vec<&Subtask> = subtasks.iter().collect();
    for (name, result) in exceptions {
        let wanted = name.text()?;
        let Some(subtask) = subtasks.iter().find(|subtask| subtask.name == wanted) else {
            return Err(name.error(format!("there is no subtask `{}`", snippet(wanted, 60))));
        };
        others.retain(|other| other.name != wanted);
        rules.extend(result.choice(&RESULTS)?.rules(Some(wanted), subtask.points));
        words.push(result.text()?);
    }
    if exceptions.is_empty() && usual != SubtaskResult::Full {
        rules = rules_as_a_whole(usual, subtasks);
    } else {
        // Juries often omit that a wrong solution passes the samples, so a subtask with no points is skipped.
        for subtask in others.into_iter().filter(|other| usual == SubtaskResult::Full || other.points > 0.0) {
            rules.extend(usual.rules(Some(&subtask.name), subtask.points));
        }
    }
    Ok(Expectation { expected: first_failure(&words), rules })
}

/// The solutions of an exported task, which has a folder for each verdict and no list of exceptions. Nothing is
/// expected of those in a folder of another name.
pub(super) fn in_verdict_folders(root: &Root, subtasks: &[Subtask]) -> Result<Vec<Example>> {
    let folder = &root.join("solutions");
    let has_model = !cms::files_in(root, &folder.join(MODEL))?.is_empty();
    let mut inner = if folder.is_dir() { root.entries(folder)? } else { Vec::new() };
    inner.retain(|path| path.is_dir());
    inner.sort_by_key(|path| name_of(path) != MODEL);
    let mut examples = Vec::new();
    for verdict_folder in inner {
        let word = name_of(&verdict_folder);
        let expectation = if word == "correct" && has_model {
            // Solutions that are right on some subtasks only are here too, so any score will do.
            Some(Expectation { expected: Expected::Named("anything".into()), rules: vec![Rule::default()] })
        } else {
            let mut known = RESULTS.into_iter().chain([("partial", SubtaskResult::Partial)]);
            known.find(|(own, _)| *own == word).map(|(_, result)| Expectation {
                expected: first_failure(&[&word]),
                rules: rules_as_a_whole(result, subtasks),
            })
        };
        for path in cms::files_in(root, &verdict_folder)?.into_iter().filter(|path| cms::may_be_program(path))
        {
            examples.push(Example { expectation: expectation.clone(), ..Example::new(path) });
        }
    }
    Ok(examples)
}

/// Juries give a label to a solution as a whole, also if it passes the easy subtasks.
fn rules_as_a_whole(result: SubtaskResult, subtasks: &[Subtask]) -> Vec<Rule> {
    let whole = if result == SubtaskResult::Partial { SubtaskResult::NotFull } else { result };
    whole.rules(None, cms::total_points(subtasks))
}

fn first_failure(verdicts: &[&str]) -> Expected {
    match verdicts.iter().find(|word| ![MODEL, "correct"].contains(word)) {
        Some(&word) => Expected::Named(word.into()),
        None => Verdict::Ac.into(),
    }
}
