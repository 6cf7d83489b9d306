//! The programs that say whether a test's input and answer are valid.

use std::path::{Path, PathBuf};

use orak_files::{name_of, stem_of};

use super::{Test, ValidatorSource};

/// What a task has for checking its inputs.
#[derive(Default)]
pub struct InputChecks {
    /// Each reads an input on stdin. The protocol says which exit code accepts it.
    pub validators: Vec<ValidatorSource>,
    /// Inputs that some validator must reject.
    pub invalid_inputs: Vec<Test>,
}

/// The arguments that the input or answer validators get for one test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValidatorArguments {
    ForAll(Vec<String>),
    /// A validator that is not named gets none. Its name may leave out the extension.
    ByName(Vec<(String, Vec<String>)>),
    /// Just these runs. A validator may have none, or several.
    Calls(Vec<InputValidatorCall>),
}

/// One run of an input or answer validator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InputValidatorCall {
    pub validator: PathBuf,
    pub arguments: Vec<String>,
    /// Further variables, as `NAME=value`.
    pub environment: Vec<String>,
}

impl InputValidatorCall {
    pub(crate) fn new(validator: PathBuf, arguments: Vec<String>) -> Self {
        Self { validator, arguments, environment: Vec::new() }
    }
}

impl Default for ValidatorArguments {
    fn default() -> Self {
        Self::ForAll(Vec::new())
    }
}

impl ValidatorArguments {
    pub fn calls_of(&self, validator: &Path) -> Vec<InputValidatorCall> {
        let arguments = match self {
            Self::ForAll(arguments) => &arguments[..],
            Self::ByName(all) => {
                let names = [name_of(validator), stem_of(validator)];
                all.iter().find(|(name, _)| names.contains(name)).map_or(&[][..], |(_, arguments)| arguments)
            }
            Self::Calls(calls) => {
                return calls.iter().filter(|call| call.validator == validator).cloned().collect();
            }
        };
        vec![InputValidatorCall::new(validator.into(), arguments.into())]
    }
}
