//! The second half of `orak check`: once the solutions are judged, it tests the judge and the tests.
//!
//! A right solution plays a few small cases ([`specimens`]). [`plan`] lists changes to what it said, and
//! [`judge`], [`tool`] and [`validators`] each feed one of the problem's programs such changes.

mod allowance;
mod change;
mod hearing;
mod judge;
mod plan;
mod questions;
mod specimens;
mod speech;
mod strength;
mod tool;
mod validators;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use orak_exec::Worker;
use orak_exec::interrupt::{self, unless_interrupted};
use orak_files::{Store, fingerprint};
use orak_model::Verdict;
use orak_model::results::{Attack, Outcome, Report, TestStrength};

use self::hearing::Listener;
use self::judge::attack_judge;
use self::specimens::Specimen;
use super::judging::Judging;
use super::plan::planned_if_fitting;
use super::play::SubmissionRun;
use super::submission::Submission;
use crate::problem::{Case, Facilities, Package, Plan, Problem, is_native_source};

/// A problem of the suite that brings its own programs.
pub(super) struct OwnProblem {
    pub(super) problem: Arc<dyn Problem>,
    /// The same problem with the tests of `--generator`.
    pub(super) generated: Option<Arc<dyn Problem>>,
}

/// One problem, with its solutions judged.
struct Inquiry<'a> {
    facilities: &'a Facilities,
    problem: &'a Arc<dyn Problem>,
    /// `None` for a short judge.
    package: Option<Arc<dyn Package>>,
    cases: &'a [Arc<dyn Case>],
    /// By the name of the test.
    inputs: BTreeMap<Arc<str>, PathBuf>,
    judged: Vec<(&'a Submission, &'a Outcome)>,
    /// How often the right solutions are to play a case, over all shards.
    cases_played: usize,
}

/// The same, with a right solution built.
struct Target<'a> {
    inquiry: &'a Inquiry<'a>,
    right: SubmissionRun<'a>,
}

impl<'a> Deref for Target<'a> {
    type Target = Inquiry<'a>;

    fn deref(&self) -> &Self::Target {
        self.inquiry
    }
}

/// Adds the attacks on one problem, and the strength of its tests, to the report of its solutions.
pub(super) fn examine(
    facilities: &Facilities,
    own: &OwnProblem,
    submissions: &[&Submission],
    report: &mut Report,
) -> Result<()> {
    let options = &facilities.options;
    let problem = &own.problem;
    // Only the first shard runs the attacks.
    let is_first_shard = options.shard.is_none_or(|shard| shard.holds(0));
    if problem.defect().is_some() || options.selection.is_narrowed() || !is_first_shard {
        return Ok(());
    }
    // Its own cases, without the suite's saved failures.
    let Ok(Plan::Cases(cases)) = &planned_if_fitting(facilities, problem)? else { return Ok(()) };
    let mut judged = Vec::new();
    for &submission in submissions.iter().filter(|submission| Arc::ptr_eq(&submission.problem, problem)) {
        let is_its =
            |own: &&Outcome| own.submission == submission.name && own.problem == submission.problem_name;
        judged.extend(report.results.iter().find(is_its).map(|outcome| (submission, outcome)));
    }
    let package = problem.clone().package();
    let inquiry = Inquiry {
        facilities,
        problem,
        inputs: package.iter().flat_map(|package| package.inputs()).collect(),
        package,
        cases,
        cases_played: cases.len() * judged.iter().filter(|(_, outcome)| outcome.is_right_solution()).count(),
        judged,
    };
    let mut strength = TestStrength { problem: problem.name().into(), ..TestStrength::default() };
    // The solutions' results stand, whatever goes wrong from here on.
    let mut attacks = Vec::new();
    if !options.no_attacks
        && let Err(error) = inquiry.attack(&mut attacks, &mut strength)
    {
        interrupt::check()?;
        facilities.warnings.add(format!("the attacks on {} were cut short: {error:#}", problem.name()));
    }
    if let Some(generated) = &own.generated {
        match unless_interrupted(inquiry.beat_survivors(generated)) {
            Ok(survivors) => strength.survivors = survivors.unwrap_or_default(),
            Err(error) => facilities.errors.add(format!("--generator: {error:#}")),
        }
    }
    let has_strength = inquiry.package.is_some() && (!options.no_attacks || own.generated.is_some());
    report.attacks.extend(attacks);
    report.strength.extend(has_strength.then_some(strength));
    Ok(())
}

