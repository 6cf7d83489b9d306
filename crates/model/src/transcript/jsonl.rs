//! The JSON Lines form. `docs/transcripts.md` describes it.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use anyhow::{Result, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Damage, Header, LONGEST_LINE_MIB, Pass, Side, Speech, StderrLine, StoredAnswers, Transcript};
use crate::{MIB, ProcessEnd, Verdict};

const FORMAT: &str = "orak-transcript";
const VERSION: u64 = 1;
/// Keeps every line that we write well below the longest that we read.
const LONGEST_SPEECH: usize = 1 << 16;
const LONGEST_DRAWS: usize = 1 << 19;

#[derive(Serialize, Deserialize)]
struct FirstLine<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    header: T,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line<'a> {
    #[serde(skip_serializing)]
    Judge(Bytes),
    #[serde(skip_serializing)]
    Contestant(Bytes),
    Truncated,
    Answers(Cow<'a, StoredAnswers>),
    Exit(Box<ExitLine<'a>>),
    Verdict {
        verdict: Verdict,
        message: Cow<'a, str>,
    },
}

/// The end of a pass.
#[derive(Serialize, Deserialize)]
struct ExitLine<'a> {
    #[serde(flatten)]
    contestant: Cow<'a, ProcessEnd>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    judge: Option<Cow<'a, ProcessEnd>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    process: Option<u32>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    stderr_lines: Cow<'a, [StderrLine]>,
}

impl<'a> ExitLine<'a> {
    fn of(pass: &'a Pass) -> Self {
        Self {
            contestant: Cow::Borrowed(&pass.end),
            judge: pass.judge_end.as_ref().map(Cow::Borrowed),
            process: pass.process,
            stderr_lines: pass.dialogue.stderr().into(),
        }
    }

    fn complete(self, mut pass: Pass) -> Pass {
        pass.dialogue.add_stderr(self.stderr_lines.into_owned());
        Pass {
            end: self.contestant.into_owned(),
            judge_end: self.judge.map(Cow::into_owned),
            process: self.process,
            ..pass
        }
    }
}

#[derive(Deserialize)]
struct Bytes {
    us: u32,
    text: Option<String>,
    base64: Option<String>,
    /// More of the header's draws.
    draws: Option<String>,
}

impl Transcript {
    pub fn write_jsonl(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_header(out)?;
        let mut buffer = Vec::new();
        for pass in &self.passes {
            for speech in pass.dialogue.speeches() {
                for piece in speech.bytes.chunks(LONGEST_SPEECH) {
                    buffer.clear();
                    spell(Speech { bytes: piece, ..speech }, &mut buffer)?;
                    out.write_all(&buffer)?;
                }
            }
            if pass.dialogue.truncated {
                put(out, &Line::Truncated)?;
            }
            if let Some(answers) = &pass.answers {
                put(out, &Line::Answers(Cow::Borrowed(answers)))?;
            }
            put(out, &Line::Exit(ExitLine::of(pass).into()))?;
        }
        self.recorded.iter().try_for_each(|(verdict, message)| {
            put(out, &Line::Verdict { verdict: *verdict, message: message.into() })
        })
    }
}

impl Transcript {
    /// Draws that do not fit in the header follow it, on lines that an older reader takes for silence.
    fn write_header(&self, out: &mut dyn Write) -> io::Result<()> {
        let draws = self.header.draws.as_ref().map(String::as_bytes).unwrap_or_default();
        let mut pieces = draws.chunks(LONGEST_DRAWS).map(String::from_utf8_lossy);
        let mut header = self.header.clone();
        if let Some(first) = pieces.next() {
            header.draws = Some(first.into());
        }
        put(out, &FirstLine { format: FORMAT.into(), version: VERSION, header })?;
        pieces.try_for_each(|draws| put(out, &json!({"type": "judge", "us": 0, "text": "", "draws": draws})))
    }
}

