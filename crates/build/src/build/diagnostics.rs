//! Reading what a compiler printed: its errors, and the warnings that mean a bug.

use orak_model::text::{counted, excerpt, snippet};

/// An output of up to so many lines is shown whole. Of a longer one, these and then only the errors.
const LINES_IN_FULL: usize = 20;
const MOST_LATER_ERRORS: usize = 50;
const MOST_WARNINGS: usize = 10;

pub(super) fn is_error(line: &str) -> bool {
    // A warning or a quoted line of the source may hold the word too.
    if is_quotation(line) || line.contains(": warning: ") || line.contains(": note: ") {
        return false;
    }
    let says_so = line.to_lowercase().contains("error") || line.contains(") Fatal:");
    line.contains("undefined reference") || (says_so && line.contains(':'))
}

/// A line of the source, or the marks below it, as GCC and rustc print them.
fn is_quotation(line: &str) -> bool {
    line.trim_start_matches(|letter: char| letter.is_ascii_digit() || " +".contains(letter)).starts_with('|')
}

/// A compiler's output as a message: the line that names the first cause, and then every error.
pub(super) fn complaint(text: &str) -> String {
    let lines = without_warnings(text);
    let first = lines.iter().find(|line| is_error(line)).or(lines.last());
    let headline =
        first.map_or("the compiler failed without a word".into(), |line| snippet(line.trim(), 200));
    let (start, rest) = lines.split_at(lines.len().min(LINES_IN_FULL));
    let later = later_errors(rest);
    let shown = if later.is_empty() {
        excerpt(&lines.join("\n"), LINES_IN_FULL, 3)
    } else {
        excerpt(&[start.join("\n"), later].join("\n"), lines.len(), lines.len())
    };
    format!("{headline}\n{shown}").trim_end().into()
}

/// The lines that are not empty, and not part of one of GCC's warnings.
fn without_warnings(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_in_warning = false;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let continues = is_quotation(line) || line.contains(": note: ");
        is_in_warning =
            (is_in_warning && continues) || (line.contains(": warning: ") && line.contains("[-W"));
        if !is_in_warning {
            lines.push(line);
        }
    }
    lines
}

/// Each error with the source that it quotes. Empty if there is none.
fn later_errors(lines: &[&str]) -> String {
    let count = lines.iter().filter(|line| is_error(line)).count();
    if count == 0 {
        return String::new();
    }
    let mut kept = Vec::new();
    let mut errors = 0;
    let mut is_in_error = false;
    for &line in lines {
        errors += usize::from(is_error(line));
        if errors > MOST_LATER_ERRORS {
            return format!("{}\nand {}", kept.join("\n"), counted(count - MOST_LATER_ERRORS, "more error"));
        }
        let continues = is_quotation(line) || line.trim_start().starts_with("--> ");
        // For an error inside a library's template, only this line leads to the user's own code.
        is_in_error = is_error(line) || line.ends_with("required from here") || (is_in_error && continues);
        if is_in_error {
            kept.push(line);
        } else if kept.last() != Some(&"...") {
            kept.push("...");
        }
    }
    kept.join("\n")
}

/// GCC's warnings of these kinds about the program's own files, a line for each.
pub(super) fn warnings<'a>(text: &'a str, kinds: &[String]) -> Vec<&'a str> {
    let mut found = Vec::new();
    for line in text.lines().filter(|line| line.contains(": warning: ") && !line.starts_with(['/', ' '])) {
        let Some((_, flag)) = line.rsplit_once(" [-W") else { continue };
        let kind = flag.trim_end_matches([']', '=']);
        if kinds.iter().any(|known| known == kind) && !is_harmless(line) && !found.contains(&line) {
            found.push(line);
        }
    }
    found.truncate(MOST_WARNINGS);
    found
}

/// `main()` with no type, and `%lld` for an `int64_t`, which is a `long` of the same size.
fn is_harmless(warning: &str) -> bool {
    let is_long = |text: &str| text.contains("long int") || text.contains("long unsigned int");
    let mixes_longs = warning.split_once(" but ").is_some_and(|(wanted, given)| {
        is_long(wanted) && is_long(given) && wanted.contains('*') == given.contains('*')
    });
    mixes_longs || warning.contains("ISO C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_behind_pages_of_notes_is_shown_with_its_source() {
        let notes = "/usr/include/x.h:1:1: note: candidate: error_code\n".repeat(500);
        let text = format!(
            "a.c:1:1: warning: an error? [-Wformat=]\n 1 | w\n\
             a.c:2:1: error: one\n{notes}a.c:9:1: error: two\n    9 | x\n{notes}"
        );
        let message = complaint(&text);
        assert!(message.starts_with("a.c:2:1: error: one\n| a.c:2:1"), "{message}");
        assert!(message.ends_with("| ...\n| a.c:9:1: error: two\n|     9 | x\n| ..."), "{message}");
        assert!(complaint(&"a.c:1: error: x\n".repeat(100)).ends_with("| and 30 more errors"));
    }

    #[test]
    fn only_warnings_that_mean_a_bug_are_kept() {
        let kinds = ["format".to_owned(), "return-type".into()];
        for (line, is_kept) in [
            ("a.c:1:1: warning: no return statement [-Wreturn-type]", true),
            ("a.c:1:1: warning: expects 'int', but argument 2 has type 'long int' [-Wformat=]", true),
            ("a.c:1:1: warning: expects 'long long int*', but it has type 'long int' [-Wformat=]", true),
            ("a.c:1:1: warning: expects 'long long int', but it has type 'long int' [-Wformat=]", false),
            ("a.c:1:1: warning: ISO C++ forbids declaration of 'main' with no type [-Wreturn-type]", false),
            ("a.c:1:1: warning: ignoring return value of 'scanf' [-Wunused-result]", false),
            ("/usr/x.h:1:1: warning: no return statement [-Wreturn-type]", false),
        ] {
            assert_eq!(!warnings(line, &kinds).is_empty(), is_kept, "{line}");
        }
    }
}
