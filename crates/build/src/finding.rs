//! What a sanitized program reported as it died, and on which line of the user's own.

use std::path::{Component, Path};

use orak_files::{read_text, real_path};
use orak_model::LARGEST_SOURCE_MIB;
use orak_model::text::snippet;

use super::{BuildKind, Program};

/// A run-time check that failed.
pub struct Finding {
    /// What and where, such as `heap-buffer-overflow at a.c:7`.
    pub headline: String,
    /// That line of the source, with its number.
    pub source_line: Option<String>,
}

impl Program {
    /// `stderr` has the user's own file names. `None` unless this is a sanitized build that reported something.
    pub fn finding(&self, stderr: &str) -> Option<Finding> {
        self.language.as_ref().filter(|language| language.kind == BuildKind::Sanitized)?;
        let lines: Vec<&str> = stderr.lines().collect();
        let (start, what) = (0..lines.len()).find_map(|index| Some((index, cause(&lines[index..])?)))?;
        let what = snippet(what.trim(), 160);
        // A report starts at the innermost call, which may be a library's.
        Some(match lines[start..].iter().find_map(|line| self.own_place(line)) {
            Some((file, number, text)) => Finding {
                headline: format!("{what} at {file}:{number}"),
                source_line: Some(format!("{number:>5} | {}", snippet(text.trim(), 160))),
            },
            None => Finding { headline: what, source_line: None },
        })
    }

    /// The first `FILE:LINE` in a line of a report that is in one of the program's own files, and the text there.
    fn own_place(&self, line: &str) -> Option<(String, usize, String)> {
        let folder = self.invocation.folder.as_ref()?;
        let (built, shown) = self.invocation.renamed.clone().unwrap_or_default();
        line.match_indices(':').find_map(|(colon, _)| {
            let digits = line[colon + 1..].split(|letter: char| !letter.is_ascii_digit()).next()?;
            let number: usize = digits.parse().ok()?;
            // The user's own name for the source may have spaces in it.
            let (before, built, shown) = match line[..colon].strip_suffix(&shown) {
                Some(before) => (before, &*built, &*shown),
                None => (&line[..colon], "", ""),
            };
            let start = before.rsplit([' ', '\t', '\'', '(']).next()?.trim_start_matches("./");
            let path = format!("{start}{built}");
            if !Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))) {
                return None;
            }
            let source = real_path(folder.join(path))
                .ok()
                .filter(|real| real.starts_with(folder) && real.is_file())?;
            let text = read_text(&source, LARGEST_SOURCE_MIB).ok()?;
            Some((format!("{start}{shown}"), number, text.lines().nth(number.checked_sub(1)?)?.to_owned()))
        })
    }
}

/// What went wrong, if a report starts with the first of these lines.
fn cause<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines[0];
    let after = |lead: &str| line.split_once(lead).map(|(_, rest)| rest);
    if let Some(rest) = after("ERROR: AddressSanitizer: ") {
        return rest.split(" on ").next()?.split([':', '(']).next();
    }
    if line.contains("WARNING: DATA RACE") {
        return Some("a data race");
    }
    if let Some(rest) = after(" panicked at ") {
        // Since version 1.73, Rust puts the message on a line of its own.
        return if rest.starts_with('\'') {
            rest.rsplit_once(", ").map(|(message, _)| message)
        } else {
            lines.get(1).copied()
        };
    }
    let failed = if line.ends_with("failed.") { line.find("Assertion ") } else { None };
    let assertion = failed.map(|start| line[start..].trim_end_matches('.'));
    let by_go = || line.strip_prefix("panic: ").or_else(|| line.strip_prefix("fatal error: "));
    after("runtime error: ").or(assertion).or_else(by_go).or_else(|| after("terminate called after "))
}
