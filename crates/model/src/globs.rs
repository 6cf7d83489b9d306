//! Patterns for the names of cases and submissions.

use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};

/// A pattern of `--case`, where `*` also matches `/`.
pub fn case_matcher(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).backslash_escape(false).build()?.compile_matcher())
}

/// The pattern of `--case` that matches only this name.
pub fn escape(name: &str) -> String {
    globset::escape(name)
}

const LONGEST_PATTERN: usize = 2000;

/// A pattern in a package: `*` stays within a name, braces list choices, nothing else is special, and a
/// folder stands for all that is in it. Braces are matched without being expanded.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct PathPattern {
    text: String,
    matcher: Arc<GlobSet>,
}

impl PathPattern {
    /// `Err` says what is wrong with it.
    pub fn new(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_PATTERN {
            return Err(format!("a pattern may have at most {LONGEST_PATTERN} characters"));
        }
        let glob = GlobBuilder::new(&as_glob(text)).literal_separator(true).empty_alternates(true).build();
        match glob.and_then(|glob| GlobSetBuilder::new().add(glob).build()) {
            Ok(matcher) => Ok(Self { text: text.into(), matcher: matcher.into() }),
            Err(_) => Err("the pattern's braces do not pair up, or nest too deeply".into()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches this very path, and not only a folder above it.
    pub(crate) fn matches_itself(&self, path: &str) -> bool {
        self.matcher.is_match(path)
    }

    pub fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.matches_itself(path) || folders.any(|folder| self.matches_itself(folder))
    }
}

/// The pattern in globset's syntax. No name in a package has a blank, so those in braces are only layout.
fn as_glob(pattern: &str) -> String {
    let mut glob = String::new();
    let mut depth = 0_usize;
    for letter in pattern.trim_end_matches('/').chars() {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            ' ' if depth > 0 => continue,
            '*' if glob.ends_with('*') => continue,
            '?' | '[' | ']' | '\\' => glob.push('\\'),
            _ => {}
        }
        glob.push(letter);
    }
    glob
}

/// One that is malformed matches nothing, so that a stored report still opens.
impl From<String> for PathPattern {
    fn from(text: String) -> Self {
        Self::new(&text).unwrap_or_else(|_| Self { text, matcher: GlobSet::empty().into() })
    }
}

impl From<PathPattern> for String {
    fn from(pattern: PathPattern) -> Self {
        pattern.text
    }
}

impl std::fmt::Debug for PathPattern {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_pattern_follows_the_format() {
        for (pattern, path, matches) in [
            ("secret", "secret/big/1", true),
            ("secret/", "secret/1", true),
            ("secret/*", "secret/big/1", true),
            ("*1", "secret/1", false),
            ("accepted/{a,b}.py", "accepted/b.py", true),
            ("accepted/{a,b}.py", "accepted/c.py", false),
            ("accepted/a{,2}.py", "accepted/a.py", true),
            ("secret/[ab]?", "secret/a1", false),
            ("**/a.c", "accepted/more/a.c", false),
            ("r/{x, y}.c", "r/y.c", true),
            ("r/{x,{y,z}1}", "r/z1", true),
            ("r/*{,0}{ 2 }", "r/2", true),
            (&"{a,b}".repeat(300), &"ab".repeat(150), true),
        ] {
            assert_eq!(PathPattern::from(pattern.to_owned()).matches(path), matches, "{pattern} on {path}");
        }
    }

    #[test]
    fn a_malformed_or_huge_pattern_is_refused() {
        for pattern in ["{a".into(), "{a}".repeat(20_000), "{a,".repeat(400) + &"}".repeat(400)] {
            assert!(PathPattern::new(&pattern).is_err(), "{pattern:.20}");
        }
    }

    #[test]
    fn an_escaped_name_matches_only_itself() {
        let matcher = case_matcher(&escape(r"a*{b}[c]\d")).unwrap();
        assert!(matcher.is_match(r"a*{b}[c]\d"));
        assert!(!matcher.is_match(r"ax{b}[c]\d"));
    }
}
