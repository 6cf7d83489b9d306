//! Running a compiler in the sandbox, and moving what it made to the cache.

use std::fs;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use orak_exec::Invocation;
use orak_files::name_of;
use orak_model::text::{printable, snippet};
use orak_model::{Limits, MIB, ProcessEnd, Role};
use orak_sandbox::{Launcher, create_new_file, memory_file, null_file, prepare_built_file, symlink};
use walkdir::WalkDir;

use super::diagnostics::{self, is_error};
use super::inputs::LISTING;
use super::job::BuildJob;
use super::precompiled::PrecompiledHeader;
use super::{BuildError, typos};
use crate::cache::CacheEntry;

/// The build's folder, inside the scratch folder.
pub(super) const WORK: &str = "build";
/// In a cache entry: the standard that built it, unless that is its recipe's first.
pub(super) const STANDARD_FILE: &str = ".orak-standard";
/// In a cache entry: the compiler's warnings that mean a bug, if it had any.
pub(super) const WARNINGS_FILE: &str = ".orak-warnings";
/// One error in a template can fill megabytes, and the next comes after that.
const MOST_PRINTED: u64 = 8 * MIB;
/// With less room than this, a compiler that complains of a full disk is believed.
const LEAST_ROOM: u64 = 64 * MIB;

/// How one run of a compiler went.
pub(super) enum Compiled {
    Built(CacheEntry),
    Rejected {
        complaint: String,
        /// No other standard or flag could mend it.
        is_typo: bool,
    },
}

impl Compiled {
    /// Whether there is no use in trying other standards or flags.
    pub(super) fn is_final(&self) -> bool {
        !matches!(self, Self::Rejected { is_typo: false, .. })
    }
}

/// What is added to the recipe's command. Neither may change whether a source builds, or to what.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    /// The recipe's warnings take the place of `-w`.
    warns: bool,
    header: Option<&'a PrecompiledHeader>,
}

impl Extras<'_> {
    pub(super) const NONE: Self = Self { warns: false, header: None };

    /// Whether they may be what made a build fail, and not its source.
    fn may_have_caused(self, output: &str) -> bool {
        // `-w` also silences the warnings that count as errors.
        const SIGNS: [&str; 6] =
            ["[-W", "internal compiler error", "PCH", "precompiled", ".gch", "unrecognized"];
        let mut errors = output.lines().filter(|line| is_error(line)).peekable();
        let is_doubtful =
            errors.peek().is_none() || errors.any(|line| SIGNS.iter().any(|sign| line.contains(sign)));
        is_doubtful && (self.warns || self.header.is_some())
    }
}

/// What a compiler printed, on either stream.
pub(super) struct Printed {
    pub(super) succeeded: bool,
    text: String,
}

