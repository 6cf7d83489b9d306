//! The graders and stubs that a submission is built with.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use orak_files::{Root, extension_of, is_header, language_of_extension, name_of, stem_of};

use crate::{Harness, IncludedFile, cms};

/// Each language's folder, which TPS names after an extension, and the extension of its grader.
const LANGUAGES: [(&str, &str); 6] =
    [("cpp", "cpp"), ("c", "c"), ("java", "java"), ("pas", "pas"), ("py", "py"), ("py2", "py")];

pub(super) struct GraderSearch<'a> {
    pub(super) root: &'a Root,
    pub(super) folder: PathBuf,
    pub(super) has_folder_per_language: bool,
    /// What a grader is called, without its extension.
    pub(super) stem: &'a str,
    /// False if solutions are whole programs.
    pub(super) is_needed: bool,
    pub(super) has_manager: bool,
}

impl GraderSearch<'_> {
    /// The files that submissions get, and how they are built with them. A grader imports one as `module`.
    pub(super) fn find(&self, module: &str) -> Result<(Vec<IncludedFile>, Harness)> {
        let mut files = Vec::new();
        let mut drivers = Vec::new();
        for (folder, extension) in LANGUAGES {
            let own = self.files_of(folder, extension)?;
            if !self.is_needed {
                continue;
            }
            let is_driver = |stem: &str, path: &Path| name_of(path) == format!("{stem}.{extension}");
            // Some contests call a manager's grader `stub`, and do not say so.
            let mut stems = [self.stem].into_iter().chain(self.has_manager.then_some("stub"));
            let found = stems.find_map(|stem| own.iter().find(|path| is_driver(stem, path)));
            let Some((found, language)) = found.zip(language_of_extension(folder)) else { continue };
            let is_used =
                |path: &&PathBuf| *path == found || is_header(path) || stem_of(path).ends_with("lib");
            files.extend(own.iter().filter(is_used).map(|path| IncludedFile::new(language, path)));
            drivers.push(IncludedFile::new(language, found));
        }
        if self.is_needed && drivers.is_empty() {
            let advice = if self.has_folder_per_language {
                "; if solutions are whole programs, set `has_grader` to false"
            } else {
                ""
            };
            bail!("{} holds no `{}` for any language{advice}", self.root.shown(&self.folder), self.stem);
        }
        let harness =
            Harness { module: module.into(), drivers, needs_driver: self.is_needed, ..Harness::default() };
        Ok((files, harness))
    }

    fn files_of(&self, language_folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
        if self.has_folder_per_language {
            return cms::files_in(self.root, &self.folder.join(language_folder));
        }
        let has_headers = ["c", "cpp"].contains(&extension);
        let mut files = cms::files_in(self.root, &self.folder)?;
        files.retain(|path| extension_of(path) == extension || (has_headers && is_header(path)));
        Ok(files)
    }
}
