//! A transcript, opened to be looked at.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use orak_builtin::{Builtin, Rules, stones};
use orak_files::{open_transcript, shown};
use orak_formats::is_package;
use orak_model::results::TranscriptView;

use crate::catalog::ProblemChoice;

/// A transcript, opened to be looked at. No program is run for it.
pub(crate) struct Viewing {
    /// What a report draws.
    pub view: TranscriptView,
    builtin: Option<Builtin>,
}

impl Viewing {
    /// Reads either form of transcript. `source` names the problem of a typed dialogue.
    pub(crate) fn open(path: &Path, source: Option<&ProblemChoice>) -> Result<Self> {
        let problem = if let Some(ProblemChoice::Builtin(problem)) = source { Some(*problem) } else { None };
        let transcript = open_transcript(path)?;
        let mut ruling = transcript.recorded.clone();
        // A typed dialogue in a package is that package's, and only its validator could judge it.
        let in_package = ruling.is_none() && std::path::absolute(path)?.ancestors().any(is_package);
        let may_be_ours = !transcript.header.external && !in_package && source.is_none();
        let guessed = if may_be_ours {
            Builtin::of_transcript(&transcript, path).with_context(|| shown(path))?
        } else {
            None
        };
        let Some(problem) = problem.or(guessed) else {
            let problem = transcript.header.problem.clone();
            return Ok(Self {
                view: TranscriptView { transcript, problem, ruling, game: None },
                builtin: None,
            });
        };
        let played = problem.review(transcript).with_context(|| shown(path))?;
        ruling.get_or_insert((played.ruling.verdict, played.ruling.message()));
        let view = TranscriptView {
            transcript: played.transcript,
            problem: problem.id().into(),
            ruling,
            game: played.detail.and_then(|detail| detail.record()),
        };
        Ok(Self { view, builtin: Some(problem) })
    }

    /// Writes it in the ICPC `.interaction` form.
    pub(crate) fn write_interaction(mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(Rules::Stones(game)) = self.builtin.map(Builtin::rules) {
            stones::expand(game, &mut self.view.transcript).map_err(io::Error::other)?;
        }
        self.view.transcript.write_interaction(out)
    }
}
