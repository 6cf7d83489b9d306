//! An interactor and a folder of tests, with no package around them.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::fence::{self, Access};
use crate::files::{entries, extension_of, name_of, path_word, read_text, shown, walk};
use crate::model::Limits;
use crate::problem::{CommandWords, Terms};
use crate::program::Languages;
use crate::scoring::{Objective, Worth};
use crate::task::{
    DIALOGUE_LIMIT_MIB, Group, InputChecks, Member, Protocol, Task, TaskKind, Test, ValidatorSource,
};
use crate::text::{shell_word, snippet};

const LIMITS: Limits = Limits { time_ms: 2000, memory_mib: 1024, output_mib: DIALOGUE_LIMIT_MIB };
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "a", "out", "ok"];
const NOT_TESTS: [&str; 6] = ["md", "yaml", "desc", "interaction", "jsonl", "h"];

/// An interactor and its tests, with no package around them.
#[derive(Clone, Debug)]
pub struct BareInteractor {
    /// A source, a folder that is one program, or an executable.
    pub interactor: PathBuf,
    /// The folder of its tests.
    pub tests: Option<PathBuf>,
    /// CaseList that are one argument each, as Code Jam's test sets are.
    pub test_sets: Vec<String>,
    /// A testlib checker to run after it has accepted.
    pub checker: Option<PathBuf>,
    /// Its convention. `None` has it detected from the source.
    pub protocol: Option<Protocol>,
}

/// More about a [`BareInteractor`]. Start from the default, which says nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InteractorSettings {
    /// The name of its language, where its extension does not tell.
    pub language: Option<String>,
    /// How often the contestant runs on one test: at most so often if the interactor follows the Kattis
    /// convention, and exactly so often if it follows testlib's. `None` is once.
    pub passes: Option<NonZeroU8>,
}

impl BareInteractor {
    fn words(&self, settings: &InteractorSettings) -> Vec<String> {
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
        words.extend(settings.language.iter().map(|name| format!("--interactor-lang {}", shell_word(name))));
        words.extend(settings.passes.map(|passes| format!("--passes {passes}")));
        words
    }

    /// Goes only by signs that leave no doubt, because exit code 0 means AC in one protocol and JE in another.
    fn detect_protocol(&self, settings: &InteractorSettings, languages: &Languages) -> Result<Protocol> {
        // What the user's flags imply outranks any guess from the source.
        if self.checker.is_some() {
            return Ok(Protocol::Testlib);
        }
        if !self.test_sets.is_empty() {
            return Ok(Protocol::CodeJam);
        }
        let path = std::path::absolute(&self.interactor)?;
        let files = if path.is_dir() { walk(&path)? } else { vec![path.clone()] };
        let mut text = String::new();
        let is_source = |file: &&PathBuf| {
            languages.by_extension(file).is_some() || (settings.language.is_some() && **file == path)
        };
        for source in files.iter().filter(is_source) {
            text += &read_text(source, 1)?;
        }
        let includes = |name: &str| {
            text.lines().any(|line| {
                line.trim_start().starts_with('#') && line.contains("include") && line.contains(name)
            })
        };
        if includes("testlib.h") {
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
        ensure!(
            mentions("42") && mentions("43"),
            "cannot tell which convention {} follows: set --protocol to testlib, kattis or codejam",
            shown(&self.interactor)
        );
        Ok(Protocol::Kattis)
    }

    fn tests(&self, folder: Option<&Path>) -> Result<Group> {
        let mut all = Group::default();
        for set in &self.test_sets {
            let name = format!("set{}", snippet(set, 40)).into();
            let test = Test {
                name,
                validator_arguments: vec![set.clone()],
                worth: Worth::Unstated,
                ..Test::default()
            };
            all.members.push(Member::Test(test.into()));
        }
        if let Some(folder) = folder {
            all.members.extend(tests_in(folder)?.members);
        }
        Ok(all)
    }

    /// `tests` is the folder of its tests, unpacked if they came in a zip.
    /// `languages` tell which files are sources, where the convention must be detected.
    pub(crate) fn load(
        &self,
        tests: Option<&Path>,
        settings: &InteractorSettings,
        languages: &Languages,
    ) -> Result<Task> {
        for path in [&self.interactor].into_iter().chain(&self.checker) {
            path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
        }
        let tests = self.tests(tests)?;
        let protocol = self.protocol.map_or_else(|| self.detect_protocol(settings, languages), Ok)?;
        ensure!(
            self.checker.is_none() || protocol == Protocol::Testlib,
            "--checker goes with the testlib protocol only"
        );
        let most_passes = settings.passes.map_or(1, |passes| passes.get().into());
        ensure!(
            most_passes == 1 || protocol != Protocol::CodeJam,
            "--passes goes with the kattis and testlib protocols only"
        );
        if let Some(name) = &settings.language {
            languages.named(name).context("--interactor-lang")?;
        }
        Ok(Task {
            name: snippet(name_of(&self.interactor), 100),
            command_words: CommandWords { for_run: self.words(settings), for_replay: self.words(settings) },
            terms: Terms::plain(LIMITS),
            kind: TaskKind::Interactive,
            most_passes,
            tests,
            objective: Some(Objective::Unstated),
            grader: None,
            validator: Some(ValidatorSource {
                language: settings.language.clone(),
                ..ValidatorSource::new(self.interactor.clone(), protocol)
            }),
            checker: self.checker.clone().map(|path| ValidatorSource::new(path, protocol)),
            input_checks: InputChecks::default(),
            examples: None,
            warnings: Vec::new(),
        })
    }
}

/// The `.in` files below a folder or, if there are none, all files but answers. Inner folders are groups.
fn tests_in(given: &Path) -> Result<Group> {
    fence::enclose(given, Access::ReadingAndWriting);
    let folder = std::path::absolute(given)?;
    let mut inputs = walk(&folder)?;
    let has_in_files = inputs.iter().any(|file| extension_of(file) == "in");
    inputs.retain(|file| match &*extension_of(file) {
        other if has_in_files => other == "in",
        other => !ANSWER_EXTENSIONS.contains(&other) && !NOT_TESTS.contains(&other) && file.is_file(),
    });
    ensure!(!inputs.is_empty(), "there is no test in {}", shown(given));
    // So that test 2 comes before test 10.
    inputs.sort_by_cached_key(|file| (file.parent().map(Path::to_owned), name_of(file).len()));
    let mut all = Group::default();
    for input in inputs {
        let answer = ANSWER_EXTENSIONS
            .iter()
            .map(|extension| input.with_extension(extension))
            .find(|file| file.is_file());
        let relative = input.strip_prefix(&folder)?;
        let name = shown(&if has_in_files { relative.with_extension("") } else { relative.into() });
        all.append_by_name(Test {
            name: name.into(),
            input: Some(input),
            answer,
            worth: Worth::Unstated,
            ..Test::default()
        });
    }
    Ok(all)
}
