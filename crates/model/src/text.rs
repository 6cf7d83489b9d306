//! Text from outside: reading it as people saved it, and showing it without harm.

use std::ffi::OsStr;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, so it sees only this much, from just before the first byte that is not ASCII.
const DETECTOR_SAMPLE: usize = 1 << 16;

/// Refuses UTF-16 with no byte-order mark, which [`decode`] would turn into letters with NULs between them.
pub fn check_readable(bytes: &[u8]) -> Result<()> {
    let is_spaced = |four: &[u8]| matches!(four, [b'\t'..=b'~', 0, b'\t'..=b'~', 0]);
    ensure!(
        Encoding::for_bom(bytes).is_some() || !bytes.windows(4).take(256).any(is_spaced),
        "it looks like UTF-16 with no byte-order mark; save it as UTF-8"
    );
    Ok(())
}

/// Decodes by the byte-order mark or, with none, as a browser would on a Korean site. Every line ending becomes `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + DETECTOR_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    // A few letters fit many encodings. The domain decides for CP949 then.
    let text = detector.guess(Some(b"kr"), Utf8Detection::Allow).decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// `None` unless the bytes are valid CP949.
pub fn as_cp949(bytes: &[u8]) -> Option<String> {
    encoding_rs::EUC_KR.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
}

/// Turns each CRLF, and each lone CR, into LF.
pub fn with_unix_newlines(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(bytes.len());
    for (index, &byte) in bytes.iter().enumerate() {
        if byte != b'\r' {
            plain.push(byte);
        } else if bytes.get(index + 1) != Some(&b'\n') {
            plain.push(b'\n');
        }
    }
    plain
}

/// A text file as programs expect it: no byte-order mark, and LF after every line. Binary data stays as it is.
pub fn as_clean_text(bytes: &[u8]) -> Vec<u8> {
    let unmarked = match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == UTF_8 => bytes[length..].to_vec(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes(),
        None => bytes.to_vec(),
    };
    if unmarked.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return bytes.to_vec();
    }
    let mut text = with_unix_newlines(&unmarked);
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    text
}

/// Escapes whatever a terminal, a browser or an XML parser would not show as plain text.
/// Newlines and tabs stay. Doing it twice changes nothing more.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            let _ = match letter {
                '\n' | '\t' | ' '..='~' => text.write_char(letter),
                '\0'..='\x7F' => write!(text, "\\x{:02X}", letter as u32),
                '\u{80}'..='\u{A0}'
                | '\u{200B}'..='\u{200F}'
                | '\u{2028}'..='\u{202E}'
                | '\u{2066}'..='\u{2069}'
                | '\u{FEFF}'
                | '\u{FFFE}'
                | '\u{FFFF}' => write!(text, "{}", letter.escape_unicode()),
                _ => text.write_char(letter),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Like [`printable`], for a program's lines, which may end in CRLF.
