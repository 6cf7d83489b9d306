//! Runs a problem that is given as files: [`TaskRunner`] makes a [`crate::problem::Problem`] of any
//! [`orak_formats::Task`].

mod checker;
mod clues;
mod communication;
mod comparison;
mod controls;
mod equal_tests;
mod feedback;
mod fingerprint;
mod fresh;
mod given_input;
mod grader;
mod index_error;
mod input_validators;
mod inputs;
mod judging_side;
mod making;
mod pass;
mod runner;
mod saved_form;
mod stub_wiring;
mod test_case;
mod test_checks;
mod test_files;
mod test_sets;
mod tester;
mod trial;
mod unpack;
mod validator;

pub(crate) use self::fresh::{FreshTest, FreshTests};
pub(crate) use self::given_input::GivenCase;
pub use self::given_input::TaskOnInput;
pub(crate) use self::grader::TaskScoring;
pub(crate) use self::making::built_or_defect;
pub use self::making::run_script;
pub use self::runner::TaskRunner;
pub use self::unpack::{Unpacked, ZipContents};
