//! Running a compiler in the sandbox, and moving what it made to the cache.

use std::fs::{self, File, Permissions};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use orak_model::text::{excerpt, printable, snippet};
use orak_model::{MIB, ProcessEnd, Role};
use orak_sandbox::{Launcher, memory_file};
use walkdir::WalkDir;

use super::BuildError;
use super::inputs::LISTING;
use super::job::BuildJob;
use crate::cache::CacheEntry;

/// The build's folder, inside the scratch folder.
pub(super) const WORK: &str = "build";
/// In a cache entry: the standard that built it, unless that is its recipe's first.
pub(super) const STANDARD_FILE: &str = ".orak-standard";
/// With less room than this, a compiler that complains of a full disk is believed.
const LEAST_ROOM: u64 = 64 * MIB;

/// How one run of a compiler went.
pub(super) enum Compiled {
    Built(CacheEntry),
    Rejected { complaint: String },
}

impl BuildJob<'_> {
    /// Builds with one standard, and stores the result under `key`.
    pub(super) fn compile(
        &self,
        standard: &str,
        key: &str,
        launcher: &mut Launcher,
    ) -> Result<Compiled, BuildError> {
        let (cache, started) = (self.builder.cache()?, SystemTime::now());
        // A script gets a sandbox whose folder has the path that its build will keep.
        let mut own_launcher = None;
        if self.recipe.builds_by_script() {
            own_launcher =
                Some(launcher.open_for_script(&cache.folder_stem(key)).context("cannot set up the sandbox")?);
        }
        let launcher = own_launcher.as_mut().unwrap_or(launcher);
        self.lay_out(launcher).context("cannot write to the scratch folder")?;
        if let Some(complaint) = self.run_compiler(standard, launcher)? {
            return Ok(Compiled::Rejected { complaint });
        }
        let (scratch, place) = (launcher.scratch().ours(), launcher.scratch().path().to_path_buf());
        let inputs = self.inputs(scratch, started);
        let draft = cache.draft(key)?;
        let target =
            if self.recipe.builds_by_script() { draft.path().join(WORK) } else { draft.path().into() };
        copy_build(&scratch.join(WORK), &target).with_context(|| cache.cannot_store())?;
        if standard != self.standards()[0] {
            fs::write(draft.path().join(STANDARD_FILE), standard).with_context(|| cache.cannot_store())?;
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

    /// Writes the source's files into an empty scratch folder. Links come last, so that none is written through.
    fn lay_out(&self, launcher: &Launcher) -> Result<()> {
        launcher.scratch().clear()?;
        let work = launcher.scratch().ours().join(WORK);
        for name in self.source.files.keys().chain(self.source.links.keys()) {
            fs::create_dir_all(work.join(name).parent().context("a source has no name")?)?;
        }
        for (name, bytes) in &self.source.files {
            File::options()
                .write(true)
                .create_new(true)
                .mode(0o755)
                .open(work.join(name))?
                .write_all(bytes)?;
        }
        for (name, target) in &self.source.links {
            symlink(target, work.join(name))?;
        }
        Ok(())
    }

    /// Returns the compiler's complaint, if it has one.
    fn run_compiler(&self, standard: &str, launcher: &mut Launcher) -> Result<Option<String>, BuildError> {
        if self.recipe.build.is_empty() {
            return Ok(None);
        }
        let scratch = launcher.scratch().path().to_path_buf();
        let mut compiler =
            self.invocation(&self.recipe.build, &scratch.join(WORK), &[("{standard}", standard)]);
        compiler.directory = Some(scratch.join(WORK));
        // This makes GCC list its inputs whatever its flags are. The variable's value ends at a space.
        let listing = if scratch.to_string_lossy().contains(' ') { "..".as_ref() } else { scratch.as_path() };
        compiler.environment.push(format!("SUNPRO_DEPENDENCIES={}", listing.join(LISTING).display()).into());
        let (end, printed) = run_printing(launcher, &compiler, self)?;
        if end.exit_code == Some(0) && end.stopped.is_none() {
            return Ok(None);
        }
        if let Some(limit) = orak_exec::host_limit_behind_build(&end) {
            return Err(BuildError::Toolchain(format!("the build failed, and {limit} may be the cause")));
        }
        if let Some(limit) = end.passed_limit(self.limits) {
            return Err(BuildError::Source(format!("the build was stopped: {}", limit.message())));
        }
        let text = end.stderr + &compiler.as_its_author_knows_it(&printed, &scratch);
        // A source can make the compiler say anything, so the disk itself must agree.
        if text.contains("No space left on device")
            && launcher.scratch().free_space().is_ok_and(|room| room < LEAST_ROOM)
        {
            return Err(anyhow!("the build ran out of disk space").into());
        }
        Ok(Some(complaint(&text)))
    }
}

/// Runs a compiler, and also returns the start of its stdout.
fn run_printing(
    launcher: &mut Launcher,
    compiler: &orak_exec::Invocation,
    job: &BuildJob<'_>,
) -> Result<(ProcessEnd, String)> {
    let (nothing, mut stdout) = (File::open("/dev/null")?, memory_file()?);
    let end = orak_exec::run_batch(launcher, compiler, Role::Compiler, job.limits, &nothing, &stdout)?;
    let mut printed = Vec::new();
    stdout.rewind()?;
    stdout.take(4096).read_to_end(&mut printed)?;
    Ok((end, printable(printed)))
}

/// A compiler's output as a message: the line that names the cause, and then an excerpt.
fn complaint(text: &str) -> String {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let is_cause = |line: &&str| {
        let is_error = line.to_lowercase().contains("error") || line.contains(") Fatal:");
        line.contains("undefined reference") || (is_error && line.contains(':'))
    };
    let first = lines().find(is_cause).or(lines().next_back());
    let headline =
        first.map_or("the compiler failed without a word".into(), |line| snippet(line.trim(), 200));
    format!("{headline}\n{}", excerpt(text, 20, 3)).trim_end().into()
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
            // A confined build cannot set modes, so it cannot say which files are programs.
            fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}