pub fn printable_lines(bytes: &[u8]) -> String {
    let unix = |line: &[u8]| {
        line.strip_suffix(b"\r\n").map_or_else(|| printable(line), |text| printable(text) + "\n")
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(unix).collect()
}

/// Printable text on one line, cut to `most` characters.
pub fn snippet(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let bytes = bytes.as_ref();
    let text = printable(&bytes[..bytes.len().min(most.saturating_mul(4).saturating_add(4))])
        .replace('\n', "\\n")
        .replace('\t', " ");
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The texts between two quotation marks on one line of a source. No language is parsed, so this errs both ways.
pub fn string_literals(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .flat_map(|line| ['"', '\'', '`'].into_iter().flat_map(|mark| line.split(mark).skip(1).step_by(2)))
}

/// A program's words as quoted lines of a message, with at most `head` and `tail` lines from its two ends.
pub fn excerpt(text: &str, head: usize, tail: usize) -> String {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.len() > head + tail + 1 {
        lines.splice(head..lines.len() - tail, ["..."]);
    }
    lines.iter().map(|line| format!("| {}", snippet(line.trim_end(), 200))).collect::<Vec<_>>().join("\n")
}

/// Text of about `most` bytes at most: its two ends, and between them a line that marks the cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    let mut head = most / 2;
    let mut tail = text.len() - most / 2;
    while !text.is_char_boundary(head) {
        head -= 1;
    }
    while !text.is_char_boundary(tail) {
        tail += 1;
    }
    format!("{}\n[... {} bytes cut ...]\n{}", &text[..head], tail - head, &text[tail..])
}

static QUOTES_FOR_POWERSHELL: AtomicBool = AtomicBool::new(false);

/// From now on, [`shell_word`] writes for PowerShell.
pub fn quote_for_powershell() {
    QUOTES_FOR_POWERSHELL.store(true, Relaxed);
}

/// Double quotes suit `cmd` too, so they are used wherever neither shell would look inside them.
fn powershell_word(word: &str) -> String {
    // PowerShell takes curly quotes for straight ones.
    const SINGLE_QUOTES: &str = "'‘’‚‛";
    let word = snippet(word, usize::MAX);
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+=./:\\".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word;
    }
    if !word.contains(|letter| "\"“”„$`%!".contains(letter)) && !word.ends_with('\\') {
        return format!("\"{word}\"");
    }
    let doubled = |letter| std::iter::repeat_n(letter, 1 + usize::from(SINGLE_QUOTES.contains(letter)));
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

/// One word of a command that can be pasted into a shell.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    if QUOTES_FOR_POWERSHELL.load(Relaxed) {
        return powershell_word(&word.as_ref().to_string_lossy());
    }
    let bytes = word.as_ref().as_encoded_bytes();
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+=./:,@%".contains(letter);
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Ok(text) if snippet(text, usize::MAX) == text => format!("'{}'", text.replace('\'', r"'\''")),
        _ => {
            let spell = |&byte: &u8| {
                if (b' '..=b'~').contains(&byte) && !b"'\\".contains(&byte) {
                    char::from(byte).into()
                } else {
                    format!("\\x{byte:02X}")
                }
            };
            format!("$'{}'", bytes.iter().map(spell).collect::<String>())
        }
    }
}

/// "1 game", "2 games", "3 queries".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::EUC_KR;

    use super::*;

    #[test]
    fn every_encoding_reads_alike() {
        let text = "# 똠방각하\nprint(1)\n";
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
        for bytes in [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{FEFF}{text}").into_bytes(),
            EUC_KR.encode(text).0.into_owned(),
            [vec![0xFF, 0xFE], utf16(u16::to_le_bytes)].concat(),
            [vec![0xFE, 0xFF], utf16(u16::to_be_bytes)].concat(),
        ] {
            check_readable(&bytes).unwrap();
            assert_eq!(decode(&bytes), text);
        }
        for unmarked in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert!(check_readable(&unmarked).is_err());
        }
    }

    #[test]
    fn short_texts_are_read_right() {
        for text in ["'돌'", "답 = 1", "'뷁'", "'ㅋㅋ'", "'漢字'", "'★'"] {
            assert_eq!(decode(&EUC_KR.encode(text).0), text);
        }
        assert_eq!(decode(b"// caf\xE9\n"), "// café\n");
    }

    #[test]
    fn hostile_bytes_become_text() {
        let shown = printable(b"\xFF\0\x1B[2J\r\xE2\x80\xAE\xEA\xB0\x80");
        assert_eq!(shown, r"\xFF\x00\x1B[2J\x0D\u{202e}가");
        assert_eq!(printable(&shown), shown);
        assert_eq!(shell_word("it's 김.py"), r"'it'\''s 김.py'");
        let words = ["C:/김/a.py", "it's a.py", "$(it’s)", ""].map(powershell_word);
        assert_eq!(words, ["C:/김/a.py", "\"it's a.py\"", "'$(it’’s)'", "\"\""]);
        assert_eq!(shell_word("a\nb"), r"$'a\x0Ab'");
    }
}
