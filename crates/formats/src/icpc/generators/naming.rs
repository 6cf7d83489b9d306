//! How many tests an entry stands for, and how they and their groups are numbered.

use anyhow::Result;
use orak_model::text::snippet;

use super::rule::{is_test, key_of};
use crate::yaml::Yaml;

/// BAPCtools allows no more for one `count`.
const MOST_REPEATS: usize = 100;

/// Gives the names in a list their numbers, which are all as wide as the last.
pub(super) struct Numbering {
    pub(super) given: usize,
    width: usize,
}

impl Numbering {
    pub(super) fn up_to(last: usize) -> Self {
        Self { given: 0, width: last.to_string().len() }
    }

    pub(super) fn next(&mut self, key: &str) -> String {
        self.given += 1;
        let number = format!("{:0width$}", self.given, width = self.width);
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

/// For each test that an entry stands for: its value of `count`, if there is one, and what its name ends with.
pub(super) fn repeats(test: &Yaml) -> Result<Vec<(Option<i64>, String)>> {
    let Some(count) = key_of(test, "count")? else { return Ok(vec![(None, String::new())]) };
    let values = count_values(count)?;
    let mut sorted = values.clone();
    sorted.sort_unstable();
    if !(1..=MOST_REPEATS).contains(&values.len()) || sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(count.error(format!("a `count` must stand for 1 to {MOST_REPEATS} different numbers")));
    }
    let is_consecutive = sorted.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let widest = values.iter().map(|value| value.to_string().len()).max().unwrap_or(0);
    let width = if is_consecutive { widest } else { 0 };
    Ok(values.into_iter().map(|value| (Some(value), format!("-{value:0width$}"))).collect())
}

/// A range is cut short just past the limit.
fn count_values(count: &Yaml) -> Result<Vec<i64>> {
    let whole = |text: &str| {
        let number = text.trim().replace('_', "").parse::<i64>();
        number.map_err(|_| count.error(format!("`{}` is not a whole number", snippet(text, 40))))
    };
    if count.is_list() {
        return count.items().iter().map(|item| whole(item.text()?)).collect();
    }
    let (first, last) = count.text()?.split_once("..=").unwrap_or(("1", count.text()?));
    Ok((whole(first)?..=whole(last)?).take(MOST_REPEATS + 1).collect())
}

/// Whether a folder's `data` is a list, whose entries get numbers.
pub(super) fn is_numbered(folder: &Yaml) -> Result<bool> {
    Ok(folder.get("data")?.is_some_and(Yaml::is_list))
}

/// The keys and values of a folder's `data`: in the order of a list, or else in that of the alphabet.
pub(super) fn children(folder: &Yaml) -> Result<Vec<(&str, &Yaml)>> {
    let mut children = Vec::new();
    for map in folder.get("data")?.map_or(&[][..], Yaml::items) {
        let entries = map.entries()?;
        if is_numbered(folder)? && entries.len() != 1 {
            return Err(map.error(
                "an item of a `data` list must have exactly one key; indent what belongs to it further",
            ));
        }
        let start = children.len();
        for (key, value) in entries {
            children.push((if key.is_null() { "" } else { key.text()? }, value));
        }
        children[start..].sort_by_key(|(key, _)| *key);
    }
    Ok(children)
}

/// How many tests in and below a folder get a number.
pub(super) fn numbered_tests(folder: &Yaml) -> Result<usize> {
    let is_numbered = is_numbered(folder)?;
    let mut total = 0;
    for (_, child) in children(folder)? {
        if !is_test(child) {
            total += numbered_tests(child)?;
        } else if is_numbered {
            total += repeats(child)?.len();
        }
    }
    Ok(total)
}