impl Inquiry<'_> {
    /// `None` if the solution does not build.
    fn built<'s>(
        &'s self,
        submission: &'s Submission,
        worker: &mut Worker,
    ) -> Result<Option<SubmissionRun<'s>>> {
        Judging { facilities: self.facilities, submission }.built(worker)
    }

    fn attack(&self, attacks: &mut Vec<Attack>, strength: &mut TestStrength) -> Result<()> {
        let facilities = self.facilities;
        let is_whole = facilities.options.shard.is_none();
        let side = self.problem.clone().judging_side();
        if let Some(side) = &side
            && let Some(submission) = self.right_solution()
            && let Some(right) = facilities.workers.at_one(|worker| self.built(submission, worker))?
        {
            let target = Target { inquiry: self, right };
            let mut judge = Listener::new(&target, &**side);
            let specimens = facilities.workers.at_one(|worker| target.specimens(worker))?;
            if !specimens.is_empty()
                && let Some(attacked) = attack_judge(&mut judge, &specimens)?
            {
                let is_sound = attacked.attack.findings.iter().all(|found| !found.is_fault);
                if self.package.is_some() && attacked.has_time_left && is_sound && is_whole {
                    strength.question_room =
                        facilities.workers.at_one(|worker| target.question_room(&judge, worker))?;
                }
                attacks.push(attacked.attack);
                attacks.extend(target.try_testing_tool(&specimens, &attacked.rulings)?);
            }
        }
        if side.is_some() && attacks.is_empty() {
            let name = self.problem.name();
            let note = format!(
                "the judge of {name} was not attacked: no right solution's game can be played back to it"
            );
            facilities.announcements.add(note);
        }
        if let Some(package) = &self.package {
            attacks.extend(self.attack_input_validators(package)?);
            strength.equal_tests = package.equal_tests();
            if is_whole {
                strength.caught_once = facilities.workers.at_one(|worker| self.caught_once(worker))?;
            }
        }
        Ok(())
    }

    /// A compiled one if there is any, as it plays soonest.
    fn right_solution(&self) -> Option<&Submission> {
        let is_compiled = |solution: &Submission| solution.source().is_some_and(is_native_source);
        let is_right = |outcome: &Outcome| {
            outcome.is_right_solution()
                || (outcome.has_passed_all() && outcome.mismatch.is_none() && !outcome.is_undecided())
        };
        let right = self.judged.iter().filter(|(_, outcome)| is_right(outcome));
        let best =
            right.min_by_key(|(solution, outcome)| (!outcome.is_right_solution(), !is_compiled(solution)));
        best.map(|(solution, _)| *solution)
    }

    /// 0 for a case that has no input file.
    fn input_size(&self, case: &str) -> u64 {
        self.inputs.get(case).and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    /// The most lines that an accepted solution has sent in any case.
    fn most_exchanges(&self, specimens: &[Specimen]) -> usize {
        let accepted = self.judged.iter().filter(|(_, outcome)| outcome.verdict == Verdict::Ac);
        let counts = accepted.filter_map(|(_, outcome)| Some(outcome.busiest_case()?.exchanges? as usize));
        counts.chain(specimens.iter().map(|specimen| specimen.said.lines().count())).max().unwrap_or(0)
    }

    /// Where the findings about one of the problem's programs are saved.
    fn store(&self, file: &str) -> Store {
        Store::new(
            self.facilities.options.record.as_deref(),
            self.problem.name(),
            "attack",
            &fingerprint([file]),
        )
    }

    /// Warns if a finding could not be saved. It is reported all the same.
    fn kept(&self, saved: Result<PathBuf>) -> Option<PathBuf> {
        let warn = |error: &anyhow::Error| {
            self.facilities.warnings.add(format!("a finding was not saved: {}", error.root_cause()));
        };
        saved.inspect_err(warn).ok()
    }
}
