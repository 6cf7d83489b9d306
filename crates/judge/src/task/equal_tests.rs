//! Tests that are copies of each other, and so add nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use orak_files::{fingerprint, identity_of, sha256_of_file};
use orak_formats::Test;

use super::TaskRunner;

/// Each set has the names of at least two tests. Copies that are surely meant do not count: links, and tests in
/// different subtasks.
pub(super) fn equal_tests(runner: &TaskRunner) -> Vec<Vec<String>> {
    let tests = runner.task.tests.all_tests().into_iter().filter(|test| test.original.is_none());
    let tests = tests.map(|test| runner.maker.as_last_made(test)).filter(|test| test.input.is_some());
    let has_subtasks = runner.task.objective.is_some();
    let outline = |test: &Test| {
        let group = if has_subtasks { test.name.rsplit_once('/').map(|(group, _)| group) } else { None };
        let sizes = [&test.input, &test.answer].map(|file| Some(file.as_ref()?.metadata().ok()?.len()));
        format!("{:?}", (group, sizes, &test.validator_arguments, &test.contestant_arguments))
    };
    // Only tests of equal sizes are read.
    let alike = sets_by(tests, outline).into_iter().map(without_links);
    let equal = alike.filter(|set| set.len() > 1).flat_map(|set| sets_by(set, contents));
    let mut names: Vec<Vec<String>> =
        equal.map(|set| set.iter().map(|test| test.name.to_string()).collect()).collect();
    names.sort();
    names
}

fn sets_by(tests: impl IntoIterator<Item = Arc<Test>>, key: impl Fn(&Test) -> String) -> Vec<Vec<Arc<Test>>> {
    let mut sets: BTreeMap<String, Vec<Arc<Test>>> = BTreeMap::new();
    for test in tests {
        sets.entry(key(&test)).or_default().push(test);
    }
    sets.into_values().filter(|set| set.len() > 1).collect()
}

/// Keeps one of the tests that link to the same file. Made tests all stay, since only the cache made them share it.
fn without_links(mut tests: Vec<Arc<Test>>) -> Vec<Arc<Test>> {
    let mut seen = std::collections::HashSet::new();
    tests.retain(|test| {
        let identity = test.input.as_deref().and_then(identity_of);
        test.making.is_needed() || identity.is_none_or(|identity| seen.insert(identity))
    });
    tests
}

/// A test that cannot be read equals no other.
fn contents(test: &Test) -> String {
    let hash = |file: &PathBuf| sha256_of_file(file).unwrap_or_else(|_| test.name.to_string());
    fingerprint(test.input.iter().chain(&test.answer).map(hash))
}
