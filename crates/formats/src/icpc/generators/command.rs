//! A generator's command line, and the seed that goes into it.

use std::ops::Range;

use anyhow::{Result, bail};
use sha2::{Digest, Sha512};

use crate::Reseeding;

/// What `{name}` stands for, and so the stem of the files that a generator may write.
pub(super) const TEST_STEM: &str = "testcase";

pub(super) struct GeneratorCommand {
    pub(super) name: String,
    pub(super) arguments: Vec<String>,
    pub(super) retries: Option<Reseeding>,
}

impl GeneratorCommand {
    /// `text` has its constants filled in. `count` is the test's value of that, if it has one.
    pub(super) fn parse(text: &str, count: Option<i64>, salt: &str, tries: u32) -> Result<Self> {
        let text = count.map_or(text.into(), |count| text.replace("{count}", &count.to_string()));
        let Some(mut words) = split_as_python(&text.replace("{name}", TEST_STEM)) else {
            bail!("the quotes in the command do not pair up");
        };
        if words.is_empty() {
            bail!("the command is empty");
        }
        let name = words.remove(0);
        let mut retries = None;
        for (argument, word) in words.iter_mut().enumerate() {
            let Some(mark) = seed_mark(word) else { continue };
            if retries.is_some() || seed_mark(&word[mark.end..]).is_some() {
                bail!("`{{seed}}` may stand only once in a command");
            }
            let before = word[..mark.start].to_owned();
            let after = word[mark.end..].to_owned();
            let first_seed = seed(salt, count.unwrap_or(1), &text);
            *word = format!("{before}{first_seed}{after}");
            retries = Some(Reseeding { argument, before, after, first_seed, tries });
        }
        Ok(Self { name, arguments: words, retries })
    }
}

/// As Python's `shlex.split`, which has no comments, and fewer escapes than a shell. `None` if a quote stays open.
fn split_as_python(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut letters = command.chars();
    while let Some(letter) = letters.next() {
        if open_quote.is_none() && " \t\r\n".contains(letter) {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (open_quote, letter) {
            (None, '"' | '\'') => open_quote = Some(letter),
            (Some(quote), _) if quote == letter => open_quote = None,
            (None, '\\') => word.push(letters.next()?),
            (Some('"'), '\\') => match letters.next()? {
                escaped @ ('"' | '\\') => word.push(escaped),
                other => word.extend(['\\', other]),
            },
            _ => word.push(letter),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

/// Where `{seed}` stands, or a form such as `{seed:2}`, whose number only makes the command differ.
fn seed_mark(word: &str) -> Option<Range<usize>> {
    word.match_indices("{seed").find_map(|(start, opening)| {
        let (inside, _) = word[start + opening.len()..].split_once('}')?;
        let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_mark = inside.is_empty() || inside.strip_prefix(':').is_some_and(is_number);
        is_mark.then_some(start..start + opening.len() + inside.len() + 1)
    })
}

/// The last 31 bits of a hash of the salt, the count and the command as it was typed.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let count = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % Reseeding::SEEDS
}
