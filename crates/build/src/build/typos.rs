//! Errors of C++ that no other standard could mend. Anything in doubt is tried with them all.

use std::path::Path;

use super::diagnostics::is_error;
use crate::source::Source;

/// How GCC begins a message that holds under every standard.
const TYPOS: [&str; 20] = [
    "expected ';'",
    "expected ',' or ';'",
    "expected initializer before",
    "expected '}'",
    "expected ')' before ';'",
    "expected ')' before '{'",
    "expected ']' before ';'",
    "expected primary-expression before ';'",
    "expected declaration before '}'",
    "a function-definition is not allowed here",
    "missing terminating \"",
    "unterminated comment",
    "'else' without a previous 'if'",
    "break statement not within",
    "continue statement not within",
    "lvalue required as",
    "invalid types '",
    "redeclaration of '",
    "no matching function for call to 'max(",
    "no matching function for call to 'min(",
];
/// A source with one of these words anywhere may read differently under another standard.
const WORDS_OF_STANDARDS: &str = "__cplusplus concept requires char8_t consteval constinit co_await co_return \
    co_yield elifdef elifndef __VA_OPT__ __has_include __has_cpp_attribute";
/// These are names in one standard and syntax in another. They are common, so only the failing line counts.
const KEYWORDS_OF_SOME: &str = "constexpr nullptr decltype noexcept thread_local alignas alignof static_assert \
    char16_t char32_t module import export pre post contract_assert";
/// The library's names with no underscore that the newest standards add or that C++14 removed.
const NAMES_OF_SOME: &str = "gets print println expected unexpected unexpect unreachable byteswap generator \
    stacktrace mdspan submdspan extents dextents dims hive linalg simd indirect polymorphic breakpoint meta \
    contracts nontype rcu zip enumerate chunk slide stride adjacent pairwise repeat to contains concat indices";

/// Whether the first error in a compiler's output is a typo in the source, which every standard would reject.
pub(super) fn is_typo(output: &str, source: &Source<'_>) -> bool {
    let Some(line) = output.lines().find(|line| is_error(line)) else { return false };
    let Some((place, message)) = line.split_once(": error: ") else { return false };
    let mut place = place.trim_start_matches("./").split(':');
    let Some(file) = place.next().and_then(|name| source.files.get(Path::new(name))) else { return false };
    let Some(number) = place.next().and_then(|number| number.parse::<usize>().ok()) else { return false };
    let texts: Vec<_> = source.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    if output.contains("available") || texts.iter().any(|text| depends_on_standard(text)) {
        return false;
    }
    let text = String::from_utf8_lossy(file);
    let failing_line = text.lines().nth(number.saturating_sub(1)).unwrap_or("");
    let message = message.replace(['‘', '’'], "'");
    if has_any(failing_line, KEYWORDS_OF_SOME) || has_any(&message, KEYWORDS_OF_SOME) {
        return false;
    }
    // Without that header, what the others bring along differs from standard to standard.
    let has_whole_library = text.contains("<bits/stdc++.h>");
    TYPOS.iter().any(|start| message.starts_with(start)) || (has_whole_library && is_unknown_name(&message))
}

fn depends_on_standard(text: &str) -> bool {
    has_any(text, WORDS_OF_STANDARDS) || text.contains("__cpp_")
}

fn has_any(text: &str, known: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| known.split_whitespace().any(|known| known == word))
}

/// Whether the message is about a name that no standard's library has.
fn is_unknown_name(message: &str) -> bool {
    let Some((name, rest)) = message.strip_prefix('\'').and_then(|quoted| quoted.split_once("' ")) else {
        return false;
    };
    let is_undeclared = rest.starts_with("was not declared") || rest.starts_with("does not name a type");
    let may_be_librarys = name.contains(['_', ':']) || name.contains("span") || has_any(name, NAMES_OF_SOME);
    is_undeclared && !may_be_librarys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_is_told_from_what_another_standard_may_mend() {
        const ALL: &str = "#include <bits/stdc++.h>";
        for (text, output, expected) in [
            ("int a = 1", "a.cpp:1:9: error: expected ‘,’ or ‘;’ before ‘}’ token", true),
            ("int a = 1", "/usr/x.h:1:9: error: expected ‘;’ before ‘x’", false),
            ("#define R requires\nint R;", "a.cpp:2:5: error: expected initializer before ‘x’", false),
            ("int nullptr;", "a.cpp:1:5: error: expected ‘;’ before ‘x’", false),
            ("#if __cplusplus > 201703L\nx", "a.cpp:2:1: error: expected ‘;’ before ‘x’", false),
            (
                "cin >> p;",
                "a.cpp:1:5: error: no match for ‘operator>>’\na.cpp:1:9: error: expected ‘;’",
                false,
            ),
            (ALL, "a.cpp:1:1: error: ‘anss’ was not declared in this scope; did you mean ‘ans’?", true),
            (ALL, "a.cpp:1:1: error: ‘gets’ was not declared in this scope", false),
            (ALL, "a.cpp:1:1: error: ‘flat_map’ does not name a type", false),
            ("#include <map>", "a.cpp:1:1: error: ‘sort’ was not declared in this scope", false),
        ] {
            let mut source = Source::default();
            source.files.insert("a.cpp".into(), text.into());
            assert_eq!(is_typo(output, &source), expected, "{output}");
        }
    }
}
