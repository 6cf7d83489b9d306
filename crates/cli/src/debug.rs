//! `orak debug`: hands the terminal to a debugger.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use orak_judge::problem::Options;
use orak_judge::session::{self, Session};

use crate::catalog::{AllProblems, ProblemChoice};
use crate::flags::{OmittedFlags, SetupFlags};
use crate::interactor_flags::InteractorFlags;
use crate::judge::open_problem;
use crate::output::tell;
use crate::supervise::runtime;

#[derive(Args)]
pub(crate) struct DebugArguments {
    /// One of orak's transcripts, or an ICPC `.interaction` file
    transcript: PathBuf,
    /// A source in C, C++, Rust, Go, Pascal or Python
    submission: PathBuf,
    /// Which pass of a multi-pass case [default: the last]
    #[arg(long, value_name = "N")]
    pass: Option<usize>,
    /// The package, if the transcript only names one of its batch tests
    #[arg(long, conflicts_with_all = ["interactor", "judge"])]
    problem: Option<PathBuf>,
    /// Override the language
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Let the build read this file or folder too
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    #[command(flatten)]
    setup: SetupFlags,
    #[command(flatten)]
    interactor: InteractorFlags,
    #[command(flatten)]
    omitted: OmittedFlags,
}

/// Returns the debugger's exit code.
pub(crate) fn debug(arguments: DebugArguments) -> Result<u8> {
    let DebugArguments { transcript, submission, pass, problem, .. } = arguments;
    let strangers: Vec<PathBuf> = [&submission].into_iter().chain(&problem).cloned().collect();
    let mut options = Options {
        language: arguments.lang,
        allow_read: arguments.allow_read,
        supplied: arguments.omitted.into(),
        ..arguments.setup.options()
    };
    let named = problem.as_deref().map(ProblemChoice::require).transpose()?;
    let choice = arguments.interactor.apply(named, &mut options)?;
    let session = Session::new(options, &strangers, &AllProblems)?;
    let problem = open_problem(choice.as_ref(), &session.facilities)?;
    let mut debugger = session::debug(&session, &transcript, &submission, problem, pass)?;
    tell(|console| console.lines("", &debugger.notice));

    // Ctrl-C is for the debugger, which goes on afterwards. So must we, because we hold its files.
    let runtime = runtime()?;
    runtime.block_on(async { orak_sandbox::outlive_interrupts() })?;
    let status = debugger.command.status().context("cannot start the debugger")?;
    Ok(status.code().map_or(1, |code| code as u8))
}
