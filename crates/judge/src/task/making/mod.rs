//! Tests that a package describes and does not hold. A loader says where their files come from, in a
//! [`orak_formats::Making`], and each test is made in the cache when it is first needed.
//! Nothing is ever written into the package.

mod folder_script;
mod job;
mod maker;
mod program;
mod script;
mod store;

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_formats::{FolderScript, ScriptRunner};

pub(super) use self::maker::{CannotMake, TestMaker};
pub(super) use self::program::maker_limits;
pub(crate) use self::program::{build_own, run_maker};
use crate::problem::Facilities;

impl ScriptRunner for Facilities {
    fn printed_by(&self, script: &Path) -> Result<String> {
        script::printed_by(script, self)
    }

    fn run_among_copies(&self, script: &FolderScript) -> Result<PathBuf> {
        folder_script::run_among_copies(script, self)
    }
}
