//! Tells a judging program that died of an uncaught error from one that rejected. Many runtimes die with
//! exit code 1 or 2, which some conventions take for a rejection.

use orak_model::InputProgress;

use super::words::Quotes;

/// Errors that only the end of input can raise.
const END_OF_INPUT: [&str; 5] = ["EOF", "Eof", "NoSuchElementException", "EndOfStream", "end of file"];
/// What an error says when a read at the end of input has given an empty line, or no value.
#[rustfmt::skip]
const NOTHING_READ: [&str; 17] = [
    ": ''", ": b''", "\"\"", "got 0)", "more than 0 values", "StopIteration", "from empty", "from an empty",
    "AssertionError", "Null", "null", "undefined (", "of undefined", "nil", "kind: Empty", "`None` value",
    "[0] with length 0",
];

/// Errors that reading a malformed or a short output raises.
#[rustfmt::skip]
const BAD_OUTPUT: [&str; 23] = [
    "ValueError", "IndexError", "KeyError", "StopIteration", "DecodeError", "BrokenPipeError",
    "AttributeError: 'NoneType'", "TypeError: 'NoneType'", "positional argument", "FormatException",
    "InputMismatch", "NoSuchElement", "OutOfBounds", "OutOfRange", "out of range", "out of bounds",
    "ParseIntError", "ParseFloatError", "`None` value", "invalid syntax", "invalid value for", "arse error",
    "failed to parse",
];
/// How Python's errors go on to quote the text that it could not convert or find.
const BEFORE_LITERAL: [&str; 3] = ["with base 10: ", "to float: ", "KeyError: "];

/// What a runtime printed as it died.
pub(super) struct UncaughtError<'a> {
    /// The line that names the error.
    pub(super) line: &'a str,
    /// For Python, the line of source that raised it.
    source: &'a str,
    is_in_library: bool,
}

impl<'a> UncaughtError<'a> {
    /// Goes by the exit code, and by the shape of each runtime's whole report.
    pub(super) fn of(exit_code: i32, stderr: &'a str) -> Option<Self> {
        let lines: Vec<&str> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
        let line = match exit_code {
            1 => match in_python(&lines) {
                Some(error) => return Some(error),
                None => in_others(&lines)?,
            },
            2 => in_go(&lines)?,
            101 => after(&lines, |line| line.starts_with("thread '") && line.contains("panicked at"))?,
            _ => return None,
        };
        Some(Self { line, source: "", is_in_library: false })
    }

    /// The error that a runtime has reported, whether or not the program died of it.
    pub(super) fn in_log(stderr: &'a str) -> Option<Self> {
        Self::of(1, stderr)
    }

    /// The error of the last Python traceback in a text, whether or not the program died of it.
    pub(super) fn in_python_log(text: &'a str) -> Option<Self> {
        in_python(&text.lines().collect::<Vec<_>>())
    }

    pub(super) fn is_quoted(&self, quotes: &Quotes<'_>) -> bool {
        quotes.has(self.line) && quotes.has(self.source)
    }

    pub(super) fn is_assertion(&self) -> bool {
        self.line.contains("AssertionError") || self.line.starts_with("assertion ")
    }

    /// Whether it comes from a `raise` of the program's own, which is how many testers reject.
    pub(super) fn is_raised_on_purpose(&self) -> bool {
        let source = self.source.trim_start();
        let raises = source.starts_with("raise ") || source.contains(": raise ");
        raises && !self.is_in_library && !self.line.starts_with("NameError")
    }

    /// Whether reading what the contestant printed can have raised it.
    pub(super) fn is_about_output(&self, quotes: &Quotes<'_>) -> bool {
        let literal = BEFORE_LITERAL.iter().find_map(|before| self.line.split_once(before));
        // Python cuts a long text short, and escapes what is not plain.
        let is_foreign = literal.is_some_and(|(_, text)| {
            let text = text.strip_prefix('b').unwrap_or(text);
            let Some(text) = text.strip_prefix(['\'', '"']) else { return false };
            !quotes.has(text.split(['\\', '\'', '"']).next().unwrap_or_default())
        });
        self.is_raised_on_purpose() || (!is_foreign && BAD_OUTPUT.iter().any(|sign| self.line.contains(sign)))
    }

    /// Whether the contestant's stopping early raised it, and not a bug.
    pub(super) fn is_about_end_of_input(&self, progress: InputProgress) -> bool {
        let has = |signs: &[&str]| signs.iter().any(|sign| self.line.contains(sign));
        let is_index_of_nothing = self.line.starts_with("IndexError") && self.source.contains("[0]");
        match progress {
            InputProgress::Untouched | InputProgress::Open => false,
            InputProgress::Closed => has(&END_OF_INPUT),
            InputProgress::EndReached if self.line.starts_with("NameError") => false,
            InputProgress::EndReached => has(&END_OF_INPUT) || has(&NOTHING_READ) || is_index_of_nothing,
        }
    }
}

/// The error of the last Python traceback in a tester's stderr.
#[derive(PartialEq)]
pub struct PythonError {
    /// Such as `IndexError`.
    pub name: String,
    /// The line of source that raised it.
    source: String,
}

impl PythonError {
    pub fn in_log(stderr: &str) -> Option<Self> {
        let error = UncaughtError::in_python_log(stderr)?;
        let name = error.line.split(':').next().unwrap_or_default();
        Some(Self { name: name.into(), source: error.source.into() })
    }
}

/// The line after the last one that `is_mark` accepts.
fn after<'a>(lines: &[&'a str], is_mark: impl Fn(&str) -> bool) -> Option<&'a str> {
    lines.get(lines.iter().rposition(|line| is_mark(line))? + 1).copied()
}

fn in_python<'a>(lines: &[&'a str]) -> Option<UncaughtError<'a>> {
    let frame = lines.iter().rposition(|line| line.starts_with("  File \""))?;
    let is_traceback = lines[..frame].iter().any(|line| line.ends_with("Traceback (most recent call last):"));
    if !is_traceback {
        return None;
    }
    let line = lines[frame..].iter().find(|line| !line.starts_with(' '))?;
    Some(UncaughtError { line, source: lines.get(frame + 1)?, is_in_library: lines[frame].contains("/lib/") })
}

/// The JVM, Mono, Node and Ruby.
fn in_others<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let before_frames = |is_frame: fn(&str) -> bool| {
        let first_frame = lines.iter().position(|line| is_frame(line))?;
        lines[..first_frame].last().copied()
    };
    let has_line = |start: &str| lines.iter().any(|line| line.starts_with(start));
    if lines.iter().any(|line| line.contains("Exception in thread \"")) {
        before_frames(|line| line.starts_with("\tat "))
    } else if has_line("Unhandled Exception:") {
        before_frames(|line| line.starts_with("  at "))
    } else if has_line("Node.js v") {
        before_frames(|line| line.starts_with("    at ")).or(lines.last().copied())
    } else {
        lines
            .iter()
            .find(|line| line.contains(".rb:") && line.contains(":in ") && line.ends_with("Error)"))
            .copied()
    }
}

fn in_go<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines.iter().find(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))?;
    lines.iter().any(|line| line.starts_with("goroutine ")).then_some(line)
}
