//! Whether a compiled program could notice that the JDK's other modules are missing. In doubt, it could.

use std::ffi::OsString;
use std::path::Path;

use orak_files::{extension_of, read_at_most, walk};

const LARGEST_CLASS_MIB: u64 = 16;

/// Packages of `java.base` that ask no other module for services.
#[rustfmt::skip]
const SELF_CONTAINED: &[&str] = &[
    "java/io", "java/lang", "java/lang/annotation", "java/lang/invoke", "java/lang/reflect", "java/lang/runtime",
    "java/math", "java/nio", "java/nio/channels", "java/nio/charset", "java/text", "java/util",
    "java/util/concurrent", "java/util/concurrent/atomic", "java/util/concurrent/locks", "java/util/function",
    "java/util/regex", "java/util/stream",
];
/// The JDK's other packages, the ways to find a class by name, and the ways to another country's formats.
#[rustfmt::skip]
const SIGNS_OF_MORE: &[&str] = &[
    "javax/", "jdk/", "sun/", "org/ietf/", "org/w3c/", "org/xml/", "netscape/", "kotlin/io/path/",
    "forName", "ClassLoader", "ServiceLoader", "findClass", "java/lang/Module", "java.home",
    "java/util/Locale", "java/util/Currency", "ResourceBundle", "user.language", "java.locale",
];

/// Whether this option or variable could choose a locale whose formats are not in the base.
pub(super) fn may_set_locale(setting: &OsString) -> bool {
    let setting = setting.to_string_lossy();
    ["-Duser.", "-Djava.locale", "LANG=", "LC_", "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=", "_JAVA_OPTIONS="]
        .iter()
        .any(|start| setting.starts_with(start))
}

/// Whether every class below `folder` names only what the base has.
pub(super) fn only_the_base(folder: &Path) -> bool {
    let Ok(files) = walk(folder) else { return false };
    let mut classes = files.iter().filter(|file| extension_of(file) == "class");
    classes.all(|class| read_at_most(class, LARGEST_CLASS_MIB).is_ok_and(|bytes| names_only_the_base(&bytes)))
}

/// A class file holds every name that it uses as plain text, with a control character after it.
fn names_only_the_base(class: &[u8]) -> bool {
    let text = String::from_utf8_lossy(class);
    if SIGNS_OF_MORE.iter().any(|sign| text.contains(sign)) {
        return false;
    }
    text.match_indices("java/").all(|(start, _)| {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '/';
        let name = text[start..].split(|letter| !is_in_name(letter)).next().unwrap_or_default();
        name.rsplit_once('/').is_some_and(|(package, _)| SELF_CONTAINED.contains(&package))
    })
}

#[cfg(test)]
mod tests {
    use super::names_only_the_base;

    #[test]
    fn any_name_beyond_the_base_is_noticed() {
        assert!(names_only_the_base(b"\x01java/util/Map$Entry\x01(ILjava/lang/String;)Ljava/io/File;\x07"));
        for name in [
            "(Ljava/lang/String;Ljava/awt/Point;)V",
            "java/util/logging/Logger",
            "sun/misc/Unsafe",
            "forName",
        ] {
            assert!(!names_only_the_base(format!("\x01java/lang/Object\x01{name}\x01").as_bytes()), "{name}");
        }
    }
}
