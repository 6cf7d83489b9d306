//! `gen/GEN`: a line of arguments for each test, and comments that start subtasks or copy files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use orak_files::Root;

use super::listing::{CaseListing, ListedInput, VALIDATED_FILE};
use crate::{InputValidatorCall, OwnProgram, cms};

/// It holds the task's one generator and one validator, which go by their names.
pub(super) struct GenReader {
    generator: Option<Arc<OwnProgram>>,
    validator: Option<PathBuf>,
}

impl GenReader {
    pub(super) fn new(root: &Root) -> Result<Self> {
        let folders = [root.join("gen")];
        let generator = cms::find_program(root, &folders, &["generator", "generatore"])?;
        Ok(Self {
            generator: generator.map(|path| OwnProgram::new(path).into()),
            validator: cms::find_program(root, &folders, &["validator", "valida"])?,
        })
    }

    /// With `allows_blanks`, `# ST: 10` is a command too.
    pub(super) fn read_line(&self, line: &str, allows_blanks: bool, listing: &mut CaseListing) -> Result<()> {
        let Some(mut comment) = line.strip_prefix('#') else {
            return self.add_generated(without_comment(line), listing);
        };
        if allows_blanks {
            comment = comment.trim_start();
        }
        let Some((command, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = without_comment(rest);
        match command {
            "ST" => {
                listing.start_subtask(rest)?;
                let call = self.validator_call(listing)?;
                listing.set_subtask_validator(call);
                Ok(())
            }
            "STNAME" => listing.name_subtask(rest),
            "STDEP" => listing.add_dependencies(rest),
            "COPY" => {
                let file =
                    listing.file(rest).or_else(|missing| listing.next_stored_input().ok_or(missing))?;
                self.add_test(ListedInput::File(file), listing)
            }
            _ => Ok(()),
        }
    }

    /// A task that is packed for CMS has its inputs, and may lack what made them.
    fn add_generated(&self, arguments: &str, listing: &mut CaseListing) -> Result<()> {
        if arguments.is_empty() {
            return Ok(());
        }
        let Some(generator) = &self.generator else {
            let stored = listing
                .next_stored_input()
                .context("there is no gen/generator.* to give these arguments to")?;
            return self.add_test(ListedInput::File(stored), listing);
        };
        let arguments = arguments.split_whitespace().map(String::from).collect();
        self.add_test(ListedInput::Generated(generator.clone(), arguments), listing)
    }

    pub(super) fn add_test(&self, input: ListedInput, listing: &mut CaseListing) -> Result<()> {
        let call = self.validator_call(listing)?;
        listing.add_test(input, call)
    }

    /// The validator is told the subtask's number, from 1.
    fn validator_call(&self, listing: &mut CaseListing) -> Result<Option<InputValidatorCall>> {
        let arguments = vec![VALIDATED_FILE.into(), (listing.current_subtask()?.0 + 1).to_string()];
        Ok(self.validator.clone().map(|path| InputValidatorCall::new(path, arguments)))
    }
}

pub(super) fn without_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default().trim()
}

/// To CMS, `# ST: 10` starts a subtask, and to task-maker it is a comment. It is taken for a command in a
/// file that starts no subtask in any other way.
pub(super) fn has_blanks_in_commands(text: &str) -> bool {
    let comments = || text.lines().filter_map(|line| line.trim().strip_prefix('#'));
    let starts_subtask = |comment: &str| {
        comment.trim().strip_prefix("ST:").is_some_and(|points| points.trim().parse::<u32>().is_ok())
    };
    !comments().any(|comment| comment.starts_with("ST:")) && comments().any(starts_subtask)
}
