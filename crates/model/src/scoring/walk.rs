//! The walk over the tree of groups.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Aggregate, GroupResult, Mark, Objective, OnReject, Scheme, ScoredGroup, ScoredPart};
use crate::Verdict;

/// Where the walk gets its results from: a live run, or stored reports.
pub trait Marks {
    /// The result of each of these cases, or `None` for one that another shard has or that was left out.
    /// Under [`OnReject::Stop`], what comes after the first failure is not looked at.
    fn cases(&mut self, names: &[Arc<str>], on_reject: OnReject) -> Vec<Option<Mark>>;

    /// What the problem's own grader makes of these results of a group's members.
    fn grade(&mut self, group: &str, arguments: &[String], members: &[Mark]) -> Grade;
}

/// A custom grader's answer.
pub enum Grade {
    Given(Mark),
    /// The grader failed, in this way.
    Fault(String),
    /// It was not asked.
    Unknown,
}

/// What the results add up to.
#[derive(Debug, Default, PartialEq)]
pub struct Standing {
    /// The verdict by the format's rules, and the score. `None` while any result is missing.
    pub total: Option<(Verdict, f64)>,
    pub max_score: Option<f64>,
    /// Of the cases, where the total is the sum of a judge's unbounded scores.
    pub mean_score: Option<f64>,
    /// The groups that are decided, each before its subgroups, without the root.
    pub groups: Vec<GroupResult>,
    /// The cases that the format has played. The others come after a failure that ends their group.
    pub reached: HashSet<Arc<str>>,
    /// The problem's first fault in scoring.
    pub fault: Option<String>,
}

impl Scheme {
    /// `None` if the problem turns out to have no scores.
    pub fn score(&self, marks: &mut dyn Marks) -> Option<Standing> {
        if self.objective.is_unstated() {
            return self.score_unstated(marks);
        }
        let mut walk = ScoreWalk {
            marks,
            standing: Standing::default(),
            passing: HashMap::new(),
            misses_results: false,
            seen: HashMap::new(),
        };
        let total = walk.group(&self.root).mark;
        let mut standing = walk.standing;
        if !walk.misses_results {
            standing.total = total.map(|mark| (mark.verdict, mark.score.unwrap_or(0.0)));
        }
        standing.groups.retain(|group| group.name != self.root.name);
        if self.objective == Objective::Min {
            // Being below the maximum is nothing to report here.
            standing.groups.iter_mut().for_each(|group| group.max_score = None);
        } else {
            standing.max_score = self.root.scoring.max_score;
        }
        Some(standing)
    }

    /// Sums the scores of a judge that need not give any.
    fn score_unstated(&self, marks: &mut dyn Marks) -> Option<Standing> {
        let names: Vec<Arc<str>> = self.root.cases().into_iter().cloned().collect();
        let opening = marks.cases(&names, OnReject::Stop);
        let until = opening.iter().position(|mark| mark.is_some_and(Mark::fails)).unwrap_or(names.len());
        if !opening.iter().take(until + 1).flatten().any(|mark| mark.score.is_some()) {
            return None;
        }
        let all: Option<Vec<Mark>> = marks.cases(&names, OnReject::Continue).into_iter().collect();
        let mut standing = Standing { reached: names.into_iter().collect(), ..Standing::default() };
        let Some(mut all) = all else { return Some(standing) };
        // Counted as 0, a failure would make the sum better.
        if self.objective.is_lowest() && all.iter().any(|mark| mark.fails()) {
            return Some(standing);
        }
        // Beside percentages, a plain acceptance is 100. Beside points it is 1, as in an ICPC package.
        let in_percent = all.iter().any(|mark| mark.partial);
        for mark in all.iter_mut().filter(|mark| !mark.fails()) {
            mark.score.get_or_insert(if in_percent { 100.0 } else { 1.0 });
        }
        let total = self.root.scoring.combine(&all, false);
        standing.fault = self.root.scoring.objection(total);
        standing.total = total.score.filter(|score| score.is_finite()).map(|score| (total.verdict, score));
        if in_percent && !self.objective.is_lowest() {
            standing.max_score = Some(100.0 * all.len() as f64);
        } else {
            standing.mean_score = standing.total.map(|(_, sum)| sum / all.len() as f64);
        }
        Some(standing)
    }
}

/// Whether all cases in and below a group passed.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    All,
    /// None has failed, but results are missing.
    Unknown,
    /// The verdict of the first that is known to have failed.
    Failed(Verdict),
}

impl Passing {
    fn and(self, later: Self) -> Self {
        match (self, later) {
            (Self::Failed(_), _) | (_, Self::All) => self,
            _ => later,
        }
    }
}

/// What the walk knows of one case or group.
#[derive(Clone, Copy)]
struct PartResult {
    /// `None` if it is not decided.
    mark: Option<Mark>,
    passing: Passing,
    /// It is certain to be rejected, even if its score is not known.
    rejection: Option<Verdict>,
    counts: bool,
}

impl PartResult {
    fn of_case(mark: Option<Mark>) -> Self {
        let rejection = mark.filter(|mark| mark.fails()).map(|mark| mark.verdict);
        let passing = match (mark, rejection) {
            (None, _) => Passing::Unknown,
            (_, Some(verdict)) => Passing::Failed(verdict),
            (_, None) => Passing::All,
        };
        Self { mark, passing, rejection, counts: true }
    }
}

