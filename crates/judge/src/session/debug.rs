//! `orak debug`: a debugger on a submission that is fed a transcript's judge lines.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use orak_build::{BuildError, BuildKind, PYTHON_DEBUGGER, Program, Recipe, read_submission};
use orak_files::{open_transcript, shown};
use orak_model::text::counted;
use orak_model::transcript::{Side, Transcript};
use orak_sandbox::{POSIX_SHELL, split_variable};
use tempfile::TempDir;

use super::Session;
use super::replay::{KnownProblems, problem_of};
use crate::problem::{Facilities, Problem};

/// The files that a recipe's `debug` command finds in its working directory.
const INPUT: &str = "orak-input.txt";
const PDB_DRIVER: &str = "orak-pdb.py";
/// For a transcript that records no limits.
const USUAL_STACK_MIB: u64 = 256;

/// A debugger that is ready to be started. Its files last as long as this does.
pub struct Debugger {
    /// Starts the debugger on the caller's terminal, outside the sandbox.
    pub command: Command,
    /// What to tell the user first: that nothing is confined, and what the program will read.
    pub notice: String,
    _files: (TempDir, Program),
}

/// `pass` counts from 1, and is the last one by default. `problem` is needed only where the transcript
/// names a batch test in place of holding it.
pub fn debug(
    session: &Session,
    path: &Path,
    submission: &Path,
    problem: Option<Arc<dyn Problem>>,
    pass: Option<usize>,
) -> Result<Debugger> {
    let shell = POSIX_SHELL.context("`orak debug` needs a POSIX shell, which this system lacks")?;
    let transcript = open_transcript(path)?;
    let stack_mib = transcript.header.limits.map_or(USUAL_STACK_MIB, |limits| limits.memory_mib);
    let (input, caveat) =
        judges_side(session, transcript, path, problem, pass).with_context(|| shown(path))?;
    let program = build_for_debugging(&session.facilities, submission)?;
    let folder = tempfile::Builder::new().prefix("orak-debug-").tempdir().context("cannot make a folder")?;
    let furnish = || {
        fs::write(folder.path().join(INPUT), &input)?;
        fs::write(folder.path().join(PDB_DRIVER), PYTHON_DEBUGGER)?;
        program.invocation.furnish(folder.path())
    };
    furnish().with_context(|| format!("cannot write to {}", shown(folder.path())))?;
    let notice = format!(
        "warning: {} runs unconfined here, with all your rights and no limits\n\
         Its input is the {} that the judge sent, whatever it prints this time.{caveat}",
        shown(submission),
        counted(input.split_inclusive(|&byte| byte == b'\n').count(), "line"),
    );
    Ok(Debugger {
        command: unconfined(shell, &program, folder.path(), stack_mib),
        notice,
        _files: (folder, program),
    })
}

/// All that the contestant was given to read, and what the user should know about that.
fn judges_side(
    session: &Session,
    transcript: Transcript,
    path: &Path,
    problem: Option<Arc<dyn Problem>>,
    pass: Option<usize>,
) -> Result<(Vec<u8>, &'static str)> {
    let count = transcript.passes.len();
    let pass = pass.unwrap_or(count).checked_sub(1).and_then(|index| transcript.passes.get(index));
    let dialogue = &pass.with_context(|| format!("--pass must be from 1 to {count}"))?.dialogue;
    let recorded = dialogue.all_of(Side::Judge);
    if dialogue.truncated {
        return Ok((recorded, " The transcript holds only their start."));
    }
    if !recorded.is_empty() || transcript.header.input.is_none() {
        return Ok((recorded, ""));
    }
    // A transcript only names a batch problem's test.
    if transcript.header.external && problem.is_none() {
        return Ok((recorded, " If it read a test's file, name the problem as for `orak replay`."));
    }
    let known = problem.map_or(KnownProblems::Listed([].into()), KnownProblems::Named);
    let case = problem_of(session, &transcript, path, &known)?.recorded_case(transcript, path)?;
    Ok((session.facilities.workers.at_one(|worker| case.batch_input(worker))?.unwrap_or_default(), ""))
}

fn build_for_debugging(facilities: &Facilities, submission: &Path) -> Result<Program> {
    let builder = &facilities.builder;
    let mut source =
        read_submission(builder, submission, &facilities.root, facilities.options.language.as_deref())?;
    ensure!(
        source.language().is_some_and(|name| builder.languages.trusts_recipe(name)),
        "a debugger is not confined, and ./orak.toml changes the recipe of this language; \
         if that file is yours, pass --config orak.toml, and otherwise --config /dev/null"
    );
    let can_debug = |recipe: &&Recipe| recipe.offers(BuildKind::Debug);
    if !source.can_be_built_as(BuildKind::Debug) {
        let known: Vec<&str> =
            builder.languages.all().filter(can_debug).map(|recipe| &*recipe.title).collect();
        bail!("{}: orak knows a debugger only for {}", shown(submission), known.join(", "));
    }
    source.build_as(BuildKind::Debug);
    facilities.workers.at_one(|worker| {
        facilities.enter_sandbox(worker)?;
        builder.build(&source, None, worker.contestant()?).map_err(|error| match error {
            BuildError::Source(complaint) => anyhow!("{} does not build: {complaint}", shown(submission)),
            other => other.into_anyhow(),
        })
    })
}

/// The program in the user's own environment, with as much stack as it had when it was judged.
fn unconfined(shell: &str, program: &Program, folder: &Path, stack_mib: u64) -> Command {
    let mut command = Command::new(shell);
    let script = format!("ulimit -Ss {} 2> /dev/null; exec \"$@\"", stack_mib.saturating_mul(1024));
    command.args(["-c", &script, "sh"]).args(&program.invocation.arguments).current_dir(folder);
    for variable in &program.invocation.environment {
        let (name, value) = split_variable(variable);
        if name != "PATH" {
            command.env(name, value);
        }
    }
    // gdb redirects stdin through the user's shell, which may have another syntax.
    command.env("SHELL", shell);
    command
}
