//! Old packages have Python 2 programs with no `#!` line, since `.py` meant Python 2 when they were written.

/// Built-in functions that Python 3 lacks.
const GONE: [&str; 2] = ["raw_input", "xrange"];

/// Whether the text has something that only Python 2 runs.
pub(super) fn is_needed_by(text: &str) -> bool {
    if text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains('3')) {
        return false;
    }
    // Every other piece is a docstring or a long string.
    let outside_strings = text.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    let code: Vec<&str> = outside_strings
        .flat_map(str::lines)
        .map(|line| line.split('#').next().unwrap_or("").trim())
        .collect();
    let is_print_statement = |line: &&str| {
        let rest = line.strip_prefix("print ").map(str::trim_start);
        rest.is_some_and(|rest| {
            rest.starts_with(|first: char| first.is_alphanumeric() || "\"'>".contains(first))
        })
    };
    // A program for both versions also names the function without calling it, to define or replace it.
    let only_calls = |name: &&str| {
        let mut uses = code
            .iter()
            .flat_map(|line| line.match_indices(name).map(|(start, _)| line.split_at(start)))
            .peekable();
        let is_call = |(before, rest): (&str, &str)| {
            let is_own_word = !before.ends_with(|last: char| last.is_alphanumeric() || "._".contains(last));
            is_own_word && !before.ends_with("def ") && rest[name.len()..].starts_with('(')
        };
        uses.peek().is_some() && uses.all(is_call)
    };
    let knows_both =
        ["version_info", "NameError", "from past", "from six"].iter().any(|sign| text.contains(sign));
    code.iter().any(is_print_statement) || (!knows_both && GONE.iter().any(only_calls))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sure_signs_count() {
        for (text, is_python_2) in [
            ("print 'a'", true),
            ("if x:\n  print >>sys.stderr, x", true),
            ("n = int(raw_input())", true),
            ("for i in xrange(3): pass", true),
            ("print ('a')\nprint = 3", false),
            ("\"\"\"\nprint the answer\n\"\"\"\n# raw_input()", false),
            ("xrange = range\nfor i in xrange(3): pass", false),
            ("def raw_input(): pass\nraw_input()", false),
            ("read_raw_input()", false),
            ("#!/usr/bin/env python3\nif old: raw_input()", false),
        ] {
            assert_eq!(is_needed_by(text), is_python_2, "{text}");
        }
    }
}
