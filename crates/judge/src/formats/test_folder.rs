//! A folder of tests with no package around it.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files::fence::{self, Access};
use crate::files::{extension_of, name_of, shown, walk};
use crate::scoring::Worth;
use crate::task::{Group, Test};

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "a", "out", "ok"];
const NOT_TESTS: [&str; 6] = ["md", "yaml", "desc", "interaction", "jsonl", "h"];

/// The `.in` files below a folder or, if there are none, all files but answers. Inner folders are groups.
pub(super) fn tests_in(given: &Path, validator_arguments: &[String]) -> Result<Group> {
    fence::enclose(given, Access::ReadingAndWriting);
    let folder = std::path::absolute(given)?;
    let mut inputs = walk(&folder)?;
    let has_in_files = inputs.iter().any(|file| extension_of(file) == "in");
    inputs.retain(|file| match &*extension_of(file) {
        other if has_in_files => other == "in",
        other => !ANSWER_EXTENSIONS.contains(&other) && !NOT_TESTS.contains(&other) && file.is_file(),
    });
    ensure!(!inputs.is_empty(), "there is no test in {}", shown(given));
    // So that test 2 comes before test 10.
    inputs.sort_by_cached_key(|file| (file.parent().map(Path::to_owned), name_of(file).len()));
    let mut all = Group::default();
    for input in inputs {
        let answer = ANSWER_EXTENSIONS
            .iter()
            .map(|extension| input.with_extension(extension))
            .find(|file| file.is_file());
        let relative = input.strip_prefix(&folder)?;
        let name = shown(&if has_in_files { relative.with_extension("") } else { relative.into() });
        all.append_by_name(Test {
            name: name.into(),
            input: Some(input),
            answer,
            validator_arguments: validator_arguments.into(),
            worth: Worth::Unstated,
            ..Test::default()
        });
    }
    Ok(all)
}
