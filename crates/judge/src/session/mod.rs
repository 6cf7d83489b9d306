//! One command from start to finish: finding the submissions, judging them side by side, and
//! gathering the report.

mod check;
mod discover;
mod doctor;
mod entry;
mod explore;
mod hints;
mod options;
mod problems;
mod replay;
mod run;
mod sitting;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};

pub use self::doctor::Diagnosis;
use self::entry::Entry;
pub use self::options::{Contestants, Options, Selection};
use self::replay::Rerun;
use crate::files::{check_writable, fingerprint, setting, shown};
use crate::interrupt::{self, Interrupted};
use crate::program::{Languages, NoRecipe, Workshop};
use crate::results::{Outcome, Report, Sandbox, Skipped};
use crate::station::{Station, Stations, locked};
use crate::text::printable;
use crate::verdict::Verdict;

const CONFIG: &str = "orak.toml";

pub struct Judge {
    options: Options,
    workshop: Workshop,
    stations: Stations,
    sandbox: OnceLock<Sandbox>,
    warnings: Mutex<Vec<String>>,
    errors: Mutex<Vec<String>>,
    done: AtomicUsize,
    planned: AtomicUsize,
}

/// One line of the scoreboard, still to be worked out.
enum Task {
    Live(Entry),
    Recorded(Rerun),
}

impl Judge {
    /// `strangers` are the paths that hold other people's files. No `orak.toml` is read from inside them.
    pub fn new(options: Options, strangers: &[PathBuf]) -> Result<Self> {
        // With the usual limit, all but the widest runs work anyway.
        let _ = orak_sandbox::raise_file_limit();
        let stations = Stations::new(options.jobs, !options.no_sandbox)?;
        if options.warm_up {
            stations.warm_up();
        }
        let mut warnings = Vec::new();
        let users = setting("XDG_CONFIG_HOME")
            .or_else(|| Some(setting("HOME")?.join(".config")))
            .map(|folder| folder.join("orak").join(CONFIG));
        let mut local = Some(PathBuf::from(CONFIG)).filter(|path| options.config.is_none() && path.is_file());
        let here = Path::new(".").canonicalize().unwrap_or_default();
        if local.is_some()
            && strangers.iter().any(|path| path.canonicalize().is_ok_and(|folder| here.starts_with(folder)))
        {
            warnings.push(format!(
                "{CONFIG} lies among the submissions, so it was not read; if it is yours, pass \
                 --config {CONFIG}"
            ));
            local = None;
        }
        let configs: Vec<PathBuf> = users
            .filter(|path| path.is_file())
            .into_iter()
            .chain(local)
            .chain(options.config.clone())
            .collect();
        let languages = Languages::load(&configs)?;
        options.language.as_deref().map(|name| languages.named(name)).transpose()?;
        let readable =
            |path: &PathBuf| path.canonicalize().with_context(|| format!("--allow-read {}", shown(path)));
        let workshop =
            Workshop::new(languages, options.allow_read.iter().map(readable).collect::<Result<_>>()?);
        if let Some(folder) = &options.record {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot write {}", shown(folder)))?;
            check_writable(&folder.join("transcript.jsonl"))?;
        }
        let (sandbox, errors, done, planned) = Default::default();
        Ok(Self { options, workshop, stations, sandbox, warnings: warnings.into(), errors, done, planned })
    }

    /// Cases done, and cases planned if that can be known.
    pub fn progress(&self) -> (usize, Option<usize>) {
        (self.done.load(Relaxed), Some(self.planned.load(Relaxed)).filter(|&planned| planned > 0))
    }

    fn warn(&self, warning: String) {
        add_once(&self.warnings, warning);
    }

