//! Fits any number of tests into the columns of a grid.

use std::collections::HashMap;
use std::sync::Arc;

/// A wider grid would be slow to draw, and too wide to read.
const MOST_COLUMNS: usize = 60;
/// How many columns tests are dealt into when their names give no groups.
const RANGES: usize = 20;

/// One test, a folder of tests, or a range of them.
pub(crate) struct TestColumn {
    pub(crate) label: String,
    /// Places in the problem's list of tests.
    pub(crate) tests: Vec<usize>,
    /// Whether its tests have only their numbers in common.
    pub(crate) is_range: bool,
}

/// A column for each test if they fit, else for each folder if those fit, else for equal ranges.
pub(super) fn test_columns(tests: &[Arc<str>]) -> Vec<TestColumn> {
    if tests.len() <= MOST_COLUMNS {
        return ranges(tests, 1);
    }
    let folders = folders(tests);
    if (2..=MOST_COLUMNS).contains(&folders.len()) {
        return folders;
    }
    ranges(tests, tests.len().div_ceil(RANGES))
}

fn folders(tests: &[Arc<str>]) -> Vec<TestColumn> {
    let mut columns: Vec<TestColumn> = Vec::new();
    let mut column_of: HashMap<&str, usize> = HashMap::new();
    for (test, name) in tests.iter().enumerate() {
        let folder = name.rsplit_once('/').map_or("other tests", |(folder, _)| folder);
        let column = *column_of.entry(folder).or_insert(columns.len());
        if column == columns.len() {
            columns.push(TestColumn { label: folder.into(), tests: Vec::new(), is_range: false });
        }
        columns[column].tests.push(test);
    }
    columns
}

fn ranges(tests: &[Arc<str>], length: usize) -> Vec<TestColumn> {
    let column = |first: usize| {
        let end = tests.len().min(first + length);
        let label =
            if length == 1 { tests[first].to_string() } else { format!("tests {} to {end}", first + 1) };
        TestColumn { label, tests: (first..end).collect(), is_range: length > 1 }
    };
    (0..tests.len()).step_by(length).map(column).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(count: usize, name: impl Fn(usize) -> String) -> Vec<String> {
        let columns = test_columns(&(0..count).map(|test| name(test).into()).collect::<Vec<_>>());
        let mut covered: Vec<usize> = columns.iter().flat_map(|column| column.tests.clone()).collect();
        covered.sort();
        assert_eq!(covered, (0..count).collect::<Vec<_>>(), "each test is in one column");
        columns.into_iter().map(|column| column.label).collect()
    }

    #[test]
    fn tests_give_way_to_folders_and_then_to_ranges() {
        assert_eq!(labels(2, |test| format!("secret/{test}")), ["secret/0", "secret/1"]);
        assert_eq!(labels(90, |test| format!("secret/g{}/{test}", test % 2)), ["secret/g0", "secret/g1"]);
        let ranges = labels(1001, |test| format!("game{test}"));
        assert_eq!([&ranges[0], &ranges[19]], ["tests 1 to 51", "tests 970 to 1001"]);
    }
}
