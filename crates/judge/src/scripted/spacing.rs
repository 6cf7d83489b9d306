//! What a short judge does not notice by itself: words after its last read, and blank lines that mean nothing.

use anyhow::Result;
use orak_model::text::snippet;
use orak_model::transcript::{Pass, Side};
use orak_model::words::is_space;
use orak_model::{Ruling, Verdict};
use orak_search::{DrawLog, DrawPlan};

use super::referee::{ScriptReferee, said_by};
use super::script::ChannelLibrary;
use crate::problem::{Attempt, Played};

/// The kinds of rejection that the Python runner logs for a line that is empty, and for one that never came.
const BLANK_LINE: &str = "blank-";
const OUTPUT_ENDED: &str = "end";

impl ScriptReferee {
    /// Runs the judge on one game. With `recorded`, no contestant runs: those passes stand in for it.
    pub(super) fn run(
        &self,
        plan: &DrawPlan,
        recorded: Option<&[Pass]>,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, DrawLog)> {
        let (mut played, log) = self.run_past_blank_lines(plan, recorded, attempt)?;
        self.mark(&mut played, plan, &log);
        Ok((played, log))
    }

    /// Blank lines cannot simply be skipped, as one may stand for an empty list. So the judge sees them, and
    /// only if it rejects is the game played again without them.
    fn run_past_blank_lines(
        &self,
        plan: &DrawPlan,
        recorded: Option<&[Pass]>,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, DrawLog)> {
        let (mut played, log) = self.run_to_last_word(plan, recorded, attempt)?;
        let may_be_spacing = self.script.support == ChannelLibrary::PythonRunner
            && played.ruling.verdict == Verdict::Wa
            && log.rejection.is_some()
            && has_blank_line(heard_of(&played, recorded));
        if !may_be_spacing {
            return Ok((played, log));
        }
        let (again, log_again) = self.run_to_last_word(&plan.skipping_blank_lines(), recorded, attempt)?;
        // Otherwise a random contestant would get a second chance for its empty answer.
        if !has_blank_line(heard_of(&again, recorded)) {
            return Ok((played, log));
        }
        let tripped_on_one = log.rejection.as_ref().is_some_and(|own| own.kind.starts_with(BLANK_LINE));
        let lacks_a_line = again.ruling.verdict == Verdict::Ile
            || log_again.rejection.as_ref().is_some_and(|own| own.kind == OUTPUT_ENDED);
        if tripped_on_one && !lacks_a_line {
            return Ok((again, log_again));
        }
        if !again.ruling.fails() {
            played.ruling = played.ruling.and("the game is won if the judge skips blank lines");
        }
        Ok((played, log))
    }

    fn run_to_last_word(
        &self,
        plan: &DrawPlan,
        recorded: Option<&[Pass]>,
        attempt: &mut Attempt<'_>,
    ) -> Result<(Played, DrawLog)> {
        let (mut played, log) = self.run_once(plan, recorded, attempt)?;
        let last = played.transcript.passes.len() - 1;
        if let Some(unread_words) = log.unread_words
            && let Some(speaking) = speaking_passes(&played, recorded).get(last)
            && !played.ruling.fails()
            && !speaking.dialogue.truncated
        {
            let output = speaking.dialogue.all_of(Side::Contestant);
            let received = output.len().saturating_sub(played.transcript.last_pass().unheard);
            if let Some(start) = first_unread_word(&output, received, unread_words) {
                let line = output[start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
                let extra = snippet(line.trim_ascii(), 100);
                played.ruling =
                    Ruling::wrong("extra", format!("you printed `{extra}` after the judge's last read"));
                let line_end = start + line.len();
                // The report then ends the output with that line, however much of it had reached the judge.
                if let Some(pass) = played.transcript.passes.last_mut() {
                    pass.unheard = output.len().saturating_sub(line_end + 1);
                }
            }
        }
        Ok((played, log))
    }
}

/// The passes that hold the contestant's output, as far as the judge got.
fn speaking_passes<'a>(played: &'a Played, recorded: Option<&'a [Pass]>) -> &'a [Pass] {
    match recorded {
        None => &played.transcript.passes,
        Some(passes) => &passes[..passes.len().min(played.transcript.passes.len())],
    }
}

/// The part of the contestant's output that reached the judge.
fn heard_of(played: &Played, recorded: Option<&[Pass]>) -> Vec<u8> {
    let mut output = said_by(Side::Contestant, speaking_passes(played, recorded));
    output.truncate(output.len().saturating_sub(played.transcript.last_pass().unheard));
    output
}

fn has_blank_line(output: Vec<u8>) -> bool {
    output
        .split_inclusive(|&byte| byte == b'\n')
        .any(|line| line.ends_with(b"\n") && line.trim_ascii().is_empty())
}

/// Where the first word starts that a judge did not read. It took `received` bytes from its pipe, and left the
/// last `unread_words` words of those in its buffers.
fn first_unread_word(output: &[u8], received: usize, unread_words: usize) -> Option<usize> {
    let is_in_word = |&at: &usize| !is_space(output[at]);
    let starts_word = |at: &usize| is_in_word(at) && (*at == 0 || is_space(output[at - 1]));
    let in_buffers = (0..received).rev().filter(starts_word).take(unread_words).last();
    in_buffers.or((received..output.len()).find(is_in_word))
}
