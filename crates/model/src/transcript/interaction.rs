//! The ICPC `.interaction` form: `<` from the judge, `>` from the contestant, `---` between passes.

use std::io::{self, Write};

use super::{Damage, LONGEST_LINE_MIB, Pass, Side, Speech, Transcript};
use crate::MIB;
use crate::text::snippet;

pub(super) const LARGEST_MIB: u64 = 64;

pub(super) fn read(text: &str) -> Result<Transcript, Damage> {
    let mut passes = Vec::new();
    let mut pass = Pass::silent();
    for (content, line) in text.lines().zip(1..) {
        if content.len() as u64 > LONGEST_LINE_MIB * MIB {
            return Err(Damage::at(
                line,
                format!("the line is longer than the limit of {LONGEST_LINE_MIB} MiB"),
            ));
        }
        // Pasted text brings no-break and zero-width spaces, and DOS ends a file with Ctrl-Z.
        let is_blank =
            |letter: char| letter.is_whitespace() || ['\u{200B}', '\u{FEFF}', '\x1A'].contains(&letter);
        let content = content.trim_matches(is_blank);
        let side = match content.chars().next() {
            None => continue,
            Some('<') => Side::Judge,
            Some('>') => Side::Contestant,
            _ if content == "---" => {
                passes.push(std::mem::replace(&mut pass, Pass::silent()));
                continue;
            }
            _ => {
                return Err(Damage::at(
                    line,
                    format!(
                        "a line must start with `<` (judge) or `>` (contestant), not `{}`",
                        snippet(content, 30)
                    ),
                ));
            }
        };
        let bytes = format!("{}\n", content[1..].trim_start_matches(is_blank));
        pass.dialogue.push(Speech { side, bytes: bytes.as_bytes(), micros: 0, line });
    }
    if pass == Pass::silent() {
        return Err(Damage::at(text.lines().count() as u32, "there is no dialogue here"));
    }
    passes.push(pass);
    Ok(Transcript { passes, ..Transcript::default() })
}

impl Transcript {
    pub fn write_interaction(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut result = Ok(());
        // This form has no place for a process's number but its order.
        let mut passes: Vec<&Pass> = self.passes.iter().collect();
        passes.sort_by_key(|pass| pass.process);
        for (index, pass) in passes.into_iter().enumerate() {
            if index > 0 {
                writeln!(out, "---")?;
            }
            pass.dialogue.for_each_line(|side, line| {
                if result.is_ok() {
                    result = writeln!(out, "{}{line}", side.marker());
                }
            });
        }
        result
    }
}
