//! An interactor and a folder of tests, with no package around them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::validator::{Protocol, Validator};
use super::{DIALOGUE_LIMIT_MIB, External, Test};
use crate::files::{entries, extension_of, name_of, path_word, read_text, shown, walk};
use crate::limits::Limits;
use crate::problem::ProblemSource;
use crate::program::Workshop;
use crate::station::Station;
use crate::text::{shell_word, snippet};

const LIMITS: Limits = Limits { time_ms: 2000, memory_mib: 1024, output_mib: DIALOGUE_LIMIT_MIB };
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "a", "out", "ok"];
const NOT_TESTS: [&str; 6] = ["md", "yaml", "desc", "interaction", "jsonl", "h"];

#[derive(Clone, Debug)]
pub struct BareInteractor {
    pub interactor: PathBuf,
    pub tests: Option<PathBuf>,
    /// Cases that are one argument each, as Code Jam's test sets are.
    pub test_sets: Vec<String>,
    pub checker: Option<PathBuf>,
    pub protocol: Option<Protocol>,
}

impl BareInteractor {
    pub(crate) fn words(&self) -> Vec<String> {
        let paths = [
            ("--interactor", Some(&self.interactor)),
            ("--tests", self.tests.as_ref()),
            ("--checker", self.checker.as_ref()),
        ];
        let mut words: Vec<String> = paths
            .into_iter()
            .filter_map(|(flag, path)| Some(format!("{flag} {}", path_word(path?))))
            .collect();
        words.extend(self.test_sets.iter().map(|set| format!("--test-set {}", shell_word(set))));
        words.extend(self.protocol.map(|protocol| format!("--protocol {}", protocol.name())));
        words
    }

    /// Goes only by signs that leave no doubt, because exit code 0 means AC in one protocol and JE in another.
    fn detect_protocol(&self, workshop: &Workshop) -> Result<Protocol> {
        let path = std::path::absolute(&self.interactor)?;
        let files = if path.is_dir() { walk(&path)? } else { vec![path.clone()] };
        let mut text = String::new();
        for source in files.iter().filter(|file| workshop.languages.by_extension(file).is_some()) {
            text += &read_text(source, 1)?;
        }
        let includes = |name: &str| {
            text.lines().any(|line| {
                line.trim_start().starts_with('#') && line.contains("include") && line.contains(name)
            })
        };
        if includes("testlib.h") || self.checker.is_some() {
            return Ok(Protocol::Testlib);
        }
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let headers: Vec<PathBuf> = entries(folder)?
            .into_iter()
            .filter(|file| extension_of(file).starts_with('h') && includes(&name_of(file)))
            .collect();
        for header in headers {
            text += &read_text(&header, 1)?;
        }
        let is_about_exits = |line: &&str| {
            ["exit", "return", "ac", "wa"].iter().any(|word| line.to_lowercase().contains(word))
        };
        let mentions = |code: &str| {
            text.lines()
                .filter(is_about_exits)
                .any(|line| line.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == code))
        };
        match (mentions("42") && mentions("43"), self.test_sets.is_empty()) {
            (true, _) => Ok(Protocol::Kattis),
            (false, false) => Ok(Protocol::CodeJam),
            (false, true) => bail!(
                "cannot tell which convention {} follows: set --protocol to testlib, kattis or codejam",
                shown(&self.interactor)
            ),
        }
    }

    fn tests(&self) -> Result<Vec<Test>> {
        let test = |name: String, input, answer, validator_arguments| Test {
            name: name.into(),
            input,
            answer,
            validator_arguments,
            contestant_arguments: Vec::new(),
        };
        let mut tests: Vec<Test> = self
            .test_sets
            .iter()
            .map(|set| test(format!("set{}", snippet(set, 40)), None, None, vec![set.clone()]))
            .collect();
        if let Some(given) = &self.tests {
            let folder = std::path::absolute(given)?;
            let mut inputs = walk(&folder)?;
            let has_in_files = inputs.iter().any(|file| extension_of(file) == "in");
            inputs.retain(|file| match &*extension_of(file) {
                other if has_in_files => other == "in",
                other => !ANSWER_EXTENSIONS.contains(&other) && !NOT_TESTS.contains(&other) && file.is_file(),
            });
            // So that test 2 comes before test 10.
            inputs.sort_by_key(|file| (file.parent().map(Path::to_owned), name_of(file).len()));
            for input in inputs {
                let answer = ANSWER_EXTENSIONS
                    .iter()
                    .map(|extension| input.with_extension(extension))
                    .find(|answer| answer.is_file());
                let name = input.strip_prefix(&folder)?;
                tests.push(test(
                    shown(&if has_in_files { name.with_extension("") } else { name.into() }),
                    Some(input),
                    answer,
                    Vec::new(),
                ));
            }
            ensure!(!tests.is_empty(), "there is no test in {}", shown(given));
        }
        ensure!(!tests.is_empty(), "--interactor needs --tests DIR, or --test-set for a Code Jam tool");
        Ok(tests)
    }
}

impl External {
    pub(crate) fn bare(bare: &BareInteractor, workshop: &Workshop, station: &mut Station) -> Result<Self> {
        for path in [&bare.interactor].into_iter().chain(&bare.checker) {
            path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        }
        let tests = bare.tests()?;
        let protocol = bare.protocol.map_or_else(|| bare.detect_protocol(workshop), Ok)?;
        ensure!(
            bare.checker.is_none() || protocol == Protocol::Testlib,
            "--checker goes with the testlib protocol only"
        );
        let mut problem = Self {
            name: snippet(name_of(&bare.interactor), 100),
            source: ProblemSource::Interactor(bare.clone()),
            limits: LIMITS,
            config: None,
            broken: None,
            is_interactive: true,
            validator: None,
            validator_time: None,
            tests,
        };
        let mut build = |path: &PathBuf| {
            anyhow::Ok(
                problem
                    .build(path, None, workshop, station)?
                    .map(|program| Validator::new(path, program, protocol, None)),
            )
        };
        let mut validator = build(&bare.interactor)?;
        let checker = bare.checker.as_ref().map(build).transpose()?.flatten();
        if let Some(validator) = &mut validator {
            validator.checker = checker.map(Box::new);
        }
        Ok(Self { validator, ..problem })
    }
}
