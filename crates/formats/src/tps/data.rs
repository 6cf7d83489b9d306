//! `gen/data`, which lists the tests: a line for each, below the subtask or the testset that it belongs to.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use orak_files::{Root, name_of};
use orak_model::text::snippet;

use crate::cms::{self, MOST_SUBTASKS, MOST_TESTS};
use crate::{Frame, GeneratorCall, Origin, OwnProgram, Test, path_in_package, split_command, stray_tests};

/// A task that has this makes its `gen/data` from it, so the script is the one to go by.
pub(super) const SCRIPT: &str = "gen/data.py";
const LARGEST_FILE_MIB: u64 = 16;

pub(super) struct TestListing {
    /// The file that holds it, or prints it.
    pub(super) path: PathBuf,
    pub(super) tests: Vec<Test>,
    pub(super) testsets: Vec<Testset>,
    /// Every word of its tests' lines. A generator may be given a file's name too.
    words: BTreeSet<String>,
}

impl TestListing {
    /// About the typed tests that it does not name, and those that it would not write into `tests/`.
    pub(super) fn warnings_of_strays(&self, root: &Root) -> Result<Vec<String>> {
        let named: BTreeSet<String> = self.words.iter().map(|word| name_of(word.as_ref())).collect();
        let typed = stray_tests::warning(root, &root.join("gen/manual"), |file| !named.contains(file))?;
        let tests: BTreeSet<&str> = self.tests.iter().map(|test| &*test.name).collect();
        Ok(typed
            .into_iter()
            .chain(stray_tests::in_tests_folder(root, |name| tests.contains(name))?)
            .collect())
    }
}

pub(super) struct Testset {
    pub(super) name: String,
    /// Any other is there only to be included.
    pub(super) is_subtask: bool,
    /// Places in the list of all tests.
    pub(super) tests: BTreeSet<usize>,
}

struct GenDataReader<'a> {
    root: &'a Root,
    comparison: &'a [&'a str],
    frame: Arc<Frame>,
    generators: HashMap<String, Arc<OwnProgram>>,
    listing: TestListing,
    /// How the current testset's tests are named, and how many it has of its own.
    prefix: String,
    own_tests: usize,
}

/// `printed` is the file with the output of the task's script, if it has one.
pub(super) fn read(root: &Root, printed: Option<&Path>, comparison: &[&str]) -> Result<TestListing> {
    let path = root.join(if printed.is_some() { SCRIPT } else { "gen/data" });
    let text = root.read_text(printed.unwrap_or(&path), LARGEST_FILE_MIB)?;
    let source =
        if printed.is_some() { format!("the output of {}", root.shown(&path)) } else { root.shown(&path) };
    let optional = |name: &str| {
        let path = root.join("gen").join(name);
        if path.exists() { root.read_at_most(&path, 1) } else { Ok(Vec::new()) }
    };
    let mut reader = GenDataReader {
        root,
        comparison,
        frame: Arc::new(Frame { header: optional("input.header")?, footer: optional("input.footer")? }),
        generators: HashMap::new(),
        listing: TestListing { path, tests: Vec::new(), testsets: Vec::new(), words: BTreeSet::new() },
        prefix: String::new(),
        own_tests: 0,
    };
    cms::read_lines(&source, &text, |line| reader.read_line(line))?;
    Ok(reader.listing)
}

impl GenDataReader<'_> {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [] => Ok(()),
            [first, ..] if first.starts_with('#') => Ok(()),
            [command @ ("@subtask" | "@testset"), name, ..] => {
                self.start_testset(name, command == "@subtask")
            }
            ["@subtask" | "@testset"] => bail!("the name is missing"),
            ["@include", ref names @ ..] => names.iter().try_for_each(|name| self.include(name)),
            [command, ..] if command.starts_with('@') => bail!("`{}` is not a command", snippet(command, 40)),
            _ => self.add_test(line),
        }
    }

    /// As in TPS, a subtask's tests are named by its number, and a testset's by its name.
    fn start_testset(&mut self, name: &str, is_subtask: bool) -> Result<()> {
        let name = cms::plain_name(name)?;
        let testsets = &mut self.listing.testsets;
        ensure!(testsets.iter().all(|known| known.name != name), "`{name}` is defined twice");
        ensure!(testsets.len() < MOST_SUBTASKS, "there are more than {MOST_SUBTASKS} subtasks and testsets");
        let number = testsets.iter().filter(|known| known.is_subtask).count();
        ensure!(is_subtask || name.parse::<usize>().is_err(), "a testset cannot be named by a number");
        self.prefix = if is_subtask { number.to_string() } else { name.clone() };
        self.own_tests = 0;
        testsets.push(Testset { name, is_subtask, tests: BTreeSet::new() });
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Testset> {
        self.listing.testsets.last_mut().context("an `@subtask` or an `@testset` must come first")
    }

    fn include(&mut self, name: &str) -> Result<()> {
        let Some(included) = self.listing.testsets.iter().find(|known| known.name == name) else {
            bail!("no earlier subtask or testset is called `{}`", snippet(name, 60));
        };
        let tests = included.tests.clone();
        self.current()?.tests.extend(tests);
        Ok(())
    }

    fn add_test(&mut self, line: &str) -> Result<()> {
        let place = self.listing.tests.len();
        ensure!(place < MOST_TESTS, "there are more than {MOST_TESTS} tests");
        self.current()?.tests.insert(place);
        self.own_tests += 1;
        let mut test = cms::blank_test(format!("{}-{:02}", self.prefix, self.own_tests), self.comparison);
        test.making.input.push(Origin::Framed(self.origin(line)?.into(), self.frame.clone()));
        self.listing.tests.push(test);
        Ok(())
    }

    fn origin(&mut self, line: &str) -> Result<Origin> {
        let words = split_command(line).context("the quotes do not pair up")?;
        self.listing.words.extend(words.iter().cloned());
        let Some((command, arguments)) = words.split_first() else { bail!("the generator is missing") };
        let file = match (command.as_str(), arguments) {
            ("manual", [name]) => format!("manual/{name}"),
            ("copy", [name]) => name.clone(),
            ("manual" | "copy", _) => bail!("`{command}` takes one file"),
            _ => {
                let call = GeneratorCall::new(self.generator(command)?, arguments.into());
                return Ok(Origin::Printed(call.into()));
            }
        };
        let path = self.in_gen_folder(&file)?;
        ensure!(path.is_file(), "{} is missing", self.root.shown(&path));
        Ok(Origin::UnixText(path))
    }

    fn in_gen_folder(&self, stated: &str) -> Result<PathBuf> {
        let path = path_in_package(self.root, &Path::new("gen").join(stated).to_string_lossy());
        path.ok_or_else(|| anyhow!("`{}` leads out of the task", snippet(stated, 100)))
    }

    fn generator(&mut self, name: &str) -> Result<Arc<OwnProgram>> {
        if let Some(known) = self.generators.get(name) {
            return Ok(known.clone());
        }
        let place = self.in_gen_folder(name)?;
        // TPS takes a script before a program that its Makefile builds.
        let sources = ["sh", "py", "cpp"].map(|extension| self.root.join(format!("gen/{name}.{extension}")));
        let mut found = sources.into_iter().find(|path| path.is_file());
        if found.is_none() {
            found = cms::find_program(self.root, &[place.with_file_name("")], &[&name_of(&place)])?;
        }
        let path = found.with_context(|| format!("gen/ holds no generator `{}`", snippet(name, 60)))?;
        Ok(self.generators.entry(name.into()).or_insert(OwnProgram::new(path).into()).clone())
    }
}
