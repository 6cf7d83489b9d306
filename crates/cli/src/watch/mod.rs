//! `orak run --watch`: judges again on every save.
//!
//! Each round is a process of its own, so that a save can end it at once and nothing of it lasts into the next.

mod files;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result};
use clap::ArgMatches;
use orak_exec::interrupt;
use orak_files::shown;

use self::files::WatchedFiles;
use crate::args::Run;
use crate::command_line::{given_arguments, given_flags, is_among, is_one_of, path_argument};
use crate::flags::ReportFlags;
use crate::output::tell;
use crate::supervise::{INTERRUPTED, until_signal};
use crate::{USAGE_ERROR, last_failures};

const REJECTED: i32 = 1;

pub(crate) fn watch(run: &Run, given: &ArgMatches) -> Result<u8> {
    let mut whole_run = vec!["run".into()];
    whole_run.extend(given_flags(given, |argument| !is_one_of(argument, &["watch"])));
    whole_run.extend(run.targets.iter().map(OsString::from));
    if !run.command.is_empty() {
        whole_run.push("--".into());
        whole_run.extend(run.command.clone());
    }
    let mut watch = Watch {
        files: WatchedFiles::of(whole_run.clone())?,
        whole_run,
        writes_reports: given_arguments(given).iter().any(is_among::<ReportFlags>),
        last_whole_run: SystemTime::now(),
    };
    until_signal(move || watch.rounds())?.unwrap_or(Ok(INTERRUPTED))
}

struct Watch {
    files: WatchedFiles,
    /// The user's command without `--watch`.
    whole_run: Vec<OsString>,
    writes_reports: bool,
    /// When that last started. An older failure may be of a problem that has changed since.
    last_whole_run: SystemTime,
}

enum RoundEnd {
    /// With this exit code, unless a signal ended it.
    Finished(Option<i32>),
    /// These files were saved first.
    Overtaken(Vec<PathBuf>),
}

impl Watch {
    /// Returns only if the command line is wrong, or on an interruption.
    fn rounds(&mut self) -> Result<u8> {
        let mut end = self.run_whole()?;
        if matches!(end, RoundEnd::Finished(Some(code)) if code == i32::from(USAGE_ERROR)) {
            return Ok(USAGE_ERROR);
        }
        loop {
            let saved = match end {
                RoundEnd::Overtaken(saved) => saved,
                RoundEnd::Finished(_) => self.wait_for_save()?,
            };
            let names: Vec<String> = saved.iter().take(3).map(|path| shown(path)).collect();
            tell(|console| console.lines("", &format!("\n=== {} changed", names.join(", "))));
            end = self.round(&saved)?;
        }
    }

    fn wait_for_save(&mut self) -> Result<Vec<PathBuf>> {
        interrupt::check()?;
        tell(|console| console.lines("", "Waiting for a save; Ctrl-C ends."));
        loop {
            interrupt::check()?;
            let saved = self.files.saved();
            if !saved.is_empty() {
                return Ok(saved);
            }
        }
    }

    /// Plays a saved source's last failure, and everything else unless that still fails.
    fn round(&mut self, saved: &[PathBuf]) -> Result<RoundEnd> {
        if let [source] = saved
            && self.has_failed(&shown(source))
        {
            match self.run(&["again".into(), path_argument(source)])? {
                RoundEnd::Finished(code) if code != Some(REJECTED) || self.writes_reports => {}
                end => return Ok(end),
            }
        }
        self.run_whole()
    }

    fn has_failed(&self, submission: &str) -> bool {
        let failures = last_failures::read().unwrap_or_default();
        failures.iter().any(|failure| failure.submission == submission && failure.time >= self.last_whole_run)
    }

    fn run_whole(&mut self) -> Result<RoundEnd> {
        self.last_whole_run = SystemTime::now();
        self.run(&self.whole_run.clone())
    }

    fn run(&mut self, words: &[OsString]) -> Result<RoundEnd> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        let mut round = Round(command.args(words).stdin(Stdio::null()).spawn().context("cannot start orak")?);
        loop {
            interrupt::check()?;
            if let Some(status) = round.0.try_wait()? {
                return Ok(RoundEnd::Finished(status.code()));
            }
            let saved = self.files.saved();
            if !saved.is_empty() {
                return Ok(RoundEnd::Overtaken(saved));
            }
        }
    }
}

/// Ends its process when it is dropped. The sandbox then ends whatever that had started.
struct Round(Child);

impl Drop for Round {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
