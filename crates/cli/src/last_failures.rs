//! Remembers each working folder's failures, for `orak again`.
//!
//! They are commands that orak will run, so they are kept in the user's own cache. The working folder may be a
//! stranger's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use orak_build::Cache;
use orak_files::{fingerprint, path_word, write_whole};
use orak_model::results::{Commands, Outcome, Report};
use serde::{Deserialize, Serialize};

use crate::offers::Offers;

/// So many failures of earlier commands stay, beside all of the latest one's.
const MOST_EARLIER: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct LastFailure {
    /// As its report names it.
    pub(crate) submission: String,
    /// The words after `orak` that play it again.
    pub(crate) repeat: Vec<OsString>,
    pub(crate) time: SystemTime,
}

fn file() -> Result<PathBuf> {
    let cache = Cache::open()?;
    let root = cache.lasting_root().context("orak cannot write its cache, so it remembers no failure")?;
    let here = std::env::current_dir().context("cannot read the working folder")?;
    let name = fingerprint([here.as_os_str().as_encoded_bytes()]);
    Ok(root.join("last-failures").join(name).with_extension("json"))
}

/// The latest command's come first. A damaged file holds none.
pub(crate) fn read() -> Result<Vec<LastFailure>> {
    let stored = std::fs::read(file()?).unwrap_or_default();
    Ok(serde_json::from_slice(&stored).unwrap_or_default())
}

fn commands_of_failure<'a>(outcome: &'a Outcome, report: &Report) -> Option<&'a Commands> {
    if report.passes(outcome) { None } else { outcome.commands.as_ref() }
}

pub(crate) fn remember(report: &Report, offers: &Offers) -> Result<()> {
    let time = SystemTime::now();
    let failure = |outcome: &Outcome| {
        let repeat = offers.repeat_words(commands_of_failure(outcome, report)?)?;
        Some(LastFailure { submission: outcome.submission.clone(), repeat, time })
    };
    let mut failures: Vec<LastFailure> = report.results.iter().filter_map(failure).collect();
    if failures.is_empty() {
        return Ok(());
    }
    let mut earlier = read()?;
    earlier.retain(|old| failures.iter().all(|new| new.submission != old.submission));
    failures.extend(earlier.into_iter().take(MOST_EARLIER));
    let file = file()?;
    std::fs::create_dir_all(file.parent().unwrap_or(&file))?;
    write_whole(&file, |out| Ok(serde_json::to_writer(out, &failures)?))
}

/// Puts `orak again` in place of the commands of a report that has been remembered.
pub(crate) fn offer_again(report: &mut Report) {
    let is_failure = |index: &usize| commands_of_failure(&report.results[*index], report).is_some();
    let failures: Vec<usize> = (0..report.results.len()).filter(is_failure).collect();
    for &index in &failures {
        let name = &report.results[index].submission;
        let namesakes = failures.iter().filter(|&&other| report.results[other].submission == *name).count();
        let repeat = match failures.len() {
            1 => "orak again".into(),
            _ if namesakes == 1 && Path::new(name).exists() => {
                format!("orak again {}", path_word(name.as_ref()))
            }
            _ => continue,
        };
        report.results[index].commands = Some(Commands { show: None, replay: None, repeat });
    }
}
