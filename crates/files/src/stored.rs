//! Opens the transcripts and reports that users have stored.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use orak_model::MIB;
use orak_model::results::Report;
use orak_model::text::decode;
use orak_model::transcript::{Header, LONGEST_LINE_MIB, Transcript};

use crate::{extension_of, open, read_head, read_text, shown};

const LARGEST_TRANSCRIPT_MIB: u64 = 256;
const LARGEST_REPORT_MIB: u64 = 1024;
const LARGEST_PIPED_REPORT_MIB: u64 = 64;

pub fn is_named_like_a_transcript(path: &Path) -> bool {
    ["jsonl", "interaction"].contains(&&*extension_of(path))
}

/// Reads either form, whatever the file is called.
pub fn open_transcript(path: &Path) -> Result<Transcript> {
    let read = || {
        let file = open(path)?;
        ensure!(
            file.metadata()?.len() <= LARGEST_TRANSCRIPT_MIB * MIB,
            "it is larger than the limit of {LARGEST_TRANSCRIPT_MIB} MiB"
        );
        Transcript::read(BufReader::with_capacity(1 << 16, file.take(LARGEST_TRANSCRIPT_MIB * MIB)))
    };
    read().with_context(|| shown(path))
}

/// The problem in a transcript's header, without reading the rest. `None` if it has no header that can be read.
pub fn stated_problem(path: &Path) -> Option<String> {
    // A pipe could not be read again.
    let file = path.is_file().then(|| open(path))?.ok()?;
    let mut line = Vec::new();
    BufReader::new(file).take(LONGEST_LINE_MIB * MIB).read_until(b'\n', &mut line).ok()?;
    Some(serde_json::from_slice::<Header>(&line).ok()?.problem)
}

pub fn open_report(path: &Path) -> Result<Report> {
    // A file that does not start as JSON is refused early. A pipe can be read only once, and may be endless.
    let text = if path.is_file() {
        let head = read_head(path, 4096).with_context(|| format!("cannot read {}", shown(path)))?;
        let start = serde_json::from_str::<serde::de::IgnoredAny>(&decode(&head));
        if let Err(error) = start
            && error.is_syntax()
        {
            return Err(error).context("this is not an orak report").context(shown(path));
        }
        read_text(path, LARGEST_REPORT_MIB)?
    } else {
        read_text(path, LARGEST_PIPED_REPORT_MIB)?
    };
    Report::parse(&text).with_context(|| shown(path))
}
