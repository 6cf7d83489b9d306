//! From the user's name for a problem to its implementation. Only this module knows them all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use orak_builtin::Builtin;
use orak_files::{Root, open_transcript, shown};
use orak_formats::{BareInteractor, Loaded, PlainTests, SampleGrader, Task};
use orak_judge::problem::{Catalog, Facilities, Problem};
use orak_judge::sample::{WrittenSample, is_sample};
use orak_judge::scripted::{GeneratedTask, ScriptedJudge};
use orak_judge::task::{TaskOnInput, TaskRunner, Unpacked, ZipContents, run_script};
use orak_model::scoring::Objective;
use orak_model::transcript::Transcript;

use crate::cph;
use crate::problem_file::ProblemFile;

/// A problem as the user names it.
#[derive(Clone, Debug)]
pub(crate) enum ProblemChoice {
    /// One that orak ships.
    Builtin(Builtin),
    /// A contest's package, as a folder or a zip, whose format is detected.
    Package(PathBuf),
    /// An interactor and its tests, with no package around them.
    Interactor(BareInteractor),
    /// A short judge: a script that makes up each game, and whose random draws orak makes.
    Judge(PathBuf),
    /// A folder of inputs and answers.
    PlainTests(PlainTests),
}

impl ProblemChoice {
    /// What a word of a command line names. A bare id is always the problem. `None`: a submission.
    pub(crate) fn recognise(word: &Path) -> Result<Option<Self>> {
        let number =
            word.to_str().filter(|text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()));
        match number.map(str::parse) {
            Some(Ok(problem)) => Ok(Some(Self::Builtin(problem))),
            _ if orak_formats::is_zip(word) || orak_formats::is_package(word) || is_sample(word) => {
                Ok(Some(Self::Package(word.into())))
            }
            Some(Err(unknown)) if !word.exists() => Err(unknown),
            _ => Ok(None),
        }
    }

    /// Like [`Self::recognise`], where only a problem will do.
    pub(crate) fn require(word: &Path) -> Result<Self> {
        match Self::recognise(word)? {
            Some(source) => Ok(source),
            None if word.is_dir() => Err(orak_formats::unknown_layout(&Root::default().at(word))),
            None => bail!(
                "unknown problem `{}`: give 28697, 31541, 9660, or a package as a folder or a zip",
                shown(word)
            ),
        }
    }

    /// Its package, or its folder of tests.
    pub(crate) fn folder(&self) -> Option<&PathBuf> {
        match self {
            Self::Builtin(_) | Self::Judge(_) => None,
            Self::Package(root) => Some(root),
            Self::Interactor(bare) => bare.tests.as_ref(),
            Self::PlainTests(plain) => plain.folder.as_ref(),
        }
    }

    /// Its programs that the user has named.
    pub(crate) fn programs(&self) -> Vec<&PathBuf> {
        match self {
            Self::Builtin(_) | Self::Package(_) => Vec::new(),
            Self::Judge(script) => vec![script],
            Self::Interactor(bare) => [&bare.interactor].into_iter().chain(&bare.checker).collect(),
            Self::PlainTests(plain) => plain.checker.iter().collect(),
        }
    }

    /// Whether its cases are tests in files, which a generator can replace.
    pub(crate) fn has_tests(&self) -> bool {
        !matches!(self, Self::Builtin(_) | Self::Judge(_))
    }

    /// What is stated beside an interactor or plain tests.
    fn settings(&self, facilities: &Facilities) -> Result<ProblemFile> {
        let programs = self.programs();
        match self.folder().or(programs.first().copied()).or(facilities.options.generator.as_ref()) {
            Some(part) if cph::is_saved_problem(part) => {
                cph::settings(part, !programs.is_empty(), facilities)
            }
            Some(part) => ProblemFile::for_part(part, facilities),
            None => Ok(ProblemFile::default()),
        }
    }

    /// Whether only a generator or `--input` can give it a test.
    pub(crate) fn lacks_tests(&self) -> bool {
        match self {
            Self::Builtin(_) | Self::Judge(_) | Self::Package(_) => false,
            Self::Interactor(bare) => bare.tests.is_none() && bare.test_sets.is_empty(),
            Self::PlainTests(plain) => plain.folder.is_none(),
        }
    }

    /// Reads the problem's files and builds its programs.
    pub(crate) fn open(&self, facilities: &Facilities) -> Result<Arc<dyn Problem>> {
        ensure!(
            facilities.options.test_sets.is_empty() || matches!(self, Self::Package(_)),
            "--test-set goes with --interactor, or with a folder of the Code Jam archive"
        );
        if !matches!(self, Self::Package(path) if !is_sample(path)) {
            facilities.options.supplied.refuse()?;
        }
        let is_source = |file: &Path| facilities.builder.languages.by_extension(file).is_some();
        match self {
            Self::Builtin(builtin) => Ok(builtin.problem()),
            Self::Judge(path) => AllProblems.open_judge(path, &facilities.root, facilities),
            Self::Package(path) if is_sample(path) => {
                Ok(Arc::new(WrittenSample::new(&open_transcript(path)?, path)))
            }
            Self::Package(root) => AllProblems.open_package(root, facilities),
            Self::Interactor(bare) => {
                let tests = bare.tests.as_deref().map(|tests| unpacked(tests, facilities)).transpose()?;
                if let Some(name) = &bare.language {
                    facilities.builder.languages.named(name).context("--interactor-lang")?;
                }
                let task = bare.load(tests.unwrap_or_else(|| facilities.root.clone()), &is_source)?;
                runnable(self.settings(facilities)?.apply(task), facilities)
            }
            Self::PlainTests(plain) => {
                let folder =
                    plain.folder.as_deref().map(|folder| unpacked(folder, facilities)).transpose()?;
                let settings = self.settings(facilities)?;
                let plain = PlainTests { rules: plain.rules.clone().or(settings.rules()?), ..plain.clone() };
                let reference = facilities.options.reference.as_deref();
                let task =
                    plain.load(folder.unwrap_or_else(|| facilities.root.clone()), reference, &is_source)?;
                runnable(settings.apply(task), facilities)
            }
        }
    }
}

