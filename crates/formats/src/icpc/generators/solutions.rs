//! The submissions that give the answers.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_files::{Root, language_of};

use super::super::groups::GradingStyle;
use super::super::names::present;
use super::super::requirements::{self, Requirements, StatedRequirements};
use crate::{Example, OwnProgram};

pub(super) struct Solutions {
    folder: PathBuf,
    stated: Vec<StatedRequirements>,
}

impl Solutions {
    pub(super) fn read(root: &Root) -> Self {
        let folder = root.join("submissions");
        // The file may be absent. A fault in it is reported with the package's submissions.
        let stated = requirements::read(root, &folder.join("submissions.yaml"), GradingStyle::Current);
        Self { folder, stated: stated.unwrap_or_default() }
    }

    fn stated_for(&self, submission: &Path) -> impl Iterator<Item = &Requirements> {
        let name = submission.strip_prefix(&self.folder).unwrap_or(submission).to_string_lossy();
        let matching = self.stated.iter().filter(move |stated| stated.submissions.matches(&name));
        matching.map(|stated| &stated.requirements)
    }

    /// BAPCtools picks any accepted one, and a model solution if there is one. C++ is likely to be the quickest.
    pub(super) fn usual(&self, root: &Root) -> Result<Option<PathBuf>> {
        let accepted = present(root, &self.folder.join("accepted"))?;
        Ok(accepted.into_iter().min_by_key(|path| {
            let is_model = self.stated_for(path).any(|stated| stated.is_model_solution);
            (!is_model, language_of(path) != Some("cpp"))
        }))
    }

    /// With the language and the entry point that `submissions.yaml` gives it.
    pub(super) fn program_at(&self, path: &Path) -> OwnProgram {
        let mut example = Example::new(path.into());
        for stated in self.stated_for(path) {
            stated.apply(&mut example, &mut Vec::new());
        }
        let Example { path, language, entry_point, .. } = example;
        OwnProgram { language, entry_point, is_submission: true, ..OwnProgram::new(path) }
    }
}
