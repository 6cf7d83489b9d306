//! The bytes that a compiler is given for a source, by its language's own rules.

use encoding_rs::Encoding;
use orak_model::text::{decode, with_unix_newlines};
use serde::Deserialize;

/// How a language reads a source that is not UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SourceEncoding {
    /// It cannot, so the source is converted.
    #[default]
    Utf8,
    /// It passes the bytes of a string through, as C does.
    Bytes,
    /// As a `coding:` comment in the first two lines says, as Python and Ruby do.
    Declared,
}

impl SourceEncoding {
    /// What the language accepts stays as it is. What it would reject is converted to UTF-8.
    pub(super) fn prepare(self, bytes: &[u8]) -> Vec<u8> {
        // No compiler reads UTF-16, and not all read a byte-order mark.
        let is_plain = Encoding::for_bom(bytes).is_none();
        let text = decode(bytes);
        match (self, declaration(&text)) {
            (Self::Bytes, _) if is_plain => with_unix_newlines(bytes),
            (Self::Declared, Some((_, name))) if is_plain && is_valid_as(name, bytes) => {
                with_unix_newlines(bytes)
            }
            (Self::Declared, Some((line, _))) => {
                let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
                lines[line] = "# coding: utf-8\n";
                lines.concat().into_bytes()
            }
            _ => text.into_bytes(),
        }
    }
}

/// The index of the line that declares an encoding, and the encoding's name.
fn declaration(text: &str) -> Option<(usize, &str)> {
    text.lines().take(2).enumerate().find_map(|(index, line)| {
        let comment = line.trim_start().strip_prefix('#')?;
        let (_, rest) = comment.split_once("coding:").or_else(|| comment.split_once("coding="))?;
        let mut words = rest
            .trim_start()
            .split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter));
        Some((index, words.next()?))
    })
}

/// An editor may have saved the file in another encoding than it declares. A name that we do not
/// know is left to the interpreter.
fn is_valid_as(name: &str, bytes: &[u8]) -> bool {
    let label = match name.to_lowercase().replace('_', "-").as_str() {
        "ascii" | "us-ascii" => return bytes.is_ascii(),
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr".into(),
        other => other.to_owned(),
    };
    Encoding::for_label(label.as_bytes())
        .is_none_or(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some())
}

#[cfg(test)]
mod tests {
    use super::SourceEncoding::{Bytes, Declared, Utf8};

    #[test]
    fn a_source_is_converted_only_if_its_language_would_reject_it() {
        let cases: [(_, &[u8], &[u8]); 7] = [
            (Bytes, b"'\xE9'\r\n\r", b"'\xE9'\n\n"),
            (Bytes, b"\xFF\xFEa\0", b"a"),
            (Utf8, b"'\xE9'", "'é'".as_bytes()),
            (Utf8, b"#include <a> // coding: x\n", b"#include <a> // coding: x\n"),
            (Declared, b"#!\n# coding=koi8_r\n'\xC4\xC1'", b"#!\n# coding=koi8_r\n'\xC4\xC1'"),
            (Declared, b"# coding: utf-8\n'\xB5\xB9'", "# coding: utf-8\n'돌'".as_bytes()),
            (Declared, "# coding: cp949\n'돌'".as_bytes(), "# coding: utf-8\n'돌'".as_bytes()),
        ];
        for (rule, source, expected) in cases {
            assert_eq!(rule.prepare(source), expected, "{}", source.escape_ascii());
        }
    }
}
