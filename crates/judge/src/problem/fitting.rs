//! Makes a source ready to be built under a problem's terms.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use orak_build::Source;
use orak_files::{name_of, stem_of};
use orak_formats::{Harness, Terms};
use orak_model::{LARGEST_SOURCE_MIB, MIB};

const MOST_INCLUDED_MIB: u64 = 128;

/// Makes one of the problem's own programs ready to be built.
pub(crate) fn adapt_own(terms: &Terms, source: &mut Source<'_>) -> Result<()> {
    source.retain(terms.counts_as_present);
    if !source.is_problems && !terms.has_constants_in_submissions {
        return Ok(());
    }
    source.rewrite(|text| terms.constants.expand(text))
}

/// Adds to the submission at `path` the files that the problem has for its language.
pub(crate) fn include_in(terms: &Terms, path: &Path, source: &mut Source<'_>) -> Result<()> {
    let mut files = Vec::new();
    let mut total = 0;
    for file in
        terms.included.iter().filter(|file| file.language.as_ref().is_none_or(|name| source.is_in(name)))
    {
        let bytes = match String::from_utf8(terms.root.read_at_most(&file.path, MOST_INCLUDED_MIB)?) {
            Ok(text) => {
                terms.constants.expand(&text).with_context(|| terms.root.shown(&file.path))?.into_bytes()
            }
            Err(binary) => binary.into_bytes(),
        };
        total += bytes.len() as u64;
        ensure!(
            total <= MOST_INCLUDED_MIB * MIB,
            "the included files are larger than {MOST_INCLUDED_MIB} MiB"
        );
        files.push((file.name.clone(), bytes));
    }
    if let Some(grader) = &terms.sample_grader {
        grader.refuse_its_words_in(path)?;
        for part in grader.other_parts(path)? {
            grader.refuse_its_words_in(&part)?;
            files.push((name_of(&part).into(), terms.root.read_at_most(&part, LARGEST_SOURCE_MIB)?));
        }
    }
    match &terms.harness {
        Some(harness) => fit(harness, path, source, files)?,
        None => source.include(files),
    }
    Ok(())
}

/// Adds the problem's `files` to a submission, and starts it from the driver.
fn fit(
    harness: &Harness,
    path: &Path,
    source: &mut Source<'_>,
    files: Vec<(PathBuf, Vec<u8>)>,
) -> Result<()> {
    source.define("EVAL");
    let driver =
        harness.drivers.iter().find(|driver| driver.language.as_ref().is_some_and(|name| source.is_in(name)));
    let own_stem = stem_of(path);
    let module = if harness.module.is_empty() { &own_stem } else { &harness.module };
    match driver {
        Some(driver) => source.put_behind_driver(module, &driver.name, files),
        None if harness.needs_driver => {
            let languages: Vec<&str> =
                harness.drivers.iter().filter_map(|driver| driver.language.as_deref()).collect();
            bail!(
                "the task has no grader for {}, only for {}",
                source.language().unwrap_or("its language"),
                languages.join(", ")
            );
        }
        None => source.include(files),
    }
    Ok(())
}
