//! Java's names: what a source must be called, and which class to start.

use std::path::Path;

use anyhow::Result;

use crate::files::{extension_of, walk};

/// The public top-level type, which the file must be named after.
pub(super) fn public_type(source: &str) -> Option<&str> {
    let (mut rest, mut depth) = (source, 0usize);
    let (mut is_public, mut name_is_next) = (false, false);
    let is_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '/' if rest.starts_with("//") => length = rest.find('\n')?,
            '/' if rest.starts_with("/*") => length = rest[2..].find("*/")? + 4,
            '"' if rest.starts_with("\"\"\"") => length = literal_length(rest, "\"\"\"")?,
            '"' | '\'' => length = literal_length(rest, &rest[..1])?,
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ if is_word(first) => {
                length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                match &rest[..length] {
                    _ if depth > 0 => {}
                    name if name_is_next => return Some(name),
                    "public" => is_public = true,
                    "class" | "interface" | "enum" | "record" => name_is_next = is_public,
                    _ => {}
                }
            }
            _ => {}
        }
        rest = &rest[length..];
    }
    None
}

fn literal_length(text: &str, quote: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        at += if *bytes.get(at)? == b'\\' { 2 } else { 1 };
    }
    Some(at + quote.len())
}

/// The compiled class below `folder` that has a `main` method: `Main` if there are several.
pub(super) fn main_class(folder: &Path) -> Result<Option<String>> {
    let mut classes = Vec::new();
    for path in walk(folder)?.into_iter().filter(|path| extension_of(path) == "class") {
        if let Some(is_classic) = main_method(&std::fs::read(&path)?) {
            let name = path.strip_prefix(folder)?.with_extension("").to_string_lossy().replace('/', ".");
            let is_main = matches!(name.rsplit('.').next(), Some("Main" | "MainKt"));
            classes.push((!is_classic, !is_main, name.contains('$'), name));
        }
    }
    Ok(classes.into_iter().min().map(|(.., name)| name))
}

struct ClassFile<'a>(&'a [u8]);

impl<'a> ClassFile<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// A table of fields or methods: each one's flags, name and type.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let member = |file: &mut Self| {
            let head = [file.number(2)?, file.number(2)?, file.number(2)?];
            for _attribute in 0..file.number(2)? {
                file.take(2)?;
                let length = file.number(4)?;
                file.take(length)?;
            }
            Some(head)
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }
}

/// If the class declares `main`: whether that is the `static main(String[])` that every JVM starts.
fn main_method(bytes: &[u8]) -> Option<bool> {
    const STATIC: usize = 8;
    let mut file = ClassFile(bytes);
    file.take(8)?;
    let mut constants: Vec<&[u8]> = vec![&[]];
    let count = file.number(2)?;
    while constants.len() < count {
        let tag = file.number(1)?;
        let length = match tag {
            1 => file.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        constants.push(file.take(length)?);
        // A long or a double takes two entries.
        constants.extend(matches!(tag, 5 | 6).then_some(&[][..]));
    }
    file.take(6)?;
    let interfaces = file.number(2)?;
    file.take(2 * interfaces)?;
    let _fields = file.members()?;
    let is = |index: usize, text: &str| constants.get(index) == Some(&text.as_bytes());
    let mains = file.members()?.into_iter().filter(|&[_, name, _]| is(name, "main"));
    mains.map(|[flags, _, kind]| flags & STATIC != 0 && is(kind, "([Ljava/lang/String;)V")).max()
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn comments_strings_and_inner_classes_do_not_mislead() {
        for (source, expected) in [
            ("// public class A\n/* public class B */ public final class 풀이 {}", Some("풀이")),
            (r#"class A { String s = "} public class B \" "; char c = '}'; public class C {} }"#, None),
            ("package a.b; @X(Y.class) class A {} public enum B {}", Some("B")),
            ("/* never closed", None),
        ] {
            assert_eq!(public_type(source), expected, "{source}");
        }
    }
}
