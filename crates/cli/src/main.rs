//! The `orak` command: arguments and wiring.
//!
//! [`main`] parses the arguments, and [`commands::execute`] carries out the command that they name.

mod again;
mod args;
mod beside;
mod catalog;
mod command_line;
mod commands;
mod companion;
mod cph;
mod debug;
mod export;
mod flags;
mod interactor_flags;
mod judge;
mod last_failures;
mod listen;
mod new;
mod offers;
mod output;
mod plain_flags;
mod play;
mod problem_file;
mod replacing;
mod supervise;
mod unnamed;
mod viewing;
mod watch;
mod week;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::CommandFactory;

const USAGE_ERROR: u8 = 2;

/// A stranger's folder may hold a file called `--sandbox=off`, which `*` turns into that option.
fn refuse_files_as_options(words: &[OsString]) -> Result<()> {
    for word in words.iter().skip(1) {
        let is_option = word.len() > 1 && word.as_encoded_bytes().starts_with(b"-");
        ensure!(
            !is_option || Path::new(word).symlink_metadata().is_err(),
            "`{}` would be an option, but a file here has that name; write `./*` for `*`, or remove the file",
            orak_model::text::snippet(word.as_encoded_bytes(), 100)
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    orak_sandbox::serve_if_warden();
    if !orak_sandbox::user_has_posix_shell() {
        orak_model::text::quote_for_powershell();
    }
    let words: Vec<_> = std::env::args_os().collect();
    let result = match &words[..] {
        // The default contestant starts once a game, so it does not wait for the whole parser to be built.
        [_, command, id] if command == "solve" && !id.as_encoded_bytes().starts_with(b"-") => {
            commands::solve(&id.to_string_lossy())
        }
        _ => refuse_files_as_options(&words)
            .and_then(|()| commands::execute(&args::Cli::command().get_matches_from(words))),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        output::complain(&error);
        USAGE_ERROR
    }))
}
