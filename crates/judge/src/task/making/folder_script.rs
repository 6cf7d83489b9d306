//! A script that makes a problem's tests by writing into the package. It gets a copy to write into.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::name_of;
use crate::model::Limits;
use crate::problem::{Facilities, Trust};
use crate::program::{BuildError, COPIES, Source};
use crate::text::shell_word;

use super::program::MAKER_LIMITS;

/// For all its generators and solutions together.
const LIMITS: Limits = Limits { time_ms: 600_000, ..MAKER_LIMITS };

pub(crate) struct FolderScript {
    /// The folders that it needs, each after the relative path of its copy.
    pub(crate) folders: Vec<(PathBuf, PathBuf)>,
    /// Its own path among the copies. It starts in its folder.
    pub(crate) script: PathBuf,
}

impl FolderScript {
    /// Runs it confined, unless the cache has its work. Returns the folder with the copies as it left them.
    pub(crate) fn run(&self, facilities: &Facilities) -> Result<PathBuf> {
        let folder = Path::new(".").join(self.script.parent().context("the script has no folder")?);
        let command = format!("cd {} && ./{}", shell_word(folder), shell_word(name_of(&self.script)));
        let source = Source::of_command_among(&command, &self.folders)?;
        let built = facilities.workers.at_one(|worker| {
            facilities.enter_sandbox(worker, Trust::Strangers)?;
            facilities
                .builder
                .build(&source, Some(LIMITS), worker.contestant()?)
                .map_err(BuildError::into_anyhow)
        })?;
        facilities.keep_build(&built);
        let copies = built.invocation.folder.context("the script left no folder")?.join(COPIES);
        ensure!(!copies.is_symlink(), "the script replaced its folder with a link");
        Ok(copies)
    }
}
