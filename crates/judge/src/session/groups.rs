//! Plays a problem that has scores: group by group as the scoring asks, and each distinct test once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use anyhow::{Error, Result};

use super::play::{DecidingCase, SubmissionRun};
use super::submission::Purpose;
use crate::exec::{Next, Worker};
use crate::interrupt::{Interrupted, unless_interrupted};
use crate::model::{Award, Verdict};
use crate::problem::{CaseList, Plan};
use crate::results::{CaseResult, Outcome, failure_rank};
use crate::scoring::{Grade, Mark, Marks, OnReject, Scheme};
use crate::sync::locked;

/// A case that has been played.
struct FreshResult {
    result: CaseResult,
    award: Option<Award>,
    failure: Option<DecidingCase>,
}

/// Gives the walk over the groups its results, by playing the cases that it asks for.
struct GroupPlayer<'a> {
    run: &'a SubmissionRun<'a>,
    worker: &'a mut Worker,
    cases: &'a CaseList,
    /// The place in `cases` of each that falls to this shard.
    places: HashMap<&'a str, usize>,
    keeps_feedback: bool,
    results: BTreeMap<usize, CaseResult>,
    /// For each distinct test so far: the case that played it, and what the judge gave.
    played: HashMap<&'a str, (usize, Option<Award>)>,
    deciding: Option<DecidingCase>,
    /// Our own failure, or an interruption. Nothing is played after it.
    error: Option<Error>,
}

impl SubmissionRun<'_> {
    /// The problem's scheme and the planned cases, if they are the scheme's. Fresh and replayed ones are not.
    pub(super) fn scored_cases(&self) -> Option<(&Arc<Scheme>, &CaseList)> {
        let (scheme, Plan::Cases(cases)) = (self.submission.problem.scheme()?, &self.submission.plan) else {
            return None;
        };
        let names: HashSet<&Arc<str>> = scheme.root.cases().into_iter().collect();
        let are_its_own = cases.iter().all(|case| names.contains(case.name()));
        (are_its_own && self.submission.purpose != Purpose::Replaying).then_some((scheme, cases))
    }

    /// Plays `cases`, which are those of `scheme` or some of them, and fills in the verdict and the score.
    pub(super) fn play_groups(
        &self,
        scheme: &Arc<Scheme>,
        cases: &CaseList,
        outcome: &mut Outcome,
        worker: &mut Worker,
    ) -> Result<()> {
        let mut player = GroupPlayer {
            run: self,
            worker,
            cases,
            places: self.own_places(scheme, cases),
            keeps_feedback: outcome.rules.iter().any(|rule| rule.message.is_some()),
            results: BTreeMap::new(),
            played: HashMap::new(),
            deciding: None,
            error: None,
        };
        if outcome.keep_going {
            // The score is still the format's: the walk looks no further than it would have.
            player
                .cases(&cases.iter().map(|case| case.name().clone()).collect::<Vec<_>>(), OnReject::Continue);
        }
        let standing = scheme.score(&mut player);
        let GroupPlayer { results, played, deciding, error, .. } = player;
        if unless_interrupted(error.map_or(Ok(()), Err))?.is_none() && results.is_empty() {
            return Err(Interrupted.into());
        }
        self.session
            .facilities
            .progress
            .advance(self.submission.plan.share(self.shard()).saturating_sub(played.len()));
        outcome.cases = results.into_values().collect();
        if let Some(failure) = deciding {
            self.explain(failure, outcome, worker)?;
        }
        if let Some(standing) = standing {
            outcome.set_standing(scheme.clone(), standing);
        }
        Ok(())
    }

    /// Deals the cases to the shards. Linked tests go together, so that they run once. So does a group that
    /// needs the problem's grader, which `merge` cannot run.
    fn own_places<'a>(&self, scheme: &Scheme, cases: &'a CaseList) -> HashMap<&'a str, usize> {
        let places = cases.iter().enumerate().map(|(place, case)| (&**case.name(), place));
        let Some(shard) = self.shard() else { return places.collect() };
        // Without this, a grader of the whole would put every submission in the first shard.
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

impl Marks for GroupPlayer<'_> {
    fn cases(&mut self, names: &[Arc<str>], on_reject: OnReject) -> Vec<Option<Mark>> {
        let places: Vec<Option<usize>> = names.iter().map(|name| self.places.get(&**name).copied()).collect();
        if self.error.is_none() {
            self.error = self.play(&places.iter().flatten().copied().collect::<Vec<_>>(), on_reject).err();
        }
        places.into_iter().map(|place| self.results.get(&place?).map(CaseResult::mark)).collect()
    }

    fn grade(&mut self, _: &str, arguments: &[String], members: &[Mark]) -> Grade {
        if self.error.is_some() {
            return Grade::Unknown;
        }
        self.run.submission.problem.grade(arguments, members, self.worker).unwrap_or_else(|error| {
            self.error = Some(error);
            Grade::Unknown
        })
    }
}

