//! `orak show`: prints a transcript. No program is run for it.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use orak_builtin::{Builtin, Rules, stones};
use orak_files::{open_transcript, shown};
use orak_formats::is_package;
use orak_model::results::TranscriptView;

use crate::args::ShowFormat;
use crate::catalog::ProblemChoice;
use crate::output::{print, to_stdout};

/// Reads either form of transcript. `problem` names that of a typed dialogue.
pub(crate) fn show(path: &Path, format: ShowFormat, problem: Option<&Path>) -> Result<u8> {
    let named = problem.map(ProblemChoice::require).transpose()?;
    let transcript = open_transcript(path)?;
    let ruling = transcript.recorded.clone();
    // A typed dialogue in a package is that package's, and only its validator could judge it.
    let in_package = ruling.is_none() && std::path::absolute(path)?.ancestors().any(is_package);
    let builtin = match named {
        Some(ProblemChoice::Builtin(builtin)) => Some(builtin),
        None if !transcript.header.external && !in_package => {
            Builtin::of_transcript(&transcript, path).with_context(|| shown(path))?
        }
        _ => None,
    };
    let mut view = match builtin {
        Some(builtin) => {
            let played = builtin.review(transcript).with_context(|| shown(path))?;
            TranscriptView {
                transcript: played.transcript,
                problem: builtin.id().into(),
                ruling: ruling.or(Some((played.ruling.verdict, played.ruling.message()))),
                game: played.detail.and_then(|detail| detail.record()),
            }
        }
        None => TranscriptView { problem: transcript.header.problem.clone(), transcript, ruling, game: None },
    };
    match format {
        ShowFormat::Text => print(|console| console.transcript(&view))?,
        ShowFormat::Interaction => to_stdout(|out| {
            if let Some(Rules::Stones(game)) = builtin.map(Builtin::rules) {
                stones::expand(game, &mut view.transcript).map_err(io::Error::other)?;
            }
            view.transcript.write_interaction(out)
        })?,
    }
    Ok(0)
}