/// The root of a folder or, for a zip or what CPH saved, of the folder that it has been unpacked into.
fn unpacked(path: &Path, facilities: &Facilities) -> Result<Root> {
    facilities.builder.private.add(path);
    if cph::is_saved_problem(path) {
        return cph::unpack(path, facilities);
    }
    if !orak_formats::is_zip(path) {
        return Ok(facilities.root.at(path));
    }
    let Unpacked { root, entry, .. } = Unpacked::of(path, ZipContents::Problem, facilities)?;
    facilities.keep_in_cache([entry]);
    Ok(root)
}

fn runnable(mut task: Task, facilities: &Facilities) -> Result<Arc<dyn Problem>> {
    let options = &facilities.options;
    if !options.graders.is_empty() {
        SampleGrader::add_to(&mut task.terms, &options.graders)?;
    }
    if options.minimize {
        task.objective = Some(Objective::UnstatedMin);
    }
    if let Some(input) = &options.selection.input {
        return Ok(Arc::new(TaskOnInput::prepare(task, input, facilities)?));
    }
    if let Some(generator) = &options.generator {
        return Ok(Arc::new(GeneratedTask::prepare(task, generator, facilities)?));
    }
    let must_find_sets = task.must_find_test_sets;
    let mut runner = TaskRunner::prepare(task, facilities)?;
    if must_find_sets {
        runner.find_test_sets(facilities)?;
    }
    let runner = Arc::new(runner);
    runner.try_judge(facilities)?;
    Ok(runner)
}

/// With the limits that are stated beside it.
pub(crate) fn short_judge(path: &Path, suite: &Root, facilities: &Facilities) -> Result<ScriptedJudge> {
    facilities.builder.private.add(path);
    let settings = ProblemFile::for_part(path, facilities)?;
    let mut judge = ScriptedJudge::open(path, suite, facilities)?;
    settings.set_limits(judge.terms_mut());
    Ok(judge)
}

/// The built-in problems, and packages in every format that we read.
pub(crate) struct AllProblems;

impl Catalog for AllProblems {
    fn builtins(&self) -> Vec<Arc<dyn Problem>> {
        Builtin::ALL.map(Builtin::problem).into()
    }

    fn named_in(&self, path: &Path) -> Option<Arc<dyn Problem>> {
        Builtin::named_in(path).map(Builtin::problem)
    }

    fn of_transcript(&self, transcript: &Transcript, path: &Path) -> Result<Option<Arc<dyn Problem>>> {
        Ok(Builtin::of_transcript(transcript, path)?.map(Builtin::problem))
    }

    fn open_judge(&self, path: &Path, suite: &Root, facilities: &Facilities) -> Result<Arc<dyn Problem>> {
        Ok(Arc::new(short_judge(path, suite, facilities)?))
    }

    fn open_package(&self, path: &Path, facilities: &Facilities) -> Result<Arc<dyn Problem>> {
        let options = &facilities.options;
        let mut root = unpacked(path, facilities)?;
        let mut made = None;
        loop {
            match orak_formats::load_package(
                &mut root,
                &options.test_sets,
                options.supplied,
                made.as_deref(),
            )? {
                Loaded::Task(task) => {
                    return runnable(Task { package: Some(path.into()), ..*task }, facilities);
                }
                Loaded::Needs(script) => made = Some(run_script(&script, &root, facilities)?),
            }
        }
    }
}
