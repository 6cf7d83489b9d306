//! From a problem's files to a [`Task`], with one loader for each format. It can start no process.
//!
//! The entry points are [`load_package`], [`BareInteractor::load`] and [`PlainTests::load`].

pub mod archive;
mod bare;
mod cms;
mod codejam;
pub mod convention;
mod default_validator;
mod foreign;
mod icpc;
#[cfg(test)]
mod ioi_tests;
mod own_judge;
mod plain;
mod plain_rules;
mod polygon;
mod sample_grader;
mod stray_tests;
mod task;
mod task_maker;
mod test_folder;
mod test_names;
mod testing_tool;
mod tps;
mod yaml;

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use orak_files::{Root, normalised};
use orak_model::Wiring;

pub use self::archive::is_zip;
pub use self::bare::BareInteractor;
pub use self::convention::{Convention, TesterCall};
pub use self::default_validator::CompareFlags;
use self::foreign::ForeignFormat;
pub use self::foreign::unknown_layout;
pub use self::own_judge::VerdictFlags;
pub use self::plain::PlainTests;
pub use self::plain_rules::{Layout, PlainRules};
pub use self::sample_grader::SampleGrader;
pub use self::task::{
    Communication, Constants, DIALOGUE_LIMIT_MIB, Example, FolderScript, Frame, GeneratorCall, Group,
    Harness, IncludedFile, InputChecks, InputValidatorCall, Making, Member, Origin, OwnProgram, Reseeding,
    Script, Task, TaskKind, Terms, Test, TimeDerivation, TimeLimit, TimeMargins, Trial, ValidatorArguments,
    ValidatorSource, guessed_sets, test_set_group,
};

/// A zip in a suite is taken for a problem if one of these files is at its top, or in a folder there.
const MARKS_IN_ZIP: [&str; 6] =
    ["problem.yaml", "domjudge-problem.ini", "problem.xml", "problem.json", "task.yaml", "task.yaml.orig"];

/// How many folders of a zip may lie above its package.
const DEEPEST_PACKAGE: usize = 3;

/// Whether a folder or a zip is a problem, though perhaps in a format that [`load_package`] refuses.
pub fn is_package(path: &Path) -> bool {
    if is_zip(path) {
        return archive::top_files(path).iter().any(|name| MARKS_IN_ZIP.contains(&name.as_str()));
    }
    icpc::is_package(path)
        || polygon::is_package(path)
        || tps::is_package(path)
        || tps::exported::is_package(path)
        || task_maker::is_package(path)
        || ForeignFormat::of(path).is_some()
}

/// How far a loader has got.
pub enum Loaded {
    Task(Box<Task>),
    /// The caller is to run this, and to load the package again with what it made.
    Needs(Script),
}

/// What the user says about a communication task whose package omits it.
#[derive(Clone, Copy, Default)]
pub struct Supplied {
    pub processes: Option<usize>,
    pub wiring: Option<Wiring>,
}

impl Supplied {
    /// For a problem that has no use for either.
    pub fn refuse(self) -> Result<()> {
        ensure!(self.processes.is_none(), "--processes is only for a communication task in a CMS export");
        ensure!(
            self.wiring.is_none(),
            "--user-io is only for a communication task of TPS, or in a CMS export"
        );
        Ok(())
    }
}

/// `test_sets` are for an interactive problem of the Code Jam archive. `made` is what the package's script made.
///
/// Afterwards, `root` is the package's own, with whatever else belongs to it.
pub fn load_package(
    root: &mut Root,
    test_sets: &[String],
    supplied: Supplied,
    made: Option<&Path>,
) -> Result<Loaded> {
    *root = root.at(&package_in(root)?);
    if !tps::is_package(root) && !tps::exported::is_package(root) {
        supplied.refuse()?;
    }
    let is_code_jam = codejam::is_interactive_problem(root);
    ensure!(
        is_code_jam || test_sets.is_empty(),
        "--test-set is for an interactive Code Jam problem, which {} is not",
        root.shown(root)
    );
    let foreign = ForeignFormat::of(root);
    let mut loaded = if is_code_jam {
        Loaded::Task(codejam::load_interactive(root, test_sets)?.into())
    } else if icpc::is_package(root) && !foreign.is_some_and(ForeignFormat::looks_like_icpc) {
        icpc::load(root, made)?
    } else if polygon::is_package(root) {
        Loaded::Task(polygon::load(root)?.into())
    } else if tps::is_package(root) {
        tps::load(root, supplied, made)?
    } else if tps::exported::is_package(root) {
        Loaded::Task(tps::exported::load(root, supplied)?.into())
    } else if task_maker::is_package(root) {
        Loaded::Task(task_maker::load(root)?.into())
    } else {
        return Err(foreign.map_or_else(|| unknown_layout(root), |format| format.refusal(root)));
    };
    if let Loaded::Task(task) = &mut loaded {
        task.terms.root = root.clone();
        task.testing_tool = testing_tool::find(root, task);
    }
    Ok(loaded)
}

/// The folder itself or, in a zip that has notes beside it, the only package further down.
fn package_in(root: &Root) -> Result<PathBuf> {
    let mut level = vec![root.to_path_buf()];
    for _ in 0..=DEEPEST_PACKAGE {
        let packages: Vec<&PathBuf> = level.iter().filter(|path| is_package(path)).collect();
        match packages[..] {
            [] => {}
            [only] if only.is_dir() => return Ok(only.clone()),
            _ => bail!("{} holds a set of problems: unpack it, and name one of them", root.shown(root)),
        }
        let mut next = Vec::new();
        for folder in level.iter().filter(|path| path.is_dir()) {
            next.extend(root.entries(folder)?.into_iter().filter(|path| !path.is_symlink()));
        }
        level = next;
    }
    Ok(root.to_path_buf())
}

/// Where a path that a package states leads. `None` if that is outside it. The file need not exist.
pub fn path_in_package(root: &Root, stated: &str) -> Option<PathBuf> {
    let mut depth = 0_usize;
    for part in Path::new(stated).components() {
        match part {
            Component::Normal(_) => depth += 1,
            Component::CurDir => {}
            Component::ParentDir if depth > 0 => depth -= 1,
            _ => return None,
        }
    }
    let place = normalised(&root.join(stated));
    (!root.is_left_by(&place)).then_some(place)
}

/// The words of a command, by a shell's rules for quotes. `None` if those do not pair up.
fn split_command(command: &str) -> Option<Vec<String>> {
    // shlex takes a `#` for the start of a comment. No argument can hold a NUL, so that hides it.
    let words = shlex::split(&command.replace('#', "\0"))?;
    Some(words.into_iter().map(|word| word.replace('\0', "#")).collect())
}
