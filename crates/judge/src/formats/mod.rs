//! From files to a [`Task`], with one loader for each format. Loaders run nothing.

mod bare;
mod icpc;
mod yaml;

use std::path::Path;

use anyhow::Result;

pub use self::bare::BareInteractor;
use crate::files::fence::{self, Access};
use crate::files::path_word;
use crate::problem::CommandWords;
use crate::task::Task;

/// Whether a folder is a problem in a format that we read.
pub(crate) fn is_package(folder: &Path) -> bool {
    icpc::is_package(folder)
}

pub(crate) fn load_package(root: &Path) -> Result<Task> {
    fence::enclose(root, Access::ReadingAndWriting);
    icpc::load(root)
}

/// How a command line names the package at `root`.
fn package_words(root: &Path) -> CommandWords {
    let mut word = path_word(root);
    // A bare number may be taken for the id of a built-in problem.
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        word = format!("./{word}");
    }
    CommandWords { for_replay: vec!["--problem".into(), word.clone()], for_run: vec![word] }
}
