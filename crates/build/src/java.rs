//! Java's names: what a source must be called, and which class to start.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cafebabe::{MethodAccessFlags, MethodInfo, ParseOptions, parse_class_with_options};
use orak_files::{extension_of, shown, stem_of, walk};
use orak_model::text::snippet;

use super::Source;

/// The public top-level type, which the file must be named after.
pub(super) fn public_type(source: &str) -> Option<&str> {
    let mut rest = source;
    let mut depth = 0usize;
    let mut is_public = false;
    let mut name_is_next = false;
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
    let bytes = text.as_bytes();
    let mut at = quote.len();
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        at += if *bytes.get(at)? == b'\\' { 2 } else { 1 };
    }
    Some(at + quote.len())
}

/// The compiled classes below `folder` that have a `main` method, the one to start first: `Main`,
/// then the one named after the user's file, then the public one.
pub(super) fn main_classes(folder: &Path, source: &Source<'_>) -> Result<Vec<String>> {
    let own = source.own_name.as_ref().map(|name| stem_of(name.as_ref()));
    let public = source.units.first().map(|unit| stem_of(unit));
    let mut classes = Vec::new();
    for path in walk(folder)?.into_iter().filter(|path| extension_of(path) == "class" && !path.is_symlink()) {
        let relative = path.strip_prefix(folder)?;
        // A class that came with the source, from beside it, is a library.
        if source.own_name.is_some() && source.files.contains_key(relative) {
            continue;
        }
        let main = main_method(&std::fs::read(&path)?);
        if let Some(is_classic) =
            main.with_context(|| format!("cannot read the class {}", shown(relative)))?
        {
            let name = relative.with_extension("").to_string_lossy().replace(std::path::is_separator, ".");
            let short = stem_of(&path);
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
    if others.is_empty() {
        return None;
    }
    let chosen = snippet(chosen, 100);
    let others = snippet(others.join(", "), 200);
    Some(format!(
        "the class {chosen} was run; there is also a `main` method in {others}. A class named Main is always preferred"
    ))
}

/// If the class declares `main`: whether that is the `static main(String[])` that every JVM starts.
fn main_method(bytes: &[u8]) -> Result<Option<bool>> {
    let class = parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false))
        .map_err(|error| anyhow!("{error}"))?;
    let is_classic = |method: &MethodInfo<'_>| {
        method.access_flags.contains(MethodAccessFlags::STATIC)
            && method.descriptor.to_string() == "([Ljava/lang/String;)V"
    };
    Ok(class.methods.iter().filter(|method| method.name == "main").map(is_classic).max())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::public_type;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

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
