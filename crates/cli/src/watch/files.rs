//! Which files a run reads, and which of them have been saved since.
//!
//! An event only says when to look. What counts is a file's size and time, so it does not matter how an editor saves.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ArgMatches, FromArgMatches, ValueHint};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use orak_files::{entries, extension_of, name_of, normalised, real_path, shown, stamp, walk};
use same_file::Handle;

use crate::args::{Cli, Command};
use crate::beside::folder_of;
use crate::command_line::{given_arguments, is_among, is_one_of, parse, values_of};
use crate::flags::ReportFlags;
use crate::problem_file::FILE_NAME;
use crate::unnamed::complete;

/// How long one look waits for an event, and then for the end of a burst of them.
const PAUSE: Duration = Duration::from_millis(20);
/// A folder that is written all the time must not put off the verdict for ever.
const MOST_PAUSES: usize = 10;
const HEADER_EXTENSIONS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// What editors and loggers write while one works.
const LITTER_EXTENSIONS: [&str; 5] = ["swp", "tmp", "bak", "log", "pyc"];

pub(super) struct WatchedFiles {
    run: Vec<OsString>,
    watcher: RecommendedWatcher,
    events: Receiver<()>,
    stamps: BTreeMap<PathBuf, String>,
}

/// The files and folders that a command line names.
#[derive(Default)]
struct Places {
    read: Vec<PathBuf>,
    written: Vec<PathBuf>,
}

impl WatchedFiles {
    /// `run` holds the words after `orak`.
    pub(super) fn of(run: Vec<OsString>) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let on_event = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        let watcher = notify::recommended_watcher(on_event).context("cannot watch files")?;
        let mut files = Self { run, watcher, events, stamps: BTreeMap::new() };
        let places = files.places()?;
        files.subscribe(&places)?;
        files.stamps = places.stamps();
        Ok(files)
    }

    /// The files that were saved, made or removed since the last call. It waits for a moment.
    pub(super) fn saved(&mut self) -> Vec<PathBuf> {
        if self.events.recv_timeout(PAUSE).is_err() {
            return Vec::new();
        }
        for _ in 0..MOST_PAUSES {
            std::thread::sleep(PAUSE);
            if self.events.try_iter().count() == 0 {
                break;
            }
        }
        let Ok(places) = self.places() else { return Vec::new() };
        // A folder may be new or replaced. One that has just gone is reported by the next run.
        let _ = self.subscribe(&places);
        let before = std::mem::replace(&mut self.stamps, places.stamps());
        let all: BTreeSet<&PathBuf> = before.keys().chain(self.stamps.keys()).collect();
        let is_saved = |path: &&PathBuf| before.get(*path) != self.stamps.get(*path) && !is_our_output(path);
        all.into_iter().filter(is_saved).cloned().collect()
    }

    /// The problem is found anew each time, since a judge may be written while we watch.
    fn places(&self) -> Result<Places> {
        let mut given = parse(&self.run)?;
        if let Command::Run(run) = Cli::from_arg_matches(&given)?.command
            && let Ok(completion) = complete(&run, &given)
            && let Some(words) = completion.words
        {
            given = parse(&words)?;
        }
        Ok(Places::named_in(&given))
    }

    fn subscribe(&mut self, places: &Places) -> Result<()> {
        let mut folders = BTreeMap::new();
        for place in places.read.iter().filter(|place| place.exists()) {
            // A save goes where a link leads, or replaces the link.
            for path in [place.clone(), real_path(place)?] {
                if path.is_dir() {
                    folders.insert(real_path(&path)?, RecursiveMode::Recursive);
                }
                folders.entry(real_path(folder_of(&path))?).or_insert(RecursiveMode::NonRecursive);
            }
        }
        for (folder, mode) in folders {
            self.watcher.watch(&folder, mode).with_context(|| format!("cannot watch {}", shown(&folder)))?;
        }
        Ok(())
    }
}

impl Places {
    fn named_in(given: &ArgMatches) -> Self {
        let mut places = Self::default();
        for argument in given_arguments(given) {
            let paths = values_of(&argument, given).into_iter().map(|word| normalised(word.as_ref()));
            if is_among::<ReportFlags>(&argument) || is_one_of(&argument, &["record"]) {
                places.written.extend(paths.filter_map(|path| std::path::absolute(path).ok()));
            } else if argument.is_last_set() {
                places.read.extend(paths.filter(|path| path.is_file()));
            } else if argument.get_value_hint() == ValueHint::AnyPath
                && !is_one_of(&argument, &["allow-read", "trust-link"])
            {
                places.read.extend(paths);
            }
        }
        places
    }

    fn stamps(&self) -> BTreeMap<PathBuf, String> {
        let mut files = Vec::new();
        for place in &self.read {
            if place.is_dir() {
                files.extend(walk(place).unwrap_or_default().into_iter().filter(|file| !is_litter(file)));
            } else {
                files.push(place.clone());
            }
            let neighbours = entries(&folder_of(place)).unwrap_or_default();
            files.extend(neighbours.into_iter().filter(|neighbour| may_use(place, neighbour)));
        }
        let is_written = |file: &PathBuf| {
            std::path::absolute(file).is_ok_and(|file| self.written.iter().any(|own| file.starts_with(own)))
        };
        let read = files.iter().map(|file| normalised(file)).filter(|file| !is_written(file));
        read.map(|file| (file.clone(), stamp(&file))).collect()
    }
}

fn may_use(place: &Path, neighbour: &Path) -> bool {
    let extension = extension_of(neighbour);
    let is_module = extension == "py" && extension_of(place) == "py";
    is_module || HEADER_EXTENSIONS.contains(&&*extension) || name_of(neighbour) == FILE_NAME
}

fn is_litter(file: &Path) -> bool {
    LITTER_EXTENSIONS.contains(&&*extension_of(file)) || name_of(file).ends_with(['~', '#'])
}

/// Whether our stdout or stderr goes to this file. Each round would then start the next.
fn is_our_output(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(file) = Handle::from_path(path) else { return false };
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|stream| stream == file)
}