struct ScoreWalk<'a> {
    marks: &'a mut dyn Marks,
    standing: Standing,
    /// Of the groups so far, for those that require them.
    passing: HashMap<&'a str, Passing>,
    misses_results: bool,
    /// The results of the cases so far.
    seen: HashMap<&'a str, Mark>,
}

impl<'a> ScoreWalk<'a> {
    fn group(&mut self, group: &'a ScoredGroup) -> PartResult {
        let required = group.scoring.requires.iter().filter_map(|name| self.passing.get(name.as_str()));
        let required = required.fold(Passing::All, |so_far, passing| so_far.and(*passing));
        if let Passing::Failed(verdict) = required {
            return self.skip(group, verdict);
        }
        let place = self.standing.groups.len();
        let members = self.members(group);
        let passing = members.iter().fold(required, |so_far, member| so_far.and(member.passing));
        self.passing.insert(&group.name, passing);
        let mark = if required == Passing::All { self.decide(group, &members, passing) } else { None };
        if let Some(mark) = mark {
            let result = GroupResult { failed_case: self.failed_case(group), ..result_of(group, mark) };
            self.standing.groups.insert(place, result);
        }
        PartResult { passing, counts: group.scoring.counts, ..PartResult::of_case(mark) }
    }

    fn failed_case(&self, group: &ScoredGroup) -> Option<Arc<str>> {
        let names = group.cases();
        let first = |is_it: fn(Mark) -> bool| {
            names.iter().find(|name| self.seen.get(&****name).copied().is_some_and(is_it))
        };
        first(Mark::fails).or_else(|| first(|mark| mark.partial)).map(|&name| name.clone())
    }

    /// Plays the members until one ends the group.
    fn members(&mut self, group: &'a ScoredGroup) -> Vec<PartResult> {
        let on_reject = group.scoring.on_reject;
        let mut members: Vec<PartResult> = Vec::new();
        let ended_by = |members: &[PartResult]| {
            if on_reject == OnReject::Stop { members.last()?.rejection } else { None }
        };
        for part in &group.parts {
            match (part, ended_by(&members)) {
                (ScoredPart::Group(subgroup), None) => members.push(self.group(subgroup)),
                (ScoredPart::Group(subgroup), Some(verdict)) => _ = self.skip(subgroup, verdict),
                (ScoredPart::Cases(_), Some(_)) => {}
                (ScoredPart::Cases(names), None) => {
                    for (name, mark) in names.iter().zip(self.marks.cases(names, on_reject)) {
                        self.standing.reached.insert(name.clone());
                        self.misses_results |= mark.is_none();
                        self.seen.extend(mark.map(|mark| (&**name, mark)));
                        members.push(PartResult::of_case(mark));
                        if ended_by(&members).is_some() {
                            break;
                        }
                    }
                }
            }
        }
        members
    }

    fn decide(&mut self, group: &ScoredGroup, members: &[PartResult], passing: Passing) -> Option<Mark> {
        // When a failed sample has ended everything, it is all there is to go by.
        let any_counts = members.iter().any(|member| member.counts);
        let counted = members.iter().filter(|member| member.counts || !any_counts);
        let marks: Vec<Mark> = counted.map(|member| member.mark).collect::<Option<_>>()?;
        let is_broken = marks.iter().any(|mark| mark.verdict == Verdict::Je);
        let mark = match &group.scoring.aggregate {
            Aggregate::Custom(_) if is_broken => Mark::new(Verdict::Je, 0.0),
            Aggregate::Custom(arguments) => match self.marks.grade(&group.name, arguments, &marks) {
                Grade::Given(mark) => mark,
                Grade::Fault(fault) => return Some(self.blame(group, &fault, 0.0)),
                Grade::Unknown => return None,
            },
            _ => group.scoring.combine(&marks, passing == Passing::All),
        };
        // A score that counts for nothing cannot wrong anyone.
        match group.scoring.objection(mark) {
            Some(fault) if group.scoring.counts => {
                Some(self.blame(group, &fault, mark.score.filter(|x| x.is_finite()).unwrap_or(0.0)))
            }
            _ => Some(mark),
        }
    }

    fn blame(&mut self, group: &ScoredGroup, fault: &str, score: f64) -> Mark {
        let name =
            if group.name.is_empty() { "the submission".into() } else { format!("the group {}", group.name) };
        self.standing.fault.get_or_insert(format!("{name} cannot be scored: {fault}"));
        Mark::new(Verdict::Je, score)
    }

    /// Notes a group, and those in it, as not played because of this failure.
    fn skip(&mut self, group: &'a ScoredGroup, verdict: Verdict) -> PartResult {
        let mark = Mark::new(verdict, 0.0);
        self.passing.insert(&group.name, Passing::Failed(verdict));
        self.standing.groups.push(GroupResult { skipped: true, ..result_of(group, mark) });
        for subgroup in group.subgroups() {
            self.skip(subgroup, verdict);
        }
        PartResult { counts: group.scoring.counts, ..PartResult::of_case(Some(mark)) }
    }
}

fn result_of(group: &ScoredGroup, mark: Mark) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict: mark.verdict,
        score: mark.score.unwrap_or(0.0),
        max_score: group.scoring.max_score,
        skipped: false,
        failed_case: None,
    }
}
