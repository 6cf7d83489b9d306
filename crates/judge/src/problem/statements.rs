//! What the user states, where orak would otherwise guess.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_build::PythonVersion;
use orak_files::{extension_of, walk};

/// The flags that settle a guess. `docs/guesses.md` lists them.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    /// The one standard, edition or mode that submissions are built with.
    pub standard: Option<String>,
    /// The JVM class of a submission that is started.
    pub main_class: Option<String>,
    /// For the problem's own `.py` files that name no version.
    pub problems_python: Option<PythonVersion>,
    /// Whether a runtime's words about a crash are to count for nothing, so that only the exit status does.
    pub ignores_crash_reports: bool,
}

impl Statements {
    /// Refuses what is stated about the problem's programs, if none of `places` can hold such a one.
    pub fn check_against(&self, places: &[&Path]) -> Result<()> {
        if self.problems_python.is_none() {
            return Ok(());
        }
        let mut files: Vec<PathBuf> = Vec::new();
        for place in places {
            files.extend(if place.is_dir() { walk(place)? } else { vec![place.into()] });
        }
        ensure!(
            files.iter().any(|file| ["py", "zip"].contains(&&*extension_of(file))),
            "--problem-python is for a problem's own `.py` programs, and there is none; a submission takes --lang"
        );
        Ok(())
    }
}
