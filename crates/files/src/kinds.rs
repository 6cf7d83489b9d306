//! What a file's name says about its kind.

use std::path::Path;

use crate::{extension_of, name_of};

/// Files that a compiler includes, whatever the language.
const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "inl"];

/// Notes, tests, configuration, and what builds and editors leave behind.
const NOT_SOURCES: &str = "md markdown txt text rst tex log html htm css csv tsv svg rtf desc hint \
    in out ans a ok sol dat data input output expected err interaction jsonl \
    json toml yaml yml xml ini cfg conf lock mod sum properties gradle iml cmake mk sln csproj vcxproj \
    filters user cbp dev layout depend code-workspace bak orig old tmp swp";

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
