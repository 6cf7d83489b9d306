//! One requirement that a problem's author places on an example submission.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::expectation::Compliance;
use super::outcome::{CaseResult, Outcome};
use crate::Verdict;
use crate::globs::PathPattern;
use crate::scoring::format_score;

/// Authors write expected scores with few decimals.
const SCORE_TOLERANCE: f64 = 1e-6;

/// The four verdicts that the package format knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum PackageVerdict {
    Ac,
    Wa,
    Tle,
    Rte,
}

impl PackageVerdict {
    pub const BY_NAME: [(&str, Self); 4] =
        [("AC", Self::Ac), ("WA", Self::Wa), ("TLE", Self::Tle), ("RTE", Self::Rte)];

    pub fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Ac => Some(Self::Ac),
            Verdict::Wa | Verdict::Ole => Some(Self::Wa),
            Verdict::Tle | Verdict::Ile => Some(Self::Tle),
            Verdict::Re | Verdict::Mle => Some(Self::Rte),
            Verdict::Ce | Verdict::Je => None,
        }
    }
}

impl fmt::Display for PackageVerdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::BY_NAME[*self as usize].0)
    }
}

/// An empty list asks for nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rule {
    /// The tests or groups that it is about, if not all.
    pub cases: Option<PathPattern>,
    /// Every case must get one of these.
    pub permitted: Vec<PackageVerdict>,
    /// Some case must get one of these.
    pub required: Vec<PackageVerdict>,
    /// Some case's judge message must contain this.
    pub message: Option<String>,
    /// On each group that `cases` names, or else on the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demand: Option<Demand>,
    /// A result of the whole that makes up for any breach of this rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unless: Option<Demand>,
    /// A source that does not build keeps this rule too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub permits_ce: bool,
}

/// What a group, or a whole submission, must come to in a problem with scores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Demand {
    /// A score in this range, the ends included.
    Score { least: f64, most: f64 },
    /// Any score but this, the best possible.
    NotScore(f64),
    /// This verdict, by the format's rules for groups.
    Verdict(PackageVerdict),
    /// Any verdict but this.
    NotVerdict(PackageVerdict),
}

impl Demand {
    pub fn exactly(score: f64) -> Self {
        Self::Score { least: score, most: score }
    }

    /// `subject` is what to call the group or the submission.
    fn breach(self, subject: &str, verdict: Verdict, score: f64) -> Option<String> {
        let is_within =
            |least: f64, most: f64| (least - SCORE_TOLERANCE..=most + SCORE_TOLERANCE).contains(&score);
        let scored = format_score(score);
        match self {
            Self::Score { least, most } if is_within(least, most) => None,
            Self::Score { least, most } if least == most => {
                Some(format!("{subject} scored {scored}, not {}", format_score(least)))
            }
            Self::Score { least, most } => Some(format!(
                "{subject} scored {scored}, not from {} to {}",
                format_score(least),
                format_score(most)
            )),
            Self::NotScore(best) if is_within(best, best) => {
                Some(format!("{subject} got the full score of {scored}"))
            }
            Self::Verdict(wanted) if PackageVerdict::of(verdict) != Some(wanted) => {
                Some(format!("{subject} got {verdict} as a whole, not {wanted}"))
            }
            Self::NotVerdict(unwanted) if PackageVerdict::of(verdict) == Some(unwanted) => {
                Some(format!("{subject} got {verdict} as a whole"))
            }
            Self::NotScore(_) | Self::Verdict(_) | Self::NotVerdict(_) => None,
        }
    }
}

impl Rule {
    /// A rule about a score or a group's verdict alone.
    pub fn demanding(group: Option<PathPattern>, demand: Demand) -> Self {
        Self { cases: group, demand: Some(demand), ..Self::default() }
    }

    fn is_about_cases(&self) -> bool {
        !self.permitted.is_empty() || !self.required.is_empty() || self.message.is_some()
    }

    pub fn asks_for_nothing(&self) -> bool {
        !self.is_about_cases() && self.demand.is_none()
    }

    /// Whether it can be decided only by playing on after a failure.
    pub fn needs_every_case(&self) -> bool {
        self.is_about_cases() && self.unless.is_none()
    }

    pub fn covers(&self, case: &CaseResult) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(&case.name))
    }

    pub(super) fn compliance(&self, outcome: &Outcome) -> Compliance {
        let own = match (self.compliance_of_cases(&outcome.cases), self.demand) {
            (Compliance::Met, Some(demand)) => self.compliance_of_groups(demand, outcome),
            (of_cases, _) => of_cases,
        };
        let Some(excuse) = self.unless else { return own };
        match (outcome.graded(), own) {
            (Some((verdict, score)), _) if excuse.breach("", verdict, score).is_none() => Compliance::Met,
            (None, Compliance::Broken(reason)) => Compliance::NotYet(reason),
            (_, own) => own,
        }
    }

    fn compliance_of_cases(&self, cases: &[CaseResult]) -> Compliance {
        let covered = || cases.iter().filter(|case| self.covers(case));
        let is_in = |list: &[PackageVerdict], case: &CaseResult| {
            PackageVerdict::of(case.verdict).is_some_and(|own| list.contains(&own))
        };
        let names =
            |list: &[PackageVerdict]| list.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
        let scope = self.cases.as_ref().map_or(String::new(), |pattern| format!(" in {}", pattern.as_str()));
        if !self.permitted.is_empty()
            && let Some(case) = covered().find(|case| !is_in(&self.permitted, case))
        {
            let permitted = names(&self.permitted);
            return Compliance::Broken(format!(
                "{} got {}, where only {permitted} is permitted",
                case.name, case.verdict
            ));
        }
        if !self.required.is_empty() && !covered().any(|case| is_in(&self.required, case)) {
            return Compliance::NotYet(format!("no case{scope} got {}", names(&self.required)));
        }
        if let Some(text) = &self.message
            && !covered().any(|case| case.feedback.as_ref().is_some_and(|said| said.contains(text.as_str())))
        {
            return Compliance::NotYet(format!("no judge message{scope} contains `{text}`"));
        }
        Compliance::Met
    }

    fn compliance_of_groups(&self, demand: Demand, outcome: &Outcome) -> Compliance {
        let Some(pattern) = &self.cases else {
            let Some((verdict, score)) = outcome.graded() else {
                return Compliance::NotYet("it has no score".into());
            };
            return demand.breach("it", verdict, score).map_or(Compliance::Met, Compliance::Broken);
        };
        let mut groups = outcome.groups.iter().filter(|group| pattern.matches_itself(&group.name)).peekable();
        if groups.peek().is_none() {
            return Compliance::NotYet(format!("no group matches `{}`", pattern.as_str()));
        }
        let breach = groups.find_map(|group| demand.breach(&group.name, group.verdict, group.score));
        breach.map_or(Compliance::Met, Compliance::Broken)
    }
}
