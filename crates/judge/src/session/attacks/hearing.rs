//! Feeds a judge one changed monologue, which is a hearing, and makes what a report keeps of it.

use std::time::Duration;

use anyhow::Result;
use orak_exec::{Worker, interrupt};
use orak_files::shown;
use orak_formats::convention::Basis;
use orak_model::results::{FailedLine, Weakness};
use orak_model::text::{excerpt, printable};
use orak_model::transcript::{Header, Transcript};
use orak_model::{ProcessEnd, Stop, Verdict};

use super::Target;
use super::change::Change;
use super::specimens::Specimen;
use super::speech::Monologue;
use crate::problem::{Attempt, JudgeProfile, JudgingSide, Played};
use crate::session::evidence::gather;

/// What a judge did with a change.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reaction {
    /// With the right solution's score.
    Accepts,
    Rejects,
    /// With what tells this crash from others.
    Crashes(String),
    Hangs,
}

pub(super) struct Hearing<'s> {
    pub(super) specimen: &'s Specimen,
    pub(super) change: Change,
    /// What the judge was fed.
    pub(super) said: Monologue,
    pub(super) played: Played,
    pub(super) reaction: Reaction,
}

/// A judge that is being attacked.
pub(super) struct Listener<'a> {
    pub(super) target: &'a Target<'a>,
    pub(super) side: &'a dyn JudgingSide,
    pub(super) profile: JudgeProfile,
    /// A shorter time limit for the judge, so that a hang costs less.
    pub(super) patience_ms: Option<u64>,
}

impl<'a> Listener<'a> {
    pub(super) fn new(target: &'a Target<'a>, side: &'a dyn JudgingSide) -> Self {
        Self { target, side, profile: side.profile(), patience_ms: None }
    }

    /// The same judge with all its time.
    pub(super) fn unhurried(&self) -> Self {
        Self::new(self.target, self.side)
    }

    /// `None` if the monologue cannot be played to its end, as when the judge asks for a pass that it lacks.
    pub(super) fn feed(
        &self,
        specimen: &Specimen,
        said: &Monologue,
        worker: &mut Worker,
    ) -> Result<Option<Played>> {
        let attempt = self.target.right.quiet_attempt(worker);
        let patience = self.patience_ms.map(Duration::from_millis);
        let judge_time_limit = patience.into_iter().chain(attempt.judge_time_limit).min();
        let header = &specimen.header;
        let heard =
            self.side.hear(header, Some(&said.passes()), &mut Attempt { judge_time_limit, ..attempt });
        interrupt::check()?;
        Ok(heard.ok())
    }

    pub(super) fn hear<'s>(
        &self,
        specimen: &'s Specimen,
        change: &Change,
        worker: &mut Worker,
    ) -> Result<Option<Hearing<'s>>> {
        self.hear_as(specimen, change, change.applied_to(&specimen.said), worker)
    }

    /// `said` is the changed monologue, or a part of it.
    pub(super) fn hear_as<'s>(
        &self,
        specimen: &'s Specimen,
        change: &Change,
        said: Monologue,
        worker: &mut Worker,
    ) -> Result<Option<Hearing<'s>>> {
        let Some(played) = self.feed(specimen, &said, worker)? else { return Ok(None) };
        let reaction = self.reaction(specimen, &played);
        Ok(Some(Hearing { specimen, change: change.clone(), said, played, reaction }))
    }

    pub(super) fn reaction(&self, specimen: &Specimen, played: &Played) -> Reaction {
        let finding = played.finding.as_ref();
        let has_tripped = finding.is_some_and(|finding| finding.basis == Basis::Crash);
        if played.ruling.verdict != Verdict::Je && !(has_tripped && self.profile.must_never_trip) {
            return if specimen.is_equalled_by(played) { Reaction::Accepts } else { Reaction::Rejects };
        }
        let stopped =
            finding.map_or(judge_end(played).and_then(|end| end.stopped), |finding| finding.stopped);
        if matches!(stopped, Some(Stop::Time | Stop::Wall | Stop::Idle | Stop::Flood | Stop::Output)) {
            return Reaction::Hangs;
        }
        let last_words = ProcessEnd { stderr: last_words(played).into(), ..ProcessEnd::default() };
        let unquoted =
            || played.ruling.reason.split('`').step_by(2).collect::<String>().replace(char::is_numeric, "");
        Reaction::Crashes(last_words.exception_type().map_or_else(unquoted, String::from))
    }

    /// Completes a finding with the hearing's dialogue, which is saved under `name`.
    pub(super) fn shown_by(&self, found: Weakness, hearing: Hearing<'_>, name: &str) -> Weakness {
        let Hearing { specimen, change, said, mut played, .. } = hearing;
        let target = self.target;
        let part = change.place.part;
        let passes = said.dialogue_with(&played.transcript.passes, part);
        let is_in_last_pass = passes.len() == part + 1 || passes.iter().any(|pass| pass.process.is_some());
        let marked_line = if is_in_last_pass { change.marked_line(&specimen.said) } else { None };
        let mark = marked_line.map(|line| {
            let before = said.parts[part].lines.iter().take(line);
            FailedLine::at_line(before.map(|line| line.bytes.len()).sum(), "the change")
        });
        let header = Header {
            problem: target.problem.name().into(),
            submission: format!("{}, changed", target.right.submission.name),
            limits: Some(target.right.limits),
            ..specimen.header.clone()
        };
        let recorded = Some((played.ruling.verdict, played.ruling.message()));
        played.transcript = Transcript { header, passes, recorded };
        let saved = target.kept(target.store(&self.profile.file).save(name, &played.transcript, &[]));
        let commands = saved.as_deref().and_then(|path| target.right.commands(&*specimen.case, Some(path)));
        Weakness {
            case: Some(specimen.case.name().to_string()),
            evidence: Some(Box::new(gather(&played, target.problem.clues(&played), mark))),
            saved: saved.as_deref().map(shown),
            replay: commands.and_then(|commands| commands.replay),
            message: printable(found.message),
            ..found
        }
    }
}

impl Hearing<'_> {
    pub(super) fn conduct(&self) -> String {
        self.change.conduct(&self.specimen.said)
    }

    /// Whether a judge that failed has crashed. If not, it broke its convention or reported a fault of its own.
    pub(super) fn has_died(&self) -> bool {
        self.played.finding.as_ref().is_none_or(|finding| finding.basis == Basis::Crash)
    }

    /// How the judge failed.
    pub(super) fn failure(&self) -> String {
        if self.played.ruling.verdict == Verdict::Je {
            return self.played.ruling.message();
        }
        let note = "orak takes that for a rejection, but a contest's system would give a judge error";
        format!("{note}\n{}", excerpt(last_words(&self.played), 2, 8))
    }
}

fn judge_end(played: &Played) -> Option<&ProcessEnd> {
    played.transcript.passes.iter().rev().find_map(|pass| pass.judge_end.as_ref())
}

fn last_words(played: &Played) -> &str {
    let stderr = judge_end(played).map(|end| end.stderr.as_str());
    stderr.filter(|text| !text.trim().is_empty()).unwrap_or(&played.judge_message)
}

/// The CPU time of the programs that judged.
pub(super) fn judging_ms(played: &Played) -> f64 {
    let last = played.finding.as_ref().map_or(0.0, |finding| finding.cpu_ms);
    judge_end(played).map_or(0.0, |end| end.cpu_ms).max(last)
}
