//! The record of one case. It is data: nothing that it names is ever run.

mod dialogue;
mod difference;
mod interaction;
mod jsonl;
mod store;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

pub(crate) use self::dialogue::Listener;
pub(crate) use self::dialogue::{Dialogue, Speech, StderrLine};
pub use self::dialogue::{Listen, Side};
pub(crate) use self::difference::{JudgeDifference, Replayer, describe_difference, describe_unsteady_play};
pub(crate) use self::store::Store;
use crate::files::{self, extension_of, shown};
use crate::model::{Limits, MIB, ProcessEnd, Verdict};
use crate::text::{decode, snippet};

const LARGEST_FILE_MIB: u64 = 256;
const LONGEST_LINE_MIB: u64 = 1;

/// Something wrong at a line of a transcript. Line 0 stands for the file as a whole.
#[derive(Debug, thiserror::Error)]
#[error("line {}: {cause}", line.max(&1))]
pub(crate) struct Damage {
    pub(crate) line: u32,
    pub(crate) cause: String,
}

impl Damage {
    pub(crate) fn at(line: u32, cause: impl ToString) -> Self {
        Self { line, cause: snippet(cause.to_string(), 300) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    /// Empty for a typed dialogue, which does not say.
    pub(crate) problem: String,
    /// Whether a package's or a user's validator judged it, whatever the problem is called.
    #[serde(default)]
    pub(crate) external: bool,
    pub(crate) case: String,
    #[serde(default)]
    pub(crate) submission: String,
    pub(crate) seed: u64,
    pub(crate) limits: Option<Limits>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) opponent: Option<String>,
    /// Stands for a large input that is not stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) input: Option<StoredInput>,
    /// The values that a short judge or a generator drew, with spaces between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) draws: Option<String>,
    /// Which of the draws were chance, counted from 1, as in `2-301 305`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) chance: Option<String>,
    /// Whether it was played under `--uniform`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) uniform: bool,
    /// Of the submission's source, by which a replay knows that it has not changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) source_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredInput {
    /// Absent for a package's test, which its case names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) generator: Option<String>,
    pub(crate) sha256: String,
}

/// Stands for a stone game's long output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredAnswers {
    /// How many answers were right before the first that was not.
    pub(crate) agreed: usize,
    /// Of those answers, a line each.
    pub(crate) sha256: String,
    /// The query that came next, and the word that was given for it.
    pub(crate) next_query: Option<u64>,
    pub(crate) next_answer: Option<String>,
    /// Where it stands in the file that it was read from.
    #[serde(skip)]
    pub(crate) line: u32,
}

/// One run of the contestant. A case has more than one if its problem has several passes or processes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pass {
    pub(crate) dialogue: Dialogue,
    pub(crate) answers: Option<StoredAnswers>,
    pub(crate) end: ProcessEnd,
    /// Its number, from 0, if it is one of several processes that ran side by side.
    pub(crate) process: Option<u32>,
    /// How the interactor or the validator ended, if a program judged it.
    pub(crate) judge_end: Option<ProcessEnd>,
    /// How many bytes at the end of the contestant's output the interactor never read. Whether a
    /// rejected contestant gets to send them is a race, so reports leave them out. It is not stored.
    pub(crate) unheard: usize,
    /// Whether the dialogue is only a batch contestant's input and output. It is not stored.
    pub(crate) is_batch: bool,
}

impl Pass {
    pub(crate) fn new(dialogue: Dialogue, end: ProcessEnd) -> Self {
        Self { dialogue, end, ..Self::default() }
    }

    pub(crate) fn is_interactive(&self) -> bool {
        !self.is_batch && self.answers.is_none() && self.dialogue.speeches().next().is_some()
    }

    /// Adds a batch contestant's whole output.
    pub(crate) fn record_output(&mut self, stdout: &mut File) -> std::io::Result<()> {
        self.is_batch = true;
        let mut output = Vec::new();
        stdout.rewind()?;
        stdout.read_to_end(&mut output)?;
        self.dialogue.record(Side::Contestant, Duration::from_secs_f64(self.end.wall_ms / 1000.0), &output);
        Ok(())
    }

    /// Passes a finished batch dialogue on to whoever is watching.
    pub(crate) fn tell(&self, listener: Option<&Listener>) {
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
pub(crate) struct Transcript {
    pub(crate) header: Header,
    /// Never empty.
    pub(crate) passes: Vec<Pass>,
    /// `None` for a typed dialogue.
    pub(crate) recorded: Option<(Verdict, String)>,
}

impl Transcript {
    pub(crate) fn is_named_like_one(path: &Path) -> bool {
        ["jsonl", "interaction"].contains(&&*extension_of(path))
    }

    /// Reads either form, whatever the file is called.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let read = || {
            let file = files::open(path)?;
            ensure!(
                file.metadata()?.len() <= LARGEST_FILE_MIB * MIB,
                "it is larger than the limit of {LARGEST_FILE_MIB} MiB"
            );
            Self::read(BufReader::with_capacity(1 << 16, file.take(LARGEST_FILE_MIB * MIB)))
        };
        read().with_context(|| shown(path))
    }

    /// The problem in a file's header, without reading the rest. `None` if it has no header that can be read.
    pub(crate) fn stated_problem(path: &Path) -> Option<String> {
        // A pipe could not be read again.
        let file = files::regular_file(path).and_then(|_| files::open(path)).ok()?;
        let mut line = Vec::new();
        BufReader::new(file).take(LONGEST_LINE_MIB * MIB).read_until(b'\n', &mut line).ok()?;
        Some(serde_json::from_slice::<Header>(&line).ok()?.problem)
    }

    fn read(mut reader: impl BufRead) -> Result<Self> {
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
        let text = decode(&bytes);
        if text.trim_start().starts_with('{') {
            jsonl::read(text.as_bytes())
        } else {
            Ok(interaction::read(&text)?)
        }
    }

    /// The CPU time that counts against the limit: that of the slowest pass, or of all processes together.
    pub(crate) fn cpu_ms(&self) -> f64 {
        let times = self.passes.iter().map(|pass| pass.end.cpu_ms);
        if self.has_processes() { times.sum() } else { times.fold(0.0, f64::max) }
    }

    pub(crate) fn wall_ms(&self) -> f64 {
        let times = self.passes.iter().map(|pass| pass.end.wall_ms);
        if self.has_processes() { times.fold(0.0, f64::max) } else { times.sum() }
    }

    fn has_processes(&self) -> bool {
        self.passes.iter().any(|pass| pass.process.is_some())
    }

    pub(crate) fn last_pass(&self) -> &Pass {
        &self.passes[self.passes.len() - 1]
    }
}

#[cfg(test)]
mod tests;
