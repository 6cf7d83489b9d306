//! How strong a package's tests are, and the search for tests that it lacks.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use orak_exec::Worker;
use orak_files::{open_transcript, shown};
use orak_model::Verdict;
use orak_model::results::{CaughtOnce, Outcome, QuestionRoom, Survivor};

use super::allowance::Allowance;
use super::hearing::Listener;
use super::{Inquiry, Target};
use crate::problem::Problem;
use crate::session::judging::Judging;
use crate::session::plan::planned;
use crate::session::submission::Submission;

/// A longer dialogue is too costly to play twenty times.
const MOST_EXCHANGES: u32 = 5000;
const LARGEST_INPUT: u64 = 64 << 10;

impl Inquiry<'_> {
    /// The wrong solutions that only one test catches. Each plays the tests that it had not reached, while there is time.
    pub(super) fn caught_once(&self, worker: &mut Worker) -> Result<Vec<CaughtOnce>> {
        if self.cases.len() < 2 {
            return Ok(Vec::new());
        }
        let cases = self.judged.iter().flat_map(|(_, outcome)| &outcome.cases);
        let mut left_ms = Allowance::WRONG_SOLUTIONS.time_ms(cases.map(|case| f64::from(case.cpu_ms)).sum());
        let mut found = Vec::new();
        for (solution, outcome) in &self.judged {
            let failures: Vec<_> = outcome.cases.iter().filter(|case| case.verdict != Verdict::Ac).collect();
            let [only] = failures[..] else { continue };
            let is_wrong = outcome.mismatch.is_none() && only.verdict != Verdict::Je;
            if is_wrong && self.passes_the_rest(solution, outcome, &mut left_ms, worker)? {
                found.push(CaughtOnce { submission: solution.name.clone(), case: only.name.to_string() });
            }
        }
        Ok(found)
    }

    /// False too if there is no time to find out.
    fn passes_the_rest(
        &self,
        solution: &Submission,
        outcome: &Outcome,
        left_ms: &mut f64,
        worker: &mut Worker,
    ) -> Result<bool> {
        let is_unplayed = |name: &Arc<str>| outcome.cases.iter().all(|case| case.name != *name);
        let rest: Vec<_> = self.cases.iter().filter(|case| is_unplayed(case.original())).collect();
        if rest.is_empty() {
            return Ok(true);
        }
        if f64::from(outcome.cpu_ms) > *left_ms || outcome.verdict == Verdict::Ile {
            return Ok(false);
        }
        let Some(run) = self.built(solution, worker)? else { return Ok(false) };
        for case in rest {
            if *left_ms <= 0.0 {
                return Ok(false);
            }
            let played = run.quiet_attempt(worker).play(&**case)?;
            *left_ms -= played.cost_ms();
            if played.ruling.fails() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays the generator's tests against each solution that should have failed, and has not.
    pub(super) fn beat_survivors(&self, generated: &Arc<dyn Problem>) -> Result<Vec<Survivor>> {
        let facilities = self.facilities;
        if let Some(defect) = generated.defect() {
            facilities.errors.add(defect);
            return Ok(Vec::new());
        }
        let plan = planned(facilities, generated)?;
        let has_survived = |outcome: &Outcome| outcome.has_passed_all() && outcome.mismatch.is_some();
        let mut survivors = Vec::new();
        for (solution, _) in self.judged.iter().filter(|(_, outcome)| has_survived(outcome)) {
            facilities.progress.plan(plan.share(None));
            let submission = solution.on_other_tests(generated.clone(), &plan);
            let judging = Judging { facilities, submission: &submission };
            let outcome = facilities.workers.at_one(|worker| judging.judge(worker))?;
            let transcript =
                outcome.counterexample.as_ref().and_then(|example| example.transcript.as_deref());
            let mut survivor = Survivor {
                submission: solution.name.clone(),
                verdict: outcome.verdict,
                message: outcome.headline().into(),
                input: transcript.map(|path| shown(&Path::new(path).with_extension("in"))),
                commands: outcome.commands.clone(),
            };
            if let Some(path) = transcript
                && outcome.verdict != Verdict::Je
                && let Some(objection) = self.unfairness(generated, Path::new(path))?
            {
                survivor.verdict = Verdict::Je;
                survivor.message = objection;
            }
            survivors.push(survivor);
        }
        if survivors.is_empty() {
            let name = self.problem.name();
            facilities
                .announcements
                .add(format!("--generator has nothing to do: no wrong solution of {name} passes"));
        }
        Ok(survivors)
    }

    /// The objection to a generated test that a right solution fails too.
    fn unfairness(&self, generated: &Arc<dyn Problem>, transcript: &Path) -> Result<Option<String>> {
        let Some(right) = self.right_solution() else { return Ok(None) };
        let case = generated.clone().recorded_case(open_transcript(transcript)?, transcript)?;
        self.facilities.workers.at_one(|worker| {
            let Some(run) = self.built(right, worker)? else { return Ok(None) };
            let ruling = run.quiet_attempt(worker).play(&*case)?.ruling;
            Ok(ruling
                .fails()
                .then(|| format!("{} fails the test that beats it too: {}", right.name, ruling.reason)))
        })
    }
}

impl Target<'_> {
    /// How many more questions the judge would allow, on the case where the right solution asks most.
    pub(super) fn question_room(
        &self,
        judge: &Listener<'_>,
        worker: &mut Worker,
    ) -> Result<Option<QuestionRoom>> {
        let name = &self.right.submission.name;
        let outcome = self.judged.iter().find(|(solution, _)| solution.name == *name);
        let Some(busiest) = outcome.and_then(|(_, outcome)| outcome.busiest_case()) else { return Ok(None) };
        let is_cheap = busiest.exchanges.is_some_and(|count| count <= MOST_EXCHANGES)
            && self.input_size(&busiest.name) <= LARGEST_INPUT;
        if !is_cheap || judge.profile.is_behind_grader {
            return Ok(None);
        }
        let Some(case) = self.cases.get(busiest.index as usize) else { return Ok(None) };
        let Some(specimen) = self.specimen(case, worker)? else { return Ok(None) };
        Ok(judge.spare_questions(&specimen, worker)?.map(|spare| QuestionRoom {
            submission: name.clone(),
            case: busiest.name.to_string(),
            exchanges: specimen.said.lines().count(),
            spare,
        }))
    }
}
