//! Tells a validator that died of an uncaught error from one that rejected. Many runtimes die with
//! exit code 1 or 2, which some protocols take for a rejection.

use crate::exec::InputProgress;
use crate::model::ProcessEnd;

/// Errors that only the end of input can raise.
const END_OF_INPUT: [&str; 5] = ["EOF", "Eof", "NoSuchElementException", "EndOfStream", "end of file"];
/// What an error says when a read at the end of input has given an empty line, or no value.
#[rustfmt::skip]
const NOTHING_READ: [&str; 17] = [
    ": ''", ": b''", "\"\"", "got 0)", "more than 0 values", "StopIteration", "from empty", "from an empty",
    "AssertionError", "Null", "null", "undefined (", "of undefined", "nil", "kind: Empty", "`None` value",
    "[0] with length 0",
];

/// What a runtime printed as it died.
pub(super) struct UncaughtError<'a> {
    /// The line that names the error.
    line: &'a str,
    /// For Python, the line of source that raised it.
    source: &'a str,
}

impl<'a> UncaughtError<'a> {
    /// Goes by the shape of each runtime's whole report, since a validator may quote the contestant.
    pub(super) fn of(end: &'a ProcessEnd) -> Option<Self> {
        let lines: Vec<&str> = end.stderr.lines().filter(|line| !line.trim().is_empty()).collect();
        let line = match end.exit_code? {
            1 => {
                return in_python(&lines).or_else(|| in_others(&lines).map(|line| Self { line, source: "" }));
            }
            2 => in_go(&lines)?,
            101 => after(&lines, |line| line.starts_with("thread '") && line.contains("panicked at"))?,
            _ => return None,
        };
        Some(Self { line, source: "" })
    }

    pub(super) fn is_assertion(&self) -> bool {
        self.line.contains("AssertionError")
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

/// The error of the last Python traceback in a text, whether or not the program died of it.
pub(super) fn python_error(text: &str) -> Option<&str> {
    in_python(&text.lines().collect::<Vec<_>>()).map(|error| error.line)
}

/// The line after the last one that `is_mark` accepts.
fn after<'a>(lines: &[&'a str], is_mark: impl Fn(&str) -> bool) -> Option<&'a str> {
    lines.get(lines.iter().rposition(|line| is_mark(line))? + 1).copied()
}

fn in_python<'a>(lines: &[&'a str]) -> Option<UncaughtError<'a>> {
    let frame = lines.iter().rposition(|line| line.starts_with("  File \""))?;
    let is_traceback = lines[..frame].iter().any(|line| line.ends_with("Traceback (most recent call last):"));
    let line = lines[frame..].iter().find(|line| !line.starts_with(' ')).filter(|_| is_traceback)?;
    Some(UncaughtError { line, source: lines.get(frame + 1)? })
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
