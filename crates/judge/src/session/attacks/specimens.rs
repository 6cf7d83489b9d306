//! A right solution's real dialogues or outputs, on a few small cases.

use std::sync::Arc;

use anyhow::Result;
use orak_exec::Worker;
use orak_model::Award;
use orak_model::scoring::Mark;
use orak_model::transcript::{Header, Side};

use super::Target;
use super::plan::{Original, UsualNumbers};
use super::speech::Monologue;
use crate::problem::{Attempt, Case, Played};

/// A short judge's first game is its smallest, and the next ones vary.
const GAMES: usize = 8;
/// A test of up to this size costs next to nothing, wherever it stands.
const SMALL_TEST: u64 = 2048;
const LARGEST_MONOLOGUE: usize = 4 << 20;
/// No further specimen is played after this long. Only with so slow a solution can two checks pick different ones.
const PLAYING_MS: f64 = 600.0;

pub(super) struct Specimen {
    pub(super) case: Arc<dyn Case>,
    pub(super) header: Header,
    award: Option<Award>,
    mark: Option<Mark>,
    cost_ms: f64,
    pub(super) said: Monologue,
    /// The start of the test's input or, for a short judge, of what it said.
    opening: String,
    input_bytes: usize,
}

impl Specimen {
    pub(super) fn original(&self) -> Original<'_> {
        let size = self.opening.split_ascii_whitespace().find_map(|word| word.parse().ok());
        Original { said: &self.said, size }
    }

    /// How much a judge reads in this case.
    pub(super) fn bytes(&self) -> usize {
        self.input_bytes + self.said.size()
    }

    /// If the right solution got no points, accepting a change cannot be told from rejecting it with no points.
    pub(super) fn scores_nothing(&self) -> bool {
        matches!(self.award, Some(Award::Points(0.0) | Award::Fraction(0.0)))
    }

    /// Whether the judge thinks as well of `heard` as it did of the right solution.
    pub(super) fn is_equalled_by(&self, heard: &Played) -> bool {
        !heard.ruling.fails() && heard.ruling.award == self.award && heard.mark == self.mark
    }
}

pub(super) fn usual_numbers(specimens: &[Specimen]) -> UsualNumbers {
    let mut usual = UsualNumbers::default();
    for specimen in specimens {
        usual.note(specimen.opening.as_bytes());
        usual.note(&specimen.said.bytes());
    }
    usual
}

impl Target<'_> {
    /// The cases from the smallest input to the largest. Games stay in their order.
    pub(super) fn cases_by_size(&self) -> Vec<(u64, Arc<dyn Case>)> {
        let is_own = |case: &&Arc<dyn Case>| case.original() == case.name();
        let size = |case: &Arc<dyn Case>| self.input_size(case.name());
        let mut cases: Vec<_> =
            self.cases.iter().filter(is_own).map(|case| (size(case), case.clone())).collect();
        cases.sort_by_key(|(size, _)| *size);
        cases
    }

    /// The shortest first. In each, the solution prints something.
    pub(super) fn specimens(&self, worker: &mut Worker) -> Result<Vec<Specimen>> {
        let cases = self.cases_by_size();
        let count = cases.len();
        let mut places: Vec<usize> = match self.package {
            Some(_) => vec![0, 1, 2, count / 4, count / 2, count.saturating_sub(1)],
            None => (0..GAMES).collect(),
        };
        places.retain(|&place| place < count);
        places.sort_unstable();
        places.dedup();
        let mut specimens = Vec::new();
        let mut spent_ms = 0.0;
        for (size, case) in places.into_iter().map(|place| &cases[place]) {
            let is_costly = *size > SMALL_TEST && specimens.len() >= 2;
            if is_costly || (spent_ms > PLAYING_MS && !specimens.is_empty()) {
                break;
            }
            if let Some(specimen) = self.specimen(case, worker)? {
                spent_ms += specimen.cost_ms;
                specimens.push(specimen);
            }
        }
        specimens.sort_by_key(|specimen| (specimen.scores_nothing(), specimen.said.lines().count()));
        Ok(specimens)
    }

    /// `None` if the right solution loses after all, or says nothing or too much.
    pub(super) fn specimen(&self, case: &Arc<dyn Case>, worker: &mut Worker) -> Result<Option<Specimen>> {
        let played = Attempt { records: true, ..self.right.quiet_attempt(worker) }.play(&**case)?;
        let passes = &played.transcript.passes;
        if played.ruling.fails() || passes.iter().any(|pass| pass.dialogue.truncated) {
            return Ok(None);
        }
        let said = Monologue::of_passes(passes);
        if said.is_silent() || said.size() > LARGEST_MONOLOGUE {
            return Ok(None);
        }
        let judge_said = passes.iter().flat_map(|pass| pass.dialogue.all_of(Side::Judge));
        let judge_said: Vec<u8> = judge_said.take(LARGEST_MONOLOGUE).collect();
        let opening =
            format!("{}\n{}", String::from_utf8_lossy(&judge_said), self.problem.clues(&played).input);
        let input_bytes = self.input_size(case.name()) as usize;
        Ok(Some(Specimen {
            case: case.clone(),
            cost_ms: played.cost_ms(),
            header: played.transcript.header,
            award: played.ruling.award,
            mark: played.mark,
            said,
            opening,
            input_bytes,
        }))
    }
}