impl GroupPlayer<'_> {
    /// Gets the results of these cases in order, up to the first failure if that stops them.
    fn play(&mut self, places: &[usize], on_reject: OnReject) -> Result<()> {
        let (mut fresh, finished) =
            self.play_side_by_side(&self.not_yet_played(places, on_reject), on_reject);
        for &place in places {
            if let Some(own) = fresh.remove(&place) {
                self.keep(place, own);
            } else if !self.results.contains_key(&place) && !self.copy_from_original(place) {
                if finished.is_err() {
                    break;
                }
                let own = play_one(self.run, self.cases, place, self.keeps_feedback, self.worker)?;
                self.keep(place, own);
            }
            if on_reject == OnReject::Stop && self.results[&place].verdict != Verdict::Ac {
                break;
            }
        }
        // Other workers may have run past a failure, and the report must not depend on how many there were.
        for path in fresh.into_values().filter_map(|unused| unused.result.transcript) {
            let _ = std::fs::remove_file(&*path);
        }
        finished
    }

    /// One case for each distinct test among these that is still to be played.
    fn not_yet_played(&self, places: &[usize], on_reject: OnReject) -> Vec<usize> {
        let (mut wanted, mut seen) = (Vec::new(), HashSet::new());
        for &place in places {
            let test = &**self.cases[place].original();
            match self.played.get(test) {
                Some((first, _))
                    if on_reject == OnReject::Stop && self.results[first].verdict != Verdict::Ac =>
                {
                    break;
                }
                None if seen.insert(test) => wanted.push(place),
                _ => {}
            }
        }
        wanted
    }

    /// The results that came, and whether all went well.
    fn play_side_by_side(
        &mut self,
        places: &[usize],
        on_reject: OnReject,
    ) -> (HashMap<usize, FreshResult>, Result<()>) {
        let (run, cases, keeps_feedback) = (self.run, self.cases, self.keeps_feedback);
        let fresh = Mutex::new(HashMap::new());
        let best_rank = Mutex::new(self.deciding.as_ref().map(rank));
        let finished = run.session.facilities.workers.spread(self.worker, places.len(), &|turn, worker| {
            let mut own = play_one(run, cases, places[turn], keeps_feedback, worker)?;
            let stops = on_reject == OnReject::Stop && own.failure.is_some();
            if on_reject == OnReject::Continue {
                // A dialogue is large, so only that of a failure which may yet decide is kept.
                let mut best = locked(&best_rank);
                own.failure.take_if(|failure| best.is_some_and(|best| best < rank(failure)));
                *best = own.failure.as_ref().map(rank).or(*best);
            }
            locked(&fresh).insert(places[turn], own);
            Ok(if stops { Next::Stop } else { Next::Go })
        });
        (std::mem::take(&mut locked(&fresh)), finished)
    }

    fn keep(&mut self, place: usize, FreshResult { result, award, failure }: FreshResult) {
        self.results.insert(place, result);
        self.played.entry(self.cases[place].original()).or_insert((place, award));
        self.deciding = self.deciding.take().into_iter().chain(failure).min_by_key(rank);
    }

    /// Gives a linked test the result of its original, at its own worth. False if it must be played itself.
    fn copy_from_original(&mut self, place: usize) -> bool {
        let case = &self.cases[place];
        let Some((first, award)) = self.played.get(&**case.original()) else { return false };
        let original = &self.results[first];
        let Ok(Mark { score, partial, .. }) = case.worth().mark(original.verdict, award.as_ref()) else {
            return false;
        };
        let copy =
            CaseResult { name: case.name().clone(), index: place as u32, score, partial, ..original.clone() };
        self.results.insert(place, copy);
        true
    }
}

/// Other groups go on after a failure, so a fault of the problem's must not hide behind it.
fn rank(failure: &DecidingCase) -> (bool, usize) {
    failure_rank(true, failure.played.ruling.verdict, failure.index)
}

fn play_one(
    run: &SubmissionRun<'_>,
    cases: &CaseList,
    place: usize,
    keeps_feedback: bool,
    worker: &mut Worker,
) -> Result<FreshResult> {
    let case = cases[place].clone();
    let mut played = run.play_case(&*case, worker)?;
    let mut result = run.save_result(&*case, &mut played, place);
    if keeps_feedback {
        result.feedback = Some(played.feedback.as_str().into());
    }
    let award = played.ruling.award.clone();
    let failure = played.ruling.fails().then_some(DecidingCase { index: place, case, played });
    Ok(FreshResult { result, award, failure })
}
