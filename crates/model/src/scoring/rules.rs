//! How one group turns the results of its members into its own.

use serde::{Deserialize, Serialize};

use super::{Mark, format_score};
use crate::Verdict;

/// The order in which the ICPC default grader picks the worst verdict.
const WORST_FIRST: [Verdict; 7] =
    [Verdict::Je, Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ile, Verdict::Ole, Verdict::Wa];

/// Graders print six decimals, so a sum of their scores may pass a bound by about this much.
const SLACK: f64 = 1e-4;

/// One group's rules.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupScoring {
    pub aggregate: Aggregate,
    /// Multiplies the aggregate.
    pub weight: f64,
    /// How many decimals its score is rounded to.
    pub decimals: Option<u8>,
    pub verdict: GroupVerdict,
    /// One accepted member accepts the group, whatever `verdict` says.
    pub accept_if_any: bool,
    pub on_reject: OnReject,
    /// Earlier groups, all of whose cases must pass. Otherwise this one is not played, and scores 0.
    pub requires: Vec<String>,
    /// False for a group that its parent leaves out of its own result, as samples are.
    pub counts: bool,
    /// A score outside these bounds is the problem's fault.
    pub min_score: Option<f64>,
    pub max_score: Option<f64>,
}

/// How the members' scores become the group's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    Sum,
    Min,
    Max,
    Average,
    Product,
    /// 1 if every case in and below the group passes, else 0.
    AllOrNothing,
    /// 1 if every member scores above 0 and at most this. Otherwise 0, and the group is rejected.
    Threshold(f64),
    /// The problem's own grader gives the verdict and the score. It gets these arguments.
    Custom(Vec<String>),
}

/// How the members' verdicts become the group's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupVerdict {
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// What becomes of a group's later members when one is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnReject {
    Stop,
    Continue,
}

impl Default for GroupScoring {
    fn default() -> Self {
        Self::sum(None)
    }
}

impl GroupScoring {
    /// The sum of all members.
    pub fn sum(max_score: Option<f64>) -> Self {
        Self {
            aggregate: Aggregate::Sum,
            weight: 1.0,
            decimals: None,
            verdict: GroupVerdict::FirstError,
            accept_if_any: false,
            on_reject: OnReject::Continue,
            requires: Vec::new(),
            counts: true,
            min_score: None,
            max_score,
        }
    }

    /// The lowest member. A failed case scores 0, so nothing after it matters.
    pub fn min(max_score: Option<f64>) -> Self {
        Self { aggregate: Aggregate::Min, on_reject: OnReject::Stop, ..Self::sum(max_score) }
    }

    /// `points` times the lowest member, for cases that score from 0 to 1.
    pub fn weighted_min(points: f64) -> Self {
        Self { weight: points, ..Self::min(Some(points)) }
    }

    /// `points` times the average of the members, for cases that score from 0 to 1.
    pub fn weighted_average(points: f64) -> Self {
        Self { aggregate: Aggregate::Average, weight: points, ..Self::sum(Some(points)) }
    }

    /// `points` if every case passes.
    pub fn all_or_nothing(points: f64) -> Self {
        Self { aggregate: Aggregate::AllOrNothing, ..Self::weighted_min(points) }
    }

    /// The group's result by the built-in rules. `all_passed` is about every case in and below it.
    pub(super) fn combine(&self, members: &[Mark], all_passed: bool) -> Mark {
        let mut scores = members.iter().map(|member| member.score.unwrap_or(0.0));
        let aggregate = match self.aggregate {
            Aggregate::Sum | Aggregate::Custom(_) => precise_sum(scores),
            Aggregate::Min => scores.reduce(f64::min).unwrap_or(0.0),
            Aggregate::Max => scores.reduce(f64::max).unwrap_or(0.0),
            Aggregate::Average => precise_sum(scores) / members.len().max(1) as f64,
            Aggregate::Product => scores.product(),
            Aggregate::AllOrNothing => f64::from(u8::from(all_passed)),
            Aggregate::Threshold(most) => {
                f64::from(u8::from(scores.all(|score| 0.0 < score && score <= most)))
            }
        };
        let verdict = match (self.verdict_of(members), &self.aggregate) {
            (Verdict::Ac, Aggregate::Threshold(_)) if aggregate == 0.0 => Verdict::Wa,
            (verdict, _) => verdict,
        };
        Mark::new(verdict, self.rounded(aggregate * self.weight))
    }

    /// Rounding takes a tie to the even digit, as Python does. It never changes or passes the full score.
    fn rounded(&self, score: f64) -> f64 {
        let exact = without_rounding_error(score);
        let Some(decimals) = self.decimals.map(usize::from) else { return exact };
        let rounded = format!("{score:.decimals$}").parse().unwrap_or(exact) + 0.0;
        match self.max_score {
            Some(most) if exact == most => most,
            Some(most) if exact < most => rounded.min(most),
            _ => rounded,
        }
    }

    fn verdict_of(&self, members: &[Mark]) -> Verdict {
        let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
        if has(&Verdict::Je) {
            return Verdict::Je;
        }
        if self.accept_if_any && has(&Verdict::Ac) {
            return Verdict::Ac;
        }
        let failure = match self.verdict {
            GroupVerdict::FirstError => {
                members.iter().find(|member| member.fails()).map(|first| first.verdict)
            }
            GroupVerdict::WorstError => WORST_FIRST.into_iter().find(has),
            GroupVerdict::AlwaysAccept => None,
        };
        failure.unwrap_or(Verdict::Ac)
    }

    /// What is wrong with this score of the group's, if anything.
    pub(super) fn objection(&self, mark: Mark) -> Option<String> {
        let score = mark.score?;
        if !score.is_finite() {
            return Some("its score is too large to count".into());
        }
        if let Some(most) = self.max_score.filter(|most| score > most + SLACK) {
            let score = format_score(score);
            let most = format_score(most);
            return Some(format!("its score of {score} is above its maximum of {most}"));
        }
        // A rejection may well score less than any accepted answer can.
        if let Some(least) = self.min_score.filter(|least| !mark.fails() && score < least - SLACK) {
            let score = format_score(score);
            let least = format_score(least);
            return Some(format!("its score of {score} is below its minimum of {least}"));
        }
        None
    }
}

/// Neumaier's sum, whose error does not grow with the number of terms.
fn precise_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = 0.0_f64;
    let mut lost = 0.0;
    for term in terms {
        let next = sum + term;
        lost += if sum.abs() >= term.abs() { (sum - next) + term } else { (term - next) + sum };
        sum = next;
    }
    sum + lost
}

/// Keeps fifteen digits, so that 7 cases of 100/7 each make exactly 100. Whole numbers stay exact.
fn without_rounding_error(score: f64) -> f64 {
    if score.fract() == 0.0 {
        // Adding zero turns -0, the sum of nothing, into 0.
        return score + 0.0;
    }
    format!("{score:.14e}").parse().unwrap_or(score)
}
