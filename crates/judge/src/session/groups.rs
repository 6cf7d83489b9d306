//! Plays a problem that has scores: group by group as the scoring asks, and each distinct test once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Error, Result};
use orak_exec::Worker;
use orak_model::Verdict;
use orak_model::results::CaseResult;
use orak_model::scoring::{Grade, Mark, Marks, OnReject, Scheme, Standing};

use super::play::SubmissionRun;
use super::scheduler::Scheduler;
use super::submission::Purpose;
use crate::problem::{CaseList, Plan, Scoring};

/// Answers the scoring's requests for results, by having the scheduler play those cases.
pub(super) struct GroupPlayer<'a, 'run> {
    scoring: &'run dyn Scoring,
    cases: &'run CaseList,
    scheduler: &'a mut Scheduler<'run, SubmissionRun<'run>>,
    worker: &'a mut Worker,
    /// The place in `cases` of each that falls to this shard.
    places: HashMap<&'run str, usize>,
    /// For each distinct test so far, the place of the case that played it.
    played: HashMap<&'run str, usize>,
    /// Our own failure, or an interruption. Nothing is played after it.
    pub(super) error: Option<Error>,
}

impl SubmissionRun<'_> {
    /// The problem's scoring and the planned cases, if they are the scheme's. Fresh and replayed ones are not.
    pub(super) fn scored_cases(&self) -> Option<(&dyn Scoring, &CaseList)> {
        let scoring = self.submission.problem.scoring()?;
        let Plan::Cases(cases) = &self.submission.plan else { return None };
        let names: HashSet<&Arc<str>> = scoring.scheme().root.cases().into_iter().collect();
        let are_its_own = cases.iter().all(|case| names.contains(case.name()));
        (are_its_own && self.submission.purpose != Purpose::Replaying).then_some((scoring, cases))
    }

    /// Deals the cases to the shards. Linked tests go together, so that they run once. So does a group that
    /// needs the problem's grader, which `merge` cannot run.
    fn own_places<'a>(&self, scheme: &Scheme, cases: &'a CaseList) -> HashMap<&'a str, usize> {
        let places = cases.iter().enumerate().map(|(place, case)| (&**case.name(), place));
        let Some(shard) = self.shard() else { return places.collect() };
        // Differs by submission, or a grader over all tests would put every submission in the first shard.
        let first_turn = self.submission.identity().bytes().map(usize::from).sum();
        let mut turns: HashMap<&str, usize> = HashMap::new();
        for (group, turn) in scheme.root.custom_graded().into_iter().zip(first_turn..) {
            turns.extend(group.cases().into_iter().map(|name| (&**name, turn)));
        }
        let mut distinct: HashMap<&str, usize> = HashMap::new();
        let mut is_own = |&(name, place): &(&str, usize)| {
            let next = distinct.len();
            let turn =
                turns.get(name).unwrap_or_else(|| distinct.entry(cases[place].original()).or_insert(next));
            shard.holds(*turn)
        };
        places.filter(|case| is_own(case)).collect()
    }
}

impl Marks for GroupPlayer<'_, '_> {
    fn cases(&mut self, names: &[Arc<str>], on_reject: OnReject) -> Vec<Option<Mark>> {
        let places: Vec<Option<usize>> = names.iter().map(|name| self.places.get(&**name).copied()).collect();
        if self.error.is_none() {
            self.error = self.play(&places.iter().flatten().copied().collect::<Vec<_>>(), on_reject).err();
        }
        places.into_iter().map(|place| self.scheduler.result(place?).map(CaseResult::mark)).collect()
    }

    fn grade(&mut self, _: &str, arguments: &[String], members: &[Mark]) -> Grade {
        if self.error.is_some() {
            return Grade::Unknown;
        }
        self.scoring.grade(arguments, members, self.worker).unwrap_or_else(|error| {
            self.error = Some(error);
            Grade::Unknown
        })
    }
}

impl<'a, 'run> GroupPlayer<'a, 'run> {
    /// `cases` are those of its scheme, or some of them.
    pub(super) fn new(
        run: &'run SubmissionRun<'run>,
        scoring: &'run dyn Scoring,
        cases: &'run CaseList,
        scheduler: &'a mut Scheduler<'run, SubmissionRun<'run>>,
        worker: &'a mut Worker,
    ) -> Self {
        let places = run.own_places(scoring.scheme(), cases);
        Self { scoring, cases, scheduler, worker, places, played: HashMap::new(), error: None }
    }

    /// `None` if the problem turns out to have no scores.
    pub(super) fn score(&mut self, keep_going: bool) -> Option<Standing> {
        if keep_going {
            // Every case is played first. The scoring then reads only the results that it would have asked for.
            let names: Vec<_> = self.cases.iter().map(|case| case.name().clone()).collect();
            self.cases(&names, OnReject::Continue);
        }
        self.scoring.scheme().score(self)
    }

    /// Gets the results of these cases in order, up to the first failure if that stops them.
    fn play(&mut self, places: &[usize], on_reject: OnReject) -> Result<()> {
        let fresh = self.not_yet_played(places, on_reject);
        self.scheduler.play(fresh.len(), |turn| fresh[turn], on_reject, self.worker)?;
        for &place in places {
            if self.scheduler.result(place).is_none() {
                match self.copy_of_original(place) {
                    Some(copy) => self.scheduler.add_known(copy),
                    None => self.scheduler.play(1, |_| place, on_reject, self.worker)?,
                }
            }
            self.played.entry(self.cases[place].original()).or_insert(place);
            if on_reject == OnReject::Stop && self.has_failed(place) {
                break;
            }
        }
        Ok(())
    }

    fn has_failed(&self, place: usize) -> bool {
        self.scheduler.result(place).is_some_and(|result| result.verdict != Verdict::Ac)
    }

    /// One case for each distinct test among these that is still to be played.
    fn not_yet_played(&self, places: &[usize], on_reject: OnReject) -> Vec<usize> {
        let mut wanted = Vec::new();
        let mut seen = HashSet::new();
        for &place in places {
            let test = &**self.cases[place].original();
            match self.played.get(test) {
                Some(&first) if on_reject == OnReject::Stop && self.has_failed(first) => break,
                None if seen.insert(test) => wanted.push(place),
                _ => {}
            }
        }
        wanted
    }

    /// The result of a linked test's original, at the link's own worth. `None` if it must be played itself.
    fn copy_of_original(&self, place: usize) -> Option<CaseResult> {
        let case = &self.cases[place];
        let first = *self.played.get(&**case.original())?;
        let original = self.scheduler.result(first)?;
        let Mark { score, partial, .. } =
            case.worth().mark(original.verdict, self.scheduler.award(first)).ok()?;
        Some(CaseResult {
            name: case.name().clone(),
            index: place as u32,
            score,
            partial,
            ..original.clone()
        })
    }
}
