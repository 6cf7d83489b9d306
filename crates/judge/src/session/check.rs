//! `orak check`: a suite or a package, held to its expected verdicts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::entry::{Contestant, Entry};
use super::replay::Rerun;
use super::{Judge, Task};
use crate::files::{entries, extension_of, name_of, normalised, shown, walk};
use crate::package::examples;
use crate::problem::{Builtin, Problem, ProblemSource};
use crate::results::{Expectation, Report, Skipped};
use crate::transcript::Transcript;

const FOLDERS: [(&str, &str); 9] = [
    ("accepted", "AC"),
    ("wrong_answer", "WA"),
    ("time_limit_exceeded", "TLE"),
    ("idleness_limit_exceeded", "ILE"),
    ("memory_limit_exceeded", "MLE"),
    ("output_limit_exceeded", "OLE"),
    ("run_time_error", "RE"),
    ("compile_error", "CE"),
    ("rejected", "rejected"),
];

/// The extensions of files that may lie beside the submissions.
const NOT_SOURCES: [&str; 11] = ["", "md", "txt", "json", "toml", "yaml", "h", "hpp", "in", "ans", "out"];

fn expectation_of(folder: &Path) -> Option<Expectation> {
    FOLDERS.iter().find(|(name, _)| folder.ends_with(name)).map(|(_, expected)| Expectation::of(expected))
}

/// The verdict folder that this name is a slip of the keys away from.
fn near_miss(folder: &Path) -> Option<&'static str> {
    FOLDERS
        .iter()
        .map(|(name, _)| *name)
        .find(|name| strsim::levenshtein(name, &name_of(folder).to_lowercase()) <= 3)
}

fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").exists()
}

#[derive(Default)]
struct Suite {
    packages: Vec<PathBuf>,
    verdict_folders: Vec<(Builtin, PathBuf, Expectation)>,
    transcripts: Vec<PathBuf>,
}

impl Judge {
    pub fn check(&self, folder: &Path) -> Result<Report> {
        let (folder, mut report) = (normalised(folder), Report::new("check", self.options.seed));
        ensure!(
            folder.metadata().with_context(|| format!("cannot read {}", shown(&folder)))?.is_dir(),
            "{} is not a folder",
            shown(&folder)
        );
        let mut suite = Suite::default();
        let itself = name_of(&folder.canonicalize()?).parse().ok();
        self.survey(&folder, itself, &mut suite, &mut report)?;

        let mut tasks = Vec::new();
        for problem in Builtin::ALL
            .into_iter()
            .filter(|problem| suite.verdict_folders.iter().any(|(own, ..)| own == problem))
        {
            let Some(plan) = self.plan(&Problem::Builtin(problem))? else { continue };
            for (_, path, expectation) in suite.verdict_folders.iter().filter(|(own, ..)| *own == problem) {
                let mut sources = Vec::new();
                self.scan(path, &folder.canonicalize()?, &mut sources, &mut report);
                for source in sources {
                    let mut entry =
                        Entry::new(Problem::Builtin(problem), Contestant::File(source.path), plan.clone());
                    entry.expectation = Some(expectation.clone());
                    tasks.push(Task::Live(entry));
                }
            }
        }
        let packages =
            suite.packages.iter().map(|root| self.open(&ProblemSource::Package(root.clone()), true));
        let problems: Arc<[Problem]> = packages.collect::<Result<_>>()?;
        for problem in problems.iter() {
            self.add_examples(problem, &mut tasks, &mut report)?;
        }
        for path in suite.transcripts {
            let in_folder = path.ancestors().take_while(|above| *above != folder).find_map(expectation_of);
            report.passed_over -= usize::from(in_folder.is_some() && report.passed_over > 0);
            let fallback = in_folder.or(Some(Expectation::of("AC")));
            tasks.push(Task::Recorded(Rerun { path, problems: problems.clone(), fallback, in_suite: true }));
        }
        ensure!(
            !tasks.is_empty(),
            "{} is an empty suite: it needs PROBLEM/EXPECTED/submission files, transcripts or a package",
            shown(&folder)
        );
        self.work(report, &tasks)
    }

    /// Sorts out what is in a folder of the suite. No source may lie where it would not be checked.
    fn survey(
        &self,
        folder: &Path,
        problem: Option<Builtin>,
        suite: &mut Suite,
        report: &mut Report,
    ) -> Result<()> {
        if is_package(folder) {
            suite.packages.push(folder.into());
            return Ok(());
        }
        for path in entries(folder)?.iter().map(|path| normalised(path)) {
            if !path.is_dir() || path.is_symlink() {
                if self.workshop.languages.by_extension(&path).is_some() {
                    let names = FOLDERS.map(|(name, _)| name).join(", ");
                    bail!(
                        "{} would not be checked: a submission goes in PROBLEM/EXPECTED/, where PROBLEM \
                         is 28697, 31541 or 9660 and EXPECTED one of {names}",
                        shown(&path)
                    );
                }
                match Transcript::is_named_like_one(&path) {
                    true => suite.transcripts.push(path),
                    false => report.passed_over += 1,
                }
                continue;
            }
            match (problem, expectation_of(&path), near_miss(&path)) {
                (Some(problem), Some(expectation), _) => {
                    for file in walk(&path)? {
                        if Transcript::is_named_like_one(&file) {
                            suite.transcripts.push(file);
                        } else if self.workshop.languages.by_extension(&file).is_none()
                            && !NOT_SOURCES.contains(&&*extension_of(&file))
                        {
                            bail!(
                                "{} would not be checked: orak has no recipe for its language; add one in orak.toml",
                                shown(&file)
                            );
                        }
                    }
                    suite.verdict_folders.push((problem, path, expectation));
                }
                (Some(_), None, Some(meant)) => {
                    bail!("{}: no such verdict; did you mean `{meant}`?", shown(&path))
                }
                (Some(_), None, None) => self.survey(&path, None, suite, report)?,
                (None, ..) => self.survey(&path, name_of(&path).parse().ok(), suite, report)?,
            }
        }
        Ok(())
    }

    fn add_examples(&self, problem: &Problem, tasks: &mut Vec<Task>, report: &mut Report) -> Result<()> {
        let (Some(plan), Some((root, config))) =
            (self.plan(problem)?, problem.package_root().zip(problem.config()))
        else {
            return Ok(());
        };
        for example in examples(root, config)? {
            if example.expectation.is_none() {
                let reason = "neither its folder nor submissions.yaml says what verdict it should get".into();
                report.skipped.push(Skipped { submission: shown(&example.path), reason, is_error: false });
                continue;
            }
            let mut entry = Entry::example(problem, &example, &plan);
            entry.expectation = example.expectation;
            tasks.push(Task::Live(entry));
        }
        Ok(())
    }
}
