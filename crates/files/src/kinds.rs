//! What a file's name says about its kind.

use std::path::Path;

use crate::{extension_of, name_of};

/// Each language, by a name that its recipe answers to, with the extensions of its sources.
pub const LANGUAGES: [(&str, &[&str]); 13] = [
    ("c", &["c"]),
    ("cpp", &["cpp", "cc", "cxx", "c++"]),
    ("csharp", &["cs"]),
    ("go", &["go"]),
    ("java", &["java"]),
    ("javascript", &["js", "mjs", "cjs"]),
    ("kotlin", &["kt"]),
    ("pascal", &["pas", "pp", "dpr", "lpr"]),
    ("pypy", &["pypy"]),
    ("python2", &["py2"]),
    ("python3", &["py", "py3", "pyw"]),
    ("ruby", &["rb"]),
    ("rust", &["rs"]),
];

/// Files that a compiler includes, whatever the language.
const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "inl"];

/// Notes, tests, configuration, and what builds and editors leave behind.
const NOT_SOURCES: &str = "md markdown txt text rst tex log html htm css csv tsv svg rtf desc hint \
    in out ans a ok sol dat data input output expected err interaction jsonl \
    json toml yaml yml xml ini cfg conf lock mod sum properties gradle iml cmake mk sln csproj vcxproj \
    filters user cbp dev layout depend code-workspace bak orig old tmp swp";

/// The name in [`LANGUAGES`] for a file's extension. The user's own recipes play no part.
pub fn language_of(path: &Path) -> Option<&'static str> {
    language_of_extension(&extension_of(path))
}

/// `extension` is in lower case, and has no dot.
pub fn language_of_extension(extension: &str) -> Option<&'static str> {
    LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&extension)).map(|(name, _)| *name)
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.contains(&&*extension_of(path))
}

/// Whether its name shows that it is not a program's source. A header is none.
pub fn is_known_as_no_source(path: &Path) -> bool {
    let extension = extension_of(path);
    is_header(path)
        || NOT_SOURCES.split(' ').any(|known| known == extension)
        || name_of(path).ends_with(['~', '#'])
}
