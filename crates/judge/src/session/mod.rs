//! One command from start to finish: finding the submissions, judging them side by side, and
//! gathering the report. It knows problems only as `dyn Problem`.
//!
//! A [`Session`] holds what a command works with. Each command is a function, such as [`run()`].

mod attacks;
mod by_hand;
mod check;
mod config;
mod debug;
mod discover;
mod doctor;
mod evidence;
mod example_checks;
mod explain;
mod explore;
mod export;
mod failed_line;
mod file_hint;
mod groups;
mod hints;
mod judging;
mod plan;
mod play;
mod repeat;
mod replay;
mod run;
mod saved_failures;
mod scheduler;
mod submission;
mod time_limit;
mod week;
mod work;
mod worst_game;

use std::path::PathBuf;

use anyhow::{Context, Result};
use orak_build::Builder;
use orak_exec::WorkerPool;
use orak_files::{Root, check_writable, real_path, shown};

pub use self::by_hand::play_by_hand;
pub use self::check::check;
pub use self::debug::{Debugger, debug};
pub use self::doctor::doctor;
pub use self::explore::explore;
pub use self::export::{ExportRequest, export};
pub use self::replay::{find_transcripts, replay};
pub use self::run::run;
pub use self::week::{SetProblem, run_week};
use crate::problem::{Catalog, Facilities, Options};

/// Only one command may be under way at a time. The running binary must call
/// [`orak_sandbox::serve_if_warden`] first thing in `main`.
pub struct Session {
    pub facilities: Facilities,
    catalog: &'static dyn Catalog,
}

impl Session {
    /// `strangers` are the paths that hold other people's files. No `orak.toml` is read from inside them.
    pub fn new(options: Options, strangers: &[PathBuf], catalog: &'static dyn Catalog) -> Result<Self> {
        // With the usual limit, all but the widest runs work anyway.
        let _ = orak_sandbox::raise_file_limit();
        let workers = WorkerPool::new(options.jobs, orak_sandbox::backend(!options.no_sandbox))?;
        if options.warm_up {
            workers.warm_up();
        }
        let readable =
            |path: &PathBuf| real_path(path).with_context(|| format!("--allow-read {}", shown(path)));
        let allow_read: Vec<PathBuf> = options.allow_read.iter().map(readable).collect::<Result<_>>()?;
        let mut root = Root::default();
        allow_read.iter().for_each(|path| root.trust(path.clone()));
        for path in &options.trust_link {
            root.trust(real_path(path).with_context(|| format!("--trust-link {}", shown(path)))?);
        }
        let (languages, config_warning) = config::load(&options, &root, strangers)?;
        if let Some(name) = &options.language {
            languages.named(name)?;
        }
        let mut builder = Builder::new(languages, allow_read);
        builder.problems_python = options.statements.problems_python;
        options.trust_link.iter().chain(&options.record).for_each(|path| builder.private.add(path));
        if let Some(folder) = &options.record {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot write {}", shown(folder)))?;
            check_writable(&folder.join("transcript.jsonl"))?;
        }
        let facilities = Facilities::new(options, root, builder, workers);
        if let Some(warning) = config_warning {
            facilities.warnings.add(warning);
        }
        Ok(Self { facilities, catalog })
    }

    fn options(&self) -> &Options {
        &self.facilities.options
    }

    /// "28697, 31541 or 9660", for messages.
    fn builtin_names(&self) -> String {
        let mut names: Vec<String> =
            self.catalog.builtins().iter().map(|problem| problem.name().into()).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }
}
