//! A script that makes a problem's tests by writing into the package. It gets a copy to write into.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orak_build::{BuildError, COPIES, Source};
use orak_files::{Root, name_of};
use orak_formats::FolderScript;
use orak_model::Limits;
use orak_model::text::shell_word;

use super::program::MAKER_LIMITS;
use crate::problem::Facilities;

/// For all its generators and solutions together.
const LIMITS: Limits = Limits { time_ms: 600_000, ..MAKER_LIMITS };

/// Runs the script confined, unless the cache has its work. Returns the folder with the copies as it left them.
pub(super) fn run_among_copies(
    script: &FolderScript,
    root: &Root,
    facilities: &Facilities,
) -> Result<PathBuf> {
    let folder = Path::new(".").join(script.script.parent().context("the script has no folder")?);
    let command = format!("cd {} && ./{}", shell_word(folder), shell_word(name_of(&script.script)));
    let source = Source::of_command_among(&command, &script.folders, root)?;
    let built = facilities.workers.at_one(|worker| {
        facilities.enter_sandbox(worker)?;
        facilities.builder.build(&source, Some(LIMITS), worker.contestant()?).map_err(BuildError::into_anyhow)
    })?;
    facilities.keep_build(&built);
    let copies = built.invocation.folder.context("the script left no folder")?.join(COPIES);
    ensure!(!copies.is_symlink(), "the script replaced its folder with a link");
    Ok(copies)
}
