//! What the folders under `submissions/`, and the tags in a source, ask of a submission.

use std::path::Path;

use anyhow::{Result, anyhow};
use orak_files::Root;
use orak_model::Award;
use orak_model::globs::PathPattern;
use orak_model::results::PackageVerdict::{self, Ac, Rte, Tle, Wa};
use orak_model::results::{Demand, Rule};
use orak_model::scoring::{GroupVerdict, Objective};

use super::config::{PackageConfig, Version};
use super::domjudge::NamedResult;
use super::groups::GradingStyle;
use super::requirements::{Requirements, TimeBound};
use crate::Group;

pub(super) const PARTIAL_FOLDER: &str = "partially_accepted";
/// The first four name one verdict, which no tag can change.
pub(super) const STANDARD_FOLDERS: [&str; 7] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "rejected",
    "brute_force",
    PARTIAL_FOLDER,
];

pub(super) struct FolderRules<'a> {
    pub(super) config: &'a PackageConfig,
    pub(super) style: GradingStyle,
    pub(super) tests: &'a Group,
}

impl FolderRules<'_> {
    /// The meaning of a standard folder. The legacy format lets a worse verdict hide a milder one.
    pub(super) fn of_folder(&self, folder: &str) -> Option<Requirements> {
        let is_legacy = self.config.version == Version::Legacy || self.style == GradingStyle::Legacy;
        let (permitted, required): (&[_], &[_]) = match (folder, is_legacy) {
            ("accepted", _) => (&[Ac], &[]),
            ("wrong_answer", _) => (&[Ac, Wa], &[Wa]),
            ("time_limit_exceeded", true) => (&[Ac, Wa, Tle], &[Tle]),
            ("time_limit_exceeded", false) => (&[Ac, Tle], &[Tle]),
            ("run_time_error", true) => (&[], &[Rte]),
            ("run_time_error", false) => (&[Ac, Rte], &[Rte]),
            ("rejected", _) => (&[], &[Wa, Tle, Rte]),
            ("brute_force", _) => (&[Ac, Tle, Rte], &[Tle, Rte]),
            _ => return None,
        };
        let mut rule = Rule { permitted: permitted.into(), required: required.into(), ..Rule::default() };
        if self.style == GradingStyle::Legacy {
            rule.unless = self.excuse(required);
        }
        let bounds_the_limit = !is_legacy || ["accepted", "time_limit_exceeded"].contains(&folder);
        Some(Requirements::new(rule, if bounds_the_limit { TimeBound::Implied } else { TimeBound::None }))
    }

    /// With legacy graders, the result of the whole may fit the folder though some test does not.
    fn excuse(&self, required: &[PackageVerdict]) -> Option<Demand> {
        let always_accepts = |group: &Group| group.scoring.verdict == GroupVerdict::AlwaysAccept;
        match required {
            // Such packages are older than `partially_accepted`, and keep every solution in `accepted`.
            [] if always_accepts(self.tests) || self.secret().is_some_and(always_accepts) => {
                Some(Demand::Verdict(Ac))
            }
            [] => self.best_score().map(Demand::exactly),
            &[verdict] => Some(Demand::Verdict(verdict)),
            _ => None,
        }
    }

    fn best_score(&self) -> Option<f64> {
        let scoring = &self.tests.scoring;
        if self.config.objective == Some(Objective::Min) { scoring.min_score } else { scoring.max_score }
    }

    fn secret(&self) -> Option<&Group> {
        self.tests.subgroups().find(|group| group.name == "secret")
    }

    /// The meaning of `partially_accepted`. 2025-09 gives it none, and there it only forbids the full score.
    pub(super) fn of_partial_folder(&self) -> Vec<Rule> {
        let accepted = (self.style == GradingStyle::Legacy).then_some(Demand::Verdict(Ac));
        let not_best = self.best_score().map(Demand::NotScore);
        accepted.into_iter().chain(not_best).map(|demand| Rule::demanding(None, demand)).collect()
    }

    /// What the tags in a submission's sources ask, or else one of DOMjudge's names for its folder.
    pub(super) fn of_tags(&self, folder: &str, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Rule>> {
        let text = sources_of(&self.config.root, path);
        let mut rules = Vec::new();
        let score_tag = tag(&text, "@EXPECTED_SCORE@");
        // Older DOMjudge has a list of results under that tag too.
        let score = score_tag.and_then(|rest| Award::number(rest.split_whitespace().next()?));
        let results = tag(&text, "@EXPECTED_RESULTS@").or(if score.is_none() { score_tag } else { None });
        if !STANDARD_FOLDERS[..4].contains(&folder) {
            let listed = match results {
                Some(list) => NamedResult::parse_list(list).map_err(|word| {
                    anyhow!("{}: `{word}` is not a result that can be expected", self.config.root.shown(path))
                })?,
                None => NamedResult::parse(folder).into_iter().collect(),
            };
            rules.extend(one_of(&listed));
        }
        if self.style != GradingStyle::PassFail {
            rules.extend(score.map(|score| Rule::demanding(None, Demand::exactly(score))));
            if folder != "accepted"
                && let Some(grades) = tag(&text, "@EXPECTED_GRADES@")
            {
                rules.extend(self.of_grades(grades, path, warnings));
            }
        }
        Ok(rules)
    }

    /// `@EXPECTED_GRADES@` lists a verdict for each group in `secret`.
    fn of_grades(&self, list: &str, path: &Path, warnings: &mut Vec<String>) -> Vec<Rule> {
        let named =
            |word| PackageVerdict::BY_NAME.into_iter().chain([("MLE", Rte)]).find(|(name, _)| *name == word);
        let grades: Vec<PackageVerdict> =
            list.split_whitespace().map_while(named).map(|(_, grade)| grade).collect();
        let groups: Vec<&Group> = self.secret().into_iter().flat_map(Group::subgroups).collect();
        if grades.len() != groups.len() {
            warnings.push(format!(
                "{}: @EXPECTED_GRADES@ is not checked: it lists {} grades, and the package has {} groups",
                self.config.root.shown(path),
                grades.len(),
                groups.len()
            ));
            return Vec::new();
        }
        let rule = |(group, grade): (&Group, _)| {
            Rule::demanding(Some(PathPattern::from(group.name.clone())), Demand::Verdict(grade))
        };
        groups.into_iter().zip(grades).map(rule).collect()
    }
}

/// The rule that a submission gets one of these results. `None` if there are none.
fn one_of(results: &[NamedResult]) -> Option<Rule> {
    let mut rule = Rule { permitted: vec![Ac], ..Rule::default() };
    for result in results {
        match *result {
            NamedResult::Verdict(verdict) => rule.required.push(verdict),
            NamedResult::CompileError => rule.permits_ce = true,
        }
    }
    rule.permitted.extend(rule.required.iter().filter(|verdict| **verdict != Ac));
    (!results.is_empty()).then_some(rule)
}

/// The text of a submission's first few files. One that cannot be read is reported when it is built.
fn sources_of(root: &Root, path: &Path) -> String {
    let files = if path.is_dir() { root.walk(path).unwrap_or_default() } else { vec![path.into()] };
    let texts =
        files.iter().filter(|file| file.is_file()).take(20).filter_map(|file| root.read_text(file, 1).ok());
    texts.collect::<Vec<_>>().join("\n")
}

/// The rest of the line after a tag, which may be written in any case.
fn tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let start = text.to_ascii_uppercase().find(name)? + name.len();
    text[start..].lines().next().map(|rest| rest.trim_start_matches([':', ' ']))
}
