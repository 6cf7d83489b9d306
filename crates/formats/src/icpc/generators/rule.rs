//! What one entry says about a test: a command, files to copy, or the contents themselves.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use orak_files::Root;
use orak_model::text::snippet;

use super::super::config::{PackageConfig, note_unknown_keys};
use super::super::constants::python_spelling;
use super::command::{GeneratorCommand, TEST_STEM};
use super::solutions::Solutions;
use crate::yaml::{RepeatedKeys, Yaml};
use crate::{GeneratorCall, Origin, OwnProgram, TaskKind, Test, path_in_package};

/// A map with any of these keys is a test. `input`, `hint` and `desc` are from older versions.
#[rustfmt::skip]
const TEST_KEYS: &[&str] = &[
    "generate", "copy", "count", "match", "in", "ans", "out", "interaction", "yaml", "in.statement", "ans.statement",
    "in.download", "ans.download", "input", "hint", "desc",
];
/// A test and a folder may both have these.
pub(super) const COMMON_KEYS: &[&str] = &["solution", "random_salt", "retries", "visualizer", "type"];
const MOST_TRIES: f64 = 10_000.0;

pub(super) fn is_test(entry: &Yaml) -> bool {
    let is_test_key = |(key, _): &(Yaml, Yaml)| key.text().is_ok_and(|key| TEST_KEYS.contains(&key));
    !entry.is_map() || entry.entries().unwrap_or_default().iter().any(is_test_key)
}

/// The value of a key in a test's entry. An entry that is only a command has no keys.
pub(super) fn key_of<'a>(entry: &'a Yaml, key: &str) -> Result<Option<&'a Yaml>> {
    if entry.is_map() { entry.get(key) } else { Ok(None) }
}

/// What a test or a folder takes over from the folders around it.
#[derive(Clone)]
pub(super) struct Inherited<'a> {
    /// `None` if no folder says, and a null value if one says that there is no solution.
    solution: Option<&'a Yaml>,
    salt: &'a str,
    tries: u32,
}

impl<'a> Inherited<'a> {
    pub(super) const AT_THE_TOP: Self = Self { solution: None, salt: "", tries: 1 };

    pub(super) fn under(&self, entry: &'a Yaml) -> Result<Self> {
        let mut own = self.clone();
        if !entry.is_map() {
            return Ok(own);
        }
        own.solution = entry.stated("solution")?.or(own.solution);
        // BAPCtools passes over a salt that is not a string, and the seeds must be the same.
        if let Some(salt) = entry.get("random_salt")?
            && python_spelling(salt).is_none()
        {
            own.salt = salt.text()?;
        }
        if let Some(retries) = entry.get("retries")? {
            if !(1.0..=MOST_TRIES).contains(&retries.number()?) {
                return Err(retries.error(format!("`retries` must be from 1 to {MOST_TRIES}")));
            }
            own.tries = retries.number()? as u32;
        }
        Ok(own)
    }
}

pub(super) struct TestRule {
    /// A test of which only the files, and the ways to make them, are filled in.
    pub(super) files: Test,
    /// What would be its own YAML file.
    pub(super) settings: Option<Yaml>,
}

impl TestRule {
    /// A sample may be for the statement only.
    pub(super) fn has_input(&self) -> bool {
        self.files.input.is_some() || !self.files.making.input.is_empty()
    }

    /// For each of the test's files: its extension, its path, and the ways to make it.
    fn slots(&mut self) -> [(&'static str, &mut Option<PathBuf>, &mut Vec<Origin>); 3] {
        let Test { input, answer, sample_dialogue, making, .. } = &mut self.files;
        [
            ("in", input, &mut making.input),
            ("ans", answer, &mut making.answer),
            ("interaction", sample_dialogue, &mut making.dialogue),
        ]
    }
}

pub(super) struct RuleReader<'a> {
    root: &'a Root,
    config: &'a PackageConfig,
    /// The generators that are made of several files.
    composed: Option<&'a Yaml>,
    solutions: Solutions,
}

impl<'a> RuleReader<'a> {
    pub(super) fn new(root: &'a Root, config: &'a PackageConfig, top: &'a Yaml) -> Result<Self> {
        Ok(Self { root, config, composed: top.get("generators")?, solutions: Solutions::read(root) })
    }

