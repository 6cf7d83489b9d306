//! Reads and writes the input of the stone games.

use std::collections::HashSet;
use std::io::Write;

use super::StoneGame;

pub(super) const MOST_QUERIES: u64 = 1_000_000;

/// Where and how an input breaks the problem's format or constraints.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InputError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl StoneGame {
    /// Writes the input that asks these queries.
    pub fn write_input(self, queries: &[u64], out: &mut impl Write) -> std::io::Result<()> {
        if self == Self::Row {
            writeln!(out, "{}", queries.len())?;
        }
        // A million `writeln!`s would take as long as a fast contestant's whole run.
        let mut digits = itoa::Buffer::new();
        let mut block = Vec::new();
        for chunk in queries.chunks(4096) {
            block.clear();
            for &n in chunk {
                block.extend_from_slice(digits.format(n).as_bytes());
                block.push(b'\n');
            }
            out.write_all(&block)?;
        }
        Ok(())
    }

    /// Reads the queries and holds them to the problem's constraints. White space is free.
    pub fn parse_input(self, text: &str) -> Result<Vec<u64>, InputError> {
        let mut words = (text.lines().zip(1..))
            .flat_map(|(content, line)| content.split_whitespace().map(move |word| (word, line)));
        let mut number = |name: &str, most: u64| match words.next() {
            None => Err(InputError {
                line: text.lines().count().max(1),
                cause: format!("the input ends where {name} should be"),
            }),
            Some((word, line)) => match word.parse() {
                Ok(value) if (1..=most).contains(&value) => Ok((value, line)),
                _ => {
                    let word: String = word.chars().take(40).flat_map(char::escape_debug).collect();
                    Err(InputError {
                        line,
                        cause: format!("{name} must be a whole number from 1 to {most}, not `{word}`"),
                    })
                }
            },
        };
        let count = match self {
            Self::Row => number("T", MOST_QUERIES)?.0,
            Self::Pile => 1,
        };
        let mut queries = Vec::new();
        let mut seen = HashSet::new();
        for _ in 0..count {
            let (n, line) = number("n", self.largest_n())?;
            if !seen.insert(n) {
                return Err(InputError {
                    line,
                    cause: format!("n = {n} is repeated, but all n must be different"),
                });
            }
            queries.push(n);
        }
        match words.next() {
            Some((_, line)) => {
                Err(InputError { line, cause: format!("the input goes on after query {count}, its last") })
            }
            None => Ok(queries),
        }
    }
}
