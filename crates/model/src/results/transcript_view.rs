//! A transcript as `orak show` prints it.

use super::{GameRecord, Speaker};
use crate::Verdict;
use crate::text::{printable, snippet};
use crate::transcript::{Pass, Side, StderrLine, Transcript};

/// A transcript, with what its problem makes of it.
pub struct TranscriptView {
    pub transcript: Transcript,
    /// Empty for a typed dialogue whose problem is not known.
    pub problem: String,
    /// The recorded verdict and message or, for a typed dialogue, ours.
    pub ruling: Option<(Verdict, String)>,
    /// The game, if it is one of 28697.
    pub game: Option<GameRecord>,
}

impl TranscriptView {
    /// What is known about the case, by name.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let header = &self.transcript.header;
        let pass = self.transcript.last_pass();
        let mut facts = vec![
            ("problem", self.problem.clone()),
            ("case", header.case.clone()),
            ("submission", header.submission.clone()),
            ("opponent", header.opponent.clone().unwrap_or_default()),
        ];
        if let Some(limits) = header.limits {
            let cpu = self.transcript.cpu_ms();
            let memory = pass.end.memory_kib as f64 / 1024.0;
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

    /// The number of the process whose dialogue this pass is, in a task that runs several.
    pub fn process_of(&self, pass: usize) -> Option<u32> {
        self.transcript.passes.get(pass)?.process
    }

    /// Calls `visit` with the number of the pass, from 0, and each line of it, including both sides' stderr.
    pub fn for_each_line(&self, mut visit: impl FnMut(usize, Speaker, String)) {
        for (number, pass) in self.transcript.passes.iter().enumerate() {
            let placed = placed_stderr(pass);
            let mut stderr = placed.iter().peekable();
            let mut visit_up_to = |micros: u32, line: Option<(Side, String)>| {
                while let Some(own) = stderr.next_if(|own| own.micros <= micros) {
                    visit(number, Speaker::on_stderr(own.side), printable(&own.text));
                }
                if let Some((side, line)) = line {
                    visit(number, side.into(), line);
                }
            };
            pass.dialogue.for_each_timed_line(|side, line, micros| visit_up_to(micros, Some((side, line))));
            visit_up_to(u32::MAX, None);
        }
    }
}

/// A pass's lines of stderr. Those of a side whose times were not recorded, as in a batch run, come last.
fn placed_stderr(pass: &Pass) -> Vec<StderrLine> {
    let mut lines = pass.dialogue.stderr().to_vec();
    for (side, end) in [(Side::Contestant, Some(&pass.end)), (Side::Judge, pass.judge_end.as_ref())] {
        if lines.iter().all(|line| line.side != side)
            && let Some(end) = end
        {
            lines.extend(end.stderr.lines().map(|text| StderrLine {
                side,
                micros: u32::MAX,
                text: text.into(),
            }));
        }
    }
    lines
}
