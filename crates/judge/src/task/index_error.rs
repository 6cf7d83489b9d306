//! Whose fault a tester's `IndexError` is. A line that is too short raises one, and so does a number that is
//! too large, but so does a bug. Playing the tester against altered copies of the output tells them apart.

use anyhow::Result;
use orak_formats::convention::PythonError;

/// As many words or lines as a short output is taken to lack at most.
const PADDING: usize = 100;
/// Past the end of any list.
const HUGE: &str = "918273645918";
/// How many of the last line's numbers are suspected.
const MOST_SUSPECTS: usize = 4;

/// How far a tester got with one output.
#[derive(PartialEq)]
pub(super) struct Reaction {
    pub(super) error: Option<PythonError>,
    pub(super) bytes_said: usize,
}

impl Reaction {
    pub(super) fn raised(&self, name: &str) -> bool {
        self.error.as_ref().is_some_and(|error| error.name == name)
    }
}

/// Whether the tester raises it however `output` is mended. `play` gives its reaction to an output.
pub(super) fn is_testers_own(output: &str, mut play: impl FnMut(&str) -> Result<Reaction>) -> Result<bool> {
    let tripped = play(output)?;
    if !tripped.raised("IndexError") {
        return Ok(false);
    }
    let last_line = output.lines().next_back().unwrap_or("1");
    let more_lines = format!("{last_line}\n").repeat(PADDING);
    let with_more_lines: String =
        output.lines().map(|line| format!("{line}\n")).chain([more_lines]).collect();
    if play(&with_more_lines)? != tripped {
        return Ok(false);
    }
    for padded in with_more_words(output) {
        let reaction = play(&padded)?;
        // A line that had words enough no longer parses.
        if reaction != tripped && !reaction.raised("ValueError") {
            return Ok(false);
        }
    }
    for size in suspect_sizes(output) {
        // Any change diverts a tester from a bug that only a right answer reaches. An index only gets worse.
        let is_an_index = play(&with_numbers_replaced(output, size, HUGE))? == tripped;
        if is_an_index && play(&with_numbers_replaced(output, size, "1"))? != tripped {
            return Ok(false);
        }
    }
    Ok(true)
}

/// With a few words and with many after the last line, and with many after each.
fn with_more_words(output: &str) -> Vec<String> {
    let padding = |count: usize| " 1".repeat(count);
    let kept = output.strip_suffix('\n').unwrap_or(output);
    let mut variants = Vec::from([1, 2, PADDING].map(|count| format!("{kept}{}\n", padding(count))));
    variants.push(output.lines().map(|line| format!("{line}{}\n", padding(PADDING))).collect());
    variants
}

fn size_of_number(word: &str) -> Option<u128> {
    Some(word.parse::<i128>().ok()?.unsigned_abs())
}

/// The absolute values of the largest number, and of the largest ones in the last line.
fn suspect_sizes(output: &str) -> Vec<u128> {
    let last_line = output.lines().next_back().unwrap_or_default();
    let mut sizes: Vec<u128> = last_line.split_whitespace().filter_map(size_of_number).collect();
    sizes.extend(output.split_whitespace().filter_map(size_of_number).max());
    sizes.sort_unstable();
    sizes.dedup();
    sizes.into_iter().rev().take(MOST_SUSPECTS).collect()
}

/// With `other` in place of each number of at least this size.
fn with_numbers_replaced(output: &str, least: u128, other: &str) -> String {
    let mut replaced = String::new();
    for line in output.lines() {
        let is_large = |word: &str| size_of_number(word).is_some_and(|size| size >= least);
        let words: Vec<&str> =
            line.split(' ').map(|word| if is_large(word) { other } else { word }).collect();
        replaced += &(words.join(" ") + "\n");
    }
    replaced
}
