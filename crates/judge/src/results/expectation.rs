//! What a submission in a suite or a package should get.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::outcome::{CaseResult, Outcome};
use crate::globs::PathPattern;
use crate::model::Verdict;

/// The names of the folders that say what their submissions should get.
pub(crate) const VERDICT_FOLDERS: [(&str, Expected); 9] = [
    ("accepted", Expected::Verdict(Verdict::Ac)),
    ("wrong_answer", Expected::Verdict(Verdict::Wa)),
    ("time_limit_exceeded", Expected::Verdict(Verdict::Tle)),
    ("idleness_limit_exceeded", Expected::Verdict(Verdict::Ile)),
    ("memory_limit_exceeded", Expected::Verdict(Verdict::Mle)),
    ("output_limit_exceeded", Expected::Verdict(Verdict::Ole)),
    ("run_time_error", Expected::Verdict(Verdict::Re)),
    ("compile_error", Expected::Verdict(Verdict::Ce)),
    ("rejected", Expected::Rejected),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Verdict(Verdict),
    /// Any verdict that is the contestant's fault.
    Rejected,
    /// A package's own name for it. Only its rules give that a meaning.
    Named(String),
}

impl Expected {
    pub(crate) fn of_folder(name: &str) -> Option<Self> {
        VERDICT_FOLDERS.into_iter().find(|(known, _)| *known == name).map(|(_, expected)| expected)
    }

    /// From the text that a report stores.
    fn parse(text: &str) -> Self {
        let known = VERDICT_FOLDERS.into_iter().map(|(_, expected)| expected);
        let mut known = known.chain([Self::Verdict(Verdict::Je)]);
        known.find(|expected| expected.to_string() == text).unwrap_or_else(|| Self::Named(text.into()))
    }

    fn is_met_by(&self, verdict: Verdict) -> bool {
        match self {
            Self::Verdict(expected) => *expected == verdict,
            Self::Rejected => !matches!(verdict, Verdict::Ac | Verdict::Je),
            Self::Named(_) => false,
        }
    }
}

impl From<Verdict> for Expected {
    fn from(verdict: Verdict) -> Self {
        Self::Verdict(verdict)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verdict(verdict) => verdict.fmt(out),
            Self::Rejected => out.pad("rejected"),
            Self::Named(name) => out.pad(name),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub(crate) expected: Expected,
    /// A package's requirements. If there are any, they alone decide.
    pub(crate) rules: Vec<Rule>,
}

impl Expectation {
    pub(crate) fn of(expected: impl Into<Expected>) -> Self {
        Self { expected: expected.into(), rules: Vec::new() }
    }
}

/// How a result stands against what was expected of it.
enum Standing {
    Met,
    /// The cases so far do not meet it, but further ones could.
    NotYet(String),
    Broken(String),
}

/// The four verdicts that the package format knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum PackageVerdict {
    Ac,
    Wa,
    Tle,
    Rte,
}

impl PackageVerdict {
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Ac => Some(Self::Ac),
            Verdict::Wa | Verdict::Ole => Some(Self::Wa),
            Verdict::Tle | Verdict::Ile => Some(Self::Tle),
            Verdict::Re | Verdict::Mle => Some(Self::Rte),
            Verdict::Ce | Verdict::Je => None,
        }
    }
}

/// An empty list asks for nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rule {
    /// The tests or groups that it is about, if not all.
    pub(crate) cases: Option<PathPattern>,
    pub(crate) permitted: Vec<PackageVerdict>,
    pub(crate) required: Vec<PackageVerdict>,
    pub(crate) message: Option<String>,
}