    /// Finds out what the host can enforce, and refuses strangers' programs if that is not enough.
    fn enter_sandbox(&self, station: &mut Station, for_strangers: bool) -> Result<()> {
        let protections = station.contestant()?.protections();
        let sandbox = self.sandbox.get_or_init(|| Sandbox::new(!self.options.no_sandbox, protections));
        if sandbox.enabled && !sandbox.confined {
            let lack = if sandbox.landlock == 0 {
                "Landlock, which needs Linux 5.13 and must be enabled"
            } else {
                "seccomp"
            };
            ensure!(
                !for_strangers,
                "this host cannot confine a program: it has no {lack}. If you trust the \
                 program, pass --sandbox off"
            );
            self.warn(format!(
                "this host has no {lack}, so only the reference solvers run, and they are not confined"
            ));
        }
        Ok(())
    }

    /// Works through the tasks and completes `report`.
    fn work(&self, mut report: Report, tasks: &[Task]) -> Result<Report> {
        let entries =
            || tasks.iter().filter_map(|task| if let Task::Live(entry) = task { Some(entry) } else { None });
        if entries().next().is_some() {
            self.stations
                .at_one(|station| self.enter_sandbox(station, entries().any(Entry::is_strangers)))?;
        }
        self.planned.fetch_add(entries().map(|entry| entry.plan.share(self.options.shard)).sum(), Relaxed);
        let results: Vec<OnceLock<Result<Outcome>>> = tasks.iter().map(|_| OnceLock::new()).collect();
        self.stations.each(tasks.len(), |index, station| {
            let mut result = interrupt::check().map_err(Into::into).and_then(|()| match &tasks[index] {
                Task::Live(entry) => self.judge(entry, station),
                Task::Recorded(rerun) => self.review(rerun, station),
            });
            if let Ok(outcome) = &mut result {
                outcome.cases.retain(|case| !self.options.forget_passed_cases || case.verdict != Verdict::Ac);
                outcome.cases.shrink_to_fit();
            }
            results[index].get_or_init(|| result);
        })?;

        for (task, result) in tasks.iter().zip(results.into_iter().filter_map(OnceLock::into_inner)) {
            let (submission, is_optional) = match task {
                Task::Live(entry) => (entry.name.clone(), entry.is_example),
                Task::Recorded(rerun) => (shown(&rerun.path), false),
            };
            match result {
                Ok(outcome) => report.results.push(outcome),
                Err(error) => {
                    // A package may hold solutions in any language, and it is no fault of the user's.
                    let is_error = !(error.is::<Interrupted>() || (is_optional && error.is::<NoRecipe>()));
                    report.skipped.push(Skipped {
                        submission,
                        reason: printable(format!("{error:#}")),
                        is_error,
                    });
                }
            }
        }
        report.shard = self.options.shard;
        report.interrupted = interrupt::check().is_err();
        report.narrowed |= !self.options.selection.is_everything();
        report.complete = !report.interrupted && !report.narrowed && report.shard.is_none();
        report.plan = self.plan_of(&report.command, tasks);
        report.sandbox = self.sandbox.get().cloned();
        report.warnings = std::mem::take(&mut locked(&self.warnings));
        report.warnings.sort();
        report.errors = std::mem::take(&mut locked(&self.errors));
        Ok(report)
    }

    /// What shards must agree on in order to be merged.
    fn plan_of(&self, command: &str, tasks: &[Task]) -> String {
        let Options {
            seed,
            keep_going,
            selection,
            time_limit,
            memory_limit_mib,
            interactor_time_limit,
            language,
            no_shrink,
            no_sandbox,
            ..
        } = &self.options;
        let settings = (
            env!("CARGO_PKG_VERSION"),
            command,
            seed,
            keep_going,
            selection,
            time_limit,
            memory_limit_mib,
            interactor_time_limit,
            language,
            no_shrink,
            no_sandbox,
        );
        let tasks = tasks.iter().map(|task| match task {
            Task::Live(entry) => format!(
                "{} {} {} {:?}",
                entry.problem.name(),
                entry.identity(),
                entry.plan.share(None),
                entry.expectation
            ),
            Task::Recorded(rerun) => shown(&rerun.path),
        });
        fingerprint(tasks.chain([format!("{settings:?}")]))[..16].into()
    }
}

fn add_once(list: &Mutex<Vec<String>>, line: String) {
    let (mut list, line) = (locked(list), printable(line));
    if !list.contains(&line) {
        list.push(line);
    }
}
