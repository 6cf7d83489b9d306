//! What a submission in a suite or a package should get.

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

use super::outcome::{CaseResult, Outcome};
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    /// A verdict, `rejected`, or a package's folder.
    pub(crate) expected: String,
    /// A package's requirements. If there are any, they alone decide.
    pub(crate) rules: Vec<Rule>,
}

impl Expectation {
    pub(crate) fn of(expected: impl ToString) -> Self {
        Self { expected: expected.to_string(), rules: Vec::new() }
    }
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
    pub(crate) cases: Option<String>,
    pub(crate) permitted: Vec<PackageVerdict>,
    pub(crate) required: Vec<PackageVerdict>,
    pub(crate) message: Option<String>,
}

impl Rule {
    pub(crate) fn covers(&self, case: &CaseResult) -> bool {
        self.cases.as_ref().is_none_or(|pattern| glob_matches(pattern, &case.name))
    }

    fn breach(&self, cases: &[CaseResult], saw_all: bool) -> Option<String> {
        let covered = || cases.iter().filter(|case| self.covers(case));
        let is_in = |list: &[PackageVerdict], case: &CaseResult| {
            PackageVerdict::of(case.verdict).is_some_and(|own| list.contains(&own))
        };
        let names = |list: &[PackageVerdict]| {
            list.iter().map(|own| format!("{own:?}").to_uppercase()).collect::<Vec<_>>().join(" or ")
        };
        let scope = self.cases.as_ref().map_or(String::new(), |pattern| format!(" in {pattern}"));
        if let Some(case) = covered().find(|case| !self.permitted.is_empty() && !is_in(&self.permitted, case))
        {
            return Some(format!(
                "{} got {}, where only {} is permitted",
                case.name,
                case.verdict,
                names(&self.permitted)
            ));
        }
        if saw_all && !self.required.is_empty() && !covered().any(|case| is_in(&self.required, case)) {
            return Some(format!("no case{scope} got {}", names(&self.required)));
        }
        let said = |text: &&String| {
            covered()
                .any(|case| case.feedback.as_ref().is_some_and(|feedback| feedback.contains(text.as_str())))
        };
        self.message
            .as_ref()
            .filter(|text| saw_all && !said(text))
            .map(|text| format!("no judge message{scope} contains `{text}`"))
    }
}

impl Outcome {
    /// Only a part was run, and whether it is as expected depends on the rest.
    pub fn is_undecided(&self) -> bool {
        let fits = |expected: &str| {
            expected == self.verdict.to_string() || (expected == "rejected" && self.verdict != Verdict::Ac)
        };
        !self.complete
            && self.mismatch.is_none()
            && self.expected.as_deref().is_some_and(|expected| !fits(expected))
    }

    /// A part of a run mismatches only where the rest could not put it right.
    pub(super) fn find_mismatch(&self) -> Option<String> {
        let (expected, got) = (self.expected.as_deref()?, self.verdict);
        let differs = format!("expected {expected}, got {got}");
        let is_final = matches!(got, Verdict::Ce | Verdict::Je);
        if !self.rules.is_empty() && !is_final {
            let breach = self.rules.iter().find_map(|rule| rule.breach(&self.cases, self.complete))?;
            return Some(format!("{differs}: {breach}"));
        }
        let fits = expected == got.to_string()
            || (expected == "rejected" && self.rules.is_empty() && !matches!(got, Verdict::Ac | Verdict::Je));
        (!fits && (self.complete || is_final || ["AC", "CE"].contains(&expected))).then_some(differs)
    }
}

/// The package format's globs: `*` stays within a name, braces list choices, and a folder
/// stands for all that is in it.
pub(crate) fn glob_matches(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.rsplit_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        return choices.split(',').any(|choice| glob_matches(&format!("{before}{choice}{after}"), path));
    }
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let mut ancestors = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    Pattern::new(pattern.trim_end_matches('/'))
        .is_ok_and(|pattern| ancestors.any(|part| pattern.matches_with(part, options)))
}
