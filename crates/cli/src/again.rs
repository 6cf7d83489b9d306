//! `orak again`: the last failure in this folder, against its source as it is now.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Arg, ArgMatches, Args, FromArgMatches};
use orak_files::shown;

use crate::args::{Cli, Command};
use crate::command_line::{given_flags, is_one_of, is_taken_by, parse, path_argument};
use crate::commands::execute_words;
use crate::flags::{ReportFlags, RunFlags};
use crate::last_failures::{self, LastFailure};
use crate::output::note;

#[derive(Args)]
pub(crate) struct AgainArguments {
    /// Take the last failure of this submission
    submission: Option<PathBuf>,
    /// Print the failure's transcript instead
    #[arg(long, conflicts_with = "debug")]
    show: bool,
    /// Open gdb or pdb on the failure instead, as `orak debug` does
    #[arg(long)]
    debug: bool,
    // These are passed on as they were given.
    #[command(flatten)]
    _running: RunFlags,
    #[command(flatten)]
    _output: ReportFlags,
}

pub(crate) fn again(arguments: &AgainArguments, given: &ArgMatches) -> Result<u8> {
    let mut failures = last_failures::read()?.into_iter();
    let failure = match arguments.submission.as_deref().map(shown) {
        Some(name) => failures
            .find(|failure| failure.submission == name)
            .with_context(|| format!("{name} has failed no case in this folder; judge it with `orak run`"))?,
        None => {
            failures.next().context("no case has failed in this folder; judge a source with `orak run`")?
        }
    };
    let mut words = if arguments.show || arguments.debug {
        inspecting_words(&failure, arguments.debug)?
    } else {
        note(&format!("playing only the last failure of {}", failure.submission));
        failure.repeat
    };
    let command = words.first().context("the last failure is damaged")?.to_string_lossy().into_owned();
    let added = given_flags(given, |argument| !is_one_of(argument, &["show", "debug"]));
    if command == "show" && !added.is_empty() {
        bail!("--show takes no other flag");
    }
    // Last, so that they replace the earlier run's.
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end_of_flags..end_of_flags, added);
    execute_words(&words)
}

/// The command that shows the failure's transcript, or opens a debugger on it.
fn inspecting_words(failure: &LastFailure, wants_debugger: bool) -> Result<Vec<OsString>> {
    let repeat = parse(&failure.repeat)?;
    let Command::Replay(replay) = Cli::from_arg_matches(&repeat)?.command else {
        bail!("the transcript of the last failure of {} could not be saved", failure.submission);
    };
    let transcripts = replay.transcripts.iter().map(|path| path_argument(path));
    if !wants_debugger {
        return Ok(["show".into()].into_iter().chain(transcripts).collect());
    }
    let source =
        replay.against.first().context("--debug needs a source, and the last failure was a command's")?;
    let mut words = vec!["debug".into()];
    words.extend(transcripts);
    words.push(path_argument(source));
    words.extend(given_flags(&repeat, |argument: &Arg| is_taken_by("debug", argument)));
    Ok(words)
}
