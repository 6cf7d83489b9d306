//! The record of one case. It is data: nothing that it names is ever run.

mod dialogue;
mod difference;
mod interaction;
mod jsonl;

use std::fs::File;
use std::io::{BufRead, Read, Seek};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use self::dialogue::{Dialogue, Listen, Listener, Side, Speech, StderrLine};
pub use self::difference::{JudgeDifference, Replayer, describe_difference, describe_unsteady_play};
use crate::text::{check_readable, decode, snippet};
use crate::{Limits, MIB, ProcessEnd, Verdict};

pub const LONGEST_LINE_MIB: u64 = 1;

/// Something wrong at a line of a transcript. Line 0 stands for the file as a whole.
#[derive(Debug, thiserror::Error)]
#[error("line {}: {cause}", line.max(&1))]
pub struct Damage {
    pub line: u32,
    pub cause: String,
}

impl Damage {
    pub fn at(line: u32, cause: impl ToString) -> Self {
        Self { line, cause: snippet(cause.to_string(), 300) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Empty for a typed dialogue, which does not say.
    pub problem: String,
    /// Whether a package's or a user's validator judged it, whatever the problem is called.
    #[serde(default)]
    pub external: bool,
    pub case: String,
    #[serde(default)]
    pub submission: String,
    pub seed: u64,
    pub limits: Option<Limits>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// Stands for a large input that is not stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<StoredInput>,
    /// The values that a short judge or a generator drew, with spaces between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draws: Option<String>,
    /// Which of the draws were chance, counted from 1, as in `2-301 305`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<String>,
    /// Whether it was played under `--uniform`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uniform: bool,
    /// Of the submission's source, by which a replay knows that it has not changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredInput {
    /// Absent for a package's test, which its case names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<String>,
    pub sha256: String,
}

/// Stands for a stone game's long output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredAnswers {
    /// How many answers were right before the first that was not.
    pub agreed: usize,
    /// Of those answers, a line each.
    pub sha256: String,
    /// The query that came next, and the word that was given for it.
    pub next_query: Option<u64>,
    pub next_answer: Option<String>,
    /// Where it stands in the file that it was read from.
    #[serde(skip)]
    pub line: u32,
}

/// One run of the contestant. A case has more than one if its problem has several passes or processes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    pub dialogue: Dialogue,
    pub answers: Option<StoredAnswers>,
    pub end: ProcessEnd,
    /// Its number, from 0, if it is one of several processes that ran side by side.
    pub process: Option<u32>,
    /// How the interactor or the validator ended, if a program judged it.
    pub judge_end: Option<ProcessEnd>,
    /// How many bytes at the end of the contestant's output the interactor never read. Whether a
    /// rejected contestant gets to send them is a race, so reports leave them out. It is not stored.
    pub unheard: usize,
    /// Whether the dialogue is only a batch contestant's input and output. It is not stored.
    pub is_batch: bool,
}

impl Pass {
    pub fn new(dialogue: Dialogue, end: ProcessEnd) -> Self {
        Self { dialogue, end, ..Self::default() }
    }

    /// Nothing was said, and the program exited with 0.
    pub fn silent() -> Self {
        Self::new(Dialogue::default(), ProcessEnd::clean())
    }

    pub fn is_interactive(&self) -> bool {
        !self.is_batch && self.answers.is_none() && self.dialogue.speeches().next().is_some()
    }

    /// Adds a batch contestant's whole output.
    pub fn record_output(&mut self, stdout: &mut File) -> std::io::Result<()> {
        self.is_batch = true;
        let mut output = Vec::new();
        stdout.rewind()?;
        stdout.read_to_end(&mut output)?;
        self.dialogue.record(Side::Contestant, Duration::from_secs_f64(self.end.wall_ms / 1000.0), &output);
        Ok(())
    }

    /// Passes a finished batch dialogue on to whoever is watching.
    pub fn tell(&self, listener: Option<&Listener>) {
        if let Some(listener) = listener {
            self.dialogue.speeches().for_each(|speech| listener.said(speech.side, speech.bytes));
            let judges = self.judge_end.as_ref().map_or("", |end| &end.stderr);
            for (side, stderr) in [(Side::Contestant, &*self.end.stderr), (Side::Judge, judges)] {
                if !stderr.is_empty() {
                    listener.said_on_stderr(side, stderr.as_bytes());
                }
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub header: Header,
    /// Never empty.
    pub passes: Vec<Pass>,
    /// `None` for a typed dialogue.
    pub recorded: Option<(Verdict, String)>,
}

impl Transcript {
    /// Reads either form.
    pub fn read(mut reader: impl BufRead) -> Result<Self> {
        let head = reader.fill_buf()?;
        let start = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head).trim_ascii_start();
        if start.starts_with(b"{") && !start.starts_with(b"{\0") {
            return jsonl::read(reader);
        }
        // Typed dialogues, and JSON that an editor saved as UTF-16.
        let mut bytes = Vec::new();
        reader.take(interaction::LARGEST_MIB * MIB + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > interaction::LARGEST_MIB * MIB {
            bail!("it is larger than the limit of {} MiB for a typed dialogue", interaction::LARGEST_MIB);
        }
        check_readable(&bytes).map_err(|error| Damage::at(0, error))?;
        let text = decode(&bytes);
        if text.trim_start().starts_with('{') {
            jsonl::read(text.as_bytes())
        } else {
            Ok(interaction::read(&text)?)
        }
    }

    /// The CPU time that counts against the limit: that of the slowest pass, or of all processes together.
    pub fn cpu_ms(&self) -> f64 {
        let times = self.passes.iter().map(|pass| pass.end.cpu_ms);
        if self.has_processes() { times.sum() } else { times.fold(0.0, f64::max) }
    }

    pub fn wall_ms(&self) -> f64 {
        let times = self.passes.iter().map(|pass| pass.end.wall_ms);
        if self.has_processes() { times.fold(0.0, f64::max) } else { times.sum() }
    }

    fn has_processes(&self) -> bool {
        self.passes.iter().any(|pass| pass.process.is_some())
    }

    pub fn last_pass(&self) -> &Pass {
        &self.passes[self.passes.len() - 1]
    }
}

#[cfg(test)]
mod tests;
