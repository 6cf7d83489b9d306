//! A script that prints a part of its problem's description, such as the list of the tests.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use orak_files::{Root, fingerprint};
use orak_formats::{OwnProgram, Terms};
use orak_sandbox::null_file;

use super::job::identity;
use super::program::{MAKER_LIMITS, build_own, built_or_defect, run_maker};
use crate::problem::Facilities;

const OUTPUT: &str = "output";

/// Runs it confined, and returns the file with its output. That is kept in the cache, so that a script which
/// draws at random gives the same tests again.
pub(super) fn printed_by(script: &Path, root: &Root, facilities: &Facilities) -> Result<PathBuf> {
    facilities.workers.at_one(|worker| {
        facilities.enter_sandbox(worker)?;
        let terms = Terms { root: root.clone(), ..Terms::plain(MAKER_LIMITS) };
        let built = build_own(&OwnProgram::new(script.into()), &terms, &facilities.builder, worker);
        let program = built_or_defect(built, &root.shown(script))?.map_err(Error::msg)?;
        let cache = facilities.builder.cache()?;
        let key = fingerprint(["printed", &identity(&program.invocation)]);
        let entry = cache.find_or_make(&key, |draft| {
            let stdout = File::create(draft.join(OUTPUT))?;
            match run_maker(&program.invocation, &null_file()?, &stdout, MAKER_LIMITS, worker)? {
                Some(failure) => bail!("{} failed: {}", root.shown(script), failure.message()),
                None => Ok(()),
            }
        })?;
        let output = entry.path().join(OUTPUT);
        facilities.keep_in_cache([entry]);
        Ok(output)
    })
}
