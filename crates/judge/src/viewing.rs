//! A transcript, opened to be looked at.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::eggs::Game;
use crate::files::shown;
use crate::problem::{Builtin, ProblemSource};
use crate::stones;
use crate::text::snippet;
use crate::transcript::{Side, Transcript};
use crate::verdict::Verdict;

pub struct Viewing {
    transcript: Transcript,
    problem: Option<Builtin>,
    /// The recorded verdict and message or, for a typed dialogue, ours.
    pub ruling: Option<(Verdict, String)>,
    pub game: Option<Game>,
}

impl Viewing {
    pub fn open(path: &Path, source: Option<&ProblemSource>) -> Result<Self> {
        let problem = if let Some(ProblemSource::Builtin(problem)) = source { Some(*problem) } else { None };
        let mut transcript = Transcript::open(path)?;
        let mut ruling = transcript.recorded.clone();
        // A typed dialogue in a package is that package's, and only its validator could judge it.
        let in_package = ruling.is_none()
            && std::path::absolute(path)?.ancestors().any(|folder| folder.join("problem.yaml").exists());
        if problem.is_none() && (transcript.header.external || in_package || source.is_some()) {
            return Ok(Self { transcript, problem, ruling, game: None });
        }
        let problem = problem
            .map_or_else(|| Builtin::of_transcript(&transcript, path), Ok)
            .with_context(|| shown(path))?;
        let played = problem.review(&mut transcript).with_context(|| shown(path))?;
        ruling.get_or_insert((played.ruling.verdict, played.ruling.message));
        Ok(Self {
            transcript: played.transcript,
            problem: Some(problem),
            ruling,
            game: played.table.map(|table| table.game()),
        })
    }

    /// What is known about the case, by name.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let (header, pass) = (&self.transcript.header, self.transcript.last_pass());
        let mut facts = vec![
            ("problem", self.problem.map_or(header.problem.clone(), |problem| problem.id().into())),
            ("case", header.case.clone()),
            ("submission", header.submission.clone()),
            ("opponent", header.opponent.clone().unwrap_or_default()),
        ];
        if let Some(limits) = header.limits {
            let (cpu, memory) = (pass.end.cpu_ms, pass.end.memory_kib as f64 / 1024.0);
            facts.push((
                "used",
                format!("{cpu:.0} of {} ms, {memory:.1} of {} MiB", limits.time_ms, limits.memory_mib),
            ));
        }
        facts.extend(header.input.as_ref().and_then(|input| {
            Some(("input", format!("made by {} with seed {}", input.generator.as_ref()?, header.seed)))
        }));
        facts.extend(pass.answers.as_ref().map(|answers| {
            ("output", format!("not stored; its first {} answers were right", answers.agreed))
        }));
        facts.extend(pass.dialogue.truncated.then(|| ("dialogue", "too long to be stored whole".into())));
        facts
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| (name, snippet(value, 200)))
            .collect()
    }

    pub fn stderr(&self) -> &str {
        &self.transcript.last_pass().end.stderr
    }

    /// Calls `visit` with the number of the pass, from 0, and each line of it.
    pub fn for_each_line(&self, mut visit: impl FnMut(usize, Side, String)) {
        for (number, pass) in self.transcript.passes.iter().enumerate() {
            pass.dialogue.for_each_line(|side, line| visit(number, side, line));
        }
    }

    pub fn write_interaction(mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(game) = self.problem.and_then(Builtin::stone_game) {
            stones::expand(game, &mut self.transcript).map_err(io::Error::other)?;
        }
        self.transcript.write_interaction(out)
    }
}