impl BuildJob<'_> {
    /// Builds with one standard, and stores the result under `key`.
    pub(super) fn compile(
        &self,
        standard: &str,
        key: &str,
        launcher: &mut Launcher,
    ) -> Result<Compiled, BuildError> {
        let cache = self.builder.cache()?;
        let started = SystemTime::now();
        // A script gets a sandbox whose folder has the path that its build will keep.
        let mut own_launcher = None;
        if self.recipe.builds_by_script() {
            own_launcher =
                Some(launcher.open_for_script(&cache.folder_stem(key)).context("cannot set up the sandbox")?);
        }
        let launcher = own_launcher.as_mut().unwrap_or(launcher);
        let printed = self.compile_in_scratch(standard, launcher)?;
        if !printed.succeeded {
            return Ok(Compiled::Rejected {
                complaint: diagnostics::complaint(&self.with_own_names(&printed.text)),
                is_typo: self.recipe.name == "cpp" && typos::is_typo(&printed.text, self.source),
            });
        }
        let scratch = launcher.scratch().ours();
        let place = launcher.scratch().path().to_path_buf();
        let inputs = self.inputs(scratch, started);
        let draft = cache.draft(key)?;
        let target =
            if self.recipe.builds_by_script() { draft.path().join(WORK) } else { draft.path().into() };
        copy_build(&scratch.join(WORK), &target).with_context(|| cache.cannot_store())?;
        if standard != self.standards()[0] {
            fs::write(draft.path().join(STANDARD_FILE), standard).with_context(|| cache.cannot_store())?;
        }
        let warnings = diagnostics::warnings(&printed.text, &self.recipe.warnings);
        if !warnings.is_empty() {
            fs::write(draft.path().join(WARNINGS_FILE), warnings.join("\n"))
                .with_context(|| cache.cannot_store())?;
        }
        let mut folder = draft.keep();
        if own_launcher.take().is_some() {
            fs::rename(&folder, &place).with_context(|| cache.cannot_store())?;
            folder = place;
        }
        Ok(Compiled::Built(match inputs {
            Some(inputs) => cache.store_at(key, folder, &inputs)?,
            None => cache.store_unlisted(folder)?,
        }))
    }

    fn compile_in_scratch(&self, standard: &str, launcher: &mut Launcher) -> Result<Printed, BuildError> {
        let header = if standard == self.standards()[0] { self.precompiled_header(launcher) } else { None };
        let extras = Extras { warns: !self.recipe.warnings.is_empty(), header: header.as_ref() };
        let mut attempt = |extras| {
            self.lay_out(launcher).context("cannot write to the scratch folder")?;
            self.run_compiler(standard, extras, launcher)
        };
        let printed = attempt(extras)?;
        if !printed.succeeded && extras.may_have_caused(&printed.text) {
            return attempt(Extras::NONE);
        }
        Ok(printed)
    }

    /// Writes the source's files into an empty scratch folder. Links come last, so that none is written through.
    pub(super) fn lay_out(&self, launcher: &Launcher) -> Result<()> {
        launcher.scratch().clear()?;
        let work = launcher.scratch().ours().join(WORK);
        for name in self.source.files.keys().chain(self.source.links.keys()) {
            fs::create_dir_all(work.join(name).parent().context("a source has no name")?)?;
        }
        for (name, bytes) in &self.source.files {
            create_new_file(&work.join(name), true)?.write_all(bytes)?;
        }
        for (name, text) in &self.recipe.files {
            let place = work.join(name);
            // The source's own file stays, as does one that lies where the folder would.
            if fs::create_dir_all(place.parent().unwrap_or(&work)).is_ok() && !place.exists() {
                fs::write(place, text)?;
            }
        }
        for (name, target) in &self.source.links {
            symlink(target, work.join(name))?;
        }
        Ok(())
    }

    pub(super) fn run_compiler(
        &self,
        standard: &str,
        extras: Extras<'_>,
        launcher: &mut Launcher,
    ) -> Result<Printed, BuildError> {
        if self.recipe.build.is_empty() {
            return Ok(Printed { succeeded: true, text: String::new() });
        }
        let scratch = launcher.scratch().path().to_path_buf();
        let mut compiler =
            self.invocation(&self.recipe.build, &scratch.join(WORK), &[("{standard}", standard)]);
        compiler.directory = Some(scratch.join(WORK));
        // Sources that differ only in their names share a build, so the user's name is put in later.
        compiler.renamed = None;
        // A script may open `/dev/stderr`, which must then be a pipe.
        compiler.joins_stderr = !self.recipe.builds_by_script();
        if extras.warns
            && let Some(place) = compiler.arguments.iter().position(|word| word == "-w")
        {
            compiler
                .arguments
                .splice(place..=place, self.recipe.warnings.iter().map(|kind| format!("-W{kind}").into()));
        }
        if let Some(header) = extras.header {
            compiler.arguments.extend(header.flags());
            compiler.readable.push(header.folder().into());
        }
        // This makes GCC list its inputs whatever its flags are. The variable's value ends at a space.
        let listing = if scratch.to_string_lossy().contains(' ') { "..".as_ref() } else { scratch.as_path() };
        compiler.environment.push(format!("SUNPRO_DEPENDENCIES={}", listing.join(LISTING).display()).into());
        let (end, printed) = run_printing(launcher, &compiler, Role::Compiler, self.limits)?;
        let mut text = end.stderr.clone() + &compiler.as_its_author_knows_it(&printed, &scratch);
        if let Some(header) = extras.header {
            text = text.split_inclusive('\n').filter(|line| !header.is_named_in(line)).collect();
        }
        if end.exit_code == Some(0) && end.stopped.is_none() {
            return Ok(Printed { succeeded: true, text });
        }
        if let Some(limit) = orak_exec::host_limit_behind_build(&end) {
            return Err(BuildError::Toolchain(format!("the build failed, and {limit} may be the cause")));
        }
        if let Some(limit) = end.passed_limit(self.limits) {
            return Err(BuildError::Source(format!("the build was stopped: {}", limit.message())));
        }
        // A source can make the compiler say anything, so the disk itself must agree.
        if text.contains("No space left on device")
            && launcher.scratch().free_space().is_ok_and(|room| room < LEAST_ROOM)
        {
            return Err(anyhow!("the build ran out of disk space").into());
        }
        Ok(Printed { succeeded: false, text })
    }

    /// A compiler's words, with the user's name for a lone source in place of ours.
    pub(super) fn with_own_names(&self, text: &str) -> String {
        match (self.source.units.first(), &self.source.own_name) {
            (Some(unit), Some(own)) => orak_exec::replace_file_name(text, &name_of(unit), &snippet(own, 200)),
            _ => text.into(),
        }
    }
}

/// Runs a program with no input, and also returns the start of its stdout.
pub(super) fn run_printing(
    launcher: &mut Launcher,
    program: &Invocation,
    role: Role,
    limits: Limits,
) -> Result<(ProcessEnd, String)> {
    let nothing = null_file()?;
    let mut stdout = memory_file()?;
    let end = orak_exec::run_batch(launcher, program, role, limits, &nothing, &stdout)?;
    let mut printed = Vec::new();
    stdout.rewind()?;
    stdout.take(MOST_PRINTED).read_to_end(&mut printed)?;
    Ok((end, printable(printed)))
}

/// Copies folders, regular files and links, and follows none of the links.
fn copy_build(built: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(target)?;
    if !fs::symlink_metadata(built).is_ok_and(|folder| folder.is_dir()) {
        return Ok(());
    }
    for entry in WalkDir::new(built).min_depth(1) {
        let entry = entry?;
        let copy = target.join(entry.path().strip_prefix(built)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_symlink() {
            symlink(entry.path().read_link()?, copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy)?;
            prepare_built_file(&copy)?;
        }
    }
    Ok(())
}
