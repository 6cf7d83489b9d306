//! Tests that a package describes and does not hold. A loader says where their files come from, in a
//! [`orak_formats::Making`], and each test is made in the cache when it is first needed.
//! Nothing is ever written into the package.

mod folder_script;
mod job;
mod maker;
mod program;
mod script;
mod store;

use std::path::PathBuf;

use anyhow::{Context, Result};
use orak_files::Root;
use orak_formats::Script;

pub(super) use self::maker::{CannotMake, TestMaker};
pub(crate) use self::program::built_or_defect;
pub(super) use self::program::{build_own, run_solution};
use crate::problem::Facilities;

/// Runs a script that a loader needs, and returns the file or the folder that it made.
pub fn run_script(script: &Script, root: &Root, facilities: &Facilities) -> Result<PathBuf> {
    match script {
        Script::Printing(path) => script::printed_by(path, root, facilities),
        Script::AmongCopies(script) => folder_script::run_among_copies(script, root, facilities)
            .with_context(|| format!("cannot make the tests with {}", root.shown(&script.original))),
    }
}
