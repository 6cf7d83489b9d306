//! `gen/GEN`: a line of arguments for each test, and comments that start subtasks or copy files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::listing::{CaseListing, ListedInput, VALIDATED_FILE};
use crate::formats::cms;
use crate::task::{InputValidatorCall, OwnProgram};

/// It holds the task's one generator and one validator, which go by their names.
pub(super) struct GenReader {
    generator: Option<Arc<OwnProgram>>,
    validator: Option<PathBuf>,
}

impl GenReader {
    pub(super) fn new(root: &Path) -> Self {
        let find =
            |stems: [&str; 2]| stems.iter().find_map(|stem| cms::find_program(&root.join("gen"), stem));
        Self {
            generator: find(["generator", "generatore"]).map(|path| OwnProgram::new(path).into()),
            validator: find(["validator", "valida"]),
        }
    }

    pub(super) fn read_line(&self, line: &str, listing: &mut CaseListing) -> Result<()> {
        let (command, rest) = line.split_once(':').filter(|_| line.starts_with('#')).unwrap_or(("", line));
        let rest = rest.split('#').next().unwrap_or_default().trim();
        let words = || rest.split_whitespace().map(String::from);
        match command {
            "#ST" => listing.start_subtask(rest),
            "#STNAME" => listing.name_subtask(rest),
            "#STDEP" => listing.fresh_subtask().map(|subtask| subtask.dependencies.extend(words())),
            "#COPY" => self.add_test(ListedInput::File(listing.file(rest)?), listing),
            "" if !rest.is_empty() => {
                let generator = self
                    .generator
                    .clone()
                    .context("there is no gen/generator.* to give these arguments to")?;
                self.add_test(ListedInput::Generated(generator, words().collect()), listing)
            }
            _ => Ok(()),
        }
    }

    /// The validator is told the subtask's number, from 1.
    pub(super) fn add_test(&self, input: ListedInput, listing: &mut CaseListing) -> Result<()> {
        let arguments = vec![VALIDATED_FILE.into(), (listing.current_subtask()?.0 + 1).to_string()];
        listing.add_test(input, self.validator.clone().map(|path| InputValidatorCall::new(path, arguments)))
    }
}