fn put(out: &mut dyn Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

/// A long game has ten thousand of these lines, so their fixed parts are not serialised each time.
fn spell(Speech { side, bytes, micros, .. }: Speech<'_>, line: &mut Vec<u8>) -> io::Result<()> {
    line.extend_from_slice(if side == Side::Judge {
        br#"{"type":"judge","us":"#
    } else {
        br#"{"type":"contestant","us":"#
    });
    serde_json::to_writer(&mut *line, &micros)?;
    // JSON spends six bytes on a control character.
    let is_text = |byte: &u8| *byte >= b' ' || b"\n\r\t".contains(byte);
    match std::str::from_utf8(bytes) {
        Ok(text) if bytes.iter().all(is_text) => {
            line.extend_from_slice(br#","text":"#);
            serde_json::to_writer(&mut *line, text)?;
        }
        _ => write!(line, r#","base64":"{}""#, BASE64_STANDARD.encode(bytes))?,
    }
    line.write_all(b"}\n")
}

pub(super) fn read(mut reader: impl BufRead) -> Result<Transcript> {
    let mut header = None;
    let mut passes = Vec::new();
    let mut recorded = None;
    let mut pass = Pass::default();
    let mut bytes = Vec::new();
    let mut number = 0;
    loop {
        bytes.clear();
        if reader.by_ref().take(LONGEST_LINE_MIB * MIB + 1).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        number += 1;
        if bytes.len() as u64 > LONGEST_LINE_MIB * MIB {
            bail!(Damage::at(number, format!("the line is longer than the limit of {LONGEST_LINE_MIB} MiB")));
        }
        let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii();
        if text.is_empty() {
            continue;
        }
        if header.is_none() {
            header = Some(read_header(text, number)?);
            continue;
        }
        if recorded.is_some() {
            bail!(Damage::at(number, "the file goes on after the verdict"));
        }
        match parse(text, number)? {
            Line::Judge(Bytes { draws: Some(more), .. }) => {
                header
                    .iter_mut()
                    .for_each(|header: &mut Header| header.draws.get_or_insert_default().push_str(&more));
            }
            Line::Judge(bytes) => hear(&mut pass, Side::Judge, bytes, number)?,
            Line::Contestant(bytes) => hear(&mut pass, Side::Contestant, bytes, number)?,
            Line::Truncated => pass.dialogue.truncated = true,
            Line::Answers(answers) => {
                pass.answers = Some(StoredAnswers { line: number, ..answers.into_owned() })
            }
            Line::Exit(exit) => passes.push(exit.complete(std::mem::take(&mut pass))),
            Line::Verdict { .. } if passes.is_empty() || pass != Pass::default() => {
                bail!(Damage::at(number, "the verdict comes before the `exit` line"))
            }
            Line::Verdict { verdict, message } => recorded = Some((verdict, message.into_owned())),
        }
    }
    match header {
        Some(header) if recorded.is_some() => Ok(Transcript { header, passes, recorded }),
        _ => bail!(Damage::at(number, "the file is cut off before its verdict")),
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a [u8], line: u32) -> Result<T, Damage> {
    serde_json::from_slice(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Damage::at(line, if error.is_eof() { "the line is cut off" } else { cause })
    })
}

fn read_header(text: &[u8], line: u32) -> Result<Header, Damage> {
    #[derive(Deserialize)]
    struct Nothing {}
    let FirstLine { format, version, header: Nothing {} } = parse(text, line)?;
    if format != FORMAT {
        return Err(Damage::at(line, format!("this is not a transcript: its format is `{format}`")));
    }
    if version != VERSION {
        return Err(Damage::at(
            line,
            format!(
                "it has version {version}, and this orak reads version {VERSION}; a newer orak may read it"
            ),
        ));
    }
    let header = parse::<FirstLine<Header>>(text, line)?.header;
    match header.limits {
        Some(_) if !header.problem.is_empty() => Ok(header),
        _ => Err(Damage::at(line, "the header must have a `problem` and `limits`")),
    }
}

fn hear(pass: &mut Pass, side: Side, said: Bytes, line: u32) -> Result<(), Damage> {
    let bytes = match (said.text, said.base64) {
        (Some(text), None) => text.into_bytes(),
        (None, Some(code)) => {
            BASE64_STANDARD.decode(code).map_err(|error| Damage::at(line, format!("bad base64: {error}")))?
        }
        _ => return Err(Damage::at(line, "it needs either `text` or `base64`")),
    };
    pass.dialogue.push(Speech { side, bytes: &bytes, micros: said.us, line });
    Ok(())
}
