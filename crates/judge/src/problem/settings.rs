//! The user's wishes that the released `Options` has no field for.

use std::path::PathBuf;

/// Further settings for [`crate::Judge::with_settings`]. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Builds submissions with their language's run-time checks, under limits to suit.
    pub sanitize: bool,
    /// A program that prints fresh tests, in place of those of a package or an interactor.
    pub generator: Option<PathBuf>,
    /// The sets to play of a problem of the Code Jam archive. With none, they are found.
    pub test_sets: Vec<String>,
}
