//! Java's names: what a source must be called, and which class to start.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orak_files::{extension_of, name_of, walk};
use orak_model::text::snippet;

use super::Source;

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

/// The compiled classes below `folder` that have a `main` method, the one to start first: `Main`,
/// then the one named after the user's file, then the public one.
pub(super) fn main_classes(folder: &Path, source: &Source<'_>) -> Result<Vec<String>> {
    let stem = |file: &Path| name_of(&file.with_extension(""));
    let own = source.own_name.as_ref().map(|name| stem(name.as_ref()));
    let public = source.units.first().map(|unit| stem(unit));
    let mut classes = Vec::new();
    for path in walk(folder)?.into_iter().filter(|path| extension_of(path) == "class" && !path.is_symlink()) {
        let relative = path.strip_prefix(folder)?;
        // A class that came with the source, from beside it, is a library.
        if source.own_name.is_some() && source.files.contains_key(relative) {
            continue;
        }
        if let Some(is_classic) = main_method(&std::fs::read(&path)?) {
            let (name, short) =
                (relative.with_extension("").to_string_lossy().replace('/', "."), stem(&path));
            let own_file = PathBuf::from(format!("{short}.java"));
            let is_neighbour = source.files.contains_key(&own_file) && !source.units.contains(&own_file);
            let is_main = short == "Main" || short == "MainKt";
            let rank = [
                is_neighbour,
                !is_classic,
                !is_main,
                own.as_ref() != Some(&short),
                public != Some(short),
                name.contains('$'),
            ];
            classes.push((rank, name));
        }
    }
    classes.sort();
    Ok(classes.into_iter().map(|(_, name)| name).collect())
}

/// What a failure's report says about the class that was run, unless that goes without saying.
pub(super) fn choice_note(chosen: &str, others: &[String]) -> Option<String> {
    let chosen = snippet(chosen, 100);
    if others.is_empty() {
        return None;
    }
    let others = snippet(others.join(", "), 200);
    Some(format!(
        "the class {chosen} was run; there is also a `main` method in {others}. A class named Main is always preferred"
    ))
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
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::{main_method, public_type};

    const CLASSIC: &str = "([Ljava/lang/String;)V";

    /// A field or a method: its flags, name, type and attributes.
    type Member = (u16, &'static str, &'static str, Vec<Vec<u8>>);

    fn members() -> impl Strategy<Value = Vec<Member>> {
        let attributes = vec(vec(any::<u8>(), 0..9), 0..3);
        vec((any::<u16>(), select(vec!["main", "mains"]), select(vec![CLASSIC, "()V"]), attributes), 0..4)
    }

    /// A class file whose names follow constants with these tags.
    fn class_file(tags: &[u8], interfaces: u16, tables: [&[Member]; 2]) -> Vec<u8> {
        let (mut pool, mut next) = (Vec::new(), 1u16);
        for &tag in tags {
            let (size, entries) = match tag {
                5 | 6 => (8, 2),
                15 => (3, 1),
                7 | 8 | 16 | 19 | 20 => (2, 1),
                _ => (4, 1),
            };
            pool.extend(vec![tag; 1 + size]);
            next += entries;
        }
        let mut body =
            [vec![0; 6], interfaces.to_be_bytes().into(), vec![0; 2 * usize::from(interfaces)]].concat();
        for table in tables {
            body.extend((table.len() as u16).to_be_bytes());
            for (flags, name, kind, attributes) in table {
                for text in [name, kind] {
                    pool.extend([&[1, 0, text.len() as u8], text.as_bytes()].concat());
                }
                body.extend([*flags, next, next + 1, attributes.len() as u16].map(u16::to_be_bytes).concat());
                next += 2;
                for attribute in attributes {
                    body.extend([&[0, 1, 0, 0, 0, attribute.len() as u8], &attribute[..]].concat());
                }
            }
        }
        [b"\xCA\xFE\xBA\xBE\0\0\0\x3D".into(), next.to_be_bytes().into(), pool, body].concat()
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn main_is_found_among_any_constants_and_members(
            tags in vec(select(vec![3u8, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 17, 18, 19, 20]), 0..20),
            interfaces in 0..3u16,
            fields in members(),
            methods in members(),
            damage in any::<(prop::sample::Index, u8)>(),
        ) {
            let mut file = class_file(&tags, interfaces, [&fields, &methods]);
            let mains = methods.iter().filter(|method| method.1 == "main");
            prop_assert_eq!(main_method(&file), mains.map(|method| method.0 & 8 != 0 && method.2 == CLASSIC).max());
            let at = damage.0.index(file.len());
            prop_assert_eq!(main_method(&file[..at]), None);
            // Whatever a damaged file is taken for, reading it must not panic.
            file[at] = damage.1;
            main_method(&file);
        }

        #[test]
        fn the_public_type_is_found_after_any_distraction(
            before in vec(select(vec![
                "// public class A\n", "/* public class B */", "import a.b;", "@X(\"public class C\")",
                "class D { public class E {} char c = '}'; }", "class F { String s = \"\"\"\n\"}\n\"\"\"; }",
            ]), 0..6),
            name in "[A-Z가-힣][a-z0-9_$]{0,8}",
            after in ".*",
        ) {
            let source = format!("{} public final class {name} {{{after}", before.concat());
            prop_assert_eq!(public_type(&source), Some(&*name));
            prop_assert!(public_type(&after).is_none_or(|found| after.contains(found)));
        }
    }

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
