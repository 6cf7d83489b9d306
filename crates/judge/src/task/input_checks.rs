//! The programs that say whether a test's input is valid.

use std::path::Path;

use super::{Test, ValidatorSource};
use crate::files::name_of;

/// What a task has for checking its inputs.
#[derive(Default)]
pub(crate) struct InputChecks {
    /// Each reads an input on stdin. The protocol says which exit code accepts it.
    pub(crate) validators: Vec<ValidatorSource>,
    /// Inputs that some validator must reject.
    pub(crate) invalid_inputs: Vec<Test>,
}

/// The arguments that the input validators get for one test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ValidatorArguments {
    ForAll(Vec<String>),
    /// A validator that is not named gets none. Its name may leave out the extension.
    ByName(Vec<(String, Vec<String>)>),
}

impl Default for ValidatorArguments {
    fn default() -> Self {
        Self::ForAll(Vec::new())
    }
}

impl ValidatorArguments {
    pub(super) fn of(&self, validator: &Path) -> &[String] {
        match self {
            Self::ForAll(arguments) => arguments,
            Self::ByName(all) => {
                let names = [name_of(validator), name_of(&validator.with_extension(""))];
                all.iter().find(|(name, _)| names.contains(name)).map_or(&[], |(_, arguments)| arguments)
            }
        }
    }
}
