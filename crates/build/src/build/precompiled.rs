//! The precompiled `<bits/stdc++.h>`, which is three quarters of the time of a contest program's build.
//!
//! It is made from the recipe alone, so no submission has a say in it, and builds can only read it. It
//! is offered as a folder of headers. GCC then takes it only where it means the same as the header's text.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use anyhow::Result;
use orak_files::{fingerprint, name_of, read_at_most};
use orak_model::sync::locked;
use orak_sandbox::Launcher;

use super::compile::{Extras, WORK};
use super::inputs::{LISTING, listed_paths};
use super::job::BuildJob;
use crate::BuildKind;
use crate::cache::CacheEntry;
use crate::search_paths::search_paths;
use crate::source::Source;

/// The file that is compiled. GCC takes it for a header by its extension.
const UNIT: &str = "orak-precompiled.hpp";
/// In the cache entry: the names of the files that the header includes, one to a line.
const INCLUDED_NAMES: &str = "included";
/// Makes a build list the header's inputs among its own. Only GCC knows it.
const LIST_INPUTS: &str = "-fpch-deps";
/// A header takes about 120 MiB, and would push everything else out of a smaller cache.
const SMALLEST_CACHE_MIB: u64 = 512;

/// The headers that this run has looked for, by their keys. Each is made or checked once.
#[derive(Default)]
pub(crate) struct PrecompiledHeaders(Mutex<HashMap<String, Arc<OnceLock<Option<PrecompiledHeader>>>>>);

#[derive(Clone)]
pub(super) struct PrecompiledHeader {
    entry: CacheEntry,
    included_names: String,
}

impl PrecompiledHeader {
    pub(super) fn folder(&self) -> &Path {
        self.entry.path()
    }

    /// `-isystem` comes after the source's own folder, so a header of the same name there still wins.
    pub(super) fn flags(&self) -> [std::ffi::OsString; 3] {
        [LIST_INPUTS.into(), "-isystem".into(), self.folder().into()]
    }

    /// Whether this line of a compiler's output only says that a file was included from ours.
    pub(super) fn is_named_in(&self, line: &str) -> bool {
        line.contains("from ") && (line.contains(UNIT) || line.contains(&*self.folder().to_string_lossy()))
    }

    /// Whether the header would have included one of the source's files, such as a `math.h` of its own.
    fn is_changed_by(&self, source: &Source<'_>) -> bool {
        source.files.keys().any(|file| self.included_names.lines().any(|name| file.ends_with(name)))
    }
}