    /// Later steps replace the files of earlier ones: the generator's, the copied, and the given.
    pub(super) fn read(
        &self,
        name: &str,
        entry: &Yaml,
        count: Option<i64>,
        inherited: &Inherited<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<TestRule> {
        let mut rule = TestRule { files: Test::default(), settings: None };
        if entry.is_map() {
            note_unknown_keys(entry, &[TEST_KEYS, COMMON_KEYS].concat(), warnings)?;
        }
        let short_form = if entry.is_map() { entry.get("input")? } else { Some(entry) };
        match short_form {
            // In older versions, an entry with no value stands for a test that is in `data` already.
            Some(value) if value.is_null() => self.copy(&format!("../data/{name}"), value, &mut rule)?,
            Some(value) => match value.text()?.strip_suffix(".in") {
                Some(stem) => self.copy(stem, value, &mut rule)?,
                None => self.generate(value, count, inherited, &mut rule.files)?,
            },
            None => {}
        }
        if let Some(command) = key_of(entry, "generate")? {
            self.generate(command, count, inherited, &mut rule.files)?;
        }
        if let Some(stem) = key_of(entry, "copy")? {
            self.copy(stem.text()?, stem, &mut rule)?;
        }
        if entry.is_map() {
            take_given(entry, &mut rule)?;
        }
        if !rule.has_input() && !name.starts_with("sample/") {
            return Err(entry.error(format!(
                "the test `{name}` has no input: it needs `generate`, `in`, or `copy` with an .in file"
            )));
        }
        if name.starts_with("invalid_input") {
            rule.files.making.answer.clear();
        } else if rule.has_input() {
            self.complete_answer(entry, inherited, &mut rule.files)?;
        }
        Ok(rule)
    }

    fn generate(
        &self,
        command: &Yaml,
        count: Option<i64>,
        inherited: &Inherited<'_>,
        test: &mut Test,
    ) -> Result<()> {
        let text = self.config.constants.expand(command.text()?).map_err(|error| command.error(error))?;
        let GeneratorCommand { name, arguments, retries } =
            GeneratorCommand::parse(&text, count, inherited.salt, inherited.tries)
                .map_err(|error| command.error(error))?;
        let [input, answer, settings] =
            ["in", "ans", "yaml"].map(|extension| format!("{TEST_STEM}.{extension}"));
        let call = Arc::new(GeneratorCall {
            retries,
            files: vec![input.clone(), answer.clone()],
            input_file: Some(input.clone()),
            settings_file: Some(settings),
            ..GeneratorCall::new(self.generator(&name, command)?, arguments)
        });
        test.making.input = vec![Origin::Written(call.clone(), input), Origin::Printed(call.clone())];
        test.making.answer = vec![Origin::Written(call, answer)];
        Ok(())
    }

    fn generator(&self, name: &str, command: &Yaml) -> Result<Arc<OwnProgram>> {
        let listed = self.composed.map(|composed| composed.get(name)).transpose()?.flatten();
        let Some([first, others @ ..]) = listed.map(Yaml::items) else {
            return Ok(OwnProgram::new(self.existing(&format!("generators/{name}"), command)?).into());
        };
        let file = |name: &Yaml| self.existing(&format!("generators/{}", name.text()?), name);
        let program = OwnProgram::new(file(first)?);
        Ok(OwnProgram { companions: others.iter().map(file).collect::<Result<_>>()?, ..program }.into())
    }

    fn place(&self, relative: &str, stated_at: &Yaml) -> Result<PathBuf> {
        let place = path_in_package(self.root, relative);
        place.ok_or_else(|| stated_at.error(format!("`{}` leads out of the package", snippet(relative, 200))))
    }

    fn existing(&self, relative: &str, stated_at: &Yaml) -> Result<PathBuf> {
        let path = self.place(relative, stated_at)?;
        if !path.exists() {
            return Err(stated_at.error(format!("the package has no `{}`", snippet(relative, 200))));
        }
        Ok(path)
    }

    /// Takes each file that has this stem, which is relative to `generators`.
    fn copy(&self, stem: &str, stated_at: &Yaml, rule: &mut TestRule) -> Result<()> {
        let file = |extension: &str| -> Result<Option<PathBuf>> {
            Ok(Some(self.place(&format!("generators/{stem}.{extension}"), stated_at)?)
                .filter(|path| path.is_file()))
        };
        let mut has_any = file("in.statement")?.is_some();
        for (extension, place, origins) in rule.slots() {
            if let Some(path) = file(extension)? {
                *place = Some(path);
                origins.clear();
                has_any = true;
            }
        }
        if let Some(path) = file("yaml")? {
            rule.settings = Some(Yaml::read(self.root, &path)?);
            has_any = true;
        }
        if !has_any && !rule.has_input() {
            let input = self.place(&format!("generators/{stem}.in"), stated_at)?;
            return Err(stated_at.error(format!("there is no file {}", self.root.shown(&input))));
        }
        Ok(())
    }

    /// Adds the way to an answer for when nothing else gives one.
    fn complete_answer(&self, entry: &Yaml, inherited: &Inherited<'_>, test: &mut Test) -> Result<()> {
        if test.answer.is_some() || matches!(test.making.answer[..], [Origin::Given(_)]) {
            return Ok(());
        }
        if self.config.kind != TaskKind::Batch || self.config.is_multi_pass {
            test.making.answer.push(Origin::Given(Arc::new([])));
        } else if !self.config.answer_is_output {
            if test.making.answer.is_empty() {
                return Err(entry
                    .error("the test has no `ans`, and with `ans_is_output: false` no solution gives one"));
            }
        } else if let Some(solution) = self.solution(inherited)? {
            test.making.answer.push(Origin::Solved(solution));
        } else if test.making.answer.is_empty() {
            return Err(entry.error("the test has no `ans`, and there is no `solution` to give one"));
        }
        Ok(())
    }

    fn solution(&self, inherited: &Inherited<'_>) -> Result<Option<Arc<OwnProgram>>> {
        let path = match inherited.solution {
            Some(stated) if stated.is_null() => None,
            Some(stated) => Some(self.existing(stated.text()?.trim().trim_start_matches('/'), stated)?),
            None => self.solutions.usual(self.root)?,
        };
        Ok(path.map(|path| self.solutions.program_at(&path).into()))
    }
}

/// Takes the files whose contents stand in the entry.
fn take_given(entry: &Yaml, rule: &mut TestRule) -> Result<()> {
    for (key, place, origins) in rule.slots() {
        if let Some(text) = entry.read_key(key, Yaml::text)? {
            let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            *place = None;
            *origins = vec![Origin::Given([text, ending].concat().into_bytes().into())];
        }
    }
    match entry.get("yaml")? {
        Some(map) if map.is_map() => rule.settings = Some(map.clone()),
        Some(text) => {
            rule.settings =
                Some(Yaml::parse(&format!("{}: `yaml`", text.place()), text.text()?, RepeatedKeys::LastWins)?)
        }
        None => {}
    }
    Ok(())
}
