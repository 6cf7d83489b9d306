//! Tests as editors save them: what to say when the form of a test's file may be why a case failed.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use orak_files::read_at_most;
use orak_formats::{Origin, Test};
use orak_model::text::check_readable;
use tempfile::NamedTempFile;

use super::test_case::LARGEST_TEST_MIB;

/// The input as the user saved it, if it is a clean copy that is played.
pub(super) fn input_as_saved(test: &Test) -> Option<&Path> {
    match test.making.input.first() {
        Some(Origin::CleanText(path)) => Some(path),
        _ => None,
    }
}

/// Names a form that few programs read. `compares_words` is set if white space in the answer plays no part.
pub(super) fn form_note(test: &Test, compares_words: bool) -> Option<String> {
    let read = |path: &Path| read_at_most(path, LARGEST_TEST_MIB).ok();
    let input = test.input.as_deref().and_then(read).unwrap_or_default();
    if let Some(form) = odd_encoding(&input).or_else(|| odd_line_ends(&input)) {
        return Some(format!("the test's input {form}"));
    }
    let answer = test.answer.as_deref().and_then(read)?;
    let form = if compares_words {
        odd_encoding(&answer)
    } else {
        odd_encoding(&answer).or_else(|| odd_line_ends(&answer))
    };
    Some(format!("the test's answer {}", form?))
}

/// A copy of the input without spaces at the ends of lines or blank lines at its end. `None` if it has none.
pub(super) fn trimmed_input(test: &Test) -> Result<Option<NamedTempFile>> {
    let Some(path) = &test.input else { return Ok(None) };
    let input = read_at_most(path, LARGEST_TEST_MIB)?;
    let mut trimmed = Vec::with_capacity(input.len());
    for line in input.trim_ascii_end().split_inclusive(|&byte| byte == b'\n') {
        trimmed.extend(line.trim_ascii_end());
        trimmed.push(b'\n');
    }
    // A CR has a note of its own.
    if trimmed == input || input.contains(&b'\r') {
        return Ok(None);
    }
    let mut copy = NamedTempFile::with_prefix("orak-test-")?;
    copy.write_all(&trimmed)?;
    Ok(Some(copy))
}

fn odd_encoding(bytes: &[u8]) -> Option<String> {
    let form = match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding == UTF_8 => "starts with a UTF-8 byte-order mark".into(),
        Some((encoding, _)) => format!("is encoded as {}", encoding.name()),
        None if check_readable(bytes).is_err() => "is encoded as UTF-16".into(),
        None if std::str::from_utf8(bytes).is_err() => "is not valid UTF-8".into(),
        None => return None,
    };
    Some(format!("{form}, which many programs misread; save it as UTF-8 with no byte-order mark"))
}

fn odd_line_ends(bytes: &[u8]) -> Option<String> {
    let place = bytes.iter().position(|&byte| byte == b'\r')?;
    let kind = if bytes.get(place + 1) == Some(&b'\n') { "Windows line ends (CRLF)" } else { "CR line ends" };
    Some(format!("has {kind}, which many programs misread; save it with LF"))
}
