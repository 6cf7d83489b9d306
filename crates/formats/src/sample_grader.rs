//! The grader that a contest hands out for a function-call problem, as `--grader` names it.
#![expect(clippy::disallowed_methods, reason = "the user names these files, which belong to no package")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use orak_files::{
    entries, extension_of, is_header, language_of, name_of, read_at_most, real_place, shown, stem_of,
};
use orak_model::LARGEST_SOURCE_MIB;
use orak_model::text::{decode, snippet, string_literals};
use regex_lite::Regex;

use crate::{Harness, IncludedFile, Terms, cms};

/// Finds a name before a bracket, in C or C++.
const MENTION: &str = r"\b([A-Za-z_]\w*)\s*\(";
/// Finds the name of a function that is defined.
const DEFINITION: &str = r"\b([A-Za-z_]\w*)\s*\([^;{}()]*(?:\([^;{}()]*\)[^;{}()]*)*\)\s*\{";
const COMMENT: &str = r"//.*|/\*(?s:.*?)\*/";
/// What those two find that is no function.
const KEYWORDS: [&str; 7] = ["if", "for", "while", "switch", "catch", "operator", "defined"];

/// What is known of a grader, beyond the files that it adds to each submission.
#[derive(Clone, Debug, Default)]
pub struct SampleGrader {
    /// What it prints for a right solution. With this, no answer is compared.
    pub accept_if: Option<Regex>,
    /// Whether that pattern must reject the controls.
    pub has_controls: bool,
    /// Its own sources, without links among their folders.
    sources: Vec<PathBuf>,
    /// The functions that its headers declare, and that it leaves to a solution.
    functions: BTreeSet<String>,
}

impl SampleGrader {
    pub(crate) fn accepting(accept_if: Option<Regex>, has_controls: bool) -> Self {
        Self { accept_if, has_controls, ..Self::default() }
    }

    /// Has each submission under `terms` built with these sources, and with the headers beside them.
    /// The first source in each language is the entry point.
    pub fn add_to(terms: &mut Terms, sources: &[PathBuf]) -> Result<()> {
        let mut harness = Harness { needs_driver: true, ..Harness::default() };
        let mut grader = terms.sample_grader.take().unwrap_or_default();
        let mut defined = BTreeSet::new();
        for path in sources {
            let text = text_of(path)?;
            let language = cms::grader_language(path).with_context(|| {
                format!("--grader {}: this is no source in a language with graders", shown(path))
            })?;
            let own = IncludedFile::new(language, path);
            if harness.drivers.iter().all(|driver| driver.language != own.language) {
                harness.drivers.push(own.clone());
            }
            terms.included.push(own);
            grader.sources.push(real_place(path)?);
            for other in files_beside(path)? {
                let stem = stem_of(&other);
                if is_linked(path) && is_header(&other) {
                    if text.contains(&name_of(&other)) {
                        grader.functions.extend(names_in(&text_of(&other)?, MENTION)?);
                        defined.extend(names_in(&text_of(&other)?, DEFINITION)?);
                    }
                    terms.included.push(IncludedFile::new(language, &other));
                } else if extension_of(&other) == "py" && imports(&text, &stem) {
                    harness.module = stem;
                }
            }
            defined.extend(names_in(&text, DEFINITION)?);
        }
        grader.functions.retain(|function| !defined.contains(function));
        terms.harness = Some(harness);
        terms.sample_grader = Some(grader);
        Ok(())
    }

    pub fn is_own(&self, path: &Path) -> bool {
        real_place(path).is_ok_and(|place| self.sources.contains(&place))
    }

    /// The files beside a source that define the functions which it leaves out, as `Bruno.cpp` does for
    /// `Anna.cpp`. Empty for a whole solution.
    pub fn other_parts(&self, source: &Path) -> Result<Vec<PathBuf>> {
        if !is_linked(source) || !source.is_file() {
            return Ok(Vec::new());
        }
        let own = &names_in(&text_of(source)?, DEFINITION)? & &self.functions;
        if own.is_empty() || own == self.functions {
            return Ok(Vec::new());
        }
        let mut parts: Vec<(PathBuf, BTreeSet<String>)> = Vec::new();
        for other in files_beside(source)? {
            if extension_of(&other) != extension_of(source) || other.is_symlink() || self.is_own(&other) {
                continue;
            }
            let defined = names_in(&text_of(&other)?, DEFINITION)?;
            let supplied = &defined & &self.functions;
            if supplied.is_empty() || !supplied.is_disjoint(&own) || defined.contains("main") {
                continue;
            }
            if let Some((rival, _)) = parts.iter().find(|(_, earlier)| !earlier.is_disjoint(&supplied)) {
                bail!(
                    "both {} and {} could complete {}; name the right one with a second --grader",
                    shown(rival),
                    shown(&other),
                    shown(source)
                );
            }
            parts.push((other, supplied));
        }
        Ok(parts.into_iter().map(|(path, _)| path).collect())
    }

    /// A solution prints to the grader's own streams, so it must not hold the words that accept.
    pub fn refuse_its_words_in(&self, source: &Path) -> Result<()> {
        let Some(pattern) = &self.accept_if else { return Ok(()) };
        if !source.is_file() {
            return Ok(());
        }
        let text = Regex::new(COMMENT)?.replace_all(&text_of(source)?, "").into_owned();
        for literal in string_literals(&text).filter(|literal| literal.contains(char::is_alphabetic)) {
            ensure!(
                !pattern.is_match(&literal.replace("\\n", "\n")),
                "{} holds the text `{}`, which --accept-if matches, so its output could pass for the grader's",
                shown(source),
                snippet(literal, 40)
            );
        }
        Ok(())
    }
}

fn text_of(path: &Path) -> Result<String> {
    Ok(decode(&read_at_most(path, LARGEST_SOURCE_MIB)?))
}

fn is_linked(source: &Path) -> bool {
    matches!(language_of(source), Some("c" | "cpp"))
}

fn files_beside(file: &Path) -> Result<Vec<PathBuf>> {
    let place = real_place(file)?;
    let names = entries(place.parent().unwrap_or(&place))?;
    let others = names.iter().filter(|other| **other != place && other.is_file());
    Ok(others.filter_map(|other| Some(file.with_file_name(other.file_name()?))).collect())
}

/// Whether this Python source imports the module.
fn imports(text: &str, module: &str) -> bool {
    text.lines().any(|line| {
        let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
        matches!(words.next(), Some("import" | "from")) && words.next() == Some(module)
    })
}

/// The functions that [`MENTION`] or [`DEFINITION`] finds.
fn names_in(text: &str, pattern: &str) -> Result<BTreeSet<String>> {
    let code = Regex::new(COMMENT)?.replace_all(text, "").into_owned();
    let pattern = Regex::new(pattern)?;
    let names = pattern.captures_iter(&code).map(|found| found[1].to_owned());
    Ok(names.filter(|name| !KEYWORDS.contains(&&**name)).collect())
}
