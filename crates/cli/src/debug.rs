//! `orak debug`: hands the terminal to a debugger.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use orak_judge::problem::Options;

use crate::catalog::ProblemChoice;
use crate::flags::{OmittedFlags, SetupFlags};
use crate::interactor_flags::InteractorFlags;
use crate::judge::Judge;
use crate::output::tell;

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
    let DebugArguments {
        transcript,
        submission,
        pass,
        problem,
        lang,
        allow_read,
        setup,
        interactor,
        omitted,
    } = arguments;
    let strangers: Vec<PathBuf> = [&submission].into_iter().chain(&problem).cloned().collect();
    let mut options = Options { language: lang, allow_read, ..setup.options() };
    interactor.apply(&mut options);
    omitted.apply(&mut options);
    let problem = interactor.problem(problem.as_deref().map(ProblemChoice::require).transpose()?)?;
    let judge = Judge::new(options, &strangers)?;
    let mut debugger = judge.debug(&transcript, &submission, problem.as_ref(), pass)?;
    tell(|console| console.lines("", debugger.notice()));

    // Ctrl-C is for the debugger, which goes on afterwards. So must we, because we hold its files.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_io().build().context("cannot start")?;
    runtime.block_on(async { orak_sandbox::outlive_interrupts() })?;
    let status = debugger.command().status().context("cannot start the debugger")?;
    Ok(status.code().map_or(1, |code| code as u8))
}