impl BuildJob<'_> {
    /// The recipe's header for its first standard, if this source can use it. Without one it is only slower.
    pub(super) fn precompiled_header(&self, launcher: &mut Launcher) -> Option<PrecompiledHeader> {
        let name = self.recipe.precompile.as_deref()?;
        let wants_it = |unit| self.source.files.get(unit).is_some_and(|text| starts_by_including(text, name));
        if self.recipe.kind != BuildKind::Plain
            || self.recipe.builds_by_script()
            || !self.source.units.iter().any(wants_it)
            || !self.builder.cache().ok()?.lasts_with_room_for(SMALLEST_CACHE_MIB)
        {
            return None;
        }
        let key = self.header_key(name);
        let slot = locked(&self.builder.precompiled_headers.0).entry(key.clone()).or_default().clone();
        let header =
            slot.get_or_init(|| self.find_or_make_header(name, &key, launcher).ok().flatten()).clone()?;
        if header.is_changed_by(self.source) { None } else { Some(header) }
    }

    /// Unlike a build's key, it leaves out limits and `--allow-read`, so that all problems share one header.
    fn header_key(&self, name: &str) -> String {
        let compilers: Vec<String> = self.tools.iter().map(|tool| tool.identity()).collect();
        let flags = (&self.recipe.build, self.standards()[0], &self.recipe.env);
        let access = (self.is_confined, search_paths(self.builder, self.recipe));
        fingerprint([UNIT, name, &format!("{:?}", (compilers, flags, access))])
    }

    fn find_or_make_header(
        &self,
        name: &str,
        key: &str,
        launcher: &mut Launcher,
    ) -> Result<Option<PrecompiledHeader>> {
        let cache = self.builder.cache()?;
        let entry = match cache.find(key) {
            Some(entry) => entry,
            None => {
                let mut recipe = self.recipe.clone();
                recipe.build.extend(["-c".into(), LIST_INPUTS.into()]);
                let mut source = Source::default();
                source.files.insert(UNIT.into(), format!("#include <{name}>\n").into());
                source.units.push(UNIT.into());
                let job = BuildJob { source: &source, recipe: &recipe, ..*self };
                let Some(entry) = job.make_header(name, key, launcher)? else { return Ok(None) };
                entry
            }
        };
        let included_names = fs::read_to_string(entry.path().join(INCLUDED_NAMES))?;
        Ok(Some(PrecompiledHeader { entry, included_names }))
    }

    /// `self` is the build of the header itself. A failure is noted under its own key, and not tried again.
    fn make_header(&self, name: &str, key: &str, launcher: &mut Launcher) -> Result<Option<CacheEntry>> {
        let cache = self.builder.cache()?;
        let failure_key = self.key();
        if cache.find(&failure_key).is_some() {
            return Ok(None);
        }
        let started = SystemTime::now();
        self.lay_out(launcher)?;
        let succeeded = match self.run_compiler(self.standards()[0], Extras::NONE, launcher) {
            Ok(printed) => printed.succeeded,
            Err(super::BuildError::Other(error)) => return Err(error),
            Err(_) => false,
        };
        let scratch = launcher.scratch().ours();
        let made = scratch.join(WORK).join("main");
        if !succeeded || !made.symlink_metadata().is_ok_and(|file| file.is_file()) {
            cache.store(&failure_key, cache.draft(&failure_key)?, &[])?;
            return Ok(None);
        }
        let Some(inputs) = self.inputs(scratch, started) else { return Ok(None) };
        let included = listed_paths(&String::from_utf8_lossy(&read_at_most(&scratch.join(LISTING), 16)?));
        let names: Vec<String> = included.iter().map(|path| name_of(path)).collect();

        let draft = cache.draft(key)?;
        let header = draft.path().join(name);
        fs::create_dir_all(header.parent().unwrap_or(&header))?;
        // GCC reads this where it cannot take the precompiled form, as at a second `#include`.
        fs::write(&header, format!("#include_next <{name}>\n"))?;
        fs::copy(made, draft.path().join(format!("{name}.gch")))?;
        fs::write(draft.path().join(INCLUDED_NAMES), names.join("\n"))?;
        cache.store(key, draft, &inputs).map(Some)
    }
}

/// Whether only comments, macros and conditions come before the `#include` of this header. GCC checks the
/// macros. A pragma such as `GCC optimize` changes how the header is compiled, so it rules the shortcut out.
fn starts_by_including(source: &[u8], header: &str) -> bool {
    const HARMLESS: [&str; 7] = ["define", "undef", "if", "el", "endif", "pragmawarning", "pragmacomment"];
    let includes = [format!("include<{header}>"), format!("include\"{header}\"")];
    let text = String::from_utf8_lossy(source).replace("\\\n", "");
    let mut rest = text.trim_start();
    loop {
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after).trim_start();
            continue;
        }
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        rest = after.trim_start();
        if line.starts_with("//") {
            continue;
        }
        let Some(directive) = line.strip_prefix('#') else { return false };
        let directive: String = directive.split_whitespace().collect();
        if includes.iter().any(|include| directive.starts_with(include)) {
            return true;
        }
        // As in `#ifdef LOCAL`, `#include "debug.h"`, `#else`.
        let may_be_left_out = directive.starts_with("include") && rest.starts_with("#e");
        if !may_be_left_out && !HARMLESS.iter().any(|start| directive.starts_with(start)) {
            return false;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_comments_and_macros_may_come_before_the_header() {
        for (before, is_usable) in [
            ("", true),
            ("/* a\n * b */ // c\n\n", true),
            ("#define A \\\n 1\n#pragma warning(disable: 4996)\n", true),
            ("#ifdef LOCAL\n#include \"debug.h\"\n#else\n", true),
            ("#pragma GCC optimize(\"O3\")\n", false),
            ("# pragma pack(1)\n", false),
            ("#include <vector>\n", false),
            ("int a;\n", false),
            ("// ", false),
            ("/* ", false),
        ] {
            let source = format!("{before}# include<bits/stdc++.h> // all\n");
            assert_eq!(super::starts_by_including(source.as_bytes(), "bits/stdc++.h"), is_usable, "{before}");
        }
    }
}
