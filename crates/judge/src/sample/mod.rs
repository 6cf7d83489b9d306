//! A statement's sample as a problem of its own: the judge says its lines as they are written, and
//! the contestant must say the others.

mod reciter;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orak_exec::{InProcessJudge, play_in_process};
use orak_files::{extension_of, fingerprint, shown};
use orak_formats::Terms;
use orak_model::results::FailedLine;
use orak_model::transcript::{Header, Pass, Side, Transcript};
use orak_model::{Limits, Ruling};

use self::reciter::Reciter;
use crate::problem::{Attempt, Case, CaseDetail, Clues, Plan, Played, Problem, ProblemKind, Selection};

/// Whether a file is named like a typed dialogue.
pub fn is_sample(path: &Path) -> bool {
    extension_of(path) == "interaction" && path.is_file()
}

/// The problem, and its one case.
#[derive(Clone)]
pub struct WrittenSample {
    file: String,
    path: PathBuf,
    case: Arc<str>,
    terms: Terms,
    passes: Arc<[Pass]>,
}

/// The offset in the contestant's output of the first line that differs.
struct DifferingLine(usize);

impl CaseDetail for DifferingLine {}

impl WrittenSample {
    /// `dialogue` was read from `path`.
    pub fn new(dialogue: &Transcript, path: &Path) -> Self {
        Self {
            file: shown(path),
            path: path.into(),
            case: "sample".into(),
            terms: Terms::plain(Terms::DEFAULT_LIMITS),
            passes: dialogue.passes.as_slice().into(),
        }
    }

    /// Goes through the passes until one fails. `hold` holds the dialogue of each, given its index.
    fn recite(
        &self,
        limits: Limits,
        mut hold: impl FnMut(usize, &mut Reciter<'_>) -> Result<Pass>,
    ) -> Result<Played> {
        let mut passes = Vec::new();
        let mut ruling = Ruling::accepted();
        let mut offset = None;
        for (index, written) in self.passes.iter().enumerate() {
            let mut reciter = Reciter::new(written, &self.file);
            let pass = hold(index, &mut reciter)?;
            ruling = reciter.rule(&pass.end, limits);
            offset = reciter.offset_of_difference();
            passes.push(pass);
            if ruling.fails() {
                break;
            }
        }
        let header = Header { external: true, case: self.case.to_string(), ..Header::default() };
        let detail = offset.map(|offset| Box::new(DifferingLine(offset)) as _);
        Ok(Played { detail, ..Played::new(ruling, header, passes) })
    }
}

impl Case for WrittenSample {
    fn name(&self) -> &Arc<str> {
        &self.case
    }

    fn play(&self, attempt: &mut Attempt<'_>) -> Result<Played> {
        let limits = attempt.limits;
        let program = &attempt.program.invocation;
        self.recite(limits, |index, reciter| {
            if index > 0 {
                attempt.worker.renew_contestant()?;
            }
            play_in_process(attempt.worker.contestant()?, program, limits, reciter, attempt.listener)
        })
    }
}

impl Problem for WrittenSample {
    fn name(&self) -> &str {
        &self.file
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn kind(&self) -> ProblemKind<'_> {
        ProblemKind::Package(&self.path)
    }

    fn plan(self: Arc<Self>, selection: &Selection, _seed: u64) -> Result<Plan> {
        selection.refuse_other_cases(Problem::name(&*self))?;
        Ok(Plan::of([(*self).clone()]))
    }

    fn review(
        self: Arc<Self>,
        transcript: Transcript,
        _: &Path,
        attempt: &mut Attempt<'_>,
    ) -> Result<Played> {
        let limits = attempt.limits;
        self.recite(limits, |index, reciter| {
            let pass =
                transcript.passes.get(index).context("the sample has more passes than the transcript")?;
            ensure!(!pass.dialogue.truncated, "the dialogue was too long to be stored whole");
            let mut unheard_replies = Vec::new();
            reciter.open(&mut unheard_replies);
            reciter.hear(&pass.dialogue.all_of(Side::Contestant), &mut unheard_replies)?;
            if pass.end.is_clean(limits) {
                reciter.hear_clean_exit(&mut unheard_replies)?;
            }
            Ok(pass.clone())
        })
    }

    fn recorded_case(self: Arc<Self>, _: Transcript, _: &Path) -> Result<Arc<dyn Case>> {
        Ok(self)
    }

    fn clues(&self, played: &Played) -> Clues {
        let mark = |line: &DifferingLine| FailedLine::at_line(line.0, "the first line that differs");
        Clues { wrong_line: played.detail_as().map(mark), ..Clues::default() }
    }

    fn fingerprint(&self) -> Result<String> {
        Ok(fingerprint([format!("{:?}", self.passes)]))
    }
}
