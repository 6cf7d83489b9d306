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
/// A tester can die before the stand-in has passed on its last bytes, so a low count is believed only if it repeats.
const TRIES: usize = 3;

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
    let plays: Vec<Reaction> = (0..TRIES).map(|_| play(output)).collect::<Result<_>>()?;
    let furthest = plays.into_iter().max_by_key(|reaction| reaction.bytes_said);
    let Some(tripped) = furthest.filter(|reaction| reaction.raised("IndexError")) else { return Ok(false) };
    let mut play = |altered: &str| -> Result<Reaction> {
        let mut reaction = play(altered)?;
        for _ in 1..TRIES {
            if reaction.error == tripped.error && reaction.bytes_said < tripped.bytes_said {
                reaction = play(altered)?;
            }
        }
        Ok(reaction)
    };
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
        // A bug that only a right answer reaches goes away with any change. A bad index also fails when it is huge.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_lost_in_one_play_do_not_shift_the_blame() {
        let log = "Traceback (most recent call last):\n  File \"t.py\", line 5, in <module>\nIndexError: list index\n";
        for lossy_play in 1..12 {
            let mut plays = 0;
            let play = |_: &str| {
                plays += 1;
                Ok(Reaction { error: PythonError::in_log(log), bytes_said: usize::from(plays != lossy_play) })
            };
            assert!(is_testers_own("5\n", play).unwrap(), "{lossy_play}");
        }
    }
}
