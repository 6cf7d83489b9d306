//! What a submission in a suite or a package should get.

use std::fmt;

use super::outcome::Outcome;
use super::rule::Rule;
use crate::Verdict;

/// The names of the folders that say what their submissions should get.
pub const VERDICT_FOLDERS: [(&str, Expected); 9] = [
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
pub enum Expected {
    Verdict(Verdict),
    /// Any verdict that is the contestant's fault.
    Rejected,
    /// A package's own name for it. Only its rules give that a meaning.
    Named(String),
}

impl Expected {
    pub fn of_folder(name: &str) -> Option<Self> {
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
pub struct Expectation {
    pub expected: Expected,
    /// A package's requirements. If there are any, they alone decide.
    pub rules: Vec<Rule>,
}

impl Expectation {
    pub fn of(expected: impl Into<Expected>) -> Self {
        Self { expected: expected.into(), rules: Vec::new() }
    }
}

/// How a result stands against what was expected of it.
pub(super) enum Compliance {
    Met,
    /// The cases so far do not meet it, but further ones could.
    NotYet(String),
    Broken(String),
}

impl Outcome {
    /// Only a part was run, and whether it is as expected depends on the rest.
    pub fn is_undecided(&self) -> bool {
        !self.complete && self.mismatch.is_none() && matches!(self.compliance(), Compliance::NotYet(_))
    }

    /// A part of a run mismatches only where the rest could not put it right.
    pub(super) fn find_mismatch(&self) -> Option<String> {
        match self.compliance() {
            Compliance::Broken(reason) => Some(reason),
            Compliance::NotYet(reason) if self.complete => Some(reason),
            Compliance::NotYet(_) | Compliance::Met => None,
        }
    }

    fn compliance(&self) -> Compliance {
        let Some(expected) = self.expected.as_deref().map(Expected::parse) else { return Compliance::Met };
        let differs = format!("expected {expected}, got {}", self.verdict);
        let had_no_chance = matches!(self.verdict, Verdict::Ce | Verdict::Je);
        if !self.rules.is_empty() {
            if self.verdict == Verdict::Ce && self.rules.iter().all(|rule| rule.permits_ce) {
                return Compliance::Met;
            }
            return if had_no_chance {
                Compliance::Broken(differs)
            } else {
                self.compliance_with_rules(&differs)
            };
        }
        if expected.is_met_by(self.verdict) {
            Compliance::Met
        } else if had_no_chance || matches!(expected, Expected::Verdict(Verdict::Ac | Verdict::Ce)) {
            Compliance::Broken(differs)
        } else {
            Compliance::NotYet(differs)
        }
    }

    /// The first rule that is certainly broken decides. `differs` starts the reason.
    fn compliance_with_rules(&self, differs: &str) -> Compliance {
        let mut compliance = Compliance::Met;
        for rule in &self.rules {
            match rule.compliance(self) {
                Compliance::Met => {}
                Compliance::NotYet(reason) if !self.complete => {
                    compliance = Compliance::NotYet(format!("{differs}: {reason}"));
                }
                Compliance::NotYet(reason) | Compliance::Broken(reason) => {
                    return Compliance::Broken(format!("{differs}: {reason}"));
                }
            }
        }
        compliance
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
