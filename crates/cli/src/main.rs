//! The `orak` command: arguments and wiring.

mod args;
mod commands;
mod debug;
mod flags;
mod output;
mod play;
mod supervise;

use std::process::ExitCode;

use clap::Parser;

const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    orak_judge::serve_if_warden();
    let words: Vec<_> = std::env::args_os().collect();
    let result = match &words[..] {
        // The default contestant starts once a game, so it does not wait for the whole parser to be built.
        [_, command, id] if command == "solve" && !id.as_encoded_bytes().starts_with(b"-") => {
            commands::solve(&id.to_string_lossy())
        }
        _ => commands::execute(args::Cli::parse_from(words).command),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        output::complain(&error);
        USAGE_ERROR
    }))
}
