//! Patterns for the names of cases and submissions.

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

/// A pattern of `--case`, where `*` also matches `/`.
pub(crate) fn case_matcher(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).backslash_escape(false).build()?.compile_matcher())
}

/// The pattern of `--case` that matches only this name.
pub(crate) fn escape(name: &str) -> String {
    globset::escape(name)
}

/// A pattern in a package: `*` stays within a name, braces list choices, and a folder stands for
/// all that is in it. One that is malformed matches nothing.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct PathPattern {
    text: String,
    matcher: Option<GlobMatcher>,
}

impl PathPattern {
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches this very path, and not only a folder above it.
    pub(crate) fn matches_itself(&self, path: &str) -> bool {
        self.matcher.as_ref().is_some_and(|matcher| matcher.is_match(path))
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        let Some(matcher) = &self.matcher else { return false };
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        matcher.is_match(path) || folders.any(|folder| matcher.is_match(folder))
    }
}

impl From<String> for PathPattern {
    fn from(text: String) -> Self {
        let glob = GlobBuilder::new(text.trim_end_matches('/'))
            .literal_separator(true)
            .backslash_escape(false)
            .empty_alternates(true)
            .build();
        Self { matcher: glob.ok().map(|glob| glob.compile_matcher()), text }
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
            ("secret/[", "secret/[", false),
        ] {
            assert_eq!(PathPattern::from(pattern.to_owned()).matches(path), matches, "{pattern} on {path}");
        }
    }

    #[test]
    fn an_escaped_name_matches_only_itself() {
        let matcher = case_matcher(&escape(r"a*{b}[c]\d")).unwrap();
        assert!(matcher.is_match(r"a*{b}[c]\d"));
        assert!(!matcher.is_match(r"ax{b}[c]\d"));
    }
}
