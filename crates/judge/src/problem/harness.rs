//! Solutions that are only functions, and are built with a driver of the problem's: a grader or a stub.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::IncludedFile;
use crate::exec::NamedFiles;
use crate::program::Source;

/// How CMS builds and runs a submission.
#[derive(Clone, Debug, Default)]
pub(crate) struct Harness {
    /// The name by which a driver imports the submission.
    pub(crate) module: String,
    /// The entry point for each language that has one. They are among the problem's included files.
    pub(crate) drivers: Vec<IncludedFile>,
    /// Otherwise a submission in a language with no driver is a whole program.
    pub(crate) needs_driver: bool,
    pub(crate) files: NamedFiles,
}

impl Harness {
    /// Adds the problem's `files` to a submission, and starts it from the driver.
    pub(super) fn fit(&self, source: &mut Source<'_>, files: Vec<(PathBuf, Vec<u8>)>) -> Result<()> {
        source.define("EVAL");
        let driver = self
            .drivers
            .iter()
            .find(|driver| driver.language.as_ref().is_some_and(|name| source.is_in(name)));
        match driver {
            Some(driver) => source.put_behind_driver(&self.module, &driver.name, files),
            None if self.needs_driver => {
                let languages: Vec<&str> =
                    self.drivers.iter().filter_map(|driver| driver.language.as_deref()).collect();
                bail!(
                    "the task has no grader for {}, only for {}",
                    source.language().unwrap_or("its language"),
                    languages.join(", ")
                );
            }
            None => source.include(files),
        }
        Ok(())
    }
}