impl Rule {
    pub(crate) fn covers(&self, case: &CaseResult) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(&case.name))
    }

    fn standing(&self, cases: &[CaseResult]) -> Standing {
        let covered = || cases.iter().filter(|case| self.covers(case));
        let is_in = |list: &[PackageVerdict], case: &CaseResult| {
            PackageVerdict::of(case.verdict).is_some_and(|own| list.contains(&own))
        };
        let names = |list: &[PackageVerdict]| {
            list.iter().map(|own| format!("{own:?}").to_uppercase()).collect::<Vec<_>>().join(" or ")
        };
        let scope = self.cases.as_ref().map_or(String::new(), |pattern| format!(" in {}", pattern.as_str()));
        if let Some(case) = covered().find(|case| !self.permitted.is_empty() && !is_in(&self.permitted, case))
        {
            return Standing::Broken(format!(
                "{} got {}, where only {} is permitted",
                case.name,
                case.verdict,
                names(&self.permitted)
            ));
        }
        if !self.required.is_empty() && !covered().any(|case| is_in(&self.required, case)) {
            return Standing::NotYet(format!("no case{scope} got {}", names(&self.required)));
        }
        if let Some(text) = &self.message
            && !covered().any(|case| case.feedback.as_ref().is_some_and(|said| said.contains(text.as_str())))
        {
            return Standing::NotYet(format!("no judge message{scope} contains `{text}`"));
        }
        Standing::Met
    }
}

impl Outcome {
    /// Only a part was run, and whether it is as expected depends on the rest.
    pub fn is_undecided(&self) -> bool {
        !self.complete && self.mismatch.is_none() && matches!(self.standing(), Standing::NotYet(_))
    }

    /// A part of a run mismatches only where the rest could not put it right.
    pub(super) fn find_mismatch(&self) -> Option<String> {
        match self.standing() {
            Standing::Broken(reason) => Some(reason),
            Standing::NotYet(reason) if self.complete => Some(reason),
            Standing::NotYet(_) | Standing::Met => None,
        }
    }

    fn standing(&self) -> Standing {
        let Some(expected) = self.expected.as_deref().map(Expected::parse) else { return Standing::Met };
        let differs = format!("expected {expected}, got {}", self.verdict);
        let had_no_chance = matches!(self.verdict, Verdict::Ce | Verdict::Je);
        if !self.rules.is_empty() {
            return if had_no_chance { Standing::Broken(differs) } else { self.standing_by_rules(&differs) };
        }
        if expected.is_met_by(self.verdict) {
            Standing::Met
        } else if had_no_chance || matches!(expected, Expected::Verdict(Verdict::Ac | Verdict::Ce)) {
            Standing::Broken(differs)
        } else {
            Standing::NotYet(differs)
        }
    }

    /// The first rule that is certainly broken decides. `differs` starts the reason.
    fn standing_by_rules(&self, differs: &str) -> Standing {
        let mut standing = Standing::Met;
        for rule in &self.rules {
            match rule.standing(&self.cases) {
                Standing::Met => {}
                Standing::NotYet(reason) if !self.complete => {
                    standing = Standing::NotYet(format!("{differs}: {reason}"));
                }
                Standing::NotYet(reason) | Standing::Broken(reason) => {
                    return Standing::Broken(format!("{differs}: {reason}"));
                }
            }
        }
        standing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A part of a run, in which a package's slow submission has had one case.
    fn shard_of_slow_submission(verdict: Verdict) -> Outcome {
        let outcome = serde_json::json!({
            "problem": "p", "submission": "slow.py", "verdict": verdict, "message": "", "expected": "TLE",
            "rules": [{"permitted": ["AC", "TLE"], "required": ["TLE"]}],
            "cases": [{"name": "1", "verdict": verdict, "message": "", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1}],
        });
        serde_json::from_value(outcome).unwrap()
    }

    #[test]
    fn a_part_is_undecided_only_until_its_rule_is_met_or_broken() {
        for (verdict, is_undecided, mismatches) in
            [(Verdict::Ac, true, false), (Verdict::Ile, false, false), (Verdict::Wa, false, true)]
        {
            let outcome = shard_of_slow_submission(verdict);
            assert_eq!(
                (outcome.is_undecided(), outcome.find_mismatch().is_some()),
                (is_undecided, mismatches)
            );
        }
    }
}
