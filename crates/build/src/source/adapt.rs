//! What a problem does to a source before it is built: it drops and adds files, fills in constants, and picks a Python.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orak_files::extension_of;
use orak_model::text::decode;
use orak_model::{Guess, MIB};

use super::Source;
use crate::{Builder, Recipe};

/// How much larger all its files together may get by being rewritten.
const MOST_GROWTH_MIB: u64 = 16;
/// Libraries that PyPy rarely has. A jury that imports one has set its tools to CPython.
const CPYTHON_LIBRARIES: [&str; 9] =
    ["numpy", "scipy", "sympy", "networkx", "matplotlib", "PIL", "numba", "ortools", "shapely"];

impl Source<'_> {
    /// Drops the files of a folder that do not count. A lone source always does.
    pub fn retain(&mut self, counts: impl Fn(&Path) -> bool) {
        if self.own_name.is_none() && (self.units.is_empty() || self.units.iter().any(|unit| counts(unit))) {
            self.files.retain(|name, _| counts(name));
            self.units.retain(|name| counts(name));
        }
    }

    /// The path of its entry point, and all its files.
    pub fn contents(&self) -> (PathBuf, BTreeMap<PathBuf, Vec<u8>>) {
        (self.units.first().cloned().unwrap_or_default(), self.files.clone())
    }

    /// Changes every text file.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> Result<String>) -> Result<()> {
        let mut growth = 0;
        for bytes in self.files.values_mut() {
            if let Ok(text) = std::str::from_utf8(bytes) {
                let changed = change(text)?;
                growth += changed.len().saturating_sub(text.len()) as u64;
                ensure!(
                    growth <= MOST_GROWTH_MIB * MIB,
                    "the constants add more than {MOST_GROWTH_MIB} MiB to it"
                );
                *bytes = changed.into_bytes();
            }
        }
        Ok(())
    }

    /// Whether it is in the language that a problem calls by this name. `python3` covers PyPy.
    pub fn is_in(&self, language: &str) -> bool {
        self.recipe.is_some_and(|recipe| {
            recipe.is_called(language) || (recipe.name == "pypy" && language == "python3")
        })
    }

    /// Adds a problem's files, which replace any of the same name. A `main` among them becomes the entry point.
    pub fn include(&mut self, files: Vec<(PathBuf, Vec<u8>)>) {
        let Some(recipe) = self.recipe else { return };
        if files.is_empty() {
            return;
        }
        self.restore_own_name();
        for (name, mut bytes) in files {
            if super::neighbours::is_module_file(&name, recipe) {
                bytes = recipe.encoding.prepare(&bytes);
                let stem = name.file_stem().unwrap_or_default().to_string_lossy();
                let is_entry_point = ["main", "__main__"].contains(&&*stem.to_lowercase());
                if is_entry_point && extension_of(&name) == "java" {
                    self.class = Some(stem.into());
                }
                self.units.retain(|unit| *unit != name);
                self.units.insert(if is_entry_point { 0 } else { self.units.len() }, name.clone());
            }
            self.neighbours_bytes += bytes.len() as u64;
            self.files.insert(name, bytes);
        }
    }

    /// Defines a macro, in the languages that have them.
    pub fn define(&mut self, name: &'static str) {
        self.defined = Some(name);
    }

    /// Adds a problem's files, and starts from `driver` among them, which knows a lone source as `module`.
    pub fn put_behind_driver(&mut self, module: &str, driver: &Path, files: Vec<(PathBuf, Vec<u8>)>) {
        let is_linked = self.is_in("c") || self.is_in("cpp");
        // That is the name which CMS gives a solution in Rust.
        let module = if self.is_in("rust") { "source" } else { module };
        if let Some(own_name) = &mut self.own_name {
            // A linker needs no name, so the compiler's messages can keep the user's.
            let is_taken = files.iter().any(|(name, _)| name.file_stem() == Path::new(own_name).file_stem());
            if !is_linked || is_taken {
                *own_name = format!("{module}.{}", extension_of(driver));
            }
        }
        self.include(files);
        self.enter_at(&driver.to_string_lossy());
        if extension_of(driver) == "java" {
            self.class = driver.file_stem().map(|stem| stem.to_string_lossy().into());
        }
    }

    /// A driver may import a lone source by its name, and may itself have the name that we would give it.
    fn restore_own_name(&mut self) {
        if let Some(own_name) = self.own_name.take()
            && let Some(unit) = self.units.first()
            && !self.recipe.is_some_and(Recipe::names_file_by_class)
        {
            self.rename_entry(Path::new(&own_name).with_extension(unit.extension().unwrap_or_default()));
        }
    }
}

/// Makes a Python 3 source one for PyPy, if that is installed and can run it. The ICPC tools do so, and a
/// package's time limit and the order of its generators' sets depend on it.
pub fn prefer_pypy<'a>(builder: &'a Builder, source: &mut Source<'a>) {
    if source.language() != Some("python") {
        return;
    }
    if let Some(library) = source.files.values().find_map(|bytes| cpython_library(&decode(bytes))) {
        let evidence = format!("it imports {library}");
        return builder.guesses.add(source.guess("it is for CPython", evidence, "`pypy` in its `#!` line"));
    }
    match builder.languages.named("pypy") {
        // PyPy is often some versions behind, and may not know the syntax.
        Ok(pypy) if builder.toolchain(pypy).is_ok() => source.second_choice = source.recipe.replace(pypy),
        _ => builder.guesses.add(Guess {
            about: "the package's Python programs".into(),
            guess: "they run the same under CPython".into(),
            evidence: "PyPy, which the format's tools use, is not installed".into(),
            flag: "install pypy3".into(),
        }),
    }
}

/// The first of [`CPYTHON_LIBRARIES`] that this Python source imports.
fn cpython_library(text: &str) -> Option<&'static str> {
    let imports = text.lines().map(str::trim_start).filter_map(|line| match line.strip_prefix("from ") {
        Some(rest) => rest.split(" import").next(),
        None => line.strip_prefix("import "),
    });
    let modules = imports.flat_map(|list| list.split(','));
    let mut packages = modules.filter_map(|module| module.trim().split([' ', '.', ';']).next());
    packages.find_map(|package| CPYTHON_LIBRARIES.into_iter().find(|library| *library == package))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_import_of_such_a_library_counts() {
        for (text, expected) in [
            ("import sys, numpy as np", Some("numpy")),
            ("def f():\n    from scipy.optimize import linprog", Some("scipy")),
            ("# import numpy\nimport numpy_like\nfrom mine import sympy", None),
        ] {
            assert_eq!(super::cpython_library(text), expected, "{text}");
        }
    }
}
